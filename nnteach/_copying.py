"""Pointing out work that is a solution or another student's, but for names, comments and layout."""

import ast
from functools import cache
from pathlib import Path

from nbformat import NotebookNode
from nbgrader import utils

from nnteach._assignments import Assignment, read_source
from nnteach._marks import Result
from nnteach._name_clashes import parse

# Short right answers look alike, so a match needs several pieces of some size, and nearly all of the work.
_FEWEST_PIECES, _FEWEST_NODES, _SHARE = 3, 250, 0.9
_Pieces = dict[str, int]  # each piece's code without its names, and its size


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _pieces(cells: list[NotebookNode]) -> _Pieces:
    """The student's functions and classes, and the other statements of each answer cell as one piece."""
    pieces = {}
    for cell in (cell for cell in cells if cell.cell_type == "code" and not utils.is_locked(cell)):
        body = parse(cell.source).body
        groups: list[list[ast.stmt]] = [[s] for s in body if isinstance(s, ast.FunctionDef | ast.ClassDef)]
        groups.append([s for s in body if isinstance(s, ast.Assign | ast.For) and utils.is_solution(cell)])
        for tree in (ast.Module(group, []) for group in groups if group):
            names: dict[str, int] = {}
            for fields in (vars(node) for node in ast.walk(tree)):
                if isinstance(fields.get("body"), list):
                    fields["body"] = [s for s in fields["body"] if not _is_docstring(s)]
                fields |= dict.fromkeys(fields.keys() & {"annotation", "returns"})
                for key in fields.keys() & {"id", "arg", "name"}:
                    fields[key] = names.setdefault(fields[key], len(names))
            pieces[ast.dump(tree)] = len(list(ast.walk(tree)))
    return pieces


def _holds(work: _Pieces, original: _Pieces) -> bool:
    sizes = [original[code] for code in work.keys() & original.keys()]
    return len(sizes) >= _FEWEST_PIECES and sum(sizes) >= max(_FEWEST_NODES, _SHARE * sum(original.values()))


@cache
def _public_solutions() -> list[_Pieces]:
    return [
        _pieces(read_source(path).cells) for path in Path(__file__).with_name("assignments").glob("*.ipynb")
    ]


def flag_copies(assignment: Assignment, results: dict[str, Result]) -> None:
    """Add to the troubles of each student whose work is a copy. No mark changes."""
    handed_out = _pieces([cell for handout in assignment.handouts for cell in handout.release.cells])

    def written(cells: list[NotebookNode]) -> _Pieces:
        return {code: size for code, size in _pieces(cells).items() if code not in handed_out}

    own = written([cell for handout in assignment.handouts for cell in handout.source.cells])
    work = {student: written(result.cells) for student, result in results.items()}
    for student, pieces in work.items():
        twins = [o for o in work if o != student and (_holds(pieces, work[o]) or _holds(work[o], pieces))]
        if any(_holds(pieces, solution) for solution in _public_solutions()):
            results[student].troubles.append("same code as the public solution")
        elif _holds(pieces, own):
            results[student].troubles.append("same code as your solution")
        elif twins:
            more = f" and {len(twins) - 5} more" * (len(twins) > 5)
            results[student].troubles.append(f"same code as {', '.join(twins[:5])}{more}")
