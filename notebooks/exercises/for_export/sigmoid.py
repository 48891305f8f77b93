"""What `export` writes in place of nnlib's sigmoid and its slope."""

import numpy as np


def sigmoid(sums):
    # 1 / (1 + np.exp(-sums)), as in lesson 02. The cap of 700 keeps np.exp from overflowing.
    return 1 / (1 + np.exp(np.minimum(np.negative(sums, dtype=float), 700)))


def sigmoid_slope(sums):
    outputs = sigmoid(sums)
    return outputs * (1 - outputs)
