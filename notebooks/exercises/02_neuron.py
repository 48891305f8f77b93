"""Exercises for lesson 02."""

from numpy import array

from nnlib.activations import sigmoid
from nnlib.exercises import Case, Challenge, Coding, Mistake, Prediction


def _numbers(rng, shape):
    return rng.uniform(-3, 3, shape).round(1)


def _random_neuron(rng):
    rows, features = rng.integers(1, 5, 2)
    return _numbers(rng, (rows, features)), _numbers(rng, features), rng.integers(-20, 21) / 10


def _random_step(rng):
    position, slopes = _numbers(rng, (2, rng.integers(1, 5)))
    return position, slopes, rng.integers(1, 50) / 10


def neuron(inputs, weights, bias):
    """inputs: (rows, features); weights: (features,); bias: a number. Return (rows,)."""
    return sigmoid(inputs @ weights + bias)


def sigmoid_slope(sums):
    """Return an array of slopes, in the shape of sums."""
    outputs = sigmoid(sums)
    return outputs * (1 - outputs)


def step(position, slopes, learning_rate):
    """position and slopes are arrays of the same shape. Return the new position."""
    return position - learning_rate * slopes


EXERCISES = [
    Coding(
        name="neuron.output",
        title="a whole neuron",
        task="""
            Return the neuron's output for every row of `inputs`: the weighted sum, plus the bias, through
            the `sigmoid` defined above.
        """,
        solution=neuron,
        cases=[
            Case(array([[1.0, 0], [0.5, 1]]), array([2.0, -1]), 0.5, about="more than one feature"),
            Case(
                array([[0.0, 0, 0], [1, 2, 3]]),
                array([0.3, -0.2, 0.1]),
                -2.0,
                about=["more than one feature", "more features than rows"],
            ),
            Case(
                array([[0.2], [0.9], [-4]]),
                array([3.0]),
                1.0,
                about=["one feature", "more rows than features"],
            ),
        ],
        random_case=_random_neuron,
        mistakes=[
            Mistake(" + bias)", ")", "The bias is missing. Add it to the weighted sum."),
            Mistake(
                " + bias)",
                ") + bias",
                "You added the bias after the sigmoid, so the output can leave 0 to 1. Put it in the sum.",
            ),
            Mistake("sigmoid(", "(", "That is the sum. A neuron's output is the sigmoid of its sum."),
            Mistake(
                "@",
                "*",
                "`*` multiplies each input by its weight, but does not add the products up. `@` does both.",
            ),
        ],
        hints=[
            "`inputs @ weights` has a weighted sum for each row.",
            "Add `bias`, and then apply `sigmoid`.",
        ],
        reasoning="`@` gives a sum for each row, the one bias is broadcast over them, and the sigmoid "
        "squashes each. No loop is needed.",
    ),
    Prediction(
        name="neuron.boundary",
        title="where is the neuron undecided?",
        task="""
            A neuron has one input, a weight of 4 and a bias of -3. At what input is its output exactly
            one half?
        """,
        answer=lambda: min((n / 100 for n in range(-200, 200)), key=lambda x: abs(sigmoid(4 * x - 3) - 0.5)),
        mistakes={
            0.875: "There the sum is 0.5. The output is 0.5 where the sum is 0.",
            -0.75: "Check the sign: 4 times -0.75, minus 3, is -6. The sum must be 0.",
            0: "The sum must be 0, not the input. At an input of 0 the sum is the bias, -3.",
        },
        hints=["For which sum is the sigmoid one half?", "Solve 4x - 3 = 0."],
        reasoning="The sigmoid is one half where the sum is 0, and 4x - 3 = 0 at x = 0.75. Without a bias "
        "that point would always be at 0.",
    ),
    Coding(
        name="neuron.sigmoid_slope",
        title="the sigmoid's slope",
        task="""
            `sums` is an array of weighted sums, which have not been through the sigmoid yet. Return the
            slope of the sigmoid at each of them.
        """,
        solution=sigmoid_slope,
        cases=[
            Case(array([0.0, 2]), about="more than one sum"),
            Case(array([-3.0, -0.5, 0.25, 1, 6]), about=["more than one sum", "a negative sum"]),
            Case(array([-30.0, 0.7, 30]), about=["more than one sum", "a negative sum", "a sum far from 0"]),
            Case(array([-1.5]), about=["one sum", "a negative sum"]),
        ],
        random_case=lambda rng: (2 * _numbers(rng, rng.integers(1, 6)),),
        mistakes=[
            Mistake(
                "sigmoid(sums)",
                "sums",
                "You treated the sums as if they were outputs already. The formula output × (1 - output) "
                "needs the outputs, so put the sums through the sigmoid first.",
            ),
            Mistake(
                "sigmoid(sums)",
                "sigmoid(sigmoid(sums))",
                "That is the slope taken at the output and not at the sum: the sigmoid was applied twice.",
            ),
            Mistake(
                "(1 - outputs)",
                "(outputs - 1)",
                "The sign is flipped. The sigmoid always climbs, so its slope is positive: use 1 - output.",
            ),
            Mistake(
                "outputs * (1 - outputs)",
                "outputs",
                "That is the sigmoid's height. Its slope is that height times (1 - height).",
            ),
        ],
        hints=[
            "The formula speaks of the output, and you are given the sums.",
            "Start with `outputs = sigmoid(sums)`, and then multiply by `(1 - outputs)`.",
        ],
        reasoning="An output near 0 makes the first factor small, and one near 1 the second. The slope is "
        "largest in between: 0.5 × 0.5 = 0.25, at a sum of 0.",
    ),
    Coding(
        name="neuron.step",
        title="one step downhill",
        task="""
            `position` holds the numbers being learned, and `slopes` the slope of the error for each of
            them. Return the position after one step of gradient descent. Leave the old position as it is:
            we want to draw the path.
        """,
        solution=step,
        cases=[
            Case(array([1.0, 2]), array([4.0, -2]), 0.1, about=["more than one number", "a negative slope"]),
            Case(
                array([0.0, -3, 5]),
                array([0.5, 0, -0.25]),
                2.0,
                about=["more than one number", "a negative slope"],
            ),
            Case(array([7.0]), array([0.01]), 30.0, about="one number"),
        ],
        random_case=_random_step,
        mistakes=[
            Mistake(
                "position -",
                "position +",
                "The sign is flipped, so you are walking uphill. A positive slope means that the error "
                "grows with that number: make the number smaller.",
            ),
            Mistake("learning_rate * ", "", "The learning rate is missing. It sets the size of the step."),
            Mistake(
                "position -", "-", "That is the step itself. Add it to the position that you start from."
            ),
        ],
        hints=["Where a slope is positive, which way is down?", "Subtract `learning_rate * slopes`."],
        reasoning="Subtracting moves each number against its slope, so downhill. Steep slopes give long "
        "steps, and the steps shrink by themselves as the ground levels out.",
    ),
    Challenge(
        name="neuron.challenge",
        solution="""
            learned = 0
            for pattern in np.ndindex(2, 2, 2, 2):  # every row of four 0s and 1s
                outputs = learn(np.array(pattern))(corners)
                if (abs(outputs - pattern) < 0.25).all():
                    learned += 1
                else:
                    print("not learned:", pattern)
            print(learned, "of 16 learned")

            my_answer = learned
        """,
        answer=14,
        reasoning="Fourteen of the sixteen can be learned. The two that cannot are XOR and its opposite, the "
        "only patterns in which like corners lie diagonally across from each other. Every other pattern "
        "asks for no line at all, or for one that cuts off a corner or a side of the square.",
    ),
]
