"""What a course tells the tutor about itself."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True, eq=False)
class Course:
    """A course, for `teach`.

    Parameters
    ----------
    module : str
        The module that calls `teach`, and from which learners import `check` and `use`.
    lessons : Path
        A folder with a file for each lesson, such as ``01_scaling.py``, that defines a list `EXERCISES`.
        Nothing is saved for a notebook in the folder above it, since those are the course's originals.
    provided : dict
        The names that a solution may use without defining them.
    variable : str
        The environment variable that names another folder for the answers, or is ``off``.
    always_exported : tuple of str
        The beginnings of the names of exercises that `export` writes even as stand-ins.
    companions : dict
        For a topic, a file of the lesson's own code that `export` writes after that topic's answers.
    for_export : function
        Takes the source of an answer, and returns it with what it needs of `provided` defined.
    """

    module: str
    lessons: Path
    provided: Mapping[str, Any] = field(default_factory=dict)
    variable: str = "NNTUTOR_ANSWERS"
    always_exported: tuple[str, ...] = ()
    companions: Mapping[str, Path] = field(default_factory=dict)
    for_export: Callable[[str], str] = str


_taught: list[Course] = []


def teach(course: Course) -> None:
    """Make `check`, `use` and the others serve a course.

    Parameters
    ----------
    course : Course
        It takes the place of any earlier one.
    """
    _taught[:] = [course]


def the_course() -> Course:
    if not _taught:
        raise ValueError("no course is being taught. Import `check` from your course's own module.")
    return _taught[0]
