"""distilgpt2 and MiniLM: their weights, arranged as in lesson 18, and their ways forwards."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import DTypeLike
from tokenizers import Tokenizer

from nnlib._checks import Array
from nnlib.pretrained._hub import GPT2, MINILM, Folder, model_folder, read_arrays

Weights = dict[str, Any]
_GPT2_PARTS = {
    "norm 1": "ln_1",
    "merge": "attn.c_proj",
    "norm 2": "ln_2",
    "expand": "mlp.c_fc",
    "shrink": "mlp.c_proj",
}
_MINILM_PARTS = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "merge": "attention.output.dense",
    "norm 1": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "shrink": "output.dense",
    "norm 2": "output.LayerNorm",
}


def load_gpt2(folder: Folder = None, dtype: DTypeLike = np.float32) -> tuple[Weights, Tokenizer]:
    """The weights of distilgpt2, arranged as in lesson 18, and its tokenizer.

    Parameters
    ----------
    folder : str or Path, optional
        Where you have put its files. By default they are downloaded, once.
    dtype : type
        The kind of numbers: ``float`` for 64 bits.
    """
    folder = model_folder(GPT2, folder)
    arrays = read_arrays(folder, dtype)

    def pair(name: str) -> tuple[Array, Array]:
        return arrays[f"transformer.{name}.weight"], arrays[f"transformer.{name}.bias"]

    def block(number: int) -> Weights:
        thirds = [np.split(array, 3, axis=-1) for array in pair(f"h.{number}.attn.c_attn")]
        others = {part: pair(f"h.{number}.{name}") for part, name in _GPT2_PARTS.items()}
        return dict(zip(["query", "key", "value"], zip(*thirds))) | others

    model = {
        "tokens": arrays["transformer.wte.weight"],
        "positions": arrays["transformer.wpe.weight"],
        "blocks": [block(number) for number in range(6)],
        "norm": pair("ln_f"),
        "heads": 12,
    }
    return model, Tokenizer.from_file(str(folder / "tokenizer.json"))


def load_minilm(folder: Folder = None, dtype: DTypeLike = np.float32) -> tuple[Weights, Tokenizer]:
    """The weights of MiniLM, arranged as in lesson 18, and its tokenizer, which neither pads nor cuts.

    Parameters
    ----------
    folder : str or Path, optional
        Where you have put its files. By default they are downloaded, once.
    dtype : type
        The kind of numbers: ``float`` for 64 bits.
    """
    folder = model_folder(MINILM, folder)
    arrays = read_arrays(folder, dtype)

    def pair(name: str) -> tuple[Array, Array]:
        return arrays[f"{name}.weight"].T, arrays[f"{name}.bias"]  # PyTorch stores its tables transposed.

    # MiniLM can read a pair of texts, and adds a row to say which is which. Ours is always the first.
    first_text = arrays["embeddings.token_type_embeddings.weight"][0]
    model = {
        "tokens": arrays["embeddings.word_embeddings.weight"],
        "positions": arrays["embeddings.position_embeddings.weight"] + first_text,
        "norm": pair("embeddings.LayerNorm"),
        "blocks": [
            {part: pair(f"encoder.layer.{number}.{name}") for part, name in _MINILM_PARTS.items()}
            for number in range(6)
        ],
        "heads": 12,
    }
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return model, tokenizer


def _norm(x: Array, gains: Array, biases: Array) -> Array:
    return (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5) * gains + biases


def _attention(x: Array, w: Weights, heads: int, mask: Any) -> Array:
    q, k, v = [
        (x @ w[part][0] + w[part][1]).reshape(*x.shape[:2], heads, -1).swapaxes(1, 2)
        for part in ("query", "key", "value")
    ]
    scores = q @ k.mT / q.shape[-1] ** 0.5 + mask
    powers = np.exp(scores - scores.max(-1, keepdims=True))
    mixed = (powers / powers.sum(-1, keepdims=True) @ v).swapaxes(1, 2).reshape(x.shape)
    return mixed @ w["merge"][0] + w["merge"][1]


def _feed_forward(x: Array, w: Weights) -> Array:
    s = x @ w["expand"][0] + w["expand"][1]
    return (
        0.5 * s * (1 + np.tanh(0.7978845608 * (s + 0.044715 * s * s * s))) @ w["shrink"][0] + w["shrink"][1]
    )


def gpt2_sums(ids: Array, model: Weights) -> Array:
    """ids: (rows, length). The sums for each next token, (rows, length, 50257)."""
    length = ids.shape[1]
    x = model["tokens"][ids] + model["positions"][:length]
    mask = np.triu(np.full((length, length), -np.inf, x.dtype), 1)
    for w in model["blocks"]:
        x = x + _attention(_norm(x, *w["norm 1"]), w, model["heads"], mask)
        x = x + _feed_forward(_norm(x, *w["norm 2"]), w)
    return _norm(x, *model["norm"]) @ model["tokens"].T


def minilm_outputs(ids: Array, mask: Any, model: Weights) -> Array:
    """ids: (rows, length); mask: 0, or (rows, 1, 1, length). Returns (rows, length, 384)."""
    x = _norm(model["tokens"][ids] + model["positions"][: ids.shape[1]], *model["norm"])
    for w in model["blocks"]:
        x = _norm(x + _attention(x, w, model["heads"], mask), *w["norm 1"])
        x = _norm(x + _feed_forward(x, w), *w["norm 2"])
    return x
