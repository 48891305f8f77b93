"""What must hold of the stored notebooks, beyond what nbval checks."""

import builtins
import re
from pathlib import Path

import nbformat
import pytest

from nnlib.exercises import Challenge, catalogue, find
from nntutor._source import defined_in, names_needed
from tools.exercise_cells import WORKED_ANSWERS, with_exercises
from tools.prose import loose_quotes
from tools.refresh import ASSIGNMENTS, NOTEBOOKS
from tools.stored import exempt_cells, faults

LESSONS = sorted(NOTEBOOKS.glob("*.ipynb"))
EVERY_NOTEBOOK = [*LESSONS, *sorted(ASSIGNMENTS.glob("*.ipynb"))]
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def read(path):
    return nbformat.read(path, as_version=4)


def prose(path):
    cells = [cell for cell in read(path).cells if cell.cell_type == "markdown" and cell.id != WORKED_ANSWERS]
    return "\n\n".join(cell.source for cell in cells)


@pytest.mark.parametrize("path", EVERY_NOTEBOOK, ids=lambda path: path.stem)
def test_every_cell_was_run_in_order_and_can_be_compared(path):
    assert list(faults(read(path))) == []


def test_at_most_one_code_cell_in_twenty_is_exempt():
    notebooks = [read(path) for path in LESSONS]
    code = sum(cell.cell_type == "code" for notebook in notebooks for cell in notebook.cells)
    assert 20 * sum(len(exempt_cells(notebook)) for notebook in notebooks) <= code


@each_lesson
def test_a_lesson_is_short_enough_to_finish_and_has_no_cell_that_only_fetches(path):
    cells, minutes = read(path).cells, int(re.search(r"Allow (\d+) minutes", prose(path))[1])
    assert len(cells) <= 90 and (minutes <= 120 or path.stem == "03_backprop")
    assert not [cell.source for cell in cells if re.fullmatch(r"([\w, ]+ = use\(.*\)\n?)+", cell.source)]


@each_lesson
def test_every_name_that_a_worked_answer_uses_is_made_above_its_exercise(path):
    known = set(vars(builtins))
    for cell in [cell for cell in read(path).cells if cell.cell_type == "code"]:
        known.update(defined_in(cell.source))
        if "exercise" in cell.metadata:
            assert set(names_needed(find(cell.metadata.exercise).solution)) <= known, cell.metadata.exercise


@each_lesson
def test_numbers_in_the_prose_are_borne_out_by_the_outputs(path):
    notebook = read(path)
    notebook.cells = [cell for cell in notebook.cells if cell.id != WORKED_ANSWERS]
    assert list(loose_quotes(notebook)) == []


@each_lesson
def test_exercise_cells_match_their_definitions(path):
    cells = read(path).cells
    assert [(cell.source, cell.metadata) for cell in cells] == [
        (cell.source, cell.metadata) for cell in with_exercises(read(path).cells)
    ], "run: python run.py refresh"


@each_lesson
def test_lesson_holds_all_its_exercises_and_each_stub_is_not_attempted(path):
    stubs = [cell for cell in read(path).cells if cell.id.endswith("-stub")]
    defined = [exercise.name for exercise in catalogue()[path.stem] if not isinstance(exercise, Challenge)]
    assert sorted(cell.metadata.exercise for cell in stubs) == sorted(defined)
    assert len(stubs) >= 3
    assert all("Not attempted" in cell.outputs[-1].data["text/plain"] for cell in stubs)


@each_lesson
def test_lesson_ends_with_a_recap_questions_a_challenge_and_the_way_on(path):
    text = prose(path)
    assert re.findall("^## (.*)", text, re.MULTILINE)[-3:] == ["Recap", "Questions", "Challenge"]
    assert text.count("<details>") >= 3
    for following in LESSONS[LESSONS.index(path) + 1 :][:1]:
        assert f"]({following.name})" in read(path).cells[-2].source


@each_lesson
def test_links_lead_to_files_that_the_learners_copy_has(path):
    links = re.findall(r"\]\((?!https://)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`]*`", "", prose(path)))
    assert any(file == "glossary.md" for file, _ in links)
    for file, anchor in links:
        assert Path(file).name == file and (NOTEBOOKS / file).is_file()
        if anchor:
            assert f"\n## {anchor}\n".replace("-", " ") in (NOTEBOOKS / file).read_text("utf-8").replace(
                "-", " "
            )


@each_lesson
def test_no_check_that_a_lesson_shows_comes_out_false(path):
    """A refresh would store it, and nbval would then hold the lesson to it."""
    outputs = [output for cell in read(path).cells for output in cell.get("outputs", [])]
    texts = [output.get("text") or output.data["text/plain"] for output in outputs]
    assert [line for text in texts for line in text.splitlines() if line.endswith("False")] == []
