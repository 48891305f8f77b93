"""The `nnlib` command."""

from __future__ import annotations

import argparse
import io
import sys
from collections.abc import Sequence
from importlib.metadata import entry_points
from pathlib import Path

from nnlib.cli._copy_lessons import copy_lessons
from nnlib.exercises import progress

__all__ = ["main"]

_OUTCOMES = {
    "copied": "Copied {count} to {folder}.",
    "updated": "Brought {count} up to date, which you had not edited: {names}.",
    "beside": "Put the newer version beside yours: {names}.",
    "kept": "Kept {count} with no newer version.",
    "behind": "Kept {count} that you have edited, although a newer version exists: {names}.\n"
    "To get the newer beside yours, run the same command with --newer.",
}
_TO_TEACH = (
    "assign, collect and grade come with the extra `teach`. In the project's folder, run "
    'pip install ".[teach]"; without that folder, pip install "nnlib[teach] @ git+<URL of the repository>".'
)


def _lessons(args: argparse.Namespace) -> None:
    outcomes = copy_lessons(args.folder, args.install_from, args.newer)
    for outcome, sentence in _OUTCOMES.items():
        if names := outcomes.get(outcome):
            count = "1 file" if len(names) == 1 else f"{len(names)} files"
            print(sentence.format(count=count, folder=args.folder, names=", ".join(names)))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="nnlib", description="A first course on neural-network classifiers.", epilog=_TO_TEACH
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    lessons = commands.add_parser(
        "lessons",
        help="copy the lessons to a folder, or bring a copy up to date",
        description="Copy the lessons to DIR, with their outputs cleared. A lesson that is there already is "
        "brought up to date, unless you have edited it.",
    )
    lessons.add_argument("folder", metavar="DIR", type=Path, help="your own folder, made if need be")
    lessons.add_argument(
        "--newer", action="store_true", help="put the newer version beside each lesson that you have edited"
    )
    lessons.add_argument(
        "--install-from",
        metavar="URL",
        help="have each lesson install the package from here if it is missing, as on Colab",
    )
    lessons.set_defaults(run=_lessons)
    solved = commands.add_parser(
        "progress",
        help="show which exercises are solved",
        description="Show each lesson's exercises as right, tried or untouched, and where to go on.",
    )
    solved.add_argument("folder", metavar="DIR", type=Path, help="the folder that holds your lessons")
    solved.set_defaults(run=lambda args: print(progress(args.folder)))
    for package in entry_points(group="nnlib.commands"):
        package.load()(commands)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the `nnlib` command.

    Parameters
    ----------
    arguments : list of str, optional
        The words after ``nnlib``. By default, those on the command line.

    Returns
    -------
    int
        The exit status: 0, or 1 after an error message.
    """
    words = sys.argv[1:] if arguments is None else arguments
    if {"assign", "collect", "grade"}.intersection(words[:1]) and not entry_points(group="nnlib.commands"):
        print(f"nnlib: {_TO_TEACH}", file=sys.stderr)
        return 1
    args = _parser().parse_args(words)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # On Windows, output that goes to a file has an encoding without the tick marks.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        args.run(args)
    except (ValueError, OSError) as error:
        print(f"nnlib: {error}", file=sys.stderr)
        return 1
    return 0
