"""Making a learner's own copy of the lessons."""

import os
from pathlib import Path

import nbformat

from nnlib._files import bundled


def _without_outputs(lesson: Path) -> str:
    notebook = nbformat.read(lesson, as_version=4)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return nbformat.writes(notebook) + "\n"


def copy_lessons(folder: Path) -> tuple[list[Path], list[Path]]:
    """Copy the lessons and the pages that they link to. Returns the files written and those left alone."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder, or one that does not exist yet.")
    folder.mkdir(parents=True, exist_ok=True)
    copied, kept = [], []
    for source in sorted([*bundled("notebooks").glob("[0-9]*.ipynb"), *bundled("notebooks").glob("*.md")]):
        target = folder / source.name
        if os.path.lexists(target):
            kept.append(target)
            continue
        text = _without_outputs(source) if source.suffix == ".ipynb" else source.read_text(encoding="utf-8")
        # Written under another name first: half a file would pass for the learner's own next time.
        unfinished = folder / f".{source.name}.part"
        unfinished.write_text(text, encoding="utf-8")
        unfinished.rename(target)
        copied.append(target)
    return copied, kept
