"""Finding the faulty line, by trying small edits on a copy of the learner's function."""

import ast
from difflib import ndiff
from functools import cache
from time import process_time
from typing import Any, NamedTuple

import numpy as np

from nntutor._course import the_course
from nntutor._define import Coding, Function
from nntutor._edits import ADD, BORROW, Edit, edits
from nntutor._limits import guarded
from nntutor._source import defined_in, renamed, statements
from nntutor._trials import MOST_LINES, EndlessLoop, Trial, alike, random_cases, run, worked_trials
from nntutor._variables import closeness, fingerprint, values_reached

# The search ends after this much work, counted in lines run, so that a busy machine gives the same verdict.
# The clock is for slow machines and slow lines.
MOST_WORK, MOST_SECONDS = 250_000, 1.5
_WORK_TO_COMPILE_A_LINE, _FURTHER_CASES, _FIRST_STEPS_FOLLOWED = 5, 20, 3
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
        self.reached = values_reached(exercise, worked)
        self.start = closeness(trial, self.reached), not trial.raised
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

    def run(self, function: Function, worked: Trial, most_lines: int) -> Trial:
        trial = run(function, worked.case, self.exercise.probe, most_lines, _SECONDS_PER_EDIT)
        self.work += 10 + trial.lines
        return trial

    def passes(self, function: Function, trials: list[Trial], most_lines: int = MOST_LINES // 10) -> bool:
        tolerance = self.exercise.tolerance
        return all(self.run(function, worked, most_lines).passes(worked, tolerance) for worked in trials)

    def try_edits(self, source: str, boldest: int) -> tuple[list[tuple[int, Edit]], list[Edit]]:
        """The edits that mend `source`, each with its closeness to the solution; and those that help."""
        mending: list[tuple[int, Edit]] = []
        helping: list[tuple[tuple[int, bool], Edit]] = []
        for edit in edits(source, self.solution):
            if self.work > MOST_WORK or process_time() > self.deadline or edit.boldness > boldest:
                break
            if any(edit.row == other.row for _, other in mending):
                continue
            if not (function := self.build(edit.applied(source))):
                continue
            trial = self.run(function, self.worked, self.most_lines)
            score = closeness(trial, self.reached), not trial.raised
            if not trial.passes(self.worked, self.exercise.tolerance):
                helping += [(score, edit)] if score > self.start else []
            elif self.passes(function, [*worked_trials(self.exercise), *further_trials(self.exercise)]):
                mending.append((score[0], edit))
                boldest = max(ADD, edit.boldness)
            else:
                helping.append((score, edit))
        helping.sort(key=lambda pair: pair[0], reverse=True)
        return mending, [edit for _, edit in helping if edit.boldness != BORROW]


def _best(mending: list[tuple[int, Edit]]) -> list[Edit]:
    """A sign lost on one line can be put back on another. The true repair also mends the values between."""
    best = max((score, -edit.boldness) for score, edit in mending)
    return sorted((edit for score, edit in mending if (score, -edit.boldness) == best), key=lambda e: e.row)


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
        mending, helping = search.try_edits(source, BORROW)
        if mending:
            return _repair(source, _best(mending), whole=True)
        for first in helping[:_FIRST_STEPS_FOLLOWED]:
            if search.try_edits(first.applied(source), ADD)[0]:
                return _repair(source, [first], whole=False)
    return None
