"""How `Classifier` trains: for how long, with how much weight decay, and whether anything came of it."""

import math
import warnings
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from nnlib._checks import Array
from nnlib.network import Network

DECAY_FACTORS = [1, 4, 16]
# Fewer held-out rows than this say too little to choose by.
_LEAST_HELD_OUT = 12
# With more weight decay than this, a table of a few rows (such as XOR's four) is not learned at all.
_MOST_DECAY = 0.01


def make_network(layer_structure: list[int], settings: dict[str, Any], seed: Any) -> Network:
    return Network(
        layer_structure,
        settings["learning_rate"],
        seed,
        bias=True,
        init="glorot",
        activation=settings["activation"],
        loss="cross_entropy",
        optimizer="adam",
        batch_size=settings["batch_size"],
        shuffle=True,
        weight_decay=settings["weight_decay"],
        falling_rate=True,
    )


def enough_epochs(rows: int, batch_size: int, epochs: int, steps: int) -> int:
    """At least this many of both: a small table needs the steps, and a large one the epochs."""
    return max(epochs, math.ceil(steps / math.ceil(rows / batch_size)))


def choose_decay(
    sizes: list[int], settings: dict[str, Any], inputs: Array, expecteds: Array, weights: Array, seed: Any
) -> float:
    """Train briefly with each candidate on three rows in four, and see which does best on the fourth.

    The judge is cross-entropy. A count of right answers would often tie, and is much noisier.
    """
    rng = np.random.default_rng(seed)
    order, start = rng.permutation(len(inputs)), rng.integers(2**31)
    held_out = np.zeros(len(inputs), dtype=bool)
    for is_class in expecteds.T == 1:
        held_out[order[is_class[order]][3::4]] = True
    least = min(1 / len(inputs), _MOST_DECAY)  # more rows need less
    if held_out.sum() < _LEAST_HELD_OUT:
        return least
    rest, errors = np.flatnonzero(~held_out), []
    epochs = min(settings["epochs"], enough_epochs(len(rest), settings["batch_size"], epochs=5, steps=150))
    for factor in DECAY_FACTORS:
        decay = factor * least * len(inputs) / len(rest)
        network = make_network(sizes, settings | {"weight_decay": decay}, start)
        network.train(inputs[rest], expecteds[rest], epochs, row_weights=weights[rest])
        errors.append(_error(network.outputs(inputs[held_out]), expecteds[held_out], weights[held_out]))
    # Rounded, so that last digits, which differ between processors, do not decide a tie.
    return least * DECAY_FACTORS[np.round(errors, 6).argmin()]


def _error(outputs: Array, expecteds: Array, weights: Array) -> float:
    return float(np.mean(weights * -np.log((outputs * expecteds).sum(axis=1) + 1e-12)))


def warn_if_guessing(outputs: Array, expecteds: Array, weights: Array, settings: dict[str, Any]) -> None:
    """Where one class is rare, a useful model may never name it, so its probabilities count as well."""
    shares = np.average(expecteds, axis=0, weights=weights)
    right = np.average(outputs.argmax(axis=1) == expecteds.argmax(axis=1), weights=weights)
    error, error_of_guessing = _error(outputs, expecteds, weights), _error(shares, expecteds, weights)
    if right > shares.max() + 0.02 or error < 0.98 * error_of_guessing:
        return
    rate, steps = settings["learning_rate"], settings["epochs"] * len(outputs) / settings["batch_size"]
    if rate > 0.2:
        cause = f"learning_rate={rate:g} is probably too high. Try learning_rate=0.02."
    elif settings["weight_decay"] > max(DECAY_FACTORS) * _MOST_DECAY:
        cause = "The weight decay is probably too strong. Try weight_decay='auto'."
    elif rate * max(steps, settings["epochs"]) < 0.5:
        cause = "It probably had too few or too small steps. Try learning_rate=0.02, epochs='auto'."
    else:
        cause = "The features may say little about the label. Check that each label belongs to its row."
    warnings.warn(
        f"training ended no better than guessing: {right:.0%} of the training rows are right, and always "
        f"naming the commonest class gets {shares.max():.0%}. {cause}",
        ConvergenceWarning,
        stacklevel=3,
    )
