"""Exercises for lesson 04."""

from typing import Any

import numpy as np
from numpy import array

from nnlib.datasets import load_iris
from nnlib.exercises import Coding, Mistake, Prediction
from nnlib.splits import split


def largest_of_abc(output: Any) -> str:
    return "abc"[np.argmax(output)]


def yes_above_half(output: Any) -> str:
    return "yes" if output[0] > 0.5 else "no"


def position_from_1(output: Any) -> int:
    return int(np.argmax(output)) + 1


_OUTPUTS = array([[0.9, 0.1, 0.2], [0.3, 0.4, 0.1], [0.2, 0.7, 0.6], [0.1, 0.2, 0.8]])

EXERCISES = [
    Coding(
        name="iris.interpret_output",
        title="from outputs to a species",
        task="""
            `output` is one row of three outputs, for setosa, versicolor and virginica in that order. Return
            the name of the species with the largest output.
        """,
        solution='''
            def interpret_output(output):
                """output: (3,). Return the name of a species."""
                return ["setosa", "versicolor", "virginica"][np.argmax(output)]
        ''',
        cases=[
            (array([0.1, 0.8, 0.2]),),
            (array([0.9, 0.3, 0.0]),),
            (array([0.02, 0.3, 0.4]),),
            (array([0.1, 0.6, 0.7]),),
            (array([0.2, 0.25, 0.1]),),
        ],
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
            The book calls the ratio `percentage`, although it runs from 0 to 1.
        """,
        solution='''
            def validate(outputs, expecteds, interpret_output):
                """outputs: (rows, outputs); expecteds: a label a row. Return (correct, total, percentage)."""
                correct = 0
                for output, expected in zip(outputs, expecteds):
                    if interpret_output(output) == expected:
                        correct += 1
                total = len(expecteds)
                return correct, total, correct / total
        ''',
        cases=[
            (_OUTPUTS, array(["a", "b", "c", "c"]), largest_of_abc),
            (array([[0.8], [0.3], [0.6]]), array(["yes", "yes", "no"]), yes_above_half),
            (_OUTPUTS[:2], array([1, 2]), position_from_1),
            (_OUTPUTS[:1], array(["c"]), largest_of_abc),
        ],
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
]
