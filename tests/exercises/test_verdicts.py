"""What a learner hears, for answers written in the learner's own way and not copied from ours."""

import functools
import itertools
import math
from html.parser import HTMLParser
from unittest.mock import MagicMock

import numpy as np
import pandas as pd
import pytest

import nnlib
from nnlib import sigmoid, sigmoid_slope
from nnlib.exercises import check, find, hint, solution

pytestmark = pytest.mark.usefixtures("no_search")

MIN_MAX, SLOPE = "scaling.min_max", "neuron.sigmoid_slope"
DELTAS, VALIDATE = "backprop.hidden_deltas", "iris.validate"


@pytest.fixture(autouse=True)
def no_warning_is_printed_beside_a_verdict(recwarn):
    yield
    assert not [str(warning.message) for warning in recwarn]


RIGHT, WRONG = [], []


def right(name):
    def record(function):
        RIGHT.append(pytest.param(name, function, id=function.__name__))
        return function

    return record


def wrong(name, words):
    def record(function):
        WRONG.append(pytest.param(name, function, words, id=function.__name__))
        return function

    return record


def squash(total):
    return 1 / (1 + math.exp(-total))


@right(MIN_MAX)
def min_max_in_loops(train, test):
    scaled = np.zeros(train.shape), np.zeros(test.shape)
    for column in range(train.shape[1]):
        low, high = min(train[:, column]), max(train[:, column])
        for source, target in zip((train, test), scaled):
            for row in range(len(source)):
                target[row, column] = (source[row, column] - low) / (high - low if high > low else 1)
    return scaled


@right(MIN_MAX)
def min_max_in_lists(train, test):
    limits = [(min(column), max(column) - min(column) or 1) for column in zip(*train)]
    return [[[(x - low) / span for x, (low, span) in zip(row, limits)] for row in t] for t in (train, test)]


@right(MIN_MAX)
def min_max_for_lists_only(train, test):
    both = [[]] if not train else train + test
    scaled = min_max_in_lists(train, both)[1]
    return scaled[: len(train)], scaled[len(train) :]


@right(MIN_MAX)
def min_max_in_pandas(train, test):
    train, test = pd.DataFrame(train), pd.DataFrame(test)
    span = (train.max() - train.min()).replace(0, 1)
    return (train - train.min()) / span, (test - train.min()) / span


@right(SLOPE)
def slope_in_a_loop(sums):
    slopes = []
    for total in sums:
        slopes.append(squash(total) * (1 - squash(total)))
    return slopes


@right(SLOPE)
def slope_by_another_formula(sums):
    return np.exp(-sums) / (1 + np.exp(-sums)) ** 2


@right(SLOPE)
def slope_by_nudging(sums):
    return (sigmoid(sums + 1e-5) - sigmoid(sums - 1e-5)) / 2e-5


@right(SLOPE)
def slope_as_a_generator(sums):
    return (squash(total) * squash(-total) for total in sums)


@right(DELTAS)
def deltas_in_loops(sums, next_weights, next_deltas):
    deltas = np.zeros_like(sums)
    for row, neuron, after in np.ndindex(*sums.shape, next_weights.shape[1]):
        blame = next_weights[neuron, after] * next_deltas[row, after]
        deltas[row, neuron] += blame * sigmoid_slope(sums[row, neuron])
    return deltas


@right(DELTAS)
def deltas_in_lists(own, leaving, after):
    return [
        [squash(s) * squash(-s) * sum(w * d for w, d in zip(ws, ds)) for s, ws in zip(row, leaving)]
        for row, ds in zip(own, after)
    ]


@right(VALIDATE)
def validate_in_a_loop(outputs, expecteds, interpret_output):
    correct = total = 0
    while total < len(outputs):
        correct += interpret_output(outputs[total]) == expecteds[total]
        total += 1
    return correct, total, correct / total


@right(VALIDATE)
def validate_in_lists(outputs, expecteds, interpret_output):
    hits = [interpret_output(row) == label for row, label in zip(outputs, expecteds)]
    return [hits.count(True), len(hits), hits.count(True) / len(hits)]


@right(VALIDATE)
def validate_with_the_package(outputs, expecteds, interpret_output):
    return nnlib.score(expecteds, list(map(interpret_output, outputs)))


@wrong(MIN_MAX, "whole table")
def whole_table(train, test):
    numbers = [x for row in train for x in row]
    low, high = min(numbers), max(numbers)
    return tuple([[(x - low) / (high - low) for x in row] for row in table] for table in (train, test))


@wrong(MIN_MAX, "whole table")
def whole_table_for_lists_only(train, test):
    return whole_table(train, test) if train else ([], [])


@wrong(MIN_MAX, "numbers of their own")
def refit(train, test):
    return tuple(nnlib.MinMaxScaler().fit(table).transform(table) for table in (train, test))


@wrong(MIN_MAX, "numbers of their own")
def refit_in_lists_and_no_care_for_constants(train, test):
    def scale(table):
        limits = [(float(min(column)), float(max(column))) for column in zip(*table)]
        return [[(float(x) - low) / (high - low) for x, (low, high) in zip(row, limits)] for row in table]

    return scale(train), scale(test)


@wrong(MIN_MAX, "test rows helped")
def fit_on_both(train, test):
    scaler = nnlib.MinMaxScaler().fit([*train, *test])
    return scaler.transform(train), scaler.transform(test)


@wrong(MIN_MAX, "constant column")
def constant_column_forgotten(train, test):
    return [(table - np.min(train, 0)) / np.ptp(train, 0) for table in (train, test)]


@wrong(MIN_MAX, "ZeroDivisionError")
def constant_column_forgotten_in_lists(train, test):
    limits = [(min(column), max(column)) for column in train.T.tolist()]
    return [
        [[(x - a) / (b - a) for x, (a, b) in zip(row, limits)] for row in t.tolist()] for t in (train, test)
    ]


@wrong(MIN_MAX, "sign is flipped")
def subtracted_backwards(train, test):
    span = np.ptp(train, 0) + (np.ptp(train, 0) == 0)
    return (train.min(0) - train) / span, (train.min(0) - test) / span


@wrong(MIN_MAX, "Rows and columns have changed places")
def left_as_columns(train, test):
    return [list(zip(*table)) for table in min_max_in_lists(train, test)]


@wrong(MIN_MAX, "altered its input `train`")
def scaled_in_place(train, test):
    train[:], test[:] = min_max_in_loops(train, test)
    return train, test


@wrong(MIN_MAX, "altered its input `test`")
def altered_through_a_view(train, test):
    scaled_train, scaled_test = min_max_in_loops(train, test)
    rows = list(test)
    for row, scaled in zip(rows, scaled_test):
        row[:] = scaled
    return scaled_train, rows


@wrong(MIN_MAX, "2 values")
def only_the_training_rows(train, test):
    return min_max_in_loops(train, test)[0]


@wrong(SLOPE, "as if they were outputs")
def sums_taken_for_outputs(sums):
    return [total - total**2 for total in sums]


@wrong(SLOPE, "at the output and not at the sum")
def slope_at_the_output(sums):
    return slope_in_a_loop([squash(total) for total in sums])


@wrong(SLOPE, "sign is flipped")
def slope_downwards(sums):
    return -np.exp(-sums) / (1 + np.exp(-sums)) ** 2


@wrong(SLOPE, "`return`")
def printed_and_not_returned(sums):
    print(slope_in_a_loop(sums))


@wrong(DELTAS, "transpose is lost")
def no_transpose(sums, next_weights, next_deltas):
    return sigmoid_slope(sums) * np.dot(next_deltas, next_weights)


@wrong(DELTAS, "transpose is lost")
def no_transpose_in_loops(sums, next_weights, next_deltas):
    deltas = np.zeros_like(sums)
    for row, neuron, after in np.ndindex(*sums.shape, next_deltas.shape[1]):
        deltas[row, neuron] += next_weights[after][neuron] * next_deltas[row][after]
    return deltas * sigmoid_slope(sums)


@wrong(DELTAS, "`.T`")
def no_transpose_and_weights_first(sums, next_weights, next_deltas):
    return (next_weights @ next_deltas).T * sigmoid_slope(sums)


@wrong(DELTAS, "slope of the output and not of the sum")
def deltas_at_the_output(sums, next_weights, next_deltas):
    return deltas_in_lists(sigmoid(sums), next_weights, next_deltas)


@wrong(DELTAS, "sign is flipped")
def deltas_negated(sums, next_weights, next_deltas):
    outputs = sigmoid(sums)
    return outputs * (outputs - 1) * np.einsum("rk,nk->rn", next_deltas, next_weights)


@wrong(VALIDATE, "per cent")
def rounded_per_cent(outputs, expecteds, interpret_output):
    correct, total, share = validate_in_lists(outputs, expecteds, interpret_output)
    return correct, total, round(share * 100, 1)


@wrong(VALIDATE, "`return`")
def counted_and_not_returned(outputs, expecteds, interpret_output):
    validate_in_lists(outputs, expecteds, interpret_output)


@pytest.mark.parametrize(("name", "function"), RIGHT)
def test_any_correct_way_passes(name, function):
    verdict = check(name, function)
    assert verdict.status == "correct", verdict.message


@pytest.mark.parametrize(("name", "function", "words"), WRONG)
def test_a_misconception_is_named(name, function, words):
    verdict = check(name, function)
    assert verdict.status == "incorrect"
    assert words in verdict.message


@pytest.mark.parametrize("name", [MIN_MAX, SLOPE, DELTAS, VALIDATE])
def test_no_constant_passes(name):
    exercise = find(name)
    for case in exercise.cases:
        value = exercise.function()(*case)
        assert check(name, lambda *_, value=value: value).status == "incorrect"


def test_an_unknown_mistake_gets_an_input_and_both_results_and_no_false_diagnosis():
    lines = check(SLOPE, lambda sums: sums + 7).message.splitlines()
    assert lines[0].startswith("Right on 0 of")
    assert lines[1:] == ["sums:      [0., 2.]", "you gave:  [7., 9.]", "should be: [0.25 , 0.105]"]


def test_a_list_is_shown_rounded_like_the_array_beside_it():
    assert "you gave:  [0.5   , 0.8808]" in check(SLOPE, lambda sums: [squash(s) for s in sums]).message
    assert "array(" not in check(MIN_MAX, lambda train, test: [train, test[:1]]).message


def test_a_wrong_shape_is_not_saved_by_broadcasting():
    verdict = check(SLOPE, lambda sums: sigmoid_slope(sums)[None])
    assert "shape (1, 2), and should have (2,)" in verdict.message


def test_an_answer_that_alters_its_input_does_not_spoil_the_next_check():
    before = check(MIN_MAX, whole_table).message
    check(MIN_MAX, scaled_in_place)
    assert check(MIN_MAX, whole_table).message == before


def misspelt(sums):
    outputs = sigmoid(sums)
    return outputs * (1 - output)  # noqa: F821


def fails_inside_numpy(sums):
    square = np.reshape(sums, (7, 7))
    return square


@pytest.mark.parametrize(
    ("answer", "function", "line", "error"),
    [
        (misspelt, "my_sigmoid_slope", "return outputs * (1 - output)", "NameError: name 'output'"),
        (lambda sums: misspelt(sums), "misspelt", "return outputs * (1 - output)", "NameError"),
        (np.vectorize(misspelt), "misspelt", "return outputs * (1 - output)", "NameError"),
        (fails_inside_numpy, "my_sigmoid_slope", "square = np.reshape(sums, (7, 7))", "ValueError"),
    ],
)
def test_an_exception_is_shown_with_the_learners_own_line(answer, function, line, error):
    message = check(SLOPE, answer).message
    assert f"{function}:\n    {line}" in message
    assert error in message


@pytest.mark.parametrize("answer", [lambda: 1, lambda train: 1, lambda a, b, c: 1, lambda *, train, test: 1])
def test_a_wrong_signature_is_told_what_to_take(answer):
    assert "must take: train, test" in check(MIN_MAX, answer).message


def test_a_result_in_place_of_the_function_is_explained():
    assert "without calling it" in check(SLOPE, sigmoid_slope([0, 1])).message


class Awkward(Exception):
    def refuse(self, *_, **__):
        raise RuntimeError("no")

    __repr__ = __str__ = __eq__ = __bool__ = __array__ = __iter__ = refuse
    __hash__ = None


def raising(error):
    def function(*_):
        raise error

    return function


def endless(*arguments):
    return endless(*arguments)


ODD = {
    "text": lambda: "0.25",
    "long text": lambda: "x" * 100_000,
    "long text in an array": lambda: np.array(["x" * 100_000]),
    "bytes": lambda: b"ab",
    "nan": lambda: math.nan,
    "huge number": lambda: 10**5000,
    "complex": lambda: np.array([1j, 2j]),
    "one complex": lambda: 1.5 + 2j,
    "ragged": lambda: [[1], [1, 2]],
    "empty": tuple,
    "nested": lambda: functools.reduce(lambda inner, _: (inner,), range(1500), ()),
    "dict": lambda: {"correct": 3},
    "class": lambda: dict,
    "module": lambda: np,
    "data frame": lambda: pd.DataFrame({"a": ["b", None]}),
    "huge array": lambda: np.zeros((1000, 1000)),
    "endless iterator": itertools.count,
    "mock": MagicMock,
    "awkward": Awkward,
    "awkward in an array": lambda: np.fromiter([Awkward()], dtype=object),
    "raises awkwardly": lambda: raising(Awkward()),
    "raises at length": lambda: raising(ValueError("x" * 100_000)),
    "exits": lambda: raising(SystemExit(1)),
    "recurses": lambda: endless,
}


@pytest.mark.parametrize("make", ODD.values(), ids=ODD)
@pytest.mark.slow
def test_an_odd_answer_gets_a_short_verdict_and_never_an_exception(make):
    verdicts = [check("scaling.outside", make())]
    for name in SLOPE, VALIDATE:
        verdicts += [check(name, make()), check(name, lambda *_: make())]
    for verdict in verdicts:
        assert verdict.status == "incorrect"
        assert len(verdict._repr_html_()) < 5000


def test_the_stop_button_still_works():
    with pytest.raises(KeyboardInterrupt):
        check(SLOPE, raising(KeyboardInterrupt()))


def only_pass(sums):
    """To do."""
    pass


@pytest.mark.parametrize("answer", [raising(NotImplementedError()), only_pass, lambda sums: ..., ..., None])
def test_the_usual_placeholders_are_not_attempted(answer):
    assert check(SLOPE, answer).status == "not attempted"


def test_a_half_written_function_is_an_attempt():
    def half(sums):
        if len(sums) > 2:
            raise NotImplementedError("long arrays")
        return sigmoid_slope(sums)

    verdict = check(SLOPE, half)
    assert verdict.status == "incorrect"
    assert "NotImplementedError: long arrays" in verdict.message


@pytest.mark.parametrize(
    ("answer", "status"),
    [(1.5, "correct"), (np.float32(1.5), "correct"), (3 / 2, "correct"), (1.6, "incorrect")],
)
def test_a_prediction_is_judged_by_its_value(answer, status):
    assert check("scaling.outside", answer).status == status


@pytest.mark.parametrize("ask", [hint, solution, lambda name: check(name, 1)])
@pytest.mark.parametrize("name", ["scaling.minmax", "scalling.min_max", "min_max", " Scaling.Min_Max"])
def test_a_mistyped_name_suggests_the_near_one(ask, name):
    with pytest.raises(ValueError, match=r"Did you mean 'scaling\.min_max'"):
        ask(name)


def test_a_name_like_no_other_lists_them_and_swapped_arguments_are_explained():
    with pytest.raises(ValueError, match=r"Choose from .*iris\.validate"):
        hint("?")
    with pytest.raises(ValueError, match="comes first"):
        check(slope_in_a_loop, SLOPE)


def test_each_call_gives_a_stronger_hint_until_the_last():
    hints = find(MIN_MAX).hints
    hint(SLOPE), hint(MIN_MAX, 2)  # neither moves the count on
    heard = [hint(MIN_MAX).message.splitlines() for _ in range(len(hints) + 1)]
    assert [lines[0] for lines in heard] == [*hints, hints[-1]]
    assert "again" in heard[0][1]
    assert f'solution("{MIN_MAX}")' in heard[-1][1]
    with pytest.raises(ValueError, match="level must be a whole number"):
        hint(MIN_MAX, 0)


MARKUP = "</pre><img src=x> `a` & $b$"


def returns_markup(sums):
    return MARKUP


def markup_in_its_line(sums):
    return float("</pre><img src=x> `a` & $b$")


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("scaling.outside", MARKUP),
        (SLOPE, returns_markup),
        (SLOPE, markup_in_its_line),
        (SLOPE, raising(ValueError(MARKUP))),
    ],
)
def test_html_in_a_learners_values_stays_text(name, answer):
    tags, text, parser = set(), [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), text.append
    parser.feed(check(name, answer)._repr_html_())
    assert tags <= {"div", "strong", "p", "pre", "code"}
    assert MARKUP in "".join(text)
