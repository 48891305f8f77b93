"""A model's files, from Hugging Face or from a folder, checked against their SHA-256."""

from __future__ import annotations

import hashlib
import os
from pathlib import Path
from typing import Any, NamedTuple

from numpy.typing import DTypeLike
from safetensors import safe_open

from nnlib import _checks

Folder = str | Path | None


class Model(NamedTuple):
    revision: str  # The commit on Hugging Face, so that a later one there changes nothing here.
    megabytes: int
    credit: str
    checksums: dict[str, str]  # SHA-256


RESNET, GPT2, MINILM = (
    "timm/resnet18.a1_in1k",
    "distilbert/distilgpt2",
    "sentence-transformers/all-MiniLM-L6-v2",
)
MODELS = {
    RESNET: Model(
        "491b427b45c94c7fb0e78b5474cc919aff584bbf",
        47,
        "by Ross Wightman, under the Apache 2.0 licence",
        {"model.safetensors": "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612"},
    ),
    GPT2: Model(
        "2290a62682d06624634c1f46a6ad5be0f47f38aa",
        354,
        "by Hugging Face, from OpenAI's GPT-2, under the Apache 2.0 licence",
        {
            "model.safetensors": "e1ff18884359fe8beb795a5f414feb85a6ce3d929ad019c0d958c039d2b94a1b",
            "tokenizer.json": "8414cab924d8b9b33013f0d221c5862f365ee9be39c5c2bfae8a5a9e970478a6",
        },
    ),
    MINILM: Model(
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        91,
        "by the Sentence Transformers project, from Microsoft's MiniLM, under the Apache 2.0 licence",
        {
            "model.safetensors": "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
            "tokenizer.json": "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
        },
    ),
}


def model_folder(name: str, folder: Folder = None) -> Path:
    """The folder that holds a model's files, after checking each one's SHA-256.

    Parameters
    ----------
    name : str
        One of the keys of `MODELS`.
    folder : str or Path, optional
        Where you have put the files yourself. By default they are downloaded, once, into Hugging Face's
        cache.
    """
    model = _checks.choice(name, "model", MODELS)
    found = _downloaded(name) if folder is None else Path(folder).expanduser()
    for file, checksum in model.checksums.items():
        if not (found / file).is_file():
            raise ValueError(f"there is no {file} in {found}. {_by_hand(name)}")
        with open(found / file, "rb") as contents:
            if hashlib.file_digest(contents, "sha256").hexdigest() != checksum:
                again = f"Delete {(found / file).resolve()}, and run this again."
                raise ValueError(
                    f"{file} in {found} is damaged, or is not that of {name}: its SHA-256 differs. "
                    + (again if folder is None else _by_hand(name))
                )
    return found


def read_arrays(folder: Path, dtype: DTypeLike) -> dict[str, Any]:
    """Every array of a model, by its name in the file. The format holds numbers alone, and no code."""
    with safe_open(folder / "model.safetensors", "numpy") as file:
        return {key: file.get_tensor(key).astype(dtype, copy=False) for key in file.keys()}  # noqa: SIM118


def _by_hand(name: str) -> str:
    files, revision = " and ".join(MODELS[name].checksums), MODELS[name].revision
    return (
        f"Save {files} from https://huggingface.co/{name}/tree/{revision} in a folder, "
        "and pass its name as `folder=`. In a lesson, set `model_folder` to it."
    )


def _downloaded(name: str) -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # The library reads this when it is imported.
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    revision, megabytes, credit, files = MODELS[name]
    paths = [try_to_load_from_cache(name, file, revision=revision) for file in files]
    if not all(isinstance(path, str) for path in paths):
        print(f"Downloading {name} ({megabytes} MB), {credit}. This is needed only once.", flush=True)
        try:
            paths = [hf_hub_download(name, file, revision=revision, token=False) for file in files]
        except Exception as error:  # Each of the libraries on the way has errors of its own.
            raise ConnectionError(
                f"{name} could not be downloaded. Check your connection and that {megabytes} MB of disk are "
                f"free, and run this again. Or use a browser, on any computer. {_by_hand(name)}"
            ) from error
    return Path(str(paths[0])).parent
