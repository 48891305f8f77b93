"""a6_project: the split of its table, and what its marks reward."""

import contextlib
import io

import numpy as np
import pandas as pd
import pytest
from made_up import ORIGINALS, cell, read, run

import nnlib
from nnteach import split_table


def own_table(path, rows=900):
    """A table as an instructor might have it: an ID, text, gaps, copied rows, and the label in the middle."""
    rng = np.random.default_rng(0)
    size, colour = rng.normal(size=rows).round(3), rng.choice(["red", "blue"], rows)
    kind = np.where(size + (colour == "red") + rng.normal(0, 0.8, rows) > 2, "rare", "common")
    table = pd.DataFrame({"size": size, "kind": kind, "colour": colour, "age": rng.random(rows).round(4)})
    table.loc[::40, "age"] = None
    table = pd.concat([table, table[:100]]).assign(id=np.arange(rows + 100))
    table.to_csv(path, sep=";", index=False)
    return table


def test_the_split_keeps_the_mix_of_classes_and_copies_together_whatever_the_order(tmp_path):
    table = own_table(tmp_path / "mine.csv")
    train, held_out = split_table(tmp_path / "mine.csv", "kind", ["id"])
    assert list(train) == ["size", "colour", "age", "kind"] and len(train) + len(held_out) == len(table)
    assert np.allclose(held_out.kind.value_counts() / table.kind.value_counts(), 0.3, atol=0.02)
    assert train.merge(held_out).empty
    table[::-1].to_csv(tmp_path / "turned.csv", index=False)
    assert split_table(tmp_path / "turned.csv", "kind", ["id"])[1].equals(held_out)


@pytest.mark.parametrize(("share", "message"), [(30, "a share between"), (0.05, "fewer than 5 rows")])
def test_a_split_that_cannot_serve_is_refused(share, message):
    with pytest.raises(ValueError, match=message):
        split_table(nnlib.data_path("iris.csv"), "species", held_out=share)


def test_no_class_is_lost_in_silence_and_the_readers_options_are_taken(tmp_path, capsys):
    labels = ["AA", "Aa", "BB", "NA"] * 100
    table = pd.DataFrame({"size": np.random.default_rng(0).random(401).round(3), "kind": [*labels, ""]})
    table.to_csv(tmp_path / "mine.csv", index=False)
    with pytest.raises(ValueError, match="merge_spellings=False|gaps="):
        split_table(tmp_path / "mine.csv", "kind")
    sides = split_table(tmp_path / "mine.csv", "kind", gaps=[], merge_spellings=False)
    assert sorted(pd.concat(sides).kind) == sorted(labels)
    assert "Left out 1 row with no label" in capsys.readouterr().out


@pytest.mark.extra
def test_assign_releases_the_training_rows_and_nothing_else(course):
    source, private, release = (course / name / "quiz" for name in ("source", "private", "release"))
    own_table(source / "mine.csv")
    (source / "project.toml").write_text('table = "mine.csv"\nlabel = "sort"')
    assert "project.toml: " in run("assign", course).err
    (private / "project.toml").write_text('table = "mine.csv"\nlabel = "kind"\nignore = ["id"]')
    assert run("assign", course).code == 0
    assert sorted(path.name for path in release.iterdir()) == ["quiz.ipynb", "train.csv"]
    assert pd.read_csv(release / "train.csv").merge(pd.read_csv(private / ".held_out.csv")).empty


def marks(space, **answers):
    """The marks of each test cell of tasks 2 and 3, with these answers in place of the solution's."""
    earned = {}
    for each in read(ORIGINALS[5]).cells:
        kind = each.metadata.get("nbgrader", {})
        if each.cell_type != "code" or not kind or (space.get("done") and not each.id.startswith("promise")):
            continue
        *body, last = answers.get(each.id.replace("-", "_"), each.source).splitlines()
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                if each.id == "promise-hidden":
                    exec("\n".join(body), space)
                    earned[each.id] = eval(body[-1], space)
                else:
                    exec("\n".join([*body, last]), space)
                    earned[each.id] = kind.get("points", 0)
        except AssertionError:
            earned[each.id] = 0
    space["done"] = True
    return sum(earned[name] for name in earned if name.startswith("fit")), earned["promise-hidden"]


@pytest.mark.slow
def test_on_an_instructors_table_skill_and_honesty_earn_marks_and_guessing_and_boasting_do_not(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    own_table(tmp_path / "mine.csv", rows=3000)
    for side, name in zip(split_table("mine.csv", "kind", ["id"]), ["train.csv", ".held_out.csv"]):
        side.to_csv(name, index=False)
    space = {}
    assert marks(space) == (8, 4)
    score, error = space["held_score"], space["held_error"]
    for low, high, earned in [(-2, 2, 4), (-7.5, 7.5, 2), (3, 4, 0), (-4, -3, 0), (0.5, 1.5, 4)]:
        assert marks(space, promise=f"promise = {score + low * error}, {score + high * error}")[1] == earned
    assert marks(space, promise="promise = 0, 1")[1] == 0

    unweighted = cell(read(ORIGINALS[5]), "fit-classifier").source.replace('"balanced"', "None")
    assert marks({}, fit_classifier=unweighted) == (5, 4)
    guess = "def fit_classifier(features, labels): return lambda rows: ['common'] * len(rows)"
    assert marks({}, fit_classifier=guess, promise="promise = 0.5, 0.5") == (1, 0)
