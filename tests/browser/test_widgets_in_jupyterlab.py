"""What only a browser shows of the widgets: their size, their labels, and how they meet a busy kernel."""

import nbformat
import pytest
from in_jupyterlab import PATIENCE, choose, jupyterlab
from nbformat.v4 import new_code_cell, new_notebook
from test_drawing_pad_in_jupyterlab import draw

pytestmark = pytest.mark.extra

START = """\
import os, time
import nnlib
from nnlib import widgets
points = nnlib.Dataset([[0, 0], [1, 1]], ["other", "virginica"])"""
SMALL = [
    "widgets.neuron(points)",
    "widgets.backprop([[[1, 2], [3, 4]], [[1, 2], [3, 4]]], [1, 0.5], [1, 0])",
    "widgets.interval()",
    "widgets.threshold([1, 0], [0.4, 0.2])",
    "widgets.attention(['the', 'dog', 'barks'], [[-1, -1], [1, 0], [0, 1]], [[0, 0], [10, 0], [0, 10]])",
]
# It reads a narrow drawing as 1 and any other as 0.
PAD = "widgets.drawing_pad(lambda ink: [0.5, float(not ink.reshape(8, 8)[:, 1].any()), *[0] * 8])"
BUSY = "print('busy')\nwhile not os.path.exists('go'): time.sleep(0.1)"


def test_widgets_fit_a_laptop_and_clear_works_while_the_kernel_is_busy(playwright, page, tmp_path):
    expect, lessons = playwright.expect, tmp_path / "my-lessons"
    expect.set_options(timeout=PATIENCE * 1000)
    lessons.mkdir()
    sources = [START, *SMALL, "widgets.playground()", PAD, BUSY]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = new_notebook(cells=[new_code_cell(source) for source in sources], metadata=kernel)
    nbformat.write(notebook, lessons / "widgets.ipynb")
    with jupyterlab(tmp_path) as address:
        page.goto(address.replace("00_classifiers", "widgets"))
        choose(page, "Run All Cells")
        cells = page.locator(".jp-CodeCell")
        room = page.locator(".jp-WindowedPanel-outer").bounding_box()["height"]
        for source in [*SMALL, "widgets.playground()"]:
            cell = cells.nth(sources.index(source))
            cell.scroll_into_view_if_needed()
            expect(cell.locator("img")).to_be_visible()
            assert source not in SMALL or cell.bounding_box()["height"] < room, source
            cut = "labels => labels.filter(label => label.scrollWidth > label.clientWidth).length"
            assert cell.locator(".widget-label").evaluate_all(cut) == 0, source

        cells.last.scroll_into_view_if_needed()
        expect(cells.last.locator(".jp-OutputArea")).to_contain_text("busy")
        pad = cells.nth(sources.index(PAD))
        canvas = pad.locator("canvas")
        canvas.scroll_into_view_if_needed()
        blank = canvas.evaluate("canvas => canvas.toDataURL()")
        draw(page, canvas, [(20, 20), (200, 20), (200, 200), (20, 200), (20, 20)])
        pad.get_by_role("button", name="Clear").click()
        assert canvas.evaluate("canvas => canvas.toDataURL()") == blank
        draw(page, canvas, [(110, 30), (110, 190)])
        (lessons / "go").touch()
        expect(pad).to_contain_text("The network reads 1,")
