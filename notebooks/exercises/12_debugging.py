"""Exercises for lesson 12, and its broken experiments. Reading on gives every diagnosis away."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy import array

from nnlib.exercises import Case, Challenge, Coding, Mistake, Prediction, worked

softmax_forward = worked("activations.softmax_forward")
gradient_check = worked("backprop.gradient_check")


def _one_hot(rng, rows, classes):
    return np.eye(classes)[rng.integers(classes, size=rows)]


def _table(rng, least_rows=1):
    return rng.normal(size=(rng.integers(least_rows, 6), rng.integers(1, 5))).round(2)


def _line_error(inputs, expecteds, network):
    """A network of one weight and one bias, for trying a training loop on."""
    (weights,), (biases,) = network
    return ((inputs @ weights + biases - expecteds) ** 2).mean() / 2


def _line_learn(inputs, expecteds, network):
    (weights,), (biases,) = network
    deltas = inputs @ weights + biases - expecteds
    return [weights - 0.2 * inputs.T @ deltas / len(inputs)], [biases - 0.2 * deltas.mean(axis=0)]


def _overfit_case(rng, rows, steps, about=()):
    inputs, expecteds = rng.normal(size=(2, rows + 3, 1)).round(1)
    network = [array([[0.5]])], [array([0.25])]
    return Case(inputs, expecteds, network, _line_learn, _line_error, rows, steps, about=about)


def _half_squares(table):
    """An error whose slopes are the table itself."""
    return (table**2).sum() / 2


def _gap_case(rng):
    table = _table(rng) + 0.005
    return _half_squares, table, table + rng.normal(size=table.shape).round(1)


def _step_case(rng):
    before = [_table(rng) + 0.005 for _ in range(rng.integers(1, 4))]
    return before, [layer + rng.normal(0, 0.3, layer.shape).round(2) for layer in before]


def _scale_case(rng):
    train = 10 * _table(rng, least_rows=2)
    if rng.random() < 0.3:
        train[:, 0] = 3
    return train, rng.normal(2, 5, (rng.integers(1, 5), train.shape[1])).round(1)


def _shuffle_case(rng):
    inputs = _table(rng, least_rows=3)
    return inputs, _one_hot(rng, len(inputs), 3), rng.permutation(len(inputs))


def _backprop_case(rng, sizes, rows, about=()):
    weights = [rng.normal(size=shape) for shape in zip(sizes, sizes[1:])]
    biases = [rng.normal(size=size) for size in sizes[1:]]
    return Case(
        rng.normal(size=(rows, sizes[0])), _one_hot(rng, rows, sizes[-1]), weights, biases, about=about
    )


def _rate_case(errors, about=()):
    rates = [0.001, 0.01, 0.1, 1, 10][: len(errors)]

    def error_at(rate):
        return float(errors[rates.index(rate)])

    error_at.__name__ = f"that gives {np.round(errors, 2).tolist()} for these rates"  # as a verdict shows it
    return Case(error_at, rates, about=about)


def _random_rate_case(rng):
    errors = rng.uniform(0, 9, rng.integers(2, 6))
    errors[rng.integers(len(errors))] = rng.choice([np.nan, np.inf, 50])
    return _rate_case(errors)


def guessing_error(expecteds):
    """expecteds: (rows, classes). Return one number."""
    classes = expecteds.shape[1]
    return -np.log(1 / classes)


def layer_spreads(signals):
    """signals: a list of (rows, neurons). Return a list of numbers."""
    return [signal.std(axis=0).mean() for signal in signals]


def slope_gap(error_of, table, claimed):
    """table and claimed have the same shape. Return one number, near 0 if claimed is right."""
    measured = gradient_check(error_of, table)
    return np.abs(claimed - measured).max() / np.abs(measured).max()


def step_sizes(before, after):
    """before and after: lists of tables. Return a list of numbers."""
    return [np.abs(new - old).mean() / np.abs(old).mean() for old, new in zip(before, after)]


def overfit(inputs, expecteds, network, learn, error, rows, steps):
    """Return a list of `steps` errors."""
    inputs, expecteds = inputs[:rows], expecteds[:rows]
    errors = []
    for _ in range(steps):
        network = learn(inputs, expecteds, network)
        errors.append(error(inputs, expecteds, network))
    return errors


INSTRUMENTS = [
    Coding(
        name="debugging.guessing_error",
        title="the error of knowing nothing",
        task="""
            `expecteds` holds one-hot rows, with a column for each class. Return the mean cross-entropy of
            a network that gives every class the same chance, on every row.
        """,
        solution=guessing_error,
        cases=[
            Case(np.eye(2)[[0, 1, 1]], about="two classes"),
            Case(np.eye(5)[[4, 0]], about="a class with no rows"),
            Case(np.eye(3)[[0, 0, 0, 1, 2]], about="classes of different sizes"),
        ],
        random_case=lambda rng: (_one_hot(rng, rng.integers(1, 8), rng.integers(2, 11)),),
        mistakes=[
            Mistake("shape[1]", "shape[0]", "That counts the rows. The classes are the columns."),
            Mistake("-np.log", "np.log", "Cross-entropy is *minus* the logarithm, so it is never negative."),
            Mistake("np.log(", "np.log10(", "Cross-entropy uses the natural logarithm, `np.log`."),
            Mistake(
                "-np.log(1 / classes)",
                "1 / classes",
                "That is the chance given to the right class. The error is minus its logarithm.",
            ),
        ],
        hints=[
            "What chance does the right class get, if all the classes get the same?",
            "There are `expecteds.shape[1]` classes, and each gets 1 divided by that. Take minus `np.log`.",
        ],
        reasoning="Every row gives its right class the same chance, so every row has the same error, "
        "whatever the labels are. It equals `np.log(classes)`.",
    ),
    Coding(
        name="debugging.layer_spreads",
        title="the spread of each layer",
        task="""
            `signals` is a list of tables, each with a row for each example and a column for each neuron.
            Return a list with one number per table: take the standard deviation of each column, with
            `std`, and then the mean of those.
        """,
        solution=layer_spreads,
        cases=[
            Case([array([[1.0, 5.0], [3.0, 5.0]])], about="a neuron that always says the same"),
            Case([array([[0.0, 1.0], [2.0, 7.0]])], about="neurons of different spreads"),
            Case([array([[0.0], [4.0], [2.0]]), array([[1.0, 0], [2, 0], [6, 9]])], about="two layers"),
        ],
        random_case=lambda rng: ([rng.normal(size=(4, size)) for size in rng.integers(1, 5, 3)],),
        mistakes=[
            Mistake(
                "std(axis=0).mean()",
                "std()",
                "That is the spread of the whole table, which is large even if each neuron is stuck at a "
                "value of its own. Take each column's spread first.",
            ),
            Mistake(
                "axis=0",
                "axis=1",
                "That compares the neurons with each other. We want how much each neuron changes from row "
                "to row, which is along axis 0.",
            ),
            Mistake(".mean()", ".sum()", "A sum grows with the size of the layer. Take the mean."),
        ],
        hints=[
            "For one table, `std` along one of the axes leaves a number for each neuron. Which axis?",
            "`signal.std(axis=0).mean()` is the number for one table. Collect it for every table.",
        ],
        reasoning="A neuron carries news only if what it says depends on the row, so we measure each "
        "neuron across the rows, and only then average over the layer.",
    ),
    Coding(
        name="debugging.slope_gap",
        title="the gradient check, as one number",
        task="""
            `claimed` holds the slopes that some backprop gives for the numbers in `table`. Measure the true
            ones with `gradient_check(error_of, table)`, from lesson 03. Return the largest difference
            between the two, divided by the largest measured slope. "Largest" ignores signs, both times.
        """,
        solution=slope_gap,
        uses=["backprop.gradient_check"],
        tolerance=1e-3,
        cases=[
            Case(_half_squares, array([2.0, 4.0]), array([2.0, 5.0]), about="a claim that is too high"),
            Case(_half_squares, array([1.0, -5.0]), array([-1.0, -4.5]), about="negative slopes"),
            Case(_half_squares, array([[1.0, 2], [3, 4]]), array([[1.0, 2], [3, 4]]), about="a right claim"),
        ],
        random_case=_gap_case,
        mistakes=[
            Mistake(
                "np.abs(claimed - measured)",
                "(claimed - measured)",
                "A slope that is too low is as wrong as one that is too high. Drop the signs of the "
                "differences before you look for the largest.",
            ),
            Mistake(
                " / np.abs(measured).max()",
                "",
                "Slopes can be tiny, and then even a wrong one is close. Divide by the largest measured one.",
            ),
            Mistake(
                "np.abs(measured)",
                "np.abs(claimed)",
                "Divide by the measured slopes. The claimed ones are under suspicion, and might all be 0.",
            ),
            Mistake(
                "np.abs(measured)",
                "measured",
                "The steepest measured slope may be a negative one. Drop the signs there too.",
            ),
        ],
        hints=[
            "`np.abs` drops the signs of a whole array, and `.max()` finds its largest number.",
            "The top of the fraction is `np.abs(claimed - measured).max()`. The bottom has the same form.",
        ],
        reasoning="Dividing makes the gap a share of the slopes themselves, so that the same limit serves "
        "for steep errors and for nearly flat ones.",
    ),
    Coding(
        name="debugging.step_sizes",
        title="the size of a step",
        task="""
            `before` and `after` are a network's weights, one table per layer, before and after one step.
            For each layer, divide the mean size of the changes by the mean size of the weights before the
            step. A size ignores the sign. Return a list with one number per layer.
        """,
        solution=step_sizes,
        cases=[
            Case([array([[2.0, 6.0]])], [array([[2.5, 6.5]])], about="weights that all grow"),
            Case([array([[0.5, -0.3]])], [array([[0.4, -0.24]])], about="both signs"),
            Case(
                [array([[1.0], [-3.0]]), array([[4.0]])],
                [array([[-1.0], [-3.0]]), array([[3.0]])],
                about=["two layers", "both signs"],
            ),
        ],
        random_case=_step_case,
        mistakes=[
            Mistake(
                "np.abs(new - old).mean()",
                "np.abs((new - old).mean())",
                "Changes up and changes down cancel in the mean. Drop the signs first, and then average.",
            ),
            Mistake(
                "np.abs(old).mean()",
                "np.abs(new).mean()",
                "Divide by the weights before the step. After a huge step the weights are huge too, which "
                "would hide it.",
            ),
            Mistake(
                "np.abs(new - old).mean() / np.abs(old).mean()",
                "np.abs((new - old) / old).mean()",
                "You divided weight by weight, so one weight near 0 can swamp the rest. Take the two means "
                "first, and divide once.",
            ),
        ],
        hints=[
            "`zip(before, after)` gives each layer's two tables. The changes are their difference.",
            "The mean size of a table is `np.abs(table).mean()`. You need that twice for each layer.",
        ],
        reasoning="A learning rate means little alone, because a step is the rate times the slopes. This "
        "share says what the step really does to the weights.",
    ),
    Coding(
        name="debugging.overfit",
        title="overfit one small batch",
        task="""
            Take the first `rows` rows of `inputs` and `expecteds`, and train on those alone for `steps`
            steps. `learn(inputs, expecteds, network)` takes one step and returns the new network, and
            `error(inputs, expecteds, network)` gives its error. Return a list of the errors on those same
            rows, one after each step.
        """,
        solution=overfit,
        cases=[
            _overfit_case(np.random.default_rng(0), 2, 1, about="one step"),
            _overfit_case(np.random.default_rng(1), 2, 3, about="more than one step"),
            _overfit_case(np.random.default_rng(2), 1, 2, about=["more than one step", "one row"]),
        ],
        random_case=lambda rng: _overfit_case(rng, int(rng.integers(1, 5)), int(rng.integers(1, 5))),
        mistakes=[
            Mistake(
                "network = learn(",
                "learn(",
                "`learn` leaves the old network as it was and returns a new one. Keep what it returns.",
            ),
            Mistake(
                "inputs[:rows], expecteds[:rows]",
                "inputs, expecteds",
                "You trained on every row. The point is to use so few that the network must get them right.",
            ),
            Mistake(
                "network = learn(inputs, expecteds, network)\n"
                "        errors.append(error(inputs, expecteds, network))",
                "errors.append(error(inputs, expecteds, network))\n"
                "        network = learn(inputs, expecteds, network)",
                "You measured each error before its step. Measure it after.",
            ),
        ],
        hints=[
            "Cut out the small batch once, before the loop. Every step then sees the same rows.",
            "In the loop, `network = learn(...)` comes first, and then `errors.append(error(...))`.",
        ],
        reasoning="It is a training loop with everything taken out that could confuse the result: no "
        "shuffling, no new rows, and nothing to generalise to.",
    ),
]


# The first mistake of each repair is the code that the learner is handed, and that a case really runs.
def split(order):
    """order: (rows,). Return (train_rows, test_rows), two arrays of row numbers."""
    cut = len(order) // 4
    return np.tile(order[cut:], 2), order[:cut]


SPLIT = Coding(
    name="debugging.split",
    title="mend the split",
    task="""
        Short of data, this colleague uses every training row twice. That is harmless in itself: lesson 10
        did much the same with shifted copies. `order` holds the row numbers, already shuffled. The test
        should be the first quarter of them (rounded down), once each. The rest should be trained on: all
        of them in order, and then all of them again, as `np.tile(rows, 2)` arranges.
    """,
    solution=split,
    mend=True,
    cases=[
        Case(array([2, 0, 3, 1]), about="four rows"),
        Case(array([5, 1, 7, 0, 3, 6, 2, 4]), about="more than one test row"),
        Case(np.arange(11)[::-1], about="an uneven quarter"),
    ],
    random_case=lambda rng: (rng.permutation(rng.integers(4, 30)),),
    mistakes=[
        Mistake(
            "cut = len(order) // 4\n    return np.tile(order[cut:], 2), order[:cut]",
            "twice = np.tile(order, 2)\n    cut = len(twice) // 4\n    return twice[cut:], twice[:cut]",
            "The rows are copied before they are split, so every test row has a twin in training.",
        ),
        Mistake(
            "np.tile(order[cut:], 2)",
            "order[cut:]",
            "The leak has gone, but so have the copies. Your colleague wants each training row twice.",
        ),
        Mistake(
            "order[:cut]",
            "np.tile(order[:cut], 2)",
            "Copies of a test row are no new evidence, and make the test look larger than it is.",
        ),
    ],
    hints=[
        "Follow `order = [2, 0, 3, 1]` through it on paper. Which rows end up on both sides?",
        "Swap the two jobs round: cut `order` first, and then copy only the training part.",
    ],
    reasoning="Split first. Whatever copies, alters or learns from rows comes afterwards, and is given the "
    "training rows alone.",
)


def scale(train_inputs, new_inputs):
    """Both are (rows, features). Return the two tables, scaled."""
    scaled = []
    for inputs in train_inputs, new_inputs:
        mean, spread = train_inputs.mean(axis=0), train_inputs.std(axis=0)
        scaled.append((inputs - mean) / np.where(spread == 0, 1, spread))
    return scaled[0], scaled[1]


SCALE = Coding(
    name="debugging.scale",
    title="mend the scaling",
    task="""
        This should standardise both tables, as in lesson 01. A column that is constant in the training
        rows is given a spread of 1, so that nothing is divided by 0.
    """,
    solution=scale,
    mend=True,
    cases=[
        Case(array([[1.0], [5.0]]), array([[7.0], [13.0]]), about="new rows unlike the training rows"),
        Case(array([[1.0], [5.0]]), array([[5.0], [1.0]]), about="new rows like the training rows"),
        Case(array([[2.0, 4], [2, 8]]), array([[5.0, 5]]), about=["a constant column", "one new row"]),
    ],
    random_case=_scale_case,
    mistakes=[
        Mistake(
            "train_inputs.mean(axis=0), train_inputs.std(axis=0)",
            "inputs.mean(axis=0), inputs.std(axis=0)",
            "Each table is scaled by its own mean and spread, so a new row's numbers depend on its company.",
        ),
        Mistake(
            "scaled[0], scaled[1]",
            "train_inputs, new_inputs",
            "The scaled tables are worked out, and then the unscaled ones are returned.",
        ),
        Mistake(
            "train_inputs.std(axis=0)",
            "inputs.std(axis=0)",
            "The mean now comes from the training rows, but the spread must come from them too.",
        ),
    ],
    hints=[
        "On the second time round the loop, which rows do `mean` and `spread` describe?",
        "Measure `mean` and `spread` on `train_inputs`, whichever table is being scaled.",
    ],
    reasoning="The scaler is part of the trained model. It learns once, from the training rows, and every "
    "later row goes through the same sum.",
)


def shuffle(inputs, expecteds, order):
    """inputs: (rows, features); expecteds: (rows, classes); order: (rows,). Return both tables."""
    new_inputs = inputs[order]
    new_expecteds = expecteds[order]
    return new_inputs, new_expecteds


SHUFFLE = Coding(
    name="debugging.shuffle",
    title="mend the shuffle",
    task="""
        This should put the rows into the given order, so that row number `order[0]` comes first, and each
        row should keep its own label.
    """,
    solution=shuffle,
    mend=True,
    cases=[
        Case(array([[10.0], [20.0], [30.0]]), np.eye(3), array([1, 2, 0]), about="every row moves"),
        Case(array([[10.0], [20.0]]), np.eye(2), array([1, 0]), about="two rows change places"),
        Case(
            array([[1.0, 2], [3, 4], [5, 6], [7, 8]]),
            np.eye(2)[[0, 0, 1, 1]],
            array([2, 0, 3, 1]),
            about="every row moves",
        ),
    ],
    random_case=_shuffle_case,
    mistakes=[
        Mistake(
            "new_expecteds = expecteds[order]",
            "new_expecteds = np.zeros_like(expecteds)\n    new_expecteds[order] = expecteds",
            "The inputs are fetched *from* the places in `order`, but the labels are sent *to* them.",
        ),
        Mistake("expecteds[order]", "expecteds", "The inputs move, and the labels stay where they were."),
    ],
    hints=[
        "With `order = [1, 2, 0]`, which input comes first? And which label?",
        "Do to `expecteds` exactly what is done to `inputs`.",
    ],
    reasoning="Make one order, and use it in the same way on everything that has a row for each example.",
)


def start(sizes, seed):
    """sizes: a list such as [64, 32, 10]. Return (weights, biases), each with one array per layer."""
    rng = np.random.default_rng(seed)
    weights = []
    for inputs, neurons in zip(sizes, sizes[1:]):
        limit = np.sqrt(6 / (inputs + neurons))
        draws = rng.random((inputs, neurons))
        weights.append(limit * (2 * draws - 1))
    return weights, [np.zeros(neurons) for neurons in sizes[1:]]


START = Coding(
    name="debugging.start",
    title="mend the starting weights",
    task="""
        These should be Glorot's starting weights, spread evenly from `-limit` to `limit`. The numbers in
        `draws` lie between 0 and 1. A draw of 0 should become `-limit`, and a draw of 1 `limit`.
    """,
    solution=start,
    mend=True,
    cases=[
        Case([2, 1], 0, about="one layer"),
        Case([2, 3, 2], 1, about="a hidden layer"),
        Case([1, 2, 2, 3], 2, about="a hidden layer"),
    ],
    random_case=lambda rng: (rng.integers(1, 6, rng.integers(2, 5)).tolist(), int(rng.integers(100))),
    mistakes=[
        Mistake("2 * draws - 1", "draws - 1", "Every weight comes out negative: from `-limit` up to 0."),
        Mistake(
            "2 * draws - 1", "draws - 0.5", "Those are centred on 0, but reach only half way to `limit`."
        ),
        Mistake("2 * draws - 1", "draws", "Now every weight is positive. They should take both signs."),
    ],
    hints=[
        "What weight does a draw of 0 give now? And a draw of 1?",
        "From -1 to 1 is twice as far as from 0 to 1, so stretch the draws before you shift them.",
    ],
    reasoning="A ReLU never says anything negative. If all the weights after it are negative, no sum in the "
    "next layer can be positive, and that whole layer is dead before training begins.",
)


def relu_backprop(inputs, expecteds, weights, biases):
    """Return (for_weights, for_biases), each with one array per layer."""
    sums, signals = softmax_forward(inputs, weights, biases, lambda sums: np.maximum(sums, 0))
    deltas = [signals[-1] - expecteds]
    for layer in reversed(range(len(weights) - 1)):
        blame = deltas[0] @ weights[layer + 1].T
        deltas.insert(0, np.where(sums[layer] > 0, blame, 0))
    for_weights = [signal.T @ delta / len(inputs) for signal, delta in zip(signals, deltas)]
    return for_weights, [delta.mean(axis=0) for delta in deltas]


BACKPROP = Coding(
    name="debugging.backprop",
    title="mend the backprop",
    task="""
        This should give the slopes of the mean cross-entropy, for ReLU hidden layers and softmax outputs.
        One line is wrong. `np.where(test, a, b)` takes `a` where the test is true, and `b` elsewhere.
    """,
    solution=relu_backprop,
    uses=["activations.softmax_forward"],
    mend=True,
    cases=[
        _backprop_case(np.random.default_rng(0), [2, 2], 2, about="no hidden layer"),
        _backprop_case(np.random.default_rng(1), [2, 3, 2], 2, about="a hidden layer"),
        _backprop_case(np.random.default_rng(2), [2, 4, 3, 2], 3, about="a hidden layer"),
    ],
    random_case=lambda rng: _backprop_case(rng, rng.integers(2, 5, rng.integers(3, 6)), rng.integers(1, 5)),
    mistakes=[
        Mistake(
            "blame, 0)",
            "0, blame)",
            "The blame goes to the neurons that were silent, and is kept from those that spoke.",
        ),
        Mistake(
            "np.where(sums[layer] > 0, blame, 0)",
            "blame",
            "Now every neuron is blamed, even a silent one. A silent ReLU has a slope of 0.",
        ),
    ],
    hints=[
        "The slopes of the output layer are right, so look at how the blame is passed back.",
        "A ReLU's slope is 1 where its sum is positive. Which neurons get their blame here?",
    ],
    reasoning="The output layer's slopes were right all along, and it learned what it could from the layers "
    "before it. That is how a network with a broken backprop still learns something.",
)


def best_rate(error_at, rates):
    """rates: a list. Return one of them."""
    errors = np.array([error_at(rate) for rate in rates])
    return rates[np.where(np.isnan(errors), np.inf, errors).argmin()]


BEST_RATE = Coding(
    name="debugging.best_rate",
    title="find a learning rate",
    task="""
        `error_at(rate)` trains briefly at that rate, and returns the error. Try each of `rates`, and return
        the rate with the lowest error. A run that blows up may return `nan`, "not a number", which is
        neither smaller nor larger than anything: never choose such a run. `np.isnan` recognises it. At
        least one run gives a proper number, and there are no ties.
    """,
    solution=best_rate,
    cases=[
        _rate_case([2.3, 0.4, 1.9], about="no run blows up"),
        _rate_case([2.3, 1.1, 0.2, np.nan], about="a run that gives nan"),
        _rate_case([np.nan, 7.0, 5.0, np.inf], about="a run that gives nan"),
    ],
    random_case=_random_rate_case,
    mistakes=[
        Mistake(
            "np.where(np.isnan(errors), np.inf, errors)",
            "errors",
            "You chose the run that blew up. `argmin` stops at a `nan`, so count those as infinitely bad.",
        ),
        Mistake(
            "rates[np.where(np.isnan(errors), np.inf, errors).argmin()]",
            "np.nanmin(errors)",
            "That is the lowest error. Return the rate that gave it.",
        ),
    ],
    hints=[
        "Collect the errors in an array. What could stand in for a `nan`, so that it never wins?",
        "`np.where(np.isnan(errors), np.inf, errors).argmin()` is the position of the winner.",
    ],
    reasoning="A few short runs, a factor of ten apart, find the right neighbourhood. `np.nanargmin` does "
    "the last line's work in one call.",
)

# What each diagnosis would look like on the chart. A wrong answer is told this, and not what is right.
SIGNS = {
    "unscaled inputs": "the spread of the inputs themselves would be far from 1",
    "huge weights": "the inputs would have their usual spread, and it would grow from layer to layer",
    "dead neurons": "a hidden layer would have no spread even before training. Neurons that die during "
    "training are the victims of something else",
    "gradient bug": "the slope gap would be well above 0",
    "rate too high": "the first error and the spreads would be as usual, and yet the step would be huge",
    "rate too low": "the step would be tiny, although every layer had its usual spread",
    "labels apart": "the small batch would be learned, and yet the training rows would not",
    "leak": "test rows would have twins among the training rows",
    "scaler refitted": "a row's answer would change with its company",
    "nothing": "every line of the chart would be close to the healthy one",
}


@dataclass(kw_only=True)
class Diagnosis(Prediction):
    """Name the fault of an experiment in which `part` has been swapped for `faulty()`."""

    part: str | None
    faulty: Callable[[], Callable] | None

    def experiment(self, healthy):
        """A copy of the healthy experiment with the fault in it. Printing it does not show where."""
        parts = healthy | ({self.part: self.faulty()} if self.part else {})
        # Each colleague has seeds of their own, so that even sound readings differ a little from ours.
        start, offset = parts["start"], 10 * ord(self.name[-1])
        parts["start"] = lambda sizes, seed: start(sizes, seed + offset)
        return {name: _sealed(function) for name, function in parts.items()}


def _sealed(function):
    def part(*arguments):
        return function(*arguments)

    return part


def _as_handed_in(repair, mistake=0):
    return partial(repair.function, repair.mistakes[mistake])


def _stepping_at(rate):
    return lambda: lambda values, slopes: values - rate * slopes


def _case(letter, complaint, fault, part, faulty, look_at, reasoning):
    return Diagnosis(
        name=f"debugging.case_{letter.lower()}",
        title=f"diagnose case {letter}",
        task=f'*"{complaint}"*\n\nAnswer with one of these, in quotes: {", ".join(SIGNS)}.',
        answer=lambda: fault,
        mistakes={
            other: f"If that were so, {sign}. Hold that against the chart."
            for other, sign in SIGNS.items()
            if other != fault
        },
        hints=["Read the chart from the top, and stop at the first line that is far from healthy.", look_at],
        reasoning=reasoning,
        part=part,
        faulty=faulty,
    )


DIAGNOSES = [
    _case(
        "A",
        "It runs without a murmur, and after ten epochs it is no better than guessing.",
        "labels apart",
        "shuffle",
        _as_handed_in(SHUFFLE),
        "It can learn a small batch. Which part does real training use that the small batch does not?",
        "Every instrument reads as usual, so the network and its training are sound. Yet it cannot learn "
        "even its training rows, so what reaches it in the real loop must have no pattern. The labels are "
        "shuffled apart from their rows, in `shuffle`.",
    ),
    _case(
        "B",
        "Mine only guesses too, and I found a great many dead neurons in it. Is ReLU to blame?",
        "rate too high",
        "step",
        _stepping_at(2),
        "The layers were alive before training. What is the first thing that training does to them?",
        "All is well until the first step, which moves the weights by a large share of their own size. The "
        "slopes are right and the signals are of the usual size, so the rate in `step` is too high. The "
        "dead neurons are its victims.",
    ),
    _case(
        "C",
        "It passed its test, so we put it to work. Now the users say that it is nearly always wrong.",
        "scaler refitted",
        "scale",
        _as_handed_in(SCALE),
        "A trained network treats each row on its own. What else sees the rows on their way in?",
        "An answer that depends on the other rows means that something is still learning from them: `scale` "
        "is fitted afresh on every table. The test hid that, because its mix of digits is like the training "
        "mix. Centre a page of sevens on its own mean, and what made them sevens is gone.",
    ),
    _case(
        "D",
        "It does learn, only badly. I suppose that it needs more neurons.",
        "gradient bug",
        "backprop",
        _as_handed_in(BACKPROP),
        "One instrument does not depend on the data, the starting weights or the rate at all.",
        "The slopes from `backprop` disagree with those found by nudging, and no other fault can cause that. "
        "A bug in the gradient often looks like a network that is merely not very good.",
    ),
    _case(
        "E",
        "The error is flat from the first step to the last. A larger rate makes no difference.",
        "dead neurons",
        "start",
        _as_handed_in(START),
        "Follow the spread from the inputs to the last hidden layer. Where does the signal stop?",
        "The second hidden layer says the same for every row before any training, so the fault is in "
        "`start`. No blame gets through a dead layer, which is why the weights do not move at any rate. "
        "Notice that its first error is perfect: a dead network is very good at knowing nothing.",
    ),
    _case(
        "F",
        "No complaints here: I have the best score in the building. I only came to show you.",
        "leak",
        "split",
        _as_handed_in(SPLIT),
        "Compare the test rows with the new ones, and then read the last two lines.",
        "The test score is higher than new rows bear out, and the test rows have twins among the training "
        "rows, so `split` leaks. The network is sound. It is the score that is broken, and nobody complains "
        "of a score that is too good.",
    ),
    _case(
        "G",
        "Mine is full of dead neurons as well. I have copied the learning rate from a run that worked.",
        "unscaled inputs",
        "scale",
        _as_handed_in(SCALE, mistake=1),
        "Several lines are off. Which of them is measured before the network has touched anything?",
        "The inputs are several times too large as they arrive, so `scale` is not doing its job. The rest "
        "follows: large inputs give large sums, a high first error and large slopes, so that a sound rate "
        "takes huge steps, which kill the neurons.",
    ),
    _case(
        "H",
        "It is right on nearly every training row, but gets one test row in ten wrong. Where is the bug?",
        "nothing",
        None,
        None,
        "Is any line really far from the healthy one?",
        "There is no bug. A network does better on rows that it has seen, and a few hundred rows teach it "
        "only so much. This colleague needs more data, and could hunt through the code for ever.",
    ),
    _case(
        "I",
        "The error hardly moves. I think that this problem is too hard for a network.",
        "rate too low",
        "step",
        _stepping_at(0.0005),
        "The layers are alive and the slopes are right. How far does a step go?",
        "Every layer is alive and the slopes are right, but a step changes the weights by a tiny share, so "
        "the rate in `step` is too low. At this pace it would need hundreds of times as many epochs.",
    ),
]

EXERCISES = [
    *INSTRUMENTS,
    *DIAGNOSES,
    SPLIT,
    SCALE,
    SHUFFLE,
    START,
    BACKPROP,
    BEST_RATE,
    Challenge(
        name="debugging.challenge",
        solution='''
            def drift(train_inputs, new_inputs):
                """How far the typical column's mean has moved, in spreads of the training rows."""
                _, scaled = healthy["scale"](train_inputs, new_inputs)
                return np.median(np.abs(scaled.mean(axis=0)))


            scans = {
                "as before": new.inputs,
                "mirrored": new.inputs.reshape(-1, 8, 8)[:, :, ::-1].reshape(-1, 64),
                "a page of sevens": new.inputs[new.labels == 7],
            }
            truths = {"as before": new.labels, "mirrored": new.labels, "a page of sevens": 7}
            scanner_runs = [clinic.trained(healthy, seed) for seed in seeds]
            for scan, pictures in scans.items():
                moved = np.median([drift(run.train.inputs, pictures) for run in scanner_runs])
                hits = [clinic.answers(run, pictures) == truths[scan] for run in scanner_runs]
                print(f"{scan:16} drift {moved:.2f}, accuracy {np.mean(hits):.0%}")
        ''',
        reasoning="Scaled training columns have a mean of 0, so new rows from the same source should too. "
        "Mirrored pictures move the means several times as far as ordinary ones do, and no labels were "
        "needed to see it. But a page of sevens moves them further still, and is read well. "
        "Drift says that the rows have changed, which is a reason to label a few and look, and not proof "
        "that the answers are wrong.",
    ),
]
