"""Checks at the door of `Classifier`: any table becomes columns, and any labels a plain array."""

import json
from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import check_array, column_or_1d

from nnlib import _checks

MOST_CLASSES = 1000

# Some messages below hold a phrase that scikit-learn's own checks look for, such as "Reshape your data".


class InputTable(NamedTuple):
    """Any kind of table, cut into columns."""

    cells: list[pd.Series]
    names: list[str] | None
    typed: bool  # as in Column.describe
    reading: dict[str, Any]  # as in Encoder


def _by_name(row: Any) -> dict[Any, Any] | None:
    """The cells of a row that has names: a dict, a pandas row, a named tuple or a numpy record."""
    if hasattr(row, "keys"):
        return dict(row)
    names = getattr(row, "_fields", None) or getattr(getattr(row, "dtype", None), "names", None)
    return dict(zip(names, row)) if names else None


def _cut(table: Any) -> InputTable:
    typed = True
    if isinstance(table, list | tuple) and any(rows := [_by_name(row) for row in table]):
        if None in rows:
            raise ValueError("some rows of X have column names and some have none. Give them all one form.")
        table, typed = pd.DataFrame(rows), isinstance(table[0], Mapping)
    elif isinstance(table, np.ndarray) and table.dtype.names:
        table = pd.DataFrame(table)
    if isinstance(table, pd.DataFrame):
        if table.empty:
            raise ValueError(f"X has shape {table.shape}. Give at least one row and one column.")
        named = any(isinstance(name, str) for name in table.columns)
        names = [str(name) for name in table.columns] if named else None
        reading = json.loads(table.attrs.get("nnlib_reading", "{}"))
        return InputTable([column for _, column in table.items()], names, typed, reading)
    if isinstance(table, np.ma.MaskedArray):
        table = np.where(np.ma.getmaskarray(table), np.array(None), table.data)
    elif isinstance(table, list | tuple):
        if len({len(row) for row in table if isinstance(row, list | tuple | np.ndarray)}) > 1:
            raise ValueError("the rows of X differ in length. Give every row the same columns.")
        table = np.array(table, dtype=object)
    elif not hasattr(table, "shape") and not hasattr(table, "__array__"):
        raise ValueError(
            f"X must be a DataFrame, an array or a list of rows, not a {type(table).__name__}. "
            "For a file, pass read_table(...).features."
        )
    if len(getattr(table, "shape", (0, 0))) < 2 and len(np.atleast_1d(table)):
        raise ValueError(
            f"X must be a table of shape (rows, columns), but its shape is {table.shape}. Reshape your data: "
            "one row is [row] or frame.iloc[[0]], and one column is .reshape(-1, 1) or frame[['name']]."
        )
    if isinstance(table, np.matrix):
        table = np.asarray(table)
    array = check_array(table, dtype=None, ensure_all_finite=False, input_name="X")
    dtype = None if array.dtype.kind in "biufmM" else object
    return InputTable([pd.Series(column, dtype=dtype) for column in array.T], None, False, {})


def _refuse_repeats(names: list[str]) -> None:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(f"X has more than one column called {repeated[0]!r}. Rename or drop one of them.")


def _some(names: list[str]) -> str:
    return ", ".join(map(repr, names[:20])) + (f" and {len(names) - 20} more" if len(names) > 20 else "")


def training_columns(table: Any) -> InputTable:
    columns = _cut(table)
    _refuse_repeats(columns.names or [])
    return columns


def matching_columns(table: Any, names: list[str] | None, width: int) -> InputTable:
    """The columns that a model was trained on: by name where both sides have names, otherwise by position."""
    columns = _cut(table)
    if names and columns.names:
        offered, needed = dict(zip(columns.names, columns.cells)), set(names)
        if missing := [name for name in names if name not in offered]:
            raise ValueError(
                f"X lacks {_some(missing)}, which the model was trained on; it has {_some(columns.names)}. "
                "Add or rename columns (one that holds only gaps will do), or pass rows as frame.iloc[[0]]."
            )
        _refuse_repeats([name for name in columns.names if name in needed])
        return columns._replace(cells=[offered[name] for name in names], names=names)
    if len(columns.cells) != width:
        raise ValueError(
            f"X has {len(columns.cells)} features, but Classifier is expecting {width} features as input. "
            "Give the columns that it was trained on, in the same order"
            + (f": {_some(names)}." if names else ".")
        )
    return columns._replace(names=names or columns.names)


def labels(y: Any) -> NDArray[Any]:
    """A flat array that holds only text, only whole numbers, or only True and False."""
    if y is None:
        raise ValueError(
            "Classifier requires y to be passed, but the target y is None. Give one label per row; "
            "read_table finds them when it is given label=."
        )
    # Left to itself, numpy would turn the gap in ["a", nan] into the word "nan".
    array = np.array(y, dtype=object) if isinstance(y, list | tuple) else np.asarray(y)
    if array.ndim == 2 and array.shape[1] == 1:
        array = column_or_1d(array, warn=True)
    array = _checks.labels(array, "y")
    if array.dtype.kind in "OT":
        if lists := [label for label in array if isinstance(label, list | tuple | set | dict | np.ndarray)]:
            raise ValueError(f"y holds {lists[0]!r:.60}, but a row can have only one label. Choose one.")
        if all(isinstance(label, str) for label in _checks.distinct(array)):
            return array.astype(object)
        array = np.array(array.tolist())
    if array.dtype.kind == "f":
        if len(odd := array[~np.isfinite(array) | (array != np.floor(array))]):
            raise ValueError(
                f"Unknown label type: y is continuous, with values such as {odd[0]}, and a classifier needs "
                "classes. Group the values into bands or, if each is a class, turn them into text."
            )
    elif array.dtype.kind not in "biuU":
        raise ValueError(
            f"Unknown label type: y holds values such as {array[0]!r}. "
            "Use text, whole numbers, or True and False."
        )
    return array


def classes(labels: NDArray[Any]) -> NDArray[Any]:
    found = np.unique(labels)
    if len(found) == 1:
        raise ValueError(
            f"y has only one class, {found.tolist()[0]!r}, so there is nothing to tell apart. "
            "Add rows of another class."
        )
    if len(found) > MOST_CLASSES:
        raise ValueError(
            f"y has {len(found):,} different labels, and the limit is {MOST_CLASSES:,} classes. "
            "If it is a measurement or an identifier, group it into bands or choose another column."
        )
    return found


def row_weights(class_weight: Any, classes: list[Any], expecteds: NDArray[Any]) -> NDArray[Any]:
    """One weight per row. Their mean is 1, so that the weight decay keeps its meaning."""
    if isinstance(class_weight, str) and class_weight == "balanced":
        class_weight = dict(zip(classes, 1 / expecteds.sum(axis=0)))
    given = {} if class_weight is None else class_weight
    # A class may be missing from one fold, so a spare name is a mistake only if some class went unnamed.
    if not isinstance(given, dict) or given.keys() - classes and classes - given.keys():
        raise ValueError(
            f"class_weight is {given!r:.80}, but must be None, 'balanced' or a dict such as "
            f"{{{classes[-1]!r}: 5}}, whose keys are among the classes: {_some(classes)}."
        )
    each = [_checks.amount(given.get(name, 1), "a class_weight", 5, zero_allowed=True) for name in classes]
    if not any(each):
        raise ValueError("every class_weight is 0, so there is nothing to learn. Make one of them 1.")
    weights = expecteds @ np.array(each)
    return weights / weights.mean()
