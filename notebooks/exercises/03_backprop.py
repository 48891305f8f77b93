"""Exercises for lesson 03."""

import numpy as np
from numpy import array

from nnlib import sigmoid, sigmoid_slope
from nnlib.exercises import Case, Challenge, Coding, Mistake, Prediction
from nnlib.network import Network

_ROWS, _HIDDEN, _DEEP = "more than one row", "a hidden layer", "a second hidden layer"
_UNEVEN, _OUTPUTS = "layers of different sizes", "more than one output"
_INTEGERS = "expected outputs that are integers"
_FEEDS = "more than one neuron in the next layer"


def _numbers(seed, *shapes):
    rng = np.random.default_rng(seed)
    return tuple(rng.uniform(-2, 2, shape).round(1) for shape in shapes)


def _problem(seed, rows, sizes):
    """(inputs, expecteds, weights, biases) for a network with layers of these sizes."""
    rng = np.random.default_rng(seed)
    (inputs,) = _numbers(rng, (rows, sizes[0]))
    expecteds = rng.integers(0, 2, (rows, sizes[-1])).astype(float)
    return inputs, expecteds, list(_numbers(rng, *zip(sizes, sizes[1:]))), list(_numbers(rng, *sizes[1:]))


def _random_problem(rng):
    return _problem(rng, rng.integers(1, 5), rng.integers(1, 4, rng.integers(2, 5)))


# Layers of one size come first: there a mix-up gives wrong numbers, and not an error about shapes.
_PROBLEMS = [
    (_problem(11, 1, [2, 2]), ["one row", "no hidden layer", _OUTPUTS]),
    (_problem(12, 1, [2, 2, 2]), ["one row", _HIDDEN, _OUTPUTS]),
    (_problem(13, 2, [2, 2, 2]), [_ROWS, _HIDDEN, _OUTPUTS]),
    (_problem(14, 3, [2, 1]), [_ROWS, "no hidden layer", _UNEVEN]),
    (_problem(15, 1, [2, 3, 1]), ["one row", _HIDDEN, _UNEVEN]),
    (_problem(16, 1, [2, 2, 2, 2]), ["one row", _HIDDEN, _DEEP, _OUTPUTS]),
    (_problem(17, 4, [3, 2, 4, 2]), [_ROWS, _HIDDEN, _DEEP, _UNEVEN, _OUTPUTS]),
]


def _with_integers(inputs, expecteds, weights, biases):
    return inputs, expecteds.astype(int), weights, biases


def _without_expecteds(inputs, expecteds, weights, biases):
    return inputs, weights, biases


def _random_outputs(rng):
    shape = rng.integers(1, 5, 2)
    return rng.uniform(0.02, 0.98, shape).round(2), rng.integers(0, 2, shape).astype(float)


def _random_hidden_layer(rng):
    rows, neurons, following = rng.integers(1, 5, 3)
    return _numbers(rng, (rows, neurons), (neurons, following), (rows, following))


def _random_layer(rng):
    rows, inputs, neurons = rng.integers(1, 5, 3)
    return _numbers(rng, (rows, inputs), (rows, neurons))


def sum_of_squares(table):
    return (table**2).sum()


def square_of_sum(table):
    return table.sum() ** 2


def sine_of_sum(table):
    return np.sin((table * np.arange(1, table.size + 1).reshape(table.shape) / table.size).sum())


def _random_table(rng):
    error_of = [sum_of_squares, square_of_sum, sine_of_sum][rng.integers(3)]
    return error_of, *_numbers(rng, rng.integers(1, 4, rng.integers(1, 3)))


def _count_learned():
    network = Network([4, 6, 3], 0.3, seed=0, bias=True)
    return sum(layer.size for layer in [*network.weights, *network.biases])


def forward(inputs, weights, biases):
    """inputs: (rows, inputs); weights and biases: lists with one array per layer.

    Return (sums, signals), two lists of arrays of shape (rows, neurons).
    """
    sums, signals = [], [inputs]
    for layer in range(len(weights)):
        layer_sums = signals[-1] @ weights[layer] + biases[layer]
        sums.append(layer_sums)
        signals.append(sigmoid(layer_sums))
    return sums, signals


def output_deltas(outputs, expecteds):
    """outputs and expecteds: (rows, neurons). Return (rows, neurons)."""
    slopes = outputs * (1 - outputs)
    return (outputs - expecteds) * slopes


def hidden_deltas(sums, next_weights, next_deltas):
    """sums: (rows, neurons); next_weights: (neurons, next); next_deltas: (rows, next).

    Return (rows, neurons).
    """
    blame = next_deltas @ next_weights.T
    return blame * sigmoid_slope(sums)


def weight_slopes(inputs, deltas):
    """inputs: (rows, inputs); deltas: (rows, neurons). Return (inputs, neurons)."""
    return inputs.T @ deltas / len(inputs)


def backprop(inputs, expecteds, weights, biases):
    """inputs: (rows, inputs); expecteds: (rows, outputs); weights and biases: lists.

    Return (for_weights, for_biases), two lists with one array of slopes per layer.
    """
    sums, signals = forward(inputs, weights, biases)
    deltas = [output_deltas(signals[-1], expecteds)]
    for layer in reversed(range(len(weights) - 1)):
        # Each result goes to the front of the list, so deltas[0] belongs to the next layer.
        deltas.insert(0, hidden_deltas(sums[layer], weights[layer + 1], deltas[0]))
    for_weights, for_biases = [], []
    for layer in range(len(weights)):
        for_weights.append(weight_slopes(signals[layer], deltas[layer]))
        for_biases.append(deltas[layer].mean(axis=0))
    return for_weights, for_biases


def gradient_check(error_of, table):
    """error_of: a function from an array to a number. Return slopes, in the shape of table."""
    nudge = 1e-6
    slopes = np.zeros(table.shape)
    for place in np.ndindex(table.shape):
        up, down = table.copy(), table.copy()
        up[place] += nudge
        down[place] -= nudge
        slopes[place] = (error_of(up) - error_of(down)) / (2 * nudge)
    return slopes


def error(inputs, expecteds, weights, biases):
    """Half the squared error, added over the outputs and averaged over the rows."""
    sums, signals = forward(inputs, weights, biases)
    return (0.5 * (signals[-1] - expecteds) ** 2).sum(axis=1).mean()


def train(inputs, expecteds, weights, biases, learning_rate, epochs):
    """Take one step per epoch, on all the rows at once. Return (weights, biases, errors)."""
    errors = []
    for _ in range(epochs):
        errors.append(error(inputs, expecteds, weights, biases))
        for_weights, for_biases = backprop(inputs, expecteds, weights, biases)
        weights = [table - learning_rate * slopes for table, slopes in zip(weights, for_weights)]
        biases = [row - learning_rate * slopes for row, slopes in zip(biases, for_biases)]
    return weights, biases, errors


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
        name="backprop.forward",
        title="the forward pass",
        task="""
            `weights` and `biases` are lists, with one array per layer. Pass `inputs` through every layer in
            turn, and return two lists. `sums` holds each layer's weighted sums, bias included. `signals`
            starts with `inputs`, and goes on with each layer's outputs, so it is one longer than `sums`. Your
            function should work for any number of layers. `sigmoid` is ready to use.
        """,
        solution=forward,
        cases=[Case(*_without_expecteds(*problem), about=about) for problem, about in _PROBLEMS],
        random_case=lambda rng: _without_expecteds(*_random_problem(rng)),
        mistakes=[
            Mistake(
                "signals[-1] @",
                "inputs @",
                "Every layer is reading the network's inputs. Only the first should: each of the others "
                "reads the outputs of the layer before it, which are the latest of the signals.",
            ),
            Mistake(" + biases[layer]", "", "The biases are missing. They are part of each layer's sums."),
            Mistake(
                "signals[-1] @",
                "(sums or signals)[-1] @",
                "A layer is reading the sums of the layer before it. It should read that layer's outputs, "
                "which are the sums after the sigmoid.",
            ),
            Mistake(
                "sigmoid(layer_sums)",
                "layer_sums",
                "The sigmoid is missing. A layer's outputs are the sigmoid of its sums.",
            ),
            Mistake(
                "sums.append(layer_sums)",
                "sums.append(layer_sums - biases[layer])",
                "Your signals are right, but the sums that you keep lack the biases. Keep exactly what goes "
                "into the sigmoid, since that is where we will need its slope.",
            ),
            Mistake(
                "return sums, signals",
                "return sums, signals[1:]",
                "`signals` should start with the inputs themselves. We will need them for the slopes of the "
                "first layer's weights.",
            ),
            Mistake(
                "return sums, signals",
                "return signals, sums",
                "The two lists have changed places. Return `sums` first.",
            ),
            Mistake(
                "return sums, signals",
                "return sums[-1], signals[-1]",
                "Those are the last layer's sums and outputs. The way back needs every layer's, so collect "
                "them in two lists.",
            ),
            Mistake(
                "    return sums",
                "        return sums",
                "Your function stops after the first layer. Is `return` inside the loop?",
            ),
        ],
        hints=[
            "Start with `sums = []` and `signals = [inputs]`, and add one array to each for every layer.",
            "In `for layer in range(len(weights)):`, what comes into the layer is the latest signal, "
            "`signals[-1]`.",
            "The layer's sums are `signals[-1] @ weights[layer] + biases[layer]`. Append them to `sums`, and "
            "append their sigmoid to `signals`.",
        ],
        reasoning="Since `signals` starts with the inputs, the first layer is no special case: every layer "
        "reads the latest signal and adds the next. So `signals[layer]` is what went into a layer, and "
        "`signals[-1]` is the network's answer.",
    ),
    Coding(
        name="backprop.output_deltas",
        title="the deltas of the output layer",
        task="""
            Return the delta of each output neuron, for each row. You are given the `outputs`, which have been
            through the sigmoid already, and not the sums. So take the sigmoid's slope in the form that needs
            only the output.
        """,
        solution=output_deltas,
        cases=[
            Case(array([[0.8]]), array([[1.0]]), about="one row"),
            Case(array([[0.3, 0.9]]), array([[1.0, 0]]), about=["one row", _OUTPUTS]),
            Case(array([[0.6], [0.1], [0.5]]), array([[0.0], [1], [0.2]]), about=_ROWS),
            Case(array([[0.2, 0.7], [0.99, 0.4]]), array([[0.0, 1], [0, 1]]), about=[_ROWS, _OUTPUTS]),
            Case(array([[0.3], [0.6]]), array([[0], [1]]), about=[_ROWS, _INTEGERS]),
        ],
        random_case=_random_outputs,
        mistakes=[
            Mistake(
                "outputs * (1 - outputs)",
                "sigmoid_slope(outputs)",
                "`sigmoid_slope` expects sums, and puts them through the sigmoid. These are outputs already, "
                "so the slope is output × (1 - output).",
            ),
            Mistake(
                "outputs - expecteds",
                "expecteds - outputs",
                "The sign is flipped. Where an output is too high, raising it raises the error, so the delta "
                "is positive: use output - expected.",
            ),
            Mistake(
                " * slopes",
                "",
                "That is the slope of the error for each output. A delta is its slope for the sum, one link "
                "further back, so multiply by the sigmoid's slope.",
            ),
            Mistake(
                "(outputs - expecteds)",
                "0.5 * (outputs - expecteds) ** 2",
                "You used the error itself. The chain needs its slope, which is output - expected.",
            ),
            Mistake(
                "(outputs - expecteds)",
                "outputs - expecteds",
                "Python multiplies before it subtracts. Put brackets round `outputs - expecteds`.",
            ),
            Mistake(
                " * slopes",
                " * slopes / len(outputs)",
                "You divided by the number of rows. Each row keeps its own deltas; averaging comes later.",
            ),
        ],
        hints=[
            "A delta is two links multiplied: from the sum to the output, and from the output to the error.",
            "The slopes of those links are `outputs * (1 - outputs)` and `outputs - expecteds`.",
        ],
        reasoning="Each output neuron has its own chain to the error, and `*` works number by number, so one "
        "line serves every neuron and every row.",
    ),
    Coding(
        name="backprop.hidden_deltas",
        title="the deltas of a hidden layer",
        task="""
            Return the delta of each neuron in a sigmoid layer, for each row. `sums` are the layer's own
            weighted sums. `next_weights` lead from it to the next layer, and `next_deltas` are that layer's
            deltas. Let the shapes guide you; `sigmoid_slope` is ready to use.
        """,
        solution=hidden_deltas,
        # Square weights first: there a lost transpose gives wrong numbers, whichever way it is written.
        cases=[
            Case(array([[0.0, 1]]), array([[1.0, 2], [3, 4]]), array([[0.5, -1]]), about=["one row", _FEEDS]),
            Case(*_numbers(1, (2, 3), (3, 2), (2, 2)), about=[_ROWS, _UNEVEN, _FEEDS]),
            Case(*_numbers(2, (4, 2), (2, 1), (4, 1)), about=[_ROWS, _UNEVEN]),
            Case(*_numbers(3, (3, 3), (3, 3), (3, 3)), about=[_ROWS, _FEEDS]),
            Case(*_numbers(4, (2, 1), (1, 3), (2, 3)), about=[_ROWS, _UNEVEN, _FEEDS]),
        ],
        random_case=_random_hidden_layer,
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
                "blame * sigmoid_slope(sums)",
                "sigmoid_slope(sums) * next_deltas @ next_weights.T",
                "Python works through `*` and `@` from left to right, so the slopes were applied to the next "
                "layer's deltas. Put brackets round the `@`.",
            ),
            Mistake(
                "return blame",
                "return -blame",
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
        solution=weight_slopes,
        cases=[
            Case(array([[1.0, 2], [0, 1]]), array([[0.5, -1], [2, 3]]), about=_ROWS),
            Case(*_numbers(5, (4, 3), (4, 2)), about=[_ROWS, _UNEVEN]),
            Case(*_numbers(6, (1, 2), (1, 3)), about=["one row", _UNEVEN]),
            Case(*_numbers(7, (3, 1), (3, 2)), about=[_ROWS, _UNEVEN]),
        ],
        random_case=_random_layer,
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
    Coding(
        name="backprop.backprop",
        title="backprop",
        task="""
            Return the slope of the error for every weight and every bias, as two lists that are shaped like
            `weights` and `biases`, with the first layer first. Follow the plan above, for any number of
            layers, and call `forward`, `output_deltas`, `hidden_deltas` and `weight_slopes` to do the
            arithmetic. No weight moves yet.
        """,
        solution=backprop,
        uses=[
            "backprop.forward",
            "backprop.output_deltas",
            "backprop.hidden_deltas",
            "backprop.weight_slopes",
        ],
        cases=[
            *(Case(*problem, about=about) for problem, about in _PROBLEMS),
            Case(*_with_integers(*_problem(18, 2, [2, 2, 1])), about=[_ROWS, _HIDDEN, _UNEVEN, _INTEGERS]),
        ],
        random_case=_random_problem,
        mistakes=[
            Mistake(
                "output_deltas(signals[-1]",
                "output_deltas(sums[-1]",
                "`output_deltas` was given the last layer's sums. It needs the outputs: the last signal.",
            ),
            Mistake(
                "hidden_deltas(sums[layer]",
                "hidden_deltas(signals[layer + 1]",
                "`hidden_deltas` was given the layer's outputs. It needs the layer's sums.",
            ),
            Mistake(
                "weights[layer + 1]",
                "weights[layer]",
                "Those are the weights that lead into the hidden layer. Blame comes back along the weights "
                "that leave it, which belong to the next layer.",
            ),
            Mistake(
                "deltas[0]))",
                "deltas[-1]))",
                "Every hidden layer is given the output layer's deltas. It needs those of the layer right "
                "after it, which are the ones that you found last.",
            ),
            Mistake(
                "reversed(range(len(weights) - 1))",
                "range(len(weights) - 1)",
                "You are going through the hidden layers from left to right. A layer needs the deltas of the "
                "one after it, so start with the last hidden layer.",
            ),
            Mistake(
                "reversed(range(len(weights) - 1))",
                "reversed(range(len(weights)))",
                "You asked a list for an entry that is not there. Layers count from 0, and the output layer "
                "has none after it. Does your backward loop visit only the `len(weights) - 1` hidden layers?",
            ),
            Mistake(
                "weight_slopes(signals[layer]",
                "weight_slopes(signals[layer + 1]",
                "`weight_slopes` was given what came out of the layer. It needs what went in, and since "
                "`signals` starts with the inputs, that is `signals[layer]`.",
            ),
            Mistake(
                ".mean(axis=0)",
                ".sum(axis=0)",
                "The slopes of the biases are added over the rows. Our error is a mean, so average them.",
            ),
            Mistake(
                ".mean(axis=0)",
                "",
                "The slopes of the biases still have a row for each example. Average over the rows with "
                "`axis=0`, so that one number is left for each neuron.",
            ),
            Mistake(
                ".mean(axis=0)",
                ".mean()",
                "You averaged all of a layer's deltas into one number. Each neuron has a bias of its own, so "
                "average over the rows only: `axis=0`.",
            ),
            Mistake(
                "return for_weights, for_biases",
                "return for_weights[::-1], for_biases[::-1]",
                "The slopes are right, but the last layer comes first. Put them in the order of `weights`.",
            ),
        ],
        hints=[
            "Begin with `sums, signals = forward(...)`. Then start a list of deltas that holds only the "
            "output layer's: `deltas = [output_deltas(signals[-1], expecteds)]`.",
            "`for layer in reversed(range(len(weights) - 1)):` visits the hidden layers from right to left. "
            "Put each result at the front of the list, and the next layer's deltas are always `deltas[0]`.",
            "In that loop: `deltas.insert(0, hidden_deltas(sums[layer], weights[layer + 1], deltas[0]))`.",
            "In a second loop, over every layer, collect `weight_slopes(signals[layer], deltas[layer])` in "
            "one list and `deltas[layer].mean(axis=0)` in another.",
        ],
        reasoning="One pass forwards keeps the sums and the signals. One pass backwards turns each layer's "
        "deltas into those of the layer before. After that, a layer's slopes need only what went into it and "
        "its own deltas.",
    ),
    Coding(
        name="backprop.gradient_check",
        title="slopes by nudging",
        task="""
            `error_of` is a function that takes an array and returns one number. For each number in `table`,
            measure the slope of `error_of(table)` by nudging that number up and down by `1e-6`, while all
            the other numbers stay as they are. Return the slopes in an array of the same shape as `table`,
            which may have any number of axes. Nudge copies, and leave `table` as it is.
        """,
        solution=gradient_check,
        # Wide enough for a nudge in one direction only, which measures the same slope a little less finely.
        tolerance=1e-4,
        cases=[
            Case(sum_of_squares, array([3.0]), about="a flat array"),
            Case(sum_of_squares, array([1.0, -2, 0.5]), about=["a flat array", "more than one number"]),
            Case(
                square_of_sum, array([[1.0, 2], [0, -1]]), about=["rows and columns", "more than one number"]
            ),
            Case(sine_of_sum, *_numbers(8, (2, 3)), about=["rows and columns", "more than one number"]),
            Case(sine_of_sum, *_numbers(9, (2, 1, 2)), about=["more than two axes", "more than one number"]),
            Case(
                sine_of_sum, *_numbers(10, (2, 1, 2, 2)), about=["more than two axes", "more than one number"]
            ),
        ],
        random_case=_random_table,
        mistakes=[
            Mistake(
                "(2 * nudge)",
                "nudge",
                "Your slopes are doubled. From a nudge down to a nudge up is two nudges, so divide by "
                "`2 * nudge`.",
            ),
            Mistake(
                "error_of(up) - error_of(down)",
                "error_of(down) - error_of(up)",
                "The sign is flipped. A slope is the error after the nudge up, minus the error after the "
                "nudge down.",
            ),
            Mistake(
                "up, down = table.copy(), table.copy()",
                "up = down = table.copy()",
                "Your slopes are all 0, or nearly. Either the two nudged tables are one and the same array, "
                "so make a copy for each, or the brackets round `2 * nudge` are missing.",
            ),
            Mistake(
                "np.ndindex(table.shape)",
                "np.ndindex(table)",
                "`np.ndindex` takes a shape, and not the array itself. Give it `table.shape`.",
            ),
            Mistake(
                "up[place] += nudge\n        down[place] -= nudge",
                "up += nudge\n        down -= nudge",
                "You nudged every number at once, which adds their slopes together. Nudge only the number "
                "at one place.",
            ),
        ],
        hints=[
            "Start from `slopes = np.zeros(table.shape)`, and fill it in with "
            "`for place in np.ndindex(table.shape):`.",
            "Inside the loop, make two fresh copies of the table. Raise `up[place]` by the nudge, and lower "
            "`down[place]` by it.",
            "`slopes[place] = (error_of(up) - error_of(down)) / (2 * nudge)`.",
        ],
        reasoning="This knows nothing of layers or deltas, so it cannot share a mistake with `backprop`. The "
        "price is two runs of `error_of` for every number in the table.",
    ),
    Coding(
        name="backprop.train",
        title="the training loop",
        task="""
            In each epoch, first call `error` on the network as it stands, and add the result to a list. Then
            get the slopes from `backprop`, and move every layer's weights and biases one step against them.
            The next epoch starts from there. Return the last weights, the last biases, and the list of
            errors. Make new lists and new arrays, so that the network you were given stays as it is.
        """,
        solution=train,
        uses=["backprop.forward", "backprop.backprop"],
        given=[error],
        cases=[
            Case(*_problem(21, 1, [2, 1]), 0.5, 1, about=["one epoch", "no hidden layer"]),
            Case(*_problem(22, 2, [2, 2, 2]), 2.0, 1, about=["one epoch", _HIDDEN]),
            Case(*_problem(23, 3, [2, 1]), 0.3, 2, about=["more than one epoch", "no hidden layer"]),
            Case(*_problem(24, 4, [3, 2, 4, 2]), 1.5, 3, about=["more than one epoch", _HIDDEN, _DEEP]),
            Case(
                *_with_integers(*_problem(25, 2, [2, 1])),
                2,
                1,
                about=["one epoch", "no hidden layer", _INTEGERS],
            ),
        ],
        random_case=lambda rng: (*_random_problem(rng), rng.integers(2, 30) / 10, int(rng.integers(1, 4))),
        mistakes=[
            Mistake(
                " - learning_rate",
                " + learning_rate",
                "The sign is flipped, so the network walks uphill. Subtract the slopes.",
                places=2,
            ),
            Mistake(
                "learning_rate * ",
                "",
                "The learning rate is missing. It sets the size of each step.",
                places=2,
            ),
            Mistake(
                "row - learning_rate * slopes",
                "row",
                "The weights move, but the biases never do. They take a step against their slopes too.",
            ),
            Mistake(
                "return weights, biases, errors",
                "return weights, biases, errors[1:] + [error(inputs, expecteds, weights, biases)]",
                "The network is right, but each error was noted after the step. Note it before, so that the "
                "list starts with the error of the untrained network.",
            ),
            Mistake(
                "for_weights, for_biases = backprop(inputs, expecteds, weights, biases)",
                "if len(errors) == 1:\n"
                "            for_weights, for_biases = backprop(inputs, expecteds, weights, biases)",
                "Every step uses the slopes of the starting network. The slopes change as the weights move, "
                "so call `backprop` in each epoch, with the latest weights and biases.",
            ),
            Mistake(
                "    return weights",
                "        return weights, biases, errors * epochs\n    return weights",
                "Every epoch starts again from the network that you were given. Call the new lists `weights` "
                "and `biases`, so that the next epoch uses them. That does not alter the caller's lists.",
            ),
            Mistake(
                "errors.append(error(inputs, expecteds, weights, biases))",
                "error = error(inputs, expecteds, weights, biases)",
                "A variable named `error` hides the function of that name. Give the number another name.",
            ),
            Mistake(
                "    return weights",
                "        return weights",
                "Your function stops after one epoch. Is `return` inside the loop?",
            ),
        ],
        hints=[
            "Loop with `for _ in range(epochs):`. In the loop, append `error(...)` to a list, call "
            "`backprop(...)`, and then replace `weights` and `biases`.",
            "`weights` is a list, so step one layer at a time. `zip(weights, for_weights)` pairs each table "
            "with its slopes. Avoid `-=`, which would change the arrays that you were given.",
            "`weights = [table - learning_rate * slopes for table, slopes in zip(weights, for_weights)]`, "
            "and the same for the biases.",
        ],
        reasoning="This is lesson 02's walk downhill, with `backprop` in place of nudging. All the slopes "
        "are found before any weight moves, so they all belong to the same network.",
    ),
    Challenge(
        name="backprop.challenge",
        solution="""
            def faulty_backprop(inputs, expecteds, weights, biases):
                sums, signals = forward(inputs, weights, biases)
                last = output_deltas(signals[-1], expecteds)
                first = hidden_deltas(signals[1], weights[1], last)  # the bug: this should be sums[0]
                for_weights = [weight_slopes(signals[0], first), weight_slopes(signals[1], last)]
                return for_weights, [first.mean(axis=0), last.mean(axis=0)]


            def faulty_error(expecteds):
                weights, biases = random_network([2, 2, 1], seed=0)
                for _ in range(1000):
                    for_weights, for_biases = faulty_backprop(corners, expecteds, weights, biases)
                    weights = [table - 5 * slopes for table, slopes in zip(weights, for_weights)]
                    biases = [row - 5 * slopes for row, slopes in zip(biases, for_biases)]
                return error(corners, expecteds, weights, biases)


            print(f"error on OR:  {faulty_error(np.array([[0], [1], [1], [1]])):.3f}")
            print(f"error on XOR: {faulty_error(xor):.3f}")

            (first_table, last_table), no_biases = random_network([2, 2, 1], seed=0)
            by_nudging = gradient_check(
                lambda table: error(corners, xor, [table, last_table], no_biases), first_table
            )
            by_backprop = faulty_backprop(corners, xor, [first_table, last_table], no_biases)[0][0]
            print("faulty slopes divided by true ones:", (by_backprop / by_nudging).round(2), sep="\\n")

            my_answer = "XOR" if faulty_error(xor) > faulty_error(np.array([[0], [1], [1], [1]])) else "OR"
        """,
        answer="XOR",
        reasoning="With the bug, the network still learns OR, so a trial on an easy problem would have "
        "passed it. On XOR it stays at the error of a network that always says one half, and you might have "
        "blamed the seed. The gradient check needs no training and leaves no doubt: every ratio should be 1, "
        "and none is.",
    ),
]
