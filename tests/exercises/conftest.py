import linecache
import math
from textwrap import dedent

import numpy as np
import pytest

import nnlib
from nnlib import exercises
from nnlib.exercises import _define, _diagnose, _repair, _saved, _use


def restart():
    """Forget all that a restart of Python would."""
    held = _use.answers, _use.in_use, _use._last_read, _saved.unsaved
    for memory in *held, exercises._hints_asked, exercises._repairs:
        memory.clear()


@pytest.fixture(autouse=True)
def a_fresh_learner(monkeypatch):
    # The search's limit on work is then its only limit, so no verdict depends on the machine.
    monkeypatch.setattr(_repair, "MOST_SECONDS", math.inf)
    restart()
    yield
    restart()
    _define.registered.clear()


@pytest.fixture
def no_search(monkeypatch):
    """The search for the faulty line is slow where it finds nothing, and has tests of its own."""
    monkeypatch.setattr(_diagnose, "find_repair", lambda *_: None)


class Notebook:
    """Runs cells as a kernel does: in one namespace, with their lines in linecache."""

    def __init__(self):
        self.names = {"__name__": "__main__", "np": np, "nnlib": nnlib, "sigmoid": nnlib.sigmoid}
        self.names |= {"sigmoid_slope": nnlib.sigmoid_slope, "use": exercises.use}

    def run(self, source):
        source = dedent(source).lstrip()
        file = f"<cell {len(linecache.cache)}>"
        linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
        exec(compile(source, file, "exec"), self.names)

    def answer(self, name, source):
        self.run(source)
        return exercises.check(name, self.names[exercises.find(name).my_name])

    def restart(self):
        restart()
        self.__init__()


@pytest.fixture
def notebook():
    return Notebook()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A learner's copy of the lessons, as the current folder."""
    (tmp_path / "03_backprop.ipynb").write_text("{}")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("NNLIB_ANSWERS", raising=False)
    return tmp_path
