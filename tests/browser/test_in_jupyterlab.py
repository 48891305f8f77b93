"""A lesson as a learner meets it: through `python run.py lab`, in a real browser, and again the next day."""

import re
import time
from urllib.parse import urljoin

import pytest
from in_jupyterlab import PATIENCE, choose, jupyterlab

pytestmark = pytest.mark.extra


def test_lesson_02_runs_and_can_be_taken_up_again(playwright, page, tmp_path):
    expect, saved = playwright.expect, tmp_path / "my-lessons" / "02_neuron.ipynb"
    expect.set_options(timeout=PATIENCE * 1000)
    with jupyterlab(tmp_path) as address:
        assert "/lab/tree/00_classifiers.ipynb" in address
        page.goto(address.replace("00_classifiers", "02_neuron"))
        choose(page, "Run All Cells")
        cells = page.locator(".jp-CodeCell")
        expect(cells.last.locator(".jp-InputPrompt")).to_have_text(re.compile(r"\[\d+\]"))
        expect(page.locator('[data-mime-type="application/vnd.jupyter.stderr"]')).to_have_count(0)

        expect(page.get_by_text("Jupyter news")).to_have_count(0)

        # Writing the answer changes the verdict.
        stub = cells.filter(has_text="def my_neuron")
        expect(stub.locator(".jp-OutputArea")).to_contain_text("Not attempted")
        answer = "return sigmoid(weights @ inputs.T + bias)"
        stub.locator(".cm-line", has_text="...").click()
        page.keyboard.press("End")
        for _ in "...":
            page.keyboard.press("Backspace")
        page.keyboard.insert_text(answer)
        page.keyboard.press("Shift+Enter")
        expect(stub.locator(".jp-OutputArea")).to_contain_text("✓ Correct")

        # Dragging the bias slider redraws the picture.
        widget = cells.filter(has_text="widgets.neuron(")
        widget.scroll_into_view_if_needed()
        picture = widget.locator("img")
        expect(picture).to_have_attribute("alt", re.compile(r"bias -3\.0"))
        before = picture.get_attribute("src")
        slider = widget.locator(".widget-slider", has_text="bias")
        slider.get_by_role("slider").drag_to(slider.locator(".widget-readout"))
        expect(picture).to_have_attribute("alt", re.compile(r"bias 30\.0"))
        assert picture.get_attribute("src") != before
        expect(picture).to_be_visible()
        assert picture.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0

        # The work is saved unasked, within seconds.
        settings = page.request.get(
            urljoin(address, "/lab/api/settings/@jupyterlab/docmanager-extension:plugin")
        )
        assert settings.json()["schema"]["properties"]["autosaveInterval"]["default"] <= 5
        deadline = time.monotonic() + PATIENCE
        while not all(words in saved.read_text("utf-8") for words in (answer, "✓ Correct")):
            assert time.monotonic() < deadline
            page.wait_for_timeout(200)
        # A second tab is left open.
        with page.expect_request(
            lambda sent: "workspaces" in sent.url and "01_sca" in (sent.post_data or "")
        ):
            # A busy page can miss a double click.
            tabs, deadline = page.locator(".lm-DockPanel-tabBar"), time.monotonic() + PATIENCE
            while not tabs.get_by_text("01_scaling.ipynb").count():
                assert time.monotonic() < deadline
                page.locator(".jp-DirListing-item", has_text="01_scaling").dblclick()
                page.wait_for_timeout(1000)
            tabs.get_by_text("02_neuron.ipynb").click()
        page.goto("about:blank")

    with jupyterlab(tmp_path) as address:
        assert "Opening 02_neuron.ipynb at the cell" in (tmp_path / "server.log").read_text("utf-8")
        page.goto(address)
        page.get_by_text(re.compile(r"\| Idle")).wait_for()
        expect(stub).to_have_class(re.compile("jp-mod-active"))
        expect(stub).to_be_in_viewport()
        assert len(page.request.get(urljoin(address, "/api/kernels")).json()) == 1
        expect(page.locator(".lm-DockPanel-tabBar").get_by_text("01_scaling.ipynb")).to_have_count(0)
        stub.locator(".cm-line", has_text=answer).click()
        page.keyboard.press("Control+Enter")
        expect(stub).to_contain_text("A cell above makes `check`")
        widget.locator(".cm-line").first.click()
        expect(widget).to_contain_text("To bring this live part back")
        choose(page, "Run All Above Selected Cell")
        choose(page, "Run Selected Cell")
        expect(picture).to_have_attribute("alt", re.compile(r"bias -3\.0"))
        expect(stub).to_contain_text("✓ Correct")
