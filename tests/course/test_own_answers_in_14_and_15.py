"""A learner's own answers, written unlike the worked ones, are what produces the results of these lessons."""

import as_a_learner
import nbformat
import pytest
from as_a_learner import differences, showing, take_lesson

from tools.refresh import NOTEBOOKS

AUTOGRAD = {
    "autograd.multiply_rule": "def my_multiply_rule(a, b, slope):\n    return np.multiply(b, slope)",
    "autograd.remember": """
def my_remember(ingredients, rules):
    arrays = list(map(bare, ingredients))
    return [(each, partial(rules[i], *arrays)) for i, each in enumerate(ingredients) if is_value(each)]
""",
    "autograd.used_twice": "my_answer = 7",
    "autograd.backward_order": """
def my_backward_order(error):
    done = []

    def visit(value):
        if value not in done:
            for link in value.links:
                visit(link[0])
            done.append(value)

    visit(error)
    return done[::-1]
""",
    "autograd.unbroadcast": """
def my_unbroadcast(slope, shape):
    padded = (1,) * (slope.ndim - len(shape)) + shape
    return slope.sum(axis=tuple(i for i in range(slope.ndim) if padded[i] == 1)).reshape(shape)
""",
    "autograd.backward": """
def my_backward(error):
    order = backward_order(error)
    slopes = {value: np.zeros(value.array.shape) for value in order}
    slopes[error] += 1
    for value in order:
        for each, back in value.links:
            slopes[each] += unbroadcast(back(slopes[value]), each.array.shape)
    return slopes
""",
    "autograd.inputs_rule": "def my_inputs_rule(inputs, weights, slope):\n    return (weights @ slope.T).T",
    "autograd.weights_rule": """
def my_weights_rule(inputs, weights, slope):
    return (inputs[:, :, None] * slope[:, None]).sum(axis=0)
""",
    "autograd.sigmoid_rule": """
def my_sigmoid_rule(sums, slope):
    return sigmoid(sums) * sigmoid(-sums) * slope
""",
    "autograd.squared_error_rule": """
def my_squared_error_rule(outputs, expecteds, slope):
    return (expecteds - outputs) * (-slope / outputs.shape[0])
""",
    "autograd.leaky": "def my_leaky(sums, leak, relu):\n    return (1 - leak) * relu(sums) + sums * leak",
}
CONVOLUTION = {
    "convolution.slide": """
def my_slide(picture, weights):
    windows = np.lib.stride_tricks.sliding_window_view(picture, weights.shape)
    return np.einsum("lcij,ij->lc", windows, weights)
""",
    "convolution.convolve": """
def my_convolve(pictures, filters):
    n = len(filters)
    maps = np.zeros((len(pictures), pictures.shape[1] - n + 1, pictures.shape[2] - n + 1, filters.shape[3]))
    for r, i, j in np.ndindex(maps.shape[:3]):
        maps[r, i, j] = pictures[r, i : i + n, j : j + n].ravel() @ filters.reshape(-1, maps.shape[3])
    return maps
""",
    "convolution.pool": """
def my_pool(maps):
    return np.max([maps[:, i::2, j::2] for i in (0, 1) for j in (0, 1)], axis=0)
""",
    "convolution.filter_rule": """
def my_filter_rule(pictures, filters, slope):
    n, total = len(filters), 0
    for r, i, j in np.ndindex(slope.shape[:3]):
        total = total + pictures[r, i : i + n, j : j + n, :, None] * slope[r, i, j]
    return total
""",
    "convolution.picture_rule": """
def my_picture_rule(pictures, filters, slope):
    border = (len(filters) - 1,) * 2
    return convolve(np.pad(slope, [(0, 0), border, border, (0, 0)]), filters[::-1, ::-1].swapaxes(2, 3))
""",
    "convolution.pool_rule": """
def my_pool_rule(maps, slope):
    def spread(small):
        return small.repeat(2, axis=1).repeat(2, axis=2)

    won = 1.0 * (maps == spread(pool(maps)))
    return won * spread(slope / sum(won[:, i::2, j::2] for i in (0, 1) for j in (0, 1)))
""",
}


@pytest.mark.slow
def test_own_answers_give_the_stored_results(tmp_path, monkeypatch):
    run = take_lesson(14, tmp_path, AUTOGRAD)
    assert differences(run) == []
    rules = {"autograd.sigmoid_rule", "autograd.squared_error_rule", "autograd.weights_rule"}
    assert showing(run, "b2 by autograd").called >= rules | {"autograd.backward", "autograd.unbroadcast"}
    assert showing(run, "solve XOR").called >= {"autograd.leaky", "autograd.remember", "autograd.inputs_rule"}

    # Lesson 15 as far as the long run, which does not use the learner's layers.
    short = nbformat.read(NOTEBOOKS / "15_convolution.ipynb", as_version=4)
    del short.cells[[cell.id for cell in short.cells].index("real-run") :]
    nbformat.write(short, tmp_path / "15_convolution.ipynb")
    monkeypatch.setattr(as_a_learner, "NOTEBOOKS", tmp_path)
    run = take_lesson(15, tmp_path, CONVOLUTION)
    assert differences(run) == []
    layers = set(CONVOLUTION) - {"convolution.slide"}
    assert showing(run, "20 of 20").called >= layers | {"autograd.backward", "autograd.backward_order"}
