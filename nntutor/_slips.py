"""Python's own common slips, which can be named from the code without any search."""

import ast
import builtins
import re
from difflib import get_close_matches
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from nntutor._catalogue import every_exercise
from nntutor._define import Coding
from nntutor._evidence import failing_place, show
from nntutor._running import on_trial
from nntutor._source import names_in, names_needed
from nntutor._trials import Trial

_RETURN_NOTHING = {
    "append",
    "extend",
    "insert",
    "remove",
    "reverse",
    "sort",
    "shuffle",
    "fill",
    "update",
    "add",
}


class Slip(NamedTuple):
    words: str
    line: str


def _line(text: str, node: Any) -> str:
    return text.split("\n")[node.lineno - 1].strip()


def _functions(text: str) -> list[ast.FunctionDef]:
    return [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.FunctionDef)]


def borrowed_variable(text: str, names: dict[str, Any], has_failed: bool) -> Slip | None:
    """One of the notebook's numbers, where a parameter must have been meant."""
    for function in [node for node in ast.parse(text).body if isinstance(node, ast.FunctionDef)]:
        parameters = [argument.arg for argument in function.args.args]
        unread = [name for name in parameters if name not in names_in(function)]
        for name in names_needed(ast.unparse(function)):
            is_data = (
                isinstance(names.get(name), int | float | list | np.ndarray | np.number) and name.islower()
            )
            near = get_close_matches(name, parameters, 1, 0.85)
            if is_data and (near or (has_failed and unread)) and not hasattr(builtins, name):
                node = next(node for node in ast.walk(function) if getattr(node, "id", "") == name)
                cure = f"Did you mean `{near[0]}`?" if near else f"The parameter `{unread[0]}` is never used."
                words = (
                    f"`{name}` is a variable of the notebook, and not something that your function is given."
                )
                return Slip(f"{words} {cure}", _line(text, node))
    return None


def _overwritten_builtin(error: BaseException | None) -> Slip | None:
    if "object is not callable" not in show(error) or not (place := failing_place(error)):
        return None
    frame, _, line = place
    for name in re.findall(r"(?<![\w.])(\w+)\(", line):
        if hasattr(builtins, name) and not callable((frame.f_globals | dict(frame.f_locals)).get(name, len)):
            cure = "" if name in frame.f_locals else f" Then run `del {name}` to get the function back."
            words = f"`{name}` is one of Python's own functions, but a variable of that name has hidden it."
            return Slip(f"{words} Give the variable another name.{cure}", line)
    return None


def _not_fetched(error: BaseException | None) -> Slip | None:
    if (
        type(error) is not NameError
        or not (place := failing_place(error))
        or f"{error.name}(" not in place[2]
    ):
        return None
    coding = [exercise for exercise in every_exercise().values() if isinstance(exercise, Coding)]
    match [e.name for e in coding if error.name in (e.definition.name, e.my_name) and e.name not in on_trial]:
        case [name]:
            words = (
                f"No cell has made `{error.name}` yet. If you mean the function of another exercise, put "
                "this above"
            )
            return Slip(f'{words} yours: `{error.name} = use("{name}")`.', place[2])
    return None


def _result_of_nothing(text: str, names: dict[str, Any]) -> Slip | None:
    for node in ast.walk(ast.parse(text)):
        match getattr(node, "value", None) if isinstance(node, ast.Assign | ast.Return) else None:
            case ast.Call(ast.Attribute(owner, method)) if method in _RETURN_NOTHING:
                if method == "shuffle" or not isinstance(names.get(ast.unparse(owner)), ModuleType):
                    words = (
                        f"`.{method}(...)` makes its change in place and gives back `None`, so `None` is "
                        "what you keep."
                    )
                    return Slip(
                        f"{words} Call it on a line of its own, and then use what it has changed.",
                        _line(text, node),
                    )
    return None


def _shared_default(text: str, names: dict[str, Any]) -> Slip | None:
    for function in _functions(text):
        defaults = getattr(names.get(function.name), "__defaults__", None) or ()
        for node, value in zip(function.args.defaults, defaults):
            if ast.unparse(node) in ("[]", "{}", "set()") and value:
                words = (
                    f"A default such as `={ast.unparse(node)}` is made once, so each call finds what the "
                    "last one left in it."
                )
                return Slip(f"{words} Make a new one for each call, and pass it in.", _line(text, node))
    return None


def python_slip(text: str, names: dict[str, Any], trial: Trial) -> Slip | None:
    """A slip that is certain, in an answer that has failed `trial`."""
    return (
        _overwritten_builtin(trial.error)
        or _not_fetched(trial.error)
        or _result_of_nothing(text, names)
        or _shared_default(text, names)
        or borrowed_variable(text, names, has_failed=True)
    )
