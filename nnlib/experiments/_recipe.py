"""Everything that is decided about a run before its rows and starting weights are drawn, checked once."""

from collections.abc import Sequence
from typing import Any

from nnlib import _checks
from nnlib.datasets import Dataset
from nnlib.network import _DEFAULTS, Network
from nnlib.scaling import MinMaxScaler

SETTINGS = dict.fromkeys(["layer_structure", "learning_rate", "epochs", "scaler", *_DEFAULTS])


class Recipe:
    def __init__(
        self,
        dataset: Dataset,
        /,
        layer_structure: Sequence[int],
        learning_rate: float,
        epochs: int,
        scaler: Any = MinMaxScaler,
        **options: Any,
    ) -> None:
        for name in options:
            _checks.choice(name, "setting", SETTINGS)
        self.options = _DEFAULTS | options
        # A lone network checks the options, and turns their names into functions.
        self.model = Network(layer_structure, learning_rate, 0, **self.options)
        self.layers, self.learning_rate = self.model.layer_structure, self.model.learning_rate
        self.weight_count = sum(weights.size for weights in self.model.weights)
        # The measured sizes of a step at which BLAS starts to win. The two ways to multiply round
        # differently, so the choice must not depend on the number of runs.
        batch_size = self.model.batch_size
        self.is_large = batch_size * self.weight_count > (1000 if batch_size == 1 else 400)
        self.epochs = _checks.whole(epochs, "epochs", least=0)
        self.scaler = _checked_scaler(scaler)
        _checks.network_inputs(dataset.inputs, self.layers[0])
        if self.layers[-1] != (classes := len(dataset.classes)):
            raise ValueError(
                f"this network gives {self.layers[-1]} outputs per row, but the data has {classes} classes. "
                f"Make the last number of layer_structure {classes}."
            )

    def network(self, seed: Any) -> Network:
        return Network(self.layers, self.learning_rate, seed, **self.options)

    def can_join(self, other: "Recipe") -> bool:
        """Can the two train as one array? Rates may differ, and a short run is the start of a long one."""
        alike = (self.layers, self.scaler, self.options) == (other.layers, other.scaler, other.options)
        return alike and (self.epochs == other.epochs or not self.options["falling_rate"])


def _checked_scaler(scaler: Any) -> Any:
    if scaler is None:
        return None
    if not (hasattr(scaler, "fit") and hasattr(scaler, "transform")):
        raise ValueError(
            "scaler must be a class with fit and transform, such as nnlib.StandardScaler, or None, "
            f"but it is {scaler!r}."
        )
    if not isinstance(scaler, type):
        raise ValueError(
            "each run fits a scaler of its own, so give the class, without brackets: "
            f"scaler={type(scaler).__name__}."
        )
    return scaler
