"""From labels to numbers and back (lesson 01)."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nnlib import _checks
from nnlib._checks import Array


def one_hot(labels: ArrayLike, classes: Sequence[Any]) -> Array:
    """Turn each label into a row with 1 in the column of its class, and 0 elsewhere.

    Parameters
    ----------
    labels : array of shape (rows,)
        The class of each row.
    classes : list
        The possible labels, in the order of the columns.

    Returns
    -------
    array of shape (rows, classes)

    Examples
    --------
    >>> nnlib.one_hot(["b", "a"], ["a", "b", "c"])
    array([[0., 1., 0.],
           [1., 0., 0.]])
    """
    names = _checks.classes(classes)
    positions = _checks.positions(_checks.labels(labels), names)
    return (positions[:, None] == np.arange(len(names))).astype(float)


def interpreter(classes: Sequence[Any]) -> Callable[[ArrayLike], Any]:
    """Make the function that turns one row of outputs into a label: the class with the largest output.

    Parameters
    ----------
    classes : list
        The possible labels, in the order of the outputs.

    Returns
    -------
    function
        It takes an array of shape (classes,).

    Examples
    --------
    >>> nnlib.interpreter(["a", "b", "c"])([0.1, 0.7, 0.3])
    'b'
    """
    return _Interpreter(_checks.classes(classes))


class _Interpreter:
    """A function that remembers its classes, so that `validate` can name a label that is not among them."""

    def __init__(self, classes: list[Any]) -> None:
        self.classes = classes

    def __call__(self, output: ArrayLike) -> Any:
        row = _checks.numbers(output, "output")
        if row.shape != (len(self.classes),):
            raise ValueError(
                f"there are {len(self.classes)} classes, but the output has shape {row.shape}. "
                "Interpret one row at a time, from a network with one output neuron per class."
            )
        return self.classes[row.argmax()]
