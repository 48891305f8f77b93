"""New rows read with like= reach a real Classifier as its training rows did."""

import numpy as np
import pandas as pd
import pytest

from nnlib.classifier import Classifier
from nnlib.tables import Column, read_table

HEADER = "id,length,doors,colour,kind\n"
ROWS = [
    f"{row + 1},{row % 7 + 0.5},{('2', '4', 'more')[row % 3]},{('red', 'blue')[row % 2]},{'abb'[row % 3]}\n"
    for row in range(30)
]
NEW = pd.DataFrame({"length": [1.5, 2.5], "doors": ["2", "4"], "colour": ["red", "blue"]})


@pytest.fixture(scope="module")
def fit(tmp_path_factory):
    def fit(text, label, as_array=False):
        path = tmp_path_factory.mktemp("training") / "train.csv"
        path.write_text(text, encoding="utf-8")
        table = read_table(path, label)
        features = table.features.to_numpy() if as_array else table.features
        return Classifier(random_state=0).fit(features, table.labels)

    return fit


@pytest.fixture(scope="module")
def model(fit):
    return fit(HEADER + "".join(ROWS), "kind")


@pytest.fixture(scope="module")
def headerless(fit):
    return fit("".join(ROWS), 4)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("length,doors,colour\n1.5,2,red\n2.5,4,blue\n", {}),
        ("1.5,2,red\n2.5,4,blue\n", {}),
        ("Colour, LENGTH ,doors\nred,1.5,2\nblue,2.5,4\n", {}),
        ("owner,length,doors,colour,seen\nann,1.5,2,red,2024-01-01\nbo,2.5,4,blue,\n", {}),
        (HEADER + "31,1.5,2,red,a\n32,2.5,4,blue,\n", {}),
        ("length;doors;colour\n1,5;2;red\n2,5;4;blue\n", {}),
        ("1,5;2;red\n2,5;4;blue\n", {}),
        ("New cars\n\nlength\tdoors\tcolour\n1.5\t2\tred\n2.5\t4\tblue\n", {}),
        ("31,1.5,2,red,a\n32,2.5,4,blue,b\n", {"ignore": [0, 4]}),
    ],
)
def test_new_rows_get_the_training_columns_and_types(read, model, text, options):
    features = read(text, like=model, **options).features
    pd.testing.assert_frame_equal(features, NEW)
    assert model.predict(features).tolist() == ["a", "b"]


@pytest.mark.parametrize("text", ["1.5,2,red", "1,5;2;RED\r\n", "1.5 2 red", "1.5\t2\tred", "1.5,2,red,\n"])
def test_one_row_with_no_header(read, model, text):
    table = read(text, like=model)
    np.testing.assert_array_equal(model.predict_proba(table.features), model.predict_proba(NEW[:1]))
    assert "in the model's order" in " ".join(table.notes)


@pytest.mark.parametrize(("text", "gaps"), [(",2,red", [0]), ("1.5,2,", [2]), ("?,more,NA", [0, 2])])
def test_one_row_with_gaps(read, model, text, gaps):
    features = read(text, like=model).features
    assert np.flatnonzero(features.isna()).tolist() == gaps
    assert model.predict(features).shape == (1,)


def test_no_fresh_guesses_are_made(read, model):
    text = "length,doors,colour\n" + "".join(f"{row},2,shade {row}\n" for row in range(12))
    assert read(text, like=model).features["length"].tolist() == list(range(12))
    text = "colour,length,doors\nred,1.5,2\naverage,2.5,4\n"
    assert read(text, like=model).features["colour"].tolist() == ["red", "average"]


def test_labels_can_be_read_too(read, model):
    table = read(HEADER + "".join(ROWS[:3]), "kind", like=model)
    assert model.score(table.features, table.labels) == 1
    assert table.notes[0] == "Left out 'id', which the model does not use."


def test_a_loaded_model_serves_as_well(read, model, tmp_path):
    model.save(tmp_path / "model.npz")
    features = read("1.5,2,red\n2.5,4,blue\n", like=Classifier.load(tmp_path / "model.npz")).features
    pd.testing.assert_frame_equal(features, NEW)


@pytest.mark.parametrize(
    "text",
    [
        "1.5,2,red\n2.5,4,blue\n",
        "31,1.5,2,red,a\n32,2.5,4,blue,b\n",
        "length,doors,colour\n1.5,2,red\n2.5,4,blue\n",
    ],
)
def test_model_trained_on_a_headerless_file(read, headerless, text):
    features = read(text, like=headerless).features
    pd.testing.assert_frame_equal(features, NEW.set_axis(["column 1", "column 2", "column 3"], axis=1))
    assert headerless.predict(features).tolist() == ["a", "b"]


def test_headerless_training_file_with_its_label_first(read, fit):
    model = fit("1,0.5,900\n1,1.5,800\n2,8.5,100\n2,9.5,200\n" * 5, 0)
    for text in ("0.5,900", "1,0.5,900"):
        assert read(text, like=model).features.to_dict("list") == {"column 1": [0.5], "column 2": [900]}


def test_unnamed_row_numbers_do_not_pass_for_column_0(read, fit):
    model = fit("0.5,9,a\n1.5,8,a\n8.5,1,b\n9.5,2,b\n" * 5, 2)
    features = read(",column 0,column 1\n17,0.5,9\n", like=model).features
    assert features.to_dict("list") == {"column 0": [0.5], "column 1": [9]}


def test_model_of_words_alone(read, fit):
    model = fit("".join(row.split(",", 2)[2] for row in ROWS), 2)
    for text in ("more,red", "more,red,b\nmore,blue,b\n"):
        assert read(text, like=model).features.iloc[0].tolist() == ["more", "red"]
    with pytest.raises(ValueError, match=r"ignore=\[2\]"):  # the spare cell could be first or last
        read("more,red,b", like=model)


@pytest.mark.parametrize("text", ["0.5,9", "x,y\n0.5,9\n", "0,5;9", "0.5,9,a"])
def test_model_fitted_on_an_array(read, fit, text):
    model = fit("0.5,9,a\n1.5,8,a\n8.5,1,b\n9.5,2,b\n" * 5, 2, as_array=True)
    features = read(text, like=model).features
    assert features.to_numpy().tolist() == [[0.5, 9]]
    assert model.predict(features).tolist() == ["a"]


def test_model_of_one_feature(read, fit):
    model = fit("x,kind\n" + "0.5,a\n9.5,b\n" * 5, "kind")
    for text in ("1.5", "x\n1,5\n", "1.5,a"):
        assert read(text, like=model).features.to_dict("list") == {"x": [1.5]}
    with pytest.raises(ValueError, match="decimal=','"):
        read("1,5", like=model)
    assert read("1,5", like=model, decimal=",").features.to_dict("list") == {"x": [1.5]}


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("length,colour\n1.5,red\n", {}, "the model needs 'doors'"),
        ("1.5,2\n", {}, "the model takes 3 columns .* but this file offers 2"),
        ("31,1.5,2,red\n", {}, "this file offers 4.* ignore="),
        ("length,doors,colour\nlong,2,red\n", {}, "line 2: 'long' is not a finite number"),
        (HEADER + "31,1.5,2,red,a\n32,2.5,4,blue,\n", {"label": "kind"}, "no label on line 3"),
    ],
)
def test_rows_that_do_not_fit_the_model_are_refused(read, model, text, options, words):
    with pytest.raises(ValueError, match=words):
        read(text, like=model, **options)


def test_spellings_kept_apart_by_the_reader_stay_apart_in_the_model(read):
    text = "gene,kind\n" + "AA,tall\nAa,middling\naa,short\n" * 4
    table = read(text, "kind", merge_spellings=False)
    model = Classifier(random_state=0).fit(table.features, table.labels)
    assert model.columns_ == table.columns == [Column("gene", "category", ("AA", "Aa", "aa"))]
    new = read(text, like=model, ignore="kind")
    assert (model.score(new.features, table.labels), new.notes) == (1, [])


def test_new_spellings_of_categories_and_labels_take_their_loose_match(read, model):
    new = read("length,doors,colour,kind\n1.5,2,Red.,A.\n2.5,4,BLUE,b\n", "kind", like=model)
    pd.testing.assert_frame_equal(new.features, NEW)
    assert new.labels.tolist() == ["a", "b"]
    assert "In 'colour', took 'Red.' and 'BLUE' for 'red' and 'blue'." in new.notes


def test_an_unknown_category_is_named_with_its_line_and_what_it_may_mean(read, model):
    new = read("length,doors,colour\n1.5,2,red\n2.5,4,bleue\n", like=model)
    assert new.notes == [
        "The model has no category 'bleue' in 'colour', so it will see a gap on line 3. "
        "Does 'bleue' mean 'blue'?"
    ]


def test_a_saved_model_remembers_how_its_table_was_read(read, tmp_path):
    text = "region;x;y;kind\n" + "NA;-999;1,200;x\nEU;2;3,400;\nnull;3;1,200;x\n" * 2
    table = read(text, "kind", gaps=[-999], decimal=".", blank_label="no")
    Classifier(random_state=0).fit(table.features.iloc[:5], table.labels[:5]).save(tmp_path / "model.npz")
    new = read(text, "kind", like=Classifier.load(tmp_path / "model.npz"))
    pd.testing.assert_frame_equal(new.features, table.features)
    assert new.features.iloc[0].fillna("gap").tolist() == ["NA", "gap", 1200]
    assert new.labels.tolist() == ["x", "no", "x"] * 2


def test_a_category_that_the_model_knows_is_never_a_gap(read):
    model = Classifier(random_state=0).fit(pd.DataFrame({"region": ["NA", "EU"]}), [0, 1])
    assert read("region\nNA\nN/A\n", like=model).features["region"].isna().tolist() == [False, True]


def test_a_first_row_unlike_the_rest_is_data_if_the_model_knows_its_words(read, fit):
    model = fit("p,q,kind\n" + "Yes,Yes,a\nNo,No,b\n" * 3, "kind")
    assert len(read("p,q\nYes,Yes\n" + "No,No\n" * 5, like=model).features) == 6


def test_a_model_trained_on_booleans_is_scored_on_a_file_of_true_and_false(read):
    model = Classifier(random_state=0).fit(pd.DataFrame({"x": [1.5, 9.5]}), [True, False])
    new = read("x,kind\n1.5,TRUE\n9.5,FALSE\n9.5,True\n1.5,true\n", "kind", like=model)
    assert model.score(new.features, new.labels) == 0.75


def test_new_rows_never_turn_measurements_into_categories(read, fit):
    model = fit("x,kind\n" + "0.5,a\n9.5,b\n" * 5, "kind")
    assert read(f"x\n{10**18}\n{10**18 + 1}\n", like=model).features["x"].tolist() == [1e18, 1e18]
    with pytest.raises(ValueError, match="line 4: 'more' is not a finite number"):
        read("x\n2\n4\nmore\n", like=model)
