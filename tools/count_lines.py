"""Count nnlib's lines of code, without blanks, comments or docstrings: `python -m tools.count_lines`."""

import ast
from collections import Counter
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent / "nnlib"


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
    for path in sorted(PACKAGE.rglob("*.py")):
        part = "*.py" if path.parent == PACKAGE else path.relative_to(PACKAGE).parts[0]
        counts[part] += code_lines(path.read_text(encoding="utf-8"))
    for part, count in [*counts.items(), ("all", counts.total())]:
        print(f"{part:12}{count:6,}")
