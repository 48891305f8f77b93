"""An array that remembers how it was made, and its arithmetic."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from numbers import Real
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from nnlib._checks import Array

Function = Callable[..., Any]


class Value:
    """An array that remembers how it was made, so that `backward` can find its slope.

    It knows ``+ - * / ** @``, with a Value, an array or a number on the other side, and `sum` and `mean`.

    Parameters
    ----------
    array : array of any shape
        The numbers, of which a copy is kept as 64-bit floats in the attribute `array`.
    name : str
        What to call it in a picture of the graph.
    links : list of (Value, function)
        Filled in by `operation`: each ingredient, with the function that turns this value's slope into that
        ingredient's share of it.

    Attributes
    ----------
    depth : int
        0 for a value that was given, and otherwise 1 more than its deepest ingredient.

    Examples
    --------
    >>> Value([1, 2]) * 3 + 1
    Value('+', [4. 7.])
    """

    __array_ufunc__ = None  # Makes numpy leave `array * value` to __rmul__, and refuse np.exp(value).

    def __init__(
        self, array: ArrayLike, name: str = "", links: Sequence[tuple[Value, Function]] = ()
    ) -> None:
        self.array: Array = np.asarray(array, dtype=float).view() if links else np.array(array, dtype=float)
        self.array.flags.writeable = not links  # Results are large, so they are locked and not copied.
        self.name = name
        self.links = links
        self.depth: int = max((ingredient.depth + 1 for ingredient, _ in links), default=0)

    def __repr__(self) -> str:
        return f"Value({self.name!r}, {self.array})"

    def __array__(self, *_: Any, **__: Any) -> Array:
        raise ValueError(
            "numpy was given a Value, and would lose its slope. Use `value.array` for the bare numbers, "
            "or teach the function to autograd with nnlib.autograd.operation."
        )

    def _refuse_to_branch(self, *_: Any) -> NoReturn:
        raise ValueError(
            "a Value cannot be compared or put in an `if`: it holds many numbers, and a yes or no has no "
            "slope. Build the branch from relu: relu(x) is the part of x above 0, and x - relu(x) is the "
            "part below. To look at the bare numbers, compare `value.array`."
        )

    __bool__ = __lt__ = __le__ = __gt__ = __ge__ = _refuse_to_branch

    def __eq__(self, other: object) -> bool:
        """A Value equals itself alone, which lets it be a key among the slopes."""
        return self._refuse_to_branch() if isinstance(other, Real | np.ndarray) else self is other

    __hash__ = object.__hash__

    def __add__(self, other: Any) -> Value:
        return _add(self, other)

    def __sub__(self, other: Any) -> Value:
        return _subtract(self, other)

    def __rsub__(self, other: Any) -> Value:
        return _subtract(other, self)

    def __mul__(self, other: Any) -> Value:
        return _multiply(self, other)

    def __neg__(self) -> Value:
        return _multiply(self, -1)

    def __truediv__(self, other: Any) -> Value:
        return _divide(self, other)

    def __rtruediv__(self, other: Any) -> Value:
        return _divide(other, self)

    def __pow__(self, exponent: float) -> Value:
        return _power(self, exponent)

    def __matmul__(self, other: Any) -> Value:
        return _matmul(self, other)

    def __rmatmul__(self, other: Any) -> Value:
        return _matmul(other, self)

    __radd__, __rmul__ = __add__, __mul__

    def sum(self, axis: int | None = None, keepdims: bool = False) -> Value:
        """Add the numbers up, as numpy does.

        Parameters
        ----------
        axis : int, optional
            The axis that disappears. By default all do.
        keepdims : bool
            Keep that axis, with a size of 1.
        """

        def rule(array: Array, slope: Array) -> Array:
            return np.broadcast_to(slope.reshape(array.sum(axis, keepdims=True).shape), array.shape)

        return operation("sum", partial(np.sum, axis=axis, keepdims=keepdims), rule)(self)

    def mean(self, axis: int | None = None, keepdims: bool = False) -> Value:
        """Average the numbers, as numpy does.

        Parameters
        ----------
        axis : int, optional
            The axis that disappears. By default all do.
        keepdims : bool
            Keep that axis, with a size of 1.
        """
        total = self.sum(axis, keepdims)
        return total / (self.array.size / total.array.size)


def operation(name: str, forward: Function, *rules: Function) -> Function:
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

    Returns
    -------
    function
        Like `forward`, but if any ingredient is a `Value`, the result is one too.

    Examples
    --------
    >>> from nnlib.autograd import backward
    >>> exp = operation("exp", np.exp, lambda array, slope: slope * np.exp(array))
    >>> x = Value([0, 1])
    >>> backward(exp(x).sum())[x].round(3)
    array([1.   , 2.718])
    """

    def recorded(*ingredients: Any) -> Any:
        if any(isinstance(each, Value) for each in ingredients[len(rules) :]):
            raise ValueError(
                f"{name} has slope rules for its first {len(rules)} ingredient(s) only, but a later one is a "
                "Value. Pass that one as a plain array or number, or give `operation` a rule for it."
            )
        arrays = [_as_array(each, at < len(rules)) for at, each in enumerate(ingredients)]
        links = [
            (each, partial(rule, *arrays))
            for each, rule in zip(ingredients, rules)
            if isinstance(each, Value)
        ]
        result = forward(*arrays)
        return Value(result, name, links) if links else result

    return recorded


def _as_array(ingredient: Any, has_rule: bool) -> Any:
    """An array that nothing can change before `backward` hands it to the rules."""
    if isinstance(ingredient, Value):
        return np.copy(ingredient.array) if np.asarray(ingredient.array).flags.writeable else ingredient.array
    if isinstance(ingredient, list) or hasattr(ingredient, "__array__"):
        # Small whole numbers, such as a picture's, wrap around. Those with no rule may be positions.
        return np.array(ingredient, dtype=float if has_rule else None)
    return ingredient


def _table_product(a: Array, b: Array) -> Array:
    if np.ndim(a) != 2 or np.ndim(b) != 2 or a.shape[1] != b.shape[0]:
        raise ValueError(
            f"@ needs tables of shapes (p, q) and (q, r), but got {np.shape(a)} and {np.shape(b)}. "
            "Check their order, and write a single row as a table of one row."
        )
    return a @ b


_add = operation("+", np.add, lambda a, b, slope: slope, lambda a, b, slope: slope)
_subtract = operation("-", np.subtract, lambda a, b, slope: slope, lambda a, b, slope: -slope)
_multiply = operation("*", np.multiply, lambda a, b, slope: slope * b, lambda a, b, slope: slope * a)
_divide = operation("/", np.divide, lambda a, b, slope: slope / b, lambda a, b, slope: -slope * a / b**2)
_power = operation("**", np.power, lambda a, n, slope: slope * n * a ** np.where(n == 0, 0, n - 1))
_matmul = operation("@", _table_product, lambda a, b, slope: slope @ b.T, lambda a, b, slope: a.T @ slope)
