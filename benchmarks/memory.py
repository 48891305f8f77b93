"""The peak memory of a fresh process that makes a great many runs."""

import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import nnlib
from benchmarks._measure import table
from benchmarks._recipes import IRIS


def report(runs: int = 100_000) -> None:
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        megabytes = fresh.submit(_peak_after, runs).result() / 1e6
    row = [f"{runs:,}", f"{megabytes:.0f} MB"]
    table("Peak memory of the whole process", ["Iris runs", "Memory"], [row])


def _peak_after(runs: int) -> int:
    """In bytes."""
    nnlib.repeat(nnlib.load_iris(), **IRIS, runs=runs, seed=0, progress=False)
    return peak_bytes()


def peak_bytes() -> int:
    """The most memory that this process has held."""
    if sys.platform == "win32":
        import psutil  # JupyterLab's kernel depends on it.

        return psutil.Process().memory_info().peak_wset
    elif sys.platform == "linux":
        # Here getrusage would also count the peak of the process that started this one.
        return 1024 * int(Path("/proc/self/status").read_text("utf-8").split("VmHWM:")[1].split()[0])
    else:
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
