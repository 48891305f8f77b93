import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from nnlib.exercises import find
from nnlib.pretrained import MODELS, _texts, load_minilm, text_features

NAME = "sentence-transformers/all-MiniLM-L6-v2"
LONG = "The first part is long, and goes on. " * 30
TEXTS = ["It works.", "", 'She said "Café, naïve",\nand left 👍', "a [PAD] b", "It broke.", LONG + "The end."]


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ("one text", "in brackets"),
        (["fine", None], r"texts\[1\] is None.*gap"),
        (pd.Series(["fine", "good", np.nan]), r"texts\[2\] is nan.*fillna"),
        ([17], r"texts\[0\] is 17.*str\(\)"),
        ([["a", "b"]], "not text"),
        ([b"bytes"], "not text"),
        (pd.DataFrame({"text": ["fine"]}), "DataFrame.*one column"),
        ({"fine", "good"}, "not this set"),
        (None, "list of texts"),
    ],
)
def test_a_mistake_is_named_before_the_model_is_looked_for(texts, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        text_features(texts, folder=tmp_path)


@pytest.mark.models
def test_a_texts_features_do_not_depend_on_its_neighbours(monkeypatch):
    monkeypatch.setattr(_texts, "BATCH_TOKENS", 256)  # so that texts of one length fill several batches
    texts = TEXTS[:-1] + [f"Order {number} is late." for number in range(80)]
    together = text_features(iter(texts))
    assert_allclose(together, text_features(pd.Series(texts)[::-1])[::-1], atol=1e-6)
    for row in 0, 2, -1:
        assert_allclose(together[row], text_features([texts[row]])[0], atol=1e-6)
    assert text_features([]).shape == (0, 384)


@pytest.mark.models
def test_an_over_long_text_is_cut_with_a_warning():
    texts = ["word " * 254, "word " * 255, "word " * 254 + "and so on " * 10_000]
    with pytest.warns(UserWarning, match=r"2 of 3 texts had over 256 tokens.*texts\[1\]"):
        features = text_features(texts)
    assert_allclose(features[1:], features[[0, 0]], atol=1e-6)


@pytest.mark.models
def test_memory_grows_by_little_more_than_the_features(monkeypatch):
    model, tokenizer = load_minilm()
    monkeypatch.setattr(_texts, "load_minilm", lambda _: (model | {"blocks": model["blocks"][:1]}, tokenizer))

    def peak(count):
        tracemalloc.start()
        try:
            text_features(["My parcel has still not arrived."] * count)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(2000) - peak(200) < 1.5 * 1800 * 384 * 8


@pytest.mark.models
@pytest.mark.extra
def test_it_and_the_lessons_functions_agree_with_transformers():
    transformers, torch = pytest.importorskip("transformers"), pytest.importorskip("torch")
    published = dict(pretrained_model_name_or_path=NAME, revision=MODELS[NAME].revision)
    their_tokenizer = transformers.AutoTokenizer.from_pretrained(**published)
    batch = their_tokenizer(TEXTS, padding=True, truncation=True, max_length=256, return_tensors="pt")
    with torch.no_grad():
        outputs = transformers.AutoModel.from_pretrained(**published)(**batch).last_hidden_state
    totals = (outputs * batch["attention_mask"][:, :, None]).sum(1)
    expected = torch.nn.functional.normalize(totals).numpy()

    with pytest.warns(UserWarning, match="1 of 6"):
        assert_allclose(text_features(TEXTS), expected, atol=1e-3, rtol=0)

    encoder, mean_of_real = (find(f"your_texts.{name}").function() for name in ("encoder", "mean"))
    ids, real = batch["input_ids"].numpy(), batch["attention_mask"].numpy() == 1
    means = mean_of_real(encoder(ids, real, load_minilm(dtype=float)[0]), real)
    assert_allclose(means / np.linalg.norm(means, axis=1, keepdims=True), expected, atol=1e-3, rtol=0)
