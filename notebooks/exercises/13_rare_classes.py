"""Exercises for lesson 13."""

import numpy as np
from numpy import array

from nnlib.exercises import Case, Challenge, Coding, Mistake, Prediction, worked

cross_entropy = worked("activations.cross_entropy")
cross_entropy_deltas = worked("activations.cross_entropy_deltas")


# The six crashes that the lesson works by hand, out of order.
_SIX = array([False, True, False, True, True, False]), array([0.7, 0.4, 0.1, 0.9, 0.8, 0.2])
_TIED = array([True, False, True, False, False]), array([0.5, 0.5, 0.75, 0.25, 0.75])
_SCORED = [
    Case(array([True, False]), array([0.9, 0.2]), about="scores that are already in order"),
    Case(*_SIX, about="scores out of order"),
    Case(*_TIED, about=["scores out of order", "rows with the same score"]),
]


def _labelled(rng):
    labels, predicted = rng.choice(["a", "b", "c"], (2, rng.integers(1, 12)))
    return labels, predicted, str(rng.choice(["a", "b"]))


def _scored(rng):
    """Rows of both kinds, with scores in steps so that some are tied."""
    actual = rng.permutation([True, False, *(rng.random(rng.integers(1, 12)) < 0.4)])
    return actual, rng.integers(0, 21, len(actual)) / 20


def _rising(rng, count):
    return np.append(np.sort(rng.integers(0, 11, count - 1)) / 10, 1)


def _pr_points(rng):
    count = rng.integers(1, 7)
    return _rising(rng, count), rng.random(count).round(2)


def _roc_points(rng):
    count = rng.integers(1, 7)
    return np.append(0, _rising(rng, count)), np.append(0, _rising(rng, count))


def _every_class(rng):
    classes = rng.integers(2, 5)
    return np.eye(classes)[rng.permutation([*range(classes), *rng.integers(classes, size=rng.integers(7))])]


def _loss_case(rng):
    expecteds = _every_class(rng)
    shares = rng.uniform(0.1, 1, expecteds.shape)
    return shares / shares.sum(axis=1, keepdims=True), expecteds, rng.uniform(0.2, 5, len(expecteds)).round(1)


def precision(labels, predicted, positive):
    """labels and predicted: (rows,). Return a share, from 0 to 1."""
    actual, flagged = labels == positive, predicted == positive
    return (actual & flagged).sum() / flagged.sum() if flagged.any() else 0


def recall(labels, predicted, positive):
    """labels and predicted: (rows,). Return a share, from 0 to 1."""
    actual, flagged = labels == positive, predicted == positive
    return (actual & flagged).sum() / actual.sum() if actual.any() else 0


def at_threshold(actual, scores, threshold):
    """actual: (rows,) of True and False; scores: (rows,). Return (precision, recall)."""
    flagged = scores >= threshold
    return precision(actual, flagged, True), recall(actual, flagged, True)


def tally(actual, scores):
    """actual and scores: (rows,). Return three arrays: (thresholds, caught, false_alarms)."""
    thresholds = np.unique(scores)[::-1]
    positives, negatives = scores[actual], scores[~actual]
    caught = [(positives >= threshold).sum() for threshold in thresholds]
    false_alarms = [(negatives >= threshold).sum() for threshold in thresholds]
    return thresholds, np.array(caught), np.array(false_alarms)


def pr_curve(actual, scores):
    """actual and scores: (rows,). Return (recalls, precisions)."""
    _, caught, false_alarms = tally(actual, scores)
    return caught / actual.sum(), caught / (caught + false_alarms)


def average_precision(recalls, precisions):
    """recalls and precisions: (points,), as pr_curve returns them. Return one number."""
    gains = np.diff(recalls, prepend=0)
    return (gains * precisions).sum()


def roc_curve(actual, scores):
    """actual and scores: (rows,). Return (alarm_rates, recalls), both starting with 0."""
    _, caught, false_alarms = tally(actual, scores)
    return np.append(0, false_alarms / (~actual).sum()), np.append(0, caught / actual.sum())


def roc_area(alarm_rates, recalls):
    """alarm_rates and recalls: (points,), as roc_curve returns them. Return one number."""
    heights = (recalls[:-1] + recalls[1:]) / 2
    return (np.diff(alarm_rates) * heights).sum()


def cheapest_threshold(actual, scores, miss_cost, alarm_cost):
    """actual and scores: (rows,). Return one of the scores."""
    thresholds, caught, false_alarms = tally(actual, scores)
    costs = miss_cost * (actual.sum() - caught) + alarm_cost * false_alarms
    return thresholds[costs.argmin()]


def balanced_weights(expecteds):
    """expecteds: (rows, classes), one-hot. Return (rows,)."""
    rows, classes = expecteds.shape
    class_weights = rows / classes / expecteds.sum(axis=0)
    return expecteds @ class_weights


def weighted_loss(outputs, expecteds, row_weights):
    """outputs and expecteds: (rows, classes); row_weights: (rows,).

    Return (errors, deltas), of shapes (rows,) and (rows, classes).
    """
    errors = row_weights * cross_entropy(outputs, expecteds)
    deltas = row_weights[:, None] * cross_entropy_deltas(outputs, expecteds)
    return errors, deltas


def calibration(actual, scores, borders):
    """actual and scores: (rows,); borders: rising numbers. Return (said, found, counts)."""
    bins = np.searchsorted(borders, scores)
    groups = [bins == number for number in np.unique(bins)]
    said = [scores[group].mean() for group in groups]
    found = [actual[group].mean() for group in groups]
    return np.array(said), np.array(found), np.array([group.sum() for group in groups])


EXERCISES = [
    Coding(
        name="accuracy.precision",
        title="precision",
        task="""
            `positive` is the class that we are looking for. Of the rows that are predicted to be
            `positive`, return the share that really are. If no row is predicted to be, call the precision
            0. For two arrays of `True` and `False`, `a & b` is true where both are.
        """,
        solution=precision,
        cases=[
            Case(
                array(["bad", "bad", "bad", "ok", "ok"]),
                array(["bad", "ok", "ok", "bad", "ok"]),
                "bad",
                about="two classes",
            ),
            Case(array([1, 2, 3, 3, 2, 1]), array([2, 2, 2, 3, 2, 1]), 2, about="three classes"),
            Case(array(["a", "b", "a", "c"]), array(["a", "b", "c", "c"]), "a", about="three classes"),
            Case(array(["ok", "bad"]), array(["ok", "ok"]), "bad", about="nothing flagged"),
            Case(_SIX[0], _SIX[1] >= 0.2, True, about="labels that are True and False"),
        ],
        random_case=_labelled,
        mistakes=[
            Mistake(
                "/ flagged.sum()",
                "/ actual.sum()",
                "That is the recall. Precision divides by the rows that were predicted to be positive.",
            ),
            Mistake(
                "(actual & flagged).sum()",
                "(labels == predicted).sum()",
                "You counted every right answer. Count only the positive rows that were predicted positive.",
            ),
            Mistake(
                "/ flagged.sum()",
                "/ len(labels)",
                "You divided by all the rows. Divide by those that were predicted to be positive.",
            ),
            Mistake(
                " if flagged.any() else 0",
                "",
                "When nothing is predicted positive, you divide 0 by 0. Give a precision of 0 in that case.",
            ),
        ],
        hints=[
            "`labels == positive` marks the rows that are positive. Mark the flagged rows in the same way, "
            "and count with `.sum()`.",
            "The bottom is `(predicted == positive).sum()`. Look at whether it is 0 before you divide.",
        ],
        reasoning="Precision and recall start from the same cell of the confusion matrix. Precision divides "
        "it by the sum of its column, and recall by the sum of its row.",
    ),
    Coding(
        name="rare_classes.recall",
        title="recall",
        task="""
            Of the rows that really are `positive`, return the share that are predicted to be. If there are
            no such rows, call the recall 0.
        """,
        solution=recall,
        cases=[
            Case(
                array(["a", "a", "a", "b", "b"]), array(["a", "b", "b", "a", "b"]), "a", about="two classes"
            ),
            Case(array([1, 2, 3, 3, 2, 1]), array([2, 2, 2, 3, 2, 1]), 2, about="three classes"),
            Case(array(["b", "b"]), array(["a", "b"]), "a", about="no positive rows"),
            Case(_SIX[0], _SIX[1] >= 0.5, True, about="labels that are True and False"),
        ],
        random_case=_labelled,
        mistakes=[
            Mistake(
                "actual.sum() if actual.any()",
                "flagged.sum() if flagged.any()",
                "That is the precision. Recall divides by the rows that really are positive.",
            ),
            Mistake(
                "(actual & flagged).sum()",
                "flagged.sum()",
                "You counted the false alarms as catches. A catch is flagged and also really positive.",
            ),
            Mistake(
                " if actual.any() else 0", "", "With no positive rows you divide 0 by 0. Return 0 there."
            ),
        ],
        hints=[
            "The top of the fraction is the same as for precision. What is the bottom?",
            "The bottom is `(labels == positive).sum()`. Look at whether it is 0 before you divide.",
        ],
        reasoning="Recall looks only at the positive rows, so no number of false alarms can lower it.",
    ),
    Coding(
        name="rare_classes.at_threshold",
        title="both, at a threshold",
        task="""
            Flag every row whose score is `threshold` or more, and return the precision and the recall.
            Call `precision` and `recall`: the labels here are `True` and `False`, so the positive class
            is `True`.
        """,
        solution=at_threshold,
        uses=["accuracy.precision", "rare_classes.recall"],
        cases=[
            Case(*_SIX, 0.3, about="a threshold between two scores"),
            Case(*_SIX, 0.8, about="a score exactly at the threshold"),
            Case(*_SIX, 0.95, about="nothing flagged"),
        ],
        random_case=lambda rng: (*_scored(rng), rng.integers(0, 21) / 20),
        mistakes=[
            Mistake(">=", ">", "A row whose score is exactly the threshold is flagged too."),
            Mistake(">= threshold", ">= 0.5", "You always cut at one half. Use `threshold`."),
            Mistake(
                "precision(actual, flagged, True), recall(actual, flagged, True)",
                "recall(actual, flagged, True), precision(actual, flagged, True)",
                "The two are swapped. Precision comes first, and both take the truth before the flags.",
            ),
        ],
        hints=[
            "Comparing an array with a number gives an array of `True` and `False`: the predictions.",
            "With `flagged = scores >= threshold`, the first result is `precision(actual, flagged, True)`.",
        ],
        reasoning="The network gives the scores, and the threshold turns them into decisions. You can change "
        "the second without training the first again.",
    ),
    Coding(
        name="rare_classes.tally",
        title="the tally at every threshold",
        task="""
            Return three arrays, like the columns of the table above: the distinct scores from highest to
            lowest; for each of those as the threshold, the number of positive rows caught; and the number
            of false alarms. `np.unique` gives the distinct values from lowest to highest, `[::-1]` reverses
            an array, and `~` swaps `True` and `False`. A loop over the thresholds is quick enough, if numpy
            does the counting inside it.
        """,
        solution=tally,
        cases=_SCORED,
        random_case=_scored,
        mistakes=[
            Mistake("[::-1]", "", "The thresholds run upwards. Start from the highest, which flags least."),
            Mistake(
                "np.unique(scores)",
                "np.sort(scores)",
                "A score that occurs twice is still one threshold: no threshold can part those two rows.",
            ),
            Mistake(" >= ", " > ", "A row whose score is exactly the threshold is flagged too.", places=2),
            Mistake(
                "scores[~actual]",
                "scores",
                "You counted every flagged row as a false alarm. Count only those that are not positive.",
            ),
        ],
        hints=[
            "For one threshold, `scores >= threshold` marks the flagged rows. Count those that are positive, "
            "and those that are not.",
            "The catches are `(actual & flagged).sum()` and the false alarms `(~actual & flagged).sum()`. "
            "Collect each in a list, and turn the lists into arrays.",
        ],
        reasoning="Between two neighbouring scores nothing changes, so these thresholds are all that there "
        "are. For millions of rows, libraries sort once and keep running totals with `np.cumsum`.",
    ),
    Coding(
        name="rare_classes.pr_curve",
        title="the precision-recall curve",
        task="""
            Call `tally`, and return the recall and the precision at each of its thresholds, as two arrays.
            No loop is needed.
        """,
        solution=pr_curve,
        uses=["rare_classes.tally"],
        cases=_SCORED,
        random_case=_scored,
        mistakes=[
            Mistake(
                "actual.sum()", "len(actual)", "Recall is a share of the positive rows, not of all rows."
            ),
            Mistake(
                "caught / actual.sum(), caught / (caught + false_alarms)",
                "caught / (caught + false_alarms), caught / actual.sum()",
                "The two are swapped. The recalls come first, since they go along the bottom of the picture.",
            ),
            Mistake(
                "(caught + false_alarms)",
                "len(actual)",
                "Precision is a share of the flagged rows: the catches and the false alarms together.",
            ),
        ],
        hints=[
            "Both fractions have `caught` on top. Arrays divide number by number.",
            "There are `actual.sum()` positive rows, and `caught + false_alarms` flagged ones.",
        ],
        reasoning="The bottom of recall is fixed, so recall can only rise as the threshold falls. The bottom "
        "of precision grows, so precision can go either way, which gives the curve its teeth.",
    ),
    Coding(
        name="rare_classes.average_precision",
        title="average precision",
        task="""
            Multiply each precision by the recall that was gained at that point, and add up the results.
            Before the first point, the recall is 0. `np.diff` gives the differences between neighbours.
        """,
        solution=average_precision,
        cases=[
            Case(array([0.0, 1.0]), array([0.0, 0.5]), about="a first point that catches nothing"),
            Case(array([1.0]), array([0.25]), about="a first point that catches something"),
            Case(
                array([0.5, 0.5, 1.0]), array([1.0, 0.5, 0.6]), about="a first point that catches something"
            ),
        ],
        random_case=_pr_points,
        mistakes=[
            Mistake(
                "prepend=0",
                "prepend=recalls[0]",
                "The first point's gain is missing. The recall rose there from 0.",
            ),
            Mistake(
                "(gains * precisions).sum()",
                "precisions.mean()",
                "That counts every threshold alike, even one that only adds a false alarm. Weigh each "
                "precision by the recall gained.",
            ),
            Mistake(".sum()", ".mean()", "The gains already add up to 1, so there is nothing to divide by."),
        ],
        hints=[
            "For recalls of 0.5, 0.5 and 1, the gains are 0.5, 0 and 0.5.",
            "`np.diff(recalls, prepend=0)` puts a 0 in front before it takes the differences.",
        ],
        reasoning="Each term is a strip under the curve, as wide as the gain and as tall as the precision.",
    ),
    Coding(
        name="rare_classes.roc_curve",
        title="the ROC curve",
        task="""
            Call `tally`, and return the false alarm rate and the recall at each threshold. Put a 0 in front
            of each array, for a threshold so high that nothing is flagged. `np.append(0, values)` does that.
        """,
        solution=roc_curve,
        uses=["rare_classes.tally"],
        cases=_SCORED,
        random_case=_scored,
        mistakes=[
            Mistake(
                "(~actual).sum()",
                "len(actual)",
                "The false alarm rate is a share of the negative rows alone, so that it ends at 1.",
            ),
            Mistake(
                "(~actual).sum()",
                "(caught + false_alarms)",
                "That is the share of the flags that are false. We want the share of the negative rows "
                "that are flagged.",
            ),
            Mistake(
                "np.append(0, false_alarms / (~actual).sum()), np.append(0, caught / actual.sum())",
                "false_alarms / (~actual).sum(), caught / actual.sum()",
                "The first point is missing. Put a 0 in front of each array.",
            ),
        ],
        hints=[
            "The false alarm rate is to the negative rows what recall is to the positive ones.",
            "Divide `false_alarms` by `(~actual).sum()`, and `caught` by `actual.sum()`.",
        ],
        reasoning="Each of the two shares is taken within one class, so neither depends on how common "
        "that class is.",
    ),
    Coding(
        name="rare_classes.roc_area",
        title="the area under it",
        task="""
            Join the points with straight lines, and return the area under them. The strip between two
            neighbouring points is as wide as the rise in the false alarm rate. Its height is the mean of
            their two recalls.
        """,
        solution=roc_area,
        cases=[
            Case(array([0.0, 0, 0.5, 0.5, 1]), array([0.0, 0.5, 0.5, 1, 1]), about="level steps"),
            Case(array([0.0, 1]), array([0.0, 1]), about="a sloping line"),
            Case(array([0.0, 0.2, 1]), array([0.0, 0.7, 1]), about="a sloping line"),
        ],
        random_case=_roc_points,
        mistakes=[
            Mistake(
                "(recalls[:-1] + recalls[1:]) / 2",
                "recalls[1:]",
                "You took each strip's height at its right edge. Under a sloping line that is too much.",
            ),
            Mistake(
                "(recalls[:-1] + recalls[1:]) / 2",
                "recalls[:-1]",
                "You took each strip's height at its left edge. Under a sloping line that is too little.",
            ),
            Mistake(" / 2", "", "You added the two recalls. The height is their mean."),
        ],
        hints=[
            "There is one strip fewer than there are points. `np.diff(alarm_rates)` gives their widths.",
            "`recalls[:-1]` are the left edges and `recalls[1:]` the right edges.",
        ],
        reasoning="The line slopes only where a positive and a negative row share a score, and the mean "
        "height counts that pair as half right. `np.trapezoid` does the same sum.",
    ),
    Prediction(
        name="rare_classes.rarer",
        title="ten times the survivors",
        task="""
            At some threshold, a classifier catches 90 fatal crashes and raises 10 false alarms, so its
            precision is 0.9. Now it meets the same fatal crashes among ten times as many survived ones, of
            the same kind as before. What is its precision, as a share to two decimals?
        """,
        answer=lambda: round(90 / (90 + 10 * 10), 2),
        tolerance=0.006,
        mistakes={
            0.9: "The classifier is the same, but it now has ten times as many chances of a false alarm.",
            0.09: "The false alarms grow tenfold, but the catches are still among the flagged rows.",
            0.53: "That is the share of the flags that are false. Precision is the share that are true.",
        },
        hints=[
            "It flags the same share of the survived crashes as before. How many false alarms is that now?",
            "There are 90 catches and 100 false alarms.",
        ],
        reasoning="It flags 90 fatal crashes and 100 others, so a little under half of its flags are "
        "real. Precision belongs to a classifier and a mix of classes together.",
    ),
    Coding(
        name="rare_classes.cheapest_threshold",
        title="the cheapest threshold",
        task="""
            Each positive row that is missed costs `miss_cost`, and each false alarm costs `alarm_cost`.
            Of the thresholds that `tally` gives, return the one with the lowest total cost. If several tie,
            return the highest of them.
        """,
        solution=cheapest_threshold,
        uses=["rare_classes.tally"],
        cases=[
            Case(*_SIX, 10, 1, about="misses that cost more"),
            Case(*_SIX, 1, 10, about="false alarms that cost more"),
            Case(*_SIX, 2, 2, about="two thresholds that tie"),
        ],
        random_case=lambda rng: (*_scored(rng), int(rng.integers(1, 8)), int(rng.integers(1, 5))),
        mistakes=[
            Mistake(
                "(actual.sum() - caught)",
                "caught",
                "You charged for the catches. The misses are the positive rows that were not caught.",
            ),
            Mistake(
                "thresholds[costs.argmin()]",
                "costs.min()",
                "That is the lowest cost. Return the threshold at which it occurs.",
            ),
            Mistake(
                "miss_cost * (actual.sum() - caught) + alarm_cost * false_alarms",
                "alarm_cost * (actual.sum() - caught) + miss_cost * false_alarms",
                "The two costs are swapped.",
            ),
            Mistake(
                "thresholds[costs.argmin()]",
                "thresholds[costs == costs.min()][-1]",
                "Where thresholds tie you took the lowest. Take the highest, which comes first in the tally.",
            ),
        ],
        hints=[
            "Work out an array of costs, one per threshold. How many positive rows are missed at each?",
            "The misses are `actual.sum() - caught`. `argmin` gives the position of the first lowest cost.",
        ],
        reasoning="Once the mistakes have prices, two measures that pull against each other become one "
        "number, and choosing is a search.",
    ),
    Prediction(
        name="rare_classes.break_even",
        title="where the two costs meet",
        task="""
            In another problem, a miss costs 4 and a false alarm costs 1. At what chance of being positive
            does it cost the same, on average, to flag a row as to pass it over?
        """,
        answer=lambda: 1 / (1 + 4),
        tolerance=0.004,
        mistakes={
            0.25: "Nearly. At that chance, passing costs 1 on average, but flagging costs only 0.75, since "
            "the flag is not always a false alarm.",
            0.8: "That is the wrong way round. Misses are the dear mistake, so a small chance is enough.",
            0.5: "That would be right if the two mistakes cost the same.",
        },
        hints=[
            "Call the chance p. Passing costs 4 with chance p. Flagging costs 1 with chance 1 - p.",
            "Solve 4 × p = 1 - p.",
        ],
        reasoning="4 × p = 1 × (1 - p) gives p = 1 / 5. In general it is the cost of a false alarm divided "
        "by the sum of the two costs.",
    ),
    Coding(
        name="rare_classes.balanced_weights",
        title="a weight for each row",
        task="""
            Return a weight for each row: the number of rows, divided by the number of classes, divided by
            the number of rows in that row's class. Every class has at least one row.
        """,
        solution=balanced_weights,
        cases=[
            Case(np.eye(2)[[0, 0, 1, 0]], about="two classes"),
            Case(np.eye(2)[[1, 0]], about=["two classes", "classes of equal size"]),
            Case(np.eye(3)[[2, 0, 1, 2, 2, 0]], about="three classes"),
        ],
        random_case=lambda rng: (_every_class(rng),),
        mistakes=[
            Mistake(
                "expecteds @ class_weights",
                "class_weights",
                "That is one weight per class. Give each row the weight of its class.",
            ),
            Mistake(
                "rows / classes /",
                "rows /",
                "Those weights average more than 1. Divide by the number of classes as well.",
            ),
            Mistake("rows / classes /", "rows / 2 /", "There may be more than two classes."),
        ],
        hints=[
            "`expecteds.sum(axis=0)` counts the rows of each class. From that, get one weight per class.",
            "`expecteds.argmax(axis=1)` is each row's class number, which can pick from the class weights.",
        ],
        reasoning="Each class's weights add up to the same total, and the mean weight is 1, so the error "
        "keeps its usual size. A one-hot row times the class weights picks out that row's own.",
    ),
    Coding(
        name="rare_classes.weighted_loss",
        title="the weighted error, and its deltas",
        task="""
            Return each row's error and each row's output deltas, when that row counts `row_weights` times
            as much. `cross_entropy(outputs, expecteds)` and `cross_entropy_deltas(outputs, expecteds)`, from
            lesson 08b, give the plain ones. `row_weights[:, None]` is the weights as a column, (rows, 1).
        """,
        solution=weighted_loss,
        uses=["activations.cross_entropy", "activations.cross_entropy_deltas"],
        cases=[
            Case(array([[0.8, 0.2]]), array([[0.0, 1.0]]), array([5.0]), about="one row"),
            Case(array([[0.8, 0.2], [0.6, 0.4]]), np.eye(2), array([0.5, 3.0]), about="more than one row"),
            Case(
                array([[0.5, 0.3, 0.2], [0.1, 0.1, 0.8]]),
                np.eye(3)[[1, 2]],
                array([2.0, 1.0]),
                about=["more than one row", "three classes"],
            ),
        ],
        random_case=_loss_case,
        mistakes=[
            Mistake(
                "row_weights[:, None] * ",
                "",
                "The error is weighted, but the deltas are not. Training follows the deltas, so it would "
                "not notice the weights at all.",
            ),
            Mistake(
                "row_weights[:, None]",
                "row_weights",
                "A flat array is lined up with the columns, which are the classes. Make it a column, so that "
                "each row gets its own weight.",
            ),
            Mistake(
                "row_weights * cross_entropy(",
                "cross_entropy(",
                "The deltas are weighted, but the errors are not, so the two no longer belong together.",
            ),
        ],
        hints=[
            "If a row's error is five times as large, so is every slope of it.",
            "Multiply the errors by `row_weights`, and the deltas by `row_weights[:, None]`.",
        ],
        reasoning="Every hidden delta is made from the output deltas, so weighting those carries the weights "
        "through the whole of backprop.",
    ),
    Coding(
        name="rare_classes.calibration",
        title="what was said, and what was so",
        task="""
            `np.searchsorted(borders, scores)` gives each row the number of its bin: 0 up to the first
            border, 1 up to the second, and so on, with one more bin above the last border. For each bin that
            has any rows, from lowest to highest, find the mean of its scores, the share of its rows that
            are positive, and its number of rows. Return those as three arrays.
        """,
        solution=calibration,
        cases=[
            Case(*_SIX, array([0.5]), about="rows in every bin"),
            Case(*_SIX, array([0.3, 0.5, 0.6]), about="an empty bin"),
            Case(*_TIED, array([0.5]), about="a score on a border"),
        ],
        random_case=lambda rng: (*_scored(rng), np.unique(rng.integers(1, 10, 3)) / 10),
        mistakes=[
            Mistake(
                "np.unique(bins)",
                "range(len(borders) + 1)",
                "An empty bin has no mean. Leave it out: `np.unique(bins)` lists the bins that have rows.",
            ),
            Mistake(
                "actual[group].mean()",
                "actual[group].sum()",
                "That is the number of positive rows in the bin. We want their share of the bin.",
            ),
            Mistake(
                "actual[group].mean()",
                "(actual == (scores >= 0.5))[group].mean()",
                "That is the accuracy in the bin. We want the share of its rows that are positive.",
            ),
        ],
        hints=[
            "Loop over `np.unique(bins)`. For each, `bins == number` marks its rows.",
            "The mean of an array of `True` and `False` is the share that are true: `actual[group].mean()`.",
        ],
        reasoning="One row cannot show that a chance of 0.8 was right or wrong. Many rows with about that "
        "score can, and the count says how far to trust the share.",
    ),
    Challenge(
        name="rare_classes.challenge",
        solution='''
            def unweighted(scores, ratio):
                """Divide the odds by the ratio of the two class weights, and turn them back into a chance."""
                return scores / (scores + ratio * (1 - scores))


            for seed, plain_trial, weighted_trial in zip(seeds, trials["plain"], trials["weighted"]):
                truth, inflated = weighted_trial.validation
                mended = unweighted(inflated, ratio=(~truth).sum() / truth.sum())
                print(
                    f"split {seed}: {truth.sum()} fatal; scores add up to {inflated.sum():.0f} weighted,",
                    f"{mended.sum():.0f} mended, {plain_trial.validation[1].sum():.0f} plain",
                )
            print_calibration(truth, mended)

            my_answer = unweighted(0.5, heavy / light)
        ''',
        answer=0.043,
        tolerance=0.001,
        hint="A score of one half has odds of 1. Odds turn back into a score as odds / (1 + odds).",
        reasoning="The mended scores add up to about the number of fatal crashes again, and the bins keep "
        "their promises roughly. The mending keeps the rows in the same order, so neither curve changes. "
        "It turns a weighted score of one half into 1 / 23, close to the break-even threshold, which is why "
        "weighting and moving the threshold came to the same thing. The same sum adapts a model to real "
        "roads, where deaths are rarer.",
    ),
]
