"""The first cell, with its calls to pip recorded. `python -m tools.elsewhere colab` uses the real pip."""

import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from nnlib.cli.first_cell import put_first_cell


def source(url=None):
    notebook = new_notebook()
    put_first_cell(notebook, url)
    return notebook.cells[0].source


@pytest.fixture
def missing(monkeypatch):
    # The cell drops "nnlib" from sys.modules; setting it here has monkeypatch put it back.
    monkeypatch.setitem(sys.modules, "nnlib", sys.modules["nnlib"])
    monkeypatch.setitem(sys.modules, "nnlib.exercises", None)


@pytest.fixture
def pip(monkeypatch):
    calls = []

    def run(command, **options):
        words = command[3:]
        if "--constraint" in words:
            words[2] = Path(words[2]).read_text()
        calls.append(words)
        return subprocess.CompletedProcess(command, "nowhere" in words[-1], "numpy==2.1.3\n", "No such host")

    monkeypatch.setattr(subprocess, "run", run)
    return calls


@pytest.mark.parametrize("minor", [4, 5])
def test_the_cell_stands_below_the_title_and_replaces_the_last_one(minor):
    notebook = new_notebook(cells=[new_markdown_cell("# Title"), new_code_cell("import nnlib")])
    notebook.nbformat_minor = minor
    put_first_cell(notebook)
    put_first_cell(notebook, "https://example.org/a.zip")
    assert [cell.source for cell in notebook.cells] == [
        "# Title",
        source("https://example.org/a.zip"),
        "import nnlib",
    ]
    nbformat.validate(notebook)


@pytest.mark.parametrize("url", [None, "https://example.org/a.zip"])
def test_it_does_nothing_where_the_package_is(url, pip, capsys):
    exec(source(url), {})
    assert (pip, capsys.readouterr().out) == ([], "")


def test_without_a_url_it_says_how_to_install_and_how_not_to(missing):
    with pytest.raises(
        ModuleNotFoundError, match=r"python run.py lab.*git\+URL.*Never install nnlib by name"
    ):
        exec(source(), {})


def test_the_url_stays_text_and_what_is_installed_is_held(missing, pip, monkeypatch):
    monkeypatch.setattr("importlib.metadata.distributions", lambda name: [name] * (name == "pandas"))
    url = 'https://example.org/it\'s "a" {b} $c\\\n.zip'
    exec(source(url), {})
    package, _, rest = pip
    assert package == ["install", "--no-deps", "--force-reinstall", "--", url]
    assert rest[:3] == ["install", "--constraint", "numpy==2.1.3\n"]
    # What is lacking comes within our limits, and what is there may be older than they ask.
    assert "tokenizers<1,>=0.22" in rest
    assert not [need for need in rest if need.startswith(("pandas", "jupyterlab", "nbgrader", "pytest"))]


def test_a_failed_install_shows_what_pip_said(missing, pip):
    with pytest.raises(RuntimeError, match="No such host\n.*Check that address"):
        exec(source("https://nowhere.example/a.zip"), {})


@pytest.mark.parametrize("name", ["nnlib", "nnlib==0.2", "", "--find-links=/x"])
def test_a_name_is_refused(name):
    with pytest.raises(ValueError, match="not a URL or a path"):
        source(name)
