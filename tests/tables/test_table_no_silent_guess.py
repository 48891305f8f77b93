"""Files on which a guess would give a wrong class or a flattering score."""

import numpy as np
import pandas as pd
import pytest

from nnlib.classifier import Classifier


@pytest.fixture
def trained(read, tmp_path):
    """A model of this file's last column, after it has been saved and loaded."""

    def trained(text, **options):
        table = read(text, -1, **options)
        Classifier(4, epochs=100, random_state=0).fit(table.features, table.labels).save(tmp_path / "model")
        return Classifier.load(tmp_path / "model")

    return trained


def lines(header, cells, labels=("small", "large")):
    return header + "\n" + "".join(f"{cell};{labels[row % len(labels)]}\n" for row, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("cells", "options", "new", "value"),
    [
        (["1,20", "2,40"], {}, 'id,x\n1,"1,250"\n', 1.25),
        (["1,20", "2,40"], {}, "id;x\n1;1.250\n", 1250),
        (["950", "1,200.5"], {}, "id;x\n1;1,250\n", 1250),
        (["1.20", "2.40"], {}, "y;x\n0,5;1,250\n", 1.25),  # this file plainly has the other mark
        (["1,20", "2,40"], {"decimal": ","}, "y,x\n0.5,1.125\n", 1.125),
        (["1,20", "2,40"], {}, "x\n1.125\n1.5\n", 1.125),
    ],
)
def test_a_number_with_two_readings_is_read_as_in_training(read, trained, cells, options, new, value):
    assert read(new, like=trained(lines("x;size", cells * 3), **options)).features["x"][0] == value


@pytest.mark.parametrize(
    ("then", "now"),
    [("{} kg", "1200 g"), ("{}%", "0.9"), ("{}", "7%"), ("{}", "3 g"), ("${}", "€3"), ("{}:30", "40")],
)
def test_another_unit_is_refused(read, trained, then, now):
    with pytest.raises(ValueError, match="'x' has .* here, but had .* in training. Convert"):
        read(f"x\n{now}\n", like=trained(lines("x;size", map(then.format, [1, 9] * 3))))


@pytest.mark.parametrize(("then", "now"), [("{} kg", "3kg"), ("{} kg", "3"), ("${}", "3"), ("{}", "$3")])
def test_a_unit_that_a_workbook_would_not_store_is_taken_as_read_with_a_note(read, trained, then, now):
    new = read(f"x\n{now}\n", like=trained(lines("x;size", map(then.format, [1, 9] * 3))))
    assert new.features["x"].tolist() == [3]
    assert "'x'" in new.notes[0]


@pytest.mark.parametrize(
    "labels", [["AA", "Aa", "aa"] * 4, ["AA"] * 30 + ["Aa", "aa"], ["Yes", "yes", "no"] * 4]
)
def test_labels_that_differ_in_case_alone_are_the_callers_to_settle(read, labels):
    text = lines("x;kind", [1.5] * len(labels), labels)
    with pytest.raises(ValueError, match="pass merge_spellings=False.* pass merge_spellings=True"):
        read(text, "kind")
    assert read(text, "kind", merge_spellings=False).labels.tolist() == labels
    merged = read(text, "kind", merge_spellings=True).labels
    assert len(set(merged)) == len(set(map(str.lower, labels)))


def test_a_stray_spelling_and_a_final_full_stop_are_merged(read):
    labels = ["male", "female", "female."] * 20 + ["Male"] * 2
    assert set(read(lines("x;kind", [1.5] * 62, labels), "kind").labels) == {"male", "female"}


def test_genotypes_among_the_features_stay_apart(read):
    assert read(lines("x;size", ["AA", "Aa", "aa"] * 4), "size").features["x"].nunique() == 3


@pytest.mark.parametrize("labels", [["EU", "AS"] * 20 + ["NA"], ["Europe", "Asia", "NA"] * 5])
def test_a_label_that_may_be_a_class_or_a_gap_is_the_callers_to_settle(read, labels):
    text = lines("x;kind", [1.5] * len(labels), labels)
    with pytest.raises(ValueError, match=r"a class, pass gaps=\['\?'\].* pass gaps=\['\?', 'NA'\]"):
        read(text, "kind")
    assert read(text, "kind", gaps=["?"]).labels.tolist() == labels
    assert read(text, "kind", gaps=["?", "NA"]).labels.tolist() == [x for x in labels if x != "NA"]


@pytest.mark.parametrize("classes", [["male", "female"], ["YES", "NO"], [0, 1]])
def test_a_few_na_among_other_labels_are_gaps(read, classes):
    assert len(read(lines("x;kind", [1.5] * 22, classes * 10 + ["NA"] * 2), "kind").labels) == 20


def test_wild_values_are_named_with_their_lines(read):
    (note,) = read(lines("x;size", [1.5, 2.5, 3.25] * 7 + [-9999] * 2), "size").notes[-1:]
    assert "'x' holds -9999 on lines 23 and 24, far from the rest (1.5 to 3.25)" in note


def test_a_column_that_is_mostly_errors_gets_a_note(read):
    table = read(lines("x;size", [1.5, 2.5] + ["#NAME?"] * 8), "size")
    assert "'x' has no value in 8 of 10 rows" in table.notes[-1]


def test_copies_share_a_group_unless_chance_explains_them(read):
    rows = [f"{row}.5;{row * 7 % 20}.25" for row in range(20)]
    assert read(lines("x;y;size", rows + rows[:8]), "size").groups.tolist() == [*range(20), *range(8)]
    few = [f"{'ab'[row % 2]};{'cde'[row % 3]}" for row in range(30)]
    assert read(lines("x;y;size", few), "size").groups.tolist() == list(range(30))


def test_test_rows_that_were_in_training_are_named(read):
    table = read(lines("x;y;size", ["1.5;red", "9.5;?", "2.5;blue", "8.5;red"]), "size")
    model = Classifier(random_state=0).fit(table.features, table.labels)
    new = read("y,x,size\nred,3.5,small\n,9.5,large\nred,1.50,small\n", "size", like=model)
    assert "the same features as 2 of 3 rows (lines 3 and 4)" in new.notes[-1]


@pytest.mark.parametrize("form", ["{}, {}", "{};{};", "{}|{}"])
def test_tick_boxes_become_a_column_each_in_training_and_in_new_rows(read, trained, form):
    bus = "Bus (city, night)"
    cells = [form.format(bus, "Train"), form.format("Train", "Car"), "", "Car"] * 3
    text = lines("How?;size", [f'"{cell}"' for cell in cells])
    features = read(text, "size").features
    assert list(features) == [f"How?: {bus}", "How?: Car", "How?: Train"]
    assert features[:4].to_numpy().tolist() == [[1, 0, 1], [0, 1, 1], [0, 0, 0], [0, 1, 0]]
    new = read('n,How?\n1,"car, Ferry"\n', like=(model := trained(text)))
    assert new.features.to_numpy().tolist() == [[0, 1, 0]]
    assert "no box 'Ferry'" in new.notes[-1]
    assert model.predict(new.features).tolist() == ["large"]


@pytest.mark.parametrize("cells", [["Yes, often", "Yes, seldom", "No"], ["Lund, Sweden", "Oslo, Norway"]])
def test_a_comma_inside_a_category_makes_no_tick_boxes(read, cells):
    assert read(lines("x;size", cells * 4), "size").features["x"].tolist() == cells * 4


def test_durations_become_seconds_but_a_logs_clock_is_left_out(read):
    cells = ["40:18", "1:02:03", "0:59,5", "?", "1 day, 0:00:01", "0 days 00:00:07"]
    table = read(lines("x;size", cells), "size")
    np.testing.assert_array_equal(table.features["x"], [2418, 3723, 59.5, np.nan, 86_401, 7])
    log = lines("at;x;size", [f"10:0{row}:00;1.5" for row in range(8)])
    assert list(read(log, "size").features) == ["x"]


@pytest.mark.parametrize("rows", [1, 6])
@pytest.mark.parametrize(
    ("label", "names"), [(-1, ["Q1", "Q2"]), ("Q3", ["Q1", "Q2"]), ("Club", ["Age", "Cook"])]
)
def test_a_surveys_third_header_row_is_not_data(read, label, names, rows):
    ids = ",".join(f'"{{""ImportId"":""QID{number}""}}"' for number in range(3))
    table = read(f"Q1,Q2,Q3\nAge,Cook,Club\n{ids}\n" + "31,Often,north\n25,Never,south\n" * rows, label)
    assert (list(table.features), table.labels.tolist()) == (names, ["north", "south"] * rows)


@pytest.mark.parametrize("label", ["kind", -1])
@pytest.mark.parametrize("top", ["1,2,3", ",1,2", "0,1,2"])
def test_column_numbers_over_the_header_are_not_data(read, top, label):
    table = read(f"{top}\nx,y,kind\n" + "1.5,7,1\n2.5,8,2\n" * 3, label)
    pd.testing.assert_frame_equal(table.features, pd.DataFrame({"x": [1.5, 2.5] * 3, "y": [7.0, 8] * 3}))


def test_a_surprise_below_the_first_rows_is_still_noticed(read):
    top = "x;y;size\n" + "1;2.5;a\n2;3.5;b\n" * 150
    assert read(top + "1,5;#N/A;a\n", "size").features.iloc[-1].fillna(-1).tolist() == [1.5, -1]
    with pytest.raises(ValueError, match="line 302: 'inf' is not a finite number"):
        read(top + "1;inf;a\n", "size")
