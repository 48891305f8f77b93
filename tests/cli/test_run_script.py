"""run.py's decisions. The commands that it would start are recorded, since installing needs the network."""

import ast
import shutil
from pathlib import Path

import pytest

import run


@pytest.fixture
def commands(tmp_path, monkeypatch):
    for name in "requirements.txt", "pyproject.toml":
        shutil.copy(run.ROOT / name, tmp_path)
    monkeypatch.setattr(run, "ROOT", tmp_path)
    monkeypatch.setattr(run, "VENV", tmp_path / ".venv")
    started = []

    def succeeds(*command, quiet=False):
        started.append(" ".join(command[1:]))
        if "--clear" in command:
            run.VENV.mkdir(exist_ok=True)
        return run.VENV.exists()

    monkeypatch.setattr(run, "succeeds", succeeds)
    return started


def set_up(commands):
    """Whether the set-up made a new environment, and whether it installed."""
    commands.clear()
    run.set_up()
    return any("--clear" in c for c in commands), any("requirements.txt" in c for c in commands)


def test_the_set_up_is_done_once_and_again_when_the_pins_change(commands):
    assert set_up(commands) == (True, True)
    assert set_up(commands) == (False, False)
    (run.ROOT / "requirements.txt").write_text("numpy")
    assert set_up(commands) == (False, True)


def test_an_interrupted_set_up_starts_afresh(commands, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(run, "install", interrupt)
        run.set_up()
    assert set_up(commands) == (True, True)


@pytest.mark.parametrize("version", [(3, 10, 4), (3, 15, 0)])
def test_a_python_out_of_range_is_told_which_to_get(version, commands, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=rf"3\.{version[1]}.*3\.11 to 3\.14"):
        patch.setattr(run.sys, "version_info", version)
        run.main(["lab"])
    assert commands == []


def test_an_unknown_command_gets_the_list(commands, capsys):
    assert run.main(["labs"]) == 2
    assert "python run.py lab" in capsys.readouterr().out
    assert commands == []


def test_an_old_python_can_read_as_far_as_the_message():
    assert ast.parse(Path(run.__file__).read_text("utf-8"), feature_version=(3, 7)).body
