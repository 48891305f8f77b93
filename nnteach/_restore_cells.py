"""From the file that a student handed in to a copy that nbgrader can grade."""

import ast
import json
import re
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import permutations
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, from_dict, v4
from nbgrader import utils

from nnteach._assignments import Handout, grade_id
from nnteach._name_clashes import names_set, parse

_NEW_CELL = {"code": v4.new_code_cell, "markdown": v4.new_markdown_cell, "raw": v4.new_raw_cell}
STAMP = "nnlib_assignment"  # the key in a student version's metadata that names its assignment
_MISSING = "This answer cell was missing from the notebook. The answer may be in another cell."
_ELSEWHERE = "The answer may be in a cell that the student added."
_BELOW = "The answer seems to be in the next cell."
# The cell that `put_first_cell` adds, for any address. It has nothing to do here, where nnlib is installed.
_INSTALLER = re.compile(r"# Run this first\. It .*(\) from None|\n    install_course\([^\n]*\))", re.DOTALL)
QUOTED = "\n\n---\n\n**For the marker: more text by this student.**"


@dataclass
class Version:
    """One of the notebooks that a student handed in, repaired."""

    path: Path
    notebook: NotebookNode
    troubles: list[str]
    answered: int  # how many of its answer cells were changed
    written: dict[str, NotebookNode]  # the written answers that were given, by cell ID
    files: dict[Path, bytes] = field(default_factory=dict)  # what lay beside it, by relative path


def read_notebook(data: bytes) -> NotebookNode | None:
    """A notebook's cells without their outputs, or None if it is no notebook."""
    try:
        stored = json.loads(data)
        cells = [_read_cell(cell) for cell in stored["cells"]]
        cells = [cell for cell in cells if not _INSTALLER.fullmatch(cell.source.strip())]
        stamp = (stored.get("metadata") or {}).get(STAMP)
        return from_dict({"cells": cells, "metadata": {"assignment": stamp}})
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return None


def _read_cell(stored: dict[str, Any]) -> NotebookNode:
    source = "".join(stored["source"]).encode(errors="replace").decode().replace("\r\n", "\n")
    cell = _NEW_CELL[stored["cell_type"]](source)
    marks = (stored.get("metadata") or {}).get("nbgrader") or {}
    cell.metadata.update(name=str(marks.get("grade_id")), id=stored.get("id"), checksum=marks.get("checksum"))
    if stored.get("attachments") and cell.cell_type == "markdown":
        cell.attachments = from_dict(stored["attachments"])
    return cell


def _without_spaces(text: str) -> str:
    return "".join(text.split())


def _untouched(cell: NotebookNode, original: NotebookNode, handout: Handout) -> bool:
    """Whether a cell is as it was handed out, in this release or (by its checksum) an earlier one."""
    texts = (original.source, handout.full_text[original.metadata.nbgrader.grade_id])
    if _without_spaces(cell.source) in map(_without_spaces, texts):
        return True
    return cell.metadata.checksum == utils.compute_checksum(from_dict({**original, "source": cell.source}))


def _answered(cell: NotebookNode, original: NotebookNode, handout: Handout) -> bool:
    return (
        utils.is_solution(original) and bool(cell.source.strip()) and not _untouched(cell, original, handout)
    )


def _locate(cells: list[NotebookNode], handout: Handout) -> dict[str, list[int]]:
    """Where each of the handout's cells is. Some editors drop nbgrader's ID, so the cell's own ID, or failing
    that the text of a read-only cell, will do."""
    originals = handout.cells
    by_id = {cell.id: name for name, cell in originals.items() if "id" in cell}
    by_text = {
        _without_spaces(cell.source): name for name, cell in originals.items() if utils.is_locked(cell)
    }
    places: dict[str, list[int]] = {}
    for place, cell in enumerate(cells):
        if cell.metadata.name in originals:
            places.setdefault(cell.metadata.name, []).append(place)
    taken = {place for found in places.values() for place in found}
    for place, cell in enumerate(cells):
        name = by_id.get(str(cell.metadata.id)) or by_text.get(_without_spaces(cell.source))
        if name and place not in taken:
            places.setdefault(name, [place])
    return places


def recognised(cells: list[NotebookNode], handout: Handout) -> int:
    """How many of the handout's cells are among these."""
    return len(_locate(cells, handout))


def repair_cells(path: Path, cells: list[NotebookNode], handout: Handout) -> Version:
    """The student's cells in the student's order, with the handout's own tests, metadata and kernel."""
    originals, places = handout.cells, _locate(cells, handout)
    # Of several copies of a cell, the last one with an answer counts. The others stay as ordinary cells.
    chosen = {
        name: max(found, key=lambda place: (_answered(cells[place], originals[name], handout), place))
        for name, found in places.items()
    }
    answered = {name for name, place in chosen.items() if _answered(cells[place], originals[name], handout)}
    added = {
        place: text
        for place, cell in enumerate(cells)
        if place not in chosen.values() and (text := _new_text(cell, handout))
    }

    # Without its metadata, a cell cannot claim marks or ask to be skipped.
    result = [from_dict({**cell, "metadata": {}}) for cell in cells]
    for name, place in chosen.items():
        result[place] = cell = deepcopy(originals[name])
        if name in answered:
            cell.source = cells[place].source
            if "attachments" in cells[place] and cell.cell_type == "markdown":
                cell.attachments = cells[place].attachments
        elif utils.is_solution(cell) and cell.cell_type == "markdown" and place + 1 in added:
            cell.source += f"\n\n{_BELOW}"  # A changed cell waits for a person, where a stub would score 0.
        elif utils.is_solution(cell) and utils.is_grade(cell):
            cell.source += f"\n# {_ELSEWHERE}" * (cell.cell_type == "code" and bool(added))
        elif utils.is_solution(cell) and not cells[place].source.strip():
            cell.source = ""  # The stub would replace a function that the student wrote further up.
    written = {name: deepcopy(result[chosen[name]]) for name in answered if _is_written(originals[name])}
    prose = [(result[place], added[place]) for place in added if _is_prose(cells[place])]
    answers = {name for name, cell in originals.items() if utils.is_solution(cell)}
    fixed = originals.keys() - answers
    edited = [
        n for n in sorted(fixed & chosen.keys()) if not _untouched(cells[chosen[n]], originals[n], handout)
    ]
    _restore(result, originals, set(chosen))
    for cell, text in prose:
        for answer in _answers_near(cell, result, answered):
            _quote(answer, text, cell)
    for name in edited:
        _keep_additions(cells[chosen[name]].source, name, result, handout)
    elsewhere = _set_stubs_aside(result, originals)
    for number, cell in enumerate(result):
        cell.id = f"cell-{number}"

    found = {
        "blank": bool(answers) and not answered and not added,
        "answer cells unused": bool(answers & chosen.keys()) and not answered and bool(added),
        "tests edited": bool(edited),
        "tests deleted": bool(fixed - chosen.keys()),
        "answer cell deleted": bool(answers - chosen.keys()),
        "answer cell duplicated": any(len(places.get(name, [])) > 1 for name in answers),
        "answer outside its cell": elsewhere,
        "answer below its tests": _answer_follows_test(originals, chosen),
    }
    notebook = v4.new_notebook(metadata=deepcopy(handout.release.metadata))
    notebook.cells = result
    return Version(path, notebook, [trouble for trouble in found if found[trouble]], len(answered), written)


def _keep_additions(source: str, name: str, cells: list[NotebookNode], handout: Handout) -> None:
    """Our cell is put back. The imports and new names that the student added get a cell of their own."""
    place = [grade_id(cell) for cell in cells].index(name)
    ours = names_set([handout.full_text[name]]).keys()
    lines = [
        line
        for line in map(ast.unparse, parse(source).body)
        if names_set([line]).keys() - ours or "import *" in line
    ]
    if lines and cells[place].cell_type == "code":
        cells.insert(place + (not utils.is_grade(cells[place])), v4.new_code_cell("\n".join(lines)))


def _set_stubs_aside(cells: list[NotebookNode], originals: dict[str, NotebookNode]) -> bool:
    """Rename each untouched stub whose function the student wrote in another cell. Says if there was one."""
    own, found = [c for c in cells if c.cell_type == "code" and not utils.is_locked(c)], False
    for cell in filter(utils.is_solution, own):
        given = {ast.dump(node) for node in parse(originals[grade_id(cell) or ""].source).body}
        for node in parse(cell.source).body:
            name, code = getattr(node, "name", None), ast.dump(node)
            stub = name and code in given and "NotImplementedError" in code
            if stub and name in names_set(other.source for other in own if other is not cell):
                cell.source, found = re.sub(rf"(?m)^(def|class) +{name}\b", r"\g<0>_stub", cell.source), True
    return found


def _new_text(cell: NotebookNode, handout: Handout) -> str:
    """What the student wrote outside the answer cells: all of a new cell, or the lines added to ours."""
    texts = [other.source for other in handout.release.cells]
    if cell.cell_type == "code":
        return "" if _without_spaces(cell.source) in map(_without_spaces, texts) else cell.source.strip()
    known = {_without_spaces(line) for text in texts for line in text.splitlines()} | {""}
    lines = cell.source.splitlines()
    new = [number for number, line in enumerate(lines) if _without_spaces(line) not in known]
    return "\n".join(lines[new[0] : new[-1] + 1]) if new else ""


def _is_written(cell: NotebookNode) -> bool:
    return cell.cell_type == "markdown" and utils.is_solution(cell)


def _is_prose(cell: NotebookNode) -> bool:
    """Whether a cell is text. In a code cell, that is comments or strings alone, or what is not Python."""
    values = [node.value if isinstance(node, ast.Expr) else node for node in parse(cell.source).body]
    return cell.cell_type != "code" or all(isinstance(value, ast.Constant) for value in values)


def _answers_near(cell: NotebookNode, cells: list[NotebookNode], answered: set[str]) -> list[NotebookNode]:
    """The written answers that some text may belong to: the nearest, and every one that was left empty."""
    here = next(place for place, other in enumerate(cells) if other is cell)
    places = sorted((p for p, other in enumerate(cells) if _is_written(other)), key=lambda p: abs(p - here))
    return [cells[p] for p in places if p == places[0] or grade_id(cells[p]) not in answered]


def _quote(answer: NotebookNode, text: str, origin: NotebookNode) -> None:
    """Show text in a written answer's cell. The change also makes that cell wait for a person's mark."""
    heading = "" if QUOTED in answer.source else QUOTED
    answer.source += f"{heading}\n\n> " + text.replace("\n", "\n> ")
    if "attachments" in origin:
        answer.attachments = from_dict({**origin.attachments, **answer.get("attachments", {})})


def quote_other_versions(versions: list[Version]) -> None:
    """Tests cannot tell which version has the better written answer, so the marker is shown them all."""
    for version, other in permutations(versions, 2):
        for cell in version.notebook.cells:
            if (answer := other.written.get(grade_id(cell) or "")) and answer.source not in cell.source:
                _quote(cell, f"From `{other.path.name}`:\n\n{answer.source}", answer)


def own_work(notebook: NotebookNode) -> tuple[str, ...]:
    """The text of the cells that a student can change."""
    return tuple(cell.source.partition(QUOTED)[0] for cell in notebook.cells if not utils.is_locked(cell))


def _answer_follows_test(originals: dict[str, NotebookNode], chosen: dict[str, int]) -> bool:
    lowest_answer = -1
    for name, cell in originals.items():
        if name in chosen and cell.cell_type == "code":
            if utils.is_solution(cell):
                lowest_answer = max(lowest_answer, chosen[name])
            elif utils.is_grade(cell) and chosen[name] < lowest_answer:
                return True
    return False


def _restore(cells: list[NotebookNode], originals: dict[str, NotebookNode], present: set[str]) -> None:
    """Put deleted cells back: the opening ones at the top, the others as late as their order allows, so that
    a test follows any cells that the student added. (nbgrader's add_missing_cells restores only the cells
    with marks, and fails on one that follows a read-only cell.)"""
    names = list(originals)
    opening = next((i for i, name in enumerate(names) if utils.is_solution(originals[name])), 0)
    place = len(cells)
    for index, name in reversed(list(enumerate(names))):
        if name in present:
            place = [grade_id(cell) for cell in cells].index(name)
            continue
        cell = deepcopy(originals[name])
        if utils.is_solution(cell):
            cell.source = f"# {_MISSING}" if cell.cell_type == "code" else _MISSING
        if index < opening and not present.intersection(names[:index]):
            place = 0
        cells.insert(place, cell)
