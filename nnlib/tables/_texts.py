"""A column of free text. A text can look like a title, a comment or a total, so no row is taken for one."""

import re

import numpy as np
import pandas as pd

from nnlib.tables._cells import fold
from nnlib.tables._column_names import column_names, find
from nnlib.tables._layout import check_lengths
from nnlib.tables._options import Options
from nnlib.tables._rows import Cells, Row, common_width
from nnlib.tables._wording import counted, on_lines, quoted


def lay_out_texts(rows: list[Row], separator: str, options: Options) -> Cells:
    """The header is the first row that names the columns asked for, and every row below it is data."""
    rows = [row for row in rows if row.reach and row.line not in options.skip_lines]
    if not rows:
        raise ValueError("this file is empty. Check that it was saved, and that it is the file you meant.")
    header = options.naming_row(rows)
    if header is None and options.header is not False:
        alone = options.label is None and all(len(row.filled) == 1 for row in rows)
        if options.header or not alone:
            wide = [row for row in rows if row.reach > 1]
            header = wide[0] if 2 * len(wide) > len(rows) else rows[0]  # a title has just one cell
        if options.header is None:
            taken, other = ("the header", False) if header else ("a text", True)
            line = (header or rows[0]).line
            options.notes.append(f"Took line {line} as {taken}. If it is not, pass header={other}.")
    first = header or rows[0]
    if above := [row.line for row in rows if row.line < first.line]:
        options.notes.append(f"Skipped {on_lines(above)} above the header.")
    rows = rows[len(above) + bool(header) :]
    if not rows:
        raise ValueError("this file has a header but no rows of data. If it is data, pass header=False.")
    if empty := not separator and rows[-1].line - rows[0].line + 1 - len(rows):
        options.notes.append(f"Skipped {counted(empty, 'empty row')}.")
    width = header.reach if header else common_width(rows)
    if all(row.size == first.size for row in rows):
        width = max(row.reach for row in [first, *rows])
    check_lengths(rows, width, separator, options)
    margin = next(at for at in range(width) if any(row.cells[at] for row in [first, *rows]))
    names = column_names((header.cells if header else [""] * width)[margin:width], options.notes)
    return Cells(rows, names, margin, header is not None)


def choose_texts(cells: Cells, label: str | None, options: Options) -> str:
    """The name of the column of texts. Rows that are to be learned from are left out if they have none."""
    try:
        name = find(cells.names, options.text_column if len(cells.names) > 1 else 0, "text_column")
    except ValueError as error:
        advice = " If each line is one text, with no header, pass header=False."
        raise ValueError(f"{error}{advice * (label is None and cells.has_header)}") from None
    if name == label:
        raise ValueError(f"{label!r} is both the label and the text_column. Give each a column of its own.")
    blank = cells[name] == ""
    if blank.all():
        raise ValueError(f"the column {name!r} holds no text. Choose another as the text_column.")
    if not isinstance(options.text_column, str):
        options.notes.append(f"Took the texts from {name!r}, such as {quoted(cells[name][~blank].iloc[0])}.")
    if label is not None and blank.any():
        lines, cells.lines = cells.lines[blank], cells.lines[~blank]
        options.notes.append(f"Left out {counted(len(lines), 'row')} with no text ({on_lines(lines)}).")
    return name


def copy_groups(texts: pd.Series) -> np.ndarray:
    """Texts share a number if they differ only in letter case, spacing or punctuation."""
    keys = [re.sub(r"\W", "", fold(text)) or text for text in texts.fillna("")]
    return pd.factorize(np.array(keys, dtype=object))[0]
