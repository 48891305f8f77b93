"""One neuron, tuned by hand (lesson 02)."""

from __future__ import annotations

import numpy as np
from ipywidgets import FloatSlider, VBox, Widget

from nnlib import plots
from nnlib._checks import Array
from nnlib.activations import sigmoid
from nnlib.datasets import Dataset
from nnlib.widgets._parts import NamedBox, beside, caption, follow, frame, labelled, picture, words

_LARGEST_INPUT, _MOST_ROWS = 10, 10_000


def _check(dataset: Dataset) -> None:
    if not isinstance(dataset, Dataset):
        raise ValueError("this widget takes a Dataset. Make one with nnlib.Dataset(inputs, labels).")
    if len(dataset.feature_names) != 2:
        raise ValueError(
            f"this neuron has two inputs, but the data has {len(dataset.feature_names)} features. "
            "Pick two with .columns(first, second)."
        )
    if len(dataset.classes) != 2:
        raise ValueError(
            f"one neuron tells two classes apart, but the data has {len(dataset.classes)}. "
            'Make two, as in np.where(labels == "virginica", "virginica", "other").'
        )
    if len(dataset) > _MOST_ROWS:
        raise ValueError(f"the picture has room for {_MOST_ROWS:,} rows. Pick some with .rows(slice(1000)).")
    if (largest := np.abs(dataset.inputs).max()) > _LARGEST_INPUT:
        raise ValueError(
            f"the sliders suit scaled inputs, but these reach {largest:g}. Scale with nnlib.MinMaxScaler."
        )


def neuron(dataset: Dataset) -> Widget:
    """Sliders for a neuron's two weights and its bias, with its boundary and its error.

    Parameters
    ----------
    dataset : Dataset
        Two scaled features and two classes. The expected output is 1 for the second class.
    """
    _check(dataset)
    expecteds = dataset.labels == dataset.classes[1]
    first, second, bias = sliders = [
        labelled(FloatSlider, label, value=start, min=-reach, max=reach, step=0.1, readout_format=".1f")
        for label, start, reach in [("first weight", 3, 20), ("second weight", 2, 20), ("bias", -3, 30)]
    ]
    image, text, errors = frame(), caption(), []

    def output(rows: Array) -> Array:
        return sigmoid(rows @ [first.value, second.value] + bias.value)

    def draw() -> None:
        outputs = output(dataset.inputs)
        errors.append((0.5 * (outputs - expecteds) ** 2).mean())
        right = f"{((outputs > 0.5) == expecteds).sum()} of {len(dataset)} rows are on the right side"
        settings = f"weights [{first.value:.1f}, {second.value:.1f}], bias {bias.value:.1f}"
        alt = (
            f"The rows on a plane shaded by the output of a neuron with {settings}. {right} of its boundary."
        )
        image.value = picture(plots.shades(output, dataset, title=settings, alt=alt))
        text.value = words(
            f"Error {errors[-1]:.4f}",
            f"You started at {errors[0]:.4f}, and your lowest so far is {min(errors):.4f}.",
            f"{right}. An output above one half means {dataset.classes[1]}.",
            "The first weight is for the feature across, and the second for the feature up. "
            "For fine steps, click a slider and use the arrow keys.",
        )

    follow(sliders, draw)
    return NamedBox("neuron", [beside(VBox([*sliders, text]), image)])
