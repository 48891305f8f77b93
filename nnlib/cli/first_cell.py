"""The cell that a notebook runs before any other, for a Python that may not have this package yet."""

from __future__ import annotations

import nbformat

_ID = "find-nnlib"

_EXPLAIN = """\
# Run this first. It checks that the course's package is here.
try:
    __import__("nnlib.exercises")
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"{error}: the course is not installed in this Python. In the course's folder, run "
        "`python run.py lab`; in VS Code, then choose that folder's .venv as the kernel. On Colab, run "
        "`%pip install --no-deps git+URL` with the URL of the course's repository, then "
        "`%pip install anywidget python-calamine`. Never install nnlib by name: on PyPI it is a stranger's."
    ) from None"""

# Installing JupyterLab would upgrade the packages that Colab itself runs on. So the package comes alone, and
# then the rest of what it needs, with every package that is already there held at its version.
_INSTALL = """\
# Run this first. It installs the course's package if that is missing, and replaces no other package.
def install_course(address):
    import importlib.metadata
    import re
    import subprocess
    import sys
    import tempfile

    def pip(*words):
        done = subprocess.run([sys.executable, "-m", "pip", *words], capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(
                f"{done.stderr}\\nThe course was not installed from {address}. Check that address and the "
                "connection. Never install nnlib by name: on PyPI it is a stranger's."
            )
        return done.stdout

    print("Installing the course. This takes a moment.")
    pip("install", "--no-deps", "--force-reinstall", "--", address)
    importlib.invalidate_caches()
    sys.modules.pop("nnlib", None)
    listed = importlib.metadata.requires("nnlib")
    needs = {re.match(r"[\\w.-]+", need)[0]: need for need in listed if ";" not in need}
    del needs["jupyterlab"]
    lacking = [need for name, need in needs.items() if not list(importlib.metadata.distributions(name=name))]
    with tempfile.TemporaryDirectory() as folder:
        with open(f"{folder}/held.txt", "w") as held:
            held.write(pip("list", "--format=freeze"))
        pip("install", "--constraint", held.name, "numpy", *lacking)  # pip refuses an empty list.
    importlib.invalidate_caches()


try:
    __import__("nnlib.exercises")
except ModuleNotFoundError:
    install_course(ADDRESS)"""


def put_first_cell(notebook: nbformat.NotebookNode, install_from: str | None = None) -> None:
    """Give a notebook its first code cell, in place of the one that an earlier call gave it.

    The cell is folded and stands below the title. It prints nothing where the package is installed.

    Parameters
    ----------
    notebook : NotebookNode
        It is changed in place. The cell's id is ``find-nnlib``.
    install_from : str, optional
        The URL or path from which the cell installs the package when that is missing, such as
        ``git+https://example.org/course.git``. Without it, the cell stops and says how to install.

    Examples
    --------
    >>> notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell("# Title")])
    >>> put_first_cell(notebook)
    >>> notebook.cells[1].id
    'find-nnlib'
    """
    if install_from is not None and (install_from.startswith("-") or not {"/", "\\"} & set(install_from)):
        raise ValueError(
            f"{install_from!r} is not a URL or a path, and by name pip would fetch a stranger's package. "
            "Give the course's address, such as git+https://example.org/course.git."
        )
    source = _EXPLAIN if install_from is None else _INSTALL.replace("ADDRESS", repr(install_from))
    cell = nbformat.v4.new_code_cell(source, id=_ID, metadata={"jupyter": {"source_hidden": True}})
    # Cells have ids from format 4.5 on.
    nbformat.v4.upgrade(notebook)
    notebook.cells = [other for other in notebook.cells if other.get("id") != _ID]
    notebook.cells.insert(int(bool(notebook.cells) and notebook.cells[0].cell_type == "markdown"), cell)
