"""Running a submission, and scoring a project so that the held-out labels never meet the student's code.

The instructor's cells that need the held-out file run in a Python of their own. From the student's, only the
answers of `final_predict` for the held-out rows and the value of `promise` reach them, as JSON.
"""

import io
from copy import deepcopy
from pathlib import Path
from typing import Any

import pandas as pd
from nbformat import NotebookNode, v4
from nbgrader import utils
from nbgrader.preprocessors import NbGraderPreprocessor

from nnteach._assignments import Assignment, Handout, released
from nnteach._course import Course, files_under
from nnteach._execute import TROUBLES, check_confinement, error_output, execute
from nnteach._name_clashes import names_read, names_set
from nnteach._project import HELD_OUT_FILE

_PLAIN = {*TROUBLES, "NameError"}
_SEND = """with open(get_ipython().starting_dir + "/{name}.json", "w") as _file:
    __import__("json").dump(__import__("numpy").asarray({value}).tolist(), _file, default=str)"""
_VALUES = {
    "final_predict": "final_predict(read_rows(__import__('io').StringIO({rows!r}))[0])",
    "promise": "promise",
}
_RECEIVE = """import json, numpy, pathlib
final_predict = lambda rows: numpy.array(json.loads(pathlib.Path("final_predict.json").read_text()))
promise = json.loads(pathlib.Path("promise.json").read_text())"""


def _scoring_cells(cells: list[NotebookNode]) -> list[int]:
    """The places of the instructor's cells that name the held-out file, or use what such a cell has set."""
    places, secret, known = list[int](), set[str](), set(_VALUES)
    for place, cell in enumerate(cells):
        if cell.cell_type != "code" or not utils.is_locked(cell):
            continue
        if (
            HELD_OUT_FILE in cell.source
            or (names_read([cell.source]) - names_set([cell.source]).keys()) & secret
        ):
            places.append(place)
            secret |= names_set([cell.source]).keys() - known
        elif not utils.is_grade(cell):
            known |= names_set([cell.source]).keys()
    return places


def check_project(handout: Handout) -> None:
    """Refuse scoring cells that would fail for every student."""
    cells = handout.source.cells
    scoring = [cells[place].source for place in _scoring_cells(cells)]
    given = [
        c.source for c in cells if c.cell_type == "code" and utils.is_locked(c) and not utils.is_grade(c)
    ]
    absent = (
        names_set(cell.source for cell in cells).keys() - names_set(scoring + given).keys() - _VALUES.keys()
    )
    if missing := names_read(scoring) & absent:
        raise ValueError(
            f"the cells of {handout.assignment} that score on {HELD_OUT_FILE} use {sorted(missing)}. They "
            "run apart from the student's code, with final_predict and promise alone. Change that."
        )


def run(
    course: Course, assignment: Assignment, handout: Handout, notebook: NotebookNode, files: dict[Path, bytes]
) -> dict[Path, bytes]:
    """Give a notebook its outputs. `files` are the student's. Returns the pictures that it saved."""
    places = _scoring_cells(notebook.cells) if assignment.held_out else []
    scorer, unsent = deepcopy(notebook), dict(_VALUES)
    for place in places:
        table = pd.read_csv(io.BytesIO(assignment.held_out), dtype=str, keep_default_na=False)
        rows = table.assign(**{table.columns[-1]: "?"}).to_csv(index=False)
        wanted = sorted(names_read([notebook.cells[place].source]) & unsent.keys())
        notebook.cells[place].source = "\n".join(
            _SEND.format(name=name, value=unsent.pop(name).format(rows=rows)) for name in wanted
        )
    made = execute(course, notebook, files | assignment.files, handout.solution)
    if places:
        given = [
            c for p, c in enumerate(scorer.cells) if p in places or utils.is_locked(c) > utils.is_grade(c)
        ]
        sent = {path: data for path, data in made.items() if path.suffix == ".json" and path.stem in _VALUES}
        trusted = sent | assignment.files | {Path(HELD_OUT_FILE): assignment.held_out}
        (apart := v4.new_notebook()).cells = [v4.new_code_cell(_RECEIVE), *given]
        execute(course, apart, trusted, [_RECEIVE])
    for place in places:
        failures = [output for output in notebook.cells[place].outputs if output.output_type == "error"]
        for failure in failures:  # Its own words could quote the rows.
            failure.evalue = failure.evalue if failure.ename in _PLAIN else "it failed on the held-out rows."
        notebook.cells[place] = cell = scorer.cells[place]
        cell.outputs = failures or [
            error_output(out.ename, out.evalue) if out.output_type == "error" else out for out in cell.outputs
        ]
        cell.execution_count = None
    return {path: data for path, data in made.items() if path.suffix != ".json"}


class RunConfined(NbGraderPreprocessor):
    """Takes the place of Execute in `nbgrader autograde` and behind Formgrader's button."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        folder, names = Path(resources["metadata"]["path"]).resolve(), resources["nbgrader"]
        check_confinement(course := Course(folder.parents[2]))
        (assignment,) = (found for found in released(course) if found.name == names["assignment"])
        (handout,) = (found for found in assignment.handouts if found.name == names["notebook"])
        files = [path for path in files_under(folder) if path.suffix != ".ipynb"]
        run(course, assignment, handout, nb, {path.relative_to(folder): path.read_bytes() for path in files})
        return nb, resources
