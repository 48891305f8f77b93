"""Settings that the lessons' check and the tests share."""

import os
from pathlib import Path

import nbval.kernel
import pytest

# The arrays are small and the tests run side by side, so more threads only get in each other's way.
for name in "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS":
    os.environ.setdefault(name, "1")


# Importing it would run the command line.
collect_ignore = ["nnlib/__main__.py"]


def start_kernel(start=nbval.kernel.start_new_kernel, **options):
    """Jupyter picks a kernel's ports a moment before it opens them, so a neighbour can get there first."""
    try:
        return start(**options)
    except RuntimeError:
        return start(**options)


@pytest.fixture(autouse=True)
def names_for_examples(doctest_namespace):
    """The examples in docstrings begin where a lesson's first cell ends."""
    import numpy as np

    import nnlib

    doctest_namespace.update(np=np, nnlib=nnlib)


def pytest_configure(config):
    # matplotlib reports on building its font cache, which would count as a changed output of some lesson.
    import matplotlib.font_manager  # noqa: F401

    # Set here, because nbval would look for a path given in pyproject.toml in the current folder.
    config.option.nbval_sanitize_with = str(Path(__file__).parent / "tools" / "nbval.cfg")
    nbval.kernel.start_new_kernel = start_kernel
