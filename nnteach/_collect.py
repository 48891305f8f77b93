"""`nnlib collect`: file the work in a download from Moodle or Canvas."""

import json
import os
import zipfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from nnteach._assignments import Assignment, released
from nnteach._course import Course, digest, entries, files_under, read_text, write_file
from nnteach._migrate import open_course
from nnteach._report import listing
from nnteach._restore_cells import read_notebook
from nnteach._roster import Roster, read_roster, write_roster
from nnteach._sheets import CANVAS, HandedIn, Sheet
from nnteach._submissions import EARLIER, best_matches, is_notebook, original_name
from nnteach._zips import entry_path, open_zip, safe_name

MEGABYTES = 2000
_Files = list[tuple[HandedIn, zipfile.ZipInfo]]


def read_collection(course: Course, assignment: str) -> dict[str, Any]:
    """What `collect` has stored: the last sheet, its column, and each student's record by their number."""
    path = course.root / "collected" / f"{assignment}.json"
    try:
        stored = json.loads(path.read_bytes()) if path.exists() else {"version": 1, "students": {}}
    except ValueError:
        raise ValueError(f"{path} is damaged. Delete it and collect again: it holds no marks.") from None
    if stored.get("version") != 1:
        raise ValueError(f"{path} was written by a later release of nnlib. Upgrade to go on.")
    return stored


def collect(folder: Path, assignment: str, download: Path, sheet: Path, column: str | None = None) -> None:
    course = open_course(folder)
    assignments = released(course)
    if assignment not in (names := [a.name for a in assignments]):
        raise ValueError(f"{assignment} is not one of this course's assignments: {names}.")
    stored = {name: read_collection(course, name) for name in names}
    collection, roster, text = stored.pop(assignment), read_roster(course), read_text(sheet)
    try:
        blamed = sheet
        table = _read_sheet(text, column, assignment, collection, stored)
        blamed = download
        archive = open_zip(download, MEGABYTES, "utf-8")
    except ValueError as error:
        raise ValueError(f"nothing was collected. The trouble is {blamed}: {error}") from None
    with archive:
        work, unplaced = _sort_entries(archive, table)
        _check_download(archive, work, assignment, assignments, table.system)
        records = _enrol(table, collection["students"], roster)
        write_roster(course, roster)
        roster, outcomes, unfinished = read_roster(course), defaultdict(list), table.unfinished(work)
        for number, record in records.items():
            record["unfinished"] = unfinished.get(number)
            name, place = roster[record["id"]]
            _follow_roster(course, assignment, record, place)
            outcome = _file_work(archive, work.get(number, []), course.submitted / place / assignment, record)
            outcomes[outcome].append(name if name == place else f"{name} ({place})")
    collection.update(sheet=table.text, column=table.header[table.column])
    collection["students"] |= records
    write_file(course.root / "collected" / f"{assignment}.json", json.dumps(collection, indent=1).encode())

    print(f"{table.system}: filed new work from {len(outcomes.pop('new', []))} of {len(records)} students.")
    print(f"`nnlib grade` will fill in the column {collection['column']!r}, out of {table.maximum:g}.")
    if same := outcomes.pop("same", []):
        print(f"The work of {len(same)} was collected before, and is as it was.")
    strangers = {path.name for path in entries(course.submitted)} - {place for _, place in roster.values()}
    lists = {
        "Folders that roster.csv gives to nobody (to use one, edit it and collect again)": sorted(strangers),
        "Namesakes, kept apart by their numbers (in roster.csv, give each one folder for the whole course)": [
            record["id"] for number, record in records.items() if record["id"].endswith(f" ({number})")
        ],
        **outcomes,
        "Could not place": unplaced,
    }
    print("".join(listing(title, items) for title, items in lists.items()), end="")


def _read_sheet(
    text: str, column: str | None, assignment: str, own: dict[str, Any], others: dict[str, dict[str, Any]]
) -> Sheet:
    sheet = Sheet(text)
    known = own.get("column") if own.get("column") in sheet.header else None
    sheet.choose_column(column or known, assignment, list(others))
    for name, other in others.items():
        same_column = other.get("column") == sheet.header[sheet.column]
        if same_column and (sheet.system == CANVAS or sheet.students.keys() & other["students"]):
            raise ValueError(
                f"its grades are those of {name}. Use the sheet or the --column of {assignment}. If the "
                f"earlier collection was the mistake, delete collected/{name}.json."
            )
    return sheet


def _sort_entries(archive: zipfile.ZipFile, sheet: Sheet) -> tuple[dict[str, _Files], list[str]]:
    work, unplaced = defaultdict[str, _Files](list), []
    for entry in archive.infolist():
        if (path := entry_path(entry.filename)) and (file := sheet.handed_in(path)):
            work[file.number].append((file, entry))
        elif path:
            unplaced.append(entry.filename)
    for number in [number for number, files in work.items() if all(file.online_text for file, _ in files)]:
        unplaced += [f"{entry.filename} (text, with no file)" for _, entry in work.pop(number)]
    return work, unplaced


def _check_download(
    archive: zipfile.ZipFile,
    work: dict[str, _Files],
    assignment: str,
    assignments: list[Assignment],
    system: str,
) -> None:
    if not work:
        raise ValueError(
            f"nothing was collected: no file in {archive.filename} is from a student in this {system} sheet. "
            "Take both from one assignment. Group work and Canvas's anonymous grading cannot be collected."
        )
    owners: Counter[str] = Counter()
    for file, entry in [pair for files in work.values() for pair in files if is_notebook(pair[0].name)][:20]:
        notebook = read_notebook(archive.read(entry))
        own = best_matches(file.name, notebook, [a for a in assignments if a.name == assignment])
        owners.update(
            match.assignment for match in (own or best_matches(file.name, notebook, assignments))[:1]
        )
    if max(owners.values(), default=0) > owners[assignment]:
        raise ValueError(
            f"nothing was collected: the notebooks in {archive.filename} are those of "
            f"{owners.most_common(1)[0][0]}. Name that assignment, or download {assignment}."
        )


def _enrol(sheet: Sheet, known: dict[str, Any], roster: Roster) -> dict[str, Any]:
    """A record for each student in the sheet. Newcomers are added to the roster."""
    records, owners = {}, dict[str, str]()
    for number, student in sheet.students.items():
        records[number] = record = known.get(number, {"id": student.id, "seen": [], "attachment": 0})
        _, folder = roster.setdefault(record["id"], (student.name, safe_name(record["id"].strip("~$'"))))
        if owners.setdefault(folder.casefold(), number) != number:
            raise ValueError(
                f"nothing was collected: {records[owners[folder.casefold()]]['id']} and {record['id']} would "
                f"share the folder {folder}. Give each their own in roster.csv."
            )
    return records


def _follow_roster(course: Course, assignment: str, record: dict[str, Any], folder: str) -> None:
    """Make the student's folder, and bring their work along if the roster used to name another."""
    old, new = course.submitted / record.get("folder", folder), course.submitted / folder
    new.mkdir(parents=True, exist_ok=True)
    if (old / assignment).exists() and not (new / assignment).exists():
        (old / assignment).rename(new / assignment)
    if old.exists() and not old.samefile(new) and not any(old.iterdir()):
        old.rmdir()
    if not (new / assignment).exists():
        record.update(seen=[], attachment=0)
    record["folder"] = folder


def _file_work(archive: zipfile.ZipFile, files: _Files, folder: Path, record: dict[str, Any]) -> str:
    """Put one student's files in their folder, and say how it went."""
    if not files:
        return (
            "Not in this download, so their earlier work stands" if entries(folder) else "Handed in nothing"
        )
    files.sort(key=lambda pair: (not pair[0].online_text, pair[0].attachment))
    last, seen = files[-1][0], digest(str(sorted((e.filename, e.CRC) for _, e in files)).encode())[:16]
    if seen in record["seen"][:-1] or last.attachment < record["attachment"]:
        return "Older than the work that is filed, so left out"
    record.update(reply=last.reply, late=last.late, attachment=last.attachment)
    record["seen"] += [seen] * (seen not in record["seen"])
    latest, replaced = dict[Path, tuple[Path, bytes]](), {}
    for file, entry in files:
        key = original_name(file.name) if file.attachment and is_notebook(file.name) else file.name
        if key in latest:
            replaced[latest[key][0]] = latest[key][1]
        latest[key] = (entry_path(file.name.as_posix()) or Path("_"), archive.read(entry))
    if dict(latest.values()) == _current(folder):
        return "same"
    for version in filter(None, [replaced, dict(latest.values())]):
        number = (
            max([int(path.name) for path in entries(folder / EARLIER) if path.name.isdecimal()] + [0]) + 1
        )
        for name in _current(folder):
            os.renames(folder / name, folder / EARLIER / str(number) / name)
        for name, data in version.items():
            write_file(folder / name, data)
    return "new"


def _current(folder: Path) -> dict[Path, bytes]:
    paths = [path for path in files_under(folder) if not path.is_relative_to(folder / EARLIER)]
    return {path.relative_to(folder): path.read_bytes() for path in paths}
