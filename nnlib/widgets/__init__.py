"""Things to play with. Each function returns a widget, which a notebook shows when it ends a cell."""

from nnlib.widgets._attention import attention
from nnlib.widgets._backprop import backprop
from nnlib.widgets._filters import filters
from nnlib.widgets._interval import interval
from nnlib.widgets._neuron import neuron
from nnlib.widgets._pad import drawing_pad
from nnlib.widgets._playground import playground
from nnlib.widgets._spiral import spiral
from nnlib.widgets._threshold import threshold

__all__ = [
    "attention",
    "backprop",
    "drawing_pad",
    "filters",
    "interval",
    "neuron",
    "playground",
    "spiral",
    "threshold",
]
