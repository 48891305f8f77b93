"""Lesson 15's comparison over more seeds, and what is left of it without pooling or without neighbours."""

from functools import partial
from typing import Any

import numpy as np

from benchmarks._fashion import SHAPES, convolutional, dense, learn, load, plan, random_start
from benchmarks._measure import table
from nnlib.autograd import operation


def _corner_rule(maps: Any, slope: Any) -> Any:
    for_maps = np.zeros_like(maps)
    for_maps[:, ::2, ::2] = slope
    return for_maps


# Shrinks as pooling does, so that the network keeps its shapes, but takes a fixed corner of each block.
_corner = operation("corner", lambda maps: maps[:, ::2, ::2], _corner_rule)
_IN_ORDER, _SCRAMBLED = np.arange(784), np.random.default_rng(0).permutation(784)
_NETWORKS: dict[str, tuple[Any, list[Any], Any]] = {
    "convolutional": (convolutional, SHAPES, _IN_ORDER),
    "the same, a corner for the largest": (partial(convolutional, shrink=_corner), SHAPES, _IN_ORDER),
    "the same, pixels scrambled": (convolutional, SHAPES, _SCRAMBLED),
    "64 dense neurons": (dense, [(784, 64), (64, 10)], _IN_ORDER),
}


def report(seeds: int = 5, epochs: int = 6, rows: int = 10_000) -> None:
    pictures, expecteds, test, wanted = (array[:rows] for array in load())
    mean, lines = pictures.mean(), []
    across, down = (
        np.pad(test, [(0, 0), (top, 0), (left, 0), (0, 0)])[:, :28, :28] for top, left in [(0, 2), (2, 0)]
    )
    for name, (network, shapes, order) in _NETWORKS.items():
        seen, *tests = (
            each.reshape(-1, 784)[:, order].reshape(each.shape).copy() - mean
            for each in (pictures, test, across, down)
        )
        scores = []
        for seed in range(seeds):
            learned = learn(network, random_start(shapes, seed), seen, expecteds, plan(rows, seed, epochs))
            scores.append([_accuracy(network, learned, each, wanted) for each in tests])
        still, moved = np.array(scores)[:, 0], np.array(scores)[:, 1:].mean(axis=1)
        lines.append([name, *(f"{s.mean():.1%} ({s.min():.1%} to {s.max():.1%})" for s in (still, moved))])
    title = f"Test accuracy on Fashion-MNIST: the mean of {seeds} seeds, and their range"
    table(title, ["Network", "As they are", "Moved by 2 pixels"], lines)


def _accuracy(network: Any, parameters: list[Any], pictures: Any, wanted: Any) -> float:
    sums = np.concatenate([network(part, parameters) for part in np.array_split(pictures, 20)])
    return np.mean(sums.argmax(axis=1) == wanted.argmax(axis=1))
