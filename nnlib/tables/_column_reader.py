"""Turning a column of text into measurements or categories.

A column is a pandas Series whose name is the column's and whose index holds line numbers.
"""

import re
from collections import Counter

import numpy as np
import pandas as pd

from nnlib.tables._cells import CLOCK, CURRENCY, FEW, Number, is_date, is_gap, parse_number, tidy
from nnlib.tables._columns import Column, loose
from nnlib.tables._options import Options
from nnlib.tables._rows import Cells
from nnlib.tables._wording import counted, listed, on_lines, quoted

GENOTYPE = re.compile(r"(([a-z])\2)+")  # once AA, Aa or aaBb is in lower case
_INFINITY = re.compile(r"[-+−]?(inf|infinity|∞)", re.IGNORECASE)


class ColumnReader:
    """Reads the columns of one file, which share a way of writing numbers and gaps."""

    def __init__(self, cells: Cells, separator: str, options: Options) -> None:
        self.cells, self.options, self.note = cells, options, options.notes.append
        self.gaps = {"", *(gap.strip() for gap in options.gaps or [])}
        self.written: dict[str, dict[str, str]] = {}  # the decimal mark and unit of each column of numbers
        marks = Counter(x.mark for x in map(parse_number, set().union(*cells.sample.values())) if x)
        self.marks = "".join(mark for mark in ".," if marks[mark])
        # Semicolons separate cells mainly where the comma is taken, as the decimal mark.
        self.likely_comma = marks[","] > marks["."] or separator == ";" and not marks["."]

        # pandas parses the usual column, which holds nothing but gaps and numbers such as 5.1 or 5,1.
        commas = self.likely_comma and any("," in "".join(sample) for sample in cells.sample.values())
        self.mark, gaps = (
            options.decimal or ("," if commas else "."),
            {*self.gaps, "?", "NA", "N/A", "NaN", "nan"},
        )
        plain = re.compile(rf"[-+]?\d*[{self.mark}]?\d+([eE][-+]?\d+)?").fullmatch
        text = [name for name, sample in cells.sample.items() if not all(map(plain, set(sample) - gaps))]
        self.plain = cells.parse(text, sorted(set(cells.names) - set(text)), self.mark, gaps)

    def feature(self, name: str, trained: dict[str, str]) -> pd.Series:
        """Measurements or categories. New rows must hold measurements here, written as `trained` says."""
        if (values := self._plain(name, trained)) is None:
            numbers, words = self.parse(column := self.cells[name])
            if words:
                return self._with_words(column, numbers, words)
            values = self.convert(column, numbers, trained)
        long = values[values.abs() >= 2**53]
        if not self.options.like and len(long) and self.cells[name][long.index].nunique() > long.nunique():
            self.note(f"{name!r} has too many digits to tell its numbers apart, so they are categories.")
            return self.categories(self.cells[name])
        if code := next((cell for cell in self.cells.sample[name] if re.fullmatch(r"0\d{2,14}", cell)), None):
            self._note_code(name, code, int(code))
        return values

    def _with_words(self, column: pd.Series, numbers: dict[str, Number], words: list[str]) -> pd.Series:
        """Categories, unless the words are slips among measurements."""
        wordy, numeric = column.isin(words).sum(), column.isin(numbers).sum()
        distinct = len(numbers) + len(set(map(loose, words)))
        # 2, 4 and "more" are grades at a glance. Other numbers must repeat, and fractions need the words to.
        if wordy + numeric >= 2 * distinct:
            grades = wordy > 1 or all(re.fullmatch(r"\d\d?", cell) for cell in numbers)
        else:
            grades = distinct <= 5 and all(re.fullmatch(r"\d", cell) for cell in numbers)
        # Among ticket numbers and the like, many cells are words, and each of them is a different one.
        codes = len(words) > FEW and wordy > numeric / 10
        with_units = distinct > FEW and all(map(parse_number, words)) and any(" " in word for word in words)
        slips = with_units or not codes and (numeric >= wordy or len(numbers) > max(FEW, len(words)))
        few_grades = grades and distinct <= FEW and not any(map(_INFINITY.fullmatch, words))
        if self.options.like or slips and not few_grades:
            raise self._stray(column, words)
        if numbers:
            self.note(
                f"{column.name!r} mixes numbers with {listed(words, 3)}, so its {distinct} values are "
                f"categories. If those words mark gaps, {self.options.adding('gaps', *words[:3])}."
            )
        return self.categories(column)

    def categories(self, column: pd.Series, known: tuple[str, ...] | None = None) -> pd.Series:
        """Words, with NaN for a gap. Given `known` categories, those are never gaps and nothing is merged."""
        (codes, distinct), name = pd.factorize(column.to_numpy()), column.name
        counts = Counter(dict(zip(distinct, np.bincount(codes).tolist())))
        usual = [cell for cell in counts if self.options.gaps is None and cell and is_gap(cell)]
        if usual := [cell for cell in usual if cell not in (known or ())]:
            rows = counted(sum(counts[cell] for cell in usual), "row")
            self.note(f"Read {listed(usual)} in {name!r} as a gap ({rows}). If it is a value, pass gaps=[].")
        merging = self.options.merge_spellings if known is None else False

        def key(cell: str) -> str:
            genotype = merging is None and GENOTYPE.fullmatch(loose(cell))
            return tidy(cell) if merging is False or genotype else loose(cell)

        cells = [cell for cell, _ in counts.most_common() if cell not in self.gaps and cell not in usual]
        commonest = {key(cell): tidy(cell) for cell in reversed(cells)}
        chosen = {cell: commonest[key(cell)] for cell in cells}
        if merged := {cell: into for cell, into in chosen.items() if tidy(cell) != into}:
            self.note_merged(name, f"{listed(merged)} into {listed(dict.fromkeys(merged.values()))}")
        values = np.array([chosen.get(cell, np.nan) for cell in distinct], dtype=object)[codes]
        return pd.Series(values, column.index, name=name)

    def known(self, column: pd.Series, trained: Column) -> pd.Series:
        """Categories of new rows, each spelled as in training if it has a match there."""
        if trained.rule == 1:
            return self.categories(column)
        values = self.categories(column, trained.categories)
        words = list(values.dropna().unique())
        if respelled := {word: x for word, x in zip(words, trained.match(words)) if x and x != word}:
            self.note(f"In {column.name!r}, took {listed(respelled)} for {listed(respelled.values())}.")
        return values.map(lambda word: respelled.get(word, word)).astype(values.dtype)

    def _plain(self, name: str, trained: dict[str, str]) -> pd.Series | None:
        """What pandas made of a column, if the first rows bear out the decimal mark that it was given."""
        numbers = {
            x: number for x in self.cells.sample[name] if x not in self.gaps and (number := parse_number(x))
        }
        if name not in self.plain or not numbers:
            return None
        values, before = self.plain[name].astype(float).reindex(self.cells.lines), len(self.options.notes)
        agrees = self._decimal(name, numbers, trained) == self.mark
        shown = self.mark in "".join(numbers) or not (values % 1).any()
        if self.plain[name].dtype != float or agrees and shown and not np.isinf(values).any():
            return values
        del self.options.notes[before:]
        return None

    def parse(self, column: pd.Series) -> tuple[dict[str, Number], list[str]]:
        """The distinct cells that are numbers, and those that are neither numbers nor gaps."""
        cells = {x: parse_number(x) for x in column.unique() if x not in self.gaps and not is_gap(x)}
        units = Counter(number.unit for number in cells.values() if number)
        # 5% beside 0.05, or 3 kg beside 300 g, cannot be compared. $5 beside 6 can.
        unit = "" if "" in units else max(units, key=units.__getitem__, default="")
        allowed = {unit}
        if len(units) == 2 and "" in units and CURRENCY.fullmatch(max(units)):
            allowed = set(units)
        elif unit.isalpha() and (None in cells.values() or len(units) > 1):
            allowed = set()  # 1st, 2nd and 3rd are words
        numbers = {cell: number for cell, number in cells.items() if number and number.unit in allowed}
        return numbers, [cell for cell in cells if cell not in numbers]

    def _decimal(self, name: str, numbers: dict[str, Number], trained: dict[str, str]) -> str:
        """The decimal mark for such numbers as 1,200: by their column, or the model's, or by the file."""
        marks = Counter(number.mark for number in numbers.values())
        if mixed := marks[","] and marks["."]:
            self.note(f"{name!r} has both decimal points and decimal commas; both were read as such.")
        # Semicolons alone do not turn 5.125 and 4.750 into thousands; a 950 among them does.
        hundreds = not marks["."] and any(re.fullmatch(r"\d{3}", cell) for cell in numbers)
        comma = self.likely_comma and ("," in self.marks or hundreds or any("," in cell for cell in numbers))
        decimal, model = "," if comma else ".", self.options.trained
        if marks[","] or marks["."]:
            decimal = "," if marks[","] > marks["."] else "."
        elif self.marks in model.get("marks", ".,"):  # the file shows no mark that the training file lacked
            decimal = trained.get("decimal") or model.get("decimal") or decimal
        in_doubt = decimal == "," or hundreds or self.likely_comma or "," in self.marks
        doubtful = [x for x, number in numbers.items() if number.mark == "?" and (in_doubt or "," in x)]
        if doubtful and not self.options.decimal and (mixed or marks[decimal] < min(marks["?"], 3)):
            number, other = numbers[doubtful[0]], "." if decimal == "," else ","
            self.note(
                f"In {name!r}, read {doubtful[0]!r} as {number.value(decimal):.15g}, and the rest likewise. "
                f"If it means {number.value(other):g}, pass decimal={other!r}."
            )
        unit = max((number.unit for number in numbers.values()), default="")
        self.written[name] = {"decimal": self.options.decimal or decimal, "unit": unit}
        return self.options.decimal or decimal

    def convert(self, column: pd.Series, numbers: dict[str, Number], trained: dict[str, str]) -> pd.Series:
        decimal = self._decimal(column.name, numbers, trained)
        values = {cell: number.value(decimal) for cell, number in numbers.items()}
        if endless := [cell for cell, value in values.items() if abs(value) == np.inf]:
            raise self._stray(column, endless)
        if cell := next((cell for cell, number in numbers.items() if number.unit or cell[-1] in ")-"), None):
            self._note_code(column.name, cell, values[cell], " (seconds)" * (numbers[cell].unit == CLOCK))
        return column.map(values).astype(float)

    def _note_code(self, name: str, cell: str, value: float, unit: str = "") -> None:
        read = f"In {name!r}, read {cell!r} as the number {value:.15g}{unit}."
        advice = f"If the values are codes, {self.options.adding('categorical', name)}."
        self.note(read if self.options.like else f"{read} {advice}")

    def note_merged(self, name: str, what: str) -> None:
        self.note(f"In {name!r}, merged {what}. To keep them apart, pass merge_spellings=False.")

    def _stray(self, column: pd.Series, words: list[str]) -> ValueError:
        lines, options = column.index[column.isin(words)].tolist(), self.options
        line, word = lines[0], column[lines[0]]
        problem = "is not a finite number"
        if is_date(word):
            problem = "is a date or a time (a spreadsheet may have made it out of a number)"
        elif (number := parse_number(word)) and np.isfinite(number.value(".")):
            problem = "has a unit that other rows do not share"
        cure = f"To do without the column, {options.adding('ignore', column.name)}."
        if options.model_width:
            cure = "Check, too, that the columns are those that the model was trained on."
        if line == column.index[0]:
            cure += f" If the line is not data, {options.adding('skip_lines', line)}."
        return ValueError(
            f"line {line}: {quoted(word)} {problem}, but {column.name!r} is a column of measurements"
            + (f" (see {on_lines(lines)})" if len(lines) > 1 else "")
            + f". Correct it or, if it marks a gap, {options.adding('gaps', *words[:FEW])}. {cure}"
        )
