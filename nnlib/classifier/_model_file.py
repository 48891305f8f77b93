"""The .npz file that holds a fitted `Classifier`. docs/classifier.md describes the format."""

import json
import os
import shutil
import uuid
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nnlib._checks import Array, T
from nnlib.classifier._encoding import SCALES, Encoder
from nnlib.tables import Column

VERSION = 3
_MARK = "nnlib_classifier"


class Contents(NamedTuple):
    parameters: dict[str, Any]
    training: dict[str, Any]  # the settings that the network was trained with, "auto" worked out
    classes: NDArray[Any]
    encoder: Encoder
    weights: list[Array]
    biases: list[Array]


def _path(path: Any) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise ValueError(f"give the path of a file, such as 'model.npz', not a {type(path).__name__}.")
    return Path(path).expanduser()


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise ValueError(
        f"a model file holds no code or objects, so it cannot hold the setting {value!r}. "
        "Use names and numbers, such as activation='relu', or store this model with joblib.dump."
    )


def write(path: Any, contents: Contents) -> None:
    encoder, parameters = contents.encoder, contents.parameters
    if isinstance(parameters.get("class_weight"), dict):  # JSON would turn its keys into text
        parameters = parameters | {"class_weight": list(parameters["class_weight"].items())}
    description = {
        "parameters": parameters,
        "tuples": [name for name, value in parameters.items() if isinstance(value, tuple)],
        "training": contents.training,
        "classes": contents.classes.tolist(),
        "class_type": contents.classes.dtype.str,
        "columns": [asdict(column) for column in encoder.columns],
        "named": encoder.named,
        "reading": encoder.reading,
        "layers": len(contents.weights),
    }
    arrays: dict[str, Any] = {
        _MARK: np.array(VERSION),  # first, where _may_replace looks for it
        "description": np.frombuffer(json.dumps(description, default=_plain).encode("ascii"), np.uint8),
        **{name: getattr(encoder, name) for name in SCALES},
    }
    for layer, (weights, biases) in enumerate(zip(contents.weights, contents.biases)):
        arrays |= {f"weights_{layer}": weights, f"biases_{layer}": biases}

    target = _path(path).resolve()
    if not target.parent.is_dir():
        raise ValueError(f"there is no folder {target.parent}. Make it, or save the model elsewhere.")
    if target.exists() and not _may_replace(target):
        raise ValueError(f"{path} exists and is not a saved model. Choose another name, or delete it first.")
    # Write beside the target and then rename, so that the old file stays whole until the new one is.
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            np.savez(file, **arrays)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        os.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)


def _may_replace(path: Path) -> bool:
    """A zip file opens with the name of its first member, so even a cut-off model can be recognised."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(64)
    return not start or start.startswith(b"PK") and _MARK.encode("ascii") in start


def _damaged(path: Any, cause: object) -> ValueError:
    return ValueError(f"{path} is a damaged model file ({cause}). Copy it afresh, or fit and save again.")


def read(path: Any, build: Callable[[Contents], T]) -> T:
    """What `build` makes of the file's contents. If it cannot, the file is damaged."""
    foreign = ValueError(f"{path} is not a model file. Give a file that Classifier.save wrote.")
    with _path(path).open("rb") as file:
        start = file.read(2)
        if len(start) < 2:
            raise _damaged(path, "it is empty or cut off")
        if start != b"PK":
            raise foreign
        file.seek(0)
        # zipfile, zlib and numpy between them raise a dozen kinds of error on broken bytes.
        try:
            with np.load(file, allow_pickle=False) as archive:
                version = archive[_MARK].item() if _MARK in archive else None
                arrays = dict(archive) if version in range(1, VERSION + 1) else {}
        except Exception as error:
            raise _damaged(path, f"it is cut off or altered: {error}") from error
    if type(version) is not int or version < 1:
        raise foreign
    if version > VERSION:
        raise ValueError(
            f"{path} is in format version {version}, from a newer nnlib; this one reads up to {VERSION}. "
            "Update your copy of the course."
        )
    try:
        description = json.loads(arrays["description"].tobytes())
        if version == 1:
            description |= _from_version_1(description, arrays["is_text"])
        if version < 3:  # no value is brought in, and none is far outside the range
            endless = np.full(arrays["fill"].shape, np.inf)
            arrays |= dict(floor=-endless, ceiling=endless, low=-endless, high=endless, least=-endless)
        return build(_contents(description, arrays))
    except KeyError as error:
        raise _damaged(path, f"it lacks {error}") from error
    except (TypeError, ValueError, AttributeError, OverflowError) as error:
        raise _damaged(path, error) from error


def _require(holds: Any, part: str) -> None:
    if not holds:
        raise ValueError(f"its {part} do not fit the rest")


def _from_version_1(description: dict[str, Any], is_text: NDArray[np.bool_]) -> dict[str, Any]:
    """The entries that version 2 added, with the rule for categories that the model was trained under."""
    names, categories = description["feature_names"], list(description["categories"])
    _require(len(categories) == is_text.sum() and (names is None or len(names) == len(is_text)), "columns")
    columns = [
        {"name": names[position] if names else f"column {position}", "kind": "number", "rule": 1}
        | ({"kind": "category", "categories": categories.pop(0)} if text else {"categories": []})
        for position, text in enumerate(is_text)
    ]
    return {"columns": columns, "named": bool(names), "reading": {}}


def _are_names(values: Any) -> bool:
    return len({each for each in values if isinstance(each, str)}) == len(values)


def _contents(description: dict[str, Any], arrays: dict[str, Any]) -> Contents:
    parameters = dict(description["parameters"])
    parameters |= {name: tuple(parameters[name]) for name in description["tuples"]}
    if isinstance(parameters.get("class_weight"), list):
        parameters["class_weight"] = dict(parameters["class_weight"])
    classes = np.array(description["classes"], dtype=description["class_type"])
    columns = [Column(**each | {"categories": tuple(each["categories"])}) for each in description["columns"]]
    scaling = fill, offset, spread, floor, ceiling, low, high, _ = [arrays[name] for name in SCALES]
    weights = [arrays[f"weights_{layer}"] for layer in range(description["layers"])]
    biases = [arrays[f"biases_{layer}"] for layer in range(description["layers"])]

    kinds = [column.kind for column in columns]
    _require(kinds and set(kinds) <= {"number", "category"}, "column types")
    _require(_are_names([column.name for column in columns]), "column names")
    _require(all(_are_names(each.categories) and each.rule in (1, 2) for each in columns), "categories")
    _require(all(x.dtype.kind == "f" and x.shape == (kinds.count("number"),) for x in scaling), "scales")
    _require(np.isfinite([fill, offset]).all() and (spread > 0).all(), "scales")
    _require((floor <= ceiling).all() and (low <= high).all(), "ranges")
    _require(classes.ndim == 1 and classes.tolist() == sorted(set(description["classes"])), "classes")
    encoder = Encoder(columns, description["named"], dict(description["reading"]), *scaling)
    sizes = [encoder.width, *(each.size for each in biases)]
    _require(weights and [each.shape for each in weights] == list(zip(sizes, sizes[1:])), "weights")
    _require(sizes[-1] == len(classes), "classes")
    return Contents(parameters, description["training"], classes, encoder, weights, biases)
