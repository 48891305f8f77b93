"""The transformer's parts as single operations, each with its slope rules.

`a *= b` reuses an array's memory where `a * b` makes a new one. It is used only on arrays made right here.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from nnlib._checks import Array
from nnlib.autograd._arithmetic import left_rule, product, right_rule
from nnlib.autograd._axes import quick_max, quick_sum
from nnlib.autograd._operation import operation

_LINEAR = (2 / np.pi) ** 0.5  # The constants of GELU (Hendrycks and Gimpel, 2016).
_CUBIC = 0.044715 * _LINEAR


def _dense(x: Array, weights: Array, biases: Array) -> Array:
    sums = product(x, weights)
    sums += biases
    return sums


def _softmax(scores: Array, mask: Any) -> tuple[Array, Array]:
    shares = scores + mask
    shares -= quick_max(shares, -1)
    np.exp(shares, out=shares)
    shares /= quick_sum(shares, -1)
    return shares, shares


def _softmax_rule(scores: Array, mask: Any, shares: Array, slope: Array) -> Array:
    passed = slope - np.vecdot(slope, shares)[..., None]
    passed *= shares
    return passed


def _mean_product(a: Array, b: Array) -> Array:
    return np.vecdot(a, b)[..., None] / a.shape[-1]


def _normalise(x: Array, gains: Array, biases: Array) -> tuple[Array, tuple[Array, Array]]:
    standard = x - quick_sum(x, -1) / x.shape[-1]
    spread = np.sqrt(_mean_product(standard, standard) + 1e-5)
    standard /= spread
    result = standard * gains
    result += biases
    return result, (standard, spread)


def _normalise_rule(x: Array, gains: Array, biases: Array, kept: tuple[Array, Array], slope: Array) -> Array:
    """Neither moving nor stretching a token's numbers changes the result, so both parts are taken out."""
    standard, spread = kept
    passed = slope * gains
    passed -= standard * _mean_product(passed, standard)
    passed -= quick_sum(passed, -1) / x.shape[-1]
    passed /= spread
    return passed


def _gelu(sums: Array) -> tuple[Array, Array]:
    """Each sum times its gate, which goes smoothly from 0 to 1."""
    gate = np.asarray(sums * sums)
    gate *= _CUBIC
    gate += _LINEAR
    gate *= sums
    np.tanh(gate, out=gate)
    gate += 1
    gate *= 0.5
    return sums * gate, gate


def _gelu_rule(sums: Array, gate: Array, slope: Array) -> Array:
    """The gate's own slope is 2 * gate * (1 - gate), times the slope of what is inside the tanh."""
    passed = sums * sums
    passed *= 6 * _CUBIC
    passed += 2 * _LINEAR
    passed *= sums
    passed *= 1 - gate
    passed += 1
    passed *= gate
    passed *= slope
    return passed


dense = operation(
    "dense",
    _dense,
    lambda x, weights, biases, slope: left_rule(x, weights, slope),
    lambda x, weights, biases, slope: right_rule(x, weights, slope),
    lambda x, weights, biases, slope: slope,
)
masked_softmax = operation("softmax", _softmax, _softmax_rule, keeps=True)
normalise = operation(
    "layer norm",
    _normalise,
    _normalise_rule,
    lambda x, gains, biases, kept, slope: slope * kept[0],
    lambda x, gains, biases, kept, slope: slope,
    keeps=True,
)
smooth_relu = operation("gelu", _gelu, _gelu_rule, keeps=True)
