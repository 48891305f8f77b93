"""Making a learner's own copy of the lessons, and keeping it up to date. docs/running.md has the rules."""

from __future__ import annotations

import hashlib
import json
import os
from collections import defaultdict
from contextlib import suppress
from itertools import count
from pathlib import Path

import nbformat

from nnlib._files import bundled
from nnlib.cli.first_cell import put_first_cell

RECORD = ".nnlib-copies.json"
# The first release left no record in the folder, so this is the record that it would have left.
_FIRST_RELEASE = json.loads(Path(__file__).with_name("first_release.json").read_text(encoding="utf-8"))


def fingerprint(text: str, suffix: str) -> str:
    """A digest that editing changes, and that running and saving do not."""
    parts = [text]
    if suffix == ".ipynb":
        # Running the last cell adds an empty one.
        parts = ["".join(cell["source"]) for cell in json.loads(text)["cells"]]
    return hashlib.sha256(json.dumps([part.strip() for part in parts if part.strip()]).encode()).hexdigest()


def _fingerprint_of_copy(path: Path) -> str | None:
    """None for a link or a file that cannot be read: neither is ours to replace."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        return None if path.is_symlink() else fingerprint(path.read_text(encoding="utf-8"), path.suffix)
    return None


def _for_the_learner(source: Path, install_from: str | None) -> str:
    if source.suffix != ".ipynb":
        return source.read_text(encoding="utf-8")
    notebook = nbformat.read(source, as_version=4)
    if install_from is not None:
        put_first_cell(notebook, install_from)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return nbformat.writes(notebook) + "\n"


def _read_record(folder: Path) -> tuple[dict[str, str], str | None]:
    """The fingerprint that each file had when it was copied, and the address that was given then."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        record = json.loads((folder / RECORD).read_text(encoding="utf-8"))
        return _FIRST_RELEASE | record["copied"], record["install_from"]
    return dict(_FIRST_RELEASE), None


def _write(target: Path, text: str) -> None:
    # Under another name first: half a file would pass for the learner's own next time.
    unfinished = target.with_name(f".{target.name}.part")
    unfinished.write_text(text, encoding="utf-8")
    unfinished.replace(target)


def _bring(source: Path, text: str, folder: Path, copied: dict[str, str], newer: bool) -> tuple[str, str]:
    """Bring one file into the folder, and note it in `copied`. Returns what happened, and to which name."""
    latest = fingerprint(text, source.suffix)
    for passed_over in count():
        ending = {0: "", 1: "_newer"}.get(passed_over, f"_newer{passed_over}")
        target = folder / f"{source.stem}{ending}{source.suffix}"
        if not os.path.lexists(target):
            if passed_over and not newer:
                return "behind", source.name
            outcome = "beside" if passed_over else "copied"
            break
        found = _fingerprint_of_copy(target)
        unedited = found and found in (latest, copied.get(target.name), _FIRST_RELEASE.get(target.name))
        if unedited or copied.get(target.name) == latest:
            outcome = "updated" if unedited and found != latest else "kept"
            break
    if outcome != "kept":
        _write(target, text)
    copied[target.name] = latest
    return outcome, target.name


def copy_lessons(folder: Path, install_from: str | None = None, newer: bool = False) -> dict[str, list[str]]:
    """Copy the lessons and the pages that they link to. Returns the files' names by what happened to them."""
    course = bundled("notebooks")
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder, or one that does not exist yet.")
    if folder.resolve() == course:
        raise ValueError(f"{folder} holds the course's originals. Name a folder of your own.")
    copied, last_address = _read_record(folder)
    address = last_address if install_from is None else install_from
    sources = sorted([*course.glob("[0-9]*.ipynb"), *course.glob("*.md")])
    texts = {source: _for_the_learner(source, address) for source in sources}
    folder.mkdir(parents=True, exist_ok=True)
    names, before = defaultdict(list), dict(copied)
    for source, text in texts.items():
        outcome, name = _bring(source, text, folder, copied, newer)
        names[outcome].append(name)
    if copied != before:
        _write(
            folder / RECORD, json.dumps({"version": 1, "install_from": address, "copied": copied}, indent=1)
        )
    return names
