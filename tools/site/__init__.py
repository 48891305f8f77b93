"""Building the web site, from the lessons' stored outputs, the manual and the docstrings."""

import ast
import json
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

import nbformat

from nnlib.cli.first_cell import put_first_cell
from nntutor._source import as_typed, names_needed
from tools.site import parts

ROOT = Path(__file__).resolve().parent.parent.parent
# Pages keep their places in the repository, so that a relative link works in both. This leads to the first.
_FRONT_DOOR = """<!DOCTYPE html>
<html lang="en"><title>nnlib</title>
<meta http-equiv="refresh" content="0; url=docs/index.html">
<a href="docs/index.html">The course</a></html>
"""
_SEARCH = [
    "--silent",
    "--glob={README.html,data/*.html,docs/*.html,notebooks/*.html}",
    "--root-selector=article.bd-article",
    # An excerpt should be prose, and should give no answer away.
    "--exclude-selectors=.headerlink,.toctree-wrapper,.cell,.exercise,.my-work,.math,details",
]


def handouts(root: Path) -> dict[str, list[str]]:
    """For each exercise, its lesson's definitions, imports and plain constants from the cells above it."""
    found: dict[str, list[str]] = {}
    for lesson in sorted(root.glob("notebooks/*.ipynb")):
        above: list[str] = []
        for cell in nbformat.read(lesson, as_version=4).cells:
            if "exercise" in cell.metadata:
                found[cell.metadata.exercise] = list(above)
            elif cell.cell_type == "code":
                for node in ast.parse(cell.source).body:
                    text = as_typed(cell.source, node)
                    is_plain = isinstance(node, ast.Assign) and set(names_needed(text)) <= {"np", "nnlib"}
                    if is_plain or isinstance(
                        node, ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom
                    ):
                        above.append(text)
    return found


def _pack_course(root: Path, target: Path) -> None:
    """What the browser's Python needs, laid out as in the repository. The assignments hold solutions."""
    with ZipFile(target, "w", ZIP_DEFLATED) as packed:
        for pattern in "nnlib/**/*.py", "nntutor/*.py", "notebooks/exercises/**/*.py", "data/*.csv":
            for path in sorted(root.glob(pattern)):
                if path.stat().st_size < 500_000:
                    packed.write(path, path.relative_to(root))
        packed.write(parts.HERE / "in_the_browser.py", "in_the_browser.py")
        packed.writestr("handouts.json", json.dumps(handouts(root)))


def point_downloads(pages: Path, install_from: str) -> None:
    for download in pages.glob("_downloads/*/*.ipynb"):
        notebook = nbformat.read(download, as_version=4)
        put_first_cell(notebook, install_from)
        nbformat.write(notebook, download)


def _finish(root: Path, pages: Path, install_from: str | None) -> None:
    (pages / "index.html").write_text(_FRONT_DOOR, encoding="utf-8")
    # Without this, GitHub Pages leaves out the folders whose names start with an underscore.
    (pages / ".nojekyll").touch()
    shutil.copytree(parts.FETCHED / "public", pages / "_static" / "live", dirs_exist_ok=True)
    _pack_course(root, pages / "_static" / "live" / "course.zip")
    parts.npm("exec", "--offline", "--", "pagefind", f"--site={pages}", *_SEARCH)
    # The theme loads Sphinx's own index with every page, and nothing reads it.
    (pages / "searchindex.js").write_text("")
    if install_from:
        point_downloads(pages, install_from)


def build(root: Path, site: Path, install_from: str | None = None) -> bool:
    """Replace the folder `site` with the pages of the project at `root`. Any warning leaves it as it was.

    It needs `parts.fetch()` to have run, and no network.
    """
    with TemporaryDirectory() as scratch:
        pages, doctrees = Path(scratch, "pages"), Path(scratch, "doctrees")
        options = ["--quiet", "--fail-on-warning", "--conf-dir", "docs", "--doctree-dir", str(doctrees)]
        if subprocess.call([sys.executable, "-m", "sphinx", *options, ".", str(pages)], cwd=root):
            return False
        _finish(root, pages, install_from)
        if site.exists():
            shutil.rmtree(site)
        shutil.copytree(pages, site)
    return True
