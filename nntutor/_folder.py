"""The folder `my_work`, in which a learner's answers are kept. docs/exercises.md gives its format."""

import json
import os
import re
from contextlib import suppress
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any

from nntutor._course import the_course
from nntutor._notes import notebook

WORK, LOG, OLD_FILE, VERSION = "my_work", "checks.jsonl", "my_answers.jsonl", 1
NAME = re.compile(r"[\w-]+\.[\w.-]+")
_SEAL = "# Saved answer, version 1. If you edit it, your next pass keeps it under another name. Checksum: "
Record = dict[str, Any]
unlogged: list[Record] = []  # what was checked since Python started, and is in no file
started_in = Path(getattr(notebook(), "starting_dir", "")).resolve()  # where it was before any `%cd`


def lessons_folder() -> Path | None:
    """The learner's folder, or None where answers are not kept."""
    chosen, originals = os.environ.get(the_course().variable, ""), the_course().lessons.parent
    if chosen.lower() == "off" or "NBGRADER_EXECUTION" in os.environ:
        return None
    if chosen:
        return started_in / Path(chosen).expanduser()
    definitions = Path(originals.name, the_course().lessons.name)
    is_an_original = any(
        (place / definitions).is_dir() and started_in.is_relative_to(place / originals.name)
        for place in started_in.parents
    )
    return started_in if (notebook() or any(started_in.glob("*.ipynb"))) and not is_an_original else None


def file_of(name: str) -> Path:
    """An exercise's file, within the learner's folder."""
    topic, _, word = name.partition(".")
    return Path(WORK, topic, f"{word}.py")


def sealed(body: str, seal: str) -> str:
    return f"{body}{seal}{sha256(body.encode()).hexdigest()[:16]}\n"


def is_unedited(path: Path, seal: str) -> bool:
    text = path.read_text("utf-8", errors="replace")
    return text == sealed(text.rpartition(seal)[0], seal)


def write_whole(path: Path, text: str) -> None:
    """Under another name first, so that a full disk leaves the old file as it was."""
    unfinished = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with open(unfinished, "w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def write_answer(folder: Path, name: str, text: str) -> None:
    path = folder / file_of(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.exists() and not is_unedited(path, _SEAL):
        aside = (path.with_stem(f"{path.stem}_edited_{number}") for number in count(1))
        write_whole(next(place for place in aside if not place.exists()), path.read_text("utf-8", "replace"))
    imports = ["import numpy as np\n"] * ("np." in text and "import numpy as np" not in text)
    imports += [f"from {the_course().module} import use\n"] * (' = use("' in text)
    write_whole(path, sealed("".join([f'"""My answer to {name}."""\n\n', *imports, text, "\n\n\n"]), _SEAL))


def read_answer(name: str) -> str:
    """The text of an exercise's file, or "" if there is none."""
    if (folder := lessons_folder()) is None:
        return ""
    _migrate(folder)
    path = folder / file_of(name)
    return path.read_text("utf-8-sig") if os.path.lexists(path) else ""


def strays(name: str) -> list[str]:
    """What a sync tool may have left beside an answer or in its place, as `forward (conflicted copy).py`."""
    folder, found = lessons_folder(), []
    for path in [folder / file_of(name), folder / WORK, folder / OLD_FILE] if folder else []:
        pattern = re.compile(rf"\.?{re.escape(path.stem)}([ (-]|\.sync|\.\w+\.icloud).*")
        found += [other.name for other in path.parent.glob("*") if pattern.fullmatch(other.name)]
    return sorted(found)


def _records_in(content: bytes) -> list[Record]:
    found = []
    for line in content.splitlines():
        with suppress(ValueError, TypeError, KeyError, RecursionError):
            record = json.loads(line)
            are_texts = isinstance(record["status"] + record.get("source", ""), str)
            if record["version"] == VERSION and NAME.fullmatch(record["exercise"]) and are_texts:
                found.append(record)
    return found


def _append(folder: Path, records: list[Record]) -> None:
    """Lines are only ever added, so two open lessons cannot erase each other's."""
    lines = [
        json.dumps({key: record[key] for key in ("version", "exercise", "status")}) for record in records
    ]
    (folder / WORK).mkdir(parents=True, exist_ok=True)
    with open(folder / WORK / LOG, "ab") as file:
        # The line break comes first, in case the last line was cut short.
        file.write("".join(f"\n{line}" for line in lines).encode())


def _migrate(folder: Path) -> None:
    """Turn `my_answers.jsonl` into files, once. It is left as it is, and so is any answer that has a file."""
    if not (folder / OLD_FILE).exists():
        return
    content = (folder / OLD_FILE).read_bytes()
    if not (done := folder / WORK / f".migrated-{sha256(content).hexdigest()[:16]}").exists():
        old = _records_in(content)
        for name, text in {
            record["exercise"]: record["source"] for record in old if "source" in record
        }.items():
            if not (folder / file_of(name)).exists():
                write_answer(folder, name, text)
        _append(folder, old)
        done.touch()


def records(folder: Path | None = None) -> list[Record]:
    """Every check, the oldest first: in `folder`, or else the learner's own."""
    found = []
    if place := folder or lessons_folder():
        for file in Path(OLD_FILE), Path(WORK, LOG):  # The log repeats the old file, once that is migrated.
            with suppress(OSError):
                found += _records_in((place / file).read_bytes())
    return found if folder else found + unlogged


def log(name: str, status: str) -> list[str]:
    """Note a check. Returns what to tell the learner, if it could not be written."""
    record = {"version": VERSION, "exercise": name, "status": status}
    try:
        if folder := lessons_folder():
            _migrate(folder)
            _append(folder, [record])
        else:
            unlogged.append(record)
    except OSError as error:
        unlogged.append(record)
        return [not_saved(error)]
    return []


def not_saved(error: OSError) -> str:
    return (
        f"This could not be saved in `{lessons_folder()}` ({error.strerror}), so it counts only until Python "
        "restarts. Make room there, or make the folder writable, and run this cell again."
    )
