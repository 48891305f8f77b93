"""Grading one submission into the gradebook, and reading its result back."""

import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader import api, utils
from nbgrader.converters import Autograde
from nbgrader.preprocessors import Execute
from sqlalchemy.exc import SAWarning

from nnlib.teaching._assignments import Assignment, grade_id
from nnlib.teaching._course import Course, digest, remove_folder, write_file
from nnlib.teaching._execute import TIMEOUT, TROUBLES, ExecuteToTheEnd, troubles_of
from nnlib.teaching._submissions import Submission

AWAITING, ABSENT = "awaiting hand mark", "not submitted"


@dataclass
class Result:
    """A row of grades.csv. There is no score where nothing could be run."""

    student: str
    assignment: Assignment
    score: float | None = None
    troubles: list[str] = field(default_factory=list)
    awaiting: bool = False
    lost_marks: dict[str, bool] = field(default_factory=dict)  # by question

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
    """Run a submission, unless nothing has changed that could change its marks."""
    record, folder = _record(course, student, assignment), course.autograded / student / assignment.name
    with course.gradebook() as gradebook:
        entry = gradebook_entry(gradebook, student, assignment)
        asked = f"{assignment.fingerprint} {submission.fingerprint()} {entry and entry.extension}"
        settled = {name for name, grade in _grades(entry).items() if not grade.needs_manual_grade}
    timeout = course.config.Execute.timeout
    worth_retrying = TROUBLES["ModuleNotFoundError"] in record["troubles"] or (
        TROUBLES[TIMEOUT] in record["troubles"] and timeout != record["timeout"]
    )
    if entry and record["run"] == _run_id(asked, folder, submission) and not force and not worth_retrying:
        return

    withdraw(course, student, assignment)
    troubles = list(submission.troubles)
    if submission.notebooks:
        troubles += _register(course, student, assignment, submission)
        for path, data in (submission.files | assignment.files).items():
            write_file(folder / path, data)
        folder.mkdir(parents=True, exist_ok=True)
        steps = course.steps(Autograde, "sanitize_preprocessors", "autograde_preprocessors")
        steps = [ExecuteToTheEnd if step is Execute else step for step in steps]
        work: dict[str, str] = {}
        for name, notebook in submission.notebooks.items():
            work |= _work(name, notebook)
            graded = course.apply(steps, notebook, folder / f"{name}.ipynb", student)
            write_file(folder / f"{name}.ipynb", nbformat.writes(graded).encode(errors="replace"))
            troubles += [trouble for trouble in troubles_of(graded) if trouble not in troubles]
        _review_hand_marks(course, student, assignment, work, settled)
    record.update(run=_run_id(asked, folder, submission), timeout=timeout, troubles=troubles)
    course.remember()


def _run_id(asked: str, folder: Path, submission: Submission) -> str:
    """Covers the graded copies too, so that a run by `nbgrader autograde` in between is noticed."""
    copies = [folder / f"{name}.ipynb" for name in submission.notebooks]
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
    if stamp := submission.files.get(Path("timestamp.txt"), b"").strip():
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
    return {
        f"{handout}/{grade_id(cell)}": digest((cell.source if utils.is_solution(cell) else code).encode())[
            :16
        ]
        for cell in notebook.cells
        if utils.is_grade(cell) or utils.is_task(cell)
    }


def _review_hand_marks(
    course: Course, student: str, assignment: Assignment, work: dict[str, str], settled: set[str]
) -> None:
    """nbgrader asks for a second look at every hand mark after a run. Ask only where the work has changed."""
    record = _record(course, student, assignment)
    with course.gradebook() as gradebook:
        for name, grade in _grades(gradebook_entry(gradebook, student, assignment)).items():
            if grade.manual_score is None or name not in work:
                record["outdated"].pop(name, None)
            elif record["work"].get(name, work[name]) != work[name]:
                record["outdated"][name], grade.needs_manual_grade = grade.manual_score, True
            elif name in settled:
                record["outdated"].pop(name, None)
                grade.needs_manual_grade = False
        gradebook.db.commit()
    record["work"] |= work


def read_result(course: Course, gradebook: api.Gradebook, student: str, assignment: Assignment) -> Result:
    record, entry = _record(course, student, assignment), gradebook_entry(gradebook, student, assignment)
    result = Result(student, assignment, troubles=list(record["troubles"]))
    folder = course.autograded / student / assignment.name
    ran = {handout.name for handout in assignment.handouts if (folder / f"{handout.name}.ipynb").exists()}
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
        where = "/".join(dict.fromkeys([assignment.name, grade.notebook.name]))
        result.lost_marks[f"{where}, {grade.name}"] = not unmarked and grade.score < grade.max_score
        outdated |= grade.needs_manual_grade and record["outdated"].get(name, "none") == grade.manual_score
    result.troubles += ["changed since hand mark"] * outdated
    return result
