"""The caller's choices, checked at the door, and the notes that each step adds to."""

from collections.abc import Iterable
from numbers import Integral
from types import SimpleNamespace
from typing import Any

from nnlib._checks import flag
from nnlib.tables._cells import is_number
from nnlib.tables._column_names import name_key
from nnlib.tables._columns import Column
from nnlib.tables._rows import Row


class Options(SimpleNamespace):
    """The arguments of `read_table`, with a list wherever one value may stand for several."""

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments, notes=[])
        if self.like is not None and not hasattr(self.like, "columns_"):
            raise ValueError(
                "like= takes a fitted Classifier. Call .fit first, or give a search's .best_estimator_."
            )
        if self.like is not None and self.text_column is not None:
            raise ValueError("new texts are read by text_column= alone. Leave out like=.")
        self.trained: dict[str, Any] = getattr(self.like, "reading_", {})
        # The model has a column for each tick box, where the file has one for the whole question.
        ticks = {
            x: Column(name, "ticks") for name, boxes in self.trained.get("ticks", {}).items() for x in boxes
        }
        self.model_columns = list(
            dict.fromkeys(ticks.get(x.name, x) for x in getattr(self.like, "columns_", []))
        )
        self.model_width = len(self.model_columns)
        self.model_names = [x.name for x in self.model_columns if hasattr(self.like, "feature_names_in_")]
        for name in "ignore", "keep", "categorical", "skip_lines", "keep_lines":
            setattr(self, name, _as_list(getattr(self, name)))
        gaps = arguments["gaps"]
        self.gaps = self.trained.get("gaps") if gaps is None else [str(gap) for gap in _as_list(gaps)]
        if arguments["blank_label"] is None:
            self.blank_label = self.trained.get("blank_label")

        single = [value for value in (self.label, self.text_column, self.sheet) if value is not None]
        for value in [*single, *self.ignore, *self.keep, *self.categorical]:
            if isinstance(value, bool) or not isinstance(value, str | Integral):
                raise ValueError(f"{value!r} is not a name or a position. Give one such as 'species' or 0.")
        named = [self.label, self.text_column, *self.ignore, *self.keep, *self.categorical, *self.model_names]
        self.wanted = {name_key(name) for name in named if isinstance(name, str) and not is_number(name)}
        if arguments["merge_spellings"] is not None:
            self.merge_spellings = flag(arguments["merge_spellings"], "merge_spellings")
        if not all(isinstance(x, Integral) and int(x) > 0 for x in self.skip_lines + self.keep_lines):
            raise ValueError("skip_lines and keep_lines take line numbers, counted from 1, such as [1, 2].")
        # In pandas, header=0 means that there is a header, so 0 must not pass for False.
        if not isinstance(self.header, bool | None):
            raise ValueError("header must be True or False. To pass over lines above it, use skip_lines=.")
        if self.decimal not in (None, ".", ","):
            raise ValueError(f"decimal must be '.' or ',', not {self.decimal!r}.")
        one_character = isinstance(self.separator, str) and len(self.separator.strip('"\r\n')) == 1
        if not (self.separator in (None, "  ") or one_character):
            raise ValueError("separator must be one character, such as ';', '\\t' or ' ', or two spaces.")

    def names_in(self, cells: list[str]) -> int:
        """How many of the names that the caller or the model asks for are among these cells."""
        return len(self.wanted & set(map(name_key, cells)))

    def naming_row(self, rows: list[Row]) -> Row | None:
        """The first row near the top with the most of the names that the caller asks for, if any has one."""
        top = rows[:30] if self.header is not False else []
        best = max(top, key=lambda row: self.names_in(row.filled), default=None)
        return best if best and self.names_in(best.filled) else None

    def adding(self, argument: str, *values: Any) -> str:
        """Advice to paste, such as "pass keep=['Id']". It includes what the argument holds already."""
        given = getattr(self, argument)
        return f"pass {argument}={[*(['?', 'NA', 'N/A'] if given is None else given), *values]}"


def _as_list(value: Any) -> list[Any]:
    if value is None:
        return []
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
