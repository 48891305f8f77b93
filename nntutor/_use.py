"""Saving a right answer as a file, and taking such files up for the lessons to run."""

import re
from typing import Any

from nntutor import _folder
from nntutor._catalogue import every_exercise, find_coding
from nntutor._examine import reason_to_refuse
from nntutor._notes import listed
from nntutor._running import latest, loading, sources, unsaved
from nntutor._source import Source
from nntutor._worker import ask


def keep(name: str, source: Source) -> list[str]:
    """Put a right answer to use, and save it. Returns what to tell the learner, if it cannot be saved."""
    sources[name], cautions = Source(source.text, source.loose), _folder.log(name, "correct")
    unsaved.add(name)
    if (folder := _folder.lessons_folder()) is None:
        return []
    if source.loose:
        reason = (
            f"{listed(list(source.loose), '`')} cannot be written down as code. Make it with one `=`, or "
            "pass it in"
        )
        reason = (
            "its code cannot be read. Write it with `def`, in a cell" if "answer" in source.loose else reason
        )
        return [f"Your function runs here until Python restarts, but it cannot be saved: {reason}."]
    try:
        _folder.write_answer(folder, name, source.text)
        sources[name] = Source(_folder.read_answer(name))
    except OSError as error:
        return [_folder.not_saved(error)]
    unsaved.discard(name)
    return cautions


def linked_from(text: str) -> list[str]:
    """The exercises whose functions an answer calls."""
    return [name for name in re.findall(r"""\buse\(["'](.*?)["']\)""", text) if name in every_exercise()]


def take_up(name: str, met: set[str]) -> list[str]:
    """Read an answer's file afresh, and the files that it calls on. Returns why any of them cannot run."""
    if name in met:
        return []
    met.add(name)
    file, faults = _folder.file_of(name).as_posix(), []
    try:
        text = sources[name].text if name in unsaved else _folder.read_answer(name)
    except (OSError, UnicodeError) as error:
        text, faults = "", [f"Your answer to {name} cannot be read: {error}."]
    for other in [*find_coding(name).uses, *linked_from(text)]:
        faults += take_up(other, met)
    if name not in sources or sources[name].text != text:
        sources.pop(name, None)
        if text:
            said, stopped = ask(reason_to_refuse, name, Source(text))
            if reason := stopped or said[0]:
                return [*faults, f"{file} no longer passes, so mend it or check your answer again: {reason}"]
            sources[name] = Source(text)
    return faults


def use(*names: str) -> Any:
    """Get your own functions, with the worked ones standing in until yours are right.

    Prints one line that says which is which.

    Parameters
    ----------
    *names : str
        The names of exercises that ask for a function.

    Returns
    -------
    function, or a tuple of functions for several names
        At each call it runs your latest right answer, from this lesson or an earlier one.

    Examples
    --------
    >>> sigmoid_slope = use("neuron.sigmoid_slope")  # doctest: +ELLIPSIS
    Using ... sigmoid_slope...
    >>> sigmoid_slope(np.array([0.0]))
    array([0.25])
    """
    if not names:
        raise ValueError('name the exercise whose function you want: use("backprop.forward").')
    functions = tuple(map(latest, names))
    if not loading:
        print(*_whose(names))
    return functions[0] if len(functions) == 1 else functions


def _whose(names: tuple[str, ...]) -> list[str]:
    met: set[str] = set()
    faults = [fault for name in names for fault in take_up(name, met)]
    if strays := sorted({stray for name in names for stray in _folder.strays(name)}):
        faults.append(
            f"{listed(strays)} looks like a sync tool's copy, which is not read. If it holds your work, "
            "give it the original's name."
        )
    last = {record["exercise"]: record["status"] for record in _folder.records()}
    earlier = {
        name: " (an earlier try: your latest was wrong)" for name in names if last.get(name) == "incorrect"
    }
    own = [latest(name).__name__ + earlier.get(name, "") for name in names if name in sources]
    worked = [latest(name).__name__ for name in names if name not in sources]
    parts = [f"Using your own {', '.join(own)}."] if own else []
    until = "" if faults else " until your own passes its check"
    return parts + [f"Using the worked {', '.join(worked)}{until}."] * bool(worked) + faults
