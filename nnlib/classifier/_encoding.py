"""From columns with gaps and text to a network's inputs.

scikit-learn's parts learn the filling, scaling and coding. Only the numbers and words that they found are
kept, so a saved model does not depend on a release of scikit-learn.
"""

import re
import unicodedata
import warnings
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from nnlib._checks import Array
from nnlib.classifier._inputs import Columns

MOST_CATEGORIES = 100
_FEW = 10  # distinct numbers; a column with more holds measurements
_LARGEST = 1e100  # the variance of much larger numbers overflows
_TRUTHS = {"true": "1", "false": "0"}


class _CellError(ValueError, TypeError):
    """The course promises a ValueError for bad input; for this kind scikit-learn promises a TypeError."""


@dataclass(frozen=True)
class Coding:
    """The inputs are the numeric columns, filled and scaled, and then a 0 or 1 for each category."""

    is_text: NDArray[np.bool_]
    fill: Array  # these three have a number for each numeric column
    offset: Array
    spread: Array
    categories: list[list[str]]  # a list for each text column

    @classmethod
    def learn(cls, columns: Columns) -> Self:
        is_text = np.array([_is_text(columns, position) for position in range(len(columns.cells))])
        fill = offset = spread = np.empty(0)
        if not is_text.all():
            # set_output, because a user may have asked all of scikit-learn for DataFrames.
            imputer = SimpleImputer(strategy="median").set_output(transform="default")
            filled = imputer.fit_transform(_numbers(columns, ~is_text))
            scaler = StandardScaler().fit(filled)
            fill, offset = imputer.statistics_, scaler.mean_
            # A constant column teaches nothing, so an infinite spread makes any later value in it 0.
            spread = np.where(np.ptp(filled, axis=0) == 0, np.inf, scaler.scale_)
        categories = [_commonest(_words(columns, position)) for position in np.flatnonzero(is_text).tolist()]
        return cls(is_text, fill, offset, spread, categories)

    @property
    def width(self) -> int:
        """A network needs an input, so a table of nothing but gaps gets one that is always 0."""
        return max(1, len(self.fill) + sum(map(len, self.categories)))

    def inputs(self, columns: Columns) -> Array:
        """(rows, width). A gap in a text column, or a category that was not kept, sets none of its inputs."""
        inputs, start = np.zeros((len(columns.cells[0]), self.width)), len(self.fill)
        if start:
            numbers = _numbers(columns, ~self.is_text)
            inputs[:, :start] = (np.where(np.isnan(numbers), self.fill, numbers) - self.offset) / self.spread
        for position, categories in zip(np.flatnonzero(self.is_text).tolist(), self.categories):
            place = {category: place for place, category in enumerate(categories, start)}
            places = np.array([place.get(word, -1) for word in _words(columns, position)])
            inputs[places >= 0, places[places >= 0]] = 1
            start += len(categories)
        return inputs


def _commonest(words: NDArray[np.object_]) -> list[str]:
    words = words[words != ""]
    if not len(words):
        return []
    # The encoder counts all the rest as one more category.
    limit = MOST_CATEGORIES + 1 if len(set(words)) > MOST_CATEGORIES else None
    encoder = OneHotEncoder(max_categories=limit).fit(words[:, None])
    rest = set(encoder.infrequent_categories_[0]) if limit else set()
    return [word for word in encoder.categories_[0] if word not in rest]


def _is_numeric(cells: Any) -> bool:
    return cells.dtype.kind in "iuf"


def _distinct(columns: Columns, position: int) -> tuple[NDArray[np.intp], list[Any]]:
    """A code a row (-1 for a gap) and the values that the codes stand for, so that each is read only once."""
    cells = columns.cells[position]
    try:
        codes, found = pd.factorize(cells.astype(object) if cells.dtype.kind in "UT" else cells)
        values = list(found)
    except TypeError:  # a cell holds a list or the like, which is named below
        values = [cell for cell in cells if pd.isna(cell) is not True]
    for value in values:
        if not isinstance(value, str | Real | Decimal | np.bool_ | pd.Interval) or isinstance(
            value, np.timedelta64
        ):
            raise _CellError(
                f"{columns.title(position)} holds {value!r:.60}, but each cell of the argument must be a "
                "string, a number or a gap. Drop the column, or turn it into numbers (a date into its year)."
            )
    return codes, values


def _number(value: Any) -> float | None:
    """What a cell says as a number: NaN for a blank, and None for a word."""
    if isinstance(value, str) and "_" in value:  # Python alone reads 18_25 as 1825
        return None
    try:
        return float(value.strip() or "nan") if isinstance(value, str) else float(value)
    except OverflowError:
        return np.inf
    except (TypeError, ValueError):
        return None


def _word(value: Any) -> str:
    """One spelling for each category: " Male" is "male", 2.0 is "2", and True is "1"."""
    if str(value) == "nan":  # what a gap becomes in an array of strings
        return ""
    word = unicodedata.normalize("NFC", str(value).strip().casefold())
    return whole[1] if (whole := re.fullmatch(r"(-?\d+)\.0+", word)) else _TRUTHS.get(word, word)


def _words(columns: Columns, position: int) -> NDArray[np.object_]:
    """A category a row, with "" for a gap."""
    codes, values = _distinct(columns, position)
    return np.array([*map(_word, values), ""], dtype=object)[codes]


def _numbers(columns: Columns, which: NDArray[np.bool_]) -> Array:
    """(rows, chosen columns), with NaN for a gap."""
    return np.column_stack([_measurements(columns, position) for position in np.flatnonzero(which).tolist()])


def _measurements(columns: Columns, position: int) -> Array:
    cells = columns.cells[position]
    if _is_numeric(cells):
        numbers = (
            cells.astype(float) if isinstance(cells, np.ndarray) else cells.to_numpy(float, na_value=np.nan)
        )
    else:
        codes, values = _distinct(columns, position)
        read = [_number(value) for value in values]
        if None in read:
            word = read.index(None)
            raise ValueError(
                f"{columns.title(position)} is a column of numbers, but row {np.argmax(codes == word)} "
                f"(counting from 0) holds {values[word]!r:.60}. Correct it or, if it marks a gap, put None. "
                "To train on the column as categories, convert it with .astype('category')."
            )
        numbers = np.array([*read, np.nan])[codes]
    if (huge := np.abs(numbers) > _LARGEST).any():
        raise ValueError(
            f"{columns.title(position)} holds {numbers[huge][0]} in row {huge.argmax()} (counting from 0), "
            "which is too large to be a measurement. Correct it or, if it marks a gap, put None."
        )
    return numbers


def _is_text(columns: Columns, position: int) -> bool:
    """A column with nothing in it counts as text with no categories: whatever it holds later is ignored."""
    cells = columns.cells[position]
    if _is_numeric(cells):
        return bool(pd.isna(cells).all())
    if isinstance(cells, pd.Categorical):
        return True
    values = [value for value in _distinct(columns, position)[1] if _word(value)]
    if all(isinstance(value, bool | np.bool_) for value in values):
        return True
    numbers = [value for value in values if _number(value) is not None]
    if columns.typed:
        written = [value for value in numbers if isinstance(value, str)]
        telling = written if "?" in values else [value for value in written if "." in value]
        if len(telling) > max(_FEW, len(values) / 2):
            warnings.warn(
                f"{columns.title(position)} looks like measurements stored as text, and each value is taken "
                "as a category. Convert it with pandas.to_numeric, or with .astype('category') if it is one.",
                stacklevel=1,
            )
        numbers = [value for value in numbers if not isinstance(value, str)]
    words = len(values) - len(numbers)
    # A few words among many numbers are mistakes, which _measurements goes on to name.
    return words > 0 and len(numbers) <= max(_FEW, words)
