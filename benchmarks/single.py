"""One mini-batch Adam network beside scikit-learn's, and beside PyTorch's where that is installed."""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np

import nnlib
from benchmarks._measure import best_seconds, table
from benchmarks._peers import fit_mlp, fit_torch

HIDDEN, BATCH_SIZE, RATE = 64, 32, 0.001
OPTIONS: dict[str, Any] = {
    "bias": True,
    "init": "glorot",
    "activation": "relu",
    "loss": "cross_entropy",
    "optimizer": "adam",
    "batch_size": BATCH_SIZE,
    "shuffle": True,
}


def report(rounds: int = 7, wine_epochs: int = 200, digits_epochs: int = 30) -> None:
    rows = _race("wine", nnlib.load_wine(), wine_epochs, rounds)
    rows += _race("digits", nnlib.load_digits(), digits_epochs, rounds)
    title = f"One network of {HIDDEN} ReLU neurons, Adam, batches of {BATCH_SIZE}, best of {rounds}"
    table(title, ["Data", "Trained by", "Test rows right", "Time", "Ratio"], rows)
    if not find_spec("torch"):
        print("\nPyTorch is not installed, so it was left out.")


def _race(title: str, dataset: nnlib.Dataset, epochs: int, rounds: int) -> list[list[str]]:
    train, test = nnlib.split(dataset, 0.2, seed=0, stratify=True)
    scaler = nnlib.StandardScaler().fit(train.inputs)
    inputs, expecteds = scaler.transform(train.inputs), nnlib.one_hot(train.labels, dataset.classes)
    layers = [inputs.shape[1], HIDDEN, len(dataset.classes)]

    def ours() -> Any:
        network = nnlib.Network(layers, RATE, seed=0, **OPTIONS)
        network.train(inputs, expecteds, epochs)
        return network.outputs

    def mlp() -> Any:
        model = fit_mlp(inputs, train.labels, layers, epochs, learning_rate_init=RATE, batch_size=BATCH_SIZE)
        return model.predict_proba

    # Each trains, and returns a function from rows to outputs.
    jobs: dict[str, Callable[[], Any]] = {"nnlib.Network": ours, "MLPClassifier": mlp}
    if find_spec("torch"):
        jobs["PyTorch"] = partial(fit_torch, inputs, expecteds, layers, epochs, RATE, BATCH_SIZE)
    seconds, rows = best_seconds(jobs, rounds), []
    for name, job in jobs.items():
        predicted = np.take(dataset.classes, job()(scaler.transform(test.inputs)).argmax(axis=1))
        correct, total, _ = nnlib.score(test.labels, predicted)
        ratio = seconds[name] / seconds["nnlib.Network"]
        rows.append([title, name, f"{correct} of {total}", f"{seconds[name] * 1000:.0f} ms", f"{ratio:.1f}"])
    return rows
