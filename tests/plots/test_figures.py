from base64 import b64decode

import numpy as np
import pytest

import nnlib
from nnlib import plots
from nnlib.autograd import Value
from nnlib.plots import _figure


def points(values):
    return nnlib.Dataset(values.reshape(-1, 2), ["a", "b"] * 4, ["x", "y"])


# Each draws the sixteen values that it is given.
PICTURES = {
    "scatter": lambda v: plots.scatter(points(v), ringed=v[:2], ring_label="this"),
    "regions": lambda v: plots.regions(lambda rows: np.where(rows[:, 0] > v[5], "a", "b"), points(VALUES)),
    "shades": lambda v: plots.shades(lambda rows: nnlib.sigmoid(rows @ [v[5], -0.5]), points(VALUES)),
    "surface": lambda v: plots.surface(lambda x, y: (x - v[5]) ** 2 + y, range(4), range(3), path=[[0, 1]]),
    "curves": lambda v: plots.curves(range(1, 17), {"one": v}, log="x", percent=True),
    "bands": lambda v: plots.bands(range(4), v.reshape(4, 4)),
    "bars": lambda v: plots.bars(dict(enumerate(v))),
    "ranges": lambda v: plots.ranges({"one": v[:8], "two": v[8:]}, percent=True),
    "intervals": lambda v: plots.intervals([nnlib.Accuracy.of(round(1600 * x), 1600) for x in v], 0.5),
    "histogram": lambda v: plots.histogram(v, marks={"here": 0.5}),
    "heat_map": lambda v: plots.heat_map(v.reshape(4, 4), "abcd", "efgh", form="{:.2f}"),
    "confusion": lambda v: plots.confusion((v * 160).round().reshape(4, 4), "abcd"),
    "images": lambda v: plots.images(v.reshape(4, 4), "abcd"),
    "photos": lambda v: plots.photos([v[4:].reshape(2, 2, 3)], "a", heat=[v.reshape(4, 4)]),
    "graph": lambda v: plots.graph(Value(v[5], "x") * 2 + 1),
    "network": lambda v: plots.network([2, 2], weights=[v[4:8].reshape(2, 2)], values=[v[:2]], active=1),
}
VALUES = np.arange(16) / 16


def test_every_public_picture_is_tested_here():
    assert {*PICTURES, "Figure", "panels"} == set(plots.__all__)


@pytest.mark.parametrize("draw", PICTURES.values(), ids=PICTURES)
def test_the_text_form_follows_the_data_but_not_last_digit_noise(draw):
    figure, changed = draw(VALUES), VALUES.copy()
    text = repr(figure)
    changed[5] += 0.04
    assert repr(draw(changed)) != text
    assert repr(draw(VALUES * (1 + 1e-14))) == repr(draw(VALUES * (1 - 1e-14))) == text
    assert figure.png().startswith(b"\x89PNG")
    assert repr(figure) == text


def test_swapping_two_values_changes_the_text_form():
    assert repr(plots.curves(range(4), [1, 2, 3, 4])) != repr(plots.curves(range(4), [1, 3, 2, 4]))


def test_users_words_stay_words():
    odd = r"$\frac$ <b>"
    figure = plots.scatter(nnlib.Dataset([[0, 1], [1, 0]], ["_a", odd], [odd, "y"]), alt='"><script>')
    assert figure._repr_mimebundle_()["text/html"].startswith('<img alt="&quot;&gt;&lt;script&gt;"')
    assert "'_a'" in repr(figure)
    assert plots.bars({odd: 1}).png()


def test_a_class_keeps_its_colour_when_others_are_absent():
    flowers = nnlib.load_iris().columns("petal length (cm)", "petal width (cm)")
    whole, part = plots.scatter(flowers), plots.scatter(flowers.rows(slice(100, None)))
    assert (whole.ax.collections[2].get_facecolor() == part.ax.collections[2].get_facecolor()).all()


def test_a_histogram_gives_each_score_a_bar_and_loses_none():
    heights = [bar.get_height() for bar in plots.histogram([0.7, 0.8, 0.8, 1.0]).ax.patches]
    assert heights[:4] == [1, 2, 0, 1] and sum(heights) == 4
    values = np.random.default_rng(0).normal(size=500)
    assert sum(bar.get_height() for bar in plots.histogram(values).ax.patches) == 500


@pytest.mark.parametrize(
    ("draw", "cure"),
    [
        (lambda: plots.scatter(nnlib.load_iris()), "columns"),
        (lambda: plots.curves([1, 2], [1, 2, 3]), "has 3"),
        (lambda: plots.images([[1, 2, 3]]), "square"),
        (lambda: plots.heat_map([[1, 2]], "a", "b"), "a name for each"),
        (lambda: plots.shades(lambda rows: rows, points(VALUES)), "one column"),
    ],
)
def test_a_mistake_names_its_cure(draw, cure):
    with pytest.raises(ValueError, match=cure):
        draw()


@pytest.mark.parametrize("form", ["png", "svg", "pdf"])
def test_a_class_with_dollar_signs_can_be_saved_before_it_was_ever_shown(form, tmp_path):
    figure = plots.confusion([[1, 0], [0, 1]], ["$50_to_$100", "more"], title="$_$")
    figure.savefig(path := tmp_path / f"figure.{form}", bbox_inches="tight")
    assert path.stat().st_size > 1000


@pytest.mark.filterwarnings("error")
def test_letters_that_the_font_lacks_get_one_plain_remark(capsys):
    _figure._say_that_the_font_lacks_letters.cache_clear()
    plots.bars({"plain": 1}).png()
    assert capsys.readouterr().out == ""
    for names in ["りんご", "みかん"], ["सेब", "苹果"]:
        plots.confusion([[1, 0], [0, 1]], names).png()
    assert capsys.readouterr().out.count("font lacks") == 1


def test_a_live_figure_is_a_png_as_well_as_html():
    forms = plots.bars({"a": 1}, alt="One bar.")._repr_mimebundle_()
    assert b64decode(forms["image/png"]).startswith(b"\x89PNG") and forms["image/png"] in forms["text/html"]


def test_bands_and_ranges_hold_the_middle_eighty_per_cent():
    runs = np.arange(101.0)
    band = plots.bands([0, 1], np.column_stack([runs, runs])).ax.collections[0]
    assert set(band.get_paths()[0].vertices[:, 1]) == {10, 90}
    assert plots.ranges({"a": runs}).ax.collections[0].get_segments()[0][:, 0].tolist() == [10, 90]


def test_a_confusion_matrix_has_the_true_classes_down_the_side():
    ax = plots.confusion(nnlib.confusion_matrix(["a", "a"], ["b", "b"]), ["a", "b"]).ax
    (count,) = [text for text in ax.texts if text.get_text() == "2"]
    assert (count.get_position(), ax.get_ylabel()) == ((1, 0), "true class")


def test_a_class_with_no_rows_is_left_out_of_the_legend():
    wine = nnlib.load_wine().columns("alcohol", "hue")
    (legend,) = plots.scatter(wine.rows(wine.labels != "cultivar 2")).legends
    assert [text.get_text() for text in legend.get_texts()] == ["cultivar 1", "cultivar 3"]
