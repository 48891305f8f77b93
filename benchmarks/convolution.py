"""A training step of lesson 15's network beside PyTorch's, and where our step spends its time."""

import cProfile
import pstats
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import Any

from benchmarks._fashion import BATCH_SIZE, SHAPES, convolutional, learn, load, plan, random_start
from benchmarks._measure import best_seconds, table

_PARTS = {
    "convolution, forwards": ["_slide"],
    "slopes for the filters": ["_filter_rule"],
    "slopes for the second layer's pictures": ["_picture_rule"],
    "pooling, both ways": ["_largest", "_pool_rule"],
    "Adam": ["adam_step"],
}


def learn_in_torch(start: list[Any], pictures: Any, expecteds: Any, steps: list[Any], bits: int) -> list[Any]:
    """The same steps from the same start, with fused Adam. Takes and returns arrays in our shapes."""
    import torch
    from torch.nn import functional

    torch.set_num_threads(1)
    tensor = partial(torch.tensor, dtype=getattr(torch, f"float{bits}"))
    parameters = [tensor(array) for array in start]
    layout = torch.channels_last if bits == 32 else torch.contiguous_format  # The quicker one for each.
    for at in 0, 2:
        parameters[at] = parameters[at].permute(3, 2, 0, 1).clone(memory_format=layout)
    f1, b1, f2, b2, w3, b3 = (each.requires_grad_() for each in parameters)
    optimizer = torch.optim.Adam(parameters, fused=True)
    for rows, rate in steps:
        maps = tensor(pictures[rows])
        maps = maps.permute(0, 3, 1, 2) if bits == 32 else maps.reshape(-1, 1, 28, 28)
        for filters, biases in (f1, b1), (f2, b2):
            maps = functional.max_pool2d(functional.conv2d(maps, filters, biases), 2).relu()
        sums = maps.permute(0, 2, 3, 1).flatten(1) @ w3 + b3
        optimizer.param_groups[0]["lr"] = rate
        optimizer.zero_grad()
        functional.cross_entropy(sums, tensor(expecteds[rows])).backward()
        optimizer.step()
    arrays = [each.detach().numpy() for each in parameters]
    return [array.transpose(2, 3, 1, 0) if array.ndim == 4 else array for array in arrays]


def report(rounds: int = 15, steps: int = 40) -> None:
    pictures, expecteds, *_ = load()
    work = random_start(SHAPES, 0), pictures - pictures.mean(), expecteds, plan(len(pictures), 0, 1)[:steps]
    jobs: dict[str, Callable[[], Any]] = {
        f"nnlib.autograd, {bits} bits": partial(learn, convolutional, *work, bits) for bits in (32, 64)
    }
    if find_spec("torch"):
        jobs |= {f"PyTorch, {bits} bits": partial(learn_in_torch, *work, bits) for bits in (32, 64)}
    seconds = best_seconds(jobs, rounds)
    base = seconds["nnlib.autograd, 32 bits"]
    rows = [[name, f"{1000 * each / steps:.1f} ms", f"{each / base:.2f}"] for name, each in seconds.items()]
    table(
        f"A step on {BATCH_SIZE} pictures, best of {rounds}", ["Trained by", "Time per step", "Ratio"], rows
    )
    if not find_spec("torch"):
        print("\nPyTorch is not installed, so it was left out.")

    profile = cProfile.Profile()
    profile.runcall(jobs["nnlib.autograd, 32 bits"])
    functions = pstats.Stats(profile).get_stats_profile().func_profiles
    total = functions["learn"].cumtime or 1  # It is rounded to milliseconds.
    shares = {part: sum(functions[name].cumtime for name in names) / total for part, names in _PARTS.items()}
    shares["the graph, the dense layer and the rest"] = 1 - sum(shares.values())
    table("Our step, profiled", ["Part", "Share"], [[part, f"{share:.0%}"] for part, share in shares.items()])
