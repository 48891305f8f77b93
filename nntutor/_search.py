"""Finding the faulty line, by trying small edits on a copy of the learner's function."""

import ast
from collections import Counter
from collections.abc import Iterator
from difflib import ndiff
from functools import cache
from itertools import takewhile
from time import process_time
from typing import Any, NamedTuple

import numpy as np

from nntutor._course import the_course
from nntutor._define import Coding, Function
from nntutor._edits import ADD, BORROW, CHANGE, STEP, Edit, edits
from nntutor._limits import guarded
from nntutor._source import defined_in, names_in, renamed, statements
from nntutor._trials import MOST_LINES, EndlessLoop, Trial, alike, random_cases, run, worked_trials
from nntutor._variables import closeness, fingerprint, numbers_in, same_form, values_reached, worked_out

# The search ends after this much work, counted in lines run, so that a busy machine gives the same verdict.
# The clock is for slow machines and slow lines.
MOST_WORK, MOST_SECONDS = 700_000, 2.5
_WORK_TO_COMPILE_A_LINE, _FURTHER_CASES, _FIRST_STEPS_FOLLOWED = 5, 20, 6
_MOST_REPAIRS = 12
_SECONDS_PER_EDIT = 0.2  # An edit can make a list double for ever, in very few lines.


class Repair(NamedTuple):
    lines: list[str]  # the faulty line or, if the evidence cannot decide, each that might be
    kind: str  # what to look at there
    change: str  # the repair, as lines to take out and put in; "" if it would give away the solution
    whole: bool  # False if there is a second slip to mend after it


def _nudged(value: Any, rng: np.random.Generator) -> Any:
    if isinstance(value, list | tuple):
        return [_nudged(part, rng) for part in value]
    if isinstance(value, float | np.ndarray) and np.asarray(value).dtype.kind == "f":
        return value * rng.uniform(0.5, 1.5, np.shape(value) or None)
    return value + int(rng.integers(3)) if type(value) is int else value


@cache
def further_trials(exercise: Coding, count: int = _FURTHER_CASES) -> list[Trial]:
    """The solution on inputs that `check` does not use: more random ones, or else its cases nudged."""
    rng, function = np.random.default_rng(1), exercise.function()
    cases = random_cases(exercise, count, seed=1)
    cases = cases or [tuple(_nudged(exercise.cases[n % len(exercise.cases)], rng)) for n in range(count)]
    return [trial for case in cases if not (trial := run(function, case, exercise.probe)).raised]


class Search:
    """Edited copies of one wrong answer. `names` are what its imports and constants define."""

    def __init__(self, exercise: Coding, names: dict[str, Any], trial: Trial, worked: Trial) -> None:
        self.exercise, self.names, self.worked = exercise, {**the_course().provided, **names}, worked
        self.work, self.deadline = 0, process_time() + MOST_SECONDS
        self.most_lines = 2000 + 3 * (0 if isinstance(trial.error, EndlessLoop) else trial.lines)
        values = worked_out(exercise, worked)
        self.reached = values_reached(values, worked)
        self.numbers = numbers_in(values) - numbers_in(worked.case)
        # The solution, with the learner's names for its parameters and for the values that they share.
        theirs = {fingerprint(value): name for name, value in trial.variables.items()} | {None: ""}
        shared = {name: theirs.get(fingerprint(value)) for name, value in worked.variables.items()}
        ours = {name: new for name, new in shared.items() if new and name not in trial.variables}
        self.solution = ast.parse(renamed(exercise.solution, ours)).body[-1]

    def build(self, source: str) -> Function | None:
        self.work += _WORK_TO_COMPILE_A_LINE * source.count("\n")
        names = dict(self.names)
        # A bare `except` in an endless loop would swallow the exception that ends it.
        made = run(lambda: exec(source.replace("except:", "except Exception:"), names), ())
        return None if made.raised else names.get(self.exercise.my_name)

    def run(self, function: Function, worked: Trial, most_lines: int, seen: Any = None) -> Trial:
        trial = run(function, worked.case, self.exercise.probe, most_lines, _SECONDS_PER_EDIT, seen)
        self.work += 10 + trial.lines * (1 if seen is None else 2)
        return trial

    def passes(self, function: Function) -> bool:
        trials = [self.worked, *worked_trials(self.exercise), *further_trials(self.exercise)]
        limits = [self.most_lines, *[MOST_LINES // 10] * len(trials)]
        return all(
            self.run(function, *pair).passes(pair[0], self.exercise.tolerance) for pair in zip(trials, limits)
        )

    def score(self, function: Function) -> tuple[float, bool]:
        """How much of the solution's work a copy does, on the failing case; and whether it passes that."""
        seen: dict[int, Any] = {}
        trial = self.run(function, self.worked, self.most_lines, seen)
        numbers = numbers_in([trial.value, *trial.variables.values()]) | numbers_in(list(seen.values()))
        score = closeness(trial, self.reached) + 5 * len(numbers & self.numbers) / (len(self.numbers) or 1)
        score += (not trial.raised) + same_form(trial.value, self.worked.value, self.exercise.tolerance)
        return score, trial.passes(self.worked, self.exercise.tolerance)

    def has_time(self) -> bool:
        return self.work < MOST_WORK and process_time() < self.deadline

    def copies(self, source: str, found: list[Edit]) -> Iterator[tuple[Edit, Function]]:
        for edit in found:
            if not self.has_time():
                return
            if function := self.build(edit.applied(source)):
                yield edit, function

    def one_edit(self, source: str, found: list[Edit]) -> tuple[dict[Edit, float], dict[Edit, float]]:
        """The edits that mend `source`, and the others, each with its score."""
        mending: dict[Edit, float] = {}
        others: dict[Edit, float] = {}
        for edit, function in self.copies(source, found):
            score, passes = self.score(function)
            (mending if passes and self.passes(function) else others)[edit] = score
            if len(mending) > _MOST_REPAIRS:
                break
        return mending, others

    def unlikeness(self, source: str) -> tuple[int, int]:
        """How many of its variables are never read, and how far its operations are from the solution's."""
        tree = ast.parse(source)
        ours, theirs = _operations(tree), _operations(self.solution)
        given = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
        unused = (names_in(tree, ast.Store) | given) - names_in(tree, ast.Load)
        return len(unused), ((ours - theirs) + (theirs - ours)).total()

    def best(self, source: str, mending: dict[Edit, float]) -> list[Edit]:
        """A sign lost on one line can be put back on another. The true repair also mends the values between,
        leaves no variable unused, and makes the code more like the solution."""

        def merit(edit: Edit) -> tuple[float, ...]:
            unused, unlike = self.unlikeness(edit.applied(source))
            return -unused, round(mending[edit], 3), -edit.boldness, -unlike

        top = max(map(merit, mending))
        return list(
            {edit.row: edit for edit in sorted(mending, reverse=True) if merit(edit) == top}.values()
        )[::-1]


def _operations(tree: ast.AST) -> Counter[str]:
    return Counter(
        getattr(node, "attr", type(node).__name__)
        for node in ast.walk(tree)
        if isinstance(node, ast.operator | ast.unaryop | ast.cmpop | ast.Attribute)
    )


def _repair(source: str, found: list[Edit], whole: bool) -> Repair:
    lines, first = source.split("\n"), found[0]
    difference = ndiff(lines, first.tidily_applied(source).split("\n"))
    change = "\n".join(line for line in difference if line[0] in "+-" and line[1:].strip() != "pass")
    blamed = [lines[edit.row - 1].strip() for edit in found]
    return Repair(blamed, first.kind, "" if first.boldness == BORROW else change, whole)


def is_editable(statement: str, exercise: Coding) -> bool:
    """A function of the learner's own, rather than an import, a constant or what the lesson hands out."""
    is_code = any(isinstance(node, ast.FunctionDef | ast.Lambda) for node in ast.walk(ast.parse(statement)))
    return is_code and not set(defined_in(statement)) & set(defined_in(exercise.given))


def find_repair(
    exercise: Coding, text: str, names: dict[str, Any], trial: Trial, worked: Trial
) -> Repair | None:
    """One edit, or else two, that make the functions in `text` right. `trial` is a case that they fail."""
    source = "\n\n\n".join(part for part in statements(text) if is_editable(part, exercise))
    further_trials(exercise)
    search = Search(exercise, names, trial, worked)
    with guarded():
        copy = search.build(source) if source else None
        if not copy or not alike(search.run(copy, worked, MOST_LINES // 10), trial, exercise.tolerance):
            return None  # The copy is not faithful, so nothing follows from what an edit does to it.
        return _searched(search, source, search.score(copy)[0])


def _searched(search: Search, source: str, start: float) -> Repair | None:
    found = edits(source, search.solution)
    tried: dict[Edit, float] = {}
    for boldness in (CHANGE, ADD), (STEP,), (BORROW,):
        mending, others = search.one_edit(source, [edit for edit in found if edit.boldness in boldness])
        if mending:
            return _repair(source, search.best(source, mending), whole=True)
        tried |= others if BORROW not in boldness else {}
        if search.work > MOST_WORK / 2:  # The other half is for pairs.
            break
    # Edits of one line with one score are mostly the same edit in other words.
    firsts = list({(edit.row, tried[edit]): edit for edit in reversed(tried)}.values())
    firsts.sort(key=lambda edit: (-tried[edit], edit.boldness))
    helping = [edit for edit in firsts if tried[edit] > start][:_FIRST_STEPS_FOLLOWED]
    # Two slips can hide each other, so that mending one seems no help. Those pairs get what time is left.
    level = [edit for edit in tried if edit.boldness <= ADD and tried[edit] >= start and edit not in helping]
    level.sort(key=lambda edit: (-tried[edit], *search.unlikeness(edit.applied(source)), edit.boldness))
    for group, boldness in (helping, (CHANGE, ADD)), (helping[:3], (STEP,)), (level, (CHANGE, ADD)):
        for first in takewhile(lambda _: search.has_time(), group):
            edited = first.applied(source)
            seconds = [edit for edit in edits(edited, search.solution) if edit.boldness in boldness]
            if any(search.passes(function) for _, function in search.copies(edited, seconds)):
                return _repair(source, [first], whole=False)
    return None
