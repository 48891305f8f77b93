"""`python run.py lab`: JupyterLab on the learner's own copy, set up for someone who is coming back to it."""

import json
from contextlib import suppress
from pathlib import Path

from nnlib.exercises import progress

HERE = Path(__file__).resolve().parent


def _has_been_run(lesson: Path) -> bool:
    with suppress(OSError, ValueError, KeyError, TypeError):
        return any(cell.get("execution_count") for cell in json.loads(lesson.read_bytes())["cells"])
    return False


def last_worked_on(folder: Path) -> str | None:
    """The lesson saved last with a cell run or, since an update clears those, the last one answered."""
    lessons = [path for path in folder.glob("[0-9]*.ipynb") if _has_been_run(path)]
    return (
        max(lessons, key=lambda path: path.stat().st_mtime).name if lessons else progress(folder).last_lesson
    )
