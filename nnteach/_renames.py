"""When graded work turns up in another student folder, its marks and comments go with it."""

import os

from nbgrader import api

from nnteach._assignments import Assignment, read_source
from nnteach._course import Course, remove_folder
from nnteach._restore_cells import own_work
from nnteach._roster import read_roster, write_roster
from nnteach._submissions import StudentFolder


def follow_renames(course: Course, assignments: list[Assignment], folders: dict[str, StudentFolder]) -> None:
    with course.gradebook() as gradebook:
        for assignment in assignments:
            graded = {entry.student_id: entry for entry in gradebook.assignment_submissions(assignment.name)}
            holders = {name for name, folder in folders.items() if folder.holds(assignment)}
            gone = sorted(graded.keys() - holders)
            unseen = {new: _work(folders[new], assignment) for new in sorted(holders - graded.keys()) if gone}
            for old in gone:
                paths = (course.autograded / old / assignment.name).glob("*.ipynb")
                work = {own_work(read_source(path)) for path in paths}
                found = [new for new in unseen if unseen[new] & work]
                by_hand = any(g.manual_score is not None for nb in graded[old].notebooks for g in nb.grades)
                # Blank notebooks are all alike. Which is whose matters only if there is a hand mark.
                if len(found) == 1 or (found and not by_hand):
                    del unseen[found[0]]
                    _move(course, gradebook, graded[old], found[0], certain=len(found) == 1)


def _work(folder: StudentFolder, assignment: Assignment) -> set[tuple[str, ...]]:
    try:
        versions = folder.submission(assignment).versions.values()
    except OSError:  # Grading will report it.
        return set()
    return {own_work(version.notebook) for several in versions for version in several}


def _move(
    course: Course, gradebook: api.Gradebook, entry: api.SubmittedAssignment, new: str, certain: bool
) -> None:
    old, assignment = entry.student_id, entry.name
    entry.student = gradebook.update_or_create_student(new)
    gradebook.db.commit()
    os.renames(course.autograded / old / assignment, course.autograded / new / assignment)
    remove_folder(course.feedback / old / assignment)
    if record := course.memory["graded"].pop(f"{old}/{assignment}", None):
        course.memory["graded"][f"{new}/{assignment}"] = record
    course.remember()
    if not (course.submitted / old).exists():
        if certain:
            roster = read_roster(course).items()
            write_roster(
                course, {key: (name, new if place == old else place) for key, (name, place) in roster}
            )
        if not gradebook.student_submissions(old):
            gradebook.remove_student(old)
    print(f"{new} holds the {assignment} that was graded as {old}, so its marks have moved there.")
