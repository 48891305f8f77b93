"""The choice of weight decay, class weights, and the warning when nothing was learned."""

import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.inspection import permutation_importance

import nnlib
from nnlib.classifier import Classifier

pytestmark = pytest.mark.filterwarnings("error")

IRIS = nnlib.load_iris()


def noisy(rows, seed, threshold=0):
    """Twenty features, of which one says something about the label."""
    rng = np.random.default_rng(seed)
    inputs = rng.standard_normal((rows, 20))
    return inputs, (inputs[:, 0] + rng.standard_normal(rows) > threshold).astype(int)


def test_a_noisy_table_gets_more_decay_and_scores_better_for_it():
    chosen = Classifier(random_state=0).fit(*noisy(600, 0))
    least = Classifier(weight_decay=1 / 600, random_state=0).fit(*noisy(600, 0))
    assert chosen.weight_decay_ == pytest.approx(16 / 600)
    assert chosen.score(*noisy(5000, 1)) > least.score(*noisy(5000, 1)) + 0.03


def test_a_clean_table_gets_the_least_decay():
    assert Classifier(random_state=0).fit(IRIS.inputs, IRIS.labels).weight_decay_ == 1 / 150


def test_the_chosen_decay_is_used_on_all_the_rows():
    chosen = Classifier(random_state=0).fit(*noisy(200, 0))
    given = Classifier(weight_decay=chosen.weight_decay_, random_state=0).fit(*noisy(200, 0))
    assert np.array_equal(chosen.network_.weights[0], given.network_.weights[0])


def test_class_weights_find_more_of_a_rare_class():
    inputs, labels = noisy(3000, 1, threshold=2)
    recalls = [
        Classifier(class_weight=weights, random_state=0)
        .fit(*noisy(1000, 0, threshold=2))
        .predict(inputs[labels == 1])
        .mean()
        for weights in (None, {1: 3}, "balanced")
    ]
    assert recalls == sorted(recalls)
    assert recalls[2] > recalls[0] + 0.2


@pytest.mark.parametrize(("weights", "share"), [(None, 0.25), ("balanced", 0.5), ({"b": 9, "a": 1}, 0.75)])
def test_with_nothing_to_go_on_the_probabilities_are_the_weighted_shares(weights, share):
    with pytest.warns(ConvergenceWarning, match="features may say little"):
        model = Classifier(class_weight=weights, random_state=0).fit([[1]] * 4, list("aaab"))
    assert model.predict_proba([[1]])[0, 1] == pytest.approx(share, abs=0.01)


@pytest.mark.parametrize("weights", ["even", {"c": 2}, {"a": -1}, {"a": 0, "b": 0}, [1, 2]])
def test_bad_class_weights_are_named(weights):
    with pytest.raises(ValueError, match="class_weight"):
        Classifier(class_weight=weights).fit([[0], [1]], ["a", "b"])


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"learning_rate": 100, "hidden_layers": (4, 4)}, "too high"),
        ({"weight_decay": 5}, "decay is probably too strong"),
    ],
)
def test_training_that_learns_nothing_warns_with_the_likely_cause(settings, cause):
    with pytest.warns(ConvergenceWarning, match=f"no better than guessing.*{cause}"):
        Classifier(random_state=0, **settings).fit(IRIS.inputs, IRIS.labels)


def test_too_little_training_is_named_as_the_cause():
    inputs, labels = noisy(600, 0, threshold=1)
    with pytest.warns(ConvergenceWarning, match="too few or too small steps"):
        Classifier(learning_rate=1e-6, epochs=1, random_state=0).fit(inputs, labels)


def test_a_model_that_never_names_a_rare_class_but_ranks_it_gets_no_warning():
    inputs, labels = [[0]] * 100 + [[1]] * 100, [0] * 170 + [1] * 30
    assert not Classifier(random_state=0).fit(inputs, labels).predict(inputs).any()


def test_scikit_learn_can_shuffle_its_columns():
    model = Classifier(random_state=0).fit(*noisy(300, 0))
    found = permutation_importance(model, *noisy(300, 1), n_repeats=1, random_state=0)
    assert found.importances_mean.argmax() == 0


def test_only_the_ratios_of_class_weights_matter():
    small, large = (
        Classifier(class_weight=weights, epochs=5, random_state=0).fit(*noisy(100, 0)).network_.weights[0]
        for weights in ({0: 1, 1: 2}, {0: 100, 1: 200})
    )
    np.testing.assert_allclose(small, large, atol=1e-9)
