"""Exercises for lesson 20."""

import numpy as np
from numpy import array

from nnlib.exercises import Case, Challenge, Coding, Mistake, Prediction, worked

self_attention = worked("attention.self_attention")
layer_norm = worked("attention.layer_norm")
feed_forward = worked("attention.feed_forward")


def _numbers(rng, *shape):
    return rng.uniform(-1, 1, shape).round(1)


def _real(*lengths):
    return np.arange(max(lengths)) < array(lengths)[:, None]


def _random_real(rng):
    return _real(*rng.integers(1, 4, rng.integers(1, 4)))


def _weights(rng):
    shapes = dict.fromkeys(["query", "key", "value", "merge"], (4, 4))
    shapes |= {"expand": (4, 3), "shrink": (3, 4), "norm 1": (4,), "norm 2": (4,)}
    return {name: (_numbers(rng, *shape), _numbers(rng, shape[-1])) for name, shape in shapes.items()}


def _layer(rng, real, heads):
    return _numbers(rng, *real.shape, 4), _weights(rng), heads, np.where(real, 0, -np.inf)[:, None, None]


def _batch(rng, real, blocks, heads=2):
    """Ids, which of them are real, and a model with more places than they fill."""
    model = {
        "tokens": _numbers(rng, 3, 4),
        "positions": _numbers(rng, 4, 4),
        "norm": (_numbers(rng, 4), _numbers(rng, 4)),
        "blocks": [_weights(rng) for _ in range(blocks)],
        "heads": heads,
    }
    return rng.integers(0, 3, real.shape), real, model


def _random_mean(rng):
    real = _random_real(rng)
    return _numbers(rng, *real.shape, rng.integers(1, 4)), real


_rng = np.random.default_rng(0)


def encoder_block(x, w, heads, mask):
    """x: (rows, length, width). Return the shape of x."""
    x = layer_norm(x + self_attention(x, w, heads, mask), *w["norm 1"])
    x = layer_norm(x + feed_forward(x, w), *w["norm 2"])
    return x


def padding_mask(real):
    """real: (rows, length), of True and False. Return (rows, 1, 1, length)."""
    mask = np.where(real, 0.0, -np.inf)
    return mask[:, None, None, :]


def encoder(ids, real, model):
    """ids and real: (rows, length). Return (rows, length, width)."""
    length = ids.shape[1]
    x = layer_norm(model["tokens"][ids] + model["positions"][:length], *model["norm"])
    for w in model["blocks"]:
        x = encoder_block(x, w, model["heads"], padding_mask(real))
    return x


def mean_of_real(x, real):
    """x: (rows, length, width); real: (rows, length), of True and False. Return (rows, width)."""
    totals = (x * real[:, :, None]).sum(axis=1)
    return totals / real.sum(axis=1, keepdims=True)


EXERCISES = [
    Coding(
        name="your_texts.block",
        title="MiniLM's block",
        task="""
            Make the block of the table's right-hand column from your `self_attention`, `feed_forward` and
            `layer_norm`. The first normalisation takes `*w["norm 1"]`, and the second `*w["norm 2"]`.
        """,
        uses=["attention.self_attention", "attention.layer_norm", "attention.feed_forward"],
        solution=encoder_block,
        cases=[
            Case(*_layer(_rng, _real(2), 1), about="one head"),
            Case(*_layer(_rng, _real(3, 1), 2), about=["several heads", "a mask that hides something"]),
        ],
        random_case=lambda rng: _layer(rng, _random_real(rng), int(rng.integers(1, 3))),
        mistakes=[
            Mistake(
                'layer_norm(x + self_attention(x, w, heads, mask), *w["norm 1"])\n'
                '    x = layer_norm(x + feed_forward(x, w), *w["norm 2"])',
                'x + self_attention(layer_norm(x, *w["norm 1"]), w, heads, mask)\n'
                '    x = x + feed_forward(layer_norm(x, *w["norm 2"]), w)',
                "That is lesson 18's block, which normalises first. Here each half adds, and then "
                "normalises.",
            ),
            Mistake(
                'layer_norm(x + self_attention(x, w, heads, mask), *w["norm 1"])\n'
                '    x = layer_norm(x + feed_forward(x, w), *w["norm 2"])',
                'x + layer_norm(self_attention(x, w, heads, mask), *w["norm 1"])\n'
                '    x = x + layer_norm(feed_forward(x, w), *w["norm 2"])',
                "Only what is added has been normalised. Put the whole sum, with `x`, inside `layer_norm`.",
            ),
            Mistake("x + self_attention", "self_attention", "Add what attention finds to `x`."),
            Mistake("x + feed_forward", "feed_forward", "The second half adds its result to `x` too."),
            Mistake("norm 2", "norm 1", 'The second half has gains and biases of its own, `w["norm 2"]`.'),
        ],
        hints=[
            "It is two lines, each of the form `x = layer_norm(x + ..., ...)`.",
            'The first is `x = layer_norm(x + self_attention(x, w, heads, mask), *w["norm 1"])`.',
        ],
        reasoning="The parts and the shapes of the weights are the same in both kinds of block, so the wrong "
        "kind runs without an error. Weights make sense only in the arrangement in which they were trained.",
    ),
    Coding(
        name="your_texts.padding_mask",
        title="a mask for the padding",
        task="""
            Return a mask that holds 0 for each real token and `-np.inf` for each filler, in the shape
            (rows, 1, 1, length). `np.where` can choose the numbers, and `reshape`, or a `None` in square
            brackets, can put in the axes of size 1.
        """,
        solution=padding_mask,
        cases=[
            Case(_real(2), about="no padding"),
            Case(_real(3, 1), about="padding"),
            Case(_real(1, 2, 2), about="padding"),
        ],
        random_case=lambda rng: (_random_real(rng),),
        mistakes=[
            Mistake("0.0, -np.inf", "-np.inf, 0.0", "That hides the real tokens, and shows the fillers."),
            Mistake(
                "0.0, -np.inf",
                "1.0, 0.0",
                "The mask is added to the scores, not multiplied. 0 leaves a score alone, and -np.inf "
                "hides it.",
            ),
            Mistake(
                "[:, None, None, :]",
                "[:, None, :, None]",
                "That stops the fillers from looking. They must not be looked *at*, which is the last axis.",
            ),
            Mistake("[:, None, None, :]", "", "The numbers are right. Now put in the two axes of size 1."),
        ],
        hints=[
            "`np.where(real, 0.0, -np.inf)` has the right numbers, in the shape (rows, length).",
            "Index that with `[:, None, None, :]`.",
        ],
        reasoning="The causal mask was the same for every row, and differed from one looking token to the "
        "next. This one is the other way round. `attend` adds either, and need not know which.",
    ),
    Coding(
        name="your_texts.encoder",
        title="the whole of MiniLM",
        task="""
            Look up the rows of `model["tokens"]`, and add the first rows of `model["positions"]`, one for
            each place. Normalise that with `*model["norm"]`. Send it through your `encoder_block` once for
            each `w` in `model["blocks"]`, with `model["heads"]` and your `padding_mask`, and return the
            result.
        """,
        uses=["attention.layer_norm", "your_texts.block", "your_texts.padding_mask"],
        solution=encoder,
        cases=[
            Case(*_batch(_rng, _real(2), 0), about="no block"),
            Case(*_batch(_rng, _real(3), 1, heads=1), about="one block"),
            Case(*_batch(_rng, _real(3, 2), 2), about=["more than one block", "padding"]),
        ],
        random_case=lambda rng: _batch(rng, _random_real(rng), rng.integers(1, 3)),
        mistakes=[
            Mistake(' + model["positions"][:length]', "", "Add the positions, or the order is lost."),
            Mistake(
                'layer_norm(model["tokens"][ids] + model["positions"][:length], *model["norm"])',
                'model["tokens"][ids] + model["positions"][:length]',
                'MiniLM normalises with `model["norm"]` before its first block, and not after its last.',
            ),
            Mistake("padding_mask(real)", "0", "The tokens can see the fillers. Pass `padding_mask(real)`."),
            Mistake(
                "padding_mask(real))",
                "padding_mask(real))\n        break",
                "Only the first block has run. Is your `return` inside the loop?",
            ),
        ],
        hints=[
            "Start from your `transformer` of lesson 18. The length is `ids.shape[1]`.",
            "Move its `layer_norm` to before the loop, change the block and the mask, and return `x`.",
        ],
        reasoning="It ends with no layer of classes. MiniLM only describes a text, and leaves the question "
        "to whoever uses it.",
    ),
    Coding(
        name="your_texts.mean",
        title="the mean of the real tokens",
        task="""
            For each text, return the mean of the rows of `x` that belong to its real tokens. Every text has
            at least one. In arithmetic, True counts as 1 and False as 0. A loop over the texts will do too.
        """,
        solution=mean_of_real,
        cases=[
            Case(array([[[1.0, 10], [3, 20]]]), _real(2), about="no padding"),
            Case(
                array([[[1.0, 10], [2, 20], [6, 60]], [[4, -2], [2, 1], [99, 99]]]),
                _real(3, 2),
                about="padding",
            ),
        ],
        random_case=_random_mean,
        mistakes=[
            Mistake(
                "(x * real[:, :, None]).sum(axis=1)\n    return totals / real.sum(axis=1, keepdims=True)",
                "x.sum(axis=1)\n    return totals / x.shape[1]",
                "The fillers are in the mean. The mask hid them from the others, but they still have rows.",
            ),
            Mistake(
                "real.sum(axis=1, keepdims=True)",
                "x.shape[1]",
                "You have divided by the padded length. Divide by each text's own number of real tokens.",
            ),
            Mistake(
                "(x * real[:, :, None])",
                "x",
                "The fillers' rows are not zeros, so they must be left out of the total too.",
            ),
            Mistake(
                "x * real[:, :, None]",
                "x * real",
                "`real` has no axis for the width. `real[:, :, None]` gives it one, of size 1.",
            ),
            Mistake(
                "real.sum(axis=1, keepdims=True)",
                "real.sum()",
                "That counts the real tokens of the whole batch. Count them for each text, along `axis=1`.",
            ),
        ],
        hints=[
            "`x * real[:, :, None]` turns the fillers' rows into zeros. Add up along the length.",
            "Divide by `real.sum(axis=1, keepdims=True)`.",
        ],
        reasoning="It is lesson 17's mean. The difference lies in what is averaged: these rows have already "
        "looked at each other.",
    ),
    Prediction(
        name="your_texts.no_positions",
        title="without the positions",
        task="""
            Suppose that we fill MiniLM's table of positions with zeros, and leave its six blocks of attention
            as they are. The two sentences of a pair have the same tokens. For how many of the six pairs will
            the two still get different features?
        """,
        answer=lambda: 0,
        mistakes={
            6: "Each token still looks at the others. But can it tell which of them stands next to it?",
            12: "There are six pairs. Without positions, what could tell a token where the others stand?",
        },
        hints=[
            "Attention takes a weighted mean of the other tokens. Does their order matter to a mean?",
            "Shuffling the tokens would only shuffle the rows that come out. And then we take their mean.",
        ],
        reasoning="With no positions and no causal mask, nothing in a block depends on where a token stands. "
        "The same tokens give the same rows in another order, and so the same mean.",
    ),
    Challenge(
        name="your_texts.challenge",
        solution="""
            sample = read_table(nnlib.data_path("reviews.csv"), label="sentiment", text_column="text")
            sample_features, truth = embed(list(sample.features["text"][:200])), sample.labels[:200]


            def by_description(negative, positive):
                alike = sample_features @ embed([negative, positive]).T
                return nnlib.score(truth, np.take(["negative", "positive"], alike.argmax(axis=1)))


            for pair in [
                ("this product is terrible.", "this product is great."),
                ("negative", "positive"),
                ("a complaint", "praise"),
                ("it broke and i want my money back.", "it works well and i am happy with it."),
            ]:
                print(pair, by_description(*pair))
            print("baseline:", nnlib.score(truth, ["positive"] * 200))

            my_answer = by_description("this product is terrible.", "this product is great.").correct
        """,
        answer=141,
        reasoning="We tried four wordings, which get 122 to 141 right. None is clear of the baseline's 131. "
        "Similarity goes mostly by subject, and it takes a few labelled examples to find the direction that "
        "parts praise from complaint. A wording is a setting like any other: the best of several owes "
        "something to luck, and needs a test on other rows. If your classes are subjects, such as deliveries "
        "and passwords, descriptions have a better chance.",
    ),
]
