"""The way back, from an error to the slope of everything that it was made from."""

from __future__ import annotations

import numpy as np

from nnlib._checks import Array
from nnlib.autograd._axes import unbroadcast
from nnlib.autograd._value import Value


def backward_order(error: Value) -> list[Value]:
    """A value and all that it was made from, each once, and each before its own ingredients.

    Parameters
    ----------
    error : Value
        The last value of a calculation.

    Examples
    --------
    >>> x = Value(3, "x")
    >>> [value.name for value in backward_order(x * x + x)]
    ['+', '*', 'x']
    """
    found, seen = [error], {error}
    for value in found:  # The list grows as we go.
        for ingredient, _ in value.links:
            if ingredient not in seen:
                seen.add(ingredient)
                found.append(ingredient)
    return sorted(found, key=lambda value: -value.depth)


def backward(error: Value) -> dict[Value, Array]:
    """The slope of an error for every Value that it was made from. Nothing is changed.

    Parameters
    ----------
    error : Value
        It must hold a single number.

    Returns
    -------
    dict
        For each of those Values, an array of its own, in its shape.

    Examples
    --------
    >>> weights = Value([[0.5], [2.0]])
    >>> slopes = backward((np.array([[3.0, 4.0]]) @ weights).sum())
    >>> slopes[weights]
    array([[3.],
           [4.]])
    """
    if not isinstance(error, Value):
        raise ValueError(
            "backward needs a Value, but this error was made from plain arrays alone. "
            "Wrap each array whose slope you want in Value(...) before you work the error out."
        )
    if error.array.size != 1:
        raise ValueError(
            f"backward needs an error that is one number, but this has shape {error.array.shape}. "
            "Take its .mean() or .sum() first."
        )
    slopes = {error: np.ones_like(error.array)}
    for value in backward_order(error):
        for ingredient, pass_back in value.links:
            passed, shape = np.asarray(pass_back(slopes[value]), ingredient.dtype), ingredient.shape
            share = unbroadcast(passed, shape)
            if share.shape != shape:
                raise ValueError(
                    f"a rule of {value.name} gave a slope of shape {passed.shape} for an ingredient of shape "
                    f"{shape}. Make it return one slope for each number, and check the order of the rules."
                )
            if ingredient in slopes:
                share = slopes[ingredient] + share
            elif np.may_share_memory(share, slopes[value]):  # A rule may hand on the very array that it got.
                share = share.copy()
            slopes[ingredient] = share
    return slopes
