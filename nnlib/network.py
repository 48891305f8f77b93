"""Lesson 03's backprop and lesson 08c's training loop, in one object that checks its input."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nnlib import _checks
from nnlib._checks import Array
from nnlib.accuracy import Accuracy, _validate
from nnlib.activations import Activation, _find_activation
from nnlib.backprop import backward, forward
from nnlib.losses import _LOSSES
from nnlib.optimizers import _OPTIMIZERS, step_layers


def _starting_weights(init: str, rng: np.random.Generator, inputs: int, neurons: int) -> Array:
    if init == "book":
        return rng.random((inputs, neurons))
    if init == "he":
        return rng.standard_normal((inputs, neurons)) * np.sqrt(2 / inputs)
    # The sigmoid's slope is a quarter at best, so Glorot and Bengio make its weights four times as large.
    factor = 4 if init == "glorot_sigmoid" else 1
    return rng.uniform(-1, 1, (inputs, neurons)) * np.sqrt(6 / (inputs + neurons)) * factor


class Network:
    """Layers of neurons, each feeding the next. With no keywords it follows Kopec's recipe (lesson 04).

    Each setting can be read back, as in `network.batch_size`, and changed between calls of `train`, apart
    from `layer_structure`, `seed`, `bias` and `init`, which made the network what it is.

    Parameters
    ----------
    layer_structure : list of int
        The number of inputs, of neurons in each hidden layer, and of outputs, such as ``[4, 6, 3]``.
    learning_rate : float
        The size of a step, as a multiple of the slopes.
    seed : int, optional
        Fixes the starting weights and the shuffling.
    bias : bool
        Give each neuron a bias, which starts at 0.
    init : {"book", "glorot", "glorot_sigmoid", "he"}
        The starting weights. "book" draws them between 0 and 1. The others centre them on 0, with a spread
        that suits tanh, the sigmoid and ReLU in turn.
    activation : {"sigmoid", "tanh", "relu", "leaky_relu"} or Activation
        What the hidden layers do to their sums.
    loss : {"squared", "cross_entropy"}
        Half the squared error of sigmoid outputs, or the cross-entropy of softmax outputs.
    optimizer : {"sgd", "momentum", "adam"}
        How slopes become a step.
    batch_size : int
        How many rows make one step. Their slopes are averaged.
    shuffle : bool
        Take the rows in a new order in each epoch.
    weight_decay : float
        Add this multiple of each weight (not of the biases) to its slope.
    falling_rate : bool
        Let the learning rate fall in a straight line to 0 over each call of `train`.

    Attributes
    ----------
    weights : list of arrays of shape (inputs, neurons)
        One array per layer. Assign to the whole list or to one layer.
    biases : list of arrays of shape (neurons,)
        One array per layer. Without ``bias=True`` they are zeros that cannot be changed.

    Examples
    --------
    >>> corners, xor = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    >>> network = nnlib.Network([2, 4, 1], learning_rate=5, seed=0, bias=True, batch_size=4)
    >>> errors = network.train(corners, xor, epochs=1000)
    >>> network.outputs(corners).round().ravel()
    array([0., 1., 1., 0.])
    """

    _memories: Any  # The optimiser's, as (for each layer's weights, for each layer's biases).

    def __init__(
        self,
        layer_structure: Sequence[int],
        learning_rate: float,
        seed: Any = None,
        *,
        bias: bool = False,
        init: str = "book",
        activation: str | Activation = "sigmoid",
        loss: str = "squared",
        optimizer: str = "sgd",
        batch_size: int = 1,
        shuffle: bool = False,
        weight_decay: float = 0.0,
        falling_rate: bool = False,
    ) -> None:
        self.layer_structure = sizes = _checks.structure(layer_structure)
        self.learning_rate = _checks.amount(learning_rate, "learning_rate", 0.3)
        self.seed, self.bias, self.init = seed, bias, init
        self.activation, self.loss, self.optimizer = activation, loss, optimizer
        self.batch_size, self.shuffle = batch_size, shuffle
        self.weight_decay, self.falling_rate = weight_decay, falling_rate
        self._rng = _checks.generator(seed)
        weights = [_starting_weights(init, self._rng, *shape) for shape in zip(sizes, sizes[1:])]
        self.weights: list[Array] = weights
        self.biases: list[Array] = [np.zeros(neurons) for neurons in sizes[1:]]

    def train(
        self, inputs: ArrayLike, expecteds: ArrayLike, epochs: int = 1, row_weights: ArrayLike | None = None
    ) -> Array:
        """Go on learning from the current weights. If that fails or is interrupted, they stay as they were.

        Parameters
        ----------
        inputs : array of shape (rows, inputs)
            The scaled training rows.
        expecteds : array of shape (rows, outputs)
            The outputs wanted for each row, from `one_hot`.
        epochs : int
            How many times to go through the rows.
        row_weights : array of shape (rows,), optional
            How much each row's error counts (lesson 13). By default each counts once.

        Returns
        -------
        array of shape (epochs,)
            Each epoch's error: the mean over its rows, each taken just before the step that it caused.
        """
        inputs, expecteds, importance = _checks.training(self, inputs, expecteds, epochs, row_weights)
        weights, biases, loss = self.weights, self.biases, _LOSSES[self.loss]
        activation, slope = self._activation.function, self._activation.slope
        optimizer, _ = _OPTIMIZERS[self.optimizer]
        weight_memories, bias_memories = self._memories
        starts = range(0, len(inputs), self.batch_size)
        outputs, errors = np.zeros(expecteds.shape), np.zeros(epochs)

        with _checks.undone_if_it_fails(self):  # After an error, the network is put back as it was.
            for epoch in range(epochs):
                order = self._rng.permutation(len(inputs)) if self.shuffle else np.arange(len(inputs))
                rows, wanted = inputs[order], expecteds[order]
                for step, start in enumerate(starts):
                    batch = slice(start, start + self.batch_size)
                    sums, signals = forward(rows[batch], weights, biases, activation, loss.output)
                    outputs[batch] = signals[-1]
                    deltas = loss.deltas(signals[-1], wanted[batch])
                    if row_weights is not None:
                        deltas = deltas * importance[order[batch]].reshape(-1, 1)
                    for_weights, for_biases = backward(sums, signals, deltas, weights, slope)
                    if self.weight_decay:
                        for_weights = [
                            slopes + self.weight_decay * layer for slopes, layer in zip(for_weights, weights)
                        ]

                    done = (epoch * len(starts) + step) / (epochs * len(starts))
                    rate = self.learning_rate * (1 - done) if self.falling_rate else self.learning_rate
                    weights, weight_memories = step_layers(
                        weights, for_weights, weight_memories, optimizer, rate
                    )
                    if self.bias:
                        biases, bias_memories = step_layers(
                            biases, for_biases, bias_memories, optimizer, rate
                        )

                errors[epoch] = (importance[order] * loss.error(outputs, wanted)).mean()
                _checks.not_diverged(weights + biases, epoch, self.learning_rate)

            self.weights, self._memories = weights, (weight_memories, bias_memories)
            if self.bias:
                self.biases = biases
        return errors

    def outputs(self, inputs: ArrayLike) -> Array:
        """The network's answer.

        Parameters
        ----------
        inputs : array of shape (rows, inputs), or (inputs,) for one row
            Scaled as the training rows were.

        Returns
        -------
        array of shape (rows, outputs), or (outputs,) for one row
        """
        return self.layer_outputs(inputs)[-1]

    def layer_outputs(self, inputs: ArrayLike) -> list[Array]:
        """What every layer says, from the first hidden layer to the output layer.

        Parameters
        ----------
        inputs : array of shape (rows, inputs), or (inputs,) for one row
            Scaled as the training rows were.

        Returns
        -------
        list of arrays of shape (rows, neurons), or (neurons,) for one row
        """
        rows = _checks.network_inputs(inputs, self.layer_structure[0])
        functions = self._activation.function, _LOSSES[self.loss].output
        with np.errstate(all="ignore"):
            _, signals = forward(np.atleast_2d(rows), self.weights, self.biases, *functions)
        if not np.isfinite(signals[-1]).all():
            raise ValueError(
                "the outputs are not numbers. Scale the inputs, and check any weights that you set."
            )
        return [signal[0] if rows.ndim == 1 else signal for signal in signals[1:]]

    def validate(
        self, inputs: ArrayLike, labels: ArrayLike, interpret_output: Callable[[Array], Any]
    ) -> Accuracy:
        """Count the rows that the network gets right. It learns nothing from them.

        Parameters
        ----------
        inputs : array of shape (rows, inputs)
            Scaled as the training rows were.
        labels : array of shape (rows,)
            The true class of each row.
        interpret_output : function
            From one row of outputs to a label, such as ``nnlib.interpreter(classes)``.

        Returns
        -------
        Accuracy
        """
        return _validate(np.atleast_2d(self.outputs(inputs)), labels, interpret_output)

    def __repr__(self) -> str:
        changed = [
            f", {name}={getattr(self, name)!r}"
            for name, default in _DEFAULTS.items()
            if getattr(self, name) != default
        ]
        return f"Network({self.layer_structure}, learning_rate={self.learning_rate}{''.join(changed)})"

    def __setattr__(self, name: str, value: Any) -> None:
        """Every setting passes through here, so it is checked whether it is given at the start or later."""
        if name in ("layer_structure", "seed", "bias", "init") and hasattr(self, name):
            raise ValueError(f"{name} is fixed once a network is made. Make a new Network with that {name}.")
        if name == "init":
            _checks.choice(value, name, dict.fromkeys(["book", "glorot", "glorot_sigmoid", "he"]))
        elif name == "activation":
            self._activation: Activation = _find_activation(value)
        elif name == "loss":
            _checks.choice(value, name, _LOSSES)
            if value == "cross_entropy" and self.layer_structure[-1] == 1:
                raise ValueError("softmax over one output is always 1. Use one per class, or loss='squared'.")
        elif name in ("bias", "shuffle", "falling_rate"):
            value = _checks.flag(value, name)
        elif name == "optimizer" and value != getattr(self, name, ...):  # The same one keeps its memory.
            _, first_memory = _checks.choice(value, name, _OPTIMIZERS)
            layers = len(self.layer_structure) - 1
            self._memories = [first_memory] * layers, [first_memory] * layers
        elif name == "batch_size":
            value = _checks.whole(value, name)
        elif name == "weight_decay":
            value = _checks.amount(value, name, 0.001, zero_allowed=True)
        elif name in ("weights", "biases"):
            # A new list, so that whoever kept the old one still has the old numbers.
            arrays = _checks.Layers(getattr(self, name, value), name, name == "biases" and not self.bias)
            if hasattr(self, name):
                arrays[:] = value
            value = arrays
        super().__setattr__(name, value)


_DEFAULTS: dict[str, Any] = Network.__init__.__kwdefaults__ or {}
