"""roster.csv, which says whose work goes in which folder."""

from unicodedata import normalize

from nnteach._course import Course, entries, is_stray, read_text, write_file
from nnteach._report import spreadsheet
from nnteach._sheets import read_rows
from nnteach._zips import safe_name

_HEADER = ["id", "name", "folder", "roster version 1"]
Roster = dict[str, tuple[str, str]]  # each ID's name and folder


def _plain(name: str) -> str:
    return normalize("NFC", name).casefold()


def read_roster(course: Course) -> Roster:
    path = course.root / "roster.csv"
    header, *rows = (read_rows(read_text(path))[0] if path.exists() else []) or [_HEADER]
    if [cell.strip().lower() for cell in header] not in (_HEADER, _HEADER[:3]):
        raise ValueError(f"{path} must begin with the line {','.join(_HEADER)}. Put that line back.")
    names = [path.name for path in entries(course.submitted)]
    roster, folders = {}, {_plain(name): name for name in names}
    for row in rows:
        key, name, folder = [cell.strip().removeprefix("'") for cell in [*row, "", ""][:3]]
        if folder != safe_name(folder) or is_stray(folder):
            raise ValueError(
                f"in {path}, give {key} the plain name of a folder in submitted/, not {folder!r}."
            )
        # A disk that ignores case, or the form of accents, has one folder for all these spellings.
        roster[key] = (name, folder if folder in names else folders.get(_plain(folder), folder))
    return roster


def write_roster(course: Course, roster: Roster) -> None:
    if roster != read_roster(course):
        write_file(course.root / "roster.csv", spreadsheet(_HEADER, [[key, *roster[key]] for key in roster]))
