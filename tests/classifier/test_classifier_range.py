"""What a model does with values unlike those that it was trained on."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

import nnlib
from nnlib.classifier import Classifier, _estimator
from nnlib.tables import Column

pytestmark = pytest.mark.filterwarnings("error")

PENGUINS = pd.read_csv(nnlib.data_path("penguins.csv"))
SPECIES = PENGUINS.pop("species")
GRAMS = np.r_[np.linspace(2000, 6000, 50), np.linspace(12_000, 30_000, 50)]


def pets(grams, path):
    Classifier(4, random_state=0).fit(pd.DataFrame({"weight": grams}), ["cat"] * 50 + ["dog"] * 50).save(path)
    return Classifier.load(path)


@pytest.mark.parametrize("first", [[], [0], [-9999] * 10, [-1], [9e9]], ids=str)
def test_kilograms_among_grams_are_doubted(tmp_path, first):
    model = pets(np.r_[first, GRAMS[len(first) :]], tmp_path / "model")
    rows = [[3500], [22], [np.nan], [35_000], [90_000], [1500]]
    assert [bool(reason) for reason in model.doubts(rows)] == [False, True, False, False, True, False]
    with pytest.warns(UserWarning, match=r"'weight' is 22, far .* rows 1, 4 \(counting from 0\)"):
        assert model.predict(rows)[[0, 3]].tolist() == ["cat", "dog"]


def test_held_out_penguins_are_not_doubted_and_a_score_counts_every_row():
    model = Classifier(random_state=0).fit(PENGUINS[::2], SPECIES[::2])
    assert not any(model.doubts(PENGUINS[1::2]))
    assert model.score(PENGUINS.assign(bill_length_mm=4000), SPECIES) < 0.5


def test_two_wild_cells_do_not_disable_a_column():
    bills = PENGUINS[["bill_length_mm", "bill_depth_mm"]].copy()
    bills.loc[[4, 200], "bill_length_mm"] = -9999
    held_out = bills.index % 3 == 0
    model = Classifier(random_state=0).fit(bills[~held_out], SPECIES[~held_out])
    assert model.score(bills[held_out], SPECIES[held_out]) > 0.93
    assert np.flatnonzero(model.doubts(bills)).tolist() == [4, 200]


@pytest.mark.parametrize(
    ("numbers", "usual"),
    [
        ([*range(20), -9999, -999, 5000], (0, 19)),
        ([0, 1] * 5 + [-9999] * 8, (0, 1)),
        ([0] * 30 + [1], (0, 1)),
        ([-999, *range(2000, 30_000, 1000)], (2000, 29_000)),
        ([7] * 12, (7, 7)),
        (2.0 ** np.arange(20), (1, 2**19)),
        ([*range(20), *range(5000, 5005)], (0, 5004)),
        ([1, 2, 3, 900], (1, 900)),
    ],
)
def test_wild_values_are_few_and_stand_apart(numbers, usual):
    assert Column.usual_range(np.array([*numbers, np.nan])) == usual


def test_many_rows_are_predicted_in_chunks_with_the_same_answers(monkeypatch):
    words = pd.DataFrame(np.random.default_rng(0).integers(100, size=(20_000, 5)), dtype="category")
    model = Classifier(4, random_state=0, weight_decay=0).fit(words[:500], np.arange(500) % 2)
    tracemalloc.start()
    chunked = model.predict_proba(words)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(words) * model.network_.layer_structure[0] * 0.6
    monkeypatch.setattr(_estimator, "_MOST_NUMBERS", 10**9)
    np.testing.assert_allclose(chunked, model.predict_proba(words))
