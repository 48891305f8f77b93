"""Reading your own spreadsheet (lesson 11). docs/tables.md lists each guess and how to overrule it.

A file goes through these steps, one module each:

    _files, _split      bytes become rows of cells, which _rows holds
    _layout, _header    the table is found among titles, comments and totals
    _texts              or, for a column of free text, every row under the header is taken as it is
    _column_reader      each column becomes measurements or categories,
    _labels, _ticks     or the labels, or an input for each tick box
    _leave_out          identifiers, dates and free text are left out, or else
    _new_rows           the columns are matched to those of a fitted model
    _columns            each column is described, for the reader and for Classifier alike
    _answers            new rows go to a workbook, with a model's answers beside them
"""

from nnlib.tables._answers import write_answers
from nnlib.tables._columns import Column
from nnlib.tables._read import Table, read_table
from nnlib.tables._wording import brief

__all__ = ["Column", "Table", "brief", "read_table", "write_answers"]
