"""From columns with gaps and text to a network's inputs: lesson 11's filling and coding, and scaling."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from nnlib._checks import Array
from nnlib.classifier._inputs import InputTable
from nnlib.tables import Column

SCALES = ["fill", "offset", "spread", "floor", "ceiling", "low", "high", "least"]


@dataclass(frozen=True)
class Encoder:
    """The inputs are the numeric columns, filled and scaled, and then a 0 or 1 for each category."""

    columns: list[Column]
    named: bool  # whether the columns had names of their own
    reading: dict[str, Any]  # how read_table read the training table, if it did
    fill: Array  # the rest have one number per numeric column
    offset: Array
    spread: Array
    floor: Array  # a wild value is brought in to these two, which are infinite where training had none
    ceiling: Array
    low: Array  # the training range
    high: Array
    least: Array  # the smallest training value above 0, or -inf if values below 0 were usual

    @classmethod
    def learn(cls, table: InputTable) -> Self:
        names = table.names or [f"column {position}" for position in range(len(table.cells))]
        columns = [Column.describe(name, cells, table.typed) for name, cells in zip(names, table.cells)]
        for column, cells in zip(columns, table.cells):
            if column.categories:
                _warn_of_odd_categories(column, cells, table)
        measured = np.reshape([_measure(values) for values in _numbers(columns, table).T], (-1, len(SCALES)))
        return cls(columns, bool(table.names), table.reading, *measured.T)

    @property
    def ranges(self) -> dict[str, tuple[float, float]]:
        names = [column.name for column in self.columns if column.kind == "number"]
        ranges = zip(self.low.tolist(), self.high.tolist())
        return {name: ends for name, ends in zip(names, ranges) if np.isfinite(ends).all()}

    @property
    def width(self) -> int:
        """A network needs an input, so a table of nothing but gaps gets one that is always 0."""
        return max(1, len(self.fill) + sum(len(column.categories) for column in self.columns))

    def inputs(self, table: InputTable, most_rows: int) -> Iterator[Array]:
        """Arrays of (rows, width). A gap among categories, or a value with no match, sets no input."""
        numbers = _numbers(self.columns, table)
        scaled = np.where(np.isnan(numbers), self.fill, numbers).clip(self.floor, self.ceiling)
        scaled = (scaled - self.offset) / self.spread
        coded = [(x, x.places(cells)) for x, cells in zip(self.columns, table.cells) if x.kind == "category"]
        for first in range(0, len(scaled), most_rows):
            rows, start = slice(first, first + most_rows), len(self.fill)
            inputs = np.zeros((len(scaled[rows]), self.width))
            inputs[:, :start] = scaled[rows]
            for column, places in coded:
                known = places[rows] >= 0
                inputs[known, start + places[rows][known]] = 1
                start += len(column.categories)
            yield inputs

    def far_values(self, table: InputTable) -> dict[str, pd.Series]:
        """For each column that has any, the values far outside its training range, by the row's position."""
        numbers, margin = _numbers(self.columns, table), (self.high - self.low) / 2
        # Kilograms among grams lie near 0, which need not be far from the range.
        tiny = (numbers < self.least / 5) & ((numbers > 0) | (numbers < self.low))
        far = ((numbers < self.low - margin) | (numbers > self.high + margin) | tiny) & (self.spread < np.inf)
        return {
            name: pd.Series(x)[rows] for name, x, rows in zip(self.ranges, numbers.T, far.T) if rows.any()
        }

    def warn_of_misspellings(self, table: InputTable) -> None:
        """Other unknown values pass in silence, since held-out rows often have a rare one."""
        for column, cells in zip(self.columns, table.cells):
            for word, meant in column.unknown(cells).items() if column.categories else []:
                if meant:
                    message = f"{word!r} in {column.name!r} was not seen in training, and counts as a gap."
                    warnings.warn(f"{message} If it means {meant!r}, correct it.", stacklevel=4)


def _measure(values: Array) -> list[float]:
    """The `SCALES` of one numeric column."""
    known, fill, (low, high) = values[~np.isnan(values)], np.nanmedian(values), Column.usual_range(values)
    floor = low - (high - low) / 2 if known.min() < low else -np.inf
    ceiling = high + (high - low) / 2 if known.max() > high else np.inf
    filled = np.where(np.isnan(values), fill, values).clip(floor, ceiling)
    # A constant column teaches nothing, so an infinite spread makes any later value in it 0.
    spread = (filled - fill).std()
    spread = spread if spread > 1e-15 * abs(fill) else np.inf
    signed = low < 0 and np.ptp(known[known < 0]) > 0  # a single value below 0 is more likely a code
    least = -np.inf if signed or high <= 0 else known[known > 0].min()
    if np.sum((known < low) | (known > high)) > max(
        2, len(known) / 50
    ):  # enough of them to have been learned
        low, high = known.min(), known.max()
    return [fill, filled.mean(), spread, floor, ceiling, low, high, least]


def _numbers(columns: list[Column], table: InputTable) -> Array:
    """(rows, numeric columns), with NaN for a gap."""
    found = [column.numbers(cells) for column, cells in zip(columns, table.cells) if column.kind == "number"]
    return np.reshape(found, (len(found), len(table.cells[0]))).T


def _warn_of_odd_categories(column: Column, cells: pd.Series, table: InputTable) -> None:
    telling = [word for word in column.categories if "." in word or "?" in column.categories]
    numbers = pd.to_numeric(pd.Series(telling, dtype=object), errors="coerce").count()
    if numbers > max(10, len(column.categories) / 2) and cells.dtype != "category" and not table.reading:
        warnings.warn(
            f"{column.name!r} looks like measurements stored as text, and each value is taken as a "
            "category. Convert it with pandas.to_numeric, or with .astype('category') if it is one.",
            stacklevel=4,
        )
    elif rare := column.unknown(cells):
        warnings.warn(
            f"{column.name!r} has too many categories: the {len(column.categories)} commonest are used, and "
            f"the other {len(rare):,} count as gaps. Group them into fewer, or leave the column out.",
            stacklevel=4,
        )
