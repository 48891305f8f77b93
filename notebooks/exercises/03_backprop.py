"""Exercises for lesson 03."""

import numpy as np
from numpy import array

from nnlib.exercises import Coding, Mistake, Prediction
from nnlib.network import Network


def _numbers(seed: int, *shapes: tuple[int, ...]) -> tuple[np.ndarray, ...]:
    rng = np.random.default_rng(seed)
    return tuple(rng.uniform(-2, 2, shape).round(1) for shape in shapes)


def _count_learned() -> int:
    network = Network([4, 6, 3], 0.3, seed=0, bias=True)
    return sum(layer.size for layer in [*network.weights, *network.biases])


EXERCISES = [
    Prediction(
        name="backprop.count",
        title="how many numbers?",
        task="""
            A network has 4 inputs, a hidden layer of 6 neurons and an output layer of 3. How many weights
            and biases does it have in all?
        """,
        answer=_count_learned,
        mistakes={
            42: "Those are the weights. Each neuron has a bias as well.",
            55: "The 4 inputs are not neurons, and have no biases.",
            44: "Every neuron has a bias of its own, not one for the whole layer.",
            72: "Weights join neighbouring layers only: 4 × 6, and then 6 × 3.",
        },
        hints=["A neuron has a weight for each of its inputs, and one bias.", "6 × (4 + 1) + 3 × (6 + 1)."],
        reasoning="4 × 6 + 6 × 3 = 42 weights, and 6 + 3 = 9 biases, make 51 numbers to learn.",
    ),
    Coding(
        name="backprop.hidden_deltas",
        title="the deltas of a hidden layer",
        task="""
            Return the delta of each neuron in a sigmoid layer, for each row. `sums` are the layer's own
            weighted sums. `next_weights` lead from it to the next layer, and `next_deltas` are that layer's
            deltas. Let the shapes guide you; `sigmoid_slope` is ready to use.
        """,
        solution='''
            def hidden_deltas(sums, next_weights, next_deltas):
                """sums: (rows, neurons); next_weights: (neurons, next); next_deltas: (rows, next).

                Return (rows, neurons).
                """
                return (next_deltas @ next_weights.T) * sigmoid_slope(sums)
        ''',
        # Square weights first: there a lost transpose gives wrong numbers, whichever way it is written.
        cases=[
            (array([[0.0, 1]]), array([[1.0, 2], [3, 4]]), array([[0.5, -1]])),
            _numbers(1, (2, 3), (3, 2), (2, 2)),
            _numbers(2, (4, 2), (2, 1), (4, 1)),
            _numbers(3, (3, 3), (3, 3), (3, 3)),
            _numbers(4, (2, 1), (1, 3), (2, 3)),
        ],
        mistakes=[
            Mistake(
                "next_weights.T",
                "next_weights",
                "The transpose is lost. Going backwards, each neuron collects blame along the weights that "
                "leave it, so the table is read the other way: `next_weights.T`.",
            ),
            Mistake(
                "sigmoid_slope(sums)",
                "sigmoid_slope(sigmoid(sums))",
                "You took the slope of the output and not of the sum. `sigmoid_slope` applies the sigmoid "
                "itself, so give it `sums` as they are.",
            ),
            Mistake(
                "sigmoid_slope(sums)",
                "sums * (1 - sums)",
                "The formula output × (1 - output) needs outputs, and these are sums. Use `sigmoid_slope`.",
            ),
            Mistake(
                " * sigmoid_slope(sums)",
                "",
                "That is the blame on each neuron's output. One link of the chain is missing: to get back "
                "to the sum, multiply by the sigmoid's slope.",
            ),
            Mistake(
                "sigmoid_slope(sums)",
                "sigmoid(sums)",
                "You multiplied by the sigmoid's height. The chain rule needs its slope.",
            ),
            Mistake(
                "(next_deltas @ next_weights.T) * sigmoid_slope(sums)",
                "sigmoid_slope(sums) * next_deltas @ next_weights.T",
                "Python works through `*` and `@` from left to right, so the slopes were applied to the next "
                "layer's deltas. Put brackets round the `@`.",
            ),
            Mistake(
                "return (",
                "return -(",
                "The sign is flipped. Deltas go back as they are; the minus comes later, in the step.",
            ),
        ],
        hints=[
            "There are two stages: carry the next deltas back along the weights, then through the sigmoid.",
            "To get (rows, neurons) from (rows, next), you need `@` with a table of shape (next, neurons).",
            "Multiply `next_deltas @ next_weights.T` by `sigmoid_slope(sums)`, with `*`.",
        ],
        reasoning="`@` adds up, for each neuron, the deltas of the neurons that it feeds, each times the "
        "weight between them. `*` then applies that neuron's own slope.",
    ),
    Coding(
        name="backprop.weight_slopes",
        title="the slopes of the weights",
        task="""
            `inputs` are what came into a layer, and `deltas` are its deltas. For one row, the slope of
            weight `[i, j]` is input `i` times delta `j`. Return that table, averaged over the rows. You can
            loop over the rows with `np.outer`. Or use one `@`: it adds over the inner numbers of the two
            shapes, so put the rows there.
        """,
        solution='''
            def weight_slopes(inputs, deltas):
                """inputs: (rows, inputs); deltas: (rows, neurons). Return (inputs, neurons)."""
                return inputs.T @ deltas / len(inputs)
        ''',
        cases=[
            (array([[1.0, 2], [0, 1]]), array([[0.5, -1], [2, 3]])),
            _numbers(5, (4, 3), (4, 2)),
            _numbers(6, (1, 2), (1, 3)),
            _numbers(7, (3, 1), (3, 2)),
        ],
        mistakes=[
            Mistake(
                " / len(inputs)",
                "",
                "That is the sum over the rows. Our error is a mean, so divide by the number of rows.",
            ),
            Mistake(
                "inputs.T @ deltas",
                "deltas.T @ inputs",
                "Your table is (neurons, inputs). It must be shaped like the weights: (inputs, neurons).",
            ),
            Mistake(
                "inputs.T @ deltas / len(inputs)",
                "np.outer(inputs.mean(axis=0), deltas.mean(axis=0))",
                "You averaged first. Multiply each row's inputs by that row's own deltas, and then average.",
            ),
            Mistake(
                "inputs.T @ deltas / len(inputs)",
                "np.outer(inputs, deltas)",
                "`np.outer` is for one row at a time. Take it for each row, and average those tables.",
            ),
            Mistake(
                "inputs.T @ deltas / len(inputs)",
                "(inputs.T @ deltas).mean(axis=0)",
                "`@` has added over the rows already. To make that a mean, divide by the number of rows.",
            ),
            Mistake(
                "inputs.T",
                "inputs",
                "The transpose is lost. `@` adds over the inner numbers of the two shapes, and we want to "
                "add over the rows: (inputs, rows) @ (rows, neurons).",
            ),
        ],
        hints=[
            "The rows must disappear, so they must be the inner number on both sides of `@`.",
            "`inputs.T @ deltas` adds the products over the rows. Divide it by `len(inputs)`.",
        ],
        reasoning="(inputs, rows) @ (rows, neurons) multiplies every input by every delta and adds over "
        "the rows. The result has the shape of the weights, as a table of their slopes must.",
    ),
]
