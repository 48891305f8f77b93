"""The code that lesson 14 hands out, which `export` writes after the learner's answers to it."""

import numpy as np

from nnlib.exercises import use

remember = use("autograd.remember")
backward = use("autograd.backward")
multiply_rule = use("autograd.multiply_rule")
inputs_rule = use("autograd.inputs_rule")
weights_rule = use("autograd.weights_rule")
relu_slope = use("activations.relu_slope")
softmax = use("activations.softmax")
cross_entropy = use("activations.cross_entropy")
cross_entropy_deltas = use("activations.cross_entropy_deltas")


class Value:
    """An array that remembers how it was made."""

    __array_ufunc__ = None  # Asks numpy to leave `array @ value` to us.

    def __init__(self, array, name="", links=()):
        self.array, self.name, self.links = np.asarray(array, dtype=float), name, links
        self.depth = max([ingredient.depth + 1 for ingredient, pass_back in links], default=0)

    def __repr__(self):
        return f"Value({self.name!r}, {self.array})"

    def __add__(self, other):
        return add(self, other)

    def __mul__(self, other):
        return multiply(self, other)

    def __matmul__(self, other):
        return matmul(self, other)

    def __rmatmul__(self, other):
        return matmul(other, self)

    def __neg__(self):
        return self * -1

    def __sub__(self, other):
        return self + -other

    def __rsub__(self, other):
        return -self + other

    __radd__, __rmul__ = __add__, __mul__


def operation(name, way_forwards, *rules):
    """Teach autograd a function of arrays, given a slope rule for each ingredient."""

    def recorded(*ingredients):
        result = way_forwards(*[each.array if isinstance(each, Value) else each for each in ingredients])
        links = remember(ingredients, rules)
        return Value(result, name, links) if links else result

    return recorded


add = operation("+", np.add, lambda a, b, slope: slope, lambda a, b, slope: slope)
multiply = operation("*", np.multiply, multiply_rule, lambda a, b, slope: multiply_rule(b, a, slope))
matmul = operation("@", np.matmul, inputs_rule, weights_rule)
relu = operation("relu", lambda sums: np.maximum(sums, 0), lambda sums, slope: slope * relu_slope(sums))
softmax_cross_entropy = operation(
    "cross-entropy",
    lambda sums, expecteds: cross_entropy(softmax(sums), expecteds).mean(),
    lambda sums, expecteds, slope: slope * cross_entropy_deltas(softmax(sums), expecteds) / len(sums),
)
