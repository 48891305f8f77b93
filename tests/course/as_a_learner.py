"""Takes a lesson as a learner would: in a folder of their own, in a fresh kernel, with their own answers."""

import ast
import os
import re
from dataclasses import dataclass

import nbformat
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient

from nnlib.exercises import find
from tools.refresh import NOTEBOOKS

_CALLED = 'vars(__import__("builtins")).setdefault("answers_called", set())'
_REPORT = f"print(*{_CALLED}); {_CALLED}.clear()"


@dataclass
class Ran:
    """One code cell of the lesson."""

    cell: nbformat.NotebookNode
    stored: str  # what it shows in the repository's copy
    shown: str  # what it showed this learner
    called: set[str]  # the exercises whose answers by this learner it called, directly or not


def _text(cell):
    """A cell's output, figures by their summary, without the lines that say whose functions are in use."""
    parts = [output.get("text") or output.data.get("text/plain", "") + "\n" for output in cell.outputs]
    return re.sub(r"^Using (your own|the worked) .*\n", "", "".join(parts), flags=re.MULTILINE)


def _marked(name, source):
    """The answer, with a first statement that notes each call. The note travels with the saved source."""
    tree = ast.parse(source)
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and node.name == find(name).my_name:
            node.body.insert(0, ast.parse(f"{_CALLED}.add({name!r})").body[0])
    return ast.unparse(tree)


def take_lesson(number, folder, answers, edit=str):
    """Run lesson `number` in `folder`, where right answers are kept for later lessons. Returns [Ran, ...].

    `answers` maps an exercise's name to the source that defines `my_forward`, say, and any helpers, or to
    "my_answer = 51". Each must be judged correct. An exercise without an answer is left as it is.
    `edit` can change each cell's source.
    """
    (path,) = NOTEBOOKS.glob(f"{number:0>2}_*.ipynb")
    notebook = nbformat.read(path, as_version=4)
    cells = [
        c for c in notebook.cells if c.cell_type == "code" and "widget" not in c.metadata.get("tags", [])
    ]
    stored = [_text(cell) for cell in cells]
    for cell in cells:
        cell.source = edit(cell.source)
    answered = [cell for cell in cells if cell.id.endswith("-stub") and cell.metadata.exercise in answers]
    for cell in answered:
        name = cell.metadata.exercise
        *fetching, call = [line for line in cell.source.splitlines() if re.match(r"\w+ = use|check", line)]
        cell.source = "\n".join([*fetching, _marked(name, answers[name]), call])
    reports = [nbformat.v4.new_code_cell(_REPORT) for _ in cells]
    notebook.cells = [cell for pair in zip(cells, reports) for cell in pair]

    # With no folders to search, the kernel is this very Python.
    kernel = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(notebook, km=kernel, timeout=900, resources={"metadata": {"path": str(folder)}})
    environment = {name: value for name, value in os.environ.items() if name != "NNLIB_ANSWERS"}
    client.execute(cleanup_kc=True, env=environment)

    for cell in answered:
        assert "✓ Correct" in _text(cell), f"{cell.metadata.exercise}: {_text(cell)}"
    return [
        Ran(cell, before, _text(cell), set(_text(report).split()))
        for cell, before, report in zip(cells, stored, reports)
    ]


def differences(run):
    """(source, stored, shown) for each compared cell, exercises aside, that showed something else."""
    return [
        (ran.cell.source, ran.stored, ran.shown)
        for ran in run
        if ran.shown != ran.stored
        and "exercise" not in ran.cell.metadata
        and "nbval-ignore-output" not in ran.cell.metadata.get("tags", [])
    ]


def showing(run, words):
    """The first cell, exercises aside, whose stored output holds these words."""
    return next(ran for ran in run if words in ran.stored and "exercise" not in ran.cell.metadata)
