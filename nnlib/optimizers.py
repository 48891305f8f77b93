"""From slopes to a step (lessons 02 and 08).

Each step takes an array of weights or biases, their slopes, and what it remembers of earlier steps. It
returns the new values and the new memory, and treats every number alike, so any shape will do.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from nnlib._checks import Array


def batches(order: Any, batch_size: int) -> list[Any]:
    """Cut the row numbers in `order` into pieces of `batch_size`. The last piece may be shorter."""
    return [order[start : start + batch_size] for start in range(0, len(order), batch_size)]


def sgd_step(values: Array, slopes: Array, memory: None, learning_rate: float) -> tuple[Array, None]:
    """Step straight downhill. There is nothing to remember."""
    return values - learning_rate * slopes, memory


def momentum_step(values: Array, slopes: Array, velocity: Any, learning_rate: float) -> tuple[Array, Array]:
    """Keep nine tenths of the last step's direction, like a rolling ball."""
    velocity = 0.9 * velocity + slopes
    return values - learning_rate * velocity, velocity


def adam_step(values: Array, slopes: Array, memory: Any, learning_rate: float) -> tuple[Array, Any]:
    """Divide each number's recent slope by its recent size, so that all move at about the same pace.

    The method and its constants are those of Kingma and Ba (2015).
    """
    mean, mean_square, steps = memory
    steps = steps + 1
    mean = 0.9 * mean + 0.1 * slopes
    mean_square = 0.999 * mean_square + 0.001 * slopes**2
    # Both means start at 0, so at first they are too small. The two divisions by 1 - ... make up for that.
    size = np.sqrt(mean_square / (1 - 0.999**steps)) + 1e-8
    return values - learning_rate / (1 - 0.9**steps) * mean / size, (mean, mean_square, steps)


def step_layers(
    layers: list[Array], slopes: list[Array], memories: list[Any], step: Any, learning_rate: float | Array
) -> tuple[list[Array], list[Any]]:
    """Call the optimiser `step` for each layer, with that layer's own array, slopes and memory."""
    new_layers, new_memories = [], []
    for layer, layer_slopes, memory in zip(layers, slopes, memories):
        new_layer, new_memory = step(layer, layer_slopes, memory, learning_rate)
        new_layers.append(new_layer)
        new_memories.append(new_memory)
    return new_layers, new_memories


# Each optimiser's step, and its memory before the first one.
_OPTIMIZERS: dict[str, tuple[Any, Any]] = {
    "sgd": (sgd_step, None),
    "momentum": (momentum_step, 0),
    "adam": (adam_step, (0, 0, 0)),
}
