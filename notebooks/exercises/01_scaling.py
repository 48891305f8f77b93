"""Exercises for lesson 01."""

import numpy as np
from numpy import array

from nnlib.exercises import Case, Challenge, Coding, Mistake, Prediction
from nnlib.scaling import MinMaxScaler

_COLUMNS, _OUTSIDE = "more than one column", "a test value outside the training range"
_VARIED = [
    Case(array([[1.0, 100], [2, 300], [3, 500]]), array([[2.0, 200], [5, 400]]), about=[_COLUMNS, _OUTSIDE]),
    Case(
        array([[-4.0, 0.5], [6, 0.1]]),
        array([[0.0, 0.2], [-9, 0.9], [1, 0.3]]),
        about=[_COLUMNS, _OUTSIDE, "negative values", "a range below 1"],
    ),
    Case(
        array([[3.0, 20, -1], [9, 10, -2], [6, 70, -8], [4, 30, -3]]),
        array([[12.0, 5, -4], [5, 40, 0]]),
        about=[_COLUMNS, _OUTSIDE, "negative values"],
    ),
    Case(array([[2.0], [10], [4]]), array([[3.0], [8]]), about="one column"),
    Case(array([[10], [15], [30]]), array([[20], [11]]), about=["one column", "an array of integers"]),
]
_CONSTANT = Case(
    array([[7.0, 1], [7, 3]]), array([[7.0, 2], [9, 4]]), about=[_COLUMNS, _OUTSIDE, "a constant column"]
)
_ONE_ROW = Case(array([[2.0], [10], [4]]), array([[12.0]]), about=["one column", _OUTSIDE, "one test row"])
_REFIT = (
    "The test rows were scaled by numbers of their own, so the same measurement means one thing in training "
    "and another in the test. Measure the training rows once, and use that for both."
)
_WHOLE_TABLE = "You measured the whole table at once, but each column needs its own numbers. Add `axis=0`."


def _random_tables(rng, constant_share=0.0):
    rows, columns = rng.integers(2, 6), rng.integers(1, 4)
    units = 10.0 ** rng.integers(-2, 2, columns)
    train = rng.choice(np.arange(-20, 40), (rows, columns), replace=False) * units
    train = np.where(rng.random(columns) < constant_share, train[0], train)
    return train, rng.integers(-30, 50, (rng.integers(1, 4), columns)) * units


def _random_labels(rng):
    classes = rng.permutation(["ash", "elm", "fir", "oak", "yew"])[: rng.integers(2, 6)].tolist()
    return rng.choice(classes, rng.integers(1, 7)), classes


def min_max(train, test):
    """Return (scaled_train, scaled_test)."""
    low = train.min(axis=0)
    span = train.max(axis=0) - low
    span = np.where(span == 0, 1, span)
    return (train - low) / span, (test - low) / span


def standardise(train, test):
    """Return (scaled_train, scaled_test), in standard deviations from the mean."""
    mean, deviation = train.mean(axis=0), train.std(axis=0)
    scaled_train = (train - mean) / deviation
    scaled_test = (test - mean) / deviation
    return scaled_train, scaled_test


def one_hot(labels, classes):
    """labels: (rows,); classes: a list. Return (rows, classes)."""
    table = np.zeros((len(labels), len(classes)))
    for row, label in enumerate(labels):
        table[row, classes.index(label)] = 1
    return table


EXERCISES = [
    Coding(
        name="scaling.min_max",
        title="min-max scaling",
        task="""
            `train` and `test` are arrays of shape (rows, features). Return both, scaled column by column
            with the lowest value and the range of the **training** rows. Where a training column is
            constant, take its range to be 1, for the test rows too. Leave the arrays that you were given as
            they are. To return two things, put a comma between them: `return first, second`.
        """,
        solution=min_max,
        cases=[*_VARIED, _CONSTANT, _ONE_ROW],
        random_case=lambda rng: _random_tables(rng, constant_share=0.25),
        mistakes=[
            Mistake("(axis=0)", "()", _WHOLE_TABLE, places=2),
            Mistake("(test - low) / span", "(test - test.min(0)) / np.ptp(test, 0)", _REFIT),
            Mistake(
                "low = train.min(axis=0)\n    span = train.max(axis=0) - low",
                "low = np.vstack([train, test]).min(0)\n    span = np.vstack([train, test]).max(0) - low",
                "The test rows helped to set the lowest value and the range. They stand for rows that you "
                "have not met yet, so measure the training rows alone.",
            ),
            Mistake(
                "np.where(span == 0, 1, span)",
                "span",
                "A constant column has a range of 0, and dividing by 0 gives `nan` (not a number) or `inf`. "
                "Put 1 in place of each range that is 0.",
            ),
            Mistake(
                "(test - low) / span",
                "np.where(np.ptp(train, 0) == 0, 0, (test - low) / span)",
                "In a constant column, you set the test values to 0 too. Only those equal to the training "
                "value become 0: subtract it, and divide by a range of 1.",
            ),
            Mistake(
                "train.max(axis=0) - low",
                "train.max(axis=0)",
                "You divided by the highest value. Divide by the range: the highest minus the lowest.",
            ),
            Mistake(
                "(test - low) / span",
                "np.clip((test - low) / span, 0, 1)",
                "You forced the test values to lie between 0 and 1. A test row may lie outside the training "
                "range, and its scaled value should say so.",
            ),
        ],
        hints=[
            "You need two numbers for each column, both from `train`: its lowest value and its range.",
            "`train.min(axis=0)` has one number per column, and `train - low` takes it from every row.",
            "`np.where(span == 0, 1, span)` mends constant columns. Then use `(rows - low) / span` twice.",
        ],
        reasoning="Subtracting the lowest value moves a column to start at 0, and dividing by the range "
        "makes it end at 1. The test rows get the same two numbers, so a measurement means the same in both.",
    ),
    Prediction(
        name="scaling.outside",
        title="a row outside the range",
        task="""
            In the training rows, a column runs from 10 to 20. A test row has 25 there. What number does
            min-max scaling turn it into?
        """,
        answer=lambda: MinMaxScaler().fit([[10], [20]]).transform([25]).item(),
        mistakes={
            1: "That would need the scaler to know of the 25, or to cut it off. It does neither.",
            1.25: "That is 25 / 20. Subtract the lowest value first, and divide by the range.",
            2.5: "That is 25 / 10. Subtract the lowest value before you divide by the range.",
            0.75: "That is 15 / 20. Divide by the range, not by the highest value.",
        },
        hints=["The scaler knows two numbers only: the lowest value, 10, and the range.", "(25 - 10) / 10."],
        reasoning="(25 - 10) / (20 - 10) = 1.5. Only the training rows are sure to lie between 0 and 1.",
    ),
    Coding(
        name="scaling.standardise",
        title="mend the standardiser",
        task="""
            This function runs without complaint, and its results look well scaled. It has one fault, which
            would spoil every test. Find it and mend it. No column here is constant.
        """,
        solution=standardise,
        mend=True,
        cases=_VARIED,
        random_case=_random_tables,
        mistakes=[
            Mistake("(test - mean) / deviation", "(test - test.mean(axis=0)) / test.std(axis=0)", _REFIT),
            Mistake(
                "(test - mean) / deviation",
                "(test - mean) / test.std(axis=0)",
                "Half mended: the mean now comes from the training rows, but the deviation does not.",
            ),
            Mistake(
                "(test - mean) / deviation",
                "(test - test.mean(axis=0)) / deviation",
                "Half mended: the deviation now comes from the training rows, but the mean does not.",
            ),
            Mistake("(axis=0)", "()", _WHOLE_TABLE, places=2),
        ],
        hints=[
            "Suppose that every test wine were very strong. Would the scaled test rows show it?",
            "Nothing may be measured on `test`. You already have `mean` and `deviation`.",
        ],
        reasoning="Scaled by their own mean, any test rows look average, however unusual they are. Whatever "
        "is learned is learned from the training rows, and then applied unchanged.",
    ),
    Coding(
        name="scaling.one_hot",
        title="one-hot rows",
        task="""
            Return a table with a row for each label and a column for each class, in the order of `classes`.
            A row has 1 in the column of its label, and 0 elsewhere. `classes.index(label)` gives a label's
            position in the list.
        """,
        solution=one_hot,
        cases=[
            Case(
                array(["red", "white", "red", "rosé"]),
                ["white", "red", "rosé"],
                about="a label that occurs twice",
            ),
            Case(array([3, 1]), [3, 2, 1], about=["numbers as labels", "a class that does not occur"]),
            Case(array(["b", "b", "c", "a"]), ["c", "b", "a"], about="a label that occurs twice"),
            Case(array(["cat"]), ["dog", "cat"], about=["one label", "a class that does not occur"]),
        ],
        random_case=_random_labels,
        mistakes=[
            Mistake(
                "np.zeros((len(labels), len(classes)))",
                "np.zeros(len(labels), len(classes))",
                "`np.zeros` takes the whole shape as one argument, so it needs two pairs of brackets: "
                "`np.zeros((rows, columns))`.",
            ),
            Mistake(
                "classes.index(label)",
                "sorted(classes).index(label)",
                "Your columns are in sorted order. Keep the order of `classes`: it is the key for decoding.",
            ),
            Mistake(
                "return table",
                "return table.argmax(axis=1)",
                "That is the position of each class. Turn each position into a row of 0s with a single 1.",
            ),
            Mistake(
                "return table",
                "return table.T",
                "You have a column for each label. The table needs a row for each label.",
            ),
        ],
        hints=[
            "Start from a table of zeros, `np.zeros((rows, columns))`, and set one number in each row.",
            "`classes.index(label)` is the column; `for row, label in enumerate(labels)` counts the rows.",
        ],
        reasoning="The list of classes fixes which column stands for which class. The same list must be "
        "used later to read the answers.",
    ),
    Challenge(
        name="scaling.challenge",
        solution="""
            for count in 0, 10, 50, 200:
                rng = np.random.default_rng(0)
                noisy_train = np.hstack([train.inputs, 0.001 * rng.random((len(train), count))])
                noisy_test = np.hstack([test.inputs, 0.001 * rng.random((len(test), count))])
                unscaled = count_right(noisy_train, noisy_test)
                scaled = count_right(*min_max(noisy_train, noisy_test))
                print(f"{count:3} columns of noise: {unscaled} unscaled, {scaled} scaled")

            my_answer = "scaled" if scaled > unscaled else "unscaled"
        """,
        answer="unscaled",
        reasoning="Unscaled, the noise is too small to change a single answer. Scaling stretches each column "
        "of noise to the same range as a real measurement, and with enough of them the scaled classifier "
        "does worse than the unscaled one. Scaling removes the accident of units, but it cannot tell which "
        "features are worth listening to. For that we need weights that are learned.",
    ),
]
