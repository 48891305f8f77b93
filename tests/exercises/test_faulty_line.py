"""The verdict points at the faulty line where an edit proves it, and otherwise says only what is true."""

from dataclasses import replace

import numpy as np
import pytest
from slips import wrong_answers

from benchmarks import feedback
from nnlib.exercises import Case, Coding, Verdict, check, find, hint, register
from nntutor import _search
from nntutor._trials import EndlessLoop, run

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("no_worker")]

SPREAD = Coding(
    name="mine.spread",
    title="",
    task="",
    solution='''
        def spread(table, weights):
            """table: (rows, columns); weights: (columns,). Return (rows,)."""
            centre = table.mean(axis=0)
            gaps = table - centre
            return (gaps**3) @ weights + table[:, 0]
    ''',
    cases=[
        Case(np.array([[1.0, 2]]), np.array([1.0, 3]), about="one row"),
        Case(np.array([[1.0, 2], [4, 0], [9, 7]]), np.array([2.0, 3]), about=["several rows", "a zero"]),
        Case(np.array([[1.0], [2], [7]]), np.array([0.5]), about="several rows"),
    ],
    hints=["Centre it."],
    reasoning="",
)
RIGHT = """
def my_spread(table, weights):
    middle = np.mean(table, axis=0)
    apart = table - middle
    total = np.zeros(len(table))
    for j in range(len(weights)):
        total += weights[j] * apart[:, j] ** 3
    return total + table[:, 0]
"""


@pytest.fixture
def slip(notebook):
    register(SPREAD)

    def verdict(*changes):
        source = RIGHT
        for old, new in zip(changes[::2], changes[1::2]):
            assert old in source
            source = source.replace(old, new)
        return notebook.answer(SPREAD.name, source)

    return verdict


@pytest.mark.parametrize(
    ("old", "new", "line", "kind"),
    [
        # `total -=` would mend this one too, but would leave `apart` wrong.
        ("table - middle", "middle - table", "apart = middle - table", "the sign"),
        ("* apart[", "* table[", "total += weights[j] * table[:, j] ** 3", "which variable it uses"),
        ("axis=0", "axis=1", "middle = np.mean(table, axis=1)", "the axis"),
        ("    return", "        return", "return total + table[:, 0]", "the indentation"),
        ("np.mean", "np.sum", "middle = np.sum(table, axis=0)", "which function it calls"),
        ("total + table[:, 0]", "total", "return total", "what is missing"),
    ],
)
def test_one_slip_gets_its_line_and_its_kind(slip, old, new, line, kind):
    verdict = slip(old, new)
    assert verdict.line == line and f"\n{line}\nLook at {kind}." in verdict.message


LOOPS = """
def my_spread(table, weights):
    total = table[:, 0].copy()
    cubes = []
    while len(cubes) < len(weights):
        cubes.append((table - table.mean(axis=0))[:, len(cubes)] ** 3)
    for cube, weight in [(None, None), *zip(cubes, weights)]:
        if cube is None:
            continue
        total = np.add(total, weight * cube)
    return total
"""


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("copy()", "copy", "whether the method is called"),
        ("while", "if", "whether once is enough"),
        ("total = np.add", "np.add", "what becomes of the result"),
    ],
)
def test_a_slip_of_python_rather_than_of_arithmetic_is_found(slip, old, new, kind):
    assert slip(RIGHT, LOOPS).status == "correct"
    verdict = slip(RIGHT, LOOPS.replace(old, new))
    assert new in verdict.line and f"Look at {kind}." in verdict.message


def test_a_break_that_should_be_a_continue_is_among_the_lines_named(slip):
    assert "\nbreak\n" in slip(RIGHT, LOOPS.replace("continue", "break")).message


def test_the_repair_is_kept_for_the_next_hint_and_does_not_use_one_up(slip):
    assert "table - middle" not in slip("table - middle", "table + middle").message
    assert "-     apart = table + middle\n+     apart = table - middle" in hint(SPREAD.name).message
    assert repr(hint(SPREAD.name)).startswith("Hint 1")
    slip("table - middle", "table + middle"), slip()
    assert repr(hint(SPREAD.name)).startswith("Hint")


def test_of_two_slips_the_first_is_named(slip):
    verdict = slip("np.mean", "np.sum", "** 3", "** 2")
    assert verdict.line == "middle = np.sum(table, axis=0)" and "two changes" in verdict.message
    assert "one of the two changes" in hint(SPREAD.name).message
    slip("** 3", "** 2")
    assert hint(SPREAD.name).message.endswith("** 3")


def test_a_slip_in_a_helper_is_found_there(slip):
    helper = "def gap(a, b):\n    return a + b\n\ndef my_spread"
    assert slip("table - middle", "gap(table, middle)", "def my_spread", helper).line == "return a + b"


def test_a_wrong_idea_gets_what_is_right_so_far(slip, monkeypatch):
    monkeypatch.setattr(_search, "MOST_WORK", 20_000)
    verdict = slip("weights[j] * apart[:, j] ** 3", "np.tanh(np.sin(apart[:, j]))")
    assert verdict.line is None
    assert "`middle` and `apart` are right" in verdict.message and "`total`" not in verdict.message


def test_what_the_failing_cases_share_is_named_if_it_parts_them_from_two_that_pass(notebook, no_search):
    cases = [Case(1, about="small"), Case(2, about="small"), Case(-3, about=["negative", "small"])]
    register(replace(SPREAD, solution="def spread(x):\n    return 2 * x", cases=cases))
    assert (
        "in common: negative."
        in notebook.answer(SPREAD.name, "def my_spread(x):\n    return 2 * x * (x > 0)").message
    )


def test_a_variable_with_one_of_the_solutions_names_must_hold_that_value(slip, no_search):
    message = slip("apart", "gaps", "table - middle", "(table - middle) ** 3").message
    assert "So far, `middle` is right" in message


def test_a_list_of_functions_is_never_called_right(notebook, no_search):
    exercise = find("autograd.remember")
    notebook.run(exercise.given)
    source = exercise.solution.replace("def ", "def my_").replace("*arrays", "*ingredients")
    verdict = notebook.answer(exercise.name, source)
    assert verdict.status == "incorrect"
    assert "`links`" not in verdict.message and "must take" not in verdict.message


def test_a_stack_of_pictures_is_shown_in_a_few_lines():
    register(replace(SPREAD, solution="def spread(x):\n    return x", cases=[(np.ones((2, 4, 4, 1)),)]))
    message = check(SPREAD.name, np.sin).message
    assert "shape (2, 4, 4, 1)" in message and len(message.splitlines()) < 20


def test_a_list_of_arrays_is_shown_one_array_at_a_time():
    layers = [np.ones((1, 2)), np.full((1, 2), 0.5)]
    register(replace(SPREAD, solution="def spread(x):\n    return x", cases=[(layers,)]))
    rows = [row.strip() for row in check(SPREAD.name, len).message.splitlines()]
    assert rows[-3:] == ["should be: a list of 2", "[0]: [[1., 1.]]", "[1]: [[0.5, 0.5]]"]


def test_an_edit_that_passes_by_luck_does_not_count(notebook):
    # On these two cases, pow(x, 2) is as good as 2 * x.
    register(replace(SPREAD, solution="def spread(x):\n    return 2 * x", cases=[(0,), (2,)]))
    assert notebook.answer(SPREAD.name, "def my_spread(x):\n    return pow(x, 3)").line is None


def test_edited_copies_print_nothing_and_change_nothing(slip, notebook, capsys):
    notebook.run("calls, large = [], np.zeros(5000)")
    noisy = "    print('here'); calls.append(1); large[0] += 1\n    apart = table + middle"
    assert slip("    apart = table - middle", noisy).line == "apart = table + middle"
    assert capsys.readouterr().out == "here\n"
    assert len(notebook.names["calls"]) == notebook.names["large"][0] == 0


@pytest.mark.parametrize("heading", ["while i < n:", "while(i < n):"])
def test_an_endless_loop_gets_a_verdict_and_its_line(notebook, heading):
    register(
        replace(SPREAD, solution="def spread(n):\n    return n * (n - 1) // 2", cases=[(3,), (5,), (8,)])
    )
    source = f"""
        def my_spread(n):
            total = i = 0
            {heading}
                total += i
            i += 1
            return total
    """
    verdict = notebook.answer(SPREAD.name, source)
    assert "never to end" in verdict.message and f"{heading}\nEndlessLoop" in verdict.message
    assert verdict.line == "i += 1"


def test_an_edit_that_doubles_a_list_for_ever_is_stopped_by_the_clock():
    def doubling():
        items = [0]
        while len(items) < 2**24:
            items = items + items

    assert isinstance(run(doubling, (), most_seconds=-1).error, EndlessLoop)
    assert not run(lambda: sum(n for n in range(999)), ()).raised


def test_the_search_does_not_put_a_list_inside_itself(notebook):
    register(replace(SPREAD, solution="def spread(n):\n    return np.arange(n)", cases=[(2,), (3,)]))
    source = (
        "def my_spread(n):\n    rows = []\n    for i in range(n):\n        rows.append(rows)\n    return rows"
    )
    source = source.replace("append(rows)", "append(n)").replace("return rows", "return np.array(rows)")
    assert notebook.answer(SPREAD.name, source).line == "rows.append(n)"


def test_a_shape_error_shows_the_shapes_beside_the_tasks(slip, monkeypatch):
    monkeypatch.setattr(_search, "MOST_WORK", 0)
    verdict = slip("table - middle", "table.T @ weights[:1].T @ table")
    assert verdict.line == "apart = table.T @ weights[:1].T @ table"
    rows = [" ".join(row.split()) for row in verdict.message.splitlines()]
    assert {"table: (1, 2), in the task (rows, columns)", "table.T: (2, 1)"} <= set(rows)


def test_the_search_gives_up_when_its_time_is_spent(slip, monkeypatch):
    monkeypatch.setattr(_search, "MOST_SECONDS", -1)
    assert slip("table - middle", "table + middle").line is None


def test_without_source_there_is_only_the_counter_example():
    register(SPREAD)
    names = {"np": np}
    exec(RIGHT.replace("table - middle", "table + middle"), names)
    verdict = check(SPREAD.name, names["my_spread"])
    assert verdict.line is None and "should be:" in verdict.message


def test_a_known_mistake_has_its_line_too(notebook):
    source = "def my_weight_slopes(inputs, deltas):\n    table = inputs.T @ deltas\n    return table"
    verdict = notebook.answer("backprop.weight_slopes", source)
    assert "divide by the number of rows" in verdict.message and verdict.line == "return table"


def test_the_benchmark_counts_an_innocent_line_and_false_praise_against_a_verdict():
    answer = next(a for a in wrong_answers() if "miss = expecteds - outputs" in a["source"])
    verdict = feedback.verdict_on(answer)
    assert feedback.is_useful(feedback.findings(answer, verdict))
    assert feedback.WRONG_LINE in feedback.findings(answer | {"faulty_lines": [3]}, verdict)
    verdict = Verdict("incorrect", ["So far, `miss` is right, so look at the rest."])
    assert not feedback.is_useful(feedback.findings(answer, verdict))


def test_most_single_slips_get_their_line_and_few_another():
    singles = [answer for answer in wrong_answers() if answer["kind"] == "single"]
    found = [feedback.findings(answer, feedback.verdict_on(answer)) for answer in singles]
    assert sum(feedback.RIGHT_LINE in each for each in found) >= 0.85 * len(found)
    assert sum(feedback.WRONG_LINE in each for each in found) <= 0.05 * len(found)
