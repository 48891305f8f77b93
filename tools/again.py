"""What `pytest --again` adds to a lesson's run: a record of its calls, its challenge, and a second run."""

from collections import defaultdict
from collections.abc import Iterator

from nbformat.v4 import new_code_cell
from nbval.plugin import IPyNbCell, IPyNbFile

from nnlib.exercises import Challenge, catalogue
from tools.stored import exempt_cells


def _extra(lesson: IPyNbFile, name: str, code: str, number: int) -> IPyNbCell:
    # Only a warning gets past %%capture, and this cell is stored with no output.
    source = f"%%capture --no-stderr\nexec({code!r}, dict(globals()))"
    cell, options = new_code_cell(source, execution_count=1), defaultdict(bool, check=True)
    return IPyNbCell.from_parent(lesson, name=name, cell_num=number, cell=cell, options=options)


def first_cell(lesson: IPyNbFile) -> IPyNbCell:
    code = (
        f"import sys; sys.path.append({str(lesson.config.rootpath)!r}); from tools.calls import record; "
        "record()"
    )
    return _extra(lesson, "Record calls", code, 0)


def further_cells(lesson: IPyNbFile, first: list[IPyNbCell]) -> Iterator[IPyNbCell]:
    (challenge,) = [exercise for exercise in catalogue()[lesson.path.stem] if isinstance(exercise, Challenge)]
    yield _extra(
        lesson, "Calls covered", "from tools.calls import assert_covered; assert_covered()", len(first)
    )
    verify = f"assert check({challenge.name!r}, my_answer).status == 'correct', my_answer"
    code = "\n".join([challenge.solution, *[verify] * (challenge.answer is not None)])
    yield _extra(lesson, "Challenge", code, len(first))
    exempt = exempt_cells(lesson.nb)
    # Backwards, or each cell would find the names that it needs freshly set by the cell before.
    for item in reversed(first):
        if item.cell not in exempt and item.cell.metadata.get("again", True):
            same = {"cell_num": item.cell_num, "cell": item.cell, "options": item.options}
            yield IPyNbCell.from_parent(lesson, name=f"{item.name} again", **same)
