"""Checks at the door, so that the mathematics elsewhere stays bare. Each returns a clean copy or raises."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Function = Callable[[Array], Array]
T = TypeVar("T")

# No working network has a weight near this size; one that gets there has diverged.
RUNAWAY = 1e8


def whole(value: Any, name: str, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, but it is {value!r}.")
    return int(value)


def amount(value: Any, name: str, example: float, zero_allowed: bool = False) -> float:
    if not isinstance(value, Real) or not 0 <= float(value) < np.inf or (value == 0 and not zero_allowed):
        limit = "0 or more" if zero_allowed else "above 0"
        raise ValueError(f"{name} must be a number {limit}, such as {example}, but it is {value!r}.")
    return float(value)


def flag(value: Any, name: str) -> bool:
    if not isinstance(value, Integral | np.bool_) or value not in (0, 1):
        raise ValueError(f"{name} must be True or False, with no quotes, but it is {value!r}.")
    return bool(value)


def choice(value: Any, name: str, options: Mapping[str, T]) -> T:
    if not isinstance(value, str) or value not in options:
        raise ValueError(f"there is no {name} called {value!r}. Choose from {', '.join(map(repr, options))}.")
    return options[value]


def generator(seed: Any) -> np.random.Generator:
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise ValueError(f"seed must be a whole number, 0 or more, but it is {seed!r}.") from None


def structure(sizes: Any) -> list[int]:
    if not np.iterable(sizes) or len(sizes := list(sizes)) < 2:
        raise ValueError("layer_structure needs at least the number of inputs and of outputs, as in [4, 3].")
    return [whole(size, "every layer size in layer_structure") for size in sizes]


def numbers(values: ArrayLike, name: str) -> Array:
    """Any nest of finite numbers, as floats."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"the rows of {name} differ in length. Give every row the same columns.") from None
    if array.dtype.kind in "cmM":
        raise ValueError(f"{name} must be ordinary numbers, not {array.dtype}. Convert or drop that column.")
    try:
        array = array.astype(float, order="C")
    except (TypeError, ValueError) as error:
        if hasattr(values, "feature_names"):
            raise ValueError(f"{name} must be numbers, not a whole Dataset. Pass its .inputs.") from None
        raise ValueError(
            f"{name} must be numbers, not text or other objects ({error}). "
            "Leave a text column out, or turn it into numbers with nnlib.one_hot."
        ) from None
    if not np.isfinite(array).all():
        place = np.argwhere(~np.isfinite(np.atleast_1d(array)))[0].tolist()
        raise ValueError(
            f"there is a gap (NaN) or an infinity in {name}, at position {place}. "
            "Fill it with a number, or leave that row out."
        )
    return array


def table(values: ArrayLike, name: str = "inputs", one_row_allowed: bool = False) -> Array:
    """(rows, columns), or a flat (columns,) where one row is allowed."""
    array = numbers(values, name)
    if array.size == 0:
        raise ValueError(f"{name} is empty. Give at least one row.")
    if array.ndim != 2 and not (one_row_allowed and array.ndim == 1):
        raise ValueError(
            f"{name} must be a table of shape (rows, columns), but its shape is {array.shape}. "
            "Use .reshape(-1, 1) for one column, or .reshape(1, -1) for one row."
        )
    return array


def network_inputs(values: ArrayLike, width: int) -> Array:
    array = table(values, one_row_allowed=True)
    if array.shape[-1] != width:
        cure = f"Make the first number of layer_structure {array.shape[-1]}."
        if array.ndim == 1:
            cure = f"A flat list is read as one row; for many rows, use .reshape(-1, {width})."
        raise ValueError(
            f"this network takes {width} inputs per row, but the data has {array.shape[-1]}. {cure}"
        )
    return array


def same_length(first: Any, second: Any, first_name: str, second_name: str) -> None:
    if len(first) != len(second):
        raise ValueError(
            f"{first_name} has {len(first)} rows but {second_name} has {len(second)}. "
            "Take both from the same set of rows."
        )


def labels(values: ArrayLike, name: str = "labels") -> NDArray[Any]:
    """A flat array with one label per row."""
    array = np.array(values)
    if array.size == 0:
        raise ValueError(f"{name} is empty. Give at least one row.")
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise ValueError(
            f"{name} must be a list with one label per row, but its shape is {array.shape}. "
            "If these are one-hot rows, pass the labels that they were made from."
        )
    for row, label in enumerate(array.tolist() if array.dtype.kind in "fO" else []):
        if not isinstance(label, str) and str(label) in ("None", "nan", "<NA>", "NaT"):
            raise ValueError(f"row {row} of {name} has no label. Give it one, or leave that row out.")
    return array


def distinct(*arrays: NDArray[Any]) -> list[Any]:
    """The labels that occur, sorted."""
    found = {label for array in arrays for label in array.tolist()}
    try:
        return sorted(found)
    except TypeError:
        shown = sorted(found, key=repr)[:6]
        raise ValueError(f"the labels mix text and numbers: {shown}. Use one kind throughout.") from None


def classes(values: Any) -> list[Any]:
    names = labels(list(values) if np.iterable(values) else values, "classes").tolist()
    if len(set(names)) < len(names):
        raise ValueError("classes must name each class once. From labels, use sorted(set(labels)).")
    return names


def positions(values: NDArray[Any], names: list[Any]) -> NDArray[np.intp]:
    """Where each label stands among the classes."""
    place = {name: position for position, name in enumerate(names)}
    try:
        return np.array([place[label] for label in values.tolist()])
    except KeyError as error:
        raise ValueError(
            f"the label {error.args[0]!r} is not among the classes {names}. "
            "Correct the label, or add it to the classes."
        ) from None


def expecteds(values: ArrayLike, inputs: Array, width: int, sum_to_one: bool) -> Array:
    """The outputs wanted for `inputs`, as (rows, width)."""
    cure = "Pass nnlib.one_hot(labels, classes)."
    if any(isinstance(first, str) for first in np.asarray(values, dtype=object).flat[:1]):
        raise ValueError(f"train needs one-hot rows, but these are labels. {cure}")
    array = numbers(values, "expecteds")
    if array.ndim < 2 and (width == 1 or (len(inputs) == 1 and array.size == width)):
        array = array.reshape(-1, width)
    if array.ndim != 2 or array.shape[1] == 1 != width:
        raise ValueError(f"train needs one-hot rows, but shape {array.shape} looks like labels. {cure}")
    same_length(inputs, array, "inputs", "expecteds")
    if array.shape[1] != width:
        raise ValueError(
            f"this network gives {width} outputs per row, but expecteds has {array.shape[1]}. "
            f"Make the last number of layer_structure {array.shape[1]}."
        )
    if array.min() < 0 or array.max() > 1:
        raise ValueError(f"outputs lie between 0 and 1, so expecteds must too. Are these labels? {cure}")
    if sum_to_one and not np.allclose(array.sum(axis=1), 1):
        raise ValueError(f"with loss='cross_entropy', each row of expecteds must add up to 1. {cure}")
    return array


def training(network: Any, inputs: Any, wanted: Any, epochs: Any, counts: Any) -> tuple[Array, Array, Array]:
    """The inputs, the expected outputs, and how much each row counts."""
    sizes = network.layer_structure
    inputs = np.atleast_2d(network_inputs(inputs, sizes[0]))
    wanted = expecteds(wanted, inputs, sizes[-1], sum_to_one=network.loss == "cross_entropy")
    whole(epochs, "epochs", least=0)
    amount(network.learning_rate, "learning_rate", 0.3)
    counts = np.ones(len(inputs)) if counts is None else numbers(counts, "row_weights")
    if counts.shape != (len(inputs),) or counts.min() < 0:
        raise ValueError(f"row_weights must be {len(inputs)} numbers, one per row, and none below 0.")
    return inputs, wanted, counts


def not_diverged(arrays: list[Array], epoch: int, learning_rate: float) -> None:
    if not np.abs(np.concatenate(arrays, axis=None)).max() < RUNAWAY:
        raise ValueError(
            f"training diverged in epoch {epoch + 1}: the weights grew without limit. Lower the "
            f"learning rate from {learning_rate:g}, and check that the inputs are scaled."
        )


@contextmanager
def undone_if_it_fails(network: Any) -> Iterator[None]:
    """Put the network back after an error or an interrupt. `not_diverged` stands in for numpy's warnings."""
    before = vars(network).copy()
    network._rng = deepcopy(network._rng)  # Shuffling changes it in place.
    try:
        with np.errstate(all="ignore"):
            yield
    except BaseException:
        vars(network).update(before)
        raise


class Layers(list[Array]):
    """A list with one array per layer, which refuses a replacement of the wrong shape."""

    def __init__(self, arrays: Iterable[Array], name: str, locked: bool = False) -> None:
        super().__init__(arrays)
        self.name, self.locked = name, locked
        for array in self if locked else ():
            array.flags.writeable = False

    def __setitem__(self, index: Any, value: Any) -> None:
        if self.locked:
            raise ValueError("this network has no biases to set. Make it with Network(..., bias=True).")
        if not np.iterable(value):
            raise ValueError(f"{self.name} must be a list with one array per layer, but it is {value!r}.")
        arrays = list(self)
        arrays[index] = value
        arrays = [numbers(array, self.name) for array in arrays]
        wanted, given = [array.shape for array in self], [array.shape for array in arrays]
        if given != wanted:
            raise ValueError(
                f"{self.name} must have the shapes {wanted}, not {given}. "
                "A layer's weights are (inputs, neurons), and its biases (neurons,)."
            )
        super().__setitem__(index, arrays[index])

    def __reduce__(self) -> tuple[Any, ...]:
        # A copied array is writeable again, so a copy must pass through __init__ to be locked.
        return Layers, (list(self), self.name, self.locked)
