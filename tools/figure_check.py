"""Figures in stored notebooks: which forms are kept, and what a failed comparison shows."""

from base64 import b64decode
from collections.abc import Iterable, Iterator
from io import BytesIO
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.image import imread


def figures(outputs: Iterable[Any]) -> Iterator[dict[str, str]]:
    """The forms of each figure from `nnlib.plots` among a cell's outputs."""
    for output in outputs:
        if output.get("data", {}).get("text/plain", "").startswith("Figure: "):
            yield output["data"]


def drop_html(outputs: Iterable[Any]) -> None:
    """A live figure is HTML too, for its alt text. Viewers of a stored one all show its PNG, and not that."""
    for forms in figures(outputs):
        forms.pop("text/html", None)


def side_by_side(stored: Iterable[Any], new: Iterable[Any], path: Path) -> bool:
    """Write each figure that has changed beside its stored picture. Returns whether there was one."""
    pairs = zip(figures(stored), figures(new))
    changed = [pair for pair in pairs if pair[0]["text/plain"] != pair[1]["text/plain"]]
    if not changed:
        return False
    sheet = Figure(figsize=(16, 5.5 * len(changed)), layout="constrained")
    for axes, pair in zip(sheet.subplots(len(changed), 2, squeeze=False), changed):
        for ax, forms, title in zip(axes, pair, ["stored", "new"]):
            ax.set_title(title)
            ax.set_axis_off()
            if "image/png" in forms:
                ax.imshow(imread(BytesIO(b64decode(forms["image/png"]))))
    path.parent.mkdir(parents=True, exist_ok=True)
    sheet.savefig(path)
    return True
