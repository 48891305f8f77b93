"""Exercises for lesson 05."""

from numpy import array

from nnlib.datasets import Dataset, load_wine
from nnlib.exercises import Coding, Mistake, Prediction
from nnlib.network import Network
from nnlib.scaling import MinMaxScaler


def _layers() -> list[int]:
    wine = load_wine()
    return [len(wine.feature_names), 7, len(wine.classes)]


_SMALL = Dataset([[1, 200], [2, 900], [4, 300], [3, 700]], ["b", "a", "b", "c"])
_OTHER = Dataset([[5, 0.1, 30], [7, 0.4, 10], [9, 0.2, 90]], [2, 1, 1])
_SCALER = MinMaxScaler().fit([[10, 200], [15, 1200]])
_NETWORK = Network([2, 3], 0.3, seed=0, bias=True)
_NETWORK.weights, _NETWORK.biases = [array([[4.0, 0, 0], [0, 4, 0]])], [array([-2.0, -2, 0])]

EXERCISES = [
    Prediction(
        name="wine.layers",
        title="the layers",
        task="""
            The book gives its wine network one hidden layer, of 7 neurons. The data decides the rest. What
            is the list of layer sizes? For iris it was `[4, 6, 3]`.
        """,
        answer=_layers,
        mistakes={
            (13, 7, 1): "One-hot rows need an output for each class.",
            (178, 7, 3): "The network sees one wine at a time, so it has an input for each feature.",
            (4, 7, 3): "An iris had 4 features. How many has a wine?",
            (14, 7, 3): "The label is what the network must find out, so it is not among the inputs.",
        },
        hints=["The list is: inputs, hidden neurons, outputs.", "An input a feature, and an output a class."],
        reasoning="13 features need 13 inputs, and 3 classes need 3 outputs. Only the 7 is a choice.",
    ),
    Coding(
        name="wine.prepare",
        title="prepare the rows",
        task="""
            `train` and `test` are `Dataset`s, each with `.inputs`, `.labels` and `.classes`. Return the three
            arrays that the network needs: the min-max scaled training inputs, their one-hot rows, and the
            scaled test inputs. Use `nnlib`.
        """,
        solution='''
            def prepare(train, test):
                """Return (train_inputs, train_expecteds, test_inputs)."""
                scaler = nnlib.MinMaxScaler().fit(train.inputs)
                expecteds = nnlib.one_hot(train.labels, train.classes)
                return scaler.transform(train.inputs), expecteds, scaler.transform(test.inputs)
        ''',
        cases=[
            (_SMALL.rows([0, 1]), _SMALL.rows([2, 3])),
            (_SMALL.rows([3, 2, 1]), _SMALL.rows([0])),
            (_OTHER.rows([0, 1]), _OTHER.rows([2])),
        ],
        mistakes=[
            Mistake(
                "scaler.transform(test.inputs)",
                "scaler.fit(test.inputs).transform(test.inputs)",
                "You fitted a scaler again, on the test rows. Fit once, on the training rows, and use that "
                "scaler for both.",
            ),
            Mistake(
                "scaler.transform(test.inputs)",
                "test.inputs",
                "The test inputs are not scaled. The network must be tested in the units that it learned in.",
            ),
            Mistake(
                "nnlib.one_hot(train.labels, train.classes)",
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
            "You need `nnlib.MinMaxScaler` and `nnlib.one_hot`, as in lesson 04.",
            "`scaler = nnlib.MinMaxScaler().fit(train.inputs)`, and then `scaler.transform` twice.",
        ],
        reasoning="One scaler, fitted on the training rows, serves both sets. The test labels need no "
        "encoding, because `validate` compares labels with labels.",
    ),
    Coding(
        name="wine.confusion",
        title="a confusion matrix",
        task="""
            Return a table of counts, with a row for each **true** class and a column for each **predicted**
            class, both in the order of the list `classes`.
        """,
        solution='''
            def confusion_matrix(labels, predicted, classes):
                """labels and predicted: (rows,). Return (classes, classes)."""
                counts = np.zeros((len(classes), len(classes)), dtype=int)
                for label, answer in zip(labels, predicted):
                    counts[classes.index(label), classes.index(answer)] += 1
                return counts
        ''',
        cases=[
            (array(["a", "a", "a", "b"]), array(["a", "b", "b", "b"]), ["a", "b"]),
            (array(["z", "x", "x", "z", "z"]), array(["x", "x", "x", "z", "y"]), ["z", "y", "x"]),
            (array([1, 2, 2]), array([3, 2, 2]), [1, 2, 3]),
        ],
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
        solution='''
            def classify_one(measurements, scaler, network, classes):
                """measurements: (features,), unscaled. scaler and network are trained. Return a label."""
                scaled = scaler.transform(measurements)
                return classes[network.outputs(scaled).argmax()]
        ''',
        mend=True,
        cases=[
            (array(row), _SCALER, _NETWORK, ["a", "b", "c"])
            for row in ([14.0, 300], [14.5, 700], [11.0, 1100], [11.0, 300])
        ],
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
]
