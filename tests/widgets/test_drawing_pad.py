import numpy as np
import pytest
from sklearn.svm import SVC

import nnlib
from nnlib import widgets
from nnlib.widgets._pad import ink_counts

DIGITS = nnlib.load_digits()
TURN = np.linspace(0, 2 * np.pi, 30)
DRAWINGS = {
    0: [np.column_stack([110 + 45 * np.sin(TURN), 110 - 75 * np.cos(TURN)]).tolist()],
    1: [[(110, 30), (108, 190)]],
    2: [[(65, 70), (85, 40), (125, 35), (145, 65), (125, 115), (65, 185), (165, 185)]],
    4: [[(115, 30), (60, 135), (165, 135)], [(135, 80), (120, 195)]],
    7: [[(60, 40), (155, 40), (90, 190)], [(75, 115), (165, 115)]],
}


@pytest.mark.parametrize("digit", DRAWINGS)
def test_a_drawing_looks_like_the_sets_own_to_a_classifier_trained_on_them(digit):
    counts = ink_counts(DRAWINGS[digit])
    assert counts.shape == (8, 8) and counts.min() == 0 and 12 <= counts.max() <= 16
    assert counts.sum() == pytest.approx(DIGITS.inputs.sum(axis=1).mean(), rel=0.1)
    assert SVC().fit(DIGITS.inputs, DIGITS.labels).predict(counts.reshape(1, 64)) == [digit]


def test_the_size_and_place_of_a_drawing_do_not_matter():
    small = [np.array(stroke) / 4 + [150, 8] for stroke in DRAWINGS[4]]
    np.testing.assert_allclose(ink_counts(small), ink_counts(DRAWINGS[4]), atol=1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("stroke", [[(5, 5)], [(0, 5), (200, 5)]])
def test_a_dot_and_a_dash_are_centred(stroke):
    counts = ink_counts([stroke])
    assert counts.any()
    np.testing.assert_allclose(counts, counts[::-1, ::-1], atol=1)


def test_the_pad_shows_what_the_function_says_of_the_drawing_and_can_be_cleared():
    given = []
    pad = widgets.drawing_pad(lambda rows: given.append(rows) or np.eye(10)[[7]] * 0.9)
    canvas, text = pad.children[0].children[0].children
    canvas.strokes = DRAWINGS[1]
    np.testing.assert_array_equal(given[-1], ink_counts(DRAWINGS[1]).reshape(1, 64))
    assert "reads 7, with an output of 0.90" in text.value
    canvas.strokes = []
    assert "Draw one digit" in text.value


@pytest.mark.parametrize(("outputs_of", "cause"), [(None, "takes a function"), (lambda rows: [3], "gave 1")])
def test_a_wrong_argument_is_named_before_anything_is_drawn(outputs_of, cause):
    with pytest.raises(ValueError, match=cause):
        widgets.drawing_pad(outputs_of)
