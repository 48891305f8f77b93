"""Exercises for lesson 08."""

from numpy import array

from nnlib.activations import sigmoid_slope
from nnlib.exercises import Coding, Mistake, Prediction

EXERCISES = [
    Coding(
        name="activations.relu_slope",
        title="the slope of ReLU",
        task="""
            `sums` may be a flat row or a table. Return the slope of ReLU at each of its numbers, in an array
            of the same shape. At exactly 0 there is a corner, which has no one slope: call it 0 there.
        """,
        solution='''
            def relu_slope(sums):
                """Return an array shaped like sums."""
                return np.where(sums > 0, 1.0, 0.0)
        ''',
        cases=[
            (array([-2.0, 0.5, 3]),),
            (array([0.0, 40, -0.1]),),
            (array([[1.5, -1, 0], [-7, 0.001, 2]]),),
        ],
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
        solution='''
            def epochs_to_target(scores, target):
                """scores: (epochs,). Return a number of epochs, or np.inf."""
                for epoch, score in enumerate(scores, start=1):
                    if score >= target:
                        return epoch
                return np.inf
        ''',
        cases=[
            (array([0.4, 0.7, 0.92, 0.85, 0.95]), 0.9),
            (array([0.5, 0.75, 1.0]), 0.75),
            (array([0.3, 0.6, 0.5]), 0.9),
            (array([0.96, 0.97]), 0.95),
        ],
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
        solution='''
            def is_dead(outputs):
                """outputs: (rows, neurons). Return (neurons,)."""
                return (outputs == 0).all(axis=0)
        ''',
        cases=[
            (array([[0.0, 1.5, 0], [0, 0.2, 0.7]]),),
            (array([[0.0, 0], [0, 0], [0.001, 0]]),),
            (array([[2.0, 0, 0, 1], [0, 0, 0, 3], [0, 0, 0, 1]]),),
        ],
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
    Coding(
        name="activations.softmax",
        title="softmax",
        task="""
            Return the softmax of each row of sums. `np.exp(1000)` is too large for a computer, so first
            subtract each row's largest number from that row, which leaves the shares as they are. With
            `keepdims=True`, a `sum` or `max` along axis 1 has the shape (rows, 1), and so is broadcast
            across each row.
        """,
        solution='''
            def softmax(sums):
                """sums: (rows, classes). Return (rows, classes)."""
                powers = np.exp(sums - sums.max(axis=1, keepdims=True))
                return powers / powers.sum(axis=1, keepdims=True)
        ''',
        cases=[
            (array([[2.0, 1, 0], [0, 0, 0]]),),
            (array([[1.0, -1], [0.5, 3]]),),
            (array([[-2.0, 0.3, 1, 4]]),),
            (array([[1000.0, 999, 0], [1, 2, 3]]),),
        ],
        mistakes=[
            Mistake(
                "powers.sum(axis=1, keepdims=True)",
                "powers.sum()",
                "Your whole table adds up to 1. Each row is an example of its own, and should add up to 1.",
            ),
            Mistake(
                "axis=1",
                "axis=0",
                "Your columns add up to 1, so the examples compete. It is the classes that should: `axis=1`.",
            ),
            Mistake(
                "sums - sums.max(axis=1, keepdims=True)",
                "sums",
                "Right for small sums, but `np.exp` of a large one is infinite. Subtract each row's largest "
                "sum first.",
            ),
            Mistake(
                "sums.max(axis=1, keepdims=True)",
                "sums.max()",
                "You subtracted the largest sum of the whole table, so a row far below it turns into 0 / 0. "
                "Subtract each row's own largest sum.",
            ),
            Mistake(
                "powers.sum(axis=1, keepdims=True)",
                "powers.sum(axis=1)",
                "Without `keepdims=True` the totals have the shape (rows,), and numpy lines them up with the "
                "columns. Keep them as (rows, 1).",
            ),
        ],
        hints=[
            "There are three steps: subtract the row's largest, take `np.exp`, divide by the row's total.",
            "The largest are `sums.max(axis=1, keepdims=True)`, and the totals are found in the same way.",
        ],
        reasoning="`np.exp` makes every number positive, and dividing by the total makes shares of them. "
        "Subtracting one number from a whole row divides top and bottom alike, so it changes nothing.",
    ),
]
