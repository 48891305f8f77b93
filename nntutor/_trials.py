"""Running a function on an exercise's cases, safe from its errors, its printing and its endless loops."""

import io
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import islice
from time import perf_counter, process_time
from types import CodeType, FrameType
from typing import Any

import numpy as np

from nntutor._compare import same, unchanged
from nntutor._course import the_course
from nntutor._define import Coding, Function

RANDOM_CASES = 20
MOST_LINES, MOST_SECONDS = 500_000, 1.0  # for one case, before a loop counts as endless
_UNTIMED_LINES = 24  # so that a slow first import is not held against an answer
_LINES_WATCHED = 200
_LONGEST_RESULT, _MOST_BYTES, _MOST_PRINTED = 10_000, 20e6, 2000


class EndlessLoop(BaseException):
    """Not an Exception, so that a learner's `except Exception` cannot swallow it."""


class TooLarge(BaseException):
    """A result that would fill the memory, if one were kept for each case."""


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(_MOST_PRINTED - self.tell(), 0)])
        return len(text)


@cache
def _libraries(course: str) -> tuple[str, ...]:
    packages = [sys.modules[name.partition(".")[0]] for name in (course, __name__)]
    own = [folder + os.sep for package in packages for folder in getattr(package, "__path__", [])]
    return os.path.dirname(os.__file__), os.path.dirname(np.__path__[0]), "<frozen", *own


def in_a_library(code: CodeType) -> bool:
    return code.co_filename.startswith(_libraries(the_course().module))


@dataclass
class Trial:
    """One call of a function, and what came of it."""

    case: tuple[Any, ...]
    arguments: tuple[Any, ...]  # the function's own copy of the case, as it left it
    value: Any = None
    was_lazy: bool = False  # The function returned an iterator, and `value` is its items.
    error: BaseException | None = None
    printed: str = ""
    lines: int = 0  # how many it ran, outside libraries
    variables: dict[str, Any] = field(default_factory=dict)  # the function's, as it ended

    @property
    def raised(self) -> bool:
        return self.error is not None

    def altered(self, worked: "Trial") -> list[int]:
        """The positions of the arguments that it left otherwise than the worked function does."""
        pairs = enumerate(zip(self.arguments, worked.arguments))
        return [place for place, (after, wanted) in pairs if not unchanged(after, wanted)]

    def passes(self, worked: "Trial", tolerance: float) -> bool:
        return not self.raised and same(self.value, worked.value, tolerance) and not self.altered(worked)


def alike(one: Trial, other: Trial, tolerance: float) -> bool:
    if one.raised or other.raised:
        return type(one.error) is type(other.error) and unchanged(
            one.error and one.error.args, other.error and other.error.args
        )
    return same(one.value, other.value, tolerance)


def run(
    function: Function,
    case: tuple[Any, ...],
    probe: Function | None = None,
    most_lines: int = MOST_LINES,
    most_seconds: float = MOST_SECONDS,
    seen: dict[int, Any] | None = None,
) -> Trial:
    """Call `function` on a copy of `case`. A trace function counts its lines: the browser has no signals.

    If `seen` is given, it collects the values that the function's variables hold along the way.
    """
    trial, code, started = Trial(case, deepcopy(case)), getattr(function, "__code__", None), (0.0, 0.0)

    def on_line(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal started
        if event == "return" and frame.f_code is code:
            trial.variables = dict(frame.f_locals)
        elif event == "line":
            trial.lines += 1
            if seen is not None and trial.lines < _LINES_WATCHED:
                seen.update({id(value): value for value in frame.f_locals.values()})
            if trial.lines == _UNTIMED_LINES:
                started = perf_counter(), process_time()
            # Processor time is fair on a busy machine, but slow to ask for, so the plain clock goes first.
            is_late = trial.lines > _UNTIMED_LINES and perf_counter() - started[0] > most_seconds
            if trial.lines > most_lines or (is_late and process_time() - started[1] > most_seconds):
                raise EndlessLoop("it was still running, so it was stopped")
        return on_line

    libraries = _libraries(the_course().module)
    output, tracer = _Printed(), sys.gettrace()
    with warnings.catch_warnings(action="ignore"), redirect_stdout(output), redirect_stderr(output):
        sys.settrace(lambda frame, *_: None if frame.f_code.co_filename.startswith(libraries) else on_line)
        try:
            value = (partial(probe, function) if probe else function)(*trial.arguments)
            trial.was_lazy = isinstance(value, Iterator)
            trial.value = list(islice(value, _LONGEST_RESULT)) if trial.was_lazy else value
            if isinstance(value, np.ndarray) and value.nbytes > _MOST_BYTES:
                raise TooLarge(f"it returned an array of shape {value.shape}, which is far too large")
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            trial.value, trial.error = None, error
        finally:
            sys.settrace(tracer)
    trial.printed = output.getvalue()
    return trial


def random_cases(exercise: Coding, count: int, seed: int) -> list[tuple[Any, ...]]:
    rng = np.random.default_rng(seed)
    return [exercise.random_case(rng) for _ in range(count)] if exercise.random_case else []


@cache
def worked_trials(exercise: Coding) -> list[Trial]:
    """The solution on every case that an answer must pass: the hand-picked ones, then seeded random ones."""
    function, cases = exercise.function(), [*exercise.cases, *random_cases(exercise, RANDOM_CASES, seed=0)]
    return [run(function, case, exercise.probe) for case in cases]


def run_all(exercise: Coding, function: Function, on_lists: bool = False) -> list[Trial]:
    """A trial for each of `worked_trials`, up to the first that never ends or gives far too much."""
    trials: list[Trial] = []
    for worked in worked_trials(exercise):
        case = [a.tolist() if on_lists and isinstance(a, np.ndarray) else a for a in worked.case]
        trials.append(run(function, tuple(case), exercise.probe))
        if isinstance(trials[-1].error, EndlessLoop | TooLarge):
            break
    return trials


def failures(exercise: Coding, trials: list[Trial]) -> list[int]:
    pairs = enumerate(zip(trials, worked_trials(exercise)))
    return [place for place, (trial, worked) in pairs if not trial.passes(worked, exercise.tolerance)]
