"""Wrong answers in a learner's own style, on which the search for the faulty line was tuned.

Each entry is a right answer, then its slips as (right text, wrong text), then wrong ideas, in which
`#!` marks the faulty lines. benchmarks/wrong_answers.json holds the answers that it was not tuned on.
"""

from itertools import pairwise
from textwrap import dedent

STYLES = {
    "classifiers.nearest_centre": (
        """
        def my_nearest_centre(point, centres):
            best, smallest = 0, np.inf
            for i in range(len(centres)):
                distance = np.sum((centres[i] - point) ** 2)
                if distance < smallest:
                    smallest = distance
                    best = i
            return best
        """,
        [
            ("] - point", "] + point"),
            ("range(len", "range(1, len"),
            ("** 2", "* 2"),
            ("0, np.inf", "0, 0"),
            ("            best = i", "        best = i"),
            ("return best", "return smallest"),
        ],
        """
        def my_nearest_centre(point, centres):
            gaps = centres - point
            totals = np.abs(gaps.sum(axis=1))  #!
            return np.argmin(totals)
        """,
    ),
    "scaling.min_max": (
        """
        def my_min_max(train, test):
            lowest = np.min(train, axis=0)
            highest = np.max(train, axis=0)
            width = highest - lowest
            width[width == 0] = 1
            new_train = (train - lowest) / width
            new_test = (test - lowest) / width
            return new_train, new_test
        """,
        [
            ("max(train, axis=0)", "max(train, axis=1)"),
            ("highest - lowest", "lowest - highest"),
            ("(test - lowest) / width", "test - lowest / width"),
            ("== 0", "!= 0"),
            ("(train - lowest)", "(train - highest)"),
            ("min(train, axis=0)", "min(train)"),
            ("new_train, new_test", "new_test, new_train"),
        ],
        """
        def my_min_max(train, test):
            low = train.min(axis=0)
            high = train.max(axis=0)
            span = high - low + 0.001  #!
            return (train - low) / span, np.clip((test - low) / span, 0, 1)  #!
        """,
    ),
    "backprop.forward": (
        """
        def my_forward(inputs, weights, biases):
            all_sums = []
            signals = [inputs]
            current = inputs
            for w, b in zip(weights, biases):
                z = np.dot(current, w) + b
                current = sigmoid(z)
                all_sums.append(z)
                signals.append(current)
            return all_sums, signals
        """,
        [
            ("dot(current", "dot(inputs"),
            (" + b\n", "\n"),
            ("[inputs]", "[]"),
            ("sigmoid(z)", "z"),
            ("        signals.append", "    signals.append"),
            ("append(z)", "append(current)"),
            ("    return", "        return"),
            ("(current, w)", "(w, current)"),
        ],
        """
        def my_forward(inputs, weights, biases):
            first = inputs @ weights[0] + biases[0]
            hidden = sigmoid(first)
            second = hidden @ weights[-1] + biases[-1]  #!
            return [first, second], [inputs, hidden, sigmoid(second)]  #!
        """,
    ),
    "backprop.output_deltas": (
        """
        def my_output_deltas(outputs, expecteds):
            miss = outputs - expecteds
            steepness = outputs * (1 - outputs)
            deltas = miss * steepness
            return deltas
        """,
        [
            ("outputs - expecteds", "expecteds - outputs"),
            ("(1 - outputs)", "(1 - expecteds)"),
            ("outputs * (1 - outputs)", "sigmoid_slope(outputs)"),
            ("miss * steep", "miss + steep"),
        ],
        """
        def my_output_deltas(outputs, expecteds):
            miss = outputs - expecteds
            error = 0.5 * miss**2  #!
            return error * outputs * (1 - outputs)
        """,
    ),
    "backprop.backprop": (
        """
        def my_backprop(inputs, expecteds, weights, biases):
            sums, signals = forward(inputs, weights, biases)
            delta = output_deltas(signals[-1], expecteds)
            gw, gb = [], []
            for i in range(len(weights) - 1, -1, -1):
                gw.append(weight_slopes(signals[i], delta))
                gb.append(np.mean(delta, axis=0))
                if i > 0:
                    delta = hidden_deltas(sums[i - 1], weights[i], delta)
            return gw[::-1], gb[::-1]
        """,
        [
            ("signals[-1]", "sums[-1]"),
            ("signals[i]", "signals[i + 1]"),
            ("np.mean", "np.sum"),
            ("gb[::-1]", "gb"),
            ("sums[i - 1]", "signals[i]"),
            ("1, -1, -1)", "1, 0, -1)"),
            ("i > 0", "i > 1"),
            ("weights[i]", "weights[i].T"),
        ],
        """
        def my_backprop(inputs, expecteds, weights, biases):
            sums, signals = forward(inputs, weights, biases)
            last = output_deltas(signals[-1], expecteds)
            deltas = [last]
            for layer in reversed(range(len(weights) - 1)):
                deltas.insert(0, last @ weights[-1].T)  #!
            slopes = [weight_slopes(s, d) for s, d in zip(signals, deltas)]
            return slopes, [d.mean(axis=0) for d in deltas]
        """,
    ),
    "backprop.gradient_check": (
        """
        def my_gradient_check(error_of, table):
            h = 1e-6
            before = error_of(table)
            result = np.zeros_like(table)
            for index in np.ndindex(table.shape):
                moved = table.copy()
                moved[index] += h
                result[index] = (error_of(moved) - before) / h
            return result
        """,
        [
            ("table.copy()", "table"),
            ("+= h", "= h"),
            (") / h", ") / (2 * h)"),
            ("1e-6", "0.1"),
            ("(error_of(moved) - before)", "error_of(moved) - before"),
        ],
        """
        def my_gradient_check(error_of, table):
            before = error_of(table)
            after = error_of(table + 1e-6)  #!
            return np.full(table.shape, (after - before) / 1e-6)  #!
        """,
    ),
    "backprop.train": (
        """
        def my_train(inputs, expecteds, weights, biases, learning_rate, epochs):
            weights = [w.copy() for w in weights]
            biases = [b.copy() for b in biases]
            history = []
            for epoch in range(epochs):
                history.append(error(inputs, expecteds, weights, biases))
                dw, db = backprop(inputs, expecteds, weights, biases)
                for k in range(len(weights)):
                    weights[k] -= learning_rate * dw[k]
                    biases[k] -= learning_rate * db[k]
            return weights, biases, history
        """,
        [
            ("b.copy()", "b"),
            ("weights[k] -=", "weights[k] +="),
            ("learning_rate * db", "db"),
            ("range(epochs)", "range(1, epochs)"),
            ("            biases[k]", "        biases[k]"),
            ("dw, db =", "db, dw ="),
        ],
        """
        def my_train(inputs, expecteds, weights, biases, learning_rate, epochs):
            errors = [error(inputs, expecteds, weights, biases)] * epochs  #!
            dw, db = backprop(inputs, expecteds, weights, biases)  #!
            weights = [w - epochs * learning_rate * d for w, d in zip(weights, dw)]  #!
            biases = [b - epochs * learning_rate * d for b, d in zip(biases, db)]  #!
            return weights, biases, errors
        """,
    ),
    "iris.validate": (
        """
        def my_validate(outputs, expecteds, interpret_output):
            hits = 0
            i = 0
            while i < len(outputs):
                guess = interpret_output(outputs[i])
                if guess == expecteds[i]:
                    hits = hits + 1
                i += 1
            return hits, i, hits / i
        """,
        [
            ("        i += 1", "            i += 1"),
            ("i < len", "i <= len"),
            ("hits + 1", "1"),
            ("hits / i", "hits // i"),
            ("interpret_output(outputs[i])", "interpret_output(outputs)"),
            ("== expecteds", "== expected"),
        ],
    ),
    "activations.softmax": (
        """
        def my_softmax(sums):
            biggest = np.max(sums, axis=1, keepdims=True)
            e = np.exp(sums - biggest)
            total = np.sum(e, axis=1, keepdims=True)
            return e / total
        """,
        [
            ("e, axis=1, keepdims=True", "e, axis=1"),
            ("sum(e,", "sum(sums,"),
            ("sums - big", "sums + big"),
            ("np.exp(sums - biggest)", "np.exp(sums) - biggest"),
            ("e, axis=1", "e, axis=0"),
        ],
        """
        def my_softmax(sums):
            shifted = sums - sums.max(axis=1, keepdims=True)
            squashed = sigmoid(shifted)  #!
            return squashed / squashed.sum(axis=1)[:, None]
        """,
    ),
    "activations.batches": (
        """
        def my_batches(order, batch_size):
            result = []
            start = 0
            while start < len(order):
                result.append(order[start : start + batch_size])
                start += batch_size
            return result
        """,
        [
            ("start + batch_size]", "batch_size]"),
            ("start += batch_size", "start += 1"),
            ("start = 0", "start = 1"),
            ("start < len", "start + batch_size < len"),
            ("append", "extend"),
        ],
        """
        def my_batches(order, batch_size):
            count = len(order) // batch_size  #!
            return np.array_split(order, max(count, 1))  #!
        """,
    ),
    "activations.adam_step": (
        """
        def my_adam_step(values, slopes, memory, learning_rate):
            m, v, t = memory
            t += 1
            m = 0.9 * m + (1 - 0.9) * slopes
            v = 0.999 * v + (1 - 0.999) * slopes**2
            m_hat = m / (1 - 0.9**t)
            v_hat = v / (1 - 0.999**t)
            new = values - learning_rate * m_hat / (np.sqrt(v_hat) + 1e-8)
            return new, (m, v, t)
        """,
        [
            ("slopes**2", "slopes"),
            ("0.999**t", "0.9**t"),
            ("0.9**t)\n    v_hat", "0.9 * t)\n    v_hat"),
            ("np.sqrt(v_hat)", "v_hat"),
            ("(m, v, t)", "(m_hat, v, t)"),
            ("0.999 * v", "0.99 * v"),
            ("values - l", "values + l"),
        ],
        """
        def my_adam_step(values, slopes, memory, learning_rate):
            m, v, t = memory
            m = 0.9 * m + 0.1 * slopes
            v = 0.999 * v + 0.001 * slopes**2
            new = values - learning_rate * m / (np.sqrt(v) + 1e-8)  #!
            return new, (m, v, t + 1)
        """,
    ),
    "digits.sure_only": (
        """
        def my_sure_only(outputs, labels, level):
            answered = correct = 0
            for row, label in zip(outputs, labels):
                if max(row) >= level:
                    answered += 1
                    if np.argmax(row) == label:
                        correct += 1
            return answered, correct
        """,
        [
            (">= level", "> level"),
            ("np.argmax", "np.max"),
            ("answered, correct\n", "correct, answered\n"),
            ("if max(row)", "if row[label]"),
        ],
    ),
}


def _entry(name, kind, source, rows):
    return {"exercise": name, "kind": kind, "source": source, "faulty_lines": rows, "note": ""}


def _slipped(name, right, *slips):
    source = right
    for old, new in slips:
        source = source.replace(old, new, 1)
    rows = [row for row, (a, b) in enumerate(zip(right.split("\n"), source.split("\n")), 1) if a != b]
    return _entry(name, "single" if len(slips) == 1 else "several", source, rows)


def wrong_answers():
    """In the form of benchmarks/wrong_answers.json: each slip, neighbours two at a time, and the ideas."""
    for name, (right, slips, *ideas) in STYLES.items():
        right = dedent(right).lstrip()
        yield from (_slipped(name, right, slip) for slip in slips)
        yield from (_slipped(name, right, *pair) for pair in list(pairwise(slips))[::2])
        for idea in ideas:
            lines = dedent(idea).lstrip().split("\n")
            rows = [row for row, line in enumerate(lines, 1) if "#!" in line]
            yield _entry(name, "idea", "\n".join(lines).replace("  #!", ""), rows)
