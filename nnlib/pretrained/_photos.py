"""Photos as phones save them, in a folder with a subfolder for each class."""

import os
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np
from PIL import Image, ImageOps
from pillow_heif import register_heif_opener

from nnlib._checks import Array

register_heif_opener()
# Pillow knows more, but opens some of them by running another program.
_FORMATS = ["JPEG", "PNG", "HEIF", "AVIF", "WEBP", "TIFF", "GIF", "BMP"]
_ENDINGS = {ending for ending, kind in Image.registered_extensions().items() if kind in _FORMATS}
_CLUTTER = {"thumbs.db", "desktop.ini", "__macosx", "@eadir"}
_SIDE, _SHRUNK = 224, 235  # ResNet-18's makers test it on the middle 95% of a photo.


class Photos(NamedTuple):
    """What `read_photos` found: a path and a label for each photo, and notes on what it left out."""

    paths: list[Path]
    labels: Any
    notes: list[str]


def read_photos(folder: str | Path, *, labelled: bool = True) -> Photos:
    """Find the photos in a folder, at any depth. Each is opened, so that a broken one can be left out.

    Parameters
    ----------
    folder : str or Path
        It has a subfolder for each class, whose name is the label.
    labelled : bool
        False for new photos, which need no subfolders. Their labels are then empty.

    Examples
    --------
    >>> photos = read_photos(nnlib.data_path("photos") / "drawings")
    >>> len(photos.paths), str(photos.labels[0]), photos.notes
    (150, 'bird', [])
    """
    top = Path(folder).expanduser()
    if not top.is_dir():
        raise ValueError(f"there is no folder {top.absolute()}. Check its name, or unpack it if it is a zip.")
    paths, labels, notes, others = [], [], [], Counter[str]()
    for path in _files(top):
        name = path.relative_to(top)
        try:
            _open(path, (_SIDE, _SIDE))
            if labelled and len(name.parts) == 1:
                raise ValueError("it is not in a class's subfolder")
        except ValueError as error:
            if path.suffix.lower() in _ENDINGS:
                notes.append(f"Left out {name.as_posix()}: {error}.")
            else:  # A phone may keep a short video beside every photo.
                others[path.suffix.lower() or "with no ending"] += 1
        else:
            paths.append(path)
            labels.append(normalize("NFC", name.parts[0]) if labelled else "")  # macOS splits é in two.
    if others:
        kinds = ", ".join(f"{count} {ending}" for ending, count in others.items())
        notes.append(f"Left out files that are not photos in a known format, such as JPEG or HEIC: {kinds}.")
    if not paths or (labelled and len(set(labels)) < 2):
        found = f"photos of only one class, {labels[0]!r}" if paths else "no photos that can be used"
        cure = " Give it a subfolder for each of two or more classes, such as cats/ and dogs/." * labelled
        raise ValueError(" ".join([f"{top.absolute()} has {found}.{cure}", *notes[:3]]))
    for path in filter(Path.is_dir, _visible(top) if labelled else []):
        if (count := labels.count(normalize("NFC", path.name))) < 2:
            fault = "only one photo, so it cannot be both learned and tested" if count else "no photos"
            notes.append(f"The class {path.name!r} has {fault}. Add some.")
    return Photos(paths, np.array(labels), notes)


def load_photo(path: str | Path) -> Array:
    """The square in the middle of a photo, upright, as (224, 224, 3) numbers from 0 to 1.

    Parameters
    ----------
    path : str or Path
        The photo's file. Whatever is transparent in it becomes white.
    """
    try:
        photo = _open(Path(path).expanduser())
    except ValueError as error:
        raise ValueError(f"{path} cannot be used: {error}.") from error
    if photo.mode.startswith("I;16"):  # Grey in 16 bits, which Pillow would clip to white.
        photo = Image.fromarray((np.asarray(photo) >> 8).astype(np.uint8))
    if photo.has_transparency_data:
        photo = Image.alpha_composite(Image.new("RGBA", photo.size, "white"), photo.convert("RGBA"))
    width, height = (_SHRUNK * side // min(photo.size) for side in photo.size)
    left, upper = round((width - _SIDE) / 2), round((height - _SIDE) / 2)
    shrunk = photo.convert("RGB").resize((width, height), Image.Resampling.BICUBIC)
    return np.asarray(shrunk.crop((left, upper, left + _SIDE, upper + _SIDE))) / 255


def _visible(folder: Path) -> list[Path]:
    """In the same order on every system, and without the files that systems leave about."""
    return [folder / n for n in sorted(os.listdir(folder)) if n[0] != "." and n.lower() not in _CLUTTER]


def _files(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    for path in _visible(folder):
        if not path.is_dir():
            yield path
        elif path.resolve() not in (inside := (*above, folder.resolve())):  # A link may lead in a circle.
            yield from _files(path, inside)


def _open(path: Path, least: tuple[int, int] | None = None) -> Image.Image:
    """Decode the whole file. With `least`, a JPEG may come out as small as that, which is quicker."""
    try:
        # Pillow warns of faulty EXIF, and of sizes that phones now reach.
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as photo:
            photo.draft(None, least)
            upright = ImageOps.exif_transpose(photo)
    except Image.UnidentifiedImageError:
        raise ValueError("it is not a photo, or not in a known format such as JPEG, PNG or HEIC") from None
    except Image.DecompressionBombError:
        raise ValueError("it has too many pixels. Save a smaller copy") from None
    except Exception as error:  # Each format's decoder has errors of its own.
        raise ValueError(getattr(error, "strerror", None) or "it is damaged or cut short") from error
    if max(upright.size) > 100 * min(upright.size):
        raise ValueError("it is a thin strip. Crop it to what matters")
    if upright.mode in ("I", "F"):
        raise ValueError("its numbers have no fixed white. Save it with 8 or 16 bits")
    return upright
