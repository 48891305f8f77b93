"""Check an answer to an exercise, ask for a hint, and run your own functions in the lessons."""

import re

import numpy as np

import nnlib
import nntutor
from nnlib._files import bundled
from nntutor import (
    Case,
    Challenge,
    Coding,
    Mistake,
    Prediction,
    Verdict,
    catalogue,
    check,
    export,
    find,
    hint,
    progress,
    register,
    solution,
    use,
    worked,
)

__all__ = [
    "Case",
    "Challenge",
    "Coding",
    "Mistake",
    "Prediction",
    "Verdict",
    "catalogue",
    "check",
    "export",
    "find",
    "hint",
    "progress",
    "register",
    "solution",
    "use",
    "worked",
]

_EXERCISES = bundled("notebooks") / "exercises"


def _on_numpy_alone(source: str) -> str:
    """An answer for `export`, with the sigmoid and its slope written out in place of nnlib's."""
    source = re.sub(r"(?m)^from nnlib\S* import (sigmoid\w*) as (\w+)$", r"\2 = \1", source)
    source = re.sub(r"(?m)^from nnlib\S* import sigmoid\w*$|^import nnlib$|\bnnlib\.(?=sigmoid)", "", source)
    source = source.replace("def sigmoid(sums):\n    return 1 / (1 + np.exp(-sums))", "")  # lesson 02's
    written_out = (_EXERCISES / "for_export" / "sigmoid.py").read_text(encoding="utf-8")
    return "\n".join(
        [written_out, *["import nnlib"] * bool(re.search(r"(?m)^[^#]*\bnnlib\.", source)), source]
    )


nntutor.teach(
    nntutor.Course(
        module=__name__,
        lessons=_EXERCISES,
        provided={"np": np, "nnlib": nnlib, "sigmoid": nnlib.sigmoid, "sigmoid_slope": nnlib.sigmoid_slope},
        variable="NNLIB_ANSWERS",
        always_exported=("backprop.", "iris.", "scaling.min_max", "scaling.one_hot"),
        companions={
            topic: _EXERCISES / "for_export" / f"{topic}.py"
            for topic in ("autograd", "convolution", "language_model")
        },
        for_export=_on_numpy_alone,
    )
)
