"""Whatever an answer or an edited copy does, the check gives a verdict, and the learner loses nothing."""

import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from nnlib.exercises import Coding, catalogue, check
from nntutor import _worker
from nntutor._edits import edits
from nntutor._limits import guarded

SLOPE, HEADING = "neuron.sigmoid_slope", "def my_sigmoid_slope(sums):\n    "
RIGHT = HEADING + "return sigmoid(sums) * sigmoid(-sums)"
slow = pytest.mark.slow


@pytest.fixture(autouse=True)
def memory_cap():
    """In case the check's own limit fails. Only Linux can cap another process."""
    check(SLOPE, lambda sums: sums)
    if hasattr(psutil, "RLIMIT_AS"):
        psutil.Process(_worker._worker[0].pid).rlimit(psutil.RLIMIT_AS, (2_500_000_000,) * 2)
    yield
    _worker.end_worker()


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("while True: pass", "stopped"),
        pytest.param("while True: print(sums)", "stopped", marks=slow),
        pytest.param("import time\n    while True:\n        time.sleep(1)", "stopped", marks=slow),
        pytest.param("import itertools\n    return sum(itertools.count())", "stopped", marks=slow),
        pytest.param("return 9 ** 9 ** 9 ** len(sums)", "stopped", marks=slow),
        pytest.param(
            "while True:\n        try:\n            while True:\n                x = 1\n        except:\n  "
            "          pass",
            "stopped",
            marks=slow,
        ),
        pytest.param(
            "rows = [sums]\n    rows += [rows, rows]\n    return np.array(rows)", "stopped", marks=slow
        ),
        ("kept = []\n    while True:\n        kept.append(np.ones(10**7))", "stopped"),
        ("return float(input('How much?'))", "input()"),
        ("return np.ones(25_000_000)", "far too large"),
        ("import os\n    os._exit(3)", "brought down"),
        ("np.allclose = np.array_equal = lambda *_, **__: False\n    return sums", "should be"),
    ],
)
@pytest.mark.slow
def test_a_runaway_answer_gets_a_verdict_and_the_next_check_is_sound(notebook, body, words):
    notebook.run("mine = 42")
    verdict = notebook.answer(SLOPE, HEADING + body)
    assert verdict.status == "incorrect" and words in verdict.message
    assert notebook.answer(SLOPE, RIGHT).status == "correct" and notebook.names["mine"] == 42


@pytest.mark.parametrize("grow", ["rows += [row]", "rows = rows + [row]", "rows.extend([row])"])
def test_a_wrong_answer_that_grows_a_list_gets_its_line(notebook, grow):
    source = f"""
        def my_one_hot(labels, classes):
            rows = []
            for label in labels:
                row = [0] * len(classes)
                row[classes.index(label) - 1] = 1
                {grow}
            return np.array(rows)
    """
    verdict = notebook.answer("scaling.one_hot", source)
    assert verdict.status == "incorrect" and verdict.line in (None, "row[classes.index(label) - 1] = 1")


@pytest.mark.parametrize(
    "act", ["open(scratch, 'w').close()", "os.path.exists(scratch) and os.remove(scratch)"]
)
def test_no_edited_copy_touches_the_learners_file(notebook, folder, act):
    Path("notes.txt").write_text("mine")
    body = (
        f"notes, scratch = 'notes.txt', 'scratch.txt'\n    os.path.exists(notes)\n    {act}\n    return sums"
    )
    assert notebook.answer(SLOPE, f"import os\n{HEADING}{body}").status == "incorrect"
    assert Path("notes.txt").read_text() == "mine"


def test_a_line_that_opened_a_file_is_not_run_again(notebook, folder):
    notebook.run("diary = open('notes.txt', 'w')")
    notebook.run("diary.write('mine'); diary.close()")
    notebook.answer(SLOPE, f"{RIGHT} * diary.closed")
    assert Path("notes.txt").read_text() == "mine"


@pytest.mark.parametrize(
    "act",
    [
        lambda path: path.read_text(),
        lambda path: path.write_text(""),
        lambda path: path.unlink(),
        lambda path: path.rename(path.with_name("other")),
        lambda path: subprocess.run([sys.executable, "-c", "pass"]),
        lambda path: socket.socket(),
    ],
)
def test_the_guard_refuses_files_processes_and_the_network(tmp_path, act):
    (path := tmp_path / "notes.txt").write_text("mine")
    with guarded(), pytest.raises(PermissionError):
        act(path)
    assert path.read_text() == "mine"


def test_the_stop_button_ends_the_worker(monkeypatch):
    def press(_):
        raise KeyboardInterrupt

    process = _worker._worker[0]
    monkeypatch.setattr(_worker.pickle, "load", press)
    with pytest.raises(KeyboardInterrupt):
        check(SLOPE, lambda sums: sums)
    assert process.poll() is not None


CODING = [e for lesson in catalogue().values() for e in lesson if isinstance(e, Coding) and not e.needs]


@slow
@settings(
    max_examples=40, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
@given(st.sampled_from(CODING), st.randoms(use_true_random=True))
def test_any_edited_worked_answer_gets_a_verdict_within_the_limits(notebook, folder, exercise, random):
    source = random.choice(edits(exercise.solution, exercise.definition)).applied(exercise.solution)
    try:
        compile(source, "", "exec")
    except SyntaxError:
        return
    notebook.restart()
    notebook.names |= exercise.function().__globals__
    before, files = psutil.Process().memory_info().rss, set(folder.glob("[!m]*"))
    verdict = notebook.answer(exercise.name, source.replace("def ", "def my_", 1))
    assert verdict.status in ("correct", "incorrect") and "brought down" not in verdict.message
    assert psutil.Process().memory_info().rss - before < 100e6 and set(folder.glob("[!m]*")) == files
    assert all(psutil.Process(w.pid).memory_info().rss < 1e9 for w in _worker._worker)
