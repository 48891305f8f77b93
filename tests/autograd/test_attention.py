"""nnlib's transformer against lesson 18's worked answers, and against PyTorch."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from benchmarks import transformer as bench
from nnlib import autograd as ag
from nnlib.exercises import find

NAMES = ["attend", "causal_mask", "split_heads", "self_attention", "layer_norm", "feed_forward", "block"]


def on_arrays(function, thing):
    if isinstance(thing, dict):
        return {name: on_arrays(function, part) for name, part in thing.items()}
    if isinstance(thing, list | tuple):
        return [on_arrays(function, part) for part in thing]
    return function(thing) if isinstance(thing, np.ndarray) else thing


@pytest.fixture
def work():
    """Parameters of which none is 0 or 1, some token numbers, and how much each sum counts."""
    rng = np.random.default_rng(0)
    parameters = [array + rng.normal(0, 0.1, array.shape) for array in bench.random_start(0)]
    return parameters, rng.integers(0, bench.CLASSES, (3, 7)), rng.normal(size=(3, 7, bench.CLASSES))


def our_slopes(network, backward, parameters, ids, mix, dtype=float):
    values = [ag.Value(array, dtype=dtype) for array in parameters]
    slopes = backward((network(ids, bench.as_model(values)) * mix).sum())
    return [slopes[value] for value in values]


@pytest.mark.parametrize("name", NAMES)
def test_each_function_gives_what_the_lessons_gives_and_changes_nothing(name):
    exercise = find(f"attention.{name}")
    for case in exercise.cases:
        arguments = on_arrays(np.copy, case)
        assert_allclose(getattr(ag, name)(*arguments), exercise.function()(*case), atol=1e-7)
        np.testing.assert_equal(arguments, on_arrays(np.copy, case))


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float64, 1e-5), (np.float32, 1e-3)])
def test_the_lessons_answers_find_the_same_slopes(work, dtype, tolerance):
    ours = our_slopes(bench.transformer, ag.backward, *work, dtype)
    for one, other in zip(ours, our_slopes(*bench.worked_answers(), *work, dtype), strict=True):
        assert one.dtype == dtype
        assert_allclose(one, other, atol=tolerance, strict=True)


def test_plain_32_bit_arrays_stay_so_under_a_64_bit_mask(work):
    parameters, ids, _ = work
    narrow = bench.transformer(ids, bench.as_model([array.astype(np.float32) for array in parameters]))
    assert narrow.dtype == np.float32
    assert_allclose(narrow, bench.transformer(ids, bench.as_model(parameters)), atol=1e-4)


def test_softmax_gives_nothing_to_minus_infinity_and_survives_large_sums():
    assert_array_equal(ag.softmax(np.array([[5000, -np.inf, 5000]])), [[0.5, 0, 0.5]])


@pytest.mark.parametrize(("shape", "heads"), [((3, 4), 2), ((1, 3, 4), 3), ((1, 3, 4), 0)])
def test_heads_that_do_not_fit_are_refused(shape, heads):
    with pytest.raises(ValueError, match="divides the width"):
        ag.split_heads(np.ones(shape), heads)


def test_a_mask_of_true_and_false_is_refused():
    with pytest.raises(ValueError, match="np.where"):
        ag.attend(*np.ones((3, 2, 2)), np.tri(2, dtype=bool))


@pytest.mark.extra
def test_the_slopes_are_pytorchs(work):
    torch = pytest.importorskip("torch")
    parameters, ids, mix = work
    tensors = [torch.tensor(array, requires_grad=True) for array in parameters]
    sums = bench.transformer_in_torch(torch.tensor(ids), bench.as_model(tensors))
    (sums * torch.tensor(mix)).sum().backward()
    for ours, theirs in zip(our_slopes(bench.transformer, ag.backward, *work), tensors, strict=True):
        assert_allclose(ours, theirs.grad, atol=1e-10)


@pytest.mark.extra
def test_pytorch_takes_the_same_steps_in_the_benchmark(work):
    pytest.importorskip("torch")
    parameters, ids, _ = work
    steps = parameters, np.stack([ids, ids[::-1, ::-1]]), 64
    ours = bench.learn(bench.transformer, ag.backward, *steps)
    for pair in zip(ours, bench.learn_in_torch(*steps), strict=True):
        assert_allclose(*pair, rtol=0, atol=1e-8)
