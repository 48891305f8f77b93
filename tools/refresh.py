"""Run notebooks and store their outputs: `python -m tools.refresh [NOTEBOOK ...]`, by default all."""

import base64
import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from nnlib.cli.first_cell import put_first_cell
from tools.exercise_cells import with_exercises
from tools.figure_check import drop_html
from tools.models import LESSONS_WITH_A_MODEL, fetch_models

NOTEBOOKS = Path(__file__).resolve().parent.parent / "notebooks"
ASSIGNMENTS = NOTEBOOKS.parent / "nnteach" / "assignments"
README_PICTURE = NOTEBOOKS.parent / "docs" / "one_draw.png"
# Nothing about this machine or this Python, so that a refresh elsewhere changes only what differs.
_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def readme_picture(notebook: NotebookNode) -> bytes | None:
    """The PNG from the cell whose metadata says `"readme": true`, if this notebook has that cell."""
    for cell in notebook.cells:
        if cell.metadata.get("readme"):
            return base64.b64decode(cell.outputs[-1].data["image/png"])
    return None


def run(notebook: NotebookNode, folder: Path) -> None:
    """Run every cell in a fresh kernel in `folder`, with no saved answers."""
    # With no folders to search, the kernel is this very Python, whatever else is installed.
    kernel = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(
        notebook,
        km=kernel,
        timeout=900,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        resources={"metadata": {"path": str(folder)}},
    )
    with TemporaryDirectory() as sockets:
        # Files in place of TCP ports, of which ipykernel warns. Windows has only the ports.
        if os.name != "nt":
            kernel.transport, kernel.ip = "ipc", str(Path(sockets, "kernel"))
        client.execute(cleanup_kc=True, env=os.environ | {"NNLIB_ANSWERS": "off"})


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    notebook.cells = with_exercises(notebook.cells)
    if path.parent == ASSIGNMENTS:
        put_first_cell(notebook)
    if path.stem in LESSONS_WITH_A_MODEL:
        fetch_models()
    run(notebook, path.parent)
    for cell in notebook.cells:
        drop_html(cell.get("outputs", []))
        # A stored widget has no kernel behind it, and would open as an error message.
        if "widget" in cell.metadata.get("tags", []):
            cell.outputs = []
        for output in cell.get("outputs", []):  # So would a progress bar, of which the text form stays.
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
    notebook.metadata.update(_METADATA)
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
    if picture := readme_picture(notebook):
        README_PICTURE.write_bytes(picture)


def main(names: list[str]) -> int:
    everything = [*sorted(NOTEBOOKS.glob("*.ipynb")), *sorted(ASSIGNMENTS.glob("*.ipynb"))]
    for path in [Path(name).resolve() for name in names] or everything:
        start = time.perf_counter()
        try:
            refresh(path)
        except (CellExecutionError, FileNotFoundError) as error:
            print(f"{path.name} is left as it was:\n{error}", file=sys.stderr)
            return 1
        print(f"{path.name}: {time.perf_counter() - start:.0f} s")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
