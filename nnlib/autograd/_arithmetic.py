"""The slope rules of arithmetic, under numpy's own names for its operations."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from nnlib._checks import Array
from nnlib.autograd._axes import unbroadcast
from nnlib.autograd._operation import Function, operation


def _from_result(function: np.ufunc, rule: Function) -> Function:
    """An operation whose rule takes the result in place of the ingredient."""
    return operation(
        function.__name__,
        lambda a: (function(a),) * 2,
        lambda a, result, slope: rule(result, slope),
        keeps=True,
    )


def _divisor_rule(a: Array, b: Array, slope: Array) -> Array:
    return -unbroadcast(slope * a, b.shape) / b**2  # Adding up first leaves fewer numbers to divide.


def _power(a: Array, exponent: Any) -> Array:
    if np.ndim(exponent) == 0 and exponent in (3, 4):  # numpy is quick up to squares, and then far slower.
        return _power(a, exponent - 1) * a
    return a ** (exponent if np.ndim(exponent) else float(exponent))


def _power_rule(a: Array, exponent: Any, slope: Array) -> Array:
    return _power(a, np.where(exponent == 0, 0, exponent - 1)) * exponent * slope


def _rows(stack: Array) -> Array:
    """The tables of a stack, one under another."""
    return stack.reshape(math.prod(stack.shape[:-1]), stack.shape[-1])


def product(a: Array, b: Array) -> Array:
    if np.ndim(a) < 2 or np.ndim(b) < 2 or a.shape[-1] != b.shape[-2]:
        raise ValueError(
            f"@ needs tables of shapes (p, q) and (q, r), or stacks of them, but got {np.shape(a)} and "
            f"{np.shape(b)}. Check their order, and write a single row as a table of one row."
        )
    if a.ndim > b.ndim == 2:  # One large product is quicker than one for each table of the stack.
        return (_rows(a) @ b).reshape(*a.shape[:-1], b.shape[1])
    if any(p != q and 1 not in (p, q) for p, q in zip(a.shape[-3::-1], b.shape[-3::-1])):
        raise ValueError(
            f"@ pairs off the tables of two stacks, but got {a.shape} and {b.shape}. Make the axes before "
            "the last two equal, or 1."
        )
    return a @ b


def left_rule(a: Array, b: Array, slope: Array) -> Array:
    return product(slope, b.mT)


def right_rule(a: Array, b: Array, slope: Array) -> Array:
    return _rows(a).T @ _rows(slope) if b.ndim == 2 else a.mT @ slope


add = operation("+", np.add, lambda a, b, slope: slope, lambda a, b, slope: slope)
subtract = operation(
    "-", np.subtract, lambda a, b, slope: slope, lambda a, b, slope: -unbroadcast(slope, b.shape)
)
multiply = operation("*", np.multiply, lambda a, b, slope: slope * b, lambda a, b, slope: slope * a)
divide = operation("/", np.divide, lambda a, b, slope: slope / b, _divisor_rule)
power = operation("**", _power, _power_rule)
matmul = operation("@", product, left_rule, right_rule)

UFUNCS: dict[np.ufunc, Function] = {
    np.add: add,
    np.subtract: subtract,
    np.multiply: multiply,
    np.divide: divide,
    np.power: power,
    np.matmul: matmul,
    np.negative: lambda a: multiply(a, -1),
    np.square: lambda a: power(a, 2),
    np.log: operation("log", np.log, lambda a, slope: slope / a),
    np.exp: _from_result(np.exp, lambda result, slope: slope * result),
    np.tanh: _from_result(np.tanh, lambda result, slope: slope * (1 - result**2)),
    np.sqrt: _from_result(np.sqrt, lambda result, slope: slope / (2 * result)),
}
