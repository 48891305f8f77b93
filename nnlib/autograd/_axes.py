"""The slope rules for picking numbers out, for rearranging them, and for summing them up along axes."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from nnlib._checks import Array
from nnlib.autograd._operation import Function, operation

Axis = int | tuple[int, ...] | None


def _pick_rule(array: Array, index: Any, slope: Array) -> Array:
    """A number that was picked several times gets the sum of their slopes."""
    places, total = np.arange(array.size).reshape(array.shape)[index], np.zeros(array.size, slope.dtype)
    np.add.at(total, places.ravel(), slope.ravel())  # It is quick along a single axis only.
    return total.reshape(array.shape)


def _transpose_rule(array: Array, axes: tuple[int, ...], slope: Array) -> Array:
    return slope.transpose(np.argsort([axis % array.ndim for axis in axes]))


def quick_sum(array: Array, axis: Axis) -> Array:
    """With the axes kept. Along a short last axis, numpy's own sum takes four times as long."""
    return np.einsum("...i->...", array)[..., None] if axis == -1 else array.sum(axis, keepdims=True)


def quick_max(array: Array, axis: Axis) -> Array:
    """With the axes kept. Along a short last axis, numpy finds the place sooner than the number."""
    if axis == -1:
        return np.take_along_axis(array, array.argmax(-1, keepdims=True), -1)
    return array.max(axis, keepdims=True)


def unbroadcast(slope: Array, shape: tuple[int, ...]) -> Array:
    """Add up the slopes of all the copies that broadcasting made of each number.

    Parameters
    ----------
    slope : array
        In the shape to which an ingredient was stretched.
    shape : tuple of int
        The ingredient's own shape, which the result has.

    Examples
    --------
    >>> unbroadcast(np.ones((5, 2)), (2,))
    array([5., 5.])
    """
    if slope.ndim > len(shape):
        slope = slope.sum(axis=tuple(range(slope.ndim - len(shape))))
    for axis, size in enumerate(shape[: slope.ndim]):
        if size == 1:
            slope = quick_sum(slope, axis - slope.ndim)
    return slope


def _summary(name: str, function: Function, rule: Function) -> Function:
    """An operation along axes. For `function` and `rule`, those axes are always kept, with a size of 1."""

    def forward(array: Array, axis: Axis, keepdims: bool) -> tuple[Array, Array]:
        result = function(array, axis)
        return result if keepdims else result.squeeze(axis), result

    def rule_with_axes(array: Array, axis: Axis, _: bool, result: Array, slope: Array) -> Array:
        return rule(array, axis, result, slope.reshape(result.shape))

    return operation(name, forward, rule_with_axes, keeps=True)


def _max_rule(array: Array, axis: Axis, largest: Array, slope: Array) -> Array:
    """Numbers that tie for largest share the slope equally."""
    winners = (array == largest).astype(array.dtype)
    return winners * (slope / quick_sum(winners, axis))


def _var_rule(array: Array, axis: Axis, variance: Array, slope: Array) -> Array:
    return (array - array.mean(axis, keepdims=True)) * (slope * (2 * variance.size / array.size))


def _std_rule(array: Array, axis: Axis, spread: Array, slope: Array) -> Array:
    """Where all the numbers are equal, the slope is taken to be 0."""
    return _var_rule(array, axis, spread, slope / np.where(spread == 0, np.inf, 2 * spread))


pick = operation("pick", lambda array, index: array[index], _pick_rule)
reshape = operation("reshape", np.reshape, lambda array, shape, slope: slope.reshape(array.shape))
transpose = operation("transpose", np.transpose, _transpose_rule)
swapaxes = operation("swapaxes", np.swapaxes, lambda array, one, other, slope: slope.swapaxes(one, other))
total = _summary("sum", quick_sum, lambda array, axis, result, slope: np.broadcast_to(slope, array.shape))
largest = _summary("max", quick_max, _max_rule)
variance = _summary("var", partial(np.var, keepdims=True), _var_rule)
spread = _summary("std", partial(np.std, keepdims=True), _std_rule)
