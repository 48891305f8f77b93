"""`text_column=`: free text is read as it stands, and its answers are written beside it."""

import csv

import numpy as np
import openpyxl
import pytest
from sklearn.linear_model import LogisticRegression

import nnlib
from nnlib.tables import read_table, write_answers

# Among measurements, each of these would be taken for a subheading, a comment, a gap, a total or the like.
TEXTS = [
    "Where is my parcel?",
    "# 2 broke, and # 3 too",
    'She said "never again"; I agree',
    "Dear all,\n\nit works | thanks",
    "'quoted'",
    "'tis fine",
    "=1+1",
    "2024-05-01",
    "007",
    "NA",
    "tab\there, café 👍",
    "-----",
    "Total",
]
LABELS = [["a", "b"][row % 2] for row in range(len(TEXTS))]
each_form = pytest.mark.parametrize("form", [",", ";", "\t", "xlsx"])


def save(folder, form, rows):
    if form != "xlsx":
        with open(folder / "mine.csv", "w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file, delimiter=form).writerows(rows)
        return folder / "mine.csv"
    book = openpyxl.Workbook()
    for line, row in enumerate(rows, 1):
        for place, value in enumerate(row, 1):
            book.active.cell(line, place, value).data_type = "s"
    book.save(folder / "mine.xlsx")
    return folder / "mine.xlsx"


def texts_of(table):
    return list(table.features["text"].fillna(""))


@each_form
@pytest.mark.parametrize("by_name", [True, False])
def test_every_text_is_read_as_it_stands(tmp_path, form, by_name):
    path = save(tmp_path, form, [["Kind", "My message"]] * by_name + [*zip(LABELS, TEXTS)])
    named, placed = dict(label="kind", text_column="my_message"), dict(label=0, text_column=1, header=False)
    table = read_table(path, **named if by_name else placed)
    assert (texts_of(table), list(table.labels)) == (TEXTS, LABELS)


@each_form
@pytest.mark.parametrize("header", [[["message"]], []])
def test_one_column_of_new_texts_needs_no_header(tmp_path, form, header):
    table = read_table(save(tmp_path, form, header + [[text] for text in TEXTS]), text_column="message")
    assert texts_of(table) == TEXTS
    assert any("line 1 as a text" in note for note in table.notes) == (not header)


@each_form
def test_new_texts_beside_an_empty_column_of_labels_are_no_footnotes(tmp_path, form):
    path = save(tmp_path, form, [["Inbox"], [], ["message", "kind"], *[[text, ""] for text in TEXTS]])
    table = read_table(path, text_column="message")
    assert texts_of(table) == TEXTS
    assert "Skipped line 1 above the header." in table.notes


@each_form
def test_a_title_is_not_the_header_even_if_the_columns_go_by_place_or_are_misnamed(tmp_path, form):
    path = save(tmp_path, form, [["Inbox of May"], [], ["Message", "Kind"], *zip(TEXTS, LABELS)])
    table = read_table(path, label=1, text_column=0)
    assert (texts_of(table), list(table.labels)) == (TEXTS, LABELS)
    assert texts_of(read_table(path, text_column=0)) == TEXTS
    for label in "Kind", None:
        with pytest.raises(ValueError, match="text_column='text' is not a column.*'Message' and 'Kind'"):
            read_table(path, label=label, text_column="text")
    with pytest.raises(ValueError, match="label='sentiment' is not a column.*'Message' and 'Kind'"):
        read_table(path, label="sentiment", text_column="text")


def test_new_texts_above_the_first_that_has_a_remark_beside_it_are_kept(tmp_path):
    path = save(tmp_path, "xlsx", [["message"], *[[text] for text in TEXTS], ["late", "seen"]])
    assert texts_of(read_table(path, text_column=0)) == [*TEXTS, "late"]


def test_typed_lines_are_not_cut_at_their_commas(read):
    lines = ["late, again", "thanks, all"]
    assert texts_of(read("\n".join(["message", *lines]), text_column="message")) == lines
    assert texts_of(read("\n".join(lines), text_column="message", header=False)) == lines
    assert texts_of(read("\n".join(["mail", *lines]), text_column="message", header=True)) == lines
    with pytest.raises(ValueError, match="pass header=False"):
        read("\n".join(lines), text_column="message")


def test_a_row_without_a_text_or_a_label_is_not_learned_from_and_is_named(read):
    table = read("id,message,kind\n7,hello,a\n8, ,b\n9,unsorted,\n10,bye,b", "kind", text_column="message")
    assert (texts_of(table), list(table.labels)) == (["hello", "bye"], ["a", "b"])
    assert table.notes == ["Left out 1 row with no text (line 3).", "Left out 1 row with no label (line 4)."]
    assert table.where(1) == "line 5 (id 10)"


def test_copies_of_a_text_share_a_group(read):
    table = read("message\nThank you!\nthank  you\nno\n👍\n👎\n👍\nTHANK-YOU.", text_column="message")
    assert list(table.groups) == [0, 0, 1, 2, 3, 2, 0]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("mail,kind\nhi,a\nbye,b", {}, "text_column='message' is not a column.*'mail' and 'kind'"),
        ("message,sort\nhi,a\nhi, you,b", {}, "line 3 has 3 cells"),
        ("message,kind\nhi,a\nhi, you,b", {}, "line 3 has 3 cells.*needs quotes"),
        ("message,kind\n,a\n,b", {}, "holds no text"),
        ("message,kind\n", {}, "no rows of data"),
        ("\n", {}, "empty"),
        ("message,kind\nhi,a\nbye,b", {"text_column": 1}, "both the label and the text_column"),
        ("message,kind\nhi,a\nbye,b", {"text_column": ["message"]}, "not a name or a position"),
    ],
)
def test_a_mistake_is_named(read, content, options, message):
    with pytest.raises(ValueError, match=message):
        read(content, "kind", **{"text_column": "message"} | options)


def test_the_shipped_reviews_are_read_whole_and_without_a_note():
    table = read_table(nnlib.data_path("reviews.csv"), "sentiment", text_column="text")
    with nnlib.data_path("reviews.csv").open(newline="") as file:
        assert [*map(list, zip(texts_of(table), table.labels))] == [*csv.reader(file)][1:]
    assert table.notes == []


def test_answers_stand_beside_their_texts_which_stay_text(tmp_path):
    texts = ["", *TEXTS]
    rows = [["id", "message"], *[[f"0{row}", text] for row, text in enumerate(texts)]]
    new = read_table(save(tmp_path, ",", rows), text_column="message")
    lengths = np.array([[len(text)] for text in texts])
    model = LogisticRegression().fit([[0], [20]], ["short", "long"])
    write_answers(tmp_path / "answers.xlsx", new, model, lengths)

    header, blank, *written = openpyxl.load_workbook(tmp_path / "answers.xlsx").active.rows
    assert [cell.value for cell in blank] == ["00", None, None, None, "there is no text"]
    assert [(row[1].value, row[1].data_type) for row in written] == [(text, "s") for text in TEXTS]
    assert [row[2].value for row in written] == list(model.predict(lengths[1:]))
    for inputs, message in (lengths, "cannot write"), (lengths[1:], "one for each"), (None, "give inputs"):
        with pytest.raises(ValueError, match=message):
            write_answers(tmp_path / "answers.xlsx", new, model, inputs)
