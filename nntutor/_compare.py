"""Whether two values are the same, whatever a learner holds them in."""

from typing import Any

import numpy as np


def unchanged(after: Any, before: Any, depth: int = 4) -> bool:
    """Whether the numbers and words in a value are as they were. What holds none counts as unchanged."""
    if isinstance(before, np.ndarray | np.generic | float | int | str):
        return same(after, before, 0)
    if isinstance(before, set):
        return after == before
    if callable(before) or not depth:
        return True
    if isinstance(before, dict):
        return isinstance(after, dict) and unchanged([*after.values()], [*before.values()], depth)
    if isinstance(before, list | tuple):
        is_alike = isinstance(after, list | tuple) and len(after) == len(before)
        return is_alike and all(unchanged(*pair, depth - 1) for pair in zip(after, before))
    # scikit-learn ends a name with `_` where fitting is meant to change it.
    public = [name for name in getattr(before, "__dict__", ()) if "_" not in (name[0], name[-1])]
    return all(unchanged(getattr(after, name, None), getattr(before, name), depth - 1) for name in public)


def as_array(value: Any, depth: int = 6) -> Any:
    """Like `np.asarray`, which would run out of memory on a list that holds itself."""
    if not isinstance(value, list | tuple) or {list, tuple}.isdisjoint(map(type, value)):
        return np.asarray(value)
    if depth == 0:
        raise ValueError("too deep")
    return np.array([as_array(part, depth - 1) for part in value])


def same(got: Any, wanted: Any, tolerance: float) -> bool:
    """Equal in shape and value, whether held in lists, tuples or arrays."""
    try:
        if isinstance(wanted, dict):
            return got.keys() == wanted.keys() and all(same(got[k], wanted[k], tolerance) for k in wanted)
        if isinstance(wanted, tuple | list):
            pairs = zip(got, wanted, strict=True)
            return not isinstance(got, str) and all(same(*pair, tolerance) for pair in pairs)
        ours, theirs = np.asarray(wanted), as_array(got)
        if ours.shape != theirs.shape or theirs.dtype.kind == "c":
            return False
        if ours.dtype.kind in "OU" or theirs.dtype.kind == "U" or got is None:
            return ours.tolist() == theirs.tolist()
        if np.array_equal(theirs, ours):  # the common case, and ten times as quick
            return True
        return np.allclose(theirs.astype(float), ours, rtol=tolerance, atol=tolerance, equal_nan=True)
    except Exception:  # An answer can be anything at all; what cannot be compared is not the same.
        return False
