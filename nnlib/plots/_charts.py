"""Charts of numbers: curves, bars, and three ways to show the spread of many runs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator, NullFormatter, PercentFormatter, StrMethodFormatter
from numpy.typing import ArrayLike

from nnlib import _checks
from nnlib._checks import Array
from nnlib.accuracy import Accuracy
from nnlib.plots._figure import Figure, canvas, legend, panels, steady
from nnlib.plots.colours import ACCENT, INK, SERIES_COLOURS

_DASHES = ["-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1))]
_Log = Literal["", "x", "y", "xy"]


def _style(position: int) -> dict[str, Any]:
    colour = SERIES_COLOURS[position % len(SERIES_COLOURS)]
    return {"color": colour, "linestyle": _DASHES[position % len(_DASHES)]}


def _named(series: Mapping[str, ArrayLike] | ArrayLike) -> dict[str, Array]:
    named = series if isinstance(series, Mapping) else {"": series}
    return {str(name): _checks.numbers(values, f"the values {name!r}") for name, values in named.items()}


def _whole_numbers(axis: Axis) -> None:
    axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))


def _per_cent(axis: Axis) -> None:
    axis.set_major_formatter(PercentFormatter(1, decimals=0))
    # Ticks at whole per cents only: 92.5% must not be labelled 92%.
    axis.set_major_locator(_WholePerCents(nbins=7, steps=[1, 2, 5, 10]))


class _WholePerCents(MaxNLocator):
    def tick_values(self, vmin: float, vmax: float) -> Any:
        ticks = np.unique(np.round(super().tick_values(vmin, vmax), 2))
        return ticks[ticks <= 1]


def _finish(ax: Axes, x: Array, xlabel: str, ylabel: str, log: _Log, percent: bool) -> None:
    ax.set(xlabel=xlabel, ylabel=ylabel)
    ax.grid(color="#EEEEEE")
    ax.set_axisbelow(True)
    if (x == x.round()).all():
        _whole_numbers(ax.xaxis)
    for name, axis in ("x", ax.xaxis), ("y", ax.yaxis):
        if name in log:
            ax.set(**{f"{name}scale": "log"})
            axis.set_major_formatter(StrMethodFormatter("{x:,g}"))
            axis.set_minor_formatter(NullFormatter())
    if "x" in log and len(x) <= 10:
        ax.set_xticks(x)
        ax.set_xticks([], minor=True)
    if percent:
        _per_cent(ax.yaxis)


def curves(
    x: ArrayLike,
    series: Mapping[str, ArrayLike] | ArrayLike,
    *,
    xlabel: str = "",
    ylabel: str = "",
    log: _Log = "",
    percent: bool = False,
    title: str = "",
    alt: str = "",
    ax: Axes | None = None,
) -> Figure:
    """One curve, or several named ones.

    Parameters
    ----------
    x : array of shape (points,)
        The positions along the bottom.
    series : array of shape (points,), or a dict of them
        The heights, under the name that each curve has in the legend.
    xlabel, ylabel : str
        What each axis measures.
    log : {"", "x", "y", "xy"}
        The axes that grow by multiplying.
    percent : bool
        Label the upright axis in per cent, for values from 0 to 1.
    title, alt : str
        The finding, and what the picture shows for someone who cannot see it.
    ax : Axes, optional
        A panel from `panels` to draw in, in place of a new figure.

    Examples
    --------
    >>> figure = curves([1, 2, 3], {"error": [0.9, 0.4, 0.3]}, xlabel="epoch", title="The error falls")
    >>> figure.ax.get_xlabel()
    'epoch'
    """
    across = _checks.numbers(x, "x")
    figure, ax = canvas(ax, title, alt)
    for position, (name, values) in enumerate(_named(series).items()):
        _checks.same_length(across, values, "x", f"the curve {name!r}")
        marker = "o" if len(across) <= 25 else ""
        legend(ax, ax.plot(across, values, marker=marker, markersize=4, **_style(position)), [name])
    _finish(ax, across, xlabel, ylabel, log, percent)
    return figure


def bands(
    x: ArrayLike,
    series: Mapping[str, ArrayLike] | ArrayLike,
    *,
    xlabel: str = "",
    ylabel: str = "",
    log: _Log = "",
    percent: bool = False,
    title: str = "",
    alt: str = "",
    ax: Axes | None = None,
) -> Figure:
    """The mean curve of many runs, in a band that holds the middle 80% of them.

    Parameters
    ----------
    x : array of shape (points,)
        The positions along the bottom.
    series : array of shape (runs, points), or a dict of them
        The heights, under the name that each band has in the legend.
    xlabel, ylabel : str
        What each axis measures.
    log : {"", "x", "y", "xy"}
        The axes that grow by multiplying.
    percent : bool
        Label the upright axis in per cent, for values from 0 to 1.
    title, alt : str
        The finding, and what the picture shows for someone who cannot see it.
    ax : Axes, optional
        A panel from `panels` to draw in, in place of a new figure.
    """
    tables = {name: _checks.table(values, f"the runs {name!r}") for name, values in _named(series).items()}
    figure, ax = canvas(ax, title, alt)
    means = {name: runs.mean(axis=0) for name, runs in tables.items()}
    curves(x, means, xlabel=xlabel, ylabel=ylabel, log=log, percent=percent, title=ax.get_title(), ax=ax)
    for position, runs in enumerate(tables.values()):
        low, high = np.quantile(runs, [0.1, 0.9], axis=0)
        ax.fill_between(np.asarray(x), low, high, color=_style(position)["color"], alpha=0.15, linewidth=0)
    return figure


def _row_chart(names: list[str], ax: Axes | None, title: str, alt: str) -> tuple[Figure, Axes]:
    figure, ax = canvas(ax, title, alt, (6.6, 1.6 + 0.3 * min(len(names), 30)))
    ax.set_yticks(range(len(names)), names)
    ax.set_ylim(len(names) - 0.4, -0.6)
    return figure, ax


def bars(
    values: Mapping[Any, float],
    *,
    xlabel: str = "",
    form: str = "{:g}",
    title: str = "",
    alt: str = "",
    ax: Axes | None = None,
) -> Figure:
    """A bar for each name, with its value written beside it.

    Parameters
    ----------
    values : dict
        A number for each name.
    xlabel : str
        What the numbers measure.
    form : str
        How to write a value, such as ``"{:.0%}"``.
    title, alt : str
        The finding, and what the picture shows for someone who cannot see it.
    ax : Axes, optional
        A panel from `panels` to draw in, in place of a new figure.
    """
    lengths = _checks.numbers(list(values.values()), "values")
    figure, ax = _row_chart([str(name) for name in values], ax, title, alt)
    drawn = ax.barh(range(len(lengths)), lengths, color=SERIES_COLOURS[0], alpha=0.8)
    ax.bar_label(drawn, [form.format(length) for length in lengths], padding=3, fontsize=9)
    ax.margins(x=0.14)
    ax.set_xlabel(xlabel)
    if "%" in form:
        _per_cent(ax.xaxis)
    return figure


def ranges(
    rows: Mapping[str, ArrayLike],
    *,
    xlabel: str = "",
    percent: bool = False,
    title: str = "",
    alt: str = "",
    ax: Axes | None = None,
) -> Figure:
    """A line for each name, from its scores over many runs: the mean, and the middle 80% of them.

    Parameters
    ----------
    rows : dict of arrays of shape (runs,)
        The scores under each name.
    xlabel : str
        What the scores measure.
    percent : bool
        Show values from 0 to 1 in per cent.
    title, alt : str
        The finding, and what the picture shows for someone who cannot see it.
    ax : Axes, optional
        A panel from `panels` to draw in, in place of a new figure.
    """
    named = _named(rows)
    figure, ax = _row_chart(list(named), ax, title, alt)
    low, high = np.array([np.quantile(values, [0.1, 0.9]) for values in named.values()]).T
    means, places = [values.mean() for values in named.values()], range(len(named))
    spans = ax.hlines(places, low, high, color=SERIES_COLOURS[0], alpha=0.35, linewidth=7)
    dots = ax.plot(means, places, "o", color=SERIES_COLOURS[0])
    for place, mean in zip(places, means):
        words = format(steady(mean), ".1%" if percent else ".3g")
        ax.text(1.02, place, words, transform=ax.get_yaxis_transform(), va="center")
    legend(ax, [*dots, spans], ["mean", "middle 80%"])
    ax.set_xlabel(xlabel)
    ax.grid(axis="x", color="#EEEEEE")
    ax.set_axisbelow(True)
    if percent:
        _per_cent(ax.xaxis)
    return figure


def histogram(
    values: ArrayLike,
    *,
    marks: Mapping[str, float] | None = None,
    xlabel: str = "",
    ylabel: str = "runs",
    percent: bool = False,
    title: str = "",
    alt: str = "",
    ax: Axes | None = None,
) -> Figure:
    """How often each value occurs.

    Parameters
    ----------
    values : array of any shape
        The values to count.
    marks : dict, optional
        A name for each value at which to draw an upright line.
    xlabel, ylabel : str
        What each axis measures.
    percent : bool
        Show values from 0 to 1 in per cent.
    title, alt : str
        The finding, and what the picture shows for someone who cannot see it.
    ax : Axes, optional
        A panel from `panels` to draw in, in place of a new figure.
    """
    # Rounded, so that last-digit noise cannot make two values of one.
    flat = _checks.numbers(values, "values").ravel().round(9)
    if not flat.size:
        raise ValueError("values is empty. Give at least one.")
    figure, ax = canvas(ax, title, alt)
    distinct = np.unique(flat)
    gap = np.diff(distinct).min() if len(distinct) > 1 else abs(distinct[0]) / 10 or 1.0
    # Scores come in steps. Bins that are a whole number of steps wide give each bar an equal chance.
    width = gap * np.ceil((np.ptp(flat) / gap + 0.5) / 45)
    edges = flat.min() - gap / 2 + width * np.arange((np.ptp(flat) + gap / 2) // width + 2)
    ax.hist(flat, edges.tolist(), color=SERIES_COLOURS[0], alpha=0.6, rwidth=0.9)
    for position, (name, value) in enumerate((marks or {}).items()):
        line = ax.axvline(value, color=[ACCENT, INK][position % 2], linestyle=_DASHES[position % 4], lw=2)
        legend(ax, [line], [name])
    ax.set(xlabel=xlabel, ylabel=ylabel)
    _whole_numbers(ax.yaxis)
    if percent:
        _per_cent(ax.xaxis)
    elif (flat == flat.round()).all():
        _whole_numbers(ax.xaxis)
    return figure


def intervals(
    results: Sequence[Accuracy], value: float, *, xlabel: str = "", title: str = "", alt: str = ""
) -> Figure:
    """An upright line for each score's interval, with crosses on those that miss a value.

    Parameters
    ----------
    results : list of Accuracy
        The scores, from left to right.
    value : float
        The accuracy, from 0 to 1, at which to draw a dashed line.
    xlabel : str
        What each score belongs to.
    title, alt : str
        The finding, and what the picture shows for someone who cannot see it.
    """
    figure, (ax,) = panels(title=title, alt=alt)
    for place, (low, high) in enumerate((result.interval() for result in results), start=1):
        colour, marker = ("grey", "") if low <= value <= high else (ACCENT, "x")
        ax.plot([place, place], [100 * low, 100 * high], color=colour, marker=marker)
    ax.axhline(100 * value, color="black", linestyle="--")
    ax.set(xlabel=xlabel, ylabel="accuracy (%)")
    return figure
