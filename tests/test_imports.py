"""Which way imports point, between the three packages and inside nnlib."""

import ast
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
NNLIB = ROOT / "nnlib"


def imports(paths):
    """Each file, with each module or name that it imports, in full."""
    found = []
    for path in paths:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                found += [(path, alias.name.split(".")) for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                found += [(path, [*node.module.split("."), alias.name]) for alias in node.names]
    assert found
    return found


def is_subpackage(parts):
    return parts[0] == "nnlib" and len(parts) > 1 and (NNLIB / parts[1]).is_dir()


def is_private(parts):
    return any(part[0] == "_" and not part.endswith("__") for part in parts)


def test_nntutor_knows_no_course():
    for path, parts in imports(ROOT.glob("nntutor/*.py")):
        assert parts[0] in {
            "nntutor",
            "numpy",
            "IPython",
            "cloudpickle",
            "psutil",
            *sys.stdlib_module_names,
        }, (path, parts)


def test_nnlib_reaches_nntutor_through_its_door_and_never_reaches_nnteach():
    for path, parts in imports(NNLIB.rglob("*.py")):
        assert parts[0] != "nnteach", path
        if parts[0] == "nntutor":
            assert path.parent.name == "exercises" and not is_private(parts), (path, parts)


def test_the_files_at_the_top_need_numpy_alone():
    for path, parts in imports(set(NNLIB.glob("*.py")) - {NNLIB / "__init__.py", NNLIB / "__main__.py"}):
        assert parts[0] in {"nnlib", "numpy", *sys.stdlib_module_names}, path.name
        assert not is_subpackage(parts), path.name


def test_nothing_imports_what_is_private_to_a_subpackage_but_that_subpackage():
    for path, parts in imports([*NNLIB.glob("[!_]*/*.py"), *ROOT.glob("nnteach/*.py")]):
        if is_subpackage(parts):
            assert parts[1] == path.parent.name or not is_private(parts), (path, parts)
