"""Splitting a project's table into the rows that students get and the rows that they are scored on."""

from __future__ import annotations

import hashlib
import os
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from nnlib.datasets import data_path

if TYPE_CHECKING:
    import pandas as pd

PROJECT_FILE, TRAIN_FILE, HELD_OUT_FILE = "project.toml", "train.csv", ".held_out.csv"
_FEWEST_ROWS = 5  # of each class, on each side


def split_table(
    table: str | Path,
    label: str | int,
    ignore: Sequence[str | int] = (),
    held_out: float = 0.3,
    **options: Any,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Split a table as `nnlib assign` does for a project.

    The contents of a row decide its side and its place, so the split is the same on every computer, copies of
    a row stay together, and the order gives nothing away.

    Parameters
    ----------
    table : str or Path
        Any file that `nnlib.tables.read_table` reads.
    label : str or int
        The name or position of the column to predict.
    ignore : list of str or int
        Columns to leave out.
    held_out : float
        The share of each class to hold out, between 0 and 1.
    **options
        Other arguments of `read_table`, whose notes are printed.

    Returns
    -------
    train, held_out : DataFrame
        Each (rows, features + 1), with the label last.

    Examples
    --------
    >>> [len(rows) for rows in split_table(data_path("iris.csv"), "species", held_out=0.2)]
    [120, 30]
    """
    from nnlib.tables import read_table

    if not isinstance(held_out, float) or not 0 < held_out < 1:
        raise ValueError(f"held_out is a share between 0 and 1, such as 0.3, and not {held_out!r}.")
    read = read_table(table, label=label, ignore=list(ignore), **options)
    for note in read.notes:
        print(note)
    name = label if isinstance(label, str) else "label"
    rows = read.features.rename(columns=str).assign(**{name: np.asarray(read.labels).astype(str)})
    hashes = [hashlib.sha256("\t".join(map(str, row)).encode()).hexdigest() for row in rows.to_numpy(object)]
    rows = rows.set_axis([int(text[:12], 16) for text in hashes]).sort_index(kind="stable")
    held = rows.index.to_series().groupby(rows[name].to_numpy()).rank(method="max", pct=True) <= held_out
    sides = rows[~held.to_numpy()], rows[held.to_numpy()]
    if rare := [c for c in rows[name].unique() if min((s[name] == c).sum() for s in sides) < _FEWEST_ROWS]:
        raise ValueError(
            f"the classes {rare[:10]} would have fewer than {_FEWEST_ROWS} rows on one side of the split. "
            "Merge them with others or take their rows out, and check that the label is the right column."
        )
    # The held-out rows have the lowest hashes, so each side is put in an order of its own.
    train, test = (side.iloc[(side.index % 1_000_003).argsort(kind="stable")] for side in sides)
    return train.reset_index(drop=True), test.reset_index(drop=True)


def _settings(folder: Path) -> tuple[str, dict[str, Any]]:
    """The name of the table in a folder's project.toml, and the other arguments of `split_table`."""
    try:
        settings = tomllib.loads((folder / PROJECT_FILE).read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise ValueError(f"check {folder / PROJECT_FILE}: {error}") from None
    if settings.pop("version", 1) != 1 or settings.get("table", TRAIN_FILE) == TRAIN_FILE:
        raise ValueError(f"{folder / PROJECT_FILE} needs version = 1, and a table not called {TRAIN_FILE}.")
    return str(settings.pop("table")), settings


def split_request(folder: Path) -> str:
    """The name of a project's table, and a digest of the settings and of a table that is in the folder."""
    name, settings = _settings(folder)
    table = (folder / name).read_bytes() if os.path.isfile(folder / name) else name.encode()
    return f"{name} {hashlib.sha256(str(sorted(settings.items())).encode() + table).hexdigest()}"


def split_project(folder: Path) -> tuple[list[bytes], str]:
    """The two files of the split that a folder's project.toml asks for, and a line about them."""
    name, settings = _settings(folder)
    try:
        table = data_path(name.removeprefix("nnlib:")) if name.startswith("nnlib:") else folder / name
        train, held_out = split_table(table, **settings)
    except (ValueError, TypeError, OSError) as error:
        raise ValueError(f"check {folder / PROJECT_FILE}: {error}") from None
    files = [rows.to_csv(index=False, lineterminator="\n").encode() for rows in (train, held_out)]
    return files, f"of {name}, {len(train):,} rows go out in {TRAIN_FILE} and {len(held_out):,} are held out"
