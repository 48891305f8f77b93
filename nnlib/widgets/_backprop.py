"""Stepping through backprop on the diagram (lesson 03)."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from ipywidgets import Button, IntSlider, Widget
from numpy.typing import ArrayLike

from nnlib import _checks, plots
from nnlib._checks import Array
from nnlib.widgets._parts import NamedBox, beside, caption, follow, frame, labelled, picture, words
from nnlib.widgets._worked_step import WorkedStep

_MOST = 3  # layers, and circles in a column: with more, the numbers on the diagram overlap


def _layers(weights: Sequence[ArrayLike]) -> list[Array]:
    layers = [_checks.numbers(layer, "weights") for layer in weights] if np.iterable(weights) else []
    shapes = [layer.shape for layer in layers]
    if not layers or any(layer.ndim != 2 or not layer.size for layer in layers):
        raise ValueError("weights must be a list with one table per layer, each of shape (inputs, neurons).")
    if any(left[1] != right[0] for left, right in zip(shapes, shapes[1:])):
        raise ValueError(
            f"weights of the shapes {shapes} do not join up. Give each table a row for each column of the "
            "table before it."
        )
    if len(layers) > _MOST or np.max(shapes) > _MOST:
        raise ValueError(
            f"the diagram has room for {_MOST} inputs and {_MOST} layers of {_MOST} neurons, but the weights "
            f"have the shapes {shapes}. Use a smaller network."
        )
    return layers


def _one_row(values: ArrayLike, name: str, count: int, kind: str) -> Array:
    row = _checks.numbers(values, name)
    if np.atleast_2d(row).shape != (1, count):
        raise ValueError(
            f"{name} must have one number for each {kind}, {count} in all, not shape {row.shape}."
        )
    return row.ravel()


def backprop(
    weights: Sequence[ArrayLike], row: ArrayLike, expected: ArrayLike, learning_rate: float = 2
) -> Widget:
    """One step of learning, one neuron at a time: the forward pass, the deltas and the update.

    Parameters
    ----------
    weights : list of arrays of shape (inputs, neurons)
        One per layer, for up to three layers of three neurons. The biases start at 0.
    row : array of shape (inputs,)
        The row to learn from.
    expected : array of shape (outputs,)
        The outputs wanted for it.
    learning_rate : float
        The size of the step, as a multiple of the slopes.
    """
    layers = _layers(weights)
    inputs = _one_row(row, "row", len(layers[0]), "input")
    wanted = _one_row(expected, "expected", layers[-1].shape[1], "output neuron")
    if wanted.min() < 0 or wanted.max() > 1:
        raise ValueError(
            "outputs lie between 0 and 1, so expected must too. Give a one-hot row, not a label."
        )
    step = WorkedStep(layers, inputs, wanted, _checks.amount(learning_rate, "learning_rate", 2))
    stages = step.stages()
    stage = labelled(IntSlider, f"stage, of {len(stages)}", value=1, min=1, max=len(stages))
    back, on = (Button(description=label, layout={"width": "6em"}) for label in ("Back", "Next"))
    back.on_click(lambda _: setattr(stage, "value", stage.value - 1))
    on.on_click(lambda _: setattr(stage, "value", stage.value + 1))
    image, text = frame(), caption()

    def draw() -> None:
        heading, lines, diagram = stages[stage.value - 1]
        alt = f"A {step.sizes} network. {heading}. {' '.join(lines)}"
        size = (max(5.8, 2.1 * len(step.sizes) - 0.5), 1.3 + 1.2 * max(step.sizes))
        _, (ax,) = plots.panels(alt=alt, size=size)
        image.value = picture(plots.network(step.sizes, **diagram, ax=ax))
        text.value = words(heading, *lines)
        back.disabled, on.disabled = stage.value == stage.min, stage.value == stage.max

    follow([stage], draw)
    return NamedBox("backprop", [beside(stage, back, on), beside(image, text)])
