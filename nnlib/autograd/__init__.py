"""Slopes without deriving them (lesson 14), convolution (lesson 15) and attention (lesson 18).

Wrap the arrays whose slopes you want in `Value`, work out an error from them, and call `backward` on it.
Every operation also takes plain arrays, and gives a plain array when it is given no `Value`.
"""

from nnlib.autograd._attention import (
    attend,
    block,
    causal_mask,
    feed_forward,
    gelu,
    layer_norm,
    self_attention,
    split_heads,
)
from nnlib.autograd._axes import unbroadcast
from nnlib.autograd._backward import backward, backward_order
from nnlib.autograd._convolution import convolve, flatten, pool
from nnlib.autograd._layers import relu, sigmoid, softmax, softmax_cross_entropy, squared_error
from nnlib.autograd._operation import operation
from nnlib.autograd._value import Value

__all__ = [
    "Value",
    "attend",
    "backward",
    "backward_order",
    "block",
    "causal_mask",
    "convolve",
    "feed_forward",
    "flatten",
    "gelu",
    "layer_norm",
    "operation",
    "pool",
    "relu",
    "self_attention",
    "sigmoid",
    "softmax",
    "softmax_cross_entropy",
    "split_heads",
    "squared_error",
    "unbroadcast",
]
