"""What the site's buttons do. This runs in the reader's browser, called by docs/_static/live/worker.js.

It stands in for the notebook round an exercise's cell, and leaves all judging to `nnlib.exercises`.
"""

import base64
import io
import json
import linecache
import os
import re
import shutil
import traceback
from contextlib import redirect_stderr, redirect_stdout, suppress
from itertools import count, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from nnlib.exercises import Coding, catalogue, check, export, find, hint, solution, use
from nntutor._course import the_course
from nntutor._folder import read_answer
from nntutor._source import defined_in, names_needed

# For each exercise, the statements above it in its lesson that can be run alone. The site's build writes it.
HANDOUTS = Path(__file__).with_name("handouts.json")
Reply = dict[str, str]
_MOST_PRINTED = 4000
_runs = count(1)
# A note names what to type in a notebook. Here there are buttons for it.
_BUTTONS = {
    r"Run <code>hint\([^<]*\)</code>": "Press <b>Hint</b>",
    r"<code>hint(\([^<]*\))?</code>": "<b>Hint</b>",
    r"<code>solution\([^<]*\)</code>": "<b>Solution</b>",
    r"run (this|the) cell again": "press <b>Check</b> again",
    r"If it comes from an earlier cell, run that cell first": "The lesson's results are not on this page",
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


def _compiled(source: str, on_record: str = "") -> Any:
    # The source is on record as a notebook's is, so that a verdict can quote a line and an answer be saved.
    file, text = f"<answer {next(_runs)}>", on_record or source
    linecache.cache[file] = len(text), None, f"{text}\n".splitlines(keepends=True), file
    return compile(source, file, "exec")


def _ready_for(name: str, source: str) -> tuple[dict[str, Any], list[str]]:
    """The names that the lesson would have made by now, as far as `source` asks for them, and their code."""
    earlier = takewhile(lambda e: e.name != name, (e for lesson in catalogue().values() for e in lesson))
    functions = {
        spelling: other.name
        for other in [*earlier, *map(find, getattr(find(name), "uses", ()))]
        if isinstance(other, Coding) and not other.needs
        for spelling in (other.definition.name, other.my_name)
    }
    handouts = {new: text for text in json.loads(HANDOUTS.read_bytes())[name] for new in defined_in(text)}
    names = {"__name__": "__main__", "check": check, "use": use, **the_course().provided}
    made = []

    def provide(text: str) -> None:
        for needed in [needed for needed in names_needed(text) if needed not in names]:
            if handout := handouts.pop(needed, ""):
                with suppress(Exception):  # It may need a package that the page lacks.
                    provide(handout)
                    exec(_compiled(handout), names)
                    made.append(handout)
            elif needed in functions and needed not in defined_in(source):
                names[needed] = use(functions[needed])

    with redirect_stdout(io.StringIO()):
        provide(source)
    return names, made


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
            names, made = _ready_for(name, source)
            exec(_compiled(source), names)
        except (Exception, SystemExit) as error:
            reply = {"error": _stopped(error)}
        else:
            reply = {"error": f"Keep the name {mine}, since that is what gets checked."}
            if mine in names:
                exec(_compiled(f"_verdict = check({name!r}, {mine})", "\n".join([*made, source])), names)
                reply = _shown(names["_verdict"])
    return reply | {"printed": printed.getvalue()}


def _export() -> Reply:
    with TemporaryDirectory() as folder:
        path = Path(folder, "my_network.py")
        return _shown(export(path)) | {"file": path.read_text(encoding="utf-8")}


def _saved(name: str) -> Reply:
    """The reader's right answer, for the box."""
    exercise = find(name)
    if not isinstance(exercise, Coding):
        return {"source": exercise.solution}
    return {"source": re.sub(r'\A""".*\n\n|\s*# Saved answer.*\s*\Z', "", read_answer(name))}


def _files_in(folder: Path) -> dict[str, str]:
    files = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in files}


def _zipped(folder: Path) -> Reply:
    read_answer("any.name")  # This migrates what an earlier release kept.
    (folder / "my_work").mkdir(exist_ok=True)
    with TemporaryDirectory() as scratch:
        archive = shutil.make_archive(f"{scratch}/my_work", "zip", folder, "my_work")
        return {"zip": base64.b64encode(Path(archive).read_bytes()).decode()}


def press(button: str, name: str, source: str, files: str) -> str:
    """Do what a button asks. `files` is JSON: the text of each file of the reader's, which the page keeps.

    Returns JSON: `html` and `status`, or `error`; `printed`; `file`, `zip` or `source`; and `changed` files.
    """
    folder, before = Path(os.environ["NNLIB_ANSWERS"]), json.loads(files)
    for path, text in before.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, "utf-8")
    actions = {
        "check": lambda: _check(name, source),
        "hint": lambda: _shown(hint(name)),
        "solution": lambda: _shown(solution(name)),
        "saved": lambda: _saved(name),
        "export": _export,
        "zip": lambda: _zipped(folder),
    }
    reply = actions[button]()
    changed = {path: text for path, text in _files_in(folder).items() if before.get(path) != text}
    return json.dumps({**reply, "changed": changed})
