"""`nnlib assign`: put the sources in a course folder, and make the student version of each."""

import re
from copy import deepcopy
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import SaveCells

from nnlib.cli.first_cell import put_first_cell
from nnteach._assignments import SOURCE_ONLY, grade_id, read_source
from nnteach._course import CONFIG_FILE, Course, entries, write_file
from nnteach._migrate import open_course
from nnteach._project import HELD_OUT_FILE, PROJECT_FILE, TRAIN_FILE, split_project, split_request
from nnteach._restore_cells import STAMP

_CONFIG = """\
# Settings for nbgrader's commands, run from this folder, and for `nnlib assign` and `nnlib grade`.
from nnteach import configure

c = get_config()
configure(c)  # Among other things, keeps hidden tests out of the feedback that nbgrader writes.

# Your own settings go below.
"""

# nbgrader passes over a marker that is misspelt, and so publishes what it was meant to hide.
_MARKER = re.compile(r"^[ \t]*[#=]+[ \t]*(begin|end)[ _-]*(hid|sol|mark).*", re.IGNORECASE | re.MULTILINE)


def assign(folder: Path, install_from: str | None = None) -> None:
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder for the course, new or old.")
    if not (folder / CONFIG_FILE).exists():
        write_file(folder / CONFIG_FILE, _CONFIG.encode())
    course = open_course(folder)
    if install_from is not None:
        put_first_cell(nbformat.v4.new_notebook(), install_from or None)  # Refuses a bad address.
        course.memory["install_from"] = install_from
    course.submitted.mkdir(parents=True, exist_ok=True)
    _copy_sources(course)

    problems = []
    for source in entries(course.source):
        try:
            if source.is_dir():
                _release(course, source)
            elif source.suffix == ".ipynb":
                raise ValueError(f"an assignment needs a folder. Move it into {source.with_suffix('')}.")
        except ValueError as error:
            problems.append(f"{source} was not released: {error}")
    for path in course.release.glob("*"):
        if not (course.source / path.name).is_dir():
            _clear(course, [path, *path.rglob("*")])
    if problems:
        raise ValueError("\n".join(problems))
    print(f"Hand out the folders in {course.release}.")
    print("Then run `nnlib collect` on the download from Moodle or Canvas, or put what comes back in")
    print(f"{course.submitted / '<student>' / '<assignment>'} yourself, and run `nnlib grade`.")


def _copy_sources(course: Course) -> None:
    for original in sorted(Path(__file__).with_name("assignments").glob("*.ipynb")):
        folder, copied_before = course.source / original.stem, original.stem in course.memory["copied"]
        if copied_before and not folder.exists():
            print(f"{original.stem}: left out, as you removed it. To get it back, make the folder {folder}.")
        elif not any(path.suffix == ".ipynb" for path in entries(folder)):
            write_file(folder / original.name, original.read_bytes())
            settings = course.private / original.stem / PROJECT_FILE
            if original.with_suffix(".toml").exists() and not settings.exists():
                write_file(settings, original.with_suffix(".toml").read_bytes())
        if not copied_before:
            course.memory["copied"].append(original.stem)
    course.remember()


def _release(course: Course, folder: Path) -> None:
    if "+" in folder.name:
        raise ValueError("nbgrader allows no + in the name of an assignment. Rename the folder.")
    sources = {path: read_source(path) for path in entries(folder) if path.suffix == ".ipynb"}
    if not sources:
        raise ValueError("it holds no notebook. Put one in it, or remove the folder.")
    steps = course.steps(GenerateAssignment, "preprocessors")
    # A rehearsal, so that a faulty source changes neither the gradebook nor the last release.
    for path, source in sources.items():
        _student_version(course, [step for step in steps if step is not SaveCells], source, path)
    if (course.private / folder.name / PROJECT_FILE).exists():
        _split(course, folder)
    elif (folder / TRAIN_FILE).exists() and HELD_OUT_FILE in str(sources):
        raise ValueError(f"it is a project, and needs its {PROJECT_FILE} in {course.private / folder.name}.")
    _register(course, folder.name, {path.stem for path in sources})

    files = course.supporting_files(folder.name)
    for path, source in sources.items():
        notebook = _student_version(course, steps, source, path)
        files[Path(path.name)] = f"{nbformat.writes(notebook)}\n".encode()
    release = course.release / folder.name
    _clear(course, [path for path in release.rglob("*") if path.relative_to(release) not in files])
    for name, data in files.items():
        course.replace(release / name, data)
    with course.gradebook() as gradebook:
        marks = gradebook.find_assignment(folder.name).max_score
    print(f"{folder.name}: {marks:g} marks; released {', '.join(sorted(map(str, files)))}")


def _clear(course: Course, paths: list[Path]) -> None:
    """Take these files out of release/, and those of these folders that are then empty."""
    for path in sorted(paths, reverse=True):
        if path.is_file():
            course.replace(path, None)
        elif not any(path.iterdir()):
            path.rmdir()


def _split(course: Course, folder: Path) -> None:
    private = course.private / folder.name
    paths, request = [folder / TRAIN_FILE, private / HELD_OUT_FILE], split_request(private)
    with course.gradebook() as gradebook:
        graded = any(entry.name == folder.name and entry.num_submissions for entry in gradebook.assignments)
    # A split outlasts the release that made it: a later one may read the table otherwise, or not have it.
    if all(map(Path.exists, paths)) and (graded or request.startswith("nnlib:pulsars.csv")):
        course.memory["splits"].setdefault(folder.name, request)
    if all(map(Path.exists, paths)) and course.memory["splits"].get(folder.name) == request:
        return print(f"{folder.name}: keeps the split that it has")
    sides, report = split_project(private)
    files = dict(zip(paths, sides))
    if graded and any(path.exists() and path.read_bytes() != data for path, data in files.items()):
        raise ValueError(
            "it has been graded with another split. Undo the change to the table or to "
            f"{PROJECT_FILE}, or copy the folder to make a new assignment."
        )
    for path, data in files.items():
        course.replace(path, data)
    course.memory["splits"][folder.name] = request
    print(f"{folder.name}: {report}")


def _student_version(course: Course, steps: list[type], source: NotebookNode, path: Path) -> NotebookNode:
    for cell in source.cells:
        if len(markers := [match[0].strip() for match in _MARKER.finditer(cell.source)]) % 2:
            raise ValueError(f"in {path.name}, a cell has the markers {markers}. Give each BEGIN its END.")
    names = [grade_id(cell) for cell in source.cells]
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise ValueError(f"in {path.name}, two cells have the ID {twice[0]!r}. Give each its own.")
    try:
        notebook = course.apply(steps, deepcopy(source), path)
    except Exception as error:
        cause = str(error.__context__ or error).strip().partition("\n")[0].rstrip(".")
        cure = "Correct the cell's markers, or its type in JupyterLab's Create Assignment panel."
        if "submissions associated" in cause:
            cure = "Undo that change, or copy the folder to make a new assignment."
        raise ValueError(f"in {path.name}, nbgrader says: {cause}. {cure}") from error
    for cell in notebook.cells:
        if marker := _MARKER.search(cell.source):
            raise ValueError(
                f"in {path.name}, nbgrader does not know the marker {marker[0].strip()!r}, so students would "
                "see what it hides. Write BEGIN or END, then SOLUTION, HIDDEN TESTS or MARK SCHEME."
            )
    notebook.metadata.pop("widgets", None)  # Saved widgets hold outputs of the solved notebook.
    notebook.metadata[STAMP] = path.parent.name
    notebook.cells = [cell for cell in notebook.cells if SOURCE_ONLY not in cell.metadata.get("tags", [])]
    address = course.memory.get("install_from")
    if address or any("nnlib" in cell.source for cell in notebook.cells if cell.cell_type == "code"):
        put_first_cell(notebook, address or None)
    return notebook


def _register(course: Course, name: str, notebooks: set[str]) -> None:
    with course.gradebook() as gradebook:
        assignment = gradebook.update_or_create_assignment(name)
        known = {notebook.name for notebook in assignment.notebooks}
        if known != notebooks and assignment.submissions:
            raise ValueError(
                f"it has been graded with the notebooks {sorted(known)}, and now holds {sorted(notebooks)}. "
                "Undo that change, or copy the folder to make a new assignment."
            )
        for notebook in known - notebooks:
            gradebook.remove_notebook(notebook, name)
