"""Turning a column of text into classes. Where a guess could change them, the caller must choose."""

import re

import numpy as np
import pandas as pd

from nnlib.tables._cells import FEW, Number, is_gap, is_word, tidy
from nnlib.tables._column_reader import GENOTYPE, ColumnReader
from nnlib.tables._columns import Column, loose
from nnlib.tables._options import Options
from nnlib.tables._wording import counted, listed, on_lines, quoted

_ANSWERS = {"yes", "no", "1", "0", "male"}  # in capitals, these are still no codes


def read_labels(reader: ColumnReader, column: pd.Series, trusted: bool) -> pd.Series:
    """The classes of the rows that have one. Unless `trusted`, refuses a column that holds no classes."""
    name, options = column.name, reader.options
    if options.blank_label is not None:
        column = column.mask(column == "", str(options.blank_label))
    classes = tuple(getattr(options.like, "classes_", ()))
    as_text = bool(classes) and isinstance(classes[0], str)
    if not classes:
        _refuse_to_guess(column, options)
    labels = reader.known(column, Column(name, "category", classes)) if as_text else reader.categories(column)
    if (labels := labels.dropna()).empty:
        raise ValueError(f"the label column {name!r} has no values. Choose another, or leave out label=.")
    if classes and isinstance(classes[0], np.bool_):
        labels = labels.map(loose)  # TRUE and FALSE become 1 and 0, which equal the model's classes
    if (distinct := labels.nunique()) == 1 and (column == "").any():
        other = "no" if loose(labels.iloc[0]) != "no" else "yes"
        reader.note(
            f"Every label in {name!r} is {quoted(labels.iloc[0])} or blank. If the blanks are the other "
            f"class, give it a name; for example, pass blank_label={other!r}."
        )
    numbers, words = reader.parse(labels)
    bare = all(not number.unit and cell[-1] not in ")-" for cell, number in numbers.items())
    if bare and len(numbers) == distinct and not as_text:
        values = reader.convert(labels, numbers, {})
        twins = labels[labels.groupby(values).transform("nunique") > 1].unique()
        whole = ((values % 1 == 0) & (values.abs() < 2**53)).all()
        if whole and (options.merge_spellings is not False or not len(twins)):
            labels = values.astype(np.int64)
            if len(twins):
                reader.note_merged(name, f"{listed(twins)} where they are the same number")
    if not trusted:
        _check_classes(reader, labels, numbers, words)
    return labels


def _check_classes(
    reader: ColumnReader, labels: pd.Series, numbers: dict[str, Number], words: list[str]
) -> None:
    name, counts, whole = labels.name, labels.value_counts(), labels.dtype == np.int64
    fractions = not whole and any(each.value(".") % 1 or each.value(",") % 1 for each in numbers.values())
    scattered = len(counts) > max(FEW, len(labels) / 2) or whole and len(counts) == len(labels) > 5
    numbered = whole and labels.min() in (0, 1) and labels.max() <= len(counts) and counts.min() > 1
    if scattered or len(numbers) > len(words) and (fractions or len(counts) > 2 * FEW and not numbered):
        raise ValueError(
            f"the label column {name!r} looks like {'a measurement' if numbers else 'names or free text'}"
            f", not classes: it has {counted(len(counts), 'different value')}, such as "
            f"{listed(labels.unique()[:3])}. Choose a column of classes, or group the values "
            f"into bands. If each is a class, {reader.options.adding('categorical', name)}."
        )
    lone = labels[labels.isin(counts.index[counts == 1])]
    if whole and len(counts) > FEW and not numbered:
        reader.note(f"Took the {len(counts)} whole numbers in {name!r} as classes, not as a measurement.")
    elif numbers and words:
        advice = f"If those words mark gaps, {reader.options.adding('gaps', *words[:3])}."
        reader.note(f"The labels mix numbers with {listed(words, 3)}, and each is a class. {advice}")
    elif len(labels) > FEW and 0 < len(lone) <= 3:
        advice = f"If that is not data, {reader.options.adding('skip_lines', *lone.index.tolist())}."
        reader.note(f"No other row has the class of {on_lines(lone.index)}, {listed(lone)}. {advice}")


def _refuse_to_guess(column: pd.Series, options: Options) -> None:
    """One Male among many male is a slip, and a few NA among words are gaps. More could be classes."""
    counts = column.value_counts().groupby(lambda cell: tidy(cell).removesuffix(".")).sum()
    words = counts[[is_word(cell) and cell not in (options.gaps or []) for cell in counts.index]]
    for key, alike in words[words.index.str.casefold().duplicated(keep=False)].groupby(str.casefold):
        stray = alike.nlargest(2).min() <= max(1, alike.max() / 10) and not GENOTYPE.fullmatch(key)
        if options.merge_spellings is None and not stray:
            raise ValueError(
                f"the labels {listed(alike.index)} in {column.name!r} differ only in letter case. If each is "
                "a class, pass merge_spellings=False. If they are one class, pass merge_spellings=True."
            )
    gaps = [cell for cell in counts.index if cell and is_gap(cell)]
    among_codes = any(
        re.fullmatch(r"[A-Z]{2,5}", cell) and loose(cell) not in _ANSWERS for cell in words.index
    )
    for cell in gaps if options.gaps is None and len(words) else []:
        if cell[0].isalpha() and (cell == "NA" and among_codes or counts[cell] > max(1, len(column) / 10)):
            raise ValueError(
                f"the label {cell!r} in {column.name!r} ({counted(counts[cell], 'row')}) may be a class or "
                f"a gap. If it is a class, pass gaps={[x for x in ['?', *gaps] if x != cell]}. "
                f"To leave those rows out, pass gaps={list(dict.fromkeys(['?', *gaps]))}."
            )
