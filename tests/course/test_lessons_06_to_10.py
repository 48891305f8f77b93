"""Lessons 06 to 10: their code gives what `nnlib` gives, and the learner's own answers make the results."""

import ast
import re

import nbformat
import numpy as np
import pytest
from as_a_learner import differences, showing, take_lesson
from numpy.testing import assert_allclose, assert_array_equal
from other_answers_00_to_05 import ANSWERS as EARLIER_ANSWERS
from other_answers_06_to_10 import ANSWERS
from sklearn.base import clone, is_classifier
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier

import nnlib
from nnlib import losses, optimizers
from nnlib.exercises import Challenge, Coding, catalogue, check, find, use
from tools.refresh import NOTEBOOKS

LESSONS = {stem.partition("_")[0]: stem for stem in catalogue() if "06" <= stem[:2] <= "10"}
OPTIMISERS = {"sgd": None, "momentum": 0, "adam": (0, 0, 0)}  # with their first memories
TRAINING = {
    "backprop.weight_slopes",
    *(f"activations.{name}" for name in ["softmax", "softmax_forward", "cross_entropy_deltas"]),
    *(f"activations.{name}" for name in ["softmax_backprop", "batches", "step_layers", "train_in_batches"]),
}


def functions_of(number):
    """The functions that a lesson defines, beside the worked answers of lessons 08 and 10."""
    names = {"np": np, "nnlib": nnlib, "sigmoid": nnlib.sigmoid, "sigmoid_slope": nnlib.sigmoid_slope}
    names |= {exercise.definition.name: exercise.function() for exercise in codings("08", "08b", "08c", "10")}
    for cell in nbformat.read(NOTEBOOKS / f"{LESSONS[number]}.ipynb", as_version=4).cells:
        for statement in ast.parse(cell.source).body if cell.cell_type == "code" else []:
            wanted = {"relu", "glorot_network", "steady_plan", "sgd_step", "slopes_of"}
            if isinstance(statement, ast.FunctionDef) and statement.name in wanted:
                exec(ast.unparse(statement), names)
    return names


def codings(*numbers):
    return [each for number in numbers for each in catalogue()[LESSONS[number]] if isinstance(each, Coding)]


def assert_same_training(ours, network, plan, step, memory, batch_size):
    """Three epochs of the lesson's loop and of `network`, which has the seed 1, on 23 made-up rows."""
    made_up = np.random.default_rng(0)
    inputs, expecteds = made_up.normal(size=(23, 4)), np.eye(3)[made_up.integers(3, size=23)]
    rng = np.random.default_rng(1)
    start = ours["glorot_network"](network.layer_structure, rng)
    steps = ours[plan]([rng.permutation(23) for _ in range(3)], batch_size, network.learning_rate)
    weights, biases = ours["train_in_batches"](
        inputs, expecteds, *start, steps, ours["slopes_of"], ours[step], memory
    )
    network.train(inputs, expecteds, epochs=3)
    for mine, theirs in zip(weights + biases, network.weights + network.biases, strict=True):
        assert_allclose(mine, theirs, atol=1e-10)


def modern(**options):
    return nnlib.Network(
        [4, 6, 5, 3], 0.05, 1, bias=True, init="glorot", loss="cross_entropy", shuffle=True, **options
    )


@pytest.mark.parametrize("plan", ["steady_plan", "falling_plan"])
@pytest.mark.parametrize("optimiser", OPTIMISERS)
def test_lesson_08cs_loop_ends_with_the_weights_of_network_train(optimiser, plan):
    network = modern(optimizer=optimiser, batch_size=5, falling_rate=plan == "falling_plan")
    assert_same_training(functions_of("08c"), network, plan, f"{optimiser}_step", OPTIMISERS[optimiser], 5)


def test_lesson_10s_relu_and_weight_decay_are_those_of_network_train():
    network = modern(optimizer="adam", batch_size=8, falling_rate=True, activation="relu", weight_decay=0.001)
    assert_same_training(functions_of("10"), network, "falling_plan", "adam_step", (0, 0, 0), 8)


@pytest.mark.parametrize(
    "theirs",
    [
        nnlib.activations.relu_slope,
        *(losses.softmax, losses.cross_entropy, losses.cross_entropy_deltas),
        *(optimizers.momentum_step, optimizers.adam_step),
    ],
    ids=lambda function: function.__name__,
)
def test_the_packages_function_is_a_right_answer_to_the_exercise_of_its_name(theirs):
    assert check(f"activations.{theirs.__name__}", theirs).status == "correct"


def test_dealt_folds_have_the_same_mix_of_classes_as_the_packages():
    wine, fold_rows = nnlib.load_wine(), find("accuracy.folds").function()
    ours = [sorted(wine.labels[fold_rows(len(wine), 5, fold)[1]]) for fold in range(5)]
    assert sorted(ours) == sorted(sorted(test.labels) for _, test in nnlib.folds(wine, 5, seed=0))


def test_fold_scores_accepts_an_answer_that_clones_the_model():
    names = {"nnlib": nnlib}
    exec(ANSWERS["other_classifiers.fold_scores"], names)
    assert check("other_classifiers.fold_scores", names["my_fold_scores"]).status == "correct"


def test_step_layers_with_other_parameter_names_still_hands_on_adams_memory():
    def my_step_layers(arrays, slopes, memories, step, rate):
        results = [step(*layer, rate) for layer in zip(arrays, slopes, memories)]
        return [values for values, _ in results], [memory for _, memory in results]

    assert check("activations.step_layers", my_step_layers).status == "correct"
    step_layers = use("activations.step_layers")
    _, (memory,) = step_layers([np.ones(2)], [np.ones(2)], [(0, 0, 0)], optimizers.adam_step, 0.1)
    _, (nothing,) = step_layers([np.ones(2)], [np.ones(2)], [None], optimizers.sgd_step, 0.1)
    assert memory[2] == 1 and nothing is None


def test_the_stand_in_model_works_in_scikit_learns_tools_as_the_real_one_does():
    model, data, _ = find("other_classifiers.fold_scores").random_case(np.random.default_rng(0))
    assert is_classifier(clone(model))
    assert_array_equal(
        *(cross_val_score(each, data.inputs, data.labels) for each in (model, KNeighborsClassifier(1)))
    )


@pytest.mark.parametrize("number", LESSONS)
def test_every_exercise_has_an_answer_unlike_the_worked_one(number):
    names = {e.name for e in catalogue()[LESSONS[number]] if not isinstance(e, Challenge)}
    assert names <= set(ANSWERS)
    for exercise in codings(number):
        mine, worked = ast.parse(ANSWERS[exercise.name]).body[-1].body, exercise.definition.body[1:]
        assert list(map(ast.dump, mine)) != list(map(ast.dump, worked))


@pytest.fixture(scope="module")
def learner(tmp_path_factory):
    """Takes each lesson at most once, each in a fresh kernel, all in one folder."""
    folder, runs = tmp_path_factory.mktemp("learner"), {}

    def take(*numbers):
        for number in numbers:
            if number not in runs:
                runs[number] = take_lesson(number, folder, EARLIER_ANSWERS | ANSWERS)
        return runs[numbers[-1]]

    return take


def assert_their_answers_make_the_lesson(run, number):
    assert differences(run) == []
    called = set().union(*(ran.called for ran in run if "exercise" not in ran.cell.metadata))
    assert {exercise.name for exercise in codings(number)} - called == set()


@pytest.mark.slow
def test_the_learners_own_functions_train_the_wines_of_lesson_08(learner):
    for number in "08", "08b", "08c":
        assert_their_answers_make_the_lesson(run := learner("03", number), number)
    steady, falling, centred, optimised = [ran.called for ran in run if "right, of 30" in ran.stored]
    assert steady >= TRAINING
    assert falling & centred >= TRAINING | {"activations.falling_plan"}
    assert optimised >= TRAINING | {"activations.momentum_step", "activations.adam_step"}
    assert showing(learner("08b"), "by backprop").called >= {
        "backprop.gradient_check",
        "activations.softmax_backprop",
    }


@pytest.mark.slow
def test_the_learners_own_network_reads_the_digits_of_lesson_10_after_a_restart(learner):
    run = learner("03", "08", "08b", "08c", "10")
    assert_their_answers_make_the_lesson(run, "10")
    trained = showing(run, "steps:")
    extras = {"activations.relu_slope", "activations.falling_plan", "activations.adam_step", "digits.decay"}
    assert trained.called >= TRAINING | extras
    correct, total = map(int, re.search(r"(\d+) of (\d+) correct", trained.shown).groups())
    assert total == 450 and correct / total >= 0.95
