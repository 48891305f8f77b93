"""Where a learner is in the course."""

from __future__ import annotations

from pathlib import Path

from nntutor._catalogue import catalogue
from nntutor._define import Challenge
from nntutor._folder import records
from nntutor._notes import Code, Note

_MARKS = {"right": "✓", "tried": "✗", "untouched": "○"}


class Progress(Note):
    """What `progress` found.

    Attributes
    ----------
    states : dict
        For each exercise's name, "right", "tried" or "untouched".
    last_lesson : str or None
        The file of the lesson in which an answer was last checked, such as ``"03_backprop.ipynb"``.
    way_on : str
        One sentence on where to go on.
    """

    def __init__(self, states: dict[str, str], lessons: dict[str, list[str]], last: str | None) -> None:
        self.states, self.last_lesson = states, last
        rows = []
        for lesson, names in lessons.items():
            marked = [f"{_MARKS[states[name]]} {name.partition('.')[2]}" for name in names]
            for start in range(0, len(marked), 3):
                label = "" if start else lesson.removesuffix(".ipynb")
                rows.append(f"{label:22}{'  '.join(marked[start : start + 3])}")
        to_do = [(lesson, name) for lesson in lessons for name in lessons[lesson] if states[name] != "right"]
        ahead = [place for place in to_do if place[0] >= (last or "")] or to_do
        self.way_on = "Every exercise is right."
        if ahead:
            self.way_on = "Go on in {}, with `{}`.".format(*ahead[0])
        counts = [f"{mark} {list(states.values()).count(state)} {state}" for state, mark in _MARKS.items()]
        super().__init__("Your progress", [Code("\n".join(rows)), ", ".join(counts) + ".", self.way_on])


def progress(folder: str | Path | None = None) -> Progress:
    """Show each lesson's exercises as right, tried or untouched, and where to go on.

    Parameters
    ----------
    folder : str or Path, optional
        A learner's copy of the lessons. By default, the one that you are working in.

    Returns
    -------
    Progress
        Shows itself, and has `states`, `last_lesson` and `way_on`.
    """
    if folder is not None and not Path(folder).is_dir():
        raise ValueError(f"there is no folder called {str(folder)!r}. Give the one that holds your lessons.")
    lessons = {
        f"{lesson}.ipynb": [exercise.name for exercise in exercises if not isinstance(exercise, Challenge)]
        for lesson, exercises in catalogue().items()
    }
    homes = {name: lesson for lesson, names in lessons.items() for name in names}
    states, last = dict.fromkeys(homes, "untouched"), None
    for record in records(None if folder is None else Path(folder)):
        if (name := record["exercise"]) in homes:
            last = homes[name]
            states[name] = "right" if record["status"] == "correct" or states[name] == "right" else "tried"
    return Progress(states, lessons, last)
