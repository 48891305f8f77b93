"""One filter, with weights to type, sliding over a picture (lesson 15)."""

import numpy as np
from ipywidgets import HTML, BoundedFloatText, Dropdown, GridBox, VBox, Widget

from nnlib import autograd, load_fashion, plots
from nnlib.widgets._parts import NamedBox, beside, follow, labelled, picture

_FILTERS = {
    "upright edges": [-1, 0, 1, -1, 0, 1, -1, 0, 1],
    "level edges": [-1, -1, -1, 0, 0, 0, 1, 1, 1],
    "outline": [0, -1, 0, -1, 4, -1, 0, -1, 0],
    "blur": [1, 1, 1, 1, 1, 1, 1, 1, 1],
    "copy": [0, 0, 0, 0, 1, 0, 0, 0, 0],
}


def filters() -> Widget:
    """A 3 by 3 filter whose weights you can change, beside the feature map that it makes of a picture."""
    train, _ = load_fashion()
    pictures = {kind: train.inputs[train.labels == kind][0].reshape(28, 28) / 255 for kind in train.classes}
    kind = labelled(Dropdown, "picture", "20em", options=train.classes)
    start = labelled(Dropdown, "start from", "20em", options=list(_FILTERS))
    weights = [BoundedFloatText(min=-9, max=9, step=1, layout={"width": "4.5em"}) for _ in range(9)]
    grid = GridBox(weights, layout={"grid_template_columns": "repeat(3, 5em)", "margin": "0.6em 0 0 4.5em"})
    image = HTML()
    arriving: list[int] = []

    def draw() -> None:
        shown, numbers = pictures[kind.value], [weight.value for weight in weights]
        if arriving and numbers != arriving:
            return  # A ready-made filter is drawn once, when all its weights are in.
        found = autograd.convolve(shown.reshape(1, 28, 28, 1), np.reshape(numbers, (3, 3, 1, 1)))[0, :, :, 0]
        alt = (
            f"The {kind.value}, and its feature map, which runs from {found.min():.1f} to {found.max():.1f}."
        )
        figure, (left, right) = plots.panels(2, alt=alt, size=(6.4, 3.0))
        top = np.abs(found).max() or 1
        left.imshow(shown, cmap="gray_r")
        figure.colorbar(right.imshow(found, cmap="RdBu_r", vmin=-top, vmax=top), label="weighted sum")
        left.set(title="picture", xticks=[], yticks=[])
        right.set(title="feature map", xticks=[], yticks=[])
        image.value = picture(figure)

    def fill_in() -> None:
        arriving.extend(_FILTERS[start.value])
        for weight, number in zip(weights, arriving):
            weight.value = number
        arriving.clear()

    follow([start], fill_in)
    follow([kind, *weights], draw)
    return NamedBox("filter", [beside(VBox([kind, start, grid]), image)])
