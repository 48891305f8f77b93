"""Every small edit of a worked solution that changes what it does is refused by the exercise's cases."""

from dataclasses import replace
from functools import partial

import pytest

from nnlib.exercises import Coding, catalogue
from nntutor._edits import ADD, edits
from nntutor._search import further_trials
from nntutor._trials import run, worked_trials

CODING = [exercise for lesson in catalogue().values() for exercise in lesson if isinstance(exercise, Coding)]


def holes(exercise):
    """The edited lines that pass `check`, and yet differ from the solution on one of 100 other inputs."""
    source, names = exercise.solution, exercise.function().__globals__

    def passes(function, trials):
        results = (run(function, trial.case, exercise.probe, 2000 + 3 * trial.lines) for trial in trials)
        return all(result.passes(trial, exercise.tolerance) for result, trial in zip(results, trials))

    for edit in edits(source, exercise.definition):
        edited, scope = edit.applied(source), dict(names)
        if edit.boldness > ADD or run(partial(exec, edited, scope), ()).raised:
            continue
        mutant = scope[exercise.definition.name]
        if passes(mutant, worked_trials(exercise)) and not passes(mutant, further_trials(exercise, 100)):
            yield f"{edit.kind}: {edit.tidily_applied(source).splitlines()[edit.row - 1].strip()}"


@pytest.mark.slow
@pytest.mark.parametrize("exercise", CODING, ids=lambda exercise: exercise.name)
def test_no_edit_that_changes_the_solutions_behaviour_passes(exercise):
    assert list(holes(exercise)) == [], "add a hand-picked case on which these edits go wrong"


def test_a_hole_is_found():
    exercise = Coding(
        name="mine.larger",
        title="",
        task="",
        solution="def larger(a, b):\n    return max(a, b)",
        cases=[(1.0, 2.0), (3.0, 3.5)],
        hints=[""],
        reasoning="",
    )
    assert "whether it has a step too many: return b" in holes(exercise)
    assert list(holes(replace(exercise, cases=[*exercise.cases, (2.0, 1.0)]))) == []
