"""`read_table`, which takes a file through each step in turn."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from nnlib.tables._columns import Column
from nnlib.tables._files import read_rows
from nnlib.tables._layout import lay_out
from nnlib.tables._leave_out import identifier, reason_in_text, reason_in_values
from nnlib.tables._names import find, position_in
from nnlib.tables._new_rows import match_columns, model_features
from nnlib.tables._options import Options
from nnlib.tables._rows import Cells
from nnlib.tables._values import ColumnReader
from nnlib.tables._wording import counted, listed, on_lines

OneOrMore = str | int | Iterable[str | int]


@dataclass(frozen=True, eq=False)
class Table:
    """What `read_table` found in a file.

    Parameters
    ----------
    features : DataFrame of shape (rows, columns)
        Floats for measurements, text for categories, and NaN for gaps.
    labels : array of shape (rows,), or None
        Whole numbers or text; None if no label was asked for.
    notes : list of str
        All that was skipped, merged, left out or guessed.
    _cells, _sources, _identifier
        For `where` and `write_answers`: the file's text, and its names for the features and the identifier.
    """

    features: pd.DataFrame
    labels: np.ndarray | None
    notes: list[str]
    _cells: Any = None
    _sources: Any = None
    _identifier: str | None = None

    @property
    def columns(self) -> list[Column]:
        """The name, kind and categories of each feature, just as a `Classifier` will take them."""
        return [Column.describe(name, values) for name, values in self.features.items()]

    def where(self, row: int) -> str:
        """Where to find a row in the file, such as "line 20 (Id 17)".

        Parameters
        ----------
        row : int
            A position in `features` and `labels`, counted from 0.
        """
        value = self._identifier and self._cells[self._identifier].iloc[row]
        return f"line {self._cells.lines[row]}" + (f" ({self._identifier} {value})" if value else "")

    def __repr__(self) -> str:
        rows, columns = self.features.shape
        classes = "no labels" if self.labels is None else f"{len(set(self.labels))} classes"
        parts = [counted(rows, "row"), counted(columns, "feature"), classes, counted(len(self.notes), "note")]
        return f"<Table: {', '.join(parts)}>"


def read_table(
    path: str | os.PathLike[str],
    label: str | int | None = None,
    *,
    ignore: OneOrMore = (),
    like: Any = None,
    keep: OneOrMore = (),
    categorical: OneOrMore = (),
    header: bool | None = None,
    skip_lines: OneOrMore = (),
    keep_lines: OneOrMore = (),
    separator: str | None = None,
    decimal: str | None = None,
    gaps: OneOrMore | None = None,
    blank_label: str | None = None,
    merge_spellings: bool = True,
    sheet: str | int | None = None,
    encoding: str | None = None,
) -> Table:
    """Read a table from a text file or a workbook. It has to guess, so print the result's `notes`.

    Columns go by name or by position, counted from 0 (-1 is the last). Lines are counted from 1.
    The arguments from `keep` on overrule a guess, and a note or an error says when you may need one.

    Parameters
    ----------
    path : str or Path
        A CSV, TSV, space-aligned or ARFF file, or an .xlsx, .xls or .ods workbook, of up to 200 MB.
    label : str or int, optional
        The column of classes. Without it, every column is a feature.
    ignore : list of columns
        Columns to leave out.
    like : Classifier, optional
        A fitted model. The rows get its columns and categories, and are read as its training table was.
    keep : list of columns
        Columns to keep though they look like identifiers, dates or free text.
    categorical : list of columns
        Columns to read as categories (or classes) whatever they hold.
    header : bool, optional
        Whether a row names the columns.
    skip_lines, keep_lines : list of int
        Lines to pass over; lines that are data though they look like titles or totals.
    separator : str, optional
        One character; " " for any run of spaces; "  " for two or more.
    decimal : {".", ","}, optional
        The decimal mark in numbers such as 1,200.
    gaps : list of str, optional
        The words that mark a gap, in place of ?, NA and N/A. Among measurements those always do.
    blank_label : str, optional
        The class of the rows whose label is blank, as in a list where some rows are ticked.
    merge_spellings : bool
        Whether "Male" and "male" are one value.
    sheet : str or int, optional
        Which sheet of a workbook.
    encoding : str, optional
        The text's encoding, if not UTF-8, UTF-16 or Windows-1252.

    Returns
    -------
    Table

    Examples
    --------
    >>> table = read_table(nnlib.data_path("penguins.csv"), label="species", ignore=["year"])
    >>> table
    <Table: 344 rows, 6 features, 3 classes, 1 note>
    >>> table.where(0)
    'line 2'
    """
    options = Options(**{name: value for name, value in locals().items() if name != "path"})
    if not isinstance(path, str | os.PathLike):
        raise ValueError(f"read_table takes the path of a file, not a {type(path).__name__}.")
    with suppress(MemoryError):  # leaving this block frees what was read, which makes room for a message
        return _read(Path(path).expanduser(), options)
    raise MemoryError(
        "this computer ran out of memory while reading the file, which takes over five times its size. "
        "Close other programs and notebooks, or save a sample of the rows as a smaller file."
    )


def _read(path: Path, options: Options) -> Table:
    cells = lay_out(read_rows(path, options), options)
    label = None if options.label is None else find(cells.names, options.label, "label")
    ignored = {find(cells.names, column, "ignore") for column in options.ignore}
    as_text = {find(cells.names, column, "categorical") for column in options.categorical}
    kept = as_text | {find(cells.names, column, "keep") for column in options.keep}
    if label in ignored:
        raise ValueError(f"{label!r} is both the label and in ignore=. Take it out of one of them.")
    offered = [name for name in cells.names if name != label and name not in ignored]

    reader, labels = ColumnReader(cells, options), None
    if label is not None:
        column = reader.labels(cells[label], trusted=label in as_text or options.like is not None)
        labels = column.to_numpy(copy=True)
        _drop_unlabelled(cells, column.index, options)
    if options.like is None:
        sources = list(features := _guess_features(cells, offered, kept, as_text, reader))
    else:
        features = model_features(cells, sources := match_columns(cells, offered, options), reader)
    frame = pd.DataFrame(features).reset_index(drop=True)
    # pandas hands attrs on to any selection of the rows or columns, so a Classifier finds these.
    frame.attrs["nnlib_reading"] = {x: getattr(options, x) for x in ("gaps", "decimal", "blank_label")}
    spare = [name for name in cells.names if name != label and name not in sources]
    return Table(frame, labels, list(dict.fromkeys(options.notes)), cells, sources, identifier(cells, spare))


def _drop_unlabelled(cells: Cells, labelled: pd.Index, options: Options) -> None:
    lines = cells.lines.difference(labelled).tolist()
    if lines and options.model_width:
        raise ValueError(
            f"there is no label on {on_lines(lines)}, and every row must keep its place. To classify them "
            f"all, leave out label=. To do without these, {options.adding('skip_lines', *lines[:20])}."
        )
    if lines:
        options.notes.append(f"Left out {counted(len(lines), 'row')} with no label ({on_lines(lines)}).")
        cells.lines = labelled


def _guess_features(cells: Cells, offered: list[str], kept: set, as_text: set, reader: ColumnReader) -> dict:
    features, options, notes = {}, reader.options, reader.options.notes
    set_apart = False  # by an empty column, as sums and remarks beside a table are
    for name in offered:
        before, nameless = len(notes), cells.has_header and bool(position_in(name))
        set_apart = set_apart or nameless and not any(cells[name])
        reason = None if name in kept else reason_in_text(cells, name, set_apart or nameless)
        if not reason:
            column = reader.categories(cells[name]) if name in as_text else reader.feature(name)
            reason = None if name in kept else reason_in_values(column, cells, options)
        if reason:  # notes on how its cells were read no longer matter
            notes[before:] = [f"Left out {name!r}: {reason}. To use it, {options.adding('keep', name)}."]
        else:
            features[name] = column
    if not features:
        cure = " ".join(notes) if offered else "If the cells were not cut apart, set separator=."
        raise ValueError(f"no column is left to learn from, out of {listed(cells.names)}. {cure}")
    return features
