"""Other libraries' networks, set to do the same work as ours."""

import warnings
from typing import Any

from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier


def fit_mlp(inputs: Any, labels: Any, layers: list[int], epochs: int, **options: Any) -> MLPClassifier:
    """Train for exactly `epochs`, with no early stop and no weight decay."""
    model = MLPClassifier(
        layers[1:-1], alpha=0, max_iter=epochs, n_iter_no_change=epochs, random_state=0, **options
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return model.fit(inputs, labels)


def fit_torch(inputs: Any, one_hot: Any, layers: list[int], epochs: int, rate: float, batch_size: int) -> Any:
    """One hidden ReLU layer and fused Adam, in PyTorch's usual 32-bit numbers. Returns rows -> outputs."""
    import torch

    torch.set_num_threads(1)
    torch.manual_seed(0)
    rows, classes = torch.tensor(inputs, dtype=torch.float32), torch.tensor(one_hot.argmax(axis=1))
    width, hidden, count = layers
    model = torch.nn.Sequential(
        torch.nn.Linear(width, hidden), torch.nn.ReLU(), torch.nn.Linear(hidden, count)
    )
    optimizer = torch.optim.Adam(model.parameters(), lr=rate, fused=True)
    for _ in range(epochs):
        for batch in torch.randperm(len(rows)).split(batch_size):
            optimizer.zero_grad()
            torch.nn.functional.cross_entropy(model(rows[batch]), classes[batch]).backward()
            optimizer.step()
    return lambda new: model(torch.tensor(new, dtype=torch.float32)).detach().numpy()
