"""What students' code may see and use: bubblewrap confines it on Linux, and Seatbelt on macOS."""

import json
import os
import shutil
import site
import subprocess
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import matplotlib
import psutil

import nnlib
import nntutor

PYTHON = os.path.normpath(sys.executable)  # In the sandbox, the folder before a `..` may not exist.
_SYSTEM = (
    "/usr /bin /sbin /lib /lib64 /etc/ld.so.cache /etc/alternatives /etc/fonts /etc/localtime /nix/store"
)
_MACOS = "/System/Library /System/Volumes/Preboot /Library/Frameworks /opt/homebrew /private/var/db /dev"
_PACKAGES = [Path(package.__file__ or "").parent for package in (nnlib, nntutor)]
_BUBBLEWRAP = "bwrap --unshare-all --cap-drop ALL --die-with-parent --new-session --proc /proc --dev /dev"
# A later rule overrules an earlier one.
_SEATBELT = """(version 1) (deny default) (allow process-fork process-exec sysctl-read file-read-metadata)
(allow signal process-info* (target same-sandbox)) (allow ipc-posix-sem) (allow file-read* (literal "/") {})
(deny file-read* {}) (allow file* network* (literal "/dev/null") {})"""


def _visible() -> list[Path]:
    """The system's programs, this Python, and the learner's packages with their data."""
    python = [sys.prefix, sys.base_prefix, *site.getsitepackages(), site.getusersitepackages()]
    python.append(os.path.dirname(vars(sys)["_base_executable"]))  # A virtual environment links to it.
    course = [*_PACKAGES, nnlib.data_path("iris.csv").parent, _PACKAGES[0].parent / "notebooks/exercises"]
    system = f"{_SYSTEM} {_MACOS * (sys.platform == 'darwin')}".split()
    paths = [Path(os.path.normpath(p)) for p in map(str, [*system, *python, *course]) if os.path.exists(p)]
    return sorted({*paths, *(path.resolve() for path in paths)})


def confinement(scratch: Path, course: Path) -> list[str]:
    """The words before a command that let it write in `scratch` alone, and work in its folder `work`."""
    visible = _visible()
    # Either may lie in a folder that must be seen, as the solved assignments do in site-packages.
    secrets = [course, Path(__file__).parent.resolve()]
    hidden = [
        v / s.relative_to(v.resolve()) for v in visible for s in secrets if s.is_relative_to(v.resolve())
    ]
    if sys.platform == "darwin":
        groups = visible, [*hidden, secrets[1]], [scratch]
        rules = [" ".join(f"(subpath {json.dumps(str(p), ensure_ascii=False)})" for p in g) for g in groups]
        rules[0] += f" (literal {json.dumps(str(_PACKAGES[0].parent), ensure_ascii=False)})"  # for `import`
        return ["/usr/bin/sandbox-exec", "-p", _SEATBELT.format(*rules)]
    words: list[str | Path] = [*_BUBBLEWRAP.split()]
    words += ["--bind", scratch / "home", "/tmp", "--bind", scratch / "home", "/dev/shm"]
    words += [word for path in visible for word in ("--ro-bind", path, path)]
    words += [word for path in hidden for word in ("--tmpfs", path, "--remount-ro", path)]
    words += [word for name in ("home", "work") for word in ("--bind", scratch / name, scratch / name)]
    return [*map(str, words), "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", str(scratch / "work")]


def prepare(scratch: Path) -> dict[str, str]:
    """Make the folders `home` and `work`, and return the whole environment of the code that runs there."""
    for name in "home", "work":
        (scratch / name).mkdir()
    for fonts in Path(matplotlib.get_cachedir()).glob("fontlist*.json"):  # It takes seconds to make anew.
        shutil.copy(fonts, scratch / "home")
    return {
        **{name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ},
        **dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "MPLCONFIGDIR"], str(scratch / "home")),
        **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "PYTHONUTF8"], "1"),
        # Unconfined, a forgotten `%pip install` must not change the instructor's Python in mid-batch.
        **dict.fromkeys(["PIP_NO_INDEX", "UV_OFFLINE"], "1"),
        "PYTHONUSERBASE": site.getuserbase(),
        "NBGRADER_EXECUTION": "autograde",
        "NNLIB_ANSWERS": "off",
    }


@cache
def obstacle(course: Path) -> str:
    """Why code cannot be confined on this computer, or nothing if it can."""
    if sys.platform not in ("linux", "darwin"):
        return "this system has no sandbox that nnlib can use"
    if sys.platform == "linux" and not shutil.which("bwrap"):
        return "bubblewrap is missing; install it, as with `sudo apt install bubblewrap`"
    with TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        trial = [PYTHON, "-c", "import socket, nnlib; socket.socket(socket.AF_UNIX).bind('trial')"]
        environment, command = prepare(scratch), [*confinement(scratch, course), *trial]
        run = subprocess.run(command, env=environment, cwd=scratch / "work", capture_output=True, text=True)
    return f"the sandbox fails with: {run.stderr.strip()[-300:]}" if run.returncode else ""


@cache
def compile_libraries() -> None:
    """Confined code cannot store bytecode, and uv installs none, so each kernel would compile these anew."""
    modules = "ipykernel.kernelapp, ipykernel.debugger, matplotlib_inline, sklearn.ensemble, nnlib.classifier"
    command = [
        sys.executable,
        "-P",
        "-c",
        f"import {modules}, nnlib.exercises, nnlib.plots, PIL.Image; PIL.Image.init()",
    ]
    subprocess.run(command, env=os.environ | {"PYTHONDONTWRITEBYTECODE": ""}, capture_output=True)


def kill_if_larger(pid: int, megabytes: float) -> bool:
    """End a process and all that it started, if together they hold more memory than this."""
    with suppress(psutil.Error):
        family = [*psutil.Process(pid).children(recursive=True), psutil.Process(pid)]
        if sum(member.memory_info().rss for member in family) > megabytes * 1e6:
            for member in family:
                with suppress(psutil.Error):
                    member.kill()
            return True
    return False
