"""Turning a column of text into measurements, categories or labels.

A column is a pandas Series whose name is the column's and whose index holds line numbers.
"""

import io
import re
from collections import Counter
from contextlib import suppress

import numpy as np
import pandas as pd

from nnlib.tables._cells import CURRENCY, FEW, TWO_WAYS, Number, is_date, is_gap, parse_number, tidy
from nnlib.tables._columns import Column, loose
from nnlib.tables._options import Options
from nnlib.tables._rows import JOIN, Cells
from nnlib.tables._wording import counted, listed, on_lines, quoted

# pandas is to make a float of each line, and to give no character a meaning of its own.
_ONE_COLUMN: dict = dict(sep="\1", quotechar="\2", dtype=float, keep_default_na=False, skip_blank_lines=False)
# A cell whose point or comma can only be a decimal mark.
_TELLING = re.compile(rf"^(?![-+]?{TWO_WAYS.pattern}$)(.*[.,].*)$", re.MULTILINE)
_INFINITY = re.compile(r"[-+−]?(inf|infinity|∞)", re.IGNORECASE)


class ColumnReader:
    """Reads the columns of one file, which share a way of writing numbers and gaps."""

    def __init__(self, cells: Cells, options: Options) -> None:
        self.cells, self.options, self.note = cells, options, options.notes.append
        self.gaps = {"", *(gap.strip() for gap in options.gaps or [])}
        marks = Counter(x.mark for x in map(parse_number, set().union(*cells.sample.values())) if x)
        # Semicolons separate cells mainly where the comma is taken, as the decimal mark.
        self.likely_comma = marks[","] > marks["."] or options.cut_at == ";" and not marks["."]
        self.has_commas = marks[","] > 0

    def feature(self, name: str) -> pd.Series:
        """Measurements or categories, whichever the column holds. New rows must hold measurements here."""
        if (values := self._plain(name)) is None:
            numbers, words = self._parse(column := self.cells[name])
            if words:
                return self._with_words(column, numbers, words)
            values = self._convert(column, numbers)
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
        key = loose if self.options.merge_spellings and known is None else tidy
        cells = [cell for cell, _ in counts.most_common() if cell not in self.gaps and cell not in usual]
        commonest = {key(cell): tidy(cell) for cell in reversed(cells)}
        chosen = {cell: commonest[key(cell)] for cell in cells}
        if merged := {cell: into for cell, into in chosen.items() if tidy(cell) != into}:
            self._note_merged(name, f"{listed(merged)} into {listed(dict.fromkeys(merged.values()))}")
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

    def labels(self, column: pd.Series, trusted: bool) -> pd.Series:
        """The classes of the rows that have one. Unless `trusted`, refuses a column that holds no classes."""
        name, options = column.name, self.options
        if options.blank_label is not None:
            column = column.mask(column == "", str(options.blank_label))
        classes = tuple(getattr(options.like, "classes_", ()))
        as_text = bool(classes) and isinstance(classes[0], str)
        labels = self.known(column, Column(name, "category", classes)) if as_text else self.categories(column)
        if (labels := labels.dropna()).empty:
            raise ValueError(f"the label column {name!r} has no values. Choose another, or leave out label=.")
        if classes and isinstance(classes[0], np.bool_):
            labels = labels.map(loose)  # TRUE and FALSE become 1 and 0, which equal the model's classes
        if labels.nunique() == 1 and (column == "").any():
            other = "no" if loose(labels.iloc[0]) != "no" else "yes"
            self.note(
                f"Every label in {name!r} is {quoted(labels.iloc[0])} or blank. If the blanks are the other "
                f"class, give it a name; for example, pass blank_label={other!r}."
            )
        numbers, words = self._parse(labels)
        bare = all(not number.unit and cell[-1] not in ")-" for cell, number in numbers.items())
        if bare and len(numbers) == labels.nunique() and not as_text:
            values = self._convert(labels, numbers)
            twins = labels[labels.groupby(values).transform("nunique") > 1].unique()
            whole = ((values % 1 == 0) & (values.abs() < 2**53)).all()
            if whole and (options.merge_spellings or not len(twins)):
                labels = values.astype(np.int64)
                if len(twins):
                    self._note_merged(name, f"{listed(twins)} where they are the same number")
        if not trusted:
            self._check_classes(labels, numbers, words)
        return labels

    def _check_classes(self, labels: pd.Series, numbers: dict[str, Number], words: list[str]) -> None:
        name, counts, whole = labels.name, labels.value_counts(), labels.dtype == np.int64
        fractions = not whole and any(each.value(".") % 1 or each.value(",") % 1 for each in numbers.values())
        scattered = len(counts) > max(FEW, len(labels) / 2) or whole and len(counts) == len(labels) > 5
        numbered = whole and labels.min() in (0, 1) and labels.max() <= len(counts) and counts.min() > 1
        if scattered or len(numbers) > len(words) and (fractions or len(counts) > 2 * FEW and not numbered):
            raise ValueError(
                f"the label column {name!r} looks like {'a measurement' if numbers else 'names or free text'}"
                f", not classes: it has {counted(len(counts), 'different value')}, such as "
                f"{listed(labels.unique()[:3])}. Choose a column of classes, or group the values "
                f"into bands. If each is a class, {self.options.adding('categorical', name)}."
            )
        lone = labels[labels.isin(counts.index[counts == 1])]
        if whole and len(counts) > FEW and not numbered:
            self.note(f"Took the {len(counts)} whole numbers in {name!r} as classes, not as a measurement.")
        elif numbers and words:
            advice = f"If those words mark gaps, {self.options.adding('gaps', *words[:3])}."
            self.note(f"The labels mix numbers with {listed(words, 3)}, and each is a class. {advice}")
        elif len(labels) > FEW and 0 < len(lone) <= 3:
            advice = f"If that is not data, {self.options.adding('skip_lines', *lone.index.tolist())}."
            self.note(f"No other row has the class of {on_lines(lone.index)}, {listed(lone)}. {advice}")

    def _plain(self, name: str) -> pd.Series | None:
        """The quick way, for the usual column that holds nothing but gaps and numbers such as 5.1 or 5,1."""
        text, gaps = self.cells.texts[name].replace(JOIN, "\n"), [*self.gaps, "?", "NA", "N/A", "NaN", "nan"]
        mark = "," if "," in text else "."
        telling = _TELLING.search(text) if mark in text else None
        sample = [*self.cells.sample[name], *(telling.groups() if telling else ())]
        numbers = {cell: number for cell in sample if cell not in gaps and (number := parse_number(cell))}
        with suppress(ValueError):
            found = pd.read_csv(io.StringIO(f"x\n{text}\n"), decimal=mark, na_values=gaps, **_ONE_COLUMN)
            values = pd.Series(found["x"].to_numpy(), self.cells.all_lines, name=name)
            agrees = mark not in text or mark in "".join(numbers) and self._decimal(name, numbers) == mark
            if numbers and agrees and not np.isinf(values).any():
                return values.reindex(self.cells.lines)
        return None

    def _parse(self, column: pd.Series) -> tuple[dict[str, Number], list[str]]:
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

    def _decimal(self, name: str, numbers: dict[str, Number]) -> str:
        """The decimal mark for such numbers as 1,200: by their column, or the model's, or by the file."""
        marks = Counter(number.mark for number in numbers.values())
        if mixed := marks[","] and marks["."]:
            self.note(f"{name!r} has both decimal points and decimal commas; both were read as such.")
        if self.options.decimal:
            return self.options.decimal
        # Semicolons alone do not turn 5.125 and 4.750 into thousands; a 950 among them does.
        hundreds = not marks["."] and any(re.fullmatch(r"\d{3}", cell) for cell in numbers)
        comma = self.likely_comma and (self.has_commas or hundreds or any("," in cell for cell in numbers))
        decimal = self.options.trained.get("decimal") or ("," if comma else ".")
        if marks[","] or marks["."]:
            decimal = "," if marks[","] > marks["."] else "."
        in_doubt = decimal == "," or hundreds or self.likely_comma or self.has_commas
        doubtful = [x for x, number in numbers.items() if number.mark == "?" and (in_doubt or "," in x)]
        if doubtful and (mixed or marks[decimal] < min(marks["?"], 3)):
            number, other = numbers[doubtful[0]], "." if decimal == "," else ","
            self.note(
                f"In {name!r}, read {doubtful[0]!r} as {number.value(decimal):.15g}, and the rest likewise. "
                f"If it means {number.value(other):g}, pass decimal={other!r}."
            )
        return decimal

    def _convert(self, column: pd.Series, numbers: dict[str, Number]) -> pd.Series:
        decimal = self._decimal(column.name, numbers)
        values = {cell: number.value(decimal) for cell, number in numbers.items()}
        if endless := [cell for cell, value in values.items() if abs(value) == np.inf]:
            raise self._stray(column, endless)
        if cell := next((cell for cell, number in numbers.items() if number.unit or cell[-1] in ")-"), None):
            self._note_code(column.name, cell, values[cell])
        return column.map(values).astype(float)

    def _note_code(self, name: str, cell: str, value: float) -> None:
        read = f"In {name!r}, read {cell!r} as the number {value:.15g}."
        advice = f"If the values are codes, {self.options.adding('categorical', name)}."
        self.note(read if self.options.like else f"{read} {advice}")

    def _note_merged(self, name: str, what: str) -> None:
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
