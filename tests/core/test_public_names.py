"""What a learner sees on Shift+Tab."""

import inspect
import pkgutil
import re
from importlib import import_module

import pytest

import nnlib


def public_names():
    """Each name in an `__all__`, and each public member that our classes define, under its full name."""
    parts = [f"nnlib.{part.name}" for part in pkgutil.iter_modules(nnlib.__path__) if part.name[0] != "_"]
    parts.remove("nnlib.demos")  # Learners are not asked to call these.
    for module in map(import_module, ["nnlib", "nntutor", *parts]):
        for name in getattr(module, "__all__", []):
            yield f"{module.__name__}:{name}", (thing := getattr(module, name))
            for member, value in inspect.getmembers(thing) if inspect.isclass(thing) else []:
                is_ours = (getattr(value, "__module__", None) or "").startswith(("nnlib", "nntutor"))
                if is_ours and not member.startswith("_"):
                    yield f"{module.__name__}:{name}.{member}", value


# Figure's parameters are matplotlib's, and nobody makes the other four: they are results.
RESULTS = ("Figure", "Photos", "Runs", "Sweep", "Verdict")
CALLABLES = {name: thing for name, thing in public_names() if callable(thing) and not name.endswith(RESULTS)}
each_callable = pytest.mark.parametrize("thing", CALLABLES.values(), ids=CALLABLES)


@each_callable
def test_every_parameter_is_explained(thing):
    text = (inspect.getdoc(thing) or "").partition("Parameters\n----------\n")[2]
    headings = re.findall(r"^(\S[^:\n]*?)(?: :.*)?\n    \S", text, re.MULTILINE)
    explained = {name.strip("* ") for heading in headings for name in heading.split(",")}
    assert inspect.getdoc(thing)
    assert set(inspect.signature(thing).parameters) - {"self"} <= explained
