"""Run the lessons in a fresh environment: on another Python with our pins, or with Colab's versions."""

import argparse
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient

ROOT = Path(__file__).resolve().parent.parent


def _output(*command: str | Path) -> str:
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout


def _environment(python: str, folder: Path, requirements: str) -> Path:
    uv = ["uv"] if shutil.which("uv") else [sys.executable, "-m", "uv"]
    _output(*uv, "venv", "--quiet", "--seed", "--no-project", "--python", python, folder)
    _output(*uv, "pip", "install", "--quiet", "--python", folder, "-r", requirements)
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def pinned(python: str, lessons: list[str], scratch: Path) -> bool:
    there = _environment(python, scratch / "venv", "requirements.txt")
    tests = lessons or ["notebooks", "tests/exercises"]
    return not subprocess.call([there, "-m", "pytest", "-q", "-m", "models or not slow", *tests], cwd=ROOT)


def complaints(lesson: Path, kernels: Path) -> Iterator[str]:
    """Run the lesson on the kernel `elsewhere` in the folder `kernels`, and give its errors and warnings."""
    notebook = nbformat.read(lesson, as_version=4)
    specs = KernelSpecManager(kernel_dirs=[str(kernels)])
    kernel = AsyncKernelManager(kernel_name="elsewhere", kernel_spec_manager=specs)
    here = {"metadata": {"path": str(lesson.parent)}}
    NotebookClient(notebook, km=kernel, timeout=900, allow_errors=True, resources=here).execute(
        cleanup_kc=True
    )
    for number, cell in enumerate((cell for cell in notebook.cells if cell.cell_type == "code"), 1):
        for output in cell.outputs:
            if output.output_type == "error":
                yield f"code cell {number}: {output.ename}: {output.evalue}"
            elif output.get("name") == "stderr":
                yield f"code cell {number}: {output.text.strip()}"


def add_kernel(python: str | Path, kernels: Path) -> None:
    (kernels / "elsewhere").mkdir(parents=True)
    spec = {
        "argv": [str(python), "-Xfrozen_modules=off", "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    }
    (kernels / "elsewhere" / "kernel.json").write_text(json.dumps(spec))


def colab(python: str, lessons: list[str], scratch: Path) -> bool:
    there = _environment(python, scratch / "venv", "tools/colab.txt")
    add_kernel(there, scratch / "kernels")
    _output(sys.executable, "-m", "nnlib", "lessons", scratch / "lessons", "--install-from", ROOT)
    before = set(_output(there, "-m", "pip", "list", "--format=freeze").split())
    faults = 0
    for name in [Path(lesson).name for lesson in lessons] or sorted(os.listdir(scratch / "lessons")):
        if name.endswith(".ipynb"):
            found = list(complaints(scratch / "lessons" / name, scratch / "kernels"))
            print(f"{name}: {len(found) or 'no'} errors or warnings", *found[:3], sep="\n    ", flush=True)
            faults += len(found)
    after = set(_output(there, "-m", "pip", "list", "--format=freeze").split())
    print("The first cell added:", *sorted(after - before))
    print("It replaced:", *sorted(before - after) or ["nothing"])
    return not faults and before < after and not any(pin.startswith("jupyterlab==") for pin in after - before)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tools.elsewhere", description=__doc__)
    parser.add_argument("versions", choices=["pinned", "colab"])
    parser.add_argument("python", help="its path, or a version for uv to find; Colab has 3.13")
    parser.add_argument("lessons", nargs="*", help="by default, all")
    args = parser.parse_args()
    with TemporaryDirectory() as scratch:
        run = pinned if args.versions == "pinned" else colab
        passed = run(args.python, args.lessons, Path(scratch))
    sys.exit(not passed)
