"""The book's network in lists and loops: the baseline for the speed of `repeat`."""

from math import exp

Row = list[float]
Layer = list[Row]  # A list of weights for each neuron.


def forward(layers: list[Layer], row: Row) -> list[Row]:
    signals = [row]
    for layer in layers:
        sums = [sum(x * weight for x, weight in zip(signals[-1], neuron)) for neuron in layer]
        signals.append([1 / (1 + exp(-total)) for total in sums])
    return signals


def learn(layers: list[Layer], row: Row, expected: Row, rate: float) -> None:
    signals = forward(layers, row)
    deltas = [(output - wanted) * output * (1 - output) for output, wanted in zip(signals[-1], expected)]
    for depth in reversed(range(len(layers))):
        layer, inputs, own_deltas = layers[depth], signals[depth], deltas
        if depth:
            deltas = [
                x * (1 - x) * sum(neuron[i] * delta for neuron, delta in zip(layer, own_deltas))
                for i, x in enumerate(inputs)
            ]
        for neuron, delta in zip(layer, own_deltas):
            step = rate * delta
            for i, x in enumerate(inputs):
                neuron[i] -= step * x


def train(layers: list[Layer], rows: list[Row], expecteds: list[Row], rate: float, epochs: int) -> None:
    """Change `layers` in place, after every row."""
    for _ in range(epochs):
        for row, expected in zip(rows, expecteds):
            learn(layers, row, expected, rate)
