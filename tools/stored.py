"""The ways in which a stored notebook could pass nbval without being compared."""

import re
from collections.abc import Iterator

from nbformat import NotebookNode

_REASONS = {"widget", "timing", "chaotic"}


def exempt_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if "nbval-ignore-output" in cell.metadata.get("tags", [])]


def faults(notebook: NotebookNode) -> Iterator[str]:
    exempt = exempt_cells(notebook)
    for count, cell in enumerate((cell for cell in notebook.cells if cell.cell_type == "code"), 1):
        tags = set(cell.metadata.get("tags", []))
        if cell.execution_count != count:
            yield f"code cell {count} was never run, or not in its turn. Run: python run.py refresh"
        if (cell in exempt) != bool(tags & _REASONS):
            yield f"code cell {count} needs nbval-ignore-output with one of {sorted(_REASONS)}, or neither"
        escapes = {tag for tag in tags if "nbval" in tag or "raises" in tag} - {"nbval-ignore-output"}
        if escapes or re.search("NBVAL_|PYTEST_VALIDATE", cell.source):
            yield f"code cell {count} escapes nbval by other means than the tag nbval-ignore-output"
        for output in cell.outputs:
            data = output.get("data", {})
            if output.output_type == "error" or output.get("name") == "stderr":
                yield f"code cell {count} shows an error or a warning"
            alt, _, rest = data.get("text/plain", "").partition("\n")
            if not alt.startswith("Figure: "):
                if any(kind.startswith("image/") for kind in data):
                    yield f"code cell {count} has a picture that nbval cannot compare. Use nnlib.plots"
            elif len(alt) < 50 or alt[8:] in rest or "title: ''" in rest:
                yield f"code cell {count} has a figure without a title, or without alt text of its own"
            elif set(data) != {"text/plain", "image/png"}:
                yield f"code cell {count} must store its figure as a PNG. Run: python run.py refresh"
