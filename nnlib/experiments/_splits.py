"""Which rows each run trains and is tested on. That depends on the seed and the run's number alone."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnlib import _checks
from nnlib.datasets import Dataset
from nnlib.splits import _split_rows, _test_rows

Rows = NDArray[np.intp]


class Splits:
    """A numbered series of splits of one dataset, and of seeds for the networks that train on them."""

    total: Any  # The number of test rows: one number, or an array where it can differ from run to run.
    runs: int

    def __init__(self, dataset: Dataset, seed: Any) -> None:
        if not isinstance(dataset, Dataset):
            raise ValueError("dataset must be a Dataset. Make one with nnlib.Dataset(inputs, labels).")
        self.dataset = dataset.rows(slice(None))  # A copy, so that later edits cannot change a run.
        self.positions = _checks.positions(dataset.labels, dataset.classes)
        self._root = divmod(int(_checks.generator(seed).integers(2**63)), 2**32)[::-1]

    def _seed(self, purpose: int, number: int) -> NDArray[np.uint32]:
        """In 32-bit words, low one first, which spares each generator the time to cut it up."""
        return np.array([*self._root, purpose, number], dtype=np.uint32)

    def _generator(self, number: int) -> np.random.Generator:
        return np.random.default_rng(self._seed(0, number))

    def network_seed(self, run: int) -> NDArray[np.uint32]:
        return self._seed(1, run)

    def rows(self, run: int) -> tuple[Rows, Rows]:
        raise NotImplementedError

    def datasets(self, run: int) -> tuple[Dataset, Dataset]:
        train, test = self.rows(run)
        return self.dataset.rows(train), self.dataset.rows(test)


class Holdouts(Splits):
    """Each run shuffles the rows afresh and sets some aside, as `nnlib.split` does."""

    def __init__(
        self,
        dataset: Dataset,
        seed: Any,
        test_size: float,
        runs: int = 100,
        stratify: bool = False,
        same_split: bool = False,
    ) -> None:
        super().__init__(dataset, seed)
        self.total, self.runs = _test_rows(test_size, len(dataset)), _checks.whole(runs, "runs")
        self._stratify, self._same_split = stratify, same_split

    def rows(self, run: int) -> tuple[Rows, Rows]:
        rng = self._generator(0 if self._same_split else run)
        return _split_rows(self.positions, self.total, rng, self._stratify)


class Folds(Splits):
    """Each repeat deals the rows into folds, and each of its runs is tested on one of them."""

    def __init__(self, dataset: Dataset, seed: Any, folds: int = 5, repeats: int = 1) -> None:
        super().__init__(dataset, seed)
        self._count = _checks.whole(folds, "the number of folds", least=2)
        if folds > len(dataset):
            raise ValueError(f"{len(dataset)} rows cannot fill {folds} folds. Use {len(dataset)} or fewer.")
        self._dealt = np.arange(len(dataset)) % folds
        self.total = np.tile(np.bincount(self._dealt), _checks.whole(repeats, "repeats"))
        self.runs = len(self.total)

    def rows(self, run: int) -> tuple[Rows, Rows]:
        repeat, fold = divmod(run, self._count)
        order = self._generator(repeat).permutation(len(self.positions))
        # Dealt like cards, one class after another, so every fold gets its share of each class.
        tested = np.empty(len(order), dtype=bool)
        tested[np.argsort(self.positions[order], kind="stable")] = self._dealt == fold
        return order[~tested], order[tested]


def folds(dataset: Dataset, folds: int = 5, seed: Any = None) -> list[tuple[Dataset, Dataset]]:
    """Deal the shuffled rows into folds, so that every row is tested once.

    Each fold has about the same share of each class as the whole.

    Parameters
    ----------
    dataset : Dataset
        The rows to deal.
    folds : int
        How many folds to make. It can also be given as ``count``.
    seed : int, optional
        Fixes the shuffle.

    Returns
    -------
    list of (train, test)
        A pair of Datasets for each fold, with that fold as the test rows.

    Examples
    --------
    >>> [len(test) for train, test in nnlib.folds(nnlib.load_wine(), folds=4, seed=0)]
    [45, 45, 44, 44]
    """
    splits = Folds(dataset, seed, folds)
    return [splits.datasets(run) for run in range(splits.runs)]
