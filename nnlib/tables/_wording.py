"""Phrases for notes and errors, which stay short however large the file is."""

from collections.abc import Iterable, Sequence


def quoted(text: str) -> str:
    return repr(text if len(text) <= 40 else text[:37] + "...")


def _joined(items: Sequence[str], most: int) -> str:
    if len(items) > most:
        items = [*items[:most], f"{len(items) - most} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def listed(values: Iterable[object], most: int = 8) -> str:
    return _joined([quoted(str(value)) for value in values], most)


def on_lines(numbers: Iterable[int]) -> str:
    items = [str(number) for number in numbers]
    return ("line " if len(items) == 1 else "lines ") + _joined(items, 5)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" + ("" if count == 1 else "s")
