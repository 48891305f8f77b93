"""Exercises for lesson 07."""

import numpy as np
from numpy import arange, array, mean

from nnlib.exercises import Case, Challenge, Coding, Mistake, Prediction


def _random_three_ways(rng):
    sizes = rng.integers(1, 5, 3).tolist()
    return rng.permutation(sum(sizes)), sizes[1], sizes[2]


def _random_scores(rng):
    settings = rng.integers(2, 7)
    return tuple(rng.choice(arange(50, 100), settings, replace=False) / 100 for _ in range(2))


def split_three_ways(rows, validation_size, test_size):
    """Return (train, validation, test)."""
    second_cut = len(rows) - test_size
    first_cut = second_cut - validation_size
    return rows[:first_cut], rows[first_cut:second_cut], rows[second_cut:]


def best_epoch(scores):
    """scores: (runs, epochs). Return a number of epochs."""
    return scores.mean(axis=0).argmax() + 1


def choose_and_report(validation_scores, test_scores):
    """Each has one score per setting. Return (position of the choice, score to report)."""
    choice = np.argmax(validation_scores)
    return choice, test_scores[choice]


EXERCISES = [
    Coding(
        name="tuning.three_way",
        title="a three-way split",
        task="""
            `rows` is an array that has been shuffled already. Cut it in three, keeping its order: the last
            `test_size` rows are the test rows, the `validation_size` rows before them are the validation
            rows, and the rest are for training. Both sizes are at least 1.
        """,
        solution=split_three_ways,
        cases=[
            Case(array([4, 0, 5, 2, 6, 1, 3]), 2, 1, about="parts of different sizes"),
            Case(arange(10)[::-1], 4, 3, about="parts of different sizes"),
            Case(arange(12).reshape(6, 2), 1, 2, about=["parts of different sizes", "a table"]),
            Case(array([7, 9, 8]), 1, 1, about="parts of one size"),
        ],
        random_case=_random_three_ways,
        mistakes=[
            Mistake(
                "rows[:first_cut]",
                "rows[:second_cut]",
                "The validation rows are among the training rows too, so they would favour whichever "
                "setting learns by heart. End the training rows where the validation rows begin.",
            ),
            Mistake(
                "rows[first_cut:second_cut]",
                "rows[first_cut:]",
                "Your validation rows run on into the test rows, which would then help to choose the "
                "settings. End them where the test rows begin.",
            ),
            Mistake(
                "second_cut - validation_size",
                "len(rows) - validation_size",
                "You counted both parts from the end of the table. The validation rows are counted back "
                "from where the test rows begin.",
            ),
        ],
        hints=[
            "Three parts need two cuts. Work out their positions, starting from the end.",
            "The test rows begin at `len(rows) - test_size`. `rows[a:b]` runs from a to just before b.",
        ],
        reasoning="Each part begins exactly where the one before it ends, so every row has one job only.",
    ),
    Coding(
        name="tuning.best_epoch",
        title="when to stop",
        task="""
            `scores` holds validation accuracies, with a row for each run and a column for each epoch. Return
            the number of epochs after which the **mean** over the runs is highest. The first column is the
            score after 1 epoch. Of equals, take the earliest.
        """,
        solution=best_epoch,
        cases=[
            Case(array([[0.5, 1.0, 0.75, 0.5], [0.25, 0.25, 0.75, 0.5]]), about="more than one run"),
            Case(
                array([[0.75, 0.5, 1.0], [0.75, 0.5, 0.25], [0.75, 0.5, 0.25], [0.75, 1.0, 0.75]]),
                about=["more than one run", "the first epoch being the best"],
            ),
            Case(array([[0.25, 0.75, 0.5, 0.75, 0.5]]), about=["one run", "a tie"]),
            Case(
                array([[1.0, 0.5, 0.5, 0.5, 0.75], [0.0, 0.25, 0.5, 0.75, 0.75]]),
                about=["more than one run", "the last epoch being the best"],
            ),
        ],
        # Eighths add up exactly, so a tie is a tie however the mean is worked out.
        random_case=lambda rng: (rng.integers(0, 9, rng.integers(1, 6, 2)) / 8,),
        mistakes=[
            Mistake(
                " + 1", "", "That is the position of the column. Position 0 holds the score after 1 epoch."
            ),
            Mistake(
                "mean(axis=0)",
                "max(axis=0)",
                "You found the single best score of any run, which is partly luck. Take the mean over the "
                "runs first.",
            ),
            Mistake(
                "axis=0",
                "axis=1",
                "You averaged over the epochs, and found the best run. The axis that you name disappears, "
                "and it is the runs that should.",
            ),
            Mistake(".argmax() + 1", ".max()", "That is the best score. `argmax` says where it is."),
        ],
        hints=[
            "First boil the table down to one number for each epoch.",
            "`scores.mean(axis=0).argmax()` is a position, and positions start at 0.",
        ],
        reasoning="One run's curve jumps about, and its highest point is partly luck. The mean of many runs "
        "shows where training stops helping.",
    ),
    Prediction(
        name="tuning.fresh_noise",
        title="the winner meets new rows",
        task="""
            We train a network with the winning settings on this table. Then we make ten thousand new rows
            in the same way, half of them heads and half tails. What accuracy do you expect on those? Give a
            number from 0 to 1, to one decimal place.
        """,
        # Whatever the network says about a row, one of the two equally likely labels agrees with it.
        answer=lambda: mean([label == "heads" for label in ("heads", "tails")]),
        tolerance=0.01,
        mistakes={
            0.6: "That is about what it scored when it was picked. What could it know about a new row?",
            0.4: "Good luck is not paid back with bad luck. The new rows know nothing of the old ones.",
            0: "To be wrong every time, it would have to know every label.",
            50: "Right, but that is per cent. Give a fraction.",
        },
        hints=[
            "Look at how `noise` makes its labels. Do they depend on the features?",
            "Whatever the network answers, what is the chance that the label agrees?",
        ],
        reasoning="The labels have nothing to do with the features, so any answer is right half of the time. "
        "All that the winner had above one half was luck, and luck does not carry over to new rows.",
    ),
    Coding(
        name="tuning.choose",
        title="mend the report",
        task="""
            A colleague has scored every setting on the validation rows and, against advice, on the test rows
            too. This function should choose a setting and report how it will do on new rows. Its reports
            keep turning out too hopeful. Mend it.
        """,
        solution=choose_and_report,
        mend=True,
        cases=[
            Case(
                array([0.7, 0.9, 0.8]),
                array([0.85, 0.8, 0.75]),
                about="another setting best on the test rows",
            ),
            Case(
                array([0.62, 0.5, 0.44, 0.56]),
                array([0.48, 0.52, 0.6, 0.58]),
                about="another setting best on the test rows",
            ),
            Case(
                array([0.9, 0.92, 0.95]),
                array([0.91, 0.99, 0.97]),
                about="another setting best on the test rows",
            ),
            Case(array([0.6, 0.8]), array([0.5, 0.7]), about="the same setting best on both"),
        ],
        random_case=_random_scores,
        mistakes=[
            Mistake(
                "np.argmax(validation_scores)",
                "np.argmax(test_scores)",
                "The test rows make the choice, so the score reported is the luckiest of many. Choose on "
                "the validation rows.",
            ),
            Mistake(
                "test_scores[choice]",
                "validation_scores[choice]",
                "The choice is right now, but you report the very score that won it, luck included. Report "
                "the test score of that setting.",
            ),
            Mistake(
                "test_scores[choice]",
                "np.max(test_scores)",
                "The choice is right now, but you still report the highest test score, which may belong to "
                "another setting.",
            ),
            Mistake(
                "np.argmax(validation_scores)",
                "np.argmax(np.add(validation_scores, test_scores))",
                "The test rows still have a vote in the choice. They must have none.",
            ),
        ],
        hints=[
            "One of the two arguments is never used.",
            "One set of rows makes the choice, and the other says how good that choice is.",
        ],
        reasoning="A score that wins a contest has usually had some luck. The test score of the winner took "
        "no part in the contest, so it is as free to be unlucky as lucky.",
    ),
    Challenge(
        name="tuning.challenge",
        solution="""
            def winners_mean(count, grid):
                best_scores = []
                for seed in range(20):
                    tried = nnlib.sweep(noise(seed, count), grid, **fixed, folds=5, seed=0)
                    best_scores.append(tried.means.max())
                return np.mean(best_scores)


            grids = {
                "2 settings": {"learning_rate": [0.3, 1], "epochs": [10]},
                "20 nearly alike": {"learning_rate": list(np.linspace(0.99, 1.01, 20)), "epochs": [10]},
                "20 very different": {"learning_rate": [0.1, 0.3, 1, 3], "epochs": [1, 2, 3, 5, 10]},
            }
            for name, grid in grids.items():
                means = [f"{count} rows: {winners_mean(count, grid):.0%} " for count in (20, 50, 200)]
                print(f"{name:18}", *means)
        """,
        reasoning="Only the search of very different settings finds much false skill. It finds most on the "
        "smallest table, where a score has most room for luck, and some is left even with 200 rows. The "
        "other two searches stay within a few points of one half at every size, and twenty tables are "
        "too few to show a trend in them. Settings that are nearly alike give nearly the same answers, "
        "so they share one piece of luck, and twenty of them are hardly more of a search than one.",
    ),
]
