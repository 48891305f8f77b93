"""Every operation's slopes against nudging, and what autograd says to a mistake."""

import re
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nnlib import autograd as ag
from nnlib.autograd import Value, backward, operation
from nnlib.exercises import find

ONE_HOT = np.eye(3)[[0, 2, 1, 2]]
CONSTANT = np.arange(1.0, 7).reshape(2, 3)
MASK = np.triu(np.full((3, 3), -np.inf), 1)


def normalised(table, gain):
    centred = table - table.mean(axis=0)
    return gain * centred / ((centred**2).mean(axis=0) + 1e-5) ** 0.5


def softmax_from_parts(scores):
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return raised / raised.sum(axis=-1, keepdims=True)


CALCULATIONS = {
    "add a row": (lambda a, b: a + b, (4, 3), (3,)),
    "subtract a column": (lambda a, b: a - b, (4, 3), (4, 1)),
    "both stretched": (lambda a, b: a * b, (2, 1, 3), (4, 1)),
    "times a number": (lambda a, b: a * b, (), (2, 3)),
    "divide": (lambda a, b: a / (b * b + 1), (2, 3), (1, 3)),
    "constants on the left": (lambda a: CONSTANT * (2 - a) + (1 + -a) + CONSTANT / (a**2 + 1), (2, 3)),
    "matmul": (lambda a, b: a @ b, (4, 3), (3, 2)),
    "a constant table": (lambda a: CONSTANT @ a @ [[1], [2]], (3, 2)),
    "used at three depths": (lambda a: a * ag.sigmoid(a * a + a) + a, (3,)),
    "sums": (lambda a: a.sum(axis=1) * a.sum() + a.mean(axis=-1, keepdims=True) * a.mean(), (3, 3)),
    "normalised": (normalised, (5, 3), (3,)),
    "stack @ table": (lambda a, b: a @ b, (2, 3, 4, 3), (3, 2)),
    "table @ stack": (lambda a, b: a @ b, (4, 3), (2, 3, 2)),
    "stretched stacks": (lambda a, b: a @ b.mT, (2, 1, 4, 3), (3, 2, 3)),
    "powers": (lambda a: a**3 + a**4 + a**5 + a**1 + (a * a + 1) ** -0.5 + a ** np.arange(3), (2, 3)),
    "exp and log": (lambda a: np.log(np.exp(a) + 1), (2, 3)),
    "tanh": (np.tanh, (2, 3)),
    "roots": (lambda a: np.sqrt(np.square(a) + 1) * np.sqrt(3), (2, 3)),
    "ufuncs": (lambda a: np.divide(np.negative(a), np.add(1, np.power(a, 2))) - (CONSTANT - a), (2, 3)),
    "slices": (lambda a: a[1:, ::-2] * a[0, -1] + a[..., None, 0][:2], (3, 4)),
    "rows, with repeats": (lambda a: a[np.array([[0, 2, 0], [-1, 0, 0]])], (3, 2)),
    "one of each row": (lambda a: a[[0, 1, 1], [2, 0, 0]] + a[CONSTANT > 3], (2, 3)),
    "row by row": (lambda a: sum(a) / len(a) + np.shape(a)[1] * np.ndim(a), (2, 3)),
    "reshape": (lambda a: a.T.reshape(-1, a.shape[0]).reshape((2, 6)) + np.reshape(a, -1)[:6], (3, 4)),
    "copy": (lambda a: a.copy() * a, (2, 3)),
    "swapaxes": (lambda a: a.swapaxes(0, -1) * np.swapaxes(a, 2, 0), (2, 3, 4)),
    "transpose": (lambda a: a.transpose(1, -1, 0) * np.transpose(a, (1, 2, 0)), (2, 3, 4)),
    "reversed axes": (lambda a: a.transpose() * np.transpose(a), (2, 3, 4)),
    "softmax": (ag.softmax, (2, 3, 4)),
    "masked softmax": (lambda a: ag.softmax(a + MASK), (2, 3, 3)),
    "masked softmax from parts": (lambda a: softmax_from_parts((a + MASK) / np.sqrt(2)), (2, 3, 3)),
    "gelu": (ag.gelu, (2, 3, 4)),
    "gelu of a number": (ag.gelu, ()),
    "layer norm": (ag.layer_norm, (2, 3, 4), (4,), (4,)),
    "attend": (lambda a, b, c: ag.attend(a, b, c, MASK), (2, 3, 4), (2, 3, 4), (2, 3, 5)),
    "feed forward": (
        lambda x, *w: ag.feed_forward(x, {"expand": w[:2], "shrink": w[2:]}),
        *[(2, 3, 2), (2, 4), (4,), (4, 2), (2,)],
    ),
    "relu": (ag.relu, (4, 3)),
    "squared error": (lambda a: ag.squared_error(a, ONE_HOT), (4, 3)),
    "cross-entropy": (lambda a: ag.softmax_cross_entropy(a, ONE_HOT), (4, 3)),
    "weighted rows": (lambda a: ag.softmax_cross_entropy(a, ONE_HOT * [1, 2, 5]), (4, 3)),
    "convolve": (ag.convolve, (2, 5, 4, 3), (2, 2, 3, 4)),
    "a filter that fills the picture": (ag.convolve, (1, 3, 3, 1), (3, 3, 1, 1)),
    "pool": (ag.pool, (3, 4, 6, 2)),
    "two layers": (
        lambda a, b, c: ag.flatten(ag.convolve(ag.relu(ag.pool(ag.convolve(a, b))), c)),
        *[(2, 8, 6, 1), (3, 3, 1, 2), (2, 2, 2, 3)],
    ),
}
for summary, axis, keep in product(
    [np.sum, np.mean, np.max, np.var, np.std], [None, -1, (0, -1)], [False, True]
):
    CALCULATIONS[f"{summary.__name__} {axis} {keep}"] = partial(summary, axis=axis, keepdims=keep), (2, 3, 4)


@pytest.mark.parametrize("name", CALCULATIONS)
def test_slopes_agree_with_nudging(name):
    function, *shapes = CALCULATIONS[name]
    rng = np.random.default_rng(0)
    arrays = [rng.normal(size=shape) for shape in shapes]
    mix = rng.normal(size=np.shape(function(*arrays)))
    values = [Value(array) for array in arrays]
    result = function(*values)
    assert_allclose(result.array, function(*arrays))
    slopes = backward((result * mix).sum())
    for array, value in zip(arrays, values):
        measured = np.zeros(array.shape)
        for place in np.ndindex(array.shape):
            for nudge in 1e-6, -1e-6:
                array[place] += nudge
                measured[place] += (function(*arrays) * mix).sum() / (2 * nudge)
                array[place] -= nudge
        assert_allclose(slopes[value], measured, atol=1e-6, strict=True)


@pytest.fixture(scope="module")
def lessons_backward():
    names = {"np": np}
    for name in "backward_order", "unbroadcast", "backward":
        exec(find(f"autograd.{name}").solution, names)
    return names["backward"]


@pytest.mark.parametrize("name", CALCULATIONS)
def test_32_bits_hold_forwards_and_back(name, lessons_backward):
    function, *shapes = CALCULATIONS[name]
    rng = np.random.default_rng(0)
    arrays = [rng.normal(size=shape).astype(np.float32) for shape in shapes]
    mix = rng.normal(size=np.shape(function(*arrays)))
    narrow, wide = [Value(array, dtype=np.float32) for array in arrays], [Value(array) for array in arrays]
    wanted = backward((function(*wide) * mix).sum())
    assert all(value.dtype == slope.dtype == np.float64 for value, slope in wanted.items())
    error = (function(*narrow) * mix).sum()
    for way_back in backward, lessons_backward:
        slopes = way_back(error)
        assert all(each.dtype == slopes[each].dtype == np.float32 for each in slopes if each is not error)
        for ours, theirs in zip(narrow, wide):
            assert_allclose(slopes[ours], wanted[theirs], rtol=1e-4, atol=1e-4)


def test_a_64_bit_value_does_not_widen_a_32_bit_one():
    narrow, wide = Value([1, 2], dtype=np.float32), Value([3, 4])
    error = (wide * narrow).sum()
    assert (error.dtype, backward(error)[wide].dtype) == (np.float32, np.float64)


def test_ties_for_the_largest_share_the_slope_and_equal_numbers_have_none_for_their_spread():
    x = Value([[7, 7, 1], [2, 2, 2]])
    assert_allclose(backward(x.max(axis=1).sum())[x], [[1 / 2, 1 / 2, 0], [1 / 3] * 3])
    assert_array_equal(backward(x.std(axis=1).sum())[x][1], 0)


def test_a_changed_index_does_not_change_the_slopes():
    table, rows = Value(np.ones((2, 2))), np.array([0, 0])
    error = table[rows].sum() + table[rows, 1:].sum()
    rows += 1
    assert_array_equal(backward(error)[table], [[2, 4], [0, 0]])


def test_a_tie_in_pooling_shares_the_slope():
    maps = Value(np.reshape([[7, 7, 0, 0], [1, 2, 0, 0]], (1, 2, 4, 1)))
    slope = backward(ag.pool(maps).sum())[maps]
    assert_array_equal(slope[0, :, :, 0], [[0.5, 0.5, 0.25, 0.25], [0, 0, 0.25, 0.25]])


def test_slopes_at_zero():
    x = Value([0.0])
    assert backward(ag.relu(x))[x] == backward(x**0)[x] == 0


def test_cross_entropy_of_a_hopeless_answer_is_finite():
    assert ag.softmax_cross_entropy(np.array([[0.0, 5000]]), np.array([[1, 0]])) == 5000


def test_a_long_chain_that_reuses_each_value_is_walked_once():
    x = y = Value(1.0)
    for _ in range(2000):
        y = 0.5 * (y + y)
    assert backward(y)[x] == backward(y)[x] == 1


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: backward(Value([1, 2])), r"one number.*\.mean\(\)"),
        (lambda: backward(ag.relu(np.ones(1))), "Wrap each array"),
        (lambda: np.where(True, Value(1), 0), "lose its slope"),
        (lambda: np.sin(Value(1)), "lose its slope"),
        (lambda: np.add.reduce(Value([1, 2])), "lose its slope"),
        (lambda: np.exp(Value([1]), out=np.ones(1)), "lose its slope"),
        (lambda: np.stack([Value([1]), Value([2])]), "lose its slope"),
        (lambda: np.array([Value([1]), Value([2])]), "lose its slope"),
        (lambda: Value([1, 2])[Value([0]), ...], "lose its slope"),
        (lambda: Value([1]).__setitem__(0, 2), "cannot be replaced"),
        (lambda: Value([1], dtype=int), "float or np.float32"),
        (lambda: Value(np.ones((2, 3, 4))) @ np.ones((3, 4)), r"\(p, q\) and \(q, r\)"),
        (lambda: Value(np.ones((2, 3, 3))) @ np.ones((4, 3, 3)), "pairs off"),
        (lambda: 2 ** Value(2), "plain array or number"),
        (lambda: Value(Value(1)), r"value\.array"),
        (lambda: Value([1, 2]) @ np.ones((2, 2)), "table of one row"),
        (lambda: Value(2) ** Value(2), "plain array or number"),
        (lambda: ag.squared_error(Value(np.ones((3, 1))), np.ones(3)), "one_hot"),
        (lambda: ag.softmax_cross_entropy(Value(np.ones((3, 3))), [0, 1, 2]), "one_hot"),
        (lambda: ag.convolve(np.ones((2, 784)), np.ones((5, 5, 1, 8))), "reshape"),
        (lambda: ag.convolve(np.ones((2, 8, 8, 3)), np.ones((5, 5, 1, 8))), "channels"),
        (lambda: ag.convolve(np.ones((2, 8, 4, 1)), np.ones((5, 5, 1, 8))), "does not fit"),
        (lambda: ag.pool(np.ones((2, 4, 5, 1))), "even"),
        (
            lambda: backward(operation("total", np.sum, lambda a, slope: slope)(Value([1, 2]))),
            "rule of total",
        ),
    ],
)
def test_a_mistake_is_refused_with_its_cure(mistake, words):
    with pytest.raises(ValueError, match=words):
        mistake()


def test_the_manuals_examples_run():
    names = {}
    manual = (Path(__file__).parents[2] / "docs" / "autograd.md").read_text(encoding="utf-8")
    exec("\n".join(re.findall("```python\n(.*?)```", manual, re.DOTALL)), names)
    assert f"# {names['slopes'][names['weights']].tolist()}" in manual


def test_a_change_in_place_reaches_neither_the_slopes_nor_the_callers_array():
    mine, inputs = np.array([3.0]), np.array([2.0])
    weight = Value(mine)
    square = weight * weight
    error = (square * inputs).sum()
    weight.array -= 1
    inputs *= 0
    with pytest.raises(ValueError, match="read-only"):
        square.array -= 1
    assert (backward(error)[weight], mine, weight.array) == (12, 3, 2)


def test_each_value_has_slopes_of_its_own():
    x, y = Value([1, 2]), Value([3, 4])
    slopes = backward(((x + y) * 2).sum())
    slopes[x] *= 0.1
    assert_array_equal(slopes[y], [2, 2])
    backward(x.sum())[x] *= 0.1


def test_small_whole_numbers_do_not_wrap_around():
    pictures, filters = np.full((1, 3, 3, 1), 200, np.uint8), np.ones((3, 3, 1, 1), np.uint8)
    assert ag.convolve(pictures, filters).item() == 1800
    assert ag.squared_error(np.zeros((1, 1), np.uint8), np.full((1, 1), 20, np.uint8)) == 200


@pytest.mark.parametrize("error", [ag.softmax_cross_entropy, ag.squared_error])
def test_expecteds_may_come_from_pandas(error):
    sums = Value(np.arange(12).reshape(4, 3))
    assert_array_equal(*(backward(error(sums, each))[sums] for each in (ONE_HOT, pd.get_dummies([*"acbc"]))))


@pytest.mark.parametrize(
    "branch",
    [lambda x: x > 0, lambda x: x <= 0, lambda x: x == 0, lambda x: x != 0, lambda x: np.zeros(2) < x, bool],
)
def test_a_branch_on_a_value_is_refused_with_the_cure(branch):
    with pytest.raises(ValueError, match="Build the branch from relu"):
        branch(Value([1, -1]))
