"""What lesson 03 builds, under the lesson's names: the forward pass, backprop and gradient descent.

`weights` and `biases` are lists with one array per layer, of shapes (inputs, neurons) and (neurons,).
Where the lesson has the sigmoid, some functions here take it as a keyword, so that lesson 08 can swap it.
Nothing here checks its input; `Network` does that.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from nnlib._checks import Array, Function
from nnlib.activations import sigmoid, sigmoid_slope


def random_network(sizes: Sequence[int], seed: int) -> tuple[list[Array], list[Array]]:
    """Weights between -1 and 1 and biases of 0, for layers of the given `sizes`, drawn from `seed`."""
    rng = np.random.default_rng(seed)
    weights = [rng.uniform(-1, 1, (inputs, neurons)) for inputs, neurons in zip(sizes, sizes[1:])]
    return weights, [np.zeros(neurons) for neurons in sizes[1:]]


def forward(
    inputs: Array,
    weights: list[Array],
    biases: list[Array],
    activation: Function = sigmoid,
    last_activation: Function = sigmoid,
) -> tuple[list[Array], list[Array]]:
    """Each layer's sums, and the signals: the inputs, followed by each layer's outputs.

    inputs: (rows, inputs). The hidden layers apply `activation`, and the last layer `last_activation`.
    """
    sums, signals = [], [inputs]
    for layer in range(len(weights)):
        sums.append(signals[-1] @ weights[layer] + biases[layer])
        if layer < len(weights) - 1:
            signals.append(activation(sums[-1]))
        else:
            signals.append(last_activation(sums[-1]))
    return sums, signals


def error(inputs: Array, expecteds: Array, weights: list[Array], biases: list[Array]) -> float:
    """Half the squared error, added over the outputs and averaged over the rows."""
    _, signals = forward(inputs, weights, biases)
    return (0.5 * (signals[-1] - expecteds) ** 2).sum(axis=1).mean()


def output_deltas(outputs: Array, expecteds: Array) -> Array:
    """The error's slope at each output neuron's sum. All three are (rows, outputs)."""
    return (outputs - expecteds) * outputs * (1 - outputs)


def hidden_deltas(
    sums: Array, next_weights: Array, next_deltas: Array, slope: Function = sigmoid_slope
) -> Array:
    """Pass the blame back one layer: along the weights, and then through the activation.

    sums: (rows, neurons); next_weights: (neurons, next); next_deltas: (rows, next).
    """
    return (next_deltas @ next_weights.T) * slope(sums)


def weight_slopes(inputs: Array, deltas: Array) -> Array:
    """Each input times each delta, averaged over the rows.

    inputs: (rows, inputs); deltas: (rows, neurons). Returns (inputs, neurons).
    """
    return inputs.T @ (deltas / len(inputs))


def backward(
    sums: list[Array],
    signals: list[Array],
    last_deltas: Array,
    weights: list[Array],
    slope: Function = sigmoid_slope,
) -> tuple[list[Array], list[Array]]:
    """The second half of `backprop`: from the output layer's deltas to every slope."""
    deltas = [last_deltas]
    for layer in reversed(range(len(weights) - 1)):
        # Each new result goes to the front of the list, so deltas[0] is the layer just done.
        deltas.insert(0, hidden_deltas(sums[layer], weights[layer + 1], deltas[0], slope))
    # signals[i] is what went into layer i. The final outputs go into no layer, and zip leaves them out.
    for_weights = [weight_slopes(signal, delta) for signal, delta in zip(signals, deltas)]
    for_biases = [delta.sum(axis=0) / len(delta) for delta in deltas]  # Quicker than .mean(axis=0).
    return for_weights, for_biases


def backprop(
    inputs: Array, expecteds: Array, weights: list[Array], biases: list[Array]
) -> tuple[list[Array], list[Array]]:
    """The error's slope for every weight and for every bias, shaped like `weights` and `biases`."""
    sums, signals = forward(inputs, weights, biases)
    return backward(sums, signals, output_deltas(signals[-1], expecteds), weights)


def gradient_check(error_of: Callable[[Array], float], table: Array) -> Array:
    """The slope of `error_of(table)` for each number in `table`, found the slow way, by nudging."""
    nudge = 1e-6
    slopes = np.zeros(table.shape)
    for place in np.ndindex(table.shape):
        up, down = table.astype(float), table.astype(float)  # Two copies, which can hold fractions.
        up[place] += nudge
        down[place] -= nudge
        slopes[place] = (error_of(up) - error_of(down)) / (2 * nudge)
    return slopes


def train(
    inputs: Array,
    expecteds: Array,
    weights: list[Array],
    biases: list[Array],
    learning_rate: float,
    epochs: int,
) -> tuple[list[Array], list[Array], list[float]]:
    """Take one step downhill per epoch. Returns new weights and biases, and the error before each step."""
    errors = []
    for _ in range(epochs):
        errors.append(error(inputs, expecteds, weights, biases))
        for_weights, for_biases = backprop(inputs, expecteds, weights, biases)
        weights = [layer - learning_rate * slopes for layer, slopes in zip(weights, for_weights)]
        biases = [layer - learning_rate * slopes for layer, slopes in zip(biases, for_biases)]
    return weights, biases, errors
