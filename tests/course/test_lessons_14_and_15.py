"""Lessons 14 and 15, taken from their own cells, against nnlib.autograd, the benchmarks and PyTorch."""

import ast
import re
from functools import partial

import nbformat
import numpy as np
import pytest
from numpy.testing import assert_allclose

from benchmarks import _fashion
from nnlib import autograd
from nnlib.exercises import Coding, catalogue, find
from tools.count_lines import code_lines
from tools.refresh import NOTEBOOKS

CELLS = {
    number: nbformat.read(next(NOTEBOOKS.glob(f"{number}_*.ipynb")), as_version=4).cells
    for number in (14, 15)
}
close = partial(assert_allclose, rtol=0, atol=1e-10)


def lesson(number, *wanted, **names):
    """The lesson's imports, definitions, operations and `wanted` variables, without its experiments."""

    def kept(statement):
        if isinstance(statement, ast.Assign):
            maker = ast.unparse(statement.value).partition("(")[0]
            target = ast.unparse(statement.targets[0])
            return maker in ("use", "operation") or target in wanted or target.startswith("Value.")
        return isinstance(statement, ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom)

    for cell in CELLS[number]:
        if cell.cell_type == "code":
            body = list(filter(kept, ast.parse(cell.source).body))
            exec(compile(ast.Module(body, []), f"lesson {number}", "exec"), names)
    return names


def shown_in_torch(number):
    (cell,) = [cell for cell in CELLS[number] if cell.id == "pytorch"]
    return re.findall("```python\n(.*?)```", cell.source, re.DOTALL)


@pytest.fixture(scope="module")
def fourteen():
    return lesson(14, "iris", "all_inputs", "all_expecteds")


@pytest.fixture(scope="module")
def fifteen():
    expecteds = np.eye(10)[np.arange(40) % 10]
    return lesson(15, "quick_network", "shapes", mean_pixel=0.25, expecteds=expecteds)


@pytest.fixture
def pictures():
    """With plain background round them, so that pooling meets ties."""
    return np.pad(np.random.default_rng(0).random((40, 12, 16, 1)), [(0, 0), (8, 8), (6, 6), (0, 0)])


def test_the_lessons_autograd_gives_the_packages_slopes(fourteen):
    def slopes(Value, backward, relu, sigmoid, squared_error, cross_entropy):
        rng, expecteds = np.random.default_rng(0), np.eye(3)[[0, 1, 2, 1]]
        values = w, b, column = [Value(rng.normal(size=shape)) for shape in [(2, 3), (3,), (4, 1)]]
        sums = 1 - relu(rng.normal(size=(4, 2)) @ w + b) * column - -b
        error = 3 * squared_error(sigmoid(sums), expecteds) + cross_entropy(sums @ np.tri(3), expecteds) * 2
        return [error.array, *map(backward(error).get, values)]

    names = ["Value", "backward", "relu", "sigmoid_op", "squared_error_op", "cross_entropy_op"]
    theirs = ["Value", "backward", "relu", "sigmoid", "squared_error", "softmax_cross_entropy"]
    for pair in zip(slopes(*map(fourteen.get, names)), slopes(*map(vars(autograd).get, theirs))):
        close(*pair, strict=True)


def test_the_lessons_autograd_is_under_100_lines():
    engine = r"class Value|def (is_value|bare|operation|\w+_rule|mean_squared_error)|Value\.|\w+ = operation"
    code = [
        (cell.source, node)
        for cell in CELLS[14]
        if cell.cell_type == "code"
        for node in ast.parse(cell.source).body
    ]
    given = [text for pair in code if re.match(engine, text := ast.get_source_segment(*pair))]
    written = [
        e.solution for e in catalogue()["14_autograd"] if isinstance(e, Coding) and "leaky" not in e.name
    ]
    assert given and code_lines("\n".join(given + written)) < 100


def test_the_lessons_layers_give_the_packages_slopes(fifteen, pictures):
    found = []
    for network in fifteen["network"], fifteen["quick_network"]:
        values = [
            autograd.Value(array) for array in [pictures[:3], *fifteen["random_start"](fifteen["shapes"], 0)]
        ]
        error = autograd.softmax_cross_entropy(network(*values), np.eye(10)[:3])
        found.append([error.array, *map(fifteen["backward"](error).get, values)])
    # The pictures' own slopes are left out: rounding may settle a tie between equal windows either way.
    for place in 0, *range(2, 8):
        close(found[0][place], found[1][place], strict=True)


def test_the_benchmarks_train_the_lessons_networks(fifteen, pictures):
    assert fifteen["shapes"] == _fashion.SHAPES
    for theirs, ours, shapes in [
        (fifteen["quick_network"], _fashion.convolutional, _fashion.SHAPES),
        (fifteen["dense_network"], _fashion.dense, [(784, 4), (4, 10)]),
    ]:
        start, plan = _fashion.random_start(shapes, 1), _fashion.plan(40, 1, 2)
        learned = _fashion.learn(ours, start, pictures - 0.25, fifteen["expecteds"], plan)
        for pair in zip(fifteen["learn"](theirs, shapes, pictures, 1, epochs=2), learned, strict=True):
            close(*pair)


def test_the_table_beside_pytorch_quotes_both_programs():
    ours, text = (next(cell.source for cell in CELLS[14] if cell.id == name) for name in ("ours", "pytorch"))
    pairs = re.findall(r"^\|(?: `(.+?)`)? \| `(.+?)` \|", text, re.MULTILINE)
    assert len(pairs) == 7
    assert all(left in ours and right in shown_in_torch(14)[0] for left, right in pairs)


def test_remember_is_handed_the_helpers_that_the_lesson_shows():
    (cell,) = [cell for cell in CELLS[14] if cell.source.startswith("def is_value")]
    assert find("autograd.remember").given == f"from functools import partial\n\n\n{cell.source}"


@pytest.mark.extra
def test_pytorch_descends_with_the_same_slopes_at_every_step(fourteen, monkeypatch, capsys):
    torch = pytest.importorskip("torch")
    ours, theirs = [], []
    make, backward = torch.tensor, fourteen["backward"]

    def watched_tensor(array, **options):
        tensor = make(array, **options)
        if tensor.requires_grad:
            theirs.append(seen := [])
            tensor.register_post_accumulate_grad_hook(lambda done: seen.append(done.grad.numpy().copy()))
        return tensor

    def watched_backward(error):
        slopes = backward(error)
        ours.append({value.array.shape: slope for value, slope in slopes.items() if not value.links})
        return slopes

    monkeypatch.setattr(torch, "tensor", watched_tensor)
    monkeypatch.setitem(fourteen, "backward", watched_backward)
    start = fourteen["random_start"]([4, 6, 3], seed=0)
    error = fourteen["descend"](fourteen["all_inputs"], fourteen["all_expecteds"], start)
    exec(shown_in_torch(14)[0], dict(fourteen))
    assert capsys.readouterr().out == f"error: {error.array:.4f}\n"
    assert len(ours) == 100
    for array, seen in zip(start, theirs, strict=True):
        close(seen, [step[array.shape] for step in ours])


@pytest.mark.extra
def test_pytorchs_usual_loop_learns_what_our_train_learns(fourteen):
    torch = pytest.importorskip("torch")
    torch.manual_seed(0)
    names = dict(fourteen)
    exec("\n".join(shown_in_torch(14)), names)
    model, start = names["model"].double(), fourteen["random_start"]([4, 6, 3], seed=1)
    rows = fourteen["all_inputs"], fourteen["all_expecteds"]
    assert (model(torch.tensor(rows[0])).argmax(dim=1).numpy() == rows[1].argmax(axis=1)).mean() > 0.9
    for parameter, array in zip(model.parameters(), start, strict=True):
        parameter.data = torch.tensor(array.T.copy())
    names["train_in_torch"](model, *map(torch.tensor, rows), 0.05, 60)
    for parameter, array in zip(
        model.parameters(), fourteen["train"](fourteen["relu_network"], start, *rows, 0.05, 60)
    ):
        close(parameter.detach().numpy().T, array, atol=1e-8)


@pytest.mark.extra
def test_pytorchs_convolutional_model_has_our_outputs_and_slopes(fifteen, pictures):
    torch = pytest.importorskip("torch")

    def as_in_torch(array):
        if array.ndim == 2:  # PyTorch flattens with the channels first.
            return array.reshape(4, 4, 16, 10).transpose(3, 2, 0, 1).reshape(10, 256)
        return array.transpose(3, 2, 0, 1).copy() if array.ndim == 4 else array

    names = {}
    exec(shown_in_torch(15)[0], names)
    model, expecteds = names["model"].double(), fifteen["expecteds"]
    values = [autograd.Value(array + 0.01) for array in fifteen["random_start"](fifteen["shapes"], 0)]
    for parameter, value in zip(model.parameters(), values, strict=True):
        assert parameter.shape == as_in_torch(value.array).shape
        parameter.data = torch.tensor(as_in_torch(value.array))
    theirs, ours = (
        model(torch.tensor(pictures - 0.25).permute(0, 3, 1, 2)),
        fifteen["network"](pictures, *values),
    )
    close(theirs.detach().numpy(), ours.array)
    torch.nn.functional.cross_entropy(theirs, torch.tensor(expecteds)).backward()
    slopes = fifteen["backward"](autograd.softmax_cross_entropy(ours, expecteds))
    for parameter, value in zip(model.parameters(), values):
        close(parameter.grad.numpy(), as_in_torch(slopes[value]))
