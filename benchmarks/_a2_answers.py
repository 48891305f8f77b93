"""Right answers to a2_backprop's tasks in four styles each, model-written, for the made-up class."""

ANSWERS = {
    "softsign-slope": [
        "def softsign_slope(sums):\n    return 1 / (1 + np.abs(sums)) ** 2",
        "def softsign_slope(sums):\n    return (1 - abs(softsign(sums))) ** 2",
        "def softsign_slope(s):\n    below = 1 + np.abs(s)\n    return 1 / (below * below)",
        "def softsign_slope(sums):\n    return np.power(np.abs(sums) + 1, -2.0)",
    ],
    "log-loss": [
        """def log_loss(sums, expecteds):
    losses = np.logaddexp(0, sums) - expecteds * sums
    return losses.sum(axis=1).mean(), (nnlib.sigmoid(sums) - expecteds) / len(sums)""",
        """def log_loss(sums, expecteds):
    n = sums.shape[0]
    error = np.sum(np.logaddexp(0, sums) - expecteds * sums) / n
    blame = (nnlib.sigmoid(sums) - expecteds) / n
    return error, blame""",
        """def log_loss(s, y):
    soft = np.logaddexp(0, s)
    p = np.exp(s - soft)
    return np.mean(np.sum(soft - y * s, axis=1)), (p - y) / len(s)""",
        """def log_loss(sums, expecteds):
    total = 0
    for row, wanted in zip(sums, expecteds):
        total += sum(np.logaddexp(0, row) - wanted * row)
    return total / len(sums), (nnlib.sigmoid(sums) - expecteds) / len(sums)""",
    ],
    "forward": [
        """def forward(inputs, blocks):
    stages = [inputs]
    for weights, biases in blocks:
        stages.append(stages[-1] + softsign(stages[-1] @ weights + biases))
    return stages""",
        """def forward(inputs, blocks):
    x = inputs
    out = [x]
    for w, b in blocks:
        x = x + softsign(x @ w + b)
        out.append(x)
    return out""",
        """def forward(inputs, blocks):
    signals = [inputs.copy()]
    for i in range(len(blocks)):
        sums = np.dot(signals[i], blocks[i][0]) + blocks[i][1]
        signals.append(signals[i] + softsign(sums))
    return signals""",
        """def forward(inputs, blocks):
    if not blocks:
        return [inputs]
    (w, b), *rest = blocks
    return [inputs] + forward(softsign(inputs @ w + b) + inputs, rest)""",
    ],
    "block-backward": [
        """def block_backward(signals, weights, biases, blame):
    sums = signals @ weights + biases
    deltas = blame * softsign_slope(sums)
    return blame + deltas @ weights.T, signals.T @ deltas, deltas.sum(axis=0)""",
        """def block_backward(signals, weights, biases, blame):
    d = softsign_slope(signals @ weights + biases) * blame
    dw = signals.T @ d
    db = np.sum(d, axis=0)
    dx = d @ weights.T + blame
    return dx, dw, db""",
        """def block_backward(x, w, b, g):
    inner = g * softsign_slope(x.dot(w) + b)
    return g + inner.dot(w.T), x.T.dot(inner), inner.sum(0)""",
        """def block_backward(signals, weights, biases, blame):
    at_sums = blame * softsign_slope(signals @ weights + biases)
    through = np.einsum("rj,ij->ri", at_sums, weights)
    return through + blame, np.einsum("ri,rj->ij", signals, at_sums), at_sums.sum(axis=0)""",
    ],
    "gradients": [
        """def gradients(inputs, expecteds, blocks, head):
    stages = forward(inputs, blocks)
    error, blame = log_loss(stages[-1] @ head, expecteds)
    head_slopes = stages[-1].T @ blame
    blame = blame @ head.T
    block_slopes = []
    for i in reversed(range(len(blocks))):
        blame, dw, db = block_backward(stages[i], *blocks[i], blame)
        block_slopes.insert(0, (dw, db))
    return error, block_slopes, head_slopes""",
        """def gradients(inputs, expecteds, blocks, head):
    *entering, last = forward(inputs, blocks)
    error, out = log_loss(last @ head, expecteds)
    back, found = out @ head.T, []
    for x, (w, b) in zip(entering[::-1], blocks[::-1]):
        back, dw, db = block_backward(x, w, b, back)
        found.append((dw, db))
    return error, found[::-1], last.T @ out""",
        """def gradients(inputs, expecteds, blocks, head):
    s = forward(inputs, blocks)
    e, g = log_loss(np.dot(s[-1], head), expecteds)
    gh = np.dot(s[-1].T, g)
    g = np.dot(g, head.T)
    result = [None] * len(blocks)
    for k in range(len(blocks) - 1, -1, -1):
        g, gw, gb = block_backward(s[k], blocks[k][0], blocks[k][1], g)
        result[k] = (gw, gb)
    return e, result, gh""",
        """def gradients(inputs, expecteds, blocks, head):
    left, todo = forward(inputs, blocks), list(blocks)
    top = left.pop()
    error, first = log_loss(top @ head, expecteds)
    blame, pairs = first @ head.T, []
    while todo:
        blame, *pair = block_backward(left.pop(), *todo.pop(), blame)
        pairs = [tuple(pair)] + pairs
    return error, pairs, top.T @ first""",
    ],
}
