"""Telling which columns a classifier should not learn from. A doubtful one stays, with a note."""

import re

import numpy as np
import pandas as pd

from nnlib.tables._cells import CLOCK, FEW, is_date, is_gap, parse_number
from nnlib.tables._column_names import position_in
from nnlib.tables._columns import MOST_CATEGORIES
from nnlib.tables._options import Options
from nnlib.tables._rows import SAMPLE, Cells

IDENTIFIER = "it looks like a row number or an identifier, which can give the answer away"
_SURE_NAME = re.compile(r"(.* )?(id|uuid|guid|identifier)|id .*|row ?(id|no|num|number|names?)|unnamed 0")
_LIKELY_NAME = re.compile(
    r"(.* )?(no|nr|num|number|code|key|name)|(patient|user|sample|subject|student|customer|case) ?(id)?"
    r"|index|idx|row|record|serial|seq|obs|n|"
)


def _words(name: str) -> str:
    """'PassengerId' and 'passenger_ID' both become 'passenger id'."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()


def identifier(cells: Cells, spare: list[str]) -> str | None:
    """The column, of those that are not used, that best tells one row from another."""
    unique = [name for name in spare if len(set(cells.sample[name]) - {""}) == len(cells.sample[name])]
    named = [name for name in spare if _SURE_NAME.fullmatch(_words(name)) and any(cells.sample[name])]
    return next(iter(named + unique), None)


def reason_in_text(cells: Cells, name: str, in_margin: bool) -> str | None:
    """Why to leave a column out, as far as its name and its cells show before they are read."""
    words = _words(name)
    filled = list(filter(None, cells.sample[name])) or list(filter(None, cells[name]))
    sample = [cell for cell in dict.fromkeys(filled[:SAMPLE]) if not is_gap(cell)]
    if not sample:
        return None
    serial = re.search(r"\b(date|timestamp)\b", words) and all(re.match(r"\d{5}", cell) for cell in sample)
    # 40:18 is a duration, unless the column only rises, as a log's clock does.
    times = [number.value(".") for number in map(parse_number, sample) if number and number.unit == CLOCK]
    durations = len(times) > len(sample) / 2 and not (len(times) >= 5 and np.mean(np.diff(times) > 0) >= 0.9)
    if serial or not durations and sum(map(is_date, sample)) >= 0.8 * len(sample):
        return "it holds dates or times"
    if _SURE_NAME.fullmatch(words) and cells[name].nunique() >= min(FEW, len(filled) / 2):
        return None if any(re.fullmatch(r"\d*[.,]\d?[1-9]", cell) for cell in sample) else IDENTIFIER
    return "it has few values, in the margin" if in_margin and (cells[name] != "").mean() < 0.5 else None


def reason_in_values(column: pd.Series, cells: Cells, options: Options) -> str | None:
    """Why to leave out a column of measurements or categories."""
    if column.dtype == float and (np.floor(numbers := column.to_numpy()) < numbers).any():
        return None
    values, name = column.dropna(), column.name
    rows, distinct = len(values), values.nunique()
    is_first = name == cells.names[0]
    nameless = is_first and position_in(name) is not None
    named_so = _LIKELY_NAME.fullmatch(_words(name)) or nameless and cells.has_header
    if not rows:
        return "it has no values"
    if column.dtype != float:
        if distinct == rows and (rows >= 5 or named_so and rows > 1) or distinct > max(FEW, rows / 2):
            return "its values hardly repeat, as with names, identifiers or free text"
        too_many = f"its {distinct} values are too many to be categories (a model uses {MOST_CATEGORIES})"
        return too_many if distinct > MOST_CATEGORIES else None

    if values.min() < 0 or rows < 2 or ":" in "".join(cells.sample[name]):  # a duration counts nothing
        return None
    steps = np.diff(values)
    # Row numbers start again where tables were joined, and a few rows may have been deleted or moved.
    counts_up = rows >= 5 and np.mean(steps == 1) >= 0.8
    # In a file that was sorted afterwards, each number is still there once.
    one_by_one = distinct >= 0.9 * rows and (counts_up or rows >= 5 and np.mean(steps == -1) >= 0.8)
    one_by_one |= distinct == rows >= FEW and np.ptp(values) < 1.1 * rows
    if one_by_one or named_so and (distinct == rows or nameless) or counts_up and (named_so or nameless):
        return IDENTIFIER
    in_order = rows >= 5 and ((steps > 0).all() or (steps < 0).all())
    seldom_repeats = distinct >= 0.9 * rows >= 18 and (is_first or named_so or distinct == rows >= 5 * FEW)
    if values.between(40_000, 50_000).all():  # a spreadsheet stores 2024-01-01 as 45292
        doubt = "it may hold dates as a spreadsheet counts them"
    elif counts_up or in_order or seldom_repeats or _SURE_NAME.fullmatch(_words(name)):
        doubt = "it may be a row number or an identifier"
    else:
        return None
    advice = options.adding("ignore", name)
    options.notes.append(f"Kept {name!r} as a measurement, though {doubt}. If so, {advice}.")
    return None
