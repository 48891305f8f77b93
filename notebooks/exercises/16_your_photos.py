"""Exercises for lesson 16."""

import numpy as np
from numpy import array

from nnlib.autograd import convolve
from nnlib.exercises import Case, Challenge, Coding, Mistake, Prediction


def _numbers(rng, *shape):
    return rng.integers(-4, 5, shape).astype(float)


def _grey(table):
    return array(table, dtype=float)[None, :, :, None]


def _random_stride(rng):
    rows, channels, count, stride = rng.integers(1, 4, 4).tolist()
    size, (lines, columns) = rng.choice([1, 3, 5]), rng.integers(1, 6, 2)
    pictures, filters = (
        _numbers(rng, rows, lines, columns, channels),
        _numbers(rng, size, size, channels, count),
    )
    return pictures, filters, stride, convolve


def _norm(rng, *shape):
    means, gains, biases = _numbers(rng, 3, shape[-1])
    return _numbers(rng, *shape), means, rng.uniform(0.01, 4, shape[-1]).round(2), gains, biases


def tiny_layer(maps, w):
    """Like the lesson's `layer`, with filters of 1 by 1 and no batch normalisation."""
    return maps @ w["filters"]


def _block(rng, shape, count=None):
    """With a `count`, the block changes the number of channels, and so has a skip layer."""
    channels, width = shape[-1], count or shape[-1]
    sizes = {"first": channels, "second": width} | ({"skip": channels} if count else {})
    block = {name: {"filters": _numbers(rng, size, width)} for name, size in sizes.items()}
    return _numbers(rng, *shape), block, tiny_layer


def _last_layer(rng, lines, columns, channels, classes):
    biases = rng.permutation(classes) * 3.001  # The thousandths settle every tie.
    return _numbers(rng, lines, columns, channels), _numbers(rng, channels, classes), biases


def _random_labels(rng):
    labels = rng.choice(["ant", "bee", "cow"], rng.integers(4, 10))
    return labels, rng.permutation(len(labels))[1:], int(rng.integers(1, 4))


def _random_likeness(rng):
    rows = rng.integers(2, 7)
    above = np.triu(rng.integers(0, 10, (rows, rows)) / 10, 1)
    return above + above.T + np.eye(rows), float(rng.choice([0.45, 0.65, 0.85]))


def pad(pictures, width):
    """pictures: (rows, lines, columns, channels). Return them with 2 * width more lines and columns."""
    rows, lines, columns, channels = pictures.shape
    padded = np.zeros((rows, lines + 2 * width, columns + 2 * width, channels))
    padded[:, width : width + lines, width : width + columns] = pictures
    return padded


def strided(pictures, filters, stride, convolve):
    """filters: (size, size, channels, count), of an odd size. Return (rows, lines, columns, count)."""
    padded = pad(pictures, len(filters) // 2)
    maps = convolve(padded, filters)
    return maps[:, ::stride, ::stride]


def batch_norm(maps, means, variances, gains, biases):
    """maps: (rows, lines, columns, channels); the others: (channels,). Return the shape of maps."""
    standardised = (maps - means) / np.sqrt(variances + 1e-5)
    return standardised * gains + biases


def residual_block(maps, block, layer):
    """block: a dict of the weights "first", "second" and perhaps "skip". Return the new maps."""
    inner = np.maximum(layer(maps, block["first"]), 0)
    change = layer(inner, block["second"])
    kept = layer(maps, block["skip"]) if "skip" in block else maps
    return np.maximum(kept + change, 0)


def winner_map(maps, weights, biases):
    """maps: (lines, columns, channels); weights: (channels, classes). Return (lines, columns)."""
    sums = maps @ weights + biases
    winner = sums.mean(axis=(0, 1)).argmax()
    return sums[:, :, winner]


def few_of_each(labels, rows, count):
    """labels: every photo's; rows: an array of row numbers. Return a list of some of those numbers."""
    chosen = []
    for row in rows:
        so_far = np.sum(labels[chosen] == labels[row])
        if so_far < count:
            chosen.append(row)
    return chosen


def without_copies(likeness, limit):
    """likeness: (photos, photos); limit: a number. Return a list of the row numbers to keep."""
    kept = []
    for row in range(len(likeness)):
        if not np.any(likeness[row, kept] > limit):
            kept.append(row)
    return kept


_rng = np.random.default_rng(0)
_ONES = np.ones((3, 3, 1, 1))

EXERCISES = [
    Coding(
        name="your_photos.pad",
        title="padding",
        task="""
            Return the pictures with a border of zeros, `width` pixels wide, on all four sides. The rows and
            the channels stay as they are, and `width` may be 0. You could make an array of zeros of the new
            shape, and copy the pictures into its middle with one assignment. Do without loops in this and the
            next three exercises, since they will handle millions of numbers.
        """,
        solution=pad,
        cases=[
            Case(_grey([[5]]), 1, about="one pixel"),
            Case(_grey([[1, 2.5, 3], [4, 5, 6]]), 2, about="a picture that is not square"),
            Case(_grey([[1, 2], [3, 4]]), 0, about="a width of 0"),
            Case(_numbers(_rng, 2, 2, 2, 3), 1, about=["more than one picture", "more than one channel"]),
        ],
        random_case=lambda rng: (_numbers(rng, *rng.integers(1, 4, 4)), int(rng.integers(0, 4))),
        mistakes=[
            Mistake(
                "lines + 2 * width, columns + 2 * width",
                "lines + width, columns + width",
                "The border is missing on two sides. The lines and the columns each grow by twice the width.",
            ),
            Mistake(
                "width : width + lines, width : width + columns",
                ":lines, :columns",
                "The picture is in the corner. It should start `width` lines down and `width` columns "
                "across.",
            ),
            Mistake(
                "width : width + lines, width : width + columns",
                "width:-width, width:-width",
                "With a width of 0, the slice `0:-0` is empty. End it at `width + lines` instead.",
            ),
            Mistake(
                "return padded",
                "return np.pad(pictures, width)",
                "That pads all four axes. Only the lines and the columns get a border.",
            ),
        ],
        hints=[
            "Unpack `pictures.shape` into four names. Which two of them grow, and by how much?",
            "The pictures belong in the lines `width : width + lines`, and the columns likewise.",
        ],
        reasoning="A filter can now be centred on a pixel at the very edge. The weights that hang over the "
        "edge meet zeros, and so add nothing to its sum.",
    ),
    Coding(
        name="your_photos.strided",
        title="convolution with a stride",
        task="""
            Give the pictures a border of half the filters' size, rounded down, with your `pad`. Then call
            `convolve(padded, filters)`, which is handed to you as an argument. Return every `stride`-th line
            and column of its maps, starting with the first.
        """,
        solution=strided,
        uses=["your_photos.pad"],
        cases=[
            Case(_grey([[1, 2], [3, 4]]), _ONES, 1, convolve, about="a stride of 1"),
            Case(_grey(np.arange(12).reshape(3, 4)), _ONES, 2, convolve, about="a stride of 2"),
            Case(
                _numbers(_rng, 2, 3, 3, 2),
                _numbers(_rng, 1, 1, 2, 3),
                2,
                convolve,
                about=["a stride of 2", "a filter of 1 by 1"],
            ),
            Case(_numbers(_rng, 1, 4, 4, 1), _numbers(_rng, 5, 5, 1, 2), 3, convolve, about="a large filter"),
        ],
        random_case=_random_stride,
        mistakes=[
            Mistake(
                "len(filters) // 2",
                "1",
                "A border of 1 suits only a filter of 3. Work the width out from `len(filters)`.",
            ),
            Mistake(
                "maps[:, ::stride, ::stride]",
                "maps[::stride, ::stride]",
                "The first axis counts the pictures. Keep all of them, with a `:` before the lines.",
            ),
            Mistake(
                "convolve(padded, filters)\n    return maps[:, ::stride, ::stride]",
                "convolve(pad(pictures[:, ::stride, ::stride], len(filters) // 2), filters)\n    return maps",
                "You thin out the picture, so some pixels are never seen. Thin out the maps instead.",
            ),
        ],
        hints=[
            "The filters' size is `len(filters)`, and `//` divides and rounds down.",
            "`::stride` takes every `stride`-th item along one axis. You need it on axes 1 and 2.",
        ],
        reasoning="With a stride of 2, this works out four times as many sums as it keeps. A library skips "
        "the others, and gets the same numbers sooner.",
    ),
    Prediction(
        name="your_photos.map_size",
        title="the first layer's maps",
        task="""
            ResNet's first layer has filters of 7 by 7, a border of 3 and a stride of 2. Its pictures are 224
            by 224. How many columns does each of its maps have?
        """,
        answer=lambda: convolve(np.zeros((1, 7, 230, 1)), np.zeros((7, 7, 1, 1)))[:, :, ::2].shape[2],
        mistakes={
            224: "That is the size with a stride of 1. A stride of 2 keeps every second column.",
            109: "That is the size without the border, which adds 3 columns on each side.",
            115: "The padded picture has 230 columns, but a filter of 7 fits into it in fewer places.",
        },
        hints=[
            "How wide is the padded picture?",
            "In how many places does the filter fit? Keep every second.",
        ],
        reasoning=(
            "The filter fits into 230 columns in 230 − 7 + 1 = 224 places, and every second one is 112."
        ),
    ),
    Coding(
        name="your_photos.batch_norm",
        title="batch normalisation",
        task="""
            From each channel, subtract its mean, and divide by the square root of its variance. Add `1e-5`,
            which is 0.00001, to the variance before you take the root, so that a channel that never varies
            does not divide by 0. Then multiply by the channel's gain, and add its bias. Use the means and
            variances that you are given.
        """,
        solution=batch_norm,
        tolerance=1e-5,  # so that a misplaced 1e-5 is shown on a case where it can be seen
        cases=[
            Case(_grey([[8, 14]]), *array([[10.0], [4], [1], [0]]), about="one channel"),
            Case(
                _grey([[8, 14]]), *array([[10.0], [4], [3], [5]]), about=["one channel", "a gain and a bias"]
            ),
            Case(_grey([[1, 2]]), *array([[1.0], [0], [1], [0]]), about=["one channel", "a variance of 0"]),
            Case(*_norm(_rng, 2, 2, 2, 2), about=["more than one channel", "a gain and a bias"]),
        ],
        random_case=lambda rng: _norm(rng, *rng.integers(1, 4, 4)),
        mistakes=[
            Mistake(
                "np.sqrt(variances + 1e-5)",
                "(variances + 1e-5)",
                "Divide by the standard deviation, which is the square root of the variance.",
            ),
            Mistake(
                "np.sqrt(variances + 1e-5)",
                "(np.sqrt(variances) + 1e-5)",
                "The `1e-5` goes inside the square root, as it did when these weights were trained.",
            ),
            Mistake(" + 1e-5", "", "Add `1e-5` to the variance. Without it, a variance of 0 divides by 0."),
            Mistake(
                "standardised * gains + biases",
                "(standardised + biases) * gains",
                "Multiply by the gain first, and add the bias last.",
            ),
            Mistake(
                "maps - means",
                "maps - maps.mean(axis=(0, 1, 2))",
                "Use the stored `means`. A photo's answer should not depend on the others in its batch.",
            ),
        ],
        hints=[
            "The channels are the last axis, so `maps - means` broadcasts as it did for a table's columns.",
            "First `(maps - means) / np.sqrt(variances + 1e-5)`, and then the gains and the biases.",
        ],
        reasoning="Once training is over, all four arrays are fixed, and the whole step only multiplies each "
        "channel by one number and adds another. That is why the filters need no biases of their own.",
    ),
    Coding(
        name="your_photos.residual_block",
        title="a residual block",
        task="""
            `layer(maps, block["first"])` runs the first layer. Apply ReLU to its result, and run the
            `"second"` layer on that, which gives the change. Add the change to the maps that came in, and
            return the ReLU of the sum. If `"skip" in block`, send the maps that came in through that layer
            before you add them, with no ReLU. For ReLU, `np.maximum(..., 0)` will do.
        """,
        solution=residual_block,
        cases=[
            Case(
                array([[[[1.0, 2]]]]),
                {
                    "first": {"filters": array([[1.0, 0], [0, -1]])},
                    "second": {"filters": array([[-3.0, -1], [5, 2]])},
                },
                tiny_layer,
                about="no skip layer",
            ),
            Case(*_block(_rng, (1, 1, 3, 2)), about="no skip layer"),
            Case(*_block(_rng, (1, 2, 2, 2), 2), about="a skip layer"),
            Case(*_block(_rng, (2, 1, 2, 2), 3), about="a skip layer"),
        ],
        random_case=lambda rng: _block(rng, rng.integers(1, 4, 4), rng.integers(0, 4)),
        mistakes=[
            Mistake("kept + change", "change", "Add the maps that came in. That makes the block residual."),
            Mistake(
                'change = layer(inner, block["second"])',
                'change = np.maximum(layer(inner, block["second"]), 0)',
                "The second ReLU comes after the adding, so that a change can be negative too.",
            ),
            Mistake(
                'np.maximum(layer(maps, block["first"]), 0)',
                'layer(maps, block["first"])',
                "Put a ReLU between the two layers. Without it, they could do no more than one.",
            ),
            Mistake("np.maximum(kept + change, 0)", "kept + change", "The sum goes through a last ReLU."),
            Mistake(
                'layer(maps, block["skip"]) if "skip" in block else maps',
                "maps",
                'Where the block has a `"skip"` layer, the maps go through it before they are added.',
            ),
        ],
        hints=[
            "Give each result a new name, because you need `maps` again at the end.",
            'What you add is `layer(maps, block["skip"])` if the block has that key, and otherwise `maps`.',
        ],
        reasoning="If the second layer gives zeros, the maps pass through as they came. So a further block "
        "need do no harm, and training has only to find how it can help.",
    ),
    Coding(
        name="your_photos.winner_map",
        title="where it looked",
        task="""
            `maps` holds the last feature maps of one photo, so it has no axis of rows. Apply the dense layer
            at every place, which gives sums of the shape (lines, columns, classes): a map for each class. The
            winner is the class whose map has the largest mean. Return that map.
        """,
        solution=winner_map,
        cases=[
            Case(array([[[1.0, 0], [2, 9]]]), np.eye(2), np.zeros(2), about="biases of 0"),
            Case(array([[[3.0, 0], [3, 5]]]), np.eye(2), np.zeros(2), about="biases of 0"),
            Case(array([[[3.0, 0], [3, 5]]]), np.eye(2), array([-1.0, 2]), about="biases"),
            Case(*_last_layer(_rng, 2, 3, 2, 4), about=["biases", "several lines"]),
            Case(*_last_layer(_rng, 3, 3, 3, 3), about=["biases", "several lines"]),
        ],
        random_case=lambda rng: _last_layer(rng, *rng.integers(2, 5, 4)),
        mistakes=[
            Mistake("sums.mean(", "sums.max(", "The network goes by each map's mean, not by its peak."),
            Mistake("weights + biases", "weights", "The dense layer has biases too."),
            Mistake(
                "sums[:, :, winner]",
                "sums[winner]",
                "That picks a line. The classes are the last axis, so write `[:, :, winner]`.",
            ),
            Mistake("sums[:, :, winner]", "sums.max(axis=2)", "Return the map of one class, at every place."),
        ],
        hints=[
            "`maps @ weights + biases` has the shape (lines, columns, classes).",
            "Take the mean over `axis=(0, 1)`, and use its `argmax` to pick from the last axis.",
            "`sums[:, :, winner]` is one class's map.",
        ],
        reasoning="The mean of this map is exactly the winner's sum, so it shows how much each place gave. "
        "It is known as a class activation map.",
    ),
    Coding(
        name="your_photos.without_copies",
        title="leave out the near copies",
        task="""
            `likeness[a, b]` says how alike the photos `a` and `b` are. Go through the photos in order, and
            keep each one unless its likeness to a photo that you have **already kept** is above `limit`.
            Return the row numbers of those that you keep, as a list.
        """,
        solution=without_copies,
        cases=[
            Case(array([[1, 0.2], [0.2, 1]]), 0.85, about="no copies"),
            Case(array([[1, 0.2, 0.9], [0.2, 1, 0.3], [0.9, 0.3, 1]]), 0.85, about="a copy"),
            Case(array([[1, 0.9, 0.7], [0.9, 1, 0.9], [0.7, 0.9, 1]]), 0.85, about="a copy of a copy"),
            Case(array([[1, 0.5], [0.5, 1]]), 0.5, about="a likeness equal to the limit"),
        ],
        random_case=_random_likeness,
        mistakes=[
            Mistake(
                "likeness[row, kept]",
                "likeness[row]",
                "Every photo is just like itself. Compare it only with those that you have kept.",
            ),
            Mistake(
                "likeness[row, kept]",
                "likeness[row, :row]",
                "A photo that was left out cannot leak. Compare only with those that you have kept.",
            ),
            Mistake("> limit", ">= limit", "Leave a photo out only if the likeness is above the limit."),
        ],
        hints=[
            "Start from an empty list, `kept`. Then `likeness[row, kept]` holds the numbers that matter.",
            "`np.any(likeness[row, kept] > limit)` says whether this photo is a copy.",
        ],
        reasoning="No two of the photos that remain are more alike than the limit, so no split can part such "
        "a pair.",
    ),
    Coding(
        name="your_photos.few_of_each",
        title="a few of each class",
        task="""
            `rows` holds the numbers of the photos that we may train on, already shuffled, and `labels[row]`
            is a photo's class. Go through `rows` in order, and choose each one unless you have `count` of its
            class already. Return the chosen numbers as a list, in that order. A small class gives all it has.
        """,
        solution=few_of_each,
        cases=[
            Case(array(["ant", "ant", "bee", "bee"]), array([0, 1, 2, 3]), 1, about="rows in order"),
            Case(array(["ant", "ant", "bee", "bee"]), array([3, 1, 0]), 1, about="shuffled rows"),
            Case(
                array(["ant", "bee", "ant", "ant", "ant"]),
                array([4, 0, 2, 1]),
                2,
                about=["shuffled rows", "a small class"],
            ),
        ],
        random_case=_random_labels,
        mistakes=[
            Mistake("so_far < count", "so_far <= count", "You choose one too many of each class."),
            Mistake(
                "for row in rows",
                "for row in range(len(labels))",
                "Go through `rows`, in their order. The other photos are kept for the test.",
            ),
            Mistake(
                "np.sum(labels[chosen] == labels[row])",
                "len(chosen)",
                "Count only the chosen photos that have this one's class.",
            ),
        ],
        hints=[
            "Start from an empty list, `chosen`. Then `labels[chosen]` holds the classes that you have "
            "so far.",
            "`np.sum(labels[chosen] == labels[row])` counts those of this photo's class.",
        ],
        reasoning="With the same `rows`, a larger count keeps the photos that a smaller one chose, and adds "
        "to them, as you would by taking more photos.",
    ),
    Challenge(
        name="your_photos.challenge",
        solution="""
            clothes = nnlib.load_fashion()[0].rows(np.arange(200))
            small = 1 - clothes.inputs.reshape(-1, 28, 28, 1) / 255
            large = (picture.repeat(8, axis=0).repeat(8, axis=1).repeat(3, axis=2) for picture in small)

            said = {}
            for kind, inputs in ("pixels", small.reshape(200, -1)), ("features", quick_features(large)):
                said[kind] = answers_by_fold(inputs, clothes.labels, np.arange(200) % 5)
                print(f"{kind}: {nnlib.score(clothes.labels, said[kind])}")
            print(nnlib.compare(clothes.labels, said["features"], said["pixels"]))

            my_answer = nnlib.score(clothes.labels, said["features"]).correct
        """,
        answer=136,
        reasoning="Here the pixels win, with 162 of 200 against 136, and by far more than luck. These "
        "pictures are centred and all of one size, which suits pixels. They also lack the colour and the "
        "fine detail that ResNet's photos had, which may be why its features do badly. A pretrained model "
        "is a good first try and no guarantee, so keep the simple rival.",
    ),
]
