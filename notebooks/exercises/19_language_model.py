"""Exercises for lesson 19."""

import numpy as np
from numpy import array

from nnlib.exercises import Case, Challenge, Coding, Mistake, Prediction, worked

attend, causal_mask = worked("attention.attend"), worked("attention.causal_mask")
layer_norm, split_heads = worked("attention.layer_norm"), worked("attention.split_heads")


def _numbers(rng, *shape):
    return rng.uniform(-2, 2, shape).round(2)


def totals_so_far(ids):
    """A made-up language model of 7 classes. At each place it favours the total of the ids up to there."""
    return np.eye(7)[np.cumsum(ids, axis=1) % 7] + np.arange(7) / 10


def the_highest(sums):
    return int(np.argmax(sums))


def the_second(sums):
    return int(np.argsort(sums)[-2])


def _block_inputs(rng, length, heads, size):
    width = heads * size
    w = {name: (_numbers(rng, width, width) / 2, _numbers(rng, width)) for name in ["query", "key", "value"]}
    w |= {name: tuple(_numbers(rng, 2, width)) for name in ["norm 1", "norm 2"]}
    return _numbers(rng, 1, length, width), w, int(heads)


def _read(rng, length, classes):
    return _numbers(rng, length, classes), rng.integers(0, classes, length)


_rng = np.random.default_rng(0)


def softmax(sums):
    powers = np.exp(sums - sums.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def dense(x, pair):
    weights, biases = pair
    return x @ weights + biases


def extend(ids, count, language_model, choose):
    """ids: a list of token numbers. Return a new list, longer by count."""
    ids = list(ids)
    for _ in range(count):
        sums = language_model(np.array([ids]))[0, -1]
        ids.append(choose(sums))
    return ids


def chances_at(sums, temperature):
    """sums: (classes,); temperature: a number above 0. Return (classes,)."""
    return softmax(sums / temperature)


def head_shares(x, w, heads):
    """x: (1, length, width), as it enters a block. Return (heads, length, length)."""
    length = x.shape[1]
    normalised = layer_norm(x, *w["norm 1"])
    queries = split_heads(dense(normalised, w["query"]), heads)
    keys = split_heads(dense(normalised, w["key"]), heads)
    return attend(queries, keys, np.eye(length), causal_mask(length))[0]


def mark(sums, ids):
    """sums: (length, classes); ids: (length,). Return (right, sure), both (length - 1,)."""
    chances = softmax(sums[:-1])
    right = chances.argmax(axis=1) == ids[1:]
    return right, chances.max(axis=1)


def leaning(sums, first, second):
    """sums: (1, length, classes); first and second: token numbers. Return one number."""
    last = sums[0, -1]
    return last[first] - last[second]


EXERCISES = [
    Coding(
        name="language_model.extend",
        title="write on",
        task="""
            Add `count` tokens to a copy of `ids`, one at a time. `language_model` takes an array of shape
            (rows, length), and returns sums of shape (rows, length, classes). Give it all the tokens so far,
            as one row. Pass the sums of the last place to `choose`, which returns the number of the next
            token.
        """,
        solution=extend,
        cases=[
            Case([3], 1, totals_so_far, the_highest, about="one new token"),
            Case([3, 1], 1, totals_so_far, the_highest, about=["one new token", "a start of several tokens"]),
            Case([1], 3, totals_so_far, the_highest, about="several new tokens"),
            Case(
                [2, 4, 5],
                2,
                totals_so_far,
                the_second,
                about=["several new tokens", "a start of several tokens", "another way to choose"],
            ),
            Case([2], 0, totals_so_far, the_highest, about="no new token"),
        ],
        random_case=lambda rng: (
            rng.integers(0, 7, rng.integers(1, 4)).tolist(),
            int(rng.integers(1, 5)),
            totals_so_far,
            [the_highest, the_second][rng.integers(2)],
        ),
        mistakes=[
            Mistake(
                "[0, -1]",
                "[0, 0]",
                "Those are the sums after the first token. Take the last place, `[0, -1]`.",
            ),
            Mistake(
                "[0, -1]",
                "[-1]",
                "`[-1]` is the last row, with all its places. Take its last place, `[0, -1]`.",
            ),
            Mistake(
                "np.array([ids])", "np.array(ids)", "The model wants rows. `np.array([ids])` is one row."
            ),
            Mistake("[ids]", "[ids[-1:]]", "The model sees only the latest token. Give it all of them."),
            Mistake(
                "choose(sums)",
                "int(sums.argmax())",
                "That always takes the likeliest token. Leave the choice to `choose`.",
            ),
            Mistake(
                "return ids", "return ids[len(ids) - count :]", "Return the start as well as the new tokens."
            ),
        ],
        hints=[
            "Begin with `ids = list(ids)`, which makes a copy. Then loop `count` times.",
            "`np.array([ids])` is one row. Of the model's result, you want `[0, -1]`.",
        ],
        reasoning="Each answer becomes part of the next question. A chatbot runs this loop, which is why its "
        "reply arrives a piece at a time.",
    ),
    Coding(
        name="language_model.chances_at",
        title="temperature",
        task="""
            Return the chances at a given temperature: the softmax of the sums, after they have been divided
            by the temperature.
        """,
        given=[softmax],
        solution=chances_at,
        cases=[
            Case(array([2.0, 0]), 1.0, about="a temperature of 1"),
            Case(array([2.0, 0]), 2.0, about="a temperature other than 1"),
            Case(array([-90.0, -91, -93]), 0.1, about=["a temperature other than 1", "sums far below 0"]),
        ],
        random_case=lambda rng: (_numbers(rng, rng.integers(2, 6)), round(rng.uniform(0.2, 3), 1)),
        mistakes=[
            Mistake(
                "sums / ", "sums * ", "A high temperature should bring the sums closer together. Divide."
            ),
            Mistake(
                "softmax(sums / temperature)",
                "softmax(sums) / temperature",
                "Those no longer add up to 1. Divide the sums, before the softmax.",
            ),
        ],
        hints=["It is one line, and `softmax` is ready to use.", "The division goes inside the brackets."],
        reasoning="Softmax looks only at the gaps between the sums, and dividing widens or narrows every "
        "gap. The order of the tokens never changes.",
    ),
    Coding(
        name="language_model.head_shares",
        title="where each head looks",
        task="""
            Return the shares of every head in a block. Normalise `x` with `w["norm 1"]`, as the block does.
            Make the queries and the keys as in your `self_attention`. Then call `attend` with the causal
            mask, and with `np.eye(length)` as the values. Return the only row of the result.
        """,
        uses=["attention.attend", "attention.causal_mask", "attention.layer_norm", "attention.split_heads"],
        given=[dense],
        solution=head_shares,
        cases=[
            Case(*_block_inputs(_rng, 2, 1, 3), about="one head"),
            Case(*_block_inputs(_rng, 3, 2, 2), about="several heads"),
        ],
        random_case=lambda rng: _block_inputs(rng, rng.integers(2, 5), rng.integers(1, 4), 3),
        mistakes=[
            Mistake(
                'layer_norm(x, *w["norm 1"])',
                "x",
                'Attention reads a normalised copy of `x`. Begin with `layer_norm(x, *w["norm 1"])`.',
            ),
            Mistake("causal_mask(length)", "0", "The model never sees ahead. Pass `causal_mask(length)`."),
            Mistake("))[0]", "))", "The axis of rows is still in front. Take `[0]`."),
        ],
        hints=[
            "`length` is `x.shape[1]`. Then copy the lines for the queries and the keys from "
            "`self_attention`.",
            "End with `attend(queries, keys, np.eye(length), causal_mask(length))[0]`.",
        ],
        reasoning="Mixing one-hot rows by some shares gives the shares back, so `attend` needs no change.",
    ),
    Prediction(
        name="language_model.questions",
        title="how many answers can be marked?",
        task="""
            The model reads a text of 20 tokens, in one call, and gives sums at each of the 20 places. For how
            many of those places does the text itself hold the right answer?
        """,
        answer=lambda: len(mark(np.zeros((20, 2)), np.zeros(20))[0]),
        mistakes={
            20: "The last place guesses at a token that is not in the text.",
            1: "Thanks to the mask, every place has made a guess of its own, from what came before it.",
            18: "The first place counts too: it has seen one token, and guesses the second.",
        },
        hints=["What is the label of the first place?", "And what is the label of the last?"],
        reasoning="Each place is marked against the token after it, and the last has none.",
    ),
    Coding(
        name="language_model.mark",
        title="mark its guesses",
        task="""
            `sums` is the model's result for the text `ids`. At each place but the last, the model's guess is
            the token with the highest chance. Return two arrays: whether that guess is the token that comes
            next in `ids`, and the chance that the model gave to its guess.
        """,
        given=[softmax],
        solution=mark,
        cases=[
            Case(array([[0.0, 2], [1, 0]]), array([0, 1]), about="a right guess"),
            Case(array([[0.0, 2], [1, 0]]), array([1, 0]), about="a wrong guess"),
            Case(
                array([[3.0, 0, 1], [0, 1, 2], [0, 5, 1], [4, 0, 0]]),
                array([1, 0, 2, 0]),
                about=["a right guess", "a wrong guess", "several places"],
            ),
        ],
        random_case=lambda rng: _read(rng, rng.integers(2, 7), rng.integers(2, 4)),
        mistakes=[
            Mistake(
                "ids[1:]",
                "ids[:-1]",
                "You compare each guess with the token at its own place. It is a guess at the next one.",
            ),
            Mistake("sums[:-1]", "sums[1:]", "It is the last place that cannot be marked, not the first."),
            Mistake("softmax(sums[:-1])", "sums[:-1]", "Those are sums. `softmax` turns them into chances."),
            Mistake(
                "chances.max(axis=1)",
                "chances[np.arange(len(chances)), ids[1:]]",
                "That is the chance of the token that came. We want the chance of the model's own guess.",
            ),
        ],
        hints=[
            "Line up `sums[:-1]` with `ids[1:]`.",
            "Of the chances, `.argmax(axis=1)` is the guess and `.max(axis=1)` is how sure it was.",
        ],
        reasoning="Any text is a test set for a language model, with a row for every token but one.",
    ),
    Coding(
        name="language_model.leaning",
        title="which of two tokens?",
        task="""
            Return how far the model leans towards the token `first` and away from `second`, as the next token
            after the whole text: the sum for the one, minus the sum for the other.
        """,
        solution=leaning,
        cases=[
            Case(array([[[1.0, 5, 2]]]), 1, 2, about="a text of one token"),
            Case(array([[[9.0, 0, 4], [1, 7, 3]]]), 0, 1, about="a longer text"),
            Case(_numbers(_rng, 1, 4, 5), 4, 2, about="a longer text"),
        ],
        random_case=lambda rng: (_numbers(rng, 1, rng.integers(1, 5), 4), *rng.permutation(4)[:2].tolist()),
        mistakes=[
            Mistake("[0, -1]", "[0, 0]", "Only the last place has read the whole text. Take `[0, -1]`."),
            Mistake(
                "last[first] - last[second]",
                "last[second] - last[first]",
                "The sign is reversed. It should be positive when `first` is the likelier.",
            ),
        ],
        hints=["The sums after the whole text are `sums[0, -1]`.", "Pick two of them, and subtract."],
        reasoning="No softmax is needed. The gap between two sums already says how many times as likely one "
        "token is as the other: `np.exp` of it.",
    ),
    Challenge(
        name="language_model.challenge",
        solution="""
            def chance_without(names):
                blocks = [w | {"merge": (w["merge"][0].copy(), w["merge"][1])} for w in model["blocks"]]
                for name in names:
                    number, head = divmod(list(every_head).index(name), 12)
                    blocks[number]["merge"][0][64 * head : 64 * head + 64] = 0
                sums = transformer(np.array([name_ids]), model | {"blocks": blocks})
                return softmax(sums[0, 9])[name_ids[10]]


            ranked = sorted(every_head, key=lambda name: -every_head[name][9, 4])
            others = np.random.default_rng(0).choice(sorted(ranked[10:]), 10, replace=False)
            for which, names in ("the top head", ranked[:1]), ("the top ten", ranked[:10]), ("ten others",
            others):
                print(f"without {which}: {chance_without(names):.1%}")

            my_answer = chance_without(ranked[:10])
        """,
        answer=0.653,
        tolerance=2e-3,
        hint="The second ' Qu' is at place 9, and the first 'ill' at place 4. Give a number from 0 to 1.",
        reasoning="Without the head of the picture, the model copies as well as before. Without the top ten, "
        "the chance falls to about two thirds, while ten others are hardly missed. So those heads do take "
        "part in the copying, but they cover for each other, and a tidy picture did not prove that its head "
        "was needed.",
    ),
]
