"""The `nnlib` command."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from nnlib import teaching
from nnlib.cli._copy_lessons import copy_lessons


def _lessons(args: argparse.Namespace) -> None:
    copied, kept = copy_lessons(args.folder)
    print(f"Copied {len(copied)} files to {args.folder}.")
    if kept:
        print(
            f"Kept the {len(kept)} that were there. For a fresh copy of one, rename yours and run this again."
        )


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="nnlib", description="A first course on neural-network classifiers."
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    lessons = commands.add_parser(
        "lessons",
        help="copy the lessons to a folder",
        description="Copy the lessons to DIR, with their outputs cleared. It never overwrites a file.",
    )
    lessons.add_argument("folder", metavar="DIR", type=Path, help="your own folder, made if need be")
    lessons.set_defaults(run=_lessons)
    teaching.add_commands(commands)
    args = parser.parse_args(arguments)
    try:
        args.run(args)
    except (ValueError, OSError) as error:
        print(f"nnlib: {error}", file=sys.stderr)
        return 1
    return 0
