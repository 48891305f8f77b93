"""The plumbing of lesson 16: staged photos, and copying photos into a folder for each class."""

import shutil
import timeit
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path

import numpy as np
from PIL import Image, ImageEnhance, ImageOps

import nnlib
from nnlib import autograd
from nnlib._checks import Array

Convolve = Callable[[Array, Array], Array]
_GROUNDS = {"grass": ("#0B2A06", "#8FD14F"), "gravel": ("#202020", "#E8E4DC")}  # dark and light


def quick_enough(convolve: Convolve) -> Convolve:
    """This `convolve`, unless ResNet-18 would take minutes with it. Then nnlib's, with a note.

    Parameters
    ----------
    convolve : function
        The answer to lesson 15's exercise.
    """
    trial = np.ones((1, 16, 16, 32)), np.ones((3, 3, 32, 32))

    def seconds(function: Convolve) -> float:
        return min(timeit.repeat(lambda: function(*trial), number=1, repeat=3))

    if seconds(convolve) < 50 * seconds(autograd.convolve):
        return convolve
    print(
        "Your convolve is right, but too slow for a network of this size, so nnlib's stands in for it here. "
        "To run your own, go back to lesson 15 and make it loop only over the places in the filter."
    )
    return autograd.convolve


def second_shot(picture: Array) -> Array:
    """The picture as if taken again a moment later: a little nearer, tilted and darker.

    Parameters
    ----------
    picture : array, (224, 224, 3)
        From `load_photo`.
    """
    tilted = _image(picture).rotate(3, Image.Resampling.BILINEAR).resize((224, 224), box=(6, 6, 218, 218))
    return np.asarray(ImageEnhance.Brightness(tilted).enhance(0.95)) / 255


def lay_on(picture: Array, ground: str) -> Array:
    """The picture, made smaller, lying on the ground.

    Parameters
    ----------
    picture : array, (224, 224, 3)
        From `load_photo`.
    ground : {"grass", "gravel"}
        What it lies on.
    """
    with Image.open(nnlib.data_path("photos") / f"{ground}.png") as grey:
        scene = ImageOps.colorize(grey.resize((224, 224)), *_GROUNDS[ground])
    scene.paste(_image(picture).resize((128, 128)), (48, 48))
    return np.asarray(scene) / 255


def copy_into(folder: str | Path, paths: Sequence[Path], answers: Sequence[str]) -> None:
    """Copy each photo into the subfolder named by its answer. No file is moved or replaced.

    Parameters
    ----------
    folder : str or Path
        A new or empty one, so that these answers do not mingle with earlier ones, or with true labels.
    paths, answers : lists
        The photos' files, and the class of each.
    """
    top = Path(folder).expanduser()
    if top.exists() and (not top.is_dir() or any(top.iterdir())):
        raise ValueError(f"{top.absolute()} is in use already, and was not changed. Choose another name.")
    for path, answer in zip(paths, answers, strict=True):
        subfolder = top / answer
        subfolder.mkdir(parents=True, exist_ok=True)
        copy, numbers = subfolder / path.name, count(2)
        while copy.exists():
            copy = copy.with_stem(f"{path.stem} ({next(numbers)})")
        shutil.copy2(path, copy)


def _image(picture: Array) -> Image.Image:
    return Image.fromarray(np.round(picture * 255).astype(np.uint8))
