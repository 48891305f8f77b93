"""Which notebook counts, what the marker is shown, and what is flagged as a copy. No notebook is run here."""

import json
import shutil
from copy import deepcopy
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import pytest
from made_up import ORIGINALS, cell, hand_in, read, run, work
from nbformat import v4

from benchmarks._a2_answers import ANSWERS
from benchmarks._made_up_class import zipped

pytestmark = pytest.mark.extra
pytest.importorskip("nbgrader", reason="grading needs nbgrader, from the extra `teach`")

from nnteach._assignments import released  # noqa: E402
from nnteach._copying import flag_copies  # noqa: E402
from nnteach._course import Course  # noqa: E402
from nnteach._markdown import as_html  # noqa: E402
from nnteach._marks import Result  # noqa: E402
from nnteach._submissions import StudentFolder  # noqa: E402


def found(course, student="s"):
    assignments = released(Course(course))
    submission = StudentFolder(course / "submitted" / student, assignments).submission(assignments[0])
    return submission.versions.get("quiz", []), submission.troubles


@pytest.mark.parametrize(
    ("place", "new"),
    [
        (5, v4.new_markdown_cell("No")),
        (9, v4.new_markdown_cell("No")),
        (0, v4.new_raw_cell("No")),
        (9, v4.new_code_cell("# No")),
        (9, v4.new_code_cell("No, it is not.")),
        (None, "\n\nNo"),
    ],
)
def test_text_anywhere_reaches_the_cell_that_is_marked(course, place, new):
    notebook = work(course)
    if place is None:
        cell(notebook, "title").source += new
    else:
        notebook.cells.insert(place, new)
    notebook.cells.append(v4.new_code_cell("print(double(3))"))
    hand_in(course, "s", notebook)
    (version,), _ = found(course)
    (answer,) = [c.source for c in version.notebook.cells if c.source.startswith("YOUR ANSWER")]
    assert "No" in answer.splitlines()[-1] and "print" not in answer and "Quiz" not in answer


def test_a_zip_is_opened_wherever_it_lies_and_what_is_left_over_is_named(course):
    inside = zipped({"work/final.ipynb": json.dumps(work(course)), "work/mine.py": "", "notes.txt": ""})
    hand_in(course, "s", read(course / "release/quiz/quiz.ipynb"))
    hand_in(course, "s", inside, "final.zip")
    (version,), (others,) = found(course)
    assert (version.path, version.files) == (Path("final.zip/work/final.ipynb"), {Path("mine.py"): b""})
    assert others == "files not graded (final.zip/notes.txt, final.zip/work/mine.py, quiz/quiz.ipynb)"


def test_a_helper_file_that_canvas_renamed_is_there_under_its_own_name(course):
    hand_in(course, "s", work(course), "quiz/quiz-1.ipynb")
    hand_in(course, "s", b"new", "quiz/mine-1.py")
    assert found(course)[0][0].files[Path("mine.py")] == b"new"


def test_the_latest_download_counts_unless_it_holds_no_answer(course):
    for number in 2, 10:
        hand_in(course, "s", work(course, f"double = {number}"), f"quiz/earlier/{number}/quiz.ipynb")
    hand_in(course, "s", read(course / "release/quiz/quiz.ipynb"))
    assert [version.path.parent.name for version in found(course)[0]] == ["10"]
    hand_in(course, "s", work(course, "double = None"))
    assert [version.path.parent.name for version in found(course)[0]] == ["quiz"]


def test_versions_in_no_known_order_all_run_and_each_shows_the_others_written_answer(course):
    hand_in(course, "s", work(course, "double = 1", why="First."))
    hand_in(course, "s", work(course, why="Second."), "quiz/quiz (1).ipynb")
    answers = [version.notebook.cells[-1].source for version in found(course)[0]]
    assert len(answers) == 2 and all("First." in text and "Second." in text for text in answers)


def test_a_loose_notebook_of_a_copied_assignment_goes_by_its_name_and_then_its_metadata(course):
    shutil.copytree(course / "source/quiz", course / "source/private")
    assert run("assign", course).code == 0
    public, private, bare = work(course), read(course / "release/private/quiz.ipynb"), work(course)
    bare.metadata.clear()
    cases = [
        (bare, "private", "private"),
        (private, "quiz", "private"),
        (public, "x", "quiz"),
        (bare, "x", None),
    ]
    assignments = released(Course(course))
    for number, (notebook, name, owner) in enumerate(cases):
        hand_in(course, str(number), notebook, f"{name}.ipynb")
        folder = StudentFolder(course / "submitted" / str(number), assignments)
        assert [a.name for a in assignments if folder.holds(a)] == [owner] * bool(owner)
        assert bool(folder.unplaced) == (owner is None)


def test_the_cell_that_installs_is_remembered_and_is_not_taken_for_work(course):
    address = "git+https://example.org/course.git"
    assert "stranger" in run("assign", course, "--install-from", "nnlib").err
    assert run("assign", course, "--install-from", address).code == run("assign", course).code == 0
    notebook = read(course / "release/quiz/quiz.ipynb")
    assert address in next(c for c in notebook.cells if c.cell_type == "code").source
    hand_in(course, "s", notebook)
    assert run("assign", course, "--install-from", "").code == 0
    assert address not in (course / "release/quiz/quiz.ipynb").read_text()
    (version,), _ = found(course)
    assert version.troubles == ["blank"] and address not in json.dumps(version.notebook)


def flags(*answers):
    source = read(ORIGINALS[1])
    assignment = SimpleNamespace(handouts=[SimpleNamespace(source=source, release=v4.new_notebook())])
    results = {}
    for number, code in enumerate(answers):
        cells = [deepcopy(cell(source, task)) for task in code]
        for each in cells:
            each.source = code[each.id] or each.source
        results[str(number)] = Result(str(number), assignment, cells=cells)
    flag_copies(assignment, results)
    return ["; ".join(result.troubles) for result in results.values()]


def test_copies_are_flagged_whatever_their_names_comments_and_layout():
    own = {task: ways[1] for task, ways in ANSWERS.items()}
    disguised = {
        task: code.replace("blame", "b_2").replace("):\n", '):\n    """Mine."""\n\n    # Mine\n', 1)
        for task, code in own.items()
    }
    public = dict.fromkeys(ANSWERS)
    nearly = public | {"softsign-slope": ANSWERS["softsign-slope"][1]}
    assert flags(own, disguised, public, nearly) == [
        "same code as 1",
        "same code as 0",
        *["same code as the public solution"] * 2,
    ]


def test_answers_that_share_all_but_one_longer_function_or_only_short_ones_are_not_flagged():
    mixes = [
        {t: ANSWERS[t][s] for t, s in zip(ANSWERS, (0, *styles))} for styles in product((0, 1), repeat=4)
    ]
    short = {task: ANSWERS[task][0] for task in list(ANSWERS)[:3]}
    assert set(flags(*mixes, short, short)) == {""}


def test_a_comment_keeps_its_line_breaks_and_its_products(tmp_path):
    html = as_html("0.25*0.25*0.25 is *small*\n(a+b)*c**2*d, `x*y`, **b**", {}, tmp_path, lines=True)
    assert html == (
        "<p>0.25*0.25*0.25 is <em>small</em><br />\n(a+b)*c**2*d, <code>x*y</code>, <strong>b</strong></p>\n"
    )


def test_markdown_is_rendered_with_its_pictures_and_html_stays_text(tmp_path):
    (tmp_path / "my plot.png").write_bytes(b"one")
    text = """**Bold** <script>x()</script> $a_1 < b$ $\\unknown{<i>}$ [link](javascript:x())
![](attachment:a.png) <img src="attachment:a.png" onerror="x()"> ![](my%20plot.png) ![](../secret.png)
![](data:image/png;base64,QUJD) ![](https://example.org/p.png) ![](attachment:b.png)"""
    html = as_html(text, {"a.png": {"image/png": "REVG"}, "b.png": {"image/png": '"><script>'}}, tmp_path)
    assert "<strong>Bold</strong>" in html and 'alt="a_1 &lt; b" src="data:image/svg+xml' in html
    assert [html.count(f'src="data:image/png;base64,{data}"') for data in ("REVG", "b25l", "QUJD")] == [
        2,
        1,
        1,
    ]
    assert html.count("Picture not handed in") == 2
    assert not [bad for bad in ("<script", "<i>", "onerror", "javascript:", 'src="http') if bad in html]
