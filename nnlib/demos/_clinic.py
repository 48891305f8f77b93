"""The machinery that runs lesson 12's experiments, whatever their parts."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

import nnlib
from nnlib._checks import Array

Function = Callable[..., Any]
Experiment = dict[str, Function]


class Run(NamedTuple):
    experiment: Experiment
    train: nnlib.Dataset
    test: nnlib.Dataset
    inputs: Array
    expecteds: Array
    network: Any  # (weights, biases)


class Clinic:
    """Runs experiments on one table, with the learner's functions. Lesson 12 says what each method gives.

    Parameters
    ----------
    table : Dataset
        The rows to split into training and test rows.
    sizes : list of int
        The layers.
    forward, cross_entropy, batches : function
        The exercises `softmax_forward`, `cross_entropy` and `batches`.
    """

    def __init__(
        self,
        table: nnlib.Dataset,
        sizes: list[int],
        forward: Function,
        cross_entropy: Function,
        batches: Function,
    ) -> None:
        self._table, self._sizes = table, sizes
        self._forward, self._cross_entropy, self._batches = forward, cross_entropy, batches

    def prepared(self, experiment: Experiment, seed: int) -> Run:
        """The run before any training."""
        order = np.random.default_rng(seed).permutation(len(self._table))
        train, test = [self._table.rows(rows) for rows in experiment["split"](order)]
        inputs, _ = experiment["scale"](train.inputs, test.inputs)
        expecteds = nnlib.one_hot(train.labels, self._table.classes)
        return Run(experiment, train, test, inputs, expecteds, experiment["start"](self._sizes, seed))

    def signals_of(self, inputs: Array, network: Any) -> list[Array]:
        """The inputs, and then each layer's outputs."""
        return self._forward(inputs, *network, nnlib.ACTIVATIONS["relu"].function)[1]

    def error(self, inputs: Array, expecteds: Array, network: Any) -> float:
        """The mean cross-entropy."""
        outputs = np.maximum(self.signals_of(inputs, network)[-1], 1e-300)  # 0 has no logarithm
        return float(np.mean(self._cross_entropy(outputs, expecteds)))

    def learner(self, experiment: Experiment) -> Function:
        """The function that takes one step."""

        def learn(inputs: Array, expecteds: Array, network: Any) -> Any:
            slopes = experiment["backprop"](inputs, expecteds, *network)
            return [list(map(experiment["step"], *pair)) for pair in zip(network, slopes)]

        return learn

    def trained(self, experiment: Experiment, seed: int, epochs: int = 10) -> Run:
        """The run after training on batches of 20. Some patients overflow, so numpy's warnings are off."""
        run, learn, rng = (
            self.prepared(experiment, seed),
            self.learner(experiment),
            np.random.default_rng(seed),
        )
        network = run.network
        with np.errstate(all="ignore"):
            for _ in range(epochs):
                inputs, expecteds = experiment["shuffle"](
                    run.inputs, run.expecteds, rng.permutation(len(run.train))
                )
                for rows in self._batches(np.arange(len(inputs)), 20):
                    network = learn(inputs[rows], expecteds[rows], network)
        return run._replace(network=network)

    def answers(self, run: Run, pictures: Array) -> Array:
        """The class of each picture, scaled as the experiment scales new rows."""
        _, inputs = run.experiment["scale"](run.train.inputs, pictures)
        return self.signals_of(inputs, run.network)[-1].argmax(axis=1)

    def accuracy(self, run: Run, *lots: nnlib.Dataset) -> float:
        """The share of right answers, with each lot of rows given to the network by itself."""
        return np.concatenate([self.answers(run, lot.inputs) == lot.labels for lot in lots]).mean()
