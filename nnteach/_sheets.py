"""Moodle's grading worksheet and Canvas's gradebook, and the names of the files in their downloads."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import mode
from unicodedata import normalize

from nnteach._submissions import loose_name

MOODLE, CANVAS = "Moodle", "Canvas"
_NUMBER = re.compile(r"\d[\d.,]*")
_MOODLE_ID = re.compile(r"\D+?(\d+)")  # "Participant 12", in the site's language
_MOODLE_FILE = re.compile(r"(?:.*?/)??([^/]*_(\d+)_assignsubmission_([a-z]+))(?:_/|_|/)(.+)")
_CANVAS_FILE = re.compile(r"(?:.*/)?(.+?)(_LATE)?_(\d+)_(\d+)_(.+)")
_CANVAS_COLUMN = re.compile(r"(.*) \(\d+\)", re.DOTALL)


@dataclass
class Student:
    id: str  # what the roster knows them by, the same in every assignment where the sheet allows it
    name: str
    row: list[str]


@dataclass
class HandedIn:
    """A file in a download."""

    number: str  # the student's number in the sheet
    name: Path  # as the student named it
    reply: str  # how the name of a feedback file must begin
    late: bool = False
    attachment: int = 0  # Canvas numbers its files in the order of their arrival
    online_text: bool = False


def read_rows(text: str) -> tuple[list[list[str]], str]:
    """The rows of a CSV file that are not empty, and its separator."""
    csv.field_size_limit(max(len(text), csv.field_size_limit()))  # Moodle puts online text in the sheet.
    text = text.removeprefix("\ufeff")
    separator = max(",;\t", key=text.strip().partition("\n")[0].count)
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
    return [row for row in rows if "".join(row).strip()], separator


def _check_owner(path: Path, who: str, name: str, other_words: str = "") -> None:
    """A group's file has the group's name, and a member's number (Canvas) or the group's own (Moodle)."""
    words, spelt, more = (
        re.findall(r"[^\W\d_]+", normalize("NFC", t).casefold()) for t in (name, who, other_words)
    )
    # Either may have a middle name that the other lacks.
    if not re.fullmatch(f"({'|'.join(words + more)})+", "".join(spelt)) and not all(
        w in "".join(spelt) for w in words
    ):
        raise ValueError(
            f"nothing was collected: {path} has the number of {name}, under another name. Group work cannot "
            "be collected. If the file is theirs alone, export the sheet again, or correct the name in it."
        )


def _words(title: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", re.sub(r"assignment\W*(?=\d)", "a", title.casefold())))


def _names(title: str, assignment: str) -> bool:
    """Whether a title plainly means this assignment, as "Assignment 2: Backprop" means a2_backprop."""
    words, own = _words(title), _words(assignment)
    return own <= words or (words < own and any(map(str.isalpha, words)))


class Sheet:
    """An exported sheet, with the column that takes one assignment's grades."""

    def __init__(self, text: str) -> None:
        self.text, (self.rows, self.separator) = text, read_rows(text)
        self.header, *body = self.rows or [[]]
        for row in body:
            row += [""] * (len(self.header) - len(row))
        if {"ID", "Section"} <= {*self.header} and self.header[0] in ("Student", "LastName"):
            self.system, place = CANVAS, self.header.index("ID")
            self._maxima = next((row for row in body if "Points Possible" in row[0]), [""] * len(self.header))
            self.students = {
                r[place]: Student(r[place], ", ".join(r[:place]), r) for r in body if r[place].isdigit()
            }
        elif body and all(numbers := [_MOODLE_ID.fullmatch(row[0]) for row in body]):
            self.system, self._maxima = MOODLE, body[0]
            self.students = {n[1]: Student("", "", row) for n, row in zip(numbers, body) if n}
        else:
            raise ValueError(
                "it is neither Moodle's grading worksheet, whose rows begin like `Participant 12`, nor "
                "Canvas's gradebook, whose first line begins `Student,ID`. Export it again, and use it as is."
            )

    def choose_column(self, wanted: str | None, assignment: str, others: list[str]) -> None:
        """Set `column` and `maximum`. `wanted` is a header; `others` are the course's other assignments."""
        if self.system == MOODLE:
            # Headers are in the site's language. The grade stands before the maximum, alike in all rows.
            columns = [
                {student.row[i] for student in self.students.values()} for i in range(len(self.header))
            ]
            maxima = [
                i for i, cells in enumerate(columns) if len(cells) == 1 and _NUMBER.fullmatch(min(cells))
            ]
            titles = {i - 1: self.header[i - 1] for i in maxima[-1:]}
        else:
            matches = enumerate(map(_CANVAS_COLUMN.fullmatch, self.header))
            titles = {i: m[1] for i, m in matches if m and _NUMBER.fullmatch(self._maxima[i])}
        if not titles:
            raise ValueError(
                "it has no grade out of a maximum. Grade the assignment in points, and export again."
            )
        if wanted:
            found = [i for i in titles if loose_name(wanted) in map(loose_name, [titles[i], self.header[i]])]
        else:
            found = [i for i, title in titles.items() if _names(title, assignment)]
            foreign = _words(" ".join(others)) - _words(assignment)
            if len(titles) == 1 and not found and not _words(*titles.values()) & foreign:
                found = list(titles)
        if len(found) != 1:
            raise ValueError(
                f"no one column is clearly that of {wanted or assignment}. If this is the right sheet, "
                f"choose with --column from {[self.header[i] for i in titles]}."
            )
        self.column = found[0]
        self._maximum = self._maxima[self.column + (self.system == MOODLE)]
        self.maximum = float(re.sub(r"[.,](?=.*[.,])", "", self._maximum).replace(",", "."))
        if not self.maximum:
            raise ValueError(
                f"{self.header[self.column]} is out of 0 points. Give it some, and export again."
            )
        if self.system == MOODLE:
            self._identify()

    def _identify(self) -> None:
        """Moodle's numbers differ in each assignment, so go by the email address, or else by the name."""
        for student in self.students.values():
            student.name = student.row[1 if self.column > 2 else 0]  # Blind marking leaves the name out.
            emails = [cell for cell in student.row[2 : self.column - 1] if re.fullmatch(r"\S+@\S+", cell)]
            student.id = emails[-1].lower() if emails else student.name
        uses = Counter(student.id.casefold() for student in self.students.values())
        for number, student in self.students.items():
            student.id += f" ({number})" * (uses[student.id.casefold()] > 1)

    def handed_in(self, path: Path) -> HandedIn | None:
        """What a name in the download says, if it is that of a file from someone in this sheet."""
        if self.system == MOODLE and (match := _MOODLE_FILE.fullmatch(path.as_posix())):
            folder, number, kind, name = match.groups()
            if student := self.students.get(number):
                _check_owner(path, folder.rpartition(f"_{number}_")[0], student.name, student.row[0])
                # Lateness is a length of time. An extension may stand in its place, and has a year.
                late = bool(re.match(r"(?!.*\d{4}).*\d", "".join(self._status(student)[1:2])))
                return HandedIn(number, Path(name), f"{folder}/", late, online_text=kind != "file")
        if self.system == CANVAS and (match := _CANVAS_FILE.fullmatch(path.as_posix())):
            who, mark, number, attachment, name = match.groups()
            if number in self.students:
                _check_owner(path, who, self.students[number].name)
                # Canvas takes the first two fields of digits for the numbers, so the name must hold none.
                reply = f"{''.join(filter(str.isalpha, who))}_{number}_{attachment}_"
                return HandedIn(number, Path(name), reply, bool(mark), int(attachment))
        return None

    def _status(self, student: Student) -> list[str]:
        """Moodle's words on a submission: its state, then others such as "3 days 2 hours late"."""
        place = self.header.index("Status") if "Status" in self.header else self.column - 1
        return student.row[place].strip(" -").split(" - ")

    def unfinished(self, with_files: Iterable[str]) -> dict[str, str]:
        """Moodle's words for each student whose work is not handed in for good, by their number.

        In a language other than English, the commonest state of those with files is taken for "Submitted".
        """
        states = {n: self._status(s)[0] for n, s in self.students.items() if self.system == MOODLE}
        usual = mode(states.get(number) for number in with_files)
        return {
            number: state
            for number, state in states.items()
            if state.startswith(("Draft", "Reopened"))
            or (state != usual and not state.startswith("Submitted"))
        }

    def fill(self, student: Student, share: float) -> None:
        grade = f"{share * self.maximum:.2f}"
        student.row[self.column] = grade.replace(".", ",") if re.search(r",\d+$", self._maximum) else grade

    def to_bytes(self, filled: list[Student]) -> bytes:
        """The new grades alone. Any other row or grade would undo what was entered since the export."""
        file, rows = io.StringIO(), [self.header, *(student.row for student in filled)]
        if self.system == CANVAS:
            rows.insert(1, self._maxima)
            rows = [[*row[: self.header.index("Section") + 1], row[self.column]] for row in rows]
        # Canvas finds the separator for itself. Moodle takes commas unless it is told otherwise.
        separator = ";" if (self.system, self.separator) == (CANVAS, ";") else ","
        csv.writer(file, delimiter=separator).writerows(rows)
        return file.getvalue().encode("utf-8-sig" if self.text.startswith("\ufeff") else "utf-8")
