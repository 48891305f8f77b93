"""Attention and the transformer's block (lesson 18). `x` is (rows, length, width).

These give what the lesson's functions give. They are quicker because a dense layer, layer normalisation and
GELU are each one operation here, with a rule of its own, and so far fewer arrays are made and remembered.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from nnlib._checks import Array
from nnlib.autograd._fused import dense, masked_softmax, normalise, smooth_relu
from nnlib.autograd._value import Value

Weights = dict[str, Any]


def attend(queries: Value | Array, keys: Value | Array, values: Value | Array, mask: Array | float) -> Any:
    """Give each token a mix of the values, in shares that say how well its query matches each key.

    Parameters
    ----------
    queries, keys, values : Value or array, (..., length, size)
        The result has the same shape.
    mask : array that broadcasts to (..., length, length), or 0
        Added to the scores: 0 where a token may look, and -inf where it may not.

    Examples
    --------
    >>> attend(np.ones((2, 1)), np.ones((2, 1)), np.array([[2.0], [4.0]]), causal_mask(2))
    array([[2.],
           [3.]])
    """
    if getattr(mask, "dtype", None) == np.bool_:
        raise ValueError(
            "the mask is added to the scores, so it cannot be True or False. Pass np.where(may_look, 0, "
            "-np.inf)."
        )
    return masked_softmax(queries * queries.shape[-1] ** -0.5 @ keys.mT, mask) @ values


def causal_mask(length: int) -> Array:
    """The mask that hides from each token all those that come after it.

    Parameters
    ----------
    length : int
        The number of tokens. The result is (length, length).

    Examples
    --------
    >>> causal_mask(2)
    array([[  0., -inf],
           [  0.,   0.]])
    """
    return np.triu(np.full((length, length), -np.inf), 1)


def split_heads(x: Value | Array, heads: int) -> Any:
    """Give each head its own part of every token's numbers.

    Parameters
    ----------
    x : Value or array, (rows, length, width)
        The result is (rows, heads, length, width // heads).
    heads : int
        It must divide the width.

    Examples
    --------
    >>> split_heads(np.ones((16, 10, 64)), 4).shape
    (16, 4, 10, 16)
    """
    if x.ndim != 3 or heads < 1 or x.shape[2] % heads:
        raise ValueError(
            f"attention needs the shape (rows, length, width), and a number of heads that divides the width, "
            f"but got {x.shape} and {heads}. A single text becomes one row with x[None]."
        )
    return x.reshape(*x.shape[:2], heads, x.shape[2] // heads).swapaxes(1, 2)


def self_attention(x: Value | Array, w: Weights, heads: int, mask: Array | float) -> Any:
    """Let the tokens of each row attend to one another, with several heads.

    Parameters
    ----------
    x : Value or array, (rows, length, width)
        The result has the same shape.
    w : dict
        A pair (weights, biases) for each of "query", "key", "value" and "merge".
    heads : int
        It must divide the width.
    mask : array, or 0
        As for `attend`: (length, length) for all rows alike, or (rows, 1, 1, length) to hide padding.

    Examples
    --------
    >>> w = dict.fromkeys(["query", "key", "value", "merge"], (np.eye(4), np.zeros(4)))
    >>> self_attention(np.ones((1, 3, 4)), w, 2, causal_mask(3)).shape
    (1, 3, 4)
    """
    queries, keys, values = (split_heads(dense(x, *w[part]), heads) for part in ("query", "key", "value"))
    found = attend(queries, keys, values, mask)
    return dense(found.swapaxes(1, 2).reshape(*x.shape[:2], -1), *w["merge"])


def layer_norm(x: Value | Array, gains: Value | Array, biases: Value | Array) -> Any:
    """Standardise each token's numbers, then scale and shift them. 1e-5 is added to the variance.

    Parameters
    ----------
    x : Value or array, (..., width)
        The result has the same shape.
    gains, biases : Value or array, (width,)
        What to multiply by, and then to add.

    Examples
    --------
    >>> layer_norm(np.array([[1.0, 5.0]]), np.ones(2), np.zeros(2)).round(3)
    array([[-1.,  1.]])
    """
    return normalise(x, gains, biases)


def gelu(sums: Value | Array) -> Any:
    """A smooth ReLU, in the form with tanh that GPT-2 uses.

    Parameters
    ----------
    sums : Value or array, of any shape
        The result has the same shape.

    Examples
    --------
    >>> gelu(np.array([-1.0, 0.0, 3.0])).round(3)
    array([-0.159,  0.   ,  2.996])
    """
    return smooth_relu(sums)


def feed_forward(x: Value | Array, w: Weights) -> Any:
    """Put each token, on its own, through a hidden layer of GELU neurons.

    Parameters
    ----------
    x : Value or array, (rows, length, width)
        The result has the same shape.
    w : dict
        A pair (weights, biases) for each of "expand" and "shrink".

    Examples
    --------
    >>> w = {"expand": (np.ones((4, 16)), np.zeros(16)), "shrink": (np.ones((16, 4)), np.zeros(4))}
    >>> feed_forward(np.ones((1, 3, 4)), w).shape
    (1, 3, 4)
    """
    return dense(gelu(dense(x, *w["expand"])), *w["shrink"])


def block(x: Value | Array, w: Weights, heads: int, mask: Array | float) -> Any:
    """Add to `x` its self-attention and then its feed-forward layer, normalising before each, as GPT-2 does.

    Parameters
    ----------
    x, heads, mask
        As for `self_attention`. The result has the shape of `x`.
    w : dict
        The pairs for `self_attention` and `feed_forward`, and (gains, biases) for "norm 1" and "norm 2".

    Examples
    --------
    >>> w = dict.fromkeys(["query", "key", "value", "merge", "expand", "shrink"], (np.eye(4), np.zeros(4)))
    >>> w |= dict.fromkeys(["norm 1", "norm 2"], (np.ones(4), np.zeros(4)))
    >>> block(np.ones((1, 3, 4)), w, 2, causal_mask(3)).shape
    (1, 3, 4)
    """
    x = x + self_attention(layer_norm(x, *w["norm 1"]), w, heads, mask)
    return x + feed_forward(layer_norm(x, *w["norm 2"]), w)
