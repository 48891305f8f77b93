"""Record what a release offers, for tests/released: `python tools/record_release.py`.

Run it with the release checked out and installed, and keep what it prints as tests/released/COMMIT.json.
"""

import inspect
import json
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import nnlib


def public_names() -> Iterator[tuple[str, Any]]:
    """Each name in an `__all__`, and each public member that our classes define, under its full name."""
    folder = Path(nnlib.__file__).parent
    files = [path for path in sorted(folder.iterdir()) if path.name[0] not in "_."]
    for module in map(import_module, ["nnlib", *(f"nnlib.{path.stem}" for path in files)]):
        for name in getattr(module, "__all__", []):
            yield f"{module.__name__}:{name}", (thing := getattr(module, name))
            for member, value in inspect.getmembers(thing) if inspect.isclass(thing) else []:
                is_ours = (getattr(value, "__module__", None) or "").startswith("nnlib")
                if is_ours and not member.startswith("_"):
                    yield f"{module.__name__}:{name}.{member}", value


def parameters(thing: Any) -> list[list[str]]:
    """Each parameter's name, kind and default."""
    listed = inspect.signature(thing).parameters.values() if callable(thing) else []
    return [
        [each.name, each.kind.name, "" if each.default is each.empty else repr(each.default)]
        for each in listed
    ]


def shown(outputs: list[Any]) -> str:
    return "".join("".join(each.get("text") or each["data"].get("text/plain", "")) for each in outputs)


def code_cells(path: Path) -> list[list[str | None]]:
    """Each cell's source, and its text output, or None where that is not compared."""
    cells = [cell for cell in json.loads(path.read_bytes())["cells"] if cell["cell_type"] == "code"]
    return [
        [
            "".join(cell["source"]),
            None if "nbval-ignore-output" in cell["metadata"].get("tags", []) else shown(cell["outputs"]),
        ]
        for cell in cells
    ]


if __name__ == "__main__":
    lessons = sorted(Path(nnlib.__file__).parents[1].glob("notebooks/*.ipynb"))
    names = {name: parameters(thing) for name, thing in public_names()}
    print(
        json.dumps(
            {"version": 1, "names": names, "lessons": {path.stem: code_cells(path) for path in lessons}},
            indent=0,
        )
    )
