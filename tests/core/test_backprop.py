import numpy as np
import pytest
from numpy.testing import assert_allclose

import nnlib
from nnlib import backprop

RNG = np.random.default_rng(0)
INPUTS, EXPECTEDS = RNG.normal(size=(6, 3)), RNG.random((6, 2))
each_shape = pytest.mark.parametrize("sizes", [[3, 2], [3, 4, 2], [3, 4, 4, 2]], ids=str)


@each_shape
def test_backprop_agrees_with_nudging_for_every_weight_and_bias(sizes):
    weights, biases = backprop.random_network(sizes, seed=1)
    arrays, count = weights + biases, len(weights)
    for place, slopes in enumerate(sum(backprop.backprop(INPUTS, EXPECTEDS, weights, biases), [])):

        def error_of(table, place=place):
            changed = [*arrays[:place], table, *arrays[place + 1 :]]
            return backprop.error(INPUTS, EXPECTEDS, changed[:count], changed[count:])

        assert np.abs(slopes).max() > 1e-5
        assert_allclose(backprop.gradient_check(error_of, arrays[place]), slopes, atol=1e-9)


@each_shape
def test_train_is_a_network_that_takes_all_the_rows_as_one_batch(sizes):
    network = nnlib.Network(sizes, 0.8, bias=True, batch_size=6)
    network.weights, network.biases = start = backprop.random_network(sizes, seed=1)
    weights, biases, errors = backprop.train(INPUTS, EXPECTEDS, *start, 0.8, 20)
    assert_allclose(errors, network.train(INPUTS, EXPECTEDS, 20))
    for ours, theirs in zip(weights + biases, network.weights + network.biases, strict=True):
        assert_allclose(ours, theirs, atol=1e-12)
