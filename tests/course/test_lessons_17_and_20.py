"""The lessons on texts run on a learner's own answers, and lesson 20 on their own file."""

import csv
from contextlib import chdir
from itertools import cycle
from types import SimpleNamespace

import as_a_learner
import nbformat
import numpy as np
import openpyxl
import pandas as pd
import pytest
from as_a_learner import differences, showing, take_lesson
from test_your_own_file import cell_starting, run_cell

from nnlib.demos.texts import deal, join_near_copies, twin_sentences
from nnlib.exercises import find
from nnlib.pretrained import text_features
from tools.refresh import NOTEBOOKS

WORDS = {
    "words.tokenize": r"""
import re

def my_tokenize(text):
    return re.findall(r"[^\W_]+", re.sub("['’]", "", text).lower())
""",
    "words.vocabulary": """
def my_make_vocabulary(sentences, least):
    found = Counter(word for sentence in sentences for word in set(sentence))
    common = sorted(word for word, count in found.items() if count >= least)
    return dict(zip(common, range(len(common))))
""",
    "words.count": """
def my_count_words(sentences, vocabulary):
    ids = [[vocabulary[word] for word in sentence if word in vocabulary] for sentence in sentences]
    return np.array([np.bincount(np.array(each, int), minlength=len(vocabulary)) for each in ids])
""",
    "words.tf_idf": """
def my_tf_idf(train_counts, counts):
    rows = counts * (1 - np.log((np.count_nonzero(train_counts, axis=0) + 1) / (len(train_counts) + 1)))
    return np.array([row / (np.linalg.norm(row) or 1) for row in rows])
""",
    "words.look_up_rule": """
def my_look_up_rule(table, ids, slope):
    return (np.arange(len(table))[:, None] == ids) @ slope
""",
    "words.similarities": """
def my_similarities(table, row):
    return [np.dot(each, row) / np.linalg.norm(each) / np.linalg.norm(row) for each in table]
""",
}
ENCODER = {
    "your_texts.block": """
def my_encoder_block(x, w, heads, mask):
    seen = layer_norm(self_attention(x, w, heads, mask) + x, w["norm 1"][0], w["norm 1"][1])
    return layer_norm(feed_forward(seen, w) + seen, w["norm 2"][0], w["norm 2"][1])
""",
    "your_texts.padding_mask": """
def my_padding_mask(real):
    mask = np.zeros(real.shape)
    mask[~real] = -np.inf
    return mask.reshape(len(real), 1, 1, -1)
""",
    "your_texts.encoder": """
def my_encoder(ids, real, model):
    x, mask = model["tokens"][ids], padding_mask(real)
    x = layer_norm(x + model["positions"][np.arange(len(ids[0]))], *model["norm"])
    for weights in model["blocks"]:
        x = encoder_block(x, weights, model["heads"], mask)
    return x
""",
    "your_texts.mean": """
def my_mean_of_real(x, real):
    return np.array([rows[which].mean(axis=0) for rows, which in zip(x, real)])
""",
}
SUBJECTS = {
    "delivery": "my parcel is late/the courier never came/where is my package/nothing has arrived/"
    "the box went to a neighbour/tracking shows no movement/when will you ship it/the van missed us/"
    "the postman left a card/my order is stuck in transit",
    "account": "I forgot my password/I cannot log in/my account is locked/reset my login/"
    "the site rejects my username/no verification code comes/someone hacked my profile/sign-in fails/"
    "change my email address/access is denied",
    "money": "I was charged twice/the invoice is wrong/I want a refund/the bill is too high/"
    "my payment bounced/what is this fee/you took too much tax/send me a receipt/"
    "the price was lower/cancel the direct debit",
}
FRAMES = ["{}.", 'Hello, {}, so "urgent"!', "Dear team,\n\n{}; please help", "Sorry, but {} again"]
LONG = "The courier left my parcel in the rain. " * 40
NEW = ["=My package is lost, it seems", "", 'It says "wrong\npassword"', "Refund the payment", LONG]


def lesson_20():
    return nbformat.read(NOTEBOOKS / "20_your_texts.ipynb", as_version=4)


def run_lesson_20(folder, **settings):
    cells = [c for c in lesson_20().cells if c.cell_type == "code" and "exercise" not in c.metadata]
    names, shown = {}, []
    with chdir(folder), np.printoptions():
        for cell in cells:
            shown.append(run_cell(cell.source, names))
            if cell.source.startswith("path = "):
                assert set(settings) <= set(names)
                names |= settings
    return SimpleNamespace(**names, shown="\n".join(shown))


def test_twins_have_the_same_words_in_another_order_and_opposite_classes():
    texts, labels = twin_sentences()
    sentences = [*map(find("words.tokenize").function(), texts)]
    assert labels == ["positive", "negative"] * 6
    for praise, complaint in zip(sentences[0::2], sentences[1::2]):
        assert praise != complaint and sorted(praise) == sorted(complaint)


def test_deal_is_lesson_11s():
    exec(cell_starting("def deal"), names := {"np": np, "pd": pd})
    rng = np.random.default_rng(0)
    labels, groups = np.append(rng.integers(0, 3, 40), 9), np.append(rng.integers(0, 30, 40), 99)
    np.testing.assert_equal(deal(labels, groups, 1), names["deal"](labels, groups, 1))
    for few, message in (["a", "a"], "one class"), (["a", "b"], "too few"):
        with pytest.raises(ValueError, match=message):
            deal(np.array(few), np.arange(2), 0)


def joined(texts, limit=0.9):
    return list(pd.factorize(join_near_copies(np.array(texts, object), np.arange(len(texts)), limit))[0])


def test_messages_from_one_form_are_joined_unless_the_limit_is_1():
    texts = [
        "Order 1041 of 3/5/2026 is late",
        "Part qx71 broke",
        "Order 77 of 9/12/2025 is late",
        "Part qx72 broke",
    ]
    assert joined(texts) == [0, 1, 0, 2]
    assert joined(texts, limit=1) == [0, 1, 2, 3]
    with pytest.raises(ValueError, match="at most 1"):
        joined(texts, limit=90)


def test_neither_a_common_footer_nor_a_lack_of_words_makes_texts_copies():
    footer = (
        "This message and its attachments are meant for the named recipient alone. If you are not, delete it."
    )
    texts = [f"{words}. {footer}" for subject in SUBJECTS.values() for words in subject.split("/")]
    texts += ["404", "500", "👍", "👎"]
    assert joined(texts) == list(range(len(texts)))


def test_exact_copies_stay_joined():
    groups = join_near_copies(np.array(["e-mail me", "call", "email me"], object), np.array([7, 3, 7]), 0.9)
    assert groups[0] == groups[2] != groups[1]


@pytest.mark.slow
def test_own_answers_give_lesson_17s_stored_results(tmp_path):
    run = take_lesson(17, tmp_path, WORDS)
    assert differences(run) == []
    assert showing(run, "against plain counts").called == {"words.tokenize", "words.count", "words.tf_idf"}
    assert showing(run, "excellent 0.").called == {"words.look_up_rule", "words.similarities"}


@pytest.mark.slow
@pytest.mark.models
def test_own_answers_run_minilm(tmp_path, monkeypatch):
    short = lesson_20()
    del short.cells[[cell.source[:7] for cell in short.cells].index("path = ") :]
    nbformat.write(short, tmp_path / "20_your_texts.ipynb")
    monkeypatch.setattr(as_a_learner, "NOTEBOOKS", tmp_path)
    run = take_lesson(20, tmp_path, ENCODER)
    assert differences(run) == []
    assert showing(run, "agree to 4 decimals").called == set(ENCODER)


@pytest.mark.slow
@pytest.mark.models
def test_an_awkward_workbook_goes_to_a_file_of_answers(tmp_path):
    said = [(words, kind) for kind in SUBJECTS for words in SUBJECTS[kind].split("/")]
    rows = [(frame.format(words), kind) for (words, kind), frame in zip(said, cycle(FRAMES))]
    rows += [("MY PARCEL IS LATE!", "delivery")] * 9 + [("My parcel is late", "money")]
    rows += [(f"{rows[20][0]} {number}", "money") for number in (1041, 1042, 77)]
    rows += [("", "money"), ("unsorted", ""), (LONG, "delivery"), ("Are you hiring?", "jobs")]
    pd.DataFrame(rows, columns=["Message", "Team"]).to_excel(tmp_path / "inbox.xlsx", index=False)
    with open(tmp_path / "new.csv", "w", newline="") as file:
        csv.writer(file).writerows([text] for text in ["Message", *NEW] if text)

    new = dict(new_file="new.csv", new_options=dict(text_column="Message"))
    ran = run_lesson_20(tmp_path, path="inbox.xlsx", text_column="Message", label="Team", **new)

    assert "33 texts kept; copies left out: 12" in ran.shown
    assert "1 row with no text" in ran.shown and "1 row with no label" in ran.shown
    assert "1 of 4 texts have over 256 tokens" in ran.shown and "jobs         no test rows" in ran.shown
    for learn, held_out in [
        (ran.train_rows, ran.test_rows),
        *[map(ran.train_rows.take, f) for f in ran.folds],
    ]:
        assert not set(ran.groups[learn]) & set(ran.groups[held_out])
    assert ran.winner == "MiniLM" and np.mean(ran.predicted == ran.test_labels) > 0.5
    with pytest.warns(UserWarning):
        np.testing.assert_allclose(ran.embed(NEW), text_features(NEW), atol=1e-4)

    _, *answers = openpyxl.load_workbook(tmp_path / "answers.xlsx").active.rows
    assert [(row[0].value, row[0].data_type) for row in answers] == [(x.strip(), "s") for x in NEW if x]
    assert [row[1].value for row in answers] == ["delivery", "account", "money", "delivery"]


@pytest.mark.slow
@pytest.mark.models
def test_word_counts_are_used_where_they_win_and_no_file_is_replaced(tmp_path):
    """The class is whether a part's code is odd, which only its spelling can tell."""
    lines = [f"{code % 2};{frame} qx{code}" for code in range(7100, 7108) for frame in "abcdefgh"]
    (tmp_path / "parts.csv").write_text("\n".join(lines))
    (tmp_path / "answers.xlsx").write_text("the reader's own")
    (tmp_path / "new.csv").write_text("id,note\n1,about qx7103\n2,\n3,about qx7104")
    settings = dict(path="parts.csv", text_column=1, label=0, options=dict(header=False), new_file="new.csv")
    ran = run_lesson_20(tmp_path, **settings)

    assert ran.winner == "word counts" and "exists already" in ran.shown
    assert (tmp_path / "answers.xlsx").read_text() == "the reader's own"
    ran.classify_file(tmp_path / "new.csv", tmp_path / "other.xlsx", text_column="note")
    written = openpyxl.load_workbook(tmp_path / "other.xlsx").active.values
    assert [row[2] for row in written] == ["predicted class", 1, None, 0]


@pytest.mark.slow
@pytest.mark.models
def test_a_tiny_file_runs_to_the_end_and_its_curve_claims_no_more_examples_than_it_has(tmp_path):
    lines = [f"{words};{kind}" for kind in SUBJECTS for words in SUBJECTS[kind].split("/")[:4]]
    (tmp_path / "tiny.csv").write_text("\n".join(["text;sentiment", *lines]))
    ran = run_lesson_20(tmp_path, path="tiny.csv")
    assert max(ran.sizes) < 4 and "Wrote 6 rows" in ran.shown
