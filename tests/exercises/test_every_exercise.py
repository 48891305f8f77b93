"""Each exercise's solution passes, its stub is not attempted, and each known mistake is named."""

import pytest

from nnlib.exercises import Challenge, Coding, Prediction, catalogue, check, hint, solution
from nntutor._register import try_out

pytestmark = pytest.mark.usefixtures("no_search")

EXERCISES = [exercise for lesson in catalogue().values() for exercise in lesson]


def each(kind):
    return pytest.mark.parametrize(
        "exercise", [e for e in EXERCISES if isinstance(e, kind)], ids=lambda e: e.name
    )


@each(Coding)
def test_solution_passes_and_a_constant_does_not(exercise):
    function = exercise.function()
    assert check(exercise.name, function).status == "correct"
    assert check(exercise.name, lambda *_: function(*exercise.cases[0])).status == "incorrect"


@each(Coding)
def test_every_known_mistake_gets_its_own_message(exercise):
    assert len({mistake.explanation for mistake in exercise.mistakes}) == len(exercise.mistakes) >= 2
    for position, mistake in enumerate(exercise.mistakes):
        assert mistake.old in exercise.solution
        wrong = exercise.function(mistake)
        # Wrapped, the fault that a learner must mend counts as an attempt.
        verdict = check(exercise.name, (lambda *case, f=wrong: f(*case)) if position == 0 else wrong)
        assert verdict.status == "incorrect", mistake
        assert mistake.explanation in verdict.message.splitlines()[0]
        assert "should be:" in verdict.message


@each(Coding)
def test_a_missing_return_is_named(exercise):
    function = exercise.function()

    def forgetful(*case):
        function(*case)

    assert "`return`" in check(exercise.name, forgetful).message


@each(Prediction)
def test_the_right_prediction_passes_and_each_tempting_one_is_answered(exercise):
    assert check(exercise.name, exercise.answer()).status == "correct"
    assert exercise.mistakes
    for value, explanation in exercise.mistakes.items():
        verdict = check(exercise.name, value)
        assert (verdict.status, verdict.message) == ("incorrect", explanation)


@each(Coding | Prediction)
def test_stub_is_not_attempted(exercise):
    verdicts = []
    exec(exercise.stub, {"check": lambda *given: verdicts.append(check(*given))})
    assert [verdict.status for verdict in verdicts] == ["not attempted"]


@each(Coding | Prediction)
def test_hints_are_graded_and_the_solution_gives_its_reasoning(exercise):
    assert hint(exercise.name, 1).message != hint(exercise.name, 2).message
    assert exercise.reasoning in solution(exercise.name).message


@each(Coding | Prediction)
def test_the_definition_passes_the_checks_that_register_makes(exercise):
    try_out(exercise)
    assert isinstance(exercise, Prediction) or exercise.random_case, "give it a random_case"


@pytest.mark.parametrize("lesson", catalogue())
def test_each_lesson_has_one_worked_challenge(lesson):
    names = [exercise.name for exercise in catalogue()[lesson] if isinstance(exercise, Challenge)]
    assert names == [f"{lesson.partition('_')[2]}.challenge"]
