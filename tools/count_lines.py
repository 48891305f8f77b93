"""Count the lines of code, without blanks, comments or docstrings: `python -m tools.count_lines`."""

import ast
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def code_lines(source: str) -> int:
    docstrings = {
        number
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str)
        for number in range(node.lineno, (node.end_lineno or 0) + 1)
    }
    lines = [line.strip() for number, line in enumerate(source.splitlines(), 1) if number not in docstrings]
    return sum(bool(line) and not line.startswith("#") for line in lines)


if __name__ == "__main__":
    counts: Counter[str] = Counter()
    for package in "nnlib", "nntutor", "nnteach":
        for path in sorted((ROOT / package).rglob("*.py")):
            lines = code_lines(path.read_text(encoding="utf-8"))
            counts[package] += lines
            if package == "nnlib":
                counts["  *.py" if path.parent.name == package else f"  {path.parent.name}"] += lines
    counts["all"] = counts["nnlib"] + counts["nntutor"] + counts["nnteach"]
    for part, count in counts.items():
        print(f"{part:14}{count:6,}")
