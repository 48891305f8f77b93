"""The widgets, worked through their controls and judged by what they show."""

import base64
import html
import re
from io import BytesIO

import ipywidgets
import matplotlib.pyplot as plt
import numpy as np
import pytest
from PIL import Image
from scipy.stats import binomtest

import nnlib
from nnlib import widgets
from nnlib.widgets._training import SETS, Settings, Training

WEIGHTS = [np.array([[0.4, -0.6], [0.8, 0.2]]), np.array([[1.5], [-1.0]])]  # those of lesson 03
IRIS = nnlib.load_iris().columns("petal length (cm)", "petal width (cm)")
PETALS = nnlib.Dataset(
    nnlib.MinMaxScaler().fit(IRIS.inputs).transform(IRIS.inputs),
    np.where(IRIS.labels == "virginica", "virginica", "other"),
)
EACH = {
    "neuron": lambda: widgets.neuron(PETALS),
    "backprop": lambda: widgets.backprop(WEIGHTS, [1, 0.5], [1]),
    "interval": widgets.interval,
    "playground": widgets.playground,
}


def parts(widget):
    if isinstance(widget, ipywidgets.Box):
        return [part for child in widget.children for part in parts(child)]
    return [widget]


def control(widget, label):
    (found,) = [part for part in parts(widget) if part.description.startswith(label)]
    return found


def choose(widget, **values):
    for label, value in values.items():
        control(widget, label).value = value


def markup(widget):
    return "".join(part.value for part in parts(widget) if isinstance(part, ipywidgets.HTML))


def text(widget):
    return html.unescape(re.sub("<[^>]+>", "\n", markup(widget))).replace("−", "-")


def picture(widget):
    ((alt, data),) = re.findall(
        '<img alt="([^"]*)"[^>]* src="data:image/png;base64,([^"]+)">', markup(widget)
    )
    return alt, base64.b64decode(data)


@pytest.mark.parametrize("name", EACH)
@pytest.mark.slow
def test_every_control_is_labelled_and_redraws_the_picture_and_nothing_else_appears(name, capsys, recwarn):
    figures, widget = plt.get_fignums(), EACH[name]()
    for part in parts(widget):
        if isinstance(part, ipywidgets.HTML):
            continue
        assert part.description
        alt, png = picture(widget)
        assert len(alt) > 40 and png.startswith(b"\x89PNG")
        if hasattr(part, "index"):
            part.index += 1
        elif hasattr(part, "min"):
            part.value = part.min if part.value > part.min else part.max
        else:
            continue
        assert picture(widget)[1] != png, part.description
    assert len(repr(widget)) < 100
    assert (*capsys.readouterr(), plt.get_fignums(), len(recwarn)) == ("", "", figures, 0)


def test_the_neuron_starts_with_the_error_of_lesson_02():
    outputs = 1 / (1 + np.exp(-(PETALS.inputs @ [3, 2] - 3)))
    error = (0.5 * (outputs - (IRIS.labels == "virginica")) ** 2).mean()
    assert f"Error {error:.4f}" in text(widgets.neuron(PETALS))


def test_the_neurons_sliders_reach_a_good_solution_and_it_is_remembered():
    widget = widgets.neuron(PETALS)
    choose(widget, first=20, second=18, bias=-25.2)
    error = re.search(r"Error (\S+)", text(widget))[1]
    assert float(error) < 0.013
    choose(widget, bias=30)
    assert f"lowest so far is {error}" in text(widget)
    assert "50 of 150 rows" in text(widget)


def test_a_class_name_stays_text():
    widget = widgets.neuron(
        nnlib.Dataset([[0, 0], [1, 1]], ["$a", '<b>"x"</b> $'], classes=["$a", '<b>"x"</b> $'])
    )
    assert "<b>" not in markup(widget)
    assert '<b>"x"</b> $' in text(widget)


@pytest.mark.parametrize(
    ("dataset", "cure"),
    [
        (PETALS.inputs, "nnlib.Dataset"),
        (nnlib.load_iris(), "Pick two"),
        (IRIS, "two classes"),
        (nnlib.Dataset(PETALS.inputs * 100, PETALS.labels), "MinMaxScaler"),
        (PETALS.rows(np.arange(10_001) % 150), "10,000 rows"),
    ],
)
def test_the_neuron_refuses_data_that_it_cannot_show(dataset, cure):
    with pytest.raises(ValueError, match=cure):
        widgets.neuron(dataset)


def stages(widget):
    told = [text(widget)]
    while not control(widget, "Next").disabled:
        control(widget, "Next").click()
        told.append(text(widget))
    return told


def test_backprop_gives_the_numbers_of_lesson_03_in_order_and_can_go_back():
    weights = [layer.copy() for layer in WEIGHTS]
    widget = widgets.backprop(weights, [[1, 0.5]], 1)
    told = stages(widget)
    numbers = ["1 × 0.4 + 0.5 × 0.8 = 0.8", "= 0.6587", "= 0.0582", "= -0.0767", "= -0.0246", "= -0.0529"]
    first = [[number in stage for stage in told].index(True) for number in numbers]
    assert first == sorted(set(first))
    assert "now 0.7233" in told[-1] and "now 0.0383" in told[-1]
    control(widget, "Back").click()
    assert text(widget) == told[-2]
    assert all(map(np.array_equal, weights, WEIGHTS))


@pytest.mark.parametrize("sizes", [[1, 1], [3, 2, 3, 2]])
@pytest.mark.slow
def test_backprop_takes_the_step_that_network_takes_and_its_arithmetic_holds(sizes):
    network = nnlib.Network(sizes, 0.7, seed=0, bias=True, init="glorot")
    row, expected = np.linspace(-1, 2, sizes[0]), np.eye(sizes[-1])[0]
    told = "".join(stages(widgets.backprop(network.weights, row, expected, learning_rate=0.7)))
    network.train(row, expected)
    for kind, layers in ("weight", network.weights), ("bias", network.biases):
        shown = [float(number) for number in re.findall(rf"new {kind} = .* = (\S+)", told)]
        assert shown == pytest.approx(np.concatenate([a.T for a in layers[::-1]], axis=None), abs=5.1e-5)
    sums = re.findall(r" = (.*) = (\S+)", told)
    assert len(sums) >= 9
    for arithmetic, result in sums:
        code = arithmetic.replace("×", "*").replace("½", "0.5").replace("²", "**2")
        assert eval(code, {"sigmoid": nnlib.sigmoid}) == pytest.approx(float(result), abs=3e-4), arithmetic


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"weights": WEIGHTS[0]}, "one table per layer"),
        ({"weights": nnlib.Network([2, 2, 1], 1)}, "one table per layer"),
        ({"weights": []}, "one table per layer"),
        ({"weights": WEIGHTS[::-1]}, "do not join up"),
        ({"weights": nnlib.Network([2, 6, 1], 1).weights}, "smaller network"),
        ({"row": [1, 2, 3]}, "for each input"),
        ({"row": [1, np.nan]}, "gap"),
        ({"expected": [1, 0]}, "for each output"),
        ({"expected": [2]}, "between 0 and 1"),
        ({"learning_rate": -1}, "above 0"),
    ],
)
def test_backprop_names_a_bad_argument(change, cause):
    with pytest.raises(ValueError, match=cause):
        widgets.backprop(**{"weights": WEIGHTS, "row": [1, 0.5], "expected": [1]} | change)


@pytest.mark.parametrize(
    ("size", "per_cent", "correct"),
    [(10, 90, 9), (400, 90, 360), (3500, 90, 3150), (30, 96, 29), (5, 0, 0), (10000, 100, 10000)],
)
def test_the_interval_is_wilsons_as_scipy_has_it(size, per_cent, correct):
    widget = widgets.interval()
    choose(widget, test=size, per=per_cent)
    low, high = binomtest(correct, size).proportion_ci(method="wilson")
    assert f"{correct} of {size} correct" in text(widget)
    assert f"{low:.1%} to {high:.1%}" in text(widget)
    assert ("nearest count" in text(widget)) == (size == 30)


def right_in_the_test(widget):
    return int(re.search(r"Test rows: (\d+) of 50", text(widget))[1])


def run_its_code(widget):
    names = {}
    exec(html.unescape(re.search("<pre[^>]*>(.*)</pre>", markup(widget), re.DOTALL)[1]), names)
    assert set(names) == {"__builtins__", "np", "nnlib", "from_the_playground", "playground_network"}
    return names


def test_the_playground_opens_on_a_success_that_was_learned():
    widget = widgets.playground()
    assert right_in_the_test(widget) >= 47
    choose(widget, epoch=0)
    assert right_in_the_test(widget) < 40


@pytest.mark.slow
def test_spirals_need_more_than_a_straight_line_and_are_learned_by_two_layers():
    widget = widgets.playground()
    choose(widget, hidden=0, data="spirals")
    assert right_in_the_test(widget) < 38
    choose(widget, neurons=8, hidden=2)
    assert right_in_the_test(widget) >= 46


@pytest.mark.slow
def test_the_printed_code_runs_alone_and_gives_the_very_same_network_on_every_set(capsys):
    widget = widgets.playground()
    choose(widget, activation="relu", seed=3, epoch=37)
    for data in SETS:
        choose(widget, data=data)
        network = run_its_code(widget)["playground_network"]
        assert f"Test rows: {capsys.readouterr().out.strip()}." in text(widget)
        shown = Training(Settings(data, 1, 4, "relu", 0.1, 3)).networks[37]
        assert all(map(np.array_equal, network.weights + network.biases, shown.weights + shown.biases))


@pytest.mark.slow
def test_divergence_is_a_message_and_the_playground_goes_on():
    widget = widgets.playground()
    choose(widget, learning=30, activation="leaky_relu", hidden=3)
    assert re.search(r"diverged in epoch \d+.*Lower the learning rate", text(widget))
    assert run_its_code(widget)["playground_network"].learning_rate == 30
    choose(widget, learning=0.03)
    assert "diverged" not in text(widget)


def test_stop_leaves_no_picture_or_code_of_the_old_setting(monkeypatch):
    def stop(*_):
        assert "Training…" in text(widget)
        raise KeyboardInterrupt

    widget = widgets.playground()
    with monkeypatch.context() as patch:
        patch.setattr(nnlib.Network, "train", stop)
        choose(widget, seed=1)
    assert text(widget).strip().startswith("Stopped") and not re.search("<img|<pre", markup(widget))
    choose(widget, epoch=299)
    assert "seed=1" in text(widget) and "Epoch 299" in picture(widget)[0]


@pytest.mark.slow
def test_the_spiral_is_a_film_that_plays_once_from_untrained_to_learned():
    widget = widgets.spiral()
    ending, film = picture(widget)[0], Image.open(BytesIO(picture(widget)[1]))
    assert film.n_frames > 10 and film.info["loop"] == 1
    choose(widget, back=0)
    beginning, still = picture(widget)
    assert np.abs(np.array(film, float) - Image.open(BytesIO(still))).mean() < 2
    first, last = (int(re.search(r"(\d+) of 150", alt)[1]) for alt in (beginning, ending))
    assert first < 110 and last >= 145
