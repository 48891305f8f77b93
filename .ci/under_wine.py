"""What .ci/wine tries once the course is set up. Each runs in a folder that is not the course's."""

import csv
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

ANSWER = """\
from nnlib.exercises import check

def my_step(position, slopes, learning_rate):
    {}

verdict = check("neuron.step", my_step)
print(verdict.status, verdict.message)
"""
USE = 'from nnlib.exercises import use\nprint(use("neuron.step").__name__)'


def printed(folder: Path, *sources: str) -> list[str]:
    notebook = new_notebook(cells=[new_code_cell(source) for source in sources])
    NotebookClient(notebook, timeout=180, resources={"metadata": {"path": folder}}).execute()
    return ["".join(output.get("text", "") for output in cell.outputs) for cell in notebook.cells]


def test_a_wrong_an_endless_and_a_right_answer_which_is_kept(tmp_path, monkeypatch):
    folder = tmp_path / "leçons de Łukasz"
    folder.mkdir()
    monkeypatch.setenv("NNLIB_ANSWERS", str(folder))
    bodies = [
        "return position + learning_rate * slopes",
        "while True: pass",
        "return position - slopes * learning_rate  # Łódź, à gauche",
    ]
    wrong, endless, right = printed(folder, *map(ANSWER.format, bodies))
    assert wrong.startswith("incorrect") and "stopped" not in wrong and "brought down" not in wrong
    assert endless.startswith("incorrect") and "still running" in endless
    assert right.startswith("correct")
    assert any("Łódź, à gauche" in path.read_text("utf-8") for path in folder.rglob("*.py"))
    assert "Using your" in printed(folder, USE)[0]


def test_a_submission_is_graded(tmp_path):
    command, course = shutil.which("nnlib", path=Path(sys.executable).parent), tmp_path / "cours d'été"
    subprocess.run([command, "assign", course], cwd=tmp_path, check=True)
    solved = nbformat.read(course / "source/a1_neuron/a1_neuron.ipynb", as_version=4)
    (course / "submitted/zoë/a1_neuron").mkdir(parents=True)
    nbformat.write(solved, course / "submitted/zoë/a1_neuron/a1_neuron.ipynb")
    # Windows has no sandbox, and the submission is our own solution.
    subprocess.run([command, "grade", course, "--unconfined"], cwd=tmp_path, check=True)
    with (course / "grades.csv").open(encoding="utf-8-sig") as file:
        (row,) = [row for row in csv.reader(file) if "a1_neuron" in row]
    assert "zoë" in row and "16" in row, row
