"""ResNet-18: photos become features (lesson 16). Pictures are (rows, lines, columns, channels)."""

from collections.abc import Iterable
from functools import reduce
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import DTypeLike

from nnlib._checks import Array
from nnlib.pretrained import _winograd
from nnlib.pretrained._hub import RESNET, Folder, model_folder, read_arrays
from nnlib.pretrained._photos import load_photo

Weights = dict[str, Any]
_BATCH = 8  # The last maps are so small that one photo's would not repay fetching the filters.


def load_resnet(folder: Folder = None, dtype: DTypeLike = np.float32) -> Weights:
    """The weights of ResNet-18, arranged as lesson 16 uses them.

    Parameters
    ----------
    folder : str or Path, optional
        Where you have put its file. By default it is downloaded, once.
    dtype : type
        The kind of numbers: ``float`` for 64 bits.

    Returns
    -------
    dict
        "colours" is the (means, deviations) of red, green and blue, "start" a layer, "blocks" a list of
        eight, and "last" the dense layer's (weights, biases). A block has the layers "first", "second" and
        perhaps "skip". A layer has "filters" (size, size, channels, count), "stride", and "norm", which is
        (means, variances, gains, biases).
    """
    arrays = read_arrays(model_folder(RESNET, folder), dtype)

    def layer(filters: str, norm: str, stride: int) -> Weights:
        return {
            "filters": arrays.pop(f"{filters}.weight").transpose(2, 3, 1, 0).copy(),
            "stride": stride,
            "norm": tuple(arrays[f"{norm}.{p}"] for p in ("running_mean", "running_var", "weight", "bias")),
        }

    def block(at: str) -> Weights:
        shrinks = f"{at}.downsample.0.weight" in arrays
        first = layer(f"{at}.conv1", f"{at}.bn1", 2 if shrinks else 1)
        skip = {"skip": layer(f"{at}.downsample.0", f"{at}.downsample.1", 2)} if shrinks else {}
        return {"first": first, "second": layer(f"{at}.conv2", f"{at}.bn2", 1), **skip}

    return {
        "colours": (np.array([0.485, 0.456, 0.406], dtype), np.array([0.229, 0.224, 0.225], dtype)),
        "start": layer("conv1", "bn1", 2),
        "blocks": [block(f"layer{stage}.{number}") for stage in range(1, 5) for number in range(2)],
        "last": (arrays["fc.weight"].T, arrays["fc.bias"]),
    }


def quickened(weights: Weights) -> Weights:
    """Add Winograd's filters. They are four times as large, which the last two blocks would not repay."""
    for block in weights["blocks"][:6]:
        for layer in block.values():
            if layer["stride"] == 1:
                layer["at points"] = _winograd.at_points(layer["filters"])
    return weights


def _windows(maps: Array, size: int, stride: int) -> Array:
    """A view of the padded maps, as (rows, lines, columns, size, size, channels)."""
    padded = np.pad(maps, [(0, 0), (size // 2,) * 2, (size // 2,) * 2, (0, 0)])
    return np.moveaxis(sliding_window_view(padded, (size, size), axis=(1, 2))[:, ::stride, ::stride], 3, -1)


def _layer(maps: Array, w: Weights) -> Array:
    """Convolution, and then batch normalisation."""
    means, variances, gains, biases = w["norm"]
    scales = gains / np.sqrt(variances + 1e-5)
    if "at points" in w:
        sums = _winograd.convolve(maps, w["at points"])
    else:
        sums = np.tensordot(_windows(maps, len(w["filters"]), w["stride"]), w["filters"], 3)
    sums *= scales
    sums += biases - means * scales
    return sums


def _block(maps: Array, w: Weights) -> Array:
    change = _layer(np.maximum(_layer(maps, w["first"]), 0), w["second"])
    change += _layer(maps, w["skip"]) if "skip" in w else maps
    return np.maximum(change, 0, out=change)


def _early_maps(picture: Array, weights: Weights) -> Array:
    means, deviations = weights["colours"]
    maps = _layer((picture[None].astype(means.dtype) - means) / deviations, weights["start"])
    pooled = _windows(maps, 3, 2).max(axis=(3, 4), initial=0)  # Starting from 0 does the ReLU too.
    return reduce(_block, weights["blocks"][:4], pooled)


def features(pictures: Iterable[Array], weights: Weights) -> Array:
    """(rows, 224, 224, 3) numbers from 0 to 1 become (rows, 512)."""
    # The large maps are made for one picture at a time, so that they stay in the processor's cache.
    maps = np.concatenate([_early_maps(picture, weights) for picture in pictures])
    return reduce(_block, weights["blocks"][4:], maps).mean(axis=(1, 2))


def photo_features(paths: Iterable[str | Path | Array], folder: Folder = None) -> Array:
    """A row of 512 features for each photo. Only a few photos are in memory at a time.

    Parameters
    ----------
    paths : list of str or Path
        The photos' files. In place of a file, you can give a picture such as `load_photo` returns.
    folder : str or Path, optional
        Where you have put ResNet-18's file. By default it is downloaded, once.
    """
    if isinstance(paths, str | Path):
        raise ValueError("photo_features takes a list of files: [path], or read_photos(folder).paths.")
    weights, pictures, rows = quickened(load_resnet(folder)), map(_picture, paths), [np.empty((0, 512))]
    while batch := list(islice(pictures, _BATCH)):
        rows.append(features(batch, weights))
    return np.concatenate(rows)


def _picture(photo: str | Path | Array) -> Array:
    if isinstance(photo, str | Path):
        return load_photo(photo)
    if getattr(photo, "shape", None) != (224, 224, 3) or not 0 <= photo.min() <= photo.max() <= 1:
        raise ValueError(
            "each photo must be a file's path, or (224, 224, 3) numbers from 0 to 1 as load_photo gives. "
            "For a folder, pass read_photos(folder).paths."
        )
    return photo
