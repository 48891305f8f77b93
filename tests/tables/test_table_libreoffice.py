"""Workbooks that a spreadsheet program wrote, and ours as it reads them."""

import datetime
import shutil
import subprocess

import openpyxl
import pytest

from nnlib.classifier import Classifier
from nnlib.tables import read_table, write_answers

pytestmark = [pytest.mark.extra, pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")]


@pytest.fixture(scope="module")
def convert(tmp_path_factory):
    profile = f"-env:UserInstallation={tmp_path_factory.mktemp('profile').as_uri()}"

    def convert(path, kind):
        command = ["soffice", profile, "--headless", "--convert-to", kind, "--outdir", path.parent, path]
        subprocess.run(command, check=True, capture_output=True, timeout=120)
        return path.with_suffix(f".{kind}")

    return convert


@pytest.fixture
def visits(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["seen", "code", "share", "took", "level"])
    for day in range(1, 7):
        took = datetime.timedelta(hours=25 * (day % 2), seconds=day)
        book.active.append([datetime.date(2024, 5, day), "007", day % 2 * 0.8 + 0.07, took, day % 2])
        book.active.cell(day + 1, 3).number_format = "0%"
    book.save(tmp_path / "visits.xlsx")
    return tmp_path / "visits.xlsx"


def model_of(path):
    table = read_table(path, "level", ignore="code")
    return Classifier(random_state=0).fit(table.features, table.labels)


def test_dates_in_the_answers_are_dates_and_codes_are_text(visits, convert):
    model = model_of(visits)
    write_answers(path := visits.with_name("answers.xlsx"), read_table(visits, like=model), model)
    sheet = convert(path, "fods").read_text(encoding="utf-8")
    assert 'office:value-type="date" office:date-value="2024-05-06"' in sheet
    assert "<text:p>007</text:p>" in sheet


@pytest.mark.parametrize("kind", ["xls", "ods"])
def test_a_percentage_that_lost_its_sign_is_refused_both_ways_and_durations_agree(visits, convert, kind):
    other = convert(visits, kind)
    for then, now in (visits, other), (other, visits):
        with pytest.raises(ValueError, match=r"'share' has .* \.xls and \.ods files drop the % sign"):
            read_table(now, like=model_of(then))
    assert read_table(other).features["took"][:2].tolist() == [90_001, 2]
