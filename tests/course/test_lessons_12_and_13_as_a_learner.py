"""With answers unlike the worked ones, lessons 12 and 13 run those answers and show the stored numbers."""

import os
import subprocess
import sys

import pytest
from as_a_learner import _marked, differences, showing, take_lesson

from nnlib.exercises import Coding, catalogue, find

pytestmark = pytest.mark.slow

EARLIER = {
    "backprop.gradient_check": """
def my_gradient_check(error_of, table):
    nudges = 1e-7 * np.eye(table.size).reshape(-1, *table.shape)
    return np.reshape([error_of(table + nudge) - error_of(table) for nudge in nudges], table.shape) / 1e-7""",
    "backprop.weight_slopes": """
def my_weight_slopes(inputs, deltas):
    return ((deltas / len(deltas)).T @ inputs).T""",
    "activations.cross_entropy": """
def my_cross_entropy(outputs, expecteds):
    import math
    return [-math.log(chance) for chance in outputs[expecteds == 1]]""",
    "activations.adam_step": """
def my_adam_step(values, slopes, memory, learning_rate):
    first, second, count = memory
    first, second, count = first + (slopes - first) / 10, second + (slopes**2 - second) / 1000, count + 1
    move = first / (1 - 0.9**count) / ((second / (1 - 0.999**count)) ** 0.5 + 1e-8)
    return values - move * learning_rate, (first, second, count)""",
}
DEBUGGING = {
    "debugging.guessing_error": """
def my_guessing_error(expecteds):
    return np.log(len(expecteds[0]))""",
    "debugging.layer_spreads": """
def my_layer_spreads(signals):
    return np.array([np.sqrt(table.var(axis=0)).sum() / table.shape[1] for table in signals])""",
    "debugging.slope_gap": """
def my_slope_gap(error_of, table, claimed):
    true = gradient_check(error_of, table).ravel()
    return max(abs(true - claimed.ravel())) / max(abs(true))""",
    "debugging.step_sizes": """
def my_step_sizes(before, after):
    return [abs(before[i] - after[i]).sum() / abs(before[i]).sum() for i in range(len(before))]""",
    "debugging.overfit": """
def my_overfit(inputs, expecteds, network, learn, error, rows, steps):
    networks, batch = [network], (inputs[:rows], expecteds[:rows])
    while len(networks) <= steps:
        networks.append(learn(*batch, networks[-1]))
    return [error(*batch, each) for each in networks[1:]]""",
    "debugging.split": """
def my_split(order):
    test, train = np.split(order, [len(order) // 4])
    return np.concatenate([train, train]), test""",
    "debugging.scale": """
def my_scale(train_inputs, new_inputs):
    spread = train_inputs.std(axis=0)
    spread[spread == 0] = 1
    centre = train_inputs.mean(axis=0) / spread
    return train_inputs / spread - centre, new_inputs / spread - centre""",
    "debugging.shuffle": """
def my_shuffle(inputs, expecteds, order):
    return inputs.take(order, axis=0), expecteds.take(order, axis=0)""",
    "debugging.start": """
def my_start(sizes, seed):
    rng, shapes = np.random.default_rng(seed), list(zip(sizes, sizes[1:]))
    weights = [rng.uniform(-1, 1, shape) * (6 / sum(shape)) ** 0.5 for shape in shapes]
    return weights, [np.zeros(shape[1]) for shape in shapes]""",
    "debugging.backprop": """
def my_relu_backprop(inputs, expecteds, weights, biases):
    sums, signals = softmax_forward(inputs, weights, biases, lambda sums: sums * (sums > 0))
    deltas, for_weights, for_biases = (signals[-1] - expecteds) / len(inputs), [], []
    for layer in range(len(weights))[::-1]:
        for_weights, for_biases = [signals[layer].T @ deltas, *for_weights], [deltas.sum(axis=0), *for_biases]
        deltas = deltas @ weights[layer].T * (signals[layer] > 0)
    return for_weights, for_biases""",
    "debugging.best_rate": """
def my_best_rate(error_at, rates):
    return min((error, rate) for rate in rates if not np.isnan(error := error_at(rate)))[1]""",
}
RARE_CLASSES = {
    "accuracy.precision": """
def my_precision(labels, predicted, positive):
    hits = [label == positive for label, guess in zip(labels, predicted) if guess == positive]
    return sum(hits) / max(len(hits), 1)""",
    "rare_classes.recall": """
def my_recall(labels, predicted, positive):
    return my_precision(predicted, labels, positive)""",
    "rare_classes.at_threshold": """
def my_at_threshold(actual, scores, threshold):
    return [measure(actual, ~(scores < threshold), True) for measure in (my_precision, my_recall)]""",
    "rare_classes.tally": """
def my_tally(actual, scores):
    order = np.argsort(-scores)
    last = np.append(np.diff(scores[order]) != 0, True)
    return scores[order][last], np.cumsum(actual[order])[last], np.cumsum(1.0 - actual[order])[last]""",
    "rare_classes.pr_curve": """
def my_pr_curve(actual, scores):
    _, true, false = tally(actual, scores)
    return true / true[-1], 1 - false / (true + false)""",
    "rare_classes.average_precision": """
def my_average_precision(recalls, precisions):
    return sum((now - before) * height for before, now, height in zip([0, *recalls], recalls, precisions))""",
    "rare_classes.roc_curve": """
def my_roc_curve(actual, scores):
    _, true, false = tally(actual, scores)
    return [0, *(false / false[-1])], [0, *(true / true[-1])]""",
    "rare_classes.roc_area": """
def my_roc_area(alarm_rates, recalls):
    return np.trapezoid(recalls, alarm_rates)""",
    "rare_classes.cheapest_threshold": """
def my_cheapest_threshold(actual, scores, miss_cost, alarm_cost):
    return max(zip(*tally(actual, scores)), key=lambda row: miss_cost * row[1] - alarm_cost * row[2])[0]""",
    "rare_classes.balanced_weights": """
def my_balanced_weights(expecteds):
    return 1 / (expecteds.mean(axis=0)[expecteds.argmax(axis=1)] * expecteds.shape[1])""",
    "rare_classes.weighted_loss": """
def my_weighted_loss(outputs, expecteds, row_weights):
    return -np.log(outputs[expecteds == 1]) * row_weights, ((outputs - expecteds).T * row_weights).T""",
    "rare_classes.calibration": """
def my_calibration(actual, scores, borders):
    bins = np.searchsorted(borders, scores)
    counts = np.bincount(bins)
    totals = np.array([np.bincount(bins, scores), np.bincount(bins, actual), counts**2])
    return tuple(totals[:, counts > 0] / counts[counts > 0])""",
}


@pytest.fixture
def folder(tmp_path):
    """A learner's folder that holds some right answers from lessons 03 and 08."""
    lines = ["import numpy as np", "from nnlib.exercises import check"]
    for name, source in EARLIER.items():
        lines += [_marked(name, source), f"assert check({name!r}, {find(name).my_name}).status == 'correct'"]
    (tmp_path / "earlier.py").write_text("\n".join(lines), encoding="utf-8")
    environment = os.environ | {"NNLIB_ANSWERS": str(tmp_path)}
    subprocess.run([sys.executable, "earlier.py"], cwd=tmp_path, env=environment, check=True)
    return tmp_path


def taken(lesson, folder, answers):
    assert set(answers) == {exercise.name for exercise in catalogue()[lesson] if isinstance(exercise, Coding)}
    run = take_lesson(int(lesson[:2]), folder, answers)
    assert differences(run) == []
    assert set().union(*(ran.called for ran in run if "exercise" not in ran.cell.metadata)) >= set(answers)
    return run


def test_their_instruments_make_the_chart_and_their_parts_the_cures(folder):
    run = taken("12_debugging", folder, DEBUGGING)
    instruments = list(DEBUGGING)[:5]
    assert showing(run, "patient").called >= {*instruments, *EARLIER} - {"activations.adam_step"}


def test_their_network_finds_the_fatal_crashes_and_their_curves_make_the_report(folder):
    run = taken("13_rare_classes", folder, RARE_CLASSES)
    assert showing(run, "eight fatal").called >= {"backprop.weight_slopes", "activations.adam_step"}
    assert "rare_classes.weighted_loss" in showing(run, "weighted at").called
    assert "rare_classes.cheapest_threshold" in showing(run, "at the chosen threshold").called
