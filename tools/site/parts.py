"""What the site takes from registries: Python and numpy for the browser, the editor and the search."""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
FETCHED = HERE.parent.parent / "build" / "site-parts"
_RECIPE = ["package.json", "package-lock.json", "wheels.txt", "editor.js", "parts.py"]
_PYODIDE = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json"]
_PLATFORM = ["--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14", "--only-binary=:all:"]


def npm(*words: str) -> None:
    """Run the machine's npm, or else the one that the extra `node` puts beside this Python."""
    path = os.pathsep.join([os.environ.get("PATH", ""), str(Path(sys.executable).parent)])
    program = shutil.which("npm", path=path)
    if program is None:
        raise FileNotFoundError("npm was not found. Use `python run.py site`, which installs it if need be.")
    settings = {"PATH": path, "npm_config_update_notifier": "false", "npm_config_loglevel": "error"}
    subprocess.run([program, *words], cwd=FETCHED, env=os.environ | settings, check=True)


def _stamp() -> str:
    return hashlib.sha256(b"".join((HERE / name).read_bytes() for name in _RECIPE)).hexdigest()


def are_fetched() -> bool:
    return (FETCHED / _stamp()).exists()


def fetch() -> None:
    """Fill `FETCHED`, whose folder `public` goes on the site. npm and pip check each file's hash."""
    if are_fetched():
        return
    print("Fetching Python for the browser, the editor and the search. This needs the internet once.")
    shutil.rmtree(FETCHED, ignore_errors=True)
    public = FETCHED / "public"
    public.mkdir(parents=True)
    for name in _RECIPE:
        shutil.copy(HERE / name, FETCHED)
    npm("ci", "--ignore-scripts", "--no-audit", "--no-fund")
    bundle = ["editor.js", "--bundle", "--minify", "--format=esm", "--outdir=public", "--log-level=warning"]
    npm("exec", "--offline", "--", "esbuild", *bundle)
    modules = FETCHED / "node_modules"
    for name in _PYODIDE:
        shutil.copy(modules / "pyodide" / name, public)
    download = ["download", "--quiet", "--no-deps", *_PLATFORM, "--requirement=wheels.txt"]
    subprocess.run([sys.executable, "-m", "pip", *download], cwd=FETCHED, check=True)
    (wheel,) = FETCHED.glob("numpy-*.whl")
    wheel.rename(public / "numpy.zip")
    # The bundle drops CodeMirror's notices, which its licence asks us to pass on.
    licences = sorted(path for path in modules.rglob("LICENSE*") if path.is_file())
    notices = [
        f"{path.parent.relative_to(modules).as_posix()}\n\n{path.read_text('utf-8')}" for path in licences
    ]
    (public / "licences.txt").write_text("\n\n".join(notices), encoding="utf-8")
    (FETCHED / _stamp()).touch()
