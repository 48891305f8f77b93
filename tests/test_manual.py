"""A program that follows the manual keeps working: its examples run, each page from top to bottom."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[1] / "docs"
# What a page takes for granted.
BEFORE = {
    "tables.md": "import shutil, nnlib.classifier; shutil.copy(nnlib.data_path('penguins.csv'), 'new.csv')",
    "exercises.md": "from nnlib.exercises import check",
}
BETWEEN = {"tables.md": "model = nnlib.classifier.Classifier().fit(table.features, table.labels)"}
# These run only on Colab, or on a cluster, which tests/experiments tries.
ELSEWHERE = "google.colab", "from distributed"


def examples(page):
    found = re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    return [example for example in found if not any(words in example for words in ELSEWHERE)]


PAGES = [
    pytest.param(page, id=page.name, marks=[pytest.mark.models] if page.name == "pretrained.md" else [])
    for page in sorted(DOCS.glob("*.md"))
    if examples(page)
]


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.slow
def test_the_examples_run(page, tmp_path):
    first, *rest = examples(page)
    program = "\n".join([BEFORE.get(page.name, ""), first, BETWEEN.get(page.name, ""), *rest])
    (tmp_path / "example.py").write_text(program, encoding="utf-8")
    done = subprocess.run([sys.executable, "example.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
