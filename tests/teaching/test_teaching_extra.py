"""The teaching commands where nbgrader is not installed."""

import subprocess
import sys

import pytest

from nnlib.cli import main


def test_the_command_line_loads_without_nbgrader():
    code = "import sys, nnlib.cli, nnlib.teaching; sys.exit('nbgrader' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("command", ["assign", "grade", "collect a1_neuron d.zip --sheet s.csv"])
def test_without_nbgrader_a_command_says_how_to_install_it(command, tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "nbgrader", None)
    assert main([command.split()[0], str(tmp_path / "course"), *command.split()[1:]]) == 1
    assert '".[teach]"' in capsys.readouterr().err
    assert not (tmp_path / "course").exists()
