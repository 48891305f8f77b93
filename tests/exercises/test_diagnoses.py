"""A verdict names the mistake that was made, and no other."""

import numpy as np
import pytest

from nnlib.exercises import check

pytestmark = pytest.mark.usefixtures("no_worker")


def test_a_mistake_is_not_named_if_the_answer_is_right_where_that_mistake_is_wrong():
    def right_only_for_two_features(point, centres):
        distances = ((centres - point) ** 2).sum(axis=1)
        return distances.argmin() if len(point) == 2 else distances.argmax()

    verdict = check("classifiers.nearest_centre", right_only_for_two_features)
    assert verdict.status == "incorrect" and "farthest" not in verdict.message


@pytest.mark.parametrize(
    ("name", "answer", "advice"),
    [
        ("activations.relu_slope", lambda sums: 1 if sums > 0 else 0, "np.where"),
        ("activations.softmax", lambda sums: sums + np.ones(7), "keepdims"),
        ("scaling.one_hot", lambda labels, classes: np.eye(3)["a"], ".index"),
    ],
)
def test_numpys_errors_are_put_into_a_learners_words(name, answer, advice):
    assert advice in check(name, answer).message


def test_an_answer_that_works_only_on_lists_passes_with_a_caution():
    names = ["setosa", "versicolor", "virginica"]
    verdict = check("iris.interpret_output", lambda output: names[output.index(max(output))])
    assert verdict.status == "correct" and "not on the course's arrays" in verdict.message


@pytest.mark.parametrize(
    ("name", "answer", "status"),
    [
        ("other_classifiers.units", "The same", "correct"),
        ("your_data.next_penguin", "Chinstraps", "correct"),
        ("your_data.next_penguin", "the Adelies", "incorrect"),
    ],
)
def test_a_word_may_have_an_article_or_be_plural(name, answer, status):
    assert check(name, answer).status == status


def test_a_word_that_is_not_among_the_choices_is_told_so_and_gives_none_away():
    message = check("other_classifiers.units", "equal").message
    assert "not one of the choices" in message and "same" not in message
    for name, answer in ("other_classifiers.units", "worse"), ("scaling.outside", 7):
        assert "choices" not in check(name, answer).message
