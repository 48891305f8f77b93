"""Every piece of advice that a note or an error gives is pasted into the call, and must work."""

import ast
import io
import os
import re
import sys
from pathlib import Path

import pandas as pd
import pytest

import nnlib.tables
from nnlib.classifier import Classifier

FOLDER = Path(nnlib.tables.__file__).parent
PETS = "x,kind\n1.5,a\n2.5,b\n1.25,a\n3.5,b\n"
KIND = {"label": "kind"}
MODEL = Classifier(random_state=0).fit(pd.DataFrame({"x": [1.5, 2.5]}), ["a", "b"])


def two_sheets():
    with pd.ExcelWriter(content := io.BytesIO(), engine="openpyxl") as book:
        pd.read_csv(io.StringIO(PETS)).to_excel(book, sheet_name="Old", index=False)
        pd.DataFrame({"x": [9.5], "kind": ["c"]}).to_excel(book, sheet_name="Bo's", index=False)
    return content.getvalue()


# The file, the call, the argument whose advice is followed, and the last row of the result with its label.
CASES = [
    (PETS + "#" * 60 + ",a\n", KIND, "gaps", "nan a"),
    (PETS + "it's \\ odd,a\nnone,b\n", KIND, "gaps", "nan b"),
    (PETS + "-999,a\nnone,b\n-999,a\n", KIND | {"gaps": [-999]}, "gaps", "nan a"),
    ("x,kind\n2,a\n4,b\n-,a\n", KIND, "gaps", "nan a"),
    ("x,kind\n1.5,1\n2.5,2\n3.5,x\n", KIND, "gaps", "2.5 2"),
    (PETS + "4.5,NA\n", KIND, "gaps", "4.5 NA"),
    ("w,x,y,kind\n1,1.5,2.5,a\n1,2.5,3.5,b\n1,3.5,oops,a\n", KIND | {"ignore": "w"}, "ignore", "3.5 a"),
    ("dose,x,kind\n" + "".join(f"{n}0,1.5,{n % 2}\n" for n in range(1, 7)), KIND, "ignore", "1.5 0"),
    ("1.5,7\n", {"like": MODEL}, "ignore", "1.5"),
    ("1,5\n", {"like": MODEL}, "decimal", "1.5"),
    ('x,kind\n950,a\n"1,200",b\n', KIND, "decimal", "1.2 b"),
    ("Id,No,kind\n1,7,a\n2,8,b\n", KIND | {"keep": "No"}, "keep", "2.0 8.0 b"),
    ("x,kind\n90210,a\n02139,b\n", KIND, "categorical", "02139 b"),
    ("x,kind\n1.5,0.5\n2.5,1.5\n", KIND, "categorical", "2.5 1.5"),
    (PETS + "4.5,A\n", KIND, "merge_spellings", "4.5 A"),
    ("x,kind\n1.5,1\n2.5,01\n", KIND, "merge_spellings", "2.5 01"),
    ("x,kind\n1.5,x\n2.5,\n", KIND, "blank_label", "2.5 no"),
    (PETS + "1,5,a\n7,b\n2,5,a\n3,5,b\n", KIND | {"skip_lines": 7}, "skip_lines", "3.5 b"),
    (PETS + '4.5,"a\n', KIND, "skip_lines", "3.5 b"),
    ("x,kind\ncm,a\n1.5,a\n2.5,b\n", KIND, "skip_lines", "2.5 b"),
    (PETS + "1.5,a\n2.5,b\n" * 4 + "9.5,both\n", KIND, "skip_lines", "2.5 b"),
    (PETS + "4.5,\n", KIND | {"like": MODEL}, "skip_lines", "3.5 b"),
    (PETS + "4.5,total\n", KIND, "keep_lines", "4.5 total"),
    ("1.5,a\n2.5,b\n", {"label": -1}, "header", "2.5 b"),
    ("red,a\n", {"label": -1}, "header", "red a"),
    ("2019,2020\n1.5,1\n2.5,0\n", {"label": "2020"}, "header", "2.5 0"),
    ("x\n1,5\n2,3\n", {"header": False, "skip_lines": 1, "decimal": ","}, "separator", "2.0 3.0"),
    ("1.5\t\t0\n2.5\t\t1\n", {"label": -1, "keep": 1}, "separator", "2.5 nan 1"),
    (PETS.encode("utf-16-le"), KIND, "encoding", "3.5 b"),
    (PETS + "4.5,A\n5.5,A\n", KIND, "merge_spellings", "5.5 A"),
    (PETS + "4.5,NA\n5.5,NA\n", KIND, "gaps", "5.5 NA"),
    (PETS + "1.75,a\n2.75,b\n" * 3 + "-999,a\n", KIND, "gaps", "nan a"),
    ("x;kind\n" + "Bus;a\nCar;b\nBus, Car;a\n" * 3, KIND, "categorical", "Bus, Car a"),
    ("重量,等级\n1.5,大\n2.5,小\n".encode("gbk"), {"label": "等级"}, "encoding", "2.5 小"),
    (two_sheets(), KIND, "sheet", "9.5 c"),
    ("hello,a\nbye,b\n", {"label": 1, "text_column": 0}, "header", "bye b"),
    ("hello,a\n", {"label": 1, "text_column": 0}, "header", "hello a"),
    ("late, again\nthanks, all\n", {"text_column": "mail"}, "header", "thanks, all"),
]


def said(read, content, options):
    try:
        return " ".join(read(content, **options).notes)
    except ValueError as error:
        return str(error)


def pasted(message, argument):
    """The advice for this argument as a reader would copy it: up to the full stop that ends the sentence."""
    advice = re.search(rf"pass ({argument}=.*?)\.(?= [A-Z']|$)", message)[1]
    return advice, eval(f"dict({advice})")


@pytest.mark.parametrize(("content", "options", "argument", "last_row"), CASES, ids=range(len(CASES)))
def test_advice_works_when_pasted(read, content, options, argument, last_row):
    advice, change = pasted(said(read, content, options), argument)
    table = read(content, **options | change)
    label = [] if table.labels is None else [table.labels[-1]]
    assert " ".join(map(str, [*table.features.iloc[-1], *label])) == last_row
    assert advice not in " ".join(table.notes)


def advice_in_the_source():
    for path in FOLDER.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            adds = isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "adding"
            if adds or isinstance(node, ast.Constant) and re.search(r", pass \w+=", str(node.value)):
                yield path.name, range(node.lineno, node.end_lineno + 1)


def test_the_cases_reach_every_line_that_gives_advice(read):
    reached = set()

    def trace(frame, event, argument):
        if frame.f_code.co_filename.startswith(str(FOLDER)):
            reached.add((os.path.basename(frame.f_code.co_filename), frame.f_lineno))
            return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        for content, options, _, _ in CASES:
            said(read, content, options)
    finally:
        sys.settrace(before)
    places = list(advice_in_the_source())
    assert len(places) > 20
    assert [(name, lines) for name, lines in places if not {(name, line) for line in lines} & reached] == []
