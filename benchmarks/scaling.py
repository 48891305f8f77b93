"""Does the time grow in step with the number of runs?"""

import nnlib
from benchmarks._measure import best_seconds, table
from benchmarks._recipes import IRIS


def report(runs: int = 1000, rounds: int = 3) -> None:
    iris = nnlib.load_iris()
    # The small job is timed ten times over, so that both are as likely to meet a busy spell.
    jobs = {
        "few": lambda: [nnlib.repeat(iris, **IRIS, runs=runs, seed=seed) for seed in range(10)],
        "many": lambda: [nnlib.repeat(iris, **IRIS, runs=10 * runs, seed=0, progress=False)],
    }
    seconds = best_seconds(jobs, rounds)
    few, many = seconds["few"] / 10, seconds["many"]
    rows = [
        [f"{runs:,}", f"{few:.2f} s", "1.0"],
        [f"{10 * runs:,}", f"{many:.2f} s", f"{many / few:.1f}"],
    ]
    table(f"Ten times the runs, best of {rounds}", ["Iris runs", "Time", "Ratio"], rows)
