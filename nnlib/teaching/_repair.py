"""From the file that a student handed in to a copy that nbgrader can grade."""

import json
import re
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from nbformat import NotebookNode, from_dict, v4
from nbgrader import utils

from nnlib.teaching._assignments import Handout, grade_id

_NEW_CELL = {"code": v4.new_code_cell, "markdown": v4.new_markdown_cell, "raw": v4.new_raw_cell}
_MISSING = "This answer cell was missing from the notebook. The answer may be in another cell."
_BELOW = "The answer seems to be in the next cell."
_FUNCTION = re.compile(r"^def (\w+)", re.MULTILINE)


@dataclass
class RepairedNotebook:
    notebook: NotebookNode
    troubles: list[str]
    answered: int  # how many of its answer cells were changed


def read_cells(data: bytes) -> list[NotebookNode] | None:
    """The cells of a notebook without their outputs, or None if it is no notebook."""
    try:
        return [_read_cell(cell) for cell in json.loads(data)["cells"]]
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


def repair_cells(cells: list[NotebookNode], handout: Handout) -> RepairedNotebook:
    """The student's cells in the student's order, with the handout's own tests, metadata and kernel."""
    originals, places = handout.cells, _locate(cells, handout)
    # Of several copies of a cell, the last one with an answer counts. The others stay as ordinary cells.
    chosen = {
        name: max(found, key=lambda place: (_answered(cells[place], originals[name], handout), place))
        for name, found in places.items()
    }
    answered = {name for name, place in chosen.items() if _answered(cells[place], originals[name], handout)}
    handed_out = {_without_spaces(cell.source) for cell in handout.release.cells} | {""}
    prose = {cell.get("id") for cell in handout.release.cells if cell.cell_type == "markdown"} - {None}
    added = {
        place
        for place, cell in enumerate(cells)
        if _without_spaces(cell.source) not in handed_out and str(cell.metadata.id) not in prose
    } - set(chosen.values())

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
        elif utils.is_solution(cell) and not cells[place].source.strip() and not utils.is_grade(cell):
            cell.source = ""  # The stub would replace a function that the student wrote further up.
    _restore(result, originals, set(chosen))
    for number, cell in enumerate(result):
        cell.id = f"cell-{number}"

    answers = {name for name, cell in originals.items() if utils.is_solution(cell)}
    fixed = originals.keys() - answers
    found = {
        "blank": bool(answers) and not answered and not added,
        "answer cells unused": bool(answers & chosen.keys()) and not answered and bool(added),
        "tests edited": any(
            not _untouched(cells[chosen[name]], originals[name], handout) for name in fixed & chosen.keys()
        ),
        "tests deleted": bool(fixed - chosen.keys()),
        "answer cell deleted": bool(answers - chosen.keys()),
        "answer cell duplicated": any(len(places.get(name, [])) > 1 for name in answers),
        "answer below its tests": _answer_follows_test(originals, chosen),
    }
    own = [cells[place] for place in added | {chosen[name] for name in answered}]
    found |= {f"given function redefined ({name})": True for name in _redefined(originals, own)}
    notebook = v4.new_notebook(metadata=deepcopy(handout.release.metadata))
    notebook.cells = result
    return RepairedNotebook(notebook, [trouble for trouble in found if found[trouble]], len(answered))


def _answer_follows_test(originals: dict[str, NotebookNode], chosen: dict[str, int]) -> bool:
    lowest_answer = -1
    for name, cell in originals.items():
        if name in chosen and cell.cell_type == "code":
            if utils.is_solution(cell):
                lowest_answer = max(lowest_answer, chosen[name])
            elif utils.is_grade(cell) and chosen[name] < lowest_answer:
                return True
    return False


def _redefined(originals: dict[str, NotebookNode], own: list[NotebookNode]) -> list[str]:
    """The given functions that the student's code replaces. With a lenient `expect`, every test passes."""
    given = [cell for cell in originals.values() if utils.is_locked(cell) and not utils.is_grade(cell)]
    code = "\n".join(cell.source for cell in own if cell.cell_type == "code")
    names = [name for cell in given for name in _FUNCTION.findall(cell.source)]
    return [name for name in names if re.search(rf"^(def {name}\b|{name} *=(?!=))", code, re.MULTILINE)]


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
