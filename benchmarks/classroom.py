"""`python -m benchmarks.classroom`: a made-up class goes from each system's download to its upload.

It checks every mark on the way, and needs the extra `teach`.
"""

import argparse
import csv
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from nbgrader.api import Gradebook

from benchmarks._course_systems import Canvas, Moodle
from benchmarks._made_up_class import FILE, Student, made_up_class
from benchmarks._measure import table

SYSTEMS: dict[str, Moodle | Canvas] = {"moodle": Moodle(), "canvas": Canvas()}
HAND_MARK = 3


def _nnlib(python: str, folder: Path, *words: str) -> str:
    """Run a command in the folder, where only an installed nnlib is found. Returns the time that it took."""
    start = time.perf_counter()
    subprocess.run([python, "-m", "nnlib", *words], cwd=folder, check=True, stdout=sys.stderr)
    return f"{time.perf_counter() - start:.0f} s"


def _check(system: Moodle | Canvas, course: Path, students: list[Student], marked: bool) -> None:
    with (course / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        listed = [row for row in csv.DictReader(file) if row["assignment"] == "a2_backprop"]
    rows = {row["student"]: row for row in listed}
    grades = system.import_grades(course / "upload/a2_backprop.csv")
    pages = system.import_feedback(course / "upload/a2_backprop_feedback.zip", students)
    assert len(listed) == len(students)
    for student in students:
        folder = "renamed" if marked and student is students[0] else system.folder(student)
        row, late = rows[folder], student.late
        score = (
            None
            if student.automatic is None
            else student.automatic + HAND_MARK * (marked and student.written)
        )
        ready = score is not None and not student.in_sheet and (marked or not student.written)
        assert row["score"] == ("" if score is None else f"{score:g}"), row
        assert ("late" if late else student.status) in row["status"], row
        assert ("same code" in row["status"]) == ("same code" in student.status), row
        assert grades.get(student.number) == (
            f"{(score or 0) / 20 * system.maximum:.2f}" if ready else None
        ), row
        assert (student.number in pages) == ready, row
        if ready:
            page = pages[student.number].decode()
            assert (
                f"Feedback for {folder}<" in page and f"{score:g} of 20" in page and "same code" not in page
            )


def take_through(system: Moodle | Canvas, size: int, folder: Path, python: str = sys.executable) -> list[str]:
    """Collect, grade, mark by hand and grade again. Returns the time of each command."""
    course = folder / "course"
    _nnlib(python, folder, "assign", "course")
    students = made_up_class(course, size)
    (folder / "download.zip").write_bytes(system.download(students))
    (folder / "sheet.csv").write_bytes(system.sheet(students))
    times = [
        _nnlib(python, folder, "collect", "course", "a2_backprop", "download.zip", "--sheet", "sheet.csv")
    ]
    times.append(_nnlib(python, folder, "grade", "course", "--timeout", "300"))
    _check(system, course, students, marked=False)

    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as gradebook:
        for student in (student for student in students if student.written and student.automatic):
            grade = gradebook.find_grade("a2_written", "a2_backprop", "a2_backprop", system.folder(student))
            grade.manual_score, grade.needs_manual_grade = HAND_MARK, False
        gradebook.db.commit()
    # Meanwhile a folder is renamed, and its owner hands in a private copy of the assignment as a loose file.
    renamed = (course / "submitted" / system.folder(students[0])).rename(course / "submitted/renamed")
    shutil.copytree(course / "source/a2_backprop", course / "source/a2_private")
    _nnlib(python, folder, "assign", "course")
    shutil.copy(course / "release/a2_private" / FILE, renamed / "a2_private.ipynb")
    times.append(_nnlib(python, folder, "grade", "course", "--timeout", "300"))
    _check(system, course, students, marked=True)
    assert '"renamed","a2_private",0,20' in (course / "grades.csv").read_text(encoding="utf-8-sig")
    return times


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.classroom", description=__doc__)
    parser.add_argument("--system", choices=SYSTEMS, help="by default, both")
    parser.add_argument("--students", type=int, default=120, choices=range(1, 256), metavar="N")
    parser.add_argument("--python", default=sys.executable, help="a Python with nnlib[teach] installed")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the course folders here")
    args, rows = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as scratch:
        for name in [args.system] if args.system else SYSTEMS:
            (folder := Path(args.keep or scratch, name).absolute()).mkdir(parents=True)
            rows.append([name.title(), *take_through(SYSTEMS[name], args.students, folder, args.python)])
    header = ["System", "collect", "grade", "grade after hand marks"]
    table(f"A class of {args.students} on a2_backprop, with every mark as it should be", header, rows)


if __name__ == "__main__":
    main()
