"""Texts become features, through MiniLM (lesson 20)."""

from collections.abc import Iterable

import numpy as np

from nnlib._checks import Array
from nnlib.pretrained._hub import Folder
from nnlib.pretrained._transformers import load_minilm, minilm_outputs


def text_features(texts: Iterable[str], folder: Folder = None) -> Array:
    """A row of 384 features for each text.

    Parameters
    ----------
    texts : list of str
        In English.
    folder : str or Path, optional
        Where you have put MiniLM's files. By default they are downloaded, once.
    """
    model, tokenizer = load_minilm(folder)
    tokenizer.enable_truncation(256)
    means = np.array(
        [minilm_outputs(np.array([tokenizer.encode(t).ids]), 0, model)[0].mean(0) for t in texts]
    )
    return means / np.linalg.norm(means, axis=1, keepdims=True)
