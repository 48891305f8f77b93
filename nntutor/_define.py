"""What an exercise is made of."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from textwrap import dedent
from typing import Any, NamedTuple, Self

import numpy as np

from nntutor._course import the_course

Function = Callable[..., Any]


def _as_text(code: str | Function | Sequence[str | Function]) -> str:
    if isinstance(code, Sequence) and not isinstance(code, str):
        return "\n\n\n".join(map(_as_text, code))
    return dedent(code if isinstance(code, str) else inspect.getsource(code)).strip()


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
    places : int
        How many times `old` stands in the solution. All of them are changed.
    """

    old: str
    new: str
    explanation: str
    places: int = 1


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
    """A lesson's closing challenge: its worked answer and, if it has one right result, that result.

    Parameters
    ----------
    name : str
        Such as ``"backprop.challenge"``.
    solution : str
        Code that runs after the lesson's last cell.
    reasoning : str
        What its result shows.
    answer : any, optional
        The value that `check` accepts. The solution ends by putting it in `my_answer`.
    tolerance, hint : float, str
        How far a number may be from `answer`, and the one hint.
    """

    name: str
    solution: str
    reasoning: str
    answer: Any = None
    tolerance: float = 1e-7
    hint: str = "Keep to the lesson's rows, seeds and settings, apart from what the challenge changes."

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
    solution : function or str
        A function with a docstring, or its source. Only the source is kept, so it may use no other names than
        those that the course provides, such as `np`, and those of `uses` and `given`.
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
    given : list of function, or str
        The helpers that the lesson hands out and the solution needs.
    probe : function, optional
        Called as ``probe(answer, *case)`` to get plain values to compare, where the answer is a class or
        returns objects.
    """

    solution: Any
    cases: Sequence[tuple[Any, ...]]
    mistakes: Sequence[Mistake] = ()
    random_case: Callable[[np.random.Generator], tuple[Any, ...]] | None = None
    mend: bool = False
    uses: Sequence[str] = ()
    given: Any = ""
    probe: Function | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.solution, self.given = _as_text(self.solution), _as_text(self.given)

    @cached_property
    def definition(self) -> ast.FunctionDef | ast.ClassDef:
        """The solution's function or class, parsed."""
        statements = ast.parse(self.solution).body
        if not statements or not isinstance(statements[-1], ast.FunctionDef | ast.ClassDef):
            raise ValueError("the solution must be a function, or the source of a function")
        return statements[-1]

    @property
    def my_name(self) -> str:
        """What the stub calls the learner's function: `my_forward`, for `forward`."""
        return ("My" if isinstance(self.definition, ast.ClassDef) else "my_") + self.definition.name

    @property
    def to_do(self) -> str:
        """What a learner is told who has not begun."""
        return "Find the fault and mend it" if self.mend else "Put your code in place of the three dots"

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
        from nntutor._catalogue import find_coding

        earlier = {used.definition.name: used.function() for used in map(find_coding, self.uses)}
        names = {**the_course().provided, **earlier, **names}
        exec(f"{self.given}\n{self.source(mistake)}", names)
        return names[self.definition.name]


Definition = Coding | Prediction | Challenge
