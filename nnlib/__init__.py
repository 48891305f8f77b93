"""The small package that the lessons build: data, scaling, a neural network, and what its score is worth.

The public names are those in `__all__`, here and in `nnlib.plots`, `nnlib.widgets`, `nnlib.exercises`,
`nnlib.tables`, `nnlib.classifier`, `nnlib.autograd` and `nnlib.pretrained`.
"""

from nnlib.accuracy import Accuracy, confusion_matrix, score
from nnlib.activations import ACTIVATIONS, Activation, sigmoid, sigmoid_slope
from nnlib.datasets import (
    Dataset,
    data_path,
    load_crashes,
    load_digits,
    load_fashion,
    load_iris,
    load_wine,
)
from nnlib.encoding import interpreter, one_hot
from nnlib.experiments import cross_validate, folds, repeat, sweep
from nnlib.metrics import balanced_accuracy, compare, precision, recall
from nnlib.network import Network
from nnlib.scaling import MinMaxScaler, StandardScaler
from nnlib.splits import split

__version__ = "0.3.0"
__all__ = [
    "ACTIVATIONS",
    "Accuracy",
    "Activation",
    "Dataset",
    "MinMaxScaler",
    "Network",
    "StandardScaler",
    "balanced_accuracy",
    "compare",
    "confusion_matrix",
    "cross_validate",
    "data_path",
    "folds",
    "interpreter",
    "load_crashes",
    "load_digits",
    "load_fashion",
    "load_iris",
    "load_wine",
    "one_hot",
    "precision",
    "recall",
    "repeat",
    "score",
    "sigmoid",
    "sigmoid_slope",
    "split",
    "sweep",
]
