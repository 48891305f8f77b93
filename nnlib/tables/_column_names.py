"""Naming columns, and finding the one that a name or a position means."""

import re
from functools import lru_cache

from nnlib.tables._cells import fold, tidy
from nnlib.tables._wording import listed


@lru_cache(2**14)
def name_key(name: str) -> str:
    """What 'Body mass' and 'body_mass' have in common."""
    return re.sub(r"[ _.-]", "", fold(name))


def position_in(name: str) -> int | None:
    """The position that a made-up name, such as 'column 3', stands for."""
    match = re.fullmatch(r"column (\d+)", name)
    return int(match[1]) if match else None


def column_names(header: list[str], notes: list[str]) -> list[str]:
    """Give every column a name of its own."""
    given = [tidy(cell) or f"column {position}" for position, cell in enumerate(header)]
    names, taken = given.copy(), set()
    # A column really called "column 0" has the first claim to that name.
    for position in sorted(range(len(given)), key=lambda position: not header[position]):
        copy = 1
        while names[position] in taken or copy > 1 and names[position] in given:
            names[position] = f"{given[position]} ({(copy := copy + 1)})"
        taken.add(names[position])
    if renamed := [name for name, old in zip(names, given) if name != old]:
        notes.append(f"The header uses a name more than once, so the repeats are called {listed(renamed)}.")
    return names


def match_name(names: list[str], wanted: str) -> str | None:
    if tidy(wanted) in names:
        return tidy(wanted)
    alike = [name for name in names if name_key(name) == name_key(wanted)]
    if len(alike) > 1:
        raise ValueError(f"{wanted!r} could mean {listed(alike)}. Spell it exactly as the file does.")
    return alike[0] if alike else None


def find(names: list[str], wanted: str | int, argument: str) -> str:
    """The column, or the sheet, that an argument of `read_table` asks for."""
    count, by_name = len(names), isinstance(wanted, str)
    if isinstance(wanted, str) and (found := match_name(names, wanted)):
        return found
    if not isinstance(wanted, str) and -count <= wanted < count:
        return names[wanted]
    garbled = by_name and argument != "sheet" and not "".join(names).isascii()
    raise ValueError(
        f"{argument}={wanted!r} is not a {'sheet' if argument == 'sheet' else 'column'} of this file, which "
        f"has {listed(names, 100)}. Give one of these names, or a position from 0 to {count - 1}."
        + (" If the first row has names, pass header=True." if by_name and position_in(names[-1]) else "")
        + (" If they look garbled, name the encoding; for Chinese, pass encoding='gbk'." if garbled else "")
    )
