"""A sweep is many calls of repeat or cross_validate on the same splits, in one table."""

import numpy as np
import pytest

import nnlib

IRIS = nnlib.load_iris()
FIXED = {"layer_structure": [4, 6, 3], "epochs": 2, "test_size": 100, "runs": 3, "seed": 0}


@pytest.mark.parametrize(
    ("alone", "splits"),
    [
        (nnlib.repeat, {"test_size": 100, "runs": 3, "stratify": True}),
        (nnlib.cross_validate, {"folds": 4, "repeats": 2}),
    ],
)
def test_each_row_is_exactly_what_its_setting_gives_alone(alone, splits):
    grid = {
        "layer_structure": [[4, 3], (4, 2, 3)],
        "learning_rate": np.array([0.9, 0.1]),
        "epochs": range(3),
        "falling_rate": [False, True],
    }
    fixed = {"seed": 0, "record": True, "shuffle": True, "batch_size": 4, **splits}
    table = nnlib.sweep(IRIS, grid, **fixed)
    assert len(table) == 24
    for row, (setting, runs) in enumerate(zip(table.settings, table.runs, strict=True)):
        expected = alone(IRIS, **setting, **fixed)
        assert runs.error_by_epoch.shape == (len(runs), setting["epochs"])
        for name in ("correct", "train_accuracy", "error_by_epoch", "accuracy_by_epoch"):
            np.testing.assert_array_equal(getattr(runs, name), getattr(expected, name))
        assert (table.means[row], table.spreads[row]) == (expected.mean, expected.spread)


def test_the_last_name_changes_fastest_and_the_best_setting_can_be_passed_on():
    table = nnlib.sweep(IRIS, {"learning_rate": [0.001, 2], "bias": [False, True]}, **FIXED)
    assert [tuple(row.values()) for row in table.settings] == [
        (0.001, False),
        (0.001, True),
        (2, False),
        (2, True),
    ]
    assert table.best["learning_rate"] == 2
    assert nnlib.repeat(IRIS, **table.best, **FIXED).mean == table.means.max()


def test_settings_share_their_splits_even_without_a_seed():
    table = nnlib.sweep(
        IRIS, {"scaler": [None, nnlib.StandardScaler]}, learning_rate=1, **FIXED | {"seed": None}
    )
    first, second = (runs.split(1)[1].inputs for runs in table.runs)
    np.testing.assert_array_equal(first, second)


def test_a_diverging_network_is_reported_and_leaves_its_neighbours_alone():
    table = nnlib.sweep(IRIS, {"learning_rate": [1e300, 0.9]}, activation="relu", **FIXED)
    sane = nnlib.repeat(IRIS, learning_rate=0.9, activation="relu", **FIXED)
    assert table.best == {"learning_rate": 0.9}
    assert repr(table).splitlines() == [
        "learning_rate   mean  spread  diverged",
        "       1e+300   0.0%    0.0%    3 of 3",
        f"          0.9  {sane.mean:5.1%}  {sane.spread:6.1%}    0 of 3",
    ]


def test_the_table_names_functions_and_classes_and_shows_no_address():
    grid = {"activation": ["relu", nnlib.Activation(np.sin, np.cos), nnlib.ACTIVATIONS["leaky_relu"]]}
    table = nnlib.sweep(IRIS, grid | {"scaler": [nnlib.StandardScaler]}, learning_rate=0.1, **FIXED)
    cells = [line.split()[:2] for line in repr(table).splitlines()[1:]]
    assert cells == [[name, "StandardScaler"] for name in ("relu", "sin", "leaky_relu")]


@pytest.mark.parametrize(
    ("grid", "fixed", "message"),
    [
        ([0.1, 0.3], FIXED, "grid must be a dict"),
        ({"rate": [0.1]}, FIXED, "no setting to sweep called 'rate'"),
        ({"learning_rate": 0.1}, FIXED, "list of values for learning_rate"),
        ({"init": "he"}, FIXED, "list of values for init"),
        ({"learning_rate": []}, FIXED, "no values"),
        ({"learning_rate": [0.1, -1]}, FIXED, "above 0"),
        ({"layer_structure": [4, 6, 3]}, {"folds": 3}, "whole list"),
        ({"epochs": [1]}, FIXED, "both in the grid and fixed"),
        ({"bias": [True]}, FIXED, "sweep needs learning_rate"),
        ({"learning_rate": [1]}, FIXED | {"folds": 5}, "or folds and repeats"),
        ({"learning_rate": [1]}, FIXED | {"epoch": 5}, "no setting called 'epoch'"),
        ({"learning_rate": [1]}, {"layer_structure": [4, 3], "epochs": 1}, "rows to test on"),
    ],
)
def test_a_mistake_in_a_sweep_is_named(grid, fixed, message):
    with pytest.raises(ValueError, match=message):
        nnlib.sweep(IRIS, grid, **fixed)


def test_of_equal_settings_the_first_is_best():
    grid = {"learning_rate": [0.3, 0.1, 0.2]}
    table = nnlib.sweep(nnlib.load_iris(), grid, layer_structure=[4, 3], epochs=0, folds=2, seed=0)
    assert len(set(table.means)) == 1 and table.best == {"learning_rate": 0.3}
