"""Published models, run in numpy: photos and texts become features (lessons 16, 19 and 20).

A model is downloaded once, or read from a folder that you name. Your photos and texts stay on your computer.
"""

from nnlib.pretrained._hub import MODELS, model_folder
from nnlib.pretrained._photos import Photos, load_photo, read_photos
from nnlib.pretrained._resnet import load_resnet, photo_features
from nnlib.pretrained._texts import text_features
from nnlib.pretrained._transformers import load_gpt2, load_minilm

__all__ = [
    "MODELS",
    "Photos",
    "load_gpt2",
    "load_minilm",
    "load_photo",
    "load_resnet",
    "model_folder",
    "photo_features",
    "read_photos",
    "text_features",
]
