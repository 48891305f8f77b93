"""Reading the source of a learner's function, and of everything that it needs in order to run."""

import ast
import dis
import inspect
import linecache
import sys
from collections.abc import Collection, Iterator
from contextlib import suppress
from hashlib import sha256
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from nnlib.exercises._trials import in_a_library

_LONGEST_CONSTANT = 2000


def compiled(source: str, label: str) -> CodeType:
    """Code whose lines a traceback can show."""
    file = f"<{label} {sha256(source.encode()).hexdigest()[:8]}>"
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    return compile(source, file, "exec")


def _own_code(value: Any) -> FunctionType | None:
    """The function itself or, since Python keeps no source for a class made in a notebook, a method."""
    wrapped = getattr(value, "__wrapped__", None)
    members = vars(value).values() if isinstance(value, type) else [value, wrapped]
    return next((f for f in members if isinstance(f, FunctionType) and not in_a_library(f.__code__)), None)


def _source_of(value: Any, code: CodeType, name: str) -> str:
    """The function or class that holds `code`, as it was typed, at the left margin and bound to `name`."""
    text = "".join(linecache.getlines(code.co_filename))
    kind = ast.ClassDef if isinstance(value, type) else ast.FunctionDef | ast.Lambda
    typed_as = value.__name__ if isinstance(value, type) else code.co_name
    nodes: list[Any] = [node for node in ast.walk(ast.parse(text)) if isinstance(node, kind)]
    named = [node for node in nodes if getattr(node, "name", "<lambda>") == typed_as]
    # This raises unless there is exactly one.
    (node,) = [node for node in named if _first_line(node) <= code.co_firstlineno <= node.end_lineno]
    if isinstance(node, ast.Lambda):
        segment = ast.get_source_segment(text, node) or ""
        return f"{name} = {ast.unparse(node) if node.lineno != node.end_lineno else segment}"
    lines = text.split("\n")[_first_line(node) - 1 : node.end_lineno]
    margin = lines[0][: node.col_offset]
    return renamed("\n".join(line.removeprefix(margin) for line in lines), {node.name: name})


def _first_line(node: Any) -> int:
    return min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])


def statements(source: str) -> list[str]:
    """The text of each statement at the left margin."""
    lines = source.split("\n")
    return ["\n".join(lines[_first_line(node) - 1 : node.end_lineno]) for node in ast.parse(source).body]


def defined_in(source: str) -> list[str]:
    """The names that the statements at the left margin define."""
    names = []
    for node in ast.parse(source).body:
        match node:
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Assign([ast.Name(name)]):
                names.append(name)
            case ast.Import(aliases) | ast.ImportFrom(_, aliases):
                names += [alias.asname or alias.name for alias in aliases]
    return names


def renamed(source: str, names: dict[str, str]) -> str:
    """`source` with new names for what it defines and uses. Its comments and layout stay."""
    tree, lines = ast.parse(source), source.encode().split(b"\n")
    places = [(n.lineno, n.col_offset, n.id, "{}") for n in ast.walk(tree) if isinstance(n, ast.Name)]
    for node in tree.body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            places.append((node.lineno, lines[node.lineno - 1].index(b" "), node.name, "{}"))
        for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else []:
            old, form = (alias.asname, "{}") if alias.asname else (alias.name, alias.name + " as {}")
            places.append((alias.lineno, (alias.end_col_offset or 0) - len(old), old, form))
    for row, column, old, form in sorted(places, reverse=True):
        if names.get(old, old) != old:
            before, after = lines[row - 1][:column], lines[row - 1][column:]
            lines[row - 1] = before + after.replace(old.encode(), form.format(names[old]).encode(), 1)
    return b"\n".join(lines).decode()


def names_needed(source: str | CodeType) -> Iterator[str]:
    """The names that `source` looks up outside itself."""
    code = compile(source, "", "exec") if isinstance(source, str) else source
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield step.argval
        elif isinstance(step.argval, CodeType):
            yield from names_needed(step.argval)


def _names_seen_by(value: Any) -> dict[str, Any]:
    function = None if hasattr(value, "exercise") else _own_code(value)
    if function is None:
        return {"np": np}
    return function.__globals__ | dict(inspect.getclosurevars(function).nonlocals)


def _statement(name: str, value: Any) -> str:
    """Code that gives `name` its value. Raises an error if the value cannot be written down."""
    if isinstance(value, FunctionType) and hasattr(value, "exercise"):
        return f'{name} = use("{value.exercise}")'
    if function := _own_code(value):
        return _source_of(value, function.__code__, name)
    if isinstance(value, ModuleType):
        return f"import {value.__name__}" + (f" as {name}" if name != value.__name__ else "")
    known_as, module = getattr(value, "__name__", ""), getattr(value, "__module__", None) or "numpy"
    for place in module.partition(".")[0], module:
        if place != "__main__" and getattr(sys.modules.get(place), known_as, ...) is value:
            return f"from {place} import {known_as}" + (f" as {name}" if name != known_as else "")
    text = repr(value.tolist() if isinstance(value, np.ndarray | np.generic) else value)
    if text in ("inf", "-inf"):
        return f'{name} = float("{text}")'
    if len(text) > _LONGEST_CONSTANT:
        raise ValueError(f"{name} is too long")
    ast.literal_eval(text)  # This raises unless it is made of plain numbers and text.
    return f"{name} = np.array({text})" if isinstance(value, np.ndarray) else f"{name} = {text}"


def with_helpers(answer: Any, name: str, leave: Collection[str] = ()) -> tuple[str, dict[str, Any]]:
    """Source that defines `answer` as `name`, after the imports, constants and helpers that it uses.

    Also returns the values that it needs and does not define: `leave`, and what cannot be written down.
    The source is "" if there is none to read.
    """
    parts, met, unwritten = [], {name}, {}

    def add(name: str, value: Any) -> None:
        statement, visible = _statement(name, value), _names_seen_by(value)
        for needed in names_needed(statement):
            if needed in visible and needed not in met and not needed.startswith("__"):
                met.add(needed)
                unwritten[needed] = visible[needed]
                if needed not in leave:
                    with suppress(Exception):
                        add(needed, visible[needed])
                        del unwritten[needed]
        parts.append(statement)

    with suppress(Exception):  # An answer can be anything at all.
        add(name, answer)
        return "\n\n\n".join(parts), unwritten
    return "", {}


def frozen(answer: Any) -> Any:
    """A copy that keeps today's meaning of every name that it uses, whatever later cells do with them."""
    if not isinstance(answer, FunctionType) or in_a_library(answer.__code__):
        return answer
    names = dict(answer.__globals__)

    def copy(old: FunctionType) -> FunctionType:
        new = FunctionType(old.__code__, names, old.__name__, old.__defaults__, old.__closure__)
        new.__kwdefaults__ = old.__kwdefaults__
        return new

    for name, value in answer.__globals__.items():
        if isinstance(value, FunctionType) and value.__globals__ is answer.__globals__:
            names[name] = copy(value)
    return copy(answer)
