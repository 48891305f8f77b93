"""`read_table` beside `pandas.read_csv`, which is told the separator and the decimal mark."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks._measure import best_seconds, table
from nnlib.tables import read_table

SPELLINGS = {"5.1 between commas": (",", "."), "5,1 between semicolons": (";", ",")}


def sample(rows: int) -> pd.DataFrame:
    """Twenty columns: sixteen of decimals, two of whole numbers, one of words and a label."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({f"x{at}": rng.normal(50, 20, rows).round(1 + at % 4) for at in range(16)})
    frame = frame.mask(rng.random(frame.shape) < 0.01)
    whole = {"age": rng.integers(18, 90, rows), "visits": rng.poisson(3, rows)}
    town, kind = rng.choice(["Oslo", "Lund", "New York"], rows), rng.choice(["yes", "no"], rows)
    return frame.assign(**whole, town=town, kind=kind)


def report(rows: int = 100_000, rounds: int = 3) -> None:
    frame, results = sample(rows), []
    with TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for name, (separator, decimal) in SPELLINGS.items():
            frame.to_csv(path, sep=separator, decimal=decimal, index=False)
            ours = partial(read_table, path, label="kind")
            theirs = partial(pd.read_csv, path, sep=separator, decimal=decimal)
            np.testing.assert_allclose(ours().features.iloc[:, :18], theirs().iloc[:, :18])
            slow, quick = best_seconds({"ours": ours, "theirs": theirs}, rounds).values()
            results.append([name, f"{slow:.2f} s", f"{quick:.2f} s", f"{slow / quick:.1f}"])
    table(f"Reading {rows:,} rows", ["Numbers", "read_table", "pandas.read_csv", "Ratio"], results)
