"""Gathering an answer as it was typed, with the definitions, imports and constants that it needs."""

import ast
import inspect
import linecache
import sys
from collections.abc import Iterator
from contextlib import suppress
from types import FrameType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from nntutor._define import Coding
from nntutor._notes import notebook
from nntutor._source import Source, as_typed, bound_by, first_line, names_needed, renamed
from nntutor._trials import in_a_library

_LONGEST_CONSTANT = 2000
checked: dict[str, tuple[Any, str]] = {}  # for each name such as `my_forward`, its function and its exercise


class Place(NamedTuple):
    """Where something was typed: the names that are known there, and the cells so far or else the file."""

    names: dict[str, Any]
    cells: list[str]


def place_of(names: dict[str, Any], inner: Any, file: str) -> Place:
    if (shell := notebook()) and names is shell.user_ns:
        return Place(names | dict(inner), shell.history_manager.input_hist_parsed)
    return Place(names | dict(inner), ["".join(linecache.getlines(file))])


def statements_of(cell: str) -> Iterator[tuple[str, ast.stmt]]:
    """A cell's statements, the last first, each with its text. Those under a magic such as %%time count."""
    with suppress(SyntaxError):
        for node in reversed(ast.parse(cell).body):
            match node:
                case ast.Expr(ast.Call(ast.Attribute(_, "run_cell_magic"), [_, _, ast.Constant(str(body))])):
                    yield from statements_of(notebook().transform_cell(body))
                case _:
                    yield cell, node


def _typed(name: str, place: Place) -> str:
    """The last statement that set `name`, if it is one that can stand alone."""
    found = (pair for cell in reversed(place.cells) if name in cell for pair in statements_of(cell))
    for text, node in found:
        if name in bound_by(node):
            if isinstance(node, ast.Import | ast.ImportFrom):
                node.names = [alias for alias, bound in zip(node.names, bound_by(node)) if bound == name]
                return ast.unparse(node)
            stands_alone = isinstance(node, ast.Assign | ast.AnnAssign | ast.FunctionDef | ast.ClassDef)
            return as_typed(text, node) if stands_alone else ""
    return ""


def _definition(name: str, function: FunctionType) -> str:
    """A function's own `def` or `lambda`, bound to `name`, if its lines are on record."""
    code = function.__code__
    text = "".join(linecache.getlines(code.co_filename))
    nodes = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.FunctionDef | ast.Lambda)]
    match [node for node in nodes if first_line(node) == code.co_firstlineno]:
        case [ast.FunctionDef() as node] if node.name == code.co_name:
            return renamed(as_typed(text, node), {node.name: name})
        case [ast.Lambda() as node] if code.co_name == "<lambda>":
            return f"{name} = {ast.unparse(node) if node.lineno != node.end_lineno else as_typed(text, node)}"
    return ""


def _by_value(name: str, value: Any) -> str:
    """An import or a literal that gives `name` this value, if there is one."""
    known_as = getattr(value, "__name__", "")
    alias = f" as {name}" if name != known_as else ""
    if isinstance(value, ModuleType):
        return f"import {known_as}{alias}"
    own = (getattr(value, "__module__", None) or "numpy").partition(".")[0]
    for home in sorted(
        (home for home in sys.modules if home.partition(".")[0] == own != "__main__"), key=len
    ):
        if getattr(sys.modules[home], "__dict__", {}).get(known_as, ...) is value:
            return f"from {home} import {known_as}{alias}"
    with suppress(Exception):  # A value can be anything at all.
        is_array = isinstance(value, np.ndarray | np.generic) and value.size < _LONGEST_CONSTANT
        text = repr(value.tolist() if is_array else value)
        ast.literal_eval(text)
        if len(text) < _LONGEST_CONSTANT:
            return f"{name} = np.array({text})" if isinstance(value, np.ndarray) else f"{name} = {text}"
    return ""


class _Gathering:
    def __init__(self, exercise: Coding, constants_as_typed: bool) -> None:
        self.exercise, self.constants_as_typed = exercise, constants_as_typed
        self.met: dict[str, Any] = {}
        self.parts: list[str] = []
        self.loose: dict[str, Any] = {}
        self.constants: dict[str, Any] = {}

    def statement(self, name: str, value: Any, place: Place) -> tuple[str, Place]:
        """What defines `name`, and the place in which to look up what that needs."""
        function, other = checked.get(name, (None, ""))
        if function is value and other not in ("", self.exercise.name):
            return f'{name} = use("{other}")', place
        if isinstance(value, FunctionType) and hasattr(value, "exercise"):
            return f'{name} = use("{value.exercise}")', place
        # A decorator's result is made again by the decorator, from the definition under it.
        typed = _typed(name, place) if place.names.get(name) is value else ""
        if isinstance(value, FunctionType) and not in_a_library(value.__code__):
            if not (value.__closure__ and typed) and (text := _definition(name, value)):
                inner = inspect.getclosurevars(value).nonlocals
                return text, place_of(value.__globals__, inner, value.__code__.co_filename)
            return typed, place
        if not callable(value) and not isinstance(value, ModuleType):
            if not self.constants_as_typed:
                return _by_value(name, value), place
            self.constants[name] = value
        return typed or _by_value(name, value), place

    def add(self, name: str, value: Any, place: Place) -> None:
        if name in self.met:
            if self.met[name] is not value and name != self.exercise.my_name:
                raise NameError(f"{name} has two meanings")
            return
        self.met[name] = value
        text, place = self.statement(name, value, place)
        if not text:
            self.loose[name] = value
        for needed in names_needed(text):
            if needed in place.names and needed != "use" and not needed.startswith("__"):
                self.add(needed, place.names[needed], place)
        self.parts += [text] if text and text not in self.parts else []


def readings(exercise: Coding, answer: Any, caller: FrameType) -> Iterator[Source]:
    """Ways to write an answer down, the best first. Only running one shows whether it is true to the answer.

    A constant may have been changed since the line that set it, so the second way gives constants by their
    values. The last is the object itself, which can be judged but not saved.
    """
    place = place_of(caller.f_globals, caller.f_locals, caller.f_code.co_filename)
    known_as = [name for name, value in place.names.items() if value is answer and name[0] != "_"]
    name = exercise.my_name if exercise.my_name in known_as or not known_as else known_as[0]
    for constants_as_typed in True, False:
        gathering = _Gathering(exercise, constants_as_typed)
        try:
            gathering.add(name, answer, place)
        except (NameError, SyntaxError, ValueError):
            break
        if name not in gathering.loose:
            text = renamed("\n\n\n".join(gathering.parts), {name: exercise.my_name})
            yield Source(text, gathering.loose, gathering.constants)
    yield Source(f"{exercise.my_name} = answer", {"answer": answer})
