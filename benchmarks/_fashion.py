"""Lesson 15's networks and their training, on `nnlib.autograd` alone. A test holds the two equal."""

from collections.abc import Callable
from typing import Any

import numpy as np

import nnlib
from nnlib.autograd import Value, backward, convolve, flatten, pool, relu, softmax_cross_entropy
from nnlib.optimizers import adam_step, batches

SHAPES, BATCH_SIZE, RATE = [(5, 5, 1, 8), (5, 5, 8, 16), (256, 10)], 32, 0.01


def load() -> tuple[Any, Any, Any, Any]:
    """Training pictures from 0 to 1 and their one-hot rows, and then the same for the test."""
    train, test = nnlib.load_fashion()
    pictures = [rows.inputs.reshape(-1, 28, 28, 1) / 255 for rows in (train, test)]
    expecteds = [nnlib.one_hot(rows.labels, rows.classes) for rows in (train, test)]
    return pictures[0], expecteds[0], pictures[1], expecteds[1]


def convolutional(pictures: Any, parameters: list[Any], shrink: Callable[[Any], Any] = pool) -> Any:
    f1, b1, f2, b2, w3, b3 = parameters
    first = relu(shrink(convolve(pictures, f1)) + b1)
    return flatten(relu(shrink(convolve(first, f2)) + b2)) @ w3 + b3


def dense(pictures: Any, parameters: list[Any]) -> Any:
    w1, b1, w2, b2 = parameters
    return relu(flatten(pictures) @ w1 + b1) @ w2 + b2


def random_start(shapes: list[Any], seed: int) -> list[Any]:
    rng = np.random.default_rng(seed)
    pairs = [(rng.normal(0, np.prod(shape[:-1]) ** -0.5, shape), np.zeros(shape[-1])) for shape in shapes]
    return [array for pair in pairs for array in pair]


def plan(rows: int, seed: int, epochs: int) -> list[tuple[Any, float]]:
    """The row numbers and the learning rate of each step."""
    rng = np.random.default_rng(seed)
    every = [batch for _ in range(epochs) for batch in batches(rng.permutation(rows), BATCH_SIZE)]
    return [(batch, RATE * (1 - step / len(every))) for step, batch in enumerate(every)]


def learn(
    network: Any, parameters: list[Any], pictures: Any, expecteds: Any, steps: list[Any], bits: int = 64
) -> list[Any]:
    memories = [(0, 0, 0)] * len(parameters)
    for rows, rate in steps:
        values = [Value(array, dtype=f"float{bits}") for array in parameters]
        slopes = backward(softmax_cross_entropy(network(pictures[rows], values), expecteds[rows]))
        moved = [adam_step(each.array, slopes[each], memory, rate) for each, memory in zip(values, memories)]
        parameters, memories = [array for array, _ in moved], [memory for _, memory in moved]
    return parameters
