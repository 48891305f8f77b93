"""The cells of a lesson that are written from its exercises' definitions."""

import re

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from nnlib.exercises import Challenge, Coding, catalogue, find

WORKED_ANSWERS = "worked-answers"  # the id of the cell that ends each lesson
_INTRODUCTION = (
    "## Worked answers\n\nEach of these is one right answer among many, so yours may look different. "
    "You will get the most from one after you have tried the exercise yourself."
)


def _fetching(exercise: Coding, above: str) -> str:
    """A line for each earlier function that the task calls on, and that no cell above has fetched."""
    missing = [
        used
        for used in map(find, exercise.uses)
        if f'"{used.name}"' not in " ".join(re.findall(r"use\(.*", above))
    ]
    lines = [f'{used.definition.name} = use("{used.name}")\n' for used in missing if isinstance(used, Coding)]
    return "".join(lines) + "\n\n" * bool(lines)


def exercise_cells(name: str, above: str = "") -> list[NotebookNode]:
    """An exercise's task and its stub. `above` is the code of the cells before them."""
    exercise = find(name)
    if isinstance(exercise, Challenge):
        raise ValueError(f"{name} is a challenge. Write its task in the lesson, with no exercise metadata.")
    cells = {
        "task": new_markdown_cell(f"### Your turn: {exercise.title}\n\n{exercise.task}"),
        "stub": new_code_cell(exercise.stub),
    }
    if isinstance(exercise, Coding):
        cells["stub"].source = _fetching(exercise, above) + exercise.stub
    for part, cell in cells.items():
        cell.id = f"{name.replace('.', '-')}-{part}"
        cell.metadata.exercise = name
    return list(cells.values())


def worked_answers(names: list[str]) -> NotebookNode:
    """The closing section: the answers to these exercises, and to the challenge of their lesson."""
    lesson = next((lesson for lesson in catalogue().values() if names[0] in [e.name for e in lesson]), [])
    parts = [_INTRODUCTION]
    for exercise in [*map(find, names), *(e for e in lesson if isinstance(e, Challenge))]:
        title = "the challenge" if isinstance(exercise, Challenge) else exercise.title
        title = re.sub("`([^`]+)`", r"<code>\1</code>", title[0].upper() + title[1:])
        body = f"```python\n{exercise.solution}\n```\n\n{exercise.reasoning}"
        parts.append(f"<details><summary>{title}</summary>\n\n{body}\n\n</details>")
    return new_markdown_cell("\n\n".join(parts), id=WORKED_ANSWERS)


def with_exercises(cells: list[NotebookNode]) -> list[NotebookNode]:
    """The cells, with those that name an exercise in their metadata and the worked answers written afresh."""
    written: list[NotebookNode] = []
    names: list[str] = []
    for cell in cells:
        name = cell.metadata.get("exercise")
        if name is None and cell.get("id") != WORKED_ANSWERS:
            written.append(cell)
        elif name is not None and name not in names:
            names.append(name)
            written += exercise_cells(name, "\n".join(c.source for c in written if c.cell_type == "code"))
    return [*written, worked_answers(names)] if names else written
