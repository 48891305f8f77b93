"""Counting right answers, and what the count is worth (lessons 04 to 06)."""

from collections.abc import Callable, Sequence
from math import sqrt
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nnlib import _checks
from nnlib._checks import Array
from nnlib.encoding import _Interpreter


class Accuracy(NamedTuple):
    """How many rows were right. Printed, it also gives a 95% interval.

    Parameters
    ----------
    correct : int
        The number of rows that were right.
    total : int
        The number of rows.
    percentage : float
        Their ratio, from 0 to 1.

    Examples
    --------
    >>> print(nnlib.Accuracy.of(9, 10))
    9 of 10 correct: 90.0% (95% interval 59.6% to 98.2%)
    """

    correct: int
    total: int
    percentage: float

    @classmethod
    def of(cls, correct: int, total: int) -> "Accuracy":
        """Make one from the two counts.

        Parameters
        ----------
        correct, total : int
            The number of rows that were right, and the number of rows.
        """
        correct, total = _checks.whole(correct, "correct", least=0), _checks.whole(total, "total")
        if correct > total:
            raise ValueError(f"{correct} of {total} is more than all of them. Give the correct count first.")
        return cls(correct, total, correct / total)

    def interval(self, confidence: float = 0.95) -> tuple[float, float]:
        """Wilson's interval for how often this trained classifier is right on such rows.

        Parameters
        ----------
        confidence : float
            How often an interval made in this way should hold the true accuracy.

        Returns
        -------
        (low, high)
            Each from 0 to 1.
        """
        if not 0 < confidence < 1:
            raise ValueError(f"confidence must lie between 0 and 1, such as 0.95, but it is {confidence!r}.")
        correct, total, share = Accuracy.of(self.correct, self.total)
        z = NormalDist().inv_cdf((1 + confidence) / 2)
        centre = (correct + z**2 / 2) / (total + z**2)
        reach = z * sqrt(total * share * (1 - share) + z**2 / 4) / (total + z**2)
        return (centre - reach if correct else 0.0), (centre + reach if correct < total else 1.0)

    def __str__(self) -> str:
        low, high = self.interval()
        count = f"{self.correct} of {self.total} correct"
        return f"{count}: {self.percentage:.1%} (95% interval {low:.1%} to {high:.1%})"


def _paired(labels: ArrayLike, predicted: ArrayLike) -> tuple[NDArray[Any], NDArray[Any]]:
    truth, guesses = _checks.labels(labels), _checks.labels(predicted, "predicted")
    _checks.same_length(truth, guesses, "labels", "predicted")
    if isinstance(truth[0], str) != isinstance(guesses[0], str):
        raise ValueError(
            f"the labels are like {truth.tolist()[0]!r} but the predictions like {guesses.tolist()[0]!r}, so "
            "none can match. Turn outputs into labels with nnlib.interpreter(classes)."
        )
    return truth, guesses


def score(labels: "ArrayLike", predicted: "ArrayLike") -> Accuracy:
    """Count the predictions that equal their labels.

    Parameters
    ----------
    labels : array of shape (rows,)
        The true class of each row.
    predicted : array of shape (rows,)
        The class that a classifier gave each row.

    Returns
    -------
    Accuracy

    Examples
    --------
    >>> nnlib.score(["a", "b", "b", "a"], ["a", "b", "a", "a"])
    Accuracy(correct=3, total=4, percentage=0.75)
    """
    truth, guesses = _paired(labels, predicted)
    return Accuracy.of(int((truth == guesses).sum()), len(truth))


def confusion_matrix(
    labels: "ArrayLike", predicted: "ArrayLike", classes: "Sequence[Any] | None" = None
) -> "NDArray[np.int64]":
    """Count how often each class was taken for each other class.

    Parameters
    ----------
    labels : array of shape (rows,)
        The true class of each row.
    predicted : array of shape (rows,)
        The class that a classifier gave each row.
    classes : list, optional
        The order of the rows and columns. By default, the classes that occur, sorted.

    Returns
    -------
    array of shape (classes, classes)
        A row for each true class, and a column for each predicted class.

    Examples
    --------
    >>> nnlib.confusion_matrix(["a", "b", "b"], ["a", "b", "a"])
    array([[1, 0],
           [1, 1]])
    """
    truth, guesses = _paired(labels, predicted)
    names = _checks.distinct(truth, guesses) if classes is None else _checks.classes(classes)
    counts = np.zeros((len(names), len(names)), dtype=np.int64)
    np.add.at(counts, (_checks.positions(truth, names), _checks.positions(guesses, names)), 1)
    return counts


def _validate(outputs: Array, labels: ArrayLike, interpret_output: Callable[[Array], Any]) -> Accuracy:
    truth = _checks.labels(labels)
    _checks.same_length(outputs, truth, "inputs", "labels")
    if not callable(interpret_output):
        raise ValueError("interpret_output must be a function, such as nnlib.interpreter(classes).")
    # A list, not an array: an answer such as "unsure" among numbered classes must not turn them all to text.
    predicted = [interpret_output(row) for row in outputs]
    if any(np.ndim(label) > 1 or np.size(label) != 1 for label in predicted):
        raise ValueError("interpret_output must return one label. Use nnlib.interpreter(classes).")
    predicted = [np.asarray(label).item() for label in predicted]
    answered = [label for label in predicted if label is not None]
    if not answered:
        raise ValueError("interpret_output returned nothing. End it with `return` and the label.")
    if isinstance(interpret_output, _Interpreter):
        _checks.positions(truth, interpret_output.classes)
    elif all(isinstance(label, str) != isinstance(truth[0], str) for label in answered):
        _paired(truth[:1], answered[:1])
    elif (width := outputs.shape[1]) > 1 and predicted == outputs.argmax(axis=1).tolist() and width in truth:
        raise ValueError(
            f"interpret_output gives positions from 0 to {width - 1}, so the label {width} can never match. "
            "If the labels start at 1, use nnlib.interpreter(classes)."
        )
    return Accuracy.of(sum(guess == label for guess, label in zip(predicted, truth.tolist())), len(truth))
