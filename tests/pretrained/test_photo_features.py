import tracemalloc

import numpy as np
import pytest

import nnlib
from nnlib.autograd import convolve
from nnlib.pretrained import _resnet, _winograd, load_photo, photo_features, read_photos

PATHS = sorted((nnlib.data_path("photos") / "drawings" / "bug").iterdir())


@pytest.mark.models
def test_a_photos_features_do_not_depend_on_its_company_or_its_form():
    together = photo_features(PATHS[:10])
    assert together.shape == (10, 512)
    assert photo_features([load_photo(PATHS[9]), str(PATHS[0])]) == pytest.approx(together[[9, 0]], abs=1e-4)
    assert photo_features([]).shape == (0, 512)


@pytest.mark.parametrize("side", [1, 3, 4, 7, 14])
def test_winograds_way_gives_the_sums_of_a_padded_convolution(side):
    rng = np.random.default_rng(side)
    maps, filters = rng.normal(size=(2, side, side, 3)), rng.normal(size=(3, 3, 3, 5))
    expected = convolve(np.pad(maps, [(0, 0), (1, 1), (1, 1), (0, 0)]), filters)
    assert _winograd.convolve(maps, _winograd.at_points(filters)) == pytest.approx(expected, abs=1e-4)


@pytest.fixture
def no_network(monkeypatch):
    monkeypatch.setattr(_resnet, "load_resnet", lambda folder: {"blocks": []})
    monkeypatch.setattr(_resnet, "features", lambda pictures, weights: np.zeros((len(pictures), 512)))


@pytest.mark.parametrize(
    "wrong", [np.ones((28, 28)), np.full((224, 224, 3), 255), np.full((224, 224, 3), np.nan)]
)
def test_a_picture_of_another_shape_or_range_is_refused(no_network, wrong):
    with pytest.raises(ValueError, match="numbers from 0 to 1"):
        photo_features([wrong])


def test_the_whole_result_of_read_photos_is_refused(no_network):
    with pytest.raises(ValueError, match=r"read_photos\(folder\)\.paths"):
        photo_features(read_photos(nnlib.data_path("photos") / "new", labelled=False))


def test_only_a_few_photos_are_held_at_a_time(no_network):
    tracemalloc.start()
    photo_features(PATHS * 3)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 20 * load_photo(PATHS[0]).nbytes
