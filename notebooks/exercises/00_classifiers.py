"""Exercises for lesson 00."""

import numpy as np
from numpy import array

from nnlib.exercises import Coding, Mistake, Prediction

EXERCISES = [
    Coding(
        name="classifiers.rules",
        title="rules for animals",
        task="""
            Write rules, with `if` and `return`, that give the right class for every animal in the table.
            Each argument is `True` or `False`. Return `"mammal"`, `"bird"`, `"fish"`, `"reptile"` or
            `"amphibian"`.
        """,
        solution='''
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
        ''',
        cases=[
            (True, False, False, False),
            (False, True, False, False),
            (False, False, True, True),
            (False, False, False, True),
            (False, False, True, False),
            (False, False, False, False),
            (True, False, True, False),
        ],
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
        solution='''
            def nearest_centre(point, centres):
                """point: (features,); centres: (centres, features). Return a position."""
                differences = centres - point
                distances = np.sqrt((differences**2).sum(axis=1))
                return distances.argmin()
        ''',
        cases=[
            (array([4.0, 4]), array([[0.0, 0], [9, 9], [5, 6]])),
            (array([0.0, 0]), array([[0.0, 5], [3, 3], [-6, 6]])),
            (array([1.0, 1, 1]), array([[1.0, 2, 1], [-7, 0, 4]])),
            (array([2.0]), array([[9.0], [-1], [7], [2.5]])),
            (array([1.0, 2]), array([[9.0, 1], [5, -2], [-8, -7], [2, 3], [1, 7]])),
        ],
        mistakes=[
            Mistake(
                "distances.argmin()",
                "distances.min()",
                "That is how far away the nearest centre is. Return which one it is: `argmin`, not `min`.",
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
]
