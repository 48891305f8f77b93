"""The course's network as a scikit-learn estimator, for tables with gaps and text (lessons 09 to 11)."""

from __future__ import annotations

import os
import warnings
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from nnlib import _checks
from nnlib._checks import Array
from nnlib.activations import Activation
from nnlib.classifier import _inputs, _model_file
from nnlib.classifier._encoding import Encoder
from nnlib.classifier._training import choose_decay, enough_epochs, make_network, warn_if_guessing
from nnlib.encoding import one_hot
from nnlib.network import Network

_MOST_NUMBERS = 2_000_000  # in one layer at a time, while predicting


class Classifier(ClassifierMixin, BaseEstimator):
    """A `Network` that fills, scales and codes its own inputs, learning how from the training rows alone.

    The network has biases and softmax outputs, and is trained by Adam on shuffled batches.

    Parameters
    ----------
    hidden_layers : tuple of int
        The number of neurons in each hidden layer: (64,), (32, 16), or () for none. The table gives the
        rest of the network's `layer_structure`.
    learning_rate : float
        Adam's rate at the first step. It falls in a straight line to 0.
    epochs : int or "auto"
        Passes over the training rows. "auto" is 20, or as many more as it takes to make 400 steps.
    batch_size : int
        How many rows make one step.
    activation : {"relu", "leaky_relu", "tanh", "sigmoid"} or Activation
        For the hidden layers.
    weight_decay : float or "auto"
        As in `Network`. "auto" holds out a quarter of the training rows, and lets them choose among
        1 / rows, 4 / rows and 16 / rows. The network is then trained on all the rows.
    class_weight : dict, "balanced" or None
        How much a row of each class counts in training, such as ``{"fraud": 10}``; other classes count 1.
        "balanced" gives every class the same weight in all.
    random_state : int, Generator, RandomState or None
        Fixes the held-out rows, the starting weights and the shuffling.

    Attributes
    ----------
    classes_ : array of shape (classes,)
        The labels, sorted: one for each column of `predict_proba`.
    columns_ : list of nnlib.tables.Column
        The name, kind and categories of each training column.
    reading_ : dict
        How `read_table` read the training table, so that it can read new rows in the same way.
    network_ : Network
        The trained network, whose inputs are the scaled numeric columns and then the categories.
    epochs_, weight_decay_ : int, float
        What it was trained with.
    n_features_in_, feature_names_in_ : int, array of shape (columns,)
        The number of training columns, and their names if they had any.
    ranges_ : dict
        The least and the greatest training value of each numeric column, apart from a few wild ones.
    row_hashes_ : array
        A hash of each training row, by which `read_table` knows it in a test file. These are never saved.

    Examples
    --------
    >>> rows = [[3.5, "short"], [4.0, "long"], [None, "short"], [25.0, "long"], [30.0, "long"]]
    >>> model = Classifier(random_state=0).fit(rows, ["cat", "cat", "cat", "dog", "dog"])
    >>> model.predict([[28.0, "long"], [3.0, None]]).tolist()
    ['dog', 'cat']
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
        class_weight: dict[Any, float] | str | None = None,
        random_state: Any = None,
    ) -> None:
        self.hidden_layers = hidden_layers
        self.learning_rate = learning_rate
        self.epochs = epochs
        self.batch_size = batch_size
        self.activation = activation
        self.weight_decay = weight_decay
        self.class_weight = class_weight
        self.random_state = random_state

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Learn afresh, and return the model. If training fails, the model stays as it was.

        Parameters
        ----------
        X : DataFrame, array or list of rows, of shape (rows, columns)
            Numbers, words and gaps.
        y : array of shape (rows,)
            The labels: text, whole numbers, or True and False.
        """
        table, labels = _inputs.training_columns(X), _inputs.labels(y)
        _checks.same_length(table.cells[0], labels, "X", "y")
        classes, settings, seed = _inputs.classes(labels), self._settings(len(labels)), self._seed()
        encoder = Encoder.learn(table)
        inputs, expecteds = next(encoder.inputs(table, len(labels))), one_hot(labels, classes.tolist())
        weights = _inputs.row_weights(self.class_weight, classes.tolist(), expecteds)
        sizes = [encoder.width, *self._hidden_sizes(), len(classes)]
        if settings["weight_decay"] == "auto":
            settings["weight_decay"] = choose_decay(sizes, settings, inputs, expecteds, weights, seed)
        network = make_network(sizes, settings, seed)
        network.train(inputs, expecteds, settings["epochs"], row_weights=weights)
        warn_if_guessing(network.outputs(inputs), expecteds, weights, settings)
        hashes = pd.util.hash_pandas_object(X, index=False) if table.reading else []
        return self._keep(network, settings, classes, encoder, hashes)

    def predict_proba(self, X: Any) -> Array:
        """How likely each class is: (rows, classes), in the order of `classes_`. Each row adds up to 1.

        It warns of rows that lie far outside the training range, as `predict` does. See `doubts`.

        Parameters
        ----------
        X : DataFrame, array or list of rows, of shape (rows, columns)
            Columns are matched by name where both sides have names, and otherwise by position.
        """
        table = self._matching(X)
        for name, values in self._encoder.far_values(table).items():
            rows = ", ".join(map(str, values.index[:5])) + (
                f" and {len(values) - 5:,} more" * (len(values) > 5)
            )
            warnings.warn(
                f"{self._reason(name, values.iloc[0])}, so the class may be wrong at any probability. "
                f"Check the unit, and this column in row{'s' * (len(values) > 1)} {rows} (counting from 0).",
                stacklevel=2,
            )
        return self._chances(table)

    def doubts(self, X: Any) -> list[str]:
        """For each row, why its class cannot be trusted: the values far outside the training range, or "".

        Parameters
        ----------
        X : DataFrame, array or list of rows, of shape (rows, columns)
            Columns are matched by name where both sides have names, and otherwise by position.
        """
        table = self._matching(X)
        reasons: list[list[str]] = [[] for _ in table.cells[0]]
        for name, values in self._encoder.far_values(table).items():
            for row, value in values.items():
                reasons[row].append(self._reason(name, value))
        return ["; ".join(each[:3]) for each in reasons]

    def predict(self, X: Any) -> NDArray[Any]:
        """The likeliest class of each row: (rows,).

        Parameters
        ----------
        X : DataFrame, array or list of rows, of shape (rows, columns)
            Columns are matched by name where both sides have names, and otherwise by position.
        """
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def score(self, X: Any, y: ArrayLike, sample_weight: Any = None) -> float:
        """The share of rows that are classified correctly, from 0 to 1.

        Parameters
        ----------
        X : DataFrame, array or list of rows, of shape (rows, columns)
            Columns are matched by name where both sides have names, and otherwise by position.
        y : array of shape (rows,)
            The true labels.
        sample_weight : array of shape (rows,), optional
            How much each row counts.
        """
        likeliest = self._chances(self._matching(X)).argmax(axis=1)  # a doubtful row counts like any other
        predicted, labels = self.classes_[likeliest], _inputs.labels(y)
        _checks.same_length(predicted, labels, "X", "y")
        _checks.distinct(self.classes_, labels)  # "1" never equals 1, which would pass for a score of 0
        return float(np.average(predicted == labels, weights=sample_weight))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the fitted model to one .npz file.

        Parameters
        ----------
        path : str or Path
            Used exactly as given. Another model there is replaced, but no other kind of file.
        """
        check_is_fitted(self)
        parameters, network = self.get_params(), self.network_
        if not isinstance(self.random_state, Integral):
            parameters["random_state"] = None
        contents = _model_file.Contents(
            parameters, self._trained_with, self.classes_, self._encoder, network.weights, network.biases
        )
        _model_file.write(path, contents)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a saved model. Nothing in the file is run as code.

        Parameters
        ----------
        path : str or Path
            A file that `save` wrote, in this release or an earlier one.
        """

        def build(saved: _model_file.Contents) -> Any:
            network = make_network([saved.encoder.width, *map(len, saved.biases)], saved.training, seed=0)
            network.weights, network.biases = saved.weights, saved.biases
            return cls(**saved.parameters)._keep(network, saved.training, saved.classes, saved.encoder, [])

        return _model_file.read(path, build)

    def _matching(self, X: Any) -> _inputs.InputTable:
        check_is_fitted(self)
        names = self.feature_names_in_.tolist() if self._encoder.named else None
        return _inputs.matching_columns(X, names, self.n_features_in_)

    def _chances(self, table: _inputs.InputTable) -> Array:
        self._encoder.warn_of_misspellings(table)
        chunks = self._encoder.inputs(table, _MOST_NUMBERS // max(self.network_.layer_structure) + 1)
        return np.concatenate([self.network_.outputs(chunk) for chunk in chunks])

    def _reason(self, name: str, value: float) -> str:
        low, high = self.ranges_[name]
        where = "far smaller than any value above 0 in" if low < value < high else "far outside"
        return f"{name!r} is {value:g}, {where} its training range of {low:g} to {high:g}"

    def _hidden_sizes(self) -> list[int]:
        sizes: Any = self.hidden_layers
        if isinstance(sizes, str) or not np.iterable(sizes):
            sizes = [sizes]
        return [_checks.whole(size, "every size in hidden_layers") for size in sizes]

    def _settings(self, rows: int) -> dict[str, Any]:
        """The settings, checked, with the epochs worked out for this many rows."""
        batch_size, decay = _checks.whole(self.batch_size, "batch_size"), self.weight_decay
        epochs = enough_epochs(rows, batch_size, 20, steps=400) if self.epochs == "auto" else self.epochs
        if decay != "auto":
            decay = _checks.amount(decay, "weight_decay, unless 'auto',", 0.001, zero_allowed=True)
        return {
            "learning_rate": _checks.amount(self.learning_rate, "learning_rate", 0.02),
            "epochs": _checks.whole(epochs, "epochs, unless 'auto',"),
            "batch_size": batch_size,
            "activation": self.activation,
            "weight_decay": decay,
        }

    def _seed(self) -> Any:
        state = self.random_state
        if isinstance(state, np.random.RandomState):
            return state.randint(2**31 - 1)
        if state is None or isinstance(state, np.random.Generator):
            return state
        return _checks.whole(state, "random_state", least=0)

    def _keep(self, network: Network, settings: dict, classes: Any, encoder: Encoder, hashes: Any) -> Self:
        """Take on a finished model. Nothing else changes the fitted attributes."""
        self.epochs_, self.weight_decay_ = settings["epochs"], settings["weight_decay"]
        self.network_, self.classes_, self._encoder, self._trained_with = network, classes, encoder, settings
        self.columns_, self.reading_ = list(encoder.columns), encoder.reading
        self.ranges_, self.row_hashes_ = encoder.ranges, np.asarray(hashes, dtype=np.uint64)
        self.n_features_in_ = len(encoder.columns)
        self.__dict__.pop("feature_names_in_", None)
        if encoder.named:
            self.feature_names_in_ = np.array([column.name for column in encoder.columns], dtype=object)
        return self
