"""The learner's functions as a module of their own."""

from __future__ import annotations

import re
import sys
from hashlib import sha256
from itertools import count
from pathlib import Path

from nnlib.exercises._define import Coding, every_exercise, find_coding
from nnlib.exercises._notes import Note, listed
from nnlib.exercises._source import defined_in, names_needed, renamed, statements
from nnlib.exercises._use import in_use, own_answer

_NETWORK = "backprop.", "iris.", "scaling.min_max", "scaling.one_hot"  # always written, if only as stand-ins
_HEADING = '"""My neural network: the functions that I wrote in the course."""'
_SEAL = "# export, version 1, replaces this file only while it is unedited. Checksum: "
_SIGMOID = """def sigmoid(sums):
    # 1 / (1 + np.exp(-sums)), as in lesson 02. The cap of 700 keeps np.exp from overflowing.
    return 1 / (1 + np.exp(np.minimum(np.negative(sums, dtype=float), 700)))"""
_SIGMOID_OF_LESSON_02 = "def sigmoid(sums):\n    return 1 / (1 + np.exp(-sums))"
_SLOPE = "def sigmoid_slope(sums):\n    outputs = sigmoid(sums)\n    return outputs * (1 - outputs)"


def _source(exercise: Coding) -> tuple[str, bool]:
    """The learner's answer if there is one, or else the worked one; and whether it is theirs."""
    answer = own_answer(exercise.name)
    uses = [f'{find_coding(used).definition.name} = use("{used}")' for used in exercise.uses]
    source = (answer and answer.source) or "\n".join([*uses, exercise.given, exercise.solution])
    # The sigmoid and its slope are written out, so that the module does not need nnlib for them.
    source = re.sub(r"(?m)^from nnlib import (sigmoid\w*)(?: as (\w+))?$", r"\2 = \1", source)
    source = re.sub(r"(?m)^ = .*|^import nnlib$|\bnnlib\.(?=sigmoid)", "", source)
    source = source.replace(_SIGMOID_OF_LESSON_02, _SIGMOID)
    needed = set(names_needed(source)) - set(defined_in(source))
    ready = ["import numpy as np", *["import nnlib"] * ("nnlib" in needed)]
    ready += [_SIGMOID, _SLOPE] if "sigmoid_slope" in needed else [_SIGMOID] * ("sigmoid" in needed)
    return "\n".join([*ready, source]), bool(answer and answer.source)


def _packages(source: str) -> set[str]:
    """What `source` imports beyond numpy and Python's own library."""
    found = re.findall(r"(?m)^\s*(?:import (\w+)|from (\w+)\S* import )", source)
    return {"".join(names) for names in found} - {"numpy", *sys.stdlib_module_names}


def _plain_name(exercise: Coding) -> str:
    """The network was checked with nnlib's `sigmoid_slope`, so that one keeps the name."""
    return exercise.my_name if exercise.definition.name == "sigmoid_slope" else exercise.definition.name


class _Module:
    """Several answers in one namespace. Shared helpers are written once, and a clash gets a number."""

    def __init__(self, exercises: list[Coding]) -> None:
        self.taken: set[str] = set()
        self.plain = {exercise.name: self.free(_plain_name(exercise)) for exercise in exercises}
        self.parts: list[str] = []
        self.written: dict[str, str] = {}  # the name in the module of each statement
        self.is_own: dict[str, bool] = {}

    def free(self, name: str) -> str:
        new = next(new for n in count(1) if (new := f"{name}_{n}" if n > 1 else name) not in self.taken)
        self.taken.add(new)
        return new

    def add(self, name: str) -> str:
        """Write an exercise's function, after all that it needs. Returns its name in the module."""
        exercise = find_coding(name)
        if name not in self.plain:
            self.plain[name] = self.free(_plain_name(exercise))
        if name not in self.is_own:
            source, self.is_own[name] = _source(exercise)
            *helpers, last = statements(source)
            names: dict[str, str] = {}
            for helper in helpers:
                self.add_helper(helper, names)
            last, (old,) = _with_names(last, names), defined_in(last)
            self.written[last] = self.plain[name]
            whose = "My answer to" if self.is_own[name] else "STAND-IN: the worked answer to"
            self.parts.append(f"# {whose} {name}.\n{renamed(last, {old: self.plain[name]})}")
        return self.plain[name]

    def add_helper(self, text: str, names: dict[str, str]) -> None:
        text, old = _with_names(text, names), "".join(defined_in(text)[:1])
        used = re.fullmatch(r'\w+ = use\("(.*)"\)', text)
        known = self.add(used[1]) if used else self.written.get(text)
        if known in self.plain.values() and known != old:
            # An alias, since a function that calls `my_forward` may have a variable called `forward`.
            text = f"{old} = {known}"
            known = self.written.get(text)
        if known is None:
            known = self.written[text] = self.free(old) if old else ""
            self.parts.append(renamed(text, {old: known}))
        names[old] = known


def _with_names(text: str, names: dict[str, str]) -> str:
    return renamed(text, {name: names[name] for name in names_needed(text) if name in names})


def _sealed(body: str) -> str:
    return f"{body}{_SEAL}{sha256(body.encode()).hexdigest()[:16]}\n"


def export(path: str | Path = "my_network.py") -> Note:
    """Write your functions as one module that needs numpy alone.

    It holds the network of lessons 03 and 04, the functions that this lesson uses, and your other right
    answers. Where you have no right answer yet, the worked one stands in and is marked.

    Parameters
    ----------
    path : str or Path
        The file to write. One that you have edited, or that `export` did not write, is left alone.

    Returns
    -------
    Note
        Says what was written, or why nothing was.
    """
    path, coding = Path(path), [e for e in every_exercise().values() if isinstance(e, Coding)]
    if path.suffix != ".py":
        raise ValueError(f'a module\'s name ends in .py, and {path.name!r} does not. Try "my_network.py".')
    chosen = [exercise for exercise in coding if exercise.name.startswith(_NETWORK)]
    for exercise in [exercise for exercise in coding if exercise not in chosen]:
        source, is_own = _source(exercise)
        if (is_own or exercise.name in in_use) and not _packages(source):
            chosen.append(exercise)
    module = _Module(chosen)
    for exercise in chosen:
        module.add(exercise.name)
    imports = [part for part in module.parts if part.startswith(("import ", "from "))]
    rest = [part for part in module.parts if part not in imports]
    body = "\n\n\n".join(["\n".join([_HEADING, "", *imports]), *rest, ""])
    try:
        old = path.read_text("utf-8", errors="replace") if path.exists() else _sealed("")
        if old != _sealed(old.rpartition(_SEAL)[0]):
            cure = 'Rename it, or give another name, as in `export("my_network_2.py")`.'
            reason = "It holds changes that `export` did not write."
            return Note(f"Left {path.name} as it is", [f"{reason} {cure}"])
        path.write_text(_sealed(body), encoding="utf-8")
    except OSError as error:
        return Note(f"Could not write {path.name}", [f"{error.strerror}. Give a path that you can write to."])
    return Note(f"Wrote {path.name}", _summary(module, body))


def _summary(module: _Module, body: str) -> list[str]:
    own = [module.plain[name] for name, is_own in module.is_own.items() if is_own]
    worked = [module.plain[name] for name, is_own in module.is_own.items() if not is_own]
    if not own:
        return ["Worked versions stand in for all of your functions. Export again once yours are right."]
    parts = [f"Your own: {listed(own, '`')}."]
    parts += [f"Worked versions stand in for {listed(worked, '`')}."] if worked else []
    more = sorted(_packages(body))
    return parts + ([f"Your code imports {listed(more, '`')}, so the module needs that too."] if more else [])
