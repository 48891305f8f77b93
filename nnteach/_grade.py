"""`nnlib grade`: every submission, then grades.csv."""

from collections import Counter
from contextlib import suppress
from multiprocessing.pool import ThreadPool
from pathlib import Path

import psutil
from joblib import cpu_count
from sqlalchemy.exc import DatabaseError
from tqdm import tqdm

from nnlib import _checks
from nnteach._assignments import Assignment, released
from nnteach._copying import flag_copies
from nnteach._course import Course, entries
from nnteach._execute import check_confinement
from nnteach._feedback import write_feedback
from nnteach._marks import ABSENT, Result, mark, read_result, withdraw
from nnteach._migrate import open_course
from nnteach._renames import follow_renames
from nnteach._report import grades_csv, summary
from nnteach._scoring import check_project
from nnteach._submissions import StudentFolder, loose_name
from nnteach._upload import remarks, write_upload


def grade(
    folder: Path, timeout: int = 30, memory: int = 2000, force: bool = False, unconfined: bool = False
) -> None:
    _checks.whole(timeout, "--timeout")
    _checks.whole(memory, "--memory")
    course = open_course(folder)
    course.config.Execute.timeout, course.megabytes = timeout, memory
    if unconfined:
        course.memory["unconfined"] = True
        course.remember()
    try:
        results = _grade_class(course, force)
    except DatabaseError as error:
        raise ValueError(
            f"the gradebook cannot be used ({error.orig}). Close other programs that have it open, or "
            "restore gradebook.db from a copy, and grade again."
        ) from error
    uploads = ""
    try:
        for assignment in {result.assignment.name: result.assignment for result in results}.values():
            rows = {result.student: result for result in results if result.assignment is assignment}
            flag_copies(assignment, rows)  # After the feedback was written: this is for the instructor alone.
            uploads += write_upload(course, assignment.name, rows)
        course.replace(course.root / "grades.csv", grades_csv(results))
    except OSError as error:
        raise ValueError(
            f"{error.filename} is out of date, because it cannot be written ({error.strerror}). If it is "
            "open in Excel, close it. Then grade again: the marks are saved, so that is quick."
        ) from error
    print(f"Wrote {course.root / 'grades.csv'} and the pages in {course.feedback}.")
    print(summary(results) + uploads, end="")


def _grade_class(course: Course, force: bool) -> list[Result]:
    assignments = released(course)
    folders = _student_folders(course, assignments)
    follow_renames(course, assignments, folders)
    with course.gradebook() as gradebook:
        students = sorted({*folders, *(student.id for student in gradebook.students)})
        begun = {entry.name for entry in gradebook.assignments if entry.num_submissions}
    # An assignment that nobody has handed in has not been set yet, and gets no rows.
    due = [a for a in assignments if a.name in begun or any(f.holds(a) for f in folders.values())]
    if not due:
        place = course.submitted / "<student>" / "<assignment>"
        raise ValueError(
            f"there is nothing to grade. Put each notebook in {place}, "
            f"where <assignment> is one that `nnlib assign` has released: {[a.name for a in assignments]}."
        )
    if edited := [assignment.name for assignment in due if assignment.edited]:
        raise ValueError(
            f"the tests or marks of {', '.join(edited)} have changed in {course.source} since the last "
            "release. Run `nnlib assign` to put the change into effect, then grade again."
        )

    for handout in (handout for assignment in due if assignment.held_out for handout in assignment.handouts):
        check_project(handout)
    check_confinement(course)
    said = {assignment.name: remarks(course, assignment.name) for assignment in due}

    def result_of(job: tuple[str, Assignment]) -> Result:
        student, assignment = job
        with course.turn:
            if student in folders and folders[student].holds(assignment):
                return _grade_one(course, folders[student], assignment, force, said[assignment.name][student])
            return _absent(course, student, assignment, folders.get(student))

    jobs = [(student, assignment) for student in students for assignment in due]
    room = psutil.virtual_memory().available // (course.megabytes * 10**6)
    with ThreadPool(max(1, min(cpu_count(only_physical_cores=True), room))) as pool:
        try:
            return list(tqdm(pool.imap(result_of, jobs), "Grading", len(jobs), unit="submission"))
        except BaseException:
            course.turn.acquire()  # It is never given back, so nothing is left half saved.
            raise


def _student_folders(course: Course, assignments: list[Assignment]) -> dict[str, StudentFolder]:
    folders = {}
    for path in entries(course.submitted):
        if any(path.name == assignment.name for assignment in assignments):
            raise ValueError(
                f"{path} is named for an assignment. The student comes first: <student>/<assignment>."
            )
        try:
            path.name.encode()  # The gradebook takes only valid text.
            if path.is_dir():
                folders[path.name] = StudentFolder(path, assignments)
            else:
                print(f"Not graded: {path} is in no student's folder.")
        except (UnicodeError, OSError) as error:
            print(f"Not graded: {path} cannot be read ({error}). Rename it, or check its permissions.")
    for path in (folder.folder / path for folder in folders.values() for path in folder.unplaced):
        print(f"Not graded: {path} belongs to no one assignment. Move it into that assignment's folder.")
    spellings = Counter(map(loose_name, folders))
    if alike := [name for name in folders if spellings[loose_name(name)] > 1]:
        print(
            f"These folders have nearly the same name, and count as different students: {', '.join(alike)}."
        )
    return folders


def _grade_one(
    course: Course, student_folder: StudentFolder, assignment: Assignment, force: bool, said: list[str]
) -> Result:
    student = student_folder.folder.name
    try:
        mark(course, student, assignment, student_folder.submission(assignment), force)
        with course.gradebook() as gradebook:
            result = read_result(course, gradebook, student, assignment)
            result.troubles += [remark for remark in said if remark not in result.troubles]
            write_feedback(course, gradebook, result)
        return result
    except DatabaseError:
        raise
    except Exception as error:
        # Whatever one submission does to nbgrader, the rest of the class is still graded.
        cause = f"{type(error).__name__}: {error}".partition("\n")[0]
        result = Result(student, assignment, troubles=["grading failed"])
        with suppress(OSError), course.gradebook() as gradebook:
            withdraw(course, student, assignment)
            write_feedback(course, gradebook, result)
        # The cause is for the instructor alone: it could quote a test.
        result.troubles = [f"grading failed ({cause[:200]})"]
        return result


def _absent(
    course: Course, student: str, assignment: Assignment, student_folder: StudentFolder | None
) -> Result:
    with course.gradebook() as gradebook:
        result = read_result(course, gradebook, student, assignment)
        if result.score is not None:
            result.troubles.insert(0, "removed since grading")
            write_feedback(course, gradebook, result)
        elif student_folder and student_folder.unplaced:
            found = [path.as_posix() for path in student_folder.unplaced]
            result.troubles = [f"{ABSENT} (but found {', '.join(found)})"]
        else:
            result.troubles = [ABSENT]
    return result
