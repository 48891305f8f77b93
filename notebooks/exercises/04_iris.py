"""Exercises for lesson 04."""

import numpy as np
from numpy import array

from nnlib.datasets import load_iris
from nnlib.exercises import Case, Challenge, Coding, Mistake, Prediction, worked
from nnlib.splits import split

backprop = worked("backprop.backprop")
forward = worked("backprop.forward")


def largest_of_abc(output):
    return "abc"[np.argmax(output)]


def yes_above_half(output):
    return "yes" if output[0] > 0.5 else "no"


def position_from_1(output):
    return int(np.argmax(output)) + 1


_OUTPUTS = array([[0.9, 0.1, 0.2], [0.3, 0.4, 0.1], [0.2, 0.7, 0.6], [0.1, 0.2, 0.8]])
_ROWS, _EPOCHS, _HIDDEN = "more than one row", "more than one epoch", "a hidden layer"


def _network(rng, sizes):
    weights = [rng.uniform(-3, 3, shape).round(2) for shape in zip(sizes, sizes[1:])]
    return weights, [np.zeros(size) for size in sizes[1:]]


def _training(seed, rows, sizes):
    """(inputs, expecteds, weights, biases), with the biases at 0."""
    rng = np.random.default_rng(seed)
    expecteds = np.eye(sizes[-1])[rng.integers(sizes[-1], size=rows)]
    return rng.uniform(0.1, 1, (rows, sizes[0])).round(1), expecteds, *_network(rng, sizes)


def _random_training(rng):
    problem = _training(rng, rng.integers(1, 4), rng.integers(2, 4, rng.integers(2, 5)))
    return *problem, rng.integers(2, 30) / 10, int(rng.integers(1, 3))


def _prediction(seed, rows, sizes):
    """(inputs, weights, biases, classes)."""
    rng = np.random.default_rng(seed)
    weights, _ = _network(rng, sizes)
    biases = [rng.uniform(-1, 1, size).round(2) for size in sizes[1:]]
    classes = rng.permutation(["ash", "elm", "fir", "oak"])[: sizes[-1]].tolist()
    return rng.uniform(-2, 2, (rows, sizes[0])).round(1), weights, biases, classes


def _random_outputs(rng, rows):
    """Rows of three outputs, no two of them equal."""
    return rng.choice(100, (rows, 3), replace=False) / 100


def _random_scoring(rng):
    rows = rng.integers(1, 7)
    return _random_outputs(rng, rows), rng.choice(["a", "b", "c"], rows), largest_of_abc


def train_by_row(inputs, expecteds, weights, biases, learning_rate, epochs):
    """inputs: (rows, inputs); expecteds: (rows, outputs). Return the new list of weights."""
    for _ in range(epochs):
        for row in range(len(inputs)):
            for_weights, for_biases = backprop(inputs[[row]], expecteds[[row]], weights, biases)
            weights = [table - learning_rate * slopes for table, slopes in zip(weights, for_weights)]
    return weights


def interpret_output(output):
    """output: (3,). Return the name of a species."""
    return ["setosa", "versicolor", "virginica"][np.argmax(output)]


def validate(outputs, expecteds, interpret_output):
    """outputs: (rows, outputs); expecteds: (rows,). Return (correct, total, percentage)."""
    correct = 0
    for output, expected in zip(outputs, expecteds):
        if interpret_output(output) == expected:
            correct += 1
    total = len(expecteds)
    return correct, total, correct / total


def predict(inputs, weights, biases, classes):
    """inputs: (rows, inputs), already scaled. Return one label per row."""
    sums, signals = forward(inputs, weights, biases)
    positions = signals[-1].argmax(axis=1)
    return np.array([classes[position] for position in positions])


EXERCISES = [
    Coding(
        name="iris.train_by_row",
        title="a step after every row",
        task="""
            In each epoch, go through the rows in the order in which they come. For each row, get its slopes
            from `backprop`, and move the weights one step against them before you look at the next row. The
            `biases` are all 0: hand them to `backprop`, and never change them. Return the last weights, and
            leave the ones that you were given as they are.
        """,
        solution=train_by_row,
        uses=["backprop.backprop"],
        cases=[
            Case(*_training(1, 1, [2, 2]), 0.5, 1, about=["one row", "one epoch"]),
            Case(*_training(2, 2, [2, 2]), 2.0, 1, about=[_ROWS, "one epoch"]),
            Case(*_training(3, 1, [2, 2, 2]), 1.5, 3, about=["one row", _EPOCHS, _HIDDEN]),
            Case(*_training(4, 3, [3, 4, 2]), 0.9, 2, about=[_ROWS, _EPOCHS, _HIDDEN]),
            Case(
                *_training(5, 4, [2, 3, 2, 3]),
                3.0,
                2,
                about=[_ROWS, _EPOCHS, _HIDDEN, "a second hidden layer"],
            ),
        ],
        random_case=_random_training,
        mistakes=[
            Mistake(
                "inputs[[row]], expecteds[[row]]",
                "inputs[row], expecteds[row]",
                "`backprop` was given a flat row, and it needs a table. `inputs[[row]]`, with two pairs of "
                "brackets, is a table of one row. The same goes for `expecteds`.",
            ),
            Mistake(
                "for_weights, for_biases = backprop",
                "for_weights = backprop",
                "You multiplied a list by a number, which works only for arrays. `backprop` returns two "
                "lists: take them apart with `for_weights, for_biases = backprop(...)`. Then step one layer "
                "at a time, with `zip(weights, for_weights)`.",
            ),
            Mistake(
                "inputs[[row]], expecteds[[row]]",
                "inputs, expecteds",
                "Every step uses the slopes of the whole table. Give `backprop` just the one row.",
            ),
            Mistake(
                "for row in range(len(inputs)):",
                "for row in [len(inputs) - 1]:",
                "Only the last row makes a step. Is the step inside the loop over the rows?",
            ),
            Mistake(
                "    return weights",
                "            biases = [b - learning_rate * slopes for b, slopes in zip(biases, for_biases)]"
                "\n    return weights",
                "Your biases are learning too. That is a good idea, but this recipe leaves them at 0.",
            ),
            Mistake(
                "range(epochs)",
                "range(1)",
                "Your function goes through the rows only once. It should do so `epochs` times.",
            ),
            Mistake(
                "for _ in range(epochs):\n        for row in range(len(inputs)):",
                "for row in range(len(inputs)):\n        for _ in range(epochs):",
                "The two loops have changed places, so one row gets all its steps before the next gets any. "
                "An epoch visits every row once: the loop over the epochs goes outside.",
            ),
            Mistake(
                " - learning_rate",
                " + learning_rate",
                "The sign is flipped, so the network walks uphill. Subtract the slopes.",
            ),
            Mistake(
                "return weights",
                "return weights, biases",
                "Return the list of weights alone. The biases have not changed.",
            ),
        ],
        hints=[
            "You need two loops, one inside the other: the epochs outside, and the rows inside.",
            "With `for row in range(len(inputs)):`, the row as a table is `inputs[[row]]`, and its expected "
            "outputs are `expecteds[[row]]`.",
            "In the inner loop, call `backprop` on that row, and replace `weights` just as your `train` did "
            "in lesson 03.",
        ],
        reasoning="Each row meets the network that the row before it left behind. So one epoch makes as many "
        "steps as there are rows, and the order of the rows affects the result.",
    ),
    Coding(
        name="iris.interpret_output",
        title="from outputs to a species",
        task="""
            `output` is one row of three outputs, for setosa, versicolor and virginica in that order. Return
            the name of the species with the largest output. Write the three names into your function, so
            that it also works in later lessons, where there is no `iris`.
        """,
        solution=interpret_output,
        cases=[
            Case(array([0.1, 0.8, 0.2]), about="the second output largest"),
            Case(array([0.9, 0.3, 0.0]), about=["the first output largest", "the third output smallest"]),
            Case(array([0.9, 0.05, 0.1]), about=["the first output largest", "the second output smallest"]),
            Case(array([0.02, 0.3, 0.4]), about=["the third output largest", "no output above one half"]),
            Case(
                array([0.6, 0.1, 0.7]),
                about=[
                    "the third output largest",
                    "the second output smallest",
                    "two outputs above one half",
                ],
            ),
            Case(array([0.1, 0.6, 0.7]), about=["the third output largest", "two outputs above one half"]),
            Case(
                array([0.2, 0.25, 0.1]),
                about=["the second output largest", "the third output smallest", "no output above one half"],
            ),
        ],
        random_case=lambda rng: (_random_outputs(rng, 1)[0],),
        mistakes=[
            Mistake(
                '["setosa", "versicolor", "virginica"][np.argmax(output)]',
                "np.argmax(output)",
                "That is the position of the largest output. Use it to pick a name from the list of species.",
            ),
            Mistake("argmax", "argmin", "That is the species with the smallest output. The largest wins."),
            Mistake(
                "np.argmax(output)",
                "np.argmax(np.greater(output, 0.5))",
                "You looked for an output above 0.5, but there may be none, or two. Take the largest.",
            ),
        ],
        hints=["`np.argmax(output)` is 0, 1 or 2.", "Use that position to pick from a list of the names."],
        reasoning="Only the order of the outputs matters. The names must be in the order that was given "
        "to `one_hot`, since that decided which neuron learned which species.",
    ),
    Coding(
        name="iris.validate",
        title="count the right answers",
        task="""
            `outputs` has a row for each example, and `expecteds` has each example's true label: here a name,
            not a one-hot row. Turn each row into a label with the function `interpret_output` that you are
            given, and count how many are right. Return that count, the number of examples, and their ratio.
            We call the ratio `percentage`, although it runs from 0 to 1.
        """,
        solution=validate,
        cases=[
            Case(_OUTPUTS, array(["a", "b", "c", "c"]), largest_of_abc, about=[_ROWS, "a wrong answer"]),
            Case(
                array([[0.8], [0.3], [0.6]]),
                array(["yes", "yes", "no"]),
                yes_above_half,
                about=[_ROWS, "a wrong answer", "one output"],
            ),
            Case(_OUTPUTS[:2], array([1, 2]), position_from_1, about=[_ROWS, "numbers as labels"]),
            Case(_OUTPUTS[:1], array(["c"]), largest_of_abc, about=["one row", "a wrong answer"]),
        ],
        random_case=_random_scoring,
        mistakes=[
            Mistake(
                "correct / total",
                "100 * correct / total",
                "That is per cent. Despite its name, `percentage` is a fraction from 0 to 1: 0.75, not 75.",
            ),
            Mistake("==", "!=", "You counted the wrong answers. Count those that equal their label."),
            Mistake(
                "correct / total",
                "correct // total",
                "`//` rounds down to a whole number. Divide with a single `/`.",
            ),
            Mistake(
                "interpret_output(output) ==",
                "np.argmax(output) ==",
                "Your labels never match. Compare `interpret_output(output)` with each label: a position "
                "from `argmax` is not a label.",
            ),
            Mistake(
                "interpret_output(output) ==",
                "interpret_output(outputs) ==",
                "You gave `interpret_output` the whole table. It reads one row at a time.",
            ),
            Mistake(
                "== expected",
                "== interpret_output(expected)",
                "Each of `expecteds` is a label already. Only the outputs need `interpret_output`.",
            ),
            Mistake(
                "correct, total, correct / total",
                "total, correct, correct / total",
                "The two counts have changed places. The order is correct, total, percentage.",
            ),
            Mistake(
                "correct, total, correct / total",
                "correct / total",
                "Return the two counts as well. 9 of 10 and 900 of 1,000 are very different evidence.",
            ),
        ],
        hints=[
            "`for output, expected in zip(outputs, expecteds):` gives each row with its label.",
            "Add 1 to a counter whenever `interpret_output(output) == expected`.",
            "End with `return correct, total, correct / total`.",
        ],
        reasoning="Since `interpret_output` is handed in, the same function serves any classes. It only "
        "counts: no weight changes, so the test rows teach the network nothing.",
    ),
    Coding(
        name="iris.predict",
        title="a label for every row",
        task="""
            Run the network on `inputs` with `forward`, and return the label that it gives to each row, as a
            list or an array. `classes` lists the labels in the order of the output neurons. It may be any
            list, so do not count on three irises.
        """,
        solution=predict,
        uses=["backprop.forward"],
        cases=[
            Case(*_prediction(1, 1, [2, 2]), about="one row"),
            Case(*_prediction(2, 3, [2, 3]), about=_ROWS),
            Case(*_prediction(3, 3, [2, 3, 3]), about=[_ROWS, _HIDDEN]),
            Case(*_prediction(4, 6, [3, 4, 4]), about=[_ROWS, _HIDDEN, "four classes"]),
            Case(*_prediction(5, 5, [2, 3, 3, 2]), about=[_ROWS, _HIDDEN, "a second hidden layer"]),
        ],
        random_case=lambda rng: _prediction(rng, rng.integers(1, 7), rng.integers(2, 5, rng.integers(2, 5))),
        mistakes=[
            Mistake(
                "np.array([classes[position] for position in positions])",
                "positions",
                "Those are the positions of the largest outputs. Use each to pick a label from `classes`.",
            ),
            Mistake(
                "np.array([classes[position] for position in positions])",
                "classes[positions]",
                "`classes` is a list, and only an array can pick several entries at once. Loop over the "
                "positions, or make it an array first with `np.array(classes)`.",
            ),
            Mistake(
                "axis=1",
                "axis=0",
                "You looked for the largest number in each column. An example is a row, so use `axis=1`.",
            ),
            Mistake("argmax", "argmin", "Those are the classes with the smallest outputs. The largest wins."),
            Mistake(
                "signals[-1]",
                "signals[1]",
                "That is what the first layer says. The network's answer is the last of the signals.",
            ),
            Mistake(
                "classes[position]",
                "sorted(classes)[position]",
                "You read the outputs with the classes in sorted order. Keep the order of `classes`.",
            ),
        ],
        hints=[
            "`forward` returns the sums and the signals. The last signal has a row of outputs for each row.",
            "`signals[-1].argmax(axis=1)` gives the position of the largest output in each row.",
            "`[classes[position] for position in positions]` turns the positions into labels.",
        ],
        reasoning="Predicting is the forward pass and nothing more. It needs no expected outputs, so it "
        "works on examples whose labels nobody knows, which is what a classifier is for.",
    ),
    Prediction(
        name="iris.unshuffled",
        title="what is in the test?",
        task="""
            The file has 50 setosa, then 50 versicolor, then 50 virginica. We do not shuffle, and keep the
            last 10 rows for the test. A lazy classifier answers "virginica" to everything. How many of the
            10 does it get right?
        """,
        answer=lambda: int((split(load_iris(), 10, shuffle=False)[1].labels == "virginica").sum()),
        mistakes={
            3: "That is what to expect of shuffled rows, of which a third are virginica. These are sorted.",
            0: "Look again at which species comes last in the file.",
        },
        hints=["Which species are rows 141 to 150?", "The last 50 rows are all virginica."],
        reasoning="All ten test rows are virginica, so a classifier that has learned nothing gets full "
        "marks. Such a test cannot tell a good classifier from a useless one.",
    ),
    Challenge(
        name="iris.challenge",
        solution="""
            def train_with_biases(inputs, expecteds, weights, biases, learning_rate, epochs):
                for _ in range(epochs):
                    for row in range(len(inputs)):
                        for_weights, for_biases = backprop(inputs[[row]], expecteds[[row]], weights, biases)
                        weights = [old - learning_rate * slopes for old, slopes in zip(weights, for_weights)]
                        biases = [old - learning_rate * slopes for old, slopes in zip(biases, for_biases)]
                return weights, biases


            scores = []
            for seed in range(10):
                some, others = nnlib.split(iris, test_size=10, seed=seed)
                inputs, other_inputs = min_max(some.inputs, others.inputs)
                wanted = one_hot(some.labels, iris.classes)
                learned = train_with_biases(inputs, wanted, *starting_network([4, 6, 3], seed), 0.3, 20)
                scores.append(int((predict(other_inputs, *learned, iris.classes) == others.labels).sum()))
            print(scores, "which makes", sum(scores), "of 100")

            my_answer = sum(scores)
        """,
        answer=89,
        reasoning="One more line lets the biases learn, and the ten tests together go from 79 right answers "
        "to 89. A single seed could not have shown that, since for half of them the score does not change. "
        "Lesson 07 measures the gain over many more runs.",
    ),
]
