"""Things that a lesson uses once, and does not teach."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import nnlib
from nnlib._checks import Array
from nnlib.exercises import export


def digit_reader() -> Callable[[Array], Array]:
    """Train a small network on the digits (lesson 00). Returns a function from ink counts to outputs."""
    digits = nnlib.load_digits()
    network = nnlib.Network(
        [64, 64, 10],
        0.3,
        0,
        activation="relu",
        bias=True,
        init="glorot",
        loss="cross_entropy",
        batch_size=32,
        shuffle=True,
        falling_rate=True,
    )
    network.train(digits.inputs / 16, nnlib.one_hot(digits.labels, digits.classes), epochs=30)
    return lambda counts: network.outputs(counts / 16)


def half_scaler(centres: bool, widens: bool) -> type:
    """A scaler that is min-max scaling, apart from the halves of standardising that you ask for (lesson 08c).

    Parameters
    ----------
    centres : bool
        Subtract the mean, in place of the lowest value.
    widens : bool
        Divide by the standard deviation, in place of the range.
    """

    class Scaler:
        def fit(self, inputs: Array) -> Self:
            self.zero = inputs.mean(axis=0) if centres else inputs.min(axis=0)
            self.unit = inputs.std(axis=0) if widens else inputs.max(axis=0) - inputs.min(axis=0)
            return self

        def transform(self, inputs: Array) -> Array:
            return (inputs - self.zero) / self.unit

    return Scaler


def run_exported(program: str, file: Path) -> None:
    """Run a program in a fresh Python, beside a temporary `my_network.py`, and show its output (lesson 05).

    Parameters
    ----------
    program : str
        Its source.
    file : Path
        What it finds as ``sys.argv[1]``.
    """
    with TemporaryDirectory() as folder:
        export(Path(folder, "my_network.py"))
        done = subprocess.run(
            [sys.executable, "-c", program, file], cwd=folder, capture_output=True, text=True
        )
    print(done.stdout + done.stderr, end="")
