"""A training step of lesson 18's transformer beside PyTorch's, at 32 bits."""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np

from benchmarks._measure import best_seconds, table
from nnlib import autograd
from nnlib.exercises import find
from nnlib.optimizers import adam_step

ROWS, LENGTH, WIDTH, HEADS, BLOCKS, CLASSES, RATE = 16, 64, 64, 4, 2, 40, 0.003
_SHAPES = dict.fromkeys(["query", "key", "value", "merge"], (WIDTH, WIDTH))
_SHAPES |= {"expand": (WIDTH, 4 * WIDTH), "shrink": (4 * WIDTH, WIDTH)}
_PARTS = [*_SHAPES, "norm 1", "norm 2"]


def random_start(seed: int) -> list[Any]:
    """Every array of the model, in the order that `as_model` reads."""
    rng, norm = np.random.default_rng(seed), [np.ones(WIDTH), np.zeros(WIDTH)]
    arrays = [rng.normal(0, 0.1, (CLASSES, WIDTH)), rng.normal(0, 0.1, (LENGTH, WIDTH)), *norm]
    for _ in range(BLOCKS):
        for inputs, neurons in _SHAPES.values():
            arrays += [rng.normal(0, inputs**-0.5, (inputs, neurons)), np.zeros(neurons)]
        arrays += 2 * norm
    return arrays


def as_model(parameters: list[Any]) -> dict[str, Any]:
    pairs = zip(parameters[::2], parameters[1::2])
    (tokens, positions), norm = next(pairs), next(pairs)
    blocks = [dict(zip(_PARTS, pairs)) for _ in range(BLOCKS)]
    return {"tokens": tokens, "positions": positions, "norm": norm, "blocks": blocks, "heads": HEADS}


def transformer(ids: Any, model: dict[str, Any]) -> Any:
    x = model["tokens"][ids] + model["positions"][: ids.shape[1]]
    for w in model["blocks"]:
        x = autograd.block(x, w, model["heads"], autograd.causal_mask(ids.shape[1]))
    return autograd.layer_norm(x, *model["norm"]) @ model["tokens"].T


def worked_answers() -> tuple[Any, Any]:
    """The `transformer` of lesson 18, and the `backward` of lesson 14."""
    exercises: list[Any] = [find("attention.transformer"), find("autograd.backward")]
    return exercises[0].function(), exercises[1].function()


def learn(network: Any, backward: Any, parameters: list[Any], batches: Any, bits: int = 32) -> list[Any]:
    """batches: (steps, rows, length + 1) token numbers."""
    memories = [(0, 0, 0)] * len(parameters)
    for ids in batches:
        values = [autograd.Value(array, dtype=f"float{bits}") for array in parameters]
        sums = network(ids[:, :-1], as_model(values)).reshape(-1, CLASSES)
        slopes = backward(autograd.softmax_cross_entropy(sums, np.eye(CLASSES)[ids[:, 1:].ravel()]))
        moved = [adam_step(each.array, slopes[each], memory, RATE) for each, memory in zip(values, memories)]
        parameters, memories = [array for array, _ in moved], [memory for _, memory in moved]
    return parameters


def transformer_in_torch(ids: Any, model: dict[str, Any]) -> Any:
    """With PyTorch's own operation for each part."""
    from torch.nn import functional

    def dense(x: Any, pair: Any) -> Any:
        return functional.linear(x, pair[0].T, pair[1])

    x = functional.embedding(ids, model["tokens"]) + model["positions"][: ids.shape[1]]
    for w in model["blocks"]:
        normed = functional.layer_norm(x, [WIDTH], *w["norm 1"])
        q, k, v = [dense(normed, w[part]).unflatten(2, (HEADS, -1)).transpose(1, 2) for part in _PARTS[:3]]
        found = functional.scaled_dot_product_attention(q, k, v, is_causal=True)
        x = x + dense(found.transpose(1, 2).flatten(2), w["merge"])
        sums = dense(functional.layer_norm(x, [WIDTH], *w["norm 2"]), w["expand"])
        x = x + dense(functional.gelu(sums, approximate="tanh"), w["shrink"])
    return functional.linear(functional.layer_norm(x, [WIDTH], *model["norm"]), model["tokens"])


def learn_in_torch(start: list[Any], batches: Any, bits: int = 32) -> list[Any]:
    """The same steps from the same start, with fused Adam."""
    import torch

    torch.set_num_threads(1)
    parameters = [
        torch.tensor(array, dtype=getattr(torch, f"float{bits}")).requires_grad_() for array in start
    ]
    optimizer, model = torch.optim.Adam(parameters, RATE, fused=True), as_model(parameters)
    for ids in torch.tensor(batches):
        optimizer.zero_grad()
        sums = transformer_in_torch(ids[:, :-1], model).flatten(0, 1)
        torch.nn.functional.cross_entropy(sums, ids[:, 1:].flatten()).backward()
        optimizer.step()
    return [each.detach().numpy() for each in parameters]


def report(rounds: int = 7, steps: int = 20) -> None:
    work = random_start(0), np.random.default_rng(0).integers(0, CLASSES, (steps, ROWS, LENGTH + 1))
    jobs: dict[str, Callable[[], Any]] = {
        "nnlib.autograd": partial(learn, transformer, autograd.backward, *work),
        "the lessons' worked answers": partial(learn, *worked_answers(), *work),
    }
    if find_spec("torch"):
        jobs["PyTorch"] = partial(learn_in_torch, *work)
    seconds = best_seconds(jobs, rounds)
    base = seconds["nnlib.autograd"]
    rows = [[name, f"{1000 * each / steps:.1f} ms", f"{each / base:.2f}"] for name, each in seconds.items()]
    title = f"A step on {ROWS} rows of {LENGTH} tokens, best of {rounds}"
    table(title, ["Trained by", "Time per step", "Ratio"], rows)
    if not find_spec("torch"):
        print("\nPyTorch is not installed, so it was left out.")
