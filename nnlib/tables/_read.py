"""`read_table`, which takes a file through each step in turn."""

from __future__ import annotations

import gc
import json
import os
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from nnlib.tables._column_names import find, position_in
from nnlib.tables._column_reader import ColumnReader
from nnlib.tables._columns import Column
from nnlib.tables._files import read_rows
from nnlib.tables._labels import read_labels
from nnlib.tables._layout import lay_out
from nnlib.tables._leave_out import identifier, reason_in_text, reason_in_values
from nnlib.tables._new_rows import match_columns, model_features
from nnlib.tables._options import Options
from nnlib.tables._rows import Cells
from nnlib.tables._texts import choose_texts, copy_groups, lay_out_texts
from nnlib.tables._ticks import find_boxes, tick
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
    _free_text : bool
        Whether it was read with `text_column`.
    """

    features: pd.DataFrame
    labels: np.ndarray | None
    notes: list[str]
    _cells: Any = None
    _sources: Any = None
    _identifier: str | None = None
    _free_text: bool = False

    @property
    def columns(self) -> list[Column]:
        """The name, kind and categories of each feature, just as a `Classifier` will take them."""
        return [Column.describe(name, values) for name, values in self.features.items()]

    @property
    def text(self) -> pd.DataFrame:
        """Every column of the rows that were read, with each cell as it stands in the file."""
        return pd.DataFrame({name: self._cells[name] for name in self._cells.names}).reset_index(drop=True)

    @property
    def groups(self) -> np.ndarray:
        """A number for each row, which copies of a row share, so that a split can keep them together.

        Where the columns have so few values that chance would repeat rows half as often, none is a copy.
        The texts of a `text_column` are copies if they differ only in letter case, spacing or punctuation.
        """
        if self._free_text:
            return copy_groups(self.features["text"])
        rng, rows = np.random.default_rng(0), len(self.features)
        groups, distinct = pd.factorize(pd.util.hash_pandas_object(self.features, index=False))
        by_chance = self.features.apply(lambda column: rng.permutation(column.to_numpy())).duplicated().sum()
        return groups if rows - len(distinct) > 2 * by_chance else np.arange(rows)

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
    text_column: str | int | None = None,
    keep: OneOrMore = (),
    categorical: OneOrMore = (),
    header: bool | None = None,
    skip_lines: OneOrMore = (),
    keep_lines: OneOrMore = (),
    separator: str | None = None,
    decimal: str | None = None,
    gaps: OneOrMore | None = None,
    blank_label: str | None = None,
    merge_spellings: bool | None = None,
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
    text_column : str or int, optional
        A column of free text, such as messages. It becomes the only feature, ``features["text"]``.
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
    merge_spellings : bool, optional
        Whether "Male" and "male" are one value. By default they are, but among labels only a stray one is.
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
    with ExitStack() as after, suppress(MemoryError):  # leaving frees the rows, making room for a message
        if gc.isenabled():  # the rows form no cycles, and searching them for some takes a third of the time
            after.callback(gc.enable)
            gc.disable()
        return _read(Path(path).expanduser(), options)
    raise MemoryError(
        "this computer ran out of memory while reading the file, which takes over five times its size. "
        "Close other programs and notebooks, or save a sample of the rows as a smaller file."
    )


def _read(path: Path, options: Options) -> Table:
    rows, separator = read_rows(path, options)
    cells = (lay_out if options.text_column is None else lay_out_texts)(rows, separator, options)
    del rows
    label = None if options.label is None else find(cells.names, options.label, "label")
    ignored = {find(cells.names, column, "ignore") for column in options.ignore}
    as_text = {find(cells.names, column, "categorical") for column in options.categorical}
    kept = as_text | {find(cells.names, column, "keep") for column in options.keep}
    if label in ignored:
        raise ValueError(f"{label!r} is both the label and in ignore=. Take it out of one of them.")
    offered = [name for name in cells.names if name != label and name not in ignored]
    text = None if options.text_column is None else choose_texts(cells, label, options)

    reader, labels = ColumnReader(cells, separator, options), None
    if label is not None:
        column = read_labels(reader, cells[label], trusted=label in as_text or options.like is not None)
        labels = column.to_numpy(copy=True)
        _drop_unlabelled(cells, column.index, options)
    if text is not None:
        frame = pd.DataFrame({"text": cells[text].mask(cells[text] == "")}).reset_index(drop=True)
        named_by = identifier(cells, [name for name in offered if name != text])
        return Table(frame, labels, options.notes, cells, {"text": text}, named_by, _free_text=True)
    if options.like is None:
        features, ticks = _guess_features(cells, offered, kept, as_text, reader)
        sources = {name: name for name in [*features, *ticks]}
    else:
        chosen, ticks = match_columns(cells, offered, options), options.trained.get("ticks", {})
        features, sources = (
            model_features(cells, chosen, reader),
            dict(zip(options.model_names or chosen, chosen)),
        )
    for name, values in features.items():
        _note_odd_values(name, values, options)
    frame = pd.DataFrame(features).reset_index(drop=True)
    if options.like is not None and label is not None:
        _note_training_rows(frame, cells, options)
    numbers = {name: reader.written[source] for name, source in sources.items() if source in reader.written}
    reading = {name: getattr(options, name) for name in ("gaps", "decimal", "blank_label")}
    reading |= {"marks": reader.marks, "numbers": numbers, "ticks": ticks}
    # pandas copies attrs to any selection of the rows or columns, so a Classifier finds this.
    frame.attrs["nnlib_reading"] = json.dumps(reading, default=str)
    spare = [name for name in cells.names if name != label and name not in sources.values()]
    return Table(frame, labels, list(dict.fromkeys(options.notes)), cells, sources, identifier(cells, spare))


def _note_odd_values(name: str, values: pd.Series, options: Options) -> None:
    if (gaps := values.isna().sum()) > len(values) / 2:
        cause = "Those cells are blank, marked as gaps, or spreadsheet errors such as #NAME? or #REF!"
        options.notes.append(f"{name!r} has no value in {gaps} of {counted(len(values), 'row')}. {cause}")
    if values.dtype == float and gaps < len(values) and options.like is None:
        low, high = Column.usual_range(numbers := values.to_numpy())
        if len(wild := values[(numbers < low) | (numbers > high)]):
            found = [int(x) if x.is_integer() else x for x in wild.unique().tolist()[:3]]
            options.notes.append(
                f"{name!r} holds {listed(found, show=str)} on {on_lines(wild.index)}, far from the rest "
                f"({low:g} to {high:g}). If that marks a gap, {options.adding('gaps', *found)}."
            )


def _note_training_rows(frame: pd.DataFrame, cells: Cells, options: Options) -> None:
    seen = np.isin(pd.util.hash_pandas_object(frame, index=False), options.like.row_hashes_)
    if seen.any():
        options.notes.append(
            f"The model was trained on the same features as {seen.sum()} of {counted(len(seen), 'row')} "
            f"({on_lines(cells.lines[seen])}). If they are copies, they flatter its score: take them out."
        )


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


def _guess_features(cells: Cells, offered: list[str], kept: set, as_text: set, reader: ColumnReader) -> tuple:
    """The features, and the boxes of each question that was answered by ticking."""
    features, ticks, options, notes = dict[str, pd.Series](), {}, reader.options, reader.options.notes
    set_apart = False  # by an empty column, as sums and remarks beside a table are
    for name in offered:
        before, nameless = len(notes), cells.has_header and bool(position_in(name))
        set_apart = set_apart or nameless and not any(cells[name])
        reason = None if name in kept else reason_in_text(cells, name, set_apart or nameless)
        if not reason and name not in as_text and (boxes := find_boxes(cells, name)):
            features, ticks[name] = features | tick(cells[name], boxes, notes), boxes
            advice = f"If each cell is one category, {options.adding('categorical', name)}."
            notes.append(f"Read {name!r} as {len(boxes)} tick boxes, with a column for each. {advice}")
            continue
        if not reason:
            column = reader.categories(cells[name]) if name in as_text else reader.feature(name, {})
            reason = None if name in kept else reason_in_values(column, cells, options)
        if reason:  # notes on how its cells were read no longer matter
            notes[before:] = [f"Left out {name!r}: {reason}. To use it, {options.adding('keep', name)}."]
        else:
            features[name] = column
    if not features:
        cure = " ".join(notes) if offered else "If the cells were not cut apart, set separator=."
        raise ValueError(f"no column is left to learn from, out of {listed(cells.names)}. {cure}")
    return features, ticks
