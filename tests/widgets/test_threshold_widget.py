"""The threshold widget, worked through its slider and judged by what it shows."""

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix
from test_widgets import choose, picture, text

import nnlib
from nnlib import widgets
from nnlib.widgets._threshold import _figure


@pytest.mark.parametrize("cut", [0.07, 1])
def test_counts_shares_and_cost_follow_the_slider(cut):
    rng = np.random.default_rng(0)
    actual, scores = rng.random(400) < 0.3, rng.integers(0, 101, 400) / 100
    widget = widgets.threshold(actual, scores, miss_cost=7, alarm_cost=2)
    before = picture(widget)[1]
    choose(widget, threshold=cut)
    flagged = scores >= cut
    (_, alarms), (missed, caught) = confusion_matrix(actual, flagged)
    counts = f"Caught {caught}, missed {missed}, false alarms {alarms}."
    assert set(text(widget).splitlines()) >= {
        counts,
        f"Cost {7 * missed + 2 * alarms}",
        f"Precision {nnlib.precision(actual, flagged, True):.1%}",
        f"Recall {nnlib.recall(actual, flagged, True):.1%}",
        f"Accuracy {1 - (actual != flagged).mean():.1%}",
    }
    alt, png = picture(widget)
    assert counts in alt and png != before


def test_the_picture_counts_a_score_on_the_line_as_flagged():
    figure = _figure(np.array([0.2, 0.5, 0.9]), np.array([0.1, 0.1, 0.3, 0.5]), 0.5, "")
    titles = [ax.get_title(side) for ax in figure.axes for side in ("left", "right")]
    assert titles == ["missed: 1", "caught: 2", "passed: 3", "false alarms: 1"]


def test_with_nothing_flagged_there_is_no_precision():
    shown = text(widgets.threshold([1, 0], [0.4, 0.1]))
    assert "Nothing is flagged" in shown and "Precision" not in shown


@pytest.mark.parametrize(
    ("arguments", "cure"),
    [
        ((["fatal", "survived"], [0.9, 0.1]), "labels =="),
        (([True, True], [0.9, 0.1]), "both True and False"),
        (([True, False], [[0.1, 0.9], [0.8, 0.2]]), r"outputs\[:, 1\]"),
        (([True, False], [90, 10]), "from 0 to 1"),
        (([True, False], [0.9, 0.1, 0.2]), "scores"),
        (([True, False], [0.9, 0.1], -1), "miss_cost"),
    ],
)
def test_bad_input_is_refused_with_the_cure(arguments, cure):
    with pytest.raises(ValueError, match=cure):
        widgets.threshold(*arguments)
