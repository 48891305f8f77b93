"""Texts become features, through MiniLM (lesson 20)."""

import warnings
from collections.abc import Iterable, Mapping

import numpy as np

from nnlib._checks import Array
from nnlib.pretrained._hub import Folder
from nnlib.pretrained._transformers import load_minilm, minilm_outputs

MOST_TOKENS = 256  # The limit that MiniLM's makers set, counting its two markers.
BATCH_TOKENS = 1024


def text_features(texts: Iterable[str], folder: Folder = None) -> Array:
    """A row of 384 features for each text, with a length of 1. Texts on one subject get similar rows.

    Parameters
    ----------
    texts : list of str
        In English. A text is cut after 256 tokens, about 190 words, with a warning.
    folder : str or Path, optional
        Where you have put MiniLM's files. By default they are downloaded, once.
    """
    texts = _checked(texts)
    model, tokenizer = load_minilm(folder)
    tokenizer.enable_truncation(MOST_TOKENS)
    lengths, cut = np.zeros(len(texts), int), []
    for row, text in enumerate(texts):  # Keeping the tokens would take more memory than the features.
        tokens = tokenizer.encode(text)
        lengths[row] = len(tokens)
        if tokens.overflowing:
            cut.append(row)
    if cut:
        warnings.warn(
            f"{len(cut)} of {len(texts)} texts had over {MOST_TOKENS} tokens, and only their beginnings were "
            f"read. The first is texts[{cut[0]}]. If their ends matter, split them into parts.",
            stacklevel=2,
        )
    features = np.empty((len(texts), 384))
    for length in np.unique(lengths):  # Texts of one length need no padding.
        alike, size = np.flatnonzero(lengths == length), BATCH_TOKENS // length
        for rows in np.split(alike, range(size, len(alike), size)):
            ids = np.array([tokenizer.encode(texts[row]).ids for row in rows])
            means = minilm_outputs(ids, 0, model).mean(axis=1)
            features[rows] = means / np.linalg.norm(means, axis=1, keepdims=True)
    return features


def _checked(texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str):
        raise ValueError("text_features takes a list of texts. Put a single one in brackets: [text].")
    if not isinstance(texts, Iterable) or isinstance(texts, Mapping | set) or getattr(texts, "ndim", 1) != 1:
        raise ValueError(
            f"text_features takes a list of texts, not this {type(texts).__name__}. "
            'Of a table, give one column, such as table.features["text"].'
        )
    texts = list(texts)
    for row, text in enumerate(texts):
        if not isinstance(text, str):
            raise ValueError(
                f"texts[{row}] is {text!r:.40}, which is not text. If it is a gap, leave its row out, or "
                'fill the gaps of a column with .fillna(""). If it is a number, write it with str().'
            )
    return texts
