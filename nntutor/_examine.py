"""Trying an answer on the exercise's cases. These run in the worker, and yield what they find as they go."""

import ast
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from nntutor._adapter import adapter, prints
from nntutor._catalogue import find_coding
from nntutor._compare import unchanged
from nntutor._define import Coding
from nntutor._diagnose import diagnose
from nntutor._evidence import show
from nntutor._limits import guarded, start_clock
from nntutor._notes import Verdict, not_attempted
from nntutor._running import CallsItself, listed_in, main_name, names_of, on_trial
from nntutor._slips import borrowed_variable
from nntutor._source import Source, statements
from nntutor._trials import Trial, failures, run, run_all, worked_trials

_LISTS_ONLY = "It works on lists, but not on the course's arrays. `array.tolist()` turns one into a list."
_PRINTS = "It also prints. A lesson may call it thousands of times, so there its printing is hidden."


class Passed(NamedTuple):
    parts: list[str]  # of the verdict
    adapter: str
    printed: str


def _built(exercise: Coding, source: Source) -> Trial:
    """The names that `source` defines, as the value of a trial. Its lines may not change a file again."""
    worked_trials(exercise)
    start_clock()

    def build() -> dict[str, Any]:
        for statement in statements(source.text):
            if isinstance(ast.parse(statement).body[0], ast.Import | ast.ImportFrom):
                exec(statement, {})
        with guarded(may_read=True):
            return names_of(source)

    return run(build, ())


def reason_to_refuse(name: str, source: Source) -> Iterator[str]:
    """Why a saved answer does not pass, or "" if it does."""
    exercise = find_coding(name)
    with listed_in(on_trial, name):
        built = _built(exercise, source)
        if built.raised or exercise.my_name not in built.value:
            yield show(built.error) if built.raised else f"It does not define {exercise.my_name}."
            return
        trials = run_all(exercise, built.value[main_name(exercise, built.value)])
        errors = [trials[place].error for place in failures(exercise, trials)]
        yield "" if not errors else show(errors[0]) if errors[0] else "It gives a wrong result."


def examine(name: str, source: Source) -> Iterator[Verdict | Passed | bool]:
    """Yield nothing if `source` is not true to the notebook. Else True, and then ever fuller verdicts."""
    exercise = find_coding(name)
    with listed_in(on_trial, name), np.errstate(all="ignore"):
        built = _built(exercise, source)
        names = built.value
        if built.raised or not all(unchanged(names.get(n), value) for n, value in source.constants.items()):
            return
        yield True
        answer = names[exercise.my_name]
        trials, on_lists = run_all(exercise, answer), False
        if circular := [trial.error for trial in trials if isinstance(trial.error, CallsItself)]:
            yield Verdict("not attempted", [str(circular[0])])
            return
        if all(isinstance(trial.error, NotImplementedError) for trial in trials):
            yield not_attempted(name, exercise.to_do)
            return
        if any(isinstance(trial.error, Exception) for trial in trials):
            # Code written for plain lists, with .index or `if rows:`, is judged on lists, if that suits it
            # better.
            again = run_all(exercise, answer, on_lists=True)
            if sum(t.raised for t in again) < sum(t.raised for t in trials) / 2:
                trials, on_lists = again, True
        if failures(exercise, trials):
            yield from diagnose(exercise, source.text, names, trials)
        elif slip := borrowed_variable(source.text, names, has_failed=False):
            yield Verdict("incorrect", [f"Its results are right only by luck. {slip.words}"], slip.line)
        else:
            parts = [f"Right on all {len(trials)} inputs tried."]
            parts += [_LISTS_ONLY] * on_lists + [_PRINTS] * prints(exercise, trials)
            yield Passed(parts, adapter(exercise, answer, trials, on_lists), trials[0].printed)
