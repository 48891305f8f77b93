"""Reading the source of a learner's function, and of everything that it needs in order to run."""

import ast
import dis
import inspect
import linecache
import sys
from collections.abc import Iterator
from hashlib import sha256
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

_LONGEST_CONSTANT = 2000


class NoSource(Exception):
    """A value cannot be written down as code. The message is its name."""


def compiled(source: str, label: str) -> CodeType:
    """Code whose lines a traceback can show."""
    file = f"<{label} {sha256(source.encode()).hexdigest()[:8]}>"
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    return compile(source, file, "exec")


def _own_code(value: Any) -> FunctionType | None:
    """The function itself or, since Python keeps no source for a class made in a notebook, a method."""
    members = vars(value).values() if isinstance(value, type) else [value]
    return next((member for member in members if isinstance(member, FunctionType)), None)


def source_of(value: Any, name: str) -> str:
    """The function or class as it was typed, moved to the left margin and bound to `name`."""
    function = _own_code(value)
    if function is None:
        raise NoSource(name)
    code = function.__code__
    text = "".join(linecache.getlines(code.co_filename))
    try:
        nodes: list[Any] = list(ast.walk(ast.parse(text)))
    except SyntaxError:
        raise NoSource(name) from None
    found = [
        node
        for node in nodes
        if isinstance(node, ast.ClassDef if isinstance(value, type) else ast.FunctionDef | ast.Lambda)
        and getattr(node, "name", "<lambda>") == (value.__name__ if value is not function else code.co_name)
        and _first_line(node) <= code.co_firstlineno <= (node.end_lineno or 0)
    ]
    if len(found) != 1:
        raise NoSource(name)
    node = found[0]
    if isinstance(node, ast.Lambda):
        segment = ast.get_source_segment(text, node) or ""
        return f"{name} = {ast.unparse(node) if node.lineno != node.end_lineno else segment}"
    lines = text.split("\n")[_first_line(node) - 1 : node.end_lineno]
    margin = lines[0][: node.col_offset]
    return renamed("\n".join(line.removeprefix(margin) for line in lines), {node.name: name}, uses=False)


def _first_line(node: Any) -> int:
    return min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])


def renamed(source: str, names: dict[str, str], uses: bool = True) -> str:
    """`source` with new names for what it defines and, with `uses`, for what it uses. Comments stay."""
    tree, lines = ast.parse(source), source.encode().split(b"\n")
    places = [
        (node.lineno, node.col_offset, node.id) for node in ast.walk(tree) if isinstance(node, ast.Name)
    ]
    places = places if uses else []
    for node in tree.body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            places.append((node.lineno, len("def"), node.name))
    for row, column, old in sorted(places, reverse=True):
        before, after = lines[row - 1][:column], lines[row - 1][column:]
        lines[row - 1] = before + after.replace(old.encode(), names.get(old, old).encode(), 1)
    return b"\n".join(lines).decode()


def names_needed(source: str | CodeType) -> Iterator[str]:
    """The names that `source` looks up outside itself."""
    code = compile(source, "", "exec") if isinstance(source, str) else source
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield step.argval
        elif isinstance(step.argval, CodeType):
            yield from names_needed(step.argval)


def names_seen_by(value: Any) -> dict[str, Any]:
    function = _own_code(value)
    return function.__globals__ | dict(inspect.getclosurevars(function).nonlocals) if function else {}


def _statement(name: str, value: Any, home: dict[str, Any] | None) -> str | None:
    """An import or assignment that gives `name` its value, or None for code of the learner's own."""
    if isinstance(value, FunctionType) and hasattr(value, "exercise"):
        return f'{name} = use("{value.exercise}")'
    if (function := _own_code(value)) and function.__globals__ is home:
        return None
    if isinstance(value, ModuleType):
        return f"import {value.__name__}" + (f" as {name}" if name != value.__name__ else "")
    known_as, module = getattr(value, "__name__", ""), getattr(value, "__module__", None) or "numpy"
    for place in module.partition(".")[0], module:
        if place != "__main__" and known_as and getattr(sys.modules.get(place), known_as, None) is value:
            return f"from {place} import {known_as}" + (f" as {name}" if name != known_as else "")
    if callable(value):
        return None
    plain = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    try:
        text = repr(plain)
        ast.literal_eval(text if len(text) <= _LONGEST_CONSTANT else "too long")
    except (ValueError, SyntaxError):
        if isinstance(plain, float):
            return f'{name} = float("{plain}")'
        raise NoSource(name) from None
    return f"{name} = np.array({text})" if isinstance(value, np.ndarray) else f"{name} = {text}"


def with_helpers(answer: Any, name: str) -> str:
    """Source that defines `answer` as `name`, after the imports, constants and helpers that it uses."""
    function = _own_code(answer)
    home, statements, met = function.__globals__ if function else None, [], set()

    def add(name: str, value: Any) -> None:
        met.add(name)
        statement = _statement(name, value, home) or source_of(value, name)
        visible = {"np": np} | names_seen_by(value)
        for needed in names_needed(statement) if not statement.startswith(f"{name} = use(") else []:
            if needed in visible and needed not in met and not needed.startswith("__"):
                add(needed, visible[needed])
        statements.append(statement)

    add(name, answer)
    return "\n\n\n".join(statements)


def frozen(answer: Any) -> Any:
    """A copy that keeps today's meaning of every name that it uses, whatever later cells do with them."""
    if not isinstance(answer, FunctionType):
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
