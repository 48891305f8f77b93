"""What repeat, folds and cross_validate promise."""

from collections import Counter

import numpy as np
import pytest

import nnlib

IRIS, WINE = nnlib.load_iris(), nnlib.load_wine()
NUMBERED = nnlib.Dataset(np.arange(len(WINE))[:, None], WINE.labels)
QUICK = {
    "layer_structure": [4, 6, 3],
    "learning_rate": 0.9,
    "epochs": 2,
    "test_size": 100,
    "runs": 6,
    "seed": 0,
}


def quick(**changes):
    return nnlib.repeat(IRIS, **QUICK | changes)


def same_rows(first, second):
    return all(np.array_equal(a.inputs, b.inputs) for a, b in zip(first, second, strict=True))


@pytest.mark.parametrize(
    ("data", "layers", "rate", "epochs", "test_size", "book_mean"),
    [(IRIS, [4, 6, 3], 0.3, 20, 10, 0.833), (WINE, [13, 7, 3], 0.9, 5, 28, 0.881)],
)
def test_book_recipes_land_near_the_means_of_the_books_own_code(
    data, layers, rate, epochs, test_size, book_mean
):
    # The reference is 2,000 runs of the Python edition of Kopec's Classic Computer Science Problems.
    runs = nnlib.repeat(data, layers, rate, epochs=epochs, test_size=test_size, runs=2000, seed=0)
    assert runs.mean == pytest.approx(book_mean, abs=0.02)
    assert runs.correct.shape == (2000,)
    assert runs.correct.max() == runs.total == test_size
    assert runs.spread == pytest.approx(np.std(runs.correct / test_size))


def test_the_same_seed_pairs_the_splits_of_different_recipes():
    plain, other = quick(), quick(layer_structure=[4, 3], shuffle=True, init="he", scaler=None, runs=9)
    assert all(same_rows(plain.split(run), other.split(run)) for run in range(6))
    assert not same_rows(plain.split(0), plain.split(1))
    assert not same_rows(plain.split(0), quick(seed=1).split(0))


def test_without_a_seed_calls_differ_but_each_remembers_its_runs():
    runs = quick(seed=None)
    assert same_rows(runs.split(2), runs.split(2))
    assert not same_rows(runs.split(2), quick(seed=None).split(2))


@pytest.mark.parametrize("same_split", [False, True])
@pytest.mark.parametrize("same_weights", [False, True])
def test_the_split_and_the_weights_can_each_be_held_fixed(same_split, same_weights):
    runs = quick(same_split=same_split, same_weights=same_weights, shuffle=True, record=True)
    assert same_rows(runs.split(0), runs.split(5)) == same_split
    assert np.array_equal(runs.network(0).weights[0], runs.network(5).weights[0]) == same_weights
    assert len(set(runs.error_by_epoch[:, -1])) == (1 if same_split and same_weights else 6)


def test_stratified_runs_test_each_class_equally():
    runs = quick(test_size=0.2, stratify=True)
    assert all(set(Counter(runs.split(run)[1].labels).values()) == {10} for run in range(6))


def test_a_diverged_run_stays_in_the_arrays_with_nothing_correct():
    runs = quick(learning_rate=1e12, record=True)
    assert runs.diverged.all()
    assert runs.correct.tolist() == runs.train_accuracy.tolist() == [0] * 6
    assert np.isposinf(runs.error_by_epoch).all()
    assert repr(runs) == "Runs(6 runs, mean accuracy 0.0%, spread 0.0%, 6 diverged)"


def test_editing_the_dataset_later_does_not_change_a_run():
    data = nnlib.load_iris()
    runs = nnlib.repeat(data, **QUICK)
    data.inputs[:] = 0
    assert same_rows(runs.split(0), quick().split(0))


@pytest.mark.parametrize("count", [2, 5, 7, 178])
def test_folds_test_every_row_once_and_share_out_every_class(count):
    folds = nnlib.folds(NUMBERED, count, seed=0)
    assert sorted(np.concatenate([test.inputs[:, 0] for _, test in folds])) == list(range(178))
    assert all(sorted([*train.inputs[:, 0], *test.inputs[:, 0]]) == list(range(178)) for train, test in folds)
    assert np.ptp([len(test) for _, test in folds]) <= 1
    for name in WINE.classes:
        assert np.ptp([(test.labels == name).sum() for _, test in folds]) <= 1


def test_training_rows_of_a_fold_are_not_sorted_by_class():
    train, _ = nnlib.folds(WINE, seed=0)[0]
    assert set(train.labels[:20]) == set(train.labels[-20:]) == set(WINE.classes)


def test_cross_validation_starts_with_the_folds_of_the_same_seed_and_then_deals_afresh():
    runs = nnlib.cross_validate(WINE, [13, 3], 0.9, epochs=1, repeats=2, seed=3)
    assert all(same_rows(runs.split(run), fold) for run, fold in enumerate(nnlib.folds(WINE, seed=3)))
    assert not same_rows(runs.split(0), runs.split(5))
    assert runs.total.sum() == 2 * len(WINE)


class Forgetful:
    def fit(self, inputs):
        pass

    def transform(self, inputs):
        pass


class DividesByZero(Forgetful):
    def transform(self, inputs):
        return inputs / 0


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: nnlib.repeat(IRIS.inputs, **QUICK), "must be a Dataset"),
        (lambda: quick(layer_structure=[13, 6, 3]), "takes 13 inputs per row, but the data has 4"),
        (lambda: quick(layer_structure=[4, 6, 2]), "Make the last number of layer_structure 3"),
        (lambda: quick(learning_rate=[0.1, 0.3]), "learning_rate must be a number"),
        (lambda: quick(epochs=2.5), "epochs must be a whole number"),
        (lambda: quick(runs=0), "runs must be a whole number"),
        (lambda: quick(test_size=150), "leaves none"),
        (lambda: quick(seed=-1), "seed must be"),
        (lambda: quick(biases=True), "no setting called 'biases'.*'bias'"),
        (lambda: quick(activation="Relu"), "no activation called"),
        (lambda: quick(scaler="standard"), "class with fit and transform"),
        (lambda: quick(scaler=nnlib.StandardScaler()), "without brackets: scaler=StandardScaler"),
        (lambda: quick(scaler=Forgetful), "Forgetful.transform must return.*returned nothing"),
        (lambda: quick(scaler=DividesByZero), "infinity in the rows from DividesByZero.transform"),
        (lambda: quick(n_jobs=0), "n_jobs must be"),
        (lambda: quick(chunk_size=0), "chunk_size must be"),
        (lambda: quick().error_by_epoch, "record=True"),
        (lambda: quick().split(6), "from 0 to 5"),
        (lambda: quick().network(-1), "run must be a whole number"),
        (lambda: nnlib.folds(IRIS, 1), "number of folds must be a whole number, 2 or more"),
        (lambda: nnlib.folds(IRIS, 151), "cannot fill 151 folds"),
    ],
)
def test_a_mistake_is_named(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()
