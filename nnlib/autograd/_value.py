"""An array that remembers how it was made, and is spelled as numpy's arrays are."""

from __future__ import annotations

from collections.abc import Iterator
from copy import deepcopy
from numbers import Real
from typing import Any, NoReturn

import numpy as np

from nnlib.autograd import _axes
from nnlib.autograd._arithmetic import UFUNCS, add, divide, matmul, multiply, power, subtract
from nnlib.autograd._axes import Axis
from nnlib.autograd._operation import Function, Record

_COMPARISONS = np.less, np.less_equal, np.greater, np.greater_equal, np.equal, np.not_equal
_METHODS = np.sum, np.mean, np.max, np.var, np.std, np.reshape, np.swapaxes, np.transpose
_LOST_SLOPE = (
    "numpy was given a Value, and would lose its slope. Use `value.array` for the bare numbers, "
    "or teach the function to autograd with nnlib.autograd.operation."
)


class Value(Record):
    """An array that remembers how it was made, so that `backward` can find its slope.

    It knows ``+ - * / ** @``, with a Value, an array or a number on the other side; indexing; its methods,
    which may also be written as in ``np.sum(value)``; and numpy's `exp`, `log`, `tanh`, `sqrt` and `square`.

    Parameters
    ----------
    array : array of any shape
        The numbers, of which a copy is kept in the attribute `array`.
    name : str
        What to call it in a picture of the graph.
    links : list of (Value, function)
        Filled in by `operation`: each ingredient, with the function that turns this value's slope into that
        ingredient's share of it.
    dtype : float or np.float32
        64-bit numbers, or the quicker 32-bit ones. Whatever is made from a 32-bit Value has 32 bits too.

    Attributes
    ----------
    depth : int
        0 for a value that was given, and otherwise 1 more than its deepest ingredient.
    shape, ndim, size, dtype, T, mT
        As for an array.

    Examples
    --------
    >>> Value([1, 2]) * 3 + 1
    Value('+', [4. 7.])
    """

    def __repr__(self) -> str:
        return f"Value({self.name!r}, {self.array})"

    def __getattr__(self, name: str) -> Any:
        """Python asks here for whatever the class does not have."""
        if name in ("shape", "ndim", "size", "dtype"):
            return getattr(self.array, name)
        if name in ("T", "mT"):
            return self.transpose() if name == "T" else self.swapaxes(-1, -2)
        raise AttributeError(
            f"a Value has no `{name}`. Use `value.array` for the bare numbers, with no slope."
        )

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Value:
        """numpy asks here for np.exp(value), `array * value` and the like."""
        if ufunc in _COMPARISONS:
            self._refuse_to_branch()
        if ufunc not in UFUNCS or method != "__call__" or options:
            raise ValueError(_LOST_SLOPE)
        return UFUNCS[ufunc](*inputs)

    def __array_function__(self, function: Function, _: Any, inputs: Any, options: Any) -> Any:
        """numpy asks here for its other functions, such as np.sum(value)."""
        if function in (np.shape, np.ndim):
            return function(self.array)
        if function not in _METHODS or not inputs or inputs[0] is not self:
            raise ValueError(_LOST_SLOPE)
        return getattr(self, function.__name__)(*inputs[1:], **options)

    def __array__(self, *_: Any, **__: Any) -> NoReturn:
        raise ValueError(_LOST_SLOPE)

    def __setitem__(self, *_: Any) -> NoReturn:
        raise ValueError(
            "a part of a Value cannot be replaced: its slope would be lost. Make a new Value with "
            "arithmetic, as in `scores + mask`."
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
        if type(other) is not Value and isinstance(
            other, Real | np.ndarray
        ):  # The first test is the quick one.
            self._refuse_to_branch()
        return self is other

    __hash__ = object.__hash__

    def __add__(self, other: Any) -> Value:
        return add(self, other)

    def __sub__(self, other: Any) -> Value:
        return subtract(self, other)

    def __rsub__(self, other: Any) -> Value:
        return subtract(other, self)

    def __mul__(self, other: Any) -> Value:
        return multiply(self, other)

    def __truediv__(self, other: Any) -> Value:
        return divide(self, other)

    def __rtruediv__(self, other: Any) -> Value:
        return divide(other, self)

    def __pow__(self, other: Any) -> Value:
        return power(self, other)

    def __rpow__(self, other: Any) -> Value:
        return power(other, self)

    def __matmul__(self, other: Any) -> Value:
        return matmul(self, other)

    def __rmatmul__(self, other: Any) -> Value:
        return matmul(other, self)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Value:
        return multiply(self, -1)

    def __len__(self) -> int:
        return len(self.array)

    def __iter__(self) -> Iterator[Value]:
        return (self[row] for row in range(len(self)))

    def __getitem__(self, index: Any) -> Value:
        return _axes.pick(self, deepcopy(index))  # The caller may go on to change an array in the index.

    def copy(self) -> Value:
        """This same Value, since none can be changed in place."""
        return self

    def reshape(self, *shape: Any) -> Value:
        """The same numbers in another shape.

        Parameters
        ----------
        *shape : ints, or a tuple of them
            One may be -1, for whatever is left.
        """
        return _axes.reshape(self, shape[0] if len(shape) == 1 else shape)

    def swapaxes(self, axis1: int, axis2: int) -> Value:
        """Let two axes change places.

        Parameters
        ----------
        axis1, axis2 : int
            -1 is the last.
        """
        return _axes.swapaxes(self, axis1, axis2)

    def transpose(self, *axes: Any) -> Value:
        """Put the axes in another order.

        Parameters
        ----------
        *axes : ints, or a tuple of them
            The old axes in their new order. By default it is reversed.
        """
        return _axes.transpose(self, tuple(np.ravel(axes)) or tuple(reversed(range(self.ndim))))

    def sum(self, axis: Axis = None, keepdims: bool = False) -> Value:
        """Add the numbers up, as numpy does.

        Parameters
        ----------
        axis : int or tuple of int, optional
            The axes that disappear. By default all do.
        keepdims : bool
            Keep those axes, with a size of 1.
        """
        return _axes.total(self, axis, keepdims)

    def mean(self, axis: Axis = None, keepdims: bool = False) -> Value:
        """Average the numbers.

        Parameters
        ----------
        axis, keepdims
            As for `sum`.
        """
        total = self.sum(axis, keepdims)
        return total / (self.size / total.size)

    def max(self, axis: Axis = None, keepdims: bool = False) -> Value:
        """The largest of the numbers. Those that tie share the slope equally.

        Parameters
        ----------
        axis, keepdims
            As for `sum`.
        """
        return _axes.largest(self, axis, keepdims)

    def var(self, axis: Axis = None, keepdims: bool = False) -> Value:
        """The variance: the mean squared distance of the numbers from their mean.

        Parameters
        ----------
        axis, keepdims
            As for `sum`.
        """
        return _axes.variance(self, axis, keepdims)

    def std(self, axis: Axis = None, keepdims: bool = False) -> Value:
        """The standard deviation: the square root of the variance.

        Parameters
        ----------
        axis, keepdims
            As for `sum`.
        """
        return _axes.spread(self, axis, keepdims)
