"""The code that runs distilgpt2 on the answers to lessons 18 and 19, which `export` writes after them."""

import numpy as np

from nnlib.exercises import use

transformer = use("attention.transformer")
extend = use("language_model.extend")
chances_at = use("language_model.chances_at")


def load_distilgpt2(folder):
    """Return (model, tokenizer), from a folder with distilgpt2's model.safetensors and tokenizer.json."""
    from safetensors import safe_open
    from tokenizers import Tokenizer

    def array(name):
        with safe_open(f"{folder}/model.safetensors", "numpy") as file:
            return file.get_tensor(f"transformer.{name}").astype(float)

    def pair(name):
        return array(f"{name}.weight"), array(f"{name}.bias")

    model = {"tokens": array("wte.weight"), "positions": array("wpe.weight"), "norm": pair("ln_f")}
    model |= {"heads": 12, "blocks": []}
    for layer in [f"h.{number}" for number in range(6)]:
        # The file keeps the layers for the queries, the keys and the values side by side, as one.
        weights, biases = pair(f"{layer}.attn.c_attn")
        w = dict(zip(["query", "key", "value"], zip(np.split(weights, 3, axis=1), np.split(biases, 3))))
        w["merge"] = pair(f"{layer}.attn.c_proj")
        w["expand"], w["shrink"] = pair(f"{layer}.mlp.c_fc"), pair(f"{layer}.mlp.c_proj")
        w["norm 1"], w["norm 2"] = pair(f"{layer}.ln_1"), pair(f"{layer}.ln_2")
        model["blocks"].append(w)
    return model, Tokenizer.from_file(f"{folder}/tokenizer.json")


def complete(text, model, tokenizer, count=20, temperature=0.7, seed=0):
    """Return the text, with count more tokens."""
    ids, rng = tokenizer.encode(text).ids, np.random.default_rng(seed)
    if not ids or len(ids) + count > len(model["positions"]):
        raise ValueError("give it a text of at least one token, and of at most 1,024 with the new ones.")
    if temperature <= 0:
        raise ValueError("the temperature must be above 0. At 0.01 it nearly always takes the top token.")

    def choose(sums):
        return rng.choice(len(sums), p=chances_at(sums, temperature))

    return tokenizer.decode(extend(ids, count, lambda rows: transformer(rows, model), choose))
