"""Writing a model's answers beside the rows that they are for."""

from __future__ import annotations

import io
import os
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

from nnlib.tables._names import column_names
from nnlib.tables._read import Table

MOST_ROWS = 1_048_575  # Excel's limit, less the header
_PLAIN_NUMBER = r"-?(?:0|[1-9][0-9]{0,14})(?:[.,][0-9]+)?"


def write_answers(path: str | os.PathLike[str], new: Table, model: Any) -> None:
    """Write new rows to an Excel workbook, with the predicted class and its probability beside each.

    Parameters
    ----------
    path : str or Path
        A name that ends in .xlsx. A file that is there already is never replaced.
    new : Table
        The rows, from ``read_table(..., like=model)``.
    model : Classifier
        The fitted model.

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
    chances = model.predict_proba(new.features)
    answers = model.classes_[chances.argmax(axis=1)].tolist(), chances.max(axis=1).round(4).tolist()
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Answers")
    sheet.freeze_panes = "A2"

    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("\ufffd", value))
        text.data_type = "s"  # or else =1+1 would become a formula
        return text if value else None

    columns = {name: new._cells[name] for name in new._cells.names}
    for name, (_, values) in zip(new._sources, new.features.items()):
        if values.dtype == float:  # a plain measurement goes as a number, and all else as it was typed
            plain = columns[name].str.fullmatch(_PLAIN_NUMBER) & values.notna().to_numpy()
            columns[name] = columns[name].mask(plain, values.to_numpy(object))
    header = column_names([*columns, "predicted class", "probability"], [])
    for row in [header, *zip(*columns.values(), *answers)]:
        sheet.append([cell(value) for value in row])
    book.save(content := io.BytesIO())
    try:
        with Path(path).expanduser().open("xb") as file:
            file.write(content.getvalue())
    except OSError as error:
        raise ValueError(f"cannot write '{path}': {error.strerror}. Choose another name or folder.") from None
