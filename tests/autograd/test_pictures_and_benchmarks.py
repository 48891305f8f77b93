"""The graph picture, the filter widget, and the benchmarks of training. No test here judges a time."""

import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from benchmarks import _fashion, convolution, pictures, transformer
from nnlib import plots, widgets
from nnlib.autograd import Value, backward

MANUAL = Path(__file__).parents[2] / "docs" / "performance.md"


def test_the_graph_has_a_box_for_each_value_and_an_arrow_for_each_use():
    x, table = Value(3, "x"), Value(np.ones((2, 4)), "table")
    result = (x * x * table).sum()
    texts = plots.graph(result, backward(result)).ax.texts
    boxes = {text.get_position(): text.get_text() for text in texts if text.get_bbox_patch()}
    arrows = [(boxes[text.get_position()], boxes[text.xy]) for text in texts if hasattr(text, "xy")]
    assert sorted(arrows) == [
        ("*\n(2, 4)", "sum\n72"),
        ("*\n9", "*\n(2, 4)"),
        ("table\n(2, 4)", "*\n(2, 4)"),
        *[("x\n3", "*\n9")] * 2,
    ]
    assert "slope 48" in [text.get_text() for text in texts]


def test_the_graph_refuses_what_it_cannot_draw():
    for thing in np.ones(3), sum(Value(number) for number in range(30)):
        with pytest.raises(ValueError, match="at most 40"):
            plots.graph(thing)


def test_the_filter_widget_follows_its_controls():
    controls, image = widgets.filters().children[0].children
    kind, start, grid = controls.children
    drawn = []
    image.observe(lambda change: drawn.append(re.search('alt="(.*?)"', change.new)[1]), "value")
    start.value = "copy"
    grid.children[4].value = -2
    kind.value = "boot"
    grid.children[4].value = 0
    assert drawn == [
        "The T-shirt, and its feature map, which runs from 0.0 to 1.0.",
        "The T-shirt, and its feature map, which runs from -2.0 to 0.0.",
        "The boot, and its feature map, which runs from -2.0 to 0.0.",
        "The boot, and its feature map, which runs from 0.0 to 0.0.",
    ]


@pytest.mark.slow
def test_the_sections_print_tables_that_the_manual_has(capsys):
    convolution.report(rounds=1, steps=2)
    pictures.report(seeds=2, epochs=1, rows=64)
    transformer.report(rounds=1, steps=1)
    printed, manual = (
        [line.split() for line in re.findall(r"(.+)\n\|-", text)]
        for text in (capsys.readouterr().out, MANUAL.read_text(encoding="utf-8"))
    )
    assert len(printed) == 4 and all(heading in manual for heading in printed)


@pytest.mark.extra
def test_pytorch_does_the_same_work_in_the_benchmark():
    pytest.importorskip("torch")
    rows, expecteds = np.random.default_rng(0).normal(size=(40, 28, 28, 1)), np.eye(10)[np.arange(40) % 10]
    work = _fashion.random_start(_fashion.SHAPES, 0), rows, expecteds, _fashion.plan(40, 0, 2)
    ours = _fashion.learn(_fashion.convolutional, *work)
    for pair in zip(convolution.learn_in_torch(*work, bits=64), ours, strict=True):
        assert_allclose(*pair, rtol=0, atol=1e-9)
