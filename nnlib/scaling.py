"""Bringing columns to a common range (lesson 01)."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from nnlib import _checks
from nnlib._checks import Array


class _Scaler:
    """Subtracts an `offset` from each column and divides it by a `spread`, both learned by `fit`."""

    offset: Array
    spread: Array
    _measure: Any  # Each kind of scaler has its own way from the training rows to those two.

    def fit(self, inputs: ArrayLike) -> Self:
        """Learn each column's offset and spread, and return the scaler.

        Parameters
        ----------
        inputs : array of shape (rows, features)
            The training rows, and no others.
        """
        self.offset, self.spread = self._measure(_checks.table(inputs))
        return self

    def transform(self, inputs: ArrayLike) -> Array:
        """Scale with what `fit` learned, and return a new array of the same shape.

        Parameters
        ----------
        inputs : array of shape (rows, features), or (features,) for one row
            Any rows with the columns that `fit` saw.
        """
        if not hasattr(self, "offset"):
            raise ValueError("this scaler has learned nothing yet. Call .fit(training_inputs) first.")
        rows = _checks.table(inputs, one_row_allowed=True)
        if rows.shape[-1] != len(self.offset):
            raise ValueError(
                f"this scaler was fitted on {len(self.offset)} columns, but the data has {rows.shape[-1]}. "
                "Give it the same columns, in the same order."
            )
        return (rows - self.offset) / self.spread

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class MinMaxScaler(_Scaler):
    """Makes each training column run from 0 to 1. A constant column is given a range of 1.

    Examples
    --------
    >>> nnlib.MinMaxScaler().fit([[10], [20]]).transform([[15], [25]])
    array([[0.5],
           [1.5]])
    """

    @staticmethod
    def _measure(inputs: Array) -> tuple[Array, Array]:
        low, high = inputs.min(axis=0), inputs.max(axis=0)
        return low, np.where(high == low, 1.0, high - low)


class StandardScaler(_Scaler):
    """Gives each training column a mean of 0 and a standard deviation of 1. A constant column becomes 0.

    Examples
    --------
    >>> nnlib.StandardScaler().fit([[10], [20]]).transform([[15], [25]])
    array([[0.],
           [2.]])
    """

    @staticmethod
    def _measure(inputs: Array) -> tuple[Array, Array]:
        # Rounding can leave a constant column with a tiny deviation, so ask its range instead.
        constant = inputs.max(axis=0) == inputs.min(axis=0)
        return np.where(constant, inputs[0], inputs.mean(axis=0)), np.where(constant, 1.0, inputs.std(axis=0))
