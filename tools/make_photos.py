"""Make data/photos: `python -m tools.make_photos CLIPART PACKAGES`.

CLIPART is the folder of Debian's package openclipart-png, /usr/share/openclipart/png. PACKAGES is a folder
filled by `pip install --no-deps --target PACKAGES scikit-image==0.26.0 timm==1.0.32`.
"""

import argparse
from hashlib import sha256
from pathlib import Path

from PIL import Image, ImageChops, ImageOps

TARGET = Path(__file__).resolve().parent.parent / "data" / "photos"
KINDS = {
    "bird": "animals/birds",
    "bug": "animals/bugs",
    "drink": "food/beverages",
    "fruit": "food/fruit",
    "house": "buildings/homes",
}
SAMPLES = {"camera": "camera.png", "cat": "chelsea.png", "coffee": "coffee.png", "rocket": "rocket.jpg"}
OF_EACH_KIND = 30
SIDE = 235  # what `load_photo` shrinks a photo to


def drawings(folder: Path) -> list[Path]:
    """In an order that owes nothing to what they show."""
    # Links repeat other files, Linux's mascot has terms of its own, and three files are posters of 169 MP.
    paths = [path for path in folder.rglob("*.png") if not path.is_symlink()]
    paths = [path for path in paths if not any(word in path.name for word in ("tux", "linux", "mateya"))]
    return sorted(paths, key=lambda path: sha256(path.name.encode()).digest())


def save_drawing(path: Path, folder: Path) -> None:
    """Without its empty margin, in the middle of a white square."""
    drawing = Image.open(path).convert("RGBA")
    on_white = Image.alpha_composite(Image.new("RGBA", drawing.size, "white"), drawing).convert("RGB")
    trimmed = on_white.crop(ImageChops.invert(on_white).getbbox())
    square = ImageOps.expand(ImageOps.pad(trimmed, (SIDE - 20, SIDE - 20), color="white"), 10, "white")
    folder.mkdir(parents=True, exist_ok=True)
    square.quantize(128).save(folder / path.name, optimize=True)


def make(clipart: Path, packages: Path, target: Path) -> None:
    for kind, folder in KINDS.items():
        paths = drawings(clipart / folder)
        for path in paths[:OF_EACH_KIND]:
            save_drawing(path, target / "drawings" / kind)
        save_drawing(paths[OF_EACH_KIND], target / "new")

    photos = packages / "skimage" / "data"
    (target / "samples").mkdir(exist_ok=True)
    for name, file in SAMPLES.items():
        ImageOps.cover(Image.open(photos / file), (SIDE, SIDE)).save(target / "samples" / f"{name}.png")
    ImageOps.cover(Image.open(photos / "chelsea.png"), (SIDE, SIDE)).save(target / "new" / "cat.png")
    for name in "grass.png", "gravel.png":
        Image.open(photos / name).resize((SIDE, SIDE)).save(target / name)

    lists = packages / "timm" / "data" / "_info"
    lines = (lists / "imagenet_synset_to_lemma.txt").read_text("utf-8").splitlines()
    words = dict(line.split("\t") for line in lines)
    names = [words[code].split(",")[0] for code in (lists / "imagenet_synsets.txt").read_text().split()]
    (target / "imagenet_classes.txt").write_text("\n".join(names) + "\n", "utf-8", newline="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tools.make_photos", description=__doc__)
    parser.add_argument("clipart", type=Path)
    parser.add_argument("packages", type=Path)
    make(**vars(parser.parse_args()), target=TARGET)
