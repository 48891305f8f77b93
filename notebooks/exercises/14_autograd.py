"""Exercises for lesson 14."""

from functools import partial

import numpy as np
from numpy import array

from nnlib import autograd, sigmoid_slope
from nnlib.autograd import Value, relu
from nnlib.exercises import Case, Challenge, Coding, Mistake, Prediction


def _numbers(rng, *shape):
    return rng.uniform(-3, 3, shape).round(1)


def _product_case(rng):
    rows, inputs, neurons = rng.integers(1, 5, 3)
    return _numbers(rng, rows, inputs), _numbers(rng, inputs, neurons), _numbers(rng, rows, neurons)


def _alike(count):
    """Makes random cases of `count` tables of one shape."""
    return lambda rng: tuple(_numbers(rng, count, *rng.integers(1, 4, 2)))


def _stretched_case(rng):
    stretched = rng.integers(1, 4, rng.integers(1, 5))
    shape = [int(rng.choice([1, size])) for size in stretched[rng.integers(len(stretched) + 1) :]]
    return _numbers(rng, *stretched), tuple(shape)


def _run(calculation):
    """Every Value of a few lines such as "x = Value(3); y = x * x", each named for its variable."""
    values = {}
    exec(calculation, {"Value": Value}, values)
    for name, value in values.items():
        value.name = name
    return list(values.values())


def _random_calculation(rng):
    lines = [f"{name} = Value({rng.integers(-3, 4)})" for name in "ab"]
    names = "abcdefg"[: rng.integers(4, 8)]
    for made in range(2, len(names)):
        first, second = rng.permutation([names[made - 1], names[rng.integers(made)]])
        lines.append(f"{names[made]} = {first} {rng.choice(['+', '*'])} {second}")
    return "\n".join(lines)


def rule_for_a(a, b, slope):
    return slope / b


def rule_for_b(a, b, slope):
    return -slope * a / b**2


def rule_for_square(a, slope):
    return slope * 2 * a


def rule_of_three(a, b, c, slope):
    return slope * (a + b * c)


def _links(remember, ingredients, rules):
    """For each link, its ingredient's name and what it passes back from a slope of 10."""
    links = remember(ingredients, rules)
    return links and [
        f"a link to {each.name} that turns 10 into {np.sum(back(10.0)):.4g}" for each, back in links
    ]


def _division_case(rng):
    a, b = rng.uniform(1, 9, 2).round(1).tolist()
    return (Value(a, "a") if rng.integers(2) else a, Value(b, "b") if rng.integers(2) else b), _RULES


def _order(backward_order, calculation):
    """Many orders are right, so this says only what is wrong with one."""
    values = _run(calculation)
    needed = [values[-1]]
    for value in reversed(values):
        needed += [each for each, _ in value.links] if value in needed else []
    order = backward_order(values[-1])
    if order is None:
        return None
    order = list(order)
    listed = ", ".join(value.name for value in order)
    if any(value not in values for value in order):
        return f"[{listed}], which holds values from an earlier call"
    for value in values:
        if order.count(value) != (value in needed):
            return f"[{listed}], where {value.name} is {'repeated' if value in order else 'missing'}"
    for place, value in enumerate(order):
        for each, _ in value.links:
            if each in order[:place]:
                return f"[{listed}], where {each.name} comes before {value.name}, which was made from it"
    return "every value once, and before its own ingredients"


def _slopes(backward, calculation):
    """The slope of the last line's value for the value of each line."""
    values = _run(calculation)
    slopes = backward(values[-1])
    if slopes is None:
        return None
    return {value.name: slopes.get(value, 0) for value in values}


def _leaky(leaky, sums, leak):
    """The outputs, and the slopes of their total for the sums and for the leak."""
    outputs = leaky(sums, leak, relu)
    if outputs is None:
        return None
    sums, leak = Value(sums), Value(leak)
    slopes = autograd.backward(leaky(sums, leak, relu).sum())
    return {"outputs": outputs, "slopes for sums": slopes[sums], "slopes for leak": slopes[leak]}


def _used_twice():
    x = Value(3)
    return int(autograd.backward(x * x + x)[x])


_RULES = rule_for_a, rule_for_b
_ONE_ROW = array([[1.0, 2]]), array([[3.0], [4]]), array([[10.0]])
_SQUARE = array([[1.0, 2], [3, 5]]), array([[0.0, 1], [2, 4]]), array([[1.0, -1], [2, 0]])
_OBLONG = np.arange(6.0).reshape(3, 2), np.arange(8.0).reshape(2, 4), np.arange(12.0).reshape(3, 4) - 5
_PRODUCTS = [
    Case(*_ONE_ROW, about="one row"),
    Case(*_SQUARE, about=["more than one row", "square tables"]),
    Case(array([[1, -1], [2, 0]]), *_SQUARE[1:], about=["more than one row", "square tables", "integers"]),
    Case(*_OBLONG, about=["more than one row", "tables that are not square"]),
]
_CHAIN = "x = Value(3)\nw = Value(2)\ny = x * w\nz = y * 5"
_TWICE = "x = Value(3)\ny = x * x"
_SHORT_CUT = "x = Value(3)\na = x * 2\nb = a * a\nc = a + b"
_OTHER_WAY = "x = Value(3)\na = x * 2\nb = a * a\nc = b * 4\nd = c + a"
_CALCULATIONS = [
    Case(_CHAIN, about="no value used twice"),
    Case(_TWICE, about="a value used twice"),
    Case(_SHORT_CUT, about=["a value used twice", "a short way and a long way to one value"]),
    Case(_OTHER_WAY, about=["a value used twice", "a short way and a long way to one value"]),
]


def multiply_rule(a, b, slope):
    """a, b and slope have one shape. Return the slope for a, in that shape."""
    return slope * b


def is_value(thing):
    return hasattr(thing, "links")


def bare(thing):
    return thing.array if is_value(thing) else thing


def remember(ingredients, rules):
    """Return a list of (ingredient, pass_back) pairs. pass_back takes only a slope."""
    arrays = [bare(ingredient) for ingredient in ingredients]
    links = []
    for ingredient, rule in zip(ingredients, rules):
        if is_value(ingredient):
            links.append((ingredient, partial(rule, *arrays)))
    return links


def backward_order(error):
    """error: a Value. Return a list of Values."""
    found, to_visit = [], [error]
    while to_visit:
        value = to_visit.pop()
        if value not in found:
            found.append(value)
            to_visit += [ingredient for ingredient, pass_back in value.links]
    return sorted(found, key=lambda value: -value.depth)


def unbroadcast(slope, shape):
    """slope: an array; shape: a tuple. Return an array of that shape."""
    while slope.ndim > len(shape):
        slope = slope.sum(axis=0)
    for axis, size in enumerate(shape):
        if size == 1:
            slope = slope.sum(axis=axis, keepdims=True)
    return slope


def backward(error):
    """error: a Value. Return a dictionary from each Value to its slope."""
    slopes = {error: np.ones(error.array.shape)}
    for value in backward_order(error):
        for ingredient, pass_back in value.links:
            share = unbroadcast(pass_back(slopes[value]), ingredient.array.shape)
            slopes[ingredient] = slopes.get(ingredient, 0) + share
    return slopes


def inputs_rule(inputs, weights, slope):
    """inputs: (rows, inputs); weights: (inputs, neurons); slope: (rows, neurons).

    Return (rows, inputs).
    """
    return slope @ weights.T


def weights_rule(inputs, weights, slope):
    """inputs: (rows, inputs); weights: (inputs, neurons); slope: (rows, neurons).

    Return (inputs, neurons).
    """
    return inputs.T @ slope


def sigmoid_rule(sums, slope):
    """sums and slope have one shape. Return an array of that shape."""
    return slope * sigmoid_slope(sums)


def squared_error_rule(outputs, expecteds, slope):
    """outputs and expecteds: (rows, outputs); slope: a number. Return (rows, outputs)."""
    return slope * (outputs - expecteds) / len(outputs)


def leaky(sums, leak, relu):
    """sums: (rows, neurons); leak: (neurons,). Return (rows, neurons)."""
    positive = relu(sums)
    return positive + leak * (sums - positive)


EXERCISES = [
    Coding(
        name="autograd.multiply_rule",
        title="the rule for multiplying",
        task="""
            Somewhere in a calculation stands `a * b`, and `slope` is the slope of the error for that product.
            Return the slope of the error for `a`. All three may be arrays, which `*` treats number by number.
        """,
        solution=multiply_rule,
        cases=[
            Case(3.0, 2.0, 1.0, about="an arriving slope of 1"),
            Case(3.0, 2.0, 5.0, about="an arriving slope other than 1"),
            Case(array([0.0, 4]), array([7.0, -1]), array([2.0, 3]), about=["arrays", "a factor of 0"]),
            # Broadcasting comes later in the lesson, and a right answer has to survive it.
            Case(array([[1.0, 2], [3, 4]]), 0.5, array([[1.0, 0], [2, 6]]), about="an array times a number"),
            Case(0.5, array([1.0, 2]), array([3.0, 4]), about="a number times an array"),
        ],
        random_case=_alike(3),
        mistakes=[
            Mistake("slope * b", "slope * a", "Nudge the 3 in 3 × 2. The product moves by the other factor."),
            Mistake(
                "slope * b",
                "b",
                "That is the slope of the product. We want the slope of the error, so multiply by the slope "
                "that has arrived: along a chain, slopes multiply.",
            ),
            Mistake("slope * b", "slope * a * b", "`a * b` is the product itself. How fast does it change?"),
        ],
        hints=[
            "If `a` grows by a nudge, by how much does `a * b` grow?",
            "It grows by `b` nudges, and each of those moves the error by `slope`.",
        ],
        reasoning="The product moves `b` times as fast as `a`, and the error moves `slope` times as fast as "
        "the product. The rule does not need to know what came before `a`, or what became of the product.",
    ),
    Coding(
        name="autograd.remember",
        title="remember the ingredients",
        task="""
            `rules[0]` is the rule for `ingredients[0]`, and so on. Return a list of links, in that order,
            with one for each ingredient that is a Value and none for the others. A link is a pair: the
            ingredient itself, and its rule with the bare arrays of **all** the ingredients filled in. Use
            `is_value`, `bare` and `partial`. If `arrays` is a list, `partial(rule, *arrays)` fills in each
            of its items.
        """,
        given=["from functools import partial", is_value, bare],
        solution=remember,
        probe=_links,
        cases=[
            Case((Value(6, "a"), Value(2, "b")), _RULES, about="two Values"),
            Case((Value(6, "a"), 2.0), _RULES, about="a plain number second"),
            Case((6.0, Value(2, "b")), _RULES, about="a plain number first"),
            Case((6.0, 2.0), _RULES, about="no Value at all"),
            Case((Value(6, "a"), 2.0), _RULES[:1], about="a plain number that has no rule"),
            Case((Value([6], "a"), array([2])), _RULES, about="a plain array second"),
            Case((array([[6.0]]), Value([[2]], "b")), _RULES, about="a plain array first"),
            Case((Value([6], "a"), array([2.0])), _RULES, about="a plain array second"),
            Case((Value(3, "a"),), (rule_for_square,), about="one ingredient"),
            Case((Value(2, "a"), 3.0, Value(4, "c")), (rule_of_three,) * 3, about="three ingredients"),
        ],
        random_case=_division_case,
        mistakes=[
            Mistake(
                "partial(rule, *arrays)",
                "lambda slope: rule(*arrays, slope)",
                "Every link uses the last rule. A function made in a loop looks `rule` up when it is called, "
                "and by then the loop has moved on. `partial` fixes the rule at once.",
            ),
            Mistake(
                "partial(rule, *arrays)",
                "partial(rules[0], *arrays)",
                "Every link uses the first rule. `zip(ingredients, rules)` pairs each with its own.",
            ),
            Mistake(
                "partial(rule, *arrays)",
                "partial(rule, *ingredients)",
                "The rules were given Values, but they work on plain arrays. Take `bare` of each first.",
            ),
            Mistake(
                "partial(rule, *arrays)",
                "partial(rule, bare(ingredient))",
                "Each rule was given only its own ingredient. It needs the bare arrays of all of them.",
            ),
            Mistake(
                "partial(rule, *arrays)",
                "partial(rule, arrays)",
                "The rule was given the whole list as one ingredient. A `*` before it fills in each item.",
            ),
            Mistake(
                "if is_value(ingredient):",
                "if True:",
                "A plain number has got a link. Nobody wants its slope, so leave it out.",
            ),
        ],
        hints=[
            "First make `arrays`, a list with `bare(ingredient)` for every ingredient, Value or not.",
            "Then go through `zip(ingredients, rules)`, and skip an ingredient unless `is_value` says yes.",
            "The pair to append is `(ingredient, partial(rule, *arrays))`.",
        ],
        reasoning="A link holds all that the way back will need: where to go, and how to turn the slope that "
        "arrives into the slope to pass on. No slope is worked out yet, since none has arrived.",
    ),
    Prediction(
        name="autograd.used_twice",
        title="a value that is used more than once",
        task="""
            When `x` is 3, `x * x + x` is 12. If you nudge `x`, how many times as far does the result move?
            Follow each of the three places where `x` is used.
        """,
        answer=_used_twice,
        mistakes={
            1: "That is the way through the `+` alone. `x` also reaches the result through the product.",
            3: "That is the way through one side of the product. There are two more ways.",
            4: "You have counted the product once, but `x` is both of its ingredients.",
            6: "That is right for `x * x`. The `+ x` moves as well.",
            9: "Slopes multiply along one chain. These are three chains side by side, and their effects add.",
            12: "That is the result itself. Try 3.01 for `x`, and see how far the result moves.",
        },
        hints=[
            "Work out 3.01 × 3.01 + 3.01.",
            "Each side of the product passes back 3, and the `+` passes 1.",
        ],
        reasoning="3 + 3 + 1 = 7. A nudge travels along every way at once, so the slopes of the ways add up.",
    ),
    Coding(
        name="autograd.backward_order",
        title="the order of the way back",
        task="""
            Return a list that holds `error`, its ingredients, their ingredients and so on, each exactly once,
            with the deepest first. Values of equal depth may come in any order. To go through the
            ingredients of a value, write `for ingredient, pass_back in value.links`. To sort a list by depth,
            smallest first, write `sorted(found, key=lambda value: value.depth)`, and add `reverse=True` for
            the other way round. `things.pop()` takes the last entry off a list and returns it, and `while
            things:` goes on until the list is empty.
        """,
        solution=backward_order,
        probe=_order,
        cases=[*_CALCULATIONS, Case("x = Value(3)", about="a value with no ingredients")],
        random_case=lambda rng: (_random_calculation(rng),),
        mistakes=[
            Mistake(
                "-value.depth",
                "value.depth",
                "Your list runs forwards, from the given values to the error. Sort by `-value.depth`.",
            ),
            Mistake(
                "if value not in found:",
                "if True:",
                "A value that is used twice is in your list twice, and would pass its slope back twice. Add "
                "a value only if it is not there already.",
            ),
            Mistake(
                "sorted(found, key=lambda value: -value.depth)",
                "found",
                "You have found every value, but the order of finding can reach one by a short way while a "
                "longer way to it is still to come. Sort the list by depth.",
            ),
        ],
        hints=[
            "Do it in two stages: find all the values in any order, and then sort them.",
            "Start with `found = []` and `to_visit = [error]`. `while to_visit:` goes on until that list is "
            "empty, and `value = to_visit.pop()` takes its last entry off.",
            "`if value not in found:`, append it to `found`, and append its ingredients to `to_visit`.",
        ],
        reasoning="A value is deeper than each of its ingredients. So by the time that its turn comes, "
        "everything that was made from it has had its turn, and its slope is complete.",
    ),
    Coding(
        name="autograd.unbroadcast",
        title="undo broadcasting",
        task="""
            An ingredient of the given `shape` was stretched to the shape of `slope`. Add up the slopes of
            its copies, and return an array of exactly `shape`. There are two things to undo: axes that were
            put in front, and axes of size 1 that were stretched. There may be several of each, or none.
            `slope.ndim` is its number of axes, and the shape of a single number is `()`.
        """,
        solution=unbroadcast,
        cases=[
            Case(array([[1.0, 2], [3, 4], [5, 6]]), (2,), about="an axis put in front"),
            Case(array([[1.0, 2], [3, 4]]), (2, 2), about="nothing stretched"),
            Case(array([[1.0, 2], [3, 4], [5, 6]]), (3, 1), about="an axis of size 1"),
            Case(array([[1.0, 2], [3, 4]]), (1, 2), about="an axis of size 1"),
            Case(array([[1.0, 2], [3, 4]]), (), about=["an axis put in front", "two axes put in front"]),
            Case(array(5.0), (), about="nothing stretched"),
            Case(
                np.arange(12.0).reshape(2, 3, 2), (3, 1), about=["an axis put in front", "an axis of size 1"]
            ),
            Case(np.arange(12.0).reshape(2, 3, 2), (1, 3, 1), about=["an axis of size 1", "two such axes"]),
        ],
        random_case=_stretched_case,
        mistakes=[
            Mistake(
                ".sum(",
                ".mean(",
                "The slopes of a value's uses add up, so take their sum. The error has already divided by "
                "the number of rows.",
                places=2,
            ),
            Mistake(
                "while", "if", "More than one axis may have been put in front. Go on until none is left."
            ),
            Mistake(
                ", keepdims=True",
                "",
                "An axis of size 1 has to stay in the shape. Sum over it with `keepdims=True`.",
            ),
            Mistake(
                "size == 1",
                "False",
                "The axes in front are right. Now sum over each axis that has the size 1 in `shape`.",
            ),
        ],
        hints=[
            "While `slope` has more axes than `shape`, sum over its first axis.",
            "Now they have the same number of axes. `for axis, size in enumerate(shape)` goes through them.",
            "Where `size` is 1, sum over that axis with `keepdims=True`.",
        ],
        reasoning="Broadcasting uses one number in many places, and the slopes of many uses add up. Whatever "
        "is copied on the way forwards is summed on the way back.",
    ),
    Coding(
        name="autograd.backward",
        title="the way back",
        task="""
            Return a dictionary with the slope of `error` for every value in `backward_order(error)`. Start it
            as `{error: np.ones(error.array.shape)}`. Then let each value in turn pass its slope back along
            each of its links. `unbroadcast` what comes out to the shape of the ingredient's array, and add it
            to what that ingredient has so far. `slopes.get(ingredient, 0)` gives 0 if it has nothing yet.
        """,
        uses=["autograd.backward_order", "autograd.unbroadcast"],
        solution=backward,
        probe=_slopes,
        cases=[
            *_CALCULATIONS,
            Case(
                "t = Value([[1, 2], [3, 4]])\nb = Value([5, 6])\ns = t * b\ne = s.sum()", about="broadcasting"
            ),
            Case(
                "a = Value([1, 2])\nb = Value([3, 4])\nc = a * 5\nd = a + b\ns = c + d\ne = (s * s).sum()",
                about=["a value used twice", "one array of slopes passed back to two values"],
            ),
        ],
        random_case=lambda rng: (_random_calculation(rng),),
        mistakes=[
            Mistake(
                "slopes.get(ingredient, 0) + share",
                "share",
                "A value that is used twice keeps only the last share that reached it. Add the shares up.",
            ),
            Mistake(
                "unbroadcast(pass_back(slopes[value]), ingredient.array.shape)",
                "pass_back(slopes[value])",
                "An ingredient that was stretched has got a slope of the stretched shape. `unbroadcast` it.",
            ),
            Mistake(
                "ingredient.array.shape",
                "value.array.shape",
                "The share is for the ingredient, so it needs the shape of the ingredient's array.",
            ),
            Mistake(
                "pass_back(slopes[value])",
                "pass_back(slopes[error])",
                "Every link was given the error's slope of 1. Give it the slope of the value that it leaves.",
            ),
            Mistake(
                "slopes[ingredient] = slopes.get(ingredient, 0) + share",
                "if ingredient in slopes: slopes[ingredient] += share\n"
                "            else: slopes[ingredient] = share",
                "`+=` changes an array in place, and the rule for adding hands the very same array to both "
                "ingredients, so the other one's slope changed too. Write `a = a + b`.",
            ),
        ],
        hints=[
            "You need two loops: over `backward_order(error)`, and inside it over `value.links`.",
            "What a link passes back is `pass_back(slopes[value])`. Its shape must become "
            "`ingredient.array.shape`.",
            "End with `slopes[ingredient] = slopes.get(ingredient, 0) + share`.",
        ],
        reasoning="Slopes multiply along a link, and add where links meet. Nothing here knows about neurons "
        "or layers, so it will serve for any calculation that we can write.",
    ),
    Coding(
        name="autograd.inputs_rule",
        title="back through `@` to the inputs",
        task="""
            `slope` is the slope of the error for each number in `inputs @ weights`. Return the slope for each
            number in `inputs`. An input reaches every sum in its row, each through one weight.
        """,
        solution=inputs_rule,
        cases=_PRODUCTS,
        random_case=_product_case,
        mistakes=[
            Mistake("slope @ weights.T", "slope @ weights", "Going back, the weights need a `.T`."),
            Mistake(
                "slope @ weights.T",
                "inputs.T @ slope",
                "That is the slope for the weights. As with `*`, each side's slope uses the other side.",
            ),
            Mistake(
                "slope @ weights.T",
                "slope @ weights.T * sigmoid_slope(inputs)",
                "The sigmoid will have a rule of its own. This one goes back through the `@` alone.",
            ),
        ],
        hints=[
            "As with `*`, the answer is made from `slope` and the other ingredient.",
            "Which `@` of (rows, neurons) and (inputs, neurons), with one `.T`, gives (rows, inputs)?",
        ],
        reasoning="This is the first half of lesson 03's `hidden_deltas`: the blame goes back along the "
        "weights, and the `@` adds up the ways.",
    ),
    Coding(
        name="autograd.weights_rule",
        title="back through `@` to the weights",
        task="""
            Now return the slope for each number in `weights`. A weight is used once in every row, so add up
            over the rows. Do not average: this `@` cannot know what the error will do with its rows.
        """,
        solution=weights_rule,
        cases=_PRODUCTS,
        random_case=_product_case,
        mistakes=[
            Mistake(
                "inputs.T @ slope",
                "inputs.T @ slope / len(inputs)",
                "Lesson 03 divided by the number of rows here. Now that is the job of the error's own rule, "
                "and it must not be done twice.",
            ),
            Mistake("inputs.T @ slope", "inputs @ slope", "To add up over the rows, `inputs` needs a `.T`."),
        ],
        hints=[
            "A weight's slope is the input on its line times the slope of its neuron's sum.",
            "Which `@` of (rows, inputs) and (rows, neurons), with one `.T`, gives (inputs, neurons)?",
        ],
        reasoning="This is lesson 03's `weight_slopes`, without the averaging.",
    ),
    Coding(
        name="autograd.sigmoid_rule",
        title="back through the sigmoid",
        task="""
            `slope` is the slope of the error for each number in `sigmoid(sums)`. Return the slope for each
            number in `sums`. `sigmoid_slope` is ready to use.
        """,
        solution=sigmoid_rule,
        cases=[
            Case(array([0.0]), array([1.0]), about="an arriving slope of 1"),
            Case(array([2.0]), array([10.0]), about="a sum other than 0"),
            Case(array([[0.0, 2], [-1, 5]]), array([[4.0, -1], [2, 3]]), about="a table"),
        ],
        random_case=_alike(2),
        mistakes=[
            Mistake(
                "slope * sigmoid_slope(sums)",
                "sigmoid_slope(sums)",
                "That is the sigmoid's own slope. Multiply it by the slope that has arrived.",
            ),
            Mistake(
                "sigmoid_slope(sums)",
                "sums * (1 - sums)",
                "Output × (1 − output) needs the outputs, and these are the sums. Use `sigmoid_slope(sums)`.",
            ),
            Mistake("sigmoid_slope(sums)", "sigmoid(sums)", "That is the sigmoid's height, not its slope."),
        ],
        hints=["Along a chain, slopes multiply.", "One is `slope`, and the other `sigmoid_slope(sums)`."],
        reasoning="Every function that works number by number has a rule of this form: the slope that "
        "arrives, times the function's own slope.",
    ),
    Coding(
        name="autograd.squared_error_rule",
        title="back through the error",
        task="""
            Return the slope for each number in `outputs`. The error is `mean_squared_error`, above. `slope`
            is a single number, which is 1 when this error is the last step. Multiply by it all the same,
            since someone may go on to double the error, or add another to it.
        """,
        solution=squared_error_rule,
        cases=[
            Case(array([[0.75]]), array([[1.0]]), 1.0, about="one row"),
            Case(
                array([[0.5, 0.25], [1, 0], [0, 0.5]]), np.eye(2)[[0, 1, 1]], 1.0, about="more than one row"
            ),
            Case(array([[0.5, 0.25]]), array([[1.0, 0]]), 3.0, about="an arriving slope other than 1"),
        ],
        random_case=lambda rng: (*_alike(2)(rng), round(rng.uniform(-3, 3), 1)),
        mistakes=[
            Mistake(
                " / len(outputs)",
                "",
                "The error is a mean over the rows, so each row counts for only its share. Divide by the "
                "number of rows.",
            ),
            Mistake(
                "len(outputs)", "outputs.size", "The outputs of a row are added. Only rows are averaged."
            ),
            Mistake("len(outputs)", "2", "The example had two rows. Divide by however many rows there are."),
            Mistake("slope * (", "(", "That is right when `slope` is 1. Multiply by it for the other cases."),
            Mistake(
                " / len(outputs)",
                " * outputs * (1 - outputs) / len(outputs)",
                "You have gone on through the sigmoid, which has its own rule. Stop at the outputs.",
            ),
        ],
        hints=[
            "In lesson 03, the link from an output to its row's error had the slope output − expected.",
            "A mean of 5 rows moves a fifth as far as any one of them.",
        ],
        reasoning="This is where the division by the number of rows lives. Every slope further back inherits "
        "it, which is why the other rules only add.",
    ),
    Coding(
        name="autograd.leaky",
        title="an activation with a slope of its own",
        task="""
            Return each sum as it is where it is positive, and times `leak` where it is negative. `sums` and
            `leak` may be Values, so build your answer from `+`, `-`, `*` and the function `relu` that is
            passed in. Write no rule, and leave `.array` alone. The check compares three arrays: your
            outputs, and the slopes that autograd finds for `sums` and for `leak`.
        """,
        solution=leaky,
        probe=_leaky,
        cases=[
            Case(array([[2.0]]), array([0.25]), about="a positive sum"),
            Case(array([[-2.0]]), array([0.25]), about="a negative sum"),
            Case(array([[-2.0, 3], [4, -5]]), array([-1.0, 2]), about=["a negative sum", "a leak above 1"]),
        ],
        # No sum is exactly 0, where right answers may differ about the slope.
        random_case=lambda rng: (_numbers(rng, rng.integers(1, 4), 3) + 0.05, _numbers(rng, 3)),
        mistakes=[
            Mistake(
                "(sums - positive)",
                "sums",
                "The leak is added to the positive sums too. Multiply it by the negative part alone.",
            ),
            Mistake(
                "(sums - positive)",
                "relu(-sums)",
                "`relu(-sums)` is the size of the negative part, so it is positive. Subtract it.",
            ),
            Mistake(
                "positive + leak * (sums - positive)",
                "np.where(sums > 0, sums, leak * sums)",
                "That is right for plain arrays, but autograd has no rule for comparing or for `np.where`. "
                "Let `relu` pick out the positive part.",
            ),
        ],
        hints=[
            "`relu(sums)` is the positive part of the sums. What is left if you take it away from them?",
            "`sums - relu(sums)` is the negative part. Multiply that by `leak`, and add the positive part.",
        ],
        reasoning="You wrote only the way forwards. The check compared your outputs, and also the slopes for "
        "`sums` and for `leak`, which autograd found from the rules that it already had.",
    ),
    Challenge(
        name="autograd.challenge",
        solution="""
            exp_op = operation("exp", np.exp, lambda a, slope: slope * np.exp(a))
            log_op = operation("log", np.log, lambda a, slope: slope / a)
            total_op = operation("total", np.sum, lambda a, slope: slope * np.ones(a.shape))


            def from_parts(sums, expecteds):
                row_totals = exp_op(sums) @ np.ones((3, 1))
                log_outputs = sums - log_op(row_totals)  # The logarithm of a / b is log a - log b.
                return total_op(expecteds * log_outputs) * (-1 / len(expecteds))


            trial, wanted = Value(np.random.default_rng(0).normal(size=(4, 3))), np.eye(3)[[0, 2, 1, 1]]
            print(backward(from_parts(trial, wanted))[trial])
            print((softmax(trial.array) - wanted) / 4)

            my_answer = backward(from_parts(trial, wanted))[trial][0, 0]
        """,
        answer=-0.1774,
        tolerance=1e-3,
        hint="The error is a mean, so multiply the total by `1 / 4` for the four rows.",
        reasoning="The two tables are the same: autograd has found lesson 08b's outputs − expecteds, divided "
        "by the number of rows, without being told. With sums in the thousands, though, `exp` overflows and "
        "some slopes are `nan`. That is why libraries keep softmax and cross-entropy in one operation.",
    ),
]
