"""One recipe, tried on many splits (lesson 06)."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from nnlib.datasets import Dataset
from nnlib.experiments._recipe import Recipe
from nnlib.experiments._runs import Runs
from nnlib.experiments._schedule import run
from nnlib.experiments._splits import Folds, Holdouts
from nnlib.scaling import MinMaxScaler


def repeat(
    dataset: Dataset,
    layer_structure: Sequence[int],
    learning_rate: float,
    *,
    epochs: int,
    test_size: float,
    runs: int = 100,
    seed: Any = None,
    stratify: bool = False,
    scaler: type | None = MinMaxScaler,
    same_split: bool = False,
    same_weights: bool = False,
    record: bool = False,
    n_jobs: int | None = None,
    chunk_size: int | None = None,
    progress: bool | None = None,
    **network_options: Any,
) -> Runs:
    """Split, scale, train and test `runs` times, each time with a fresh split and fresh starting weights.

    Calls with the same seed are paired: run i has the same split whatever the recipe, and is the same
    however many runs there are.

    Parameters
    ----------
    dataset : Dataset
        The rows, unscaled.
    layer_structure : list of int
        As for `Network`, such as ``[4, 6, 3]``. It can also be given as ``layers``.
    learning_rate : float
        As for `Network`.
    epochs : int
        How long each network trains.
    test_size : int or float
        As for `split`: a number of rows, or a fraction of them.
    runs : int
        How many networks to train.
    seed : int, optional
        Fixes every split, starting weight and shuffle.
    stratify : bool
        As for `split`.
    scaler : class or None
        A class with `fit` and `transform`. Each run fits one on its own training rows.
    same_split : bool
        Give every run the split of run 0.
    same_weights : bool
        Give every run the starting weights, and any shuffling, of run 0.
    record : bool
        Keep the error and the accuracies of every epoch.
    n_jobs : int, optional
        How many processes to use; -1 is one per core. One, unless `joblib.parallel_config` says more.
    chunk_size : int, optional
        The most networks to train as one array. Like `n_jobs`, it never changes a result.
    progress : bool, optional
        Whether to show a bar. By default, only for long work, judged by its amount.
    **network_options
        Any keyword of `Network`, such as ``bias=True``.

    Returns
    -------
    Runs
        Every run's score, with their `mean` and `spread`.

    Examples
    --------
    >>> runs = nnlib.repeat(nnlib.load_iris(), [4, 6, 3], 0.3, epochs=20, test_size=10, runs=5, seed=0)
    >>> runs.correct.shape, runs.total
    ((5,), 10)
    """
    splits = Holdouts(dataset, seed, test_size, runs, stratify, same_split)
    recipe = Recipe(dataset, layer_structure, learning_rate, epochs, scaler, **network_options)
    return run([recipe], splits, same_weights, record, n_jobs, chunk_size, progress)[0]


def cross_validate(
    dataset: Dataset,
    layer_structure: Sequence[int],
    learning_rate: float,
    *,
    epochs: int,
    folds: int = 5,
    repeats: int = 1,
    seed: Any = None,
    scaler: type | None = MinMaxScaler,
    same_weights: bool = False,
    record: bool = False,
    n_jobs: int | None = None,
    chunk_size: int | None = None,
    progress: bool | None = None,
    **network_options: Any,
) -> Runs:
    """Test a fresh network on each of `folds` stratified folds, after training it on the others.

    Parameters
    ----------
    dataset, layer_structure, learning_rate, epochs
        As for `repeat`: the unscaled rows, and the network to train on them.
    folds : int
        How many folds to deal the rows into.
    repeats : int
        How often to deal them afresh. The first deal is that of `nnlib.folds` with the same seed.
    seed, scaler, same_weights, record, n_jobs, chunk_size, progress, **network_options
        As for `repeat`.

    Returns
    -------
    Runs
        Run number ``repeat * folds + fold`` was tested on that fold.

    Examples
    --------
    >>> runs = nnlib.cross_validate(nnlib.load_iris(), [4, 6, 3], 0.3, epochs=2, folds=3, repeats=2, seed=0)
    >>> runs.total
    array([50, 50, 50, 50, 50, 50])
    """
    splits = Folds(dataset, seed, folds, repeats)
    recipe = Recipe(dataset, layer_structure, learning_rate, epochs, scaler, **network_options)
    return run([recipe], splits, same_weights, record, n_jobs, chunk_size, progress)[0]
