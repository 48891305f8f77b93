"""Slopes without deriving them (lesson 14), and the layers that see pictures (lesson 15).

Wrap the arrays whose slopes you want in `Value`, work out an error from them, and call `backward` on it.
Every operation also takes plain arrays, and gives a plain array when it is given no `Value`.
"""

from nnlib.autograd._backward import backward, backward_order, unbroadcast
from nnlib.autograd._convolution import convolve, flatten, pool
from nnlib.autograd._layers import relu, sigmoid, softmax, softmax_cross_entropy, squared_error
from nnlib.autograd._operation import operation
from nnlib.autograd._value import Value

__all__ = [
    "Value",
    "backward",
    "backward_order",
    "convolve",
    "flatten",
    "operation",
    "pool",
    "relu",
    "sigmoid",
    "softmax",
    "softmax_cross_entropy",
    "squared_error",
    "unbroadcast",
]
