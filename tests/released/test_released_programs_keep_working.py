"""The names, parameters and lessons of each release, as tools/record_release.py recorded them."""

import json
import pkgutil
import re
from importlib import import_module
from pathlib import Path

import nbformat
import pytest

import nnlib
from tools.record_release import parameters, shown
from tools.refresh import run

RELEASES = {path.stem: json.loads(path.read_bytes()) for path in sorted(Path(__file__).parent.glob("*.json"))}
# The older spellings that a function takes through `also_called`. test_sweep.py calls them.
RESPELLED = {"layers": "layer_structure", "count": "folds"}
# Old lessons run whatever these print, since their results or their wording have been corrected.
CORRECTED = re.compile(r"\b(check|hint|solution)\(")
FIRST_CORRECTED_NAME = re.compile(r"\b(Classifier|read_table)\(")


def each(part):
    found = {
        f"{commit}-{name}": (name, value)
        for commit in RELEASES
        for name, value in RELEASES[commit][part].items()
    }
    return pytest.mark.parametrize(("name", "recorded"), found.values(), ids=found)


@each("names")
def test_a_public_name_takes_every_call_that_it_took(name, recorded):
    module, _, attribute = name.partition(":")
    assert attribute.partition(".")[0] in import_module(module).__all__
    thing = pkgutil.resolve_name(name)
    now = parameters(thing)
    for place, (parameter, kind, default) in enumerate(recorded):
        if thing in (nnlib.repeat, nnlib.cross_validate, nnlib.folds):
            parameter = RESPELLED.get(parameter, parameter)
        if kind == "POSITIONAL_OR_KEYWORD":
            assert now[place] == [parameter, kind, default]
        else:
            assert [parameter, kind, default] in now
    added = [(kind, default) for _, kind, default in now if not default and "VAR" not in kind]
    assert len(added) == sum(not default and "VAR" not in kind for _, kind, default in recorded)


@each("lessons")
def test_every_exercise_of_an_old_lesson_takes_its_old_worked_answer(name, recorded):
    import numpy as np

    from nnlib.exercises import check

    names = {"np": np, "nnlib": nnlib, "sigmoid": nnlib.sigmoid, "sigmoid_slope": nnlib.sigmoid_slope}
    sources = [source for source, _ in recorded]
    stubs = [
        (at, found[1]) for at, source in enumerate(sources) if (found := re.search(r'check\("(.*?)"', source))
    ]
    assert len(stubs) >= 3
    for at, exercise in stubs:
        assert check(exercise, ...).status == "not attempted"
        if worked := re.match(r"# The worked (\w+)", "".join(sources[at + 1 : at + 2])):
            exec(sources[at + 1], names)
            assert check(exercise, names[worked[1]]).status == "correct", exercise


@pytest.mark.slow
@each("lessons")
def test_an_old_lesson_runs_unchanged_and_shows_what_it_showed(name, recorded, tmp_path):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source, _ in recorded])
    run(notebook, tmp_path)
    comparable = True
    for cell, (source, text) in zip(notebook.cells, recorded, strict=True):
        assert not any(output.get("name") == "stderr" for output in cell.outputs), source
        comparable &= not FIRST_CORRECTED_NAME.search(source)
        if comparable and text is not None and not CORRECTED.search(source):
            assert shown(cell.outputs) == text, source
