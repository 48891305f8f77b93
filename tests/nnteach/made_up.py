"""A small assignment of an instructor's own, and helpers to hand it in and read the results."""

import contextlib
import csv
import io
import json
from pathlib import Path
from types import SimpleNamespace

import nbformat
from nbformat import v4

import nnteach
from nnlib.cli import main

ORIGINALS = sorted((Path(nnteach.__file__).parent / "assignments").glob("*.ipynb"))
RIGHT = "def double(number):\n    return number + number"
HIDDEN = """\
### BEGIN HIDDEN TESTS
assert double(-987654) == -1975308, "Think of negative numbers.\\nWanted -1975308"
### END HIDDEN TESTS"""


def marked(new_cell, name, source, points=None, solution=False):
    marks = dict(grade_id=name, grade=bool(points), solution=solution, locked=not solution, schema_version=3)
    return new_cell(source, id=name, metadata={"nbgrader": marks | ({"points": points} if points else {})})


def quiz():
    """An instructor's own assignment of 5 marks. It imports nothing, so a class runs quickly."""
    answer = "def double(number):\n    ### BEGIN SOLUTION\n    return 2 * number\n    ### END SOLUTION"
    cells = [
        v4.new_markdown_cell("# Quiz", id="title"),
        marked(v4.new_code_cell, "given", "with open('four.txt') as file:\n    four = int(file.read())"),
        marked(v4.new_code_cell, "double", answer, solution=True),
        marked(v4.new_code_cell, "visible", "assert double(2) == four", points=1),
        marked(v4.new_code_cell, "hidden", f"# Hidden tests\n{HIDDEN}", points=2),
        marked(v4.new_markdown_cell, "why", "The model answer.", points=2, solution=True),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})


def run(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        code = main([str(argument) for argument in arguments])
    return SimpleNamespace(code=code, out=out.getvalue(), err=err.getvalue())


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())


def read(path):
    return nbformat.read(path, as_version=4)


def cell(notebook, name):
    return next(cell for cell in notebook.cells if cell.id == name)


def work(course, code=RIGHT, **others):
    notebook = read(course / "release/quiz/quiz.ipynb")
    for name, source in {"double": code, **others}.items():
        cell(notebook, name).source = source
    return notebook


def hand_in(course, student, notebook, name="quiz/quiz.ipynb"):
    save(course / "submitted" / student / name, notebook)


def rows(course, assignment="quiz"):
    with (course / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        found = [row for row in csv.DictReader(file) if row["assignment"] == assignment]
    return {row["student"]: (row["score"], row["status"]) for row in found}


def page(course, student, assignment="quiz"):
    return (course / "feedback" / student / assignment / f"{assignment}.html").read_text(encoding="utf-8")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def hand_mark(course, score, student="student-1", comment="Say <b>why</b>."):
    """What the marking page does. It saves a mark only if that differs from what its box holds."""
    from nbgrader import api

    with api.Gradebook(f"sqlite:///{course / 'gradebook.db'}") as gradebook:
        grade = gradebook.find_grade("why", "quiz", "quiz", student)
        if grade.manual_score != score:
            grade.manual_score, grade.needs_manual_grade = score, False
        gradebook.find_comment("why", "quiz", "quiz", student).manual_comment = comment
        gradebook.db.commit()
