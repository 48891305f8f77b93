"""Ties the numbers in a lesson's prose to its outputs. docs/reproducibility.md gives the rules."""

import ast
import re
from collections.abc import Iterator

from nbformat import NotebookNode

_NUMBER = r"(?<![\w.])-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:e-?\d+)?"
_QUOTE = re.compile(rf"{_NUMBER}(?: of {_NUMBER}(?!\d|%|\.\d)|%)?")
_NOT_PROSE = re.compile(r"```.*?```|`[^`]*`|\]\([^)]*\)", re.DOTALL)


def _printed(cell: NotebookNode) -> str:
    """What a code cell showed. Of a figure, only the text drawn in it: the rest is prose or a summary."""
    if "nbval-ignore-output" in cell.metadata.get("tags", []):
        return ""
    texts = [output.get("text") or output.get("data", {}).get("text/plain", "") for output in cell.outputs]
    return "\n".join(
        "\n".join(re.findall(r"^  text: .*", text, re.MULTILINE)) if text.startswith("Figure: ") else text
        for text in texts
    )


def _code_and_captions(source: str) -> tuple[str, str]:
    """The numbers written in the code, and the fixed words of its figures' titles and alt texts."""
    tree = ast.parse(source)
    keywords = [node for node in ast.walk(tree) if isinstance(node, ast.keyword)]
    captions = [part for node in keywords if node.arg in ("title", "alt") for part in ast.walk(node)]
    constants = [node for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    words = [node.value for node in constants if node in captions and isinstance(node.value, str)]
    numbers = [str(node.value) for node in constants if isinstance(node.value, int | float)]
    numbers += [f"-{number}" for number in numbers if f"-{number}" in source]
    return " ".join(numbers), " ".join(word for word in words if not re.fullmatch(r",?\.\d[f%]", word))


def _value(number: str) -> float:
    return float(number.replace(",", "").rstrip("%")) / (100 if number.endswith("%") else 1)


def _shown(quote: str, output: str) -> bool:
    """Whether the output holds this count, or a number that rounds to this one."""
    found = _QUOTE.findall(output)
    if " of " in quote:
        return quote.replace(",", "") in [number.replace(",", "") for number in found]
    decimals = len(quote.rstrip("%").partition(".")[2]) + 2 * quote.endswith("%")
    numbers = [number for item in found for number in item.split(" of ")]
    # A whole number must be there exactly, or any share near 100% would pass for a count of 1.
    reach = 0.5 * 10**-decimals if decimals else 0
    return any(abs(_value(number) - _value(quote)) <= reach + 1e-12 for number in numbers)


def loose_quotes(notebook: NotebookNode) -> Iterator[str]:
    """A complaint for each number in the prose that no output bears out."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    anywhere = "\n".join(f"{_printed(cell)}\n{_code_and_captions(cell.source)[0]}" for cell in code)
    latest = ""
    for cell in notebook.cells:
        if "exercise" in cell.metadata or cell.get("id") == "worked-answers":
            continue
        if cell.cell_type == "code":
            latest, prose = _printed(cell) or latest, _code_and_captions(cell.source)[1]
        else:
            prose = _NOT_PROSE.sub("", cell.source).replace("−", "-")
        start = " ".join(cell.source.split())[:50]
        for quote in _QUOTE.findall(" ".join(re.findall(r"\*\*(.+?)\*\*", prose, re.DOTALL))):
            if latest and not _shown(quote, latest):
                yield f"**{quote}** is not in the output before the cell {start!r}"
        for quote in _QUOTE.findall(prose):
            is_result = re.search(r"\.|%| of ", quote)
            if is_result and quote not in cell.metadata.get("given", []) and not _shown(quote, anywhere):
                yield f"{quote} is in no output or code, and is not listed as given, in the cell {start!r}"
