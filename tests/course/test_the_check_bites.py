"""A changed number, a changed curve, an unrun cell and outdated prose must each be noticed."""

import json
import re
import shutil
import subprocess
import sys
from base64 import b64encode

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from nnlib import plots
from tools import notebook_text
from tools.prose import loose_quotes
from tools.refresh import NOTEBOOKS, refresh, run
from tools.stored import faults

CELLS = [
    "from nnlib import plots",
    "print(9 / 10)",
    'plots.curves(range(4), [1, 2, 3, 4], title="Up", alt="A line that climbs from one to four, evenly.")',
]


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    path = tmp_path_factory.mktemp("stored") / "lesson.ipynb"
    nbformat.write(new_notebook(cells=[new_code_cell(source) for source in CELLS]), path)
    refresh(path)
    return path


def nbval_report(path, *options):
    """With the project's own settings, so that this is the check that the lessons get."""
    shutil.copytree(NOTEBOOKS.parent / "tools", path.parent / "tools")
    for name in "pyproject.toml", "conftest.py":
        shutil.copy(NOTEBOOKS.parent / name, path.parent)
    command = [sys.executable, "-m", "pytest", path.name, "-q", "--color=no", *options]
    return subprocess.run(command, cwd=path.parent, capture_output=True, text=True).stdout


@pytest.mark.slow
def test_a_second_run_notices_a_reused_name_a_change_in_place_and_a_broken_challenge(tmp_path):
    sources = ["size = 1", "size", "size = 2", "pixels = [16]", "pixels[0] /= 16\npixels"]
    path = tmp_path / "02_neuron.ipynb"  # whose challenge needs names that these cells lack
    notebook = new_notebook(cells=[new_code_cell(source) for source in sources])
    run(notebook, tmp_path)
    nbformat.write(notebook, path)
    failed = re.findall(r"FAILED 02_neuron.ipynb::(Challenge|Cell \d again)", nbval_report(path, "--again"))
    assert failed == ["Challenge", "Cell 4 again", "Cell 1 again"]


@pytest.mark.slow
def test_nbval_fails_a_changed_number_or_curve_and_a_bad_magic_but_not_other_picture_bytes(stored, tmp_path):
    notebook = nbformat.read(stored, as_version=4)
    *_, number, curve = notebook.cells
    assert set(curve.outputs[0].data) == {"text/plain", "image/png"}
    curve.outputs[0].data["image/png"] = b64encode(plots.bars({"another picture": 1}).png()).decode()
    changes = [(number, "9 / 10", "8 / 10"), (curve, "[1, 2, 3, 4], title", "[1, 2.01, 3, 4], title")]
    for cell, old, new in changes:
        notebook.cells.append(
            new_code_cell(cell.source.replace(old, new), outputs=cell.outputs, execution_count=9)
        )
    exempt = {"tags": ["nbval-ignore-output", "timing"]}
    for source in "%timeti sum(range(9))", "%time sum(range(9))":
        notebook.cells.append(new_code_cell(source, metadata=exempt, execution_count=9))
    nbformat.write(notebook, tmp_path / "lesson.ipynb")
    report = nbval_report(tmp_path / "lesson.ipynb")
    assert report.startswith("...FFF.") and "`%timeti` not found" in report, report
    (pictures,) = (tmp_path / "build" / "figures").iterdir()
    assert pictures.name == "lesson-cell-4.png" and str(pictures) in report


def test_the_text_for_git_has_sources_and_outputs_but_no_picture(stored):
    text = "\n".join(notebook_text.lines(json.loads(stored.read_bytes())))
    assert "print(9 / 10)\n> 0.9" in text and "> title: 'Up'" in text
    assert len(text) < 2000 < stored.stat().st_size


def test_a_cell_that_was_never_run_is_a_fault(stored):
    notebook = nbformat.read(stored, as_version=4)
    assert list(faults(notebook)) == []
    notebook.cells.append(new_code_cell("print(1)"))
    assert "never run" in next(faults(notebook))


@pytest.mark.parametrize(
    "cell",
    [
        new_code_cell("1", metadata={"tags": ["nbval-ignore-output"]}),
        new_code_cell("1", metadata={"tags": ["nbval-skip"]}),
        new_code_cell("# NBVAL_IGNORE_OUTPUT"),
        new_code_cell("1", outputs=[new_output("display_data", {"image/png": "AAAA"})]),
        new_code_cell("1", outputs=[new_output("display_data", {"text/plain": "Figure: \ntitle: 'A'"})]),
    ],
)
def test_other_ways_around_nbval_are_faults(cell):
    cell.execution_count = 1
    assert len(list(faults(new_notebook(cells=[cell])))) == 1


def test_a_second_refresh_changes_nothing(stored, tmp_path):
    again = shutil.copy(stored, tmp_path / "again.ipynb")
    refresh(again)
    assert again.read_bytes() == stored.read_bytes()


def quotes(text, printed, **metadata):
    code = new_code_cell("f(0.3)", outputs=[new_output("stream", text=printed)])
    earlier = new_code_cell("g()", outputs=[new_output("stream", text="77")])
    return list(loose_quotes(new_notebook(cells=[earlier, code, new_markdown_cell(text, metadata=metadata)])))


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("It gets 9 of 10.", "9 of 10 correct", "8 of 10 correct, 9 wrong"),
        ("About 83% on average", "0.8312", "0.8412"),
        ("It is **83.1%** now", "mean 83.12%", "mean 83.22%"),
        ("**1,680** at most", "1680.0", "1681.0"),
        ("a slope of −0.25", "[-0.25]", "[0.25]"),
        ("**77** rows", "77", "78"),
    ],
)
def test_a_quoted_result_must_be_in_the_output(text, right, wrong):
    assert quotes(text, right) == []
    assert quotes(text, wrong) != []


def test_settings_and_given_numbers_need_no_output():
    assert quotes("A rate of 0.3, in lesson 04, with 95% sure.", "", given=["95%"]) == []
