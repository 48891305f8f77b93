"""Opening a text file or a workbook, and refusing anything else."""

import io
import re
import warnings
import zipfile
from collections import Counter
from itertools import chain
from pathlib import Path
from typing import Any

import charset_normalizer
import openpyxl
from python_calamine import SheetVisibleEnum, load_workbook
from scipy.io import arff

from nnlib.tables._cells import TWO_WAYS
from nnlib.tables._column_names import find
from nnlib.tables._options import Options
from nnlib.tables._rows import END, JOIN, SAMPLE, Row
from nnlib.tables._split import split_lines
from nnlib.tables._wording import listed, on_lines

MAX_BYTES = 200_000_000
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
SAVE_AGAIN = "Open it in a spreadsheet program and save it as .xlsx or CSV."


def read_rows(path: Path, options: Options) -> tuple[list[Row], str]:
    """The rows, and the separator at which they were cut, if any."""
    if not path.is_file():
        problem = f"'{path}' is a folder" if path.is_dir() else f"there is no file '{path}'"
        raise ValueError(f"{problem}. Check the spelling, or give the file's full path.")
    _check_size(path.stat().st_size, "this file is")
    try:
        data = path.read_bytes()
    except OSError as error:
        raise ValueError(f"cannot open '{path}': {error.strerror}. Close any program using it.") from None
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _read_workbook(data, options), ""
    if options.sheet is not None:
        raise ValueError("this is a text file, which has no sheets. Leave out sheet=.")
    lines = _decode(data, options).split("\n")
    del data
    if any(line.lower().startswith("@relation") for line in lines[: 5 * SAMPLE]):
        return _read_arff(lines, options), ""
    return split_lines(lines, options)


def _check_size(size: int, subject: str) -> None:
    if size > MAX_BYTES:
        raise ValueError(
            f"{subject} {size / 1e6:,.1f} MB, and the limit is {MAX_BYTES / 1e6:g} MB. "
            "Save a sample of the rows as a smaller file."
        )


def _decode(data: bytes, options: Options) -> str:
    if options.encoding is not None:
        try:
            text = data.decode(options.encoding)
        except (LookupError, UnicodeError) as error:
            raise ValueError(f"encoding={options.encoding!r} cannot read this file ({error}).") from None
    else:
        # The library also scores a sample for how much it looks like prose, which a table does not: it then
        # refuses "été" and garbles "−3". With next to no sample, the first encoding that fits wins.
        matches = charset_normalizer.from_bytes(data, 1, chunk_size=1, threshold=100, cp_isolation=ENCODINGS)
        text = str(matches[0]) if matches else "\0"
        if matches and matches[0].encoding == "cp1252":
            options.notes.append("Read the text as Windows-1252. If letters look wrong, set encoding=.")
    if "\0" in text or JOIN in text or END in text:
        raise ValueError(
            "this file is not text in UTF-8, UTF-16 or Windows-1252, or it holds control codes. "
            f"{SAVE_AGAIN} If you know its encoding, name it; for example, pass encoding='utf-16-le'."
        )
    if re.match(r"[\ufeff\s]*(<!doc|<html|<\?xml|%pdf|\[?\{)", text, re.IGNORECASE):
        raise ValueError("this is a web page, XML, JSON or PDF, not a table. Download or export it as CSV.")
    text = text.replace("\ufeff", "")  # files that were joined have a mark each
    return re.sub(r"\r\r?\n|\r", "\n", text) if "\r" in text else text


def _read_arff(lines: list[str], options: Options) -> list[Row]:
    """Weka's format. The line that says @data stands for the header."""
    try:
        records, about = arff.loadarff(io.StringIO("\n".join(lines)))
    except (arff.ArffError, ValueError, NotImplementedError, IndexError, StopIteration) as error:
        raise ValueError(f"SciPy cannot read this ARFF file ({error}). Export it as CSV.") from None
    start = next(number for number, line in enumerate(lines) if line.lower().startswith("@data"))
    numbers = [n for n, line in enumerate(lines[start:], start + 1) if line.strip() and line[0] != "%"]
    options.header = True
    options.categorical += [name for name in about.names() if about[name][0] == "nominal"]
    rows = zip(numbers, [about.names(), *records.tolist()])
    return [Row.of(line, map(_as_text, cells)) for line, cells in rows]


def _read_workbook(data: bytes, options: Options) -> list[Row]:
    try:
        per_cent = _per_cent_columns(data) if zipfile.is_zipfile(io.BytesIO(data)) else {}
        book = load_workbook(io.BytesIO(data))
        visible = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
        if options.sheet is not None:
            visible = [find(book.sheet_names, options.sheet, "sheet")]
        sheets = [book.get_sheet_by_name(name) for name in visible]
    except (ValueError, MemoryError):
        raise
    except Exception as error:  # the libraries raise a dozen kinds of error on broken bytes
        raise ValueError(f"this is no workbook, or a damaged or locked one ({error}). {SAVE_AGAIN}") from None
    sheet = max(sheets, key=lambda each: sum(x != "" for row in each.to_python(nrows=100) for x in row))
    if others := [each.name for each in sheets if each.height and each is not sheet]:
        advice = f"To read another, pass sheet={others[0]!r}."
        options.notes.append(f"Read the sheet {sheet.name!r} and not {listed(others)}. {advice}")
    _check_size(8 * sheet.total_width * sheet.total_height, "with its empty cells, this sheet is")
    cells, scaled = sheet.to_python(skip_empty_area=False), per_cent.get(sheet.name, set())
    merged = set()  # a cell that is merged down over several rows is stored in the first alone
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or []:
        for line, row in enumerate(cells[top + 1 : bottom + 1], top + 2):
            if left == right < len(row) and cells[top][left] != "" and set(row) != {""}:
                row[left] = cells[top][left]
                merged.add(line)
    if merged:
        options.notes.append(f"Gave a merged cell's value to each of its rows ({on_lines(sorted(merged))}).")
    rows = ([_as_text(cell, at in scaled) for at, cell in enumerate(row)] for row in cells)
    return [Row.of(n, row + [""] * (options.model_width - len(row))) for n, row in enumerate(rows, 1)]


def _per_cent_columns(data: bytes) -> dict[str, set[int]]:
    """By sheet, the columns that show 0.07 as 7%, as a CSV export has it. Calamine reads no formats."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    _check_size(sum(part.file_size for part in archive.infolist()), "unpacked, this workbook is")
    if "xl/workbook.xml" not in archive.namelist():
        return {}
    with warnings.catch_warnings(action="ignore"):  # about styles and the like, which we do not read
        found = {}
        for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True).worksheets:
            # Calamine would set aside memory for every cell up to the farthest.
            _check_size((sheet.max_row or 0) * (sheet.max_column or 0), "with its empty cells, a sheet is")
            sheet.reset_dimensions()  # some programs record too small a size
            votes = Counter[int]()
            for cell in chain.from_iterable(sheet.iter_rows(max_row=SAMPLE)):
                if isinstance(cell.value, int | float):
                    votes[cell.column - 1] += 1 if cell.number_format.endswith("0%") else -1
            found[sheet.title] = set(+votes)
    return found


def _as_text(value: Any, per_cent: bool = False) -> str:
    """Write a cell as a CSV export would, so that all kinds of file take one path from here."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        text = re.sub(f"[\0{JOIN}{END}]", "", value.decode() if isinstance(value, bytes) else str(value))
        return re.sub(r"^PT(\d+)H(\d\d)M([\d.]+)S$", r"\1:\2:\3", text.strip())  # a long duration in .ods
    text = f"{value * 100:.15g}" if per_cent else str(value).removesuffix(".0")
    if TWO_WAYS.fullmatch(text.lstrip("-")):
        text += "0"  # a stored 1.234 must never be taken for 1234
    return text + ("%" if per_cent else "")
