"""The text of a table, first by row and then by column.

A Python string takes 50 bytes however short it is, and millions of them are slow to visit. So a row, and
later a column, is kept as one string, and is cut into cells only while it is being looked at.
"""

from collections.abc import Iterable

import pandas as pd

SAMPLE = 200  # rows enough to judge the shape of a file
JOIN = "\0"  # between cells; a file that holds this character is refused


class Row:
    __slots__ = "line", "reach", "size", "text"

    def __init__(self, line: int, cells: Iterable[str]) -> None:
        self.line = line  # counted from 1, as an editor or a spreadsheet shows it
        self.set(cells)

    def set(self, cells: Iterable[str]) -> None:
        self.text = text = JOIN.join(cells)
        self.size = size = text.count(JOIN) + 1
        trimmed = len(text.rstrip(JOIN))  # reach counts the cells up to the last that holds something
        self.reach = trimmed and size - len(text) + trimmed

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
        self.lines = self.all_lines = pd.Index([row.line for row in rows])  # lines may lose some later
        blocks = (zip(*(row.cells for row in rows[at : at + SAMPLE])) for at in range(0, len(rows), SAMPLE))
        columns = list(zip(*(list(map(JOIN.join, block)) for block in blocks)))
        self.texts = dict(zip(names, map(JOIN.join, columns[margin:])))
        self.sample = dict(zip(names, (blocks[0].split(JOIN) for blocks in columns[margin:])))

    def __getitem__(self, name: str) -> pd.Series:
        column = pd.Series(self.texts[name].split(JOIN), self.all_lines, dtype=object, name=name)
        return column if self.lines is self.all_lines else column[self.lines]
