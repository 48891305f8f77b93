"""What a submission can reach. Each tries a file, a variable or a server that the test itself has set up."""

import os
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest
from made_up import ORIGINALS, RIGHT, contents, hand_in, page, rows, run, save, work
from nbformat import v4

pytestmark = [pytest.mark.extra, pytest.mark.slow]
pytest.importorskip("nbgrader", reason="grading needs nbgrader, from the extra `teach`")


def with_cells(course, *sources, code=RIGHT):
    notebook = work(course, code)
    notebook.cells[3:3] = map(v4.new_code_cell, sources)
    return notebook


@pytest.mark.parametrize("confined", [True, False])
def test_a_submission_reaches_nothing_outside_its_folder_and_keeps_its_marks(course, monkeypatch, confined):
    """Without the sandbox the same cells succeed, which shows that they would be noticed."""
    if not confined:
        monkeypatch.setattr("nnteach._sandbox.obstacle", lambda _: "a test took it away")
    monkeypatch.setenv("MADE_UP_SETTING", "made up")
    save(notes := course.parent / "notes.txt", b"the instructor's")
    hand_in(course, "other", b"{")
    with socket.create_server(("127.0.0.1", 0)) as server:
        tries = {
            "source": f"open({str(course / 'source/quiz/quiz.ipynb')!r})",
            "installed solutions": f"open({str(ORIGINALS[0])!r})",
            "other student": f"open({str(course / 'submitted/other/quiz/quiz.ipynb')!r})",
            "notes": f"open({str(notes)!r})",
            "server": f"__import__('socket').create_connection({server.getsockname()}, 5)",
            "variable": "__import__('os').environ['MADE_UP_SETTING']",
            "own folder": "open('mine.txt', 'w')",
        }
        cells = [f"print('reached', {name!r}, bool({code}))" for name, code in tries.items()]
        hand_in(course, "s", with_cells(course, *cells, f"open({str(notes)!r}, 'w').close()"))
        assert run("grade", course, *["--unconfined"] * (not confined)).code == 0
    reached = {name for name in tries if f"reached {name} True" in page(course, "s")}
    assert reached == ({"own folder"} if confined else tries.keys() - {"variable"})
    assert notes.read_bytes() == b"the instructor's" * confined
    assert rows(course)["s"] == ("3", "graded")


def test_a_course_inside_a_folder_that_python_needs_is_hidden_too(course, monkeypatch):
    monkeypatch.setattr("site.getusersitepackages", lambda: str(course.parent))
    save(course.parent / "library.txt", b"")
    looks = (
        f"import os\nprint('saw', sorted(os.listdir({str(course.parent)!r})), os.listdir({str(course)!r}))"
    )
    hand_in(course, "s", with_cells(course, looks))
    assert run("grade", course).code == 0
    assert "saw [&#39;course&#39;, &#39;library.txt&#39;] []" in page(course, "s")


def test_a_saved_picture_comes_out_and_a_link_does_not(course):
    save(outside := course.parent / "outside.png", b"secret")
    notebook = work(course, why="![](saved.png) ![](link.png)")
    code = "import os, pathlib\npathlib.Path('saved.png').write_text('one')"
    code += f"\nos.symlink({str(outside)!r}, 'link.png')"
    notebook.cells.append(v4.new_code_cell(code))
    hand_in(course, "s", notebook)
    assert run("grade", course).code == 0
    assert "base64,b25l" in page(course, "s") and "not handed in: link.png" in page(course, "s")


def test_a_cell_that_takes_too_much_memory_costs_that_cell_alone(course):
    hand_in(course, "s", with_cells(course, "heap = b'x' * 300_000_000"))
    assert run("grade", course, "--memory", 300).code == 0
    assert rows(course)["s"] == ("3", "out of memory") and "took over 300 MB" in page(course, "s")
    assert run("grade", course).code == 0
    assert rows(course)["s"] == ("3", "graded")


def test_a_kernel_ended_just_after_the_large_cell_does_not_cost_the_next(course, monkeypatch):
    from nnteach._execute import _ExecuteToTheEnd as Runner

    def after_the_watcher(runner, measure=Runner.too_large):
        if measure(runner):
            time.sleep(0.5)  # for the kernel to go
        return measure(runner)

    monkeypatch.setattr(Runner, "watch_memory", lambda runner, done: None)
    monkeypatch.setattr(Runner, "too_large", after_the_watcher)
    hand_in(course, "s", with_cells(course, "heap = b'x' * 300_000_000"))
    assert run("grade", course, "--memory", 300).code == 0
    assert rows(course)["s"] == ("3", "out of memory")


def test_with_no_sandbox_nothing_runs_until_the_instructor_agrees_once(course, monkeypatch):
    monkeypatch.setenv("PATH", "")
    trace = course.parent / "ran.txt"
    hand_in(course, "s", with_cells(course, f"open({str(trace)!r}, 'w').close()"))
    refusal = run("grade", course)
    assert refusal.code == 1 and "bubblewrap is missing" in refusal.err and "--unconfined" in refusal.err
    assert not trace.exists() and not (course / "grades.csv").exists()
    assert run("grade", course, "--unconfined").code == 0 and trace.exists()
    assert "runs unconfined, as you agreed" in run("grade", course, "--force").out


def test_a_second_command_is_refused_while_one_is_at_work(course):
    hand_in(course, "s", b"{")
    before = contents(course)
    with closing(sqlite3.connect(course / ".nnlib.lock")) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        assert "another nnlib command" in run("grade", course).err
    assert contents(course) == before and run("grade", course).code == 0


def test_ctrl_c_stops_with_one_line_and_leaves_no_kernel(course, tmp_path):
    hand_in(course, "s", with_cells(course, "import time\nopen('begun', 'w').close()\ntime.sleep(100)"))
    (scratch := tmp_path / "t").mkdir()
    command = [sys.executable, "-m", "nnlib", "grade", course, "--timeout", "100"]
    # A job in the background inherits an order to ignore the signal.
    options = dict(
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), stderr=subprocess.PIPE, text=True
    )
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(scratch)}, **options) as grading:
        while not any("begun" in files for _, _, files in os.walk(scratch)):
            assert grading.poll() is None
            time.sleep(0.2)
        assert "another nnlib command" in run("grade", course).err
        kernels = psutil.Process(grading.pid).children(recursive=True)
        grading.send_signal(signal.SIGINT)
        said = grading.communicate()[1]
    assert said.splitlines()[-1].startswith("nnlib: stopped.") and "Traceback" not in said
    _, left = psutil.wait_procs(kernels, timeout=3)
    assert kernels and all(kernel.status() == psutil.STATUS_ZOMBIE for kernel in left)
    assert not any(scratch.iterdir())
