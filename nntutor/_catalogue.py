"""Finding an exercise, the course's or a registered one."""

from __future__ import annotations

import runpy
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from nntutor._course import the_course
from nntutor._define import Coding, Definition, Function

registered: dict[str, Definition] = {}


@cache
def _lessons_in(folder: Path) -> dict[str, list[Definition]]:
    files = sorted(folder.glob("[0-9]*.py"))
    return {path.stem: runpy.run_path(str(path), run_name=path.stem)["EXERCISES"] for path in files}


def catalogue() -> dict[str, list[Definition]]:
    """The course's exercises and challenges, lesson by lesson.

    Returns
    -------
    dict
        For each lesson in order, such as ``"03_backprop"``, a list of what it defines.

    Examples
    --------
    >>> list(catalogue())[:2]
    ['00_classifiers', '01_scaling']
    """
    return _lessons_in(the_course().lessons)


def every_exercise() -> dict[str, Definition]:
    return {exercise.name: exercise for lesson in catalogue().values() for exercise in lesson} | registered


def find(name: str) -> Definition:
    """The definition of an exercise, the course's or a registered one.

    Parameters
    ----------
    name : str
        Such as ``"scaling.min_max"``. A mistyped one raises `ValueError`, which names the nearest.

    Examples
    --------
    >>> find("scaling.min_max").solution.splitlines()[0]
    'def min_max(train, test):'
    """
    exercises = every_exercise()
    if not isinstance(name, str):
        raise ValueError('the name of the exercise comes first, in quotes: check("scaling.min_max", answer).')
    if name in exercises:
        return exercises[name]
    spellings = {spelling: known for known in exercises for spelling in (known.partition(".")[2], known)}
    near = get_close_matches(name.strip().lower(), spellings, n=1)
    cure = f"Did you mean {spellings[near[0]]!r}?" if near else f"Choose from {', '.join(exercises)}."
    raise ValueError(f"there is no exercise called {name!r}. {cure}")


def find_coding(name: str) -> Coding:
    exercise = find(name)
    if not isinstance(exercise, Coding):
        raise ValueError(f"{name!r} does not ask for a function, so there is none to use.")
    return exercise


def worked(name: str) -> Function:
    """An exercise's worked function, for a solution in another file to call. It is looked up when called.

    Parameters
    ----------
    name : str
        The exercise, which the caller also lists in its `uses`.

    Examples
    --------
    >>> worked("neuron.sigmoid_slope")(np.array([0.0]))
    array([0.25])
    """
    return lambda *arguments, **keywords: find_coding(name).function()(*arguments, **keywords)
