"""`nnlib lessons` and `nnlib progress`. A small course that the tests change stands in for later releases."""

import json
import subprocess

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from nnlib._files import bundled
from nnlib.cli import _copy_lessons, main
from nnlib.exercises import check, find

NOTEBOOKS = bundled("notebooks")
LESSON = "01_one.ipynb"


@pytest.fixture
def release(tmp_path, monkeypatch):
    course = tmp_path / "course"
    course.mkdir()
    monkeypatch.setattr(_copy_lessons, "bundled", lambda _: course)

    def release(words):
        nbformat.write(new_notebook(cells=[new_markdown_cell(words), new_code_cell("1")]), course / LESSON)
        (course / "glossary.md").write_text(f"{words}\nterms\n")

    release("first")
    return release


@pytest.fixture
def mine(tmp_path):
    return tmp_path / "my lessons" / "été"


@pytest.fixture
def lessons(mine, capsys):
    def lessons(*options):
        assert main(["lessons", str(mine), *options]) == 0
        return capsys.readouterr().out

    return lessons


def read(path):
    return nbformat.read(path, as_version=4)


def run_and_save(path, typed=""):
    notebook = read(path)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.execution_count, cell.outputs = 1, [new_output("stream", text="1")]
    notebook.metadata.language_info = {"name": "python", "version": "3.13.1"}
    notebook.cells.append(new_code_cell(typed))
    nbformat.write(notebook, path)
    return path.read_bytes()


def test_the_copy_has_every_lesson_without_outputs_and_no_assignment(lessons, mine):
    lessons()
    names = sorted(path.name for path in NOTEBOOKS.glob("*.ipynb"))
    assert sorted(path.name for path in mine.glob("[!.]*")) == [*names, "glossary.md", "notation.md"]
    for name in names:
        copy, original = read(mine / name), read(NOTEBOOKS / name)
        assert [cell.source for cell in copy.cells] == [cell.source for cell in original.cells]
        assert "Never install it by name" in "".join(cell.source for cell in copy.cells)
        assert not any(cell.get("outputs") or cell.get("execution_count") for cell in copy.cells)


def test_an_unedited_copy_follows_each_release_run_or_not(release, lessons, mine):
    lessons()
    for words in "second", "third":
        release(words)
        assert "Brought 2 files up to date" in lessons()
        assert read(mine / LESSON).cells[0].source == words
        assert (mine / "glossary.md").read_text().startswith(words)
        run_and_save(mine / LESSON)
        (mine / "glossary.md").write_bytes(f"{words}\r\nterms\r\n".encode())


@pytest.mark.parametrize("typed", ["", "my_answer = 2"])
def test_with_no_newer_version_nothing_changes_and_none_is_offered(typed, release, lessons, mine):
    lessons()
    saved = run_and_save(mine / LESSON, typed)
    assert lessons("--newer") == "Kept 2 files with no newer version.\n"
    assert (mine / LESSON).read_bytes() == saved


def test_an_edited_copy_stays_and_the_newer_comes_beside_it_on_request(release, lessons, mine):
    lessons()
    saved = run_and_save(mine / LESSON, "my_answer = 2")
    release("second")
    for _ in range(2):
        assert f"a newer version exists: {LESSON}.\nTo get the newer beside yours" in lessons()
    assert "01_one_newer.ipynb" in lessons("--newer")
    assert "--newer" not in lessons()
    release("third")
    lessons()
    assert read(mine / "01_one_newer.ipynb").cells[0].source == "third"
    saved_too = run_and_save(mine / "01_one_newer.ipynb", "my_answer = 3")
    release("fourth")
    lessons("--newer")
    assert read(mine / "01_one_newer2.ipynb").cells[0].source == "fourth"
    assert [(mine / name).read_bytes() for name in (LESSON, "01_one_newer.ipynb")] == [saved, saved_too]


@pytest.mark.parametrize("content", [b"mine", b"[]", b'{"cells": [3]}', b"\xff\xfe", b""])
def test_a_damaged_lesson_or_record_loses_nothing(content, release, lessons, mine):
    lessons()
    for name in LESSON, _copy_lessons.RECORD:
        (mine / name).write_bytes(content)
    (mine / "glossary.md").unlink()
    release("second")
    assert "Copied 1 file" in lessons()
    assert (mine / LESSON).read_bytes() == content


def test_a_link_stays_a_link(release, lessons, mine, tmp_path):
    lessons()
    (mine / LESSON).rename(tmp_path / LESSON)
    try:
        (mine / LESSON).symlink_to(tmp_path / LESSON)
    except OSError:
        pytest.skip("this account may not make links")
    if not (mine / LESSON).is_symlink():
        pytest.skip("Wine reports success, and makes no link")
    release("second")
    assert "a newer version exists" in lessons() and (mine / LESSON).is_symlink()


def test_the_address_is_kept_through_an_update(release, lessons, mine):
    lessons()
    lessons("--install-from", "git+https://example.org/course.git")
    release("second")
    lessons()
    title, first, _ = read(mine / LESSON).cells
    assert title.source == "second" and "git+https://example.org/course.git" in first.source


def test_copies_by_the_first_release_are_brought_up_to_date(lessons, mine):
    mine.mkdir(parents=True)
    for name in _copy_lessons._FIRST_RELEASE:
        old = subprocess.run(["git", "show", f"4ea7af9:notebooks/{name}"], cwd=NOTEBOOKS, capture_output=True)
        if old.returncode:
            pytest.skip("this copy of the repository has no history")
        (mine / name).write_bytes(old.stdout)
    assert len(list(mine.iterdir())) == 14
    run_and_save(mine / "03_backprop.ipynb")
    saved = run_and_save(mine / "04_iris.ipynb", "# my note")
    assert "a newer version exists: 04_iris.ipynb." in lessons()
    assert (mine / "04_iris.ipynb").read_bytes() == saved
    main(["lessons", str(mine.parent)])
    differ = [p.name for p in mine.glob("[!.]*") if p.read_bytes() != (mine.parent / p.name).read_bytes()]
    assert differ == ["04_iris.ipynb"]
    assert json.loads((mine / _copy_lessons.RECORD).read_text())["version"] == 1


def test_what_cannot_work_is_refused_before_anything_is_written(release, tmp_path, capsys):
    (tmp_path / "notes").write_text("mine")
    before = sorted(tmp_path.rglob("*"))
    for words, cause in [
        (["lessons", str(tmp_path / "notes")], "is a file"),
        (["lessons", str(tmp_path / "course")], "originals"),
        (["lessons", str(tmp_path / "new"), "--install-from", "nnlib"], "not a URL"),
        (["progress", str(tmp_path / "new")], "no folder"),
    ]:
        assert main(words) == 1
        assert cause in capsys.readouterr().err
    assert sorted(tmp_path.rglob("*")) == before


def test_progress_shows_the_answers_in_that_folder(tmp_path, monkeypatch, capsys):
    with monkeypatch.context() as patch:
        patch.setenv("NNLIB_ANSWERS", str(tmp_path))
        check("scaling.outside", find("scaling.outside").answer())
        check("scaling.min_max", lambda train, test: 0)
    assert main(["progress", str(tmp_path)]) == 0
    said = capsys.readouterr().out
    assert "✓ outside" in said and "✗ min_max" in said and "01_scaling" in said.splitlines()[-1]
