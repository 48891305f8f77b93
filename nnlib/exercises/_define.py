"""What an exercise is made of. `python run.py refresh` writes its cells into the lesson from this."""

import ast
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from importlib.util import module_from_spec, spec_from_file_location
from textwrap import dedent
from typing import Any, NamedTuple

import numpy as np

import nnlib
from nnlib._files import bundled


class Mistake(NamedTuple):
    """The solution with the text `old` replaced by `new`, and what a learner who writes that should hear."""

    old: str
    new: str
    explanation: str


@dataclass(kw_only=True)
class Exercise:
    name: str
    title: str
    task: str  # Markdown
    hints: Sequence[str]  # from gentle to strong
    reasoning: str
    tolerance: float = 1e-7

    def __post_init__(self) -> None:
        self.task = dedent(self.task).strip()


@dataclass(kw_only=True)
class Prediction(Exercise):
    """The learner names a value. `answer` works it out, so that it cannot drift from what the code does."""

    answer: Callable[[], Any]
    mistakes: Mapping[Any, str]  # a tempting value, and why it is not the answer

    @property
    def stub(self) -> str:
        return f'my_answer = ...\n\ncheck("{self.name}", my_answer)'


@dataclass(kw_only=True)
class Coding(Exercise):
    """The learner writes a function or, with `mend`, repairs one that has the first of the mistakes.

    `solution` is the source of one function with a docstring. It may use np, nnlib, sigmoid and
    sigmoid_slope. `cases` are tuples of arguments, the smallest first.
    """

    solution: str
    cases: Sequence[tuple[Any, ...]]
    mistakes: Sequence[Mistake]
    mend: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self.solution = dedent(self.solution).strip()

    @property
    def definition(self) -> ast.FunctionDef:
        (definition,) = ast.parse(self.solution).body
        assert isinstance(definition, ast.FunctionDef)
        return definition

    @property
    def stub(self) -> str:
        heading = self.solution.splitlines()[: self.definition.body[0].end_lineno]
        source = self.source(self.mistakes[0]) if self.mend else "\n".join([*heading, "    ..."])
        return f'{source.replace("def ", "def my_", 1)}\n\n\ncheck("{self.name}", my_{self.definition.name})'

    def source(self, mistake: Mistake | None = None) -> str:
        return self.solution.replace(mistake.old, mistake.new) if mistake else self.solution

    def function(self, mistake: Mistake | None = None) -> Callable[..., Any]:
        names: dict[str, Any] = {
            "np": np,
            "nnlib": nnlib,
            "sigmoid": nnlib.sigmoid,
            "sigmoid_slope": nnlib.sigmoid_slope,
        }
        exec(self.source(mistake), names)
        return names[self.definition.name]


@cache
def every_exercise() -> dict[str, Coding | Prediction]:
    exercises = {}
    for path in sorted((bundled("notebooks") / "exercises").glob("[0-9]*.py")):
        spec = spec_from_file_location(f"nnlib.exercises.{path.stem}", path)
        assert spec and spec.loader
        spec.loader.exec_module(module := module_from_spec(spec))
        exercises |= {exercise.name: exercise for exercise in module.EXERCISES}
    return exercises


def find(name: Any) -> Coding | Prediction:
    exercises = every_exercise()
    if not isinstance(name, str):
        raise ValueError('the name of the exercise comes first, in quotes: check("scaling.min_max", answer).')
    if name in exercises:
        return exercises[name]
    spellings = {known.partition(".")[2]: known for known in exercises} | {
        known: known for known in exercises
    }
    near = get_close_matches(name.strip().lower(), spellings, n=1)
    cure = f"Did you mean {spellings[near[0]]!r}?" if near else f"Choose from {', '.join(exercises)}."
    raise ValueError(f"there is no exercise called {name!r}. {cure}")
