"""The learner's functions as a module of their own."""

from __future__ import annotations

import re
import sys
from itertools import count
from pathlib import Path

from nntutor._catalogue import every_exercise, find_coding
from nntutor._course import the_course
from nntutor._define import Coding
from nntutor._folder import is_unedited, sealed, write_whole
from nntutor._notes import Note, listed
from nntutor._running import in_use, main_name, sources
from nntutor._source import defined_in, names_needed, renamed, statements
from nntutor._use import take_up

_HEADING = '"""My neural network: the functions that I wrote in the course."""'
_SEAL = "# export, version 1, replaces this file only while it is unedited. Checksum: "
_OWN = r"(?m)^# My answer to (\S+)\.$"


def _is_own(name: str) -> bool:
    return name in sources and not sources[name].loose


def _parts(text: str) -> list[str]:
    """The statements that define something. In the module, a plain name takes the place of each `use`."""
    parts = [part for part in statements(text) if defined_in(part)]
    return [part for part in parts if defined_in(part) != ["use"]]


def _source(exercise: Coding) -> list[str]:
    """The helpers and then the function: the learner's if there is one, or else the worked one."""
    uses = [f'{find_coding(used).definition.name} = use("{used}")' for used in exercise.uses]
    text = "\n".join([*uses, exercise.given, exercise.solution])
    main = exercise.definition.name
    if _is_own(exercise.name):
        text = sources[exercise.name].text
        main = main_name(exercise, defined_in(text))
    parts = _parts("import numpy as np\n" + the_course().for_export(text))
    last = [part for part in parts if main in defined_in(part)][-1]
    needed, helpers = set(names_needed(last)), [part for part in parts if part is not last]
    for _ in helpers:
        needed |= {
            name for part in helpers if needed.intersection(defined_in(part)) for name in names_needed(part)
        }
    return [part for part in helpers if needed.intersection(defined_in(part))] + [last]


def _packages(source: str) -> set[str]:
    """What `source` imports beyond numpy and Python's own library."""
    found = re.findall(r"(?m)^\s*(?:import (\w+)|from (\w+)\S* import )", source)
    return {"".join(names) for names in found} - {"numpy", *sys.stdlib_module_names}


def _plain_name(exercise: Coding) -> str:
    """Other answers were checked with what the course provides under a name, so that keeps the name."""
    return exercise.my_name if exercise.definition.name in the_course().provided else exercise.definition.name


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
            (*helpers, last), self.is_own[name] = _source(exercise), _is_own(name)
            names: dict[str, str] = {}
            for helper in helpers:
                self.add_helper(helper, names)
            last, (old,) = _with_names(last, names), defined_in(last)
            self.written[last] = self.plain[name]
            whose = "My answer to" if self.is_own[name] else "STAND-IN: the worked answer to"
            self.parts.append(f"# {whose} {name}.\n{renamed(last, {old: self.plain[name]})}")
        return self.plain[name]

    def add_companions(self, topics: set[str]) -> None:
        """Write the lessons' own code for these topics, and for the earlier ones that it imports from."""
        wanted, chosen, names = set(topics), list[str](), dict[str, str]()
        companions = the_course().companions
        for topic in reversed(list(companions)):
            if topic in wanted:
                text = companions[topic].read_text(encoding="utf-8")
                wanted |= _packages(text)
                chosen[:0] = _parts(text)
        for part in chosen:
            if not any(part.startswith(f"from {topic} import") for topic in companions):
                self.add_helper(part, names)

    def add_helper(self, text: str, names: dict[str, str]) -> None:
        text, (old, *others) = _with_names(text, names), defined_in(text)
        used = re.fullmatch(r"""\w+ = use\(["'](.*)["']\)""", text)
        known = self.add(used[1]) if used else self.written.get(text)
        if known in self.plain.values() and known != old:
            # An alias, since a function that calls `my_forward` may have a variable called `forward`.
            text = f"{old} = {known}"
            known = self.written.get(text)
        if known is None or others:
            new = {name: self.free(name) for name in [old, *others]}
            known = self.written[text] = new[old]
            self.parts.append(renamed(text, new))
            names |= new
        names[old] = known


def _with_names(text: str, names: dict[str, str]) -> str:
    return renamed(text, {name: names[name] for name in names_needed(text) if name in names})


def _assembled() -> tuple[_Module, list[str]]:
    """The module, and why any answer of the learner's is not in it."""
    coding = [exercise for exercise in every_exercise().values() if isinstance(exercise, Coding)]
    met: set[str] = set()
    faults = [fault for exercise in coding for fault in take_up(exercise.name, met)]
    needs = {e: _packages("\n".join(_source(e))) for e in coding if e.name in sources or e.name in in_use}
    chosen = [exercise for exercise in coding if exercise.name.startswith(the_course().always_exported)]
    chosen += [exercise for exercise in needs if exercise not in chosen and not needs[exercise]]
    module = _Module(chosen)
    for exercise in chosen:
        module.add(exercise.name)
    module.add_companions({exercise.name.partition(".")[0] for exercise in chosen})
    for exercise, packages in needs.items():
        if exercise.name in sources and not module.is_own.get(exercise.name):
            reason = f"needs {listed(sorted(packages), '`')}" if packages else "cannot be written down"
            faults.append(f"Your answer to {exercise.name} is left out, since it {reason}.")
    return module, faults


def export(path: str | Path = "my_network.py") -> Note:
    """Write your functions as one module that needs numpy alone.

    It holds the course's main functions, those that this lesson uses, and your other right answers. Where
    you have no right answer yet, the worked one stands in and is marked.

    Parameters
    ----------
    path : str or Path
        The file to write. It is left alone if you have edited it, if `export` did not write it, or if it
        holds an answer of yours that the new one would lack.

    Returns
    -------
    Note
        Says what was written, or why nothing was.
    """
    path = Path(path)
    if path.suffix != ".py":
        raise ValueError(f'a module\'s name ends in .py, and {path.name!r} does not. Try "my_network.py".')
    module, faults = _assembled()
    imports = [part for part in module.parts if part.startswith(("import ", "from "))]
    rest = [part for part in module.parts if part not in imports]
    body = "\n\n\n".join(["\n".join([_HEADING, "", *imports]), *rest, ""])
    cure = 'Rename it, or give another name, as in `export("my_network_2.py")`.'
    try:
        if path.exists() and not is_unedited(path, _SEAL):
            return Note(
                f"Left {path.name} as it is", [f"It holds changes that `export` did not write. {cure}"]
            )
        before = re.findall(_OWN, path.read_text("utf-8")) if path.exists() else []
        if lost := [name for name in before if not module.is_own.get(name)]:
            reason = f"It holds your code for {listed(lost)}, which the new one would lack."
            return Note(f"Left {path.name} as it is", [f"{reason} {cure}", *faults])
        write_whole(path, sealed(body, _SEAL))
    except OSError as error:
        return Note(f"Could not write {path.name}", [f"{error.strerror}. Any older file is as it was."])
    return Note(f"Wrote {path.name}", _summary(module, body) + faults)


def _summary(module: _Module, body: str) -> list[str]:
    own = [module.plain[name] for name, is_own in module.is_own.items() if is_own]
    worked = [module.plain[name] for name, is_own in module.is_own.items() if not is_own]
    if not own:
        return ["Worked versions stand in for all of your functions. Export again once yours are right."]
    parts = [f"Your own: {listed(own, '`')}."]
    parts += [f"Worked versions stand in for {listed(worked, '`')}."] if worked else []
    more = sorted(_packages(body))
    return parts + (
        [f"It also imports {listed(more, '`')}, which must be installed where it runs."] if more else []
    )
