"""Keeping a student's names apart from those of the tests, though both run in one Python.

Where both use a name that the assignment does not ask for, the instructor's cells run with that name changed.
So they do with the names that hidden tests set, which a student's cell could otherwise list with `%whos`.
"""

import ast
import builtins
import re
import symtable
from collections.abc import Iterable
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode
from nbgrader import utils

SUFFIX = "_of_the_tests"
_CELL_MAGIC = re.compile(r"(\s*%%.*\n)?")
# Names on these lines cannot be changed: they may stand in text, and `import a.b` has no form with `as`.
_FIXED_LINE = re.compile(r"^[ \t]*(?:%\w|import \w+\.|.*\b(?:eval|exec|globals|query)\().*", re.MULTILINE)
_HIDDEN = re.compile(r"BEGIN HIDDEN TESTS.*?END HIDDEN TESTS", re.DOTALL)
# While a student's cell runs, the changed names wait among the built-ins, where functions still find them.
_MOVE = "{0}.update({{n: {1}.pop(n) for n in [*{1}] if n.endswith({2!r})}})\n"
_SPACES = "__import__('builtins').__dict__", "__import__('builtins').globals()"
_STAR_IMPORT = re.compile(r"^from \S+ import \*", re.MULTILINE)


def parse(source: str) -> ast.Module:
    """A cell as Python, with IPython's additions translated. It is empty if the cell is not valid code."""
    try:
        return ast.parse(TransformerManager().transform_cell(_CELL_MAGIC.sub("", source, count=1)))
    except (SyntaxError, ValueError, RecursionError):
        return ast.parse("")


@lru_cache(maxsize=1000)  # The instructor's cells are the same in every submission.
def _symbols(source: str) -> list[symtable.Symbol]:
    """The names at the top level of a cell, and the global names in its functions."""
    try:
        tables = [symtable.symtable(ast.unparse(parse(source)), "cell", "exec")]
    except SyntaxError:
        return []
    for table in tables:
        tables += table.get_children()
    return [symbol for table in tables for symbol in table.get_symbols() if symbol.is_global()]


def _globals(sources: Iterable[str]) -> list[symtable.Symbol]:
    return [symbol for source in sources for symbol in _symbols(source)]


def names_set(sources: Iterable[str]) -> dict[str, bool]:
    """The global names that some cells set, each with whether it names a function or a class."""
    return {s.get_name(): s.is_namespace() for s in _globals(sources) if s.is_assigned() or s.is_imported()}


def names_read(sources: Iterable[str]) -> set[str]:
    return {symbol.get_name() for symbol in _globals(sources) if symbol.is_referenced()}


def _rename(node: ast.AST, names: set[str], in_functions: set[str]) -> None:
    """Add the suffix to these names, except where they are a function's parameters or a class's members."""
    if isinstance(node, ast.Name) and node.id in names:
        node.id += SUFFIX
    elif isinstance(node, ast.alias):
        node.asname = name + SUFFIX if (name := node.asname or node.name) in names else node.asname
    elif isinstance(node, ast.Global | ast.Nonlocal):
        node.names = [name + SUFFIX * (name in names) for name in node.names]
    elif getattr(node, "name", None) in names:
        vars(node)["name"] += SUFFIX
    in_body = (names, in_functions)
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
        inner = in_functions - {part.arg for part in ast.walk(node.args) if isinstance(part, ast.arg)}
        in_body = (inner, inner)
    elif isinstance(node, ast.ClassDef):
        in_body = (names - names_set(map(ast.unparse, node.body)).keys(), in_functions)
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST):
                _rename(child, *(in_body if field == "body" else (names, in_functions)))


def _clashes(cells: list[NotebookNode], solution: list[str]) -> set[str]:
    fixed = [cell.source for cell in cells if utils.is_locked(cell)]
    own = [cell.source for cell in cells if not utils.is_locked(cell)]
    of_tests = names_set(
        cell.source for cell in cells if utils.is_locked(cell) and utils.is_grade(cell)
    ).keys()
    built_in = {symbol.get_name() for symbol in _globals(fixed)} & vars(builtins).keys()
    names = names_set(fixed).keys() | built_in
    if not any(map(_STAR_IMPORT.search, own)):
        names &= names_set(own).keys() | (built_in & of_tests)
    names |= names_set(source for source in fixed if _HIDDEN.search(source)).keys()
    # The solution shows which names are meant to be shared: those it sets, and those it reads from a test.
    shared = names_set(solution).keys() | (names_read(solution) & of_tests)
    return names - shared - set(re.findall(r"\w+", " ".join(_FIXED_LINE.findall("\n".join(fixed)))))


def separate_names(cells: list[NotebookNode], solution: list[str]) -> dict[int, tuple[str, str]]:
    """For each code cell, by its position: the code to run unseen before it, and the code to run for it."""
    code = {index: cell for index, cell in enumerate(cells) if cell.cell_type == "code"}
    clashes = _clashes(list(code.values()), solution)
    before = "".join(f"{name}{SUFFIX} = {name}\n" for name in clashes & vars(builtins).keys())
    scripts, students = {}, dict[str, bool]()
    for index, cell in code.items():
        move = _MOVE.format(*_SPACES[:: -1 if utils.is_locked(cell) else 1], SUFFIX) * bool(clashes)
        scripts[index], before = (before + move, cell.source), ""
        if not utils.is_locked(cell):
            students |= dict.fromkeys(
                clashes - students.keys() if _STAR_IMPORT.search(cell.source) else [], False
            )
            students |= names_set([cell.source])
        elif clashes & set(re.findall(r"\w+", cell.source)) and (tree := parse(cell.source)).body:
            _rename(tree, clashes, clashes)
            magic = "".join(_CELL_MAGIC.findall(cell.source)[:1])
            scripts[index] = (scripts[index][0], f"{magic}# {SUFFIX}\n{ast.unparse(tree)}")
            # The student may use what this cell sets. A test replaces nothing of theirs, and given code none
            # of their functions.
            for name in clashes & names_set([_HIDDEN.sub("", cell.source)]).keys() - vars(builtins).keys():
                if name not in students or not (utils.is_grade(cell) or students[name]):
                    before += f"{name} = {name}{SUFFIX}\n"
    return scripts
