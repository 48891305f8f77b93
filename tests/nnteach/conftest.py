import json
import shutil

import pytest
from made_up import ORIGINALS, quiz, run, save


@pytest.fixture(scope="session")
def empty(tmp_path_factory):
    """A course with the quiz alone."""
    pytest.importorskip("nbgrader", reason="grading needs nbgrader, from the extra `teach`")
    course = tmp_path_factory.mktemp("empty") / "course"
    save(course / ".nnlib.json", json.dumps({"copied": [path.stem for path in ORIGINALS]}).encode())
    save(course / "source/quiz/quiz.ipynb", quiz())
    save(course / "source/quiz/four.txt", b"4")
    assert run("assign", course).code == 0
    return course


@pytest.fixture
def course(empty, tmp_path):
    return shutil.copytree(empty, tmp_path / "course")
