"""Running the learner's right answers in the lessons, with the worked ones standing in until then."""

import ast
import inspect
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from typing import Any, NamedTuple

import numpy as np

from nnlib import Dataset
from nnlib.exercises._define import Coding, Function, find_coding
from nnlib.exercises._saved import answers_folder, records, save
from nnlib.exercises._source import compiled, defined_in, frozen, with_helpers
from nnlib.exercises._trials import Trial, failures, run, run_all, worked_trials


class Answer(NamedTuple):
    function: Function | None  # None if a saved answer no longer passes
    source: str  # with its helpers, and ending in the function; "" if it cannot be written down


class CallsItself(Exception):
    """An answer calls the function that it is to become."""


answers: dict[str, Answer] = {}
in_use: dict[str, Function] = {}
_last_read: dict[str, str] = {}
_on_trial: list[str] = []


@contextmanager
def on_trial(name: str) -> Iterator[None]:
    _on_trial.append(name)
    try:
        yield
    finally:
        _on_trial.pop()


def forget(name: str) -> None:
    """Drop what is held in memory for an exercise, as a restart would."""
    for held in answers, in_use, _last_read:
        held.pop(name, None)


def _converted(text: str, results: Sequence[Any]) -> str:
    """Code that gives the value of `text` the tuples, lists and arrays that all of `results` share."""
    kinds = set(map(type, results))
    if kinds == {tuple} and len(set(map(len, results))) == 1:
        parts = [_converted(f"{text}[{place}]", part) + "," for place, part in enumerate(zip(*results))]
        return f"({' '.join(parts)})"
    if kinds == {list}:
        return f"[{_converted('part', [part for result in results for part in result])} for part in {text}]"
    if kinds == {np.ndarray}:
        are_floats = all(result.dtype.kind == "f" for result in results)
        return f"np.asarray({text}, dtype=float)" if are_floats else f"np.asarray({text})"
    return text


def _heading(function: Function) -> list[str]:
    return [f"{name}={given.default!r}" for name, given in inspect.signature(function).parameters.items()]


def _adapter(exercise: Coding, answer: Function, trials: list[Trial], on_lists: bool) -> str:
    """A function to go round a right answer that the lessons could not call as they call the worked one.

    It may have other names for its parameters, need lists, or return lists or integers for arrays of floats.
    """
    definition, worked = exercise.definition, exercise.function()
    if exercise.probe or not isinstance(definition, ast.FunctionDef):
        return ""
    wanted = _converted("result", [trial.value for trial in worked_trials(exercise)])
    unlike = wanted != _converted("result", [trial.value for trial in trials])
    is_alike = inspect.isfunction(answer) and _heading(answer) == _heading(worked)
    is_lazy = trials[0].was_lazy
    if is_alike and not (unlike or on_lists or is_lazy):
        return ""
    names = [argument.arg for argument in definition.args.args]
    given = [f"{n}.tolist() if isinstance({n}, np.ndarray) else {n}" if on_lists else n for n in names]
    call = f"{exercise.my_name}({', '.join(given)})"
    return (
        f"def adapted_{definition.name}({ast.unparse(definition.args)}):\n"
        f'    """Calls {exercise.my_name}, with its result in the form that the others expect."""\n'
        f"    result = {f'list({call})' if is_lazy else call}\n"
        f"    return {wanted}"
    )


def _defined_last(source: str, label: str, **names: Any) -> Function:
    """Run `source`, and give the function that ends it."""
    exec(compiled(source, label), names)
    return names[defined_in(source)[-1]]


def _rebuilt(exercise: Coding, source: str) -> Function | None:
    """The function that ends `source`, if that still runs and still passes."""
    label = f"your answer to {exercise.name}"
    with on_trial(exercise.name):
        function = run(lambda: _defined_last(source, label, np=np, use=latest), ()).value
        return function if function and not failures(exercise, run_all(exercise, function)) else None


def keep(exercise: Coding, answer: Function, trials: list[Trial], on_lists: bool) -> list[str]:
    """Put a right answer to use, and save it. Returns what to tell the learner, if it cannot be saved."""
    function = frozen(answer)
    source, unwritten = with_helpers(answer, exercise.my_name)
    if adapter := _adapter(exercise, answer, trials, on_lists):
        function = _defined_last(adapter, "adapter", np=np, **{exercise.my_name: function})
        source = source and f"{source}\n\n\n{adapter}"
    for name, value in unwritten.items():
        if isinstance(value, Dataset):  # as in `iris.classes`
            source = f'class {name}:\n    """Names only."""\n    classes = {value.classes}\n\n\n{source}'
    if source and _rebuilt(exercise, source):
        answers[exercise.name], _last_read[exercise.name] = Answer(function, source), source
        return save(exercise.name, "correct", source=source)
    _read(exercise)  # so that an older answer in the file does not later pass for a newer one
    answers[exercise.name] = Answer(function, "")
    obstacle = f"`{next(iter(unwritten))}`" if unwritten else "something that it uses"
    reason = f"{obstacle} cannot be written down as code. Use only arguments, functions and small constants"
    reason = reason if source else "its code cannot be read. Write it with `def`, in a cell"
    caution = f"Your function runs here until Python restarts, but it cannot be saved: {reason}."
    return save(exercise.name, "correct") or ([caution] if answers_folder() else [])


def _read(exercise: Coding) -> None:
    """Take up the last saved answer, unless it has been taken up already."""
    name = exercise.name
    sources = [record["source"] for record in records() if record["exercise"] == name and "source" in record]
    if sources and sources[-1] != _last_read.get(name):
        _last_read[name] = sources[-1]
        answers[name] = Answer(_rebuilt(exercise, sources[-1]), sources[-1])


def latest(name: str) -> Function:
    """The function that at each call runs the learner's latest right answer, or else the worked one."""
    if name in in_use:
        return in_use[name]
    exercise = find_coding(name)
    earlier = {find_coding(used).definition.name: latest(used) for used in exercise.uses}
    worked = exercise.function(None, **earlier)
    plain, warned = exercise.definition.name, set()

    @wraps(worked, updated=())
    def function(*arguments: Any, **keywords: Any) -> Any:
        if name in _on_trial:
            raise CallsItself(
                f"`{plain}` stands for your answer to this very exercise, so you cannot check it or call "
                f"it. Write your own code in `{exercise.my_name}`, and check that."
            )
        own = answers[name].function if name in answers else None
        if own is None or _on_trial:
            return (own or worked)(*arguments, **keywords)
        try:
            return own(*arguments, **keywords)
        except Exception as error:
            result = worked(*arguments, **keywords)  # If this fails too, the call is at fault.
            if own not in warned:
                warned.add(own)
                print(f"Your {plain} passed its check but fails here, so the worked one ran: {error!r}")
            return result

    vars(function)["exercise"], in_use[name] = name, function
    _read(exercise)
    return function


def own_answer(name: str) -> Answer | None:
    """The learner's working answer, even if it was saved by another lesson a moment ago."""
    exercise = find_coding(name)
    for used in exercise.uses:
        own_answer(used)
    _read(exercise)
    return answers[name] if name in answers and answers[name].function else None


def use(*names: str) -> Any:
    """Get your own functions, with the worked ones standing in until yours are right.

    Prints one line that says which is which.

    Parameters
    ----------
    *names : str
        The names of exercises that ask for a function.

    Returns
    -------
    function, or a tuple of functions for several names
        At each call it runs your latest right answer, from this lesson or an earlier one.

    Examples
    --------
    >>> sigmoid_slope = use("neuron.sigmoid_slope")  # doctest: +ELLIPSIS
    Using ... sigmoid_slope...
    >>> sigmoid_slope(np.array([0.0]))
    array([0.25])
    """
    if not names:
        raise ValueError('name the exercise whose function you want: use("backprop.forward").')
    functions = tuple(map(latest, names))
    own = [latest(name).__name__ for name in names if own_answer(name)]
    worked = [latest(name).__name__ for name in names if not own_answer(name)]
    broken = [name for name in names if name in answers and not answers[name].function]
    parts = [f"Using your own {', '.join(own)}."] if own else []
    parts += [f"Using the worked {', '.join(worked)} until your own passes its check."] if worked else []
    parts += [f"Your saved answer to {name} no longer passes, so check it again." for name in broken]
    print(*parts)
    return functions[0] if len(functions) == 1 else functions
