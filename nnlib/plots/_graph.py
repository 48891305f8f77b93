"""A calculation as boxes and arrows (lesson 14)."""

from __future__ import annotations

from collections.abc import Mapping

from nnlib._checks import Array
from nnlib.autograd import Value, backward_order
from nnlib.plots._figure import Figure, panels, steady
from nnlib.plots.colours import ACCENT, INK


def _words(array: Array) -> str:
    return f"{round(steady(array.item()), 4) + 0.0:g}" if array.size == 1 else str(array.shape)


def graph(
    result: Value, slopes: Mapping[Value, Array] | None = None, *, title: str = "", alt: str = ""
) -> Figure:
    """How a value was made: a box for each value, and an arrow from each of its ingredients.

    A box shows a name, and a single number or else the array's shape. Values that were given are grey.

    Parameters
    ----------
    result : Value
        The last value of a calculation with at most 40, from `nnlib.autograd` or from lesson 14.
    slopes : dict, optional
        What `backward` returned. Each slope is written under its box.
    title, alt : str
        The finding, and what the picture shows.

    Examples
    --------
    >>> x = Value(3, "x")
    >>> figure = graph(x * x + x, title="x is used three times")
    """
    if not hasattr(result, "links") or len(values := backward_order(result)) > 40:
        raise ValueError("graph draws a Value made of at most 40 values. Pass one from early in the work.")
    across = {value: value.depth for value in values}
    for value in values:  # A given value stands just before its first use, which is the last that we meet.
        across |= {each: value.depth - 1 for each, _ in value.links if not each.links}
    places = {
        value: (across[value], [across[other] for other in values[:position]].count(across[value]))
        for position, value in enumerate(values)
    }
    width, height = result.depth + 1, 1 + max(up for _, up in places.values())
    figure, (ax,) = panels(title=title, alt=alt, size=(max(6.0, 1.1 * width), 1 + 1.05 * height))
    boxes = {}
    for value, (x, y) in places.items():
        box = {"boxstyle": "round,pad=0.45", "facecolor": "white" if value.links else "#E8E8E8"}
        words = f"{value.name.replace(' ', chr(10))}\n{_words(value.array)}".strip()
        boxes[value] = ax.text(x, y, words, ha="center", va="center", bbox=box).get_bbox_patch()
        if slopes and value in slopes:
            ax.text(x, y - 0.3, f"slope {_words(slopes[value])}", ha="center", va="top", color=ACCENT)
    for value in values:
        ingredients = [each for each, _ in value.links]
        for position, each in enumerate(ingredients):
            # An arrow bends to pass a column of boxes, or to part from its twin.
            bent = across[value] - across[each] > 1 or each in ingredients[:position]
            arrow = {"arrowstyle": "-|>", "color": INK, "connectionstyle": f"arc3,rad={-0.45 * bent}"}
            ends = {"patchA": boxes[each], "patchB": boxes[value]}
            ax.annotate("", places[value], places[each], arrowprops=arrow | ends)
    ax.set(xlim=(-0.5, width - 0.5), ylim=(-0.55, height - 0.5))
    ax.set_axis_off()
    return figure
