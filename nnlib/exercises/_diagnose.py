"""Saying why a function is wrong: the mistake that it looks like, the line, and what is right so far."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from nnlib.exercises._define import Coding
from nnlib.exercises._evidence import evidence, failing_place, parameters, right_results, show
from nnlib.exercises._notes import Code, Verdict, listed
from nnlib.exercises._repair import Repair, find_repair
from nnlib.exercises._source import defined_in, with_helpers
from nnlib.exercises._trials import EndlessLoop, Trial, failures, run, run_all, same, worked_trials
from nnlib.exercises._use import latest
from nnlib.exercises._values import right_so_far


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
# Words in an error's message, and what they mean for a learner.
_ADVICE = {
    "matmul:|not aligned": "The two inner numbers of the shapes in an `@` must agree. Check the order, and "
    "look for a lost `.T`.",
    "truth value of an array": "`if`, `and` and `max` take one number at a time, and were given an array. "
    "To choose number by number, use `np.where(condition, this, that)`.",
    "could not be broadcast": "Two shapes do not fit together. Check each `axis`. With `keepdims=True`, a "
    "result for each row stays a column.",
    "only integers, slices": "A position in square brackets must be a whole number. "
    "`names.index(name)` gives the position of a name in a list.",
    "^NameError": "Check the spelling of that name. If it comes from an earlier cell, run that cell first.",
}


def _alike(exercise: Coding, trial: Trial, known: Trial) -> bool:
    if trial.raised or known.raised:
        return show(trial.error) == show(known.error)
    return same(trial.value, known.value, exercise.tolerance)


@cache
def _suspects(exercise: Coding) -> list[tuple[list[Trial], set[int], str]]:
    """Each known mistake's trials, the cases that an answer which has made it must fail, and what to say."""
    suspects = []
    for mistake in exercise.mistakes:
        trials = run_all(exercise, exercise.function(mistake))
        suspects.append((trials, set(failures(exercise, trials)), mistake.explanation))
    for slip, words in _SLIPS:
        suspects.append(([run(slip, (worked.value,)) for worked in worked_trials(exercise)], set(), words))
    return suspects


def _known_mistake(exercise: Coding, trials: list[Trial], failed: list[int]) -> tuple[int, str] | None:
    """The case to show and the explanation, if the answer behaves like a mistake that we know."""
    worked = worked_trials(exercise)
    for place in failed:
        if not trials[place].raised and (altered := trials[place].altered(worked[place])):
            return place, (
                f"Your function altered its input `{parameters(exercise)[altered[0]]}`, so whoever called it "
                "has lost the original. `a -= b` and `a[i] = b` change an array in place; `a = a - b` and "
                "`a.copy()` do not."
            )
    # Wrong values say more about the cause than exceptions do, so use them where there are any.
    telling = [place for place in failed if not trials[place].raised] or failed
    matches = []
    for known, must_fail, explanation in _suspects(exercise):
        alike = [place for place, pair in enumerate(zip(trials, known)) if _alike(exercise, *pair)]
        shared = [place for place in telling if place in alike]
        # More than half, not all: an answer may have a second fault that shows in one edge case.
        # Whoever is right where a mistake goes wrong has not made it, however alike the other results are.
        if 2 * len(shared) > len(telling) and must_fail <= set(failed):
            matches.append((len(alike), shared[0], explanation))
    return max(matches, key=lambda match: match[0])[1:] if matches else None


def _in_common(exercise: Coding, failed: list[int]) -> list[str]:
    """What every failing hand-picked case says of itself, and no passing one does."""
    about = [getattr(case, "about", ()) for case in exercise.cases]
    failing = [words for place, words in enumerate(about) if place in failed]
    passing = [words for place, words in enumerate(about) if place not in failed]
    shared = [word for word in failing[0] if all(word in words for words in failing)] if failing else []
    return [word for word in shared if passing and not any(word in words for words in passing)]


def _about_the_error(error: BaseException | None) -> str:
    if isinstance(error, EndlessLoop):
        return "Your function seems never to end. What should end its loop, and can that happen?"
    advice = [text for words, text in _ADVICE.items() if re.search(words, show(error))]
    return " ".join(["Your function stopped with an error.", *advice])


def _pointing_at(exercise: Coding, repair: Repair) -> list[str]:
    offer = f' If you cannot see it, `hint("{exercise.name}")` shows the change.' if repair.change else ""
    lines = Code("\n".join(repair.lines))
    if len(repair.lines) > 1:
        return [f"One small change to any one of these lines makes it right.{offer}", lines]
    if repair.whole:
        return ["A change to this line alone makes it right:", lines, f"Look at {repair.kind}.{offer}"]
    return ["There are two slips. One is here:", lines, f"Look at {repair.kind}.{offer}"]


def _as_a_hint(repair: Repair) -> list[str]:
    parts = ["Take out what is marked `-`, and put in what is marked `+`.", Code(repair.change)]
    if not repair.whole:
        parts.append("That mends one of the two slips. Make the change and check again, to find the other.")
    return parts


def _are_right(words: list[str], quote: str = "") -> str:
    return f"{listed(words, quote)} {'is' if len(words) == 1 else 'are'} right"


def diagnose(exercise: Coding, answer: Any, trials: list[Trial], failed: list[int]) -> Verdict:
    """The verdict on a function that fails the cases at the positions `failed`."""
    pairs = list(zip(trials, worked_trials(exercise)))
    place, explanation = _known_mistake(exercise, trials, failed) or (failed[0], "")
    trial, worked = pairs[place]
    source, names = with_helpers(answer, exercise.my_name, leave=defined_in(exercise.given))
    # The later cases are the larger ones, on which values seldom agree by chance.
    richest = max(failed, key=lambda place: (not trials[place].raised, place))
    repair = find_repair(exercise, source, names | {"use": latest}, *pairs[richest]) if source else None
    nudge = "" if repair else f' `hint("{exercise.name}")` gives a nudge.'
    score = f"Right on {len(trials) - len(failed)} of {len(trials)} inputs.{nudge}"
    parts = [explanation or (_about_the_error(trial.error) if trial.raised else score)]
    if repair:
        parts += _pointing_at(exercise, repair)
    else:
        if source and (variables := right_so_far(exercise, source, [pairs[place] for place in failed[:8]])):
            parts.append(f"So far, {_are_right(variables, '`')}, so look at the rest.")
        if results := right_results(exercise, pairs):
            parts.append(f"Of the values that you return, the {_are_right(results)}.")
        if len(trials) >= len(exercise.cases) and (common := _in_common(exercise, failed)):
            parts.append(f"The examples on which it fails have this in common: {listed(common)}.")
    stopped = failing_place(trial.error)
    line = repair.lines[0] if repair and len(repair.lines) == 1 else (stopped and stopped[2]) or None
    print(trial.printed[:2000], end="")
    verdict = Verdict("incorrect", [*parts, *evidence(exercise, trial, worked)], line)
    verdict._repair = _as_a_hint(repair) if repair and repair.change else []
    return verdict
