"""Slips on which a search or a known mistake would mislead, each with a sibling."""

import pytest

from nnlib.exercises import find

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("no_worker")]


def edited(notebook, name, *changes):
    """The verdict on the worked answer, with each text replaced by the one after it."""
    exercise = find(name)
    for used in exercise.uses:
        notebook.run(f"{find(used).definition.name} = use({used!r})")
    notebook.run(exercise.given)
    source = exercise.solution.replace("def ", "def my_", 1)
    for old, new in zip(changes[::2], changes[1::2]):
        assert old in source
        source = source.replace(old, new)
    return notebook.answer(name, source)


@pytest.mark.parametrize("name", ["sum", "len"])
def test_an_overwritten_builtin_is_named(notebook, name):
    notebook.run(f"{name} = 0")
    verdict = edited(notebook, "backprop.weight_slopes", "len(inputs)", "sum([len(inputs)])")
    assert f"`del {name}`" in verdict.message and "Look at" not in verdict.message


def test_a_builtin_hidden_inside_the_function_needs_no_del(notebook):
    verdict = edited(notebook, "backprop.weight_slopes", "return", "len = 3\n    return")
    assert "has hidden it" in verdict.message and "`del" not in verdict.message


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("expected", "- expecteds", "- expected", "Did you mean `expecteds`?"),
        ("expected", "(1 - outputs)", "(expected - outputs)", "right only by luck"),
        ("target", "- expecteds", "- target", "`expecteds` is never used"),
    ],
)
def test_a_notebook_variable_in_place_of_a_parameter_is_named(notebook, name, old, new, words):
    notebook.run(f"{name} = 1")
    verdict = edited(notebook, "backprop.output_deltas", old, new)
    assert verdict.status == "incorrect" and words in verdict.message and name in verdict.line


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("backprop.forward", "sums.append(layer_sums)", "sums = sums.append(layer_sums)"),
        ("autograd.backward_order", "-value.depth)", "value.depth).reverse()"),
        ("autograd.backward_order", "sorted(found, ", "found.sort("),
    ],
)
def test_a_method_that_returns_nothing_is_named(notebook, name, old, new):
    verdict = edited(notebook, name, old, new)
    assert "in place and gives back `None`" in verdict.message and new in verdict.line


@pytest.mark.parametrize("copy", ["weights.copy()", "list(weights)"])
def test_a_shallow_copy_is_named(notebook, copy):
    step = "weights = [table - learning_rate * slopes for table, slopes in zip(weights, for_weights)]"
    in_place = "for n in range(len(weights)):\n            weights[n] -= learning_rate * for_weights[n]"
    verdict = edited(
        notebook, "backprop.train", "errors = []", f"errors, weights = [], {copy}", step, in_place
    )
    assert "`[a.copy() for a in weights]`" in verdict.message


@pytest.mark.parametrize("rows", [2, 3])
def test_a_fixed_number_of_rows_is_not_blamed_on_the_layers(notebook, rows):
    verdict = edited(notebook, "backprop.weight_slopes", "len(inputs)", str(rows))
    assert "in common" not in verdict.message and "Look at the number" in verdict.message


def test_without_a_repair_a_fixed_number_of_rows_is_still_seen(notebook, no_search):
    assert (
        "exactly where `len(inputs)` is 2"
        in edited(notebook, "backprop.weight_slopes", "len(inputs)", "2").message
    )


@pytest.mark.parametrize("rebound", ["p = p + share", "p = np.add(p, share)"])
def test_a_variable_that_is_rebound_where_it_should_be_written_to_is_not_praised(notebook, rebound):
    part = "for_pictures[:, down : down + lines, right : right + columns]"
    verdict = edited(
        notebook, "convolution.picture_rule", f"{part} += share", f"p = {part}\n        {rebound}"
    )
    assert "`p`" not in verdict.message and verdict.line in (None, rebound)


@pytest.mark.parametrize("arrays", ["arrays", "tuple(arrays)"])
def test_a_missing_star_is_not_taken_for_another_mistake(notebook, arrays):
    verdict = edited(notebook, "autograd.remember", "*arrays", arrays)
    assert "only its own ingredient" not in verdict.message and "`*`" in verdict.message


@pytest.mark.parametrize("name", ["weight_slopes", "my_weight_slope"])
@pytest.mark.parametrize("earlier", ["...", "return inputs"])
def test_a_function_under_another_name_is_named(notebook, name, earlier):
    notebook.answer("backprop.weight_slopes", f"def my_weight_slopes(inputs, deltas):\n    {earlier}")
    source = find("backprop.weight_slopes").solution.replace("weight_slopes", name)
    assert f"This cell defines `{name}`" in notebook.answer("backprop.weight_slopes", source).message


def test_an_earlier_function_that_no_cell_has_fetched_is_named(notebook):
    source = "def my_recall(labels, predicted, positive):\n    return precision(predicted, labels, positive)"
    assert '`precision = use("accuracy.precision")`' in notebook.answer("rare_classes.recall", source).message


def test_several_results_are_shown_by_their_names(notebook):
    lines = [
        " ".join(line.split())
        for line in edited(notebook, "scaling.min_max", "(test - low)", "test").message.splitlines()
    ]
    assert any(line.startswith("you gave: scaled_train: [[") for line in lines)
    assert sum(line.startswith("scaled_test: [[") for line in lines) == 2


def test_an_array_of_four_axes_is_shown_by_its_shape_and_its_first_difference(notebook):
    message = edited(notebook, "convolution.pool", "blocks.max", "blocks.min").message
    assert "shape (1, 1, 1, 1)" in message and "first differ at [0, 0, 0, 0], where you gave 1." in message


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("backprop.gradient_check", ["np.ndindex(table.shape)", "np.ndindex(table.shape[:2])"]),
        ("backprop.gradient_check", ["np.ndindex(table.shape)", "np.ndindex(table.shape[:3])"]),
        (
            "scaling.min_max",
            [
                "return (train - low) / span,",
                "out = np.zeros_like(train)\n    out[:] = (train - low) / span\n    return out,",
            ],
        ),
        ("scaling.standardise", ["scaled_test = (", "scaled_test = test.copy()\n    scaled_test[:] = ("]),
        (
            "autograd.backward_order",
            ["(error):", "(error, found=[]):", "found, to_visit = [], [error]", "to_visit = [error]"],
        ),
        (
            "autograd.remember",
            [
                "arrays = [bare(ingredient) for ingredient in ingredients]",
                "a, b = ingredients\n    arrays = bare(a), bare(b)",
            ],
        ),
        ("autograd.remember", ["for ingredient in ingredients]", "for ingredient in (*ingredients, 0)[:2]]"]),
    ],
)
def test_an_answer_that_a_later_lesson_would_break_does_not_pass(notebook, no_search, name, changes):
    assert edited(notebook, name, *changes).status == "incorrect"
