"""Each kernel runs this as its PYTHONSTARTUP, so that a reopened lesson's NameError comes with its cure."""


def _explain_forgotten_names() -> None:
    # All inside one function, since this file runs among the learner's own names.
    import json
    import os
    import symtable
    import sys
    from contextlib import suppress
    from pathlib import Path
    from typing import Any

    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is None:
        return

    def is_made_by_a_cell_above(name: str, failed: str | None) -> bool:
        with suppress(OSError, ValueError, KeyError):
            for cell in json.loads(Path(os.environ["JPY_SESSION_NAME"]).read_bytes())["cells"]:
                if cell.get("id") == failed:
                    break
                with suppress(SyntaxError, KeyError):
                    symbol = symtable.symtable("".join(cell["source"]), "cell", "exec").lookup(name)
                    if cell["cell_type"] == "code" and symbol.is_local():
                        return True
        return False

    def explain(result: Any) -> None:
        error = result.error_in_exec
        if isinstance(error, NameError) and is_made_by_a_cell_above(error.name or "", result.info.cell_id):
            print(
                f"A cell above makes `{error.name}`, and has not run since Python started. "
                "Choose Run > Run All Above Selected Cell, and then run this cell again."
            )

    shell.events.register("post_run_cell", explain)


_explain_forgotten_names()
del _explain_forgotten_names
