"""A student's feedback page. nbgrader's own needs a network, and renders the student's text as HTML."""

from pathlib import Path
from typing import Any

import jinja2
from nbformat import NotebookNode
from nbgrader import api, utils

from nnteach._assignments import Handout, grade_id, read_source
from nnteach._course import Course, write_file
from nnteach._hidden_tests import COLOUR_CODE, HideTests
from nnteach._markdown import as_html, pictures_in
from nnteach._marks import Result, gradebook_entry
from nnteach._restore_cells import QUOTED
from nnteach._submissions import RECEIPTS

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
            cells = _cells(
                notebook,
                handout,
                graded.parent,
                next(nb for nb in entry.notebooks if nb.name == handout.name),
            )
        page = _TEMPLATE.render(result=result, handout=handout.name, cells=cells)
        write_file(course.feedback / place / f"{handout.name}.html", page.encode(errors="replace"))
    for name in RECEIPTS:
        if (course.autograded / place / name).exists():
            write_file(course.feedback / place / name, (course.autograded / place / name).read_bytes())


def _cells(
    notebook: NotebookNode, handout: Handout, folder: Path, marked: api.SubmittedNotebook
) -> list[dict[str, Any]]:
    grades = {grade.name: grade for grade in marked.grades}
    comments = {comment.name: comment.comment for comment in marked.comments}
    given = {cell.source for cell in handout.release.cells if cell.cell_type == "markdown"}
    cells = []
    for cell in notebook.cells:
        name = grade_id(cell)
        if cell.source in given and name not in grades:
            continue
        kind = "Test" if utils.is_grade(cell) else "Given" if name else "Your cell"
        outputs, text = cell.get("outputs", []), cell.source.partition(QUOTED)[0]
        cells.append(
            {
                "kind": "Your answer" if utils.is_solution(cell) else "Task" if utils.is_task(cell) else kind,
                "name": name,
                "source": cell.source,
                "html": as_html(text, cell.get("attachments", {}), folder)
                if cell.cell_type == "markdown"
                else None,
                "grade": grades.get(name),
                "comment": as_html(comments.get(name) or "", {}, folder, lines=True),
                "printed": COLOUR_CODE.sub("", "".join(map(_text, outputs))),
                "pictures": [
                    picture for output in outputs for picture in pictures_in(output.get("data", {}))
                ],
                "error": "\n".join(out.traceback[0] for out in outputs if out.output_type == "error"),
            }
        )
    return cells


def _text(output: NotebookNode) -> str:
    if "data" in output:
        # The text form of one of the course's figures is its description, then a summary for nbval.
        text = output.data.get("text/plain", "")
        return (text.partition("\n")[0] if text.startswith("Figure: ") else text) + "\n"
    return output.get("text", "")
