"""Each refusal names its cause and, where there is one, the line."""

import gzip
import re
from pathlib import Path

import pytest

from nnlib.tables import _files, read_table

CLEAN = "length,weight,kind\n5.1,30,cat\n4.9,12,dog\n6.25,30,cat\n0.5,7,dog\n"
TRAILING = CLEAN.replace("\n", ",\n")


def refuses(words):
    return pytest.raises(ValueError, match=re.escape(words))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (CLEAN + "oops,3,cat\n", "line 6: 'oops' is not a finite number, but 'length'"),
        (CLEAN + "inf,3,cat\n", "line 6: 'inf' is not a finite number"),
        (CLEAN + "1e999,3,cat\n", "line 6: '1e999' is not a finite number"),
        (CLEAN + "1.5,heavy,cat\n", "line 6: 'heavy' is not a finite number, but 'weight'"),
        (CLEAN + "5%,3,cat\n", "line 6: '5%' has a unit that other rows do not share"),
        ("Pets\n\n" + CLEAN + "\n-,3,cat\n", "line 9: '-' is not a finite number"),
        (CLEAN + "1.5,cat\n", "line 6 has 2 cells, but the table has 3 columns"),
        (CLEAN + "1,5,3,cat\n", "line 6 has 4 cells, but the table has 3 columns"),
        (CLEAN + "5.", "line 6 has 1 cell, but the table has 3 columns"),
        (CLEAN.replace("5.1,", ""), "line 2 has 2 cells, but the table has 3 columns"),
        (CLEAN.replace("weight,", ""), "line 1 has 2 cells, but the table has 3 columns"),
        (TRAILING + "1.5,3,\n", "line 6 has 2 cells, but the table has 3 columns"),
        (TRAILING + "1,5,3,cat,\n", "but the table has 3 columns"),
        (CLEAN + '1.5,3,"cat\n2,4,dog\n', "line 6 opens a quote"),
        (CLEAN + '1.5,3,"ca', "line 6 opens a quote"),
        ("", "this file is empty"),
        ("\ufeff \n,,\n", "this file is empty"),
        ("length,weight,kind\n", "a header but no rows of data"),
        ("x,kind\n1.5,\n2.5,\n", "the label column 'kind' has no values"),
        ("id,kind\n1,a\n2,b\n", "no column is left to learn from"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(64), "no workbook, or a damaged or locked one"),
        (b"PK\x03\x04 cut off", "no workbook, or a damaged or locked one"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text in UTF-8, UTF-16 or Windows-1252"),
        (gzip.compress(CLEAN.encode(), mtime=0), "not text in UTF-8, UTF-16 or Windows-1252"),
        (CLEAN.encode("utf-16-le"), "encoding='utf-16-le'"),
        ("<!DOCTYPE html>\n<html>", "web page, XML, JSON or PDF"),
        ('[{"kind": "cat"}]', "web page, XML, JSON or PDF"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isprintable() else "file",
)
def test_faulty_files(read, content, words):
    with refuses(words):
        read(content, "kind")


def test_trailing_separators_hide_no_long_row_in_a_headerless_file(read):
    with refuses("line 5 has 4 cells, but the table has 3 columns"):
        read(TRAILING.partition("\n")[2] + "1,5,3,cat,\n", 2)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"label": "species"}, "is not a column of this file, which has 'length', 'weight' and 'kind'"),
        ({"label": 3}, "a position from 0 to 2"),
        ({"label": "length"}, "'length' looks like a measurement"),
        ({"label": 1.0}, "1.0 is not a name or a position"),
        ({"ignore": ["colour"]}, "ignore='colour' is not a column"),
        ({"label": "kind", "ignore": 2}, "both the label and in ignore="),
        ({"header": 0}, "header must be True or False"),
        ({"skip_lines": [0]}, "counted from 1"),
        ({"decimal": ";"}, "decimal must be '.' or ','"),
        ({"separator": "tab"}, "separator must be one character"),
        ({"encoding": "klingon"}, "encoding='klingon' cannot read this file"),
        ({"sheet": 0}, "has no sheets"),
        ({"like": object()}, "like= takes a fitted Classifier"),
    ],
)
def test_faulty_arguments(read, options, words):
    with refuses(words):
        read(CLEAN, **options)


@pytest.mark.parametrize(("form", "words"), [("{}00", "a measurement"), ("pet {}", "names or free text")])
def test_label_that_hardly_repeats_is_refused(read, form, words):
    with refuses(f"'kind' looks like {words}"):
        read("x,kind\n" + "".join(f"1.5,{form.format(row)}\n" for row in range(1, 30)), "kind")


def test_paths_that_are_not_files(tmp_path):
    with refuses("there is no file"):
        read_table(tmp_path / "absent.csv")
    with refuses("is a folder"):
        read_table(tmp_path)
    with refuses("takes the path of a file"):
        read_table([[1, 2]])


def test_file_past_the_limit_is_refused_unread(tmp_path, monkeypatch):
    path = tmp_path / "large.csv"
    with path.open("wb") as file:
        file.truncate(201_000_000)
    monkeypatch.setattr(Path, "read_bytes", lambda path: pytest.fail("the file was read"))
    with refuses("this file is 201.0 MB, and the limit is 200 MB"):
        read_table(path)
    path.unlink()


def test_file_at_the_limit_is_read(read, monkeypatch):
    monkeypatch.setattr(_files, "MAX_BYTES", len(CLEAN))
    assert len(read(CLEAN).features) == 4
    with refuses("the limit is"):
        read(CLEAN + "\n")


def test_running_out_of_memory_gets_a_message(read, monkeypatch):
    def fail(*_):
        raise MemoryError

    monkeypatch.setattr(_files, "split_lines", fail)
    with pytest.raises(MemoryError, match="ran out of memory .* save a sample"):
        read(CLEAN)
