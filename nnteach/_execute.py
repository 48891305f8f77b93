"""Running a student's notebook to its end, whatever its cells do."""

import threading
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode, v4
from nbgrader import utils
from nbgrader.preprocessors import Execute

from nnteach import _sandbox
from nnteach._course import QUIET, Course, files_under, write_file
from nnteach._name_clashes import SUFFIX, separate_names

_RESTARTS = 8
_TEXT_LIMIT = 10_000  # characters printed by a cell
_DISPLAY_LIMIT = 2_000_000  # characters of a cell's pictures and tables
_KEPT = {".png", ".jpg", ".jpeg", ".svg", ".gif", ".json"}

TIMEOUT, CRASH, NOT_RUN = "CellTimeoutError", "DeadKernelError", "NotRun"
# Errors that say more about the run than about the student's understanding.
TROUBLES = {
    TIMEOUT: "timeout",
    CRASH: "kernel crashed",
    "MemoryError": "out of memory",
    "StdinNotImplementedError": "asks for input",
    "ModuleNotFoundError": "missing module",
}

# The debugger and the completer are optional, and slow to load. In a sandbox, the kernel would take the
# first process there for a sign that it had been orphaned.
_LAUNCH = """import os, sys
del sys.path[0]  # IPython puts the folder back, behind the standard library.
sys.modules.update(debugpy=None, jedi=None)
if os.getppid() == 1:
    del os.environ["JPY_PARENT_PID"]
from ipykernel.kernelapp import launch_new_instance
launch_new_instance()"""

# IPython runs a cell one statement at a time, and stops at the first that fails. Outside the tests we go on,
# so that a line which works only on the student's computer does not cost the functions below it.
_GO_ON_AFTER_ERRORS = """
async def run_code(code, result=None, *, shell=get_ipython(), run=get_ipython().run_code, **options):
    failed = await run(code, result, **options)
    return failed and (shell.in_test or isinstance(result.error_in_exec, KeyboardInterrupt))
get_ipython().run_code = run_code
del run_code
"""


def troubles_of(notebook: NotebookNode) -> list[str]:
    errors = {output.get("ename") for cell in notebook.cells for output in cell.get("outputs", [])}
    return [trouble for error, trouble in TROUBLES.items() if error in errors]


def error_output(name: str, message: str) -> NotebookNode:
    return v4.new_output("error", ename=name, evalue=message, traceback=[f"{name}: {message}"])


def check_confinement(course: Course) -> None:
    if (reason := _sandbox.obstacle(course.root)) and not course.memory.get("unconfined"):
        raise ValueError(
            f"nothing was run, because students' code cannot be confined here: {reason}. Unconfined, it can "
            "read, change and send out whatever you can, the solutions and the gradebook included. Grade on "
            "Linux (WSL 2 will do), or accept that for this course with `nnlib grade --unconfined`."
        )
    if reason:
        print(f"Students' code runs unconfined, as you agreed for this course: {reason}.")
    _sandbox.compile_libraries()


def execute(
    course: Course, notebook: NotebookNode, files: dict[Path, bytes], solution: list[str]
) -> dict[Path, bytes]:
    """Run a notebook in a fresh folder with these files. Returns the pictures and JSON that it leaves."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        runner = _ExecuteToTheEnd(config=course.config, log=QUIET)
        runner.course, runner.scratch = course, Path(name).resolve()
        runner.environment, work = _sandbox.prepare(runner.scratch), runner.scratch / "work"
        for path, data in files.items():
            write_file(work / path, data)
        threading.Thread(target=runner.watch_memory, args=[done := threading.Event()], daemon=True).start()
        try:
            runner.preprocess(notebook, {"metadata": {"path": str(work)}, "solution": solution})
        finally:
            done.set()
        # Out here, a link would lead to what the code itself could not read.
        made = [path for path in files_under(work) if path.suffix in _KEPT and not path.is_symlink()][:100]
        return {path.relative_to(work): path.read_bytes() for path in made if path.stat().st_size < 1e7}


class _ExecuteToTheEnd(Execute):
    """nbgrader's Execute, except that a cell which kills or jams the kernel costs only that cell: it is given
    an error, and the notebook starts again without it."""

    course: Course
    scratch: Path
    environment: dict[str, str]
    km: Any = None
    _crash = CRASH, ""
    _measuring = threading.Lock()

    def too_large(self) -> bool:
        """End the kernel if it is over the limit on memory. True also if the watcher has just done so."""
        with self._measuring:
            pid = getattr(getattr(self.km, "provisioner", None), "pid", None)
            if pid and _sandbox.kill_if_larger(pid, self.course.megabytes):
                self._crash = "MemoryError", f"this cell took over {self.course.megabytes} MB."
            return self._crash[0] == "MemoryError"

    def watch_memory(self, done: threading.Event) -> None:
        while not done.wait(0.2):
            self.too_large()

    def preprocess(self, nb: NotebookNode, resources: Any = None, km: Any = None) -> tuple[NotebookNode, Any]:
        self.kernel_name, self.shutdown_kernel, self.record_timing = "python3", "immediate", False
        self.store_widget_state = False
        # IPython's own exit() ends the kernel a moment later, and the next cell would get the blame.
        self.extra_arguments = ["--InteractiveShellApp.exec_lines=from sys import exit, exit as quit"]
        self._too_slow = TIMEOUT, f"this cell ran for over {self.timeout} s. Look for an endless loop."
        self._scripts = separate_names(nb.cells, resources["solution"])
        self._lost: dict[int, tuple[str, str]] = {}
        self._current: int | None = None
        for _ in range(_RESTARTS):
            self._crash = CRASH, "Python crashed in this cell, so the others were run without it."
            try:
                return super().preprocess(nb, resources)
            except (DeadKernelError, CellTimeoutError) as error:
                if self._current is None:
                    raise
                self._lost[self._current] = self._too_slow if isinstance(error, TimeoutError) else self._crash
        # nbgrader gives full marks to a test with no error, even one that never ran.
        for index, cell in enumerate(nb.cells):
            if cell.cell_type == "code" and index >= (self._current or 0):
                cause = self._lost.get(index, (NOT_RUN, "Python crashed or hung too often."))
                cell.outputs = [error_output(*cause)]
        return nb, resources

    def create_kernel_manager(self) -> Any:
        manager = super().create_kernel_manager()
        # With no folders to search, python3 is this very Python, which is sure to have nnlib.
        manager.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
        manager.connection_file = str(self.scratch / "home/kernel.json")
        manager.kernel_spec.argv = [_sandbox.PYTHON, "-c", _LAUNCH, "-f", "{connection_file}"]
        if not _sandbox.obstacle(self.course.root):
            # With no network the kernel talks through files, and a signal would reach only the sandbox.
            manager.transport, manager.ip = "ipc", str(self.scratch / "home/kernel")
            manager.kernel_spec.interrupt_mode = "message"
            manager.kernel_spec.argv[:0] = _sandbox.confinement(self.scratch, self.course.root)
        return manager

    def setup_kernel(self, **options: Any) -> Any:
        return super().setup_kernel(env=self.environment, stdout=DEVNULL, stderr=DEVNULL, **options)

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> tuple[NotebookNode, Any]:
        if index not in self._scripts:
            return cell, resources
        source, (before, script) = cell.source, self._scripts[index]
        start = _GO_ON_AFTER_ERRORS * (index == min(self._scripts))
        in_test = utils.is_grade(cell) and not utils.is_solution(cell)
        unseen = f"get_ipython().in_test = False\n{start}{before}get_ipython().in_test = {in_test}"
        # nbgrader takes a test's first result for its mark, so no setting may add one, or hide or round it.
        unseen += "\nget_ipython().ast_node_interactivity = 'last_expr'\n%precision %r" * in_test
        self.kc.execute(unseen, silent=True, stop_on_error=False)
        if index in self._lost:
            cell.outputs = [error_output(*self._lost[index])]
            return cell, resources
        self._current, self._printed, self._displayed = index, 0, 0
        try:
            cell.source = script
            cell, resources = super().preprocess_cell(cell, resources, index)
        finally:
            cell.source = source
        if self.too_large():  # Or the next cell would get the blame.
            raise DeadKernelError("out of memory")
        if in_test and any(output.output_type == "error" for output in cell.outputs):
            cell.outputs = [output for output in cell.outputs if output.output_type != "execute_result"]
        if any(output.get("ename") == TIMEOUT for output in cell.get("outputs", [])):
            cell.outputs = [out for out in cell.outputs if out.output_type != "error"]
            cell.outputs.append(error_output(*self._too_slow))
            if utils.is_grade(cell):
                self._lost[index] = self._too_slow
        return cell, resources

    def output(self, outs: list[NotebookNode], msg: dict[str, Any], display_id: Any, cell_index: int) -> Any:
        """Cut a flood of output as it arrives, before it fills the memory."""
        content = msg["content"]
        if msg["msg_type"] == "stream":
            room = _TEXT_LIMIT - self._printed
            self._printed += len(content["text"])
            if room < 0:
                return None
            if len(content["text"]) > room:
                content["text"] = content["text"][:room] + "\n[The rest of the output was cut.]\n"
            content["name"] = "stdout"  # A warning is not a failed test.
        elif msg["msg_type"] in ("display_data", "execute_result"):
            self._displayed += max(len(str(content["data"])), _DISPLAY_LIMIT // 100)
            # A test's result may be its partial mark, so a result is shortened but never dropped.
            if self._displayed > _DISPLAY_LIMIT and msg["msg_type"] == "display_data":
                return None
            text = {"text/plain": str(content["data"].get("text/plain", ""))[:_TEXT_LIMIT]}
            content["data"] = text if self._displayed > _DISPLAY_LIMIT else content["data"] | text
        elif msg["msg_type"] == "error":
            content["evalue"] = content["evalue"][:_TEXT_LIMIT].replace(SUFFIX, "")
            content["traceback"] = [line[:_TEXT_LIMIT] for line in content["traceback"]]
        return super().output(outs, msg, display_id, cell_index)
