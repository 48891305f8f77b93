"""Files as pandas, R, Excel and Google Sheets write them."""

import io

import numpy as np
import pandas as pd
import pytest

PETS = pd.DataFrame(
    {
        "top speed": [5.1, 14.9, 6.25, 0.5, 7.5, 3.25] * 2,
        "mass": [30.0, 12, np.nan, 7, 12, 9] * 2,
        "city": ["New York", "Oslo", "Oslo"] * 4,
        "kind": ["cat"] * 6 + ["dog"] * 6,
    }
)


def assert_same(table, frame=PETS):
    pd.testing.assert_frame_equal(table.features, frame.drop(columns="kind"))
    assert table.labels.tolist() == frame["kind"].tolist()


def flush_left(frame):
    rows = [list(frame), *([str(cell) for cell in row] for row in frame.fillna({"mass": 1}).to_numpy())]
    return "".join(" ".join(map(str.ljust, row, [9, 4, 8, 4])) + "\n" for row in rows)


def to_excel(frame):
    frame.to_excel(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize(
    "write",
    [
        pd.DataFrame.to_csv,
        pd.DataFrame.to_string,
        to_excel,
        lambda frame: frame.to_csv(sep=" ", na_rep="NA"),
        lambda frame: frame.to_csv(sep=";", decimal=","),
        lambda frame: frame.to_string(index=False),
        lambda frame: frame.to_string(index=False, na_rep=""),
        lambda frame: f"Pets of two towns, in spring\n\n{frame.to_string()}\n\nSource: our lab\n",
        lambda frame: frame.set_axis([*range(6)] * 2).to_csv(),
        lambda frame: frame.set_axis([7, 3, 3, 40, 2, 9] * 2).to_csv(),
    ],
)
def test_pandas(read, write):
    assert_same(read(write(PETS), "kind"))


def test_name_of_two_words_does_not_slide_over_the_row_numbers(read):
    frame = PETS.drop(columns="city")
    assert_same(read(frame.to_string(), "kind"), frame)


@pytest.mark.parametrize("short", ["Oslo", "Rio"])
def test_text_aligned_on_the_left_with_single_spaces(read, short):
    frame = PETS.replace("Oslo", short).fillna({"mass": 1})
    assert_same(read(flush_left(frame), "kind"), frame)


def test_uneven_spaces_are_not_taken_for_alignment(read):
    with pytest.raises(ValueError, match="line 4 has 2 cells"):
        read("x y kind\n1.5  20 a\n12.25 3 b\n7 a\n2.5 300 b\n1 2 a\n", "kind")


def test_row_numbers_that_start_again(read):
    frame = pd.concat([PETS, PETS])
    assert list(read(frame.to_csv(header=False), -1).features) == ["column 1", "column 2", "column 3"]
    table = read(frame.rename_axis("month").to_csv(), "kind")
    assert table.features["month"].tolist() == [*range(12)] * 2
    assert "ignore=['month']" in table.notes[0]


def test_merged_cells_count_for_each_row(read):
    table = read(to_excel(PETS.set_index(["kind", "city"])), "kind")
    assert table.labels.tolist() == PETS["kind"].tolist()
    assert table.features["city"].tolist() == PETS["city"].tolist()
    assert "merged cell" in table.notes[0]


def test_r_writes_a_backslash_before_a_quote(read):
    table = read('"x" "kind"\n1.5 "a \\"b\\" c"\n2 "5\\" nail"\n', "kind")
    assert table.labels.tolist() == ['a "b" c', '5" nail']


def test_accounting_format(read):
    table = read('x,kind\n" $1,200.00 ",a\n $-   ,b\n $(35.00),a\n $   (4.50),b\n $   4.00 ,a\n', "kind")
    assert table.features["x"].tolist() == [1200, 0, -35, -4.5, 4]


def test_subtotals_are_not_classes(read):
    text = "x,kind\n1.5,a\n2.5,a\n4,a Total\n3,b\n3,b Total\n7,Grand Total\n"
    table = read(text, "kind")
    assert table.labels.tolist() == ["a", "a", "b"]
    assert "lines 4 and 6 as a subtotal" in table.notes[1]
    assert read("x,kind\n1.5,total\n2.5,partial\n3,partial\n", "kind").labels[0] == "total"


def test_sums_beside_the_table_are_left_out(read):
    table = read("x,kind,,mean,2.2\n1.5,a,,most,3\n2.5,b,,,\n3,a,,,\n", "kind")
    assert table.features.to_dict("list") == {"x": [1.5, 2.5, 3]}
    assert "keep=['mean']" in table.notes[1]


def test_number_that_a_spreadsheet_made_a_date_is_named(read):
    with pytest.raises(ValueError, match="line 3: '04. Sep' is a date"):
        read("x;kind\n5,1;a\n04. Sep;b\n4,7;a\n", "kind")


def test_joined_files_have_a_mark_each(read):
    assert read("\ufeff1.5,a\n2.5,b\n" * 2, 1).features["column 0"].tolist() == [1.5, 2.5] * 2


ANSWERS = "101,Tea,,Yes\n107,Tea,Milk,No\n112,,Milk,No\n118,Tea,Milk,Yes\n125,Tea,,No\n"


@pytest.mark.parametrize("label", ["Happy?", -1])
@pytest.mark.parametrize(
    ("top", "names"),
    [
        ("Guest ID,Drink?,Extra?,Happy?\n,Response,Response,Response\n", ["Drink?", "Extra?"]),
        ("Guest ID,Drink?,,Happy?\n,Tea,Milk,Response\n", ["Drink?", "Milk"]),
        ("Our survey,,,\nGuest ID,Drink?,,Happy?\n,Tea,Milk,\n", ["Drink?", "Milk"]),
    ],
)
def test_a_surveys_second_header_row_is_not_data(read, top, names, label):
    table = read(top + ANSWERS, label)
    assert list(table.features) == names
    assert table.labels.tolist() == ["Yes", "No", "No", "Yes", "No"]
    assert "keep_lines=" in " ".join(table.notes)


def test_a_row_of_units_is_not_data_but_a_rare_first_row_is(read):
    rows = "1.5,2,a\n2.5,3,b\n" * 3
    assert len(read("x,y,kind\ncm,kg,\n" + rows, "kind").labels) == 6
    assert len(read("x,y,kind\n,,c\n" + rows, "kind").labels) == 7
    assert len(read("x,y,kind\nred,big,c\n" + "blue,small,a\ngreen,small,b\n" * 3, "kind").labels) == 7


def test_single_quotes_are_quotes_but_apostrophes_are_not(read):
    table = read("x,kind\n'1.5','a, b'\n'2.5',c\n", "kind")
    assert (table.features["x"].tolist(), table.labels.tolist()) == ([1.5, 2.5], ["a, b", "c"])
    assert read("x,kind\n1.5,'tis\n2.5,dogs'\n", "kind").labels.tolist() == ["'tis", "dogs'"]


def test_a_value_that_starts_with_a_hash_is_no_comment(read):
    table = read("x,kind\nred,a\n#00ff00,b\n#checked\n# red,a\nred,b\nred,a\n", "kind")
    assert table.features["x"].tolist() == ["red", "#00ff00", "red", "red"]


ARFF = """% Toys
@RELATION toys
@ATTRIBUTE 'top speed' REAL
@ATTRIBUTE wheels {2,4}
@ATTRIBUTE kind {'toy car',bike}
@DATA
1.125,4,'toy car'
% a remark
?,2,bike
950,?,bike
"""


def test_weka(read):
    table = read(ARFF, "kind")
    assert table.features.astype(object).where(table.features.notna(), -1).to_dict("list") == {
        "top speed": [1.125, -1, 950],
        "wheels": ["4", "2", -1],
    }
    assert (table.labels.tolist(), table.where(1)) == (["toy car", "bike", "bike"], "line 9")
    with pytest.raises(ValueError, match="cannot read this ARFF file.*CSV"):
        read(ARFF.replace("REAL", "STRING"), "kind")


def test_rows_with_gaps_or_a_title_are_not_taken_for_a_second_header_row(read):
    rows = "red,big,new,a\nblue,small,old,b\n" * 3
    assert len(read("red,,new,a\n,big,,b\n" + rows, -1).labels) == 8
    numbered = "".join(f"r{number},{row}\n" for number, row in enumerate(rows.split()))
    table = read("Made by,Ann,,,\n,colour,size,age,kind\n" + numbered, "kind")
    assert list(table.features) == ["colour", "size", "age"]
