"""`python -m tools.lab [--newer] [jupyter options]` opens my-lessons, in the current folder."""

import os
import sys
from pathlib import Path
from urllib.parse import quote

from jupyterlab.labapp import LabApp

from nnlib import cli
from tools.lab import HERE, last_worked_on

FOLDER = Path("my-lessons")

if cli.main(["lessons", str(FOLDER), *{"--newer"}.intersection(sys.argv)]):
    sys.exit(1)
lesson = last_worked_on(FOLDER)
if lesson:
    print(
        f"Opening {lesson}. To go on, click where you stopped and choose Run > Run All Above Selected Cell."
    )
print("To stop JupyterLab, press Ctrl+C twice here.", flush=True)

os.environ.setdefault("PYTHONSTARTUP", str(HERE / "kernel_start.py"))
settings = {
    "ServerApp.root_dir": FOLDER,
    "ServerApp.contents_manager_class": "tools.lab.contents.WithoutDeadWidgets",
    # Otherwise the lines above scroll away. The address to open is printed at any level.
    "ServerApp.log_level": "WARN",
    "LabApp.default_url": f"/lab/tree/{quote(lesson or '00_classifiers.ipynb')}",
    # overrides.json there saves every few seconds, and answers the question about news.
    "LabApp.app_settings_dir": HERE,
    # These keep JupyterLab from going online.
    "LabApp.news_url": None,
    "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    "LabApp.extension_manager": "readonly",
}
theirs = [option for option in sys.argv[1:] if option != "--newer"]
named = {option.partition("=")[0] for option in theirs}
LabApp.launch_instance([f"--{k}={value}" for k, value in settings.items() if f"--{k}" not in named] + theirs)
