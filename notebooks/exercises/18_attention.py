"""Exercises for lesson 18."""

import numpy as np
from numpy import array

from nnlib.autograd import Value
from nnlib.exercises import Case, Challenge, Coding, Mistake, Prediction, worked


def _numbers(rng, *shape):
    return rng.uniform(-1, 1, shape).round(1)


def _mask(length):
    return np.triu(np.full((length, length), -np.inf), 1)


def _weights(rng, width):
    shapes = dict.fromkeys(["query", "key", "value", "merge"], (width, width))
    shapes |= {
        "expand": (width, width + 1),
        "shrink": (width + 1, width),
        "norm 1": (width,),
        "norm 2": (width,),
    }
    return {name: (_numbers(rng, *shape), _numbers(rng, shape[-1])) for name, shape in shapes.items()}


def _layer(rng, rows, length, heads, size):
    """x, a block's weights, the number of heads and a mask."""
    return _numbers(rng, rows, length, heads * size), _weights(rng, heads * size), int(heads), _mask(length)


def _random_layer(rng):
    return _layer(rng, *rng.integers(1, 4, 3), rng.integers(2, 4))


def _model(rng, rows, length, blocks, heads=2):
    """Token numbers, and a model with more places than they fill."""
    return rng.integers(0, 3, (rows, length)), {
        "tokens": _numbers(rng, 3, 4),
        "positions": _numbers(rng, 4, 4),
        "blocks": [_weights(rng, 4) for _ in range(blocks)],
        "norm": (_numbers(rng, 4), _numbers(rng, 4)),
        "heads": heads,
    }


def _asked(rng, *stack, length, size):
    return *(3 * _numbers(rng, 3, *stack, length, size)), _mask(length)


def _as_values(thing):
    if isinstance(thing, dict):
        return {name: _as_values(part) for name, part in thing.items()}
    if isinstance(thing, list | tuple):
        return type(thing)(map(_as_values, thing))
    is_learned = isinstance(thing, np.ndarray) and thing.dtype == float
    return Value(thing) if is_learned else thing


def _also_on_values(function, *case):
    """The result for arrays. Training will pass Values, so make sure now that autograd can follow."""
    result = function(*case)
    if result is not None:
        try:
            function(*_as_values(case[:3]), *case[3:])  # A fourth argument is a mask.
        except (ValueError, TypeError, AttributeError) as error:
            error.args = (
                "this runs on arrays, but training will pass Values, and autograd cannot follow this step. "
                "Keep to the operations that the lesson lists, and change no array in place",
            )
            raise
    return result


_rng = np.random.default_rng(0)
_LAYERS = [
    Case(*_layer(_rng, 1, 2, 1, 3), about="one head"),
    Case(*_layer(_rng, 1, 3, 2, 2), about="several heads"),
    Case(
        *_layer(_rng, 2, 3, 2, 3)[:3], np.zeros((3, 3)), about=["several heads", "a mask that hides nothing"]
    ),
    Case(
        *_layer(_rng, 2, 2, 3, 2)[:3],
        array([[0, 0], [0, -np.inf]])[:, None, None],
        about=["several heads", "a mask for each row"],
    ),
]


def softmax(sums):
    powers = np.exp(sums - sums.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def attend(queries, keys, values, mask):
    """queries, keys and values: (..., length, size); mask: (length, length). Return (..., length, size)."""
    scores = queries @ keys.swapaxes(-1, -2) / queries.shape[-1] ** 0.5
    shares = softmax(scores + mask)
    return shares @ values


def causal_mask(length):
    """Return (length, length): a line for each token that looks, and a column for each that is looked at."""
    places = np.arange(length)
    is_later = places[None, :] > places[:, None]
    return np.where(is_later, -np.inf, 0.0)


def split_heads(x, heads):
    """x: (rows, length, width). Return (rows, heads, length, width // heads)."""
    rows, length, width = x.shape
    return x.reshape(rows, length, heads, width // heads).swapaxes(1, 2)


def join_heads(x):
    rows, heads, length, size = x.shape
    return x.swapaxes(1, 2).reshape(rows, length, heads * size)


def dense(x, pair):
    weights, biases = pair
    return x @ weights + biases


def self_attention(x, w, heads, mask):
    """x: (rows, length, width); w: a dictionary of (weights, biases). Return the shape of x."""
    queries = split_heads(dense(x, w["query"]), heads)
    keys = split_heads(dense(x, w["key"]), heads)
    values = split_heads(dense(x, w["value"]), heads)
    found = attend(queries, keys, values, mask)
    return dense(join_heads(found), w["merge"])


def layer_norm(x, gains, biases):
    """x: (..., width); gains and biases: (width,). Return the shape of x."""
    centred = x - x.mean(axis=-1, keepdims=True)
    variance = (centred**2).mean(axis=-1, keepdims=True)
    return centred / np.sqrt(variance + 1e-5) * gains + biases


def gelu(sums):
    return 0.5 * sums * (1 + np.tanh(sums * (0.79788456 + 0.03567741 * sums * sums)))


def feed_forward(x, w):
    """x: (rows, length, width). Return the shape of x."""
    hidden = gelu(dense(x, w["expand"]))
    return dense(hidden, w["shrink"])


def block(x, w, heads, mask):
    """x: (rows, length, width). Return the shape of x."""
    x = x + self_attention(layer_norm(x, *w["norm 1"]), w, heads, mask)
    x = x + feed_forward(layer_norm(x, *w["norm 2"]), w)
    return x


def transformer(ids, model):
    """ids: (rows, length), the tokens' numbers. Return the sums, (rows, length, classes)."""
    length = ids.shape[1]
    x = model["tokens"][ids] + model["positions"][:length]
    for w in model["blocks"]:
        x = block(x, w, model["heads"], causal_mask(length))
    return layer_norm(x, *model["norm"]) @ model["tokens"].T


EXERCISES = [
    Coding(
        name="attention.attend",
        title="attention",
        task="""
            Return what every token fetches. Multiply the queries by the transposed keys, divide by the square
            root of their size, and add the mask. `softmax` turns those scores into shares, and the shares mix
            the values. The `...` in the shapes stands for any axes in front, so transpose with
            `.swapaxes(-1, -2)`, and read the size from `.shape[-1]`.
        """,
        given=[softmax],
        solution=attend,
        probe=_also_on_values,
        cases=[
            Case(
                array([[1.0], [0]]),
                array([[2.0], [1]]),
                array([[10.0], [20]]),
                np.zeros((2, 2)),
                about="a size of 1",
            ),
            Case(*_asked(_rng, length=3, size=2)[:3], np.zeros((3, 3)), about="a size above 1"),
            Case(*_asked(_rng, length=2, size=2), about=["a size above 1", "a mask that hides a token"]),
            Case(
                *_asked(_rng, length=3, size=2)[:2],
                np.eye(3),
                -_rng.integers(0, 3, (3, 3)).astype(float),
                about=["a size above 1", "values of another size than the keys", "a mask of other numbers"],
            ),
            Case(
                *_asked(_rng, 2, length=3, size=2),
                about=["a size above 1", "a mask that hides a token", "axes in front"],
            ),
            Case(
                *_asked(_rng, 1, 2, length=2, size=3),
                about=["a size above 1", "a mask that hides a token", "axes in front"],
            ),
            Case(
                *_asked(_rng, 2, 1, length=2, size=2)[:3],
                array([[0, 0], [0, -np.inf]])[:, None, None],
                about=["a size above 1", "a mask that hides a token", "axes in front", "a mask for each row"],
            ),
        ],
        random_case=lambda rng: _asked(
            rng, *rng.integers(1, 3, rng.integers(3)), length=rng.integers(1, 4), size=rng.integers(1, 4)
        ),
        mistakes=[
            Mistake(
                " / queries.shape[-1] ** 0.5",
                "",
                "Divide the scores by the square root of the queries' size.",
            ),
            Mistake(" ** 0.5", "", "You divide by the size. Divide by its square root."),
            Mistake(
                "queries @ keys.swapaxes",
                "keys @ queries.swapaxes",
                "The queries and the keys have changed places. A line of scores belongs to one query.",
            ),
            Mistake("scores + mask", "scores", "The mask has no effect. Add it to the scores."),
            Mistake(
                "softmax(scores + mask)",
                "softmax(scores) + mask",
                "Add the mask before the softmax, so that the shares which remain still add up to 1.",
            ),
            Mistake(
                "keys.swapaxes(-1, -2)",
                "keys.T",
                "`.T` reverses all the axes, those in front too. Use `.swapaxes(-1, -2)`.",
            ),
            Mistake("shares @ values", "shares", "Those are the shares. Now mix the values with them."),
        ],
        hints=[
            "Three steps, as by hand: the scores, the shares, and the mix.",
            "The scores are `queries @ keys.swapaxes(-1, -2)`, divided by `queries.shape[-1] ** 0.5`.",
            "The shares are `softmax(scores + mask)`, and the mix is one more `@`.",
        ],
        reasoning="Attention is a weighted mean of the values. Unlike a dense layer's weights, the shares "
        "are worked out afresh for every text, and there are as many of them as there are tokens.",
    ),
    Coding(
        name="attention.causal_mask",
        title="hide what comes later",
        task="""
            Return a square table with `-np.inf` wherever the column is later than the line, and 0 everywhere
            else. A token may look at itself. Loops will do, or `np.where`: no slope is needed for a mask.
        """,
        solution=causal_mask,
        cases=[Case(1, about="one token"), Case(2, about="several tokens"), Case(4, about="several tokens")],
        random_case=lambda rng: (int(rng.integers(1, 7)),),
        mistakes=[
            Mistake(
                " > ", " >= ", "You have hidden each token from itself, so the first has nothing to look at."
            ),
            Mistake(
                " > ", " < ", "That hides the past and shows the future. Hide the part above the diagonal."
            ),
            Mistake(
                "-np.inf, 0.0",
                "0.0, 1.0",
                "The mask is added to the scores, not multiplied. Adding 0 keeps a score, and `-np.inf` "
                "hides it.",
            ),
            Mistake("-np.inf", "np.inf", "The sign is missing. It is the lowest score that gets no share."),
        ],
        hints=[
            "For a length of 2, it is `[[0, -np.inf], [0, 0]]`.",
            "Start from `np.zeros((length, length))`. In each line, set the columns from `line + 1` on.",
        ],
        reasoning=(
            "The mask lets one pass over a text ask a question at every place, with no answer in sight."
        ),
    ),
    Prediction(
        name="attention.equal_scores",
        title="when no key fits better than another",
        task="""
            Four tokens have the values 2, 4, 9 and 25. All the scores are equal, and your mask is added to
            them. What does the third token fetch?
        """,
        answer=lambda: round(
            worked("attention.attend")(*np.zeros((2, 4, 1)), array([2.0, 4, 9, 25]), _mask(4))[2]
        ),
        mistakes={
            10: "That is the mean of all four. The third token cannot see the fourth.",
            3: "The mask hides only later tokens. The third may look at itself.",
            9: "Its own value gets no larger a share than the others that it can see.",
            15: "The shares add up to 1, so it is a mean and not a total.",
            3.75: "The mask comes before the softmax, so the three shares that remain add up to 1.",
        },
        hints=["Which tokens can the third see?", "Equal scores give equal shares, which add up to 1."],
        reasoning="(2 + 4 + 9) / 3 = 5. With equal scores, attention is lesson 17's mean of the words so "
        "far. Training starts near there, and learns to be choosier.",
    ),
    Coding(
        name="attention.split_heads",
        title="split into heads",
        task="""
            Give the first head the first `width // heads` numbers of every token, the second head the next
            ones, and so on. Do as above, for any shape: `reshape`, and then `swapaxes`.
        """,
        solution=split_heads,
        probe=_also_on_values,
        cases=[
            Case(np.arange(4.0).reshape(1, 1, 4), 2, about="one token"),
            Case(np.arange(8).reshape(1, 2, 4), 2, about="several tokens"),
            Case(np.arange(48.0).reshape(2, 4, 6), 3, about=["several tokens", "more than one row"]),
        ],
        random_case=lambda rng: _random_layer(rng)[::2],
        mistakes=[
            Mistake(
                "length, heads, width // heads).swapaxes(1, 2)",
                "heads, length, width // heads)",
                "The shape is right, but the first head has got the first tokens, whole. `reshape` never "
                "changes the order of the numbers: split the last axis, and then swap.",
            ),
            Mistake(".swapaxes(1, 2)", "", "The heads must come before the tokens. Swap those two axes."),
            Mistake(
                "heads, width // heads).swapaxes(1, 2)",
                "width // heads, heads).transpose(0, 3, 1, 2)",
                "You deal the numbers out in turn, like cards. Each head gets a run of neighbours.",
            ),
        ],
        hints=[
            "`rows, length, width = x.shape` gives the sizes.",
            "Reshape to `(rows, length, heads, width // heads)`, and swap the axes 1 and 2.",
        ],
        reasoning=(
            "With the heads in front, each is a table of tokens, and your `attend` runs them all at once."
        ),
    ),
    Coding(
        name="attention.self_attention",
        title="a layer of attention",
        task="""
            Make the queries from `x` with `dense(x, w["query"])`, and split them into heads. Make the keys
            and the values likewise, with `w["key"]` and `w["value"]`. Let them `attend`, join the heads, and
            send the result through one more dense layer, `w["merge"]`. There is no activation.
        """,
        uses=["attention.attend", "attention.split_heads"],
        given=[dense, join_heads],
        solution=self_attention,
        probe=_also_on_values,
        cases=_LAYERS,
        random_case=_random_layer,
        mistakes=[
            Mistake(
                'dense(join_heads(found), w["merge"])',
                "join_heads(found)",
                'The heads stand side by side, unmixed. Send them through `w["merge"]`.',
            ),
            Mistake("join_heads(found)", "found", "Put the heads side by side again, with `join_heads`."),
            Mistake("attend(queries, keys", "attend(keys, queries", "`attend` takes the queries first."),
            Mistake(
                'dense(x, w["value"])', "x", 'The values have a dense layer of their own too, `w["value"]`.'
            ),
            Mistake("values, mask)", "values, 0)", "Pass the mask on to `attend`."),
        ],
        hints=[
            'The queries are `split_heads(dense(x, w["query"]), heads)`.',
            "`attend(queries, keys, values, mask)` gives (rows, heads, length, size), for `join_heads`.",
        ],
        reasoning="All that is learned is in four dense layers. None of their shapes holds the length, so "
        "the same weights read a short text and a long one.",
    ),
    Coding(
        name="attention.layer_norm",
        title="layer normalisation",
        task="""
            For each token on its own, subtract the mean of its numbers, and divide by the square root of
            their variance plus `1e-5`. The variance is the mean of the squared distances from the mean. Then
            multiply by `gains`, and add `biases`. You will want `axis=-1` and `keepdims=True`.
        """,
        solution=layer_norm,
        tolerance=1e-5,  # so that a misplaced 1e-5 is shown on a case where it can be seen
        probe=_also_on_values,
        cases=[
            Case(array([[1.0, 2, 6]]), np.ones(3), np.zeros(3), about="one token"),
            Case(array([[1.0, 3], [10, 30]]), array([2.0, 3]), array([1.0, -1]), about="several tokens"),
            Case(
                array([[5.0, 5], [0, 0.01]]),
                array([2.0, 3]),
                array([1.0, -1]),
                about=["several tokens", "numbers that hardly differ"],
            ),
            Case(
                _numbers(_rng, 2, 2, 3), *_numbers(_rng, 2, 3), about=["several tokens", "more than one row"]
            ),
        ],
        random_case=lambda rng: (_numbers(rng, *rng.integers(1, 4, 2), 3), *_numbers(rng, 2, 3)),
        mistakes=[
            Mistake(
                "axis=-1",
                "axis=0",
                "That standardises each feature over the rows, as a scaler does. Here each token is "
                "standardised over its own numbers, along the last axis.",
                places=2,
            ),
            Mistake(
                "axis=-1",
                "axis=1",
                "Axis 1 is the last one only in a table. With rows in front it counts the tokens. Use -1.",
                places=2,
            ),
            Mistake(
                "np.sqrt(variance + 1e-5)",
                "(np.sqrt(variance) + 1e-5)",
                "Add the `1e-5` to the variance, inside the square root, as the published models do.",
            ),
            Mistake("np.sqrt(variance + 1e-5)", "(variance + 1e-5)", "Divide by the variance's square root."),
            Mistake(" * gains + biases", "", "It is standardised. Now apply the gains and the biases."),
        ],
        hints=[
            "`centred = x - x.mean(axis=-1, keepdims=True)`.",
            "The variance is `(centred**2).mean(axis=-1, keepdims=True)`.",
            "Divide `centred` by `np.sqrt(variance + 1e-5)`.",
        ],
        reasoning="It needs no other row and no other token. So it works the same in training and "
        "afterwards, and cannot leak a later token to an earlier one.",
    ),
    Coding(
        name="attention.feed_forward",
        title="a small network for each token",
        task="""
            Send `x` through the dense layer `w["expand"]`, then `gelu`, and then the dense layer
            `w["shrink"]`.
        """,
        given=[dense, gelu],
        solution=feed_forward,
        probe=_also_on_values,
        cases=[Case(*case[:2]) for case in _LAYERS[:3]],
        random_case=lambda rng: _random_layer(rng)[:2],
        mistakes=[
            Mistake(
                'gelu(dense(x, w["expand"]))',
                'dense(x, w["expand"])',
                "With no activation between them, two dense layers can do no more than one. Add `gelu`.",
            ),
            Mistake(
                'dense(hidden, w["shrink"])',
                'gelu(dense(hidden, w["shrink"]))',
                "The second layer has no activation, so that what it adds may be negative.",
            ),
        ],
        hints=[
            "It is a network with one hidden layer.",
            'The hidden outputs are `gelu(dense(x, w["expand"]))`.',
        ],
        reasoning="`@` works along the last axis, so every token goes through the same network, on its own.",
    ),
    Coding(
        name="attention.block",
        title="the block",
        task="""
            Follow the four steps above. `w["norm 1"]` and `w["norm 2"]` are pairs of gains and biases, so
            `layer_norm(x, *w["norm 1"])` passes both. Write `x = x + ...`, since `+=` would change the
            caller's array.
        """,
        uses=["attention.self_attention", "attention.layer_norm", "attention.feed_forward"],
        solution=block,
        probe=_also_on_values,
        cases=_LAYERS,
        random_case=_random_layer,
        mistakes=[
            Mistake(
                "x + self_attention", "self_attention", "Add what attention fetches to `x`. Keep `x` too."
            ),
            Mistake("x + feed_forward", "feed_forward", "Add the result of `feed_forward` to `x` as well."),
            Mistake(
                'x = x + self_attention(layer_norm(x, *w["norm 1"]), w, heads, mask)\n'
                '    x = x + feed_forward(layer_norm(x, *w["norm 2"]), w)',
                'x = layer_norm(x, *w["norm 1"])\n    x = x + self_attention(x, w, heads, mask)\n'
                '    x = layer_norm(x, *w["norm 2"])\n    x = x + feed_forward(x, w)',
                "You have replaced `x` by its normalised copy. That copy is only for the layer to read: add "
                "the result to `x` as it was.",
            ),
            Mistake("norm 2", "norm 1", 'The second half has its own gains and biases, `w["norm 2"]`.'),
        ],
        hints=[
            "Each half is one line: `x = x + layer(normalised x)`.",
            'The first is `x = x + self_attention(layer_norm(x, *w["norm 1"]), w, heads, mask)`.',
        ],
        reasoning="A block returns the shape that it was given, so blocks can be stacked to any depth.",
    ),
    Coding(
        name="attention.transformer",
        title="the whole transformer",
        task="""
            Look up `ids` in `model["tokens"]`, and add as many rows of `model["positions"]` as a text has
            tokens. That is `ids.shape[1]`, which need not be the notebook's `length`. Send the result through
            `block`, once for each `w` in `model["blocks"]`, with `model["heads"]` and your causal mask.
            Normalise with `model["norm"]`, and multiply by the transposed table of tokens. Leave the softmax
            out.
        """,
        uses=["attention.block", "attention.causal_mask", "attention.layer_norm"],
        solution=transformer,
        probe=_also_on_values,
        cases=[
            Case(*_model(_rng, 1, 2, 0), about="no block"),
            Case(*_model(_rng, 1, 3, 1, heads=1), about="one block"),
            Case(*_model(_rng, 2, 3, 2), about=["more than one block", "more than one row"]),
        ],
        random_case=lambda rng: _model(rng, rng.integers(1, 3), rng.integers(1, 5), rng.integers(1, 3)),
        mistakes=[
            Mistake(' + model["positions"][:length]', "", "Add the positions to the tokens' embeddings."),
            Mistake(
                "[:length]", "[ids]", "A position's row is picked by its place in the text, not by its token."
            ),
            Mistake(
                'layer_norm(x, *model["norm"])', "x", 'Normalise once more at the end, with `model["norm"]`.'
            ),
            Mistake(
                ' @ model["tokens"].T',
                "",
                "Those are each token's features. Multiply by the transposed table, for a sum per class.",
            ),
            Mistake(
                "ids.shape[1]", "len(ids)", "`len(ids)` counts the rows. A text's length is `ids.shape[1]`."
            ),
            Mistake("causal_mask(length)", "0", "Without `causal_mask(length)`, a token can see the next."),
        ],
        hints=[
            'Start with `x = model["tokens"][ids] + model["positions"][:length]`, where `length` is '
            "`ids.shape[1]`.",
            'In the loop, `x = block(x, w, model["heads"], causal_mask(length))`.',
            'End with `layer_norm(x, *model["norm"]) @ model["tokens"].T`.',
        ],
        reasoning="Nothing here says how wide or deep the model is, or what a token is. That is all in "
        "`model`, and the next lesson passes a far larger one.",
    ),
    Challenge(
        name="attention.challenge",
        solution="""
            block = use("attention.block")


            def peeking_network(ids, parameters):
                model, places = as_model(parameters), ids.shape[1]
                x = model["tokens"][ids] + model["positions"][:places]
                for w in model["blocks"]:
                    x = block(x, w, model["heads"], np.zeros((places, places)))
                return layer_norm(x, *model["norm"]) @ model["tokens"].T


            peeked = learn(peeking_network, transformer_shapes, 0.007, epochs=1, seed=0)
            print(f"test error: {test_errors(lambda ids: peeking_network(ids, peeked)).mean():.2f}")
            print(write(lambda ids: peeking_network(ids, peeked), "Elizabeth was ", 200, seed=0))
        """,
        reasoning="Its test error is a small fraction of any honest model's, and its writing is gibberish. "
        "At 31 places of 32 it has learned to copy the next character, which is there in the test as well. "
        "Writing uses only the last place, where there is nothing to copy. No test score can reveal a leak "
        "that the test shares: only using the model as it is meant to be used did.",
    ),
]
