"""A class that hands in a2_backprop in every awkward way, with the marks that each student should get."""

import io
import json
import re
import zipfile
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode, v4

from benchmarks._a2_answers import ANSWERS

FILE = "a2_backprop.ipynb"
WRITTEN = "The sigmoid's slope is **at most** $\\frac{1}{4}$, so:\n\n- blame shrinks\n- shortcuts keep it"


@dataclass
class Student:
    number: int
    name: str
    files: dict[str, bytes]
    automatic: float | None = 16  # None where there is nothing to grade
    written: bool = True
    status: str = "graded"  # a part of the status
    in_sheet: str = ""
    late: bool = False

    @property
    def email(self) -> str:
        return f"student{self.number}@example.org"


def zipped(files: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def answers(number: int) -> dict[str, str]:
    """One mix of the styles. No two numbers below 256 have the same four longer functions."""
    styles = [number % 3, *(number * 37 // 4**place % 4 for place in range(4))]
    return {task: ways[style] for (task, ways), style in zip(ANSWERS.items(), styles)}


def made_up_class(course: Path, size: int) -> list[Student]:
    handout = nbformat.read(course / "release/a2_backprop" / FILE, as_version=4)
    solved = nbformat.read(course / "source/a2_backprop" / FILE, as_version=4)

    def work(
        code: dict[str, str], written: str = WRITTEN, add: tuple[int, NotebookNode] | None = None
    ) -> bytes:
        notebook, sources = deepcopy(handout), {**code, "a2-written": written}
        for cell in notebook.cells:
            cell.source = sources.get(cell.id) or cell.source
        if add:
            notebook.cells.insert(*add)
        return json.dumps(notebook).encode()

    def with_helper(number: int, name: str) -> bytes:
        code = answers(number)
        helper = f"def {name}(x):\n    return x * 1\n\n\n"
        code["softsign-slope"] = f"{helper}def softsign_slope(s):\n    return {name}(1 / (1 + abs(s)) ** 2)"
        return work(code)

    public = {cell.id: cell.source for cell in solved.cells if cell.id in ANSWERS}
    renamed = {
        task: re.sub(r"\bblame\b", "fault", source).replace("):\n", "):\n    # My own work\n\n", 1)
        for task, source in answers(10).items()
    }
    colab = {"forward": f"from google.colab import files\n{answers(6)['forward']}"}
    overflow = {
        "log-loss": ANSWERS["log-loss"][1].replace("np.logaddexp(0, sums)", "np.log(1 + np.exp(sums))")
    }
    started, blank, text = dict([*answers(8).items()][:2]), work({}, ""), v4.new_markdown_cell(WRITTEN)
    other = (course / "release/a1_neuron/a1_neuron.ipynb").read_bytes()
    students = [
        Student(1, "Jo Smith", {FILE: with_helper(1, "stage")}),
        Student(2, "Jo Smith", {FILE: with_helper(2, "chances")}),
        Student(3, "Zoë Ångström", {FILE: with_helper(3, "start")}, late=True),
        Student(4, "Text Above", {FILE: work(answers(4), "", (-2, text))}),
        Student(5, "Text Last", {FILE: work(answers(5), "", (999, text))}),
        Student(6, "On Colab", {FILE: work(answers(6) | colab)}, status="missing module"),
        Student(
            7, "In Zip", {FILE: blank, "final.zip": zipped({FILE: work(answers(7))})}, status="final.zip"
        ),
        Student(
            8, "Two Tries", {FILE: work(started), "a2_backprop (1).ipynb": work(answers(8))}, status="(1)"
        ),
        Student(9, "Public Copy", {FILE: work(public)}, status="same code as the public solution"),
        Student(10, "First Twin", {FILE: work(answers(10))}, status="same code as"),
        Student(11, "Second Twin", {FILE: work(renamed)}, status="same code as"),
        Student(12, "No Work", {}, None, status="not submitted"),
        Student(13, "Left Blank", {FILE: blank}, 0, written=False, status="blank"),
        Student(14, "One Slip", {FILE: work(answers(14) | overflow, "")}, 15, written=False),
        Student(15, "Was Excused", {FILE: work(answers(15))}, in_sheet="EX"),
        Student(16, "Graded Before", {FILE: work(answers(16))}, in_sheet="50.00"),
        Student(17, "Wrong Notebook", {FILE: other}, None, status="wrong notebook"),
        Student(18, "With Report", {FILE: work(answers(18)), "report.pdf": b"%PDF"}, status="report.pdf"),
        Student(19, "Public Again", {FILE: work(public)}, status="same code as the public solution"),
        Student(20, "Broken File", {FILE: b"<html>Sign in</html>"}, None, status="unreadable"),
    ]
    students += [Student(n, f"Student Number{n}", {FILE: work(answers(n))}) for n in range(21, size + 1)]
    return students[:size]
