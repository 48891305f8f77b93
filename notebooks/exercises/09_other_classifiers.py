"""Exercises for lesson 09."""

from typing import Any, Self

import numpy as np
from numpy import array

import nnlib
from nnlib.datasets import Dataset, load_wine
from nnlib.exercises import Case, Challenge, Coding, Mistake, Prediction
from nnlib.splits import split


class _NearestRow:
    """A model that scikit-learn's own tools accept. Importing a real one would slow the first check."""

    def __repr__(self) -> str:
        return "a classifier that copies the label of the nearest training row"

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {}

    def set_params(self) -> Self:
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn.neighbors import KNeighborsClassifier

        return KNeighborsClassifier().__sklearn_tags__()

    def fit(self, X: Any, y: Any) -> Self:
        self.inputs_, self.labels_, self.classes_ = np.array(X), np.array(y), np.unique(y)
        return self

    def predict(self, X: Any) -> Any:
        return self.labels_[((np.asarray(X)[:, None] - self.inputs_) ** 2).sum(axis=2).argmin(axis=1)]

    def score(self, X: Any, y: Any) -> float:
        return float((self.predict(X) == y).mean())


def _contest(labels: str, deals: int) -> tuple[_NearestRow, Dataset, int]:
    return _NearestRow(), Dataset(np.arange(len(labels))[:, None] ** 1.5, list(labels)), deals


def _random_contest(rng):
    return _contest("".join(rng.permutation(list("ab" * rng.integers(5, 8)))), int(rng.integers(1, 3)))


def _random_stump(rng):
    values = rng.permutation([0.0, 9, *rng.integers(0, 10, rng.integers(1, 7))])  # never all alike
    return values, rng.choice(list("abc"), len(values))


def _random_evidence(rng):
    counts = rng.integers(1, 10, rng.integers(2, 5))
    return counts / counts.sum(), rng.integers(1, 20, (len(counts), rng.integers(1, 5))) / 10


def _tree_in_other_units() -> str:
    from sklearn.tree import DecisionTreeClassifier

    train, test = split(load_wine(), test_size=50, seed=0)
    scores = []
    for factor in 1, 1000:
        units = np.where(array(train.feature_names) == "hue", factor, 1)
        tree = DecisionTreeClassifier(random_state=0).fit(train.inputs * units, train.labels)
        scores.append(tree.score(test.inputs * units, test.labels))
    return "same" if scores[0] == scores[1] else "better" if scores[1] > scores[0] else "worse"


def best_stump(values, labels):
    """values: (rows,); labels: (rows,). Return (threshold, rows right)."""
    distinct = np.unique(values)
    best, most = None, 0
    for threshold in (distinct[:-1] + distinct[1:]) / 2:
        sides = labels[values <= threshold], labels[values > threshold]
        right = sum(np.unique(side, return_counts=True)[1].max() for side in sides)
        if right > most:
            best, most = threshold, right
    return best, most


def naive_bayes(shares, heights):
    """shares: (classes,); heights: (classes, features). Return (classes,)."""
    support = shares * heights.prod(axis=1)
    return support / support.sum()


def fold_scores(model, data, deals):
    """Return (5 * deals,) accuracies. Every model is given the same folds."""
    scores = []
    for seed in range(deals):
        for fold in nnlib.folds(data, 5, seed=seed):
            train, test = fold
            model.fit(train.inputs, train.labels)
            scores.append(model.score(test.inputs, test.labels))
    return np.array(scores)


EXERCISES = [
    Coding(
        name="other_classifiers.best_stump",
        title="the best single question",
        task="""
            `values` is one feature, in no particular order, and `labels` has the class of each row. Try
            every threshold that lies halfway between two neighbouring, different values. Each side of a
            threshold answers with its own commonest label. Return the threshold that gets the most rows
            right, and how many that is. If several tie, return the lowest.
        """,
        solution=best_stump,
        cases=[
            Case(array([1.0, 2, 4, 8]), array(list("aabb")), about="values in rising order"),
            Case(array([1.0, 2]), array(list("ab")), about=["values in rising order", "only two rows"]),
            Case(array([9.0, 1, 5, 3, 6]), array(list("ababa")), about="values out of order"),
            Case(
                array([1.0, 2, 3, 4, 5, 6]),
                array(list("aabbcc")),
                about=["values in rising order", "three classes", "thresholds that tie"],
            ),
            Case(
                array([2.0, 7, 2, 0, 2, 8, 3]),
                array(list("abbaabb")),
                about=["values out of order", "a repeated value"],
            ),
            Case(
                array([-1.0, -6, 4, -3, 0, 10]),
                array(list("cacbcb")),
                about=["values out of order", "three classes"],
            ),
        ],
        random_case=_random_stump,
        mistakes=[
            Mistake(
                "(distinct[:-1] + distinct[1:]) / 2",
                "distinct[:-1]",
                "Your threshold sits on a training value, so a new row just above it falls on the far side. "
                "Put it halfway to the next value.",
            ),
            Mistake(
                "np.unique(values)",
                "values",
                "You took neighbours in the order of the rows. Sort the values first: `np.unique` sorts "
                "them and drops the repeats.",
            ),
            Mistake(
                "right > most",
                "right >= most",
                "Of several equally good thresholds, you kept the highest. Replace the best so far only "
                "when the new one is strictly better.",
            ),
            Mistake(
                "return best, most",
                "return best, most / len(labels)",
                "The threshold is right. Return the number of rows that it gets right, not their share.",
            ),
            Mistake(
                "return best, most",
                "return best, len(labels) - most",
                "The threshold is right, but you counted the rows that it gets wrong.",
            ),
        ],
        hints=[
            "Loop over the thresholds, and remember the best so far. `np.unique(values)` is sorted.",
            "`labels[values <= threshold]` is one side. It gets as many right as its commonest label has.",
            "`np.unique(side, return_counts=True)[1].max()` is that number. Add it up over the two sides.",
        ],
        reasoning="Between two neighbouring values, every threshold divides the rows in the same way, so a "
        "short list covers all that can happen. No slope and no learning rate are needed.",
    ),
    Prediction(
        name="other_classifiers.units",
        title="a tree, in other units",
        task="""
            We multiply the wines' hue by 1,000, in the training rows and the test rows alike, and grow the
            tree again without any scaling. Is its test accuracy `"better"`, `"worse"` or the `"same"`?
        """,
        answer=_tree_in_other_units,
        needs=["sklearn"],
        mistakes={
            "worse": "Large numbers drown out small ones where features are added up, as in a distance or a "
            "neuron. Does a tree ever add two features?",
            "better": "A tree does not favour a feature for its large numbers. It only asks how well a "
            "threshold divides the classes.",
        },
        hints=[
            "Each question looks at one feature alone.",
            "Which wines have a hue of at most 0.9? Which have, in the new units, at most 900?",
        ],
        reasoning="The thresholds for hue grow 1,000 times too, and every wine goes the same way as before. "
        "A tree needs no scaling.",
    ),
    Coding(
        name="other_classifiers.naive_bayes",
        title="weigh the evidence",
        task="""
            `shares` has each class's share of the training rows. `heights` has a row for each class and a
            column for each feature: the height of that class's bell at the new row's value. Multiply each
            class's share by all of its heights, and scale the results to add up to 1. (`prod` is to
            multiplying what `sum` is to adding.)
        """,
        solution=naive_bayes,
        cases=[
            Case(array([0.25, 0.75]), array([[0.6, 0.5], [0.1, 0.2]]), about="as many features as classes"),
            Case(
                array([0.9, 0.1]),
                array([[0.2, 0.0], [0.1, 0.4]]),
                about=["as many features as classes", "a height of 0"],
            ),
            Case(
                array([0.2, 0.3, 0.5]),
                array([[1.2, 0.5, 0.3], [0.4, 0.4, 0.9], [0.1, 2.0, 0.2]]),
                about=["as many features as classes", "three classes"],
            ),
            Case(
                array([0.6, 0.4]),
                array([[0.3, 0.2, 0.7], [0.5, 0.1, 0.9]]),
                about="more features than classes",
            ),
        ],
        random_case=_random_evidence,
        mistakes=[
            Mistake(
                ".prod(",
                ".sum(",
                "You added the heights. Multiply them: a class must fit every feature, and one height of 0 "
                "should rule it out.",
            ),
            Mistake(
                "shares * ",
                "",
                "You left out the shares. With equal evidence, the commoner class is the better bet.",
            ),
            Mistake(
                "support / support.sum()",
                "support",
                "Those are the right products. Divide them by their sum, so that they add up to 1.",
            ),
            Mistake(
                "axis=1",
                "axis=0",
                "You multiplied down the classes. The features must disappear, and they are axis 1.",
            ),
        ],
        hints=[
            "First get one number for each class, and then divide all of them by their total.",
            "`heights.prod(axis=1)` multiplies along each row.",
        ],
        reasoning="The share is what we would believe before measuring anything. Each feature then raises or "
        "lowers a class by how typical the value is of it.",
    ),
    Coding(
        name="other_classifiers.fold_scores",
        title="mend the referee",
        task="""
            This function should deal the rows into five folds, `deals` times over, and return the accuracy
            on each fold. As it stands, it would give a full-grown tree a perfect score on almost any data.
            Mend it.
        """,
        solution=fold_scores,
        mend=True,
        cases=[
            Case(*_contest("aaababbbab", 1), about="one deal"),
            Case(*_contest("aabaabbbcbcccac", 2), about=["more than one deal", "three classes"]),
            Case(*_contest("abbbaaababbb", 3), about=["more than one deal", "folds of unequal size"]),
        ],
        random_case=_random_contest,
        mistakes=[
            Mistake(
                "fit(train.inputs, train.labels)",
                "fit(data.inputs, data.labels)",
                "The model is scored on rows that it learned from, so learning by heart wins. Fit it on "
                "`train`, and score it on `test`.",
            ),
            Mistake(
                "fit(train.inputs, train.labels)\n            scores.append(model.score(test.inputs, test.",
                "fit(test.inputs, test.labels)\n            scores.append(model.score(train.inputs, train.",
                "The two parts have changed places: the model learns from one fold and is scored on four.",
            ),
            Mistake(
                "seed=seed",
                "seed=0",
                "Every deal now has the same seed, so it repeats the first. Leave the seeds as they were.",
            ),
        ],
        hints=["Which rows does the model learn from? Are the test rows among them?", "`train` is not used."],
        reasoning="Each fold is scored by a model that has not seen it. The seeds are fixed, so every model "
        "meets the same folds, and their scores can be compared fold by fold.",
    ),
    Challenge(
        name="other_classifiers.challenge",
        solution="""
            from sklearn.ensemble import RandomForestClassifier

            entrants = {name: models[name] for name in ("decision tree", "our network")}
            entrants["random forest"] = RandomForestClassifier(n_estimators=30, random_state=0)
            tables = {"wine": wine, **made_up, "two rules, 1,500 rows": two_rules(1500)}
            for event, data in tables.items():
                print(f"{event}:")
                for name, model in entrants.items():
                    print(f"  {name:14} {fold_scores(model, data, deals=1).mean():.1%}")
        """,
        reasoning="On wine, where one tree overfits, the forest catches up with the network, since the trees'"
        " separate accidents cancel in the average. It helps less on the band, because every tree "
        "still builds a slanted edge out of steps. What you give up is the card for the wine "
        "merchant: nobody can read thirty trees. With more rows the network learns to ignore the "
        "useless columns, and closes much of the gap on two rules.",
    ),
]
