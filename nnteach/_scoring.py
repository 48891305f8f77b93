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
from nnteach._name_clashes import SUFFIX, names_read, names_set
from nnteach._project import HELD_OUT_FILE

_PLAIN = {*TROUBLES, "NameError"}
_SEND = """with open(get_ipython().starting_dir + "/{name}.json", "w") as file{suffix}:
    __import__("json").dump(__import__("numpy").asarray({value}).tolist(), file{suffix}, default=str)
"""
_VALUES = {
    "final_predict": "final_predict(read_rows(__import__('io').StringIO({rows!r}))[0])",
    "promise": "promise",
}
_RECEIVE = """import json, numpy, pathlib
final_predict = lambda rows: numpy.array(json.loads(pathlib.Path("final_predict.json").read_text()))
promise = json.loads(pathlib.Path("promise.json").read_text())"""


def _scoring_cells(cells: list[NotebookNode]) -> list[int]:
    """The places of the instructor's cells that name the held-out file, or use what such a cell has set."""
    places, secret, given = list[int](), set[str](), set(_VALUES)
    for place, cell in enumerate(cells):
        if cell.cell_type == "code" and utils.is_locked(cell):
            sets = names_set([cell.source]).keys()
            needs = names_read([cell.source]) - sets - given
            if HELD_OUT_FILE in cell.source or needs & secret:
                places.append(place)
                secret |= sets
            elif not utils.is_grade(cell):
                given |= sets
    return places


def check_project(handout: Handout) -> None:
    """Refuse scoring cells that would fail for every student."""
    cells = handout.source.cells
    apart = [cell.source for cell in _run_apart(cells)]
    absent = names_set(cell.source for cell in cells).keys() - names_set([_RECEIVE, *apart]).keys()
    if missing := names_read(cells[place].source for place in _scoring_cells(cells)) & absent:
        raise ValueError(
            f"the cells of {handout.assignment} that score on {HELD_OUT_FILE} use {sorted(missing)}. They "
            "run apart from the student's code, with final_predict and promise alone. Change that."
        )


def _run_apart(cells: list[NotebookNode]) -> list[NotebookNode]:
    """The scoring cells, and the given code that they may need."""
    given = [place for place, cell in enumerate(cells) if utils.is_locked(cell) and not utils.is_grade(cell)]
    return [cells[place] for place in sorted({*given, *_scoring_cells(cells)})]


def run(
    course: Course, assignment: Assignment, handout: Handout, notebook: NotebookNode, files: dict[Path, bytes]
) -> dict[Path, bytes]:
    """Give a notebook its outputs. `files` are the student's. Returns the pictures that it saved."""
    if not assignment.held_out:
        return execute(course, notebook, files | assignment.files, handout.solution)
    table = pd.read_csv(io.BytesIO(assignment.held_out), dtype=str, keep_default_na=False)
    rows = table.assign(**{table.columns[-1]: "?"}).to_csv(index=False)
    cells, places, unsent = deepcopy(notebook.cells), _scoring_cells(notebook.cells), dict(_VALUES)
    for place in places:
        notebook.cells[place].source = "".join(
            _SEND.format(name=name, value=unsent.pop(name).format(rows=rows), suffix=SUFFIX)
            for name in sorted(names_read([cells[place].source]) & unsent.keys())
        )
    made = execute(course, notebook, files | assignment.files, handout.solution)

    sent = {path: made.pop(path) for path in [Path(f"{name}.json") for name in _VALUES] if path in made}
    scorer = v4.new_notebook()
    scorer.cells = [v4.new_code_cell(_RECEIVE), *_run_apart(cells)]
    execute(course, scorer, sent | assignment.files | {Path(HELD_OUT_FILE): assignment.held_out}, [_RECEIVE])
    for place in places:
        failures = [output for output in notebook.cells[place].outputs if output.output_type == "error"]
        for failure in failures:  # Its own words could quote the rows.
            failure.evalue = failure.evalue if failure.ename in _PLAIN else "it failed on the held-out rows."
        # The scorer's tracebacks number other cells than the student's.
        outputs = [error_output(o.ename, o.evalue) if "ename" in o else o for o in cells[place].outputs]
        notebook.cells[place].update(source=cells[place].source, outputs=failures or outputs)
    return made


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
