"""Setting rows aside for a test (lesson 00)."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnlib import _checks
from nnlib.datasets import Dataset


def split(
    dataset: Dataset, test_size: float, seed: Any = None, *, stratify: bool = False, shuffle: bool = True
) -> tuple[Dataset, Dataset]:
    """Shuffle the rows, and set some aside for a test.

    Parameters
    ----------
    dataset : Dataset
        The rows to split.
    test_size : int or float
        A number of rows, or a fraction of them.
    seed : int, optional
        Fixes the shuffle.
    stratify : bool
        Give each class about the same share of the test rows as it has of the whole.
    shuffle : bool
        If False, the test rows are the last ones.

    Returns
    -------
    (train, test)
        Two Datasets.

    Examples
    --------
    >>> train, test = nnlib.split(nnlib.load_iris(), test_size=10, seed=0)
    >>> len(train), len(test)
    (140, 10)
    """
    if not isinstance(dataset, Dataset):
        raise ValueError("split takes a Dataset. Make one with nnlib.Dataset(inputs, labels).")
    rng, count = _checks.generator(seed), _test_rows(test_size, len(dataset))
    train, test = _split_rows(dataset.labels, count, rng, stratify, shuffle)
    return dataset.rows(train), dataset.rows(test)


def _test_rows(test_size: float, rows: int) -> int:
    if isinstance(test_size, float) and 0 < test_size < 1:
        test_size = max(1, round(test_size * rows))
    count = _checks.whole(test_size, "test_size (unless it is a fraction, such as 0.2)")
    if count >= rows:
        raise ValueError(
            f"a test_size of {count} leaves none of the {rows} rows to train on. Make it smaller."
        )
    return count


def _split_rows(
    labels: NDArray[Any], count: int, rng: np.random.Generator, stratify: bool, shuffle: bool = True
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    order = rng.permutation(len(labels)) if shuffle else np.arange(len(labels))
    if not stratify:
        return order[:-count], order[-count:]
    # Spread each class evenly from 0 to 1; the rows nearest 1 then hold every class in proportion.
    place = np.empty(len(labels))
    for name in np.unique(labels):
        members = labels[order] == name
        place[members] = (np.arange(members.sum()) + 0.5) / members.sum()
    ranked = np.argsort(place, kind="stable")
    return order[np.sort(ranked[:-count])], order[np.sort(ranked[-count:])]
