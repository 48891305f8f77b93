import pytest
from test_widgets import choose, markup, picture, text

from nnlib import widgets

KEYS, VALUES = [[-1, -1], [1, 0], [0, 1]], [[0, 0], [10, 0], [0, 10]]


def test_it_starts_as_lesson_18_does_and_follows_the_query():
    widget = widgets.attention(["the", "<dog>", "barks"], KEYS, VALUES)
    assert "<dog>: score 2, share 0.87" in text(widget) and "<dog>" not in markup(widget)
    assert "fetches [8.67, 1.17]" in text(widget)
    before = picture(widget)
    choose(widget, first=0)
    assert text(widget).count("score 0, share 0.33") == 3
    assert picture(widget)[1] != before[1]


def test_keys_that_cannot_be_drawn_are_refused():
    with pytest.raises(ValueError, match="a key of 2 numbers"):
        widgets.attention(["a"], [[1, 2, 3]], [[1]])
