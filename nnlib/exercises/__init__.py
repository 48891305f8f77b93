"""Check an answer to an exercise, ask for a hint, or see the worked answer."""

from collections import Counter
from typing import Any

from nnlib import _checks
from nnlib.exercises._define import Coding, Mistake, Prediction, find
from nnlib.exercises._judge import judge_function, judge_prediction
from nnlib.exercises._notes import Code, Note, Verdict

__all__ = ["Coding", "Mistake", "Prediction", "Verdict", "check", "find", "hint", "solution"]

_hints_asked: Counter[str] = Counter()


def check(name: str, answer: Any) -> Verdict:
    """Judge a function or a prediction. A wrong answer gets an explanation, never an exception."""
    exercise = find(name)
    if isinstance(exercise, Coding):
        return judge_function(exercise, answer)
    return judge_prediction(exercise, answer)


def hint(name: str, level: int | None = None) -> Note:
    """A hint. Each call gives a stronger one; `level` picks one by number, from 1."""
    hints = find(name).hints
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
    answer = exercise.solution if isinstance(exercise, Coding) else f"my_answer = {exercise.answer()!r}"
    return Note("Worked answer", [Code(answer), exercise.reasoning])
