"""Beyond one count: scores that look at each class, and whether one classifier beats another (lesson 06b)."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from nnlib import _checks
from nnlib.accuracy import _paired


def _counts(labels: ArrayLike, predicted: ArrayLike, positive: Any) -> tuple[int, int, int]:
    """How many rows are rightly called positive, are called positive, and are positive."""
    truth, guesses = _paired(labels, predicted)
    names = _checks.distinct(truth, guesses)
    if np.ndim(positive) or positive not in names:
        raise ValueError(f"no label or prediction is {positive!r}. Choose positive from {names}.")
    actual, called = truth == positive, guesses == positive
    return int((actual & called).sum()), int(called.sum()), int(actual.sum())


def precision(labels: "ArrayLike", predicted: "ArrayLike", positive: Any) -> float:
    """Of the rows predicted to be `positive`, the share that are. It is 0 if there are none.

    Parameters
    ----------
    labels : array of shape (rows,)
        The true class of each row.
    predicted : array of shape (rows,)
        The class that a classifier gave each row.
    positive : label
        The class that is being looked for.

    Returns
    -------
    float

    Examples
    --------
    >>> nnlib.precision(["ill", "well", "well"], ["ill", "ill", "well"], positive="ill")
    0.5
    """
    found, called, _ = _counts(labels, predicted, positive)
    return found / called if called else 0.0


def recall(labels: "ArrayLike", predicted: "ArrayLike", positive: Any) -> float:
    """Of the rows that are `positive`, the share predicted to be. It is 0 if there are none.

    Parameters
    ----------
    labels : array of shape (rows,)
        The true class of each row.
    predicted : array of shape (rows,)
        The class that a classifier gave each row.
    positive : label
        The class that is being looked for.

    Returns
    -------
    float

    Examples
    --------
    >>> nnlib.recall(["ill", "well", "well"], ["ill", "ill", "well"], positive="ill")
    1.0
    """
    found, _, actual = _counts(labels, predicted, positive)
    return found / actual if actual else 0.0


def balanced_accuracy(labels: "ArrayLike", predicted: "ArrayLike") -> float:
    """The mean recall of the classes among the labels, so a rare class counts as much as a common one.

    Parameters
    ----------
    labels : array of shape (rows,)
        The true class of each row.
    predicted : array of shape (rows,)
        The class that a classifier gave each row.

    Returns
    -------
    float

    Examples
    --------
    >>> nnlib.balanced_accuracy(["ill", "well", "well", "well"], ["well"] * 4)
    0.5
    """
    truth, guesses = _paired(labels, predicted)
    return float(np.mean([(guesses[truth == name] == name).mean() for name in _checks.distinct(truth)]))


class Comparison(NamedTuple):
    """What `compare` found.

    Parameters
    ----------
    only_a, only_b : int
        The number of rows that A alone got right, and the number that B alone did.
    p_value : float
        The chance of a split at least this uneven if the two are equally good.
    """

    only_a: int
    only_b: int
    p_value: float

    def __repr__(self) -> str:
        return f"Comparison(only_a={self.only_a}, only_b={self.only_b}, p_value={self.p_value:.4g})"


def compare(labels: "ArrayLike", predicted_a: "ArrayLike", predicted_b: "ArrayLike") -> Comparison:
    """McNemar's exact, two-sided test of two trained classifiers on the same rows.

    Parameters
    ----------
    labels : array of shape (rows,)
        The true class of each row.
    predicted_a, predicted_b : arrays of shape (rows,)
        The class that each of the two classifiers gave each row.

    Returns
    -------
    Comparison

    Examples
    --------
    >>> nnlib.compare([1, 1, 1, 1], [1, 1, 1, 1], [1, 0, 0, 0])
    Comparison(only_a=3, only_b=0, p_value=0.25)
    """
    right_a, right_b = (np.equal(*_paired(labels, predicted)) for predicted in (predicted_a, predicted_b))
    only_a, only_b = int((right_a & ~right_b).sum()), int((right_b & ~right_a).sum())
    # If they are equally good, each row on which they differ is the toss of a fair coin.
    tosses, ways, as_uneven = only_a + only_b, 1, 0
    for heads in range(min(only_a, only_b) + 1):
        as_uneven += ways
        ways = ways * (tosses - heads) // (heads + 1)
    return Comparison(only_a, only_b, min(1.0, 2 * as_uneven / 2**tosses))
