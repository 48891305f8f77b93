"""A course folder: its layout, its nbgrader settings, its gradebook, and what we remember between runs."""

import hashlib
import json
import logging
import shutil
import stat
import threading
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any

from alembic.script import ScriptDirectory
from nbformat import NotebookNode
from nbgrader import api, dbutil
from nbgrader.coursedir import CourseDirectory
from sqlalchemy import URL
from traitlets import import_item
from traitlets.config import Config, PyFileConfigLoader

from nnteach import configure

CONFIG_FILE = "nbgrader_config.py"
_STRAY = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}

# nbgrader logs every repair and every time limit. The status column says the same, once.
QUIET = logging.Logger(__name__, logging.CRITICAL)

# To stamp a new gradebook, nbgrader runs the program `alembic`, which is not on the PATH unless the virtual
# environment has been activated. The library behind that program gives the same answer.
api.get_alembic_version = lambda: ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head()


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def is_stray(name: str) -> bool:
    """Whether a system, an editor or Jupyter left this file or folder behind."""
    return name.startswith((".", "~$")) or name.endswith("~") or name.casefold() in _STRAY


def entries(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not is_stray(path.name)) if folder.is_dir() else []


def files_under(folder: Path) -> list[Path]:
    """Every file at any depth, strays aside. Links to folders are not followed."""
    paths = [path for path in entries(folder) if path.is_file() or not path.is_symlink()]
    return [file for path in paths for file in ([path] if path.is_file() else files_under(path))]


def remove_folder(folder: Path) -> None:
    if folder.exists():
        # nbgrader makes its files read-only, and Windows will not delete those.
        for path in folder.rglob("*"):
            if not path.is_symlink():
                path.chmod(path.stat().st_mode | stat.S_IWUSR)
        shutil.rmtree(folder)


def write_file(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def keep(root: Path, path: Path) -> Path:
    """Copy a file to kept/, before it is replaced."""
    kept = root / "kept" / f"{path.stem.lstrip('.')}-{digest(path.read_bytes())[:8]}{path.suffix}"
    write_file(kept, path.read_bytes())
    return kept


def read_text(path: Path) -> str:
    try:
        return path.read_bytes().decode()
    except UnicodeError:
        raise ValueError(f"{path} is not UTF-8 text. Export it again, or save it as CSV UTF-8.") from None


class Course:
    """nbgrader's converters find their work by wildcard, stop at one bad file and hide its cause, so we walk
    the folders ourselves and hand each notebook to the steps (preprocessors) that they are made of."""

    def __init__(self, folder: Path) -> None:
        self.root = folder.resolve()
        self.config = self._read_config()
        self.config.CourseDirectory.root = str(self.root)
        self.layout = layout = CourseDirectory(config=self.config, log=QUIET)
        if layout.directory_structure != CourseDirectory().directory_structure:
            raise ValueError(
                f"nnlib needs nbgrader's usual layout. Take directory_structure out of {CONFIG_FILE}."
            )
        self.source = self.root / layout.source_directory
        self.release = self.root / layout.release_directory
        self.submitted = self.root / layout.submitted_directory
        self.autograded = self.root / layout.autograded_directory
        self.feedback = self.root / layout.feedback_directory
        self.private = self.root / "private"
        self.megabytes = 2000  # of memory for one notebook
        self.turn = threading.Lock()  # Notebooks run side by side. All else here is for one thread at a time.
        self._db_url = self.config.CourseDirectory.get("db_url") or URL.create(
            "sqlite", database=str(self.root / "gradebook.db")
        )
        self._memory_file = self.root / ".nnlib.json"
        self.memory: dict[str, Any] = {"copied": [], "written": {}, "graded": {}, "splits": {}}
        if self._memory_file.exists():
            try:
                self.memory |= json.loads(self._memory_file.read_bytes())
            except (ValueError, TypeError):
                raise ValueError(f"{self._memory_file} is damaged. Delete it: it holds no marks.") from None

    def _read_config(self) -> Config:
        config = Config()
        configure(config)
        if (self.root / CONFIG_FILE).exists():
            try:
                config.merge(PyFileConfigLoader(CONFIG_FILE, path=str(self.root)).load_config())
            except Exception as error:
                raise ValueError(f"{self.root / CONFIG_FILE} fails with {error!r}. Correct it.") from error
        return config

    @contextmanager
    def out_of_turn(self) -> Iterator[None]:
        self.turn.release()
        try:
            yield
        finally:
            self.turn.acquire()

    def gradebook(self) -> api.Gradebook:
        return api.Gradebook(self._db_url, self.layout.course_id)

    def steps(self, converter: type, *settings: str) -> list[type]:
        """The steps of one of nbgrader's converters, as the course's settings have them."""
        made = converter(coursedir=self.layout, config=self.config)
        steps = [step for setting in settings for step in getattr(made, setting)]
        return [import_item(step) if isinstance(step, str) else step for step in steps]

    def apply(
        self, steps: list[type], notebook: NotebookNode, path: Path, student: str = "."
    ) -> NotebookNode:
        """Put a notebook through the steps. `path` ends in <assignment>/<notebook>.ipynb."""
        names = {"assignment": path.parent.name, "notebook": path.stem, "student": student}
        resources = {"nbgrader": {**names, "db_url": self._db_url}, "metadata": {"path": str(path.parent)}}
        # Paths in nbgrader's settings start at the course folder.
        with chdir(self.root):
            for step in steps:
                notebook, resources = step(config=self.config, log=QUIET)(notebook, resources)
        return notebook

    def supporting_files(self, assignment: str) -> dict[Path, bytes]:
        """What a source folder holds beside its notebooks, such as data, by relative path."""
        folder = self.source / assignment
        return {
            path.relative_to(folder): path.read_bytes()
            for path in files_under(folder)
            if path.suffix.lower() != ".ipynb" and not self._ignored(path.relative_to(folder))
        }

    def _ignored(self, path: Path) -> bool:
        return any(Path(part).match(pattern) for part in path.parts for pattern in self.layout.ignore)

    def remember(self) -> None:
        draft = self._memory_file.with_suffix(".draft")
        draft.write_text(json.dumps(self.memory, indent=1), encoding="utf-8")
        draft.replace(self._memory_file)

    def replace(self, path: Path, data: bytes | None) -> None:
        """Write a file that we generate, or with None remove it. Someone's edits to it are kept aside."""
        name = path.as_posix().removeprefix(self.root.as_posix() + "/")
        old = path.read_bytes() if path.exists() else None
        if old is not None and old != data and digest(old) != self.memory["written"].get(name):
            print(f"{name} is not as nnlib wrote it. That version is now {keep(self.root, path)}.")
        if data is None:
            path.unlink()
        else:
            if data != old:
                write_file(path, data)
            self.memory["written"][name] = digest(data)
        self.remember()
