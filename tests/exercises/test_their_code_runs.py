"""A right answer is what the later cells run: at once, after a restart, and in the exported module."""

import json
import re
import runpy
import subprocess
import sys

import numpy as np
import pytest

from nnlib import backprop
from nnlib.exercises import Coding, _saved, catalogue, check, export, find, progress, use

FORWARD, BACKPROP, DELTAS = "backprop.forward", "backprop.backprop", "backprop.output_deltas"
OUTPUTS, EXPECTEDS = np.full((9, 1), 0.5), np.ones((9, 1))
FILE = "my_answers.jsonl"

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
    newer = (folder / FILE).read_text().replace("MARK = 7.0", "MARK = 8.0")
    with open(folder / FILE, "a") as other_lesson:
        other_lesson.write(newer)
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


def test_an_answer_for_lists_alone_is_given_lists(notebook, capsys):
    source = """
        def my_interpret_output(output):
            return ["setosa", "versicolor", "virginica"][output.index(max(output))]
    """
    right(notebook, "iris.interpret_output", source)
    assert use("iris.interpret_output")(np.array([0.1, 0.8, 0.3])) == "versicolor"
    assert "fails here" not in capsys.readouterr().out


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


def test_an_answer_that_fails_on_the_lessons_data_does_not_stop_it(notebook, capsys):
    right(notebook, DELTAS, MARKED.replace("np.full((9, 1), MARK)", "1 / 0"))
    assert in_use() == in_use() == WORKED
    assert capsys.readouterr().out.count("ZeroDivisionError") == 1
    with pytest.raises(TypeError):
        use(DELTAS)(OUTPUTS)


@pytest.mark.parametrize(
    "source",
    [
        "def f(:",
        "import not_installed",
        "def f(a, b):\n    return a",
        "while True:\n    pass",
        "raise SystemExit",
    ],
)
def test_a_saved_answer_that_no_longer_works_gives_way_to_the_worked_one(folder, source, capsys, monkeypatch):
    _saved.save(DELTAS, "correct", source=source)
    assert in_use() == WORKED
    assert "no longer passes" in capsys.readouterr().out
    assert "stand in for all" in export().message


@pytest.mark.parametrize(
    "damage", [b"\xff\x00", b'{"version": 1, "exer', b"[]", b"[" * 100_000, b'{"version": 2}']
)
def test_damage_costs_only_the_line_that_it_touches(notebook, folder, damage):
    (folder / FILE).write_bytes(damage)
    assert in_use() == WORKED
    right(notebook, DELTAS, MARKED)
    (folder / FILE).write_bytes((folder / FILE).read_bytes() + b"\n" + damage)
    notebook.restart()
    assert in_use() == THEIRS


def test_a_file_that_cannot_be_written_is_named_and_the_answer_still_runs(notebook, folder):
    (folder / FILE).mkdir()  # Unlike a read-only file, this refuses root too.
    assert "could not be saved" in right(notebook, DELTAS, MARKED).message
    assert in_use() == THEIRS and progress().states[DELTAS] == "right"


def test_an_answer_that_could_not_be_saved_gives_way_to_a_later_one_that_could(notebook, folder):
    (folder / FILE).mkdir()
    right(notebook, DELTAS, MARKED)
    (folder / FILE).rmdir()
    right(notebook, DELTAS, MARKED.replace("7.0", "8.0"))
    assert in_use() == 8


def test_an_answer_that_cannot_be_written_down_says_why_and_still_runs(notebook, folder):
    source = MARKED.replace("np.ones(1)", "np.ones(5000)").replace("(ONES -", "(ONES[0] -")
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
    record = json.loads((folder / FILE).read_text())
    assert (record["version"], record["exercise"], record["status"]) == (1, DELTAS, "correct")
    assert "# my own words" in record["source"]


@pytest.mark.parametrize("where", ["off", "grading", "repository", "no lessons"])
def test_where_answers_are_neither_read_nor_left(notebook, folder, monkeypatch, where):
    right(notebook, DELTAS, MARKED)
    before = (folder / FILE).read_text()
    if where == "repository":
        (folder / "nnlib").mkdir(), (folder / "nnlib/__init__.py").touch(), (folder / "notebooks").mkdir()
        for name in FILE, "03_backprop.ipynb":
            (folder / name).rename(folder / "notebooks" / name)
        monkeypatch.chdir(folder := folder / "notebooks")
    elif where == "no lessons":
        (folder / "03_backprop.ipynb").unlink()
    else:
        monkeypatch.setenv(
            *{"off": ("NNLIB_ANSWERS", "off"), "grading": ("NBGRADER_EXECUTION", "autograde")}[where]
        )
    notebook.restart()
    assert in_use() == WORKED
    right(notebook, FORWARD, IN_LISTS)
    assert (folder / FILE).read_text() == before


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


@pytest.mark.slow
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
