"""A Sphinx extension that fits the lessons and the docstrings to a page with no Python behind it."""

import re
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from sphinx.addnodes import pending_xref

from nnlib.exercises import Challenge, Prediction, find

_RUN = "../docs/index.md#run-the-lessons"
# Code that a docstring writes bare: a shape, a list of numbers, a dict, or a string.
_BARE_CODE = re.compile(
    r'(`[^`]*`)|(?<![\w`])(\(\w+,(?: \w+,?)*\)|\[\d+(?:, \d+)+\]|\{".*\}|"[^"]*")(?![\w`])'
)


def _folded(summary: str, text: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{text}\n\n</details>"


def _help(name: str) -> str:
    """What `hint` gives and, for a prediction, what `solution` gives."""
    exercise = find(name)
    assert not isinstance(exercise, Challenge)
    parts = [_folded("Hints", "\n".join(f"1. {hint}" for hint in exercise.hints))]
    if isinstance(exercise, Prediction):
        parts.append(_folded("Answer", f"`{exercise.answer()!r}`\n\n{exercise.reasoning}"))
    return "\n\n".join(parts)


def _for_reading(cell: NotebookNode) -> list[NotebookNode]:
    if "widget" in cell.metadata.get("tags", []):
        note = (
            f"This cell shows controls to play with, which need Python. [Run the lesson]({_RUN}) to try them."
        )
        return [cell, new_markdown_cell(f"```{{note}}\n{note}\n```")]
    if cell.id.endswith("-stub"):
        # The stored verdict, "Not attempted", asks for something that a reader of the page cannot do.
        cell.outputs = []
        return [cell, new_markdown_cell(_help(cell.metadata.exercise))]
    return [cell]


def fit_lesson(app: Any, page: str, source: list[str]) -> None:
    """Change the lesson as Sphinx reads it. The download is a copy of the file, so it has none of this."""
    path = Path(app.env.doc2path(page))
    if path.suffix != ".ipynb":
        return
    notebook = nbformat.reads(source[0], as_version=4)
    opening, *rest = notebook.cells
    links = f"[Download this notebook](path:{path.name}) · [Run it, and have your answers checked]({_RUN})"
    notebook.cells = [
        opening,
        new_markdown_cell(links),
        *(new for cell in rest for new in _for_reading(cell)),
    ]
    source[0] = nbformat.writes(notebook)


def fit_docstring(app: Any, kind: str, name: str, thing: Any, options: Any, lines: list[str]) -> None:
    if kind == "module":
        # These address a reader of the source; docs/api.md introduces each module.
        lines.clear()
    paragraphs = [paragraph.split("\n") for paragraph in "\n".join(lines).strip().split("\n\n")]
    lines.clear()
    for paragraph in paragraphs:
        if len(paragraph) > 1 and all(re.match(r"\w+(, \w+)*: ", line) for line in paragraph):
            paragraph = ["- **{}**: {}".format(*line.split(": ", 1)) for line in paragraph]
        lines += [_BARE_CODE.sub(lambda found: found[1] or f"``{found[2]}``", line) for line in paragraph]
        lines.append("")


def skip_borrowed(app: Any, kind: str, name: str, thing: Any, skip: bool, options: Any) -> bool:
    """Leave out what our classes inherit from matplotlib, scikit-learn and Python."""
    function = thing.fget if isinstance(thing, property) else thing
    return skip or not (getattr(function, "__module__", None) or "").startswith("nnlib")


def unlink_what_has_no_page(app: Any, tree: Any) -> None:
    """A link to a folder or to an assignment works in the repository. On the site it becomes plain text."""
    for link in list(tree.findall(pending_xref)):
        if link["reftype"] != "myst":
            continue
        target = link["reftarget"]
        if link["refdomain"] == "doc":
            has_no_page = target not in app.env.found_docs
        else:
            has_no_page = Path(app.env.relfn2path(target)[1]).is_dir()
        if has_no_page:
            link.replace_self(link.children)


def setup(app: Any) -> None:
    app.connect("source-read", fit_lesson)
    app.connect("doctree-read", unlink_what_has_no_page)
    # Before napoleon, whose priority is 500, turns the `Args:` sections into markup.
    app.connect("autodoc-process-docstring", fit_docstring, priority=400)
    app.connect("autodoc-skip-member", skip_borrowed)
