"""distilgpt2 and MiniLM: their weights, arranged as in lesson 18, and their ways forwards."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import DTypeLike
from tokenizers import Tokenizer

from nnlib._checks import Array
from nnlib.autograd import block, causal_mask, feed_forward, layer_norm, self_attention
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

    def weights(number: int) -> Weights:
        thirds = [np.split(array, 3, axis=-1) for array in pair(f"h.{number}.attn.c_attn")]
        others = {part: pair(f"h.{number}.{name}") for part, name in _GPT2_PARTS.items()}
        return dict(zip(["query", "key", "value"], zip(*thirds))) | others

    model = {
        "tokens": arrays["transformer.wte.weight"],
        "positions": arrays["transformer.wpe.weight"],
        "blocks": [weights(number) for number in range(6)],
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


def gpt2_sums(ids: Array, model: Weights) -> Array:
    """ids: (rows, length). The sums for each next token, (rows, length, 50257)."""
    x, mask = _embed(ids, model), causal_mask(ids.shape[1])
    for w in model["blocks"]:
        x = block(x, w, model["heads"], mask)
    return np.tensordot(layer_norm(x, *model["norm"]), model["tokens"].T, 1)


def minilm_outputs(ids: Array, mask: Any, model: Weights) -> Array:
    """ids: (rows, length); mask: 0, or (rows, 1, 1, length). Returns (rows, length, 384)."""
    x = layer_norm(_embed(ids, model), *model["norm"])
    for w in model["blocks"]:
        x = layer_norm(x + self_attention(x, w, model["heads"], mask), *w["norm 1"])
        x = layer_norm(x + feed_forward(x, w), *w["norm 2"])
    return x


def _embed(ids: Array, model: Weights) -> Array:
    return model["tokens"][ids] + model["positions"][: ids.shape[1]]
