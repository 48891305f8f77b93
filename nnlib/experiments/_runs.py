"""What came of trying one recipe many times."""

from __future__ import annotations

import numpy as np

from nnlib import _checks
from nnlib._checks import Array
from nnlib.datasets import Dataset
from nnlib.experiments._chunk import Scores
from nnlib.experiments._recipe import Recipe
from nnlib.experiments._splits import Splits
from nnlib.network import Network


class Runs:
    """The scores of many runs of one recipe, from `repeat`, `cross_validate` or `sweep`.

    A run that diverged gives no answers: it stays in every array and in the mean, with no row correct.

    Attributes
    ----------
    correct
        The number of test rows that each run got right, (runs,).
    total
        The number of test rows. Folds can differ in size, so from cross-validation it is (runs,).
    accuracy
        `correct / total`, (runs,).
    train_accuracy
        The same share for the rows that each run trained on, (runs,).
    diverged
        True for each run whose weights grew without limit, (runs,).
    mean
        The mean of `accuracy`.
    spread
        Its standard deviation: how far one run typically lies from the mean.
    """

    def __init__(
        self, recipe: Recipe, splits: Splits, scores: Scores, same_weights: bool, record: bool
    ) -> None:
        self._recipe, self._splits, self._same_weights = recipe, splits, same_weights
        self._scores = scores if record else None
        self.correct, self.total = scores.correct[:, -1].copy(), splits.total
        self._train_total = len(splits.dataset) - self.total
        self.accuracy = self.correct / self.total
        self.train_accuracy = scores.train_correct[:, -1] / self._train_total
        self.diverged = scores.diverged[:, -1].copy()
        self.mean, self.spread = float(self.accuracy.mean()), float(self.accuracy.std())

    def __len__(self) -> int:
        return len(self.correct)

    def __repr__(self) -> str:
        count = "1 run" if len(self) == 1 else f"{len(self):,} runs"
        diverged = f", {self.diverged.sum():,} diverged" if self.diverged.any() else ""
        return f"Runs({count}, mean accuracy {self.mean:.1%}, spread {self.spread:.1%}{diverged})"

    @property
    def error_by_epoch(self) -> Array:
        """What `Network.train` returns, for each run: (runs, epochs). Infinite once a run has diverged."""
        return self._recorded().error.copy()

    @property
    def accuracy_by_epoch(self) -> Array:
        """The accuracy on the test rows after each epoch: (runs, epochs)."""
        return self._recorded().correct / np.reshape(self.total, (-1, 1))

    @property
    def train_accuracy_by_epoch(self) -> Array:
        """The accuracy on the training rows after each epoch: (runs, epochs)."""
        return self._recorded().train_correct / np.reshape(self._train_total, (-1, 1))

    def split(self, run: int) -> tuple[Dataset, Dataset]:
        """The (train, test) rows of one run, unscaled.

        Parameters
        ----------
        run : int
            The run's number, from 0.
        """
        return self._splits.datasets(self._checked(run))

    def network(self, run: int) -> Network:
        """An untrained `Network` that retraces one run, if it is trained on that run's scaled rows.

        Parameters
        ----------
        run : int
            The run's number, from 0.
        """
        run = self._checked(run)
        return self._recipe.network(self._splits.network_seed(0 if self._same_weights else run))

    def _recorded(self) -> Scores:
        if self._scores is None:
            raise ValueError("the scores of each epoch were not kept. Run it again with record=True.")
        # A sweep that tries 0 epochs also has a score from before the first.
        return self._scores.part(np.s_[:, self._scores.error.shape[1] - self._recipe.epochs :])

    def _checked(self, run: int) -> int:
        if _checks.whole(run, "run", least=0) >= len(self):
            raise ValueError(f"there is no run {run}. They are numbered from 0 to {len(self) - 1}.")
        return int(run)
