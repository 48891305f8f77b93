"""What the assignments' tests give marks for. The cells run in this process, without nbgrader."""

import contextlib
import io
import re
import symtable
from functools import cache
from pathlib import Path

import nbformat
import numpy as np
import pytest

import nnlib
import nnteach
from nnlib.exercises import solution
from tools.prose import loose_quotes

NAMES = ["a1_neuron", "a2_backprop", "a3_accuracy", "a4_tuning", "a5_layers", "a6_project"]
# The given cells that the tests need. The others show the answers at work.
NEEDED = re.compile(r"a\d_(setup|measure)|a2_(depth|softsign|start)")


@cache
def cells(name):
    notebook = nbformat.read(Path(nnteach.__file__).parent / "assignments" / f"{name}.ipynb", as_version=4)
    return {cell.metadata.nbgrader.grade_id: cell for cell in notebook.cells if "nbgrader" in cell.metadata}


def is_task(cell):
    return cell.cell_type == "code" and cell.metadata.nbgrader.solution


TASKS = {task: name for name in NAMES for task, cell in cells(name).items() if is_task(cell)}
# test_project.py tries the two that need a table.
SMALL_TASKS = [task for task in TASKS if task not in ("fit_classifier", "promise")]


@cache
def given(name):
    space = {}
    with contextlib.redirect_stdout(io.StringIO()):
        for key, cell in cells(name).items():
            if NEEDED.fullmatch(key):
                exec(cell.source, space)
    return space


def attempt(task, answer):
    """The error of each of a task's test cells, or None, with the other tasks solved.

    `answer` is the task's code, or a function to stand in for it.
    """
    space, errors = dict(given(TASKS[task])), {}
    for key, cell in cells(TASKS[task]).items():
        if key == task and callable(answer):
            space[task] = answer
        elif key in SMALL_TASKS:
            exec(answer if key == task else cell.source, space)
        elif key.startswith(f"{task}_"):
            try:
                with np.errstate(all="ignore"):
                    exec(cell.source, space)
                errors[key] = None
            except Exception as error:
                errors[key] = error
    return errors


def test_these_are_all_the_assignments():
    assert (
        sorted(path.stem for path in (Path(nnteach.__file__).parent / "assignments").glob("*.ipynb")) == NAMES
    )


@pytest.mark.parametrize("name", NAMES)
def test_one_written_question_with_a_rubric_holds_a_fifth_of_the_marks(name):
    graded = [cell for cell in cells(name).values() if cell.metadata.nbgrader.grade]
    (written,) = [cell for cell in graded if cell.cell_type == "markdown"]
    assert sum(cell.metadata.nbgrader.points for cell in graded) == 20
    assert written.metadata.nbgrader.points == 4

    notebook = nbformat.read(Path(nnteach.__file__).parent / "assignments" / f"{name}.ipynb", as_version=4)
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert sum(map(int, re.findall(r"^\| (\d) \|", prose.partition("| Marks | For |")[2], re.M))) == 4
    promised = [int(marks) for marks in re.findall(r"^## Task .*\((\d) marks\)", prose, re.M)]
    assert promised == [
        sum(cell.metadata.nbgrader.points for key, cell in cells(name).items() if key.startswith(f"{task}_"))
        for task in TASKS
        if TASKS[task] == name
    ]


@pytest.mark.parametrize("name", NAMES)
def test_numbers_in_the_tasks_and_the_model_answer_are_borne_out_by_the_outputs(name):
    notebook = nbformat.read(Path(nnteach.__file__).parent / "assignments" / f"{name}.ipynb", as_version=4)
    assert list(loose_quotes(notebook)) == []


@pytest.mark.parametrize("task", SMALL_TASKS)
def test_solution_passes_a_visible_test_and_hidden_ones(task):
    errors = attempt(task, cells(TASKS[task])[task].source)
    assert not any(errors.values())
    hidden = ["BEGIN HIDDEN TESTS" in cells(TASKS[task])[key].source for key in errors]
    assert hidden[0] is False and hidden[1:] and all(hidden[1:])


@pytest.mark.parametrize("task", SMALL_TASKS)
def test_no_bare_call_into_nnlib_earns_a_mark(task, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shortcuts = [getattr(nnlib, name) for name in nnlib.__all__]
    shortcuts += [part for activation in nnlib.ACTIVATIONS.values() for part in activation]
    shortcuts += [nnlib.MinMaxScaler().fit, nnlib.StandardScaler().fit]
    shortcuts += [lambda *_, **__: solution(task), lambda *_, **__: solution("scaling.min_max")]
    shortcuts += [lambda *_, **__: None, lambda *_, **__: 0, lambda first, *_, **__: first]
    for shortcut in filter(callable, shortcuts):
        assert all(attempt(task, shortcut).values()), shortcut


@pytest.mark.parametrize("name", NAMES)
def test_a_visible_test_overwrites_no_helper_of_the_students(name):
    for key, cell in cells(name).items():
        if key.endswith("_visible"):
            symbols = symtable.symtable(cell.source, key, "exec").get_symbols()
            names = {symbol.get_name() for symbol in symbols if symbol.is_local()}
            assert names <= {f"test_{key.removesuffix('_visible')}", "final_predict"}


# A task, a part of its solution, a likely slip in that part, and what the student is told.
SLIPS = [
    ("robust_measures", "np.where(upper == lower, 1.0, upper - lower)", "upper - lower", "should become 1"),
    ("robust_measures", "return middle", "return inputs.mean(axis=0)", "medians"),
    ("suspects", "np.abs(scaled)", "scaled", "far below the centre"),
    ("suspects", "np.flatnonzero", "np.where", "wrapped in a tuple"),
    ("suspects", "np.flatnonzero", "np.argwhere", "2 axes and needs 1"),
    ("suspects", "> limit", ">= limit", "exactly at the limit"),
    ("train_perceptron", "bias > 0", "bias >= 0", "A sum of 0 answers 0"),
    ("train_perceptron", "int(push != 0)", "int(push > 0)", "both kinds of mistake"),
    ("unscale", "per_unit @ centres", "weights @ centres", "The new bias"),
    ("unscale", "per_unit = weights / spreads", "weights /= spreads; per_unit = weights", "changed an array"),
    (
        "with_products",
        "np.triu_indices(inputs.shape[1], k=1)",
        "np.tril_indices(inputs.shape[1], -1)",
        "pairs",
    ),
    ("softsign_slope", "np.abs(sums)", "sums", "as steep at -s"),
    ("log_loss", "np.logaddexp(0, sums)", "np.log(1 + np.exp(sums))", "overflows"),
    ("log_loss", " / len(sums)", "", "averaged in the same way"),
    ("forward", "softsign(stages[-1] @", "softsign(inputs @", "signals just before it"),
    ("block_backward", "blame + deltas @", "deltas @", "shortcut is missing"),
    ("block_backward", "weights.T", "weights", "transposed"),
    ("block_backward", "deltas.sum(axis=0)", "deltas.mean(axis=0)", "Add up the rows"),
    ("gradients", "insert(0, ", "append(", "order"),
    ("seen_before", "tuple(row) in known", "np.isin(row, train_inputs).all()", "every column"),
    ("split_by_group", "replace=False", "replace=True", "picked twice"),
    ("split_by_group", "default_rng(seed)", "default_rng(0)", "Different seeds"),
    (
        "bootstrap_scores",
        "hits[drawn].sum(axis=1) / sizes[drawn].sum(axis=1)",
        "(hits / sizes)[drawn].mean(1)",
        "Pool",
    ),
    ("accuracy_for_mix", " / sum(mix.values())", "", "total of the amounts"),
    (
        "accuracy_for_mix",
        'raise ValueError(f"the test has no rows of {name}")',
        "continue",
        "Raise a ValueError",
    ),
    ("draw_rates", "default_rng(seed)", "default_rng(0)", "new seed"),
    ("halving", "(len(left) + 1) // 2", "len(left) // 2", "larger half"),
    ("halving", "(-results[place], place)", "-results[place]", "original list"),
    ("good_enough", "ddof=1", "ddof=0", "ddof=1"),
    ("good_enough", " / np.sqrt(scores.shape[1])", "", "too low"),
    ("good_enough", "mean >= bar", "mean >= bar + 0.006", "too high"),
    ("promised_and_delivered", "means.argmax()", "scores.mean(axis=1).argmax()", "without the hidden fold"),
    ("dropout_forward", " / (1 - rate)", " * 1.0", "divided by 1 - rate"),
    ("dropout_forward", ">= rate", "< rate", "share that is dropped"),
    ("dropout_forward", "rng.random(signals.shape)", "mask * rng.random(signals.shape[1])", "every row"),
    ("dropout_forward", "if training", "if True", "In use"),
    ("dropout_backward", "(mask, slope)\n", "(2 * (mask > 0), slope)\n", "whatever the rate"),
    ("norm_forward", "np.sqrt(sums.var(axis=0) + 1e-5)", "(sums.std(axis=0) + 1e-5)", "under the root"),
    ("norm_backward", "g + by_mean", "g", "through the mean"),
    ("norm_backward", "+ by_spread", "- by_spread", "through the spread"),
    ("norm_backward", "slope.sum(axis=0)", "slope.mean(axis=0)", "Do not average"),
    ("update_running", "sums.var(axis=0)", "sums.var()", "its own mean"),
    ("norm_in_use", " + 1e-5", "", "small number"),
    ("standard_error", " / len(classes)", " / 2", "its own recall"),
]


@pytest.mark.parametrize(("task", "right", "wrong", "advice"), SLIPS)
def test_a_likely_slip_loses_marks_and_gets_advice(task, right, wrong, advice):
    source = cells(TASKS[task])[task].source
    assert right in source
    errors = attempt(task, source.replace(right, wrong)).values()
    # Feedback shows only the first line of a hidden test's message.
    assert any(
        advice in str(error).partition("\n")[0] for error in errors if isinstance(error, AssertionError)
    )


OTHER_WAYS = {
    "dropout_forward": """
def dropout_forward(x, rate, rng, training):
    mask = rng.binomial(1, 1 - rate, x.shape) / (1 - rate) if training else np.ones_like(x)
    return mask * x, mask
""",
    "norm_backward": """
def norm_backward(sums, scale, slope):
    s, a, b = Value(sums), Value(scale), Value(0 * scale)
    centred = s - s.mean(axis=0)
    slopes = backward(((a * centred / ((centred**2).mean(axis=0) + 1e-5) ** 0.5 + b) * slope).sum())
    return slopes[s], slopes[a], slopes[b]
""",
    "suspects": "def suspects(rows, limit): return [i for i, r in enumerate(rows) if max(abs(r)) > limit]",
    "seen_before": "def seen_before(old, new): return [bool((old == row).all(axis=1).any()) for row in new]",
    "split_by_group": """
def split_by_group(groups, test_groups, seed):
    names = sorted(set(groups))
    np.random.default_rng(seed).shuffle(names)
    test = [i for i, name in enumerate(groups) if name in names[:test_groups]]
    return [i for i in range(len(groups)) if i not in test], test
""",
    "bootstrap_scores": """
def bootstrap_scores(right, groups, draws, seed):
    rng, parts = np.random.default_rng(seed), [right[groups == name] for name in dict.fromkeys(groups)]
    picks = [rng.choice(len(parts), len(parts)) for _ in range(draws)]
    return [np.concatenate([parts[i] for i in pick]).mean() for pick in picks]
""",
    "draw_rates": """
def draw_rates(low, high, count, seed):
    return [low * (high / low) ** share for share in 1 - np.random.default_rng(seed).random(count)]
""",
}


@pytest.mark.parametrize("task", OTHER_WAYS)
def test_another_correct_way_earns_every_mark(task):
    assert not any(attempt(task, OTHER_WAYS[task]).values())
