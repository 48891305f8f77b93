"""Writing a model's answers beside the rows that they are for."""

from __future__ import annotations

import io
import os
import re
import warnings
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path
from typing import Any

import numpy as np
import openpyxl
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell
from openpyxl.utils import get_column_letter

from nnlib.tables._column_names import column_names
from nnlib.tables._read import Table

MOST_ROWS = 1_048_575  # Excel's limit, less the header
_PLAIN_NUMBER = r"-?(?:0|[1-9][0-9]{0,14})(?:[.,][0-9]+)?"
_ISO_DATE = re.compile(r"(19|20)\d\d-\d\d-\d\d([ T]\d\d:\d\d(:[\d.]+)?)?")


def write_answers(path: str | os.PathLike[str], new: Table, model: Any, inputs: Any = None) -> None:
    """Write new rows to an Excel workbook, with the predicted class and its probability beside each.

    A row that is far outside the model's training range, or holds only gaps, gets the reason instead.

    Parameters
    ----------
    path : str or Path
        A name that ends in .xlsx. A file that is there already is never replaced.
    new : Table
        The rows, from ``read_table(..., like=model)`` or ``read_table(..., text_column=...)``.
    model : Classifier
        The fitted model. With `inputs`, any that has `predict_proba` and `classes_`.
    inputs : array of shape (rows, features), optional
        For texts: the numbers that the model reads for each, such as those from `text_features`.

    Examples
    --------
    >>> import tempfile
    >>> from nnlib.classifier import Classifier
    >>> from nnlib.tables import read_table
    >>> table = read_table(nnlib.data_path("penguins.csv"), label="species")
    >>> model = Classifier(random_state=0).fit(table.features, table.labels)
    >>> new = read_table(nnlib.data_path("penguins.csv"), like=model)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_answers(f"{folder}/answers.xlsx", new, model)
    ...     list(read_table(f"{folder}/answers.xlsx").features)[-3:]
    ['year', 'predicted class', 'probability']
    """
    if not str(path).lower().endswith(".xlsx"):
        raise ValueError("end the name in .xlsx. From a CSV file, Excel would take 007 for the number 7.")
    if not isinstance(new, Table) or new._cells is None:
        raise ValueError("new must be the Table that read_table(..., like=model) returns.")
    if len(new.features) > MOST_ROWS:
        raise ValueError(f"a sheet holds {MOST_ROWS:,} rows, and these are more. Split the file in two.")
    chances, reasons = _judge(new, model, inputs)
    answers = {
        "predicted class": np.where(
            reasons != "", None, model.classes_[chances.argmax(axis=1)].astype(object)
        ),
        "probability": np.where(reasons != "", None, chances.max(axis=1).round(4).astype(object)),
    } | ({"why there is no class": reasons.tolist()} if any(reasons) else {})
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Answers")
    sheet.freeze_panes = "A2"

    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("\ufffd", value))
        text.data_type = "s"  # or else =1+1 would become a formula
        return text if value else None

    text = new.text
    columns = {name: cells.map(_as_date).astype(object) for name, cells in text.items()}
    for name, source in new._sources.items():  # a plain measurement goes as a number
        if new._free_text:
            columns[source] = text[source]  # even one that looks like a date
        elif name in new.features and (values := new.features[name]).dtype == float:
            plain = text[source].str.fullmatch(_PLAIN_NUMBER) & values.notna()
            columns[source] = columns[source].mask(plain, values)
    rows = [column_names([*columns, *answers], []), *zip(*columns.values(), *answers.values())]
    for place, top in enumerate(zip(*rows[:100]), 1):
        sheet.column_dimensions[get_column_letter(place)].width = min(60, max(map(len, map(str, top))) + 2)
    for row in rows:
        sheet.append([cell(value) for value in row])
    book.save(content := io.BytesIO())
    try:
        with Path(path).expanduser().open("xb") as file:
            file.write(content.getvalue())
    except OSError as error:
        raise ValueError(f"cannot write '{path}': {error.strerror}. Choose another name or folder.") from None


def _judge(new: Table, model: Any, inputs: Any) -> tuple[np.ndarray, np.ndarray]:
    """Each row's probabilities, and the reason why it gets no class, if there is one."""
    blank = new.features.isna().all(axis=1)
    if new._free_text != (inputs is not None):
        raise ValueError("give inputs, the texts as numbers, if and only if new was read with text_column=.")
    if inputs is None:
        with warnings.catch_warnings(action="ignore"):  # the table's notes and the reasons say it all
            chances = model.predict_proba(new.features)
        return chances, np.where(blank, "the row holds only gaps", model.doubts(new.features))
    if len(chances := model.predict_proba(inputs)) != len(blank):
        raise ValueError(f"new has {len(blank)} rows, but inputs has {len(chances)}. Give one for each text.")
    return chances, np.where(blank, "there is no text", "")


def _as_date(cell: str) -> str | date:
    """A workbook's dates reach here as 2024-05-01. Others stay text: 1/5/2024 has two readings."""
    with suppress(ValueError):
        if _ISO_DATE.fullmatch(cell):
            return datetime.fromisoformat(cell) if ":" in cell else date.fromisoformat(cell)
    return cell
