"""A function to go round a right answer that the lessons could not call as they call the worked one."""

import ast
import inspect
from collections.abc import Sequence
from typing import Any

import numpy as np

from nntutor._define import Coding, Function
from nntutor._trials import Trial, worked_trials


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


def prints(exercise: Coding, trials: list[Trial]) -> bool:
    """Whether an answer prints, where the worked one does not."""
    return any(trial.printed for trial in trials) and not any(w.printed for w in worked_trials(exercise))


def adapter(exercise: Coding, answer: Function, trials: list[Trial], on_lists: bool) -> str:
    """Its source, or "" if none is needed.

    An answer may name its parameters otherwise, need lists, return lists or integers for floats, or print.
    """
    definition, is_loud = exercise.definition, prints(exercise, trials)
    if not isinstance(definition, ast.FunctionDef):
        return ""
    wanted, given = (
        "result" if exercise.probe else _converted("result", [trial.value for trial in each])
        for each in (worked_trials(exercise), trials)
    )
    is_alike = inspect.isfunction(answer) and _heading(answer) == _heading(exercise.function())
    is_lazy = trials[0].was_lazy
    if is_alike and wanted == given and not (on_lists or is_lazy or is_loud):
        return ""
    names = [argument.arg for argument in definition.args.args]
    passed = [f"{n}.tolist() if isinstance({n}, np.ndarray) else {n}" if on_lists else n for n in names]
    call = f"{exercise.my_name}({', '.join(passed)})"
    return "\n".join(
        [
            *["from contextlib import redirect_stdout\nfrom io import StringIO\n\n"] * is_loud,
            f"def adapted_{definition.name}({ast.unparse(definition.args)}):",
            f'    """Calls {exercise.my_name}, with its result in the form that the others expect."""',
            *["    with redirect_stdout(StringIO()):  # Hides what it prints."] * is_loud,
            f"    {'    ' * is_loud}result = {f'list({call})' if is_lazy else call}",
            f"    return {wanted}",
        ]
    )
