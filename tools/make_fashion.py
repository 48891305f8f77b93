"""Make data/fashion.npz from Fashion-MNIST's four files: `python -m tools.make_fashion [FOLDER]`.

Debian's package dataset-fashion-mnist puts them in the default folder.
"""

import argparse
import gzip
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

TARGET = Path(__file__).resolve().parent.parent / "data" / "fashion.npz"


def read_idx(path: Path) -> NDArray[np.uint8]:
    """An IDX file of bytes: its fourth byte counts the axes, whose sizes follow as big-endian numbers."""
    raw = gzip.decompress(path.read_bytes())
    shape = np.frombuffer(raw, ">u4", count=raw[3], offset=4)
    return np.frombuffer(raw, np.uint8, offset=4 + shape.nbytes).reshape(shape)


def make(folder: Path, target: Path) -> None:
    np.savez_compressed(
        target,
        version=1,
        train_pictures=read_idx(folder / "train-images-idx3-ubyte.gz")[:10_000],
        train_labels=read_idx(folder / "train-labels-idx1-ubyte.gz")[:10_000],
        test_pictures=read_idx(folder / "t10k-images-idx3-ubyte.gz")[:2_000],
        test_labels=read_idx(folder / "t10k-labels-idx1-ubyte.gz")[:2_000],
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tools.make_fashion", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default="/usr/share/datasets/fashion-mnist")
    try:
        make(parser.parse_args().folder, TARGET)
    except FileNotFoundError as error:
        parser.error(
            f"{error.filename} is missing. Install dataset-fashion-mnist, or name its files' folder."
        )
