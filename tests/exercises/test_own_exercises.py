"""An instructor's own exercises, and what holds for any exercise: tolerance, hints, a prediction's form."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from nnlib.exercises import Challenge, Coding, Mistake, Prediction, check, find, hint, register, solution, use

DOUBLE = Coding(
    name="mine.double",
    title="twice a number",
    task="Return twice `x`.",
    solution='def double(x):\n    """x: a number."""\n    return 2 * x',
    cases=[(1,), (3,), (-2.5,)],
    mistakes=[Mistake("2 * x", "x * x", "That is the square.")],
    hints=["Multiply."],
    reasoning="Twice is times two.",
)
PAIR = Prediction(name="mine.pair", title="", task="", answer=lambda: (2, 3), hints=["Count."], reasoning="")


def test_a_registered_exercise_is_served_like_the_courses():
    register(DOUBLE)
    assert check("mine.double", lambda x: x * x).message.startswith("That is the square.")
    assert "Multiply." in hint("mine.double", 1).message and "2 * x" in solution("mine.double").message
    assert check("mine.double", lambda x: x + x).status == "correct"
    assert find("mine.double").solution == DOUBLE.solution and use("mine.double")(4) == 8


def test_a_solution_may_be_a_function():
    def double(x):
        """x: a number."""
        return 2 * x

    assert replace(DOUBLE, solution=double).solution == DOUBLE.solution


def test_registering_again_replaces_the_definition_and_the_old_answer():
    register(DOUBLE), check("mine.double", lambda x: x + x), use("mine.double")
    register(replace(DOUBLE, solution="def double(x):\n    return 3 * x", mistakes=[]))
    assert use("mine.double")(4) == 12


@pytest.mark.parametrize(
    ("exercise", "reason"),
    [
        (replace(DOUBLE, mistakes=[Mistake("2 * x", "x + x", "")]), "passes every case"),
        (replace(DOUBLE, mistakes=[Mistake("3 * x", "x", "")]), "which the solution lacks"),
        (replace(DOUBLE, mistakes=[Mistake("2 * x", "2 *", "")]), "SyntaxError"),
        (replace(DOUBLE, mistakes=[Mistake("x", "y", "")]), "stands in 3 places"),
        (replace(DOUBLE, mistakes=[], mend=True), "needs a mistake"),
        (replace(DOUBLE, cases=[]), "no cases"),
        (replace(DOUBLE, cases=[1, 3]), "Write (1,)"),
        (replace(DOUBLE, cases=[(1, 2)]), "fails on the case (1, 2) with TypeError"),
        (replace(DOUBLE, solution="2 * x"), "source of a function"),
        (replace(DOUBLE, solution="def double(x):\n    2 * x"), "returns nothing"),
        (replace(DOUBLE, solution="def double(x):\n    return 2 * x + np.random.rand()"), "two runs"),
        (replace(DOUBLE, uses=["mine.nothing"]), "no exercise called 'mine.nothing'"),
        (replace(DOUBLE, hints="Multiply."), "list of one or more hints"),
        (replace(DOUBLE, name="scaling.min_max"), "the course has an exercise"),
        (replace(PAIR, answer=5), "must be a function"),
        (replace(PAIR, mistakes={(2, 3): ""}), "is the right answer"),
        ([DOUBLE], "give one Coding"),
    ],
)
def test_a_definition_that_cannot_work_is_refused_with_the_reason(exercise, reason):
    with pytest.raises(ValueError, match=re.escape(reason)):
        register(exercise)
    with pytest.raises(ValueError, match="no exercise called"):
        find("mine.double")


def test_random_cases_close_a_hole_that_hand_picked_ones_leave():
    register(DOUBLE)
    assert check("mine.double", lambda x: 2 * min(x, 3)).status == "correct"
    register(replace(DOUBLE, random_case=lambda rng: (rng.uniform(-9, 9),)))
    assert check("mine.double", lambda x: 2 * min(x, 3)).status == "incorrect"


@pytest.mark.parametrize(("error", "status"), [(1e-9, "correct"), (1e-6, "incorrect")])
def test_rounding_noise_passes_and_an_error_of_a_millionth_does_not(error, status):
    register(replace(DOUBLE))
    assert check("mine.double", lambda x: 2 * x * (1 + error)).status == status
    assert check("scaling.outside", 1.5 + error).status == status


def test_a_class_is_judged_through_a_probe_and_comes_back_after_a_restart(notebook, folder, capsys):
    source = 'class Doubler:\n    def of(self, x):\n        """Twice x."""\n        return 2 * x'
    register(replace(DOUBLE, solution=source, probe=lambda kind, x: kind().of(x)))
    stub = find("mine.double").stub.rpartition("\ncheck")[0]
    assert notebook.answer("mine.double", stub).status == "not attempted"
    assert notebook.answer("mine.double", stub.replace("...", "return x - x")).line == "return x - x"
    assert notebook.answer("mine.double", stub.replace("...", "return x + x")).status == "correct"
    notebook.restart()
    assert type(use("mine.double")()).__name__ == "MyDoubler"


def test_a_challenge_with_one_right_result_can_be_checked():
    register(Challenge(name="mine.challenge", solution="my_answer = 3", reasoning="It is three.", answer=3))
    assert [check("mine.challenge", value).status for value in (3, 4)] == ["correct", "incorrect"]


def test_any_other_challenge_has_a_solution_and_no_check():
    register(Challenge(name="mine.challenge", solution="print(1)", reasoning="It prints."))
    assert solution("mine.challenge").message == "print(1)\nIt prints."
    with pytest.raises(ValueError, match=r'solution\("mine.challenge"\)'):
        check("mine.challenge", 1)


@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        ("scaling.outside", [1.5], "only its form is off. Give one number"),
        ("scaling.outside", np.array([[1.5]]), "only its form is off"),
        ("scaling.outside", [9.5, 1], "Give one number"),
        ("scaling.outside", "1.5", "not text"),
        ("mine.pair", [[2, 3]], "only its form is off. Give 2 values"),
        ("mine.pair", 2, "Give 2 values"),
    ],
)
def test_a_prediction_in_the_wrong_form_is_told_so(name, answer, words):
    register(PAIR)
    assert words in check(name, answer).message


def test_the_advice_for_an_if_on_an_array_leads_to_a_right_answer():
    def my_min_max(train, test):
        r = np.ptp(train, axis=0)
        if r == 0:
            r = 1
        return (train - train.min(axis=0)) / r, (test - train.min(axis=0)) / r

    message = check("scaling.min_max", my_min_max).message
    assert "np.where" in message and "np.maximum" not in message


@pytest.mark.parametrize("cell", ['hint("mine.double")', 'hint("mine.double")\nx = 1'])
def test_a_hint_shows_once_wherever_it_stands_in_its_cell(cell, monkeypatch, tmp_path):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    register(DOUBLE)
    shell = InteractiveShell.instance(user_ns={"hint": hint})
    try:
        with capture_output() as shown:
            shell.run_cell(cell, store_history=True)
    finally:
        shell.restore_sys_module_state()
        InteractiveShell.clear_instance()
    assert ["Multiply." in output.data["text/html"] for output in shown.outputs if output.data] == [True]


def test_the_manuals_example_gives_the_stub_that_it_shows(notebook):
    page = (Path(__file__).parents[2] / "docs" / "exercises.md").read_text("utf-8")
    definition, cell = re.findall(r"```python\n(.*?)```", page, re.DOTALL)[:2]
    notebook.run(definition)
    assert cell.strip() == find("mine.double").stub
