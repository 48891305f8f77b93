"""Each pretrained model beside its own library, at 32 bits, and the memory that many photos take."""

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib.util import find_spec
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any

import numpy as np
from PIL import Image

from benchmarks._measure import best_seconds, table
from benchmarks.memory import peak_bytes
from nnlib import pretrained
from nnlib.pretrained import _resnet, _transformers
from nnlib.pretrained._hub import GPT2, MINILM, RESNET

# A model's name, the work, our way and the peer's. Both return the same array.
Race = tuple[str, str, Callable[[], Any], Callable[[], Any]]


def in_transformers(name: str, **settings: Any) -> Callable[[Any], Any]:
    """From token numbers to distilgpt2's sums or MiniLM's outputs, with PyTorch's attention kernel."""
    import torch
    import transformers

    kind: Any = transformers.AutoModelForCausalLM if name == GPT2 else transformers.AutoModel
    settings |= {"revision": pretrained.MODELS[name].revision, "attn_implementation": "sdpa"}
    model = kind.from_pretrained(name, dtype=torch.float32, **settings).eval()
    return torch.inference_mode()(lambda ids: model(torch.tensor(ids), use_cache=False)[0].numpy())


def _text_races() -> Iterator[Race]:
    for name, ours, shapes in [
        (GPT2, partial(_transformers.gpt2_sums, model=pretrained.load_gpt2()[0]), [(1, 16), (1, 128)]),
        (
            MINILM,
            partial(_transformers.minilm_outputs, mask=0, model=pretrained.load_minilm()[0]),
            [(1, 16), (32, 32)],
        ),
    ]:
        theirs = in_transformers(name)
        for rows, length in shapes:
            ids = np.random.default_rng(0).integers(1_000, 30_000, (rows, length))
            yield name, f"{rows} by {length} tokens", partial(ours, ids), partial(theirs, ids)


def _photo_races() -> Iterator[Race]:
    import timm
    import torch

    file = pretrained.model_folder(RESNET) / "model.safetensors"
    model: Any = timm.create_model("resnet18", checkpoint_path=file).eval()
    model.reset_classifier(0)
    model, weights = model.to(memory_format=torch.channels_last), _resnet.quickened(pretrained.load_resnet())
    mean, spread = (torch.tensor(model.pretrained_cfg[key]) for key in ("mean", "std"))

    @torch.inference_mode()
    def theirs(pictures: Any) -> Any:
        return model(((torch.from_numpy(pictures) - mean) / spread).permute(0, 3, 1, 2)).numpy()

    for count, work in (1, "1 picture"), (8, "8 pictures"):
        pictures: Any = np.random.default_rng(0).random((count, 224, 224, 3), np.float32)
        yield RESNET, work, partial(_resnet.features, pictures, weights), partial(theirs, pictures)


def speeds(rounds: int) -> None:
    # timm imports torchvision, of which this part, unused here, fails beside PyTorch's CPU build.
    sys.modules.setdefault("torchvision._meta_registrations", ModuleType("unused"))
    rows = []
    for peer, races in ("transformers", _text_races), ("timm", _photo_races):
        if not (find_spec("torch") and find_spec(peer)):
            print(f"\n{peer} or PyTorch is not installed, so the models of {peer} were left out.")
            continue
        import torch

        torch.set_num_threads(1)
        for name, work, ours, theirs in races():
            difference = np.abs(ours() - theirs()).max()
            seconds = best_seconds({"nnlib": ours, peer: theirs}, rounds)
            times = [f"{1000 * each:.0f} ms" for each in seconds.values()]
            ratio = seconds[peer] / seconds["nnlib"]
            rows.append([name.split("/")[1], work, *times, f"{ratio:.2f}", f"{difference:.0e}"])
    header = ["Model", "Work", "nnlib", "Its own library", "Ratio", "Largest difference"]
    table(f"The way forwards, best of {rounds}", header, rows)


def _peak_after(paths: list[Path]) -> int:
    pretrained.photo_features(paths)
    return peak_bytes()


def memory(counts: tuple[int, ...]) -> None:
    rows = []
    with TemporaryDirectory() as folder:
        path = Path(folder) / "photo.jpg"  # One file serves for all: it is read afresh each time.
        Image.effect_mandelbrot((2016, 1512), (-2, -1, 1, 1), 50).convert("RGB").save(path)
        for count in counts:
            with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
                megabytes = fresh.submit(_peak_after, [path] * count).result() / 1e6
            rows.append([f"{count:,}", f"{megabytes:.0f} MB"])
    table("Peak memory of the whole process", ["Photos", "Memory"], rows)


def report(rounds: int = 7, counts: tuple[int, ...] = (100, 1_000)) -> None:
    speeds(rounds)
    memory(counts)
