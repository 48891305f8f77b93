"""What the site's buttons do. This runs in the reader's browser, called by docs/_static/live/worker.js.

It stands in for the notebook round an exercise's cell, and leaves all judging to `nnlib.exercises`.
"""

import ast
import io
import json
import linecache
import os
import re
import traceback
from contextlib import redirect_stderr, redirect_stdout
from itertools import count, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import nnlib
from nnlib.exercises import Coding, catalogue, check, export, find, hint, solution, use

Reply = dict[str, str]
_MOST_PRINTED = 4000
_runs = count(1)
# A note names what to type in a notebook. Here there are buttons for it.
_BUTTONS = {
    r"Run <code>hint\([^<]*\)</code>": "Press <b>Hint</b>",
    r"<code>hint(\([^<]*\))?</code>": "<b>Hint</b>",
    r"<code>solution\([^<]*\)</code>": "<b>Solution</b>",
    r"run (this|the) cell again": "press <b>Check</b> again",
}


class _Printed(io.StringIO):
    """Keeps the start of what is printed, so that printing in an endless loop cannot fill the memory."""

    def write(self, text: str) -> int:
        room = _MOST_PRINTED - self.tell()
        if room >= 0:
            super().write(text if len(text) <= room else f"{text[:room]}\n(and more)")
        return len(text)


def _shown(note: Any) -> Reply:
    html = note._repr_html_()
    for words, button in _BUTTONS.items():
        html = re.sub(words, button, html)
    return {"html": html, "status": getattr(note, "status", "")}


def _run(source: str, names: dict[str, Any]) -> None:
    # The source is on record as a notebook's is, so that a verdict can quote a line and an answer be saved.
    file = f"<answer {next(_runs)}>"
    linecache.cache[file] = len(source), None, f"{source}\n".splitlines(keepends=True), file
    exec(compile(source, file, "exec"), names)


def _ready_for(name: str, source: str) -> dict[str, Any]:
    """The names that the lesson would have made by now, as far as `source` asks for them."""
    exercise = find(name)
    given, uses = (exercise.given, exercise.uses) if isinstance(exercise, Coding) else ("", ())
    earlier = takewhile(lambda e: e.name != name, (e for lesson in catalogue().values() for e in lesson))
    functions = {
        spelling: other.name
        for other in [*earlier, *map(find, uses)]
        if isinstance(other, Coding) and not other.needs
        for spelling in (other.definition.name, other.my_name)
    }
    nodes = [node for text in (given, source) for node in ast.walk(ast.parse(text, "<answer>"))]
    wanted = {
        node.func.id for node in nodes if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
    }
    wanted |= {node.id for node in nodes if isinstance(node, ast.Name) and functions.get(node.id) in uses}
    names = {"__name__": "__main__", "np": np, "nnlib": nnlib, "check": check, "use": use}
    names |= {"sigmoid": nnlib.sigmoid, "sigmoid_slope": nnlib.sigmoid_slope}
    with redirect_stdout(io.StringIO()):
        names |= {spelling: use(functions[spelling]) for spelling in wanted & functions.keys()}
    _run(given, names)
    return names


def _stopped(error: BaseException) -> str:
    text = re.sub(r'  File "<answer.*>", line', "Line", "".join(traceback.format_exception_only(error)))
    if isinstance(error, NameError):
        text += "The lesson's own variables are not here. Make in the box whatever your answer needs."
    theirs = [at for at in traceback.extract_tb(error.__traceback__) if at.filename.startswith("<answer")]
    return f"Line {theirs[-1].lineno}: {theirs[-1].line}\n{text}" if theirs else text


def _check(name: str, source: str) -> Reply:
    exercise = find(name)
    mine = exercise.my_name if isinstance(exercise, Coding) else "my_answer"
    as_in_the_lessons = np.printoptions(precision=4, suppress=True, legacy="1.25")
    with redirect_stdout(_Printed()) as printed, redirect_stderr(printed), as_in_the_lessons:
        try:
            names = _ready_for(name, source)
            _run(source, names)
        except (Exception, SystemExit) as error:
            reply = {"error": _stopped(error)}
        else:
            missing = {"error": f"Keep the name {mine}, since that is what gets checked."}
            reply = _shown(check(name, names[mine])) if mine in names else missing
    return reply | {"printed": printed.getvalue()}


def _export() -> Reply:
    with TemporaryDirectory() as folder:
        path = Path(folder, "my_network.py")
        return _shown(export(path)) | {"file": path.read_text(encoding="utf-8")}


def press(button: str, name: str, source: str, answers: str) -> str:
    """Do what a button asks. `answers` is the text of the reader's file of answers, which the page keeps.

    Returns JSON: `html` and `status`, or `error`; `printed`; `file`; and `added`, the file's new lines.
    """
    file = Path(os.environ["NNLIB_ANSWERS"], "my_answers.jsonl")
    file.write_bytes(answers.encode())
    if button == "check":
        reply = _check(name, source)
    else:
        reply = (
            _export() if button == "export" else _shown({"hint": hint, "solution": solution}[button](name))
        )
    return json.dumps(reply | {"added": file.read_bytes().decode().removeprefix(answers)})
