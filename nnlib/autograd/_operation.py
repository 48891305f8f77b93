"""The way forwards: each result is recorded with links to what it was made from."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from nnlib._checks import Array

Function = Callable[..., Any]


class Record:
    """An array, and how it was made. `Value` is this with arithmetic, which it gets from `operation`."""

    def __init__(
        self,
        array: ArrayLike,
        name: str = "",
        links: Sequence[tuple[Any, Function]] = (),
        dtype: DTypeLike = float,
    ) -> None:
        if np.dtype(dtype) not in (np.float64, np.float32):
            raise ValueError(f"a Value cannot hold {np.dtype(dtype)}. Make dtype float or np.float32.")
        self.array: Array = np.asarray(array, dtype).view() if links else np.array(array, dtype)
        self.array.flags.writeable = not links  # Results are large, so they are locked and not copied.
        self.name = name
        self.links = links
        self.depth: int = max([ingredient.depth + 1 for ingredient, _ in links], default=0)


def operation(name: str, forward: Function, *rules: Function, keeps: bool = False) -> Function:
    """Teach autograd a function of arrays.

    Parameters
    ----------
    name : str
        What to call its results.
    forward : function
        Takes arrays, the ingredients, and returns one array.
    *rules : function
        One for each ingredient, in order. A rule takes all the ingredients and then the slope of the error
        for the result, and returns the slope for its own ingredient, in that ingredient's shape or in the
        shape to which it was broadcast. Last ingredients that are never Values need no rule.
    keeps : bool
        If true, `forward` returns a pair: the result, and anything that it worked out on the way. The rules
        get that just before the slope, and need not work it out again.

    Returns
    -------
    function
        Like `forward`, but if any ingredient is a `Value`, the result is one too.

    Examples
    --------
    >>> from nnlib.autograd import Value, backward
    >>> exp = operation("exp", np.exp, lambda array, slope: slope * np.exp(array))
    >>> x = Value([0, 1])
    >>> backward(exp(x).sum())[x].round(3)
    array([1.   , 2.718])
    """

    def recorded(*ingredients: Any) -> Any:
        if any(isinstance(each, Record) for each in ingredients[len(rules) :]):
            raise ValueError(
                f"{name} has slope rules for its first {len(rules)} ingredient(s) only, but a later one is a "
                "Value. Pass that one as a plain array or number, or give `operation` a rule for it."
            )
        values = [each for each in ingredients if isinstance(each, Record)]
        dtype = _precision(values, ingredients[: len(rules)])
        arrays = [
            _as_array(each, dtype, at < len(rules), bool(values)) for at, each in enumerate(ingredients)
        ]
        result, *kept = forward(*arrays) if keeps else [forward(*arrays)]
        links = [
            (each, partial(_pass_back, partial(rule, *arrays, *kept), dtype))
            for each, rule in zip(ingredients, rules)
            if isinstance(each, Record)
        ]
        return type(values[0])(result, name, links, dtype) if links else result

    return recorded


def _precision(values: list[Record], ingredients: Sequence[Any]) -> type:
    """32 bits if any Value has them. With no Value, only if every array has them, as in numpy."""
    if values:
        return np.float32 if any(value.array.dtype == np.float32 for value in values) else np.float64
    dtypes = {getattr(each, "dtype", None) for each in ingredients}
    return np.float32 if dtypes == {np.dtype(np.float32)} else np.float64


def _as_array(ingredient: Any, dtype: type, has_rule: bool, is_recorded: bool) -> Any:
    """If it is recorded, an array that nothing can change before `backward` hands it to the rules."""
    if isinstance(ingredient, Record):
        array = np.asarray(ingredient.array)
        return array.astype(dtype, copy=array.flags.writeable)
    if isinstance(ingredient, list) or hasattr(ingredient, "__array__"):
        # Small whole numbers, such as a picture's, wrap around. Those with no rule may be positions.
        array = np.asarray(ingredient, dtype if has_rule else None)
        return array.astype(dtype if array.dtype.kind == "f" else array.dtype, copy=is_recorded)
    return ingredient


def _pass_back(rule: Function, dtype: type, slope: ArrayLike) -> Array:
    """One 64-bit slope, such as the 1 that the way back starts from, would make all the others 64-bit."""
    return np.asarray(rule(np.asarray(slope, dtype)), dtype)
