"""The text of a table, first by row and then by column.

A Python string takes 50 bytes however short it is, and millions of them are slow to visit. So a row is kept
as one string, and is cut into cells only while it is being looked at. pandas cuts and parses the columns.
"""

import io
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

SAMPLE = 200  # rows enough to judge the shape of a file
JOIN, END = "\2", "\3"  # after a cell and after a row; a file that holds these characters is refused
_FORM = dict(sep=JOIN, lineterminator=END, quoting=3, keep_default_na=False, skip_blank_lines=False)


@dataclass(slots=True, eq=False)
class Row:
    line: int  # counted from 1, as an editor or a spreadsheet shows it
    text: str
    size: int  # the number of cells

    @classmethod
    def of(cls, line: int, cells: Iterable[str]) -> "Row":
        return cls(line, text := JOIN.join(cells), text.count(JOIN) + 1)

    def set(self, cells: Iterable[str]) -> None:
        self.text = JOIN.join(cells)
        self.size = self.text.count(JOIN) + 1

    @property
    def reach(self) -> int:
        """The number of cells up to the last that holds something."""
        trimmed = len(self.text.rstrip(JOIN))
        return trimmed and self.size - len(self.text) + trimmed

    @property
    def cells(self) -> list[str]:
        return self.text.split(JOIN)

    @property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))

    def fits(self, width: int) -> bool:
        """Whether the row has this many cells, with or without trailing separators."""
        return self.reach <= width <= self.size


def common_width(rows: list[Row]) -> int:
    """The number of cells that fits the most rows. Titles and comments have no say if other rows do."""
    sample = [row for row in rows[: 5 * SAMPLE] if row.reach]
    sample = [row for row in sample if row.size > 1 and not row.text.startswith("# ")] or sample
    widths = sorted({row.reach for row in sample} | {row.size for row in sample})
    return max(widths, key=lambda x: (sum(row.fits(x) for row in sample), sample[0].fits(x)), default=0)


class Cells:
    """The rows of data. `cells[name]` is a Series of text, whose index holds the line numbers."""

    def __init__(self, rows: list[Row], names: list[str], margin: int, has_header: bool) -> None:
        self.names, self.has_header = names, has_header
        self.lines = self._all_lines = pd.Index(
            np.array([row.line for row in rows])
        )  # lines may lose some later
        self.sample = dict(zip(names, list(zip(*(row.cells for row in rows[:SAMPLE])))[margin:]))
        self._places = {name: at for at, name in enumerate(names, margin)}
        self._data = END.join([row.text for row in rows] + [""]).encode()
        self._texts: dict[str, pd.Series] = {}

    def parse(self, text: list[str], numbers: list[str], decimal: str = ".", gaps: Any = ()) -> pd.DataFrame:
        """Cut these columns out in one pass. Returns those among `numbers` that proved to be nothing else."""
        with warnings.catch_warnings(action="ignore"):  # about those that did not
            found = pd.read_csv(
                io.BytesIO(self._data),
                header=None,
                usecols=[self._places[name] for name in text + numbers],
                dtype={self._places[name]: object for name in text},
                na_values={self._places[name]: gaps for name in numbers},
                decimal=decimal,
                **_FORM,
            )
        found = found.rename(columns={at: name for name, at in self._places.items()}).set_axis(
            self._all_lines
        )
        self._texts |= {name: found[name] for name in text}
        return found.select_dtypes("number")

    def __getitem__(self, name: str) -> pd.Series:
        if name not in self._texts:  # its neighbours come along, so that ten passes cover the widest table
            at, count = self.names.index(name), len(self.names) // 10 + 1
            self.parse(self.names[at - at % count :][:count], [])
        return self._texts[name].reindex(self.lines)
