"""The instructor's commands where their package is not installed."""

import pytest

from nnlib import cli


@pytest.mark.parametrize("command", ["assign", "grade", "collect a1_neuron d.zip --sheet s.csv"])
def test_a_command_says_how_to_install_it(command, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(cli, "entry_points", lambda group: [])
    assert cli.main([command.split()[0], str(tmp_path / "course"), *command.split()[1:]]) == 1
    assert '".[teach]"' in capsys.readouterr().err
    assert not (tmp_path / "course").exists()
