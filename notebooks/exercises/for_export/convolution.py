"""The code that lesson 15 hands out, which `export` writes after the learner's answers to it."""

import numpy as np
from autograd import Value, backward, operation, relu, softmax_cross_entropy

from nnlib.exercises import use

convolve = use("convolution.convolve")
picture_rule = use("convolution.picture_rule")
filter_rule = use("convolution.filter_rule")
pool = use("convolution.pool")
pool_rule = use("convolution.pool_rule")
falling_plan = use("activations.falling_plan")
adam_step = use("activations.adam_step")
step_layers = use("activations.step_layers")

convolve_op = operation("convolve", convolve, picture_rule, filter_rule)
pool_op = operation("pool", pool, pool_rule)
flatten = operation(
    "flatten", lambda maps: maps.reshape(len(maps), -1), lambda maps, slope: slope.reshape(maps.shape)
)


def convolutional_network(pictures, f1, b1, f2, b2, w3, b3):
    """pictures: (rows, lines, columns, channels), centred. Return the sums, (rows, classes)."""
    first = relu(pool_op(convolve_op(pictures, f1)) + b1)
    second = relu(pool_op(convolve_op(first, f2)) + b2)
    return flatten(second) @ w3 + b3


def train_convolutional(pictures, expecteds, shapes, seed=0, epochs=6):
    """Return the parameters. For the lesson's pictures, shapes is (5, 5, 1, 8), (5, 5, 8, 16), (256, 10)."""
    rng, parameters = np.random.default_rng(seed), []
    for shape in shapes:
        parameters += [rng.normal(0, np.prod(shape[:-1]) ** -0.5, shape), np.zeros(shape[-1])]
    memories, rng = [(0, 0, 0)] * len(parameters), np.random.default_rng(seed)
    for rows, rate in falling_plan([rng.permutation(len(pictures)) for _ in range(epochs)], 32, 0.01):
        values = [Value(array) for array in parameters]
        sums = convolutional_network(pictures[rows], *values)
        slopes = backward(softmax_cross_entropy(sums, expecteds[rows]))
        parameters, memories = step_layers(parameters, [slopes[v] for v in values], memories, adam_step, rate)
    return parameters
