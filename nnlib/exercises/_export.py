"""The learner's functions as a module of their own."""

from pathlib import Path

from nnlib.exercises._define import Coding, every_exercise
from nnlib.exercises._notes import Note

_HEAD = """import numpy as np


def sigmoid(x):
    return 0.5 + 0.5 * np.tanh(np.asarray(x) / 2)


def sigmoid_slope(x):
    return sigmoid(x) * (1 - sigmoid(x))"""


def export(path: str | Path = "my_network.py") -> Note:
    """Write the network's functions as a module."""
    exercises = [
        exercise
        for name, exercise in every_exercise().items()
        if isinstance(exercise, Coding) and name.startswith(("backprop.", "iris."))
    ]
    parts = [_HEAD, *dict.fromkeys(part for e in exercises for part in (e.given, e.solution) if part)]
    Path(path).write_text("\n\n\n".join(parts) + "\n", encoding="utf-8")
    worked = (
        "All of its functions are worked versions, standing in for yours. Export again once yours are right."
    )
    return Note(f"Wrote {Path(path).name}", [worked])
