"""A notebook as text without pictures, for `git diff`: `python tools/notebook_text.py NOTEBOOK`."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any


def lines(notebook: dict[str, Any]) -> Iterator[str]:
    for cell in notebook["cells"]:
        yield f"\n### {cell['cell_type']} {json.dumps(cell['metadata']) if cell['metadata'] else ''}".rstrip()
        yield "".join(cell["source"])
        for output in cell.get("outputs", []):
            text = output.get("text") or output.get("data", {}).get("text/plain") or output.get("evalue", "")
            yield from (f"> {line}" for line in "".join(text).splitlines())


if __name__ == "__main__":
    sys.stdout.buffer.write("\n".join([*lines(json.loads(Path(sys.argv[1]).read_bytes())), ""]).encode())
