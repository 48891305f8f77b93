"""A second Python, in which answers are tried. It can be ended, and the learner's variables are not in it."""

import atexit
import builtins
import faulthandler
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import import_module
from time import monotonic
from typing import Any

import numpy as np

from nntutor import _catalogue, _limits, _running
from nntutor._course import the_course

MOST_BYTES = 750e6
_SECONDS_TO_PREPARE = 120
_START = "import sys; sys.path[:] = sys.argv[2:]; from nntutor._worker import serve; serve(sys.argv[1])"
# A browser has no processes. There the page runs all of Python in a worker of its own, and ends that.
in_this_process = sys.platform == "emscripten"
_worker: list[Any] = []


def serve(course: str) -> None:
    """The worker's side: run each task, and send back what it yields, then None."""
    requests, replies, nowhere = open(os.dup(0), "rb"), open(os.dup(1), "wb"), os.open(os.devnull, os.O_RDWR)  # noqa: SIM115
    for stream in 0, 1:
        os.dup2(nowhere, stream)
    import_module(course)
    _limits.clock.update(exit=True, file=nowhere, timeout=_SECONDS_TO_PREPARE)
    _limits.listen()
    intact = [(vars(module), dict(vars(module))) for module in (np, builtins)]
    while requests.peek(1):
        folder, sys.path[:], request = pickle.load(requests)
        os.chdir(folder)
        _limits.start_clock(_SECONDS_TO_PREPARE)
        task, arguments, registered, sources = pickle.loads(request)
        for held in _catalogue.registered, _running.sources, _running.in_use:
            held.clear()
        _catalogue.registered.update(registered)
        _running.sources.update(sources)
        for reply in task(*arguments):
            pickle.dump(reply, replies)
            replies.flush()
        for names, before in intact:  # An answer's `np.zeros = (2, 3)` must not spoil the next check.
            names.update(before)
        faulthandler.cancel_dump_traceback_later()
        pickle.dump(None, replies)
        replies.flush()


def _family(process: Any) -> list[Any]:
    """On Windows, a virtual environment's python.exe only starts the real one."""
    import psutil

    with suppress(psutil.Error):
        return [*psutil.Process(process.pid).children(recursive=True), psutil.Process(process.pid)]
    return []


@atexit.register
def end_worker() -> None:
    while _worker:
        process = _worker.pop()
        for member in _family(process) if process.poll() is None else []:
            with suppress(Exception):  # It may have ended by itself.
                member.kill()
        with suppress(OSError), process:  # This closes the pipes, and waits.
            pass


def _watch_memory(process: Any, done: threading.Event, too_large: threading.Event) -> None:
    while not done.wait(0.02):
        with suppress(Exception):  # A process can end between two lines.
            family = _family(process)
            if sum(member.memory_info().rss for member in family) > MOST_BYTES:
                too_large.set()
                for member in family:
                    member.kill()


def ask(task: Callable[..., Iterator[Any]], *arguments: Any) -> tuple[list[Any], str]:
    """What `task` yields in the worker, and why it was cut short, or "" if it was not."""
    if in_this_process:
        return list(task(*arguments)), ""
    import cloudpickle

    try:
        request = cloudpickle.dumps((task, arguments, _catalogue.registered, _running.sources))
    except Exception as error:  # An answer can be anything at all.
        return [], f"It uses something that the check cannot copy: {error}."
    if not _worker or _worker[0].poll() is not None:
        end_worker()
        command = [sys.executable, "-c", _START, the_course().module, *map(str, sys.path)]
        settings = os.environ | {
            the_course().variable: "off",
            "OPENBLAS_NUM_THREADS": "1",
            "MPLBACKEND": "agg",
        }
        pipe = subprocess.PIPE
        _worker.append(
            subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=settings)
        )
    process, replies, started = _worker[0], [], monotonic()
    done, too_large = threading.Event(), threading.Event()
    threading.Thread(target=_watch_memory, args=(process, done, too_large), daemon=True).start()
    try:
        pickle.dump((os.getcwd(), sys.path, request), process.stdin)
        process.stdin.flush()
        while (reply := pickle.load(process.stdout)) is not None:
            replies.append(reply)
        return replies, ""
    except BaseException as error:
        end_worker()
        if not isinstance(error, EOFError | OSError | pickle.UnpicklingError):
            raise
    finally:
        done.set()
    if too_large.is_set():
        return (
            replies,
            f"It took over {MOST_BYTES / 1e6:.0f} MB of memory, so it was stopped. Look for a list or an "
            "array that grows without end, or a list that holds itself.",
        )
    if monotonic() - started > _limits.MOST_SECONDS:
        return (
            replies,
            f"It was still running after {_limits.MOST_SECONDS} seconds, so it was stopped. If it has a "
            "loop, what should end that, and can it happen?",
        )
    return replies, "It brought down the Python in which it was tried. Your own variables are unharmed."
