"""Make data/pride_and_prejudice.txt: `python -m tools.make_novel`. It needs Debian's r-cran-janeaustenr."""

import re
import subprocess
from pathlib import Path

TARGET = Path(__file__).resolve().parent.parent / "data" / "pride_and_prejudice.txt"


def paragraphs(text: str) -> list[str]:
    """Each on one line, without the title, the headings, the rows of stars and the marks for italics."""
    found = [" ".join(part.replace("_", "").split()) for part in re.split(r"\n\s*\n", text)]
    return [
        part for part in found[found.index("Chapter 1") :] if not re.fullmatch(r"Chapter \d+|[* ]*", part)
    ]


if __name__ == "__main__":
    novel = subprocess.check_output(["Rscript", "-e", "writeLines(janeaustenr::prideprejudice)"], text=True)
    TARGET.write_text("\n".join(paragraphs(novel)) + "\n", encoding="utf-8", newline="\n")
