"""Right answers to the exercises of lessons 06 to 10, written unlike the worked ones: mostly with loops."""

ANSWERS = {
    "accuracy.coverage": """
def my_coverage(counts, total, truth):
    ends = np.array([nnlib.Accuracy.of(count, total).interval() for count in counts])
    missed = (truth < ends[:, 0]) | (truth > ends[:, 1])
    return np.count_nonzero(~missed) / missed.size
""",
    "accuracy.rows_needed": "my_answer = 400",
    "comparing.p_value": "my_answer = 1 / 16",
    "accuracy.baseline": """
def my_always_guess(train_labels, test_labels):
    names, counts = np.unique(train_labels, return_counts=True)
    return list(test_labels).count(names[counts.argmax()]) / len(test_labels)
""",
    "accuracy.folds": """
def my_fold_rows(rows, count, fold):
    test = list(range(fold, rows, count))
    return [row for row in range(rows) if row not in test], test
""",
    "accuracy.paired": """
def my_paired(old, new):
    wins = len([1 for a, b in zip(old, new) if b > a])
    losses = len([1 for a, b in zip(old, new) if b < a])
    return np.mean(new) - np.mean(old), wins, losses
""",
    "tuning.three_way": """
def my_split_three_ways(rows, validation_size, test_size):
    rest, test = rows[:-test_size], rows[-test_size:]
    return rest[:-validation_size], rest[-validation_size:], test
""",
    "tuning.best_epoch": """
def my_best_epoch(scores):
    totals = [sum(column) for column in scores.T]
    return 1 + totals.index(max(totals))
""",
    "tuning.fresh_noise": "my_answer = 0.5",
    "tuning.choose": """
def my_choose_and_report(validation_scores, test_scores):
    choice = list(validation_scores).index(max(validation_scores))
    return choice, test_scores[choice]
""",
    "activations.relu_slope": """
def my_relu_slope(sums):
    return (sums > 0) * 1
""",
    "activations.epochs_to_target": """
def my_epochs_to_target(scores, target):
    good = np.flatnonzero(scores >= target)
    return good[0] + 1 if len(good) else np.inf
""",
    "activations.fading": "my_answer = 256",
    "activations.dead": """
def my_is_dead(outputs):
    return [max(column) == 0 for column in outputs.T]
""",
    "activations.softmax": """
def shares_of(row):
    powers = np.e ** (row - max(row))
    return powers / sum(powers)

def my_softmax(sums):
    return np.array([shares_of(row) for row in sums])
""",
    "activations.cross_entropy": """
def my_cross_entropy(outputs, expecteds):
    return [np.log(1 / row[wanted.argmax()]) for row, wanted in zip(outputs, expecteds)]
""",
    "activations.cross_entropy_deltas": """
def my_cross_entropy_deltas(outputs, expecteds):
    deltas = outputs.copy()
    deltas[expecteds == 1] -= 1
    return deltas
""",
    "activations.softmax_forward": """
def my_softmax_forward(inputs, weights, biases, activation):
    functions = [activation] * (len(weights) - 1) + [softmax]
    all_sums, all_signals = [], [inputs]
    for w, b, function in zip(weights, biases, functions):
        sums = b + np.dot(inputs, w)
        inputs = function(sums)
        all_sums.append(sums)
        all_signals.append(inputs)
    return all_sums, all_signals
""",
    "activations.softmax_backprop": """
def my_softmax_backprop(inputs, expecteds, weights, biases, activation, slope):
    sums, signals = softmax_forward(inputs, weights, biases, activation)
    delta = cross_entropy_deltas(signals[-1], expecteds)
    for_weights, for_biases = [], []
    for i in range(len(weights) - 1, -1, -1):
        for_weights.append(weight_slopes(signals[i], delta))
        for_biases.append(sum(delta) / len(delta))
        if i > 0:
            delta = slope(sums[i - 1]) * (weights[i] @ delta.T).T
    return for_weights[::-1], for_biases[::-1]
""",
    "activations.batches": """
def my_batches(order, batch_size):
    pieces = []
    for row in order:
        if not pieces or len(pieces[-1]) == batch_size:
            pieces.append([])
        pieces[-1].append(row)
    return pieces
""",
    "activations.step_layers": """
def my_step_layers(layers, slopes, memories, step, learning_rate):
    results = [step(layers[i], slopes[i], memories[i], learning_rate) for i in range(len(layers))]
    return [result[0] for result in results], [result[1] for result in results]
""",
    "activations.train_in_batches": """
def my_train_in_batches(inputs, expecteds, weights, biases, plan, slopes_of, step, memory):
    n = len(weights)
    arrays = weights + biases
    memories = [memory for array in arrays]
    for rows, learning_rate in plan:
        for_weights, for_biases = slopes_of(inputs[rows], expecteds[rows], arrays[:n], arrays[n:])
        arrays, memories = step_layers(arrays, for_weights + for_biases, memories, step, learning_rate)
    return arrays[:n], arrays[n:]
""",
    "activations.falling_plan": """
def my_falling_plan(orders, batch_size, learning_rate):
    pieces = [piece for order in orders for piece in batches(order, batch_size)]
    return list(zip(pieces, np.linspace(learning_rate, 0, len(pieces), endpoint=False)))
""",
    "activations.momentum_step": """
def my_momentum_step(values, slopes, velocity, learning_rate):
    faster = slopes + velocity - velocity / 10
    return values - faster * learning_rate, faster
""",
    "activations.adam_step": """
def my_adam_step(values, slopes, memory, learning_rate):
    m = memory[0] + (slopes - memory[0]) / 10
    v = memory[1] + (slopes * slopes - memory[1]) / 1000
    t = memory[2] + 1
    move = (m / (1 - 0.9**t)) / (1e-8 + (v / (1 - 0.999**t)) ** 0.5)
    return values - move * learning_rate, (m, v, t)
""",
    "other_classifiers.best_stump": """
def my_best_stump(values, labels):
    def right_at(threshold):
        below = [label for value, label in zip(values, labels) if value < threshold]
        above = [label for value, label in zip(values, labels) if value > threshold]
        return max(map(below.count, below)) + max(map(above.count, above))

    ordered = sorted(set(values))
    best = max([(a + b) / 2 for a, b in zip(ordered, ordered[1:])], key=right_at)
    return best, right_at(best)
""",
    "other_classifiers.units": 'my_answer = "same"',
    "other_classifiers.naive_bayes": """
def my_naive_bayes(shares, heights):
    for column in heights.T:
        shares = shares * column
    return shares / sum(shares)
""",
    "other_classifiers.fold_scores": """
from sklearn.base import clone

def my_fold_scores(model, data, deals):
    pairs = [pair for seed in range(deals) for pair in nnlib.folds(data, 5, seed=seed)]
    return [clone(model).fit(a.inputs, a.labels).score(b.inputs, b.labels) for a, b in pairs]
""",
    "digits.position": "my_answer = 21",
    "digits.decay": """
def my_add_decay(for_weights, weights, decay):
    result = []
    for i in range(len(weights)):
        result.append(weights[i] * decay + for_weights[i])
    return result
""",
    "digits.sure_only": """
def my_sure_only(outputs, labels, level):
    marks = [row.argmax() == label for row, label in zip(outputs, labels) if max(row) >= level]
    return len(marks), sum(marks)
""",
    "digits.scrambled": 'my_answer = "same"',
    "digits.shift": """
def my_shift(picture, down, right):
    lines, columns = picture.shape
    canvas = np.zeros((lines + 2, columns + 2))
    canvas[1 + down : 1 + down + lines, 1 + right : 1 + right + columns] = picture
    return canvas[1:-1, 1:-1]
""",
    "digits.stack": """
def my_stack(copies, labels):
    return np.vstack(copies), np.tile(labels, len(copies))
""",
}
