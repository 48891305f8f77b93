"""Make data/reviews.csv from vaderSentiment's source archive: `python -m tools.make_reviews ARCHIVE`.

`pip download --no-deps --no-binary vaderSentiment vaderSentiment==3.3.2` fetches the archive.
"""

import argparse
import html
import re
import tarfile
from pathlib import Path

import pandas as pd

TARGET = Path(__file__).resolve().parent.parent / "data" / "reviews.csv"
INNER = "vaderSentiment-3.3.2/additional_resources/hutto_ICWSM_2014.tar.gz"
RATED = "hutto_ICWSM_2014/amazonReviewSnippets_GroundTruth.txt"
COARSE = r"\b(crap|suck|screw(ed|ing)|hell\b|goddam|damn|butt\b|sexy|idiot|pos\b|blows|koreans)|\*\*\*|@ #"
ADDRESS = r"www\.|http|\w\.com\b|\w@\w"


def rated_lines(archive: Path) -> list[str]:
    """Lines of an identifier, the mean rating from -4 to 4 and the sentence, with tabs between them."""
    with tarfile.open(archive) as outer, tarfile.open(fileobj=outer.extractfile(INNER)) as inner:
        file = inner.extractfile(RATED)
        assert file is not None
        return file.read().decode("ascii").splitlines()


def reviews(lines: list[str]) -> pd.DataFrame:
    kept: dict[str, tuple[str, str]] = {}
    for line in lines:
        _, rating, sentence = line.split("\t")
        # Some ampersands were escaped twice. A list's bullet would start a formula in a spreadsheet.
        text = " ".join(html.unescape(html.unescape(sentence)).split()).lstrip("-+=*>.@ ")
        words = re.findall(r"[a-z0-9]+", text)
        if abs(float(rating)) >= 1 and 0 < len(words) <= 50 and not re.search(f"{COARSE}|{ADDRESS}", text):
            kept.setdefault(" ".join(words), (text, "positive" if float(rating) > 0 else "negative"))
    # The source has one product after another, so its first rows would be no fair sample.
    return pd.DataFrame(kept.values(), columns=["text", "sentiment"]).sample(frac=1, random_state=0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tools.make_reviews", description=__doc__)
    parser.add_argument("archive", type=Path)
    table = reviews(rated_lines(parser.parse_args().archive))
    table.to_csv(TARGET, index=False, lineterminator="\n")
    print(table["sentiment"].value_counts().to_string())
