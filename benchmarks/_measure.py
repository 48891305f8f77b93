"""Timing, and the tables of a report."""

from collections.abc import Callable, Mapping
from time import process_time
from typing import Any


def seconds_since(start: float) -> float:
    """Never 0: Windows counts CPU time in ticks, so a very short job can seem to take none."""
    return process_time() - start or 1 / 64


def best_seconds(jobs: Mapping[str, Callable[[], Any]], rounds: int) -> dict[str, float]:
    """The least CPU time of each job. The jobs take turns, so a busy spell slows them all alike."""
    best = dict.fromkeys(jobs, float("inf"))
    for _ in range(rounds):
        for name, job in jobs.items():
            start = process_time()
            job()
            best[name] = min(best[name], seconds_since(start))
    return best


def table(title: str, header: list[str], rows: list[list[str]]) -> None:
    """Print in Markdown, just as docs/performance.md has it."""
    columns = [[cell.ljust(max(map(len, column))) for cell in column] for column in zip(header, *rows)]
    lines = [f"| {' | '.join(cells)} |" for cells in zip(*columns)]
    lines.insert(1, f"|{'|'.join('-' * (len(column[0]) + 2) for column in columns)}|")
    print(f"\n{title}:\n", *lines, sep="\n", flush=True)
