"""Pictures of a plane: rows as points, what a classifier says around them, and an error surface."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, ListedColormap, to_rgb
from numpy.typing import ArrayLike

from nnlib import _checks
from nnlib._checks import Array
from nnlib.datasets import Dataset
from nnlib.plots._figure import Figure, canvas, legend
from nnlib.plots.colours import ACCENT, CLASS_COLOURS, CLASS_MARKERS, INK

# An iris keeps its colour and shape even in a picture that lacks one of the species.
_IRIS_STYLES = {"setosa": 0, "versicolor": 1, "virginica": 2, "other": 7}


def _styles(classes: list[Any]) -> list[tuple[str, str]]:
    """A colour and a marker for each class."""
    irises = set(classes) <= set(_IRIS_STYLES)
    places = [_IRIS_STYLES[name] for name in classes] if irises else range(len(classes))
    return [(CLASS_COLOURS[i % len(CLASS_COLOURS)], CLASS_MARKERS[i % len(CLASS_MARKERS)]) for i in places]


def _two_features(dataset: Dataset) -> Array:
    if not isinstance(dataset, Dataset) or dataset.inputs.shape[1] != 2:
        raise ValueError(
            "this picture needs a Dataset of two features. Pick two with .columns(first, second)."
        )
    return dataset.inputs


def scatter(
    dataset: Dataset,
    *,
    labelled: bool = True,
    ringed: ArrayLike | None = None,
    ring_label: str = "",
    title: str = "",
    alt: str = "",
    ax: Axes | None = None,
) -> Figure:
    """A point for each row, with a colour and a shape for each class.

    Parameters
    ----------
    dataset : Dataset
        Rows with two features.
    labelled : bool
        If False, all the points are grey.
    ringed : array of shape (points, 2), optional
        Points to draw rings around.
    ring_label : str
        What the legend calls the rings.
    title, alt : str
        The finding, and what the picture shows for someone who cannot see it.
    ax : Axes, optional
        A panel from `panels` to draw in, in place of a new figure.
    """
    points = _two_features(dataset)
    figure, ax = canvas(ax, title, alt)
    style: dict[str, Any] = {"s": 130 if len(points) < 12 else 38, "edgecolors": "white", "linewidths": 0.5}
    if labelled:
        for name, (colour, marker) in zip(dataset.classes, _styles(dataset.classes)):
            x, y = points[dataset.labels == name].T
            dots = ax.scatter(x, y, c=colour, marker=marker, zorder=3, **style)
            if len(x):
                legend(ax, [dots], [str(name)])
    else:
        ax.scatter(points[:, 0], points[:, 1], c="#777777", **style)
    if ringed is not None:
        x, y = _checks.numbers(ringed, "ringed").reshape(-1, 2).T
        rings = ax.scatter(x, y, s=style["s"] + 120, facecolors="none", edgecolors="black", zorder=4)
        legend(ax, [rings], [ring_label])
    ax.set(xlabel=dataset.feature_names[0], ylabel=dataset.feature_names[1])
    return figure


def _grid(dataset: Dataset, steps: int) -> tuple[Array, Array, Array]:
    """The x and y of a grid around the rows, and its points as (steps * steps, 2)."""
    points = _two_features(dataset)
    low, high = points.min(axis=0), points.max(axis=0)
    margin = np.where(high > low, high - low, 1) * (0.25 if len(points) < 12 else 0.07)
    # Uneven margins keep the grid off round numbers, where a boundary may lie and noise would pick the side.
    x, y = np.linspace(low - margin * [1.0137, 0.9871], high + margin * [0.9913, 1.0219], steps).T
    return x, y, np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)


def _paint(ax: Axes, x: Array, y: Array, values: Any, **style: Any) -> Any:
    half_x, half_y = (x[1] - x[0]) / 2, (y[1] - y[0]) / 2
    extent = (x[0] - half_x, x[-1] + half_x, y[0] - half_y, y[-1] + half_y)
    return ax.imshow(values, extent=extent, origin="lower", aspect="auto", **style)


def regions(
    classify: Callable[[Array], ArrayLike],
    dataset: Dataset,
    *,
    ringed: ArrayLike | None = None,
    ring_label: str = "",
    title: str = "",
    alt: str = "",
    ax: Axes | None = None,
) -> Figure:
    """The rows, on a plane tinted by what a classifier says there.

    Parameters
    ----------
    classify : function
        From an array of shape (rows, 2) to one label per row.
    dataset : Dataset
        Rows with two features.
    ringed : array of shape (points, 2), optional
        Points to draw rings around.
    ring_label : str
        What the legend calls the rings.
    title, alt : str
        The finding, and what the picture shows for someone who cannot see it.
    ax : Axes, optional
        A panel from `panels` to draw in, in place of a new figure.
    """
    x, y, grid = _grid(dataset, 180)
    with warnings.catch_warnings():  # The grid reaches beyond the rows on purpose.
        warnings.filterwarnings("ignore", ".*its training range")
        answers = _checks.labels(classify(grid), "what classify returned")
    _checks.same_length(grid, answers, "the grid", "what classify returned")
    places = _checks.positions(answers, dataset.classes).reshape(len(y), len(x))
    figure, ax = canvas(ax, title, alt)
    count = len(dataset.classes)
    tints = ListedColormap([colour for colour, _ in _styles(dataset.classes)])
    _paint(ax, x, y, places, cmap=tints, vmin=-0.5, vmax=count - 0.5, alpha=0.22, interpolation="nearest")
    for position in np.unique(places)[1:]:
        ax.contour(x, y, places == position, levels=[0.5], colors="#666666", linewidths=0.6)
    scatter(dataset, ringed=ringed, ring_label=ring_label, title=ax.get_title(), ax=ax)
    return figure


def shades(
    output: Callable[[Array], ArrayLike],
    dataset: Dataset,
    *,
    title: str = "",
    alt: str = "",
    ax: Axes | None = None,
) -> Figure:
    """The rows, on a plane shaded by one neuron's output, with a line at 0.5.

    Parameters
    ----------
    output : function
        From an array of shape (rows, 2) to one number per row. 0 has the first class's colour, and 1 the
        second's.
    dataset : Dataset
        Rows with two features.
    title, alt : str
        The finding, and what the picture shows for someone who cannot see it.
    ax : Axes, optional
        A panel from `panels` to draw in, in place of a new figure.
    """
    x, y, grid = _grid(dataset, 80)
    values = _checks.numbers(output(grid), "what output returned")
    if values.size != len(grid):
        raise ValueError(f"output must give one number per row, not shape {values.shape}. Pick one column.")
    values, alone = values.reshape(len(y), len(x)), ax is None
    figure, ax = canvas(ax, title, alt, (5.8, 4.4))
    ends = _styles(dataset.classes if len(dataset.classes) == 2 else [0, 1])
    low, high = [(1 + np.array(to_rgb(colour))) / 2 for colour, _ in ends]
    tints = LinearSegmentedColormap.from_list("classes", [low, np.ones(3), high])
    image = _paint(ax, x, y, values, cmap=tints, vmin=0, vmax=1, interpolation="bilinear")
    if values.min() < 0.5 - 1e-6 and values.max() > 0.5 + 1e-6:
        ax.contour(x, y, values, levels=[0.5], colors=INK, linewidths=1.5)
    if alone:
        figure.colorbar(image, ax=ax, label="output")
    scatter(dataset, title=ax.get_title(), ax=ax)
    return figure


def surface(
    error: Callable[[float, float], float],
    x: ArrayLike,
    y: ArrayLike,
    *,
    path: ArrayLike | None = None,
    xlabel: str = "",
    ylabel: str = "",
    title: str = "",
    alt: str = "",
    ax: Axes | None = None,
) -> Figure:
    """A contour map of the error over two numbers.

    Parameters
    ----------
    error : function
        From the two numbers to the error there.
    x, y : arrays of shape (points,)
        The values to try for each.
    path : array of shape (steps, 2), optional
        A walk to draw on the map.
    xlabel, ylabel : str
        What each axis measures.
    title, alt : str
        The finding, and what the picture shows for someone who cannot see it.
    ax : Axes, optional
        A panel from `panels` to draw in, in place of a new figure.
    """
    across, up = _checks.numbers(x, "x"), _checks.numbers(y, "y")
    heights = np.array([[error(a, b) for a in across] for b in up])
    alone = ax is None
    figure, ax = canvas(ax, title, alt, (6.2, 4.4))
    # Levels between the ends, not on them: there, noise would decide whether a contour exists.
    edges = np.linspace(heights.min(), heights.max(), 14)[1:-1]
    image = _paint(ax, across, up, heights, cmap="Purples", alpha=0.75, interpolation="bilinear")
    ax.contour(across, up, heights, levels=np.unique(edges), colors="#555555", linewidths=0.4)
    if alone:
        figure.colorbar(image, ax=ax, label="error")
    ax.set(xlabel=xlabel, ylabel=ylabel, xlim=ax.get_xlim(), ylim=ax.get_ylim())
    if path is not None:
        steps = _checks.table(path, "path")
        walk = ax.plot(steps[:, 0], steps[:, 1], ".-", color=ACCENT, linewidth=1, markersize=4)
        start = ax.plot(*steps[0], "o", color="white", markeredgecolor="black", markersize=8)
        end = ax.plot(*steps[-1], "*", color="black", markersize=12)
        legend(ax, start + walk + end, ["start", "steps", "end"])
    return figure
