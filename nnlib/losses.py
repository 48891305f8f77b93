"""How the last layer answers, and how wrong that is (lessons 03 and 08). Arrays are (rows, outputs)."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nnlib._checks import Array, Function
from nnlib.activations import sigmoid
from nnlib.backprop import output_deltas


def squared_error(outputs: Array, expecteds: Array) -> Array:
    """Half the sum of the squared differences between `outputs` and `expecteds`, for each row."""
    return 0.5 * ((outputs - expecteds) ** 2).sum(axis=1)


def softmax(sums: Array) -> Array:
    """Turn each row of `sums` into positive shares that add up to 1."""
    # Taking the same number from every sum changes nothing, and keeps exp from overflowing.
    powers = np.exp(sums - sums.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def cross_entropy(outputs: Array, expecteds: Array) -> Array:
    """Minus the logarithm of the share that `outputs` gives to the class in `expecteds`, for each row."""
    return -(expecteds * np.log(np.maximum(outputs, 1e-300))).sum(axis=1)


def cross_entropy_deltas(outputs: Array, expecteds: Array) -> Array:
    """The cross-entropy's slope at each sum. The slopes of softmax and of the logarithm cancel."""
    return outputs - expecteds


class _Loss(NamedTuple):
    output: Function  # sums -> outputs
    error: Callable[[Array, Array], Array]  # outputs, expecteds -> one error per row
    deltas: Callable[[Array, Array], Array]  # outputs, expecteds -> the error's slope at each sum


_LOSSES = {
    "squared": _Loss(sigmoid, squared_error, output_deltas),
    "cross_entropy": _Loss(softmax, cross_entropy, cross_entropy_deltas),
}
