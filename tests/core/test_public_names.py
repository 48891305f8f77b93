"""What a learner sees on Shift+Tab, and which way the package's imports point."""

import ast
import inspect
import re
import sys
from pathlib import Path

import pytest

import nnlib
from tools.record_release import public_names

PACKAGE = Path(nnlib.__file__).parent
# Figure's parameters are matplotlib's, and nobody makes the other three: they are results.
RESULTS = ("Figure", "Runs", "Sweep", "Verdict")
CALLABLES = {name: thing for name, thing in public_names() if callable(thing) and not name.endswith(RESULTS)}
each_callable = pytest.mark.parametrize("thing", CALLABLES.values(), ids=CALLABLES)


@each_callable
def test_every_parameter_is_explained(thing):
    text = (inspect.getdoc(thing) or "").partition("Parameters\n----------\n")[2]
    headings = re.findall(r"^(\S[^:\n]*?)(?: :.*)?\n    \S", text, re.MULTILINE)
    explained = {name.strip("* ") for heading in headings for name in heading.split(",")}
    assert inspect.getdoc(thing)
    assert set(inspect.signature(thing).parameters) - {"self"} <= explained


@each_callable
def test_a_signature_is_a_few_lines_long(thing):
    signature = inspect.signature(thing)
    assert len(str(signature)) <= 100 + 45 * len(signature.parameters)


def imports(path):
    """Each module or name that a file imports, in full."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def is_subpackage(parts):
    return parts[0] == "nnlib" and len(parts) > 1 and (PACKAGE / parts[1]).is_dir()


def test_the_files_at_the_top_need_numpy_alone():
    for path in set(PACKAGE.glob("*.py")) - {PACKAGE / "__init__.py", PACKAGE / "__main__.py"}:
        for parts in imports(path):
            assert parts[0] in {"nnlib", "numpy", *sys.stdlib_module_names}, path.name
            assert not is_subpackage(parts), path.name


def test_no_subpackage_imports_what_is_private_to_another():
    for path in PACKAGE.glob("[!_]*/*.py"):
        for parts in filter(is_subpackage, imports(path)):
            assert parts[1] == path.parent.name or not any(part[0] == "_" for part in parts), (path, parts)
