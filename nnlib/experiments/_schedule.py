"""Cutting an experiment into chunks, handing them to joblib, and putting the scores back together."""

from collections.abc import Iterator
from itertools import accumulate
from math import ceil
from numbers import Integral

import numpy as np
from numpy.typing import NDArray

from nnlib import _checks
from nnlib.experiments._chunk import Chunk, Scores
from nnlib.experiments._recipe import Recipe
from nnlib.experiments._runs import Runs
from nnlib.experiments._splits import Splits

_CACHED_NUMBERS = 43_000  # Weights in a chunk: with their gradients, they fit a processor's cache.
_LONG_LOOP = 256  # Fewer small networks lose more by short loops than they gain from the cache.
_HELD_NUMBERS = 4_000_000  # Signals in a chunk, when all its rows are scored: 32 MB per copy.
_LONG_SECONDS = 30


class _RecipeGroup:
    """Recipes that differ only in rate and epochs. They train together: a network for each rate and run."""

    def __init__(self, recipes: list[Recipe], splits: Splits, same_weights: bool, record: bool) -> None:
        self.splits, self.same_weights, self.record = splits, same_weights, record
        self.longest = max(recipes, key=lambda recipe: recipe.epochs)
        self.rates = sorted({recipe.learning_rate for recipe in recipes})
        recorded = range(1, self.longest.epochs + 1) if record else []
        self.stops = sorted({recipe.epochs for recipe in recipes}.union(recorded))
        self.scores = Scores.blank(len(self.rates) * splits.runs, len(self.stops))

    def seconds(self) -> float:
        """A rough time from the amount of work alone, so that a bar shows on every machine or on none."""
        recipe, rows, networks = self.longest, len(self.splits.dataset), len(self.scores.correct)
        steps, chunks = ceil(rows / recipe.options["batch_size"]), ceil(networks / _best_size(recipe, rows))
        per_product = 6e-10 if recipe.is_large else 3e-9
        per_weight = steps * 1e-9 + rows * per_product
        return recipe.epochs * (chunks * steps * 4e-5 + networks * recipe.weight_count * per_weight)

    def cut(self, chunk_size: int | None, workers: int) -> Iterator[tuple[NDArray[np.intp], Chunk]]:
        """Chunks, each with the rows of `scores` that it will fill."""
        recipe, splits = self.longest, self.splits
        totals = np.tile(np.broadcast_to(splits.total, splits.runs), len(self.rates))
        size = _best_size(recipe, len(splits.dataset))
        # Networks can only keep in step if they have the same number of rows, and folds may differ by one.
        for total in np.unique(totals):
            members = np.flatnonzero(totals == total)
            count = ceil(len(members) / chunk_size) if chunk_size else max(ceil(len(members) / size), workers)
            for part in np.array_split(members, min(count, len(members))):
                which, runs = np.divmod(part, splits.runs)
                rates = np.take(self.rates, which)
                yield part, Chunk(recipe, splits, runs, rates, self.stops, self.same_weights, self.record)

    def runs(self, recipe: Recipe) -> Runs:
        first = self.rates.index(recipe.learning_rate) * self.splits.runs
        stops = self.stops.index(recipe.epochs) + 1
        scores = self.scores.part(np.s_[first : first + self.splits.runs, :stops])
        return Runs(recipe, self.splits, scores, self.same_weights, self.record)


def run(
    recipes: list[Recipe],
    splits: Splits,
    same_weights: bool = False,
    record: bool = False,
    n_jobs: int | None = None,
    chunk_size: int | None = None,
    progress: bool | None = None,
) -> list[Runs]:
    """Try every recipe on every split."""
    import joblib

    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise ValueError(
            f"n_jobs must be a number of processes, or -1 for one per core, but it is {n_jobs!r}."
        )
    if chunk_size is not None:
        _checks.whole(chunk_size, "chunk_size")
    leaders = [next(other for other in recipes if other.can_join(recipe)) for recipe in recipes]
    groups = {
        leader: _RecipeGroup(
            [r for r, its in zip(recipes, leaders) if its is leader], splits, same_weights, record
        )
        for leader in dict.fromkeys(leaders)
    }
    workers = joblib.effective_n_jobs(n_jobs)
    share = ceil(workers / len(groups))
    work = [(group, *piece) for group in groups.values() for piece in group.cut(chunk_size, share)]
    chunks = [chunk for _, _, chunk in work]
    if progress is None:
        progress = sum(group.seconds() for group in groups.values()) > _LONG_SECONDS

    results = _with_bar(chunks, n_jobs, workers) if progress else _scores(chunks, n_jobs)
    for scores, (group, members, _) in zip(results, work, strict=True):
        for whole, part in zip(group.scores, scores):
            whole[members] = part
    return [groups[leader].runs(recipe) for recipe, leader in zip(recipes, leaders)]


def _best_size(recipe: Recipe, rows: int) -> int:
    fast = max(_CACHED_NUMBERS // recipe.weight_count, 1 if recipe.is_large else _LONG_LOOP)
    return max(1, min(fast, _HELD_NUMBERS // (rows * sum(recipe.layers))))


def _scores(chunks: list[Chunk], n_jobs: int | None) -> Iterator[Scores]:
    import joblib

    parallel = joblib.Parallel(n_jobs, return_as="generator")
    return parallel(joblib.delayed(Chunk.scores)(chunk) for chunk in chunks)


def _with_bar(chunks: list[Chunk], n_jobs: int | None, workers: int) -> Iterator[Scores]:
    """The bar counts epochs of single networks. A notebook stores its first state, the same everywhere."""
    from tqdm.auto import tqdm

    ends = list(accumulate(len(chunk.runs) * chunk.recipe.epochs for chunk in chunks))
    with tqdm(desc="Training", total=ends[-1], bar_format="{l_bar}{bar}| {remaining} left") as bar:
        # Other processes report only whole chunks, but this one can report each epoch.
        results = _scores(chunks, n_jobs) if workers > 1 else (chunk.scores(bar.update) for chunk in chunks)
        for scores, end in zip(results, ends, strict=True):
            bar.update(end - bar.n)
            yield scores
