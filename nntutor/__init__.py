"""Check, hint and keep a learner's answers, for any numpy course. A course hands itself in with `teach`."""

from __future__ import annotations

import sys
from collections import Counter
from numbers import Integral
from typing import Any

from nntutor._catalogue import catalogue, find, worked
from nntutor._course import Course, teach
from nntutor._define import Case, Challenge, Coding, Mistake, Prediction
from nntutor._export import export
from nntutor._judge import judge_function, judge_prediction
from nntutor._notes import Code, Help, Note, Verdict
from nntutor._progress import progress
from nntutor._register import register
from nntutor._use import use

__all__ = [
    "Case",
    "Challenge",
    "Coding",
    "Course",
    "Mistake",
    "Prediction",
    "Verdict",
    "catalogue",
    "check",
    "export",
    "find",
    "hint",
    "progress",
    "register",
    "solution",
    "teach",
    "use",
    "worked",
]

_hints_asked: Counter[str] = Counter()
_repairs: dict[str, list[str]] = {}  # for each exercise, the hint that would mend the last answer


def _checkable(name: str) -> Coding | Prediction:
    exercise = find(name)
    if not isinstance(exercise, Challenge):
        return exercise
    if exercise.answer is None:
        raise ValueError(f'this challenge has no one right result. solution("{name}") shows a worked answer.')
    shared: Any = {"name": name, "reasoning": exercise.reasoning, "tolerance": exercise.tolerance}
    return Prediction(title="", task="", hints=[exercise.hint], answer=lambda: exercise.answer, **shared)


def check(name: str, answer: Any) -> Verdict:
    """Judge a function or a prediction. A wrong answer gets an explanation, never an exception.

    A right function is saved in the folder `my_work`, and from then on that file is what `use` runs.

    Parameters
    ----------
    name : str
        The exercise, such as ``"scaling.min_max"``.
    answer : function or value
        Your function itself, not called; or the value that you predict.

    Returns
    -------
    Verdict
        Shows itself, and has `status`, `message` and `line`.

    Examples
    --------
    >>> check("scaling.outside", 1.5).status
    'correct'
    """
    exercise = _checkable(name)
    if isinstance(exercise, Coding):
        verdict = judge_function(exercise, answer, caller=sys._getframe(1))
    else:
        verdict = judge_prediction(exercise, answer)
    _repairs[name] = verdict._repair
    return verdict


def hint(name: str, level: int | None = None) -> Note:
    """Show a hint. Each call gives a stronger one.

    If the last check found your faulty line, the next hint shows how to mend it.

    Parameters
    ----------
    name : str
        The exercise.
    level : int, optional
        Pick a hint by its number, from 1.

    Examples
    --------
    >>> repr(hint("scaling.min_max", 1)).startswith("Hint 1 of")
    True
    """
    hints = _checkable(name).hints
    if level is None:
        if repair := _repairs.pop(name, None):
            return Help("A change to your code", repair)
        _hints_asked[name] += 1
        level = _hints_asked[name]
    if not isinstance(level, Integral) or level < 1:
        raise ValueError(f"level must be a whole number from 1 up, and is {level!r}.")
    level = min(level, len(hints))
    more = f'Run `hint("{name}")` again for a stronger one.'
    last = f'That is the last hint. `solution("{name}")` shows the worked answer.'
    return Help(f"Hint {level} of {len(hints)}", [hints[level - 1], more if level < len(hints) else last])


def solution(name: str) -> Note:
    """Show the worked answer, with its reasoning.

    Parameters
    ----------
    name : str
        The exercise, or a lesson's challenge, such as ``"backprop.challenge"``.

    Examples
    --------
    >>> solution("scaling.outside").message.splitlines()[0]
    'my_answer = 1.5'
    """
    exercise = find(name)
    return Help("Worked answer", [Code(exercise.solution), exercise.reasoning])
