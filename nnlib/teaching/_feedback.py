"""A student's feedback page. nbgrader's own needs a network, and renders the student's text as HTML."""

import re
from pathlib import Path
from typing import Any

import jinja2
from nbformat import NotebookNode
from nbgrader import api, utils

from nnlib.teaching._assignments import Handout, grade_id, read_source
from nnlib.teaching._course import Course, write_file
from nnlib.teaching._hidden_tests import HideTests
from nnlib.teaching._marks import Result, gradebook_entry

_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_EMBEDDED_PNG = re.compile(r"data:image/png;base64,([A-Za-z0-9+/=]+)")
# `nbgrader release_feedback` finds the submission that a page belongs to by these.
_RECEIPTS = ("timestamp.txt", "submission_secret.txt")


_TEMPLATE = jinja2.Template(
    Path(__file__).with_name("feedback.html").read_text(encoding="utf-8"), autoescape=True, trim_blocks=True
)


def write_feedback(course: Course, gradebook: api.Gradebook, result: Result) -> None:
    place = Path(result.student, result.assignment.name)
    entry = gradebook_entry(gradebook, result.student, result.assignment)
    for handout in result.assignment.handouts:
        graded, cells = course.autograded / place / f"{handout.name}.ipynb", []
        if entry and graded.exists():
            notebook = course.apply([HideTests], read_source(graded), graded)
            cells = _cells(notebook, handout, next(nb for nb in entry.notebooks if nb.name == handout.name))
        page = _TEMPLATE.render(result=result, handout=handout.name, cells=cells)
        write_file(course.feedback / place / f"{handout.name}.html", page.encode(errors="replace"))
    for name in _RECEIPTS:
        if (course.autograded / place / name).exists():
            write_file(course.feedback / place / name, (course.autograded / place / name).read_bytes())


def _cells(notebook: NotebookNode, handout: Handout, marked: api.SubmittedNotebook) -> list[dict[str, Any]]:
    grades = {grade.name: grade for grade in marked.grades}
    comments = {comment.name: comment.comment for comment in marked.comments}
    prose = {cell.source for cell in handout.release.cells if cell.cell_type == "markdown"}
    cells = []
    for cell in notebook.cells:
        name = grade_id(cell)
        if cell.source in prose and name not in grades:
            continue
        kind = "Test" if utils.is_grade(cell) else "Given" if name else "Your cell"
        outputs = cell.get("outputs", [])
        cells.append(
            {
                "kind": "Your answer" if utils.is_solution(cell) else "Task" if utils.is_task(cell) else kind,
                "name": name,
                "source": cell.source,
                "grade": grades.get(name),
                "comment": comments.get(name),
                "printed": _COLOUR_CODE.sub("", "".join(map(_text, outputs))),
                "pictures": [picture for output in outputs for picture in _pictures(output)],
                "error": "\n".join(out.traceback[0] for out in outputs if out.output_type == "error"),
            }
        )
    return cells


def _pictures(output: NotebookNode) -> list[str]:
    """The course's figures come as HTML. We take the picture out of it, and trust none of the markup."""
    data = output.get("data", {})
    return [data["image/png"]] if "image/png" in data else _EMBEDDED_PNG.findall(data.get("text/html", ""))


def _text(output: NotebookNode) -> str:
    if "data" in output:
        # The text form of one of the course's figures is its description, then a summary for nbval.
        text = output.data.get("text/plain", "")
        return (text.partition("\n")[0] if text.startswith("Figure: ") else text) + "\n"
    return output.get("text", "")
