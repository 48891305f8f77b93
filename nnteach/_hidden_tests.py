"""Taking the hidden tests out of a graded notebook, and out of all that it printed."""

import re
from typing import Any

from nbformat import NotebookNode, v4
from nbgrader import utils
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, NbGraderPreprocessor

from nnteach._execute import CRASH, NOT_RUN, TIMEOUT, error_output
from nnteach._name_clashes import SUFFIX

# An assertion's first line is the test's word to the student. Other errors can quote a hidden case.
_SAFE = {"AssertionError", "NameError", "NotImplementedError", TIMEOUT, CRASH, NOT_RUN}
_ADVICE = {
    "AttributeError": "The value is not of the kind that this line expects. Is it a list, an array or None?",
    "IndexError": "A position is out of range. Try other shapes, and a single row or none.",
    "KeyError": "A key is missing. Try keys other than those of the example.",
    "NameError": "Check the spelling, and that the name is set in a cell above, on any computer.",
    "TypeError": "Check the kind of each value there, and the number of arguments.",
    "ValueError": "This often means that shapes do not fit. Print them, for inputs of other sizes too.",
    "ZeroDivisionError": "Think of an input that makes the divisor 0.",
}
_FRAME = re.compile(r"Cell In ?\[(\d+)\], line (\d+)")
COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_SHORTEST_SECRET = 20  # A shorter line, such as `else:`, turns up by chance and gives nothing away.


class HideTests(NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        before = [cell.source for cell in nb.cells]
        for step in (ClearHiddenTests, ClearMarkScheme):
            clear = step(config=self.config, enforce_metadata=False)
            for index, cell in enumerate(nb.cells):
                # Only the instructor's cells: a stray marker in a student's answer is just text.
                marks = cell.metadata.get("nbgrader", {})
                if marks and not marks.get("solution"):
                    clear.preprocess_cell(cell, resources, index)
        shown = "\n".join(cell.source for cell in nb.cells)
        lines = {line.strip() for source in before for line in source.splitlines()}
        secrets = [line for line in lines if len(line) >= _SHORTEST_SECRET and line not in shown]
        secrets.append(SUFFIX)  # IPython's history holds the tests as they ran, with their names changed.

        own = {c.get("execution_count"): c.source.splitlines() for c in nb.cells if not utils.is_locked(c)}
        for cell, source in zip(nb.cells, before):
            if cell.cell_type != "code":
                continue
            hidden = cell.source != source
            kept = []
            for output in cell.outputs:
                if output.output_type == "error":
                    output = _message_only(output, hidden, own, utils.is_grade(cell))
                elif hidden:
                    continue  # A print in the student's function would show the hidden inputs.
                texts = [output.get("text", ""), output.get("evalue", ""), *output.get("data", {}).values()]
                if any(secret in str(text) for secret in secrets for text in texts):
                    output = v4.new_output("stream", text="[Left out: this output quotes a hidden test.]")
                kept.append(output)
            cell.outputs = kept
        return nb, resources


def _message_only(
    error: NotebookNode, hidden: bool, own: dict[int, list[str]], in_test: bool
) -> NotebookNode:
    """An error without its traceback, but with the student's line that raised it and some advice."""
    message = error.evalue.strip()
    if error.ename == "NotImplementedError":
        message = message or "this has not been written yet."
    elif hidden and error.ename not in _SAFE:
        message = "a hidden case ended in this error."
    elif hidden:
        message = message.partition("\n")[0]
    if error.ename in _ADVICE or error.ename not in _SAFE:
        frames = _FRAME.findall(COLOUR_CODE.sub("", "\n".join(error.traceback)))
        if lines := [line for count, n in frames for line in own.get(int(count), [])[int(n) - 1 : int(n)]]:
            advice = _ADVICE.get(error.ename, "Call your code on other inputs, and read the error in full.")
            message += f"\nIt came from your line: {lines[-1].strip()}\n{advice if in_test else ''}"
        elif in_test and frames:
            message += (
                "\nThe test could not use your answer. Check its name, its arguments and what it returns."
            )
    return error_output(error.ename, message)
