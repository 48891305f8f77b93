"""What runs under an exercise's name: the learner's latest right answer, or else the worked one."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

import numpy as np

from nntutor._catalogue import find_coding
from nntutor._define import Coding, Function
from nntutor._folder import file_of, lessons_folder, read_answer
from nntutor._source import Source, compiled


class CallsItself(Exception):
    """An answer calls the function that it is to become."""


sources: dict[str, Source] = {}  # the learner's answers that are known to pass
unsaved: set[str] = set()  # those of them that are in no file
in_use: dict[str, Function] = {}
on_trial: list[str] = []
loading: list[str] = []
_loaded: dict[str, tuple[Source, Function]] = {}
_failed: set[str] = set()


@contextmanager
def listed_in(names: list[str], name: str) -> Iterator[None]:
    names.append(name)
    try:
        yield
    finally:
        names.pop()


def forget(name: str) -> None:
    """Drop what is held in memory for an exercise, as a restart would."""
    for held in sources, in_use, _loaded:
        held.pop(name, None)
    unsaved.discard(name)


def names_of(source: Source, file: str = "") -> dict[str, Any]:
    """Run an answer's source, and give the names that it defines."""
    names = {"__name__": "__main__", "np": np, "use": latest} | source.loose
    with listed_in(loading, file):
        exec(compiled(source.text, file), names)
    return names


def main_name(exercise: Coding, names: Any) -> str:
    """Of the names that an answer defines, the one that the lessons call."""
    adapted = f"adapted_{exercise.definition.name}"
    return adapted if adapted in names else exercise.my_name


def _own(exercise: Coding) -> Function | None:
    name = exercise.name
    if name in _failed:
        if name not in unsaved and not read_answer(name):  # The learner has put the file aside, to go on.
            sources.pop(name, None)
        _failed.remove(name)
    if name not in sources:
        return None
    if name not in _loaded or _loaded[name][0] is not sources[name]:
        folder = None if name in unsaved else lessons_folder()
        names = names_of(sources[name], str(folder / file_of(name)) if folder else "")
        _loaded[name] = sources[name], names[main_name(exercise, names)]
    return _loaded[name][1]


def _way_on(name: str) -> str:
    aside = (
        "restart Python" if name in unsaved else f"rename {file_of(name).as_posix()} and run this cell again"
    )
    return (
        f"This arose in your answer to {name}, which passed its check on other inputs. If it was called "
        f"rightly, mend it and check it again. To go on with the worked one instead, {aside}."
    )


def latest(name: str) -> Function:
    """The function that at each call runs the learner's latest right answer, or else the worked one."""
    if name in in_use:
        return in_use[name]
    exercise = find_coding(name)
    worked = exercise.function(
        None, **{find_coding(used).definition.name: latest(used) for used in exercise.uses}
    )

    @wraps(worked, updated=())
    def function(*arguments: Any, **keywords: Any) -> Any:
        if name in on_trial:
            raise CallsItself(
                f"`{exercise.definition.name}` stands for your answer to this very exercise, so you cannot "
                f"check it or call it. Write your own code in `{exercise.my_name}`, and check that."
            )
        if (own := _own(exercise)) is None:
            return worked(*arguments, **keywords)
        try:
            return own(*arguments, **keywords)
        except Exception as error:
            if not any(note.startswith("This arose in") for note in getattr(error, "__notes__", [])):
                error.add_note(_way_on(name))
                _failed.add(name)
            raise

    vars(function)["exercise"], in_use[name] = name, function
    return function
