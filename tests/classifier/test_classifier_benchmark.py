"""The benchmark runs, and keeps the tables for choosing apart from those for reporting."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from benchmarks import _tables, classifier

MANUAL = Path(__file__).parents[2] / "docs" / "performance.md"


def test_no_table_is_both_chosen_on_and_reported_on_and_the_manual_has_all():
    assert not set(_tables.FOR_CHOOSING.values()) & set(_tables.FOR_REPORTING.values())
    manual = MANUAL.read_text(encoding="utf-8")
    assert [name for name in _tables.FOR_CHOOSING | _tables.FOR_REPORTING if f"| {name} " not in manual] == []


@pytest.mark.slow
def test_every_model_gets_the_text_and_the_gaps(monkeypatch, capsys):
    colours = np.array(["red", "blue"] * 45)
    features = pd.DataFrame({"size": [1.5, None, 2.5] * 30, "colour": colours})
    monkeypatch.setattr(classifier, "load", lambda source: (features, colours))
    monkeypatch.setattr(classifier, "FOR_REPORTING", {"unseen": _tables.Source("sklearn", "")})
    monkeypatch.setattr(classifier, "FOR_CHOOSING", {"seen": _tables.Source("sklearn", "")})
    classifier.report(most_repeats=1)
    assert capsys.readouterr().out.count("100.00%") == len(classifier.MODELS)
