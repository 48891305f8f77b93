"""Taking the hidden tests out of a graded notebook, and out of all that it printed."""

from typing import Any

from nbformat import NotebookNode, v4
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, NbGraderPreprocessor

from nnlib.teaching._execute import CRASH, NOT_RUN, TIMEOUT

# An assertion's first line is the test's word to the student. Other errors can quote a hidden case.
_SAFE = {"AssertionError", "NameError", "NotImplementedError", TIMEOUT, CRASH, NOT_RUN}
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

        for cell, source in zip(nb.cells, before):
            if cell.cell_type != "code":
                continue
            hidden = cell.source != source
            kept = []
            for output in cell.outputs:
                if output.output_type == "error":
                    output = _message_only(output, hidden)
                elif hidden:
                    continue  # A print in the student's function would show the hidden inputs.
                texts = [output.get("text", ""), output.get("evalue", ""), *output.get("data", {}).values()]
                if any(secret in str(text) for secret in secrets for text in texts):
                    output = v4.new_output("stream", text="[Left out: this output quotes a hidden test.]")
                kept.append(output)
            cell.outputs = kept
        return nb, resources


def _message_only(error: NotebookNode, hidden: bool) -> NotebookNode:
    message = error.evalue.strip()
    if error.ename == "NotImplementedError":
        message = message or "this has not been written yet."
    elif hidden and error.ename not in _SAFE:
        message = "your code raised this error on a hidden case."
    elif hidden:
        message = message.partition("\n")[0]
    return v4.new_output("error", ename=error.ename, evalue=message, traceback=[f"{error.ename}: {message}"])
