"""Tables as pictures: heat maps, confusion matrices and small images."""

from __future__ import annotations

from collections.abc import Sequence
from math import isqrt
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from nnlib import _checks
from nnlib.plots._figure import Figure, canvas, panels, steady


def heat_map(
    table: ArrayLike,
    rows: Sequence[Any],
    columns: Sequence[Any],
    *,
    xlabel: str = "",
    ylabel: str = "",
    form: str = "{:g}",
    limits: tuple[float, float] | None = None,
    title: str = "",
    alt: str = "",
    ax: Axes | None = None,
) -> Figure:
    """A table of numbers, shaded darker where they are larger.

    Parameters
    ----------
    table : array of shape (rows, columns)
        The numbers.
    rows, columns : lists
        A name for each row, and for each column.
    xlabel, ylabel : str
        What each axis measures.
    form : str
        How to write a value, such as ``"{:.0%}"``.
    limits : (low, high), optional
        The values of the lightest and the darkest shade. By default, the smallest and the largest.
    title, alt : str
        The finding, and what the picture shows for someone who cannot see it.
    ax : Axes, optional
        A panel from `panels` to draw in, in place of a new figure.
    """
    values = _checks.table(table, "table")
    if values.shape != (len(rows), len(columns)):
        raise ValueError(f"the table has shape {values.shape}. Give a name for each row and for each column.")
    size = (float(np.clip(3.4 + 0.5 * len(columns), 5.6, 9)), float(np.clip(2.4 + 0.35 * len(rows), 3.6, 9)))
    figure, ax = canvas(ax, title, alt, size)
    low, high = limits or (values.min(), values.max())
    ax.imshow(values, cmap="Purples", vmin=low, vmax=high, aspect="auto")
    for (row, column), value in np.ndenumerate(values):
        colour = "white" if value > low + 0.6 * (high - low) else "black"
        ax.text(column, row, form.format(steady(value)), ha="center", va="center", color=colour)
    names = [str(name) for name in columns]
    crowded = max(map(len, names)) * len(names) > 9 * size[0]
    ax.set_xticks(
        range(len(names)), names, rotation=35 if crowded else 0, ha="right" if crowded else "center"
    )
    ax.set_yticks(range(len(rows)), [str(name) for name in rows])
    ax.set(xlabel=xlabel, ylabel=ylabel)
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    return figure


def confusion(
    counts: ArrayLike, classes: Sequence[Any], *, title: str = "", alt: str = "", ax: Axes | None = None
) -> Figure:
    """A confusion matrix. The right answers lie on the diagonal.

    Parameters
    ----------
    counts : array of shape (classes, classes)
        From `nnlib.confusion_matrix`.
    classes : list
        The classes, in the order of its rows.
    title, alt : str
        The finding, and what the picture shows for someone who cannot see it.
    ax : Axes, optional
        A panel from `panels` to draw in, in place of a new figure.
    """
    labels = {"xlabel": "predicted class", "ylabel": "true class", "title": title, "alt": alt}
    figure = heat_map(counts, classes, classes, form="{:.0f}", limits=None, ax=ax, **labels)
    for text in (ax or figure.ax).texts:
        if text.get_text() == "0":
            text.set_color("#BBBBBB")  # so that a few mistakes stand out among many zeros
    return figure


def images(
    rows: ArrayLike, captions: Sequence[Any] = (), *, columns: int = 8, title: str = "", alt: str = ""
) -> Figure:
    """Rows of pixels as square pictures: ink on paper, or red for + and blue for -.

    Parameters
    ----------
    rows : array of shape (images, pixels)
        One picture per row.
    captions : list
        What to write above each picture.
    columns : int
        How many pictures stand in a row.
    title, alt : str
        The finding, and what the picture shows for someone who cannot see it.
    """
    pictures = np.atleast_2d(_checks.table(rows, "rows", one_row_allowed=True))
    side = isqrt(pictures.shape[1])
    if side**2 != pictures.shape[1]:
        raise ValueError(f"{pictures.shape[1]} pixels do not make a square. Give rows of 64 for 8 by 8.")
    columns = min(columns, len(pictures))
    width = max(5.0, 0.95 * columns)
    height = 0.7 + -(-len(pictures) // columns) * (min(width / columns, 1.8) + 0.25 * bool(len(captions)))
    figure, axes = panels(len(pictures), title=title, alt=alt, columns=columns, size=(width, height))
    signed, top = pictures.min() < 0, np.abs(pictures).max()
    for ax, picture in zip(axes, pictures):
        shades, bottom = ("RdBu_r", -top) if signed else ("gray_r", 0)
        ax.imshow(picture.reshape(side, side), cmap=shades, vmin=bottom, vmax=top)
        ax.set(xticks=[], yticks=[])
        ax.spines[:].set(visible=True, color="#BBBBBB")
    for ax, caption in zip(axes, captions):
        ax.set_title(str(caption), fontsize=9)
    return figure


def photos(
    pictures: Sequence[ArrayLike],
    captions: Sequence[Any] = (),
    *,
    heat: Sequence[ArrayLike] = (),
    columns: int = 6,
    title: str = "",
    alt: str = "",
) -> Figure:
    """Colour pictures, side by side.

    Parameters
    ----------
    pictures : list of arrays of shape (lines, columns, 3)
        Red, green and blue, from 0 to 1.
    captions : list
        What to write above each picture.
    heat : list of tables, optional
        One to stretch over each picture, which is darkened where its table is low. A yellow line runs
        halfway between the lowest and the highest number.
    columns : int
        How many pictures stand in a row.
    title, alt : str
        The finding, and what the picture shows for someone who cannot see it.
    """
    if not len(pictures) or any(np.shape(picture)[2:] != (3,) for picture in pictures):
        raise ValueError("give a list of one or more pictures, each of shape (lines, columns, 3).")
    columns = min(columns, len(pictures))
    width = float(np.clip(1.4 * columns, 6, 8))
    height = 0.6 + -(-len(pictures) // columns) * (min(width / columns, 1.8) + 0.35 * bool(len(captions)))
    figure, axes = panels(len(pictures), title=title, alt=alt, columns=columns, size=(width, height))
    for ax, picture in zip(axes, pictures):
        ax.imshow(picture, extent=(0, 1, 0, 1), aspect=np.shape(picture)[0] / np.shape(picture)[1])
        ax.set(xticks=[], yticks=[])
        ax.spines[:].set(visible=True, color="#BBBBBB")
    for ax, table in zip(axes, heat):
        values = _checks.table(table, "heat")
        light = (values - values.min()) / (np.ptp(values) or 1)
        veil = np.dstack([np.zeros((*light.shape, 3)), 0.6 * (1 - light)])
        ax.imshow(veil, extent=(0, 1, 0, 1), aspect=ax.get_aspect(), interpolation="bilinear")
        # A dark border closes the lines that would run off the picture.
        across, down = [(np.arange(size + 2) - 0.5) / size for size in light.shape[::-1]]
        ax.contour(across, 1 - down, np.pad(light, 1), [0.5], colors="yellow")
        ax.set(xlim=(0, 1), ylim=(0, 1))
    for ax, caption in zip(axes, captions):
        ax.set_title("\n".join(line[:22] for line in str(caption).splitlines()), fontsize=9)
    return figure
