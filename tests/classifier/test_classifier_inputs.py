"""Tables and labels as people really have them."""

from contextlib import nullcontext

import numpy as np
import pandas as pd
import pytest

import nnlib
from nnlib.classifier import Classifier

# Most models here are trained too briefly to learn anything.
pytestmark = pytest.mark.filterwarnings("error", "ignore:training ended no better than guessing")

PENGUINS = pd.read_csv(nnlib.data_path("penguins.csv"))
SPECIES = PENGUINS.pop("species")


def fit(X, y):
    return Classifier(8, learning_rate=0.1, epochs=20, random_state=0).fit(X, y)


def column(values, dtype=None):
    return pd.DataFrame({"x": pd.Series(values, dtype=dtype)})


def alike(model, first, second):
    return np.array_equal(model.predict_proba(first), model.predict_proba(second))


@pytest.fixture(scope="module")
def model():
    return fit(PENGUINS, SPECIES)


def test_learns_from_gaps_and_text_and_leaves_the_table_alone():
    table = PENGUINS.copy()
    model = fit(table[::2], SPECIES[::2])
    assert model.score(table[1::2], SPECIES[1::2]) > 0.96
    assert [each.name for each in model.columns_ if each.kind == "category"] == ["island", "sex"]
    assert model.n_features_in_ == 7
    pd.testing.assert_frame_equal(table, PENGUINS)


@pytest.mark.parametrize(
    "convert",
    [
        pd.DataFrame.convert_dtypes,
        pd.DataFrame.to_numpy,
        lambda table: table.astype(object).where(table.notna(), None),
        lambda table: table.astype(object).where(table.notna(), pd.NA).to_numpy().tolist(),
        lambda table: table.astype({"island": "category", "sex": "category"}),
        lambda table: table.astype(object).where(table.notna(), "").to_numpy().astype(str),
        lambda table: table.to_numpy().astype(str),
        lambda table: table.to_dict("records"),
        lambda table: table.set_axis(table.index[::-1]),
    ],
    ids=["nullable", "array", "None", "lists", "category", "blanks", "strings", "dicts", "index"],
)
def test_every_form_of_a_table_gives_the_same_model(model, convert):
    table = convert(PENGUINS)
    assert np.array_equal(fit(table, SPECIES).predict_proba(table), model.predict_proba(PENGUINS))
    assert alike(model, table, PENGUINS)


def test_a_gap_is_filled_with_the_training_median():
    model = fit([[1], [2], [90], [None]], [0, 0, 1, 1])
    assert alike(model, [[np.nan], [50]], [[2], [50]])
    assert alike(model, np.ma.masked_equal([[-1], [50]], -1), [[2], [50]])
    assert not alike(model, [[np.nan]], [[31]])


def test_a_rows_answer_does_not_depend_on_its_company(model):
    assert np.allclose(model.predict_proba(PENGUINS[3:4]), model.predict_proba(PENGUINS)[3])


def test_columns_are_matched_by_name_and_extra_ones_ignored(model):
    shuffled = PENGUINS.iloc[:, ::-1].assign(seen=pd.Timestamp(2020, 1, 1), species=SPECIES)
    shuffled[0] = np.inf
    assert alike(model, shuffled, PENGUINS)


@pytest.mark.parametrize(
    "as_rows",
    [
        lambda table: [row for _, row in table.iterrows()],
        lambda table: list(table.itertuples()),
        lambda table: tuple(table.itertuples(index=False)),
        lambda table: list(table.to_records()),
        lambda table: table.to_records(),
    ],
    ids=["pandas rows", "with an index", "named tuples", "numpy records", "a record array"],
)
def test_rows_that_have_names_are_matched_by_name(model, as_rows):
    assert alike(model, as_rows(PENGUINS.iloc[:5, ::-1]), PENGUINS[:5])


def test_rows_with_and_without_names_cannot_be_mixed(model):
    with pytest.raises(ValueError, match="some rows of X have column names"):
        model.predict([PENGUINS.iloc[0], PENGUINS.iloc[1].tolist()])


def test_missing_columns_are_named(model):
    with pytest.raises(ValueError, match="lacks 'island', 'year'"):
        model.predict(PENGUINS.drop(columns=["island", "year"]))
    with pytest.raises(ValueError, match="has 2 features.*expecting 7.*'island'"):
        model.predict([[1, 2]])


def test_a_repeated_column_name_is_refused(model):
    twice = pd.concat([PENGUINS, PENGUINS["year"]], axis=1)
    for attempt in lambda: fit(twice, SPECIES), lambda: model.predict(twice):
        with pytest.raises(ValueError, match="more than one column called 'year'"):
            attempt()


def test_fitting_again_on_an_array_forgets_the_names():
    assert not hasattr(fit(column([0, 1]), [0, 1]).fit([[0], [1]], [0, 1]), "feature_names_in_")


@pytest.mark.parametrize(
    ("trained", "given"),
    [
        (["Straße", "Café"], [" STRASSE ", "cafe\u0301"]),
        (["2", "more"], [2, "More"]),
        (["2", "4"], [2.0, 4.0]),
        ([2, "more"], ["2.0", "more"]),
        (pd.Categorical([2, 4.5]), ["2", " 4.5"]),
        ([True, False], ["TRUE", "false"]),
        (pd.array([True, False], dtype="boolean"), [1, 0]),
        (pd.cut([1, 9], [0, 5, 10]), ["(0, 5]", "(5, 10]"]),
        (["1.1", "1.10"], ["1.1", "1.10"]),
    ],
)
def test_a_category_matches_however_it_is_written(trained, given):
    model = fit(column(trained), ["first", "second"])
    assert model.columns_[0].kind == "category"
    assert model.predict(column(given)).tolist() == ["first", "second"]
    assert alike(model, column(given), column(trained))


@pytest.mark.parametrize("words", [["AA", "Aa", "aa"], ["no", "no.", "no "], ["1", "1.0", "true"]])
def test_spellings_that_reach_training_distinct_stay_distinct(words):
    model = fit(column(words), [0, 1, 2])
    assert model.predict(column(words)).tolist() == [0, 1, 2]


def test_a_value_with_two_loose_matches_takes_neither():
    model = fit(column(["Oak", "OAK", "elm"]), [0, 1, 2])
    assert alike(model, column(["Elm."]), column(["elm"]))
    with pytest.warns(match="'oak' in 'x' was not seen in training"):
        assert alike(model, column(["oak"]), column([None]))


def test_a_likely_misspelling_gets_a_warning(model):
    with pytest.warns(match="'Bisceo' in 'island' .* If it means 'Biscoe'"):
        model.predict(PENGUINS.assign(island="Bisceo"))


def test_an_unseen_category_counts_as_a_gap(model):
    assert alike(model, PENGUINS.assign(island="Anvers"), PENGUINS.assign(island=np.nan))
    assert not alike(model, PENGUINS.assign(island="Anvers"), PENGUINS.assign(island="Biscoe"))


@pytest.mark.parametrize(("then", "now"), [(np.nan, 4000), (np.nan, "a remark"), (None, 3), (0.1, 1e9)])
def test_an_empty_or_constant_column_has_no_say(then, now):
    model = fit(PENGUINS.assign(spare=then), SPECIES)
    assert alike(model, PENGUINS.assign(spare=now), PENGUINS.assign(spare=then))


def test_nothing_but_gaps_gives_the_commonest_class():
    assert fit([[None]] * 4, list("abbb")).predict([[1]]).tolist() == ["b"]


@pytest.mark.parametrize("distinct", [100, 101, 5000])
def test_a_text_column_keeps_only_its_100_commonest_values(distinct):
    values = [f"name {number}" for number in range(distinct - 1)] + ["often"] * 1000
    model = Classifier(4, epochs=3, random_state=0)
    with (
        pytest.warns(match=f"the other {distinct - 100:,} count as gaps") if distinct > 100 else nullcontext()
    ):
        model.fit(column(values), [value == "often" for value in values])
    assert model.network_.layer_structure[0] == 100
    assert model.predict_proba(column(["often", "unseen"]))[:, 1].argmax() == 0


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("heavy", r"'body_mass_g' is a column of numbers, but row 5 .* holds 'heavy'"),
        ("3_5", "holds '3_5'"),
        (np.inf, "'body_mass_g' holds inf in row 5"),
        (10**400, "too large"),
        ([1, 2], r"'body_mass_g' holds \[1, 2\]"),
        (pd.Timestamp(2020, 1, 1), "a date into its year"),
    ],
    ids=["word", "underscore", "infinity", "huge", "list", "date"],
)
def test_a_bad_cell_among_measurements_is_named(model, cell, message):
    table = PENGUINS.astype({"body_mass_g": object})
    table.at[5, "body_mass_g"] = cell
    for attempt in lambda: fit(table, SPECIES), lambda: model.predict(table):
        with pytest.raises(ValueError, match=message):
            attempt()


def test_numbers_written_as_text_are_read_at_prediction(model):
    assert alike(model, PENGUINS.astype({"year": str}), PENGUINS)


@pytest.mark.parametrize("values", [[f"{n}.5" for n in range(20)], ["?", *map(str, range(19))]])
def test_measurements_stored_as_text_get_a_warning(values):
    with pytest.warns(UserWarning, match="'x' looks like measurements stored as text"):
        fit(column(values), [0, 1] * 10)
    assert fit(column(values, "category"), [0, 1] * 10).columns_[0].kind == "category"


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([[1, 2], [3]], [0, 1], "differ in length"),
        ([1, 2], [0, 1], "Reshape your data"),
        (pd.Series([1, 2]), [0, 1], "Reshape your data"),
        ("mine.csv", [0, 1], "read_table"),
        (column([]), [], "at least one row"),
        (column(pd.to_datetime(["2020-01-01", "2021-01-01"])), [0, 1], "a date into its year"),
        ([[1], [2]], [0, 1, 1], "X has 2 rows but y has 3"),
        ([[1], [2]], None, "label="),
        ([[1], [2]], ["a", "a"], "only one class, 'a'"),
        ([[1], [2]], ["a", np.nan], "row 1 of y has no label"),
        ([[1], [2]], pd.array([1, None]), "row 1 of y has no label"),
        ([[1], [2]], ["a", 1], "mix text and numbers"),
        ([[1], [2]], [["a"], ["a", "b"]], "only one label"),
        ([[1], [2]], [0.5, 1.5], "continuous"),
        ([[1], [2]], [[0, 1], [1, 0]], "one-hot"),
        (np.zeros((1001, 1)), np.arange(1001), "limit is 1,000 classes"),
    ],
)
def test_a_mistake_is_explained(X, y, message):
    with pytest.raises(ValueError, match=message):
        fit(X, y)


def test_classes_of_one_row_are_learned():
    rows, labels = np.eye(30), np.arange(30)
    assert Classifier(random_state=0).fit(rows, labels).score(rows, labels) == 1


def test_score_weighs_rows_and_refuses_labels_of_another_kind():
    model = fit([[0], [1]], [0, 1])
    assert model.score([[0], [1]], [0, 0], sample_weight=[3, 1]) == 0.75
    with pytest.raises(ValueError, match="mix text and numbers"):
        model.score([[0], [1]], ["0", "1"])
