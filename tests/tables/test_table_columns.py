"""What each column is taken to hold, and which columns are left out."""

import numpy as np
import pytest


def with_column(cells, name="x", separator=";"):
    """A file whose first column holds these cells."""
    rows = [[name, "size", "kind"]]
    rows += [[str(cell), f"{row % 4}.5", "ab"[row % 2]] for row, cell in enumerate(cells)]
    return "".join(separator.join(row) + "\n" for row in rows)


def with_labels(labels):
    return "size;kind\n" + "".join(f"{row % 4}.5;{label}\n" for row, label in enumerate(labels))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,200.5", "1,000,000", "7"], [1200.5, 1e6, 7]),
        (["1.200,5", "1.000.000", "7"], [1200.5, 1e6, 7]),
        (["1\xa0200,5", "12'000", "7"], [1200.5, 12_000, 7]),
        (["1,20,000", "950", "7"], [120_000, 950, 7]),
        (["−3.5", "+2", "１２"], [-3.5, 2, 12]),
    ],
)
def test_numbers_with_one_reading_need_no_note(read, cells, values):
    table = read(with_column(cells), "kind")
    assert table.features["x"].tolist() == values
    assert table.notes == []


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["5%", "7.5 %", "12%"], [5, 7.5, 12]),
        (["$1,200.50", "-$4", "30"], [1200.5, -4, 30]),
        (["1.200,50 €", "4 €", "30 €"], [1200.5, 4, 30]),
        (["R$ 30", "R$ 4", "R$ 5,50"], [30, 4, 5.5]),
        (["3 kg", "4.5 kg", "3 kg"], [3, 4.5, 3]),
        (["(1.5)", "2.5", "4-"], [-1.5, 2.5, -4]),
    ],
)
def test_units_and_accountants_signs_are_read_with_a_note(read, cells, values):
    table = read(with_column(cells), "kind")
    assert table.features["x"].tolist() == values
    assert f"read {cells[0]!r} as the number {values[0]}" in table.notes[0]


@pytest.mark.parametrize(
    ("text", "taken", "decimal", "other"),
    [
        ('x,kind\n"1,200",a\n950,b\n', 1200, ",", 1.2),
        ("x,kind\n1.200,a\n950,b\n", 1.2, ",", 1200),
        ("x;kind\n1,200;a\n3,125;b\n", 1.2, ".", 1200),
        ("x;kind\n1.200;a\n950;b\n", 1200, ".", 1.2),
        ("x;kind\n1.200;a\n3.125;b\n", 1.2, ",", 1200),
        ("x;y;kind\n1.200;0,5;a\n3.125;2,5;b\n", 1200, ".", 1.2),
    ],
)
def test_number_with_two_readings_says_which_and_how_to_choose(read, text, taken, decimal, other):
    table = read(text, "kind")
    assert table.features["x"][0] == taken
    assert f"as {taken}," in table.notes[0]
    assert f"If it means {other}, pass decimal={decimal!r}" in table.notes[0]
    chosen = read(text, "kind", decimal=decimal)
    assert (chosen.features["x"][0], chosen.notes) == (other, [])


@pytest.mark.parametrize("gap", ["", "?", "NA", "N/A", "n/a", "NaN", "#DIV/0!", "#ERROR!"])
def test_gaps_become_nan(read, gap):
    np.testing.assert_array_equal(read(with_column([gap, 2.5, 4]), "kind").features["x"], [np.nan, 2.5, 4])
    words = read(with_column(["red", gap, "red"]), "kind").features["x"]
    assert words.isna().tolist() == [False, True, False]


def test_gaps_argument_names_other_markers(read):
    column = read(with_column([1.5, -999, "-", "?"]), "kind", gaps=[-999, "-"]).features["x"]
    np.testing.assert_array_equal(column, [1.5, np.nan, np.nan, np.nan])


def test_class_named_none_stays_a_class(read):
    assert read(with_labels(["None", "mild", "Na"]), "kind").labels.tolist() == ["None", "mild", "Na"]


def test_spellings_merge_into_the_commonest(read):
    text = with_labels([" CAT", "cat ", "cat", "Dog"])
    table = read(text, "kind")
    assert table.labels.tolist() == ["cat", "cat", "cat", "Dog"]
    assert "merged 'CAT' into 'cat'" in table.notes[0]
    assert read(text, "kind", merge_spellings=False).labels.tolist() == ["CAT", "cat", "cat", "Dog"]


def test_true_and_false_are_two_categories(read):
    column = read(with_column(["TRUE", "FALSE", "true", "TRUE"]), "kind").features["x"]
    assert column.tolist() == ["TRUE", "FALSE", "TRUE", "TRUE"]


def test_whole_number_labels_are_integers(read):
    labels = read(with_labels(["1", "2.0", "-1", "1"]), "kind").labels
    assert (labels.tolist(), labels.dtype) == ([1, 2, -1, 1], np.int64)


def test_spellings_of_one_number_merge_with_a_note(read):
    text = with_labels(["1", "01", "2", "2"])
    assert "merged '1' and '01'" in read(text, "kind").notes[0]
    assert read(text, "kind", merge_spellings=False).labels.tolist() == ["1", "01", "2", "2"]


def test_numbers_with_leading_zeros_may_be_codes(read):
    table = read(with_column(["90210", "02139", "90210"]), "kind")
    assert table.features["x"].tolist() == [90210, 2139, 90210]
    assert "categorical=['x']" in table.notes[0]


def test_labels_that_may_be_a_measurement_or_a_slip_get_a_note(read):
    assert "measurement" in read(with_labels([*range(20, 35)] * 3), "kind").notes[0]
    assert "mix numbers with 'x'" in read(with_labels([1, 2, 1, 2, "x"]), "kind").notes[0]
    assert read(with_labels([*range(26)] * 2), "kind").notes == []


@pytest.mark.parametrize("cells", [["2", "4", "more"], ["2", "3", "5more"] * 3, ["10", "20", "many"] * 2])
def test_few_numbers_and_words_are_categories(read, cells):
    table = read(with_column(cells), "kind")
    assert table.features["x"].tolist() == cells
    assert "categories" in table.notes[0]


def test_categorical_argument_keeps_numbers_as_written(read):
    assert read(with_column(["01", "20", "01"]), "kind", categorical="x").features["x"][0] == "01"
    labels = read(with_labels([0.5, 1.5] * 3), "kind", categorical="kind").labels
    assert labels.tolist() == ["0.5", "1.5"] * 3


SHUFFLED = np.random.default_rng(0).permutation(30).tolist()


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Id", [1, 2, 3]),
        ("patient_id", [7, 7, 3, 3]),
        ("", [0, 1, 2]),
        ("n", range(1, 7)),
        ("Sample", range(9, 0, -1)),
        ("row", [*range(20), 19]),
        ("Patient number", SHUFFLED),
        ("entry", range(1, 7)),
        ("entry", range(1020, 1000, -1)),
        ("entry", [*range(10), *range(14, 30)]),
        ("q", SHUFFLED),
        ("q", [f"P{number:03}" for number in SHUFFLED]),
    ],
)
def test_identifiers_are_left_out_named_or_not(read, name, cells):
    text = with_column(cells, name)
    table = read(text, "kind")
    assert list(table.features) == ["size"]
    assert "identifier" in table.notes[0]
    assert read(text, "kind", keep=0).features.iloc[:, 0].tolist() == list(cells)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("dose", range(10, 100, 10)),
        ("age", [18, 21, 22, 25, 30, 31, 40, 44]),
        ("q", range(18, 0, -2)),
        ("salary", [100_000 + 977 * number for number in SHUFFLED]),
        ("StoreID", [1, 2, 7] * 4),
    ],
)
def test_numbers_that_may_be_real_data_are_kept_with_a_note(read, name, cells):
    table = read(with_column(cells, name), "kind")
    assert table.features[name].tolist() == list(cells)
    assert f"pass ignore=[{name!r}]" in table.notes[0]


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize(
    "cells", [["2.125", "3.250", "1.875"], ["2.125", "0.5", "950"], ["-2.125", "?", "7"]]
)
def test_three_decimals_are_not_taken_for_thousands(read, cells, separator):
    column = read(with_column(cells, separator=separator), "kind").features["x"]
    np.testing.assert_array_equal(column, [float(cell.replace("?", "nan")) for cell in cells])


def test_three_decimals_with_no_other_number_in_the_file_are_not_thousands(read):
    for text in "x,kind\n2.125,a\n3.250,b\n", "x;kind\n2.125 kg;a\n3.250 kg;b\n":
        assert read(text, "kind").features["x"].tolist() == [2.125, 3.25]


def test_a_few_plain_decimals_settle_a_column_without_a_note(read):
    table = read(with_column([f"6{row},04{row + 1}" for row in range(8)] + ["1,5", "2,25", "0,5"]), "kind")
    assert (table.features["x"][0], table.notes) == (60.041, [])


def test_one_number_far_down_settles_the_decimal_mark(read):
    assert read(with_column(["1,200"] * 300 + ["0,5"]), "kind").features["x"][0] == 1.2
    assert read(with_column(["1,200"] * 300 + ["1,000,000"]), "kind").features["x"][0] == 1200


def test_codes_too_long_for_a_float_stay_distinct(read):
    codes = [str(10**18 + row % 3) for row in range(9)]
    table = read(with_column(codes), "kind")
    assert table.features["x"].tolist() == codes
    assert "too many digits" in table.notes[0]


def test_blank_labels_beside_one_mark_may_be_the_other_class(read):
    text = with_labels(["x", "", "", "X", ""])
    assert "pass blank_label='no'" in " ".join(read(text, "kind").notes)
    assert read(text, "kind", blank_label="no").labels.tolist() == ["x", "no", "no", "x", "no"]
    assert read(with_labels([1, "", 1]), "kind", blank_label=0).labels.tolist() == [1, 0, 1]


def test_sample_number_with_repeats_is_kept_with_a_note_until_ignored(read):
    text = "".join(
        f"{1_000_000 + 977 * number},{number % 3},{2 + number % 2 * 2}\n" for number in SHUFFLED + [4]
    )
    assert "ignore=['column 0']" in read(text, 2).notes[-1]
    assert list(read(text, 2, ignore=[0]).features) == ["column 1"]


@pytest.mark.parametrize(
    "form",
    ["2024-03-1{}", "1{}/03/2024", "3/1{}/24", "1{}.03.2024", "1{} Mar 2024", "March 1{}, 2024", "1{}-Mar-24"]
    + ["2024031{}", "2024-03-01T10:0{}:00Z", "9:3{} pm", "2024/03/01 9:1{}:00 AM GMT+1"]
    + ["2024-03-01 10:0{}:00+01", "2024-03-01 10:0{}:00 CEST", "1{} août 2024"],
)
def test_dates_are_left_out(read, form):
    text = with_column([form.format(row % 3) for row in range(9)])
    table = read(text, "kind")
    assert list(table.features) == ["size"]
    assert "dates or times" in table.notes[0]
    assert read(text, "kind", keep="x").features["x"].nunique() == 3


def test_dates_stored_as_day_counts_go_by_their_name_or_get_a_note(read):
    days = [45292, 45300, 45292]
    assert list(read(with_column(days, "Visit date"), "kind").features) == ["size"]
    table = read(with_column(days), "kind")
    assert table.features["x"].tolist() == days
    assert "may hold dates" in table.notes[0]


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        ([f"seen on visit {row} by the vet" for row in range(30)], "free text"),
        ([f"street {row % 150}" for row in range(600)], "too many to be categories"),
        (["", "", "?"], "no values"),
    ],
)
def test_columns_with_nothing_to_learn_are_left_out(read, cells, reason):
    table = read(with_column(cells), "kind")
    assert list(table.features) == ["size"]
    assert reason in table.notes[0]


def test_notes_are_short_and_hold_no_path(read, tmp_path):
    notes = read(with_labels(["a", "b", "?"] * 2000), "kind").notes
    assert notes[1] == "Left out 2000 rows with no label (lines 4, 7, 10, 13, 16 and 1995 more)."
    assert tmp_path.name not in " ".join(notes)


def test_unticked_rows_at_the_end_of_a_list_are_not_footnotes(read):
    table = read("colour,kind\nred,x\nblue,\nred,x\ngreen,\n", "kind", blank_label="no")
    assert (table.labels.tolist(), table.notes) == (["x", "no", "x", "no"], [])
