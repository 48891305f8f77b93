"""Adding an exercise from outside the course, once its definition is shown to work."""

from __future__ import annotations

from nntutor._catalogue import every_exercise, registered
from nntutor._compare import same
from nntutor._define import Challenge, Coding, Definition, Prediction
from nntutor._evidence import show
from nntutor._folder import NAME
from nntutor._running import forget
from nntutor._trials import failures, run, run_all, worked_trials


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)


def _try_prediction(exercise: Prediction) -> None:
    _require(callable(exercise.answer), "`answer` must be a function that works it out: answer=lambda: 42")
    right = exercise.answer()
    for value in exercise.mistakes:
        _require(not same(value, right, exercise.tolerance), f"the mistake {value!r} is the right answer")


def _try_coding(exercise: Coding) -> None:
    _require(exercise.mistakes or not exercise.mend, "with mend=True it needs a mistake to start from")
    _, function = exercise.stub, exercise.function()  # Each raises if the solution is not a function.
    _require(exercise.cases, "it has no cases, so any answer would pass")
    for case in exercise.cases:
        _require(isinstance(case, tuple), f"a case is a tuple of arguments. Write ({show(case)},)")
    for worked in worked_trials(exercise):
        shown = show(tuple(worked.case))
        _require(not worked.raised, f"the solution fails on the case {shown} with {show(worked.error)}")
        again = run(function, worked.case, exercise.probe).passes(worked, exercise.tolerance)
        cure = "Pass random choices in, or give a `probe`"
        _require(again, f"two runs of the solution on {shown} differ. {cure}")
    _require(any(w.value is not None for w in worked_trials(exercise)), "the solution returns nothing")
    for mistake in exercise.mistakes:
        old, found = mistake.old, exercise.solution.count(mistake.old)
        _require(found, f"a mistake replaces {old!r}, which the solution lacks")
        cure = f"Make the text longer, or give places={found}"
        _require(
            found == mistake.places, f"a mistake replaces {old!r}, which stands in {found} places. {cure}"
        )
        wrong = failures(exercise, run_all(exercise, exercise.function(mistake)))
        _require(wrong, f"the mistake {mistake.new!r} passes every case. Add a case on which it is wrong")


def try_out(exercise: Definition) -> None:
    """Raise ValueError, with the reason, if the definition cannot work."""
    try:
        _require(NAME.fullmatch(exercise.name), 'a name has two parts, as in "mine.double"')
        if not isinstance(exercise, Challenge):
            hints = exercise.hints
            _require(hints and not isinstance(hints, str), "give a list of one or more hints")
            _try_coding(exercise) if isinstance(exercise, Coding) else _try_prediction(exercise)
    except Exception as error:
        reason = str(error) if type(error) is ValueError else f"its code fails with {show(error)}"
        raise ValueError(f"{exercise.name!r} cannot work: {reason.rstrip('.')}.") from error


def register(exercise: Coding | Prediction | Challenge) -> None:
    """Add an exercise of your own, for `check`, `hint`, `solution` and `use` to serve until Python restarts.

    Parameters
    ----------
    exercise : Coding, Prediction or Challenge
        It replaces one that you registered under the same name. One that cannot work, or that has the name
        of one of the course's, raises `ValueError` with the reason.

    Examples
    --------
    >>> from nntutor import check
    >>> register(Coding(
    ...     name="mine.double", title="twice a number", task="Return twice `x`.",
    ...     solution="def double(x):\\n    return 2 * x", cases=[(1,), (3,), (-2.5,)],
    ...     hints=["Multiply."], reasoning="Twice is times two.",
    ... ))
    >>> check("mine.double", lambda x: x + x).status
    'correct'
    """
    _require(isinstance(exercise, Definition), "give one Coding, Prediction or Challenge.")
    is_free = exercise.name in registered or exercise.name not in every_exercise()
    _require(is_free, f"the course has an exercise called {exercise.name!r}. Give yours another name.")
    try_out(exercise)
    registered[exercise.name] = exercise
    forget(exercise.name)
