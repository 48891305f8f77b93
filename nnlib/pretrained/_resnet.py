"""ResNet-18: photos become features (lesson 16)."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import DTypeLike

from nnlib._checks import Array
from nnlib.pretrained._hub import RESNET, Folder, model_folder, read_arrays
from nnlib.pretrained._photos import load_photo


def load_resnet(folder: Folder = None, dtype: DTypeLike = np.float32) -> dict[str, Any]:
    """The weights of ResNet-18.

    Parameters
    ----------
    folder : str or Path, optional
        Where you have put its file. By default it is downloaded, once.
    dtype : type
        The kind of numbers: ``float`` for 64 bits.
    """
    return read_arrays(model_folder(RESNET, folder), dtype)


def _windows(maps: Array, size: int, stride: int) -> Array:
    padded = np.pad(maps, [(0, 0), (size // 2,) * 2, (size // 2,) * 2, (0, 0)])
    return sliding_window_view(padded, (size, size), axis=(1, 2))[:, ::stride, ::stride]


def features(pictures: Array, weights: dict[str, Any]) -> Array:
    def layer(maps: Array, name: str, norm: str, stride: int) -> Array:
        filters = weights[f"{name}.weight"]
        sums = np.tensordot(_windows(maps, filters.shape[-1], stride), filters, ((3, 4, 5), (1, 2, 3)))
        scale = weights[f"{norm}.weight"] / np.sqrt(weights[f"{norm}.running_var"] + 1e-5)
        return (sums - weights[f"{norm}.running_mean"]) * scale + weights[f"{norm}.bias"]

    maps = ((pictures - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]).astype(weights["fc.bias"].dtype)
    maps = _windows(np.maximum(layer(maps, "conv1", "bn1", 2), 0), 3, 2).max(axis=(4, 5))
    for at in [f"layer{stage}.{number}." for stage in range(1, 5) for number in range(2)]:
        stride = 2 if at + "downsample.0.weight" in weights else 1
        inner = np.maximum(layer(maps, at + "conv1", at + "bn1", stride), 0)
        direct = layer(maps, at + "downsample.0", at + "downsample.1", 2) if stride == 2 else maps
        maps = np.maximum(direct + layer(inner, at + "conv2", at + "bn2", 1), 0)
    return maps.mean(axis=(1, 2))


def photo_features(paths: Iterable[str | Path], folder: Folder = None) -> Array:
    """A row of 512 features for each photo.

    Parameters
    ----------
    paths : list of str or Path
        The photos' files.
    folder : str or Path, optional
        Where you have put ResNet-18's file. By default it is downloaded, once.
    """
    weights = load_resnet(folder)
    return np.array([features(load_photo(path)[None], weights)[0] for path in paths])
