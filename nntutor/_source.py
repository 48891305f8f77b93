"""Working on source text: its statements, the names that they define and need, and renaming those."""

import ast
import linecache
import symtable
from collections.abc import Iterator
from hashlib import sha256
from types import CodeType
from typing import Any, NamedTuple


class Source(NamedTuple):
    """An answer, with all that it needs."""

    text: str
    loose: dict[str, Any] = {}  # values that `text` needs and that cannot be written down
    constants: dict[str, Any] = {}  # values that `text` should make, if it is true to the notebook


def compiled(text: str, file: str = "") -> CodeType:
    """Code whose lines a traceback can show."""
    file = file or f"<answer {sha256(text.encode()).hexdigest()[:8]}>"
    linecache.cache[file] = len(text), None, text.splitlines(keepends=True), file
    return compile(text, file, "exec")


def first_line(node: Any) -> int:
    return min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])


def as_typed(text: str, node: Any) -> str:
    """A statement of `text`, at the left margin."""
    if not isinstance(node, ast.FunctionDef | ast.ClassDef):
        return ast.get_source_segment(text, node) or ""
    lines = text.split("\n")[first_line(node) - 1 : node.end_lineno]
    return "\n".join(line.removeprefix(lines[0][: node.col_offset]) for line in lines)


def statements(text: str) -> list[str]:
    return [as_typed(text, node) for node in ast.parse(text).body]


def names_in(node: ast.AST, context: type = ast.expr_context) -> set[str]:
    names = [part for part in ast.walk(node) if isinstance(part, ast.Name)]
    return {name.id for name in names if isinstance(name.ctx, context)}


def bound_by(node: ast.AST) -> list[str]:
    """The names to which a statement gives a value."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        return [alias.asname or alias.name.partition(".")[0] for alias in node.names]
    return (
        [node.name] if isinstance(node, ast.FunctionDef | ast.ClassDef) else sorted(names_in(node, ast.Store))
    )


def defined_in(text: str) -> list[str]:
    return [name for node in ast.parse(text).body for name in bound_by(node)]


def names_needed(text: str | symtable.SymbolTable) -> Iterator[str]:
    """The names that `text` looks up at its top level, apart from those that it only sets and reads there."""
    table = symtable.symtable(text, "<answer>", "exec") if isinstance(text, str) else text
    for symbol in table.get_symbols():
        if not symbol.is_local() if isinstance(text, str) else symbol.is_global():
            yield symbol.get_name()
    for inner in table.get_children():
        yield from names_needed(inner)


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
