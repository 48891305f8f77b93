"""The cells of a lesson that are written from its exercises' definitions."""

import re

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from nnlib.exercises import Challenge, Coding, catalogue, find

WORKED_ANSWERS = "worked-answers"  # the id of the cell that ends each lesson
_IMPORT_WITHOUT_USE = r"(?m)^(from nnlib.exercises import check, .*solution)$"
_INTRODUCTION = (
    "## Worked answers\n\nEach of these is one right answer among many, so yours may look different. "
    "You will get the most from one after you have tried the exercise yourself."
)


def exercise_cells(name: str) -> list[NotebookNode]:
    """An exercise's task, its stub and, for a function, the cell that puts the answer to use."""
    exercise = find(name)
    if isinstance(exercise, Challenge):
        raise ValueError(f"{name} is a challenge. Write its task in the lesson, with no exercise metadata.")
    cells = {
        "task": new_markdown_cell(f"### Your turn: {exercise.title}\n\n{exercise.task}"),
        "stub": new_code_cell(exercise.stub),
    }
    if isinstance(exercise, Coding):
        cells["use"] = new_code_cell(f'{exercise.definition.name} = use("{name}")')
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
            written += exercise_cells(name)
    if not names:
        return written
    for cell in written:
        cell.source = re.sub(_IMPORT_WITHOUT_USE, r"\1, use", cell.source)
    return [*written, worked_answers(names)]
