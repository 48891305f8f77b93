"""Saving and loading."""

import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError

import nnlib
from nnlib.classifier import Classifier
from nnlib.tables import read_table

# Most models here are trained too briefly to learn anything.
pytestmark = pytest.mark.filterwarnings("error", "ignore:training ended no better", "ignore:.*was not seen")

# Never remake the version_* files: they stand for those that learners have already saved.
HERE = Path(__file__).parent
VERSION_1 = HERE / "version_1.npz"

TABLE = pd.DataFrame(
    {"größe": [1, 2, None, 9], "colour": ["红", None, "blue", "blue"], "same": 1, "no": None}
)


def fit(X=TABLE, y=("a", "a", "b", "b"), **settings):
    return Classifier(**{"hidden_layers": (4,), "epochs": 5, "random_state": 0} | settings).fit(X, y)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.npz"


def reloaded(model, path):
    model.save(path)
    return Classifier.load(path)


@pytest.mark.parametrize("name", ["version_1", "version_1_spellings", "version_1_array", "version_2"])
def test_an_older_file_gives_its_answers_even_when_saved_again(name, path):
    model, kept = Classifier.load(HERE / f"{name}.npz"), json.loads((HERE / f"{name}.json").read_bytes())
    for each in model, reloaded(model, path):
        assert each.predict(kept["rows"]).tolist() == kept["predictions"]
        assert np.allclose(each.predict_proba(kept["rows"]), kept["probabilities"], rtol=0, atol=1e-10)


@pytest.mark.parametrize("name", ["version_1_spellings", "version_2"])
def test_an_older_model_has_new_files_read_as_they_were_and_says_what_it_lacks(name, tmp_path):
    model, kept = Classifier.load(HERE / f"{name}.npz"), json.loads((HERE / f"{name}.json").read_bytes())
    (tmp_path / "new.csv").write_text(kept["file"])
    new = read_table(tmp_path / "new.csv", like=model)
    assert "saved without units or ranges" in " ".join(new.notes)
    found = model.predict_proba(new.features)
    assert np.allclose(found, kept["file_probabilities"], rtol=0, atol=1e-10)


@pytest.mark.parametrize(
    "labels",
    [
        ["é", "é", "鳥", "鳥"],
        np.array(["1", "1", "02", "02"]),
        pd.Categorical(["a", "a", "b", "b"]),
        [3, 3, 2**60 + 1, -1],
        np.array([1, 1, 2, 2], dtype=np.uint8),
        [1.0, 1.0, 2.0, 2.0],
        pd.array([True, True, False, False]),
    ],
)
def test_predictions_and_label_types_come_back_identical(path, labels):
    model = fit(y=labels)
    loaded = reloaded(model, path)
    assert np.array_equal(loaded.predict_proba(TABLE), model.predict_proba(TABLE))
    assert loaded.predict(TABLE).dtype == model.predict(TABLE).dtype
    assert repr(loaded.classes_.tolist()) == repr(sorted(set(np.asarray(labels).tolist())))


@pytest.mark.parametrize("X", [TABLE, TABLE[["colour"]], TABLE[["no"]], np.eye(4)])
def test_what_is_known_of_the_columns_comes_back(path, X):
    model = fit(X)
    loaded = reloaded(model, path)
    assert vars(loaded).keys() == vars(model).keys()
    for name in "ranges_", "n_features_in_", "feature_names_in_", "epochs_", "weight_decay_", "columns_":
        assert np.array_equal(getattr(loaded, name, None), getattr(model, name, None))
    assert np.array_equal(loaded.predict_proba(X), model.predict_proba(X))


@pytest.mark.parametrize("hidden_layers", [(), (3, 2), [3], 3, np.int64(3)])
def test_settings_come_back(path, hidden_layers):
    model = fit(hidden_layers=hidden_layers, activation="tanh", batch_size=np.int32(2), weight_decay=0.1)
    assert reloaded(model, path).get_params() == model.get_params()


def test_class_weights_come_back_with_keys_of_their_own_type(path):
    model = fit(y=[0, 0, 7, 7], class_weight={np.int64(7): 3})
    assert reloaded(model, path).class_weight == {7: 3}


def test_a_setting_changed_after_fitting_does_not_change_the_saved_network(path):
    model = fit().set_params(activation="sigmoid", hidden_layers=(9, 9), random_state=np.random.default_rng())
    loaded = reloaded(model, path)
    assert np.array_equal(loaded.predict_proba(TABLE), model.predict_proba(TABLE))
    assert (loaded.activation, loaded.random_state) == ("sigmoid", None)


def test_a_loaded_model_guides_read_table(path):
    penguins = nnlib.data_path("penguins.csv")
    table = read_table(penguins, label="species")
    model = fit(table.features, table.labels)
    loaded = reloaded(model, path)
    new = read_table(penguins, like=loaded).features
    assert np.array_equal(loaded.predict_proba(new), model.predict_proba(table.features))


def test_the_path_is_used_as_given_and_an_older_model_is_replaced(tmp_path):
    fit().save(str(tmp_path / "mön model"))
    assert reloaded(fit(y=[0, 0, 1, 1]), tmp_path / "mön model").classes_.tolist() == [0, 1]
    assert os.listdir(tmp_path) == ["mön model"]


def test_a_file_that_is_no_model_is_not_replaced(path):
    np.savez(path, my_data=[1, 2])
    before = path.read_bytes()
    with pytest.raises(ValueError, match="is not a saved model"):
        fit().save(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("step", ["fsync", "replace"])
@pytest.mark.parametrize("error", [OSError, KeyboardInterrupt])
def test_a_failed_save_leaves_the_old_file_whole_and_no_litter(path, monkeypatch, step, error):
    def fail(*_):
        raise error

    path.write_bytes(VERSION_1.read_bytes())
    model = fit()
    with monkeypatch.context() as patch, pytest.raises(error):
        patch.setattr(os, step, fail)
        model.save(path)
    assert path.read_bytes() == VERSION_1.read_bytes()
    assert list(path.parent.iterdir()) == [path]


def test_what_cannot_be_saved_is_explained(path):
    with pytest.raises(NotFittedError):
        Classifier().save(path)
    with pytest.raises(ValueError, match="holds no code"):
        fit(activation=nnlib.Activation(np.sin, np.cos)).save(path)
    with pytest.raises(ValueError, match="there is no folder"):
        fit().save(path / "model.npz")
    assert not list(path.parent.iterdir())


def test_a_cut_off_file_is_refused_and_can_be_saved_over(path):
    whole = VERSION_1.read_bytes()
    for length in [0, 1, 2, 3, len(whole) - 1, *range(4, len(whole), 197)]:
        path.write_bytes(whole[:length])
        with pytest.raises(ValueError, match="cut off"):
            Classifier.load(path)
    assert reloaded(fit(), path).n_features_in_ == 4


def test_a_changed_byte_in_the_weights_is_noticed(path):
    weights = Classifier.load(VERSION_1).network_.weights[0].tobytes()
    path.write_bytes(VERSION_1.read_bytes().replace(weights, bytes([weights[0] ^ 1]) + weights[1:]))
    with pytest.raises(ValueError, match="damaged"):
        Classifier.load(path)


@pytest.mark.parametrize(
    "write",
    [
        lambda file: file.write(b"a,b\n1,2\n"),
        lambda file: np.save(file, [1, 2]),
        lambda file: np.savez(file, weights=[1, 2]),
        lambda file: np.savez(file, nnlib_classifier="one"),
    ],
)
def test_a_foreign_file_is_refused(path, write):
    with path.open("wb") as file:
        write(file)
    with pytest.raises(ValueError, match="is not a model file"):
        Classifier.load(path)


def altered(path, name, value):
    """Write the version-1 file with an array or an entry of its description changed or (None) left out."""
    with np.load(VERSION_1) as archive:
        arrays = dict(archive)
    description = json.loads(arrays["description"].tobytes())
    part = arrays if name in arrays else description
    del part[name]
    if value is not None:
        part[name] = value
    if part is description:
        arrays["description"] = np.frombuffer(json.dumps(description).encode(), np.uint8)
    np.savez(path, **arrays)
    return path


def test_a_newer_file_is_refused(path):
    with pytest.raises(ValueError, match="format version 4, from a newer nnlib"):
        Classifier.load(altered(path, "nnlib_classifier", 4))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[(name, None) for name in ("description", "fill", "weights_1", "classes", "training")],
        ("description", np.zeros(3, np.uint8)),
        ("fill", np.array([{"needs": "pickle"}])),
        ("fill", np.zeros(1)),
        ("offset", np.full(5, np.nan)),
        ("spread", np.zeros(5)),
        ("is_text", np.zeros(7, bool)),
        ("weights_0", np.zeros((3, 8))),
        ("biases_1", np.full(3, np.nan)),
        ("layers", 1),
        ("classes", ["a", "b"]),
        ("classes", ["a", "a", "b"]),
        ("class_type", "<U1"),
        ("feature_names", ["one"]),
        ("categories", [["a"], ["b"]]),
        ("parameters", {"colour": "red"}),
        ("training", {}),
    ],
)
def test_an_inconsistent_file_is_refused(path, name, value):
    with pytest.raises(ValueError, match="damaged model file"):
        Classifier.load(altered(path, name, value))
