"""Deciding which row, if any, names the columns."""

from collections import Counter
from typing import NamedTuple

from nnlib.tables._cells import fold, is_gap, is_number, is_word
from nnlib.tables._options import Options
from nnlib.tables._rows import SAMPLE, Row


class Evidence(NamedTuple):
    """How a row's cells compare with the rest of their columns."""

    over_numbers: int  # words that stand over numbers
    over_words: int  # words that occur nowhere else, over words that repeat
    as_data: int  # numbers over numbers, and words that occur again

    @property
    def score(self) -> int:
        return self.over_numbers + self.over_words - self.as_data


def find_header(rows: list[Row], width: int, options: Options) -> Row | None:
    """The header, or None. Leaves a note wherever the first row could be taken the other way."""
    sample = [row for row in rows[:SAMPLE] if row.fits(width)]
    usual = sorted(len(row.filled) for row in sample)[len(sample) // 2]
    candidates = [row for row in sample[:30] if len(row.filled) > usual / 2 or row.line in options.keep_lines]
    first = candidates[0] if candidates else sample[0]
    header, sure = _guess(candidates, sample, width, options)
    if options.header:
        return header or first
    if header is None:
        options.notes.append(f"Found no header, so line {first.line} is data. If not, pass header=True.")
    elif not sure:
        options.notes.append(f"Took line {header.line} as the header. If it is data, pass header=False.")
    return header


def _guess(candidates: list[Row], sample: list[Row], width: int, options: Options) -> tuple[Row | None, bool]:
    """The likeliest header, and whether it is beyond doubt."""
    columns = [Counter(fold(x) for x in cells if not is_gap(x)) for cells in zip(*(r.cells for r in sample))]
    numbers = [sum(count for cell, count in column.items() if not is_word(cell)) for column in columns]
    folded = [[fold(cell) for cell in row.cells[:width]] for row in sample]

    def weigh(row: Row) -> Evidence:
        cells = [fold(cell) for cell in row.cells[:width]]
        # A header may be repeated further down, but not on every other line. With numbers, it is data again.
        copies = folded.count(cells)
        if copies > max(2, len(sample) / 5) or folded[:2] == [cells, cells] or any(map(is_number, cells)):
            copies = 1
        over_numbers, over_words, as_data = set(), set(), 0
        for cell, column, numeric in zip(cells, columns, numbers):
            others = column.total() - copies
            if is_gap(cell):
                as_data += bool(cell)
            elif not is_word(cell):
                as_data += numeric > 1 or not others
            elif column[cell] > copies:
                as_data += 1
            elif numeric and numeric >= others / 2:
                over_numbers.add(cell)
            elif len(column) - 1 < others:
                over_words.add(cell)
        return Evidence(len(over_numbers), len(over_words), as_data)

    above_data = []
    for row in candidates:
        evidence = weigh(row)
        matches = options.names_in(row.filled)
        as_class = options.label is not None and evidence.as_data == len(row.filled)
        is_data = as_class or row.line in options.keep_lines
        if matches and (matches > len(options.wanted) / 2 or evidence.score >= 0) and not is_data:
            return row, True
        if _counts_columns(row, sample, width):
            return row, False
        above_data.append((evidence, row))
        if row.line in options.keep_lines or evidence.score < 0 and len(row.filled) >= min(3, width):
            break

    if options.model_width:
        # A few new rows are thin evidence, but a row without a number cannot feed a model that needs some.
        needs_numbers = any(column.kind == "number" for column in options.model_columns)
        for _, row in reversed(above_data):
            if needs_numbers and len(row.filled) >= options.model_width and all(map(is_word, row.filled)):
                return row, False
        return None, False
    clear = [(each, row) for each, row in above_data if each.over_numbers and not each.as_data]
    if clear:
        evidence, best = max(reversed(clear), key=lambda pair: pair[0].score)
        # One word over numbers may be a slip in the first row of data.
        return next(row for _, row in clear if row.filled == best.filled), evidence.over_numbers > 1
    for each, row in above_data[:1]:
        if each.score > 0 or not each.as_data or each.score == 0 and each.over_numbers:
            return row, False
    return None, False


def _counts_columns(row: Row, sample: list[Row], width: int) -> bool:
    """Whether this is the header 0, 1, 2, ... that pandas writes for columns without names."""
    numbers = [cell for cell in row.filled if not is_word(cell)]
    if row is not sample[0] or len(sample) < 2 or len(numbers) < max(2, width - 2):
        return False
    unlike_data = len(numbers) > 4 or any("." in cell for cell in sample[1].cells)
    return unlike_data and numbers == [str(count) for count in range(len(numbers))]
