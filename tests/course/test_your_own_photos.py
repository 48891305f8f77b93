"""Lesson 16 runs on the reader's own folder when only one cell is changed, and on their own functions."""

import re
from contextlib import chdir

import nbformat
import numpy as np
import pytest
from as_a_learner import differences, showing, take_lesson
from PIL import Image, ImageDraw
from test_your_own_file import run_cell

from tools.refresh import NOTEBOOKS

pytestmark = [pytest.mark.slow, pytest.mark.models]

CELLS = nbformat.read(NOTEBOOKS / "16_your_photos.ipynb", as_version=4).cells
CODE = [cell.source for cell in CELLS if cell.cell_type == "code" and "exercise" not in cell.metadata]
ANSWERS = {
    "your_photos.pad": (
        "def my_pad(p, width):\n    return np.pad(p, [(0, 0), (width,) * 2, (width,) * 2, (0, 0)])"
    ),
    "your_photos.strided": """
def my_strided(pictures, filters, stride, convolve):
    return convolve(my_pad(pictures, (filters.shape[0] - 1) // 2), filters)[:, 0::stride, 0::stride, :]
""",
    "your_photos.batch_norm": """
def my_batch_norm(maps, means, variances, gains, biases):
    return biases + gains * (variances + 0.00001) ** -0.5 * (maps - means)
""",
    "your_photos.residual_block": """
def my_residual_block(maps, block, layer):
    total = layer(layer(maps, block["first"]).clip(0), block["second"])
    if "skip" in block:
        maps = layer(maps, block["skip"])
    return (total + maps).clip(0)
""",
    "your_photos.winner_map": """
def my_winner_map(maps, weights, biases):
    best = np.argmax(maps.mean(axis=(0, 1)) @ weights + biases)
    return maps @ weights[:, best] + biases[best]
""",
    "your_photos.without_copies": """
def my_without_copies(likeness, limit):
    kept = [0]
    for row in range(1, len(likeness)):
        kept += [row] * all(likeness[row][other] <= limit for other in kept)
    return kept
""",
    "your_photos.few_of_each": """
def my_few_of_each(labels, rows, count):
    return [row for at, row in enumerate(rows) if list(labels[rows[:at]]).count(labels[row]) < count]
""",
}


def draw(path, shape, seed):
    rng = np.random.default_rng(seed)
    picture = Image.new("RGB", (320, 240), tuple(rng.integers(150, 256, 3)))
    for x, y, size in rng.integers([40, 0, 30], [220, 170, 90], (rng.integers(2, 9), 3)):
        getattr(ImageDraw.Draw(picture), shape)((x, y, x + size, y + size), tuple(rng.integers(0, 150, 3)))
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.save(path)


def run_lesson(place, settings):
    names = {}
    with chdir(place), np.printoptions():
        outputs = [run_cell(f"{s}\n{settings}" if s.startswith("folder = ") else s, names) for s in CODE]
    return "\n".join(outputs)


def test_a_messy_folder_is_tested_and_new_photos_are_sorted(tmp_path):
    for seed in range(12):
        draw(tmp_path / "mine" / "röund" / f"{seed}.JPG", "ellipse", seed)
    for seed in range(12, 19):
        draw(tmp_path / "mine" / "$quare$" / "May" / f"{seed}.heic", "rectangle", seed)
    Image.new("L", (50, 50)).save(tmp_path / "mine" / "loose.png")
    (tmp_path / "mine" / "single").mkdir()
    Image.linear_gradient("L").save(tmp_path / "mine" / "single" / "only.png")
    (tmp_path / "mine" / "röund" / "broken.jpg").write_bytes(b"\xff\xd8\xff")
    draw(tmp_path / "new" / "a.jpg", "ellipse", 20)
    draw(tmp_path / "new" / "b.jpg", "rectangle", 21)

    shown = run_lesson(tmp_path, "folder, new_folder, sorted_folder = 'mine', 'new', 'sorted'")

    assert "20 pictures: 7 $quare$, 12 röund, 1 single" in shown
    assert all(words in shown for words in ["röund/broken.jpg", "loose.png", "'single' has only one"])
    assert re.search(r"single +0 of 1 correct", shown)
    assert not re.search(r"\b(bird|bug|drink|drawings?|nan)\b", shown)
    copies = {path.relative_to(tmp_path).as_posix() for path in tmp_path.glob("sorted/*/*")}
    assert copies == {"sorted/röund/a.jpg", "sorted/$quare$/b.jpg"}


@pytest.mark.parametrize("in_a_hurry", [False, True])
def test_the_smallest_folder_runs_to_the_end(tmp_path, in_a_hurry):
    draw(tmp_path / "mine" / "round" / "1.jpg", "ellipse", 0)
    draw(tmp_path / "mine" / "round" / "1 copy.jpg", "ellipse", 0)
    draw(tmp_path / "mine" / "square" / "1.jpg", "rectangle", 1)
    shown = run_lesson(tmp_path, f"folder, new_folder, in_a_hurry = 'mine', '', {in_a_hurry}")
    assert "kept 2 of 3 pictures" in shown and re.search("features +0 of 2 correct", shown)
    assert [path.name for path in tmp_path.iterdir()] == ["mine"]


def test_a_learners_own_answers_run_the_network(tmp_path):
    def quicker(source):
        """nbval waits for the folder. Here nnlib's copy stands in, and must give the same results."""
        return source.replace("features_of(photos.paths)", "quick_features(photos.paths)")

    run = take_lesson(16, tmp_path, ANSWERS, quicker)
    assert differences(run) == []
    assert showing(run, "(4, 7, 7, 512)").called == set(list(ANSWERS)[:4])
    assert showing(run, "emperor_penguin").called >= set(list(ANSWERS)[:4])
    assert showing(run, "Figure: The four photos").called == {"your_photos.winner_map"}
    assert showing(run, "kept ").called == {"your_photos.without_copies"}
    assert showing(run, "pixels    15 of").called == {"your_photos.few_of_each"}
