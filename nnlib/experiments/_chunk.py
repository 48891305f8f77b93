"""The piece of work that joblib sends to a worker: split, scale, train and score a stack of networks."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nnlib import _checks
from nnlib._checks import Array
from nnlib.experiments._recipe import Recipe
from nnlib.experiments._splits import Rows, Splits
from nnlib.experiments._stacked import StackedNetworks
from nnlib.optimizers import batches
from nnlib.scaling import MinMaxScaler, StandardScaler

Tick = Callable[[int], Any] | None  # Told after each epoch how many networks have had it.


class Scores(NamedTuple):
    """Each is (networks, stops). A diverged network has none correct and an infinite error."""

    correct: NDArray[np.int64]
    train_correct: NDArray[np.int64]
    error: Array  # Left at 0 unless it is recorded.
    diverged: NDArray[np.bool_]

    @classmethod
    def blank(cls, networks: int, stops: int) -> "Scores":
        shape = networks, stops
        counts = np.zeros(shape, dtype=np.int64)
        return cls(counts, counts.copy(), np.zeros(shape), np.zeros(shape, dtype=bool))

    def part(self, index: Any) -> "Scores":
        return Scores(self.correct[index], self.train_correct[index], self.error[index], self.diverged[index])


@dataclass
class Chunk:
    recipe: Recipe
    splits: Splits
    runs: NDArray[np.intp]  # For each network, the run whose rows it takes. All have as many test rows.
    rates: Array
    stops: list[int]  # Score after each of these numbers of epochs.
    same_weights: bool
    record: bool

    def scores(self, tick: Tick = None) -> Scores:
        from threadpoolctl import threadpool_limits

        # BLAS rounds by how it shares a product among threads, and their number changes with n_jobs.
        one_thread = threadpool_limits(1, user_api="blas") if self.recipe.is_large else nullcontext()
        with np.errstate(all="ignore"), one_thread:
            return self.train(tick)[1].part(slice(len(self.runs)))

    def train(self, tick: Tick = None) -> tuple[StackedNetworks, Scores]:
        # A lone network gets a twin, since numpy would drop an axis of 1 and then add in another order.
        count = max(len(self.runs), 2)
        runs, rates = np.resize(self.runs, count).tolist(), np.resize(self.rates, count)
        seeds = [self.splits.network_seed(0 if self.same_weights else run) for run in runs]
        stack = StackedNetworks(self.recipe, seeds, rates)
        train, test = map(np.array, zip(*map(self.splits.rows, runs)))
        classes = self.splits.positions
        inputs, test_inputs = map(
            stack.arranged, _scaled(self.splits.dataset.inputs, train, test, self.recipe.scaler)
        )
        expecteds = stack.arranged(np.eye(len(self.splits.dataset.classes))[classes[train]])

        scores, diverged, done = Scores.blank(count, len(self.stops)), np.zeros(count, dtype=bool), 0
        for column, stop in enumerate(self.stops):
            while done < stop and not diverged.all():
                scores.error[:, column] = stack.train_epoch(inputs, expecteds, done, self.record)
                diverged |= stack.diverged()
                done += 1
                if tick:
                    tick(len(self.runs))
            scores.correct[:, column] = _correct(stack, test_inputs, classes[test.T])
            scores.train_correct[:, column] = _correct(stack, inputs, classes[train.T])
            scores.diverged[:, column] = diverged
        scores.correct[scores.diverged] = scores.train_correct[scores.diverged] = 0
        scores.error[scores.diverged] = np.inf
        return stack, scores


def _correct(stack: StackedNetworks, inputs: Array, classes: Rows) -> NDArray[np.int64]:
    """classes: (rows, networks). An output that is no number is wrong."""
    # A few rows at a time, to keep the hidden layers' signals small.
    outputs = np.concatenate([stack.forward(rows)[1][-1] for rows in batches(inputs, 16)])
    return ((outputs.argmax(axis=1) == classes) & np.isfinite(outputs).all(axis=1)).sum(axis=0)


def _scaled(inputs: Array, train: Rows, test: Rows, scaler: Any) -> tuple[Array, Array]:
    """Each run's training and test inputs, (networks, rows, features), scaled by its own training rows."""
    if scaler in (MinMaxScaler, StandardScaler):
        # Ours measure along the first axis, so one call measures every run.
        offset, spread = (array[:, None] for array in scaler._measure(inputs.take(train.T, axis=0)))
        return (inputs.take(train, axis=0) - offset) / spread, (inputs.take(test, axis=0) - offset) / spread
    train_stack, test_stack = inputs.take(train, axis=0), inputs.take(test, axis=0)
    for pair in zip(train_stack, test_stack) if scaler else ():
        fitted = scaler()
        fitted.fit(pair[0].copy())
        for rows in pair:
            scaled = fitted.transform(rows)
            if np.shape(scaled) != rows.shape:
                raise ValueError(
                    f"{scaler.__name__}.transform must return the scaled rows, of shape {rows.shape}, "
                    f"but it returned {'nothing' if scaled is None else f'shape {np.shape(scaled)}'}."
                )
            rows[:] = _checks.numbers(scaled, f"the rows from {scaler.__name__}.transform")
    return train_stack, test_stack
