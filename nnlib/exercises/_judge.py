"""Deciding whether an answer is right and, if not, which known mistake it looks like."""

import inspect
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from types import FunctionType
from typing import Any

import numpy as np

from nnlib.exercises._define import Coding, Exercise, Prediction
from nnlib.exercises._notes import Code, Verdict
from nnlib.exercises._trials import Trial, failing_line, run, same, show, steps


def _each(slip: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """The same slip in each of the values that a function returns."""
    return lambda value: tuple(map(slip, value)) if isinstance(value, tuple) else slip(value)


# Slips that can happen in any exercise: what they do to the right answer, and what to say.
_SLIPS: list[tuple[Callable[[Any], Any], str]] = [
    (lambda value: None, "Your function gave back `None`. End it with `return`; printing does not count."),
    (_each(np.negative), "The size is right but the sign is flipped. Check the order of a subtraction."),
    (_each(lambda value: np.multiply(value, 100)), "That is per cent. Give a fraction: 0.9, not 90."),
    (_each(np.transpose), "Rows and columns have changed places. Look for a missing or an extra `.T`."),
]
# Words in numpy's error messages, and what they mean for a learner.
_ADVICE = {
    "matmul:|not aligned": "The two inner numbers of the shapes in an `@` must agree. Check the order, and "
    "look for a lost `.T`.",
    "truth value of an array": "`if`, `and` and `max` take one number at a time, and were given an array. "
    "For arrays, use `np.where(condition, this, that)`, `&` and `np.maximum`.",
    "could not be broadcast": "Two shapes do not fit together. Check each `axis`. With `keepdims=True`, a "
    "result for each row stays a column.",
    "only integers, slices": "A position in square brackets must be a whole number. "
    "`names.index(name)` gives the position of a name in a list.",
}
_LISTS_ONLY = "It works on lists, but not on the course's arrays. `array.tolist()` turns one into a list."


def _not_attempted(exercise: Exercise, to_do: str) -> Verdict:
    return Verdict("not attempted", [f'{to_do}, then run this cell again. Stuck? `hint("{exercise.name}")`'])


def _try_a_hint(exercise: Exercise) -> str:
    return f'`hint("{exercise.name}")` gives a nudge.'


def judge_prediction(exercise: Prediction, answer: Any) -> Verdict:
    if answer is ... or answer is None:
        return _not_attempted(exercise, "Put your answer in place of the three dots")
    given, right = answer, exercise.answer()
    if isinstance(answer, str):
        # "The same" and "Chinstraps" are as good as "same" and "chinstrap".
        given = answer.strip().lower().removeprefix("the ")
        given = given[:-1] if given.endswith("s") and given[:-1] in [right, *exercise.mistakes] else given
    if same(given, right, exercise.tolerance):
        return Verdict("correct", [exercise.reasoning])
    for value, explanation in exercise.mistakes.items():
        if same(given, value, exercise.tolerance):
            return Verdict("incorrect", [explanation])
    form = ""
    if isinstance(answer, str) != isinstance(right, str):
        form = "Give a word, in quotes. " if isinstance(right, str) else "Give plain numbers, not text. "
    return Verdict("incorrect", [Code(f"you said: {show(answer)}"), form + _try_a_hint(exercise)])


def judge_function(exercise: Coding, answer: Any) -> Verdict:
    to_do = "Find the fault and mend it" if exercise.mend else "Put your code in place of the three dots"
    if _untouched(exercise, answer):
        return _not_attempted(exercise, to_do)
    if not callable(answer):
        call = f'check("{exercise.name}", {exercise.my_name})'
        return Verdict("incorrect", [f"Pass the function itself, without calling it: `{call}`."])
    right = _probed(exercise, exercise.function())
    answer = _probed(exercise, answer)
    exercise = replace(exercise, cases=[*exercise.cases, *_random_cases(exercise)])
    wanted = [run(right, case).value for case in exercise.cases]
    trials = [run(answer, case) for case in exercise.cases]
    if all(isinstance(trial.error, NotImplementedError) for trial in trials):
        return _not_attempted(exercise, to_do)
    caution = []
    if any(trial.raised for trial in trials):
        # Code written for plain lists, with .index or `if rows:`, is judged on lists.
        on_lists = [run(answer, tuple(map(_as_list, case))) for case in exercise.cases]
        if not any(trial.raised for trial in on_lists):
            trials, caution = on_lists, [_LISTS_ONLY]
    failed = [place for place, trial in enumerate(trials) if not _passes(exercise, trial, wanted[place])]
    if not failed:
        return Verdict("correct", [f"Right on all {len(trials)} inputs tried.", *caution, exercise.reasoning])
    place, explanation = _explain(exercise, trials, wanted, failed)
    return Verdict("incorrect", [explanation, *_evidence(exercise, place, trials[place], wanted[place])])


def _probed(exercise: Coding, function: Any) -> Any:
    return partial(exercise.probe, function) if exercise.probe else function


def _names(exercise: Coding) -> list[str]:
    return list(inspect.signature(_probed(exercise, exercise.function())).parameters)


def _random_cases(exercise: Coding) -> list[tuple[Any, ...]]:
    rng = np.random.default_rng(0)
    return [exercise.random_case(rng) for _ in range(12)] if exercise.random_case else []


def _as_list(argument: Any) -> Any:
    return argument.tolist() if isinstance(argument, np.ndarray) else argument


def _untouched(exercise: Coding, answer: Any) -> bool:
    if isinstance(answer, type):
        methods = [method for method in vars(answer).values() if isinstance(method, FunctionType)]
        return bool(methods) and all(_untouched(exercise, method) for method in methods)
    if not isinstance(answer, FunctionType):
        return answer is ... or answer is None
    written = steps(answer.__code__)
    if exercise.mend and written == steps(exercise.function(exercise.mistakes[0]).__code__):
        return True
    return all(step is None or step is ... for step in written)


def _passes(exercise: Coding, trial: Trial, wanted: Any) -> bool:
    return not trial.raised and not trial.altered and same(trial.value, wanted, exercise.tolerance)


def _alike(exercise: Coding, trial: Trial, known: Trial) -> bool:
    if trial.raised or known.raised:
        return show(trial.error) == show(known.error)
    return same(trial.value, known.value, exercise.tolerance)


def _explain(exercise: Coding, trials: list[Trial], wanted: list[Any], failed: list[int]) -> tuple[int, str]:
    """The case to show, and what to say about it."""
    for place in failed:
        if trials[place].altered:
            name = _names(exercise)[trials[place].altered[0]]
            return place, (
                f"Your function altered its input `{name}`, so whoever called it has lost the original. "
                "`a -= b` and `a[i] = b` change an array in place; `a = a - b` and `a.copy()` do not."
            )
    # Wrong values say more about the cause than exceptions do, so use them where there are any.
    telling = [place for place in failed if not trials[place].raised] or failed
    suspects = []
    for mistake in exercise.mistakes:
        function = _probed(exercise, exercise.function(mistake))
        known = [run(function, case) for case in exercise.cases]
        # Whoever is right where a mistake goes wrong has not made it, however alike the other results are.
        if all(_passes(exercise, *pair) for at, pair in enumerate(zip(known, wanted)) if at not in failed):
            suspects.append((known, mistake.explanation))
    for slip, explanation in _SLIPS:
        suspects.append(([run(slip, (value,)) for value in wanted], explanation))
    matches = []
    for known, explanation in suspects:
        alike = [place for place in telling if _alike(exercise, trials[place], known[place])]
        overall = sum(_alike(exercise, *pair) for pair in zip(trials, known))
        # More than half, not all: an answer may have a second fault that shows in one edge case.
        if 2 * len(alike) > len(telling):
            matches.append((overall, alike[0], explanation))
    if matches:
        return max(matches, key=lambda match: match[0])[1:]
    first, passed = failed[0], len(trials) - len(failed)
    if trials[first].raised:
        advice = [text for words, text in _ADVICE.items() if re.search(words, show(trials[first].error))]
        return first, " ".join(["Your function stopped with an error.", *advice])
    count = f"Right on {passed} of {len(trials)} inputs."
    return first, f"{count} Here is one where it goes wrong. {_try_a_hint(exercise)}"


def _evidence(exercise: Coding, place: int, trial: Trial, wanted: Any) -> list[str]:
    names = _names(exercise)
    rows = [(name, show(value)) for name, value in zip(names, exercise.cases[place])]
    rows += [] if trial.raised else [("you gave", show(trial.value))]
    rows += [("should be", show(wanted))]
    width = max(len(name) for name, _ in rows) + 2
    lines = [f"{name}:".ljust(width) + text.replace("\n", "\n" + " " * width) for name, text in rows]
    parts: list[str] = [Code("\n".join(lines))]
    if trial.error is not None:
        where = failing_line(trial.error) or f"The function must take: {', '.join(names)}."
        parts.insert(0, Code(f"{where}\n{show(trial.error)}"))
    elif all(isinstance(v, np.ndarray) for v in (trial.value, wanted)) and trial.value.shape != wanted.shape:
        parts.append(f"Your result has shape {trial.value.shape}, and should have {wanted.shape}.")
    elif isinstance(wanted, tuple) and not isinstance(trial.value, tuple | list | None):
        parts.append(f"Return {len(wanted)} values, with commas between them.")
    return parts
