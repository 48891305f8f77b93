"""What must not reach a student, by our commands or by nbgrader's, and course folders of earlier releases."""

import html
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from made_up import RIGHT, cell, contents, hand_in, hand_mark, page, quiz, read, rows, run, save, work
from nbformat import v4

from benchmarks._made_up_class import zipped

pytestmark = pytest.mark.extra
api = pytest.importorskip("nbgrader.api", reason="grading needs nbgrader, from the extra `teach`")
PROJECT = "a6_project/a6_project.ipynb"


def names(folder):
    return sorted(path.relative_to(folder).as_posix() for path in contents(folder))


def nbgrader(course, *arguments):
    subprocess.run([sys.executable, "-m", "nbgrader", *arguments], cwd=course, check=True)


@pytest.fixture
def old(tmp_path):
    """Made and graded by release 0.2, with made-up rows in the place of its table of pulsars."""
    shutil.unpack_archive(Path(__file__).with_name("course_of_0_2.zip"), tmp_path / "old")
    return tmp_path / "old"


def test_copies_of_a_source_are_not_released_and_its_data_is(course):
    copies = {
        "quiz.html": b"<p>The model answer.</p>",
        "quiz.pdf": b"%PDF",
        "quiz.ipynb.bak": b"{}",
        "old/script.py": b"### BEGIN SOLUTION",
        "backup.zip": zipped({"quiz.ipynb": b"{}"}),
    }
    for name, data in (copies | {"quiz.csv": b"1,2", "reading.pdf": b"%PDF"}).items():
        save(course / "source/quiz" / name, data)
    said = run("assign", course).out
    assert "released four.txt, quiz.csv, quiz.ipynb, reading.pdf\n" in said
    assert names(course / "release/quiz") == ["four.txt", "quiz.csv", "quiz.ipynb", "reading.pdf"]
    assert names(course / "private/quiz") == sorted(copies) and "quiz.html may give answers away" in said


def test_release_holds_exactly_what_assign_lists_and_nothing_is_lost(course):
    strays = ["quiz/.held_out.csv", "quiz/.ipynb_checkpoints/quiz.ipynb", "gone/gone.ipynb", "loose.txt"]
    for name in strays:
        save(course / "release" / name, name.encode())
    assert run("assign", course).code == 0
    assert sorted(path.name for path in (course / "release").rglob("*")) == ["four.txt", "quiz", "quiz.ipynb"]
    assert sorted(data.decode() for data in contents(course / "kept").values()) == sorted(strays)


def test_an_old_folder_is_migrated_once_and_keeps_its_split_and_its_old_files(old):
    before = contents(old)
    shutil.copy(old / "source/a6_project/.held_out.csv", old / "release/a6_project")
    assert run("assign", old).code == 0
    assert names(old / "private") == ["a6_project/.held_out.csv", "a6_project/project.toml"]
    assert list(old.rglob(".held_out.csv")) == [old / "private/a6_project/.held_out.csv"]
    for now in "private/a6_project/.held_out.csv", "release/a6_project/train.csv":
        assert (old / now).read_bytes() == before[old / "source/a6_project" / Path(now).name]
    renamed = [old / "nbgrader_config.py", old / "source" / PROJECT]
    assert set(contents(old / "kept").values()) == {before[path] for path in renamed}
    assert all(b"from nnteach import" in path.read_bytes() for path in renamed)
    after = contents(old / "source") | contents(old / "kept") | contents(old / "private")
    assert run("assign", old).code == 0
    assert contents(old / "source") | contents(old / "kept") | contents(old / "private") == after


def test_a_graded_project_refuses_another_split_and_a_copy_needs_its_settings(old):
    assert run("assign", old).code == 0
    save(old / "private/a6_project/project.toml", b'table = "nnlib:iris.csv"\nlabel = "species"')
    shutil.copytree(old / "source/a6_project", old / "source/copy")
    said = run("assign", old).err
    assert "graded with another split" in said and "needs its project.toml" in said


def test_scoring_cells_that_call_the_students_other_code_are_refused(old):
    source = read(old / "source" / PROJECT)
    cell(source, "fit-classifier-best").source += "\nfit_classifier(held_rows, held_labels)"
    save(old / "source" / PROJECT, source)
    assert run("assign", old).code == 0
    assert "use ['fit_classifier']" in run("grade", old).err


@pytest.mark.slow
def test_a_folder_of_release_0_2_keeps_every_mark(old):
    before = rows(old), rows(old, "a6_project")
    assert [score for score, _ in before[1].values()] == ["12.7", "13", "12.5"]
    assert before[0]["vague"] == ("4.5", "changed since hand mark")
    for command in "grade", "assign", "grade":
        assert run(command, old).code == 0
        assert (rows(old), rows(old, "a6_project")) == before
    assert "Well <strong>put</strong>" in page(old, "solved")
    hand_mark(old, 1.5, "vague")
    assert run("grade", old).code == 0 and rows(old)["vague"] == ("4.5", "graded")


@pytest.mark.slow
def test_held_out_labels_and_the_rivals_rows_are_out_of_a_students_reach(old):
    honest = read(old / "submitted/unweighted" / PROJECT)
    for student in "solved", "vague", "unweighted":
        shutil.rmtree(old / "submitted" / student)
    extras = {
        "every file": "import pathlib\nprint('files:', *pathlib.Path().glob('*.csv'))",
        "sample": "pd.read_csv('train.csv').groupby('signal').head(1).to_csv('train.csv', index=False)",
        "prints": "fit = fit_classifier\ndef fit_classifier(x, y):\n"
        "    predict = fit(x, y)\n    return lambda rows: print(len(rows), 'rows:', rows) or predict(rows)",
        "raises": "def fit_classifier(x, y):\n    def predict(rows):\n"
        "        assert len(rows) != 359, f'{len(rows)} rows: {rows}'\n"
        "        return y[: len(rows)]\n    return predict",
    }
    place = honest.cells.index(cell(honest, "fit-classifier")) + 1
    for student, code in extras.items():
        cells = [
            *honest.cells[:place],
            v4.new_code_cell(code),
            *honest.cells[place:],
            *map(v4.new_code_cell, ["%whos", "print(In[-9:])"]),
        ]
        hand_in(old, student, {**honest, "cells": cells}, PROJECT)
    assert run("grade", old).code == 0
    assert [rows(old, "a6_project")[student][0] for student in extras] == ["13", "13", "13", "5"]
    assert "files: train.csv\n" in page(old, "every file", "a6_project")
    assert "it failed on the held-out rows" in page(old, "raises", "a6_project")
    for student in extras:
        text = page(old, student, "a6_project")
        assert (
            "359 rows:" not in text and "held_labels" not in text and ",?" not in text and "Variable" in text
        )


@pytest.mark.slow
def test_nbgraders_commands_hand_out_no_secret_and_leave_grades_csv(old):
    assert run("assign", old).code == 0
    save(old / "source/a6_project/whole table.csv", b"1,2")
    save(old / "source/a6_project/.a6_project.ipynb.swp", b"")
    grades = (old / "grades.csv").read_bytes()
    nbgrader(old, "generate_assignment", "a6_project", "--force")
    assert names(old / "release/a6_project") == ["a6_project.ipynb", "train.csv"]
    assert "split_table" not in (old / "release" / PROJECT).read_text()
    nbgrader(old, "autograde", "a6_project", "--force", "--student", "vague")
    nbgrader(old, "generate_feedback", "a6_project", "--student", "vague")
    assert names(old / "feedback/vague/a6_project") == ["a6_project.html", "train.csv"]
    nbgrader(old, "export")
    assert (old / "grades.csv").read_bytes() == grades
    assert ",12.5," in (old / "nbgrader_grades.csv").read_text()


@pytest.mark.slow
def test_a_listing_of_variables_shows_none_of_the_hidden_tests(course):
    source = quiz()
    cell(source, "visible").source = "case = 2\nassert double(case) == four"
    hidden = "case, wanted = 987654, 1975308\nassert double(case) == wanted"
    cell(source, "hidden").source = f"### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"
    save(course / "source/quiz/quiz.ipynb", source)
    assert run("assign", course).code == 0
    notebook = work(course, RIGHT)
    numbers = "print('numbers:', [value for value in [*globals().values()] if type(value) is int], case)"
    notebook.cells += map(v4.new_code_cell, ["%whos", numbers, "print(wanted)", "print(In)", "%history"])
    hand_in(course, "s", notebook)
    assert run("grade", course).code == 0
    text = html.unescape(page(course, "s"))
    assert "numbers: [4, 2] 2" in text and "987654" not in text and "1975308" not in text
    assert rows(course)["s"][0] == "3"
