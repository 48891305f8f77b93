"""Running the learner's right answers in the lessons, with the worked ones standing in until then."""

from contextlib import suppress
from typing import Any

from nnlib.exercises._define import Coding, Function, find_coding
from nnlib.exercises._saved import records, save
from nnlib.exercises._source import NoSource, compiled, frozen, with_helpers

theirs: dict[str, Function] = {}
asked_for: list[str] = []


def keep(exercise: Coding, answer: Function) -> list[str]:
    theirs[exercise.name] = frozen(answer)
    with suppress(NoSource):
        return save(exercise.name, "correct", source=with_helpers(answer, exercise.my_name))
    return save(exercise.name, "correct")


def latest(name: str) -> Function:
    exercise = find_coding(name)
    worked = exercise.function(**{find_coding(used).definition.name: latest(used) for used in exercise.uses})
    sources = [record["source"] for record in records() if record["exercise"] == name and "source" in record]
    if sources and name not in theirs:
        with suppress(Exception):
            names: dict[str, Any] = {"use": latest}
            exec(compiled(sources[-1], name), names)
            theirs[name] = names[exercise.my_name]

    def function(*arguments: Any, **keywords: Any) -> Any:
        return theirs.get(name, worked)(*arguments, **keywords)

    function.__name__, function.__doc__ = worked.__name__, worked.__doc__
    vars(function)["exercise"] = name
    return function


def use(*names: str) -> Any:
    """The learner's functions for these exercises, with worked ones standing in until they are right."""
    functions = [latest(name) for name in names]
    asked_for.extend(names)
    own = ", ".join(f.__name__ for f, name in zip(functions, names) if name in theirs)
    worked = ", ".join(f.__name__ for f, name in zip(functions, names) if name not in theirs)
    parts = [f"Using your own {own}."] if own else []
    parts += [f"Using the worked {worked} until your own passes its check."] if worked else []
    print(*parts)
    return functions[0] if len(functions) == 1 else tuple(functions)
