"""The Python behind the site's buttons, run here without a browser."""

import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from nnlib.exercises import Coding, catalogue
from nntutor import _worker
from tools.site import ROOT, handouts, in_the_browser, point_downloads
from tools.site.in_the_browser import press


@pytest.fixture(scope="module")
def handouts_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("site") / "handouts.json"
    path.write_text(json.dumps(handouts(ROOT)))
    return path


@pytest.fixture
def checked(tmp_path, monkeypatch, handouts_file):
    monkeypatch.setattr(in_the_browser, "HANDOUTS", handouts_file)
    monkeypatch.setattr(_worker, "in_this_process", True)
    monkeypatch.setenv("NNLIB_ANSWERS", str(tmp_path))
    return lambda source, name="scaling.outside": json.loads(press("check", name, source, "{}"))


@pytest.mark.parametrize(
    "source, words",
    [
        ("x = 1\nmy_answer = (", "Line 2\n    my_answer = ("),
        ("x = 1\nreturn x", "Line 2"),
        ("x = 1\nmy_answer = test.inputs", "Line 2: my_answer = test.inputs\nNameError"),
        ("def f():\n    return 1 / 0\nf()", "Line 2: return 1 / 0\nZeroDivisionError"),
        ("raise SystemExit", "SystemExit"),
        ("answer = 1.5", "Keep the name my_answer"),
    ],
)
def test_code_that_does_not_reach_the_check_is_told_where_it_stopped(source, words, checked):
    reply = checked(source)
    assert words in reply["error"] and "<answer" not in reply["error"] and reply["changed"] == {}


def test_only_the_new_record_and_the_start_of_what_is_printed_come_back(checked):
    reply = checked("for _ in range(9999):\n    print('abc')\nmy_answer = 7")
    assert json.loads(reply["changed"]["my_work/checks.jsonl"])["status"] == reply["status"] == "incorrect"
    assert len(reply["printed"]) < 5000 and reply["printed"].endswith("(and more)")


def test_an_answer_may_use_what_the_cells_above_it_define_and_is_saved_with_it(checked):
    source = "def my_momentum_step(values, slopes, velocity, rate):\n    velocity = 0.9 * velocity + slopes\n"
    reply = checked(
        f"{source}    return sgd_step(values, velocity, None, rate)[0], velocity", "activations.momentum_step"
    )
    assert reply["status"] == "correct", reply
    assert "def sgd_step(" in reply["changed"]["my_work/activations/momentum_step.py"]


def test_an_untouched_stub_is_told_to_press_a_button(checked):
    lesson = next(e for e in catalogue()["03_backprop"] if isinstance(e, Coding))
    html = checked(lesson.stub.rpartition("\ncheck(")[0], lesson.name)["html"]
    assert "press <b>Check</b> again" in html and "<b>Hint</b>" in html and "hint(" not in html


def test_downloads_install_from_the_address_given(tmp_path):
    lesson = tmp_path / "_downloads" / "0a1b" / "01_one.ipynb"
    lesson.parent.mkdir(parents=True)
    nbformat.write(new_notebook(cells=[new_code_cell("import nnlib")]), lesson)
    point_downloads(tmp_path, "git+https://example.org/course.git")
    assert "git+https://example.org/course.git" in nbformat.read(lesson, as_version=4).cells[0].source
