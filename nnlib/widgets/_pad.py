"""A pad on which to draw a digit for a network to read (lessons 00 and 10)."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from anywidget import AnyWidget
from ipywidgets import HTML, VBox, Widget
from numpy.typing import ArrayLike
from traitlets import List

from nnlib import _checks, plots
from nnlib._checks import Array
from nnlib.widgets._parts import NamedBox, beside, caption, picture, words

# Measured on the digits set: its drawings fill the 32 rows and about 20 columns, and ink 312 pixels.
_HEIGHT, _WIDTH, _INK = 32, 20, 312
_THINNEST_PEN, _THICKEST_PEN = 2, 5  # The pen's radius, in those pixels.


class _Canvas(AnyWidget):
    _esm = Path(__file__).with_name("pad.js").read_text(encoding="utf-8")
    strokes: Any = List().tag(sync=True)  # Each is a list of (x, y) points, with y going down.


def ink_counts(strokes: list[Any]) -> Array:
    """A drawing as the digits set has them: centred on 32 by 32 pixels, and counted in blocks of 4 by 4."""
    lines = [np.array(stroke, dtype=float) for stroke in strokes]
    # A quick stroke has few points, so fill in between them.
    points = np.concatenate(
        [*lines, *(np.linspace(line[:-1], line[1:], 30).reshape(-1, 2) for line in lines)]
    )
    low, high = points.min(axis=0), points.max(axis=0)
    room = np.array([_WIDTH, _HEIGHT]) - 2 * _THINNEST_PEN
    # It fills the height. A wide drawing is squeezed, but a narrow one, such as a 1, is not stretched.
    scale = np.minimum(room / np.maximum(high - low, 1), room[1] / max((high - low).max(), 1))
    points = np.unique(((points - (low + high) / 2) * scale + 15.5).round(1), axis=0)
    rows, columns = np.indices((32, 32))[..., None]
    distances = np.hypot(columns - points[:, 0], rows - points[:, 1]).min(axis=-1)
    pen = np.clip(np.quantile(distances, _INK / 32**2), _THINNEST_PEN, _THICKEST_PEN)
    return (distances <= pen).reshape(8, 4, 8, 4).sum(axis=(1, 3)).astype(float)


def _ten_outputs(outputs_of: Callable[[Array], ArrayLike], counts: Array) -> Array:
    if not callable(outputs_of):
        raise ValueError("drawing_pad takes a function from a (1, 64) array of ink counts to ten outputs.")
    outputs = _checks.numbers(outputs_of(counts.reshape(1, 64)), "what outputs_of returned").ravel()
    if len(outputs) != 10:
        raise ValueError(f"outputs_of must return ten outputs, one per digit, but it gave {len(outputs)}.")
    return outputs


def drawing_pad(outputs_of: Callable[[Array], ArrayLike]) -> Widget:
    """Draw a digit with the mouse or a finger, and see its 8 by 8 picture and a network's ten outputs.

    Parameters
    ----------
    outputs_of : function
        From an array of shape (1, 64), with ink counts from 0 to 16, to one output per digit. It must
        scale the counts as the training rows were scaled.
    """
    _ten_outputs(outputs_of, np.zeros(64))
    canvas, image, text = _Canvas(), HTML(), caption("16em")

    def draw(_: Any = None) -> None:
        counts, outputs = np.zeros((8, 8)), np.zeros(10)
        heading = "Draw one digit in the square."
        if canvas.strokes:
            counts = ink_counts(canvas.strokes)
            outputs = _ten_outputs(outputs_of, counts)
            heading = f"The network reads {outputs.argmax()}, with an output of {outputs.max():.2f}."
        alt = f"The drawing as 8 by 8 pixels, beside a bar for each of the ten outputs. {heading}"
        figure, (pixels, chart) = plots.panels(2, alt=alt, size=(6.0, 3.2))
        pixels.imshow(counts, cmap="gray_r", vmin=0, vmax=16)
        pixels.set(title="what the network is given", xticks=[], yticks=[])
        pixels.spines[:].set(visible=True, color="#BBBBBB")
        plots.bars(dict(enumerate(outputs)), form="{:.2f}", title="its output for each digit", ax=chart)
        chart.set(xlim=(0, 1.2), xticks=[0, 0.5, 1])
        image.value, text.value = picture(figure), words(heading)

    canvas.observe(draw, "strokes")
    draw()
    return NamedBox("drawing pad", [beside(VBox([canvas, text]), image)])
