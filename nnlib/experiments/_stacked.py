"""Many networks that train in step: the loop of `network.py`, with a last axis for the network.

No sum ever runs along that axis, so no network's numbers depend on which others share its stack.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnlib._checks import RUNAWAY, Array
from nnlib.activations import ACTIVATIONS
from nnlib.experiments._recipe import Recipe
from nnlib.losses import _LOSSES
from nnlib.network import _starting_weights
from nnlib.optimizers import _OPTIMIZERS, step_layers


class StackedNetworks:
    """Networks that share a recipe, each with its own seed and learning rate.

    Weights are (inputs, neurons, networks), biases (1, neurons, networks), and signals
    (rows, neurons, networks).
    """

    def __init__(self, recipe: Recipe, seeds: Sequence[Any], rates: Array) -> None:
        self.recipe, self.model, self.rates = recipe, recipe.model, rates
        self.loss, self.activation = _LOSSES[self.model.loss], self.model._activation
        self.generators = [np.random.default_rng(seed) for seed in seeds]
        shapes = [weights.shape for weights in self.model.weights]
        self.weights = [
            self.arranged(
                np.array([_starting_weights(self.model.init, rng, *shape) for rng in self.generators])
            )
            for shape in shapes
        ]
        self.biases = [np.zeros_like(weights[:1]) for weights in self.weights if self.model.bias]
        self.optimize, first_memory = _OPTIMIZERS[self.model.optimizer]
        self.memories = [first_memory] * len(self.weights + self.biases)

    def arranged(self, stack: Array) -> Array:
        """(networks, ...) as (..., networks), laid out in memory as `product` wants it."""
        moved = np.moveaxis(stack, 0, -1)
        return moved if self.recipe.is_large else np.ascontiguousarray(moved)

    def product(self, left: Array, right: Array) -> Array:
        """Each network's `left @ right`. BLAS is quicker for large ones, and one long loop for small ones."""
        if self.recipe.is_large and len(right) > 1:
            return (left.transpose(2, 0, 1) @ right.transpose(2, 0, 1)).transpose(1, 2, 0)
        return np.einsum("ijn,jkn->ikn", left, right)

    def forward(self, inputs: Array) -> tuple[list[Array], list[Array]]:
        sums, signals = [], [inputs]
        for layer, weights in enumerate(self.weights):
            sums.append(self.product(signals[-1], weights))
            if self.biases:
                sums[-1] += self.biases[layer]
            function = self.activation.function if layer < len(self.weights) - 1 else self.loss.output
            signals.append(function(sums[-1]))
        return sums, signals

    def slope(self, sums: Array, outputs: Array) -> Array:
        # Taking the sigmoid's slope from its outputs saves a second exp, the slowest part of a small step.
        is_sigmoid = self.activation == ACTIVATIONS["sigmoid"]
        return outputs * (1 - outputs) if is_sigmoid else self.activation.slope(sums)

    def step(self, inputs: Array, expecteds: Array, rates: Array) -> Array:
        """Learn from one batch, each network at its own rate. Returns the outputs from before the step."""
        sums, signals = self.forward(inputs)
        deltas = [self.loss.deltas(signals[-1], expecteds) / len(inputs)]
        # A plain step is the slopes times the rate, and there are far fewer deltas to multiply than slopes.
        if is_plain := self.model.optimizer == "sgd" and not self.model.weight_decay:
            deltas[0] *= rates
        for layer in reversed(range(len(self.weights) - 1)):
            blame = self.product(deltas[0], self.weights[layer + 1].swapaxes(0, 1))
            deltas.insert(0, blame * self.slope(sums[layer], signals[layer + 1]))
        slopes = [self.product(signal.swapaxes(0, 1), delta) for signal, delta in zip(signals, deltas)]
        if decay := self.model.weight_decay:
            slopes = [slope + decay * weights for slope, weights in zip(slopes, self.weights)]
        slopes += [delta.sum(axis=0, keepdims=True) for delta, _ in zip(deltas, self.biases)]
        arrays = self.weights + self.biases
        if is_plain:
            for array, step in zip(arrays, slopes):
                array -= step
        else:
            arrays, self.memories = step_layers(arrays, slopes, self.memories, self.optimize, rates)
            self.weights, self.biases = arrays[: len(sums)], arrays[len(sums) :]
        return signals[-1]

    def train_epoch(self, inputs: Array, expecteds: Array, epoch: int, record: bool) -> Array | float:
        """One pass over the rows. With `record`, returns each network's error, as `Network.train` does."""
        if self.model.shuffle:
            order = np.array([rng.permutation(len(inputs)) for rng in self.generators])
            networks = np.arange(len(order))[:, None]
            inputs, expecteds = (
                self.arranged(inputs[order, :, networks]),
                self.arranged(expecteds[order, :, networks]),
            )
        starts, outputs = range(0, len(inputs), self.model.batch_size), []
        for step, start in enumerate(starts, epoch * len(starts)):
            batch = slice(start, start + self.model.batch_size)
            left = 1 - step / (self.recipe.epochs * len(starts)) if self.model.falling_rate else 1
            answers = self.step(inputs[batch], expecteds[batch], self.rates * left)
            if record:
                outputs.append(answers)
        return self.loss.error(np.concatenate(outputs), expecteds).mean(axis=0) if record else 0.0

    def diverged(self) -> NDArray[np.bool_]:
        largest = [np.abs(array).max(axis=(0, 1)) for array in self.weights + self.biases]
        return ~(np.max(largest, axis=0) < RUNAWAY)
