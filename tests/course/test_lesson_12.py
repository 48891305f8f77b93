"""Lesson 12's faults are hidden, can be told apart, and are cured by the parts that the learner mends."""

import contextlib
import io
import re

import nbformat
import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import log_loss

import nnlib
from nnlib.exercises import check, find
from tools.refresh import NOTEBOOKS

CELLS = nbformat.read(NOTEBOOKS / "12_debugging.ipynb", as_version=4).cells
LETTERS = "ABCDEFGHI"


def case(letter):
    return find(f"debugging.case_{letter.lower()}")


@pytest.fixture(scope="module")
def lesson():
    """The lesson's names, without its cases' charts and the closing comparison."""
    names = {}
    with contextlib.redirect_stdout(io.StringIO()):
        for cell in CELLS:
            if cell.cell_type == "code" and not re.search(r"^examine\(\w+[\[(]|outcomes", cell.source):
                exec(cell.source, names)
    return names


def diagnosis(chart):
    """The lesson's own method: read from the top, and name the first line that is off."""
    signs = {
        "unscaled inputs": chart["spread of the inputs"] > 2,
        "huge weights": chart["spread of hidden layer 2"] > 2,
        "dead neurons": chart["spread of hidden layer 2"] == 0,
        "gradient bug": chart["slope gap"] > 0.001,
        "rate too high": chart["first step, % of the weights"] > 10,
        "rate too low": chart["first step, % of the weights"] < 0.1,
        "labels apart": chart["error left on a small batch"] < 0.1 and chart["% right of training rows"] < 30,
        "leak": chart["% of test rows with a twin"] > 0,
        "scaler refitted": chart["% of answers changed by company"] > 0,
        "nothing": chart["% right of new rows"] > 85,
    }
    return next(fault for fault, shown in signs.items() if shown)


@pytest.mark.parametrize("letter", LETTERS)
@pytest.mark.slow
def test_symptoms_name_the_fault_on_seeds_that_the_lesson_does_not_use(lesson, letter):
    for seed in range(5, 8):
        found = diagnosis(lesson["readings"](lesson["cases"][letter], seed))
        assert check(case(letter).name, found).status == "correct", (seed, found)


@pytest.mark.parametrize("letter", [letter for letter in LETTERS if case(letter).part])
def test_the_mended_part_restores_the_chart(lesson, letter):
    cured = lesson["treated"](lesson["cases"][letter], case(letter).part)
    assert [diagnosis(lesson["readings"](cured, seed)) for seed in (5, 6)] == ["nothing"] * 2


def test_eight_different_faults_and_one_sound_experiment():
    faults = {case(letter).answer() for letter in LETTERS}
    assert len(faults) == 9 and "nothing" in faults


def test_every_listed_diagnosis_is_right_or_is_answered_without_giving_the_case_away():
    (menu,) = [cell.source for cell in CELLS if "| Answer |" in cell.source]
    listed = re.findall(r'^\| `"(.+)"` \|', menu, re.MULTILINE)
    for letter in LETTERS:
        assert sorted(listed) == sorted([case(letter).answer(), *case(letter).mistakes])
        assert not any(f'"{case(letter).answer()}"' in reply for reply in case(letter).mistakes.values())


def test_printing_a_case_does_not_show_its_fault(lesson):
    assert len({re.sub("0x[0-9a-fA-F]+", "", repr(parts)) for parts in lesson["cases"].values()}) == 1


@pytest.mark.slow
def test_a_run_that_blows_up_reads_the_same_after_a_change_in_the_last_digits(lesson):
    """Otherwise its chart would differ from processor to processor, and from learner to learner."""
    for letter in "BDG":
        parts = lesson["cases"][letter]

        def start(sizes, seed, exact=parts["start"]):
            weights, biases = exact(sizes, seed)
            rng = np.random.default_rng(0)
            return [layer * (1 + 1e-13 * rng.normal(size=layer.shape)) for layer in weights], biases

        exact, disturbed = lesson["chart"](parts), lesson["chart"](parts | {"start": start})
        assert disturbed == pytest.approx(exact, abs=1e-4)


def test_the_healthy_experiment_steps_as_network_does(lesson):
    run = lesson["clinic"].prepared(lesson["healthy"], seed=3)
    options = {"bias": True, "init": "glorot", "activation": "relu", "loss": "cross_entropy"}
    network = nnlib.Network(lesson["sizes"], 0.1, 3, batch_size=10, **options)
    errors = network.train(run.inputs[:10], run.expecteds[:10], epochs=101)
    assert_allclose(lesson["small_batch"](run), errors[1:])


def test_the_mended_parts_equal_those_of_nnlib(lesson):
    train, test = lesson["table"].inputs[:50], lesson["table"].inputs[50:60]
    assert_allclose(np.vstack(lesson["scale"](train, test)), np.vstack(lesson["standardise"](train, test)))
    mended, packaged = (lesson[name]([5, 4, 3], 1) for name in ("start", "glorot"))
    for ours, theirs in zip(mended[0] + mended[1], packaged[0] + packaged[1], strict=True):
        assert_allclose(ours, theirs)


def test_guessing_error_is_the_log_loss_of_equal_chances():
    expecteds = np.eye(4)[[0, 1, 2, 3, 3]]
    ours = find("debugging.guessing_error").function()(expecteds)
    assert ours == pytest.approx(log_loss(expecteds, np.full((5, 4), 0.25)))


def test_the_manual_has_the_lessons_checklist():
    (checklist,) = [
        cell.source.partition("## The checklist")[2] for cell in CELLS if "## The checklist" in cell.source
    ]
    page = (NOTEBOOKS.parent / "docs" / "debugging.md").read_text("utf-8")
    # The page opens with a title and a link, and its headings are one level higher.
    assert page.strip().split("\n\n")[2:] == checklist.replace("### ", "## ").strip().split("\n\n")
