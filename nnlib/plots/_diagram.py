"""A network as circles and lines."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle
from numpy.typing import ArrayLike

from nnlib import _checks
from nnlib.plots._figure import Figure, canvas, steady
from nnlib.plots.colours import ACCENT, INK

_GAP, _RADIUS = 2.0, 0.27


def _words(value: Any) -> str:
    return value if isinstance(value, str) else f"{round(steady(value), 3) + 0.0:g}"


def network(
    layer_structure: Sequence[int],
    *,
    weights: Sequence[ArrayLike] = (),
    values: Sequence[Any] = (),
    notes: Sequence[Any] = (),
    active: int | None = None,
    title: str = "",
    alt: str = "",
    ax: Axes | None = None,
) -> Figure:
    """A diagram of a network, with the inputs on the left.

    Parameters
    ----------
    layer_structure : list of int
        The number of circles in each column.
    weights : list of arrays of shape (inputs, neurons)
        One per layer, to write on the lines.
    values, notes : lists of lists
        What to write inside the circles, and below them: one list per column, from the inputs on. A list may
        be empty.
    active : int, optional
        The column to tint.
    title, alt : str
        The finding, and what the picture shows for someone who cannot see it.
    ax : Axes, optional
        A panel from `panels` to draw in, in place of a new figure.
    """
    sizes = _checks.structure(layer_structure)
    spacing = 1.3 if len(weights) or len(notes) else 0.7
    tallest = (max(sizes) - 1) * spacing
    figure, ax = canvas(ax, title, alt, (7.0, min(2.4 + tallest, 5.0)))
    heights = [((size - 1) / 2 - np.arange(size)) * spacing for size in sizes]
    for layer, (left, right) in enumerate(zip(heights, heights[1:])):
        for source, target in np.ndindex(len(left), len(right)):
            ends = np.array([[layer * _GAP, left[source]], [(layer + 1) * _GAP, right[target]]])
            ax.plot(ends[:, 0], ends[:, 1], color="#999999", linewidth=0.9, zorder=1)
            if layer < len(weights):
                # Off the middle, where the lines cross.
                x, y = ends[0] + 0.33 * (ends[1] - ends[0])
                box = {"facecolor": "white", "edgecolor": "none", "pad": 1.5}
                words = _words(np.asarray(weights[layer])[source, target])
                ax.text(x, y, words, ha="center", va="center", bbox=box, color="#5D3A9B")
    names = ["inputs", *["hidden layer"] * (len(sizes) - 2), "output layer"]
    for layer, column in enumerate(heights):
        x, fill = layer * _GAP, "#FBE3CF" if layer == active else "white" if layer else "#EEEEEE"
        ax.text(x, tallest / 2 + 0.45, names[layer], ha="center", color=INK, style="italic")
        for y in column:
            ax.add_patch(Circle((x, y), _RADIUS, facecolor=fill, edgecolor=INK, zorder=2))
        for y, value in zip(column, values[layer] if layer < len(values) else []):
            ax.text(x, y, _words(value), ha="center", va="center", fontweight="bold")
        for y, note in zip(column, notes[layer] if layer < len(notes) else []):
            ax.text(x, y - _RADIUS - 0.06, _words(note), ha="center", va="top", color=ACCENT, fontsize=9.5)
    ax.set(xlim=(-0.6, (len(sizes) - 1) * _GAP + 0.7), ylim=(-tallest / 2 - 0.75, tallest / 2 + 0.7))
    ax.set_aspect("equal")
    ax.set_axis_off()
    return figure
