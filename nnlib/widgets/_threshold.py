"""Moving the threshold between a score and a decision (lesson 13)."""

from __future__ import annotations

import numpy as np
from ipywidgets import FloatSlider, VBox, Widget
from numpy.typing import ArrayLike

from nnlib import _checks, plots
from nnlib._checks import Array
from nnlib.plots.colours import CLASS_COLOURS
from nnlib.widgets._parts import NamedBox, beside, caption, follow, frame, labelled, picture, words

# The bars end where the slider stops, so that the line never cuts through one.
_STOPS = [stop / 100 for stop in range(101)]


def _figure(positives: Array, negatives: Array, cut: float, counts: str) -> plots.Figure:
    figure, axes = plots.panels(
        2,
        columns=1,
        share_x=True,
        size=(6.2, 4.4),
        title="Every row to the right of the line is flagged",
        alt=f"The scores of the positive and the negative rows, with a line at {cut:.2f}. {counts}",
    )
    panels = [
        ("positive", positives, CLASS_COLOURS[1], "missed", "caught"),
        ("negative", negatives, CLASS_COLOURS[0], "passed", "false alarms"),
    ]
    for ax, (kind, scores, colour, below, above) in zip(axes, panels):
        ax.hist(scores, _STOPS, color=colour, log=True, histtype="stepfilled")
        ax.axvspan(cut, 1, color="black", alpha=0.08, linewidth=0)
        ax.axvline(cut, color="black")
        ax.set_title(f"{below}: {(scores < cut).sum():,}", loc="left", fontsize=10)
        ax.set_title(f"{above}: {(scores >= cut).sum():,}", loc="right", fontsize=10)
        ax.set(ylabel=f"{kind} rows", xlim=(0, 1), ylim=(0.6, None))
        ax.yaxis.set_major_formatter("{x:,g}")
        ax.minorticks_off()
    axes[1].set_xlabel("score")
    return figure


def threshold(actual: ArrayLike, scores: ArrayLike, miss_cost: float = 1, alarm_cost: float = 1) -> Widget:
    """A slider for the threshold, with the mistakes that follow from it and what they cost.

    Parameters
    ----------
    actual : array of shape (rows,)
        True for each row of the class that is looked for, and False for the others.
    scores : array of shape (rows,)
        From 0 to 1. A row is flagged if its score is the threshold or more.
    miss_cost, alarm_cost : float
        The price of a positive row that is not flagged, and of a negative row that is.

    Examples
    --------
    >>> threshold([True, False, False], [0.9, 0.6, 0.1], miss_cost=10)
    The threshold widget. Run this cell in a notebook to use it.
    """
    truth, values = np.asarray(actual), _checks.numbers(scores, "scores")
    if truth.ndim != 1 or set(truth.tolist()) != {False, True}:
        raise ValueError('actual must be a flat row with both True and False, such as labels == "fatal".')
    if values.ndim != 1 or ((values < 0) | (values > 1)).any():
        raise ValueError("scores must be one number per row, from 0 to 1, such as outputs[:, 1].")
    _checks.same_length(truth, values, "actual", "scores")
    miss_cost = _checks.amount(miss_cost, "miss_cost", 10)
    alarm_cost = _checks.amount(alarm_cost, "alarm_cost", 1)
    positives, negatives = values[truth == 1], values[truth == 0]
    slider = labelled(FloatSlider, "threshold", value=0.5, min=0, max=1, step=0.01)
    image, text = frame(), caption()

    def draw() -> None:
        cut = round(slider.value, 2)
        caught, alarms = (positives >= cut).sum(), (negatives >= cut).sum()
        missed, flagged = len(positives) - caught, caught + alarms
        counts = f"Caught {caught:,}, missed {missed:,}, false alarms {alarms:,}."
        image.value = picture(_figure(positives, negatives, cut, counts))
        text.value = words(
            f"Cost {miss_cost * missed + alarm_cost * alarms:,.10g}",
            f"A miss costs {miss_cost:g}, and a false alarm {alarm_cost:g}.",
            counts,
            f"Precision {caught / flagged:.1%}" if flagged else "Nothing is flagged.",
            f"Recall {caught / len(positives):.1%}",
            f"Accuracy {1 - (missed + alarms) / len(values):.1%}",
        )

    follow([slider], draw)
    return NamedBox("threshold", [beside(VBox([slider, text]), image)])
