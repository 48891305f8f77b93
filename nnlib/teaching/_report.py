"""What the instructor reads: grades.csv and the closing summary."""

import csv
import io
import re
import unicodedata
from collections import Counter, defaultdict
from statistics import mean

from nnlib.teaching._marks import ABSENT, Result

# A spreadsheet runs a cell that starts like a formula. It also turns 007 into 7, 1e5 into 100000 and 1-2 into
# a date, but a course system needs such IDs as they are, so those are left alone.
_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")


def _text(value: str) -> str:
    value = unicodedata.normalize("NFC", value)
    return f"'{value}" if _FORMULA.match(value) else value


def grades_csv(results: list[Result]) -> bytes:
    file = io.StringIO()
    # Quoting all text keeps a name with a semicolon in one cell where that is the spreadsheet's separator.
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    file.write("student,assignment,score,max_score,status\r\n")
    for result in results:
        names = [_text(result.student), _text(result.assignment.name)]
        writer.writerow([*names, _number(result.score), _number(result.assignment.max_score), result.status])
    # Without the byte-order mark, Excel garbles accents.
    return file.getvalue().encode("utf-8-sig", errors="replace")


def _number(value: float | None) -> float | None:
    return None if value is None else int(value) if value == int(value) else round(value, 4)


def summary(results: list[Result]) -> str:
    lines = []
    if troubled := [result for result in results if result.troubles not in ([], [ABSENT])]:
        lines += ["", "To look at:"]
        lines += [f"  {row.student}, {row.assignment.name}: {'; '.join(row.troubles)}" for row in troubled]
    if absent := Counter(result.assignment.name for result in results if result.troubles == [ABSENT]):
        lines += [
            "",
            "Not submitted:",
            *(f"  {name}: {absent[name]} of the class" for name in sorted(absent)),
        ]
    if waiting := sum(result.awaiting for result in results):
        lines += [
            "",
            f"Written answers await a hand mark in {waiting} of the submissions, and count as 0 until then.",
            "Run `jupyter lab` in the course folder, mark them in Nbgrader > Formgrader, and grade again.",
        ]

    losses = defaultdict(list)
    for result in results:
        if "blank" not in result.troubles:
            for question, lost in result.lost_marks.items():
                losses[question].append(lost)
    worst = sorted((-mean(lost), question) for question, lost in losses.items() if mean(lost) > 0.5)
    lines += ["", "Questions that most of the class missed:" if worst else "No question was missed by most."]
    lines += [f"  {name}: {sum(losses[name])} of {len(losses[name])} lost marks" for _, name in worst]
    return "\n".join(lines)
