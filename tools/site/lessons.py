"""A Sphinx extension that turns a stored lesson into a page with live exercises."""

import base64
import json
import re
import struct
from html import escape
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from nnlib.exercises import Challenge, find

_RUN = "../docs/running.md"
_ONE_PANEL = 800  # pixels, at most
_WIDGET = (
    f"This cell shows controls to play with, which need a notebook. [Run the lesson]({_RUN}) to try them."
)
# Sentences that name something to type in a notebook, and what the page says in their place.
_ON_THE_PAGE = {
    r'`solution\("\w+\.challenge"\)` shows a worked answer': "A worked answer is at the end of this page",
    r" ?To check your result, run `check[^\n]*?\.(?= |\n|$)": "",
    r"replace the three dots with your own code and run the cell. `check` then": (
        "replace the three dots with your own code and press **Check**. The page then"
    ),
    r"If you are stuck, run `hint.*shows a worked answer\.": (
        "If you are stuck, press **Hint**, and again for a stronger one. **Solution** shows a worked answer."
    ),
    r"Your right answers are kept in the folder[^\n]*": (
        "Your browser keeps your right answers, which is how later pages find them."
    ),
}
_OPENING = """<div class="my-work">

On this page the exercises are live, and your browser keeps your answers. The other cells show stored
results, made with the worked answers. To change those too, [download this notebook](path:{name}) and
[run it]({run}).

</div>"""


def _exercise(name: str) -> str:
    """The stub and its hints, in a box that docs/_static/live/exercises.js makes into an editor."""
    exercise = find(name)
    assert not isinstance(exercise, Challenge)
    stub = exercise.stub.rpartition("\ncheck(")[0].rstrip()
    hints = "\n".join(f"1. {hint}" for hint in exercise.hints)
    still = f"```python\n{stub}\n```\n\n<details><summary>Hints</summary>\n\n{hints}\n\n</details>"
    if exercise.needs:
        packages = " and ".join(f"`{package}`" for package in exercise.needs)
        note = f"This exercise needs a notebook, since the page has no {packages}. [Run the lesson]({_RUN})."
        return f'<div class="exercise">\n\n{still}\n\n{note}\n\n</div>'
    details = escape(json.dumps({"name": name, "stub": stub, "label": exercise.title.replace("`", "")}))
    return f'<div class="exercise" data-exercise="{details}">\n\n{still}\n\n</div>'


def _with_alt_text(cell: NotebookNode) -> list[NotebookNode]:
    """MyST-NB takes alt text from the cell, so what follows a figure moves to a cell of its own."""
    for place, output in enumerate(cell.outputs):
        if "image/png" in output.get("data", {}):
            (width,) = struct.unpack(">I", base64.b64decode(output.data["image/png"])[16:20])
            alt = output.data["text/plain"].partition("\n")[0].removeprefix("Figure: ")
            cell.metadata.mystnb = {
                "image": {"alt": alt, "classes": "wide" if width > _ONE_PANEL else "plot"}
            }
            cell.outputs, rest = cell.outputs[: place + 1], cell.outputs[place + 1 :]
            more = new_code_cell(outputs=rest, metadata={"tags": ["remove-input"]})
            return [cell, *_with_alt_text(more)] if rest else [cell]
    return [cell]


def _for_reading(cell: NotebookNode) -> list[NotebookNode]:
    tags = cell.metadata.get("tags", [])
    if "notebook-only" in tags:
        return []
    if cell.cell_type != "code":
        for words, on_the_page in _ON_THE_PAGE.items():
            cell.source = re.sub(words, on_the_page, cell.source)
        return [cell]
    if "widget" in tags:
        return [cell, new_markdown_cell(f"```{{note}}\n{_WIDGET}\n```")]
    if "exercise" in cell.metadata and cell.id.endswith("-stub"):
        return [new_markdown_cell(_exercise(cell.metadata.exercise))]
    # "Using the worked forward until your own passes" would stay there after it has passed.
    for output in [output for output in cell.outputs if "text" in output]:
        output.text = re.sub("(?m)^Using the worked .*\n", "", output.text)
    cell.outputs = [output for output in cell.outputs if output.get("text") != ""]
    # A progress bar is stored as it began, at 0%.
    cell.outputs = [
        out for out in cell.outputs if "[00:00<?" not in out.get("data", {}).get("text/plain", "")
    ]
    return _with_alt_text(cell)


def fit_lesson(app: Any, page: str, source: list[str]) -> None:
    """Change the lesson as Sphinx reads it. The download is a copy of the file, so it has none of this."""
    path = Path(app.env.doc2path(page))
    if path.suffix != ".ipynb":
        return
    notebook = nbformat.reads(source[0], as_version=4)
    title, *rest = (new for cell in notebook.cells for new in _for_reading(cell))
    notebook.cells = [title, new_markdown_cell(_OPENING.format(name=path.name, run=_RUN)), *rest]
    source[0] = nbformat.writes(notebook)


def add_script(app: Any, page: str, *_: Any) -> None:
    if Path(app.env.doc2path(page)).suffix == ".ipynb":
        app.add_js_file("live/exercises.js", type="module")


def setup(app: Any) -> None:
    app.connect("source-read", fit_lesson)
    app.connect("html-page-context", add_script)
