"""Each network of a stack is the lone Network that the lessons build."""

from inspect import signature

import numpy as np
import pytest

import nnlib
from nnlib.experiments._chunk import Chunk

IRIS = nnlib.load_iris()
SOFTPLUS = nnlib.Activation(lambda sums: np.logaddexp(0, sums), nnlib.sigmoid)
MODERN = {"bias": True, "init": "he", "activation": "relu", "loss": "cross_entropy", "optimizer": "adam"}
MODERN |= {"shuffle": True, "weight_decay": 0.01, "falling_rate": True}
OPTIONS = [
    {},
    {"bias": True},
    {"init": "glorot"},
    {"init": "he"},
    {"init": "glorot_sigmoid"},
    {"activation": "tanh"},
    {"activation": "relu", "init": "he"},
    {"activation": "leaky_relu", "init": "he"},
    {"activation": SOFTPLUS},
    {"activation": nnlib.Activation(lambda sums: sums, lambda sums: sums == sums)},
    {"loss": "cross_entropy"},
    {"optimizer": "momentum"},
    {"optimizer": "adam"},
    {"batch_size": 3},
    {"batch_size": 32},
    {"batch_size": 1000},
    {"shuffle": True},
    {"weight_decay": 0.01, "bias": True},
    {"falling_rate": True},
    MODERN,
    MODERN | {"batch_size": 2},
    MODERN | {"batch_size": 32},
]


class Centre:
    """As a learner might write it: fit returns nothing, and transform works in place."""

    def fit(self, inputs):
        self.mean = inputs.mean(axis=0)

    def transform(self, inputs):
        inputs -= self.mean
        return inputs


def retrace(runs, run, epochs, scaler=nnlib.MinMaxScaler):
    train, test = runs.split(run)
    if scaler:
        fitted = scaler()
        fitted.fit(train.inputs)
        train.inputs, test.inputs = fitted.transform(train.inputs), fitted.transform(test.inputs)
    network = runs.network(run)
    errors = network.train(train.inputs, nnlib.one_hot(train.labels, train.classes), epochs)
    interpret = nnlib.interpreter(train.classes)
    return network, errors, *(network.validate(rows.inputs, rows.labels, interpret) for rows in (train, test))


def test_every_option_of_network_is_tried_here():
    keywords = {name for name, p in signature(nnlib.Network).parameters.items() if p.kind is p.KEYWORD_ONLY}
    assert keywords == {name for options in OPTIONS for name in options}


@pytest.mark.parametrize("layers", [[4, 3], [4, 6, 3], [4, 5, 1, 3]], ids=str)
@pytest.mark.parametrize("options", OPTIONS, ids="+".join)
def test_member_equals_lone_network_weight_for_weight(layers, options):
    runs = nnlib.repeat(IRIS, layers, 0.05, epochs=2, test_size=80, runs=3, seed=1, record=True, **options)
    chunk = Chunk(runs._recipe, runs._splits, np.arange(3), np.full(3, 0.05), [2], False, False)
    stack, _ = chunk.train()
    for run in (0, 2):
        network, errors, on_train, on_test = retrace(runs, run, 2)
        learned = network.weights + network.biases if options.get("bias") else network.weights
        for lone, together in zip(learned, stack.weights + stack.biases, strict=True):
            np.testing.assert_allclose(together[..., run].reshape(lone.shape), lone, rtol=0, atol=1e-10)
        np.testing.assert_allclose(runs.error_by_epoch[run], errors, rtol=1e-10)
        assert (runs.correct[run], runs.total) == on_test[:2]
        assert runs.train_accuracy[run] == on_train.percentage


@pytest.mark.parametrize("scaler", [nnlib.MinMaxScaler, nnlib.StandardScaler, Centre, None])
def test_each_run_fits_its_own_scaler_on_its_training_rows(scaler):
    data = nnlib.Dataset(np.column_stack([IRIS.inputs, np.full(150, 0.1)]), IRIS.labels)
    runs = nnlib.repeat(
        data, [5, 6, 3], 0.3, epochs=2, test_size=100, runs=4, seed=0, scaler=scaler, record=True
    )
    for run in range(4):
        _, errors, _, on_test = retrace(runs, run, 2, scaler)
        np.testing.assert_allclose(runs.error_by_epoch[run], errors, rtol=1e-10)
        assert runs.correct[run] == on_test.correct


def test_scores_by_epoch_are_those_of_a_network_stopped_there():
    runs = nnlib.repeat(IRIS, [4, 6, 3], 0.9, epochs=4, test_size=50, runs=2, seed=0, bias=True, record=True)
    assert runs.accuracy_by_epoch.shape == runs.train_accuracy_by_epoch.shape == (2, 4)
    for epoch in range(4):
        *_, on_train, on_test = retrace(runs, 1, epoch + 1)
        assert runs.accuracy_by_epoch[1, epoch] == on_test.percentage
        assert runs.train_accuracy_by_epoch[1, epoch] == on_train.percentage


def test_folds_of_unequal_size_are_retraced():
    runs = nnlib.cross_validate(IRIS, [4, 6, 3], 0.9, epochs=2, folds=4, repeats=2, seed=0, record=True)
    assert runs.total.tolist() == [38, 38, 37, 37] * 2
    for run in range(8):
        _, errors, on_train, on_test = retrace(runs, run, 2)
        np.testing.assert_allclose(runs.error_by_epoch[run], errors, rtol=1e-10)
        assert (runs.correct[run], runs.total[run], runs.accuracy_by_epoch[run, -1]) == on_test
        assert runs.train_accuracy[run] == on_train.percentage


def test_a_run_diverges_exactly_when_its_lone_network_does():
    options = {"activation": "leaky_relu", "loss": "cross_entropy", "init": "he", "scaler": None}
    runs = nnlib.repeat(IRIS, [4, 6, 6, 3], 0.5, epochs=2, test_size=100, runs=20, seed=0, **options)
    assert 0 < runs.diverged.sum() < 20
    for run in range(20):
        if runs.diverged[run]:
            with pytest.raises(ValueError, match="diverged"):
                retrace(runs, run, 2, None)
        else:
            assert retrace(runs, run, 2, None)[-1].correct == runs.correct[run]
