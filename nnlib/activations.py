"""What a neuron does to its weighted sum, and the slope of that (lessons 02 and 08)."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from nnlib import _checks
from nnlib._checks import Array

_LEAK = 0.01


class Activation(NamedTuple):
    """What a hidden neuron does to its weighted sum.

    Parameters
    ----------
    function : function
        From an array of sums to an array of outputs, number by number.
    slope : function
        From an array of sums to the slope of `function` at each.

    Examples
    --------
    >>> wave = nnlib.Activation(np.sin, np.cos)
    >>> network = nnlib.Network([4, 6, 3], 0.3, activation=wave)
    """

    function: Callable[[Any], Any]
    slope: Callable[[Any], Any]

    def __repr__(self) -> str:
        # By name, since a function's address differs from one run to the next.
        return "Activation({}, {})".format(*(getattr(part, "__name__", type(part).__name__) for part in self))


def sigmoid(sums: "ArrayLike") -> "Array":
    """Squash any numbers to between 0 and 1.

    Parameters
    ----------
    sums : number or array of any shape
        The weighted sums.

    Returns
    -------
    array of the same shape

    Examples
    --------
    >>> nnlib.sigmoid([-2, 0, 2]).round(2)
    array([0.12, 0.5 , 0.88])
    """
    # exp overflows just past 709, and the sigmoid is 0 to 300 decimals by then.
    return 1 / (1 + np.exp(np.minimum(np.negative(sums, dtype=float), 700)))


def sigmoid_slope(sums: "ArrayLike") -> "Array":
    """How steep the sigmoid is at each sum: 0.25 at most, at 0.

    Parameters
    ----------
    sums : number or array of any shape
        The weighted sums.

    Returns
    -------
    array of the same shape

    Examples
    --------
    >>> nnlib.sigmoid_slope([-2, 0, 2]).round(2)
    array([0.1 , 0.25, 0.1 ])
    """
    outputs = sigmoid(sums)
    return outputs * (1 - outputs)


def _tanh_slope(sums: Array) -> Array:
    return 1 - np.tanh(sums) ** 2


def relu(sums: "Array") -> "Array":
    """Keep the positive `sums`, and turn the others into 0."""
    return np.maximum(sums, 0.0)


def relu_slope(sums: "Array") -> "Array":
    """1 where `sums` is positive, and 0 elsewhere."""
    return np.greater(sums, 0).astype(float)


def _leaky_relu(sums: Array) -> Array:
    return np.maximum(sums, np.multiply(sums, _LEAK))


def _leaky_relu_slope(sums: Array) -> Array:
    return np.maximum(relu_slope(sums), _LEAK)


ACTIVATIONS = {
    "sigmoid": Activation(sigmoid, sigmoid_slope),
    "tanh": Activation(np.tanh, _tanh_slope),
    "relu": Activation(relu, relu_slope),
    "leaky_relu": Activation(_leaky_relu, _leaky_relu_slope),
}


def _find_activation(activation: Any) -> Activation:
    if isinstance(activation, str):
        return _checks.choice(activation, "activation", ACTIVATIONS)
    if not (isinstance(activation, tuple | list) and len(activation) == 2 and all(map(callable, activation))):
        raise ValueError("activation must be a name, such as 'relu', or nnlib.Activation(function, slope).")
    cure = "Write it with numpy (np.exp, np.where), so that it returns a number for each number in an array."
    for part, function in zip(Activation._fields, activation):
        try:
            result = np.asarray(function(np.linspace(-3, 3, 6).reshape(2, 3)), dtype=float)
        except (TypeError, ValueError) as error:
            raise ValueError(f"the activation's {part} fails on an array ({error}). {cure}") from error
        if result.shape != (2, 3) or not np.isfinite(result).all():
            raise ValueError(f"the activation's {part} does not give a finite number for each sum. {cure}")
    return Activation(*activation)
