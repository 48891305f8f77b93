"""Exercises for lesson 08."""

import numpy as np
from numpy import array

from nnlib.activations import sigmoid_slope
from nnlib.exercises import Case, Challenge, Coding, Mistake, Prediction


def relu(sums):
    return np.maximum(sums, 0)


def relu_slope(sums):
    """Return an array shaped like sums."""
    return np.where(sums > 0, 1.0, 0.0)


def _numbers(rng, *shape):
    return rng.uniform(-2, 2, shape).round(2)


def _shape(rng):
    """Of a layer's biases or of its weights."""
    return rng.integers(1, 5, rng.integers(1, 3))


def epochs_to_target(scores, target):
    """scores: (epochs,). Return a number of epochs, or np.inf."""
    for epoch, score in enumerate(scores, start=1):
        if score >= target:
            return epoch
    return np.inf


def is_dead(outputs):
    """outputs: (rows, neurons). Return (neurons,)."""
    return (outputs == 0).all(axis=0)


EXERCISES = [
    Coding(
        name="activations.relu_slope",
        title="the slope of ReLU",
        task="""
            `sums` may be a flat row or a table. Return the slope of ReLU at each of its numbers, in an array
            of the same shape. At exactly 0 there is a corner, which has no one slope: call it 0 there.
        """,
        solution=relu_slope,
        cases=[
            Case(array([-2.0, 0.5, 3]), about="a flat row"),
            Case(array([0.0, 40, -0.1]), about=["a flat row", "a sum of exactly 0"]),
            Case(array([[1.5, -1, 0], [-7, 0.001, 2]]), about=["a table", "a sum of exactly 0"]),
            Case(array([[-1.5, 1], [7, -2]]), about="a table"),
        ],
        random_case=lambda rng: (_numbers(rng, *_shape(rng)),),
        mistakes=[
            Mistake(
                "1.0, 0.0",
                "sums, 0.0",
                "That is ReLU itself. Its slope is how much the output rises for each unit that the sum "
                "rises, and that is the same for every positive sum.",
            ),
            Mistake(
                "1.0, 0.0",
                "1.0, np.sign(sums)",
                "For a negative sum, ReLU does not fall: it stays at 0. A level line has a slope of 0.",
            ),
            Mistake("sums > 0", "sums >= 0", "Right everywhere but at the corner. At exactly 0, give 0."),
            Mistake(
                "np.where(sums > 0, 1.0, 0.0)",
                "np.maximum(sums, 0) * (1 - np.maximum(sums, 0))",
                "Output × (1 − output) is the slope of the sigmoid alone. Each activation has its own.",
            ),
        ],
        hints=[
            "Nudge a sum of 3 up by 0.01. How far does the output move? Now try a sum of -3.",
            "There are only two answers, and `np.where(sums > 0, a, b)` chooses between them.",
        ],
        reasoning="A positive sum is passed on as it is, so a nudge comes through whole: slope 1. A negative "
        "sum gives 0 whatever the nudge: slope 0.",
    ),
    Coding(
        name="activations.epochs_to_target",
        title="epochs to a target",
        task="""
            `scores` holds one run's accuracy after each epoch, the first after 1 epoch. Return the number of
            epochs after which it first reached `target` or more. If it never did, return `np.inf`, infinity.
        """,
        solution=epochs_to_target,
        cases=[
            Case(array([0.4, 0.7, 0.92, 0.85, 0.95]), 0.9, about="a score that falls back"),
            Case(array([0.5, 0.75, 1.0]), 0.75, about="a score equal to the target"),
            Case(array([0.3, 0.6, 0.5]), 0.9, about="a target that is never reached"),
            Case(array([0.96, 0.97]), 0.95, about="a target reached in the first epoch"),
            Case(array([0.2, 0.6, 0.8]), 0.7, about="a target reached in the last epoch"),
        ],
        random_case=lambda rng: (rng.integers(0, 11, rng.integers(1, 8)) / 10, rng.integers(4, 11) / 10),
        mistakes=[
            Mistake("start=1", "start=0", "That is a position. Position 0 holds the score after 1 epoch."),
            Mistake(">= target", "> target", "A score that equals the target has reached it. Use `>=`."),
            Mistake(
                "return np.inf",
                "return 1",
                "A run that never got there comes out as the fastest of all. `argmax` gives position 0 when "
                "nothing is true, so deal with that case apart, and return `np.inf`.",
            ),
            Mistake(
                "return np.inf",
                "return len(scores)",
                "A run that never got there looks as if it arrived in the last epoch. Return `np.inf`.",
            ),
        ],
        hints=[
            "Walk through the scores, and stop at the first that is good enough.",
            "`return` inside the loop ends it. A line after the loop is reached only if no score was.",
        ],
        reasoning="A run that fails must stay in the count, as slower than every run that succeeds. Leave it "
        "out, and a recipe that seldom works can look fast.",
    ),
    Prediction(
        name="activations.fading",
        title="four layers back",
        task="""
            On its way back, the blame passes along a chain of four sigmoid neurons, joined by weights of 1.
            Each is at its very steepest. The blame comes out how many times smaller than it went in?
        """,
        answer=lambda: 1 / sigmoid_slope(0) ** 4,
        mistakes={
            4: "That is the effect of one neuron. Each of the four does it again.",
            16: "Slopes along a chain multiply, and each is a quarter: not 4 + 4 + 4 + 4.",
            64: "That is three neurons. There is one more.",
            1 / 256: "That is the share that is left. How many times smaller is that?",
        },
        hints=["The sigmoid's steepest slope is a quarter.", "Along a chain, slopes multiply."],
        reasoning="4 × 4 × 4 × 4 = 256, and that is with every sigmoid at its steepest.",
    ),
    Coding(
        name="activations.dead",
        title="find the dead neurons",
        task="""
            `outputs` is what a layer of ReLU neurons says, with a row for each example and a column for each
            neuron. Return `True` for each neuron that is dead, and `False` for the others. Like `sum`, the
            methods `all` and `any` take an `axis`.
        """,
        solution=is_dead,
        cases=[
            Case(array([[0.0, 1.5, 0], [0, 0.2, 0.7]]), about="a neuron that is silent for some rows only"),
            Case(array([[0.0, 0], [0, 0], [0.001, 0]]), about="a very small output"),
            Case(array([[2.0, 0, 0, 1], [0, 0, 0, 3], [0, 0, 0, 1]]), about="more than one dead neuron"),
            Case(array([[0.0, 2, 0]]), about="one row"),
        ],
        random_case=lambda rng: (relu(_numbers(rng, *rng.integers(1, 5, 2))),),
        mistakes=[
            Mistake(
                ".all(",
                ".any(",
                "You called a neuron dead if it is silent for any row. Healthy ReLU neurons are silent for "
                "some rows; a dead one is silent for all of them.",
            ),
            Mistake(
                "axis=0",
                "axis=1",
                "You have an answer for each row. It is the rows that should disappear: `axis=0`.",
            ),
            Mistake(
                "(outputs == 0).all(axis=0)",
                "(outputs > 0).any(axis=0)",
                "You marked the living neurons. `True` should mean dead.",
            ),
            Mistake("== 0", "< 0", "A ReLU's sum can be negative, but its output cannot. Look for 0."),
        ],
        hints=[
            "`outputs == 0` says where a neuron is silent. A neuron is a column.",
            "You want the columns that are true all the way down: `.all(axis=0)`.",
        ],
        reasoning="One row with a positive sum is enough to give a neuron a slope to learn from. It is dead "
        "only when no row does.",
    ),
    Challenge(
        name="activations.challenge",
        solution="""
            def softplus(sums):
                return np.logaddexp(0, sums)  # log(1 + exp(sums)), safe for large sums


            gradient_check = use("backprop.gradient_check")
            some_sums = np.array([-2.0, 0, 3])
            print("its slope by nudging:", gradient_check(lambda sums: softplus(sums).sum(), some_sums))
            print("the sigmoid:         ", nnlib.sigmoid(some_sums))

            smooth = nnlib.Activation(softplus, nnlib.sigmoid)
            rate, runs = at_best_rate(on_iris, [0.1, 0.3, 1], activation=smooth, bias=True)
            print(f"softplus: {runs.mean:.1%} on iris at rate {rate}; it fades {fading(smooth):.0f} times")
        """,
        reasoning="Softplus is a ReLU with its "
        "corner rounded off, and its slope turns out to be the sigmoid. It does as well as the "
        "others on iris. Its slope near 0 is only one half, so with Glorot weights it fades more "
        "than ReLU does, though far less than the sigmoid.",
    ),
]
