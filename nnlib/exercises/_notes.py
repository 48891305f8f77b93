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
        self._heading, self._parts = heading, parts
        self.message = "\n".join(parts)

    def __repr__(self) -> str:
        return f"{self._heading}\n{self.message}"

    def _repr_html_(self) -> str:
        style = f"border-left: 4px solid {self._colour}; background: {self._colour}1A; padding: 0.5em 0.9em"
        body = "".join(map(_html, self._parts))
        # The classes keep MathJax from reading a learner's dollar signs as a formula.
        box = f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">'
        return f"{box}<strong>{self._heading}</strong>{body}</div>"


class Verdict(Note):
    """What `check` found. `status` is "correct", "incorrect" or "not attempted"; `message` says why."""

    def __init__(self, status: str, parts: Sequence[str]) -> None:
        mark, self._colour = _MARKS[status]
        super().__init__(f"{mark} {status.capitalize()}", parts)
        self.status = status
