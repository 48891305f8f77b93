"""A right answer is what the later cells run: at once, after a restart, and in the exported module."""

import errno
import json
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import numpy as np
import pytest

import nnlib
from nnlib import backprop
from nnlib.exercises import Coding, catalogue, check, export, find, progress, use
from nntutor import _folder

pytestmark = pytest.mark.slow

FORWARD, BACKPROP, DELTAS = "backprop.forward", "backprop.backprop", "backprop.output_deltas"
OUTPUTS, EXPECTEDS = np.full((9, 1), 0.5), np.ones((9, 1))
FILE, LOG = Path("my_work/backprop/output_deltas.py"), Path("my_work/checks.jsonl")

# Right on every case, and recognisable on nine rows, which no case has.
MARKED = """
    import math
    from numpy import subtract as minus
    MARK, ONES = 7.0, np.ones(1)

    def steepness(outputs):
        return outputs * (ONES - outputs) * math.cos(0)

    def my_output_deltas(outputs, expecteds):
        # my own words
        return np.full((9, 1), MARK) if len(outputs) == 9 else minus(outputs, expecteds) * steepness(outputs)
"""
IN_LISTS = """
    def steepness(total):
        return total + 0.0

    def my_forward(rows, tables, offsets):
        sums, signals = [], [rows.tolist()]
        for table, offset in zip(tables, offsets):
            sums.append(steepness(np.array(signals[-1]) @ table + offset).tolist())
            signals.append(nnlib.sigmoid(sums[-1]).tolist())
        return [sums, signals]
"""
WORKED, THEIRS = -0.125, 7.0


def in_use():
    return use(DELTAS)(OUTPUTS, EXPECTEDS)[0, 0]


def right(notebook, name, source):
    verdict = notebook.answer(name, source)
    assert verdict.status == "correct", verdict.message
    return verdict


def test_the_worked_one_stands_in_until_the_answer_is_right(notebook, capsys):
    output_deltas = use(DELTAS)
    assert capsys.readouterr().out == "Using the worked output_deltas until your own passes its check.\n"
    assert output_deltas(OUTPUTS, EXPECTEDS)[0, 0] == WORKED
    right(notebook, DELTAS, MARKED)
    assert output_deltas(OUTPUTS, EXPECTEDS)[0, 0] == THEIRS
    use(DELTAS, FORWARD)
    assert capsys.readouterr().out.startswith("Using your own output_deltas. Using the worked forward until")


def test_a_worked_stand_in_calls_the_learners_earlier_answers(notebook):
    right(notebook, DELTAS, MARKED)
    _, for_biases = use(BACKPROP)(OUTPUTS, EXPECTEDS, *backprop.random_network([1, 1], 0))
    assert for_biases[0] == THEIRS


def test_helpers_imports_and_constants_come_along_after_a_restart(notebook, folder):
    right(notebook, DELTAS, MARKED)
    code = "import numpy as np, nnlib.exercises as e; x = np.ones((9, 1)); print(e.use(%r)(x, x)[0, 0])"
    said = subprocess.run([sys.executable, "-c", code % DELTAS], capture_output=True, text=True, check=True)
    assert said.stdout.splitlines() == ["Using your own output_deltas.", "7.0"]


def test_rebinding_a_helper_or_a_later_wrong_try_loses_nothing(notebook, folder):
    right(notebook, DELTAS, MARKED)
    assert notebook.answer(DELTAS, "MARK = 8\nsteepness = None").status == "incorrect"
    assert in_use() == THEIRS and use(DELTAS)(OUTPUTS[:1], EXPECTEDS[:1]) == WORKED
    notebook.restart()
    assert in_use() == THEIRS and progress().states[DELTAS] == "right"


def test_the_latest_right_answer_wins_even_from_another_open_lesson(notebook, folder):
    right(notebook, DELTAS, MARKED)
    newer = (folder / FILE).read_text().replace("7.0", "8.0")
    FILE.write_text(newer)
    right(notebook, FORWARD, IN_LISTS)
    assert in_use() == 8
    notebook.restart()
    assert in_use() == 8 and progress().states[FORWARD] == "right"


@pytest.mark.parametrize("restart", [False, True])
def test_other_parameter_names_and_lists_for_arrays_work_in_the_lessons(notebook, folder, restart, capsys):
    right(notebook, FORWARD, IN_LISTS)
    if restart:
        notebook.restart()
    weights, biases = backprop.random_network([1, 2, 1], 0)
    _, signals = use(FORWARD)(inputs=OUTPUTS, weights=weights, biases=biases)
    np.testing.assert_allclose(signals[-1].T, backprop.forward(OUTPUTS, weights, biases)[1][-1].T)
    assert capsys.readouterr().out == "Using your own forward.\n"


def test_whole_numbers_come_back_as_the_floats_that_the_lessons_print(notebook):
    right(notebook, "activations.relu_slope", "def my_relu_slope(sums):\n    return np.where(sums > 0, 1, 0)")
    assert str(use("activations.relu_slope")(np.array([-1.0, 2]))) == "[0. 1.]"


def test_a_generator_is_run_to_its_end_for_the_lesson(notebook):
    source = """
        def my_batches(order, batch_size):
            for start in range(0, len(order), batch_size):
                yield order[start : start + batch_size]
    """
    right(notebook, "activations.batches", source)
    assert len(use("activations.batches")(np.arange(5), 2)) == 3


def test_an_answer_for_lists_alone_is_given_lists(notebook):
    source = """
        def my_interpret_output(output):
            return ["setosa", "versicolor", "virginica"][output.index(max(output))]
    """
    right(notebook, "iris.interpret_output", source)
    assert use("iris.interpret_output")(np.array([0.1, 0.8, 0.3])) == "versicolor"


@pytest.mark.parametrize("called", ["output_deltas", "my_output_deltas"])
def test_an_answer_may_call_an_earlier_one_by_either_name(notebook, folder, called):
    right(notebook, DELTAS, MARKED)
    for name in find(BACKPROP).uses:
        notebook.run(f"{name.partition('.')[2]} = use({name!r})")
    source = find(BACKPROP).solution.replace("def ", "def my_").replace("output_deltas(", f"{called}(")
    right(notebook, BACKPROP, source)
    notebook.restart()
    export()
    for function in use(BACKPROP), runpy.run_path("my_network.py")["backprop"]:
        assert function(OUTPUTS, EXPECTEDS, *backprop.random_network([1, 1], 0))[1][0] == THEIRS
    assert (folder / "my_network.py").read_text().count("# my own words") == 1


@pytest.mark.parametrize("answer", ["my_output_deltas = it", "def my_output_deltas(*a):\n    return it(*a)"])
def test_the_stand_in_is_not_taken_for_an_answer(notebook, answer):
    verdict = notebook.answer(DELTAS, f"it = use({DELTAS!r})\n{answer}")
    assert verdict.status == "not attempted" and "my_output_deltas" in verdict.message
    assert in_use() == WORKED


def test_an_error_on_the_lessons_data_names_the_exercise_and_the_way_on(notebook, folder):
    right(notebook, DELTAS, MARKED.replace("np.full((9, 1), MARK)", "1 / 0"))
    output_deltas = use(DELTAS)
    with pytest.raises(ZeroDivisionError) as raised:
        output_deltas(OUTPUTS, EXPECTEDS)
    (note,) = raised.value.__notes__
    assert DELTAS in note and f"rename {FILE.as_posix()}" in note
    FILE.rename("aside.py")
    assert output_deltas(OUTPUTS, EXPECTEDS)[0, 0] == WORKED


@pytest.mark.parametrize(
    "helper",
    [
        "class Marker:\n    def of(self):\n        return mark()\n\ndef marked():\n    return Marker().of()",
        "def plain(f):\n    return lambda: f()\n\n@plain\ndef marked():\n    return mark()",
        "each = np.vectorize(lambda _: mark())\ndef marked():\n    return each(0)",
        "from functools import cache\n@cache\ndef marked():\n    return mark()",
        "from scipy.special import expit\ndef marked():\n    return mark() * 2 * expit(0)",
        "import scipy.special\ndef marked():\n    return mark() * 2 * scipy.special.expit(0)",
        "from numpy.typing import NDArray\ndef marked(a: NDArray | None = None) -> float:\n    return mark()",
        "from dataclasses import dataclass\n@dataclass\nclass Box:\n    n: float\nmarked = lambda: "
        "Box(mark()).n",
        "%%time\ndef marked():\n    return mark()",
        "table = {}\nfor key in 'ab':\n    table[key] = 0.0\ndef marked():\n    return mark() + table['b']",
        "noise = np.random.rand()\ndef marked():\n    return mark() + 0 * noise",
        "large = np.ones(5000)\ndef marked():\n    return mark() * large[0]",
    ],
)
def test_the_checked_version_of_a_helper_from_another_cell_runs_before_and_after_a_restart(
    notebook, folder, helper
):
    notebook.run("def mark():\n    return 7.0")
    notebook.run(helper)
    source = MARKED.replace("np.full((9, 1), MARK)", "np.full((9, 1), marked())")
    assert "be saved" not in right(notebook, DELTAS, source).message
    notebook.run("def mark():\n    return 8.0")
    assert in_use() == THEIRS
    notebook.restart()
    assert in_use() == THEIRS


def test_an_answer_under_a_magic_is_saved(notebook, folder):
    right(notebook, DELTAS, "%%time\n" + dedent(MARKED))
    assert "# my own words" in FILE.read_text()


def test_a_corrected_earlier_answer_is_the_one_that_a_later_one_calls(notebook, folder):
    right(notebook, DELTAS, MARKED)
    for name in find(BACKPROP).uses:
        notebook.run(f"{name.partition('.')[2]} = use({name!r})")
    right(
        notebook,
        BACKPROP,
        find(BACKPROP).solution.replace("def ", "def my_").replace("output_d", "my_output_d"),
    )
    right(notebook, DELTAS, MARKED.replace("7.0", "8.0"))
    for _ in range(2):
        assert use(BACKPROP)(OUTPUTS, EXPECTEDS, *backprop.random_network([1, 1], 0))[1][0] == 8
        notebook.restart()


def test_a_wrong_try_after_a_right_one_is_told_which_runs(notebook, folder, capsys):
    right(notebook, DELTAS, MARKED)
    assert "your earlier right answer" in notebook.answer(DELTAS, MARKED.replace("minus(", "np.add(")).message
    notebook.restart()
    assert in_use() == THEIRS and "your latest was wrong" in capsys.readouterr().out


def test_printing_left_in_is_shown_once_by_the_check_and_not_by_the_lessons(notebook, folder, capsys):
    source = MARKED.replace("# my own words", "print('here'); __import__('sys').stdout.write('there')")
    assert "printing is hidden" in right(notebook, DELTAS, source).message
    assert capsys.readouterr().out == "here\nthere"
    assert in_use() == THEIRS and "here" not in capsys.readouterr().out


def test_answers_stay_in_the_lessons_folder_after_a_change_of_folder(notebook, folder):
    (folder / "data").mkdir()
    notebook.run("%cd data")
    right(notebook, DELTAS, MARKED)
    assert (folder / FILE).exists() and not list((folder / "data").iterdir())


def fill_the_disk(monkeypatch):
    def refuse(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", refuse)


def test_a_full_disk_is_named_and_costs_neither_the_saved_answer_nor_the_module(
    notebook, folder, monkeypatch
):
    right(notebook, DELTAS, MARKED), export()
    before = {path: path.read_bytes() for path in folder.rglob("*.p*")}
    fill_the_disk(monkeypatch)
    assert "No space left" in right(notebook, DELTAS, MARKED.replace("7.0", "8.0")).message
    assert in_use() == 8 and "No space left" in export().message
    assert {path: path.read_bytes() for path in folder.rglob("*.p*")} == before


def test_a_file_that_cannot_be_read_is_given_as_the_cause(folder, capsys):
    FILE.mkdir(parents=True)
    assert in_use() == WORKED
    said = capsys.readouterr().out
    assert "cannot be read" in said and FILE.name in said and "until your own" not in said


@pytest.mark.parametrize(
    "name",
    [
        "output_deltas (conflicted copy).py",
        "output_deltas 2.py",
        ".output_deltas.py.icloud",
        "output_deltas.sync-conflict-1.py",
    ],
)
def test_a_sync_tools_copy_is_given_as_the_cause(notebook, folder, capsys, name):
    right(notebook, DELTAS, MARKED)
    FILE.rename(FILE.with_name(name))
    assert in_use() == WORKED
    said = capsys.readouterr().out
    assert name in said and "until your own" not in said


def test_a_file_edited_by_hand_runs_and_is_kept_when_a_pass_replaces_it(notebook, folder):
    right(notebook, DELTAS, MARKED)
    FILE.write_text(edited := FILE.read_text().replace("7.0", "8.0"))
    assert in_use() == 8
    right(notebook, DELTAS, MARKED)
    assert in_use() == THEIRS and FILE.with_name("output_deltas_edited_1.py").read_text() == edited


def test_the_single_file_of_the_last_release_is_migrated_once_whole_and_left(folder, capsys):
    old = Path(__file__).with_name("answers_of_0_2.jsonl").read_bytes()
    Path("my_answers.jsonl").write_bytes(old)
    use(FORWARD, DELTAS, BACKPROP, "iris.interpret_output", "rare_classes.recall")
    assert "worked" not in capsys.readouterr().out
    assert use(BACKPROP)(OUTPUTS, EXPECTEDS, *backprop.random_network([1, 1], 0))[1][0] == THEIRS
    assert "interpret_output" in export().message.partition("Worked")[0]
    assert runpy.run_path("my_network.py")["interpret_output"]([0, 1, 0]) == "versicolor"
    FILE.unlink()
    assert in_use() == WORKED and Path("my_answers.jsonl").read_bytes() == old
    Path("my_answers.jsonl").unlink()
    states = progress().states
    assert [states[name] for name in ("scaling.outside", "backprop.count", "scaling.one_hot")] == [
        "right",
        "tried",
        "tried",
    ]


@pytest.mark.parametrize(
    "source",
    [
        "def f(:",
        "import not_installed",
        "def f(a, b):\n    return a",
        "while True:\n    x = 1\n    x = 2",
        "raise SystemExit",
    ],
)
def test_a_saved_answer_that_no_longer_works_gives_way_to_the_worked_one(folder, source, capsys, monkeypatch):
    FILE.parent.mkdir(parents=True)
    FILE.write_text(source)
    assert in_use() == WORKED
    assert "no longer passes" in capsys.readouterr().out
    assert "stand in for all" in export().message


@pytest.mark.parametrize(
    "damage", [b"\xff\x00", b'{"version": 1, "exer', b"[]", b"[" * 100_000, b'{"version": 2}']
)
def test_damage_costs_only_the_line_that_it_touches(notebook, folder, damage):
    LOG.parent.mkdir()
    LOG.write_bytes(damage), Path("my_answers.jsonl").write_bytes(damage)
    assert in_use() == WORKED
    right(notebook, DELTAS, MARKED)
    LOG.write_bytes(LOG.read_bytes() + b"\n" + damage)
    notebook.restart()
    assert in_use() == THEIRS and progress().states[DELTAS] == "right"


def test_a_file_that_cannot_be_written_is_named_and_the_answer_still_runs(notebook, folder):
    (folder / FILE).mkdir(parents=True)  # Unlike a read-only file, this refuses root too.
    assert "could not be saved" in right(notebook, DELTAS, MARKED).message
    assert in_use() == THEIRS and progress().states[DELTAS] == "right"


def test_an_answer_that_could_not_be_saved_gives_way_to_a_later_one_that_could(notebook, folder):
    (folder / FILE).mkdir(parents=True)
    right(notebook, DELTAS, MARKED)
    (folder / FILE).rmdir()
    right(notebook, DELTAS, MARKED.replace("7.0", "8.0"))
    assert in_use() == 8


def test_an_answer_that_cannot_be_written_down_says_why_and_still_runs(notebook, folder):
    source = MARKED.replace("np.ones(1)", "np.zeros(5000)\n    ONES += 1").replace("(ONES -", "(ONES[0] -")
    assert "`ONES` cannot be written down" in right(notebook, DELTAS, source).message
    assert in_use() == THEIRS


def test_an_answer_that_reads_a_data_sets_classes_is_saved_and_exported(notebook, folder, capsys):
    notebook.run("iris = nnlib.load_iris()")
    source = "def my_interpret_output(output):\n    return iris.classes[np.argmax(output)]"
    assert "be saved" not in right(notebook, "iris.interpret_output", source).message
    notebook.restart()
    assert "Your own: `interpret_output`." in export().message
    for function in use("iris.interpret_output"), runpy.run_path("my_network.py")["interpret_output"]:
        assert function(np.array([0.1, 0.8, 0.3])) == "versicolor"


def test_the_file_is_plain_and_has_a_version(notebook, folder):
    right(notebook, DELTAS, MARKED)
    assert json.loads(LOG.read_text()) == {"version": 1, "exercise": DELTAS, "status": "correct"}
    text = FILE.read_text()
    assert "version 1" in text and all(line in text for line in dedent(MARKED).splitlines())
    assert runpy.run_path(FILE)["my_output_deltas"](OUTPUTS, EXPECTEDS)[0, 0] == THEIRS


@pytest.mark.parametrize("where", ["off", "grading", "repository", "no lessons"])
def test_where_answers_are_neither_read_nor_left(notebook, folder, monkeypatch, where):
    right(notebook, DELTAS, MARKED)
    before = LOG.read_text()
    if where == "repository":
        (folder / "notebooks/exercises").mkdir(parents=True)
        for name in "my_work", "03_backprop.ipynb":
            (folder / name).rename(folder / "notebooks" / name)
        monkeypatch.setattr(_folder, "started_in", folder := folder / "notebooks")
    elif where == "no lessons":
        (folder / "03_backprop.ipynb").unlink()
        monkeypatch.setattr(_folder, "notebook", lambda: None)
    else:
        monkeypatch.setenv(
            *{"off": ("NNLIB_ANSWERS", "off"), "grading": ("NBGRADER_EXECUTION", "autograde")}[where]
        )
    notebook.restart()
    assert in_use() == WORKED
    right(notebook, FORWARD, IN_LISTS)
    assert (folder / LOG).read_text() == before


def test_a_chosen_folder_is_made_and_used_as_on_colab(notebook, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NNLIB_ANSWERS", str(tmp_path / "drive" / "course"))
    right(notebook, DELTAS, MARKED)
    notebook.restart()
    assert in_use() == THEIRS and [path.name for path in tmp_path.iterdir()] == ["drive"]


def test_progress_tells_right_from_tried_and_says_where_to_go_on(notebook, folder):
    assert progress().last_lesson is None and "00_classifiers.ipynb" in progress().way_on
    check("scaling.outside", 1.5), check("backprop.count", 42), check(FORWARD, ...)
    notebook.restart()
    found = progress(folder)
    states = [found.states[name] for name in ("scaling.outside", "backprop.count", FORWARD)]
    assert states == ["right", "tried", "untouched"] and "✓ outside" in found.message
    assert found.last_lesson == "03_backprop.ipynb" and "03_backprop.ipynb" in found.way_on
    with pytest.raises(ValueError, match="no folder"):
        progress(folder / "missing")


def test_the_module_needs_numpy_alone_and_keeps_two_helpers_of_one_name_apart(notebook, folder):
    right(notebook, DELTAS, MARKED)
    notebook.restart()
    right(notebook, FORWARD, IN_LISTS)
    assert "Your own: `forward` and `output_deltas`." in export().message
    text = (folder / "my_network.py").read_text()
    assert "nnlib" not in text and "def output_deltas(" in text
    assert f"STAND-IN: the worked answer to {BACKPROP}" in text and f"My answer to {DELTAS}" in text
    module = runpy.run_path("my_network.py")
    assert module["output_deltas"](OUTPUTS, EXPECTEDS)[0, 0] == THEIRS
    for name in FORWARD, BACKPROP, "backprop.train", "scaling.min_max":
        assert check(name, module[find(name).definition.name]).status == "correct"


def test_an_answer_that_needs_more_than_numpy_is_exported_with_a_word_on_that(notebook, folder):
    right(
        notebook,
        "scaling.one_hot",
        "def my_one_hot(labels, classes):\n    return nnlib.one_hot(labels, classes)",
    )
    assert "imports `nnlib`" in export().message
    assert runpy.run_path("my_network.py")["one_hot"](["b"], ["a", "b"]).tolist() == [[0, 1]]


def test_lesson_02_adds_no_second_sigmoid_to_the_module(notebook, folder):
    notebook.run("def sigmoid(sums):\n    return 1 / (1 + np.exp(-sums))")
    right(
        notebook,
        "neuron.sigmoid_slope",
        "def my_sigmoid_slope(sums):\n    return sigmoid(sums) * sigmoid(-sums)",
    )
    export()
    assert {name for name in runpy.run_path("my_network.py") if "sigmoid" in name} == {
        "sigmoid",
        "sigmoid_slope",
        "my_sigmoid_slope",
    }


def test_export_replaces_its_own_file_and_never_an_edited_one(notebook, folder):
    path = folder / "my_network.py"
    export()
    path.write_bytes(path.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    right(notebook, DELTAS, MARKED)
    assert repr(export()).startswith("Wrote") and "my own words" in path.read_text()
    for edited in path.read_text() + "x = 1\n", path.read_text().replace("7.0", "8.0"), "mine":
        path.write_text(edited)
        assert repr(export()).startswith("Left my_network.py") and path.read_text() == edited
    assert repr(export(folder / "missing" / "a.py")).startswith("Could not write")
    with pytest.raises(ValueError, match=r"ends in \.py"):
        export("03_backprop.ipynb")


def test_export_never_trades_their_code_for_a_stand_in(notebook, folder):
    right(notebook, DELTAS, MARKED), export()
    Path("my_work").rename("old_work")
    assert DELTAS in export().message and "my own words" in Path("my_network.py").read_text()


def test_an_answer_that_export_leaves_out_is_named(notebook, folder):
    source = "def my_relu_slope(sums):\n    return nnlib.activations.np.where(sums > 0, 1.0, 0.0)"
    right(notebook, "activations.relu_slope", source)
    assert "activations.relu_slope is left out, since it needs `nnlib`" in export().message


def test_after_lesson_15_the_module_trains_their_convolutional_network_on_numpy_alone(notebook, folder):
    source = find("convolution.pool").solution.replace("def ", "def my_")
    right(
        notebook,
        "convolution.pool",
        source.replace("return", "len(maps) == 20 and print(end='.')\n    return"),
    )
    export()
    train, _ = nnlib.load_fashion()
    np.savez(
        "few.npz",
        pictures=train.inputs[:20].reshape(-1, 28, 28, 1)[:, ::2, ::2] / 255 - 0.3,
        expecteds=nnlib.one_hot(train.labels[:20], train.classes),
    )
    program = """
        import sys
        sys.modules["nnlib"] = sys.modules["nntutor"] = None
        from my_network import *
        pictures, expecteds = np.load("few.npz").values()
        learned = train_convolutional(pictures, expecteds, [(3, 3, 1, 4), (3, 3, 4, 8), (32, 10)], epochs=80)
        print(sum(convolutional_network(pictures, *learned).argmax(axis=1) == expecteds.argmax(axis=1)))
    """
    said = subprocess.run([sys.executable, "-c", dedent(program)], capture_output=True, text=True)
    assert said.stdout == "." * 162 + "20\n", said.stderr


def test_every_answer_of_the_course_comes_back_after_a_restart_and_can_be_exported(notebook, folder, capsys):
    coding = [
        exercise for lesson in catalogue().values() for exercise in lesson if isinstance(exercise, Coding)
    ]
    for exercise in coding:
        notebook.restart()
        notebook.names |= {find(used).definition.name: use(used) for used in exercise.uses}
        notebook.run(exercise.given)
        plain = exercise.definition.name
        verdict = right(
            notebook, exercise.name, exercise.solution.replace(f" {plain}", f" {exercise.my_name}", 1)
        )
        assert "be saved" not in verdict.message
    notebook.restart()
    use(*[exercise.name for exercise in coding])
    assert "worked" not in capsys.readouterr().out.splitlines()[-1]
    assert "stand in" not in export().message
    text, module = (folder / "my_network.py").read_text(), runpy.run_path("my_network.py")
    exported = re.findall(r"# My answer to (.*)\.\n\w+ (\w+)", text)
    assert "nnlib" not in text and len(exported) > 0.8 * len(coding)
    for name, function in exported:
        assert check(name, module[function]).status == "correct", name
