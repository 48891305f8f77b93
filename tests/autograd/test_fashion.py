"""The pictures that lesson 15 uses, and the script that made their file."""

import gzip

import numpy as np
from numpy.testing import assert_array_equal

import nnlib
from tools.make_fashion import make


def test_the_pictures_are_fashion_mnists_first():
    train, test = nnlib.load_fashion()
    assert (train.inputs.shape, test.inputs.shape) == ((10_000, 784), (2_000, 784))
    assert (train.inputs.min(), train.inputs.max()) == (0, 255)
    # The source's labels start 9, 0, 0, 3, 0, 2, 7, 2, 5 and 9, 2, 1, 1, 6, 1, 4.
    assert " ".join(train.labels[:9]) == "boot T-shirt T-shirt dress T-shirt pullover sneaker pullover sandal"
    assert " ".join(test.labels[:7]) == "boot pullover trousers trousers shirt trousers coat"


def test_the_script_keeps_each_part_with_its_labels(tmp_path):
    arrays = {
        "train-images-idx3": np.arange(18).reshape(3, 2, 3),
        "train-labels-idx1": np.array([4, 5, 6]),
        "t10k-images-idx3": np.arange(2_001).reshape(-1, 1, 1) % 256,
        "t10k-labels-idx1": np.arange(2_001) % 10,
    }
    for name, array in arrays.items():
        header = bytes([0, 0, 8, array.ndim]) + np.array(array.shape, ">u4").tobytes()
        (tmp_path / f"{name}-ubyte.gz").write_bytes(gzip.compress(header + array.astype("u1").tobytes()))
    make(tmp_path, tmp_path / "made.npz")
    with np.load(tmp_path / "made.npz") as made:
        for key, array in zip(
            ["train_pictures", "train_labels", "test_pictures", "test_labels"], arrays.values()
        ):
            assert_array_equal(made[key], array[:2_000])
