"""Many recipes, tried on the same splits (lesson 07)."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any

import numpy as np

from nnlib import _checks
from nnlib.activations import Activation
from nnlib.datasets import Dataset
from nnlib.experiments._recipe import SETTINGS, Recipe
from nnlib.experiments._runs import Runs
from nnlib.experiments._schedule import run
from nnlib.experiments._splits import Folds, Holdouts, Splits


class Sweep:
    """A table with a row for each setting. The last name in the grid changes fastest.

    Attributes
    ----------
    settings
        A dict for each row, with a value for each name in the grid.
    runs
        A `Runs` for each row.
    means
        The mean test accuracy of each row. For a heat map, reshape it to the lengths of the grid.
    spreads
        The standard deviation of the test accuracy of each row.
    best
        The setting with the highest mean; of equals, the first.
    """

    def __init__(self, settings: list[dict[str, Any]], runs: list[Runs]) -> None:
        self.settings, self.runs = settings, runs
        self.means = np.array([each.mean for each in runs])
        self.spreads = np.array([each.spread for each in runs])
        # Equal counts can give means that differ in the last digit.
        self.best = settings[self.means.round(12).argmax()]

    def __len__(self) -> int:
        return len(self.settings)

    def __repr__(self) -> str:
        columns = [[name, *(_shown(setting[name]) for setting in self.settings)] for name in self.best]
        columns.append(["mean", *(f"{mean:.1%}" for mean in self.means)])
        columns.append(["spread", *(f"{spread:.1%}" for spread in self.spreads)])
        if any(each.diverged.any() for each in self.runs):
            columns.append(["diverged", *(f"{each.diverged.sum()} of {len(each)}" for each in self.runs)])
        aligned = [[cell.rjust(max(map(len, column))) for cell in column] for column in columns]
        return "\n".join("  ".join(row) for row in zip(*aligned))


def _shown(value: Any) -> str:
    """A function or class goes by its name: its address would differ from one day to the next."""
    if isinstance(value, tuple | list) and callable(value[0]):  # An activation.
        value = value[0]
    if callable(value):
        return getattr(value, "__name__", type(value).__name__).lstrip("_")
    if isinstance(value, float):
        return f"{value:g}"
    return str(np.asarray(value).tolist())


def sweep(dataset: Dataset, grid: Mapping[str, Iterable[Any]], **fixed: Any) -> Sweep:
    """Try every combination of the values in `grid`, each on the same splits.

    Parameters
    ----------
    dataset : Dataset
        The rows, unscaled.
    grid : dict of lists
        The values to try for any of layer_structure, learning_rate, epochs, scaler and the keywords of
        `Network`.
    **fixed
        The other arguments of `repeat` (with ``test_size``) or of `cross_validate` (with ``folds``).

    Returns
    -------
    Sweep
        Print it for a table, or ask for its `best` setting.

    Examples
    --------
    >>> grid = {"learning_rate": [0.001, 1]}
    >>> table = nnlib.sweep(nnlib.load_iris(), grid, layer_structure=[4, 6, 3], epochs=5, folds=3, seed=0)
    >>> table.best
    {'learning_rate': 1}
    """
    splits = _splits(dataset, fixed)
    how = _taken(fixed, "same_weights", "record", "n_jobs", "chunk_size", "progress")
    settings = _settings(grid)
    if twice := [name for name in grid if name in fixed]:
        raise ValueError(f"{twice[0]} is both in the grid and fixed. Give it in one place.")
    for name in "layer_structure", "learning_rate", "epochs":
        if name not in {*grid, *fixed}:
            raise ValueError(f"sweep needs {name}. Put it in the grid, or give {name}=... to fix it.")
    recipes = [Recipe(dataset, **setting, **fixed) for setting in settings]
    return Sweep(settings, run(recipes, splits, **how))


def _taken(arguments: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: arguments.pop(name) for name in names if name in arguments}


def _splits(dataset: Dataset, fixed: dict[str, Any]) -> Splits:
    seed = fixed.pop("seed", None)
    holdouts = _taken(fixed, "test_size", "runs", "stratify", "same_split")
    folds = _taken(fixed, "folds", "repeats")
    if holdouts and folds:
        raise ValueError(
            f"{[*holdouts][0]} is for fresh splits and {[*folds][0]} for cross-validation. "
            "Give test_size and runs, or folds and repeats."
        )
    if not folds and "test_size" not in holdouts:
        raise ValueError("sweep needs rows to test on. Give test_size (and runs), or folds (and repeats).")
    return Folds(dataset, seed, **folds) if folds else Holdouts(dataset, seed, **holdouts)


def _settings(grid: Any) -> list[dict[str, Any]]:
    if not isinstance(grid, Mapping) or not grid:
        raise ValueError("grid must be a dict of the values to try, such as {'learning_rate': [0.1, 0.3]}.")
    columns = []
    for name, values in grid.items():
        _checks.choice(name, "setting to sweep", SETTINGS)
        if isinstance(values, str | Activation) or not np.iterable(values):
            raise ValueError(f"the grid needs a list of values for {name}. Put even one value in [brackets].")
        columns.append(values.tolist() if isinstance(values, np.ndarray) else list(values))
        if not columns[-1]:
            raise ValueError(f"the grid has no values for {name}. Give at least one.")
        if name == "layer_structure" and not all(map(np.iterable, columns[-1])):
            raise ValueError("each layer_structure must be a whole list, as in [[4, 2, 3], [4, 6, 3]].")
    return [dict(zip(grid, values)) for values in product(*columns)]
