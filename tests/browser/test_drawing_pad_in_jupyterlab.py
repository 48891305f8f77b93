"""The drawing pad, in lesson 10, with the network that the lesson trains."""

import re

import numpy as np
import pytest
from in_jupyterlab import PATIENCE, choose, jupyterlab

from run import ROOT

pytestmark = pytest.mark.extra


def draw(page, canvas, points):
    box = canvas.bounding_box()
    (x, y), *rest = np.add(points, [box["x"], box["y"]]).tolist()
    page.mouse.move(x, y)
    page.mouse.down()
    for x, y in rest:
        page.mouse.move(x, y)
    page.mouse.up()


def open_at(page, address, lesson, code):
    """Open a lesson, and run it as far as the cell that holds `code`. Gives that cell."""
    page.goto(address.replace("00_classifiers", lesson))
    page.get_by_text(re.compile(r"\| Idle")).wait_for()
    cell = page.locator(".jp-CodeCell").filter(has_text=code)
    cell.scroll_into_view_if_needed()
    cell.locator(".cm-line").first.click()
    choose(page, "Run All Above Selected Cell")
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu").get_by_text("Run Selected Cell and Do not Advance", exact=True).click()
    return cell


def test_the_pad_reads_a_1_and_a_0(playwright, page, tmp_path):
    expect = playwright.expect
    expect.set_options(timeout=PATIENCE * 1000)
    with jupyterlab(tmp_path) as address:
        pad = open_at(page, address, "10_digits", "widgets.drawing_pad(")
        canvas, turn = pad.locator("canvas"), np.linspace(0, 2 * np.pi, 20)
        drawings = {1: [(115, 30), (112, 110), (108, 190)]}
        drawings[0] = np.column_stack([80 - 40 * np.sin(turn), 100 - 60 * np.cos(turn)])
        for digit, points in drawings.items():
            expect(pad).to_contain_text("Draw one digit")
            canvas.scroll_into_view_if_needed()
            draw(page, canvas, points)
            expect(pad).to_contain_text(f"The network reads {digit},")
            pad.get_by_role("button", name="Clear").click()


def test_lesson_00_reads_a_drawn_3(playwright, page, tmp_path):
    """This also makes `build/pad.png`, of which the README's picture is a copy."""
    playwright.expect.set_options(timeout=PATIENCE * 1000)
    with jupyterlab(tmp_path) as address:
        pad = open_at(page, address, "00_classifiers", "widgets.drawing_pad(")
        playwright.expect(pad).to_contain_text("Draw one digit")
        pad.locator("canvas").scroll_into_view_if_needed()
        turn = np.linspace(-0.8 * np.pi, 0.5 * np.pi, 14)
        upper = np.column_stack([105 + 45 * np.cos(turn), 70 + 38 * np.sin(turn)])
        draw(page, pad.locator("canvas"), [*upper, *(upper[::-1] * [1, -1] + [0, 216])])
        playwright.expect(pad).to_contain_text("The network reads 3,")
        pad.locator(".jp-OutputArea-output").screenshot(path=ROOT / "build" / "pad.png")
