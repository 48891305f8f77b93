"""The two files that go back to Moodle or Canvas."""

import io
import zipfile
from collections import defaultdict

from nnteach._collect import read_collection
from nnteach._course import Course
from nnteach._marks import OUTDATED, Result
from nnteach._report import listing
from nnteach._roster import read_roster
from nnteach._sheets import MOODLE, Sheet

_ORDER = """Upload the sheet first, and then the ZIP. Once either is up, Moodle skips these rows unless you
tick "Allow updating records that have been modified more recently in Moodle than in the spreadsheet".
"""


def remarks(course: Course, assignment: str) -> defaultdict[str, list[str]]:
    """What the course system says of each folder's work: that it is late, a draft or reopened."""
    found, roster = defaultdict[str, list[str]](list), read_roster(course)
    for record in read_collection(course, assignment)["students"].values():
        said = found[roster.get(record["id"], ("", record["folder"]))[1]]
        said += ["late"] * bool(record.get("late"))
        said += [f"not final in Moodle ({record.get('unfinished')})"] * bool(record.get("unfinished"))
    return found


def write_upload(course: Course, assignment: str, results: dict[str, Result]) -> str:
    """Fill in the sheet and pack the feedback, if the assignment was collected. Returns what to tell."""
    collection, roster = read_collection(course, assignment), read_roster(course)
    if "sheet" not in collection:
        return ""
    sheet, packed, filled, left_out = Sheet(collection["sheet"]), io.BytesIO(), [], defaultdict(list)
    sheet.choose_column(collection["column"], assignment, [])
    with zipfile.ZipFile(packed, "w") as archive:
        for number, student in sheet.students.items():
            record = collection["students"][number]
            _, folder = roster.get(record["id"], ("", record["folder"]))
            result, who = results.pop(folder, None), f"{student.name} ({folder})"
            if (grade := student.row[sheet.column].strip()) not in ("", "-"):
                settled = result is not None and result.score is not None and not result.awaiting
                now = f", here {result.share * sheet.maximum:.2f}" if result and settled else ""
                left_out["Already in the sheet, and kept"].append(f"{who}: {grade}{now}")
            elif result is None or result.score is None:
                left_out["Left empty, with nothing to grade"].append(who)
            elif state := record.get("unfinished"):
                left_out["Left empty, as the work is not final in Moodle"].append(f"{who}: {state}")
            elif result.awaiting or OUTDATED in result.troubles:
                left_out["Left empty until marked by hand"].append(who)
            elif result.share > 1 and sheet.system == MOODLE:
                left_out["Left empty, as Moodle takes no grade above the maximum"].append(who)
            else:
                sheet.fill(student, result.share)
                filled.append(student)
                if "reply" not in record:
                    left_out["No feedback in the ZIP, as their work came in no download"].append(who)
                for handout in result.assignment.handouts if "reply" in record else []:
                    page = (course.feedback / folder / assignment / f"{handout.name}.html").read_bytes()
                    # An entry made in this way has no date, so the same pages give the same ZIP.
                    entry = zipfile.ZipInfo(f"{record['reply']}feedback-{handout.name}.html")
                    archive.writestr(entry, page, zipfile.ZIP_DEFLATED)
    left_out["Graded, but not in the sheet"] = [name for name in results if results[name].score is not None]
    path = course.root / "upload" / f"{assignment}.csv"
    course.replace(path, sheet.to_bytes(filled))
    course.replace(path.with_name(f"{assignment}_feedback.zip"), packed.getvalue())
    return (
        f"\nFor {sheet.system}: {path} has {len(filled)} new grades. The ZIP beside it has their feedback.\n"
        + _ORDER * (sheet.system == MOODLE)
        + "".join(listing(title, names) for title, names in left_out.items())
    )
