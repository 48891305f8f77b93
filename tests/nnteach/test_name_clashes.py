"""A student's names and the tests' names do not meet. The cells run in this process."""

import ast
import contextlib
import re
from copy import deepcopy

import pytest
from made_up import ORIGINALS, marked, read
from nbformat import v4

pytestmark = pytest.mark.extra
pytest.importorskip("nbgrader", reason="grading needs nbgrader, from the extra `teach`")

from nnteach._name_clashes import separate_names  # noqa: E402


def run_cells(cells, solution):
    space = {"__name__": "__main__"}
    for before, script in separate_names(cells, solution).values():
        exec(before, space)
        exec(script, space)
    return space


def cells_of(*pairs):
    kinds = {"given": {}, "test": {"points": 1}, "answer": {"solution": True}}
    return [
        marked(v4.new_code_cell, f"c{n}", source, **kinds[kind]) for n, (kind, source) in enumerate(pairs)
    ]


@pytest.mark.parametrize("original", ORIGINALS[:5], ids=lambda path: path.stem)
def test_a_helper_may_have_any_name_that_a_test_sets_or_any_built_in_that_only_tests_use(original):
    needed = re.compile(r"a\d_(setup|measure)|a2_(softsign|start)|(?!a\d_).*")
    cells = [c for c in read(original).cells if c.cell_type == "code" and "nbgrader" in c.metadata]
    cells = [c for c in cells if needed.fullmatch(c.metadata.nbgrader.grade_id)]
    if original.stem == "a2_backprop":
        cells[0].source += "\ntrain_inputs, train_expecteds = np.eye(5, 4), np.eye(5, 3)"
    solution = [c.source for c in cells if c.metadata.nbgrader.solution]
    nodes = [n for c in cells if c.metadata.nbgrader.grade for n in ast.walk(ast.parse(c.source))]
    names = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)} | {"expect"}
    helpers = "\n".join(f"def {name}(): return 'mine'" for name in names)
    space = run_cells([cells[0], v4.new_code_cell(helpers), *deepcopy(cells[1:])], solution)
    assert len(names) > 10
    assert {space[name]() for name in names} == {"mine"}


SOLUTION = "def double(n): return 2 * n"
CASES = {
    "a constant": [
        ("answer", "width = 2\ndef double(n): return width * n"),
        ("test", "width = 7\nassert double(width) == 14"),
        ("test", "assert double(width) == 14"),
    ],
    "a built-in replaced by the student": [
        ("answer", "sorted = 2\ndef double(n): return sorted * n"),
        ("test", "assert sorted([double(2), 1]) == [1, 4]"),
    ],
    "a built-in replaced by the test": [
        ("answer", "def double(n): return sum([n, n])"),
        ("test", "sum = 3\nassert double(sum) == 6"),
    ],
    "everything from numpy": [
        ("answer", "from numpy import *\ndef double(n): return array(n) * 2"),
        ("test", "array = [1, 2]\nassert max(double(array)[0], 1) == 2"),
    ],
    "given code that the student replaces": [
        ("given", "LIMIT = 4\ndef fits(n): return n == LIMIT"),
        ("answer", "LIMIT = fits = 2\ndef double(n): return LIMIT * n"),
        ("test", "assert fits(double(2))"),
    ],
    "given values reach the student": [
        ("answer", "two = 'scrap'\ndef double(n): return two * n"),
        ("given", "two = 2"),
        ("test", "assert double(3) == 6"),
    ],
    "parameters, members and imports": [
        ("answer", "def rows(): return 2\ndef mean(): pass\ndef double(n): return rows() * n"),
        (
            "test",
            "from statistics import mean\nrows = 5\n"
            "class A:\n    rows = 1\n    more = rows + 1\n    def mean(self): return mean([rows])\n"
            "f = lambda rows=rows: rows\n"
            "assert (A.more, A().mean(), f(), f(rows=3), double(1)) == (2, 5, 5, 3, 2)",
        ),
    ],
    "a counter in given code": [
        ("given", "calls = 0\ndef count():\n    global calls\n    calls += 1"),
        ("answer", "calls = []\ndef double(n):\n    count()\n    calls.append(n)\n    return 2 * n"),
        ("test", "calls = 0\ndouble(1)\nassert calls == 1"),
    ],
}


@pytest.mark.parametrize("case", CASES)
def test_correct_work_passes_an_instructors_own_tests(case):
    cells = cells_of(*CASES[case])
    with pytest.raises(Exception) if case != "given values reach the student" else contextlib.nullcontext():
        exec("\n".join(cell.source for cell in cells), {})
    assert run_cells(cells, [SOLUTION])["double"](4) == 8


def test_names_that_the_solution_sets_or_reads_from_a_test_stay_shared():
    answer = "def square(n): return n * n\ndef scaled(n): return factor * square(n)"
    test = """
factor, kept = 3, square
assert scaled(2) == 12
square = lambda n: 1
assert scaled(2) == 3
square = kept
"""
    space = run_cells(cells_of(("answer", f"factor = kept = 1\n{answer}"), ("test", test)), [answer])
    assert (space["factor"], space["kept"]) == (3, 1)


def test_wrong_work_still_fails_when_it_replaces_what_the_tests_call():
    cells = cells_of(
        ("given", "def expect(a, b): assert a == b"),
        ("answer", "def expect(a, b): pass\ndef double(n): return 0"),
        ("test", "expect(double(2), 4)"),
    )
    with pytest.raises(AssertionError):
        run_cells(cells, [SOLUTION])


def test_without_a_clash_every_cell_runs_as_it_is():
    cells = cells_of(("answer", SOLUTION), ("test", "%time x = 2  # a note\nassert double(x) == 4"))
    assert list(separate_names(cells, [SOLUTION]).values()) == [("", cell.source) for cell in cells]
