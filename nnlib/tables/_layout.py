"""Finding the table among titles, comments, empty rows and totals."""

import re
from collections import Counter
from itertools import pairwise, takewhile

from nnlib.tables._cells import fold, is_gap, is_number, is_word
from nnlib.tables._column_names import column_names
from nnlib.tables._header import find_header
from nnlib.tables._options import Options
from nnlib.tables._rows import JOIN, SAMPLE, Cells, Row, common_width
from nnlib.tables._wording import counted, on_lines, quoted

_TOTAL = re.compile(r"((grand |sub)?totals?|sum|summe|gesamt):?")
_SUMMARY = re.compile(r"(mean|average|median|count):?")  # these can be categories too
_RULE = re.compile(r"(?=.*\S{3})[-=_+:| ]+")


def lay_out(rows: list[Row], separator: str, options: Options) -> Cells:
    empty, skipped = {row.line for row in rows if len(row.text) < row.size}, set(options.skip_lines)
    rows = [row for row in rows if row.line not in empty and row.line not in skipped]

    def skip(found: list[Row], reason: str) -> None:
        if found := [row for row in found if row.line not in options.keep_lines]:
            lines = dict.fromkeys(row.line for row in found)
            options.notes.append(
                f"Skipped {on_lines(lines)} {reason} ({quoted(' '.join(found[0].filled))}). "
                f"To read a line as data, {options.adding('keep_lines', found[0].line)}."
            )
            rows[:] = [row for row in rows if row.line not in lines]

    ends = rows[:30] + rows[30:][-30:]
    skip([row for row in ends if _RULE.fullmatch(" ".join(row.cells))], "as a ruled line")
    if not rows:
        raise ValueError("this file is empty. Check that it was saved, and that it is the file you meant.")
    width = common_width(rows)
    if width < options.model_width <= rows[-1].size:
        width = options.model_width  # the last columns are gaps, not trailing separators
    header = None
    if options.header is not False:
        skip(_column_numbers(rows, options), "as numbers over the header")
        skip(_export_headings(rows, options), "as a survey's further headings")
        _repair_header(rows, width, options)
        header, second = _two_row_header(rows, width, options)
        skip(second, "as the header's second row")
        header = header or find_header(rows, width, options)
    if header:
        skip([row for row in rows if row.line < header.line], "above the header")
        rows.remove(header)
        names = [fold(cell) for cell in header.filled]
        start = header.filled[0].lower()[:2]
        alike = [row for row in rows if start in row.text.lstrip(JOIN)[:2].lower()]
        skip([row for row in alike if list(map(fold, row.filled)) == names], "as a repeat of the header")
        skip(list(takewhile(lambda row: _is_subheading(row, rows, options), rows[:2])), "as a subheading")
    skip([row for row in rows if row.text[0] == "#" and _is_comment(row, width)], "as a comment")
    if header is None:
        skip(_remarks(rows, width, set(), options), "as a title")
    skip(below := _remarks(rows[::-1], width, empty, options)[::-1], "as a total or footnote")
    if any(_TOTAL.fullmatch(fold(cell)) for row in below for cell in row.cells):
        # Excel's Subtotal command puts a row such as "cat Total" under each group.
        totals = [row for row in rows if any(cell.lower().endswith("total") for cell in row.cells)]
        skip([row for row in totals if sum(map(is_word, row.cells)) == 1], "as a subtotal")
    if not rows:
        raise ValueError("this file has a header but no rows of data. If it is data, pass header=False.")
    if inside := sorted(line for line in empty - skipped if rows[0].line < line < rows[-1].line):
        options.notes.append(f"Skipped {counted(len(inside), 'empty row')} ({on_lines(inside)}).")

    # Cells beyond the last name are a fault, unless every row has room for them, as for a remark in a margin.
    if header and all(row.size == header.size for row in rows):
        width = header.size if header.cells[-1] else max(row.reach for row in [header, *rows])
    elif header and sum(row.reach > header.reach for row in rows) < len(rows) / 2:
        width = header.reach
    check_lengths(rows, width, separator, options)
    top = header.cells if header else [""] * width
    margin = next(at for at in range(width) if top[at] or any(row.cells[at] for row in rows))
    if options.model_width and not header:
        margin = 0 if separator else min(margin, max(0, width - options.model_width))  # they may be gaps
    if margin:
        options.notes.append(f"Skipped {counted(margin, 'empty column')} on the left; count from the next.")
    return Cells(rows, column_names(top[margin:width], options.notes), margin, header is not None)


def _column_numbers(rows: list[Row], options: Options) -> list[Row]:
    """A row that counts 1, 2, 3 over the names. With no names below it, it is itself the header, or data."""
    for upper, lower in pairwise(rows[:5]):
        counts = [[str(start + at) for at in range(max(2, len(upper.filled)))] for start in (0, 1)]
        if upper.filled in counts and (_is_new(lower, rows, options) or options.names_in(lower.filled) > 1):
            return [upper]
    return []


def _export_headings(rows: list[Row], options: Options) -> list[Row]:
    """Qualtrics writes short names, the questions, and then {"ImportId": ...}. One row of names is enough."""
    for at, row in enumerate(rows[1:30], 1):
        if all(re.fullmatch(r"\{.*ImportId.*\}", cell) for cell in row.filled):
            above = sorted(rows[max(0, at - 2) : at], key=lambda x: (-x.reach, -options.names_in(x.filled)))
            return [*above[1:], row]
    return []


def _repair_header(rows: list[Row], width: int, options: Options) -> None:
    """numpy starts its header with "# ", and R gives its column of row names no heading at all."""
    start = next(index for index, row in enumerate(rows) if row.fits(width))
    first, above = rows[start], rows[start - 1].cells if start else []
    if first.cells[0].startswith("# ") and all(map(is_word, first.cells[:width])) and width > 1:
        first.set([first.text[2:]])
    shows = not first.cells[0] or any(map(is_number, rows[-1].cells)) or isinstance(options.label, str)
    if not above or not all(map(is_word, above)) or shows and all(map(is_word, first.filled)):
        return
    names = [row.cells[0] for row in rows[start : start + SAMPLE]]
    distinct = len(set(names)) == len(names) and all(name.isdigit() or is_word(name) for name in names)
    if above[0] == "#" and len(above) == width + 1:
        rows[start - 1].set(above[1:])
    elif len(above) == width - 1 > 1 and distinct and not above[0].startswith("#"):
        rows[start - 1].set(["", *above])
        options.notes.append(
            f"The header on line {rows[start - 1].line} is one name short, so the first column was taken "
            "for row names, as R writes them. If another name is missing, add it to the file."
        )


def _two_row_header(rows: list[Row], width: int, options: Options) -> tuple[Row | None, list[Row]]:
    """A survey names its questions on one row, and their tick boxes on the next, which fills its blanks."""
    for upper, lower in pairwise(rows[:30]):
        pairs = [(bool(a), bool(b)) for a, b in zip(upper.cells, lower.cells)]
        # A title over a header with no name for its row numbers has only one of these.
        steps = pairs.count((True, False)) + ("" in upper.cells[: upper.reach])
        staggered = steps > 1 and (True, False) in pairs and (False, True) in pairs[1:]
        words = all(map(is_word, lower.filled)) and lower.line not in options.keep_lines
        if staggered and words and upper.fits(width) and lower.fits(width) and _is_new(upper, rows, options):
            upper.set(a or b for a, b in zip(upper.cells, lower.cells))
            return upper, [lower]
        if upper.fits(width) and len(upper.filled) > width / 2:
            break
    return None, []


def _is_new(row: Row, rows: list[Row], options: Options) -> bool:
    """Whether the row holds words alone, which no other row has in that column and no model knows."""
    others = [other.cells for other in rows[:SAMPLE] if other is not row and other.size >= row.reach]
    known = [category for column in options.model_columns for category in column.categories]
    seen = (fold(x) in map(fold, [*known, *column]) for x, column in zip(row.cells, zip(*others)) if x)
    return len(others) > 3 and all(map(is_word, row.filled)) and not any(seen)


def _is_subheading(row: Row, rows: list[Row], options: Options) -> bool:
    """A survey's "Response, Response" or its questions, or units over several columns of numbers."""
    over_numbers = sum(bool(cell) and is_number(last) for cell, last in zip(row.cells, rows[-1].cells))
    survey = len(set(row.filled)) < len(row.filled) or any(cell.endswith("?") for cell in row.filled)
    return (survey or over_numbers > 1) and _is_new(row, rows, options)


def _is_comment(row: Row, width: int) -> bool:
    """Colours and ticket numbers start with "#" too, but have no space after it, and fill a row."""
    first = row.cells[0]
    return not (is_gap(first) or first[1:2].strip() and row.fits(width) and len(row.filled) >= min(2, width))


def _remarks(rows: list[Row], width: int, empty: set[int], options: Options) -> list[Row]:
    """The rows at the start of this list that speak about the table and are not part of it."""
    # One word can be a whole row: a new one with gaps, or an unticked one in a list of two columns.
    one_word_is_data = options.model_width or width == 2 and options.blank_label is not None
    for index, row in enumerate(rows[:-1][:30]):
        text = next((cell for cell in row.cells if _TOTAL.fullmatch(fold(cell))), row.filled[0])
        column = row.cells.index(text)
        repeats = (other.cells[column : column + 1] == [text] for other in rows[index + 1 :])
        if not is_word(text) or any(repeats):
            return rows[:index]
        if row.fits(width):
            alone = len(row.filled) == 1 < width and (" " in text or not one_word_is_data)
        else:
            set_apart = row.line - 1 in empty or re.match(r"\*|[^:]+:( |$)", text) is not None
            alone = len(row.filled) == 1 or set_apart and sum(map(is_number, row.cells)) < 2
        summary = "" in row.cells[:width] or column == 0 and not options.model_width
        total = _TOTAL.fullmatch(fold(text)) or summary and _SUMMARY.fullmatch(fold(text))
        if not (alone or row.line > rows[-1].line and total and sum(map(is_word, row.cells)) == 1):
            return rows[:index]
    return rows[:-1][:30]


def check_lengths(rows: list[Row], width: int, separator: str, options: Options) -> None:
    wrong, spare = [row for row in rows if row.size != width and not row.fits(width)], 0
    usual, count = Counter([row.size for row in rows]).most_common(1)[0]
    if not wrong and len(rows) / 2 < count < len(rows):
        # Where rows end in a separator, it can hide a cell too few or too many.
        width = max(row.reach for row in rows if row.size == usual)
        wrong = [row for row in rows if (row.size - usual) * (row.reach - width) > 0]
        spare = usual - width
    if lines := [row.line for row in wrong]:
        raise ValueError(
            f"line {lines[0]} has {counted(wrong[0].size - spare, 'cell')}, but the table has "
            f"{counted(width, 'column')}. Correct {on_lines(lines)} (a value that holds a separator needs "
            f"quotes), or {options.adding('skip_lines', *lines[:20])}."
            + (separator and f" If {separator!r} is not what separates the cells, set separator=.")
        )
