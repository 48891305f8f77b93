"""Deciding whether an answer is right, wrong or not attempted."""

import ast
import dis
from collections.abc import Iterator
from difflib import get_close_matches
from types import CodeType, FrameType, FunctionType
from typing import Any

import numpy as np

from nntutor._compare import same
from nntutor._define import Coding, Prediction
from nntutor._evidence import show
from nntutor._examine import Passed, examine
from nntutor._folder import log
from nntutor._gather import checked, readings, statements_of
from nntutor._notes import Code, Verdict, not_attempted, notebook
from nntutor._running import sources
from nntutor._source import bound_by, names_in
from nntutor._use import keep, linked_from, take_up
from nntutor._worker import ask


def _flat(value: Any) -> Any:
    try:
        return np.ravel(value)
    except Exception:
        return None


def judge_prediction(exercise: Prediction, answer: Any) -> Verdict:
    if answer is ... or answer is None:
        return not_attempted(exercise.name, "Put your answer in place of the three dots")
    given, right = answer, exercise.answer()
    if isinstance(answer, str):
        # "The same" and "Chinstraps" are as good as "same" and "chinstrap".
        words = {str(word).lower(): word for word in [*exercise.mistakes, right] if isinstance(word, str)}
        given = answer.strip().lower()
        spellings = given, given.removeprefix("the "), given.removeprefix("the ").removesuffix("s")
        given = next((words[spelling] for spelling in spellings if spelling in words), given)
    if same(given, right, exercise.tolerance):
        return Verdict("correct", [*log(exercise.name, "correct"), exercise.reasoning])
    log(exercise.name, "incorrect")
    for value, explanation in exercise.mistakes.items():
        if same(given, value, exercise.tolerance):
            return Verdict("incorrect", [explanation])
    form = "one word, in quotes" if isinstance(right, str) else "one number, without brackets"
    if isinstance(right, tuple | list | np.ndarray):
        form = f"{len(right)} values, with commas between them"
    advice = f'`hint("{exercise.name}")` gives a nudge.'
    if same(_flat(given), _flat(right), exercise.tolerance):
        advice = f"The value is right, and only its form is off. Give {form}."
    elif isinstance(answer, str) and not isinstance(right, str):
        advice = f"Give plain numbers, not text. {advice}"
    elif isinstance(answer, str) != isinstance(right, str) or np.size(_flat(given)) != np.size(_flat(right)):
        advice = f"Give {form}. {advice}"
    elif isinstance(right, str) and exercise.mistakes:
        advice = f"That is not one of the choices, so check its spelling. {advice}"
    return Verdict("incorrect", [Code(f"you said: {show(answer)}"), advice])


def _misnamed(exercise: Coding, answer: Any) -> str:
    """The name of a function that the running cell defines, where it must have meant to define the answer."""
    shell = notebook()
    if not shell or shell.user_ns.get(exercise.my_name) is not answer:
        return ""
    nodes = [node for _, node in statements_of(shell.history_manager.input_hist_parsed[-1])]
    defining = [node for node in nodes if exercise.my_name in bound_by(node)]
    if defining or not any(exercise.my_name in names_in(node) for node in nodes):
        return ""
    needed = getattr(getattr(answer, "__code__", None), "co_names", ())
    defined = [node.name for node in nodes if isinstance(node, ast.FunctionDef) and node.name not in needed]
    return "".join(get_close_matches(exercise.my_name, defined, 1, 0.7))


def judge_function(exercise: Coding, answer: Any, caller: FrameType) -> Verdict:
    """The verdict on a function. A right one is kept, for the lessons to run."""
    name, mine = exercise.name, exercise.my_name
    checked[mine] = answer, name
    if other := _misnamed(exercise, answer):
        words = (
            f"This cell defines `{other}`, but the check is given `{mine}`, which is left from an "
            "earlier run."
        )
        return Verdict("not attempted", [f"{words} Change the name after `def` to `{mine}`."])
    if _untouched(exercise, answer):
        return not_attempted(name, exercise.to_do)
    if not callable(answer):
        return Verdict(
            "incorrect", [f'Pass the function itself, without calling it: `check("{name}", {mine})`.']
        )
    for source in readings(exercise, answer, caller):
        faults = [fault for other in linked_from(source.text) for fault in take_up(other, {name})]
        found, stopped = ask(examine, name, source)
        if found:
            break
    if found and isinstance(passed := found[-1], Passed):
        print(passed.printed, end="")
        source = source._replace(text="\n\n\n".join(filter(None, [source.text, passed.adapter])))
        return Verdict("correct", [*passed.parts, *keep(name, source), *faults, exercise.reasoning])
    cut_short = Verdict("incorrect", ["Your function gave no result.", stopped])
    verdict = found[-1] if len(found) > 1 else cut_short
    print(verdict._printed, end="")
    if verdict.status == "incorrect":
        log(name, "incorrect")
        verdict._parts.extend(_what_runs(name, source.text))
    return verdict


def _what_runs(name: str, text: str) -> Iterator[str]:
    """Where it may surprise someone whose answer is wrong."""
    for own, (_, other) in checked.items():
        if f'{own} = use("{other}")' in text and other not in sources:
            yield f"The worked version stood in for `{own}`, which has not passed."
    take_up(name, set())
    if name in sources:
        yield "The lessons go on running your earlier right answer."


def _steps(code: CodeType) -> list[Any]:
    """What a function does, apart from its name, comments and layout."""
    found: list[Any] = []
    for step in dis.get_instructions(code):
        if isinstance(step.argval, CodeType):
            found.append(_steps(step.argval))
        elif step.opname not in ("RESUME", "NOP", "PUSH_NULL", "RETURN_VALUE"):
            found.append(step.opname if step.arg is None or step.opcode in dis.hasjrel else step.argval)
    return found


def _untouched(exercise: Coding, answer: Any) -> bool:
    if isinstance(answer, type):
        methods = [method for method in vars(answer).values() if isinstance(method, FunctionType)]
        return bool(methods) and all(_untouched(exercise, method) for method in methods)
    if not isinstance(answer, FunctionType):
        return answer is ... or answer is None
    written = _steps(answer.__code__)
    if exercise.mend and written == _steps(exercise.function(exercise.mistakes[0]).__code__):
        return True
    return all(step is None or step is ... for step in written)
