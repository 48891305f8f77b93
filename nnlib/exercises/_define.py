"""What an exercise is made of, and where the course's exercises are found."""

from __future__ import annotations

import ast
import runpy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache, cached_property
from textwrap import dedent
from typing import Any, NamedTuple, Self

import numpy as np

import nnlib
from nnlib._files import bundled

Function = Callable[..., Any]


class Mistake(NamedTuple):
    """A wrong answer that learners give, written as a change to the solution.

    Parameters
    ----------
    old : str
        Text that stands in the solution.
    new : str
        The text that takes its place.
    explanation : str
        What to tell a learner whose function behaves like that one, however it is written.
    """

    old: str
    new: str
    explanation: str


class Case(tuple[Any, ...]):
    """The arguments for one trial of an answer: a tuple that can say what is particular about it.

    Parameters
    ----------
    *arguments : any
        What the function is called with.
    about : str or list of str
        A few words for each particularity. A verdict names those that the failing cases share.

    Examples
    --------
    >>> Case([3, 3], about="a constant column").about
    ('a constant column',)
    """

    about: tuple[str, ...]

    def __new__(cls, *arguments: Any, about: str | Sequence[str] = ()) -> Self:
        case = super().__new__(cls, arguments)
        case.about = (about,) if isinstance(about, str) else tuple(about)
        return case

    def __getnewargs__(self) -> tuple[Any, ...]:
        return tuple(self)


@dataclass(kw_only=True, eq=False)
class Challenge:
    """The worked answer to a lesson's closing challenge, which `solution` shows and `check` does not judge.

    Parameters
    ----------
    name : str
        Such as ``"backprop.challenge"``.
    solution : str
        Code that runs after the lesson's last cell.
    reasoning : str
        What its result shows.
    """

    name: str
    solution: str
    reasoning: str

    def __post_init__(self) -> None:
        self.solution = dedent(self.solution).strip()


@dataclass(kw_only=True, eq=False)
class Exercise:
    name: str
    title: str
    task: str
    hints: Sequence[str]
    reasoning: str
    tolerance: float = 1e-7
    needs: Sequence[str] = ()

    def __post_init__(self) -> None:
        self.task = dedent(self.task).strip()


@dataclass(kw_only=True, eq=False)
class Prediction(Exercise):
    """An exercise in which the learner names a value.

    Parameters
    ----------
    name, title, task, hints, reasoning, tolerance, needs
        As in `Coding`.
    answer : function
        Takes nothing and works the value out, so that it cannot drift from what the code does.
    mistakes : dict
        For each tempting value, why it is not the answer. If the answer is a word, give every other choice.
    """

    answer: Callable[[], Any]
    mistakes: Mapping[Any, str] = field(default_factory=dict)

    @property
    def solution(self) -> str:
        """The worked answer, as a line of code."""
        with np.printoptions(legacy="1.25"):  # 0.5, not np.float64(0.5)
            return f"my_answer = {self.answer()!r}"

    @property
    def stub(self) -> str:
        """The cell that the learner fills in."""
        return f'my_answer = ...\n\ncheck("{self.name}", my_answer)'


@dataclass(kw_only=True, eq=False)
class Coding(Exercise):
    """An exercise in which the learner writes a function.

    Parameters
    ----------
    name : str
        A topic and a word, such as ``"scaling.min_max"``.
    title : str
        The words after "Your turn:".
    task : str
        What to do, in Markdown.
    hints : list of str
        From gentle to strong.
    reasoning : str
        Why the answer is right. It is shown with a right answer and with the solution.
    tolerance : float
        How far, relatively and absolutely, a number may be from the solution's.
    needs : list of str
        The packages that it imports beyond numpy, such as ``"sklearn"``.
    solution : str
        The source of a function with a docstring. It may use `np`, `nnlib`, `sigmoid` and `sigmoid_slope`.
    cases : list of tuple or Case
        The arguments to try, the smallest first.
    mistakes : list of Mistake
        The wrong answers that have an explanation of their own.
    random_case : function, optional
        Takes a `numpy.random.Generator` and returns one more case.
    mend : bool
        Start the learner from the solution with the first mistake in it.
    uses : list of str
        The names of earlier exercises whose functions the solution calls.
    given : str
        The source of helpers that the lesson hands out and the solution needs.
    probe : function, optional
        Called as ``probe(answer, *case)`` to get plain values to compare, where the answer is a class or
        returns objects.
    """

    solution: str
    cases: Sequence[tuple[Any, ...]]
    mistakes: Sequence[Mistake] = ()
    random_case: Callable[[np.random.Generator], tuple[Any, ...]] | None = None
    mend: bool = False
    uses: Sequence[str] = ()
    given: str = ""
    probe: Function | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.solution, self.given = dedent(self.solution).strip(), dedent(self.given).strip()

    @cached_property
    def definition(self) -> ast.FunctionDef | ast.ClassDef:
        """The solution's function or class, parsed."""
        statements = ast.parse(self.solution).body
        if not statements or not isinstance(statements[-1], ast.FunctionDef | ast.ClassDef):
            raise ValueError("the solution must be the source of a function, starting with `def`")
        return statements[-1]

    @property
    def my_name(self) -> str:
        """What the stub calls the learner's function: `my_forward`, for `forward`."""
        return ("My" if isinstance(self.definition, ast.ClassDef) else "my_") + self.definition.name

    @property
    def stub(self) -> str:
        """The cell that the learner fills in."""
        lines, whole = self.solution.splitlines(), self.definition
        functions = [whole] if isinstance(whole, ast.FunctionDef) else whole.body
        for function in [node for node in reversed(functions) if isinstance(node, ast.FunctionDef)]:
            first = function.body[0]
            start = first.end_lineno if ast.get_docstring(function) else first.lineno - 1
            lines[start : function.end_lineno] = [" " * first.col_offset + "..."]
        source = self.source(self.mistakes[0]) if self.mend else "\n".join(lines[whole.lineno - 1 :])
        source = source.replace(f" {whole.name}", f" {self.my_name}", 1)
        return f'{source}\n\n\ncheck("{self.name}", {self.my_name})'

    def source(self, mistake: Mistake | None = None) -> str:
        """The solution's source.

        Parameters
        ----------
        mistake : Mistake, optional
            One to put into it.
        """
        return self.solution.replace(mistake.old, mistake.new) if mistake else self.solution

    def function(self, mistake: Mistake | None = None, **names: Any) -> Function:
        """The worked function.

        Parameters
        ----------
        mistake : Mistake, optional
            One to put into it.
        **names : any
            Values for the names that it uses, in place of the worked ones.
        """
        names = provided_for(self) | names
        exec(f"{self.given}\n{self.source(mistake)}", names)
        return names[self.definition.name]


def provided_for(exercise: Coding) -> dict[str, Any]:
    """What a solution may use without defining it, apart from its `given`."""
    earlier = {used.definition.name: used.function() for used in map(find_coding, exercise.uses)}
    always = {"np": np, "nnlib": nnlib, "sigmoid": nnlib.sigmoid, "sigmoid_slope": nnlib.sigmoid_slope}
    return always | earlier


Definition = Coding | Prediction | Challenge
registered: dict[str, Definition] = {}


@cache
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
    files = sorted((bundled("notebooks") / "exercises").glob("[0-9]*.py"))
    return {path.stem: runpy.run_path(str(path), run_name=path.stem)["EXERCISES"] for path in files}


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
