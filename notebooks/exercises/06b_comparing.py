"""Exercises for lesson 06b."""

import numpy as np
from numpy import array

import nnlib
from nnlib.exercises import Case, Challenge, Coding, Mistake, Prediction


def _random_folds(rng):
    count = int(rng.integers(2, 6))
    return int(rng.integers(count, 15)), count, int(rng.integers(count))


def fold_rows(rows, count, fold):
    """Return (train_positions, test_positions)."""
    positions = np.arange(rows)
    tested = positions % count == fold
    return positions[~tested], positions[tested]  # ~ swaps True and False


def paired(old, new):
    """old and new: (runs,). Return (mean_gain, wins, losses)."""
    gains = new - old
    return gains.mean(), (gains > 0).sum(), (gains < 0).sum()


EXERCISES = [
    Coding(
        name="accuracy.folds",
        title="deal the folds",
        task="""
            `rows` is how many rows there are. Deal their positions 0, 1, 2, ... into `count` folds, like
            cards: position 0 goes to fold 0, position 1 to fold 1, and so on round the table. Return the
            training positions and the test positions, each in rising order, when fold number `fold` is the
            test. `np.arange(rows)` lists the positions, and `%` gives a remainder.
        """,
        solution=fold_rows,
        cases=[
            Case(6, 3, 0, about="the first fold"),
            Case(7, 3, 0, about=["the first fold", "folds of unequal size"]),
            Case(10, 4, 1, about=["a later fold", "folds of unequal size"]),
            Case(11, 5, 4, about=["a later fold", "folds of unequal size"]),
            Case(4, 4, 2, about=["a later fold", "one row in each fold"]),
        ],
        random_case=_random_folds,
        mistakes=[
            Mistake(
                "positions[~tested], positions[tested]",
                "positions[tested], positions[~tested]",
                "You train on the one fold and test on all the others. It is the other way round.",
            ),
            Mistake(
                "positions[~tested]",
                "positions",
                "The test rows are among the training rows too, so the test would reward learning by heart.",
            ),
            Mistake(
                "positions % count == fold",
                "positions // (rows // count) == fold",
                "You cut the rows into blocks. In a table sorted by class, one block can hold a whole class, "
                "which is then never trained on. Deal them out in turn, with `%`.",
            ),
            Mistake(
                "np.arange(rows)",
                "np.arange(rows // count * count)",
                "The rows left over after the last full round have gone missing. Folds may differ by a row.",
            ),
        ],
        hints=[
            "With 3 folds, fold 1 gets the positions 1, 4, 7, ... What do they leave when divided by 3?",
            "The test positions are those where `positions % count == fold`; `!=` gives the rest.",
        ],
        reasoning="Each position has exactly one remainder, so it is tested exactly once, and never by a "
        "network that trained on it.",
    ),
    Coding(
        name="accuracy.paired",
        title="paired differences",
        task="""
            `old` and `new` hold the accuracies of two recipes, and the same position in each belongs to the
            same split. Return the mean gain of the new recipe, the number of splits on which it wins, and
            the number on which it loses. A tie is neither.
        """,
        solution=paired,
        cases=[
            Case(array([0.9, 0.5, 0.7, 0.6]), array([0.8, 1.0, 0.7, 0.9]), about=["a tie", "a loss"]),
            Case(
                array([0.25, 1.0, 0.5, 0.75, 0.5]),
                array([0.5, 0.25, 0.5, 0.5, 0.25]),
                about=["a tie", "a loss"],
            ),
            Case(array([0.6, 0.8, 1.0]), array([0.7, 0.9, 1.0]), about="a tie"),
            Case(array([0.6, 0.8, 0.5]), array([0.7, 0.4, 0.75]), about="a loss"),
        ],
        random_case=lambda rng: tuple(rng.integers(4, 9, (2, rng.integers(1, 9))) / 8),
        mistakes=[
            Mistake(
                "new - old",
                "old - new",
                "That is the gain of the old recipe over the new one. Subtract the other way round.",
            ),
            Mistake("gains > 0", "gains >= 0", "You counted ties as wins. A win needs a gain above 0."),
            Mistake(
                "(gains < 0).sum()",
                "(gains <= 0).sum()",
                "You counted ties as losses. Not every run that is not won is lost.",
            ),
            Mistake(
                "new - old",
                "new - old.mean()",
                "You compared each new run with the mean of the old ones, which brings back the luck of the "
                "split. Compare it with the old run on the same split.",
            ),
        ],
        hints=[
            "Subtract first, split by split. All three answers come from that one array.",
            "With `gains = new - old`, the wins are `(gains > 0).sum()`.",
        ],
        reasoning="A hard split drags both recipes down, and subtracting on each split cancels what they "
        "share. What is left is the effect of the change, and the luck that they do not share.",
    ),
    Prediction(
        name="comparing.p_value",
        title="five to nil",
        task="""
            On another test, two networks differ on five rows, and A is right on all five. If they were
            equally good, what would be the chance of a result so uneven, for either side? Give a number from
            0 to 1.
        """,
        answer=lambda: nnlib.compare([1] * 5, [1] * 5, [0] * 5).p_value,
        tolerance=2e-3,
        mistakes={
            1 / 32: "That is the chance that all five go to A. All five to B would be just as uneven.",
            0.5: "That is the chance for one row. All five must fall the same way.",
            0: "It is unlikely, but five tosses of a coin do sometimes all fall the same way.",
        },
        hints=[
            "Five tosses of a coin can fall in 2 × 2 × 2 × 2 × 2 ways.",
            "In how many of those 32 are all five alike?",
        ],
        reasoning="Two of the 32 ways are all alike, which is one in sixteen. So even five to nil is "
        "not rare enough to count as evidence.",
    ),
    Challenge(
        name="comparing.challenge",
        solution="""
            my_answer = 0
            for seed in range(20):
                train, test = nnlib.split(wine, test_size=90, seed=seed)
                scale = nnlib.MinMaxScaler().fit(train.inputs).transform
                said = []
                for start in 0, 1:
                    network = nnlib.Network([13, 7, 3], 0.9, seed=start)
                    network.train(scale(train.inputs), nnlib.one_hot(train.labels, wine.classes), epochs=5)
                    said.append(np.array(wine.classes)[network.outputs(scale(test.inputs)).argmax(axis=1)])
                my_answer += nnlib.compare(test.labels, *said).p_value < 0.05
            print(my_answer, "of 20 pairs differ")
        """,
        answer=13,
        reasoning="Were the two networks equally good, about one pair in twenty at most would differ. "
        "Far more do, and `compare` is right about them: one starting point really did give the better "
        "network. It says nothing about recipes, since both came from the same one.",
    ),
]
