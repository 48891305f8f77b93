"""Reading .xlsx."""

import datetime
import io
import zipfile

import numpy as np
import openpyxl
import pytest

from nnlib.tables import _files

PETS = [["length", "weight", "kind"], [5.125, 30, "cat"], [4.9, None, "None"], [0.5, 7, "cat"]]


def workbook(change=lambda book: None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(content := io.BytesIO())
    return content.getvalue()


def assert_pets(table):
    assert list(table.features) == ["length", "weight"]
    np.testing.assert_array_equal(table.features, [[5.125, 30], [4.9, np.nan], [0.5, 7]])
    assert table.labels.tolist() == ["cat", "None", "cat"]


def test_workbook_reads_as_its_csv_would(read):
    table = read(workbook(Pets=PETS), "kind")
    assert_pets(table)
    assert table.notes == []


@pytest.mark.parametrize("label", ["kind", -1])
def test_table_is_found_among_titles_margins_and_totals(read, label):
    rows = [["Pets, 2024"], [], *PETS, ["Total", 37], [], ["Weighed in May"]]
    assert_pets(read(workbook(Pets=[[None, *row] for row in rows]), label))


def test_fullest_sheet_is_read_and_the_others_are_named(read):
    content = workbook(About=[["Our pets"]], Pets=PETS, More=[["x", "kind"], [1.5, "a"]], Blank=[])
    table = read(content, "kind")
    assert_pets(table)
    assert table.notes == [
        "Read the sheet 'Pets' and not 'About' and 'More'. To read another, pass sheet='About'."
    ]
    for sheet in ("more", 2):
        assert read(content, "kind", sheet=sheet).labels.tolist() == ["a"]
    with pytest.raises(ValueError, match="not a sheet of this file, which has 'About', 'Pets'"):
        read(content, "kind", sheet="Cars")


def test_dates_truths_and_percentages(read):
    def as_per_cent(book):
        for cell in book["Visits"]["C"]:
            cell.number_format = "0.0%"

    rows = [["seen", "member", "share", "kind"]]
    rows += [[datetime.date(2024, 5, day), day > 1, day * 0.07, day % 2] for day in (1, 2, 3)]
    table = read(workbook(as_per_cent, Visits=rows), "kind")
    assert table.features.to_dict("list") == {"member": ["False", "True", "True"], "share": [7, 14, 21]}
    assert table.labels.tolist() == [1, 0, 1]
    assert "Left out 'seen': it holds dates" in table.notes[0]


def test_stored_number_is_never_taken_for_thousands(read):
    table = read(workbook(Pets=[["x", "typed", "kind"], [1.234, "0,5", "a"], [950, "1,5", "b"]]), "kind")
    assert table.features.to_dict("list") == {"x": [1.234, 950], "typed": [0.5, 1.5]}


def test_errors_give_the_row_of_the_sheet(read):
    content = workbook(Pets=[["Pets"], [], *PETS, ["oops", 3, "cat"]])
    with pytest.raises(ValueError, match="line 7: 'oops'"):
        read(content, "kind")
    assert_pets(read(content, "kind", skip_lines=7))


def test_empty_workbook_and_other_zip_files_are_refused(read):
    with pytest.raises(ValueError, match="empty"):
        read(workbook(Blank=[]))
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("content.xml", "<office/>")
    with pytest.raises(ValueError, match="no workbook"):
        read(content.getvalue())


def test_workbook_that_unpacks_past_the_limit_is_refused_unopened(read, monkeypatch):
    content = workbook(Pets=PETS * 200)
    monkeypatch.setattr(_files, "MAX_BYTES", 2 * len(content))
    monkeypatch.setattr(openpyxl, "load_workbook", lambda *_, **__: pytest.fail("the workbook was opened"))
    with pytest.raises(ValueError, match="unpacked, this workbook is"):
        read(content)


def test_an_opendocument_sheet_is_read_too(read):
    def cell(value):
        kind, key = ("string", "string-value") if isinstance(value, str) else ("float", "value")
        stored = "" if value is None else f'office:value-type="{kind}" office:{key}="{value}"'
        return f"<table:table-cell {stored}/>"

    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in PETS)
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="Pets">{rows}</table:table>')
    assert_pets(read(content.getvalue(), "kind"))


def test_one_cell_in_the_far_corner_is_refused_before_memory_is_spent_on_it(read, monkeypatch):
    content = workbook(lambda book: book["Pets"].cell(1_000_000, 16_000, "x"), Pets=PETS)
    monkeypatch.setattr(_files, "load_workbook", lambda *_: pytest.fail("the workbook was opened"))
    with pytest.raises(ValueError, match="with its empty cells"):
        read(content)


def test_a_chart_sheet_and_a_percentage_in_the_title_change_nothing(read):
    def change(book):
        book["Pets"]["B1"].number_format = "0%"
        book.create_chartsheet("Chart", 0).add_chart(openpyxl.chart.BarChart())

    assert_pets(read(workbook(change, Pets=[["Tax:", 0.05], *PETS]), "kind"))
