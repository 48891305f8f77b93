import math
import sys
from textwrap import dedent

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import nnlib
import nntutor
from nnlib import exercises
from nntutor import _catalogue, _diagnose, _folder, _gather, _running, _search, _worker


def restart():
    """Forget all that a restart of Python would."""
    held = _running.sources, _running.unsaved, _running.in_use, _folder.unlogged, _gather.checked
    for memory in *held, nntutor._hints_asked, nntutor._repairs:
        memory.clear()


@pytest.fixture(autouse=True)
def a_fresh_learner():
    restart()
    yield
    restart()
    _catalogue.registered.clear()


@pytest.fixture
def no_worker(monkeypatch):
    """Judge in this process, as a browser does. With no clock, no verdict depends on the machine."""
    monkeypatch.setattr(_worker, "in_this_process", True)
    monkeypatch.setattr(_search, "MOST_SECONDS", math.inf)


@pytest.fixture
def no_search(monkeypatch, no_worker):
    """The search for the faulty line is slow where it finds nothing, and has tests of its own."""
    monkeypatch.setattr(_diagnose, "find_repair", lambda *_: None)


class Notebook:
    """Runs cells in IPython, as a kernel does."""

    def __init__(self, shell):
        self.shell, self.names = shell, shell.user_ns
        self.restart()

    def run(self, source):
        self.shell.run_cell(dedent(source).lstrip(), store_history=True).raise_error()

    def answer(self, name, source):
        self.run(f"{dedent(source).strip()}\n_verdict = check({name!r}, {exercises.find(name).my_name})")
        return self.names["_verdict"]

    def restart(self):
        restart()
        self.shell.reset(new_session=False)
        del self.shell.history_manager.input_hist_parsed[:]
        self.names |= {
            "np": np,
            "nnlib": nnlib,
            "sigmoid": nnlib.sigmoid,
            "sigmoid_slope": nnlib.sigmoid_slope,
        }
        self.names |= {"use": exercises.use, "check": exercises.check}


@pytest.fixture
def notebook(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path_factory.mktemp("ipython")))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    yield Notebook(shell)
    shell.restore_sys_module_state()
    InteractiveShell.clear_instance()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A learner's copy of the lessons, as the folder in which Python started."""
    (tmp_path / "03_backprop.ipynb").write_text("{}")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(_folder, "started_in", tmp_path)
    monkeypatch.delenv("NNLIB_ANSWERS", raising=False)
    return tmp_path
