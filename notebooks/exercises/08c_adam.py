"""Exercises for lesson 08c."""

import numpy as np
from numpy import array

from nnlib.activations import sigmoid
from nnlib.exercises import Case, Challenge, Coding, Mistake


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
            Case(array([40, 7, 19]), 2, about=["rows left over", "some of the rows only"]),
        ],
        random_case=lambda rng: (rng.permutation(rng.integers(1, 12)), int(rng.integers(1, 6))),
        mistakes=[
            Mistake(
                "len(order), batch_size)",
                "len(order) - batch_size + 1, batch_size)",
                "The rows that are left over have gone missing. A slice may run past the end, and then "
                "gives what there is, so let a batch start at each of `range(0, len(order), batch_size)`.",
            ),
            Mistake(
                "len(order), batch_size)",
                "len(order) + 1, batch_size)",
                "Where no rows are left over, your last batch is empty. `range(0, len(order), batch_size)` "
                "gives exactly the places at which a batch starts.",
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
            Case(
                [np.ones((1, 2, 1, 2))],
                [_numbers(_rng(19), 1, 2, 1, 2)],
                [None],
                sgd_step,
                1,
                about=["one layer", "no memory", "four axes"],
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
            step to the next, so keep one list of memories for the weights and another for the biases:
            `[memory] * len(weights)` makes such a list. Return the final weights and biases.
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
            Case(
                *_training_case(_rng(20), [2, 2], 2, (adam_step, (0, 0, 0))),
                about=["more than one step", "an optimiser with a memory"],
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
            Case(
                *_numbers(_rng(21), 2, 1, 2, 1, 2),
                (np.full((1, 2, 1, 2), 0.5), np.full((1, 2, 1, 2), 0.25), 3),
                0.1,
                about=["a later step", "four axes"],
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
    Challenge(
        name="adam.challenge",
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
            means = {}
            for name, change in taken_away.items():
                rate, runs = at_best_rate(on_wine, [0.03, 0.1, 0.3, 1], **(with_adam | change))
                means[name] = runs.mean
                print(f"without {name:16} {runs.mean:.1%} at rate {rate}")

            my_answer = min(means, key=means.get)
        """,
        answer="centred inputs",
        hint=(
            '`with_adam | {"bias": False}` is the recipe without its biases. Give each version its best rate.'
        ),
        reasoning="Centred inputs are missed most. With everything else in place, no other single change "
        "costs much, because the rungs can stand in for each other.",
    ),
]
