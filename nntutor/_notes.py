"""Verdicts, hints and solutions, as text and as a box in the notebook."""

import re
import sys
from collections.abc import Sequence
from html import escape
from typing import Any

# See-through tints and inherited text colour, so that a box suits both the light and the dark theme.
_MARKS = {"correct": ("✓", "#009E73"), "incorrect": ("✗", "#D55E00"), "not attempted": ("○", "#888888")}


def notebook() -> Any:
    """The IPython shell that is running this code, or None."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def listed(words: Sequence[str], quote: str = "") -> str:
    """As in "a, b and c"."""
    *first, last = [quote + word + quote for word in words]
    return f"{', '.join(first)} and {last}" if first else last


class Code(str):
    """A part of a note that keeps its layout."""


def _html(part: str) -> str:
    if isinstance(part, Code):
        style = "margin: 0.5em 0; padding: 0; background: none; border: none; overflow-x: auto"
        return f'<pre style="{style}">{escape(part)}</pre>'
    words = re.sub("`([^`]+)`", r"<code>\1</code>", escape(part))
    return f'<p style="margin: 0.3em 0">{words}</p>'


class Note:
    """A heading and a `message`."""

    _colour = "#0072B2"

    def __init__(self, heading: str, parts: Sequence[str]) -> None:
        self._heading, self._parts = heading, list(parts)

    @property
    def message(self) -> str:
        """What it says, as plain text."""
        return "\n".join(self._parts)

    def __repr__(self) -> str:
        return f"{self._heading}\n{self.message}"

    def _repr_html_(self) -> str:
        style = f"border-left: 4px solid {self._colour}; background: {self._colour}1A; padding: 0.5em 0.9em"
        body = "".join(map(_html, self._parts))
        # The classes keep MathJax from reading a learner's dollar signs as a formula.
        box = f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">'
        return f"{box}<strong>{escape(self._heading)}</strong>{body}</div>"


class Help(Note):
    """A note that a notebook shows at once, wherever it stands in its cell, and so not again at the end."""

    def __init__(self, heading: str, parts: Sequence[str]) -> None:
        super().__init__(heading, parts)
        shell = notebook()
        self._shown_in = shell and shell.execution_count
        if shell:
            self._display()

    def _display(self) -> None:
        from IPython.display import display

        display({"text/plain": repr(self), "text/html": self._repr_html_()}, raw=True)

    def _ipython_display_(self) -> None:
        if self._shown_in != notebook().execution_count:
            self._display()


class Verdict(Note):
    """What `check` found.

    Attributes
    ----------
    status : str
        "correct", "incorrect" or "not attempted".
    message : str
        Why, in words.
    line : str or None
        The text of the faulty line, if one was found, or else of the line that raised an error.
    """

    def __init__(self, status: str, parts: Sequence[str], line: str | None = None) -> None:
        mark, self._colour = _MARKS[status]
        super().__init__(f"{mark} {status.capitalize()}", parts)
        self.status, self.line = status, line
        self._repair: list[str] = []  # the parts of the next hint
        self._printed = ""  # by the answer, on the case that is shown


def not_attempted(name: str, to_do: str) -> Verdict:
    return Verdict("not attempted", [f'{to_do}, then run this cell again. Stuck? `hint("{name}")`'])
