"""Serving a learner's copy of the lessons, and working JupyterLab's menus."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager

from run import ROOT

# Every wait ends as soon as its condition holds, so only a failure takes this long.
PATIENCE = 150  # seconds
OFFLINE = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


@contextmanager
def jupyterlab(scratch):
    """Serve `scratch/my-lessons` on localhost, apart from the user's own settings. Gives its address."""
    folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    settings = {name: str(scratch / name) for name in folders} | {
        "PYTHONPATH": str(ROOT),
        "NNLIB_ANSWERS": "",
    }
    log = scratch / "server.log"
    with log.open("wb") as file:
        server = subprocess.Popen(
            [sys.executable, "-m", "tools.lab", *options],
            cwd=scratch,
            env=os.environ | settings,
            stdin=subprocess.DEVNULL,
            stdout=file,
            stderr=file,
        )
    try:
        deadline = time.monotonic() + PATIENCE
        while not (address := re.search(r"http://127\S+token=\w+(?=\s)", said := log.read_text("utf-8"))):
            assert server.poll() is None and time.monotonic() < deadline, f"JupyterLab did not start:\n{said}"
            time.sleep(0.2)
        yield address[0]
    finally:
        server.terminate()
        try:
            server.wait(30)
        finally:
            server.kill()


def choose(page, command):
    page.get_by_text(re.compile(r"\| Idle")).wait_for()
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu").get_by_text(command, exact=True).click()
