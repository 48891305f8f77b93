"""A folder of photos, with a subfolder for each class."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageOps

from nnlib._checks import Array


class Photos(NamedTuple):
    """What `read_photos` found."""

    paths: list[Path]
    labels: Any
    notes: list[str]


def read_photos(folder: str | Path) -> Photos:
    """Find the photos in a folder.

    Parameters
    ----------
    folder : str or Path
        It has a subfolder for each class.
    """
    paths = sorted(Path(folder).glob("*/*"))
    return Photos(paths, np.array([path.parent.name for path in paths]), [])


def load_photo(path: str | Path) -> Array:
    """The middle of a photo, as (224, 224, 3) numbers from 0 to 1.

    Parameters
    ----------
    path : str or Path
        The photo's file.
    """
    with Image.open(path) as photo:
        return np.asarray(ImageOps.fit(ImageOps.exif_transpose(photo).convert("RGB"), (224, 224))) / 255
