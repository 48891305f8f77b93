import copy
import json
import pickle
import subprocess
import sys
from inspect import signature
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.neural_network import MLPClassifier

import nnlib
from nnlib import Network

RNG = np.random.default_rng(0)
INPUTS = RNG.normal(size=(12, 4))
LABELS = np.arange(12) % 3
EXPECTEDS = nnlib.one_hot(LABELS, range(3))
SOFTPLUS = nnlib.Activation(lambda sums: np.log1p(np.exp(sums)), nnlib.sigmoid)


def flat(network):
    return np.concatenate(network.weights + network.biases, axis=None)


def test_with_no_options_it_is_the_books_network():
    run = json.loads(Path(__file__).with_name("book_run.json").read_text(encoding="utf-8"))
    network = Network(run["layer_structure"], run["learning_rate"])
    network.weights = [np.transpose(layer) for layer in run["weights_before"]]
    network.train(run["inputs"], run["expecteds"], epochs=run["epochs"])
    for ours, theirs in zip(network.weights, run["weights_after"], strict=True):
        assert_allclose(ours.T, theirs, rtol=0, atol=1e-10)
    assert_allclose(network.outputs(run["inputs"]), run["outputs_after"], rtol=0, atol=1e-10)


def test_one_step_agrees_with_matt_mazurs_published_example():
    network = Network([2, 2, 2], 0.5, bias=True)
    network.weights = [[[0.15, 0.25], [0.20, 0.30]], [[0.40, 0.50], [0.45, 0.55]]]
    network.biases = [[0.35, 0.35], [0.60, 0.60]]
    assert_allclose(network.train([0.05, 0.10], [0.01, 0.99]), [0.298371109], atol=1e-9)
    assert_allclose(network.weights[0].T, [[0.149780716, 0.19956143], [0.24975114, 0.29950229]], atol=1e-8)
    assert_allclose(network.weights[1].T, [[0.35891648, 0.408666186], [0.511301270, 0.561370121]], atol=1e-8)


@pytest.mark.parametrize("hidden", [[], [5], [5, 4], [3, 4, 3]])
@pytest.mark.parametrize("loss", ["squared", "cross_entropy"])
@pytest.mark.parametrize("activation", [*nnlib.ACTIVATIONS, SOFTPLUS])
def test_a_step_follows_the_numerical_gradient(activation, loss, hidden):
    options = dict(activation=activation, loss=loss, bias=True, init="glorot", batch_size=12)
    network = Network([4, *hidden, 3], 1.0, seed=1, weight_decay=0.1, **options)
    # Biases of exactly 0 would put a sum on ReLU's corner whenever the layer before is silent.
    network.biases = [np.linspace(0.1, 0.2, len(layer)) for layer in network.biases]

    def error():
        outputs = network.outputs(INPUTS)
        each = (outputs - EXPECTEDS) ** 2 / 2 if loss == "squared" else -EXPECTEDS * np.log(outputs)
        return each.sum(axis=1).mean() + 0.05 * sum((layer**2).sum() for layer in network.weights)

    slopes = []
    for array in network.weights + network.biases:
        for place in np.ndindex(array.shape):
            array[place] += 1e-6
            above = error()
            array[place] -= 2e-6
            slopes.append((above - error()) / 2e-6)
            array[place] += 1e-6
    before = flat(network)
    network.train(INPUTS, EXPECTEDS)
    assert_allclose(before - flat(network), slopes, atol=1e-8)


@pytest.mark.parametrize(("optimizer", "solver"), [("momentum", "sgd"), ("adam", "adam")])
def test_optimisers_agree_with_scikit_learn(optimizer, solver):
    theirs = MLPClassifier(
        (5,), "tanh", solver=solver, alpha=0, batch_size=5, shuffle=False, nesterovs_momentum=False
    ).set_params(learning_rate_init=0.01, random_state=0)
    ours = Network(
        [4, 5, 3], 0.01, bias=True, activation="tanh", loss="cross_entropy", optimizer=optimizer, batch_size=5
    )
    theirs.partial_fit(INPUTS, LABELS, classes=[0, 1, 2])
    ours.weights, ours.biases = theirs.coefs_, theirs.intercepts_
    del theirs._optimizer  # forget the step that was only there to make the weights
    for _ in range(5):
        theirs.partial_fit(INPUTS, LABELS)
    ours.train(INPUTS, EXPECTEDS, epochs=5)
    assert_allclose(flat(ours), np.concatenate(theirs.coefs_ + theirs.intercepts_, axis=None), atol=1e-4)


def test_training_goes_on_where_it_stopped():
    once, twice = (Network([4, 5, 3], 0.01, seed=0, optimizer="adam", shuffle=True) for _ in range(2))
    errors = once.train(INPUTS, EXPECTEDS, epochs=5)
    assert_array_equal(errors, [*twice.train(INPUTS, EXPECTEDS, 2), *twice.train(INPUTS, EXPECTEDS, 3)])
    assert_array_equal(flat(once), flat(twice))


def test_shuffling_changes_the_path():
    plain, shuffled = (Network([4, 3], 0.3, seed=0, shuffle=shuffle) for shuffle in (False, True))
    assert plain.train(INPUTS, EXPECTEDS) != shuffled.train(INPUTS, EXPECTEDS)


def test_a_falling_rate_takes_evenly_smaller_steps():
    falling = Network([4, 3], 0.4, seed=0, batch_size=12, falling_rate=True)
    falling.train(INPUTS, EXPECTEDS, epochs=4)
    by_hand = Network([4, 3], 0.4, seed=0, batch_size=12)
    for rate in (0.4, 0.3, 0.2, 0.1):
        by_hand.learning_rate = rate
        by_hand.train(INPUTS, EXPECTEDS)
    assert_allclose(flat(falling), flat(by_hand))


@pytest.mark.parametrize(
    ("init", "mean", "deviation"),
    [
        ("book", 0.5, 12**-0.5),
        ("glorot", 0, (2 / 500) ** 0.5),
        ("he", 0, 0.1),
        ("glorot_sigmoid", 0, 4 * (2 / 500) ** 0.5),
    ],
)
def test_starting_weights_have_the_published_spread(init, mean, deviation):
    (weights,) = Network([200, 300], 0.1, seed=0, init=init).weights
    assert_allclose([weights.mean(), weights.std()], [mean, deviation], atol=0.003)


def test_one_row_gives_one_row():
    network = Network([4, 5, 3], 0.3, seed=0, loss="cross_entropy")
    assert_allclose(network.outputs(INPUTS[2]), network.outputs(INPUTS)[2])
    assert [layer.shape for layer in network.layer_outputs(INPUTS[2])] == [(5,), (3,)]


def test_weights_kept_from_before_training_stay_as_they_were():
    network = Network([4, 3], 0.3, seed=0)
    before = network.weights
    network.train(INPUTS, EXPECTEDS)
    assert_array_equal(before, Network([4, 3], 0.3, seed=0).weights)
    assert not np.array_equal(before, network.weights)


def test_one_layer_can_be_assigned():
    network = Network([4, 3], 0.3)
    network.weights[0] = [[0] * 3] * 4
    assert_array_equal(network.outputs(INPUTS[0]), [0.5] * 3)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda network: pickle.loads(pickle.dumps(network))])
def test_a_copy_learns_on_its_own(clone):
    network = Network([4, 5, 3], 0.3, seed=0, activation="relu")
    twin = clone(network)
    assert_array_equal(twin.train(INPUTS, EXPECTEDS), network.train(INPUTS, EXPECTEDS))
    with pytest.raises(ValueError, match="read-only"):
        twin.biases[0][0] = 1


def test_importing_the_package_loads_no_heavy_library():
    code = "import sys, nnlib; print({'matplotlib', 'pandas', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


CHANGES = {"learning_rate": 0.1, "activation": "tanh", "loss": "cross_entropy", "optimizer": "adam"}
CHANGES |= {"batch_size": 5, "shuffle": True, "weight_decay": 0.1, "falling_rate": True}
FIXED = {"layer_structure": [4, 3], "seed": 1, "bias": True, "init": "he"}


def test_every_setting_is_tried_below():
    assert {*CHANGES, *FIXED} == set(signature(Network).parameters)


@pytest.mark.parametrize(("name", "value"), CHANGES.items())
def test_an_assigned_setting_acts_as_if_given_at_the_start(name, value):
    usual = {"layer_structure": [4, 5, 3], "learning_rate": 0.3, "seed": 0}
    plain, assigned, given = Network(**usual), Network(**usual), Network(**usual | {name: value})
    setattr(assigned, name, value)
    for network in plain, assigned, given:
        network.train(INPUTS, EXPECTEDS, 2)
    assert getattr(assigned, name) == value
    assert_array_equal(flat(assigned), flat(given))
    assert not np.allclose(flat(assigned), flat(plain))


@pytest.mark.parametrize(("name", "value"), [*FIXED.items(), ("batch_size", 0), ("activation", "rellu")])
def test_a_setting_that_cannot_take_effect_is_refused(name, value):
    network = Network([4, 5, 3], 0.3, seed=0)
    before = getattr(network, name)
    with pytest.raises(ValueError, match=name):
        setattr(network, name, value)
    assert getattr(network, name) == before


def test_repr_shows_the_settings_that_differ_from_the_defaults():
    assert repr(Network([4, 3], 0.3, batch_size=1)) == "Network([4, 3], learning_rate=0.3)"
    network = Network([4, 3], 0.3, bias=True, activation=nnlib.Activation(np.sin, np.cos))
    network.batch_size = 8
    assert repr(network).endswith("0.3, bias=True, activation=Activation(sin, cos), batch_size=8)")


@pytest.mark.parametrize("shuffle", [False, True])
def test_a_row_with_weight_two_counts_as_two_rows(shuffle):
    counts = np.array([2, 0, 1] * 4)
    weighted, repeated = (Network([4, 5, 3], 0.5, 0, bias=True, batch_size=12, shuffle=shuffle) for _ in "ab")
    errors = weighted.train(INPUTS, EXPECTEDS, 3, row_weights=counts)
    assert_allclose(errors, repeated.train(INPUTS.repeat(counts, 0), EXPECTEDS.repeat(counts, 0), 3))
    assert_allclose(flat(weighted), flat(repeated))


@pytest.mark.parametrize("counts", [[1, 2], [-1] * 12])
def test_bad_row_weights_are_named(counts):
    with pytest.raises(ValueError, match="row_weights must be 12 numbers"):
        Network([4, 3], 0.3).train(INPUTS, EXPECTEDS, row_weights=counts)


def test_leaky_relu_lets_a_hundredth_through():
    assert_allclose(nnlib.ACTIVATIONS["leaky_relu"].function(np.array([-2.0, 3.0])), [-0.02, 3])


def test_large_weights_that_stay_put_have_not_diverged():
    network = Network([4, 3], 0.3)
    network.weights = [np.full((4, 3), 1e6)]
    assert np.isfinite(network.train(INPUTS, EXPECTEDS)).all()


def test_a_confident_mistake_costs_its_full_cross_entropy():
    network = Network([1, 2], 0.1, loss="cross_entropy")
    network.weights = [[[0, 50]]]
    assert_allclose(network.train([1], [1, 0]), [50])


def test_an_interrupt_leaves_the_weights_the_shuffling_and_the_optimiser_as_they_were():
    calls = []

    def slope(sums):
        calls.append(sums)
        if len(calls) == 8:
            raise KeyboardInterrupt
        return nnlib.sigmoid_slope(sums)

    options = {"seed": 0, "bias": True, "optimizer": "adam", "shuffle": True}
    stopped = Network([4, 5, 3], 0.1, activation=(nnlib.sigmoid, slope), **options)
    with pytest.raises(KeyboardInterrupt):
        stopped.train(INPUTS, EXPECTEDS)
    fresh = Network([4, 5, 3], 0.1, **options)
    assert_array_equal(stopped.train(INPUTS, EXPECTEDS), fresh.train(INPUTS, EXPECTEDS))


def test_assigning_the_same_optimizer_keeps_its_memory():
    kept, assigned = (Network([4, 3], 0.1, 0, optimizer="adam") for _ in range(2))
    for _ in range(2):
        assigned.optimizer = assigned.optimizer
        assert_array_equal(assigned.train(INPUTS, EXPECTEDS), kept.train(INPUTS, EXPECTEDS))


@pytest.mark.parametrize("name", ["bias", "shuffle", "falling_rate"])
@pytest.mark.parametrize("value", ["False", "no", None, 2])
def test_a_switch_takes_only_true_or_false(name, value):
    with pytest.raises(ValueError, match=f"{name} must be True or False"):
        Network([4, 3], 0.1, **{name: value})
