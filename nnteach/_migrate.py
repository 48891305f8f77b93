"""Bringing a course folder up to date, and keeping its secrets where no nbgrader command copies them."""

import re
from pathlib import Path

from nnteach._course import CONFIG_FILE, Course, entries, files_under, keep, write_file
from nnteach._project import HELD_OUT_FILE, PROJECT_FILE, TRAIN_FILE

_MARKER = re.compile(rb"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)|\APK.*\.ipynb", re.DOTALL)
_EXPORTS = {".html", ".htm", ".pdf", ".tex", ".md", ".docx"}


def open_course(folder: Path) -> Course:
    if not (folder / CONFIG_FILE).exists() and not (folder / "source").is_dir():
        raise ValueError(f"{folder} is not a course folder. Make one with `nnlib assign`, or check the path.")
    _rename_package(folder, folder / CONFIG_FILE)
    course = Course(folder)
    for source in entries(course.source):
        for path in source.glob("*.ipynb"):
            _rename_package(course.root, path)
        _move_secrets(course, source)
    return course


def before_nbgrader_copies(assignment: str, student: str, notebooks: list[str]) -> None:
    """The notebooks are in source/<assignment>, or in a folder like submitted/<student>/<assignment>."""
    open_course(Path(notebooks[0]).resolve().parents[2 if student == "." else 3])


def _rename_package(root: Path, path: Path) -> None:
    old = path.read_bytes() if path.is_file() else b""
    if (new := re.sub(rb"(?<=from |port )nnlib\.teaching\b", b"nnteach", old)) != old:
        print(f"{path.name} now imports nnteach. The old version is {keep(root, path)}.")
        write_file(path, new)


def _is_copy_of_source(path: Path, notebooks: list[Path]) -> bool:
    exported = path.suffix.lower() in _EXPORTS and any(path.stem.startswith(n.stem) for n in notebooks)
    return exported or ".ipynb" in path.name.lower() or bool(_MARKER.search(path.read_bytes()))


def _move_secrets(course: Course, source: Path) -> None:
    """nbgrader copies all that lies beside a source to release/, and by way of autograded/ to feedback/."""
    private, notebooks = course.private / source.name, list(source.glob("*.ipynb"))
    is_project = (source / PROJECT_FILE).exists() or (private / PROJECT_FILE).exists()
    for path in [*files_under(source), *source.glob(HELD_OUT_FILE)]:
        name = path.relative_to(source)
        if path.suffix == ".ipynb" or name == Path(TRAIN_FILE):
            continue
        # Any other file of a project might hold the rows that are held out.
        if is_project or _is_copy_of_source(path, notebooks):
            homes = [course.release, *entries(course.autograded), *entries(course.feedback)]
            for copy in (home / source.name / name for home in homes):
                if copy.is_file() and copy.read_bytes() == path.read_bytes():
                    copy.chmod(0o600)
                    copy.unlink()
            if (private / name).exists():
                keep(course.root, private / name)
            (private / name).parent.mkdir(parents=True, exist_ok=True)
            path.replace(private / name)
            print(f"{source.name}: {name} may give answers away, so it is now in {private}.")
