"""Finding a student's notebook for an assignment, whatever it is called and wherever it was put."""

import json
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from nnlib.teaching._assignments import Assignment, Handout
from nnlib.teaching._course import digest, files_under
from nnlib.teaching._repair import RepairedNotebook, read_cells, recognised, repair_cells

MEGABYTES = 100


@dataclass
class Submission:
    notebooks: dict[str, NotebookNode] = field(default_factory=dict)  # repaired, by handout
    files: dict[Path, bytes] = field(default_factory=dict)  # what lay beside them, by relative path
    troubles: list[str] = field(default_factory=list)

    def fingerprint(self) -> str:
        cells = {name: notebook.cells for name, notebook in self.notebooks.items()}
        files = {str(name): digest(data) for name, data in self.files.items()}
        return digest(json.dumps([cells, files, self.troubles], sort_keys=True).encode())


def loose_name(name: str) -> str:
    """A name without the differences that systems and typists make: letter case, accents' form, spaces."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", name).casefold()))


def _is_notebook(path: Path) -> bool:
    # Browsers and mail programs turn x.ipynb into x.ipynb.json or x.ipynb.txt.
    return path.name.lower().removesuffix(".json").removesuffix(".txt").endswith(".ipynb")


def _too_large(files: list[Path]) -> bool:
    return sum(path.stat().st_size for path in files) > MEGABYTES * 1e6


def _best_match(cells: list[NotebookNode], assignments: list[Assignment]) -> Handout | None:
    """The handout that these cells come from: the first of which they hold the most, if over half."""
    handouts = [handout for assignment in assignments for handout in assignment.handouts]
    shares = [recognised(cells, handout) / len(handout.cells) for handout in handouts]
    return handouts[shares.index(max(shares))] if max(shares, default=0) > 0.5 else None


class StudentFolder:
    """One student's folder, with its files sorted by assignment."""

    def __init__(self, folder: Path, assignments: list[Assignment]) -> None:
        self.folder, self._assignments = folder, assignments
        names = {form: a.name for a in assignments for form in (loose_name(a.name), a.name)}
        self._filed: dict[str | None, list[Path]] = {}
        for path in files_under(folder):
            top, *rest = path.relative_to(folder).parts
            owner = names.get(top, names.get(loose_name(top))) if rest else None
            # A notebook outside the assignments' folders belongs to the one whose cells it holds.
            if not owner and _is_notebook(path) and not _too_large([path]):
                match = _best_match(read_cells(path.read_bytes()) or [], assignments)
                owner = match.assignment if match else None
            owner = owner or names.get(loose_name(path.name.partition(".")[0]))
            self._filed.setdefault(owner, []).append(path)
        self.unplaced = self._filed.pop(None, [])

    def holds(self, assignment: Assignment) -> bool:
        return assignment.name in self._filed

    def submission(self, assignment: Assignment) -> Submission:
        files, submission = self._filed[assignment.name], Submission()
        if _too_large(files):
            return Submission(troubles=[f"too large (over {MEGABYTES} MB)"])
        notebooks = {path: read_cells(path.read_bytes()) for path in files if _is_notebook(path)}
        if not notebooks:
            return Submission(troubles=[f"no notebook (found {self._shown(files[0])})"])
        for handout in assignment.handouts:
            path, repaired, troubles = self._choose(assignment, handout, notebooks)
            if path and repaired:
                submission.notebooks[handout.name] = repaired.notebook
                for other in files:
                    if other not in notebooks and other.is_relative_to(path.parent):
                        submission.files[other.relative_to(path.parent)] = other.read_bytes()
            suffix = f" in {handout.name}" if len(assignment.handouts) > 1 else ""
            submission.troubles += [trouble + suffix for trouble in troubles]
        return submission

    def _shown(self, path: Path) -> str:
        return path.relative_to(self.folder).as_posix().encode(errors="replace").decode()

    def _choose(
        self, assignment: Assignment, handout: Handout, notebooks: dict[Path, list[NotebookNode] | None]
    ) -> tuple[Path | None, RepairedNotebook | None, list[str]]:
        """Of the notebooks that could be this handout: the one with most answers, then the right name."""
        expected = self.folder / assignment.name / f"{handout.name}.ipynb"
        siblings = {loose_name(other.name) for other in assignment.handouts if other is not handout}
        candidates, rejected = {}, []
        for path, cells in notebooks.items():
            match = _best_match(cells or [], [assignment, *self._assignments]) or handout
            if cells is None:
                rejected.append(f"unreadable ({self._shown(path)} is not notebook JSON)")
            elif match.assignment != assignment.name:
                rejected.append(f"wrong notebook ({self._shown(path)} is {match.assignment})")
            elif loose_name(path.stem) == loose_name(handout.name) or (
                match is handout and loose_name(path.stem) not in siblings
            ):
                candidates[path] = repair_cells(cells, handout)
        if not candidates:
            return None, None, rejected or ["no notebook"]

        def merit(path: Path) -> tuple[int, bool, bool]:
            return candidates[path].answered, "blank" not in candidates[path].troubles, path == expected

        path = max(reversed(candidates), key=merit)
        repaired, troubles = candidates[path], []
        texts = {tuple(cell.source for cell in other.notebook.cells) for other in candidates.values()}
        if len(texts) > 1 or rejected:
            troubles.append(f"several notebooks (used {self._shown(path)})")
        elif path != expected:
            troubles.append(f"renamed ({self._shown(path)})")
        return path, repaired, troubles + repaired.troubles
