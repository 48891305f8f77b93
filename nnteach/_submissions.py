"""Finding a student's notebook for an assignment, whatever it is called and wherever it was put."""

import json
import math
import re
import textwrap
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from nnteach._assignments import Assignment, Handout
from nnteach._course import digest, files_under
from nnteach._restore_cells import Version, quote_other_versions, read_notebook, recognised, repair_cells
from nnteach._zips import entry_path, open_zip

MEGABYTES = 100
EARLIER = "earlier"  # `nnlib collect` moves work that was handed in again to earlier/1, earlier/2...
# `nbgrader collect` leaves these, and `nbgrader release_feedback` finds a page's submission by them.
RECEIPTS = ("timestamp.txt", "submission_secret.txt")


@dataclass
class Submission:
    versions: dict[str, list[Version]] = field(default_factory=dict)  # by handout; the best one counts
    receipts: dict[Path, bytes] = field(default_factory=dict)
    troubles: list[str] = field(default_factory=list)

    def fingerprint(self) -> str:
        facts = [
            [v.notebook.cells, v.troubles, {str(name): digest(data) for name, data in v.files.items()}]
            for versions in self.versions.values()
            for v in versions
        ]
        return digest(json.dumps([facts, str(self.receipts), self.troubles], sort_keys=True).encode())


def loose_name(name: str) -> str:
    """A name without the differences that systems and typists make: letter case, accents' form, spaces."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", name).casefold()))


def is_notebook(path: Path) -> bool:
    # Browsers and mail programs turn x.ipynb into x.ipynb.json or x.ipynb.txt.
    return path.name.lower().removesuffix(".json").removesuffix(".txt").endswith(".ipynb")


def original_name(path: Path) -> Path:
    """A file's name before Canvas added -1, -2 or a UUID to it for being handed in again."""
    return path.with_name(re.sub(r"-(\d|[0-9a-f-]{36})(?=\.\w+$)", "", path.name))


def best_matches(path: Path, notebook: NotebookNode | None, assignments: list[Assignment]) -> list[Handout]:
    """The handouts that a notebook fits best, of those whose cells it holds over half of.

    A copied assignment has the cells of its original, so the file's name decides, and then its metadata.
    """
    if notebook is None:
        return []
    ranked = []
    for handout in (handout for assignment in assignments for handout in assignment.handouts):
        if (share := recognised(notebook.cells, handout) / len(handout.cells)) > 0.5:
            names = map(loose_name, [handout.assignment, handout.name])
            named = max(len(name) * (name in loose_name(str(path))) for name in names)
            ranked.append(((named, notebook.metadata.assignment == handout.assignment, share), handout))
    return [handout for rank, handout in ranked if rank == max(rank for rank, _ in ranked)]


def _recency(path: Path) -> float:
    """A file's date does not survive downloading, so only the order of collection tells which is later."""
    match = re.match(rf"[^/]+/{EARLIER}/(\d+)/", path.as_posix())
    return int(match[1]) if match else math.inf


def _shown(path: Path) -> str:
    return path.as_posix().encode(errors="replace").decode()


class StudentFolder:
    """One student's folder, with its files sorted by assignment. Paths start at this folder."""

    def __init__(self, folder: Path, assignments: list[Assignment]) -> None:
        self.folder, self._assignments = folder, assignments
        names = {form: a.name for a in assignments for form in (loose_name(a.name), a.name)}
        self._filed: dict[str | None, list[Path]] = {}
        for path in (path.relative_to(folder) for path in files_under(folder)):
            top, *rest = path.parts
            owner = names.get(top, names.get(loose_name(top))) if rest else None
            owners = {owner} if owner else self._owners(path)
            for name in owners or [names.get(loose_name(path.name.partition(".")[0]))]:
                self._filed.setdefault(name, []).append(path)
        self.unplaced = self._filed.pop(None, [])

    def _owners(self, path: Path) -> set[str]:
        """A file outside the assignments' folders belongs to those whose cells it holds."""
        files = self._read([path])
        matches = [
            best_matches(p, read_notebook(files[p]), self._assignments) for p in files if is_notebook(p)
        ]
        return {found[0].assignment for found in matches if len({h.assignment for h in found}) == 1}

    def _read(self, paths: list[Path]) -> dict[Path, bytes]:
        """These files, with each ZIP as a folder. What is past the limit on size is left out."""
        files, room = dict[Path, bytes](), MEGABYTES * 1e6
        for path in sorted(paths, key=lambda path: (-_recency(path), (self.folder / path).stat().st_size)):
            if (size := (self.folder / path).stat().st_size) <= room:
                found = _unpacked(path, (self.folder / path).read_bytes(), room)
                files |= found
                room -= max(size, sum(map(len, found.values())))
        return files

    def holds(self, assignment: Assignment) -> bool:
        return assignment.name in self._filed

    def submission(self, assignment: Assignment) -> Submission:
        paths = self._filed[assignment.name]
        files = self._read(paths)
        large = [path for path in paths if not any(name.is_relative_to(path) for name in files)]
        notebooks = {path: read_notebook(data) for path, data in files.items() if is_notebook(path)}
        submission = Submission(troubles=[f"too large ({_shown(p)} is past {MEGABYTES} MB)" for p in large])
        submission.receipts = {Path(p.name): files[p] for p in reversed(files) if p.name in RECEIPTS}
        for handout in assignment.handouts:
            versions, troubles = self._choose(assignment, handout, notebooks)
            for version in versions:
                home = version.path.parent
                beside = [path for path in files.keys() - notebooks if path.is_relative_to(home)]
                version.files = {path.relative_to(home): files[path] for path in sorted(beside)}
                version.files = {
                    original_name(name): data for name, data in version.files.items()
                } | version.files
                submission.versions[handout.name] = versions
            suffix = f" in {handout.name}" if len(assignment.handouts) > 1 else ""
            submission.troubles += [trouble + suffix for trouble in troubles if files]
        used = {version.path for versions in submission.versions.values() for version in versions}
        expected = {*RECEIPTS, *(path.name for path in assignment.files)}
        others = [_shown(path) for path in sorted(files.keys() - used) if path.name not in expected]
        if others := [name for name in others if f"({name} is " not in str(submission.troubles)]:
            submission.troubles.append(f"files not graded ({textwrap.shorten(', '.join(others), 1000)})")
        return submission

    def _choose(
        self, assignment: Assignment, handout: Handout, notebooks: dict[Path, NotebookNode | None]
    ) -> tuple[list[Version], list[str]]:
        """The versions of this handout that could be the one that counts, or else why there is none."""
        siblings = {loose_name(other.name) for other in assignment.handouts if other is not handout}
        ranked, rejected = [], []
        for path, notebook in notebooks.items():
            own = best_matches(Path(path.name), notebook, [assignment])
            if notebook is None:
                rejected.append(f"unreadable ({_shown(path)} is not notebook JSON)")
            elif not own and (foreign := best_matches(path, notebook, self._assignments)):
                rejected.append(f"wrong notebook ({_shown(path)} is {foreign[0].assignment})")
            elif handout in (own or [handout]) and loose_name(path.stem) not in siblings:
                version = repair_cells(path, notebook.cells, handout)
                rank = ("blank" not in version.troubles, version.answered > 0, _recency(path), bool(own))
                ranked.append((rank, version))
        if not ranked:
            return [], rejected or ["no notebook"]
        expected = Path(assignment.name, f"{handout.name}.ipynb")
        latest = [version for rank, version in ranked if rank == max(rank for rank, _ in ranked)]
        latest.sort(key=lambda version: (version.answered, version.path == expected, version.path))
        distinct = {tuple(cell.source for cell in version.notebook.cells): version for version in latest}
        versions = [*reversed(distinct.values())]
        quote_other_versions(versions)
        for version in versions:
            if len(ranked) > 1 or rejected:
                how = "graded each, and the best is" if len(versions) > 1 else "used"
                version.troubles.insert(0, f"several notebooks ({how} {_shown(version.path)})")
            elif version.path != expected:
                version.troubles.insert(0, f"renamed ({_shown(version.path)})")
        return versions, []


def _unpacked(path: Path, data: bytes, room: float) -> dict[Path, bytes]:
    """A file, or the files in it if it is a sound ZIP that fits in the room."""
    files = {}
    if path.suffix.lower() == ".zip":
        with suppress(ValueError), open_zip(data, room / 1e6) as archive:
            names = {entry: entry_path(entry.filename) for entry in archive.infolist()}
            files = {path / name: archive.read(entry) for entry, name in names.items() if name}
    return files or {path: data}
