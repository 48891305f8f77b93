"""Stand-ins for Moodle and Canvas: what each hands out, and what its importers take from an upload.

The rules are those of Moodle's mod/assign/feedback/offline/importgradeslib.php and file/importziplib.php, and
of Canvas's lib/gradebook_importer.rb and `infer_comment_context_from_filename`. Neither system is run.
"""

import csv
import io
import zipfile
from pathlib import Path

from benchmarks._made_up_class import Student, zipped


def _csv(rows: list[list[str]]) -> bytes:
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode("utf-8-sig")


def _rows(path: Path) -> list[list[str]]:
    return list(csv.reader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline="")))


class Moodle:
    maximum = 100

    def folder(self, student: Student) -> str:
        return student.email

    def download(self, students: list[Student]) -> bytes:
        files: dict[str, bytes] = {}
        for s in students:
            start = f"{s.name}_{900 + s.number}_assignsubmission"
            files |= {f"{start}_file/{name}": data for name, data in s.files.items()}
            if s.number % 18 == 0:
                files[f"{start}_onlinetext/onlinetext.html"] = b"<p>Here it is.</p>"
        return zipped(files)

    def sheet(self, students: list[Student]) -> bytes:
        header = "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed"
        header += ",Last modified (submission),Last modified (grade),Feedback comments"
        status = "Submitted for grading", "Submitted for grading - 3 days 2 hours late"
        rows = [
            [f"Participant {900 + s.number}", s.name, s.email, status[s.late], s.in_sheet, "100.00", "Yes"]
            for s in students
        ]
        return _csv([header.split(","), *([*row, "-", "-", ""] for row in rows)])

    def import_grades(self, path: Path) -> dict[int, str]:
        header, *rows = _rows(path)
        who, grade, _ = (header.index(name) for name in ("Identifier", "Grade", "Last modified (grade)"))
        assert all(len(row) == len(header) for row in rows)
        return {int(row[who].removeprefix("Participant ")) - 900: row[grade] for row in rows}

    def import_feedback(self, path: Path, students: list[Student]) -> dict[int, bytes]:
        pages = {}
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                _, number, *plugin = name.split("/")[0].split("_", 4)
                assert plugin[:2] == ["assignsubmission", "file"]
                pages[int(number) - 900] = archive.read(name)
        return pages


class Canvas:
    maximum = 10

    def folder(self, student: Student) -> str:
        return str(4000 + student.number)

    def _attachments(self, student: Student) -> range:
        return range(70000 + 10 * student.number, 70000 + 10 * student.number + len(student.files))

    def download(self, students: list[Student]) -> bytes:
        files: dict[str, bytes] = {}
        for s in students:
            start = f"{''.join(s.name.lower().split()[::-1])}{'_LATE' * s.late}_{self.folder(s)}"
            files |= {f"{start}_{n}_{name}": s.files[name] for n, name in zip(self._attachments(s), s.files)}
        return zipped(files)

    def sheet(self, students: list[Student]) -> bytes:
        header = "Student,ID,SIS Login ID,Section,a1_neuron (71),Assignment 2: Backprop (72),Final Score"
        above = [
            [*[""] * 5, "Manual Posting", ""],
            ["    Points Possible", "", "", "", "20.00", "10.00", "(read only)"],
        ]
        rows = [
            [", ".join(s.name.split()[::-1]), self.folder(s), s.email, "Monday", "17.00", s.in_sheet, "85.00"]
            for s in students
        ]
        return _csv([header.split(","), *above, *rows])

    def import_grades(self, path: Path) -> dict[int, str]:
        header, *rows = _rows(path)
        assert "Student" in header[0] and "ID" in header[1] and "Section" in header[3]
        assert header[4:] == ["Assignment 2: Backprop (72)"]  # Canvas imports every column.
        rows = [row for row in rows if "Points Possible" not in row[0] and set(row) - {"", "Manual Posting"}]
        return {int(row[1]) - 4000: row[4] for row in rows}

    def import_feedback(self, path: Path, students: list[Student]) -> dict[int, bytes]:
        pages, by_id = {}, {self.folder(student): student for student in students}
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                user, attachment, *_ = filter(str.isdigit, name.split("_"))
                assert int(attachment) in self._attachments(by_id[user])
                assert "/" not in name and not name.split("_")[-1].startswith("link")
                pages[by_id[user].number] = archive.read(name)
        return pages
