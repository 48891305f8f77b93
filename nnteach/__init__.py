"""The commands `nnlib assign`, `nnlib collect` and `nnlib grade`, a layer over nbgrader.

Course folders call two public names: `configure` in nbgrader_config.py, and `split_table` in a project.
"""

import argparse
import sqlite3
from contextlib import closing
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from nnteach._project import split_table

__all__ = ["configure", "split_table"]


def configure(config: Any) -> None:
    """Make nbgrader's own commands keep secrets, confine code and treat warnings as nnlib's do.

    Parameters
    ----------
    config : traitlets.config.Config
        nbgrader's settings, which are changed in place.

    Examples
    --------
    >>> from traitlets.config import Config
    >>> c = Config()
    >>> configure(c)
    >>> c.OverwriteCells.add_missing_cells
    True
    """
    config.OverwriteCells.add_missing_cells = True
    # nbgrader fails a test that writes anything to stderr, such as numpy's warning of an overflow.
    config.IgnorePattern.enabled = True
    config.IgnorePattern.pattern = "(?s)."
    config.ExportPlugin.to = "nbgrader_grades.csv"
    config.TagRemovePreprocessor.update(enabled=True, remove_cell_tags={"source-only"})
    config.GenerateAssignment.preprocessors.append("nbconvert.preprocessors.TagRemovePreprocessor")
    config.CourseDirectory.ignore = [".*", "*~", "*.pyc", "__pycache__", "feedback"]
    config.BaseConverter.pre_convert_hook = "nnteach._migrate.before_nbgrader_copies"
    config.Autograde.autograde_preprocessors = [
        "nnteach._scoring.RunConfined",
        "nbgrader.preprocessors.IgnorePattern",
        "nbconvert.preprocessors.ClearMetadataPreprocessor",
        "nbgrader.preprocessors.LimitOutput",
        "nbgrader.preprocessors.SaveAutoGrades",
        "nbgrader.preprocessors.AssignLatePenalties",
        "nbgrader.preprocessors.CheckCellMetadata",
    ]
    config.GenerateFeedback.preprocessors = [
        "nbgrader.preprocessors.GetGrades",
        "nnteach._hidden_tests.HideTests",
        "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
    ]


def add_commands(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    """Add `assign`, `collect` and `grade`. Each sets `run`, which raises ValueError for the user's mistakes.

    Parameters
    ----------
    subparsers : argparse._SubParsersAction
        What `ArgumentParser.add_subparsers` returned.
    """

    def command(name: str, summary: str, more: str) -> argparse.ArgumentParser:
        parser = subparsers.add_parser(name, help=summary, description=more)
        parser.add_argument("folder", metavar="DIR", type=Path, help="the course folder")
        parser.set_defaults(run=partial(_run, name))
        return parser

    assign = command(
        "assign",
        "make a course folder with the assignments and their student versions",
        "Put the assignments in DIR/source and their student versions in DIR/release. "
        "Run it again after editing a source: it never overwrites one.",
    )
    assign.add_argument(
        "--install-from",
        metavar="URL",
        help='where each student version installs nnlib from if it is missing; remembered until you give ""',
    )

    collect = command(
        "collect",
        "file the work in a download from Moodle or Canvas",
        "File a download in DIR/submitted. `nnlib grade` then fills in the sheet, in DIR/upload.",
    )
    collect.add_argument("assignment", metavar="ASSIGNMENT", help="its name in DIR, such as a2_backprop")
    collect.add_argument("download", metavar="ZIP", type=Path, help="all the submissions, as downloaded")
    collect.add_argument("--sheet", metavar="CSV", type=Path, required=True, help="the exported grades")
    collect.add_argument("--column", metavar="TITLE", help="the sheet's column, if its title leaves a doubt")

    grade = command(
        "grade",
        "grade what the students handed in",
        "Run DIR/submitted/<student>/<assignment> in a sandbox, and write DIR/feedback and DIR/grades.csv.",
    )
    grade.add_argument("--timeout", metavar="SECONDS", type=int, default=30, help="per cell (default: 30)")
    grade.add_argument("--memory", metavar="MB", type=int, default=2000, help="per notebook (default: 2000)")
    grade.add_argument("--unconfined", action="store_true", help="agree to go on where there is no sandbox")
    grade.add_argument("--force", action="store_true", help="run unchanged submissions again too")


def _run(command: str, args: argparse.Namespace) -> None:
    options = {name: value for name, value in vars(args).items() if name != "run"}
    # The system frees a database's lock however its holder ends, so none is ever left behind.
    file = args.folder / ".nnlib.lock" if (args.folder / "source").is_dir() else ":memory:"
    with closing(sqlite3.connect(file, timeout=0)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise ValueError(f"another nnlib command is at work in {args.folder}. Let it finish.") from None
        try:
            getattr(import_module(f"nnteach._{command}"), command)(**options)
        except KeyboardInterrupt:
            raise ValueError("stopped. What was finished is saved: run the command again to go on.") from None
