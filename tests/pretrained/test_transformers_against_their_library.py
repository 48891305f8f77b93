"""nnlib's distilgpt2 and MiniLM against `transformers`, and the benchmark that times them."""

import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from benchmarks import pretrained as bench
from nnlib import pretrained
from nnlib.pretrained._hub import GPT2, MINILM
from nnlib.pretrained._transformers import gpt2_sums, minilm_outputs

pytestmark = [pytest.mark.models, pytest.mark.extra]
TEXT = "The kettle boiled twice before anyone came down, and by then the café's 3 loaves had gone stale. " * 4


@pytest.fixture(autouse=True)
def _needs_the_library():
    pytest.importorskip("transformers")


def two_rows(tokenizer):
    ids = tokenizer.encode(TEXT).ids
    return np.array([ids, ids[::-1]])


def test_distilgpt2_gives_the_librarys_sums():
    model, tokenizer = pretrained.load_gpt2()
    ids = two_rows(tokenizer)
    assert_allclose(gpt2_sums(ids, model), bench.in_transformers(GPT2)(ids), rtol=0, atol=1e-3, strict=True)


def test_minilm_differs_from_the_library_by_its_gelu_and_its_1e_minus_5_alone():
    model, tokenizer = pretrained.load_minilm()
    ids = two_rows(tokenizer)
    theirs = bench.in_transformers(MINILM, hidden_act="gelu_new", layer_norm_eps=1e-5)(ids)
    assert_allclose(minilm_outputs(ids, 0, model), theirs, rtol=0, atol=1e-4, strict=True)


def test_the_benchmark_prints_tables_that_the_manual_has(capsys):
    bench.report(rounds=1, counts=(2,))
    manual = (Path(__file__).parents[2] / "docs" / "performance.md").read_text(encoding="utf-8")
    printed, manual = (
        {tuple(line.split()) for line in re.findall(r"(.+)\n\|-", text)}
        for text in (capsys.readouterr().out, manual)
    )
    assert len(printed) == 2 and printed <= manual
