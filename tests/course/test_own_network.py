"""A learner who answers lessons 00 to 05 in their own way gets the text's numbers from their own code."""

import shutil
import subprocess
import sys

import pytest
from as_a_learner import differences, showing, take_lesson
from other_answers_00_to_05 import ANSWERS

from nnlib.exercises import Challenge, Coding, catalogue

pytestmark = pytest.mark.slow

LESSONS = list(catalogue().values())[:6]
PASSES = {"backprop.forward", "backprop.output_deltas", "backprop.hidden_deltas", "backprop.weight_slopes"}
BACKPROP = PASSES | {"backprop.backprop"}
BY_ROW = BACKPROP | {"iris.train_by_row"}
KEEPS_THE_FILE = "No answers are saved here yet"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("my-lessons")


@pytest.fixture(scope="module")
def runs(folder):
    return [take_lesson(number, folder, ANSWERS) for number in range(6)]


def test_every_exercise_has_another_answer():
    assert set(ANSWERS) == {e.name for lesson in LESSONS for e in lesson if not isinstance(e, Challenge)}


@pytest.mark.parametrize("number", range(6))
def test_the_numbers_are_those_of_the_text(runs, number):
    assert differences([ran for ran in runs[number] if KEEPS_THE_FILE not in ran.stored]) == []


@pytest.mark.parametrize("number", range(6))
def test_the_lesson_goes_on_to_call_every_answer(runs, number):
    called = {name for ran in runs[number] if "exercise" not in ran.cell.metadata for name in ran.called}
    assert called >= {exercise.name for exercise in LESSONS[number] if isinstance(exercise, Coding)}


@pytest.mark.parametrize(
    ("number", "words", "functions"),
    [
        (1, "46 of 50", {"scaling.min_max"}),
        (2, "after 200 steps", {"neuron.output", "neuron.step"}),
        (3, "slopes agree", BACKPROP | {"backprop.gradient_check"}),
        (3, "error at first", BACKPROP | {"backprop.train"}),
        (4, "as prepared", {"scaling.min_max", "scaling.one_hot"}),
        (4, "0.497] virginica", BY_ROW),
        (4, "9 of 10", {"backprop.forward", "iris.interpret_output", "iris.validate"}),
        (4, "4 wrong", {"scaling.min_max", "backprop.forward", "iris.predict"}),
        (5, "27 of 28", BY_ROW | {"iris.predict"}),
        (5, "seed 9", BY_ROW | {"iris.predict", "wine.prepare", "scaling.min_max", "scaling.one_hot"}),
    ],
)
def test_each_result_comes_from_their_functions(runs, number, words, functions):
    assert showing(runs[number], words).called == functions


def test_they_keep_a_file_of_their_own_code_that_needs_numpy_alone(runs, folder):
    source = (folder / "my_network.py").read_text("utf-8")
    assert "def one_layer(" in source and "def learn_from(" in source
    assert "STAND-IN" not in source
    program = "import sys; sys.modules['nnlib'] = None; import my_network; my_network.train_by_row"
    subprocess.run([sys.executable, "-c", program], cwd=folder, check=True)


def test_a_fault_in_their_code_that_the_check_cannot_see_changes_the_scores(runs, folder, tmp_path):
    """So the results of their functions are used, in the lesson and in the fresh Python alike."""
    shutil.copytree(folder / "my_work", tmp_path / "my_work")
    lazy = (f'backprop = use("backprop.backprop")\n{ANSWERS["iris.train_by_row"]}').replace(
        "* epochs:", "* (epochs if len(inputs) < 100 else 0):"
    )
    (tmp_path / "my_work" / "iris" / "train_by_row.py").write_text(lazy, encoding="utf-8")
    run = take_lesson(5, tmp_path, {})
    for words in "27 of 28", "A fresh Python gets":
        shown = showing(run, words).shown
        assert " of 28" in shown and "27 of 28" not in shown


def test_a_reader_who_answers_nothing_is_left_with_no_files(tmp_path):
    assert differences(take_lesson(5, tmp_path, {})) == []
    assert list(tmp_path.iterdir()) == []
