"""Set the course up in .venv if need be, and run a command there.

python run.py lab [jupyter options]    open your own copy of the lessons where you left off
python run.py test [pytest options]    run every test, and check every lesson's outputs
python run.py refresh [notebooks]      run the notebooks and store their outputs
python run.py bench [sections]         measure speed and accuracy beside peers
python run.py site [--serve]           build the web site in build/site, and serve it
"""

# Standard library only, and syntax that Python 3.6 can read, since any Python may be asked to run this.
import hashlib
import os
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory

OLDEST, NEWEST = (3, 11), (3, 15)
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
IN_A_VENV = "Scripts/python.exe" if os.name == "nt" else "bin/python"
PYTHON = str(VENV / IN_A_VENV)
COMMANDS = {
    "lab": ["tools.lab"],
    "test": ["pytest", "-n", "auto", "--maxprocesses=4", "--dist=loadscope"],
    "refresh": ["tools.refresh"],
    "bench": ["benchmarks"],
    "site": ["tools.site"],
}
PACKAGES = "nnlib", "nntutor", "nnteach"
FORWARDER = """\
# Written by run.py. Importing this gives the package of the same name in the course's folder.
import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

spec = spec_from_file_location(__name__, Path(__file__).parents[{up}] / __name__ / "__init__.py")
sys.modules[__name__] = module_from_spec(spec)
spec.loader.exec_module(sys.modules[__name__])
"""


def succeeds(*command: str, quiet: bool = False) -> bool:
    sink = subprocess.DEVNULL if quiet else None
    try:
        return subprocess.call(command, cwd=str(ROOT), stdout=sink, stderr=sink) == 0
    except OSError:
        return False


def complaint(*command: str) -> str:
    """The end of what a command said if it failed, and "" if it did not."""
    done = subprocess.run(command, cwd=str(ROOT), stderr=subprocess.PIPE)
    said = done.stderr.decode(errors="replace").strip().splitlines()[-15:]
    return ("\n".join(said) or f"It ended with code {done.returncode}.") if done.returncode else ""


def link() -> None:
    """Let .venv import the course from any folder, which an install leaves to a .pth file with our path.

    Python 3.11 on Windows misreads an accent in such a file, or dies of it (cpython#77102), so the path
    is made relative. And Python skips the file once iCloud has hidden it (uv#16977), so each package
    also gets a forwarder.
    """
    for site in [*VENV.glob("Lib/site-packages"), *VENV.glob("lib/python*/site-packages")]:
        up = len(site.relative_to(ROOT).parts)
        for name in PACKAGES:
            for file in site.glob(f"_*{name}.pth"):
                file.unlink()  # uv may share the file with its cache.
                file.write_text(os.path.join(*[os.pardir] * up) + "\n")
            if not (site / name / "__init__.py").exists():
                (site / name).mkdir(exist_ok=True)
                (site / name / "__init__.py").write_text(FORWARDER.format(up=up + 1))


def install(*what: str) -> None:
    """With uv, which takes seconds; failing that with pip, which knows of any proxy set up for it."""
    by_uv = complaint(PYTHON, "-m", "uv", "pip", "install", "--quiet", "--python", PYTHON, *what)
    link()
    by_pip = by_uv and complaint(PYTHON, "-m", "pip", "install", *what)
    link()
    if not by_pip:
        return
    cure = "Mend the cause that they name, and run this again."
    if re.search("ConnectionError|ProxyError|SSLError|NameResolution|timed out", by_pip):
        cure = "The package index could not be reached. Check the internet connection, and run this again."
    elif sysconfig.get_platform() == "win-arm64":
        cure = (
            "Some of the packages are not made for the ARM64 Python. Install the one called "
            '"Windows installer (64-bit)" from python.org/downloads/windows, and run this again with it.'
        )
    sys.exit(f"\nuv said:\n{by_uv}\n\npip said:\n{by_pip}\n\nThe packages could not be installed. {cure}")


def make_venv() -> None:
    """From this Python if it fits. Otherwise uv finds one that does, or fetches one."""
    # If .venv is active, this Python lives in the folder that is about to be cleared.
    outside = getattr(sys, "_base_executable", sys.executable)
    fits = OLDEST <= sys.version_info[:2] <= NEWEST
    if fits and succeeds(outside, "-m", "venv", "--clear", str(VENV)):
        return
    this, oldest, newest = ("{}.{}".format(*version) for version in (sys.version_info, OLDEST, NEWEST))
    if not fits:
        print(f"This is Python {this}. Looking for one from {oldest} to {newest}.", flush=True)
    with TemporaryDirectory() as scratch:
        uv, helper = ["uv"], os.path.join(scratch, IN_A_VENV)
        if not shutil.which("uv"):
            if not succeeds(outside, "-m", "venv", scratch):
                sys.exit("Python could not make .venv. On Debian or Ubuntu: sudo apt install python3-venv")
            succeeds(helper, "-m", "pip", "install", "uv", quiet=True)
            uv = [helper, "-m", "uv"]
        wanted = f">={oldest},<{NEWEST[0]}.{NEWEST[1] + 1}"
        shutil.rmtree(VENV, ignore_errors=True)
        if not succeeds(*uv, "venv", "--seed", "--no-project", "--python", wanted, str(VENV)):
            sys.exit(
                f"No Python from {oldest} to {newest} could be found or fetched. Check the internet "
                f"connection, or install Python {newest} from python.org/downloads, and run this again."
            )


def set_up() -> None:
    # The stamp is empty until the end, so a set-up that was cut short, moved or outdated is done again.
    stamp = VENV / "ready"
    recipe = [(ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml")]
    wanted = hashlib.sha256(b"".join([*recipe, os.fsencode(ROOT)])).hexdigest()
    probe = f"import sys, pip; sys.exit(not {OLDEST} <= sys.version_info[:2] <= {NEWEST})"
    link()
    usable = succeeds(PYTHON, "-c", probe, quiet=True)
    if usable and stamp.is_file() and stamp.read_text() == wanted:
        return
    print("Setting up .venv. This needs the internet once, and takes about a minute.", flush=True)
    interrupted = stamp.is_file() and not stamp.read_text()
    usable = usable and not interrupted and succeeds(PYTHON, "-m", "pip", "--version", quiet=True)
    if not usable:
        make_venv()
    stamp.write_text("")
    succeeds(PYTHON, "-m", "pip", "install", "uv", quiet=True)
    install("-r", "requirements.txt")
    stamp.write_text(wanted)


def check_import() -> None:
    """A notebook's Python starts in another folder. With -I, this one is not searched either."""
    probe = PYTHON, "-I", "-c", "import nnlib, nntutor"
    if complaint(*probe):
        print("The course cannot be imported in .venv. Installing it again.", flush=True)
        install("-r", "requirements.txt")
        said = complaint(*probe)
        if said:
            sys.exit(
                f"{said}\n\nThe course still cannot be imported. Undo any change of yours to a file named "
                "above, or else delete the folder .venv, and run this again. Your lessons are not in it."
            )


def main(arguments: "list[str]") -> int:
    if not arguments or arguments[0] not in COMMANDS:
        print(__doc__)
        return 0 if arguments in ([], ["-h"], ["--help"]) else 2
    name, options = arguments[0], arguments[1:]
    set_up()
    check_import()
    if name == "site":
        install("-e", ".[site]", "-c", "tools/extras.txt")
        if not shutil.which("npm"):
            install("-e", ".[node]", "-c", "tools/extras.txt")
    command = [PYTHON, "-m", *COMMANDS[name], *options]
    os.chdir(ROOT)
    if os.name != "nt":
        os.execv(PYTHON, command)
    # Windows cannot hand the process over, so wait, and leave Ctrl+C to the command.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("Stopped. Run the same command again to finish the set-up.")
