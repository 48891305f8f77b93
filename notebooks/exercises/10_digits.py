"""Exercises for lesson 10."""

import numpy as np
from numpy import array

from nnlib.datasets import load_digits
from nnlib.encoding import one_hot
from nnlib.exercises import Case, Challenge, Coding, Mistake, Prediction
from nnlib.network import Network
from nnlib.splits import split


def _scrambled() -> str:
    """Twins that start from the same weights, each weight following its pixel."""
    train, test = split(load_digits(), test_size=450, seed=0)
    right = []
    for order in np.arange(64), np.random.default_rng(0).permutation(64):
        network = Network([64, 16, 10], 0.01, 0, init="glorot", optimizer="adam", batch_size=32)
        network.weights[0] = network.weights[0][order]
        network.train(train.inputs[:, order] / 16, one_hot(train.labels, train.classes), epochs=5)
        right.append((network.outputs(test.inputs[:, order] / 16).argmax(axis=1) == test.labels).mean())
    return "same" if abs(right[0] - right[1]) < 0.01 else "lower" if right[1] > 0.2 else "guessing"


def _random_outputs(rng):
    rows, classes = rng.integers(1, 7), rng.integers(2, 5)
    shares = array([rng.choice(range(1, 20), classes, replace=False) for _ in range(rows)])  # no ties
    return (
        shares / shares.sum(axis=1, keepdims=True),
        rng.integers(classes, size=rows),
        rng.integers(3, 8) / 10,
    )


def _random_picture(rng):
    return rng.integers(1, 17, rng.integers(2, 6, 2)).astype(float), *rng.integers(-1, 2, 2).tolist()


def _random_copies(rng):
    copies, rows, pixels = rng.integers(1, 5, 3)
    return list(rng.integers(0, 17, (copies, rows, pixels)).astype(float)), rng.integers(10, size=rows)


def _random_layers(rng, sizes):
    """(for_weights, weights)"""
    return ([rng.uniform(-2, 2, shape).round(1) for shape in zip(sizes, sizes[1:])] for _ in range(2))


def add_decay(for_weights, weights, decay):
    """for_weights and weights: one array per layer; decay: a number. Return a list like them."""
    return [slopes + decay * layer for slopes, layer in zip(for_weights, weights)]


def sure_only(outputs, labels, level):
    """outputs: (rows, classes); labels: (rows,). Return (answered, right)."""
    sure = outputs.max(axis=1) >= level
    right = outputs.argmax(axis=1) == labels
    return sure.sum(), (sure & right).sum()


def shift(picture, down, right):
    """picture: (lines, columns). Return a picture of the same shape."""
    lines, columns = picture.shape
    padded = np.pad(picture, 1)
    top, left = 1 - down, 1 - right
    return padded[top : top + lines, left : left + columns]


def stack(copies, labels):
    """Return (inputs, labels), with a row for each picture of each copy."""
    all_inputs = np.concatenate(copies)
    all_labels = np.concatenate([labels] * len(copies))
    return all_inputs, all_labels


EXERCISES = [
    Prediction(
        name="digits.position",
        title="find the pixel",
        task="""
            A pixel lies in line 2 and column 5 of the picture. At which position is it among the 64 numbers?
            Count everything from 0.
        """,
        answer=lambda: int(np.arange(64).reshape(8, 8)[2, 5]),
        mistakes={
            42: "That is line 5 and column 2. The numbers run along a line first, like the words on a page.",
            10: "That is 2 × 5. Count the pixels that come before it: some whole lines, and part of one.",
            12: "You counted lines and columns from 1. Line 2 has two whole lines before it, 0 and 1.",
            13: "Line 2 has two whole lines before it, 0 and 1, and you passed over only one.",
            22: "It is the 22nd number, but positions count from 0.",
        },
        hints=["Line 0 takes the positions 0 to 7.", "Pass over two lines of 8, and then 5 more pixels."],
        reasoning="2 × 8 + 5 = 21. The pixel below it is at 29: a neighbour in the picture, and 8 places "
        "away in the row.",
    ),
    Coding(
        name="digits.decay",
        title="weight decay",
        task="""
            `for_weights` holds the slopes that backprop found, with one array per layer, and `weights` the
            weights that they belong to. Return a new list of slopes, in which `decay` times each weight has
            been added to that weight's slope.
        """,
        solution=add_decay,
        cases=[
            Case([array([[0.0, 0.5]])], [array([[2.0, -3]])], 0.1, about="one layer"),
            Case(*_random_layers(np.random.default_rng(0), [2, 2, 2]), 0.5, about="more than one layer"),
            Case(
                *_random_layers(np.random.default_rng(1), [3, 2, 4]),
                0.01,
                about=["more than one layer", "layers of different shapes"],
            ),
        ],
        random_case=lambda rng: (
            *_random_layers(rng, rng.integers(1, 4, rng.integers(2, 5))),
            rng.integers(1, 10) / 10,
        ),
        mistakes=[
            Mistake(
                "slopes + decay",
                "slopes - decay",
                "That pushes the weights away from 0. A step goes against the slope, so a positive weight "
                "needs a larger slope in order to shrink.",
            ),
            Mistake(
                "decay * layer",
                "decay",
                "Every slope gained the same amount. Each should gain `decay` times its own weight.",
            ),
            Mistake(
                "decay * layer",
                "decay * abs(layer)",
                "That pushes negative weights further down. Keep each weight's sign, and it is pulled to 0 "
                "from either side.",
            ),
            Mistake(
                "decay * layer",
                "decay * slopes",
                "You added a share of the slopes. Add a share of the weights.",
            ),
        ],
        hints=[
            "The layers have different shapes, so deal with them one at a time, using `zip`.",
            "For one layer, the answer is `slopes + decay * layer`.",
        ],
        reasoning="This is the slope of an extra error: half of `decay` times the square of each weight. A "
        "weight stays large only if it lowers the real error by enough to pay for that.",
    ),
    Coding(
        name="digits.sure_only",
        title="answer only when sure",
        task="""
            `outputs` has a row for each picture and a column for each digit, starting from 0. The network
            answers only where its largest output is at least `level`. Return two counts: how many pictures
            it answers, and how many of those answers are right.
        """,
        solution=sure_only,
        cases=[
            Case(
                array([[0.9, 0.1], [0.4, 0.6], [0.05, 0.95]]),
                array([0, 1, 0]),
                0.8,
                about=["a sure mistake", "a right answer that is not sure"],
            ),
            Case(
                array([[0.75, 0.25], [0.125, 0.875], [0.625, 0.375]]),
                array([0, 0, 0]),
                0.75,
                about=["a sure mistake", "a right answer that is not sure", "an output equal to the level"],
            ),
            Case(
                array([[0.5, 0.3, 0.2], [0.1, 0.2, 0.7]]),
                array([0, 2]),
                0.99,
                about=["a right answer that is not sure", "no sure answer"],
            ),
            Case(
                array([[0.1, 0.8, 0.1], [0, 0.1, 0.9], [0.4, 0.3, 0.3], [1, 0, 0]]),
                array([1, 1, 0, 0]),
                0.6,
                about=["a sure mistake", "a right answer that is not sure"],
            ),
            Case(array([[0.9, 0.1], [0.2, 0.8]]), array([0, 1]), 0.7, about="every answer sure and right"),
        ],
        random_case=_random_outputs,
        mistakes=[
            Mistake(
                "(sure & right).sum()",
                "right.sum()",
                "Your second count includes pictures that were passed over. Count those that are both sure "
                "and right: `sure & right`.",
            ),
            Mistake(
                "outputs.max(axis=1)",
                "outputs[np.arange(len(labels)), labels]",
                "You looked at the output of the true digit, which nobody knows when a new picture arrives. "
                "Look at the largest output.",
            ),
            Mistake(">= level", "> level", "An output of exactly `level` counts as sure. Use `>=`."),
            Mistake(
                "outputs.max(axis=1)",
                "outputs.argmax(axis=1)",
                "`argmax` says which output is the largest. For how large it is, use `max`.",
            ),
        ],
        hints=[
            "Make two arrays of `True` and `False`, with one value a row: is it sure, and is it right?",
            "`outputs.max(axis=1)` is how sure, and `outputs.argmax(axis=1)` the answer. `a & b` is both.",
        ],
        reasoning="Whether to answer is decided from the outputs alone, so the same rule works on pictures "
        "that have no label. The labels serve only to mark it.",
    ),
    Prediction(
        name="digits.scrambled",
        title="scrambled pictures",
        task="""
            We train a fresh network on the scrambled training pictures, and test it on the scrambled test
            pictures. Will its accuracy be about the `"same"` as before, clearly `"lower"`, or no better than
            `"guessing"`?
        """,
        answer=_scrambled,
        mistakes={
            "lower": "That would be so if the network made use of which pixels are neighbours. Where in a "
            "weighted sum would that come in?",
            "guessing": "That would happen to the old network, or if each picture were scrambled in its own "
            "way. But this network is new, and every picture is scrambled in the same way.",
        },
        hints=[
            "Would the iris network have done worse with its four columns in another order?",
            "A neuron adds up pixel × weight. Does the order of adding matter?",
        ],
        reasoning="Scrambling only puts the columns in another order. Put the weights in that order too, and "
        "every sum is what it was, so the scrambled problem is exactly as easy.",
    ),
    Coding(
        name="digits.shift",
        title="shift a picture",
        task="""
            The picture may be of any size. Return a new one with everything moved `down` lines down and
            `right` columns to the right. Each is −1, 0 or 1, and −1 means up, or left. Ink that crosses the
            edge is lost, and blank paper (0) comes in on the other side. `np.pad(picture, 1)` gives a copy
            with a border of zeros.
        """,
        solution=shift,
        cases=[
            Case(np.arange(1.0, 10).reshape(3, 3), 0, 1, about="a move to the right"),
            Case(np.arange(1.0, 10).reshape(3, 3), 1, 0, about="a move down"),
            Case(np.arange(1.0, 17).reshape(4, 4), -1, 1, about=["a move up", "a move to the right"]),
            Case(np.arange(1.0, 5).reshape(2, 2), 0, 0, about="no move"),
            Case(
                np.arange(1.0, 7).reshape(2, 3),
                1,
                -1,
                about=["a move down", "a move to the left", "a picture that is not square"],
            ),
            Case(np.arange(1.0, 65).reshape(8, 8), 0, -1, about="a move to the left"),
        ],
        random_case=_random_picture,
        mistakes=[
            Mistake(
                "np.pad(picture, 1)",
                'np.pad(picture, 1, mode="wrap")',
                "Ink that left on one side came back on the other, as it does with `np.roll`. Blank paper "
                "should come in.",
            ),
            Mistake(
                "1 - down, 1 - right",
                "1 + down, 1 + right",
                "The picture moved the opposite way. To move the ink right, move the window left.",
            ),
            Mistake(
                "1 - down, 1 - right",
                "1 - right, 1 - down",
                "Down and right have changed places. The first index picks lines, so it goes with `down`.",
            ),
            Mistake(
                "padded[top : top + lines, left : left + columns]",
                "padded[top:, left:]",
                "Your window starts in the right place but runs to the edge. Cut it to the picture's size.",
            ),
        ],
        hints=[
            "Put a border round the picture, and cut out a window of the old size, a little off centre.",
            "With no shift, the window starts at line 1 and column 1. To move the ink right, start it at 0.",
            "The window starts at `1 - down` and `1 - right`, and is as large as `picture.shape`.",
        ],
        reasoning="The border supplies the blank paper. Moving a window one way moves what you see through "
        "it the other way.",
    ),
    Coding(
        name="digits.stack",
        title="mend the larger training set",
        task="""
            `copies` is a list of tables. Each holds the same pictures in the same order, shifted in its own
            way, and `labels` fits any one of them. This function should join them into one training set. The
            shapes come out right, but a network trained on the result learns next to nothing. Mend it,
            keeping the pictures in their order. (`np.concatenate` joins a list of arrays end to end.)
        """,
        solution=stack,
        mend=True,
        cases=[
            Case(
                [array([[1.0, 0], [7, 0]]), array([[0.0, 1], [0, 7]])],
                array([1, 7]),
                about="more than one copy",
            ),
            Case(
                [array([[3.0], [5], [8]]) + step for step in (0, 0.1)],
                array([3, 5, 8]),
                about="more than one copy",
            ),
            Case(
                [array([[4.0, 4], [2, 2]]) + step for step in (0, 0.1, 0.2)],
                array([4, 2]),
                about=["more than one copy", "more than two copies"],
            ),
            Case([array([[6.0, 0], [0, 9]])], array([6, 9]), about="one copy"),
        ],
        random_case=_random_copies,
        mistakes=[
            Mistake(
                "np.concatenate([labels] * len(copies))",
                "np.repeat(labels, len(copies))",
                "`np.repeat` turns 1, 7 into 1, 1, 7, 7, but the pictures run 1, 7, 1, 7. Repeat the whole "
                "list of labels, once for each copy.",
            ),
            Mistake(
                "np.concatenate([labels] * len(copies))",
                "labels * len(copies)",
                "On an array, `*` multiplies the numbers. Put the array in a list first: `[labels] * 2`.",
            ),
            Mistake(
                "np.concatenate([labels] * len(copies))",
                "labels",
                "There are more pictures than labels now. Each copy needs the labels again.",
            ),
        ],
        hints=[
            "Print `np.repeat([1, 7], 2)`. In what order do the pictures come?",
            "`np.concatenate` joins a list of arrays end to end. It can join the labels too.",
        ],
        reasoning="Row i of the labels must belong to row i of the inputs. No check of shapes can catch a "
        "wrong order, so look at a few pictures with their labels before you train.",
    ),
    Challenge(
        name="digits.challenge",
        solution="""
            def centre_all(rows):
                # Move each picture by up to a pixel each way, to bring its ink nearer the centre.
                centred = []
                for picture in rows.reshape(-1, 8, 8):
                    line = np.average(range(8), weights=picture.sum(axis=1))
                    column = np.average(range(8), weights=picture.sum(axis=0))
                    down, right = np.clip(np.round([3.5 - line, 3.5 - column]), -1, 1).astype(int)
                    centred.append(shift(picture, down, right).ravel())
                return np.array(centred)


            centring = learn(centre_all(train.inputs), train.labels)
            for name, move in moves.items():
                pictures = shift_all(test.inputs, *move)
                with_copies = mark(augmented[0], pictures, test.labels)
                with_centring = mark(centring, centre_all(pictures), test.labels)
                print(f"{name:15} copies {with_copies:.0%}, centring {with_centring:.0%}")
        """,
        reasoning="Centring does much better than the copies on the diagonal shift, although it was shown no "
        "shifts at all. It removes the difference between the pictures before the network sees "
        "them, where augmentation asks the network to learn every case. But it cannot bring back "
        "the line of ink that falls off the bottom, so on the shift down the copies win: that "
        "network has practised on digits that were cut off.",
    ),
]
