"""The activations and errors of lessons 03 and 08, each with its slope rule."""

from __future__ import annotations

from typing import Any

import numpy as np

from nnlib import activations
from nnlib._checks import Array
from nnlib.autograd._fused import masked_softmax
from nnlib.autograd._operation import operation
from nnlib.autograd._value import Value


def sigmoid(sums: Value | Array) -> Any:
    """Squash numbers to between 0 and 1.

    Parameters
    ----------
    sums : Value or array, of any shape
        The result has the same shape.

    Examples
    --------
    >>> sigmoid(Value([0]))
    Value('sigmoid', [0.5])
    """
    return _sigmoid(sums)


def relu(sums: Value | Array) -> Any:
    """Turn negative numbers into 0. The slope at exactly 0 is taken to be 0.

    Parameters
    ----------
    sums : Value or array, of any shape
        The result has the same shape.

    Examples
    --------
    >>> relu(Value([-1, 2]))
    Value('relu', [0. 2.])
    """
    return _relu(sums)


def softmax(sums: Value | Array) -> Any:
    """Turn the numbers along the last axis into shares of 1. A sum of -inf gets a share of 0.

    Parameters
    ----------
    sums : Value or array, (..., classes)
        The result has the same shape.

    Examples
    --------
    >>> softmax(Value([3, 3, -np.inf]))
    Value('softmax', [0.5 0.5 0. ])
    """
    return masked_softmax(sums, 0)


def squared_error(outputs: Value | Array, expecteds: Array) -> Any:
    """Half the sum of a row's squared misses, averaged over the rows: a single number.

    Parameters
    ----------
    outputs : Value or array, (rows, outputs)
        What the network said.
    expecteds : array, (rows, outputs)
        What it should have said.

    Examples
    --------
    >>> squared_error(Value([[0.5, 0.5]]), np.array([[1, 0]]))
    Value('squared error', 0.25)
    """
    return _squared_error(outputs, expecteds)


def softmax_cross_entropy(sums: Value | Array, expecteds: Array) -> Any:
    """The cross-entropy of the softmax of the last layer's sums, averaged over the rows: a single number.

    Parameters
    ----------
    sums : Value or array, (rows, classes)
        The last layer's weighted sums, with no activation.
    expecteds : array, (rows, classes)
        One-hot rows.

    Examples
    --------
    >>> print(softmax_cross_entropy(np.zeros((1, 2)), np.array([[1, 0]])).round(3))
    0.693
    """
    return _softmax_cross_entropy(sums, expecteds)


def _check_expecteds(outputs: Array, expecteds: Array) -> None:
    if outputs.ndim != 2 or outputs.shape != np.shape(expecteds):
        raise ValueError(
            f"an error compares two tables of one shape, (rows, classes), but got {outputs.shape} and "
            f"{np.shape(expecteds)}. If the second holds labels, pass nnlib.one_hot(labels, classes)."
        )


def _mean_squared_error(outputs: Array, expecteds: Array) -> Array:
    _check_expecteds(outputs, expecteds)
    return (0.5 * (outputs - expecteds) ** 2).sum(axis=1).mean()


def _log_softmax(sums: Array) -> Array:
    # The logarithm of a softmax that has rounded to 0 would be infinite, so it is never taken.
    lowered = sums - sums.max(axis=1, keepdims=True)
    return lowered - np.log(np.exp(lowered).sum(axis=1, keepdims=True))


def _mean_cross_entropy(sums: Array, expecteds: Array) -> Array:
    _check_expecteds(sums, expecteds)
    return -(expecteds * _log_softmax(sums)).sum(axis=1).mean()


def _cross_entropy_rule(sums: Array, expecteds: Array, slope: Array) -> Array:
    # The factor is 1 for one-hot rows. It keeps the slope right for rows that carry a weight.
    outputs = np.exp(_log_softmax(sums)) * expecteds.sum(axis=1, keepdims=True)
    return slope * (outputs - expecteds) / len(sums)


def _squared_error_rule(outputs: Array, expecteds: Array, slope: Array) -> Array:
    return slope * (outputs - expecteds) / len(outputs)


_sigmoid = operation(
    "sigmoid", activations.sigmoid, lambda sums, slope: slope * activations.sigmoid_slope(sums)
)
_relu = operation("relu", lambda sums: np.maximum(sums, 0.0), lambda sums, slope: slope * (sums > 0))
_squared_error = operation("squared error", _mean_squared_error, _squared_error_rule)
_softmax_cross_entropy = operation("cross-entropy", _mean_cross_entropy, _cross_entropy_rule)
