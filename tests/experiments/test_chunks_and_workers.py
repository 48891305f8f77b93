"""Results depend on the seed alone, bit for bit, however the work is shared out."""

import re

import joblib
import numpy as np
import pytest
import tqdm

import nnlib
from nnlib.experiments import _schedule

WINE = nnlib.load_wine()
BOOK = {"layer_structure": [13, 7, 3], "learning_rate": 0.9, "epochs": 2, "test_size": 120}
BOOK |= {"runs": 19, "seed": 0, "record": True}
ADAM = BOOK | {"optimizer": "adam", "learning_rate": 0.1, "loss": "cross_entropy", "bias": True}
ADAM |= {"shuffle": True, "scaler": nnlib.StandardScaler, "activation": "tanh"}
RECIPES = {
    "book": BOOK,
    "one neuron": BOOK | {"layer_structure": [13, 1, 3], "bias": True, "batch_size": 20},
    "adam": ADAM,
    "pairs": ADAM | {"batch_size": 2},
    "batches": ADAM | {"batch_size": 19},
    "one neuron, whole set": ADAM | {"layer_structure": [13, 1, 3], "batch_size": 100},
    "wide": ADAM | {"layer_structure": [13, 90, 3]},
    "own activation": BOOK | {"activation": nnlib.Activation(lambda x: np.sin(x), lambda x: np.cos(x))},
}


def numbers(recipe, **changes):
    runs = nnlib.repeat(WINE, **recipe | changes)
    return np.hstack([runs.error_by_epoch, runs.accuracy_by_epoch, runs.train_accuracy_by_epoch])


@pytest.mark.parametrize("recipe", RECIPES.values(), ids=RECIPES)
@pytest.mark.slow
def test_chunk_size_and_number_of_runs_change_no_bit(recipe):
    expected = numbers(recipe)
    for size in (1, 2, 10):
        np.testing.assert_array_equal(numbers(recipe, chunk_size=size), expected)
    np.testing.assert_array_equal(numbers(recipe, runs=1), expected[:1])
    np.testing.assert_array_equal(numbers(recipe, runs=300)[:19], expected)


def test_chunk_size_changes_no_bit_with_a_single_feature():
    alcohol = nnlib.Dataset(WINE.inputs[:, :1], WINE.labels)
    recipe = ADAM | {"layer_structure": [1, 9, 3], "batch_size": 64}
    whole, singly = (nnlib.repeat(alcohol, **recipe, chunk_size=size) for size in (None, 1))
    np.testing.assert_array_equal(whole.error_by_epoch, singly.error_by_epoch)


def test_processes_change_no_bit():
    for recipe in RECIPES.values():
        np.testing.assert_array_equal(numbers(recipe, n_jobs=2), numbers(recipe))


@pytest.mark.extra
def test_the_same_call_runs_on_a_dask_cluster():
    distributed = pytest.importorskip("distributed", reason="Dask is missing: install the dask extra")
    recipes = [RECIPES["batches"], RECIPES["own activation"]]
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        with joblib.parallel_config(backend="dask"):
            results = [numbers(recipe) for recipe in recipes]
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) >= 4
    for result, recipe in zip(results, recipes):
        np.testing.assert_array_equal(result, numbers(recipe))


@pytest.mark.filterwarnings("ignore:IProgress")
@pytest.mark.parametrize(
    ("long", "progress", "shown"),
    [(False, None, False), (False, True, True), (True, None, True), (True, False, False)],
)
def test_a_bar_shows_for_long_work_or_on_request(long, progress, shown, capsys, monkeypatch):
    if long:
        monkeypatch.setattr(_schedule, "_LONG_SECONDS", 0)
    numbers(BOOK, progress=progress, chunk_size=10)
    out, err = capsys.readouterr()
    assert out == ""
    assert "Training: 100%" in err if shown else err == ""


@pytest.fixture
def bars(monkeypatch):
    """For each bar that is made, its text at the start and after each update."""
    made = []

    class Watched(tqdm.tqdm):
        def __init__(self, **options):
            super().__init__(**options)
            made.append([str(self)])

        def update(self, n):
            super().update(n)
            made[-1].append(str(self))

    monkeypatch.setattr("tqdm.auto.tqdm", Watched)
    return made


@pytest.mark.filterwarnings("ignore:IProgress")
def test_a_bar_starts_alike_and_ends_full_however_the_work_is_shared(bars):
    with joblib.parallel_config(backend="threading"):
        for sharing in {}, {"chunk_size": 3}, {"n_jobs": 2}:
            np.testing.assert_array_equal(numbers(BOOK, progress=True, **sharing), numbers(BOOK))
    numbers(BOOK, progress=True, learning_rate=1e12)  # All diverge, so training stops early.
    assert len(bars) == 4
    assert len({bar[0] for bar in bars}) == 1
    assert all("100%" in bar[-1] for bar in bars)


@pytest.mark.filterwarnings("ignore:IProgress")
def test_a_bar_moves_within_a_single_chunk(bars):
    numbers(BOOK, progress=True, epochs=4)
    assert re.findall(r"(\d+)%", "".join(bars[0][:5])) == ["0", "25", "50", "75", "100"]


@pytest.mark.parametrize("chunk_size", [None, 1])
@pytest.mark.parametrize(
    ("runs", "epochs", "shown"),
    [(10_000, 20, False), (1000, 200, False), (30, 2000, False), (1000, 2000, True)],
)
def test_lesson_sized_work_is_not_long(runs, epochs, shown, chunk_size, capsys, monkeypatch):
    monkeypatch.setattr(
        _schedule.Chunk, "scores", lambda chunk, *_: _schedule.Scores.blank(len(chunk.runs), len(chunk.stops))
    )
    nnlib.repeat(
        nnlib.load_iris(), [4, 6, 3], 0.3, epochs=epochs, test_size=10, runs=runs, chunk_size=chunk_size
    )
    assert bool(capsys.readouterr().err) == shown
