"""Exercises for lesson 08."""

import numpy as np
from numpy import array

from nnlib.activations import sigmoid, sigmoid_slope
from nnlib.exercises import Case, Challenge, Coding, Mistake, Prediction, worked

weight_slopes = worked("backprop.weight_slopes")


# Cases hold these functions, and a verdict shows them by name.
def relu(sums):
    return np.maximum(sums, 0)


def relu_slope(sums):
    """Return an array shaped like sums."""
    return np.where(sums > 0, 1.0, 0.0)


def sgd_step(values, slopes, memory, learning_rate):
    return values - learning_rate * slopes, memory


def momentum_step(values, slopes, velocity, learning_rate):
    """values and slopes: arrays of one shape. Return (new values, new velocity)."""
    velocity = 0.9 * velocity + slopes
    return values - learning_rate * velocity, velocity


def adding_step(values, slopes, memory, learning_rate):
    """An optimiser whose memory is a tuple, as Adam's is: it steps along the mean of all slopes so far."""
    total, steps = memory[0] + slopes, memory[1] + 1
    return values - learning_rate * total / steps, (total, steps)


def backprop(inputs, expecteds, weights, biases):
    """Lesson 03's slopes."""
    signals = [inputs]
    for layer_weights, layer_biases in zip(weights, biases):
        signals.append(sigmoid(signals[-1] @ layer_weights + layer_biases))
    blame, for_weights, for_biases = signals[-1] - expecteds, [], []
    for layer in reversed(range(len(weights))):
        deltas = blame * signals[layer + 1] * (1 - signals[layer + 1])
        for_weights.insert(0, signals[layer].T @ deltas / len(inputs))
        for_biases.insert(0, deltas.mean(axis=0))
        blame = deltas @ weights[layer].T
    return for_weights, for_biases


_ACTIVATIONS = [(relu, relu_slope), (sigmoid, sigmoid_slope)]
_OPTIMISERS = [(sgd_step, None), (momentum_step, 0), (adding_step, (0, 0))]
_rng = np.random.default_rng


def _numbers(rng, *shape):
    return rng.uniform(-2, 2, shape).round(2)


def _shape(rng):
    """Of a layer's biases or of its weights."""
    return rng.integers(1, 5, rng.integers(1, 3))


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


def _random_momentum(rng):
    shape = _shape(rng)
    velocity = _numbers(rng, *shape) if rng.random() < 0.7 else 0
    return _numbers(rng, *shape), _numbers(rng, *shape), velocity, rng.integers(1, 10) / 10


def _random_adam(rng):
    shape = _shape(rng)
    memory = _numbers(rng, *shape), _numbers(rng, *shape) ** 2, int(rng.integers(1, 30))
    return _numbers(rng, *shape), _numbers(rng, *shape), memory, rng.integers(1, 10) / 10


def _random_layers(rng):
    shapes = [_shape(rng) for _ in range(rng.integers(1, 4))]
    layers, slopes, velocities = ([_numbers(rng, *shape) for shape in shapes] for _ in range(3))
    return layers, slopes, velocities, momentum_step, rng.integers(1, 10) / 10


def _random_orders(rng):
    rows = rng.integers(2, 9)
    orders = [rng.permutation(rows) for _ in range(rng.integers(1, 4))]
    return orders, int(rng.integers(1, 5)), rng.integers(1, 10) / 10


def _training_case(rng, sizes, steps, optimiser):
    plan = [(rng.permutation(4)[: rng.integers(1, 4)], rng.integers(2, 10) / 10) for _ in range(steps)]
    return *_problem(rng, 4, sizes), plan, backprop, *optimiser


def epochs_to_target(scores, target):
    """scores: (epochs,). Return a number of epochs, or np.inf."""
    for epoch, score in enumerate(scores, start=1):
        if score >= target:
            return epoch
    return np.inf


def is_dead(outputs):
    """outputs: (rows, neurons). Return (neurons,)."""
    return (outputs == 0).all(axis=0)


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


def batches(order, batch_size):
    """order: (rows,). Return a list of arrays of row numbers."""
    return [order[start : start + batch_size] for start in range(0, len(order), batch_size)]


def falling_plan(orders, batch_size, learning_rate):
    """orders: a list of (rows,) arrays. Return a list of (row numbers, rate) pairs."""
    every_batch = []
    for order in orders:
        every_batch += batches(order, batch_size)
    steps = len(every_batch)
    return [(rows, learning_rate * (1 - step / steps)) for step, rows in enumerate(every_batch)]


def adam_step(values, slopes, memory, learning_rate):
    """values and slopes: arrays of one shape. Return (new values, (mean, mean_square, steps))."""
    mean, mean_square, steps = memory
    steps = steps + 1
    mean = 0.9 * mean + 0.1 * slopes
    mean_square = 0.999 * mean_square + 0.001 * slopes**2
    direction = mean / (1 - 0.9**steps)
    size = np.sqrt(mean_square / (1 - 0.999**steps)) + 1e-8
    return values - learning_rate * direction / size, (mean, mean_square, steps)


def step_layers(layers, slopes, memories, step, learning_rate):
    """step(values, slopes, memory, rate) gives (values, memory). Return (layers, memories)."""
    new_layers, new_memories = [], []
    for values, layer_slopes, memory in zip(layers, slopes, memories):
        new_values, new_memory = step(values, layer_slopes, memory, learning_rate)
        new_layers.append(new_values)
        new_memories.append(new_memory)
    return new_layers, new_memories


def train_in_batches(inputs, expecteds, weights, biases, plan, slopes_of, step, memory):
    """plan: a list of (row numbers, rate) pairs. Return (weights, biases)."""
    weight_memories, bias_memories = [memory] * len(weights), [memory] * len(biases)
    for rows, rate in plan:
        for_weights, for_biases = slopes_of(inputs[rows], expecteds[rows], weights, biases)
        weights, weight_memories = step_layers(weights, for_weights, weight_memories, step, rate)
        biases, bias_memories = step_layers(biases, for_biases, bias_memories, step, rate)
    return weights, biases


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
    Coding(
        name="activations.batches",
        title="cut an epoch into batches",
        task="""
            `order` holds the row numbers, already shuffled. Cut it into pieces of `batch_size`, keeping its
            order, and return them as a list. If some rows are left over, they make a last, smaller batch.
        """,
        solution=batches,
        cases=[
            Case(array([2, 0, 3, 1]), 2, about="no rows left over"),
            Case(array([4, 0, 6, 2, 5, 1, 3]), 3, about="rows left over"),
            Case(array([1, 2, 0]), 1, about=["no rows left over", "batches of one row"]),
            Case(array([1, 2, 0]), 5, about=["rows left over", "fewer rows than one batch"]),
        ],
        random_case=lambda rng: (rng.permutation(rng.integers(1, 12)), int(rng.integers(1, 6))),
        mistakes=[
            Mistake(
                "len(order), batch_size)",
                "len(order) - batch_size + 1, batch_size)",
                "The rows that are left over have gone missing. A slice may run past the end, and then "
                "gives what there is.",
            ),
            Mistake(
                "range(0, len(order), batch_size)",
                "range(len(order))",
                "Your batches overlap, since each starts one row after the last. Step by `batch_size`.",
            ),
            Mistake(
                "order[start :",
                "np.arange(len(order))[start :",
                "Those are positions within `order`, so the shuffle is lost. Return the "
                "numbers that it holds.",
            ),
            Mistake(
                "[order[start : start + batch_size] for start in range(0, len(order), batch_size)]",
                "np.array_split(order, batch_size)",
                "That makes `batch_size` pieces. We want pieces of `batch_size` rows each.",
            ),
        ],
        hints=[
            "With batches of 3, the pieces start at the positions 0, 3, 6 and so on.",
            "`range(0, len(order), batch_size)` gives the starts, and `order[start : start + "
            "batch_size]` a piece.",
        ],
        reasoning="Every row is in exactly one batch, so going through the list once is one epoch.",
    ),
    Coding(
        name="activations.falling_plan",
        title="a plan with a falling rate",
        task="""
            `orders` holds one shuffled order for each epoch. Cut each with your `batches`, and return one
            list for the whole of training, with a pair `(rows, rate)` for every step. The rate falls in a
            straight line: if there are `steps` steps in all, then step number `step`, counted from 0, has the
            rate `learning_rate * (1 - step / steps)`.
        """,
        solution=falling_plan,
        uses=["activations.batches"],
        cases=[
            Case([array([2, 0, 3, 1])], 2, 0.8, about="one epoch"),
            Case([array([2, 0, 3, 1]), array([1, 3, 0, 2])], 2, 0.8, about="more than one epoch"),
            Case([array([2, 0, 1])], 2, 0.5, about=["one epoch", "rows left over"]),
            Case(
                [array([2, 0, 1]), array([0, 2, 1]), array([1, 0, 2])],
                2,
                3,
                about=["more than one epoch", "rows left over"],
            ),
        ],
        random_case=_random_orders,
        mistakes=[
            Mistake(
                "enumerate(every_batch)",
                "enumerate(every_batch, start=1)",
                "You counted the steps from 1, so the last has a rate of 0 and is wasted. Count from 0.",
            ),
            Mistake(
                "steps = len(every_batch)",
                "steps = len(orders)",
                "That is the number of epochs. `steps` is the number of batches in all the epochs together.",
            ),
            Mistake(
                "(1 - step / steps)", "(step / steps)", "Your rate rises. It should start full, and fall."
            ),
            Mistake(
                "every_batch += batches",
                "every_batch = batches",
                "Only the last epoch is in your plan. Add each epoch's batches to those that you have.",
            ),
            Mistake(
                "step / steps",
                "step * len(orders) % steps / steps",
                "Your rate starts afresh in every epoch. Count `step` and `steps` over all the epochs.",
            ),
        ],
        hints=[
            "Do it in two stages. First collect the batches of all the epochs in one list; its "
            "length is `steps`.",
            "`+=` adds one list's items to another, and `for step, rows in enumerate(...)` "
            "numbers them from 0.",
        ],
        reasoning="The rate falls over the whole of training, and does not start afresh in each epoch. Long "
        "steps cover the distance, and short ones let the weights settle.",
    ),
    Coding(
        name="activations.momentum_step",
        title="momentum",
        task="""
            Take one step with momentum. The new velocity is 0.9 times the old one, plus the slopes. The new
            values are the old ones minus the learning rate times the **new** velocity. Return both, and leave
            the arrays that you were given as they are. Before the first step, `velocity` is the number 0.
        """,
        solution=momentum_step,
        cases=[
            Case(array([1.0, 2]), array([2.0, -1]), 0, 0.1, about="the first step"),
            Case(array([0.8, 2.1]), array([2.0, 1]), array([2.0, -1]), 0.1, about="a later step"),
            Case(
                np.ones((2, 3)),
                _numbers(_rng(10), 2, 3),
                _numbers(_rng(11), 2, 3),
                0.5,
                about=["a later step", "a table"],
            ),
        ],
        random_case=_random_momentum,
        mistakes=[
            Mistake(
                "learning_rate * velocity,",
                "learning_rate * slopes,",
                "The velocity is right, but the step does not use it. Step along the velocity.",
            ),
            Mistake(
                "velocity = 0.9 * velocity + slopes\n    return values - learning_rate * velocity, velocity",
                "return values - learning_rate * velocity, 0.9 * velocity + slopes",
                "You stepped along the old velocity. Work out the new one first, and step along that.",
            ),
            Mistake(
                "+ slopes",
                "+ 0.1 * slopes",
                "That is a running mean, which Adam uses. Plain momentum adds the slopes whole.",
            ),
            Mistake("values - ", "values + ", "That step goes uphill. Subtract it."),
            Mistake(
                "0.9 * velocity + slopes",
                "0.9 * (velocity + slopes)",
                "Only the old velocity fades. The new slopes are added afterwards, in full.",
            ),
        ],
        hints=[
            "It is `sgd_step` with one more line before the step.",
            "First `velocity = 0.9 * velocity + slopes`. Then step with `velocity` where "
            "`sgd_step` has `slopes`.",
        ],
        reasoning="Slopes that keep their sign pile up in the velocity, to as much as ten times their size. "
        "Slopes that keep changing sign cancel.",
    ),
    Coding(
        name="activations.adam_step",
        title="Adam",
        task="""
            Take one step of Adam, by the five lines of the table above. `memory` is the tuple
            `(mean, mean_square, steps)`, and is `(0, 0, 0)` before the first step. Return the new values and
            the new memory. The memory keeps the running means as they are **before** the correction.
        """,
        solution=adam_step,
        cases=[
            Case(array([1.0, 1]), array([2.0, -0.02]), (0, 0, 0), 0.1, about="the first step"),
            Case(
                array([0.9, 1.1]),
                array([1.0, 3]),
                (array([0.2, -0.1]), array([0.004, 0.001]), 1),
                0.1,
                about="a later step",
            ),
            Case(
                array([1.0, 1]),
                array([0.0, 1e-8]),
                (0, 0, 0),
                0.5,
                about=["the first step", "a slope at or near 0"],
            ),
            Case(
                np.ones((2, 2)),
                _numbers(_rng(12), 2, 2),
                (np.ones((2, 2)), np.ones((2, 2)), 9),
                0.3,
                about=["a later step", "a table"],
            ),
        ],
        random_case=_random_adam,
        mistakes=[
            Mistake(
                "size, (mean, mean_square, steps)",
                "size, (direction, mean_square / (1 - 0.999**steps), steps)",
                "The step is right, but your memory holds the corrected means, which the next step would "
                "correct again. Remember them as they were before the correction.",
            ),
            Mistake(
                "mean / (1 - 0.9**steps)",
                "mean",
                "The mean has not been corrected for its start at 0. Divide it by `1 - 0.9**steps`.",
            ),
            Mistake(
                "mean_square / (1 - 0.999**steps)",
                "mean_square",
                "The mean square has not been corrected for its start at 0. Divide it by `1 - 0.999**steps`.",
            ),
            Mistake(
                "np.sqrt(mean_square / (1 - 0.999**steps))",
                "mean_square / (1 - 0.999**steps)",
                "You divided by the mean square. Its square root is the typical size of a slope.",
            ),
            Mistake(
                " + 1e-8",
                "",
                "A weight whose slopes have all been 0 now gets 0 / 0. Add `1e-8` to the size.",
            ),
            Mistake(
                ")) + 1e-8",
                ") + 1e-8)",
                "Add the `1e-8` after taking the square root. Inside the root it counts as 0.0001.",
            ),
        ],
        hints=[
            "Unpack with `mean, mean_square, steps = memory`, and then write one line for each "
            "line of the table.",
            "Count the step first, or the corrections divide by 0. Give the corrected numbers new names.",
            "End with `return values - learning_rate * direction / size, (mean, mean_square, steps)`.",
        ],
        reasoning="Direction and size are in the same units, so their ratio does not depend on how steep the "
        "ground is. It is near 1 or −1 while the slopes agree, and near 0 when they keep changing sign.",
    ),
    Coding(
        name="activations.step_layers",
        title="a step for every layer",
        task="""
            `layers`, `slopes` and `memories` are lists with one entry per layer. `step` is an optimiser such
            as `sgd_step`. Call it once for each layer, with that layer's own array, slopes and memory.
            Return two new lists: the new arrays and the new memories.
        """,
        solution=step_layers,
        cases=[
            Case([array([1.0, 2])], [array([2.0, -1])], [0], momentum_step, 0.1, about="one layer"),
            Case(
                [array([1.0, 2]), array([3.0, 4])],
                [array([2.0, -1]), array([0.5, 1])],
                [array([1.0, 1]), array([-2.0, 3])],
                momentum_step,
                0.5,
                about="more than one layer",
            ),
            Case(
                [np.ones((2, 3)), np.ones((3, 1))],
                [_numbers(_rng(13), 2, 3), _numbers(_rng(14), 3, 1)],
                [(0, 0), (0, 0)],
                adding_step,
                0.2,
                about=["more than one layer", "a memory that is a tuple"],
            ),
        ],
        random_case=_random_layers,
        mistakes=[
            Mistake(
                "new_memories.append(new_memory)",
                "new_memories.append(memory)",
                "You returned the old memories, so the optimiser would forget every step. Keep the new ones.",
            ),
            Mistake(
                "layer_slopes, memory, learning_rate)",
                "layer_slopes, memories[0], learning_rate)",
                "Every layer was given the first layer's memory. Each has its own.",
            ),
            Mistake(
                "new_layers.append(new_values)",
                "new_layers.append(values)",
                "You returned the arrays from before the step. `step` changes nothing, and returns new ones.",
            ),
        ],
        hints=[
            "Start two empty lists, and walk through the three that you were given with `zip`.",
            "Inside the loop, `new_values, new_memory = step(values, layer_slopes, memory, learning_rate)`.",
        ],
        reasoning="This function never looks inside a memory. It only hands each one back to the optimiser, "
        "so it works with any of them.",
    ),
    Coding(
        name="activations.train_in_batches",
        title="the training loop",
        task="""
            Follow the `plan`. For each `(rows, learning_rate)` in it, get the slopes for those rows alone
            from `slopes_of(inputs[rows], expecteds[rows], weights, biases)`, which returns
            `(for_weights, for_biases)`. Then move the weights with your `step_layers`, and the biases
            likewise. Every array has a memory of its own, which starts as `memory` and is carried from each
            step to the next, so keep one list of memories for the weights and another for the biases.
            Return the final weights and biases.
        """,
        solution=train_in_batches,
        uses=["activations.step_layers"],
        cases=[
            Case(*_training_case(_rng(15), [2, 2], 1, _OPTIMISERS[0]), about="one step"),
            Case(*_training_case(_rng(16), [2, 2], 3, _OPTIMISERS[0]), about="more than one step"),
            Case(
                *_training_case(_rng(17), [2, 2], 3, _OPTIMISERS[1]),
                about=["more than one step", "an optimiser with a memory"],
            ),
            Case(
                *_training_case(_rng(18), [2, 3, 2], 3, _OPTIMISERS[2]),
                about=["more than one step", "an optimiser with a memory", "more than one layer"],
            ),
        ],
        random_case=lambda rng: _training_case(
            rng, _sizes(rng), rng.integers(1, 4), _OPTIMISERS[rng.integers(3)]
        ),
        mistakes=[
            Mistake(
                "inputs[rows], expecteds[rows]",
                "inputs, expecteds",
                "Every step used the whole table. Take the rows of the batch: `inputs[rows]` "
                "and `expecteds[rows]`.",
            ),
            Mistake(
                "_memories = step_layers",
                "_forgotten = step_layers",
                "The optimiser starts from an empty memory at every step. Make the memories once, before the "
                "loop, and keep the ones that `step_layers` returns.",
                places=2,
            ),
            Mistake(
                "biases, bias_memories = step",
                "_, bias_memories = step",
                "The biases never move. They need a step of their own, with memories of their own.",
            ),
            Mistake(
                "\n    return weights, biases",
                "\n        return weights, biases",
                "Training ends after one step, because `return` is inside the loop.",
            ),
        ],
        hints=[
            "Before the loop, make two lists of memories. `[memory] * len(weights)` has one for each layer.",
            "The loop has three lines: get the slopes, step the weights, step the biases.",
            "`weights, weight_memories = step_layers(weights, for_weights, weight_memories, step, rate)`.",
        ],
        reasoning="The loop knows nothing of activations, errors or optimisers, since all of "
        "those are handed "
        "to it. Networks with billions of weights are trained by a loop of this shape.",
    ),
    Challenge(
        name="activations.challenge",
        solution="""
            taken_away = {
                "nothing": {},
                "biases": {"bias": False},
                "Glorot weights": {"init": "book"},
                "cross-entropy": {"loss": "squared"},
                "the falling rate": {"falling_rate": False},
                "centred inputs": {"scaler": nnlib.MinMaxScaler},
                "Adam": {"optimizer": "sgd"},
            }
            for name, change in taken_away.items():
                rate, runs = at_best_rate(on_wine, [0.03, 0.1, 0.3, 1], **(with_adam | change))
                print(f"without {name:16} {runs.mean:.1%} at rate {rate}")


            def softplus(sums):
                return np.logaddexp(0, sums)  # log(1 + exp(sums)), safe for large sums


            some_sums = np.array([-2.0, 0, 3])
            print("its slope by nudging:", gradient_check(lambda sums: softplus(sums).sum(), some_sums))
            print("the sigmoid:         ", sigmoid(some_sums))

            smooth = nnlib.Activation(softplus, sigmoid)
            rate, runs = at_best_rate(on_iris, [0.1, 0.3, 1], activation=smooth, bias=True)
            print(f"softplus: {runs.mean:.1%} on iris at rate {rate}; it fades {fading(smooth):.0f} times")
        """,
        reasoning="Centred inputs are missed most. With everything else in place, no other single change "
        "costs much, because the rungs can stand in for each other. Softplus is a ReLU with its "
        "corner rounded off, and its slope turns out to be the sigmoid. It does as well as the "
        "others on iris. Its slope near 0 is only one half, so with Glorot weights it fades more "
        "than ReLU does, though far less than the sigmoid.",
    ),
]
