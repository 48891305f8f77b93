"""What was set: each released notebook, with the full text of its tests from the gradebook."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import nbformat
from nbformat import NotebookNode, v4
from nbgrader import api, utils

from nnteach._course import Course, digest, entries
from nnteach._project import HELD_OUT_FILE, PROJECT_FILE

SOURCE_ONLY = "source-only"  # the tag of a cell that the student version leaves out


def read_source(path: Path) -> NotebookNode:
    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise ValueError(f"{path} is not a notebook that Jupyter can read. Restore it from a copy.") from None


def grade_id(cell: NotebookNode) -> str | None:
    """The ID by which nbgrader knows a cell, if it has one."""
    return cell.metadata.get("nbgrader", {}).get("grade_id")


@dataclass(eq=False)
class Handout:
    """One notebook of an assignment."""

    assignment: str
    name: str
    release: NotebookNode
    source: NotebookNode
    full_text: dict[str, str]  # by cell ID, with the hidden tests

    @cached_property
    def cells(self) -> dict[str, NotebookNode]:
        """The answers, tests and read-only cells of the student version, in order."""
        return {
            name: cell for cell in self.release.cells if (name := grade_id(cell)) in self.full_text and name
        }

    @property
    def solution(self) -> list[str]:
        """The code in the source that a student may change: the answers, and cells that are not read-only."""
        cells = [cell for cell in self.source.cells if SOURCE_ONLY not in cell.metadata.get("tags", [])]
        cells = [cell for cell in cells if cell.get("id") != "find-nnlib"]
        return [c.source for c in cells if c.cell_type == "code" and not utils.is_locked(c)]


@dataclass
class Assignment:
    name: str
    max_score: float
    handouts: list[Handout]
    files: dict[Path, bytes]
    held_out: bytes  # a project's rows, with their labels
    fingerprint: str  # changes with anything of the instructor's that could change a mark
    edited: bool  # whether the source's tests or marks have changed since they were released


def released(course: Course) -> list[Assignment]:
    with course.gradebook() as gradebook:
        known = {assignment.name: assignment for assignment in gradebook.assignments}
        return [
            _assignment(course, known[path.name]) for path in entries(course.source) if path.name in known
        ]


def _assignment(course: Course, entry: api.Assignment) -> Assignment:
    handouts, edited = [], False
    files = course.supporting_files(entry.name)
    is_project = (course.private / entry.name / PROJECT_FILE).exists()
    held_out = (course.private / entry.name / HELD_OUT_FILE).read_bytes() if is_project else b""
    facts: list[object] = [str(entry.duedate), [(str(name), digest(data)) for name, data in files.items()]]
    for notebook in sorted(entry.notebooks, key=lambda notebook: notebook.name):
        marks = {cell.name: cell.max_score for cell in [*notebook.grade_cells, *notebook.task_cells]}
        if not marks:
            continue
        file = Path(entry.name, f"{notebook.name}.ipynb")
        if not (course.release / file).exists():
            raise ValueError(f"{course.release / file} is missing. Run `nnlib assign` to make it again.")
        full_text = {cell.name: cell.source for cell in notebook.source_cells}
        source = read_source(course.source / file) if (course.source / file).exists() else v4.new_notebook()
        handouts.append(
            Handout(entry.name, notebook.name, read_source(course.release / file), source, full_text)
        )
        facts += [notebook.name, full_text, marks]
        edited |= _differs(source.cells, full_text, marks)
    fingerprint = digest(json.dumps(facts, sort_keys=True).encode() + held_out)
    return Assignment(entry.name, entry.max_score, handouts, files, held_out, fingerprint, edited)


def _differs(cells: list[NotebookNode], full_text: dict[str, str], marks: dict[str, float]) -> bool:
    graded = [cell for cell in cells if utils.is_grade(cell) or utils.is_task(cell)]
    if {grade_id(cell): cell.metadata.nbgrader.get("points") for cell in graded} != marks:
        return True
    # nbgrader rewrites a cell that asks for an AUTOTEST, so that one cannot be compared.
    fixed = [cell for cell in cells if utils.is_locked(cell) and "AUTOTEST" not in cell.source]
    return any(cell.source != full_text.get(grade_id(cell) or "") for cell in fixed)
