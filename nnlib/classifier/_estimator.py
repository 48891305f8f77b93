"""The course's network as a scikit-learn estimator, for tables with gaps and text (lessons 09 to 11)."""

import math
import os
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from nnlib import _checks
from nnlib._checks import Array
from nnlib.activations import Activation
from nnlib.classifier import _inputs, _model_file
from nnlib.classifier._encoding import Coding
from nnlib.encoding import one_hot
from nnlib.network import Network

# epochs="auto" gives at least this many of both: a small table needs the steps, and a large one the epochs.
_LEAST_STEPS = 400
_LEAST_EPOCHS = 20
# With more weight decay than this, a table of a few rows (such as XOR's four) is not learned at all.
_MOST_DECAY = 0.01


class Classifier(ClassifierMixin, BaseEstimator):
    """A `Network` that fills, scales and codes its own inputs, learning how from the training rows alone.

    The network has biases and softmax outputs, and is trained by Adam on shuffled batches.

    Args:
        hidden_layers: The number of neurons in each hidden layer: (64,), (32, 16), or () for none.
        learning_rate: Adam's rate at the first step. It falls in a straight line to 0.
        epochs: Passes over the training rows. "auto" is 20, or as many more as it takes to make 400 steps.
        batch_size: How many rows make one step.
        activation: For the hidden layers: "relu", "leaky_relu", "tanh", "sigmoid", or an `Activation`.
        weight_decay: As in `Network`. "auto" is 1 / rows (more rows need less), and 0.01 at most.
        random_state: Fixes the starting weights and the shuffling.

    Attributes:
        classes_: The labels, sorted: one for each column of `predict_proba`.
        network_: The trained `Network`, whose inputs are the scaled numeric columns and then the categories.
        epochs_: How many epochs it was trained for.
        n_features_in_: The number of training columns.
        feature_names_in_: Their names, if they had any.
        is_text_: For each of them, whether it holds categories rather than numbers.
    """

    def __init__(
        self,
        hidden_layers: int | tuple[int, ...] | list[int] = (64,),
        *,
        learning_rate: float = 0.02,
        epochs: int | str = "auto",
        batch_size: int = 64,
        activation: str | Activation = "relu",
        weight_decay: float | str = "auto",
        random_state: Any = None,
    ) -> None:
        self.hidden_layers = hidden_layers
        self.learning_rate = learning_rate
        self.epochs = epochs
        self.batch_size = batch_size
        self.activation = activation
        self.weight_decay = weight_decay
        self.random_state = random_state

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Learn afresh. X: (rows, columns); y: (rows,). If it fails, the model stays as it was."""
        columns, labels = _inputs.training_columns(X), _inputs.labels(y)
        _checks.same_length(columns.cells[0], labels, "X", "y")
        classes = _inputs.classes(labels)
        hidden, training = self._hidden_sizes(), self._training(len(labels))
        coding = Coding.learn(columns)
        network = _network([coding.width, *hidden, len(classes)], training, self._seed())
        network.train(coding.inputs(columns), one_hot(labels, classes.tolist()), training["epochs"])
        return self._keep(network, training, classes, columns.names, coding)

    def predict_proba(self, X: Any) -> Array:
        """How likely each class is: (rows, classes), in the order of `classes_`. Each row adds up to 1."""
        check_is_fitted(self)
        columns = _inputs.matching_columns(X, self._names(), self.n_features_in_)
        return self.network_.outputs(self._coding.inputs(columns))

    def predict(self, X: Any) -> NDArray[Any]:
        """The likeliest class of each row: (rows,)."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def score(self, X: Any, y: ArrayLike, sample_weight: Any = None) -> float:
        """The share of rows that are classified correctly, from 0 to 1."""
        predicted, labels = self.predict(X), _inputs.labels(y)
        _checks.same_length(predicted, labels, "X", "y")
        _checks.distinct(self.classes_, labels)  # "1" never equals 1, which would pass for a score of 0
        return float(np.average(predicted == labels, weights=sample_weight))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the fitted model to one .npz file, at exactly this path. It replaces only another model."""
        check_is_fitted(self)
        parameters = self.get_params()
        if not isinstance(self.random_state, Integral):
            parameters["random_state"] = None
        contents = _model_file.Contents(
            parameters,
            self._trained_with,
            self.classes_,
            self._names(),
            self._coding,
            self.network_.weights,
            self.network_.biases,
        )
        _model_file.write(path, contents)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a model that `save` wrote. Nothing in the file is run as code."""
        saved = _model_file.read(path)
        try:
            network = _network([saved.coding.width, *map(len, saved.biases)], saved.training, seed=0)
            network.weights, network.biases = saved.weights, saved.biases
            return cls(**saved.parameters)._keep(
                network, saved.training, saved.classes, saved.names, saved.coding
            )
        except KeyError as error:
            raise _model_file.damaged(path, f"it lacks {error}") from error
        except (TypeError, ValueError) as error:
            raise _model_file.damaged(path, error) from error

    def _hidden_sizes(self) -> list[int]:
        sizes: Any = self.hidden_layers
        if isinstance(sizes, str) or not np.iterable(sizes):
            sizes = [sizes]
        return [_checks.whole(size, "every size in hidden_layers") for size in sizes]

    def _training(self, rows: int) -> dict[str, Any]:
        """The settings for this many rows, with each "auto" worked out."""
        batch_size = _checks.whole(self.batch_size, "batch_size")
        epochs, decay = self.epochs, self.weight_decay
        if epochs == "auto":
            epochs = max(_LEAST_EPOCHS, math.ceil(_LEAST_STEPS / math.ceil(rows / batch_size)))
        if decay == "auto":
            decay = min(1 / rows, _MOST_DECAY)
        return {
            "learning_rate": _checks.amount(self.learning_rate, "learning_rate", 0.02),
            "epochs": _checks.whole(epochs, "epochs, unless 'auto',"),
            "batch_size": batch_size,
            "activation": self.activation,
            "weight_decay": _checks.amount(decay, "weight_decay, unless 'auto',", 0.001, zero_allowed=True),
        }

    def _seed(self) -> Any:
        state = self.random_state
        if isinstance(state, np.random.RandomState):
            return state.randint(2**31 - 1)
        if state is None or isinstance(state, np.random.Generator):
            return state
        return _checks.whole(state, "random_state", least=0)

    def _names(self) -> list[str] | None:
        return self.feature_names_in_.tolist() if hasattr(self, "feature_names_in_") else None

    def _keep(
        self,
        network: Network,
        training: dict[str, Any],
        classes: NDArray[Any],
        names: list[str] | None,
        coding: Coding,
    ) -> Self:
        """Take on a finished model. Nothing else changes the fitted attributes."""
        self.epochs_, self._trained_with = training["epochs"], training
        self.network_, self.classes_, self._coding = network, classes, coding
        self.is_text_, self.n_features_in_ = coding.is_text.copy(), len(coding.is_text)
        self.__dict__.pop("feature_names_in_", None)
        if names:
            self.feature_names_in_ = np.array(names, dtype=object)
        return self


def _network(layer_structure: list[int], training: dict[str, Any], seed: Any) -> Network:
    return Network(
        layer_structure,
        training["learning_rate"],
        seed,
        bias=True,
        init="glorot",
        activation=training["activation"],
        loss="cross_entropy",
        optimizer="adam",
        batch_size=training["batch_size"],
        shuffle=True,
        weight_decay=training["weight_decay"],
        falling_rate=True,
    )
