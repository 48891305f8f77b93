"""Exercises for lesson 06."""

from numpy import array, ptp

import nnlib
from nnlib.accuracy import Accuracy
from nnlib.exercises import Case, Challenge, Coding, Mistake, Prediction


def _rows_to_halve() -> int:
    widths = {rows: ptp(Accuracy.of(rows * 9 // 10, rows).interval()) for rows in range(100, 1100, 100)}
    return min(rows for rows, width in widths.items() if width <= widths[100] / 2)


def _random_tests(rng):
    total, truth = int(rng.integers(5, 60)), rng.integers(5, 96) / 100
    return rng.binomial(total, rng.uniform(truth**2, truth**0.5, rng.integers(1, 7))), total, truth


def _random_labels(rng):
    names = rng.permutation(["a", "b", "c"])
    counts = rng.choice(range(1, 7), 3, replace=False)  # all different, so there is no tie
    return rng.permutation(names.repeat(counts)), rng.choice(names, rng.integers(1, 9))


def coverage(counts, total, truth):
    """counts: (tests,). Return a share, from 0 to 1."""
    held = 0
    for count in counts:
        low, high = nnlib.Accuracy.of(count, total).interval()
        held += low <= truth <= high
    return held / len(counts)


def always_guess(train_labels, test_labels):
    """Return an accuracy, from 0 to 1."""
    guess = max(set(train_labels), key=list(train_labels).count)
    return (test_labels == guess).mean()


EXERCISES = [
    Coding(
        name="accuracy.coverage",
        title="how often is the interval right?",
        task="""
            One network has sat many tests of `total` rows each, and `counts` says how many rows it got right
            in each. `truth` is its true accuracy. Return the share of the tests whose interval holds the
            truth. `nnlib.Accuracy.of(count, total).interval()` gives `(low, high)`, and both ends count as
            inside.
        """,
        solution=coverage,
        cases=[
            Case(
                array([9, 2, 10, 5]),
                10,
                0.65,
                about=["an interval above the truth", "an interval below the truth"],
            ),
            Case(
                array([80, 95, 60, 78, 83]),
                100,
                0.8,
                about=["an interval above the truth", "an interval below the truth"],
            ),
            Case(array([0, 20, 1]), 20, 0.1, about="an interval above the truth"),
            Case(array([3, 18]), 20, 0.9, about="an interval below the truth"),
            Case([9, 5, 7], 10, 0.9, about=["an interval below the truth", "counts in a list"]),
            Case(array([27]), 28, 0.9, about="one test"),
            Case(array([10, 9]), 10, 1.0, about="a truth at the very end of an interval"),
            Case(array([0, 1]), 10, 0.0, about="a truth at the very end of an interval"),
        ],
        random_case=_random_tests,
        mistakes=[
            Mistake(
                "low <= truth <= high",
                "low <= count / total <= high",
                "Every test counted as a hit. An interval always holds its own test's score, so ask whether "
                "`truth` is above the low end and also below the high end.",
            ),
            Mistake(
                "low <= truth <= high",
                "low <= truth",
                "You checked only the low end. An interval also misses when all of it lies below the truth.",
            ),
            Mistake(
                "low <= truth <= high",
                "truth <= high",
                "You checked only the high end. An interval also misses when all of it lies above the truth.",
            ),
            Mistake(
                "held / len(counts)",
                "held / total",
                "`total` is the number of rows in one test. Divide by the number of tests, `len(counts)`.",
            ),
            Mistake("held / len(counts)", "held", "That is a count of tests. Divide it by `len(counts)`."),
        ],
        hints=[
            "Each count has an interval of its own. The truth is the same for all of them.",
            "Loop over `counts`, count the times that `low <= truth <= high`, and divide by `len(counts)`.",
        ],
        reasoning="The truth stands still, and the interval moves from test to test. Coverage is how often "
        "the moving interval catches it.",
    ),
    Prediction(
        name="accuracy.rows_needed",
        title="twice as sharp",
        task="""
            A score of 90 of 100 has an interval about 12 points wide. You want one half as wide. If the score
            stays at nine in ten, how many test rows does that take, to the nearest hundred?
        """,
        answer=_rows_to_halve,
        mistakes={
            200: "Twice the rows is the natural guess, but that interval is still over 8 points wide.",
            300: "Nearer, but that interval is still almost 7 points wide.",
            1000: "That is more than you need: its interval is under 4 points wide.",
        },
        hints=[
            "Guess first. Then try some counts in `nnlib.Accuracy.of(180, 200).interval()`.",
            "The width falls with the square root of the number of rows.",
        ],
        reasoning="The width falls with the square root of the number of rows, so half the width takes four "
        "times the rows.",
    ),
    Coding(
        name="accuracy.baseline",
        title="always guess",
        task="""
            Find the most common of the **training** labels, and return the accuracy that you get on the
            test labels by always answering with it. There are no ties. `list(labels).count(name)` counts
            one label.
        """,
        solution=always_guess,
        cases=[
            Case(
                array(["a", "b", "b"]),
                array(["a", "a", "a", "b"]),
                about="another label commonest in the test",
            ),
            Case(
                array([2, 1, 1, 3, 1]),
                array([1, 2, 2, 2, 3, 3]),
                about=["labels that are numbers", "another label commonest in the test"],
            ),
            Case(
                array(["ok", "ok", "ok", "bad"]),
                array(["ok", "ok", "bad", "ok", "ok"]),
                about="the same label commonest in both",
            ),
            Case(array(["x", "y", "y"]), array(["x"]), about="a guess that is never right"),
        ],
        random_case=_random_labels,
        mistakes=[
            Mistake(
                "max(set(train_labels), key=list(train_labels).count)",
                "max(set(test_labels), key=list(test_labels).count)",
                "You took the guess from the test labels. Even this classifier must learn from the training "
                "rows alone.",
            ),
            Mistake(
                "max(set(train_labels), key=list(train_labels).count)",
                "max(train_labels)",
                "That is the label that comes last in order, not the most common one. Count each label.",
            ),
            Mistake(
                "test_labels == guess",
                "train_labels == guess",
                "That is the accuracy on the training rows. Mark the guess against `test_labels`.",
            ),
            Mistake(
                "(test_labels == guess).mean()",
                "1 / len(set(train_labels))",
                "That is the accuracy of picking a class at random. Always naming the most common class "
                "can do far better.",
            ),
            Mistake(".mean()", ".sum()", "That is the count. Divide it by the number of test rows."),
        ],
        hints=[
            "There are two steps: learn the guess from one list, and mark it against the other.",
            "Loop over `set(train_labels)`, count each label, and keep the one with the highest count.",
        ],
        reasoning="This classifier never looks at a feature. Whatever it scores can be had for nothing, so "
        "a real classifier has earned only what it adds to that.",
    ),
    Challenge(
        name="accuracy.challenge",
        solution="""
            for test_size in 5, 10, 30, 75, 120:
                tried = nnlib.repeat(iris, **iris_recipe, test_size=test_size, runs=200, seed=0)
                widths = [np.ptp(nnlib.Accuracy.of(count, test_size).interval()) for count in tried.correct]
                held = coverage(tried.correct, test_size, tried.mean)
                print(f"{test_size:3} test rows: mean {tried.mean:.0%}, spread {tried.spread:.0%},", end=" ")
                print(f"intervals {np.mean(widths):.0%} wide, {held:.0%} of them hold the mean")
        """,
        reasoning="More test rows make each interval narrower, but they leave fewer rows to learn from, so "
        "the recipe's mean falls. The spread does not shrink as the intervals do, because a larger "
        "test cannot remove the luck of training. A sharp interval describes its own network well, "
        "and so it often misses the mean of the recipe. The share that hold it falls as far as 75 "
        "test rows, and recovers only in part at 120.",
    ),
]
