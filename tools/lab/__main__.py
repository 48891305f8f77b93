"""`python -m tools.lab [--newer] [jupyter options]` opens my-lessons, in the current folder."""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from jupyter_server.utils import url_path_join
from jupyterlab.labapp import LabApp

from nnlib import cli
from tools.lab import HERE, last_cell_run, last_worked_on
from tools.lab.resume import Resume, address_of

FOLDER = Path("my-lessons")

if cli.main(["lessons", str(FOLDER), *{"--newer"}.intersection(sys.argv)]):
    sys.exit(1)
lesson = last_worked_on(FOLDER)
cell = lesson and last_cell_run(FOLDER / lesson)
if lesson:
    where = " at the cell that you ran last. To go on," if cell else ". To go on, click where you stopped and"
    print(f"Opening {lesson}{where} choose Run > Run All Above Selected Cell.")
workspaces = TemporaryDirectory()
print("To stop JupyterLab, press Ctrl+C twice here.", flush=True)

os.environ.setdefault("PYTHONSTARTUP", str(HERE / "kernel_start.py"))
settings = {
    "ServerApp.root_dir": FOLDER,
    "ServerApp.contents_manager_class": "tools.lab.contents.WithoutDeadWidgets",
    # Otherwise the lines above scroll away. The address to open is printed at any level.
    "ServerApp.log_level": "WARN",
    "LabApp.default_url": "/resume" if cell else address_of(lesson or "00_classifiers.ipynb"),
    "LabApp.expose_app_in_browser": True,
    # A remembered workspace would reopen every old tab, each with a kernel of its own.
    "LabApp.workspaces_dir": workspaces.name,
    # overrides.json there saves every few seconds, records when a cell ran, and declines the news.
    "LabApp.app_settings_dir": HERE,
    # These keep JupyterLab from going online.
    "LabApp.news_url": None,
    "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    "LabApp.extension_manager": "readonly",
}
theirs = [option for option in sys.argv[1:] if option != "--newer"]
named = {option.partition("=")[0] for option in theirs}
ours = [f"--{name}={value}" for name, value in settings.items() if f"--{name}" not in named]
server = LabApp.initialize_server(ours + theirs)
route = url_path_join(server.base_url, "resume"), Resume, {"lesson": lesson, "cell": cell}
server.web_app.add_handlers(".*$", [route] if cell else [])
server.start()
