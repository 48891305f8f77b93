"""What the learner writes in lesson 13 gives what scikit-learn and `nnlib` give."""

import re

import nbformat
import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.utils.class_weight import compute_sample_weight

import nnlib
from nnlib.exercises import find, use
from tools.refresh import NOTEBOOKS


def fetched():
    """Every function that the lesson takes from `use`."""
    names = {"use": use}
    for cell in nbformat.read(NOTEBOOKS / "13_rare_classes.ipynb", as_version=4).cells:
        exec("\n".join(re.findall(r"(?m)^[\w, ]+ = use\(.*", cell.source)), names)
    return names


def worked(name):
    return find(f"rare_classes.{name}").function()


@pytest.fixture(params=[1, 6], ids=["many ties", "no ties"])
def scored(request):
    rng = np.random.default_rng(request.param)
    actual = rng.random(300) < 0.15
    return actual, nnlib.sigmoid(rng.normal(2 * actual - 1.5)).round(request.param)


@pytest.mark.parametrize("name", ["accuracy.precision", "rare_classes.recall"])
def test_precision_and_recall(name):
    labels, predicted = np.random.default_rng(0).choice(["a", "b", "c"], (2, 50))
    packaged = getattr(nnlib, name.partition(".")[2])
    assert find(name).function()(labels, predicted, "b") == packaged(labels, predicted, "b")


def test_both_at_a_threshold(scored):
    actual, scores = scored
    expected = metrics.precision_score(actual, scores >= 0.3), metrics.recall_score(actual, scores >= 0.3)
    assert_allclose(worked("at_threshold")(actual, scores, 0.3), expected)


def test_the_precision_recall_curve_and_its_area(scored):
    # scikit-learn's runs the other way, and ends with a point that belongs to no threshold.
    precisions, recalls, thresholds = metrics.precision_recall_curve(*scored)
    curve = worked("pr_curve")(*scored)
    assert_allclose(curve, [recalls[-2::-1], precisions[-2::-1]])
    assert_allclose(worked("tally")(*scored)[0], thresholds[::-1])
    assert_allclose(worked("average_precision")(*curve), metrics.average_precision_score(*scored))


def test_the_roc_curve_and_its_area(scored):
    curve = worked("roc_curve")(*scored)
    assert_allclose(curve, metrics.roc_curve(*scored, drop_intermediate=False)[:2])
    assert_allclose(worked("roc_area")(*curve), metrics.roc_auc_score(*scored))


def test_no_threshold_is_cheaper_than_the_cheapest(scored):
    actual, scores = scored

    def cost(threshold):
        return (metrics.confusion_matrix(actual, scores >= threshold) * [[0, 2], [7, 0]]).sum()

    assert cost(worked("cheapest_threshold")(actual, scores, 7, 2)) == min(map(cost, np.unique(scores)))


def test_calibration(scored):
    said, found, counts = worked("calibration")(*scored, np.array([0.25, 0.5, 0.75]))
    assert_allclose([found, said], calibration_curve(*scored, n_bins=4))
    assert counts.sum() == 300


def test_balanced_weights_and_the_weighted_error():
    rng = np.random.default_rng(0)
    labels, outputs = rng.choice(3, 60, p=[0.7, 0.2, 0.1]), rng.dirichlet([1, 1, 1], 60)
    row_weights = worked("balanced_weights")(np.eye(3)[labels])
    assert_allclose(row_weights, compute_sample_weight("balanced", labels))
    errors, _ = worked("weighted_loss")(outputs, np.eye(3)[labels], row_weights)
    assert_allclose(errors.mean(), metrics.log_loss(labels, outputs, sample_weight=row_weights))


def test_the_learners_weighted_training_is_that_of_the_repeats():
    """The lesson says that `fit_network` has the settings of their network. One batch makes order moot."""
    names = fetched()
    needed = ("import nnlib", "def fitted", "def weighted_slopes", "def fit_network")
    crashes = nnlib.load_crashes()
    names |= {"crashes": crashes, "train": crashes.rows(slice(200)), "row_weights": np.linspace(0.5, 3, 200)}
    for cell in nbformat.read(NOTEBOOKS / "13_rare_classes.ipynb", as_version=4).cells:
        if cell.cell_type == "code" and any(words in cell.source for words in needed):
            exec(cell.source.partition("\nplain_trials")[0], names)
    inputs, actual = names["inputs"], names["train"].labels == "fatal"
    network = names["fitted"](names["targets"], names["weighted_slopes"])
    outputs = names["softmax_forward"](inputs, *network, names["relu"])[1][-1]
    assert_allclose(outputs, names["fit_network"](inputs, actual, 0, names["row_weights"])(inputs), atol=1e-9)


@pytest.mark.parametrize("miss_cost", [20, 2])
def test_the_slider_the_printed_costs_and_the_report_follow_the_one_price(miss_cost, capsys):
    names = fetched()
    needed = (
        "import nnlib",
        "def three_parts",
        "def fitted",
        "def scores_from",
        "miss_cost, alarm_cost =",
    )
    needed += ("widgets.threshold", "def cost", "Tested once")
    for cell in nbformat.read(NOTEBOOKS / "13_rare_classes.ipynb", as_version=4).cells:
        if cell.cell_type == "code" and any(words in cell.source for words in needed):
            source = cell.source.replace("alarm_cost = 20,", f"alarm_cost = {miss_cost},")
            exec(source.replace("widgets.threshold", "widget = widgets.threshold"), names)
    printed = capsys.readouterr().out
    assert f"A miss counted as {miss_cost} false alarms" in printed
    slider, words = names["widget"].children[0].children[0].children
    (half, dear), (chosen, cheap) = re.findall(r"threshold ([\d.]+): cost ([\d,]+),", printed)
    for threshold, cost in (half, dear), (chosen, cheap):
        slider.value = float(threshold)
        assert f">Cost {cost}<" in words.value
    every_stop = [names["cost"](names["actual"], names["scores"], stop / 100) for stop in range(101)]
    assert f"{min(every_stop):,}" == cheap
