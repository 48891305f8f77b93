"""After a whole lesson, its challenge's worked answer runs, and any cell run again gives what it gave."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from nnlib.exercises import Challenge, catalogue
from tools.refresh import NOTEBOOKS, run
from tools.stored import exempt_cells

# A figure's text form sums up its data, so there is no need to draw it.
TEXT_ONLY = 'get_ipython().display_formatter.active_types = ["text/plain"]'


def text(cell):
    return "".join(output.get("text") or output.data.get("text/plain", "") for output in cell.outputs)


def faults(lesson, challenge, folder):
    code = [cell for cell in lesson.cells if cell.cell_type == "code"]
    first = [new_code_cell(cell.source) for cell in code]
    compared = [ran for ran, cell in zip(first, code) if cell not in exempt_cells(lesson)]
    # Backwards, or each cell would find the names that it needs freshly set by the cell before.
    again = [new_code_cell(cell.source) for cell in reversed(compared)]
    worked = new_code_cell(f"exec({challenge!r}, dict(globals()))")
    run(new_notebook(cells=[new_code_cell(TEXT_ONLY), *first, worked, *again]), folder)
    if any(output.get("name") == "stderr" for output in worked.outputs):
        yield f"the challenge warns:\n{text(worked)}"
    for before, after in zip(reversed(compared), again):
        if text(before) != text(after):
            yield f"{before.source}\n--- gave\n{text(before)}\n--- and then\n{text(after)}"


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_the_challenge_runs_and_every_cell_gives_the_same_again(path, tmp_path):
    (challenge,) = [exercise for exercise in catalogue()[path.stem] if isinstance(exercise, Challenge)]
    found = list(faults(nbformat.read(path, as_version=4), challenge.solution, tmp_path))
    assert not found, "\n\n=====\n".join(found)


@pytest.mark.slow
def test_a_reused_name_and_a_change_in_place_are_both_noticed(tmp_path):
    sources = ["size = 1", "size", "size = 2", "pixels = [16]", "pixels[0] /= 16\npixels"]
    found = faults(new_notebook(cells=[new_code_cell(source) for source in sources]), "pass", tmp_path)
    assert [fault.partition("\n--- gave")[0] for fault in found] == [sources[4], sources[1]]
