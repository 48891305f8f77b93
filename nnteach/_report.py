"""What the instructor reads: grades.csv and the closing summary."""

import csv
import io
import re
import unicodedata
from collections import Counter, defaultdict
from statistics import mean
from typing import Any

from nbgrader import utils

from nnteach._marks import ABSENT, Result

# A spreadsheet runs a cell that starts like a formula. It also turns 007 into 7, 1e5 into 100000 and 1-2 into
# a date, but a course system needs such IDs as they are, so those are left alone.
_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_HELD_OUT_SCORE = re.compile(r"Held-out score: (\d+\.\d+)%")  # as a project's last cell prints it


def _text(value: str) -> str:
    value = unicodedata.normalize("NFC", value)
    return f"'{value}" if _FORMULA.match(value) else value


def spreadsheet(header: list[str], rows: list[list[Any]]) -> bytes:
    file = io.StringIO()
    file.write(",".join(header) + "\r\n")
    # Quoting all text keeps a name with a semicolon in one cell where that is the spreadsheet's separator.
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(
        [_text(cell) if isinstance(cell, str) else _number(cell) for cell in row] for row in rows
    )
    # Without the byte-order mark, Excel garbles accents.
    return file.getvalue().encode("utf-8-sig", errors="replace")


def grades_csv(results: list[Result]) -> bytes:
    rows = [[r.student, r.assignment.name, r.score, r.assignment.max_score, r.status] for r in results]
    return spreadsheet(["student", "assignment", "score", "max_score", "status"], rows)


def listing(title: str, items: list[str]) -> str:
    return "".join([f"\n{title}:\n", *(f"  {item}\n" for item in items)]) if items else ""


def _number(value: float | None) -> float | None:
    return None if value is None else int(value) if value == int(value) else round(value, 4)


def summary(results: list[Result]) -> str:
    troubled = [result for result in results if result.troubles not in ([], [ABSENT])]
    text = listing(
        "To look at", [f"{r.student}, {r.assignment.name}: {'; '.join(r.troubles)}" for r in troubled]
    )
    absent = Counter(result.assignment.name for result in results if result.troubles == [ABSENT])
    text += listing("Not submitted", [f"{name}: {absent[name]} of the class" for name in sorted(absent)])
    if waiting := sum(result.awaiting for result in results):
        text += (
            f"\nWritten answers await a hand mark in {waiting} of the submissions. They count as 0 for now.\n"
            "Run `jupyter lab` in the course folder, mark them in Nbgrader > Formgrader, and grade again.\n"
        )
    scores = [
        (match[1], f"{result.student}, {result.assignment.name}")
        for result in results
        for cell in filter(utils.is_locked, result.cells)
        for output in cell.get("outputs", [])
        if (match := _HELD_OUT_SCORE.match(output.get("text", "")))
    ]
    scores.sort(key=lambda pair: -float(pair[0]))
    text += listing("Best scores on held-out rows", [f"{score}%  {who}" for score, who in scores[:10]])

    losses = defaultdict(list)
    for result in results:
        if "blank" not in result.troubles:
            for question, lost in result.lost_marks.items():
                losses[question].append(lost)
    worst = sorted((-mean(lost), question) for question, lost in losses.items() if mean(lost) > 0.5)
    lines = [f"{name}: {sum(losses[name])} of {len(losses[name])} lost marks" for _, name in worst]
    return text + (
        listing("Questions that most of the class missed", lines)
        or "\nNo question was missed by most of the class.\n"
    )
