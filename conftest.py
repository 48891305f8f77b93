"""Settings that the lessons' check and the tests share."""

import os
from pathlib import Path

import nbval.kernel
import nbval.plugin
import pytest

from tools.models import LESSONS_WITH_A_MODEL, fetch_models

# The arrays are small and the tests run side by side, so more threads only get in each other's way.
for name in "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS":
    os.environ.setdefault(name, "1")

# Dozens of kernels start, and with this set each would compile every library that it imports.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

# No test reads or leaves a file of answers, unless it names a folder of its own.
os.environ["NNLIB_ANSWERS"] = "off"

# Importing it would run the command line.
collect_ignore = ["nnlib/__main__.py", "notebooks/exercises"]
# The search for examples imports every module. These have none, and most need the extra `teach`.
teaching = Path(__file__).parent.glob("nnteach/*.py")
collect_ignore += [str(path) for path in teaching if b">>>" not in path.read_bytes()]


def start_kernel(start=nbval.kernel.start_new_kernel, **options):
    """Jupyter picks a kernel's ports a moment before it opens them, so a neighbour can get there first."""
    try:
        return start(**options)
    except RuntimeError:
        return start(**options)


def get_message(kernel, stream, timeout=None, get=nbval.kernel.RunningKernel.get_message):
    """A misspelt magic ends its cell with no error among the outputs, so keep the kernel's own word."""
    message = get(kernel, stream, timeout)
    if message["msg_type"] == "execute_reply":
        kernel.last_reply = message["content"]
    return message


def run_cell(cell, run=nbval.plugin.IPyNbCell.runtest):
    run(cell)
    reply = cell.parent.kernel.last_reply
    if reply["status"] == "error" and not cell.options["check_exception"]:
        cell.raise_cell_error("The cell did not run to its end", f"{reply['ename']}: {reply['evalue']}")


def compare_outputs(cell, new, stored, compare=nbval.plugin.IPyNbCell.compare_outputs):
    """nbval skips pictures, and compares a figure's text form. Where that differs, show both pictures."""
    from tools.figure_check import drop_html, side_by_side

    drop_html([*new, *stored])
    same = compare(cell, new, stored)
    path = cell.config.rootpath / "build" / "figures" / f"{cell.path.stem}-cell-{cell.cell_num}.png"
    if not same and side_by_side(stored, new, path):
        cell.comparison_traceback.append(f"A figure has changed. See the stored and the new one in {path}")
    return same


def collect_cells(lesson, collect=nbval.plugin.IPyNbFile.collect):
    cells = list(collect(lesson))
    if lesson.config.option.again and lesson.path.parent.name != "assignments":
        from tools.again import first_cell, further_cells

        cells = [first_cell(lesson), *cells, *further_cells(lesson, cells)]
    yield from cells


def pytest_itemcollected(item):
    if item.path.stem in LESSONS_WITH_A_MODEL:
        item.add_marker("models")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    """Nothing is downloaded unless `-m` asks for it. If it does, fetch first, or a lesson would say so."""
    with_a_model = [item for item in items if item.get_closest_marker("models")]
    if "models" not in config.option.markexpr:
        items[:] = [item for item in items if not item.get_closest_marker("models")]
        config.hook.pytest_deselected(items=with_a_model)
    elif with_a_model:
        fetch_models()


def pytest_terminal_summary(terminalreporter, config):
    if "models" not in config.option.markexpr and config.args_source != pytest.Config.ArgsSource.ARGS:
        terminalreporter.write_line(
            f"Left out, since they download a model: the lessons {', '.join(LESSONS_WITH_A_MODEL)}, and the "
            "models' own tests. `python run.py test -m models` runs them."
        )


def pytest_addoption(parser):
    parser.addoption("--again", action="store_true", help="run each lesson's challenge, and its cells again")


@pytest.fixture(autouse=True)
def names_for_examples(doctest_namespace):
    """The examples in docstrings begin where a lesson's first cell ends."""
    import numpy as np

    import nnlib.exercises

    doctest_namespace.update(np=np, nnlib=nnlib)


def pytest_configure(config):
    # matplotlib reports on building its font cache, which would count as a changed output of some lesson.
    import matplotlib.font_manager  # noqa: F401

    nbval.plugin.IPyNbCell.compare_outputs = compare_outputs
    nbval.plugin.IPyNbCell.runtest = run_cell
    nbval.kernel.RunningKernel.get_message = get_message
    nbval.plugin.IPyNbFile.collect = collect_cells
    nbval.kernel.start_new_kernel = start_kernel
