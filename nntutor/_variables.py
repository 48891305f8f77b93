"""Which of a learner's variables hold a value that the worked function also reaches."""

import ast
from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np

from nntutor._compare import as_array, same
from nntutor._define import Coding
from nntutor._source import names_in
from nntutor._trials import Trial, run


def fingerprint(value: Any, depth: int = 3) -> Hashable:
    """The same for numbers that agree to about six decimals. None for what is empty or is not numbers."""
    try:
        numbers = as_array(value).astype(float, casting="same_kind")
    except Exception:
        is_uneven = depth and isinstance(value, list | tuple) and len(value) < 20
        parts = tuple(fingerprint(part, depth - 1) for part in value) if is_uneven else (None,)
        return None if None in parts else parts
    # The odd offset keeps round numbers away from the edge at which noise decides the rounding.
    rounded = (np.round(numbers + np.pi * 1e-7, 6) + 0.0).tobytes()
    return (numbers.shape, rounded) if numbers.size and not np.isnan(numbers).all() else None


class _Recorder(ast.NodeTransformer):
    def visit(self, node: Any) -> Any:
        node = self.generic_visit(node)
        if isinstance(node, ast.BinOp | ast.Call | ast.Compare | ast.ListComp | ast.UnaryOp):
            return ast.Call(ast.Name("record", ast.Load()), [node], [])
        return node


def worked_out(exercise: Coding, worked: Trial) -> list[Any]:
    """All that the solution works out on one case, with a name or without."""
    values: list[Any] = []

    def record(value: Any) -> Any:
        values.append(value)
        return value

    recording = replace(exercise, solution=ast.unparse(_Recorder().visit(ast.parse(exercise.solution))))
    run(recording.function(record=record), worked.case, exercise.probe)
    return [*values, *worked.variables.values()]


def values_reached(values: list[Any], worked: Trial) -> set[Hashable]:
    """The fingerprints of what the solution has `worked_out`, apart from its inputs."""
    return set(map(fingerprint, values)) - {None, *map(fingerprint, worked.case)}


def numbers_in(value: Any, depth: int = 4) -> set[float]:
    """The single numbers in a value. A loop and an array that do the same arithmetic have them in common."""
    if isinstance(value, list | tuple):
        return set().union(*(numbers_in(part, depth - 1) for part in value[:100])) if depth else set()
    if isinstance(value, float | np.number) or (isinstance(value, np.ndarray) and value.dtype.kind in "fi"):
        numbers = np.float32(value.real).flat[:200]
        return {*numbers.tolist(), *np.abs(numbers).tolist()}  # With the wrong sign, one is half right.
    return set()


def same_form(got: Any, wanted: Any, tolerance: float) -> float:
    """From 0 to 3: how far a result has the right one's lengths, shapes and values."""
    if same(got, wanted, tolerance):
        return 3
    if isinstance(wanted, tuple) and isinstance(got, tuple | list) and len(got) == len(wanted):
        return sum(same_form(*pair, tolerance) for pair in zip(got, wanted)) / len(wanted)
    if isinstance(wanted, list) and isinstance(got, list):
        return 0.5 * (len(got) == len(wanted)) + sum(
            same_form(*pair, tolerance) for pair in zip(got, wanted)
        ) / (2 * len(wanted) or 1)
    return float(getattr(got, "shape", None) == getattr(wanted, "shape", ()))


def closeness(trial: Trial, reached: set[Hashable]) -> int:
    """How many of the solution's values a trial reached."""
    results = trial.value if isinstance(trial.value, tuple) else [trial.value]
    return len(reached.intersection(map(fingerprint, [*trial.variables.values(), *results])))


def right_so_far(exercise: Coding, source: str, failing: list[tuple[Trial, Trial]]) -> list[str]:
    """The variables that end with one of the solution's values in each of these (trial, worked) pairs."""
    nodes = list(ast.walk(ast.parse(source).body[-1]))
    targets = [target for node in nodes if isinstance(node, ast.Assign) for target in node.targets]
    assigned = {name for target in targets for name in names_in(target, ast.Store)}
    # Of a variable that is set in several places, the last value says nothing about the others.
    stores = [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    names = [name for name in failing[0][0].variables if name in assigned and stores.count(name) == 1]
    for trial, worked in failing:
        reached = values_reached(worked_out(exercise, worked), worked)
        # A variable that the solution has too, by name, must hold the same value and not merely some value.
        wanted = {name: reached & {fingerprint(value)} for name, value in worked.variables.items()}
        held = {name: fingerprint(trial.variables.get(name)) for name in names}
        names = [name for name in names if held[name] in wanted.get(name, reached)]
    return [name for name in names if _is_telling([trial.variables[name] for trial, _ in failing])]


def _is_telling(values: list[Any]) -> bool:
    """A count often agrees by chance, and so does what is the same whatever the input."""
    varies = len(values) == 1 or len(set(map(fingerprint, values))) > 1
    return varies and not isinstance(values[0], int | np.integer)
