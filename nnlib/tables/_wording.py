"""Phrases for notes and errors, which stay short however large the file is."""

from collections.abc import Callable, Collection, Iterable


def quoted(text: str) -> str:
    return repr(text if len(text) <= 40 else text[:37] + "...")


def listed(values: Iterable[object], most: int = 8, show: Callable[[str], str] = quoted) -> str:
    items = [show(str(value)) for value in values]
    if len(items) > most:
        items[most:] = [f"{len(items) - most} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def on_lines(numbers: Collection[int]) -> str:
    return ("line " if len(numbers) == 1 else "lines ") + listed(numbers, 5, show=str)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" + ("" if count == 1 else "s")


def brief(names: Iterable[object]) -> list[str]:
    """Shorten the names of columns or classes to 24 characters, so that they fit in a picture.

    Parameters
    ----------
    names : list
        Words or numbers.

    Examples
    --------
    >>> brief(["age", "How many hours a week do you cook?"])
    ['age', 'How many hours…you cook?']
    """
    return [name if len(name) <= 24 else f"{name[:14]}…{name[-9:]}" for name in map(str, names)]
