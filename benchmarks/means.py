"""Fast is no use if it is wrong: `repeat` beside Kopec's own Python code, run 2,000 times."""

import nnlib
from benchmarks._measure import table
from benchmarks._recipes import IRIS, WINE

REFERENCE = [("iris", nnlib.load_iris, IRIS, 0.833), ("wine", nnlib.load_wine, WINE, 0.881)]


def report(runs: int = 2000) -> None:
    rows = []
    for name, load, recipe, reference in REFERENCE:
        mean = nnlib.repeat(load(), **recipe, runs=runs, seed=0).mean
        rows.append([name, f"{mean:.1%}", f"{reference:.1%}"])
    title = f"Mean test accuracy of Kopec's recipes, {runs:,} runs"
    table(title, ["Data", "nnlib.repeat", "Kopec's code"], rows)
