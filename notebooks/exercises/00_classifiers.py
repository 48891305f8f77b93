"""Exercises for lesson 00."""

import numpy as np
from numpy import array

from nnlib.exercises import Case, Challenge, Coding, Mistake, Prediction

_ANIMALS = [
    Case(True, False, False, False, about="fur"),
    Case(False, True, False, False, about="feathers"),
    Case(False, False, True, True, about=["scales", "gills"]),
    Case(False, False, False, True, about="gills"),
    Case(False, False, True, False, about="scales"),
    Case(False, False, False, False, about="none of the four features"),
    Case(True, False, True, False, about=["fur", "scales"]),
]


def _random_point_and_centres(rng):
    features = rng.integers(1, 5)
    return rng.uniform(-9, 9, features).round(2), rng.uniform(-9, 9, (rng.integers(2, 7), features)).round(2)


def classify_animal(fur, feathers, scales, gills):
    """Return the name of the class."""
    if fur:
        return "mammal"
    if feathers:
        return "bird"
    if gills:
        return "fish"
    if scales:
        return "reptile"
    return "amphibian"


def nearest_centre(point, centres):
    """point: (features,); centres: (centres, features). Return a position."""
    differences = centres - point
    distances = np.sqrt((differences**2).sum(axis=1))
    return distances.argmin()


EXERCISES = [
    Coding(
        name="classifiers.rules",
        title="rules for animals",
        task="""
            Write rules, with `if` and `return`, that give the right class for every animal in the table.
            Each argument is `True` or `False`. Return `"mammal"`, `"bird"`, `"fish"`, `"reptile"` or
            `"amphibian"`.
        """,
        solution=classify_animal,
        cases=_ANIMALS,
        # The task speaks only of the animals in the table, so no other mix of features may be asked about.
        random_case=lambda rng: _ANIMALS[rng.integers(len(_ANIMALS))],
        mistakes=[
            Mistake(
                "if gills:",
                "if gills and not scales:",
                "A salmon has scales, and so your rule for reptiles catches it. The first rule that fits "
                "wins: ask about gills before scales.",
            ),
            Mistake(
                "if gills:",
                "if gills and scales:",
                "A catfish has no scales. Among these animals, gills alone make a fish.",
            ),
            Mistake(
                "if fur:",
                "if fur and not scales:",
                "A pangolin has scales as well as fur, and it is a mammal. Ask about fur first.",
            ),
            Mistake(
                'return "amphibian"',
                "return None",
                "A frog has none of the four features, so no rule fits and the function gives back `None`. "
                "End with a `return` for whatever is left.",
            ),
        ],
        hints=[
            'Find a feature that only one class has. The first rule could be `if fur: return "mammal"`.',
            "Three classes have scales, so deal with the mammals and the fish before you ask about scales.",
            "Ask about fur, feathers, gills and scales, in that order. What is left is an amphibian.",
        ],
        reasoning="The first rule that fits wins, so their order matters. Scales make a reptile only once "
        "the pangolin and the salmon have been dealt with.",
    ),
    Prediction(
        name="classifiers.shape",
        title="predict a shape",
        task="""
            A table has shape `(150, 4)`. What is the shape of `table.max(axis=1)`? Write it as numpy
            would: `(2, 3)` for a table, or `(5,)` for a flat row of five numbers.
        """,
        answer=lambda: np.zeros((150, 4)).max(axis=1).shape,
        mistakes={
            (4,): "That is `axis=0`, which has a result for each column. The axis that you name disappears.",
            (150, 1): "The right count, but the named axis disappears altogether: the result is flat.",
            (150, 4): "`max` boils several numbers down to one, so one of the two axes must disappear.",
            150: "The right count. A shape is a tuple, and a tuple of one needs a comma: `(5,)`.",
        },
        hints=[
            "Axes are counted from 0, so axis 1 is the one of length 4.",
            "Cross the 4 out of `(150, 4)`.",
        ],
        reasoning="Axis 1, of length 4, disappears. That leaves the largest number of each of the 150 rows.",
    ),
    Coding(
        name="classifiers.nearest_centre",
        title="the nearest centre",
        task="""
            `point` is one flower, with any number of features. `centres` has a row for each centre. Return
            the position (0, 1, 2, ...) of the centre that is nearest to the point in a straight line.
            `numbers.argmin()` gives the position of the smallest number in an array.
        """,
        solution=nearest_centre,
        cases=[
            Case(array([4.0, 4]), array([[0.0, 0], [9, 9], [5, 6]]), about="two features"),
            Case(array([0.0, 0]), array([[0.0, 5], [3, 3], [-6, 6]]), about="two features"),
            Case(
                array([0.0, 0]), array([[0.8, 0.1], [0.2, 0.1]]), about=["two features", "distances below 1"]
            ),
            Case(array([1.0, 1, 1]), array([[1.0, 2, 1], [-7, 0, 4]]), about="three features"),
            Case(array([1.0, 1, 1]), array([[1.0, 1, 6], [2, 3, 1]]), about="three features"),
            Case(
                array([2.0]),
                array([[9.0], [-1], [7], [2.5]]),
                about=["one feature", "more than three centres"],
            ),
            Case(
                array([1.0, 2]),
                array([[9.0, 1], [5, -2], [-8, -7], [2, 3], [1, 7]]),
                about=["two features", "more than three centres"],
            ),
        ],
        random_case=_random_point_and_centres,
        mistakes=[
            Mistake(
                "distances.argmin()",
                "distances.min()",
                "That is how far away the nearest centre is. Return which one it is: `argmin`, not `min`.",
            ),
            Mistake(
                "distances.argmin()",
                "list(distances).argmin()",
                "`argmin` belongs to arrays, and a list does not have it. `np.array(distances)` makes an "
                "array from a list.",
            ),
            Mistake(
                "argmin", "argmax", "That is the farthest centre. The nearest has the smallest distance."
            ),
            Mistake(
                "axis=1",
                "axis=0",
                "You added down the columns, which gives a number for each feature. A distance belongs to "
                "a centre, which is a row: use `axis=1`.",
            ),
            Mistake(
                "np.sqrt((differences**2).sum(axis=1))",
                "differences.sum(axis=1)",
                "Negative differences count as near, and cancel positive ones. Square them before you add.",
            ),
            Mistake(
                "(differences**2).sum(axis=1)",
                "differences.sum(axis=1) ** 2",
                "A positive and a negative difference can cancel. Square each one before you add them.",
            ),
            Mistake(
                "sum(axis=1)",
                "sum()",
                "You added everything into one number. Each centre needs its own distance: use `axis=1`.",
            ),
            Mistake(
                "np.sqrt((differences**2).sum(axis=1))",
                "abs(differences).sum(axis=1)",
                "That is the distance along a grid of streets. For a straight line, add up the squares.",
            ),
        ],
        hints=[
            "`centres - point` takes the point from every row, by broadcasting.",
            "Square the differences, and add along each row with `.sum(axis=1)`. Then use `.argmin()`.",
        ],
        reasoning="Broadcasting gives a row of differences for each centre, and `axis=1` turns each row "
        "into one distance. The square root could go: it never changes which is smallest.",
    ),
    Challenge(
        name="classifiers.challenge",
        solution="""
            def by_neighbour(row, known):
                return known.labels[nearest_centre(row, known.inputs)]


            for name, data in [("training", train), ("test", test)]:
                answers = np.array([by_neighbour(row, train) for row in data.inputs])
                print(f"{name} rows: {(answers == data.labels).sum()} of {len(data)}")

            plots.regions(
                lambda points: [by_neighbour(point, iris) for point in points],
                iris,
                title="The nearest neighbour bends its boundary round single flowers",
                alt="Three regions. The border between versicolor and virginica is jagged.",
            )

            my_answer = (answers == test.labels).sum()
        """,
        answer=29,
        reasoning="Every training flower is treated as a centre. Each is its own nearest neighbour, so the "
        "score on the training rows is perfect and tells us nothing, as with learning by heart. Unlike "
        "learning by heart, it also has good answers for new flowers. Its boundary is jagged where the two "
        "species meet, because a single odd flower claims the ground around it.",
    ),
]
