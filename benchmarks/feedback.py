"""How often a verdict finds the faulty line: `python -m benchmarks.feedback [--verbose] [FILE]`."""

import argparse
import ast
import json
import linecache
import os
import re
from collections import Counter
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np

import nnlib
from benchmarks._measure import table
from nnlib.exercises import Coding, Verdict, check, find

ANSWERS = Path(__file__).with_name("wrong_answers.json")
Answer = dict[str, Any]
RIGHT_LINE, WRONG_LINE, FALSE_PRAISE = "the faulty line", "a wrong line", "a faulty variable called right"
# What a verdict can say beyond its counter-example, and the words by which each shows.
_PHRASES = {
    "which returned values are right": "Of the values that you return",
    "what the failing cases share": "have this in common|right exactly where",
    "shapes": "The shapes on that line|should have",
}
USEFUL = [RIGHT_LINE, "a few lines, the faulty one among them", "a known mistake", "variables right so far"]
USEFUL += _PHRASES


def verdict_on(answer: Answer) -> Verdict:
    """Check the source as a notebook would: with its lines readable, and with what the lesson provides."""
    exercise, source, file = find(answer["exercise"]), answer["source"], "<wrong answer>"
    assert isinstance(exercise, Coding)
    names: dict[str, Any] = {"np": np, "nnlib": nnlib, "sigmoid": nnlib.sigmoid}
    names |= {"sigmoid_slope": nnlib.sigmoid_slope}
    for used in map(find, exercise.uses):
        assert isinstance(used, Coding)
        names[used.definition.name] = names[used.my_name] = used.function()
    exec(exercise.given, names)
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    exec(compile(source, file, "exec"), names)
    return check(exercise.name, names[exercise.my_name])


def _set_on_a_faulty_line(answer: Answer) -> set[str]:
    statements = [node for node in ast.walk(ast.parse(answer["source"])) if isinstance(node, ast.stmt)]
    faulty = [
        node
        for node in statements
        if not hasattr(node, "body")
        and any(node.lineno <= n <= (node.end_lineno or 0) for n in answer["faulty_lines"])
    ]
    # What stands before the `=`, or before `.append`.
    return {
        name
        for node in faulty
        for name in re.findall(r"\w+", re.split(r"=|\.|\[|\w+\(|return", ast.unparse(node))[0])
    }


def findings(answer: Answer, verdict: Verdict) -> set[str]:
    """What the verdict said, judged against the lines marked as faulty."""
    if verdict.status != "incorrect":
        return {f"judged {verdict.status}"}
    lines, message = answer["source"].splitlines(), verdict.message
    faulty = {lines[row - 1].strip() for row in answer["faulty_lines"]}
    found = {kind for kind, words in _PHRASES.items() if re.search(words, message)}
    if verdict.line in faulty:
        found.add(RIGHT_LINE)
    elif verdict.line:
        found.add(WRONG_LINE)
        if "Look at " not in message:
            found.add("of those, the line that raised the error")
    if "any one of these lines" in message:
        named = {line.strip() for line in message.splitlines()}
        found.add("a few lines, the faulty one among them" if faulty & named else WRONG_LINE)
    if not message.startswith(("Right on", "Your function stopped", "Your function seems")):
        found.add("a known mistake")
    if praise := re.search("So far, (.*)", message):
        is_false = set(re.findall(r"`(\w+)`", praise[1])) & _set_on_a_faulty_line(answer)
        found.add(FALSE_PRAISE if is_false else "variables right so far")
    return found


def is_useful(found: set[str]) -> bool:
    """Something beyond the counter-example, and nothing that the marks show to be false."""
    return bool(found & set(USEFUL)) and not found & {WRONG_LINE, FALSE_PRAISE}


def measure(answers: list[Answer], verbose: bool = False) -> None:
    singles: list[set[str]] = []
    others: list[set[str]] = []
    longer: list[set[str]] = []  # In a very short answer, naming the line is no feat.
    seconds = []
    for answer in answers:
        start = perf_counter()
        verdict = verdict_on(answer)
        seconds.append(perf_counter() - start)
        found = findings(answer, verdict)
        (singles if answer["kind"] == "single" else others).append(found)
        statements = [node for node in ast.walk(ast.parse(answer["source"])) if isinstance(node, ast.stmt)]
        code = [node for node in statements[1:] if not ast.unparse(node).startswith(("'", '"'))]
        longer += [found] if answer["kind"] == "single" and len(code) >= 3 else []
        if verbose:
            print(f"\n=== {answer['exercise']}, {answer['kind']}: {sorted(found)} {answer['note']}")
            for row, line in enumerate(answer["source"].splitlines(), 1):
                print("!" if row in answer["faulty_lines"] else " ", line)
            print(verdict)
    rates = [
        ("One slip: the faulty line is named", [RIGHT_LINE in found for found in singles]),
        ("One slip, in an answer of three statements or more", [RIGHT_LINE in found for found in longer]),
        ("Two slips: one of their lines is named", [RIGHT_LINE in found for found in others]),
        ("Two slips: something true and useful", list(map(is_useful, others))),
        ("All: a wrong line is named", [WRONG_LINE in found for found in singles + others]),
    ]
    rows = [[name, f"{sum(hits)} of {len(hits)}", f"{np.mean(hits):.0%}"] for name, hits in rates if hits]
    table("Verdicts on wrong answers", ["Measure", "Count", "Share"], rows)
    counts = [Counter(kind for found in group for kind in found) for group in (singles, others)]
    kinds = dict.fromkeys([*USEFUL, WRONG_LINE, *sorted(counts[0] + counts[1])])
    rows = [[kind, *(str(count[kind]) for count in counts)] for kind in kinds]
    table("What they said", ["The verdict gave", "One slip", "Two slips"], rows)
    print(f"\nA verdict took {np.median(seconds):.2f} s at the median, and {max(seconds):.2f} s at most.")


def report(path: Path = ANSWERS, verbose: bool = False) -> None:
    os.environ["NNLIB_ANSWERS"] = "off"
    content = json.loads(path.read_text(encoding="utf-8"))
    if content["version"] != 1:
        raise ValueError(f"{path.name} has version {content['version']}, and this reads version 1.")
    measure(content["answers"], verbose)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.feedback", description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=ANSWERS, help="the wrong answers")
    parser.add_argument("--verbose", action="store_true", help="print each answer and its verdict")
    options = parser.parse_args()
    report(options.file, options.verbose)
