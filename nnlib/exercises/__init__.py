"""Check an answer to an exercise, ask for a hint, and run your own functions in the lessons."""

from collections import Counter
from typing import Any

from nnlib import _checks
from nnlib.exercises._define import Case, Challenge, Coding, Mistake, Prediction, catalogue, find, registered
from nnlib.exercises._export import export
from nnlib.exercises._judge import judge_function, judge_prediction
from nnlib.exercises._notes import Code, Note, Verdict
from nnlib.exercises._progress import progress
from nnlib.exercises._saved import save
from nnlib.exercises._use import keep, use

__all__ = [
    "Case",
    "Challenge",
    "Coding",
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
    "use",
]

_hints_asked: Counter[str] = Counter()


def register(exercise: Coding | Prediction | Challenge) -> None:
    """Add an exercise of your own."""
    registered[exercise.name] = exercise


def _checkable(name: str) -> Coding | Prediction:
    exercise = find(name)
    if isinstance(exercise, Challenge):
        raise ValueError(f'a challenge has no check and no hints. solution("{name}") shows a worked answer.')
    return exercise


def check(name: str, answer: Any) -> Verdict:
    """Judge a function or a prediction. A wrong answer gets an explanation, never an exception."""
    exercise = _checkable(name)
    if isinstance(exercise, Coding):
        verdict = judge_function(exercise, answer)
        if verdict.status == "correct":
            keep(exercise, answer)
            return verdict
    else:
        verdict = judge_prediction(exercise, answer)
    if verdict.status != "not attempted":
        save(name, verdict.status)
    return verdict


def hint(name: str, level: int | None = None) -> Note:
    """A hint. Each call gives a stronger one; `level` picks one by number, from 1."""
    hints = _checkable(name).hints
    if level is None:
        _hints_asked[name] += 1
        level = _hints_asked[name]
    level = min(_checks.whole(level, "level"), len(hints))
    more = f'Run `hint("{name}")` again for a stronger one.'
    last = f'That is the last hint. `solution("{name}")` shows the worked answer.'
    return Note(f"Hint {level} of {len(hints)}", [hints[level - 1], more if level < len(hints) else last])


def solution(name: str) -> Note:
    """The worked answer, with its reasoning."""
    exercise = find(name)
    return Note("Worked answer", [Code(exercise.solution), exercise.reasoning])
