"""Showing a failing case: its inputs, both results, the line of an error and the shapes on that line."""

import ast
import inspect
import linecache
import re
import traceback
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from types import FrameType
from typing import Any

import numpy as np

from nntutor._compare import as_array, same
from nntutor._define import Coding
from nntutor._notes import Code
from nntutor._trials import EndlessLoop, Trial, in_a_library

_LONGEST_TEXT = 1000
_ORDINALS = ["first", "second", "third", "fourth", "fifth"]


def show(value: Any) -> str:
    """A short text for any value. An exception is shown by its kind and its message."""
    try:
        text = _text(value)
    except Exception:
        text = f"a {type(value).__name__}"
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}..."


def _text(value: Any) -> str:
    if isinstance(value, BaseException):
        return f"{type(value).__name__}: {value}"
    if isinstance(value, dict) and value:
        return _table([(str(key), _text(part)) for key, part in list(value.items())[:12]])
    if isinstance(value, list) and any(isinstance(part, np.ndarray) for part in value):
        items = [(f"  [{place}]", _text(part)) for place, part in enumerate(value[:8])]
        return f"a list of {len(value)}\n{_table(items)}"
    if isinstance(value, list):
        # Laid out and rounded like the array that it will stand beside, unless its rows differ in length.
        try:
            value = as_array(value) if as_array(value).dtype.kind == "f" else value
        except ValueError:
            return _parts(value, "[]")
    if isinstance(value, tuple):
        return _parts(value, "()")
    if isinstance(value, np.ndarray) and value.ndim > 2 and value.size:
        # Laid out in full, a stack of pictures takes dozens of lines.
        table = np.squeeze(value)
        return f"shape {value.shape}" + (f", holding\n{_text(table)}" if table.ndim <= 2 else "")
    if isinstance(value, np.ndarray | np.generic | float):
        array = np.asarray(value)
        return np.array2string(array, separator=", ", precision=4, suppress_small=True, threshold=70)
    with np.printoptions(legacy="1.25", precision=4):  # 0.5, not np.float64(0.5)
        return f"the function {value.__name__}" if hasattr(value, "__code__") else repr(value)


def _parts(values: Sequence[Any], brackets: str) -> str:
    parts = [_text(part) for part in values[:8]] + ["..."] * (len(values) > 8)
    separator = ",\n" if any("\n" in part for part in parts) else ", "
    return (brackets[0] + separator.join(parts) + brackets[1]).replace("\n", "\n ")


def _table(rows: Sequence[tuple[str, str]]) -> Code:
    width = max(len(name) for name, _ in rows) + 2
    lines = [f"{name}:".ljust(width) + text.replace("\n", "\n" + " " * width) for name, text in rows]
    return Code("\n".join(lines))


def parameters(exercise: Coding) -> list[str]:
    """A name for each value in a case."""
    function = exercise.function()
    named = inspect.signature(partial(exercise.probe, function) if exercise.probe else function).parameters
    if any(parameter.kind is parameter.VAR_POSITIONAL for parameter in named.values()):
        named = inspect.signature(function).parameters
    return [*named, *(f"input {place + 1}" for place in range(len(named), max(map(len, exercise.cases))))]


def _line(frame: FrameType, row: int) -> str:
    return linecache.getline(frame.f_code.co_filename, row).strip()


def failing_place(error: BaseException | None) -> tuple[FrameType, int, str] | None:
    """The frame, number and text of the line of the learner's own code at which `error` arose."""
    frames = [
        (frame, row)
        for frame, row in traceback.walk_tb(getattr(error, "__traceback__", None))
        if not in_a_library(frame.f_code) and "EXERCISES" not in frame.f_globals  # not the exercise's probe
    ]
    own = [(frame, row) for frame, row in frames if frame.f_globals is frames[0][0].f_globals]
    if isinstance(error, EndlessLoop):  # It was stopped anywhere, so name the nearest `while` above.
        above = [(f, n) for f, last in own for n in range(f.f_code.co_firstlineno, last + 1)]
        own += [place for place in above if re.match(r"while\b", _line(*place))]
    return (*own[-1], _line(*own[-1])) if own else None


def _shapes(exercise: Coding, frame: FrameType, row: int) -> list[str]:
    """The shapes of the arrays on a line, beside those that the task names."""
    arrays: dict[str, str] = {}
    with suppress(SyntaxError):
        for node in ast.walk(ast.parse("".join(linecache.getlines(frame.f_code.co_filename)))):
            if isinstance(node, ast.Name | ast.Subscript | ast.Attribute) and node.lineno == row:
                text = ast.unparse(node)
                with suppress(Exception):  # Calls are left out, since to make one again could change things.
                    value = None if "(" in text else eval(text, frame.f_globals | dict(frame.f_locals))
                    arrays |= {text: str(value.shape)} if isinstance(value, np.ndarray) else {}
    docstring = ast.get_docstring(exercise.definition) or ""
    for name, shape in dict(re.findall(r"(\w+): (\([^()]*\))", docstring)).items():
        if name in arrays:
            arrays[name] += f", in the task {shape}"
    task = [f"The task says: {' '.join(docstring.split())}"] if "(" in docstring else []
    return ["The shapes on that line were:", _table(list(arrays.items())), *task] if arrays else []


def _form(given: Any, wanted: Any, place: str = "") -> list[str]:
    """The first thing that is wrong with a result's length or shape, if anything is."""
    if isinstance(wanted, tuple) and not (isinstance(given, tuple | list) and len(given) == len(wanted)):
        return [] if given is None else [f"Return {len(wanted)} values, with commas between them."]
    if isinstance(wanted, tuple) or (isinstance(wanted, list) and isinstance(given, list)):
        if len(given) != len(wanted):
            return [f"A list that you return has length {len(given)}, and should have length {len(wanted)}."]
        return [text for n, pair in enumerate(zip(given, wanted)) for text in _form(*pair, f"{place}[{n}]")][
            :1
        ]
    are_numbers = all(isinstance(value, np.ndarray | np.number | float | int) for value in (given, wanted))
    if are_numbers and np.shape(given) != np.shape(wanted):
        return [
            f"Your result{place and ' at ' + place} has shape {np.shape(given)}, and should have "
            f"{np.shape(wanted)}."
        ]
    if are_numbers and np.ndim(wanted) > 2 and given.dtype.kind in "fiub":
        for at in np.argwhere(~np.isclose(given, wanted)).tolist()[:1]:
            values = show(given[*at]), show(wanted[*at])
            return ["They first differ at {}, where you gave {} and it should be {}.".format(at, *values)]
    return []


def right_results(exercise: Coding, pairs: list[tuple[Trial, Trial]]) -> list[str]:
    """Of several values returned, which are right in every (trial, worked) pair: "first", "third"."""
    if exercise.probe or not all(isinstance(trial.value, tuple) for pair in pairs for trial in pair):
        return []
    rows = [[same(*values, exercise.tolerance) for values in zip(t.value, w.value)] for t, w in pairs]
    right = [word for word, column in zip(_ORDINALS, zip(*rows)) if all(column)]
    return right if len(right) < len(pairs[0][1].value) else []


def _labelled(exercise: Coding, value: Any, wanted: Any) -> str:
    """A result. Where several values are returned, each has the name that the task gives it."""
    if not (isinstance(wanted, tuple) and isinstance(value, tuple | list) and len(value) == len(wanted) <= 5):
        is_a_list = isinstance(value, list) and isinstance(wanted, np.ndarray) and "a list" not in show(value)
        return show(value) + " (a list)" * is_a_list
    named = re.search(r"Return \(([\w, ]+)\)", ast.get_docstring(exercise.definition) or "")
    labels = named[1].split(", ") if named and named[1].count(",") == len(value) - 1 else _ORDINALS
    return show(value) if exercise.probe else _table(list(zip(labels, map(show, value))))


def _given(value: Any) -> str:
    """An input. A whole model's weights would push the rest of the verdict out of sight."""
    text = show(value)
    return (
        f"a dictionary with {', '.join(map(repr, value))}"
        if isinstance(value, dict) and text.count("\n") > 12
        else text
    )


def evidence(exercise: Coding, trial: Trial, worked: Trial) -> list[str]:
    names = parameters(exercise)
    rows = [(name, _given(value)) for name, value in zip(names, worked.case)]
    rows += [] if trial.raised else [("you gave", _labelled(exercise, trial.value, worked.value))]
    case = _table([*rows, ("should be", _labelled(exercise, worked.value, worked.value))])
    if not trial.raised:
        return [case, *_form(trial.value, worked.value)]
    error = show(trial.error)
    if not (place := failing_place(trial.error)):
        # Under a probe, the error may come from using the result, and `names` are the probe's own.
        under_a_probe = "It failed when the check called it or used its result."
        cure = under_a_probe if exercise.probe else f"The function must take: {', '.join(names)}."
        return [Code(f"{cure}\n{error}"), case]
    frame, row, line = place
    where = f"In {frame.f_code.co_name}:\n    {line}".rstrip()
    is_of_shape = re.search("shape|matmul|dimension|axis|broadcast|with a sequence", error)
    return [Code(f"{where}\n{error}"), *(_shapes(exercise, frame, row) if is_of_shape else []), case]
