"""Exercises for lesson 05."""

import numpy as np
from numpy import array

from nnlib.datasets import Dataset, load_wine
from nnlib.exercises import Case, Challenge, Coding, Mistake, Prediction, worked
from nnlib.network import Network
from nnlib.scaling import MinMaxScaler

min_max = worked("scaling.min_max")
one_hot = worked("scaling.one_hot")


def _layers():
    wine = load_wine()
    return [len(wine.feature_names), 7, len(wine.classes)]


_SMALL = Dataset([[1, 200], [2, 900], [4, 300], [3, 700]], ["b", "a", "b", "c"])
_OTHER = Dataset([[5, 0.1, 30], [7, 0.4, 10], [9, 0.2, 90]], [2, 1, 1])
_SCALER = MinMaxScaler().fit([[10, 200], [15, 1200]])
_NETWORK = Network([2, 3], 0.3, seed=0, bias=True)
_NETWORK.weights, _NETWORK.biases = [array([[4.0, 0, 0], [0, 4, 0]])], [array([-2.0, -2, 0])]


def _random_classes(rng):
    return rng.permutation(["ash", "elm", "fir", "oak"])[: rng.integers(2, 5)].tolist()


def _random_split(rng):
    rows, classes = rng.integers(4, 8), _random_classes(rng)
    inputs = rng.choice(90, (rows, rng.integers(1, 4)), replace=False)
    data = Dataset(inputs, rng.choice(classes, rows), classes=classes)
    return data.rows(np.arange(2, rows)), data.rows([0, 1])


def _random_answers(rng):
    classes = _random_classes(rng)
    return *rng.choice(classes, (2, rng.integers(1, 9))), classes


def _random_wine(rng):
    return rng.uniform([10, 200], [15, 1200]).round(2), _SCALER, _NETWORK, rng.permutation([*"abc"]).tolist()


def prepare(train, test):
    """Return (train_inputs, train_expecteds, test_inputs)."""
    train_inputs, test_inputs = min_max(train.inputs, test.inputs)
    expecteds = one_hot(train.labels, train.classes)
    return train_inputs, expecteds, test_inputs


def confusion_matrix(labels, predicted, classes):
    """labels and predicted: (rows,). Return (classes, classes)."""
    counts = np.zeros((len(classes), len(classes)), dtype=int)
    for label, answer in zip(labels, predicted):
        counts[classes.index(label), classes.index(answer)] += 1
    return counts


def classify_one(measurements, scaler, network, classes):
    """measurements: (features,), unscaled. scaler and network are trained. Return a label."""
    scaled = scaler.transform(measurements)
    return classes[network.outputs(scaled).argmax()]


EXERCISES = [
    Prediction(
        name="wine.layers",
        title="the layers",
        task="""
            Our wine network has one hidden layer, of 7 neurons, and the data decides the rest. What
            is the list of layer sizes? For iris it was `[4, 6, 3]`.
        """,
        answer=_layers,
        mistakes={
            (13, 7, 1): "One-hot rows need an output for each class.",
            (178, 7, 3): "The network sees one wine at a time, so it has an input for each feature.",
            (4, 7, 3): "An iris had 4 features. How many has a wine?",
            (14, 7, 3): "The label is what the network must find out, so it is not among the inputs.",
        },
        hints=[
            "The list is: inputs, hidden neurons, outputs.",
            "There is one input per feature, and one output per class.",
        ],
        reasoning="13 features need 13 inputs, and 3 classes need 3 outputs. Only the 7 is a choice.",
    ),
    Coding(
        name="wine.prepare",
        title="prepare the rows",
        task="""
            `train` and `test` are `Dataset`s, each with `.inputs`, `.labels` and `.classes`. Return the three
            arrays that the network needs: the min-max scaled training inputs, their one-hot rows, and the
            scaled test inputs. `min_max` and `one_hot` are ready to use.
        """,
        solution=prepare,
        uses=["scaling.min_max", "scaling.one_hot"],
        cases=[
            Case(_SMALL.rows([0, 1]), _SMALL.rows([2, 3]), about="a class that no training row has"),
            Case(_SMALL.rows([3, 2, 1]), _SMALL.rows([0]), about="one test row"),
            Case(_OTHER.rows([0, 1]), _OTHER.rows([2]), about=["one test row", "numbers as labels"]),
        ],
        random_case=_random_split,
        mistakes=[
            Mistake(
                "return train_inputs, expecteds, test_inputs",
                "return train_inputs, expecteds, min_max(test.inputs, test.inputs)[0]",
                "The test rows were scaled by their own lowest and highest values. Measure the training rows "
                "once, and use those numbers for both.",
            ),
            Mistake(
                "return train_inputs, expecteds, test_inputs",
                "return train_inputs, expecteds, test.inputs",
                "The test inputs are not scaled. The network must be tested in the units that it learned in.",
            ),
            Mistake(
                "min_max(train.inputs, test.inputs)",
                "min_max(train, test)",
                "`min_max` takes arrays, and here `train` and `test` are `Dataset`s. Give it their "
                "`.inputs`.",
            ),
            Mistake(
                "one_hot(train.labels, train.classes)",
                "train.labels",
                "Those are the labels themselves. The network needs them as one-hot rows.",
            ),
            Mistake(
                "train.classes)",
                "sorted(set(train.labels)))",
                "You took the classes from the labels that happen to occur, so a missing class lost its "
                "column. Use `train.classes`.",
            ),
        ],
        hints=[
            "Scale the inputs and encode the training labels, as in lesson 04.",
            "`min_max(train.inputs, test.inputs)` returns both scaled tables, and "
            "`one_hot(train.labels, train.classes)` the one-hot rows.",
        ],
        reasoning="The numbers measured on the training rows scale both sets. The test labels need no "
        "encoding, because a test compares labels with labels. `min_max` and `one_hot` are the exercises of "
        "lesson 01. If your notebook does not have them, run `from nnlib.exercises import use` and then "
        '`min_max, one_hot = use("scaling.min_max", "scaling.one_hot")`.',
    ),
    Coding(
        name="wine.confusion",
        title="a confusion matrix",
        task="""
            Return a table of counts, with a row for each **true** class and a column for each **predicted**
            class, both in the order of the list `classes`.
        """,
        solution=confusion_matrix,
        cases=[
            Case(array(["a", "a", "a", "b"]), array(["a", "b", "b", "b"]), ["a", "b"], about="two classes"),
            Case(
                array(["z", "x", "x", "z", "z"]),
                array(["x", "x", "x", "z", "y"]),
                ["z", "y", "x"],
                about=["three classes", "classes that are not in sorted order"],
            ),
            Case(array([1, 2, 2]), array([3, 2, 2]), [1, 2, 3], about=["three classes", "numbers as labels"]),
        ],
        random_case=_random_answers,
        mistakes=[
            Mistake(
                "return counts",
                "return counts.T",
                "Your rows are the predictions. Put the true class first: `counts[true, predicted]`.",
            ),
            Mistake("+= 1", "= 1", "No count goes above 1. Add to it with `+= 1`; `= 1` starts it again."),
            Mistake(
                "+= 1",
                "+= label == answer",
                "You counted only the right answers. Count the wrong ones too: they lie off the diagonal.",
            ),
        ],
        hints=[
            "Start with a square table of zeros. Each wine adds 1 to exactly one place in it.",
            "The place is row `classes.index(label)`, column `classes.index(answer)`.",
        ],
        reasoning="Every example is counted once, so a row adds up to the size of its class, and the "
        "diagonal to the number of right answers.",
    ),
    Coding(
        name="wine.new_wine",
        title="mend the wine taster",
        task="""
            This function should name the class of one new wine, given as raw measurements. It gives the same
            answer for every wine. Find out why, and mend it.
        """,
        solution=classify_one,
        mend=True,
        cases=[
            Case(array(row), _SCALER, _NETWORK, ["a", "b", "c"], about=f"a wine of class {label}")
            for row, label in [
                ([14.0, 300], "a"),
                ([14.5, 700], "a"),
                ([11.0, 1100], "b"),
                ([11.0, 300], "c"),
            ]
        ],
        random_case=_random_wine,
        mistakes=[
            Mistake(
                "scaler.transform(measurements)",
                "nnlib.MinMaxScaler().fit([measurements]).transform(measurements)",
                "A scaler fitted on one wine sees only constant columns, and turns every wine into zeros. "
                "Use the scaler that you are given, as it is.",
            ),
            Mistake(
                "scaler.transform(measurements)",
                "measurements",
                "The network now gets raw measurements, but it learned from scaled ones. Use the scaler.",
            ),
        ],
        hints=[
            "Print `scaled`. What are the lowest and the highest value of a column with one row?",
            "One of the arguments is never used.",
        ],
        reasoning="The network understands only the units that it was trained in. The fitted scaler is "
        "part of the classifier, and must be kept with it.",
    ),
    Challenge(
        name="wine.challenge",
        solution="""
            def score(count, epochs):
                inputs, wanted, other_inputs = prepare(train.rows(np.arange(count)), test)
                learned = train_by_row(inputs, wanted, start_weights, biases, 0.9, epochs)
                return count_right(other_inputs, test.labels, learned)


            for count in 15, 30, 75, 150:
                same_epochs, same_steps = score(count, 5), score(count, 750 // count)
                print(f"{count:3} wines: {same_epochs} in 5 epochs, {same_steps} in 750 steps")

            my_answer = int(score(15, 50).split()[0])
        """,
        answer=24,
        reasoning="With five epochs, a few wines look hopeless. But fewer rows also mean fewer steps, so "
        "that experiment changes two things at once. Given the same 750 steps, even 15 wines take the "
        "network most of the way. All this is one split and one start, so a difference of a wine or two "
        "means little.",
    ),
]
