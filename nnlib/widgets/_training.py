"""The playground's settings as code, and the training that this code describes."""

from copy import copy
from textwrap import indent
from typing import Any, NamedTuple

import numpy as np

import nnlib
from nnlib._checks import Array
from nnlib.datasets import Dataset
from nnlib.encoding import one_hot
from nnlib.losses import cross_entropy
from nnlib.network import Network

EPOCHS = 300

SETS = {
    "XOR": """\
rng = np.random.default_rng(0)
points = rng.uniform(0.1, 1, (200, 2)) * rng.choice([-1, 1], (200, 2))
labels = np.where(points[:, 0] * points[:, 1] > 0, "same signs", "different signs")
data = nnlib.Dataset(points, labels, ["x", "y"])""",
    "circles": """\
rng = np.random.default_rng(0)
angle, radius = rng.uniform(0, 2 * np.pi, 200), np.repeat([0.4, 1.0], 100)
points = np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])
points += rng.normal(0, 0.1, (200, 2))
data = nnlib.Dataset(points, np.repeat(["inner", "outer"], 100), ["x", "y"])""",
    "spirals": "data = nnlib.datasets.spirals()",
    "iris petals": 'data = nnlib.load_iris().columns("petal length (cm)", "petal width (cm)")',
    "iris sepals": 'data = nnlib.load_iris().columns("sepal length (cm)", "sepal width (cm)")',
}

_SET_UP = """\
{data}
train, test = nnlib.split(data, test_size=50, seed=0)
scaler = nnlib.StandardScaler().fit(train.inputs)

network = nnlib.Network(
    [2, {hidden}len(data.classes)], learning_rate={rate:g}, seed={seed}, activation="{activation}",
    bias=True, init="glorot", loss="cross_entropy", batch_size=10,
)
"""
_TRAIN = """\
network.train(scaler.transform(train.inputs), nnlib.one_hot(train.labels, data.classes), epochs={epochs})
print(network.validate(scaler.transform(test.inputs), test.labels, nnlib.interpreter(data.classes)))
return network
"""
# Inside a function, its names cannot replace those of the lesson into which it is pasted.
_CELL = """\
import numpy as np
import nnlib

def from_the_playground():
{}
playground_network = from_the_playground()
"""


class Settings(NamedTuple):
    data: str
    layers: int
    neurons: int
    activation: str
    rate: float
    seed: int

    def set_up(self) -> str:
        hidden = f"{self.neurons}, " * self.layers
        return _SET_UP.format_map(self._asdict() | {"data": SETS[self.data], "hidden": hidden})

    def code(self, epochs: int) -> str:
        return _CELL.format(indent(self.set_up() + _TRAIN.format(epochs=epochs), "    "))


class Training:
    """A run with the network as it stood after each epoch, from 0. It stops early if it diverges."""

    def __init__(self, settings: Settings) -> None:
        # Running the code that the reader is shown keeps the two from drifting apart.
        names: dict[str, Any] = {"np": np, "nnlib": nnlib}
        exec(settings.set_up(), names)
        self.train: Dataset = names["train"]
        self.test: Dataset = names["test"]
        self.scale = names["scaler"].transform
        network: Network = names["network"]
        parts = {
            name: (self.scale(rows.inputs), one_hot(rows.labels, rows.classes))
            for name, rows in [("training rows", self.train), ("test rows", self.test)]
        }
        # Training replaces a network's arrays and never changes them, so a shallow copy keeps its state.
        self.networks = [copy(network)]
        for _ in range(EPOCHS):
            try:
                network.train(*parts["training rows"])
            except ValueError:  # The data and the settings are our own, so this is divergence.
                break
            self.networks.append(copy(network))
        self.errors: dict[str, Array] = {
            name: np.array([cross_entropy(past.outputs(inputs), expecteds).mean() for past in self.networks])
            for name, (inputs, expecteds) in parts.items()
        }

    @property
    def epochs(self) -> int:
        return len(self.networks) - 1

    def classify(self, epoch: int, rows: Array) -> Any:
        return np.array(self.train.classes)[self.networks[epoch].outputs(self.scale(rows)).argmax(axis=1)]
