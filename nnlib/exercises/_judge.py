"""Deciding whether an answer is right, wrong or not attempted."""

import dis
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from nnlib.exercises._define import Coding, Exercise, Prediction
from nnlib.exercises._diagnose import diagnose
from nnlib.exercises._evidence import show
from nnlib.exercises._notes import Code, Verdict
from nnlib.exercises._saved import save
from nnlib.exercises._trials import failures, run_all, same
from nnlib.exercises._use import CallsItself, keep, on_trial

_LISTS_ONLY = "It works on lists, but not on the course's arrays. `array.tolist()` turns one into a list."


def _not_attempted(exercise: Exercise, to_do: str) -> Verdict:
    return Verdict("not attempted", [f'{to_do}, then run this cell again. Stuck? `hint("{exercise.name}")`'])


def _flat(value: Any) -> Any:
    try:
        return np.ravel(value)
    except Exception:
        return None


def judge_prediction(exercise: Prediction, answer: Any) -> Verdict:
    if answer is ... or answer is None:
        return _not_attempted(exercise, "Put your answer in place of the three dots")
    given, right = answer, exercise.answer()
    if isinstance(answer, str):
        # "The same" and "Chinstraps" are as good as "same" and "chinstrap".
        words = {str(word).lower(): word for word in [*exercise.mistakes, right] if isinstance(word, str)}
        given = answer.strip().lower()
        spellings = given, given.removeprefix("the "), given.removeprefix("the ").removesuffix("s")
        given = next((words[spelling] for spelling in spellings if spelling in words), given)
    if same(given, right, exercise.tolerance):
        return Verdict("correct", [*save(exercise.name, "correct"), exercise.reasoning])
    save(exercise.name, "incorrect")
    for value, explanation in exercise.mistakes.items():
        if same(given, value, exercise.tolerance):
            return Verdict("incorrect", [explanation])
    form = "one word, in quotes" if isinstance(right, str) else "one number, without brackets"
    if isinstance(right, tuple | list | np.ndarray):
        form = f"{len(right)} values, with commas between them"
    advice = f'`hint("{exercise.name}")` gives a nudge.'
    if same(_flat(given), _flat(right), exercise.tolerance):
        advice = f"The value is right, and only its form is off. Give {form}."
    elif isinstance(answer, str) and not isinstance(right, str):
        advice = f"Give plain numbers, not text. {advice}"
    elif isinstance(answer, str) != isinstance(right, str) or np.size(_flat(given)) != np.size(_flat(right)):
        advice = f"Give {form}. {advice}"
    elif isinstance(right, str) and exercise.mistakes:
        advice = f"That is not one of the choices, so check its spelling. {advice}"
    return Verdict("incorrect", [Code(f"you said: {show(answer)}"), advice])


def judge_function(exercise: Coding, answer: Any) -> Verdict:
    """The verdict on a function. A right one is kept, for the lessons to run."""
    to_do = "Find the fault and mend it" if exercise.mend else "Put your code in place of the three dots"
    if _untouched(exercise, answer):
        return _not_attempted(exercise, to_do)
    if not callable(answer):
        call = f'check("{exercise.name}", {exercise.my_name})'
        return Verdict("incorrect", [f"Pass the function itself, without calling it: `{call}`."])
    with on_trial(exercise.name), np.errstate(all="ignore"):
        trials, on_lists = run_all(exercise, answer), False
        if circular := [trial.error for trial in trials if isinstance(trial.error, CallsItself)]:
            return Verdict("not attempted", [str(circular[0])])
        if all(isinstance(trial.error, NotImplementedError) for trial in trials):
            return _not_attempted(exercise, to_do)
        if any(isinstance(trial.error, Exception) for trial in trials):
            # Code written for plain lists, with .index or `if rows:`, is judged on lists.
            again = run_all(exercise, answer, on_lists=True)
            if sum(t.raised for t in again) < sum(t.raised for t in trials) / 2:
                trials, on_lists = again, True
        if failed := failures(exercise, trials):
            save(exercise.name, "incorrect")
            return diagnose(exercise, answer, trials, failed)
        print(trials[0].printed[:2000], end="")
        cautions = [_LISTS_ONLY] * on_lists + keep(exercise, answer, trials, on_lists)
    return Verdict("correct", [f"Right on all {len(trials)} inputs tried.", *cautions, exercise.reasoning])


def _steps(code: CodeType) -> list[Any]:
    """What a function does, apart from its name, comments and layout."""
    found: list[Any] = []
    for step in dis.get_instructions(code):
        if isinstance(step.argval, CodeType):
            found.append(_steps(step.argval))
        elif step.opname not in ("RESUME", "NOP", "PUSH_NULL", "RETURN_VALUE"):
            found.append(step.opname if step.arg is None or step.opcode in dis.hasjrel else step.argval)
    return found


def _untouched(exercise: Coding, answer: Any) -> bool:
    if isinstance(answer, type):
        methods = [method for method in vars(answer).values() if isinstance(method, FunctionType)]
        return bool(methods) and all(_untouched(exercise, method) for method in methods)
    if not isinstance(answer, FunctionType):
        return answer is ... or answer is None
    written = _steps(answer.__code__)
    if exercise.mend and written == _steps(exercise.function(exercise.mistakes[0]).__code__):
        return True
    return all(step is None or step is ... for step in written)
