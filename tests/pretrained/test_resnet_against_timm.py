"""From the file to the class sums, nnlib and lesson 16's worked functions agree with timm."""

import sys
from contextlib import redirect_stderr, redirect_stdout
from importlib.util import find_spec
from io import StringIO
from types import ModuleType

import nbformat
import numpy as np
import pytest
from PIL import Image

from nnlib import pretrained
from tools.refresh import NOTEBOOKS

pytestmark = [
    pytest.mark.models,
    pytest.mark.extra,
    pytest.mark.skipif(not find_spec("timm"), reason="timm is missing: .ci/run shows how to install it"),
]


@pytest.fixture(scope="module")
def by_timm():
    # PyPI's torchvision has compiled operators for detection, which do not load beside PyTorch's CPU build.
    # This module of it fails without them, and neither ResNet nor the preparation of photos uses it.
    sys.modules.setdefault("torchvision._meta_registrations", ModuleType("unused"))
    import timm
    import torch

    weights = pretrained.model_folder("timm/resnet18.a1_in1k") / "model.safetensors"
    model = timm.create_model("resnet18.a1_in1k", checkpoint_path=weights).eval()
    settings = timm.data.resolve_data_config(timm.get_pretrained_cfg("resnet18.a1_in1k").to_dict())
    prepare = timm.data.create_transform(**settings)

    @torch.inference_mode()
    def run(paths):
        maps = model.forward_features(torch.stack([prepare(Image.open(p).convert("RGB")) for p in paths]))
        return model.forward_head(maps, pre_logits=True).numpy(), model.forward_head(maps).numpy()

    return run


@pytest.fixture(scope="module")
def lesson():
    """The names that lesson 16 has made by the time that it names its sample photos."""
    names = {}
    with np.printoptions(), redirect_stdout(StringIO()), redirect_stderr(StringIO()):
        for cell in nbformat.read(NOTEBOOKS / "16_your_photos.ipynb", as_version=4).cells:
            if cell.cell_type == "code" and "exercise" not in cell.metadata and "sample_outputs" not in names:
                exec(cell.source, names)
    return names


def test_nnlibs_features_agree_for_photos_of_any_shape(by_timm, lesson, tmp_path):
    sizes = [(4032, 3024), (3024, 4032), (640, 481), (333, 777), (235, 235), (50, 31), (2000, 300)]
    paths = [tmp_path / f"{number}.jpg" for number in range(len(sizes))]
    for path, size in zip(paths, sizes):
        Image.open(lesson["sample_paths"][1]).resize(size).save(path)
    paths += lesson["sample_paths"]
    assert np.abs(pretrained.photo_features(paths) - by_timm(paths)[0]).max() < 1e-3


def test_the_lessons_class_sums_agree(by_timm, lesson):
    sums = lesson["sample_features"] @ lesson["last_weights"] + lesson["last_biases"]
    assert np.abs(sums - by_timm(lesson["sample_paths"])[1]).max() < 1e-3
