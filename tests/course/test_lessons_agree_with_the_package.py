"""What a lesson writes out by hand, taken from its own cells, gives what `nnlib` gives."""

import ast

import nbformat
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nnlib
from tools.refresh import NOTEBOOKS


def lesson(number):
    """The lesson's imports and functions, without its experiments."""
    (path,) = NOTEBOOKS.glob(f"{number:02}_*.ipynb")
    names = {}
    for cell in nbformat.read(path, as_version=4).cells:
        if cell.cell_type == "code":
            tree = ast.parse(cell.source)
            kept = ast.FunctionDef | ast.Import | ast.ImportFrom
            tree.body = [statement for statement in tree.body if isinstance(statement, kept)]
            exec(compile(tree, path.name, "exec"), names)
    return names


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def wines():
    return nnlib.split(nnlib.load_wine(), 28, seed=1)


@pytest.mark.parametrize(
    ("name", "scaler"), [("min_max", nnlib.MinMaxScaler), ("standardise", nnlib.StandardScaler)]
)
def test_scaling(name, scaler, wines):
    train, test = (rows.inputs for rows in wines)
    for ours, rows in zip(lesson(1)[name](train, test), (train, test), strict=True):
        assert_allclose(ours, scaler().fit(train).transform(rows), atol=1e-12)


def test_one_hot(wines):
    labels, classes = wines[0].labels, wines[0].classes[::-1]
    assert_array_equal(lesson(1)["one_hot"](labels, classes), nnlib.one_hot(labels, classes))


@pytest.mark.parametrize("name", ["sigmoid", "sigmoid_slope"])
def test_the_sigmoid(name):
    sums = np.linspace(-30, 30, 61)
    assert_allclose(lesson(2)[name](sums), getattr(nnlib, name)(sums), atol=1e-14)


def test_a_neuron_and_its_error(rng):
    ours, inputs, expecteds = lesson(2), rng.random((5, 3)), rng.random(5)
    network = nnlib.Network([3, 1], 0.1, seed=0, bias=True, batch_size=5)
    network.biases = [[-0.7]]
    outputs = ours["neuron"](inputs, network.weights[0][:, 0], -0.7)
    assert_allclose(outputs, network.outputs(inputs)[:, 0])
    assert_allclose(ours["error"](outputs, expecteds), network.train(inputs, expecteds[:, None]))


@pytest.mark.parametrize("sizes", [[3, 2], [3, 4, 2], [3, 5, 4, 2]])
def test_backprop_and_training(sizes, rng):
    ours, inputs, expecteds = lesson(3), rng.random((6, 3)), rng.random((6, 2))
    network = nnlib.Network(sizes, 0.8, bias=True, batch_size=6)
    network.weights, network.biases = start = ours["random_network"](sizes, seed=1)
    weights, biases, errors = ours["train"](inputs, expecteds, *start, 0.8, 30)
    assert_allclose(errors, network.train(inputs, expecteds, 30))
    for mine, theirs in zip(weights + biases, network.weights + network.biases, strict=True):
        assert_allclose(mine, theirs, atol=1e-12)


def test_interpret_output_and_validate(rng):
    ours, iris = lesson(4), nnlib.load_iris()
    network = nnlib.Network([4, 3], 0.3, seed=0, init="glorot")
    inputs = rng.normal(size=iris.inputs.shape)
    theirs = network.validate(inputs, iris.labels, nnlib.interpreter(iris.classes))
    assert ours["validate"](network.outputs(inputs), iris.labels, ours["interpret_output"]) == theirs


def test_confusion_matrix(rng):
    classes = ["b", "c", "a"]
    labels, predicted = rng.choice(classes, (2, 50))
    ours = lesson(5)["confusion_matrix"](labels, predicted, classes)
    assert_array_equal(ours, nnlib.confusion_matrix(labels, predicted, classes))
