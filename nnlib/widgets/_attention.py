"""One query, three keys, and the mix of values that they fetch (lesson 18)."""

from collections.abc import Sequence

import numpy as np
from ipywidgets import FloatSlider, VBox, Widget
from numpy.typing import ArrayLike

from nnlib import _checks, autograd, plots
from nnlib._checks import Array
from nnlib.plots.colours import ACCENT, INK, SERIES_COLOURS
from nnlib.widgets._parts import NamedBox, beside, caption, follow, frame, labelled, picture, words


def _figure(tokens: Sequence[str], keys: Array, query: Array, shares: Array) -> plots.Figure:
    said = ", ".join(f"{token} {share:.0%}" for token, share in zip(tokens, shares))
    figure, (left, right) = plots.panels(
        2, alt=f"The query and the keys as arrows. Shares: {said}.", size=(6.4, 3.2)
    )
    for name, (x, y) in zip([*tokens, "query"], [*keys, query]):
        colour = ACCENT if name == "query" else INK
        left.annotate("", (x, y), (0, 0), arrowprops={"arrowstyle": "->", "color": colour, "linewidth": 2})
        left.annotate(name, (x, y), (3, 3), textcoords="offset points", color=colour)
    left.set(
        xlim=(-4.5, 4.5), ylim=(-4.5, 4.5), xlabel="first number", ylabel="second number", aspect="equal"
    )
    left.set_title("the keys and the query", fontsize=10.5)
    right.bar(tokens, shares, color=SERIES_COLOURS[0])
    right.set(ylim=(0, 1), ylabel="share of the attention")
    return figure


def attention(tokens: Sequence[str], keys: ArrayLike, values: ArrayLike) -> Widget:
    """Sliders for a query of two numbers, with the share that each token gets and what is fetched.

    Parameters
    ----------
    tokens : list of str
        Their names.
    keys : array of shape (tokens, 2)
        What each token answers to.
    values : array of shape (tokens, size)
        What each token hands over.
    """
    offered, held = _checks.table(keys, "keys"), _checks.table(values, "values")
    if offered.shape != (len(tokens), 2) or len(held) != len(tokens):
        raise ValueError(
            f"the keys have shape {offered.shape}. Give each token a key of 2 numbers, and a value."
        )
    sliders = [
        labelled(FloatSlider, f"{which} number", "24em", value=start, min=-4, max=4, step=0.5)
        for which, start in [("first", 2), ("second", 0)]
    ]
    image, text = frame(), caption("24em")

    def draw() -> None:
        query = np.array([slider.value for slider in sliders])
        scores = offered @ query
        shares = autograd.softmax(scores)
        lines = [f"{token}: score {a + 0:g}, share {b:.2f}" for token, a, b in zip(tokens, scores, shares)]
        image.value = picture(_figure(tokens, offered, query, shares))
        text.value = words(f"The query fetches {(shares @ held).round(2).tolist()}", *lines)

    follow(sliders, draw)
    return NamedBox("attention", [beside(VBox([*sliders, text]), image)])
