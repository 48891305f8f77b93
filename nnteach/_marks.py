"""Grading one submission into the gradebook, and reading its result back."""

import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader import api, utils
from nbgrader.converters import Autograde
from nbgrader.preprocessors import CheckCellMetadata, Execute
from sqlalchemy.exc import SAWarning

from nnteach._assignments import Assignment, grade_id, read_source
from nnteach._course import Course, digest, remove_folder, write_file
from nnteach._execute import TIMEOUT, TROUBLES, troubles_of
from nnteach._restore_cells import QUOTED
from nnteach._scoring import RunConfined, run
from nnteach._submissions import Submission

AWAITING, ABSENT, OUTDATED = "awaiting hand mark", "not submitted", "changed since hand mark"
_RULES = 3  # Raise this when the same work could get other marks, so that it is run again.


@dataclass
class Result:
    """A row of grades.csv. There is no score where nothing could be run."""

    student: str
    assignment: Assignment
    score: float | None = None
    troubles: list[str] = field(default_factory=list)
    awaiting: bool = False
    lost_marks: dict[str, bool] = field(default_factory=dict)  # by question
    cells: list[NotebookNode] = field(default_factory=list)  # as they ran

    @property
    def share(self) -> float:
        return (self.score or 0) / self.assignment.max_score

    @property
    def status(self) -> str:
        return "; ".join((self.troubles or ["graded"]) + [AWAITING] * self.awaiting)


def gradebook_entry(
    gradebook: api.Gradebook, student: str, assignment: Assignment
) -> api.SubmittedAssignment | None:
    try:
        return gradebook.find_submission(assignment.name, student)
    except api.MissingEntry:
        return None


def _grades(entry: api.SubmittedAssignment | None) -> dict[str, api.Grade]:
    notebooks = entry.notebooks if entry else []
    return {f"{notebook.name}/{grade.name}": grade for notebook in notebooks for grade in notebook.grades}


def _record(course: Course, student: str, assignment: Assignment) -> dict[str, Any]:
    """What we remember of the last run: what was run, its troubles, and the work that each mark was for."""
    new: dict[str, Any] = {"run": None, "timeout": None, "troubles": [], "work": {}, "outdated": {}}
    return course.memory["graded"].setdefault(f"{student}/{assignment.name}", new)


def mark(course: Course, student: str, assignment: Assignment, submission: Submission, force: bool) -> None:
    """Run a submission, unless nothing has changed that could change its marks. The caller has the turn."""
    record, folder = _record(course, student, assignment), course.autograded / student / assignment.name
    with course.gradebook() as gradebook:
        entry = gradebook_entry(gradebook, student, assignment)
        asked = f"{_RULES} {assignment.fingerprint} {submission.fingerprint()} {entry and entry.extension}"
        settled = {name for name, grade in _grades(entry).items() if not grade.needs_manual_grade}
        lost = any(grade.auto_score == 0 for grade in _grades(entry).values())
    limits = {"timeout": course.config.Execute.timeout, "megabytes": course.megabytes}
    worth_retrying = (lost and TROUBLES["ModuleNotFoundError"] in record["troubles"]) or (
        {TROUBLES[TIMEOUT], TROUBLES["MemoryError"]} & {*record["troubles"]} and record | limits != record
    )
    if entry and record["run"] == _run_id(asked, folder, submission) and not force and not worth_retrying:
        return

    steps = course.steps(Autograde, "sanitize_preprocessors", "autograde_preprocessors")
    steps = [step for step in steps if step is not CheckCellMetadata]  # It is slow, and the metadata is ours.
    place = next(place for place, step in enumerate(steps) if step in (Execute, RunConfined))
    best = {}
    for handout in (handout for handout in assignment.handouts if handout.name in submission.versions):
        path, runs = folder / f"{handout.name}.ipynb", []
        for version in submission.versions[handout.name]:
            notebook = course.apply(steps[:place], version.notebook, path, student)
            with course.out_of_turn():
                pictures = run(course, assignment, handout, notebook, version.files)
            runs.append((notebook, version.files | pictures, version.troubles))
        best[path] = max(runs, key=lambda run: _automatic_score(run[0]))

    withdraw(course, student, assignment)
    troubles, work = _register(course, student, assignment, submission) if best else [], dict[str, str]()
    for path, (notebook, files, found) in best.items():
        for name, data in (files | submission.receipts | assignment.files).items():
            write_file(folder / name, data)
        work |= _work(path.stem, notebook)
        graded = course.apply(steps[place + 1 :], notebook, path, student)
        write_file(path, nbformat.writes(graded).encode(errors="replace"))
        suffix = f" in {path.stem}" if len(assignment.handouts) > 1 else ""
        troubles += [trouble + suffix for trouble in found] + troubles_of(graded)
    _review_hand_marks(course, student, assignment, work, settled)
    troubles = [*dict.fromkeys(troubles + submission.troubles)]
    record.update(limits, run=_run_id(asked, folder, submission), troubles=troubles)
    course.remember()


def _automatic_score(notebook: NotebookNode) -> float:
    return sum(utils.determine_grade(cell)[0] or 0 for cell in notebook.cells if utils.is_grade(cell))


def _run_id(asked: str, folder: Path, submission: Submission) -> str:
    """Covers the graded copies too, so that a run by `nbgrader autograde` in between is noticed."""
    copies = [folder / f"{name}.ipynb" for name in submission.versions]
    return digest(asked.encode() + b"".join(path.read_bytes() for path in copies if path.exists()))


def withdraw(course: Course, student: str, assignment: Assignment) -> None:
    """Forget the last run, so that none of it is taken for the new one's. Hand marks and comments stay."""
    _record(course, student, assignment).update(run=None, troubles=[])
    course.remember()
    remove_folder(course.autograded / student / assignment.name)
    with course.gradebook() as gradebook:
        for grade in _grades(gradebook_entry(gradebook, student, assignment)).values():
            grade.auto_score = None
        gradebook.db.commit()


def _register(course: Course, student: str, assignment: Assignment, submission: Submission) -> list[str]:
    """Enter the submission in the gradebook, with the time that `nbgrader collect` leaves beside it."""
    troubles, details = [], {}
    if stamp := submission.receipts.get(Path("timestamp.txt"), b"").strip():
        try:
            details["timestamp"] = utils.parse_utc(stamp.decode("utf-8-sig"))
        except (ValueError, OverflowError):
            troubles.append("bad timestamp.txt")
    # nbgrader builds a submission before it adds it to the session, at which SQLAlchemy warns.
    with course.gradebook() as gradebook, warnings.catch_warnings(action="ignore", category=SAWarning):
        gradebook.update_or_create_student(student)
        gradebook.update_or_create_submission(assignment.name, student, **details)
    return troubles


def _work(handout: str, notebook: NotebookNode) -> dict[str, str]:
    """For each cell with marks, a digest of what they are given for: its own answer, or else all the code."""
    code = "\n".join(
        cell.source for cell in notebook.cells if cell.cell_type == "code" and not utils.is_locked(cell)
    )
    work = {}
    for cell in filter(lambda cell: utils.is_grade(cell) or utils.is_task(cell), notebook.cells):
        answer, _, quoted = (cell.source if utils.is_solution(cell) else code).partition(QUOTED)
        work[f"{handout}/{grade_id(cell)}"] = digest(answer.encode())[:16] + digest(quoted.encode())[:8]
    return work


def _review_hand_marks(
    course: Course, student: str, assignment: Assignment, work: dict[str, str], settled: set[str]
) -> None:
    """nbgrader asks for a second look at every hand mark after a run. Ask only where the work has changed.

    Formgrader saves a box only when its content changes, so there the old mark moves to the automatic one's
    place. It still counts, and shows in grey, and the same number can be typed again.
    """
    record = _record(course, student, assignment)
    with course.gradebook() as gradebook:
        for name, grade in _grades(gradebook_entry(gradebook, student, assignment)).items():
            old = record["outdated"].pop(name, None)
            # A record from release 0.1 holds only the first part of the digest.
            changed = name in work and not work[name].startswith(record["work"].get(name, ""))
            if grade.manual_score is not None and (
                changed or (name not in settled and old == grade.manual_score)
            ):
                old, grade.manual_score = grade.manual_score, None
            if grade.manual_score is None and old is not None:
                record["outdated"][name], grade.auto_score, grade.needs_manual_grade = old, old, True
            elif grade.manual_score is not None and name in settled:
                grade.needs_manual_grade = False
        gradebook.db.commit()
    record["work"] |= work


def read_result(course: Course, gradebook: api.Gradebook, student: str, assignment: Assignment) -> Result:
    record, entry = _record(course, student, assignment), gradebook_entry(gradebook, student, assignment)
    result = Result(student, assignment, troubles=list(record["troubles"]))
    folder = course.autograded / student / assignment.name
    paths = [folder / f"{handout.name}.ipynb" for handout in assignment.handouts]
    ran = {path.stem: read_source(path).cells for path in paths if path.exists()}
    result.cells = [cell for cells in ran.values() for cell in cells]
    if entry is None or not ran:
        return result
    result.score = entry.score - sum(notebook.late_submission_penalty or 0 for notebook in entry.notebooks)
    if entry.total_seconds_late > 0:
        result.troubles.append("late")
    outdated = False
    for name, grade in _grades(entry).items():
        if grade.notebook.name not in ran:
            continue
        unmarked = grade.manual_score is None and grade.auto_score is None
        result.awaiting |= unmarked
        # A written answer counts once a person has marked it, and as missed if it got under half.
        written = grade.cell_type == "markdown"
        if not unmarked and not (written and grade.manual_score is None):
            where = "/".join(dict.fromkeys([assignment.name, grade.notebook.name]))
            enough = grade.max_score / 2 if written else grade.max_score
            result.lost_marks[f"{where}, {grade.name}"] = grade.score < enough
        outdated |= grade.needs_manual_grade and name in record["outdated"] and grade.manual_score is None
    result.troubles += [OUTDATED] * outdated
    return result
