"""The site that `python run.py site` built, served from a subfolder as on GitHub Pages, and a browser."""

import shutil
from threading import Thread

import pytest

from tools.site import ROOT
from tools.site.serve import server

SOURCES = [
    "docs/**/*.*",
    "nnlib/**/*.py",
    "nntutor/*.py",
    "notebooks/*.*",
    "notebooks/exercises/**/*.py",
    "tools/site/*.*",
]


@pytest.fixture(scope="session")
def site():
    folder = ROOT / "build" / "site"
    if not folder.is_dir():
        pytest.skip("the site has not been built. Run: python run.py site")
    changed = max(
        path.stat().st_mtime for pattern in SOURCES for path in ROOT.glob(pattern) if is_source(path)
    )
    if changed > (folder / "index.html").stat().st_mtime:
        pytest.skip("the site is older than its sources. Run: python run.py site")
    return folder


def is_source(path):
    return path.is_file() and "__pycache__" not in path.parts


@pytest.fixture(scope="module")
def address(site):
    with server(site.parent, 0) as serving:
        Thread(target=serving.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{serving.server_port}/{site.name}/"
        serving.shutdown()


@pytest.fixture(scope="module")
def playwright():
    module = pytest.importorskip("playwright.sync_api", reason="the browser tests need the extra `browser`")
    # Every wait ends as soon as its condition holds, so only a failure takes this long.
    module.expect.set_options(timeout=150_000)
    return module


@pytest.fixture(scope="module")
def browser(playwright, site):
    chromium = shutil.which("google-chrome") or shutil.which("chromium")
    if chromium is None:
        pytest.skip("neither chromium nor google-chrome is on the PATH")
    with playwright.sync_playwright() as driver:
        # No name resolves, so a request to another host is seen to fail and never leaves this machine.
        offline = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        yield driver.chromium.launch(executable_path=chromium, args=offline)


@pytest.fixture
def visit(browser, address):
    """Opens a tab in a browser that has never seen the site."""

    def visit(phone=False):
        size = {"width": 360, "height": 740} if phone else {"width": 1300, "height": 900}
        context = browser.new_context(base_url=address, viewport=size, has_touch=phone, is_mobile=phone)
        context.set_default_timeout(150_000)
        opened.append(context)
        return context.new_page()

    opened = []
    yield visit
    for context in opened:
        context.close()
