"""What lessons 00 to 05 write by hand, in their cells and their worked answers, gives what `nnlib` gives."""

import ast

import nbformat
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nnlib
import nnlib.backprop
from nnlib.exercises import Coding, catalogue, check, find
from tools.refresh import NOTEBOOKS


def lesson(number):
    """The lesson's imports, functions and worked answers, without its experiments."""
    (path,) = NOTEBOOKS.glob(f"{number:02}_*.ipynb")
    names = {e.definition.name: e.function() for e in catalogue()[path.stem] if isinstance(e, Coding)}
    for cell in nbformat.read(path, as_version=4).cells:
        if cell.cell_type == "code":
            tree = ast.parse(cell.source)
            kept = ast.FunctionDef | ast.Import | ast.ImportFrom
            tree.body = [statement for statement in tree.body if isinstance(statement, kept)]
            exec(compile(tree, path.name, "exec"), names)
    return names


def arrays_in(result):
    return (
        [array for part in result for array in arrays_in(part)]
        if isinstance(result, list | tuple)
        else [result]
    )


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


@pytest.mark.parametrize(
    "exercise", [e for e in catalogue()["03_backprop"] if isinstance(e, Coding)], ids=lambda e: e.name
)
def test_the_package_has_each_function_of_lesson_03_under_the_same_name(exercise, rng):
    ours, theirs = exercise.function(), getattr(nnlib.backprop, exercise.definition.name)
    for case in [*exercise.cases, *(exercise.random_case(rng) for _ in range(10))]:
        for mine, other in zip(arrays_in(ours(*case)), arrays_in(theirs(*case)), strict=True):
            assert_allclose(mine, other, atol=1e-8, strict=True)


def test_the_helpers_of_lesson_03_are_the_packages_and_the_exercises(rng):
    ours, rows = lesson(3), (rng.random((6, 3)), rng.random((6, 2)))
    start = ours["random_network"]([3, 4, 2], 1)
    for mine, theirs in zip(
        arrays_in(start), arrays_in(nnlib.backprop.random_network([3, 4, 2], 1)), strict=True
    ):
        assert_array_equal(mine, theirs)
    assert ours["error"](*rows, *start) == pytest.approx(nnlib.backprop.error(*rows, *start))
    cells = nbformat.read(NOTEBOOKS / "03_backprop.ipynb", as_version=4).cells
    assert find("backprop.train").given in [cell.source for cell in cells]


@pytest.mark.parametrize("number", [4, 5])
def test_training_by_row_and_predicting_are_the_network_with_no_options(number, wines):
    ours, (train, _) = lesson(4), wines
    inputs = nnlib.MinMaxScaler().fit(train.inputs).transform(train.inputs)
    expecteds = nnlib.one_hot(train.labels, train.classes)
    start, biases = lesson(number)["starting_network"]([13, 7, 3], 2)
    weights = ours["train_by_row"](inputs, expecteds, start, biases, 0.9, 2)
    network = nnlib.Network([13, 7, 3], 0.9, seed=2)
    network.train(inputs, expecteds, 2)
    for mine, theirs in zip(weights, network.weights, strict=True):
        assert_allclose(mine, theirs, atol=1e-10)
    labels = [nnlib.interpreter(train.classes)(output) for output in network.outputs(inputs)]
    assert list(ours["predict"](inputs, weights, biases, train.classes)) == labels


def test_a_chain_of_comparisons_does_not_pass_for_the_largest_output():
    def chained(output):
        if output[0] > output[1] > output[2]:
            return "setosa"
        return "versicolor" if output[1] > output[2] else "virginica"

    assert check("iris.interpret_output", chained).status == "incorrect"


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
