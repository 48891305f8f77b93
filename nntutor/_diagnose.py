"""Saying why a function is wrong: the mistake that it looks like, the line, and what is right so far."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np

from nntutor._compare import unchanged
from nntutor._define import Coding, Mistake
from nntutor._evidence import evidence, failing_place, parameters, right_results, show
from nntutor._notes import Code, Verdict, listed
from nntutor._search import Repair, find_repair
from nntutor._slips import python_slip
from nntutor._trials import EndlessLoop, Trial, alike, failures, run, run_all, worked_trials
from nntutor._variables import right_so_far


def _each(slip: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """The same slip in each of the values that a function returns."""
    return lambda value: tuple(map(slip, value)) if isinstance(value, tuple) else slip(value)


# Slips that can happen in any exercise: what they do to the right answer, and what to say.
_SLIPS: list[tuple[Callable[[Any], Any], str]] = [
    (
        lambda value: None,
        "Your function gave back `None`. It must `return` its result; printing does not count.",
    ),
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
    "^EOFError": "Nobody is there to answer `input()`. All that the function needs is in its parameters.",
    "^NameError": "Check the spelling of that name. If it comes from an earlier cell, run that cell first.",
}


@cache
def _suspects(exercise: Coding) -> list[tuple[list[Trial], set[int], Mistake]]:
    """Each known mistake's trials, the cases that an answer which has made it must fail, and the mistake."""
    suspects = []
    for mistake in exercise.mistakes:
        trials = run_all(exercise, exercise.function(mistake))
        suspects.append((trials, set(failures(exercise, trials)), mistake))
    for slip, words in _SLIPS:
        trials = [run(slip, (worked.value,)) for worked in worked_trials(exercise)]
        suspects.append((trials, set(), Mistake("", "", words)))
    return suspects


def _altered_input(exercise: Coding, trials: list[Trial], failed: list[int]) -> tuple[int, str] | None:
    for place in failed:
        worked = worked_trials(exercise)[place]
        for position in [] if trials[place].raised else trials[place].altered(worked):
            name, given = parameters(exercise)[position], worked.case[position]
            if not unchanged(worked.arguments[position], given):
                return (
                    place,
                    f"The task is to change `{name}` in place, and your function leaves it otherwise.",
                )
            change, cure = "`a -= b` and `a[i] = b` change an array", "`a = a - b` and `a.copy()` do not."
            if isinstance(given, list) and given and isinstance(given[0], list | np.ndarray):
                cure = f"`a = a - b` and `[a.copy() for a in {name}]` do not. "
                cure += "A copy of the list alone holds the same arrays."
            elif isinstance(given, list):
                change, cure = "`.append` and `+=` change a list", f"begin with `{name} = list({name})`."
            return place, (
                f"Your function altered its input `{name}`, so whoever called it has lost the original. "
                f"{change} in place; {cure}"
            )
    return None


def _known_mistake(exercise: Coding, trials: list[Trial], failed: list[int]) -> tuple[int, Mistake] | None:
    """The case to show and the mistake, if the answer behaves like one that we know."""
    # Wrong values say more about the cause than exceptions do, so use them where there are any.
    telling = [place for place in failed if not trials[place].raised] or failed
    matches = []
    for known, must_fail, mistake in _suspects(exercise):
        agreeing = [
            place for place, pair in enumerate(zip(trials, known)) if alike(*pair, exercise.tolerance)
        ]
        shared = [place for place in telling if place in agreeing]
        # More than half, not all: an answer may have a second fault that shows in one edge case.
        # Whoever is right where a mistake goes wrong has not made it, however alike the other results are.
        if 2 * len(shared) > len(telling) and must_fail <= set(failed):
            matches.append((len(agreeing), shared[0], mistake))
    return max(matches, key=lambda match: match[0])[1:] if matches else None


def _pattern(exercise: Coding, trials: list[Trial], failed: list[int]) -> list[str]:
    """What parts the inputs on which an answer is right from those on which it is wrong."""
    passed = [place for place in range(len(trials)) if place not in failed]
    if len(passed) < 2 or len(trials) < len(exercise.cases):
        return []
    for position, name in enumerate(parameters(exercise)):
        given: list[Any] = [trial.case[position] if position < len(trial.case) else None for trial in trials]
        lengths = [
            len(value) if isinstance(value, list) or getattr(value, "shape", ()) != () else None
            for value in given
        ]
        length = lengths[passed[0]]
        if length and passed == [place for place, other in enumerate(lengths) if other == length]:
            return [f"It is right exactly where `len({name})` is {length}."]
    about = [getattr(case, "about", ()) for case in exercise.cases]
    failing = [words for place, words in enumerate(about) if place in failed]
    passing = [words for place, words in enumerate(about) if place not in failed]
    shared = [word for word in failing[0] if all(word in words for words in failing)] if failing else []
    common = [word for word in shared if len(passing) > 1 and not any(word in words for words in passing)]
    return [f"The examples on which it fails have this in common: {listed(common)}."] if common else []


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
        return [
            "The slip is in this line, since one change to it makes the answer right:",
            lines,
            f"Look at {repair.kind}.{offer}",
        ]
    return [
        "It takes two changes to make it right. One is to this line:",
        lines,
        f"Look at {repair.kind}.{offer}",
    ]


def _as_a_hint(repair: Repair) -> list[str]:
    parts = ["Take out what is marked `-`, and put in what is marked `+`.", Code(repair.change)]
    if not repair.whole:
        parts.append("That is one of the two changes. Make it and check again, to find the other.")
    return parts


def _are_right(words: list[str], quote: str = "") -> str:
    return f"{listed(words, quote)} {'is' if len(words) == 1 else 'are'} right"


def _verdict(exercise: Coding, pair: tuple[Trial, Trial], parts: list[str], line: str | None) -> Verdict:
    verdict = Verdict("incorrect", [*parts, *evidence(exercise, *pair)], line)
    verdict._printed = pair[0].printed
    return verdict


def diagnose(exercise: Coding, text: str, names: dict[str, Any], trials: list[Trial]) -> Iterator[Verdict]:
    """The verdict on a wrong answer, and then a better one if the search finds its faulty line.

    `text` is the answer's source, and `names` are what that defines.
    """
    pairs, failed = list(zip(trials, worked_trials(exercise))), failures(exercise, trials)
    if slip := python_slip(text, names, trials[failed[0]]):
        yield _verdict(exercise, pairs[failed[0]], [slip.words, Code(slip.line)], slip.line)
        return
    altered = _altered_input(exercise, trials, failed)
    known = None if altered else _known_mistake(exercise, trials, failed)
    place, explanation = altered or ((known[0], known[1].explanation) if known else (failed[0], ""))
    trial = trials[place]
    score = f"Right on {len(trials) - len(failed)} of {len(trials)} inputs."
    plainly = _about_the_error(trial.error) if trial.raised else score
    # Many slips end in the same error, so an error shows which was made only if the code has that slip's
    # words.
    is_a_guess = known and trial.raised and "".join(known[1].new.split()) not in "".join(text.split())
    nudge = "" if trial.raised else f' `hint("{exercise.name}")` gives a nudge.'
    parts = [
        f"{plainly} One slip that leads to this error: {explanation}"
        if is_a_guess
        else explanation or plainly + nudge
    ]
    if variables := right_so_far(exercise, text, [pairs[place] for place in failed[:8]]):
        parts.append(f"So far, {_are_right(variables, '`')}, so look at the rest.")
    if results := right_results(exercise, pairs):
        parts.append(f"Of the values that you return, the {_are_right(results)}.")
    stopped = failing_place(trial.error)
    yield _verdict(
        exercise, pairs[place], parts + _pattern(exercise, trials, failed), stopped and stopped[2] or None
    )
    # The later cases are the larger ones, on which values seldom agree by chance.
    richest = max(failed, key=lambda place: (not trials[place].raised, place))
    if repair := find_repair(exercise, text, names, *pairs[richest]):
        parts = [plainly if is_a_guess else explanation or plainly, *_pointing_at(exercise, repair)]
        verdict = _verdict(exercise, pairs[place], parts, repair.lines[0] if len(repair.lines) == 1 else None)
        verdict._repair = _as_a_hint(repair) if repair.change else []
        yield verdict
