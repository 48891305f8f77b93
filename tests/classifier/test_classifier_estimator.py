"""Classifier as scikit-learn sees it: its checks, its tools, its settings and the quality of its defaults."""

import os
import pickle
import platform
import subprocess
import sys
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import nnlib
from nnlib.classifier import Classifier

# Most models here are trained too briefly to learn anything.
pytestmark = pytest.mark.filterwarnings("error", "ignore:training ended no better than guessing")

IRIS = nnlib.load_iris()
FOLDS = StratifiedKFold(3, shuffle=True, random_state=0)


def quick(**settings):
    return Classifier(**{"epochs": 5, "random_state": 0} | settings)


@pytest.mark.filterwarnings("default")
@parametrize_with_checks([Classifier()])
def test_passes_scikit_learns_own_check(estimator, check):
    check(estimator)


def test_works_in_a_pipeline_under_a_grid_search():
    grid = {"classifier__learning_rate": [1e-7, 0.02], "classifier__hidden_layers": [(), (16, 8)]}
    search = GridSearchCV(make_pipeline(PCA(3), quick(epochs=30)), grid, cv=FOLDS, error_score="raise")
    search.fit(IRIS.inputs, IRIS.labels)
    assert search.best_params_["classifier__learning_rate"] == 0.02
    assert search.best_score_ > 0.9


def test_is_unmoved_by_a_global_request_for_dataframes():
    with sklearn.config_context(transform_output="pandas"):
        found = quick().fit(IRIS.inputs, IRIS.labels).predict_proba(IRIS.inputs)
    assert np.array_equal(found, quick().fit(IRIS.inputs, IRIS.labels).predict_proba(IRIS.inputs))


@pytest.mark.parametrize(
    ("load", "least"), [(nnlib.load_iris, 0.94), (nnlib.load_wine, 0.96), (nnlib.load_digits, 0.97)]
)
def test_defaults_score_well_on_held_out_rows(load, least):
    data = load()
    assert cross_val_score(Classifier(random_state=0), data.inputs, data.labels, cv=FOLDS).mean() > least


def test_defaults_learn_a_chequerboard_from_many_rows():
    inputs = np.random.default_rng(0).uniform(-2, 2, (12_000, 2))
    labels = np.floor(inputs).sum(axis=1) % 2 == 0
    model = Classifier(random_state=0).fit(inputs[:10_000], labels[:10_000])
    assert model.epochs_ == 20
    assert model.score(inputs[10_000:], labels[10_000:]) > 0.85


def test_defaults_learn_xor_from_its_four_rows():
    rows = [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert Classifier(random_state=0).fit(rows, [0, 1, 1, 0]).predict_proba(rows)[[1, 2], 1].min() > 0.9


def test_a_small_table_gets_400_steps():
    assert Classifier().fit(IRIS.inputs[40:140], IRIS.labels[40:140]).epochs_ == 200


def test_is_the_courses_network_on_standardised_inputs():
    settings = {"batch_size": 10, "activation": "tanh", "weight_decay": 0.01}
    model = Classifier((5, 4), learning_rate=0.05, epochs=3, random_state=7, **settings)
    recipe = {"bias": True, "init": "glorot", "loss": "cross_entropy", "optimizer": "adam", "shuffle": True}
    network = nnlib.Network([4, 5, 4, 3], 0.05, 7, falling_rate=True, **recipe, **settings)
    scaled = nnlib.StandardScaler().fit(IRIS.inputs).transform(IRIS.inputs)
    network.train(scaled, nnlib.one_hot(IRIS.labels, IRIS.classes), epochs=3)
    assert np.allclose(
        model.fit(IRIS.inputs, IRIS.labels).predict_proba(IRIS.inputs), network.outputs(scaled)
    )


@pytest.mark.parametrize("make", [int, np.random.RandomState, np.random.default_rng])
def test_random_state_fixes_the_result(make):
    first, again, other = (
        quick(random_state=make(seed)).fit(IRIS.inputs, IRIS.labels).predict_proba(IRIS.inputs)
        for seed in (1, 1, 2)
    )
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("hidden_layers", (8, 0)),
        ("hidden_layers", "64"),
        ("hidden_layers", None),
        ("learning_rate", 0),
        ("epochs", 0),
        ("epochs", "many"),
        ("batch_size", 0.5),
        ("activation", "rellu"),
        ("weight_decay", -1),
        ("random_state", "seed"),
    ],
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        quick(**{name: value}).fit(IRIS.inputs, IRIS.labels)


def test_a_failed_fit_leaves_the_model_as_it_was():
    frame = pd.DataFrame(IRIS.inputs, columns=IRIS.feature_names)
    model = quick().fit(frame, IRIS.labels)
    before = model.predict_proba(frame)
    with pytest.raises(ValueError, match="diverged"):
        model.set_params(learning_rate=1e12).fit([[0, "a"], [1, "b"]], [0, 1])
    assert np.array_equal(model.predict_proba(frame), before)
    assert model.feature_names_in_.tolist() == IRIS.feature_names
    assert model.classes_.tolist() == IRIS.classes


def test_survives_pickle_and_a_read_only_memory_map(tmp_path):
    model = quick().fit(IRIS.inputs, IRIS.labels)
    joblib.dump(model, tmp_path / "model")
    for copy in pickle.loads(pickle.dumps(model, 4)), joblib.load(tmp_path / "model", mmap_mode="r"):
        assert np.array_equal(copy.predict_proba(IRIS.inputs), model.predict_proba(IRIS.inputs))


TRAINING = """
import numpy as np, pandas as pd, nnlib
from nnlib.classifier import Classifier
digits, penguins = nnlib.load_digits(), pd.read_csv(nnlib.data_path("penguins.csv"))
sets = (digits.inputs, digits.labels), (penguins.drop(columns="species"), penguins["species"])
found = np.concatenate([Classifier(random_state=0).fit(X, y).predict_proba(X) for X, y in sets], axis=None)
"""


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="imitates an older x86 processor")
def test_default_training_gives_the_same_answers_on_another_processor(tmp_path):
    older = os.environ | {"OPENBLAS_CORETYPE": "Nehalem", "NPY_DISABLE_CPU_FEATURES": "X86_V3"}
    script = TRAINING + "import sys; np.save(sys.argv[1], found)"
    root = Path(nnlib.__file__).parents[1]
    subprocess.run([sys.executable, "-c", script, tmp_path / "older.npy"], env=older, cwd=root, check=True)
    here = {}
    exec(TRAINING, here)
    assert np.abs(here["found"] - np.load(tmp_path / "older.npy")).max() < 1e-9
