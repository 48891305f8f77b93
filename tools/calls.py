"""How a lesson really calls each exercise's function, set against the calls that the exercise's cases make.

`pytest --again` runs `record` before a lesson's first cell, and `assert_covered` after its last.
"""

import inspect
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

import nnlib.exercises  # noqa: F401  It hands the course to nntutor.
from nntutor import _running
from nntutor._catalogue import find_coding
from nntutor._define import Coding
from nntutor._trials import run, worked_trials

Kinds = set[tuple[str, str]]  # (a parameter, a kind of value)
_MOST_CALLS = 300
_in_the_lesson: dict[Coding, Kinds] = defaultdict(set)


def kinds_of(value: Any) -> set[str]:
    """What an answer might wrongly take for granted about a value: its type, its axes and its count."""
    if isinstance(value, np.ndarray | np.generic | int | float):
        holds = {"i": "integers", "u": "integers", "f": "floats", "b": "booleans"}.get(
            np.asarray(value).dtype.kind, "words"
        )
        return {f"{np.ndim(value)} axes", holds} if np.ndim(value) else {"a single value"}
    if isinstance(value, list | tuple | range):
        inner = [{"a list"} if isinstance(part, list | tuple) else kinds_of(part) for part in value[:3]]
        return {
            f"a list of {len(value) if len(value) < 3 else 'several'}",
            *(f"a list with {kind}" for kinds in inner for kind in kinds),
        }
    return {"a function" if callable(value) else "None" if value is None else "an object"}


def _recording(exercise: Coding, found: Kinds) -> Callable[..., Any]:
    earlier = {find_coding(used).definition.name: _running.latest(used) for used in exercise.uses}
    function, calls = exercise.function(None, **earlier), 0
    signature = inspect.signature(function)

    def recorded(*arguments: Any, **keywords: Any) -> Any:
        nonlocal calls
        if (calls := calls + 1) < _MOST_CALLS or calls % 100 == 0:
            given = signature.bind(*arguments, **keywords).arguments
            found.update((name, kind) for name, value in given.items() for kind in kinds_of(value))
        return function(*arguments, **keywords)

    return recorded


def record() -> None:
    """From now on, note what each function that `use` gives is called with."""
    _running._own = cache(lambda exercise: _recording(exercise, _in_the_lesson[exercise]))


def uncovered(exercise: Coding, called_with: Kinds) -> Kinds:
    in_cases: Kinds = set()
    function = _recording(exercise, in_cases)
    for trial in worked_trials(exercise):
        run(function, trial.case, exercise.probe)
    return called_with - in_cases


def assert_covered() -> None:
    found = {exercise: set(kinds) for exercise, kinds in _in_the_lesson.items()}
    gaps = {e.name: sorted(gap) for e, kinds in found.items() if (gap := uncovered(e, kinds))}
    assert not gaps, f"the lesson passes these, and no case does. Add cases, or change the lesson: {gaps}"
