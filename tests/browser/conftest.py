import shutil

import pytest
from in_jupyterlab import OFFLINE, PATIENCE


@pytest.fixture
def playwright():
    return pytest.importorskip("playwright.sync_api", reason="needs playwright, from the browser extra")


@pytest.fixture
def page(playwright):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("needs Chromium, and there is no `chromium` on the PATH")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=OFFLINE, timeout=PATIENCE * 1000)
        # What a browser leaves of a screen of 1280 by 800.
        page = browser.new_page(viewport={"width": 1280, "height": 680})
        page.set_default_timeout(PATIENCE * 1000)
        yield page
        browser.close()
