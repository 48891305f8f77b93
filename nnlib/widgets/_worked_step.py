"""One step of learning on one row, told a neuron at a time."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np

from nnlib._checks import Array
from nnlib.activations import sigmoid, sigmoid_slope

_PLACES = {1: [""], 2: ["upper ", "lower "], 3: ["upper ", "middle ", "lower "]}
_ORDER = {1: "first-layer", 2: "second-layer"}


class Stage(NamedTuple):
    heading: str
    lines: list[str]
    diagram: dict[str, Any]  # keywords for plots.network


def _number(value: float) -> str:
    """Four decimals, as in the lesson, unless fewer are exact."""
    rounded = round(float(value), 4) + 0.0
    return (f"{rounded:g}" if abs(rounded - value) < 1e-12 else f"{rounded:.4f}").replace("-", "−")


def _factor(value: float) -> str:
    text = _number(value)
    return f"({text})" if text.startswith("−") else text


def _products(left: Iterable[float], right: Iterable[float]) -> str:
    return " + ".join(f"{_factor(a)} × {_factor(b)}" for a, b in zip(left, right))


class WorkedStep:
    """Works through the step, keeping what the diagram shows so far. Column 0 is the inputs."""

    def __init__(self, weights: list[Array], row: Array, expected: Array, learning_rate: float) -> None:
        self.weights, self.expected, self.rate = list(weights), expected, learning_rate
        self.biases = [np.zeros(layer.shape[1]) for layer in weights]
        self.sizes, self.last = [len(row), *map(len, self.biases)], len(weights)
        self.sums, self.signals = self._run(row)
        self.deltas: dict[int, Array] = {}
        self.values: list[list[Any]] = [list(row), *(["?"] * size for size in self.sizes[1:])]
        self.notes = [[""] * size for size in self.sizes]

    def stages(self) -> list[Stage]:
        return [*self._forward(), *self._backward(), *self._update()]

    def _run(self, row: Array) -> tuple[dict[int, Array], list[Array]]:
        sums, signals = {}, [row]
        for column, (weights, biases) in enumerate(zip(self.weights, self.biases), 1):
            sums[column] = signals[-1] @ weights + biases
            signals.append(sigmoid(sums[column]))
        return sums, signals

    def _error(self, outputs: Array) -> float:
        return 0.5 * ((outputs - self.expected) ** 2).sum()

    def _layer(self, column: int) -> str:
        return "output" if column == self.last else "hidden" if self.last == 2 else _ORDER[column]

    def _name(self, column: int, place: int) -> str:
        which = _PLACES[self.sizes[column]][place]
        return f"{which}{self._layer(column)} neuron" if column else f"{which}input"

    def _stage(self, active: int | None, heading: str, *lines: str) -> Stage:
        diagram = {"weights": self.weights, "values": self.values, "notes": self.notes, "active": active}
        return Stage(heading, list(lines), deepcopy(diagram))

    def _forward(self) -> Iterator[Stage]:
        row, expected = (", ".join(map(_number, values)) for values in (self.signals[0], self.expected))
        yield self._stage(
            0,
            "The row goes in",
            f"The inputs are {row}, and we expect {expected} to come out. Every bias is 0.",
            "Numbers are shown rounded, so your last digit may differ.",
        )
        for column in range(1, self.last + 1):
            for place, (total, output) in enumerate(zip(self.sums[column], self.signals[column])):
                self.values[column][place], self.notes[column][place] = output, f"sum {_number(total)}"
                products = _products(self.signals[column - 1], self.weights[column - 1][:, place])
                yield self._stage(
                    column,
                    f"Forwards: the {self._name(column, place)}",
                    "Multiply what comes in by the weights, add up, and squash.",
                    f"sum = {products} = {_number(total)}",
                    f"output = sigmoid({_number(total)}) = {_number(output)}",
                )
        outputs = self.signals[-1]
        squares = " + ".join(f"½ × ({_number(a)} − {_number(b)})²" for a, b in zip(outputs, self.expected))
        yield self._stage(
            self.last,
            "The error",
            "Take the output minus the expected output, square it, and halve it.",
            f"error = {squares} = {_number(self._error(outputs))}",
        )

    def _blame(self, column: int, place: int) -> tuple[float, str, str]:
        """The slope of the error at a neuron's output, its rule, and its arithmetic."""
        if column == self.last:
            output, expected = self.signals[column][place], self.expected[place]
            return (
                output - expected,
                "its output minus the expected one",
                f"{_number(output)} − {_number(expected)}",
            )
        leaving, deltas = self.weights[column][place], self.deltas[column + 1]
        rule = "each weight that leaves it times the delta at the far end, added up"
        return leaving @ deltas, rule, _products(leaving, deltas)

    def _backward(self) -> Iterator[Stage]:
        for column in range(self.last, 0, -1):
            self.deltas[column] = np.zeros(self.sizes[column])
            for place, output in enumerate(self.signals[column]):
                blame, rule, arithmetic = self._blame(column, place)
                slope = sigmoid_slope(self.sums[column])[place]
                self.deltas[column][place] = delta = blame * slope
                self.notes[column][place] = f"delta {_number(delta)}"
                yield self._stage(
                    column,
                    f"Backwards: the delta of the {self._name(column, place)}",
                    f"Its blame is {rule}. Multiply that by the sigmoid's slope at its sum.",
                    f"blame = {arithmetic} = {_number(blame)}",
                    f"sigmoid's slope = {_number(output)} × (1 − {_number(output)}) = {_number(slope)}",
                    f"delta = {_factor(blame)} × {_number(slope)} = {_number(delta)}",
                )

    def _update(self) -> Iterator[Stage]:
        rate = _number(self.rate)
        for column in range(self.last, 0, -1):
            for place, delta in enumerate(self.deltas[column]):
                weights, lines = self.weights[column - 1].copy(), []
                for source, signal in enumerate(self.signals[column - 1]):
                    old, slope = weights[source, place], signal * delta
                    weights[source, place] = new = old - self.rate * slope
                    lines += [
                        f"From the {self._name(column - 1, source)}:\n"
                        f"slope = {_products([signal], [delta])} = {_number(slope)}\n"
                        f"new weight = {_number(old)} − {rate} × {_factor(slope)} = {_number(new)}"
                    ]
                self.weights[column - 1] = weights
                self.biases[column - 1][place] = bias = -self.rate * delta
                self.notes[column][place] = f"bias {_number(bias)}"
                yield self._stage(
                    column,
                    f"The step: into the {self._name(column, place)}",
                    "A weight's slope is the input on its line times the delta. Move against it.",
                    *lines,
                    f"new bias = 0 − {rate} × {_factor(delta)} = {_number(bias)}",
                )
        after = self._run(self.signals[0])[1]
        self.values = [list(signal) for signal in after]
        was, now = (", ".join(map(_number, signals[-1])) for signals in (self.signals, after))
        yield self._stage(
            None,
            "Forwards again, with the new weights",
            f"The output was {was}, and is now {now}.",
            f"The error was {_number(self._error(self.signals[-1]))}, "
            f"and is now {_number(self._error(after[-1]))}.",
        )
