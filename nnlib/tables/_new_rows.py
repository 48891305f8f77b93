"""Reading new rows as a model's training rows were read."""

import re

import pandas as pd

from nnlib.tables._cells import CLOCK, CURRENCY, is_number, is_word
from nnlib.tables._column_names import match_name, position_in
from nnlib.tables._column_reader import ColumnReader
from nnlib.tables._options import Options
from nnlib.tables._rows import Cells
from nnlib.tables._ticks import tick
from nnlib.tables._wording import counted, listed, on_lines, quoted


def model_features(cells: Cells, chosen: list[str], reader: ColumnReader) -> dict[str, pd.Series]:
    """Give each chosen column the model's name and kind, and say which values the model does not know."""
    options, features = reader.options, dict[str, pd.Series]()
    for column, name, source in zip(options.model_columns, options.model_names or chosen, chosen):
        if column.kind == "ticks":
            features |= tick(cells[source], options.trained["ticks"][name], options.notes)
        elif column.kind == "number":
            trained = options.trained.get("numbers", {}).get(name, {})
            features[name] = reader.feature(source, trained)
            if trained and features[name].notna().any():
                _check_unit(source, reader.written[source]["unit"], trained["unit"], options)
        else:
            features[name] = reader.known(cells[source], column)
        if column.categories and (unknown := column.unknown(features[name])):
            slips = [f" Does {quoted(word)} mean {meant!r}?" for word, meant in unknown.items() if meant]
            options.notes.append(
                f"The model has no category {listed(unknown)} in {name!r}, so it will see a gap on "
                f"{on_lines(cells.lines[features[name].isin(unknown)])}.{''.join(slips)}"
            )
    if not options.like.ranges_ and any(column.kind == "number" for column in options.model_columns):
        options.notes.append(
            "This model was saved without units or ranges to check. Fit it again to get them."
        )
    return {name: features[name] for name in getattr(options.like, "feature_names_in_", chosen)}


def _check_unit(name: str, unit: str, trained: str, options: Options) -> None:
    """A workbook stores $5 as 5. But a bare 0.9 may mean 90%, and a bare 40 may be minutes or seconds."""
    if not unit and trained not in ("", "%", CLOCK):
        options.notes.append(f"Took the numbers in {name!r} to be in {trained!r}, as in training.")
    elif unit != trained and (trained or not CURRENCY.fullmatch(unit)):
        now, then = (f"the unit {each!r}" if each else "no unit" for each in (unit, trained))
        raise ValueError(
            f"{name!r} has {now} here, but had {then} in training. Convert the values, and write them as the "
            "training file did."
            + " 0.9 is 90%, and .xls and .ods files drop the % sign: use .xlsx or CSV."
            * ("%" in (unit, trained))
        )


def match_columns(cells: Cells, offered: list[str], options: Options) -> list[str]:
    """For each of the model's columns in turn, the one among `offered` that holds it."""
    names, width = options.model_names, options.model_width
    positions = [position for name in names if (position := position_in(name)) is not None]
    chosen = [match for name in names if cells.has_header and (match := match_name(offered, name))]
    if len(set(chosen)) < width:
        if cells.has_header and len(positions) < len(names):
            missing = [name for name in names if match_name(offered, name) is None] or names
            raise ValueError(
                f"the model needs {listed(missing, 100)}, but this file offers {listed(offered, 100)}. "
                "Add or rename columns, so that the header has the names that the model was trained on."
            )
        chosen = offered if len(offered) == width else _among_more(cells, offered, positions, options)
        if len(positions) < len(names):
            options.notes.append(f"Took the columns to be in the model's order: {listed(names)}.")
    if extra := sorted(set(offered) - set(chosen), key=cells.names.index):
        options.notes.append(f"Left out {listed(extra)}, which the model does not use.")
    return chosen


def _among_more(cells: Cells, offered: list[str], positions: list[int], options: Options) -> list[str]:
    """With no names to go by, accept spare columns only where there is one way to tell which they are."""
    width, sample = options.model_width, cells.sample
    spare = list(range(width, len(cells.names)))
    if len(positions) == width and max(positions) < len(cells.names):
        as_trained = [cells.names[position] for position in positions]
        spare = sorted(set(range(len(cells.names))) - set(positions))
        first, last = sample[cells.names[0]], sample[cells.names[-1]]
        maybe_id = 0 in positions and len(set(first)) == len(first) and not re.search(r"[.,]\d", str(first))
        maybe_label = len(cells.names) - 1 in positions and not re.search(r"[.,]\d|\d{3}", str(last))
        if set(as_trained) <= set(offered) and (options.label is not None or not (maybe_id or maybe_label)):
            return as_trained
    numeric = [x for x in offered if any(map(is_number, sample[x])) or not any(map(is_word, sample[x]))]
    if len(numeric) == width and all(column.kind == "number" for column in options.model_columns):
        return numeric

    cure = "Give each a cell in every row, with ? for a gap, or set separator= if it was misjudged."
    if len(offered) > width:
        advice = options.adding("ignore", *(at for at in spare if cells.names[at] in offered))
        cure = f"Give the positions of the spare ones (a label, an identifier); for example, {advice}."
        cure += " If each line is one number with a decimal comma, pass decimal=','." if width == 1 else ""
    needed = f" ({listed(options.model_names)})" if options.model_names else ""
    raise ValueError(
        f"the model takes {counted(width, 'column')}{needed}, but this file offers {len(offered)}. {cure}"
    )
