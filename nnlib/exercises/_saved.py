"""The file in which a learner's answers are kept. docs/exercises.md gives its format.

Lines are only ever added, so two open lessons cannot erase each other's answers, a wrong try cannot replace
a right one, and damage costs only the lines that it touches.
"""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from nnlib._files import bundled
from nnlib.exercises._notes import notebook

FILE_NAME, VERSION = "my_answers.jsonl", 1
Record = dict[str, Any]
unsaved: list[Record] = []  # what was checked since Python started, and is in no file


def _in_the_course_itself(folder: Path) -> bool:
    return folder.is_relative_to(bundled("notebooks")) or any(
        place.name == "notebooks" and (place.parent / "nnlib" / "__init__.py").is_file()
        for place in [folder, *folder.parents]
    )


def answers_folder() -> Path | None:
    """The learner's folder, or None where answers are not kept."""
    chosen = os.environ.get("NNLIB_ANSWERS", "")
    if chosen.lower() == "off" or "NBGRADER_EXECUTION" in os.environ:
        return None
    if chosen:
        return Path(chosen).expanduser()
    with suppress(OSError):
        here = Path.cwd().resolve()
        if (notebook() or any(here.glob("*.ipynb"))) and not _in_the_course_itself(here):
            return here
    return None


def records(folder: str | Path | None = None) -> list[Record]:
    """Every readable record, the oldest first: in `folder`, or else the learner's own."""
    found, lines = [], []
    with suppress(OSError):
        if place := folder or answers_folder():
            lines = (Path(place) / FILE_NAME).read_bytes().splitlines()
    for line in lines:
        with suppress(ValueError, TypeError, KeyError, RecursionError):
            record = json.loads(line)
            texts = record["exercise"], record["status"], record.get("source", "")
            if record["version"] == VERSION and all(isinstance(text, str) for text in texts):
                found.append(record)
    return found if folder else found + unsaved


def save(name: str, status: str, **details: Any) -> list[str]:
    """Add a record. Returns what to tell the learner, if it could not be written."""
    record = {"version": VERSION, "exercise": name, "status": status, **details}
    folder = answers_folder()
    if folder is None:
        unsaved.append(record)
        return []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with open(folder / FILE_NAME, "ab", buffering=0) as file:
            # The line break comes first, in case the last line was cut short.
            file.write(f"\n{json.dumps(record)}".encode())
    except OSError as error:
        unsaved.append(record)
        return [
            f"This could not be saved in `{folder / FILE_NAME}` ({error.strerror}), so it counts only until "
            "Python restarts. Make that file and its folder writable, and run this cell again."
        ]
    if "source" in details:  # An older answer that could not be saved must not outrank this one.
        unsaved[:] = [older for older in unsaved if older["exercise"] != name]
    return []
