"""The description of a table's columns, and the one rule for categories, which `Classifier` shares."""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nnlib._checks import Array
from nnlib.tables._cells import FEW, fold

MOST_CATEGORIES = 100
_LARGEST = 1e100  # the variance of much larger numbers overflows


class _CellError(ValueError, TypeError):
    """The course promises a ValueError for bad input; for this kind scikit-learn promises a TypeError."""


@dataclass(frozen=True)
class Column:
    """What one column of a table holds. A `Table` has these as `columns`, and a `Classifier` as `columns_`.

    Parameters
    ----------
    name : str
        Its heading, or "column 0", "column 1" and so on.
    kind : {"number", "category"}
        Whether it holds measurements or categories.
    categories : tuple of str
        Its 100 commonest values in alphabetical order, each spelled as it was found.
    rule : {2, 1}
        1 for a model from a file of format 1, whose categories were all put in lower case.

    Examples
    --------
    >>> import pandas as pd
    >>> gene = Column.describe("gene", pd.Series(["AA", "Aa", "none", None]))
    >>> gene.categories
    ('AA', 'Aa', 'none')
    >>> gene.match(["Aa", "None.", "aa"])
    ['Aa', 'none', None]
    """

    name: str
    kind: str
    categories: tuple[str, ...] = ()
    rule: int = 2

    @classmethod
    def describe(cls, name: str, cells: pd.Series, typed: bool = True) -> Column:
        """Describe a column. One of gaps alone has no categories, so whatever it holds later is ignored.

        Parameters
        ----------
        name : str
            Its heading.
        cells : Series of shape (rows,)
            Its values.
        typed : bool
            Whether "12" is meant as text, as in a DataFrame. A list or an array makes no such promise.
        """
        if cells.dtype.kind in "iuf":
            return cls(name, "category" if cells.isna().all() else "number")
        codes, values = _distinct(name, cells)
        filled = [value for value in values if _spelling(value)]
        numbers = sum(_number(each) is not None and not (typed and isinstance(each, str)) for each in filled)
        words = len(filled) - numbers
        truths = all(isinstance(value, bool | np.bool_) for value in filled)
        # A few words among many numbers are mistakes, which `numbers` goes on to name.
        if not (truths or cells.dtype == "category" or words and numbers <= max(FEW, words)):
            return cls(name, "number")
        counts = Counter(np.array([*map(_spelling, values), ""], dtype=object)[codes])
        del counts[""]
        return cls(name, "category", tuple(sorted(word for word, _ in counts.most_common(MOST_CATEGORIES))))

    def match(self, values: list[Any]) -> list[str | None]:
        """Give each value its exact match among the categories, or else its only loose match, or None.

        Parameters
        ----------
        values : list
            Words or numbers. A loose match overlooks letter case, stray spaces and a final full stop.
        """
        if self.rule == 1:
            return [word if word in self.categories else None for word in map(_format_1_spelling, values)]
        exact = {category: category for category in self.categories}
        uses = Counter(map(loose, exact))
        only = {loose(category): category for category in exact if uses[loose(category)] == 1}
        return [exact.get(word) or only.get(loose(word)) if word else None for word in map(_spelling, values)]

    def places(self, cells: pd.Series) -> NDArray[np.intp]:
        """Where each cell stands among the categories, with -1 for a gap or a value with no match.

        Parameters
        ----------
        cells : Series of shape (rows,)
            The values of this column in some table.
        """
        codes, values = _distinct(self.name, cells)
        return np.array([*(self.categories.index(x) if x else -1 for x in self.match(values)), -1])[codes]

    def unknown(self, cells: pd.Series) -> dict[str, str | None]:
        """Each value with no match and, for the first few, the category that it may be a misspelling of.

        Parameters
        ----------
        cells : Series of shape (rows,)
            The values of this column in some table.
        """
        values = _distinct(self.name, cells)[1]
        found = dict.fromkeys(_spelling(x) for x, match in zip(values, self.match(values)) if not match)
        found.pop("", None)
        known = {loose(category): category for category in self.categories}
        for word in list(found)[:FEW]:
            close = difflib.get_close_matches(loose(word), known, n=1, cutoff=0.8)
            found[word] = known[close[0]] if close and not re.search(r"\d", word) else None
        return found

    def numbers(self, cells: pd.Series) -> Array:
        """The cells as measurements, with NaN for a gap.

        Parameters
        ----------
        cells : Series of shape (rows,)
            The values of this column in some table.
        """
        if cells.dtype.kind in "iuf":
            numbers = cells.to_numpy(float, na_value=np.nan)
        else:
            codes, values = _distinct(self.name, cells)
            read = [_number(value) for value in values]
            if None in read:
                word = read.index(None)
                raise ValueError(
                    f"{self.name!r} is a column of numbers, but row {np.argmax(codes == word)} "
                    f"(counting from 0) holds {values[word]!r:.60}. Correct it or, if it marks a gap, put "
                    "None. To train on the column as categories, convert it with .astype('category')."
                )
            numbers = np.array([*read, np.nan])[codes]
        if (huge := np.abs(numbers) > _LARGEST).any():
            raise ValueError(
                f"{self.name!r} holds {numbers[huge][0]} in row {huge.argmax()} (counting from 0), "
                "which is too large to be a measurement. Correct it or, if it marks a gap, put None."
            )
        return numbers

    @staticmethod
    def usual_range(numbers: Array) -> tuple[float, float]:
        """The least and the greatest measurement, apart from wild ones, such as -9999 among weights.

        Wild values lie beyond an empty stretch five times as long as the range of most of the others. They
        are a single value, or fill a tenth of the rows at most. A code such as -999 is wild too, if no other
        value is below 0. Among fewer than ten rows, none is wild.

        Parameters
        ----------
        numbers : array of shape (rows,)
            With NaN for a gap, and at least one number.
        """
        distinct, times = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
        rows, quarter, ends = times.sum(), (len(distinct) - 1) // 4, []
        for values, counts in (-distinct[::-1], times[::-1]), (distinct, times):
            apart = (np.diff(values) > 5 * (values[:-1] - values[quarter])) & (rows >= FEW)
            apart &= (counts.cumsum()[:-1] >= 0.9 * rows) | (values[1:] == values[-1])
            apart[: max(1, len(values) - 1 - max(1, quarter))] = False
            ends.append(float(values[np.append(apart, True).argmax()]))
        if rows >= FEW and -ends[0] in (-99, -999, -9999, -99999) and (distinct[1:2] >= 0).any():
            ends[0] = -float(distinct[1])
        return -ends[0], ends[1]


def loose(word: str) -> str:
    """What all spellings of one category have in common."""
    return _one_number(fold(word))


def _one_number(word: str) -> str:
    """Programs write a whole number as 2 or 2.0, and a truth as true or 1."""
    return re.sub(r"^(-?\d+)\.0+$", r"\1", {"true": "1", "false": "0"}.get(word, word))


def _spelling(value: Any) -> str:
    """A cell as text, or "" for a gap, which an array of strings spells "nan"."""
    text = str(value) if isinstance(value, str) else _one_number(str(value))
    return text if text.strip() and text != "nan" else ""


def _format_1_spelling(value: Any) -> str:
    """Never change this: models that were saved in format 1 depend on it."""
    return _spelling(value) and _one_number(unicodedata.normalize("NFC", str(value).strip().casefold()))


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


def _distinct(name: str, cells: pd.Series) -> tuple[NDArray[np.intp], list[Any]]:
    """One code per row (-1 for a gap) and the values that the codes stand for, so that each is read once."""
    try:
        codes, found = pd.factorize(cells.values)
        values = list(found)
    except TypeError:  # a cell holds a list or the like, which is named below
        values = [cell for cell in cells if pd.isna(cell) is not True]
    for value in values:
        plain = isinstance(value, str | Real | Decimal | np.bool_ | pd.Interval)
        if not plain or isinstance(value, np.timedelta64):
            raise _CellError(
                f"{name!r} holds {value!r:.60}, but each cell of the argument must be a string, a number "
                "or a gap. Drop the column, or turn it into numbers (a date into its year)."
            )
    return codes, values
