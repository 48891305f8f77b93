"""What holds a learner's code in check, inside the Python that runs it: a clock, and an audit hook."""

import faulthandler
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

MOST_SECONDS = 3.5
_ACTS = (
    "os.",
    "shutil.",
    "subprocess.",
    "socket.",
    "ctypes.",
    "_winapi.",
    "winreg.",
    "sqlite3.",
    "mmap.",
    "fcntl.",
)
_LOOKS = "os.listdir", "os.scandir"
_CODE = ".py", ".pyc", ".so", ".pyd"
# Empty, except in the worker: there, what `faulthandler` needs to end the process.
clock: dict[str, Any] = {}
_imported: set[str] = set()
_may_read: list[bool] = []  # not empty while a guard is up


def start_clock(seconds: float = MOST_SECONDS) -> None:
    """End this process after `seconds`. faulthandler can, even inside an endless call of a library."""
    if clock:
        clock["timeout"] = seconds
        faulthandler.dump_traceback_later(**clock)


def _audit(event: str, arguments: Any) -> None:
    if event == "import" and clock and arguments[0] not in _imported:
        # A first import can take many seconds, which is no fault of the answer.
        _imported.add(arguments[0])
        start_clock(clock["timeout"])
    elif _may_read and (event == "open" or (event.startswith(_ACTS) and event not in _LOOKS)):
        only_reads = event == "open" and not arguments[2] & (
            os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
        )
        if not (only_reads and (_may_read[-1] or str(arguments[0]).endswith(_CODE))):
            raise PermissionError("the check does not let this code touch files, programs or the network")


@cache
def listen() -> None:
    sys.addaudithook(_audit)


@contextmanager
def guarded(may_read: bool = False) -> Iterator[None]:
    """Refuse files, processes and the network. This stops accidents, and is no defence against an attack."""
    listen()
    _may_read.append(may_read)
    try:
        yield
    finally:
        _may_read.pop()
