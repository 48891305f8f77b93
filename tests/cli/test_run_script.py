"""run.py's decisions. The commands that it would start are recorded, since installing needs the network."""

import ast
import shutil
import subprocess
import sys
import venv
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
        if command[-1] == str(run.VENV):
            run.VENV.mkdir(exist_ok=True)
        return run.VENV.exists() or command[0] != run.PYTHON

    monkeypatch.setattr(run, "succeeds", succeeds)
    monkeypatch.setattr(run, "complaint", lambda *command: "" if succeeds(*command) else "failed")
    return started


def set_up(commands):
    """Whether the set-up made a new environment, and whether it installed."""
    commands.clear()
    run.set_up()
    return any(c.endswith(str(run.VENV)) for c in commands), any("requirements.txt" in c for c in commands)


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


@pytest.mark.parametrize("version", [(3, 9, 6), (3, 16, 0)])
@pytest.mark.parametrize("uv", [None, "/bin/uv"])
def test_on_another_python_uv_is_asked_for_one_that_fits(version, uv, commands, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(run.shutil, "which", lambda _: uv)
        patch.setattr(run.sys, "version_info", version)
        run.set_up()
    (made,) = [command for command in commands if command.endswith(str(run.VENV))]
    assert "--python >=3.11,<3.16" in made and made.startswith("venv" if uv else "-m uv venv")


def test_a_working_venv_is_used_whatever_python_starts_the_script(commands, monkeypatch):
    run.set_up()
    with monkeypatch.context() as patch:
        patch.setattr(run.sys, "version_info", (3, 16, 0))
        assert set_up(commands) == (False, False)


def test_if_no_python_can_be_had_the_message_says_which_to_get(commands, monkeypatch):
    monkeypatch.setattr(run, "succeeds", lambda *command, quiet=False: "--seed" not in command)
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=r"3\.11 to 3\.15.*python.org"):
        patch.setattr(run.sys, "version_info", (3, 9, 6))
        run.make_venv()


def test_an_unknown_command_gets_the_list(commands, capsys):
    assert run.main(["labs"]) == 2
    assert "python run.py lab" in capsys.readouterr().out
    assert commands == []


def test_an_old_python_can_read_the_script():
    assert ast.parse(Path(run.__file__).read_text("utf-8"), feature_version=(3, 7)).body


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A real, bare .venv in a folder with an awkward name, as an editable install leaves it."""
    root = tmp_path / "Łukasz café"
    for name in run.PACKAGES:
        (root / name).mkdir(parents=True)
        (root / name / "__init__.py").write_text(f"from {name}.part import WHERE")
        (root / name / "part.py").write_text("WHERE = __file__")
    (root / "nnlib" / "__main__.py").write_text("print('the command')")
    venv.create(root / ".venv", symlinks=sys.platform != "win32")
    monkeypatch.setattr(run, "ROOT", root)
    monkeypatch.setattr(run, "VENV", root / ".venv")
    monkeypatch.setattr(run, "PYTHON", str(root / ".venv" / run.IN_A_VENV))
    site = next(run.VENV.rglob("site-packages"))
    (site / "_editable_impl_nnlib.pth").write_text(str(root), encoding="utf-8")
    return site


def python(*arguments):
    return subprocess.check_output([run.PYTHON, "-I", *arguments], text=True).strip()


@pytest.mark.parametrize("skipped", [False, True], ids=["with the .pth file", "without"])
def test_the_course_is_imported_from_anywhere_whatever_becomes_of_the_pth_file(skipped, site):
    run.link()
    assert all(file.read_bytes().isascii() for file in site.rglob("*") if file.is_file())
    if skipped:
        (site / "_editable_impl_nnlib.pth").unlink()
    for name in run.PACKAGES:
        found = ast.literal_eval(python("-c", f"import {name}; print(ascii({name}.WHERE))"))
        assert Path(found) == run.ROOT / name / "part.py"
    assert python("-m", "nnlib") == "the command"


def test_a_package_that_is_really_installed_is_left_alone(site):
    (site / "nnteach").mkdir()
    (site / "nnteach" / "__init__.py").write_text("print('installed')")
    run.link()
    assert python("-c", "import nnteach") == "installed"


def test_a_failed_import_is_repaired_or_else_shown(site, monkeypatch):
    run.link()
    (run.ROOT / "nnlib" / "part.py").write_text("from removed_by_mistake import WHERE")
    monkeypatch.setattr(run, "install", lambda *_: None)
    with pytest.raises(SystemExit, match="(?s)No module named 'removed_by_mistake'.*delete the folder"):
        run.check_import()
    monkeypatch.setattr(run, "install", lambda *_: (site / "removed_by_mistake.py").write_text("WHERE = 1"))
    run.check_import()
    assert python("-c", "import nnlib; print(nnlib.WHERE)") == "1"


@pytest.mark.parametrize(
    "platform, said, cure",
    [
        ("win-arm64", "Retrying after connection broken by NewConnectionError", "internet"),
        ("win-arm64", "Failed building wheel for pyyaml", "ARM64"),
        ("linux-x86_64", "No space left on device", "Mend the cause"),
    ],
)
def test_a_failed_install_shows_its_cause(platform, said, cure, site, monkeypatch):
    (site / "pip.py").write_text(f"raise SystemExit({said!r})")
    monkeypatch.setattr(run.sysconfig, "get_platform", lambda: platform)
    with pytest.raises(SystemExit, match=f"(?s){said}.*{cure}") as stopped:
        run.install("-r", "requirements.txt")
    assert ("internet" in str(stopped.value)) == (cure == "internet")
