"""The two recipes of Kopec's book, as arguments of `nnlib.repeat`."""

from typing import Any

IRIS: dict[str, Any] = {"layer_structure": [4, 6, 3], "learning_rate": 0.3, "epochs": 20, "test_size": 10}
WINE: dict[str, Any] = {"layer_structure": [13, 7, 3], "learning_rate": 0.9, "epochs": 5, "test_size": 28}
