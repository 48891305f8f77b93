"""`nnlib assign` and `nnlib grade` on made-up classes, each graded once."""

import contextlib
import csv
import html
import json
import re
import shutil
import sqlite3
import subprocess
import sys
import unicodedata
from pathlib import Path
from types import SimpleNamespace

import pytest
from made_up import (
    HIDDEN,
    ORIGINALS,
    RIGHT,
    cell,
    contents,
    hand_in,
    hand_mark,
    marked,
    page,
    quiz,
    read,
    rows,
    run,
    save,
    work,
)
from nbformat import v4

pytestmark = [pytest.mark.extra, pytest.mark.slow]
api = pytest.importorskip("nbgrader.api", reason="grading needs nbgrader, from the extra `teach`")


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    """The course's assignments, handed in solved and blank."""
    course = tmp_path_factory.mktemp("real") / "course"
    assert run("assign", course).code == 0
    for original in ORIGINALS:
        notebook = read(course / "release" / original.stem / original.name)
        hand_in(course, "blank", notebook, f"{original.stem}/{original.name}")
        for source in read(original).cells:
            if source.metadata.get("nbgrader", {}).get("solution"):
                cell(notebook, source.id).source = source.source
        hand_in(course, "solved", notebook, f"{original.stem}/{original.name}")
    assert run("grade", course, "--timeout", 120).code == 0
    return course


ACCENTED = unicodedata.normalize("NFD", "étudiant [1] Ø")
EXPECTED = {
    "'=1+1": ("3", "graded; awaiting hand mark"),
    "étudiant [1] Ø": ("1", "graded"),
    "blank": ("0", "blank"),
    "loop": ("1", "timeout"),
    "flood": ("3", "timeout"),
    "deaf": ("1", "timeout"),
    "crash": ("1", "kernel crashed"),
    "asks": ("3", "asks for input; missing module"),
    "not-json": ("", "unreadable (quiz/quiz.ipynb is not notebook JSON)"),
    "renamed": ("3", "renamed (Quiz/inner/quiz (1).ipynb); files not graded (Quiz/inner/mine.py)"),
    "two-files": ("3", "several notebooks (used quiz/quiz (1).ipynb); files not graded (quiz/quiz.ipynb)"),
    "edited": ("0", "tests edited"),
    "deleted": ("3", "tests deleted"),
    "duplicated": ("3", "answer cell duplicated; awaiting hand mark"),
    "rewritten": ("3", "renamed (quiz.ipynb); tests deleted; answer cell deleted; awaiting hand mark"),
    "two-tries": ("3", "several notebooks (graded each, and the best is quiz/quiz (1).ipynb)"),
    "helper": ("3", "graded"),
    "raises": ("1", "graded"),
    "above-stub": ("3", "answer cells unused; answer outside its cell"),
    "added-import": ("3", "tests edited"),
    "zipped": ("", "no notebook; files not graded (quiz/quiz.zip)"),
    "absent": ("", "not submitted"),
}


@pytest.fixture(scope="module")
def troubled(empty, tmp_path_factory):
    """A class with every kind of submission, in a folder whose name nbgrader would take for a pattern."""
    course = shutil.copytree(empty, tmp_path_factory.mktemp("troubled") / "my course [é] 100%20")

    # Right, but it warns, prints the hidden input, quits, and was saved elsewhere with a byte-order mark.
    noisy = "import sys\ndef double(n):\n    print(n, file=sys.stderr)\n    return n + n\nexit()"
    notebook = work(course, noisy, why="<script>alert(1)</script> BEGIN HIDDEN TESTS")
    notebook.metadata.kernelspec.name = "conda-env-mine-py"
    notebook.cells.append(v4.new_code_cell("print(In)"))
    hand_in(course, "=1+1", json.dumps(notebook).encode("utf-8-sig"))
    for stray in ("quiz/.DS_Store", "__MACOSX/quiz/._quiz.ipynb", "quiz/.ipynb_checkpoints/quiz.ipynb"):
        hand_in(course, "=1+1", b"\0", stray)
        save(course / "submitted" / stray.removeprefix("quiz/"), b"\0")

    hand_in(course, ACCENTED, work(course, "def double(n): return abs(n + n)"))
    hand_in(course, "blank", read(course / "release/quiz/quiz.ipynb"))
    hand_in(course, "loop", work(course, "def double(n):\n    while n < 0: pass\n    return n + n"))
    hand_in(course, "flood", work(course, f"{RIGHT}\nwhile True: print('again' * 20)"))
    deaf = "import time\ndef double(n):\n while n < 0:\n  try: time.sleep(99)\n  except: pass\n return n + n"
    hand_in(course, "deaf", work(course, deaf))
    hand_in(course, "crash", work(course, "import os\ndef double(n): return n + n if n > 0 else os._exit(1)"))
    notebook = work(course, f"input()\n{RIGHT}")
    notebook.cells.insert(1, v4.new_code_cell("import a_module_of_mine"))
    hand_in(course, "asks", notebook)
    hand_in(course, "not-json", b"<html>Please sign in</html>")
    hand_in(course, "renamed", work(course, "from mine import double"), "Quiz/inner/quiz (1).ipynb")
    hand_in(course, "renamed", RIGHT.encode(), "Quiz/inner/mine.py")
    hand_in(course, "two-files", read(course / "release/quiz/quiz.ipynb"))
    hand_in(course, "two-files", work(course), "quiz/quiz (1).ipynb")

    notebook = work(course, "def double(n): return {}[n]", visible="pass")
    cell(notebook, "hidden").metadata.update(tags=["skip-execution"], nbgrader={"grade_id": "hidden"})
    hand_in(course, "edited", notebook)
    hand_in(course, "edited", b"5", "quiz/four.txt")

    notebook = work(course)
    notebook.cells = [cell(notebook, "double"), cell(notebook, "why")]
    hand_in(course, "deleted", notebook)

    notebook = work(course)
    notebook.cells.insert(2, cell(work(course, "def double(n): return 0"), "double"))
    notebook.cells.append(v4.new_markdown_cell("An answer, below the cell that was meant for it."))
    hand_in(course, "duplicated", notebook)

    hand_in(course, "rewritten", v4.new_notebook(cells=[v4.new_code_cell(RIGHT)]), "quiz.ipynb")
    hand_in(course, "two-tries", work(course, "def double(n): return 4"))
    hand_in(course, "two-tries", work(course), "quiz/quiz (1).ipynb")
    notebook = read(course / "release/quiz/quiz.ipynb")
    notebook.cells.insert(2, v4.new_code_cell(RIGHT))
    hand_in(course, "above-stub", notebook)
    given = f"import operator\n{cell(notebook, 'given').source}\nfour = 5\ntwo = four // 2"
    hand_in(course, "added-import", work(course, "def double(n): return operator.mul(two, n)", given=given))
    off = "import os\nfour = len(os.environ['NNLIB_ANSWERS'].replace('off', 'no'))"
    hand_in(course, "helper", work(course, f"{off}\ndef double(n): return four * n"))
    hand_in(course, "raises", work(course, "def double(n):\n    return [0, 2, 4][n]"))
    hand_in(course, "zipped", b"PK", "quiz/quiz.zip")
    (course / "submitted/absent").mkdir()

    before = contents(course / "submitted")
    result = run("grade", course, "--timeout", 3)
    assert result.code == 0, result.err
    return SimpleNamespace(course=course, before=before, out=result.out, err=result.err)


@pytest.mark.parametrize("name", [path.stem for path in ORIGINALS])
def test_solved_earns_every_automatic_mark_and_blank_none(real, name):
    assert rows(real, name) == {
        "blank": ("0", "blank"),
        "solved": ("16", "same code as the public solution; awaiting hand mark"),
    }


@pytest.mark.parametrize("original", ORIGINALS, ids=lambda path: path.stem)
def test_student_versions_and_feedback_hold_no_solution_or_hidden_test(real, original):
    def lines(kind):
        text = "\n".join(each.source for each in read(original).cells)
        found = re.findall(rf"BEGIN {kind}\n(.*?)### END {kind}", text, re.DOTALL)
        return {line.strip() for part in found for line in part.splitlines() if len(line.strip()) > 25}

    (written,) = [each.source for each in read(original).cells if each.id.endswith("written")]
    solutions, hidden = lines("SOLUTION") | {written[:60]}, lines("HIDDEN TESTS")
    release = read(real / "release" / original.stem / original.name)
    assert len(solutions) > 5 and len(hidden) > 10
    assert not any(each.get("outputs") for each in release.cells)
    for text, secrets in [
        ("\n".join(c.source for c in release.cells), solutions | hidden),
        (html.unescape(page(real, "blank", original.stem)), solutions | hidden),
        (html.unescape(page(real, "solved", original.stem)), hidden),
    ]:
        assert [secret for secret in secrets if secret in text] == []


@pytest.mark.parametrize("name", [path.stem for path in ORIGINALS])
def test_feedback_shows_a_figure_with_its_description_and_without_its_summary_for_nbval(real, name):
    text = page(real, "solved", name)
    assert text.count('src="data:image/png;base64,iVBOR') == text.count("Figure: ") == 1
    assert "\naxes: " not in text


def test_the_project_is_scored_on_rows_that_were_not_released(real):
    assert sorted(path.name for path in (real / "release/a6_project").iterdir()) == [
        "a6_project.ipynb",
        "train.csv",
    ]
    (score,) = re.findall(r"Held-out score: ([\d.]+%)", page(real, "solved", "a6_project"))
    assert f"held-out rows:\n  {score}  solved, a6_project\n" in run("grade", real, "--timeout", 120).out


def test_a_notebook_of_another_assignment_is_named_and_a_loose_one_is_placed(real):
    from nnteach._assignments import released
    from nnteach._course import Course
    from nnteach._submissions import StudentFolder

    folder, assignments = real.parent / "student-1", released(Course(real))
    save(folder / "a1_neuron/a1_neuron.ipynb", read(real / "release/a2_backprop/a2_backprop.ipynb"))
    save(folder / "week 3/final.ipynb.txt", read(real / "submitted/solved/a3_accuracy/a3_accuracy.ipynb"))
    student_folder = StudentFolder(folder, assignments)
    assert [student_folder.holds(assignment) for assignment in assignments] == [True, False, True] + [
        False
    ] * (len(ORIGINALS) - 3)
    assert student_folder.submission(assignments[0]).troubles == [
        "wrong notebook (a1_neuron/a1_neuron.ipynb is a2_backprop)"
    ]
    ((version,),) = student_folder.submission(assignments[2]).versions.values()
    assert version.troubles == ["renamed (week 3/final.ipynb.txt)"]


def test_a_new_gradebook_needs_no_activated_environment_and_has_nbgraders_own_stamp(tmp_path, monkeypatch):
    from nnteach._course import Course

    monkeypatch.setenv("PATH", "")
    Course(tmp_path).gradebook().close()
    with contextlib.closing(sqlite3.connect(tmp_path / "gradebook.db")) as database:
        (stamp,) = database.execute("SELECT version_num FROM alembic_version").fetchone()
    assert list(Path(api.__file__).parent.glob(f"alembic/versions/{stamp}_*.py"))


@pytest.mark.parametrize("student", EXPECTED)
def test_each_kind_of_submission_gets_its_score_and_status(troubled, student):
    assert rows(troubled.course)[student] == EXPECTED[student]


def test_grades_csv_has_a_row_a_student_and_opens_in_excel(troubled):
    data = (troubled.course / "grades.csv").read_bytes()
    assert data.startswith(b"\xef\xbb\xbfstudent,assignment,score,max_score,status\r\n")
    assert b'\n"\'=1+1","quiz",3,5,' in data
    assert rows(troubled.course).keys() == EXPECTED.keys()


def test_students_files_are_never_altered(troubled):
    assert contents(troubled.course / "submitted") == troubled.before


def test_feedback_gives_a_hidden_tests_advice_and_nothing_more(troubled):
    assert "Think of negative numbers." in page(troubled.course, ACCENTED)
    assert "KeyError" in page(troubled.course, "edited")
    advice = (
        "IndexError: a hidden case ended in this error.\nIt came from your line: return [0, 2, 4][n]\nA pos"
    )
    assert advice in page(troubled.course, "raises")
    pages = contents(troubled.course / "feedback")
    assert len(pages) == len(EXPECTED) - 1
    for text in pages.values():
        assert not re.search(rb"987654|1975308|2 \* number|model answer", text)


def test_feedback_keeps_text_as_text_needs_no_network_and_stays_small(troubled):
    assert "&lt;script&gt;alert(1)" in page(troubled.course, "=1+1")
    for text in contents(troubled.course / "feedback").values():
        assert not re.search(rb"<script|<link|https?://", text)
        assert len(text) < 20_000


def test_grading_shows_progress_and_ends_with_what_most_missed(troubled):
    assert f"{len(EXPECTED)}/{len(EXPECTED)}" in troubled.err
    assert "  crash, quiz: kernel crashed\n" in troubled.out
    assert "Not submitted:\n  quiz: 1 of the class\n" in troubled.out and "absent" not in troubled.out
    # Most left the written question empty, which is no sign that they misunderstood it.
    assert troubled.out.splitlines()[-1] == "No question was missed by most of the class."


def test_nbgraders_own_commands_work_on_the_folder(course):
    def nbgrader(*arguments):
        subprocess.run([sys.executable, "-m", "nbgrader", *arguments], cwd=course, check=True)

    hand_in(course, "student-1", work(course, "def double(n): return abs(n + n)"))
    assert run("grade", course).code == 0
    nbgrader("autograde", "quiz", "--force")
    nbgrader("generate_feedback", "quiz", "--force")
    nbgrader("export", "--to", "own.csv", "--assignment", "quiz")
    assert "Think of negative numbers." in page(course, "student-1")
    assert not re.search("987654|1975308", page(course, "student-1"))
    with (course / "own.csv").open(encoding="utf-8") as file:
        assert [(row["student_id"], row["score"]) for row in csv.DictReader(file)] == [("student-1", "1.0")]


def test_hand_marks_and_comments_outlast_regrading_and_resubmission(course):
    def grade_again(notebook=None):
        if notebook:
            hand_in(course, "student-1", notebook)
        assert run("grade", course).code == 0
        return rows(course)["student-1"]

    assert grade_again(work(course, "def double(n): return 4", why="First.")) == (
        "1",
        "graded; awaiting hand mark",
    )
    hand_mark(course, 1.5)
    graded_copy = course / "autograded/student-1/quiz/quiz.ipynb"
    written = graded_copy.stat().st_mtime_ns
    assert grade_again() == ("2.5", "graded")
    assert graded_copy.stat().st_mtime_ns == written

    assert grade_again(b"{")[0] == ""
    assert "could not be run" in page(course, "student-1")
    assert grade_again(work(course, why="First.")) == ("4.5", "graded")
    assert grade_again(work(course, why="Second.")) == ("4.5", "changed since hand mark")
    assert "Say &lt;b&gt;why" in page(course, "student-1")
    assert run("grade", course, "--force").code == 0
    assert rows(course)["student-1"] == ("4.5", "changed since hand mark")
    hand_mark(course, 1.5)
    assert grade_again() == ("4.5", "graded")
    hand_mark(course, 2)
    assert grade_again() == ("5", "graded")
    shutil.rmtree(course / "submitted/student-1")
    assert grade_again() == ("5", "removed since grading")


def test_marks_follow_a_renamed_folder(course):
    hand_in(course, "student-1", work(course, why="Mine."))
    assert run("grade", course).code == 0
    hand_mark(course, 2)
    (course / "submitted/student-1").rename(course / "submitted/ann")
    hand_in(course, "another", b"{")
    assert "marks have moved" in run("grade", course).out
    assert rows(course).keys() == {"ann", "another"} and rows(course)["ann"] == ("5", "graded")
    assert "&lt;b&gt;why" in page(course, "ann") and not list(course.glob("feedback/student-1/*"))


def test_a_small_class_goes_from_canvass_download_to_its_upload(tmp_path):
    from benchmarks.classroom import SYSTEMS, take_through

    assert len(take_through(SYSTEMS["canvas"], 3, tmp_path)) == 3


def test_a_course_folder_of_release_0_1_keeps_its_scores_hand_marks_and_comments(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("course_of_0_1.zip"), tmp_path)
    before = rows(tmp_path)
    assert [score for score, _ in before.values()] == ["3", "4", "4.5"]
    for command in "grade", "assign", "grade":
        assert run(command, tmp_path).code == 0
        assert rows(tmp_path) == before
    assert "Well <strong>put</strong>" in page(tmp_path, "marked")
    assert [path.name.partition("-")[0] for path in contents(tmp_path / "kept")] == ["nbgrader_config"]


def test_a_students_display_settings_change_no_mark(course):
    source = quiz()
    cell(source, "visible").source = "double(0.5)\nassert double(2) == 4"
    cell(source, "hidden").source = "double(0.75)"
    save(course / "source/quiz/quiz.ipynb", source)
    assert run("assign", course).code == 0
    start = (
        "from IPython.core.interactiveshell import InteractiveShell\nInteractiveShell.ast_node_interactivity"
    )
    hand_in(course, "all", work(course, f"{start} = 'all'\ndef double(n): return 1.0"))
    hand_in(course, "none", work(course, f"{start} = 'none'\n{RIGHT}"))
    hand_in(course, "rounds", work(course, f"%precision 0\n{RIGHT}"))
    assert run("grade", course).code == 0
    assert {name: row[0] for name, row in rows(course).items()} == {
        "all": "1",
        "none": "2.5",
        "rounds": "2.5",
    }


def test_a_late_penalty_is_taken_off_the_score(course):
    (course / "quarter.py").write_text(
        "from nbgrader.plugins import BasePlugin\n"
        "class Quarter(BasePlugin):\n"
        "    def late_submission_penalty(self, student, score, seconds): return score / 4\n"
    )
    with (course / "nbgrader_config.py").open("a") as file:
        file.write("import runpy\n")
        file.write(f"plugins = runpy.run_path({str(course / 'quarter.py')!r})\n")
        file.write("c.AssignLatePenalties.plugin_class = plugins['Quarter']\n")
    with api.Gradebook(f"sqlite:///{course / 'gradebook.db'}") as gradebook:
        gradebook.update_or_create_assignment("quiz", duedate="2030-01-02 12:00:00")
    for student, day in ("early", 1), ("late", 3):
        hand_in(course, student, work(course))
        hand_in(course, student, f"2030-01-0{day} 12:00:00 UTC".encode(), "quiz/timestamp.txt")
    assert run("grade", course).code == 0
    assert rows(course) == {"early": ("3", "graded"), "late": ("2.25", "late")}


def test_a_corrected_test_regrades_without_blaming_the_student(course):
    hand_in(course, "student-1", work(course))
    assert run("grade", course).code == 0
    source = quiz()
    cell(source, "visible").source = "assert double(2) == 5"
    save(course / "source/quiz/quiz.ipynb", source)
    assert "Run `nnlib assign`" in run("grade", course).err
    assert run("assign", course).code == run("grade", course).code == 0
    assert rows(course) == {"student-1": ("2", "graded")}
    assert run("grade", course).out.endswith("class missed:\n  quiz, visible: 1 of 1 lost marks\n")

    source.cells.append(marked(v4.new_code_cell, "more", "assert True", points=1))
    save(course / "source/quiz/quiz.ipynb", source)
    before = contents(course / "release")
    assert "make a new assignment" in run("assign", course).err
    assert contents(course / "release") == before


def test_a_failure_inside_nbgrader_costs_one_submission_and_is_named(course):
    source = quiz()
    cell(source, "visible").source = "double(2)"  # A test's value is its partial mark, of 1 at most.
    save(course / "source/quiz/quiz.ipynb", source)
    assert run("assign", course).code == 0
    hand_in(course, "student-1", work(course))
    hand_in(course, "student-2", work(course, "def double(n): return 0.5"))
    assert run("grade", course).code == 0
    score, status = rows(course)["student-1"]
    assert score == "" and status.startswith("grading failed (ValueError: partial credit")
    assert rows(course)["student-2"] == ("0.5", "graded")


def test_grades_csv_open_in_excel_or_edited_loses_nothing(course, monkeypatch):
    hand_in(course, "student-1", b"{")
    assert run("grade", course).code == 0
    (course / "grades.csv").write_bytes(b"my own marks")
    write_bytes = Path.write_bytes

    def as_on_windows(path, data):
        if path.name == "grades.csv":
            raise PermissionError(13, "Permission denied")
        return write_bytes(path, data)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", as_on_windows)
        result = run("grade", course)
    assert result.code == 1 and "open in Excel, close it" in result.err
    assert run("grade", course).code == 0
    assert list(rows(course)) == ["student-1"]
    assert list(contents(course / "kept").values()) == [b"my own marks"]


def test_an_oversized_submission_is_refused_by_name(course, monkeypatch):
    monkeypatch.setattr("nnteach._submissions.MEGABYTES", 0.001)
    hand_in(course, "student-1", work(course))
    assert run("grade", course).code == 0
    assert rows(course) == {"student-1": ("", "too large (quiz/quiz.ipynb is past 0.001 MB)")}


def test_assign_releases_an_edited_source_and_overwrites_nothing(course):
    source = quiz()
    cell(source, "title").source = "# Our own quiz"
    save(course / "source/quiz/quiz.ipynb", source)
    save(course / "source/a1_neuron/a1_neuron.ipynb", source)
    save(course / "release/quiz/tried.ipynb", b"the instructor's own try")
    (course / "nbgrader_config.py").write_text("c.ClearSolutions.text_stub = 'Write here.'", encoding="utf-8")
    before = contents(course / "source")
    assert run("assign", course).code == 0
    assert contents(course / "source") == before
    release = read(course / "release/quiz/quiz.ipynb")
    assert (release.cells[0].source, release.cells[-1].source) == ("# Our own quiz", "Write here.")
    assert sorted(path.name for path in (course / "release/quiz").iterdir()) == ["four.txt", "quiz.ipynb"]
    assert list(contents(course / "kept").values()) == [b"the instructor's own try"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("hidden", HIDDEN.replace("BEGIN HIDDEN TESTS", "BEGIN HIDDEN TEST"), "does not know the marker"),
        ("hidden", HIDDEN.lower(), "does not know the marker"),
        ("hidden", HIDDEN.partition("\n")[2], "Give each BEGIN its END"),
        ("given", "### BEGIN SOLUTION\nx = 1\n### END SOLUTION", "non-solution cell"),
    ],
)
def test_a_source_that_would_leak_is_not_released(course, name, text, message):
    source, before = quiz(), contents(course / "release")
    cell(source, name).source = text
    save(course / "source/quiz/quiz.ipynb", source)
    result = run("assign", course)
    assert result.code == 1 and message in result.err
    assert contents(course / "release") == before


def test_a_wrong_folder_or_time_limit_gets_a_clear_message(course, tmp_path):
    assert "not a course folder" in run("grade", tmp_path / "typo").err
    assert not (tmp_path / "typo").exists()
    assert "is a file" in run("assign", course / "gradebook.db").err
    assert "--timeout must be" in run("grade", course, "--timeout", 0).err
    assert "nothing to grade" in run("grade", course).err
    save(course / "submitted/quiz/student-1/quiz.ipynb", work(course))
    assert "The student comes first" in run("grade", course).err
