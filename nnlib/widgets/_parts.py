"""What the widgets share: labelled controls, and a picture with words that follows them."""

from base64 import b64encode
from collections.abc import Callable, Sequence
from html import escape
from typing import Any

from ipywidgets import HTML, Box, VBox, Widget

from nnlib.plots import Figure


class NamedBox(VBox):
    """A column of widgets with a short text form. The usual one would hold every picture, byte by byte."""

    def __init__(self, name: str, children: Sequence[Widget]) -> None:
        self._name = name
        super().__init__(children)

    def __repr__(self) -> str:
        return f"The {self._name} widget. Run this cell in a notebook to use it."


def labelled(kind: Callable[..., Widget], label: str, width: str = "30em", **options: Any) -> Widget:
    """A control whose label is not cut short."""
    layout = {"width": width, "max_width": "98%"}
    return kind(description=label, style={"description_width": "10em"}, layout=layout, **options)


def beside(*children: Widget) -> Box:
    """Side by side where there is room. Tops in line, so that longer words do not move a slider."""
    return Box(children, layout={"flex_flow": "row wrap", "align_items": "flex-start", "grid_gap": "0 0.6em"})


def picture(figure: Figure, png: bytes = b"") -> str:
    # The size is given, so that the page does not jump while a new picture loads.
    width, height = figure.get_size_inches() * 85
    size = f"width: {width:.0f}px; aspect-ratio: {width:.0f} / {height:.0f}; max-width: 100%; display: block"
    source = f"data:image/png;base64,{b64encode(png or figure.png()).decode()}"
    return f'<img alt="{escape(figure.alt)}" style="{size}" src="{source}">'


def words(heading: str, *lines: str) -> str:
    paragraphs = [f"<strong>{escape(heading)}</strong>", *map(escape, lines)]
    return "".join(
        f'<p style="margin: 0.4em 0; line-height: 1.4; white-space: pre-line">{text}</p>'
        for text in paragraphs
    )


def frame() -> HTML:
    """For a picture beside its controls. It shrinks before it drops below them, and off a small screen."""
    return HTML(layout={"flex": "1 1 26em", "max_width": "max-content", "min_width": "0"})


def caption(width: str = "27em") -> HTML:
    return HTML(layout={"width": width, "max_width": "98%"})


def follow(controls: Sequence[Widget], draw: Callable[[], None]) -> None:
    """Draw now, and again whenever a control changes."""
    for control in controls:
        control.observe(lambda _: draw(), "value")
    draw()
