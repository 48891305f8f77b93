"""A figure that describes itself, so that a screen reader can read it and nbval can compare it."""

from __future__ import annotations

import warnings
from base64 import b64encode
from functools import cache
from html import escape
from io import BytesIO
from textwrap import fill, wrap
from typing import Any, cast

import matplotlib
import matplotlib.figure
from matplotlib.axes import Axes
from matplotlib.text import Text

from nnlib.plots._summary import summary

_SIZE = (6.6, 4.0)
_DOTS_PER_INCH = 110


class Figure(matplotlib.figure.Figure):
    """A matplotlib figure with alt text. Its `repr` is that text and a summary of the plotted data."""

    alt = ""

    @property
    def ax(self) -> Axes:
        """The first axes, for drawing more on them with matplotlib."""
        return self.axes[0]

    def __repr__(self) -> str:
        return "\n".join([f"Figure: {self.alt}", *summary(self)])

    def draw(self, renderer: Any) -> None:
        """Called by matplotlib whenever the figure is shown or saved.

        Parameters
        ----------
        renderer : matplotlib renderer
            What to draw with.
        """
        # A column called "$5 to $10" is a name, not a formula. Ticks are made while drawing, hence both.
        for text in self.findobj(Text):
            text.set_parse_math(False)
        with (
            matplotlib.rc_context({"text.parse_math": False}),
            warnings.catch_warnings(record=True) as caught,
        ):
            warnings.filterwarnings("always", "Glyph .* missing from")
            super().draw(renderer)
        for warning in caught:
            if str(warning.message).startswith(("Glyph ", "Matplotlib currently does not support")):
                _say_that_the_font_lacks_letters()
            else:
                warnings.warn_explicit(warning.message, warning.category, warning.filename, warning.lineno)

    def png(self) -> bytes:
        """The picture, as the bytes of a PNG file."""
        picture = BytesIO()
        self.savefig(picture, format="png", dpi=_DOTS_PER_INCH, metadata={"Software": None})
        return picture.getvalue()

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        # Jupyter ignores alt text on a plain PNG, and export to PDF ignores HTML, so it gets both.
        encoded = b64encode(self.png()).decode()
        source = f"data:image/png;base64,{encoded}"
        html = f'<img alt="{escape(self.alt)}" style="max-width: 100%; height: auto" src="{source}">'
        return {"text/plain": repr(self), "text/html": html, "image/png": encoded}


@cache
def _say_that_the_font_lacks_letters() -> None:
    print(
        "The figure's font lacks some of the letters in your names, so they show as boxes. The results are "
        'not affected. To choose a font that has them, set matplotlib.rcParams["font.family"] to its name.'
    )


def panels(
    count: int = 1,
    *,
    title: str = "",
    alt: str = "",
    columns: int | None = None,
    size: tuple[float, float] | None = None,
    share_x: bool = False,
    share_y: bool = False,
) -> tuple[Figure, list[Axes]]:
    """An empty figure with several panels to draw in.

    Parameters
    ----------
    count : int
        The number of panels.
    title, alt : str
        The finding, and what the picture shows for someone who cannot see it.
    columns : int, optional
        How many panels stand in a row. By default, all.
    size : (width, height), optional
        In inches.
    share_x, share_y : bool
        Give all the panels the same range on that axis.

    Returns
    -------
    (figure, axes)
        Pass each of the `count` axes to a picture as its ``ax``.

    Examples
    --------
    >>> figure, (left, right) = panels(2, title="Both rise", alt="Two rising lines.")
    >>> len(figure.axes)
    2
    """
    columns = columns or count
    rows = -(-count // columns)
    size = size or (_SIZE if count == 1 else (min(4.2 * columns, 9.0), 0.5 + 3.1 * rows))
    figure = Figure(figsize=size, layout="constrained", facecolor="white")
    figure.alt = alt or title
    if title.strip():
        # Lines of about equal length, so that no word is left alone on the last.
        widest = round(size[0] * 10)
        lines = len(wrap(title, widest))
        even = next(width for width in range(widest // 2, widest + 1) if len(wrap(title, width)) <= lines)
        figure.suptitle(fill(title, even), fontsize=11.5, fontweight="bold")
    axes = list(figure.subplots(rows, columns, sharex=share_x, sharey=share_y, squeeze=False).flat)
    for ax in axes:
        ax.spines[["top", "right"]].set_visible(False)
    for ax in axes[count:]:
        ax.remove()
    return figure, axes[:count]


def canvas(
    ax: Axes | None, title: str, alt: str, size: tuple[float, float] | None = None
) -> tuple[Figure, Axes]:
    """Where to draw: the given panel, or a new figure."""
    if ax is None:
        figure, (ax,) = panels(title=title, alt=alt, size=size)
        return figure, ax
    ax.set_title(title, fontsize=10.5)
    return cast(Figure, ax.figure), ax


def steady(value: float) -> float:
    """For a label: moves a value such as 0.925 off the edge between two roundings."""
    return value * (1 + 1e-9)


def legend(ax: Axes, handles: list[Any], labels: list[str]) -> None:
    """Add entries to the figure's one legend, which stands below the panels and so hides no data."""
    figure = cast(Figure, ax.figure)
    entries: dict[str, Any] = {}
    for old in figure.legends:
        entries = dict(zip((text.get_text() for text in old.get_texts()), old.legend_handles))
    figure.legends.clear()
    entries = entries | {label: handle for label, handle in zip(labels, handles) if label}
    if entries:
        fitting = max(1, int(figure.get_figwidth() * 12.5 / (max(map(len, entries)) + 7)))
        rows = -(-len(entries) // fitting)
        figure.legend(
            entries.values(),
            entries,
            loc="outside lower center",
            ncols=-(-len(entries) // rows),
            frameon=False,
            columnspacing=1.2,
        )
