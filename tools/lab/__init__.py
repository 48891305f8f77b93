"""`python run.py lab`: JupyterLab on the learner's own copy, set up for someone who is coming back to it."""

import json
from contextlib import suppress
from pathlib import Path

from nnlib.exercises import progress

HERE = Path(__file__).resolve().parent


def last_cell_run(lesson: Path) -> str | None:
    """Its id, or "" if it has none. Counts start again with each kernel, so the time comes first."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        runs = [
            (
                cell["metadata"].get("execution", {}).get("iopub.execute_input", ""),
                cell["execution_count"],
                cell.get("id", ""),
            )
            for cell in json.loads(lesson.read_bytes())["cells"]
            if cell.get("execution_count")
        ]
        return max(runs)[-1] if runs else None
    return None


def last_worked_on(folder: Path) -> str | None:
    """The lesson saved last with a cell run or, since an update clears those, the last one answered."""
    lessons = [path for path in folder.glob("[0-9][0-9]*_*.ipynb") if last_cell_run(path) is not None]
    return (
        max(lessons, key=lambda path: path.stat().st_mtime).name if lessons else progress(folder).last_lesson
    )
