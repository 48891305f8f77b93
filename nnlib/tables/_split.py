"""Cutting lines of text into cells, and finding the separator to cut them at."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, pairwise, zip_longest

from nnlib.tables._cells import is_number
from nnlib.tables._options import Options
from nnlib.tables._rows import JOIN, SAMPLE, Row, common_width
from nnlib.tables._wording import on_lines

SEPARATORS = ["\t", ";", ",", "|", "  ", " "]
_QUOTED = r'"(?:\\"|""|[^"])*+"'  # R writes a quote inside quotes as \"
_BETWEEN_SPACES = {
    " ": re.compile(rf"{_QUOTED}|[^ \t]+"),
    "  ": re.compile(rf'{_QUOTED}|[^ \t]+(?: [^ \t"][^ \t]*)*'),
}
_PADDING = re.compile(f" (?:(?<![^{JOIN}] )|(?![^{JOIN}]))")  # a space at either end of a cell
_WITH_UNIT = re.compile(r"[-\d.,]+ [^\d\s,;|]+")
_IN_SINGLE_QUOTES = re.compile(r"(^|[,;\t|]) ?'[^'\n]*'($|[,;\t|])", re.MULTILINE)


def split_lines(lines: list[str], options: Options) -> tuple[list[Row], str]:
    if not any(line.strip(",;| \t") for line in lines):
        return [], ""
    separator = options.separator
    if hint := re.fullmatch(r'"?sep=(.)"?[,;]*', lines[0], re.IGNORECASE):  # Excel's own convention
        lines[0], separator = "", separator or hint[1]
    for number in options.skip_lines:
        lines[number - 1 : number] = [""]
    lines.append("")  # so that a quote which is left open on the last line runs on, and is noticed
    guess = _guess_separator if options.text_column is None else _separator_among_texts
    separator = separator or guess(lines, options)

    rows = list(_cut(lines, separator, options))
    if separator in _BETWEEN_SPACES:
        _cut_by_place(rows, lines, options)
    elif len(rows) < len(lines):
        joined = [row.line for row, after in pairwise(rows) if after.line > row.line + 1]
        options.notes.append(f"A cell in quotes runs on from {on_lines(joined)}, and was read as one cell.")
    if separator == "\t" and options.separator is None:
        _close_doubled_tabs(rows, options)
    return rows, separator


def _unquote(cell: str) -> str:
    return (re.sub(r'["\\]"', '"', cell[1:-1]) if re.fullmatch(r'".*"', cell) else cell).strip()


def _cut(lines: list[str], separator: str, options: Options) -> Iterator[Row]:
    start = "\n".join(lines[:SAMPLE])
    single = options.text_column is None and '"' not in start and _IN_SINGLE_QUOTES.search(start)
    quote = "'" if single else '"'
    if spaced := _BETWEEN_SPACES.get(separator):
        yield from (Row.of(at, map(_unquote, spaced.findall(line))) for at, line in enumerate(lines, 1))
        return
    if not any(quote in line for line in lines):  # then this is the same, and quicker
        for at, line in enumerate(lines, 1):
            text = line.replace(separator, JOIN)
            if not text.isascii() or "\t" in text or " " in text and _PADDING.search(text):
                text = JOIN.join(map(str.strip, text.split(JOIN)))
            yield Row(at, text, text.count(JOIN) + 1)
        return
    # The csv module, unlike pandas, tells which line a row is on and how many cells it really has.
    ended = (line + "\n" for line in lines)
    reader = csv.reader(ended, delimiter=separator, quotechar=quote, skipinitialspace=True)
    done = 0
    try:
        for cells in reader:
            if reader.line_num > done + 1:
                next(csv.reader(lines[done : reader.line_num], reader.dialect, strict=True))
            yield Row.of(done + 1, map(str.strip, cells))
            done = reader.line_num
    except csv.Error:
        raise ValueError(
            f"line {done + 1} opens a quote ({quote}) that is never closed, or has a cell of over "
            f"{csv.field_size_limit():,} characters. Correct it, or {options.adding('skip_lines', done + 1)}."
        ) from None


def _guess_separator(lines: list[str], options: Options) -> str:
    """The best of the usual separators. A file of one column gets a tab, which cuts nothing."""
    sample = [line for line in lines[: 5 * SAMPLE] if line.strip() and not line.startswith("# ")][:SAMPLE]
    one_will_do = options.label is None and options.model_width < 2
    under_one_name = len(sample) > 1 and not re.search(r"[,;|]", sample[0])
    numbers = all(re.fullmatch(r"-?[\d,]+", line) and is_number(line) for line in sample[under_one_name:])
    if one_will_do and numbers and (under_one_name or options.decimal == ","):
        if "," in "".join(sample):
            options.notes.append("Read one column. If the commas separate cells, pass separator=','.")
        return "\t"
    if options.model_width == 1 and all(_WITH_UNIT.fullmatch(line) for line in sample[under_one_name:]):
        return "\t"  # 1200 g is one cell
    if not one_will_do and all(re.fullmatch(r'"(?:[^"]|"")*"', line) for line in sample):
        # A spreadsheet that opened the file with the wrong separator saves each line as one cell.
        lines[:], sample = map(_unquote, lines), [_unquote(line) for line in sample]
    return max(SEPARATORS, key=lambda separator: _score(sample, separator, options))


def _separator_among_texts(lines: list[str], options: Options) -> str:
    """Texts are full of spaces and commas, so go by the header, or else by rows of one length.

    A file of one column gets JOIN, which no file holds.
    """
    cut: dict[str, list[Row]] = {separator: [] for separator in [JOIN, *SEPARATORS[:4]]}
    for separator, rows in cut.items():
        with suppress(ValueError):  # the sample may end inside quotes
            rows.extend(row for row in _cut(lines[: 5 * SAMPLE], separator, options) if row.reach)
    if named := {separator: row for separator in cut if (row := options.naming_row(cut[separator]))}:
        return max(named, key=lambda x: (options.names_in(named[x].filled), -named[x].line))
    if options.header is False and options.label is None and isinstance(options.text_column, str):
        return JOIN
    widths = {x: common_width(rows) for x, rows in cut.items()}
    even = {x: sum(row.size == widths[x] > 1 for row in rows) / (len(rows) or 1) for x, rows in cut.items()}
    best = max(even, key=even.__getitem__)
    return best if even[best] > 0.9 or options.label is not None else JOIN


def _score(lines: list[str], separator: str, options: Options) -> float:
    """A right separator gives rows of one length, and leaves no other separator inside the cells."""
    rows: list[Row] = []
    with suppress(ValueError):  # the sample may end inside quotes
        rows.extend(_cut(lines, separator, options))
    if separator == "\t":
        rows = [Row.of(row.line, row.filled) if row.size != rows[-1].size else row for row in rows]
    width, score, spaces = common_width(rows), 0.0, separator in _BETWEEN_SPACES
    for row in rows:
        uncut = [bool(re.search(r"[,;\t|]|\d +[-\d]|  ", x)) and not is_number(x) for x in row.cells[:20]]
        if min(width, len(uncut)) > 1 and not (spaces and any(uncut)):
            score += (1 if row.fits(width) else 0.3) * (1.1 - sum(uncut) / len(uncut))
    # Spaces also turn up in titles and inside values, so they need a clear lead.
    return score * 0.8 if spaces else score


def _close_doubled_tabs(rows: list[Row], options: Options) -> None:
    """Two tabs in a row are a gap, unless the rows agree better in length without it."""
    sample = [row for row in rows[: 5 * SAMPLE] if len(row.filled) > 1]
    votes = Counter(width for row in sample for width in {row.size, len(row.filled)})
    width = max(sorted(x for x in votes if x >= options.model_width), key=votes.__getitem__, default=0)
    doubled = []
    for row in [row for row in rows if row.size > width]:
        all_doubled = row.size == 2 * width - 1 > 1 and not any(row.cells[1::2])
        if all_doubled or row.reach > width == len(row.filled):
            row.set(row.cells[::2] if all_doubled else row.filled)
            doubled.append(row.line)
    if doubled:
        advice = "If they mark gaps, pass separator='\\t'."
        options.notes.append(f"Read doubled tabs as one on {on_lines(doubled)}. {advice}")


def _cut_by_place(rows: list[Row], lines: list[str], options: Options) -> None:
    """Where aligned rows differ in length, cut them at the blanks that run down every line.

    pandas.read_fwf does the same, but makes two columns of "New York" above "Oslo".
    """
    runs = [list(run) for is_table, run in groupby(rows, lambda row: row.size > 1) if is_table]
    rows = max(runs, key=len, default=[])
    texts = [lines[row.line - 1] for row in rows]
    # Above row numbers there is no name, which a name of two words would make up for.
    even = len({row.size for row in rows}) < 2
    if not any("  " in text for text in texts) or even and not (texts[0][:2] == "  " and texts[-1][0] != " "):
        return
    used = "".join(" " if set(down) == {" "} else "x" for down in zip_longest(*texts, fillvalue=" "))
    flush_left, cuts = all(text[0] != " " for text in texts), [0]
    for left, right in pairwise(match.span() for match in re.finditer("x+", used)):
        name, *values = (text[slice(*(right if flush_left else left))].strip() for text in texts)
        # A stretch with no name or no values, one blank away from the next, is half of a column.
        if right[0] > left[1] + 1 or any(values) and (name or left[0] == 0 and not flush_left):
            cuts.append(right[0])
    placed = [[_unquote(text[a:b].strip()) for a, b in pairwise([*cuts, len(used)])] for text in texts]
    if len(cuts) > 1 and not any(re.search(r"\d +[-.\d]|  ", cell) for cells in placed for cell in cells):
        for row, cells in zip(rows, placed):
            row.set(cells)
        if gaps := [row.line for row in rows[1:] if not all(row.cells)]:
            options.notes.append(f"Read blank space under a column as a gap on {on_lines(gaps)}.")
