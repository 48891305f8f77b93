"""From columns with gaps and text to a network's inputs: lesson 11's filling and coding, and scaling."""

import warnings
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from nnlib._checks import Array
from nnlib.classifier._inputs import InputTable
from nnlib.tables import Column


@dataclass(frozen=True)
class Encoder:
    """The inputs are the numeric columns, filled and scaled, and then a 0 or 1 for each category."""

    columns: list[Column]
    named: bool  # whether the columns had names of their own
    reading: dict[str, Any]  # how read_table read the training table, if it did
    fill: Array  # these three have one number per numeric column
    offset: Array
    spread: Array

    @classmethod
    def learn(cls, table: InputTable) -> Self:
        names = table.names or [f"column {position}" for position in range(len(table.cells))]
        columns = [Column.describe(name, cells, table.typed) for name, cells in zip(names, table.cells)]
        for column, cells in zip(columns, table.cells):
            if column.categories:
                _warn_of_odd_categories(column, cells, table)
        numbers = _numbers(columns, table)
        fill = np.array([np.nanmedian(values) for values in numbers.T])
        filled = np.where(np.isnan(numbers), fill, numbers)
        # A constant column teaches nothing, so an infinite spread makes any later value in it 0.
        spread = (filled - fill).std(axis=0)
        spread[spread <= 1e-15 * np.abs(fill)] = np.inf
        return cls(columns, bool(table.names), table.reading, fill, filled.mean(axis=0), spread)

    @property
    def width(self) -> int:
        """A network needs an input, so a table of nothing but gaps gets one that is always 0."""
        return max(1, len(self.fill) + sum(len(column.categories) for column in self.columns))

    def inputs(self, table: InputTable) -> Array:
        """(rows, width). A gap among categories, or a value with no match, sets none of their inputs."""
        inputs, start = np.zeros((len(table.cells[0]), self.width)), len(self.fill)
        numbers = _numbers(self.columns, table)
        inputs[:, :start] = (np.where(np.isnan(numbers), self.fill, numbers) - self.offset) / self.spread
        for column, cells in zip(self.columns, table.cells):
            if column.kind == "category":
                places = column.places(cells)
                inputs[places >= 0, start + places[places >= 0]] = 1
                start += len(column.categories)
        return inputs

    def warn_of_misspellings(self, table: InputTable) -> None:
        """Other unknown values pass in silence, since held-out rows often have a rare one."""
        for column, cells in zip(self.columns, table.cells):
            for word, meant in column.unknown(cells).items() if column.categories else []:
                if meant:
                    message = f"{word!r} in {column.name!r} was not seen in training, and counts as a gap."
                    warnings.warn(f"{message} If it means {meant!r}, correct it.", stacklevel=3)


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
