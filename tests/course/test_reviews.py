import re

import pandas as pd

import nnlib
from tools.make_reviews import reviews


def test_the_script_keeps_clear_clean_sentences_once():
    lines = [
        "1_1\t2.5\t-- > fast  &amp;#38; light.",
        "1_2\t-1.0\tit broke.",
        "1_3\t0.95\tit has a lid.",
        "2_1\t-3\tit broke!",
        "2_2\t-3\tthe lid sucks.",
        "2_3\t2\tsee www.example.org for more.",
        "2_4\t2\t" + "very " * 50 + "good.",
    ]
    assert sorted(reviews(lines).to_numpy().tolist()) == [
        ["fast & light.", "positive"],
        ["it broke.", "negative"],
    ]


def test_the_shipped_reviews_have_two_classes_and_no_copies():
    table = pd.read_csv(nnlib.data_path("reviews.csv"))
    assert list(table.columns) == ["text", "sentiment"]
    assert set(table["sentiment"]) == {"positive", "negative"}
    assert table["text"].map(lambda text: tuple(re.findall(r"\w+", text))).is_unique
