"""The benchmark of reading runs, checks its own results, and prints the table that the manual has."""

from pathlib import Path

from benchmarks import reading

MANUAL = Path(__file__).parents[2] / "docs" / "performance.md"


def test_both_spellings_are_measured(capsys):
    reading.report(rows=300, rounds=1)
    for text in capsys.readouterr().out, MANUAL.read_text(encoding="utf-8"):
        assert all(name in text for name in [*reading.SPELLINGS, "| pandas.read_csv | Ratio |"])
