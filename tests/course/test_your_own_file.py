"""Lesson 11 runs on the reader's own file when only one cell is changed."""

import ast
import io
import re
import warnings
from contextlib import chdir, redirect_stdout
from types import SimpleNamespace

import nbformat
import numpy as np
import pytest
from as_a_learner import differences, showing, take_lesson

from nnlib.classifier import Classifier
from nnlib.plots import Figure
from nnlib.tables import read_table
from tools.refresh import NOTEBOOKS

pytestmark = pytest.mark.slow

CELLS = nbformat.read(NOTEBOOKS / "11_your_data.ipynb", as_version=4).cells
CODE = [cell.source for cell in CELLS if cell.cell_type == "code" and cell.id != "find-nnlib"]
PENGUIN_WORDS = re.compile("penguin|adelie|gentoo|chinstrap|flipper|bird", re.IGNORECASE)
LONG_NAME = "How many hours a week, in a usual week of the last year, did you spend on this activity?"


def cell_starting(start):
    (source,) = [source for source in CODE if source.startswith(start)]
    return source


def run_cell(source, names):
    """What the cell shows. Figures are really drawn, and any warning is an error."""
    statements = ast.parse(source).body
    last = statements.pop().value if isinstance(statements[-1], ast.Expr) else ast.Constant(None)
    with redirect_stdout(io.StringIO()) as printed, warnings.catch_warnings(action="error"):
        exec(compile(ast.Module(statements, []), "cell", "exec"), names)
        value = eval(ast.unparse(last), names)
        if isinstance(value, Figure):
            value.png()
    return printed.getvalue() + ("" if value is None else repr(value))


def run_lesson(folder, path, label, ignore, cells=CODE, **options):
    mine = f"path, label, ignore, options = {(path, label, ignore, options)!r}"
    changed = {cell_starting("path = "): f"{cell_starting('path = ')}\n{mine}"}
    names = {}
    with chdir(folder), np.printoptions():
        outputs = [run_cell(changed.get(source, source), names) for source in cells]
    return SimpleNamespace(folder=folder, names=names, outputs=outputs)


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    """Fourteen classes, of which one has a single row and one has two; gaps, text and a very long name."""
    lines = [f"Id;{LONG_NAME};town;seldom;group;Club"]
    for row, club in enumerate([*range(12)] * 4 + [12, 12, 13]):
        hours = "?" if row == 5 else f"{10 * club + row % 5},5"
        town = "Ystad" if row == 7 else ["Åre", "Lund", ""][row % 3]
        lines.append(f"{row + 1};{hours};{town};{'3,5' if row == 9 else ''};{row % 2};club {club:02}")
    folder = tmp_path_factory.mktemp("survey")
    (folder / "survey.csv").write_text("\n".join(lines), encoding="cp1252")
    (folder / "model.npz").write_text("the reader's own")
    return run_lesson(folder, "survey.csv", "Club", ["group"])


def test_an_awkward_file_is_learned_and_no_test_row_is_trained_on(survey):
    names = survey.names
    assert list(names["features"].columns) == [LONG_NAME, "town", "seldom"]
    assert len(names["model"].classes_) == 14
    assert sorted([*names["train_rows"], *names["test_rows"]]) == list(range(51))
    assert names["result"].total == 10
    assert names["first"]["network"].mean() > names["first"]["baseline"].mean()


def test_new_rows_get_the_same_answers_through_a_file_and_a_saved_model(survey):
    names = survey.names
    through_files = names["loaded"].predict_proba(names["new"].features)
    np.testing.assert_allclose(
        through_files, names["model"].predict_proba(names["test_features"][:: names["step"]])
    )


def test_only_the_last_experiment_speaks_of_penguins(survey):
    start = CODE.index(cell_starting("penguins = "))
    assert not PENGUIN_WORDS.search("\n".join(survey.outputs[:start]))
    assert "mass and row number" in survey.outputs[start]


def test_prose_about_the_penguins_says_so():
    text = "\n\n".join(cell.source for cell in CELLS if cell.cell_type == "markdown")
    adapting = text[text.index("## Read it") : text.index("## One column too many")]
    for paragraph in adapting.split("\n\n"):
        if PENGUIN_WORDS.search(paragraph) or re.search(r"\*\*\d", paragraph):
            assert paragraph.startswith("> With the penguins"), paragraph


def test_the_lesson_leaves_the_readers_folder_as_it_was(survey):
    assert sorted(path.name for path in survey.folder.iterdir()) == ["model.npz", "survey.csv"]
    assert (survey.folder / "model.npz").read_text() == "the reader's own"


def test_keeping_a_model_never_replaces_an_earlier_one(survey, tmp_path):
    path = tmp_path / "kept.npz"
    source = f"keep_as = {str(path)!r}\n" + cell_starting("if not keep_as")
    assert "Saved" in run_cell(source, dict(survey.names))
    another = Classifier(epochs=1).fit([[0], [1]], ["a", "b"])
    assert "exists already" in run_cell(source, survey.names | {"model": another})
    assert len(Classifier.load(path).classes_) == 14


def test_the_readers_own_new_rows_become_a_workbook_that_is_never_replaced(survey, tmp_path):
    source = f"new_file = {str(survey.folder / 'survey.csv')!r}\n" + cell_starting("if not new_file")
    with chdir(tmp_path):
        said = run_cell(source, survey.names | {"new_options": {"label": "Club"}})
        assert (
            "Wrote 51 rows" in said and "trained on the same features as" in said and "of 51 correct" in said
        )
        assert "exists already" in run_cell(source, dict(survey.names))
    written = read_table(tmp_path / "answers.xlsx", "predicted class", categorical="predicted class")
    with_values = survey.names["features"].drop(index=5)  # that row holds only gaps, and gets no class
    assert written.labels.tolist() == survey.names["model"].predict(with_values).tolist()


def test_copies_stay_together_and_the_stand_ins_keep_their_marks_units_and_ticks(tmp_path):
    ticks = ["Bus, Car", "Car", "Bus"]
    rows = [f"{1 + n % 2},{n:02}5;{20 + n}%;{ticks[n % 3]};{n + 10}:30;{'ab'[n % 2]}" for n in range(30)]
    (tmp_path / "twice.csv").write_text("\n".join(["kg;share;travel;took;kind", *np.repeat(rows, 2)]))
    cells = CODE[: CODE.index(cell_starting("penguins = "))]
    run = run_lesson(tmp_path, "twice.csv", "kind", [], cells, decimal=",")
    names = run.names
    assert "copies of an earlier one: 30." in "".join(run.outputs)
    assert not set(names["train_rows"] // 2) & set(names["test_rows"] // 2)
    for learn, held_out in names["folds"]:
        assert not set(names["train_rows"][learn] // 2) & set(names["train_rows"][held_out] // 2)
    np.testing.assert_array_equal(names["new"].features, names["test_features"][:: names["step"]])


ANSWERS = {
    "your_data.fill_gaps": """
def my_fill_gaps(train, test):
    filled = train.copy(), test.copy()
    for column in range(train.shape[1]):
        known = [value for value in train[:, column] if not np.isnan(value)]
        for rows in filled:
            rows[np.isnan(rows[:, column]), column] = np.median(known)
    return filled
""",
    "your_data.code_text": """
def my_code_text(train, new):
    return [[int(word == category) for category in sorted(set(train))] for word in new]
""",
    "your_data.accuracy_drop": """
def my_accuracy_drop(predict, rows, labels, column, order):
    changed = np.array(rows)
    for row in range(len(rows)):
        changed[row][column] = rows[order[row]][column]
    return (sum(predict(rows) == labels) - sum(predict(changed) == labels)) / len(labels)
""",
}


def test_the_learners_own_functions_produce_the_lessons_results(tmp_path):
    run = take_lesson(11, tmp_path, ANSWERS)
    assert differences(run) == []
    assert showing(run, "boosted trees:").called == {"your_data.fill_gaps", "your_data.code_text"}
    assert showing(run, "costs the most").called == {"your_data.accuracy_drop"}


def test_a_tiny_file_of_words_with_no_header_is_tested_and_saved(tmp_path):
    rows = ["0,red,low", "0,red,high", "0,blue,low", "0,red,low", "1,blue,high"]
    (tmp_path / "tiny.data").write_text("\n".join(rows))
    # The last experiment does not depend on the file, and the other fixture has run it.
    tiny = run_lesson(tmp_path, "tiny.data", 0, [], CODE[: CODE.index(cell_starting("penguins = "))])
    assert tiny.names["result"].total == 1
    assert "no test rows" in "".join(tiny.outputs)
    assert tiny.names["loaded"].classes_.tolist() == [0, 1]
