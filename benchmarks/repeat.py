"""The time for each network, when `repeat` trains a thousand and the others train one at a time."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import nnlib
from benchmarks import plain_python
from benchmarks._measure import best_seconds, table
from benchmarks._peers import fit_mlp
from benchmarks._recipes import IRIS

PLAIN_SGD: dict[str, Any] = {"activation": "logistic", "solver": "sgd", "momentum": 0, "shuffle": False}


class _Entrant(NamedTuple):
    name: str
    train: Callable[[int], None]
    networks: int


def report(runs: int = 1000, rounds: int = 7) -> None:
    iris = nnlib.load_iris()
    layers, rate, epochs = IRIS["layer_structure"], IRIS["learning_rate"], IRIS["epochs"]
    train, _ = nnlib.split(iris, IRIS["test_size"], seed=0)
    inputs = nnlib.MinMaxScaler().fit(train.inputs).transform(train.inputs)
    expecteds = nnlib.one_hot(train.labels, iris.classes)

    def stacked(count: int) -> None:
        nnlib.repeat(iris, **IRIS, runs=count, seed=0)

    def lone(count: int) -> None:
        for seed in range(count):
            nnlib.Network(layers, rate, seed).train(inputs, expecteds, epochs)

    def plain(count: int) -> None:
        for seed in range(count):
            start = [weights.T.tolist() for weights in nnlib.Network(layers, rate, seed).weights]
            plain_python.train(start, inputs.tolist(), expecteds.tolist(), rate, epochs)

    def mlp(count: int, **options: Any) -> None:
        for _ in range(count):
            fit_mlp(inputs, train.labels, layers, epochs, batch_size=1, **options)

    # Each with enough networks to take about as long: a short job would more often miss a busy spell.
    entrants = [
        _Entrant("nnlib.repeat", stacked, runs),
        _Entrant("nnlib.Network", lone, 3),
        _Entrant("plain Python", plain, 6),
        _Entrant("MLPClassifier", mlp, 1),
        _Entrant("MLPClassifier, plain SGD", partial(mlp, learning_rate_init=rate, **PLAIN_SGD), 1),
    ]
    seconds = best_seconds({each.name: partial(each.train, each.networks) for each in entrants}, rounds)
    rows = []
    for name, _, count in entrants:
        each = seconds[name] / count
        ratio = each / (seconds["nnlib.repeat"] / runs)
        rows.append([name, f"{each * 1000:.2f} ms", f"{ratio:,.0f}"])
    title = f"Kopec's iris recipe, {runs:,} runs at once, best of {rounds}"
    table(title, ["Trained by", "Time per network", "Ratio"], rows)
