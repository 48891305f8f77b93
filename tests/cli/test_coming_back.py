"""What `python run.py lab` does for someone who returns. tests/browser has the whole of it in JupyterLab."""

import os
import runpy
from types import SimpleNamespace

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from nnlib.exercises import check
from tools.lab import HERE, last_cell_run, last_worked_on


def save(path, when, count):
    nbformat.write(new_notebook(cells=[new_code_cell("1", execution_count=count)]), path)
    os.utime(path, (when, when))


def test_the_lesson_last_run_is_opened_and_not_one_just_copied(tmp_path, monkeypatch):
    save(tmp_path / "09_just_copied.ipynb", 4000, None)
    (tmp_path / "10_damaged.ipynb").write_text("{")
    assert last_worked_on(tmp_path) is None
    monkeypatch.setenv("NNLIB_ANSWERS", str(tmp_path))
    check("scaling.outside", 7)
    assert last_worked_on(tmp_path) == "01_scaling.ipynb"
    save(tmp_path / "04_iris.ipynb", 1000, 1)
    save(tmp_path / "03_backprop_newer.ipynb", 2000, 1)
    assert last_worked_on(tmp_path) == "03_backprop_newer.ipynb"
    save(tmp_path / "08b_softmax.ipynb", 3000, 1)
    assert last_worked_on(tmp_path) == "08b_softmax.ipynb"


@pytest.mark.parametrize("timed, last", [(True, "today"), (False, "yesterday")])
def test_the_cell_run_last_is_found_by_its_time_or_else_its_count(timed, last, tmp_path):
    cells = [new_code_cell("1", id="never")]
    for name, count, day in (
        ("today", 2, "2026-03-02"),
        ("yesterday", 40, "2026-03-01"),
        ("early", 1, "2026-02-01"),
    ):
        metadata = {"execution": {"iopub.execute_input": f"{day}T10:00:00Z"}} if timed else {}
        cells.append(new_code_cell("1", id=name, execution_count=count, metadata=metadata))
    nbformat.write(new_notebook(cells=cells), tmp_path / "lesson.ipynb")
    assert last_cell_run(tmp_path / "lesson.ipynb") == last


@pytest.mark.parametrize(
    "name, cured", [("check", True), ("chekc", False), ("later", False), ("words", False)]
)
def test_a_name_error_gets_the_cure_only_if_a_cell_above_makes_the_name(
    name, cured, tmp_path, monkeypatch, capsys
):
    above = [
        new_markdown_cell("words = 1"),
        new_code_cell("%ls"),
        new_code_cell("from a import check\nchekc"),
    ]
    cells = [*above, new_code_cell(name, id="this"), new_code_cell("later = 1")]
    nbformat.write(new_notebook(cells=cells), tmp_path / "lesson.ipynb")
    monkeypatch.setenv("JPY_SESSION_NAME", str(tmp_path / "lesson.ipynb"))
    hooks = {}
    shell = SimpleNamespace(events=SimpleNamespace(register=hooks.__setitem__))
    monkeypatch.setattr("IPython.get_ipython", lambda: shell)
    runpy.run_path(HERE / "kernel_start.py")
    hooks["post_run_cell"](
        SimpleNamespace(error_in_exec=NameError(name=name), info=SimpleNamespace(cell_id="this"))
    )
    assert ("Run All Above" in capsys.readouterr().out) == cured
