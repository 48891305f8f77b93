"""The benchmark compares like with like, and its sections run. No test here judges a time."""

import re
import sys
from pathlib import Path

import numpy as np
import pytest

import nnlib
from benchmarks import __main__, _peers, means, memory, plain_python, repeat, scaling, single

IRIS = nnlib.split(nnlib.load_iris(), 110, seed=0)[0]
INPUTS = nnlib.MinMaxScaler().fit(IRIS.inputs).transform(IRIS.inputs)
MANUAL = Path(__file__).parents[2] / "docs" / "performance.md"


def headers(text):
    return {tuple(line.split()) for line in re.findall(r"(.+)\n\|-", text)}


@pytest.mark.parametrize("layers", [[4, 6, 3], [4, 5, 4, 3]])
def test_plain_python_baseline_learns_the_same_weights_as_network(layers):
    network, expecteds = nnlib.Network(layers, 0.3, seed=0), nnlib.one_hot(IRIS.labels, IRIS.classes)
    lists = [weights.T.tolist() for weights in network.weights]
    plain_python.train(lists, INPUTS.tolist(), expecteds.tolist(), 0.3, 5)
    network.train(INPUTS, expecteds, 5)
    for plain, ours in zip(lists, network.weights, strict=True):
        np.testing.assert_allclose(np.transpose(plain), ours, rtol=0, atol=1e-12)


def test_scikit_learn_trains_for_every_epoch_even_when_it_stops_improving():
    assert _peers.fit_mlp(INPUTS, IRIS.labels, [4, 6, 3], 30, learning_rate_init=1e-9).n_iter_ == 30


@pytest.mark.parametrize(
    ("section", "small"),
    [
        (repeat, {"runs": 8, "rounds": 1}),
        (single, {"rounds": 1, "wine_epochs": 40, "digits_epochs": 4}),
        (scaling, {"runs": 2, "rounds": 1}),
        (memory, {"runs": 8}),
        (means, {"runs": 8}),
    ],
)
def test_a_section_prints_a_table_that_the_manual_has(section, small, capsys, monkeypatch):
    monkeypatch.setitem(repeat.IRIS, "epochs", 4)
    section.report(**small)
    assert set() < headers(capsys.readouterr().out) <= headers(MANUAL.read_text(encoding="utf-8"))


def test_an_unknown_section_is_refused_with_the_choices(capsys, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["benchmarks", "speed"])
    with pytest.raises(SystemExit):
        __main__.main()
    assert "Choose from repeat" in capsys.readouterr().err
