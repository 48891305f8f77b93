"""Exercises for lesson 08b."""

import numpy as np
from numpy import array

from nnlib.activations import sigmoid, sigmoid_slope
from nnlib.exercises import Case, Challenge, Coding, Mistake, worked

weight_slopes = worked("backprop.weight_slopes")


def relu(sums):
    return np.maximum(sums, 0)


def relu_slope(sums):
    """Return an array shaped like sums."""
    return np.where(sums > 0, 1.0, 0.0)


_ACTIVATIONS = [(relu, relu_slope), (sigmoid, sigmoid_slope)]
_rng = np.random.default_rng


def _numbers(rng, *shape):
    return rng.uniform(-2, 2, shape).round(2)


def _sizes(rng):
    return rng.integers(2, 5, rng.integers(2, 5)).tolist()


def _answers(rng, rows, classes):
    """(outputs, expecteds)"""
    shares = rng.integers(1, 20, (rows, classes))
    return shares / shares.sum(axis=1, keepdims=True), np.eye(classes)[rng.integers(classes, size=rows)]


def _problem(rng, rows, sizes):
    """(inputs, expecteds, weights, biases)"""
    weights = [_numbers(rng, *shape) for shape in zip(sizes, sizes[1:])]
    # The fifth decimal keeps the first sums off ReLU's corner, where rounding would decide the slope.
    biases = [_numbers(rng, size) + 0.00005 for size in sizes[1:]]
    return _numbers(rng, rows, sizes[0]), _answers(rng, rows, sizes[-1])[1], weights, biases


def _forward_case(rng, rows, sizes, activation):
    inputs, _, weights, biases = _problem(rng, rows, sizes)
    return inputs, weights, biases, activation


def softmax(sums):
    """sums: (rows, classes). Return (rows, classes)."""
    powers = np.exp(sums - sums.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def cross_entropy(outputs, expecteds):
    """outputs and expecteds: (rows, classes). Return (rows,)."""
    chances = (outputs * expecteds).sum(axis=1)  # The one-hot row picks out the right class.
    return -np.log(chances)


def cross_entropy_deltas(outputs, expecteds):
    """outputs and expecteds: (rows, classes). Return (rows, classes)."""
    return outputs - expecteds


def softmax_forward(inputs, weights, biases, activation):
    """inputs: (rows, inputs); weights and biases: one array per layer. Return (sums, signals)."""
    sums, signals = [], [inputs]
    for layer in range(len(weights)):
        sums.append(signals[-1] @ weights[layer] + biases[layer])
        is_last = layer == len(weights) - 1
        signals.append(softmax(sums[-1]) if is_last else activation(sums[-1]))
    return sums, signals


def softmax_backprop(inputs, expecteds, weights, biases, activation, slope):
    """Return (for_weights, for_biases): lists of slopes, shaped like weights and biases."""
    sums, signals = softmax_forward(inputs, weights, biases, activation)
    deltas = [cross_entropy_deltas(signals[-1], expecteds)]
    for layer in reversed(range(len(weights) - 1)):
        deltas.insert(0, (deltas[0] @ weights[layer + 1].T) * slope(sums[layer]))
    for_weights = [weight_slopes(signal, delta) for signal, delta in zip(signals, deltas)]
    for_biases = [delta.mean(axis=0) for delta in deltas]
    return for_weights, for_biases


EXERCISES = [
    Coding(
        name="activations.softmax",
        title="softmax",
        task="""
            Return the softmax of each row of sums. `np.exp(1000)` is too large for a computer, so first
            subtract each row's largest number from that row, which leaves the shares as they are. With
            `keepdims=True`, a `sum` or `max` along axis 1 has the shape (rows, 1), and so is broadcast
            across each row.
        """,
        solution=softmax,
        cases=[
            Case(array([[2.0, 1, 0], [0, 0, 0]]), about="more than one row"),
            Case(array([[1.0, -1], [0.5, 3]]), about=["more than one row", "as many rows as classes"]),
            Case(array([[-2.0, 0.3, 1, 4]]), about="one row"),
            Case(array([[1000.0, 999, 0], [1, 2, 3]]), about=["more than one row", "very large sums"]),
        ],
        random_case=lambda rng: (_numbers(rng, rng.integers(1, 5), rng.integers(2, 5)),),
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
                places=2,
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
    Coding(
        name="activations.cross_entropy",
        title="cross-entropy",
        task="""
            `outputs` come from a softmax, and each row of `expecteds` is one-hot. Return the error of each
            row: minus `np.log` of the output that belongs to its right class. That output is never 0 here,
            but another class's may be, and `np.log(0)` is not a usable number.
        """,
        solution=cross_entropy,
        cases=[
            Case(array([[0.5, 0.25, 0.25]]), array([[0.0, 1, 0]]), about="one row"),
            Case(array([[0.9, 0.1], [0.3, 0.7]]), array([[1.0, 0], [1, 0]]), about="more than one row"),
            Case(array([[0.8, 0, 0.2]]), array([[1.0, 0, 0]]), about=["one row", "an output of exactly 0"]),
            Case(*_answers(_rng(0), 4, 3), about=["more than one row", "more rows than classes"]),
        ],
        random_case=lambda rng: _answers(rng, rng.integers(1, 5), rng.integers(2, 5)),
        mistakes=[
            Mistake(
                "-np.log(chances)",
                "np.log(chances)",
                "The logarithm of a chance below 1 is negative. Put a minus in front, so that a smaller "
                "chance is a larger error.",
            ),
            Mistake(
                "(outputs * expecteds).sum(axis=1)",
                "outputs.max(axis=1)",
                "You took the chance of the class that the network chose. We want the chance that it gave to "
                "the right class, which `expecteds` marks.",
            ),
            Mistake(
                "-np.log(chances)",
                "-np.log(chances).mean()",
                "That is the mean error of the table. Return one error for each row.",
            ),
            Mistake(
                "-np.log(chances)",
                "-np.log(chances).sum()",
                "That is the total error of the table. Return one error for each row: add along `axis=1`.",
            ),
            Mistake(
                "axis=1",
                "axis=0",
                "You added down the rows. It is the classes that should disappear, and they are axis 1.",
            ),
            Mistake(
                "-np.log(chances)",
                "-(expecteds * np.log(outputs)).sum(axis=1)",
                "Right on paper, but the logarithm of 0 is minus infinity, and 0 times that is `nan`. Pick "
                "out the right class first, and take the logarithm of that alone.",
            ),
            Mistake("np.log(", "np.log2(", "Use `np.log`, the logarithm that undoes `np.exp`."),
        ],
        hints=[
            "First find one number for each row, the chance given to its right class. Then "
            "take the logarithm.",
            "Multiplying a row by its one-hot row turns every output but one into 0.",
            "`(outputs * expecteds).sum(axis=1)` holds the chances.",
        ],
        reasoning="Only the right class is looked at. The others still matter, because the outputs share a "
        "total of 1, and so whatever they are given is taken from it.",
    ),
    Coding(
        name="activations.cross_entropy_deltas",
        title="the deltas of a softmax layer",
        task="""
            Turn the pattern that you have just seen into a function. Return the delta of every output
            neuron, for every row. As in lesson 03, a delta belongs to one row, so there is no averaging here.
        """,
        solution=cross_entropy_deltas,
        cases=[
            Case(array([[0.5, 0.25, 0.25]]), array([[0.0, 1, 0]]), about="one row"),
            Case(array([[0.9, 0.1], [0.3, 0.7]]), array([[1.0, 0], [1, 0]]), about="more than one row"),
            Case(*_answers(_rng(1), 4, 3), about=["more than one row", "more rows than classes"]),
        ],
        random_case=lambda rng: _answers(rng, rng.integers(1, 5), rng.integers(2, 5)),
        mistakes=[
            Mistake(
                "outputs - expecteds",
                "expecteds - outputs",
                "The sign is flipped. Raising the sum of the right class lowers the error, so its delta is "
                "the negative one.",
            ),
            Mistake(
                "outputs - expecteds",
                "(outputs - expecteds) * outputs * (1 - outputs)",
                "Those are the deltas of lesson 03, with the sigmoid's slope in them. The slopes that we "
                "measured have no such factor.",
            ),
            Mistake(
                "outputs - expecteds",
                "(outputs - expecteds) / len(outputs)",
                "Leave the deltas as they are. The mean over the rows is taken later, by `weight_slopes`.",
            ),
            Mistake(
                "outputs - expecteds",
                "outputs - 1",
                "That fits the right class only. Look again at the slopes of the other two.",
            ),
        ],
        hints=[
            "Compare each measured slope with the output above it. Which are equal, and which is off by 1?",
            "You need to take 1 from the right class and 0 from the others. Which array holds just that?",
        ],
        reasoning="The error is the logarithm of the total of the powers, minus the right class's sum. The "
        "slope of the first part is each class's output, and that of the second is 1 for the right class.",
    ),
    Coding(
        name="activations.softmax_forward",
        title="a wider forward pass",
        task="""
            Write lesson 03's `forward` again, with two changes. Every hidden layer puts its sums through
            `activation`, which is a function, and the last layer puts its sums through your `softmax`.
            Return two lists as before: each layer's sums, and the signals, which are the inputs followed by
            each layer's outputs.
        """,
        solution=softmax_forward,
        uses=["activations.softmax"],
        cases=[
            Case(*_forward_case(_rng(2), 1, [2, 2], relu), about="no hidden layer"),
            Case(*_forward_case(_rng(3), 2, [2, 2, 2], relu), about="a hidden layer"),
            Case(
                *_forward_case(_rng(4), 1, [2, 3, 2], sigmoid),
                about=["a hidden layer", "an activation other than ReLU"],
            ),
            Case(
                *_forward_case(_rng(5), 3, [2, 3, 4, 2], relu),
                about=["a hidden layer", "a second hidden layer"],
            ),
        ],
        random_case=lambda rng: _forward_case(
            rng, rng.integers(1, 4), _sizes(rng), _ACTIVATIONS[rng.integers(2)][0]
        ),
        mistakes=[
            Mistake(
                "len(weights) - 1",
                "len(weights)",
                "The last layer went through `activation` too. It should go through `softmax`; layers count "
                "from 0, so its number is `len(weights) - 1`.",
            ),
            Mistake(
                "softmax(sums[-1]) if",
                "softmax(activation(sums[-1])) if",
                "The last layer went through both functions. Softmax takes the place of the "
                "activation there, "
                "and reads the sums themselves.",
            ),
            Mistake(
                "else activation(",
                "else sigmoid(",
                "The hidden layers still use the sigmoid. Call the function that is passed in: `activation`.",
            ),
            Mistake(
                "else activation(sums[-1])",
                "else np.maximum(sums[-1], 0)",
                "The hidden layers always use ReLU. Call the function that is passed in: `activation`.",
            ),
            Mistake(" + biases[layer]", "", "The biases are missing from the sums."),
        ],
        hints=[
            "Start from your `forward` of lesson 03. Only the line that applies the sigmoid has to change.",
            "Loop with `for layer in range(len(weights))`, so that you can tell when you are "
            "in the last one.",
            "If `layer == len(weights) - 1`, append `softmax(sums[-1])`, and otherwise "
            "`activation(sums[-1])`.",
        ],
        reasoning="A function can be passed around like any other value, so this one forward pass serves "
        "every activation.",
    ),
    Coding(
        name="activations.softmax_backprop",
        title="a wider backprop",
        task="""
            Now widen lesson 03's `backprop`. Go forwards with `softmax_forward`, and get the last layer's
            deltas from `cross_entropy_deltas`. A hidden layer's deltas are `(next_deltas @ next_weights.T)`
            times the slope at its own sums, as before, but that slope now comes from the function `slope`,
            so write the line out in place of `hidden_deltas`. Your `weight_slopes(inputs, deltas)` works
            unchanged, and a bias's slope is still its delta, averaged over the rows.
        """,
        solution=softmax_backprop,
        uses=["activations.softmax_forward", "activations.cross_entropy_deltas", "backprop.weight_slopes"],
        cases=[
            Case(*_problem(_rng(6), 1, [2, 2]), *_ACTIVATIONS[0], about="no hidden layer"),
            Case(
                *_problem(_rng(7), 1, [2, 2, 2]),
                *_ACTIVATIONS[1],
                about=["a hidden layer", "an activation other than ReLU"],
            ),
            Case(
                *_problem(_rng(8), 3, [2, 4, 3]),
                *_ACTIVATIONS[0],
                about=["a hidden layer", "more than one row"],
            ),
            Case(
                *_problem(_rng(9), 2, [2, 3, 4, 2]),
                *_ACTIVATIONS[1],
                about=[
                    "a hidden layer",
                    "a second hidden layer",
                    "more than one row",
                    "an activation other than ReLU",
                ],
            ),
        ],
        random_case=lambda rng: (
            *_problem(rng, rng.integers(1, 4), _sizes(rng)),
            *_ACTIVATIONS[rng.integers(2)],
        ),
        mistakes=[
            Mistake(
                "* slope(sums[layer])",
                "* sigmoid_slope(sums[layer])",
                "The hidden deltas still use the sigmoid's slope, as lesson 03's `hidden_deltas` does. Use "
                "the function that is passed in: `slope`.",
            ),
            Mistake(
                "slope(sums[layer])",
                "slope(signals[layer + 1])",
                "You took the slope at the layer's outputs. `slope` wants its sums.",
            ),
            Mistake(
                "cross_entropy_deltas(signals[-1], expecteds)",
                "cross_entropy_deltas(signals[-1], expecteds) * slope(sums[-1])",
                "The last layer has no activation of that kind. `cross_entropy_deltas` gives "
                "its deltas whole.",
            ),
            Mistake(
                "cross_entropy_deltas(signals[-1],",
                "cross_entropy_deltas(sums[-1],",
                "`cross_entropy_deltas` wants the network's outputs, which are the last of the signals.",
            ),
            Mistake(
                "delta.mean(axis=0)",
                "delta.sum(axis=0)",
                "The biases' slopes are added over the rows. Our error is a mean, so take their mean.",
            ),
        ],
        hints=[
            "Start from your `backprop` of lesson 03. Three lines change: the forward pass, the last "
            "layer's deltas, and the hidden deltas.",
            "Keep the deltas in a list, and put each new layer's at the front, so that `deltas[0]` is always "
            "that of the next layer. Go through `reversed(range(len(weights) - 1))`.",
            "The deltas of hidden layer `layer` are `(deltas[0] @ weights[layer + 1].T) * "
            "slope(sums[layer])`.",
        ],
        reasoning="The chain rule has not changed. A new error changes where the blame starts, and a new "
        "activation changes one factor on its way back.",
    ),
    Challenge(
        name="softmax.challenge",
        solution="""
            last_sums = softmax_forward(test_inputs, weights, biases, relu)[0][-1]
            errors = {}
            for temperature in 0.1, 0.5, 1, 2, 10:
                tempered = softmax(last_sums / temperature)
                errors[temperature] = cross_entropy(tempered, nnlib.one_hot(test.labels, iris.classes)).mean()
                right = (np.array(iris.classes)[tempered.argmax(axis=1)] == test.labels).sum()
                print(f"temperature {temperature:3}: {right} right, cross-entropy {errors[temperature]:.3f}")

            my_answer = min(errors, key=errors.get)
        """,
        answer=1,
        hint="The last layer's sums are `softmax_forward(test_inputs, weights, biases, relu)[0][-1]`.",
        reasoning="Dividing keeps the order of the sums, so no answer changes, and the accuracy cannot tell "
        "the five apart. Cross-entropy can. A high temperature makes every chance timid, and a low one makes "
        "the mistakes nearly certain, which costs dearly. Having picked a temperature on these rows, you "
        "would "
        "need fresh ones to test it.",
    ),
]
