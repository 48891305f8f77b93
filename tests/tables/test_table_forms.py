"""However a table was saved, it reads as the clean one does."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import nnlib
from nnlib.tables import read_table

HEADER = "length,weight,kind\n"
BODY = "5.1,30,cat\n4.9,12,dog\n6.25,30,cat\n0.5,7,dog\n"
CLEAN = HEADER + BODY
VALUES = [[5.1, 30], [4.9, 12], [6.25, 30], [0.5, 7]]
KINDS = ["cat", "dog", "cat", "dog"]


def assert_clean(table, names=("length", "weight")):
    pd.testing.assert_frame_equal(table.features, pd.DataFrame(VALUES, columns=list(names), dtype=float))
    assert table.labels.tolist() == KINDS


SAME_WITHOUT_A_NOTE = {
    "commas": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "one space": CLEAN.replace(",", " "),
    "aligned": "length  weight  kind\n   5.1      30  cat\n   4.9      12  dog\n  6.25      30  cat\n"
    "   0.5       7  dog\n",
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "decimal commas in quotes": HEADER + '"5,1",30,cat\n"4,9",12,dog\n"6,25",30,cat\n"0,5",7,dog\n',
    "all in quotes": '"' + CLEAN.strip().replace(",", '","').replace("\n", '"\n"') + '"',
    "each line in quotes": '"' + CLEAN.strip().replace("\n", '"\n"') + '"',
    "stray spaces": CLEAN.replace(",", " , "),
    "separator after the header": HEADER.replace("\n", ",\n") + BODY,
    "separator after the rows": HEADER + BODY.replace("\n", ",\n"),
    "separator after every line": CLEAN.replace("\n", ",\n"),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "doubled returns": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.strip(),
    "bare separators below": CLEAN + ",,\n,,\n",
    "Excel's separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "numpy's header": "# " + CLEAN,
    "no leading zero": CLEAN.replace("0.5", ".5"),
    "exponents": CLEAN.replace("0.5", "5E-1"),
}


@pytest.mark.parametrize("form", SAME_WITHOUT_A_NOTE)
def test_ways_of_saving_give_the_clean_table(read, form):
    table = read(SAME_WITHOUT_A_NOTE[form], "kind")
    assert_clean(table)
    assert table.notes == []


@pytest.mark.parametrize("label", ["kind", 2, -1])
@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("Pets, spring 2024\n\n" + CLEAN, "Skipped line 1 above the header"),
        ("Pets,,\nExported:,1 May 2024,\n,,\n" + CLEAN, "Skipped lines 1 and 2 above the header"),
        (CLEAN.replace("dog\n", "dog\n\n", 1), "Skipped 1 empty row (line 4)"),
        (CLEAN.replace("dog\n", "dog\nLENGTH, weight,kind\n", 1), "line 4 as a repeat of the header"),
        (CLEAN.replace("dog\n", "dog\n# after lunch\n", 1), "line 4 as a comment"),
        (HEADER + "------,------,----\n" + BODY, "line 2 as a ruled line"),
        (CLEAN + "Total,79,\n", "line 6 as a total or footnote"),
        (CLEAN + "16.75,79,Total\n", "line 6 as a total or footnote"),
        (CLEAN + "Source: our lab, 2024\n", "line 6 as a total or footnote"),
        (CLEAN + "\n* estimated,,\n", "line 7 as a total or footnote"),
        (CLEAN + "3.5,8,\n", "Left out 1 row with no label (line 6)"),
        (CLEAN + "3.5,8,?\n", "Left out 1 row with no label (line 6)"),
        (CLEAN.replace(",", "\t").replace("\t12", "\t\t12"), "doubled tabs as one on line 3"),
        (CLEAN.replace(",", "\t\t"), "doubled tabs as one on lines 1, 2, 3, 4 and 5"),
        ("".join(f",{line}\n" for line in CLEAN.split()), "Skipped 1 empty column on the left"),
        (CLEAN.replace("30,cat", "30, CAT", 1) + "\n", "merged"),
    ],
)
def test_what_is_not_data_is_skipped_with_a_note(read, text, note, label):
    table = read(text, label)
    assert table.features.to_dict("list") == {"length": [5.1, 4.9, 6.25, 0.5], "weight": [30, 12, 30, 7]}
    assert [kind.lower() for kind in table.labels] == KINDS
    assert len(set(table.labels)) == 2
    assert note in " ".join(table.notes)


def test_remark_in_the_margin_is_left_out(read):
    table = read(CLEAN.replace("\n", ",\n").replace("12,dog,", "12,dog,weigh again"), "kind")
    assert_clean(table)
    assert "Left out 'column 3'" in table.notes[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("word", ["été", "€", "Größe", "°C", "élevé–été"])
@pytest.mark.parametrize("copies", [1, 40])
def test_encodings_are_told_apart_even_in_short_files(read, encoding, word, copies):
    table = read((f"{word};kind\n" + f"1,5;{word}\n2;b\n" * copies).encode(encoding), "kind")
    assert table.features[word].tolist() == [1.5, 2] * copies
    assert table.labels.tolist() == [word, "b"] * copies
    assert ("Windows-1252" in " ".join(table.notes)) == (encoding == "cp1252")


@pytest.mark.parametrize("word", ["Веве", "≤5", "✅", "耿伐"])
def test_utf8_that_looks_nothing_like_prose_is_not_garbled(read, word):
    assert read("x;kind\n" + f"−3;{word}\n2;b\n" * 3, "kind").labels[0] == word


def test_one_accent_far_down_decides_the_encoding(read):
    assert read((HEADER + BODY * 300 + "1,2,café\n").encode("cp1252"), "kind").labels[-1] == "café"


@pytest.mark.parametrize("encoding", ["shift_jis", "utf-16-le"])
def test_encoding_argument_reads_the_rest(read, encoding):
    table = read("x,kind\n1.5,猫\n2,犬\n".encode(encoding), "kind", encoding=encoding)
    assert table.labels.tolist() == ["猫", "犬"]


def test_headerless_columns_are_named_by_position(read):
    table = read(BODY, 2)
    assert_clean(table, ["column 0", "column 1"])
    assert table.notes == ["Found no header, so line 1 is data. If not, pass header=True."]


def test_title_above_headerless_rows_is_skipped(read):
    assert_clean(read("My pets\n" + BODY, 2), ["column 0", "column 1"])


def test_headerless_words_keep_their_first_row(read):
    table = read("high,2,bad\nlow,4,good\nhigh,more,good\nlow,2,bad\n", 2)
    assert table.features.to_dict("list") == {
        "column 0": ["high", "low", "high", "low"],
        "column 1": ["2", "4", "more", "2"],
    }


def test_header_that_may_be_data_says_so_and_can_be_overruled(read):
    text = "colour,size,kind\nred,big,a\nblue,small,b\nred,small,a\n"
    table = read(text, 2)
    assert list(table.features) == ["colour", "size"]
    assert "header=False" in table.notes[0]
    assert read(text, 2, header=False).labels.tolist() == ["kind", "a", "b", "a"]


def test_one_word_over_numbers_is_not_a_sure_header(read):
    assert "header=False" in read("oops,a\n1.5,b\n2.5,c\n1.5,b\n", -1).notes[0]


def test_header_of_numbers_can_be_asked_for(read):
    assert_clean(read("2019,2020,kind\n" + BODY, 2, header=True), ["2019", "2020"])
    assert_clean(read("2019,2020,kind\n" + BODY, "kind"), ["2019", "2020"])


def test_header_that_pandas_numbered_is_not_data(read):
    assert_clean(read("0,1,2\n" + BODY, 2), ["0", "1"])


def test_row_names_as_r_writes_them_are_left_out(read):
    rows = "".join(f'"{number}",{line}\n' for number, line in enumerate(BODY.split(), 1))
    assert_clean(read(HEADER + rows, "kind"))
    assert_clean(read('"",' + HEADER + rows, "kind"))


def test_repeated_and_empty_names_are_made_distinct(read):
    table = read("x,x,,kind\n1.5,2,3,a\n2.5,3,1,b\n", "kind")
    assert table.features.to_dict("list") == {"x": [1.5, 2.5], "x (2)": [2, 3], "column 2": [3, 1]}
    assert "'x (2)'" in table.notes[0]


def test_names_are_found_in_any_case_and_spacing(read):
    table = read(" Length ,Body Mass, KIND \n" + BODY, "kind", ignore="body_mass")
    assert list(table.features) == ["Length"]
    assert table.labels.tolist() == KINDS


def test_without_a_label_every_column_is_a_feature(read):
    table = read(CLEAN)
    assert table.labels is None
    assert table.features["kind"].tolist() == KINDS
    assert repr(table) == "<Table: 4 rows, 3 features, no labels, 0 notes>"


@pytest.mark.parametrize(
    ("text", "label", "rows"),
    [
        ("x,y,kind\n1,2,a\n", "kind", [[1, 2]]),
        ("1,2,a", 2, [[1, 2]]),
        ("1,5;0\n2,5;1\n", 1, [[1.5], [2.5]]),
        ("x\n1.5\n2.5\n", None, [[1.5], [2.5]]),
        ("x\n1,5\n2,25\n", None, [[1.5], [2.25]]),
        ("0,0,0\n0,1,1\n1,0,1\n1,1,0\n", 2, [[0, 0], [0, 1], [1, 0], [1, 1]]),
    ],
)
def test_tiny_files(read, text, label, rows):
    assert read(text, label).features.to_numpy().tolist() == rows


def test_aligned_text_may_hold_spaces_and_blanks(read):
    table = read(
        "top speed  city      kind\n      5.1  New York  a\n           Paris     b\n      4.7  New York  a\n",
        "kind",
    )
    np.testing.assert_array_equal(table.features["top speed"], [5.1, np.nan, 4.7])
    assert table.features["city"].tolist() == ["New York", "Paris", "New York"]


def test_quotes_protect_separators_and_line_breaks(read):
    table = read('x,kind\n1.5,"big, ""old"""\n2.5,"two\nlines"\n', "kind")
    assert table.labels.tolist() == ['big, "old"', "two lines"]
    assert "line 3" in table.notes[0]


def test_two_tabs_are_a_gap_where_the_row_needs_the_cell(read):
    table = read("x\ty\tkind\n1.5\t\ta\n2.5\t\tb\n3\t4\ta\n", "kind")
    np.testing.assert_array_equal(table.features["y"], [np.nan, np.nan, 4])


def test_separator_argument(read):
    assert_clean(read(CLEAN.replace(",", ":"), "kind", separator=":"))
    assert list(read("1.5\t\t0\n2.5\t\t1\n", -1).features) == ["column 0"]
    assert read("1.5\t\t0\n2.5\t\t1\n", 2, separator="\t").labels.tolist() == [0, 1]
    assert read("Points\n1,5\n2,3\n", separator=",").features.to_numpy().tolist() == [[1, 5], [2, 3]]


def test_skip_lines_and_keep_lines(read):
    assert_clean(read(HEADER + "(cm),(kg),-\n" + BODY, "kind", skip_lines=[2]))
    text = "kind,x\ngood,1.5\npoor,2.5\ngood,2\naverage,4\n"
    assert "keep_lines=[5]" in read(text, "kind").notes[0]
    assert read(text, "kind", keep_lines=5).labels.tolist() == ["good", "poor", "good", "average"]


def test_the_bundled_penguins():
    table = read_table(nnlib.data_path("penguins.csv"), "species")
    assert table.features.shape == (344, 7)
    assert table.features.isna().sum().sum() == 19
    assert set(table.labels) == {"Adelie", "Chinstrap", "Gentoo"}


ROW = st.tuples(
    st.integers(-99_999, 99_999).map(lambda number: number / 100),
    st.none() | st.integers(0, 9),
    st.sampled_from(["Zürich", "New York", "a, b; c"]),
    st.sampled_from(["None", "mild", "sévère"]),
)
# These come first in every table, so that each column has values and each word repeats.
START = [(1.5, 3, "Zürich", "None"), (2.25, 1, "New York", "mild"), (-7.5, 3, "a, b; c", "sévère")] * 2


@settings(
    derandomize=True, database=None, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck)
)
@given(rows=st.lists(ROW, max_size=8).map(lambda rows: START + rows), data=st.data())
def test_any_dressing_of_a_clean_table_gives_the_same_table(read, rows, data):
    def pick(*choices):
        return data.draw(st.sampled_from(choices))

    separator, decimal, gap = pick(",", ";", "\t", "|"), pick(".", ","), pick("", "?", "NA", "N/A")
    has_header, numbered, pad = pick(True, False), pick(False, True), pick("", " ")
    lines = [
        [f"{size:.2f}".replace(".", decimal), gap if count is None else count, city, kind + pad]
        for size, count, city, kind in rows
    ]
    lines[-1][-1] = pick(str, str.upper)(lines[-1][-1]) if len(rows) > len(START) else lines[-1][-1]
    header = ["size", "count" + pad, "city", pick("kind", "KIND")]
    if numbered:
        header = [pick("", "Id", "n"), *header]
        lines = [[number, *line] for number, line in enumerate(lines, pick(0, 1))]
    trailing = pick([], [""])
    lines = [line + trailing for line in lines]
    if has_header:
        header += pick([], [""])
        lines = [header, *lines[:3], *pick([], [header]), *lines[3:]]
    lines.insert(2, pick([], [""] * len(lines[-1])))
    lines = pick([], [["Survey of 2024"], []]) + lines + pick([], [[], ["Source: our lab"]])
    text = io.StringIO()
    quoting, ending = pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL), pick("\n", "\r\n", "\r")
    csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=ending).writerows(lines)
    content = text.getvalue().encode(pick("utf-8", "utf-8-sig", "utf-16", "cp1252"))

    table = read(content, pick("kind", -1) if has_header else -1)

    expected = pd.DataFrame([row[:3] for row in rows], columns=["size", "count", "city"])
    expected = expected.astype({"count": float})
    if not has_header:
        expected.columns = [f"column {position + numbered}" for position in range(3)]
    pd.testing.assert_frame_equal(table.features, expected)
    assert table.labels.tolist() == [row[3] for row in rows]
