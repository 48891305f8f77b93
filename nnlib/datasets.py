"""Labelled rows, and the sets that come with the course."""

from __future__ import annotations

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nnlib import _checks
from nnlib._files import bundled


class Dataset:
    """Rows of measurements, each with a label. The four parameters are also its attributes.

    Parameters
    ----------
    inputs : array of shape (rows, features)
        The measurements.
    labels : array of shape (rows,)
        The class of each row.
    feature_names : list of str, optional
        One name per column.
    classes : list, optional
        The possible labels. By default, those that occur, sorted.

    Examples
    --------
    >>> nnlib.Dataset([[1.0, 2.0], [3.0, 4.0]], ["small", "large"])
    Dataset(2 rows, 2 features, 2 classes)
    """

    def __init__(
        self,
        inputs: ArrayLike,
        labels: ArrayLike,
        feature_names: Sequence[str] | None = None,
        classes: Sequence[Any] | None = None,
    ) -> None:
        self.inputs = _checks.table(inputs)
        self.labels = _checks.labels(labels)
        _checks.same_length(self.inputs, self.labels, "inputs", "labels")
        width = self.inputs.shape[1]
        self.feature_names = (
            [f"feature {i}" for i in range(width)] if feature_names is None else [*feature_names]
        )
        if len(self.feature_names) != width:
            raise ValueError(f"inputs has {width} columns, so give {width} feature_names.")
        self.classes = _checks.classes(_checks.distinct(self.labels) if classes is None else classes)
        _checks.positions(self.labels, self.classes)

    def __len__(self) -> int:
        return len(self.labels)

    def __repr__(self) -> str:
        return f"Dataset({len(self)} rows, {len(self.feature_names)} features, {len(self.classes)} classes)"

    def rows(self, which: Any) -> Dataset:
        """A Dataset with only some of the rows.

        Parameters
        ----------
        which : list of int, slice, or array of True and False
            The rows to keep.
        """
        return Dataset(self.inputs[which], self.labels[which], self.feature_names, self.classes)

    def columns(self, *names: str) -> Dataset:
        """A Dataset with only some of the features.

        Parameters
        ----------
        *names : str
            The features to keep, in the order wanted.
        """
        place = {name: position for position, name in enumerate(self.feature_names)}
        which = [_checks.choice(name, "feature", place) for name in names]
        return Dataset(self.inputs[:, which], self.labels, names, self.classes)


def data_path(name: str) -> Path:
    """The path of a file or folder that comes with the course.

    Parameters
    ----------
    name : str
        The name of the file.

    Examples
    --------
    >>> nnlib.data_path("penguins.csv").is_file()
    True
    """
    paths = [path for path in sorted(bundled("data").iterdir()) if path.suffix not in (".md", ".LICENSE")]
    return _checks.choice(name, "data file", {path.name: path for path in paths})


def _load(name: str, label_type: type, classes: Sequence[str] | None = None) -> Dataset:
    with data_path(name).open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    inputs = np.array([row[:-1] for row in rows], dtype=float)
    return Dataset(inputs, [label_type(row[-1]) for row in rows], header[:-1], classes)


def load_iris() -> Dataset:
    """150 irises of three species, with four measurements each, sorted by species.

    Examples
    --------
    >>> nnlib.load_iris()
    Dataset(150 rows, 4 features, 3 classes)
    """
    return _load("iris.csv", str)


def load_wine() -> Dataset:
    """178 wines from three cultivars of grape, with 13 measurements each, sorted by cultivar.

    Examples
    --------
    >>> nnlib.load_wine()
    Dataset(178 rows, 13 features, 3 classes)
    """
    return _load("wine.csv", str)


def load_digits() -> Dataset:
    """1,797 handwritten digits, each 8 by 8 pixels from 0 (paper) to 16 (ink), as rows of 64 numbers.

    Examples
    --------
    >>> nnlib.load_digits()
    Dataset(1797 rows, 64 features, 10 classes)
    """
    return _load("digits.csv", int)


def load_crashes() -> Dataset:
    """20,600 drivers in car crashes, with eight facts each. 891 are "fatal", and the rest "survived".

    These are records of the US National Highway Traffic Safety Administration, 1997 to 2002 (public domain).
    Its survey favours serious crashes, so deaths are far more common here than on the roads.

    Examples
    --------
    >>> load_crashes()
    Dataset(20600 rows, 8 features, 2 classes)
    """
    return _load("crashes.csv", str, ["survived", "fatal"])


def load_fashion() -> tuple[Dataset, Dataset]:
    """10,000 training and 2,000 test pictures of ten kinds of clothing, as rows of 784 numbers.

    A picture is 28 by 28 pixels, from 0 (background) to 255. These are the first pictures of Fashion-MNIST,
    by Han Xiao, Kashif Rasul and Roland Vollgraf (arXiv:1708.07747; copyright 2017 Zalando SE, MIT licence).

    Examples
    --------
    >>> train, test = load_fashion()
    >>> test
    Dataset(2000 rows, 784 features, 10 classes)
    """
    kinds = ["T-shirt", "trousers", "pullover", "dress", "coat", "sandal", "shirt", "sneaker", "bag", "boot"]
    with np.load(bundled("data") / "fashion.npz") as file:
        train, test = (
            Dataset(
                file[f"{part}_pictures"].reshape(-1, 784), np.take(kinds, file[f"{part}_labels"]), None, kinds
            )
            for part in ("train", "test")
        )
    return train, test


def spirals() -> Dataset:
    """200 made-up points on two arms that wind round each other, so that no straight line parts them."""
    rng = np.random.default_rng(0)
    radius = rng.uniform(0.15, 1, 200)
    angle = 2.5 * np.pi * radius + np.repeat([0, np.pi], 100)
    points = np.column_stack([radius * np.cos(angle), radius * np.sin(angle)]) + rng.normal(0, 0.03, (200, 2))
    return Dataset(points, np.repeat(["first arm", "second arm"], 100), ["x", "y"])
