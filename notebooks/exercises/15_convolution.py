"""Exercises for lesson 15."""

import numpy as np
from numpy import array

from nnlib import autograd
from nnlib.exercises import Case, Challenge, Coding, Mistake, Prediction


def _numbers(rng, *shape):
    return rng.integers(-4, 5, shape).astype(float)


def _layer(rng, rows, lines, columns, channels, size, count):
    """Pictures, filters, and a slope for each number of their feature maps."""
    return (
        _numbers(rng, rows, lines, columns, channels),
        _numbers(rng, size, size, channels, count),
        _numbers(rng, rows, lines - size + 1, columns - size + 1, count),
    )


def _random_layer(rng):
    rows, channels, size, count, down, right = rng.integers(1, 4, 6)
    return _layer(rng, rows, size + down - 1, size + right - 1, channels, size, count)


def _random_slide(rng):
    pictures, filters, _ = _random_layer(rng)
    return pictures[0, :, :, 0], filters[:, :, 0, 0]


def _random_pool(rng):
    rows, lines, columns, channels = rng.integers(1, 4, 4)
    return _numbers(rng, rows, 2 * lines, 2 * columns, channels), _numbers(
        rng, rows, lines, columns, channels
    )


def _grey(table):
    return array(table, dtype=float)[None, :, :, None]


def _forwards(cases):
    """The same cases without their last argument, the slope."""
    return [Case(*case[:-1], about=case.about) for case in cases]


_rng = np.random.default_rng(0)
_LAYERS = [
    Case(
        _grey([[1, 2], [3, 5]]),
        array([[1.0, 0], [2, -1]])[:, :, None, None],
        _grey([[10]]),
        about="one window",
    ),
    Case(*_layer(_rng, 1, 3, 3, 1, 2, 1), about="several windows"),
    Case(*_layer(_rng, 1, 2, 4, 1, 2, 1), about=["several windows", "a picture that is not square"]),
    Case(*_layer(_rng, 2, 3, 3, 1, 2, 1), about=["several windows", "more than one picture"]),
    Case(*_layer(_rng, 1, 3, 3, 2, 2, 1), about=["several windows", "more than one channel"]),
    Case(*_layer(_rng, 1, 3, 3, 1, 2, 3), about=["several windows", "more than one filter"]),
    Case(
        *_layer(_rng, 2, 4, 4, 2, 3, 2),
        about=["several windows", "more than one picture", "more than one channel", "more than one filter"],
    ),
]
_POOLS = [
    Case(_grey([[1, 4], [3, 2]]), _grey([[10]]), about="one block"),
    Case(
        _grey([[1, 2, -5, -6], [4, 3, -8, -7]]),
        _grey([[10, 20]]),
        about=["several blocks", "negative numbers"],
    ),
    Case(_grey([[7, 7], [0, 1], [0, 0], [0, 0]]), _grey([[10], [20]]), about=["several blocks", "a tie"]),
    Case(
        _rng.permutation(64).reshape(2, 4, 4, 2) / 2,
        _numbers(_rng, 2, 2, 2, 2),
        about=["several blocks", "more than one picture", "more than one channel"],
    ),
]


def slide(picture, weights):
    """picture: (lines, columns); weights: (size, size). Return the smaller feature map."""
    size = len(weights)
    found = np.zeros((picture.shape[0] - size + 1, picture.shape[1] - size + 1))
    for line, column in np.ndindex(found.shape):
        window = picture[line : line + size, column : column + size]
        found[line, column] = (window * weights).sum()
    return found


def convolve(pictures, filters):
    """pictures: (rows, lines, columns, channels); filters: (size, size, channels, count).

    Return (rows, lines - size + 1, columns - size + 1, count).
    """
    size = len(filters)
    lines, columns = pictures.shape[1] - size + 1, pictures.shape[2] - size + 1
    maps = np.zeros((len(pictures), lines, columns, filters.shape[3]))
    for down, right in np.ndindex(size, size):
        part = pictures[:, down : down + lines, right : right + columns]
        maps += part @ filters[down, right]
    return maps


def pool(maps):
    """maps: (rows, lines, columns, channels). Return half as many lines and columns."""
    rows, lines, columns, channels = maps.shape
    blocks = maps.reshape(rows, lines // 2, 2, columns // 2, 2, channels)
    return blocks.max(axis=(2, 4))


def filter_rule(pictures, filters, slope):
    """slope: (rows, lines, columns, count), like the maps. Return the shape of filters."""
    size, _, channels, count = filters.shape
    _, lines, columns, _ = slope.shape
    for_filters = np.zeros(filters.shape)
    for down, right in np.ndindex(size, size):
        part = pictures[:, down : down + lines, right : right + columns]
        for_filters[down, right] = part.reshape(-1, channels).T @ slope.reshape(-1, count)
    return for_filters


def picture_rule(pictures, filters, slope):
    """slope: (rows, lines, columns, count), like the maps. Return the shape of pictures."""
    _, lines, columns, _ = slope.shape
    for_pictures = np.zeros(pictures.shape)
    for down, right in np.ndindex(len(filters), len(filters)):
        share = slope @ filters[down, right].T
        for_pictures[:, down : down + lines, right : right + columns] += share
    return for_pictures


def pool_rule(maps, slope):
    """slope has the shape of pool(maps). Return the shape of maps."""
    rows, lines, columns, channels = maps.shape
    blocks = maps.reshape(rows, lines // 2, 2, columns // 2, 2, channels)
    winners = blocks == blocks.max(axis=(2, 4), keepdims=True)
    shares = winners / winners.sum(axis=(2, 4), keepdims=True)
    return (shares * slope[:, :, None, :, None]).reshape(maps.shape)


EXERCISES = [
    Prediction(
        name="convolution.map_size",
        title="the size of a feature map",
        task="""
            A filter of 5 by 5 slides over a picture of 28 by 28, one pixel at a time, and never hangs over
            the edge. How many columns does its feature map have?
        """,
        answer=lambda: autograd.convolve(np.zeros((1, 28, 28, 1)), np.zeros((5, 5, 1, 1))).shape[2],
        mistakes={
            28: "The filter may not hang over the edge, so it cannot start in the last few columns.",
            23: "It can take 23 steps to the right. Count the place where it starts, too.",
            5: "That is how many fit side by side. The filter moves one pixel at a time, so windows overlap.",
            576: "That is the whole map. How many columns does it have?",
        },
        hints=[
            "In how many places does a filter of 5 fit into a picture of 5? And into one of 6?",
            "Each further column of the picture gives the filter one more place.",
        ],
        reasoning="Its left edge can stand in the columns 0 to 23, which is 28 − 5 + 1 = 24 places.",
    ),
    Coding(
        name="convolution.slide",
        title="slide a filter",
        task="""
            Return the feature map. Its number at `[line, column]` is the weighted sum of the window whose top
            left corner is there. The filter is square, but the picture may not be. Loops are welcome: start
            from `np.zeros` of the right shape, and fill it in.
        """,
        solution=slide,
        cases=[
            Case(array([[1.0, 2], [3, 5]]), array([[1.0, 0.5], [2, -1]]), about="one window"),
            Case(_numbers(_rng, 3, 3), array([[1.0, 2], [0, -1]]), about="several windows"),
            Case(
                _numbers(_rng, 3, 5),
                _numbers(_rng, 3, 3),
                about=["several windows", "a picture that is not square"],
            ),
        ],
        random_case=_random_slide,
        mistakes=[
            Mistake(
                "window * weights", "window @ weights", "Each pixel meets one weight, so use `*`, not `@`."
            ),
            Mistake(").sum()", ").mean()", "A neuron adds its weighted inputs up. It does not average them."),
            Mistake(
                "picture.shape[0] - size + 1, picture.shape[1] - size + 1",
                "picture.shape[0] - size, picture.shape[1] - size",
                "The last line and column of the map are missing. A filter of 3 fits into 5 in three places.",
            ),
            Mistake(
                "picture.shape[1] - size + 1",
                "picture.shape[0] - size + 1",
                "Your map is always square. Work out its lines and its columns separately.",
            ),
        ],
        hints=[
            "The map has `picture.shape[0] - size + 1` lines, where `size` is `len(weights)`.",
            "Loop over the map's lines and columns. At each, cut out a window of `size` by `size`.",
            "The window is `picture[line : line + size, column : column + size]`. Multiply, and sum.",
        ],
        reasoning="It is one neuron, asked the same question at every place. Its weights do not depend on "
        "`line` or `column`, and everything else in this lesson follows from that.",
    ),
    Coding(
        name="convolution.convolve",
        title="a convolutional layer",
        task="""
            Return every filter's feature map for every picture. Start from zeros. For each place
            `[down, right]` in the filter, cut out the part of the pictures that this place passes over,
            multiply it by `filters[down, right]` with `@`, and add that on. The part has as many lines and
            columns as a map, and all the rows and channels. Any other way that gives the same numbers is
            right too.
        """,
        solution=convolve,
        cases=_forwards(_LAYERS),
        random_case=lambda rng: _random_layer(rng)[:2],
        mistakes=[
            Mistake("maps += ", "maps = ", "Only the filter's last place has counted. Add each one on."),
            Mistake(
                "filters[down, right]",
                "filters[right, down]",
                "The filter is mirrored. Its first index goes with the lines, as in the pictures.",
            ),
            Mistake(
                "part @ filters",
                "part * filters",
                "Each filter adds up over the channels, as a neuron does over its inputs. That takes `@`.",
            ),
            Mistake(
                "pictures[:, down",
                "pictures[down",
                "The first axis counts the pictures. Take all of them, with a `:` before the lines.",
            ),
        ],
        hints=[
            "Work out the map's `lines` and `columns` first, as in `slide`. They come from axes 1 and 2.",
            "`for down, right in np.ndindex(size, size)` goes through the places in the filter.",
            "The part is `pictures[:, down : down + lines, right : right + columns]`.",
        ],
        reasoning="A filter of 5 by 5 takes 25 turns of the loop, however many pictures and filters there "
        "are. Each turn is an `inputs @ weights`, which will make the slopes easy to find.",
    ),
    Coding(
        name="convolution.pool",
        title="pooling",
        task="""
            Return the largest number of each block of 2 by 2, for each picture and each channel separately.
            The numbers of lines and of columns are even. You could use the `reshape` above, with two more
            axes, or compare four slices such as `maps[:, 0::2, 1::2]` with `np.maximum`, two at a time.
            (`1::2` means every second one, starting from 1.)
        """,
        solution=pool,
        cases=_forwards(_POOLS),
        random_case=lambda rng: _random_pool(rng)[:1],
        mistakes=[
            Mistake("blocks.max(", "blocks.mean(", "That is each block's average. Keep its largest number."),
            Mistake(
                "lines // 2, 2, columns // 2, 2, channels)\n    return blocks.max(axis=(2, 4))",
                "lines // 2, columns // 2, 2, 2, channels)\n    return blocks.max(axis=(3, 4))",
                "Your blocks are four numbers in a line. `reshape` never changes the order of the numbers, "
                "so each 2 must come right after the axis that it splits.",
            ),
            Mistake(
                "lines // 2, 2, columns // 2, 2, channels)\n    return blocks.max(axis=(2, 4))",
                "2, lines // 2, 2, columns // 2, channels)\n    return blocks.max(axis=(1, 3))",
                "That cuts the map into halves, and compares numbers that lie far apart. For neighbours, the "
                "number of blocks comes first and the 2 after it: `lines // 2, 2`.",
            ),
            Mistake(
                "axis=(2, 4)",
                "axis=(1, 3)",
                "With the rows in front, every axis has moved up by one. Take the two that have the size 2.",
            ),
        ],
        hints=[
            "Split the lines into `lines // 2, 2`, and the columns likewise. Rows and channels stay whole.",
            "The shape is `(rows, lines // 2, 2, columns // 2, 2, channels)`. Which axes run inside a block?",
        ],
        reasoning="Pooling has no weights. It keeps how strongly each pattern was found, and forgets in "
        "which of four places.",
    ),
    Coding(
        name="convolution.filter_rule",
        title="back to the filters",
        task="""
            `slope` is the slope of the error for each number in `convolve(pictures, filters)`. Return the
            slope for each weight. Go through the places in the filter as before. At each, turn the part of
            the pictures into a table with `.reshape(-1, channels)`, and `slope` into one with
            `.reshape(-1, count)`, so that both have a row for every window. Then it is the rule for the
            weights of an `@`.
        """,
        solution=filter_rule,
        cases=_LAYERS,
        random_case=_random_layer,
        mistakes=[
            Mistake(
                "return for_filters",
                "return for_filters / len(pictures)",
                "The error's own rule has averaged over the pictures already. Here the shares only add up.",
            ),
            Mistake(
                "for_filters[down, right]",
                "for_filters[right, down]",
                "The slopes are mirrored. The filter's first index goes with the lines.",
            ),
            Mistake(
                "part.reshape(-1, channels).T",
                "part.reshape(channels, -1)",
                "That has the right shape, but mixes the channels up: `reshape` is not a transpose. Make the "
                "table with `.reshape(-1, channels)`, and then take its `.T`.",
            ),
        ],
        hints=[
            "Copy the loop from `convolve`. A map's `lines` and `columns` can be read from `slope.shape`.",
            "Start from `np.zeros(filters.shape)`, and fill in `[down, right]` at each turn.",
            "For `inputs @ weights`, the weights got `inputs.T @ slope`. Here the inputs are the part.",
        ],
        reasoning="A weight is used in every window of every picture, and the `@` adds up all those shares. "
        "One picture gives a filter hundreds of examples to learn from.",
    ),
    Coding(
        name="convolution.picture_rule",
        title="back to the pictures",
        task="""
            Return the slope for each number in `pictures`. Start from zeros in their shape. At each place in
            the filter, use the rule for the inputs of an `@`, and add its result to the same part that
            `convolve` read. No `reshape` is needed.
        """,
        solution=picture_rule,
        cases=_LAYERS,
        random_case=_random_layer,
        mistakes=[
            Mistake(
                "+= share",
                "= share",
                "Windows overlap, so a pixel gets a share from several. Add each one on with `+=`.",
            ),
            Mistake(
                "filters[down, right].T",
                "filters[down, right]",
                "Going back from the filters to the channels, the table of weights needs a `.T`.",
            ),
            Mistake(
                "filters[down, right].T",
                "filters[right, down].T",
                "The filter is mirrored. Its first index goes with the lines.",
            ),
        ],
        hints=[
            "For `inputs @ weights`, the inputs got `slope @ weights.T`. Use `filters[down, right]`.",
            "Add that to `for_pictures[:, down : down + lines, right : right + columns]`.",
        ],
        reasoning="It is `convolve` with the arrows turned round. That read from a part and added into the "
        "maps, and this reads from the maps' slopes and adds into the part.",
    ),
    Coding(
        name="convolution.pool_rule",
        title="back through pooling",
        task="""
            Give each block's slope to its largest number, and 0 to the others. If several tie for largest,
            share it equally among them. You could reshape `maps` to
            `(rows, lines // 2, 2, columns // 2, 2, channels)`, and mark the winners by comparing those blocks
            with their `.max(..., keepdims=True)`. Each `None` in `slope[:, :, None, :, None]` puts in an axis
            of size 1, so that `slope` broadcasts over each block. Loops will do as well.
        """,
        solution=pool_rule,
        cases=_POOLS,
        random_case=_random_pool,
        mistakes=[
            Mistake(
                "winners / winners.sum(axis=(2, 4), keepdims=True)",
                "winners",
                "In a tie, each winner has got the whole slope, so a blank block passes back four times too "
                "much. Divide by the number of winners in the block.",
            ),
            Mistake(
                "winners / winners.sum(axis=(2, 4), keepdims=True)",
                "np.full(blocks.shape, 0.25)",
                "That would be the rule for a block's average. Only the largest number moves the result.",
            ),
            Mistake(
                "(shares * slope[:, :, None, :, None])",
                "shares",
                "You have found the winners. Now multiply by the slope that has arrived.",
            ),
            Mistake(
                ".reshape(maps.shape)",
                "",
                "The numbers are right, but they are still in blocks. Reshape them to `maps.shape`.",
            ),
        ],
        hints=[
            "`winners = blocks == blocks.max(axis=(2, 4), keepdims=True)` is True, or 1, for each winner.",
            "Summing `winners` over the same axes counts them. Divide by that count.",
            "Multiply by `slope[:, :, None, :, None]`, and reshape to `maps.shape`.",
        ],
        reasoning="Pooling is a switch that lets one number through, and the slope goes back through the "
        "same switch. The shares of a block always add up to the slope that arrived.",
    ),
    Prediction(
        name="convolution.count",
        title="how many numbers?",
        task="""
            The second convolutional layer has 16 filters of 5 by 5. It reads 8 channels of 12 by 12, and each
            filter has one bias. How many weights and biases does that layer have in all?
        """,
        answer=lambda: np.zeros((5, 5, 8, 16)).size + 16,
        mistakes={
            3200: "Those are the weights. Each filter has a bias too.",
            416: "Each filter reads all 8 channels, with separate weights for each.",
            400: "Each filter reads all 8 channels, with separate weights for each. It has a bias too.",
            3328: "A filter has one bias, however many channels it reads.",
        },
        hints=["The filters have the shape (size, size, channels, count).", "The 12 by 12 plays no part."],
        reasoning="5 × 5 × 8 × 16 + 16 = 3,216, whatever the size of the pictures. A dense layer between the "
        "same 1,152 inputs and 1,024 outputs would have over a million.",
    ),
    Challenge(
        name="convolution.challenge",
        solution="""
            victims, truth = Value(test_pictures[:200]), test.labels[:200]
            sums = quick_network(victims, *learned)
            error = softmax_cross_entropy(sums, nnlib.one_hot(truth, test.classes))
            uphill = np.sign(backward(error)[victims])
            at_random = np.random.default_rng(0).choice([-1, 1], uphill.shape)

            for name, change in ("unchanged", 0), ("at random", at_random), ("uphill", uphill):
                changed = victims.array + 0.05 * change
                print(f"{name}: {nnlib.score(truth, read(quick_network, learned, changed))}")

            my_answer = nnlib.score(truth, read(quick_network, learned, changed)).correct
        """,
        answer=35,
        reasoning="Random changes of that size cost next to nothing, while the same amount in the direction "
        "of the slopes ruins most of the answers. Hundreds of tiny pushes, all the same way, add up to a "
        "large one. Such pictures are called adversarial examples (Goodfellow, Shlens and Szegedy, 2015), "
        "and they are one more kind of row about which a test score says nothing.",
    ),
]
