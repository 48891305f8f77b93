"""The workbook of answers, and finding a row in the file."""

from datetime import datetime

import openpyxl
import pytest

from nnlib.classifier import Classifier
from nnlib.tables import write_answers

NEW = (
    "New pets\n\nId;=remark;size;probability\n"
    "007;=1+1;1,5;#N/A\n\n1234567890123456789;@me\x07;?;\n9;1/2;9,5;-3\n"
)


@pytest.fixture
def model(read):
    table = read("size,kind\n" + "1.5,=small\n2.5,=small\n9.5,big\n" * 3, "kind")
    return Classifier(random_state=0).fit(table.features, table.labels)


def test_the_rows_come_back_whole_with_their_answers_and_text_stays_text(read, model, tmp_path):
    new = read(NEW, like=model)
    write_answers(tmp_path / "answers.xlsx", new, model)
    rows = list(openpyxl.load_workbook(tmp_path / "answers.xlsx").active.rows)
    assert [[cell.value for cell in row[:5]] for row in rows] == [
        ["Id", "=remark", "size", "probability", "predicted class"],
        ["007", "=1+1", 1.5, "#N/A", "=small"],
        ["1234567890123456789", "@me\ufffd", "?", None, None],
        ["9", "1/2", 9.5, "-3", "big"],
    ]
    chances = model.predict_proba(new.features).max(axis=1)
    assert [row[5].value for row in rows] == [
        "probability (2)",
        chances.round(4)[0],
        None,
        chances.round(4)[2],
    ]
    assert [row[6].value for row in rows] == ["why there is no class", None, "the row holds only gaps", None]
    assert {cell.data_type for row in rows for cell in row} == {"s", "n"}


def test_a_file_that_is_there_already_is_left_alone(read, model, tmp_path):
    (path := tmp_path / "answers.xlsx").write_text("mine")
    with pytest.raises(ValueError, match="cannot write .* Choose another name"):
        write_answers(path, read(NEW, like=model), model)
    assert path.read_text() == "mine"


def test_what_cannot_be_written_is_explained(read, model, tmp_path):
    new = read(NEW, like=model)
    with pytest.raises(ValueError, match=r"end the name in \.xlsx"):
        write_answers(tmp_path / "answers.csv", new, model)
    with pytest.raises(ValueError, match="must be the Table"):
        write_answers(tmp_path / "answers.xlsx", new.features, model)


def test_a_row_is_found_by_its_line_and_identifier(read, model):
    table = read("Pets\n\nName,size,kind\nRex,1.5,a\nTom,2.5,\n\nBo,3.5,b\n", "kind")
    assert [table.where(0), table.where(1)] == ["line 4 (Name Rex)", "line 7 (Name Bo)"]
    assert read(NEW, like=model).where(2) == "line 7 (Id 9)"
    assert read("size,kind\n1.5,a\n2.5,b\n", "kind").where(1) == "line 3"


def test_a_row_whose_identifier_is_blank_is_found_by_its_line_alone(read):
    table = read("Id,size,kind\n5,1.5,a\n,2.5,b\n7,3.5,a\n", "kind")
    assert [table.where(0), table.where(1)] == ["line 2 (Id 5)", "line 3"]


def test_a_row_far_outside_the_training_range_gets_the_reason_and_no_class(read, model, tmp_path):
    write_answers(tmp_path / "answers.xlsx", read("size\n9\n9500\n", like=model), model)
    _, near, far = openpyxl.load_workbook(tmp_path / "answers.xlsx").active.values
    assert (near[1], near[3]) == ("big", None)
    assert far == (9500, None, None, "'size' is 9500, far outside its training range of 1.5 to 9.5")


def test_dates_with_one_reading_stay_dates(read, model, tmp_path):
    new = read("seen,at,size\n2024-05-01,2024-05-01 10:30,2\n2024-13-01,1/5/2024,9\n", like=model)
    write_answers(tmp_path / "answers.xlsx", new, model)
    rows = [row[:2] for row in openpyxl.load_workbook(tmp_path / "answers.xlsx").active.values]
    assert rows[1:] == [(datetime(2024, 5, 1), datetime(2024, 5, 1, 10, 30)), ("2024-13-01", "1/5/2024")]
