"""Tick-box answers, such as "Bus, Train" in one cell, become a column of 0 and 1 for each box."""

import re

import pandas as pd

from nnlib.tables._cells import is_gap, is_word, tidy
from nnlib.tables._columns import MOST_CATEGORIES, loose
from nnlib.tables._rows import Cells
from nnlib.tables._wording import listed


def _ticked(cell: str) -> dict[str, str]:
    """The boxes that a cell names, by their loose spelling. A comma in brackets separates nothing."""
    parts = map(tidy, re.split(r"[,;|](?![^(]*\))", cell))
    return {loose(part): part for part in parts if not is_gap(part)}


def find_boxes(cells: Cells, name: str) -> dict[str, str]:
    """A name for each box's column, with that box's loose spelling. Empty if these are no tick boxes."""
    if sum(is_word(cell) and len(_ticked(cell)) > 1 for cell in cells.sample[name]) < 3:
        return {}
    answers = list(map(_ticked, cells[name].unique()))
    boxes = {key: f"{name}: {box}" for answer in reversed(answers) for key, box in answer.items()}
    # In "Yes, often" and "Lund, Sweden" each part keeps its place, and free text has more parts than cells.
    firsts, laters = ({key for x in answers for key in list(x)[part]} for part in (slice(1), slice(1, None)))
    if firsts & laters and len(boxes) <= min(len(answers), MOST_CATEGORIES):
        return {} if set(boxes.values()) & set(cells.names) else {boxes[key]: key for key in sorted(boxes)}
    return {}


def tick(column: pd.Series, boxes: dict[str, str], notes: list[str]) -> dict[str, pd.Series]:
    answers = {cell: _ticked(cell) for cell in column.unique()}
    if unknown := {
        box for each in answers.values() for key, box in each.items() if key not in boxes.values()
    }:
        notes.append(f"The model has no box {listed(sorted(unknown))} in {column.name!r}, and ignores it.")
    return {name: column.isin([x for x in answers if key in answers[x]]) * 1.0 for name, key in boxes.items()}
