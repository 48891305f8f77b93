"""`nnlib collect`, and the upload files. No notebook is run here."""

import csv
import io
import shutil
import zipfile

import pytest
from made_up import contents, quiz, run, save

from benchmarks._made_up_class import zipped

pytestmark = pytest.mark.extra
pytest.importorskip("nbgrader", reason="grading needs nbgrader, from the extra `teach`")

MOODLE = """\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum Grade","Last modified (grade)"
"Participant 11","Ann Lee",Ann@example.org,Submitted,,100.00,-
"Participant 12","Bo Chen",bo@example.org,"No submission",,100.00,-
"""
GERMAN = """ID,"Vollständiger Name",Status,Bewertung,Bestwertung,"Zuletzt geändert (Bewertung)"
Teilnehmer/in11,"Jo Böll",Abgegeben,,"30,00",-
Teilnehmer/in12,"Jo Böll",Abgegeben,,"30,00",-
Teilnehmer/in13,"=Eva Roth",Abgegeben,,"30,00",-
"""
BLIND = "Identifier,Status,Grade,Maximum Grade,Last modified (grade)\nParticipant 11,Submitted,,10.00,-\n"
CANVAS = """Student,ID,SIS Login ID,Section,Essay (7),Quiz (8),Final Score
,,,,,Manual Posting,
    Points Possible,,,,5.00,50.00,(read only)
"Lee, Ann",101,ann,A,4.00,,80.00
"Chen, Bo",102,bo,A,EX,,
"""
ANN = "Ann Lee_11_assignsubmission_file/quiz.ipynb"


def collect(course, sheet, files, *options, assignment="quiz"):
    save(course.parent / "d.zip", files if isinstance(files, bytes) else zipped(files))
    save(course.parent / "s.csv", sheet if isinstance(sheet, bytes) else sheet.encode())
    return run(
        "collect", course, assignment, course.parent / "d.zip", "--sheet", course.parent / "s.csv", *options
    )


def filed(course):
    found = contents(course / "submitted")
    return {path.relative_to(course / "submitted").as_posix(): data for path, data in found.items()}


def upload(course, scores, **details):
    """The upload files for these scores out of 5, and what is said about them."""
    from nnteach._assignments import released
    from nnteach._course import Course
    from nnteach._marks import Result
    from nnteach._upload import write_upload

    (assignment,) = released(Course(course))
    for student in scores:
        save(course / "feedback" / student / "quiz/quiz.html", student.encode())
    said = write_upload(
        Course(course), "quiz", {s: Result(s, assignment, scores[s], **details) for s in scores}
    )
    with zipfile.ZipFile(course / "upload/quiz_feedback.zip") as archive:
        pages = {name: archive.read(name).decode() for name in archive.namelist()}
    return (course / "upload/quiz.csv").read_bytes().decode(), pages, said


def cells(text, separator=","):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff")), delimiter=separator))


@pytest.mark.parametrize(
    "name", [ANN, ANN.replace("file/", "file_/"), ANN.replace("file/", "file_"), f"Course-Quiz-5/{ANN}"]
)
def test_each_form_of_moodles_download_is_filed_by_email_and_goes_back(course, name):
    result = collect(course, MOODLE, {name: b"1", f"__MACOSX/{name}": b"0"})
    assert filed(course) == {"ann@example.org/quiz/quiz.ipynb": b"1"}
    assert result.out.endswith("Handed in nothing:\n  Bo Chen (bo@example.org)\n")
    sheet, pages, _ = upload(course, {"ann@example.org": 4})
    assert (
        sheet[0] == "\ufeff" and cells(sheet) == cells(MOODLE.replace("Submitted,,", "Submitted,80.00,"))[:2]
    )
    assert pages == {"Ann Lee_11_assignsubmission_file/feedback-quiz.html": "ann@example.org"}


def test_another_language_and_namesakes_without_email(course):
    names = {"Jo Böll_11": b"1", "Jo Böll_12": b"2", "=Eva Roth_13": b"3"}
    result = collect(course, GERMAN, {f"{n}_assignsubmission_file/q.ipynb": names[n] for n in names})
    expected = {"Jo Böll (11)": b"1", "Jo Böll (12)": b"2", "=Eva Roth": b"3"}
    assert filed(course) == {f"{folder}/quiz/q.ipynb": data for folder, data in expected.items()}
    assert "Namesakes" in result.out and b'"\'=Eva Roth"' in (course / "roster.csv").read_bytes()
    sheet, _, _ = upload(course, {"Jo Böll (11)": 1, "Jo Böll (12)": 2.25, "=Eva Roth": 0})
    assert [row[3] for row in cells(sheet)[1:]] == ["6,00", "13,50", "0,00"]


def test_blind_marking_is_filed_by_number(course):
    assert collect(course, BLIND, {"Participant_11_assignsubmission_file/q.ipynb": b"1"}).code == 0
    assert filed(course) == {"Participant 11/quiz/q.ipynb": b"1"}


def test_online_text_and_strangers_make_no_student(course):
    text = "_assignsubmission_onlinetext/onlinetext.html"
    stranger = "Cy Fox_99_assignsubmission_file/q.ipynb"
    result = collect(
        course, MOODLE, {ANN: b"1", f"Ann Lee_11{text}": b"2", f"Bo Chen_12{text}": b"3", stranger: b"4"}
    )
    assert sorted(filed(course)) == [
        "ann@example.org/quiz/onlinetext.html",
        "ann@example.org/quiz/quiz.ipynb",
    ]
    assert len(list((course / "submitted").iterdir())) == 2
    unplaced = result.out.partition("Could not place")[2]
    assert stranger in unplaced and f"Bo Chen_12{text}" in unplaced


@pytest.mark.parametrize("separator", ",;")
def test_canvas_is_filed_by_id_and_only_the_one_grade_goes_back(course, separator):
    from nnteach._course import Course
    from nnteach._upload import remarks

    text = CANVAS if separator == "," else CANVAS.replace(",", ";").replace("; ", ", ").replace(".00", ",00")
    assert (
        collect(
            course, text, {"leeann_LATE_101_555_quiz_1_2_b.ipynb": b"1", "chenbo_102_556_q.ipynb": b"2"}
        ).code
        == 0
    )
    assert filed(course) == {"101/quiz/quiz_1_2_b.ipynb": b"1", "102/quiz/q.ipynb": b"2"}
    assert remarks(Course(course), "quiz") == {"101": ["late"], "102": []}
    sheet, pages, _ = upload(course, {"101": 3.25, "102": 5})
    expected = cells(text, separator)
    expected[3][5], expected[4][5] = ("32.50", "50.00") if separator == "," else ("32,50", "50,00")
    assert cells(sheet, separator) == [[*row[:4], row[5]] for row in expected[:1] + expected[2:]]
    assert pages == {"leeann_101_555_feedback-quiz.html": "101", "chenbo_102_556_feedback-quiz.html": "102"}


@pytest.mark.parametrize(
    ("grade", "details", "title"),
    [
        ("EX", {}, "Already in the sheet"),
        ("0.00", {}, "Already in the sheet"),
        ("", {"awaiting": True}, "until marked by hand"),
        ("", {"troubles": ["changed since hand mark"]}, "until marked by hand"),
    ],
)
def test_a_grade_in_the_sheet_stays_and_an_unfinished_score_is_left_out(course, grade, details, title):
    text = CANVAS.replace("4.00,,", f"4.00,{grade},")
    collect(course, text, {"leeann_101_555_quiz.ipynb": b"1"})
    sheet, pages, said = upload(course, {"101": 3, "visitor": 1}, **details)
    assert "Lee, Ann" not in sheet and pages == {}
    assert said.partition(title)[2].splitlines()[1].startswith("  Lee, Ann (101)")
    assert "not in the sheet:\n  visitor" in said


@pytest.mark.parametrize(
    ("titles", "options", "chosen"),
    [
        ("Essay (7),Week 1: quiz (8)", [], "Week 1: quiz (8)"),
        ("Essay (7),Homework (8)", [], None),
        ("Quiz 1 (7),Quiz 2 (8)", [], None),
        ("Quiz 1 (7),Quiz 2 (8)", ["--column", "quiz 1"], "Quiz 1 (7)"),
        ("Quiz (7),Quiz (8)", ["--column", "Quiz (8)"], "Quiz (8)"),
        ("Notes,Homework (8)", [], "Homework (8)"),
    ],
)
def test_the_column_is_chosen_only_where_it_is_clear(course, titles, options, chosen):
    result = collect(
        course, CANVAS.replace("Essay (7),Quiz (8)", titles), {"leeann_101_5_q.ipynb": b"1"}, *options
    )
    assert repr(chosen) in result.out if chosen else "--column" in result.err


def test_a_later_download_keeps_the_earlier_work_and_an_older_one_changes_nothing(course):
    first = {"leeann_101_5_q.ipynb": b"1", "chenbo_102_6_q.ipynb": b"2"}
    collect(course, CANVAS, first)
    assert "The work of 2 was collected before" in collect(course, CANVAS, first).out
    result = collect(course, CANVAS, {"leeann_101_9_q-2.ipynb": b"4", "leeann_101_8_q-1.ipynb": b"3"})
    expected = {"earlier/1/q": b"1", "earlier/2/q-1": b"3", "q-2": b"4"}
    expected = {f"101/quiz/{name}.ipynb": data for name, data in expected.items()} | {
        "102/quiz/q.ipynb": b"2"
    }
    assert filed(course) == expected and "earlier work stands:\n  Chen, Bo" in result.out
    assert "Older than" in collect(course, CANVAS, first).out
    assert filed(course) == expected


def test_an_older_moodle_download_does_not_replace_a_later_one(course):
    results = [collect(course, MOODLE, {ANN: data}) for data in (b"1", b"2", b"1")]
    assert "Older than" in results[-1].out
    assert filed(course) == {
        "ann@example.org/quiz/earlier/1/quiz.ipynb": b"1",
        "ann@example.org/quiz/quiz.ipynb": b"2",
    }


def test_the_roster_leads_work_to_a_folder_that_exists(course):
    save(course / "submitted/ann/notes.txt", b"0")
    assert (
        "gives to nobody (to use one, edit it and collect again):\n  ann"
        in collect(course, MOODLE, {ANN: b"1"}).out
    )
    # As Excel saves it in much of Europe.
    roster = "id;name;folder\nann@example.org;Ann;{}\nbo@example.org;Bo;{}\n;;\n"
    for folders, message in (("x", "X"), "share the folder"), (("../x", "y"), "plain name"):
        save(course / "roster.csv", roster.format(*folders).encode())
        assert message in collect(course, MOODLE, {ANN: b"1"}).err
    save(course / "roster.csv", roster.format("ann", "bo").encode())
    assert collect(course, MOODLE, {ANN: b"1"}).code == 0
    assert filed(course) == {"ann/notes.txt": b"0", "ann/quiz/quiz.ipynb": b"1"}
    assert sorted(path.name for path in (course / "submitted").iterdir()) == ["ann", "bo"]
    assert "80.00" in upload(course, {"ann": 4})[0]


@pytest.mark.parametrize("who", ["leeann", "annlee", "leeannmarie", "lee"])
def test_a_name_in_another_order_or_with_a_middle_name_is_no_group(course, who):
    assert collect(course, CANVAS, {f"{who}_101_5_q.ipynb": b"1"}).code == 0


def test_a_folder_with_other_capitals_than_the_rosters_is_uploaded(course):
    (course / "submitted/Ann@Example.org").mkdir()
    assert "gives to nobody" not in collect(course, MOODLE, {ANN: b"1"}).out
    assert filed(course) == {"Ann@Example.org/quiz/quiz.ipynb": b"1"}
    assert ",80.00," in upload(course, {"Ann@Example.org": 4})[0]


def test_a_name_that_windows_keeps_for_a_device_is_changed(course):
    names = ["aux.py", "COM1", "nul/a.txt", "auxiliary.py"]
    collect(course, MOODLE, {ANN.replace("quiz.ipynb", name): b"1" for name in names})
    assert {name.partition("quiz/")[2] for name in filed(course)} == {
        "_aux.py",
        "_COM1",
        "_nul/a.txt",
        names[3],
    }


@pytest.mark.parametrize(
    ("done", "late", "longer", "draft", "reopened"),
    [
        (
            "Submitted for grading",
            "3 days 2 hours late",
            "Extension granted until: 5 May 2030",
            "Draft (not submitted)",
            "Reopened",
        ),
        ("Abgegeben", "3 Tage zu spät", "Verlängert bis: 5. Mai 2030", "Entwurf", "Erneut geöffnet"),
    ],
)
def test_moodles_status_marks_late_work_and_holds_back_drafts_and_reopened_attempts(
    course, done, late, longer, draft, reopened
):
    from nnteach._course import Course
    from nnteach._upload import remarks

    def download(states):
        lines = [
            f"Participant {n},{name},{state} - ,,10.00,-" for n, (name, state) in enumerate(states.items())
        ]
        files = {
            f"{name}_{n}_assignsubmission_file/q.ipynb": b"1"
            for n, name in enumerate(states)
            if states[name] != reopened
        }
        assert collect(course, "\n".join(["ID,Name,Status,Grade,Maximum,Changed", *lines]), files).code == 0
        sheet, _, said = upload(course, dict.fromkeys(states, 4))
        return [row[1] for row in cells(sheet)[1:]], said

    assert download(dict.fromkeys("ABCDE", done))[0] == [*"ABCDE"]
    uploaded, said = download(
        dict(zip("ABCDE", [done, f"{done} - {late}", f"{done} - {longer}", draft, reopened]))
    )
    assert uploaded == [*"ABC"] and f"not final in Moodle:\n  D (D): {draft}\n  E (E): {reopened}" in said
    assert "Upload the sheet first" in said and "Allow updating records" in said
    held = {name: [f"not final in Moodle ({state})"] for name, state in zip("DE", [draft, reopened])}
    assert remarks(Course(course), "quiz") == {"A": [], "B": ["late"], "C": [], **held}


def test_no_entry_is_written_outside_its_students_folder(course):
    start = "Ann Lee_11_assignsubmission_file"
    names = [f"{start}/../../../../a.txt", f"/{start}/b.txt", f"{start}/..\\..\\c.txt", f"{start}/C:/d.txt"]
    before = contents(course.parent)
    assert collect(course, MOODLE, dict.fromkeys([*names, "../../e.txt"], b"1")).code == 0
    new = [path for path in contents(course.parent).keys() - before if path.suffix == ".txt"]
    assert len(new) == 4 and all(
        path.is_relative_to(course / "submitted/ann@example.org/quiz") for path in new
    )


SOUND = zipped({ANN: bytes(range(256)) * 4})


@pytest.mark.parametrize(
    ("sheet", "files", "message"),
    [
        (MOODLE, SOUND[:-30], "cannot be read as a ZIP"),
        (MOODLE, SOUND[:150] + b"xx" + SOUND[152:], "ownload it again"),
        (MOODLE, {ANN: b"0" * 20_000}, "holds over 0.01 MB"),
        (MOODLE.replace("Participant 1", "Participant 2"), SOUND, "from one assignment"),
        (MOODLE, {"Group 1_11_assignsubmission_file/q.ipynb": b"1"}, "Group work"),
        (MOODLE, {"Team Lee_11_assignsubmission_file/q.ipynb": b"1"}, "Group work"),
        (CANVAS, {"group1_101_7001_q.ipynb": b"1"}, "Group work"),
        (CANVAS, {"leeann_101_5_q.ipynb": b"1", "robots_102_7001_q.ipynb": b"1"}, "Group work"),
        (CANVAS, SOUND, "from one assignment"),
        (CANVAS.replace("50.00", "0.00"), SOUND, "out of 0 points"),
        (MOODLE.replace("100.00", "Pass"), SOUND, "in points"),
        ("name,mark\nAnn,3\n", SOUND, "neither"),
        ("", SOUND, "neither"),
        (GERMAN.encode("cp1252"), SOUND, "not UTF-8"),
    ],
    ids=range(14),
)
def test_bad_input_is_refused_and_changes_nothing(course, monkeypatch, sheet, files, message):
    monkeypatch.setattr("nnteach._collect.MEGABYTES", 0.01)
    before = contents(course)
    result = collect(course, sheet, files)
    assert result.code == 1 and message in result.err
    assert contents(course) == before and not any((course / "submitted").iterdir())


def test_the_sheet_or_the_download_of_another_assignment_is_refused(course):
    exam = quiz()
    for cell in exam.cells[1:]:
        cell.id = cell.metadata.nbgrader.grade_id = f"exam-{cell.id}"
        cell.source += "\n# exam"
    save(course / "source/exam/exam.ipynb", exam)
    shutil.copytree(course / "source/quiz", course / "source/again")
    assert run("assign", course).code == 0
    work = {ANN: (course / "release/quiz/quiz.ipynb").read_bytes()}
    assert "are those of" in collect(course, MOODLE, work, assignment="exam").err
    assert "--column" in collect(course, CANVAS.replace("Essay (7)", "Notes"), work, assignment="exam").err
    assert collect(course, MOODLE, work).code == 0
    assert "grades are those of quiz" in collect(course, MOODLE, work, assignment="again").err
    assert "not one of this course's" in collect(course, MOODLE, work, assignment="typo").err
