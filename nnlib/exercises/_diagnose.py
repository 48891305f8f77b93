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
from nnlib.exercises._source import NoSource, defined_in, with_helpers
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
    own = [
        (run_all(exercise, exercise.function(mistake)), mistake.explanation) for mistake in exercise.mistakes
    ]
    suspects = [(trials, set(failures(exercise, trials)), words) for trials, words in own]
    results = [(worked.value,) for worked in worked_trials(exercise)]
    return suspects + [([run(slip, result) for result in results], set(), words) for slip, words in _SLIPS]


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
    if not 0 < len(failing) < len(about):
        return []
    return [
        word for word in failing[0] if all((word in words) == (n in failed) for n, words in enumerate(about))
    ]


def _pointing_at(exercise: Coding, repair: Repair) -> list[str]:
    offer = f' If you cannot see it, `hint("{exercise.name}")` shows the change.' if repair.change else ""
    if len(repair.lines) > 1:
        return [
            f"One small change to any one of these lines makes it right.{offer}",
            Code("\n".join(repair.lines)),
        ]
    finding = (
        "A change to this line alone makes it right" if repair.whole else "There are two slips. One is here"
    )
    return [f"{finding}:", Code(repair.lines[0]), f"Look at {repair.kind}.{offer}"]


def diagnose(exercise: Coding, answer: Any, trials: list[Trial], failed: list[int]) -> Verdict:
    """The verdict on a function that fails the cases at the positions `failed`."""
    pairs = list(zip(trials, worked_trials(exercise)))
    known = _known_mistake(exercise, trials, failed)
    place = known[0] if known else failed[0]
    trial, worked = pairs[place]
    repair, variables = None, []
    try:
        source, names = with_helpers(answer, exercise.my_name, leave=defined_in(exercise.given))
    except NoSource:
        pass
    else:
        # The later cases are the larger ones, on which values seldom agree by chance.
        richest = max(failed, key=lambda place: (not trials[place].raised, place))
        repair = find_repair(exercise, source, names | {"use": latest}, *pairs[richest])
        variables = [] if repair else right_so_far(exercise, source, [pairs[place] for place in failed[:8]])
    if known:
        parts = [known[1]]
    elif isinstance(trial.error, EndlessLoop):
        parts = ["Your function seems never to end. What should end its loop, and can that happen?"]
    elif trial.raised:
        advice = [text for words, text in _ADVICE.items() if re.search(words, show(trial.error))]
        parts = [" ".join(["Your function stopped with an error.", *advice])]
    else:
        nudge = "" if repair else f' `hint("{exercise.name}")` gives a nudge.'
        parts = [f"Right on {len(trials) - len(failed)} of {len(trials)} inputs.{nudge}"]
    if repair:
        parts += _pointing_at(exercise, repair)
    if variables:
        verb = "is" if len(variables) == 1 else "are"
        parts.append(f"So far, {listed(variables, '`')} {verb} right, so look at the rest.")
    if not repair and (results := right_results(exercise, pairs)):
        parts.append(
            f"Of the values that you return, the {listed(results)} {'are' if results[1:] else 'is'} right."
        )
    if not repair and len(trials) >= len(exercise.cases) and (common := _in_common(exercise, failed)):
        parts.append(f"The examples on which it fails have this in common: {listed(common)}.")
    stopped = failing_place(trial.error)
    line = repair.lines[0] if repair and len(repair.lines) == 1 else (stopped and stopped[2]) or None
    print(trial.printed[:2000], end="")
    return Verdict(
        "incorrect", [*parts, *evidence(exercise, trial, worked)], line, repair.change if repair else ""
    )
