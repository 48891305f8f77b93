"""The small edits that turn a slip into what was meant, or a right answer into a slip."""

import ast
import builtins
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations, pairwise
from typing import Any, NamedTuple

from nntutor._source import names_in

_OPERATORS = {
    ast.Add: "- *",
    ast.Sub: "+ /",
    ast.Mult: "@ / +",
    ast.MatMult: "*",
    ast.Div: "* // -",
    ast.FloorDiv: "/ %",
    ast.Mod: "// /",
    ast.Pow: "*",
    ast.BitXor: "**",
    ast.BitAnd: "|",
    ast.BitOr: "&",
}
_ALIKE = [
    ["min", "max", "argmin", "argmax"],
    ["sum", "mean", "prod", "max", "len"],
    ["mean", "median", "std", "var"],
    ["minimum", "maximum", "min", "max"],
    ["size", "shape", "ndim"],
    ["median", "nanmedian"],
    ["sum", "cumsum"],
    ["sigmoid", "sigmoid_slope"],
    ["exp", "log", "log2", "log10"],
    ["sqrt", "square", "abs"],
    ["zeros", "ones", "zeros_like", "ones_like"],
    ["dot", "outer", "multiply"],
    ["any", "all"],
    ["append", "extend"],
    ["floor", "ceil", "round", "int", "float"],
    ["sort", "argsort", "unique"],
]
_ALONG_AN_AXIS = {"sum", "mean", "prod", "min", "max", "argmin", "argmax", "std", "var", "ptp", "any", "all"}
# For a function and its number of arguments, what else a call of it may have been meant to be.
_OTHER_CALLS = {
    ("len", 1): ["{0}.size", "{0}.shape[1]", "{0}.shape", "np.sum({0})"],
    ("range", 1): ["range(1, {0})", "range({0})[::-1]", "range(len({0}))", "range(1, {0} + 1)"],
    ("range", 2): ["range({1})", "range({0}, {1})[::-1]", "range({0}, {1}, -1)"],
    ("sorted", 1): ["sorted({0}, reverse=True, {named})"],
}
# How bold an edit is: it changes what is there, adds or removes a little, adds an operation that the solution
# has, or takes over a whole expression from the solution.
CHANGE, ADD, STEP, BORROW = range(4)
Rewrite = tuple[str, str]  # the new text of a node, and the kind of thing that a learner should look at


class Edit(NamedTuple):
    """The bytes `start` to `end` of a source become `text`. The line to blame is `row`, from 1."""

    boldness: int
    row: int
    kind: str
    start: int
    end: int
    text: str

    def applied(self, source: str) -> str:
        return (source.encode()[: self.start] + self.text.encode() + source.encode()[self.end :]).decode()

    def tidily_applied(self, source: str) -> str:
        """As `applied`, without the brackets that edits put round everything to be safe."""
        meant = ast.dump(ast.parse(self.applied(source)))
        for form in ("{}", "({})") if self.start else ():
            try:
                tidy = self._replace(text=form.format(ast.unparse(ast.parse(self.text)))).applied(source)
                if ast.dump(ast.parse(tidy)) == meant:
                    return tidy
            except SyntaxError:
                continue
        return self.applied(source)


def _text(node: ast.AST) -> str:
    return f"({ast.unparse(node)})"


def _sign(node: Any) -> str:
    return ast.unparse(ast.BinOp(ast.Constant(0), node.op, ast.Constant(0)))[2:-2]


def _alike(name: str) -> list[str]:
    return [other for group in _ALIKE if name in group for other in group if other != name]


def _operator_changes(node: ast.BinOp) -> Iterator[Rewrite]:
    left, sign, right = _text(node.left), _sign(node), _text(node.right)
    may_be_a_power = right == "(2)" or left.startswith("(0.")  # Other powers can take for ever to work out.
    for other in _OPERATORS.get(type(node.op), "").split() + (["**"] if may_be_a_power else []):
        yield f"({left} {other} {right})", "the sign" if {sign, other} == {"+", "-"} else "the operator"
    yield f"({right} {sign} {left})", "the sign" if sign == "-" else f"the order of the two sides of `{sign}`"
    if sign in "*@":
        yield f"np.outer({left}, {right})", "the operator"
    if isinstance(inner := node.left, ast.BinOp):
        yield f"({_text(inner.left)} {_sign(inner)} ({_text(inner.right)} {sign} {right}))", "the brackets"
    if isinstance(call := node.left, ast.Call) and len(call.args) == 1 and not call.keywords:
        yield f"{ast.unparse(call.func)}({_text(call.args[0])} {sign} {right})", "the brackets"
    if isinstance(inner := node.right, ast.BinOp):
        yield f"(({left} {sign} {_text(inner.left)}) {_sign(inner)} {_text(inner.right)})", "the brackets"


def _changes(node: ast.AST, variables: Sequence[str], numbers: Sequence[float]) -> Iterator[Rewrite]:
    """Another operator, comparison, constant, variable or function in the place of this one."""
    match node:
        case ast.BinOp():
            yield from _operator_changes(node)
        case ast.AugAssign(target, op, value):
            name = ast.unparse(target)
            for sign in [*_OPERATORS.get(type(op), "").split(), ""]:
                yield f"{name} {sign}= {_text(value)}", "the operator"
            yield f"{name} = {name} {_sign(node)} {_text(value)}", "what it changes in place"
        case ast.Assign([target], value):
            if isinstance(value, ast.BinOp) and ast.unparse(value.left) == ast.unparse(target):
                yield (
                    f"{ast.unparse(target)} {_sign(value)}= {_text(value.right)}",
                    "what it should change in place",
                )
            yield from ((f"{ast.unparse(target)} {sign}= {_text(value)}", "the operator") for sign in "+-*")
        case ast.Expr(ast.Compare(left, [ast.Eq()], [right])):
            yield f"{ast.unparse(left)} = {_text(right)}", "whether it compares or assigns"
        case ast.Break() | ast.Continue():
            yield "continue" if isinstance(node, ast.Break) else "break", "whether the loop should go on"
        case ast.If(_, _, []):
            margin = "\n" + " " * node.col_offset
            yield (
                "while" + ast.unparse(node).removeprefix("if").replace("\n", margin),
                "whether once is enough",
            )
        case ast.Compare(left, [_], [right]):
            if ast.unparse(right) == "np.nan":
                yield from ((f"({no}np.isnan({_text(left)}))", "how it tests for `nan`") for no in ("", "~"))
            for sign in "<", "<=", ">", ">=", "==", "!=":
                yield f"({_text(left)} {sign} {_text(right)})", "the comparison"
        case ast.BoolOp(op, values):
            for other in (" or ", " & ") if isinstance(op, ast.And) else (" and ", " | "):
                yield f"({other.join(map(_text, values))})", "the logic"
        case ast.UnaryOp(op, operand):
            if isinstance(operand, ast.Constant):  # so that -1 is mended to 0, and not to -0
                yield "0", "the number"
            yield _text(operand), "the sign" if isinstance(op, ast.USub) else "the logic"
        case ast.Constant(bool(value)):
            yield str(not value), "whether it should be `True` or `False`"
        case ast.Constant(int(value) | float(value)):
            for number in dict.fromkeys([value + 1, value - 1, -value, 0, 1, "np.inf", *numbers]):
                yield f"({number})", "the number"
            yield from ((form.format(name), "the number") for form in ("{}", "len({})") for name in variables)
        case ast.Name(_, ast.Store()):
            yield from ((other, "which variable it sets") for other in variables)
        case ast.Name(name):
            is_replaceable = name != "np" and not hasattr(builtins, name)
            yield from ((other, "which variable it uses") for other in variables if is_replaceable)
            yield from (
                (home + other, "which function it calls") for other in _alike(name) for home in ("", "np.")
            )
        case ast.Attribute(value, "T"):
            yield _text(value), "which way round the rows and columns are"
        case ast.Attribute(value, name):
            yield from ((f"{_text(value)}.{other}", "which function it calls") for other in _alike(name))
        case ast.Call(function, [ast.BinOp(left, _, right) as inner], []):
            yield f"({ast.unparse(function)}({_text(left)}) {_sign(inner)} {_text(right)})", "the brackets"
        case ast.Subscript(ast.Subscript(value, first), second):
            yield f"{_text(value)}[{ast.unparse(first)}, {ast.unparse(second)}]", "the square brackets"
        case ast.List([]):
            yield from ((f"[{name}]", "what the list starts with") for name in variables)
        case ast.Slice(lower, upper, None):
            for text in ":", "1:", ":-1", f"{_text(upper) if upper else ''}:{_text(lower) if lower else ''}":
                yield text, "the slice"


def _additions(node: ast.AST, parent: ast.AST) -> Iterator[Rewrite]:
    """A little more or a little less: a minus, `.T`, a copy, an axis, `return`, a term or a call."""
    match node:
        case ast.Expr(value) | ast.Assign(_, value):
            if node is getattr(parent, "body", [None])[-1]:  # Earlier, it would cut off the lines after it.
                yield f"return {_text(value)}", "what becomes of the result"
            if isinstance(node, ast.Expr):
                left = [ast.unparse(value.left)] if isinstance(value, ast.BinOp) else []
                for target in [*sorted(names_in(value)), *left]:
                    yield f"{target} = {_text(value)}", "what becomes of the result"
        case ast.BinOp(left, _, right):
            yield from ((_text(side), "whether it has a term too many") for side in (left, right))
        case ast.Subscript(value):
            yield from ((f"{_text(value)}{instead}", "the index") for instead in ("", ".copy()"))
        case ast.Return():
            yield "pass", "whether it is needed"
        case ast.Call(function, arguments, keywords):
            inner = [*arguments, *([function.value] if isinstance(function, ast.Attribute) else [])]
            yield from ((_text(part), "whether it has a step too many") for part in inner)
            given, named = list(map(ast.unparse, arguments)), list(map(ast.unparse, keywords))
            options = [named[:place] + named[place + 1 :] for place in range(len(named))]
            if getattr(function, "attr", "") in _ALONG_AN_AXIS:
                options += [[*named, more] for more in ("axis=0", "axis=1", "keepdims=True")]
                options += [["axis=1", "keepdims=True"]]
            if len(given) > 1:
                yield f"{_text(function)}(({', '.join(given)}), {', '.join(named)})", "the brackets"
            for other in _OTHER_CALLS.get((ast.unparse(function), len(given)), []):
                yield (
                    other.format(*(f"({argument})" for argument in given), named=", ".join(named)),
                    "the call",
                )
            for place, starred in enumerate(given):
                spread = [*given[:place], f"*{starred}", *given[place + 1 :], *named]
                yield f"{_text(function)}({', '.join(spread)})", "whether an argument needs a `*`"
            for option in options:
                yield f"{_text(function)}({', '.join(given + option)})", "the arguments of the call"
            if getattr(function, "attr", "") == "append" and given:
                yield f"{ast.unparse(function)[:-6]}insert(0, {given[0]})", "the order of the items"
    if _is_a_value(node, parent):
        yield f"(-{_text(node)})", "the sign"
        if getattr(node, "attr", "") in {*_ALONG_AN_AXIS, "copy"}:
            yield f"{_text(node)}()", "whether the method is called"
        yield f"{_text(node)}.T", "which way round the rows and columns are"
        if isinstance(parent, ast.Subscript | ast.Slice | ast.Call | ast.Compare | ast.Return):
            yield from ((f"({_text(node)} {sign} 1)", "whether it is off by one") for sign in "+-")
        if isinstance(parent, ast.stmt | ast.Tuple | ast.comprehension):
            yield f"{_text(node)}.copy()", "what it shares with another variable"
            yield f"{_text(node)}[::-1]", "the order of the items"
        if isinstance(parent, ast.If) or isinstance(getattr(parent, "op", None), ast.BitAnd | ast.BitOr):
            yield f"({'not ' if isinstance(parent, ast.If) else '~'}{_text(node)})", "the logic"


def _is_a_value(node: ast.AST, parent: ast.AST) -> bool:
    kinds = ast.Name | ast.BinOp | ast.Call | ast.Subscript | ast.Attribute | ast.Compare | ast.ListComp
    is_read = isinstance(node, kinds) and not isinstance(getattr(node, "ctx", None), ast.Store)
    return is_read and node is not getattr(parent, "func", None) and ast.unparse(node) != "np"


def _steps_of(worked: ast.AST) -> Iterator[tuple[str, str]]:
    """Each operation in a function, as the text before and after what it is done to."""
    for node in ast.walk(worked):
        match node:
            case ast.BinOp(left, _, right):
                yield from [("(", f" {_sign(node)} {_text(right)})"), (f"({_text(left)} {_sign(node)} ", ")")]
            case ast.Call(function, [_, *rest], keywords):
                others = "".join(f", {ast.unparse(argument)}" for argument in rest + keywords)
                yield f"{ast.unparse(function)}(", f"{others})"
            case ast.Call(ast.Attribute(value)) | ast.Subscript(value):
                yield "", ast.unparse(node).removeprefix(_text(value)).removeprefix(ast.unparse(value))


def _moves(block: list[ast.stmt], lines: list[str]) -> Iterator[tuple[int, str, str]]:
    """A statement left out, moved past the next, or moved into or out of a loop or an `if`."""

    def moved(statement: Any, row: Any, margin: int, kind: str) -> tuple[int, str, str]:
        first, last = statement.lineno - 1, statement.end_lineno
        own = [" " * margin + line[statement.col_offset :] for line in lines[first:last]]
        rest = [[] if first <= place < last else [line] for place, line in enumerate(lines)]
        new = [line for group in [*rest[:row], own, *rest[row:]] for line in group]
        return first + 1, kind, "\n".join(new)

    for statement, following in pairwise(block):
        yield moved(statement, following.end_lineno, statement.col_offset, "the order of the lines")
    for outer in [node for node in block if isinstance(node, ast.For | ast.While | ast.If)]:
        body, place = outer.body, "whether it belongs inside the loop or outside"
        for inner in [*body, *outer.orelse]:
            yield moved(inner, outer.end_lineno, outer.col_offset, "the indentation")
            yield moved(inner, outer.lineno - 1, outer.col_offset, place)
        for other in block:
            if other.lineno > outer.lineno:
                yield moved(other, body[-1].end_lineno, body[0].col_offset, "the indentation")
            elif other is not outer:
                yield moved(other, body[0].lineno - 1, body[0].col_offset, place)


def _parts(node: ast.AST) -> Iterator[tuple[Any, Any]]:
    """Each node with its parent, apart from docstrings, messages and a function's heading."""
    for child in node.body if isinstance(node, ast.FunctionDef) else ast.iter_child_nodes(node):
        is_text = isinstance(child, ast.Expr) and isinstance(child.value, ast.Constant)
        if not is_text and not isinstance(child, ast.JoinedStr | ast.Raise | ast.Assert):
            yield child, node
            yield from _parts(child)


def _counters(definition: ast.AST) -> set[str]:
    return {
        name for loop in ast.walk(definition) if isinstance(loop, ast.For) for name in names_in(loop.target)
    }


def _lent(worked: ast.AST, definition: ast.AST, variables: set[str]) -> tuple[list[Any], ...]:
    """The solution's numbers, the operations that `definition` lacks, and expressions that it could use."""
    unknown, parts = names_in(worked, ast.Store) - variables, list(_parts(worked))
    numbers = [n.value for n, _ in parts if isinstance(n, ast.Constant) and isinstance(n.value, int | float)]
    lacking = Counter(_steps_of(worked)) - Counter(_steps_of(definition))
    steps = [step for step in lacking if not unknown & set(re.findall(r"\w+", "".join(step)))]
    unread = sorted(variables - names_in(definition, ast.Load))
    steps += [("(", f" {sign} {name})") for name in unread for sign in "+-*/"]
    given = [node.arg for node in ast.walk(definition) if isinstance(node, ast.arg)]
    steps += [("(", f" / len({name}))") for name in given if "/ len(" in ast.unparse(worked)]
    steps += [("", f"[{name}]") for name in sorted(_counters(definition))]
    return numbers, steps, [n for n, parent in parts if _is_a_value(n, parent) and not unknown & names_in(n)]


def _rewrites(definition: ast.AST, worked: ast.AST) -> Iterator[tuple[Any, int, str, str]]:
    """Each node of a function, with the boldness, text and kind of each thing that could take its place."""
    assigned = names_in(definition, ast.Store)
    variables = assigned | {node.arg for node in ast.walk(definition) if isinstance(node, ast.arg)}
    numbers, steps, pieces = _lent(worked, definition, variables)
    parts = [(node, parent) for node, parent in _parts(definition) if variables]
    read, counters = names_in(definition, ast.Load), _counters(definition)
    growing = r"(\w+)(?:\.append\(|\.insert\(|\.extend\(| \+=? \[)"
    grown = {n.lineno: set(re.findall(growing, ast.unparse(n))) for n, _ in parts if isinstance(n, ast.stmt)}
    is_one_line = sum(isinstance(node, ast.stmt) for node, _ in parts) <= 1
    for node, parent in parts:
        if isinstance(parent, ast.For | ast.comprehension) and node is parent.target:
            continue
        # A list that came to hold itself would hang numpy, and cost the rest of the search.
        others = variables - grown.get(getattr(node, "lineno", 0), set())
        # A result may have gone to the wrong variable, but no teacher would store it in one that is never
        # read.
        others = others & read - counters if isinstance(getattr(node, "ctx", None), ast.Store) else others
        for text, kind in _changes(node, sorted(others), numbers):
            yield node, CHANGE, text, "the axis" if getattr(parent, "arg", "") == "axis" else kind
        if isinstance(node, ast.Subscript | ast.Call | ast.Attribute) and _is_a_value(node, parent):
            yield from ((node, STEP, name, "which value it uses") for name in sorted(others))
        yield from ((node, ADD, *addition) for addition in _additions(node, parent))
        if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr | ast.If | ast.Break):
            yield node, ADD, "pass", "whether it is needed"
        # Giving a loop other things to go through can make up for a fault in its body.
        if _is_a_value(node, parent) and not isinstance(parent, ast.For):
            own = _text(node)
            yield from ((node, STEP, before + own + after, "what is missing") for before, after in steps)
            # A piece that drops the learner's variables would mend anything, and blame the last line.
            kept = [piece for piece in pieces if names_in(node) & assigned <= names_in(piece)]
            for piece in [] if is_one_line and isinstance(parent, ast.stmt | ast.Lambda) else kept:
                yield node, BORROW, _text(piece), f"`{ast.unparse(node)}`"


def edits(source: str, worked: ast.AST) -> list[Edit]:
    """Every small edit of the functions in `source`, the least bold first. Some may not compile.

    `worked`, the solution in the learner's own names, lends its numbers, operations and expressions.
    """
    lines, encoded, found = source.split("\n"), source.encode(), []
    starts = [0, *accumulate(len(line.encode()) + 1 for line in lines)]

    def span(node: Any) -> tuple[int, int]:
        return starts[node.lineno - 1] + node.col_offset, starts[node.end_lineno - 1] + node.end_col_offset

    for definition in reversed(ast.parse(source).body):
        for node, boldness, text, kind in _rewrites(definition, worked):
            if text not in (ast.unparse(node), _text(node)):
                found.append(Edit(boldness, node.lineno, kind, *span(node), text))
        for node in [definition, *(part for part, _ in _parts(definition))]:
            block = getattr(node, "body", None)
            for row, kind, text in _moves(block, lines) if isinstance(block, list) else []:
                found.append(Edit(CHANGE, row, kind, 0, starts[-1], text))
            values = node.args if isinstance(node, ast.Call) else getattr(node, "elts", [])
            for one, other in combinations(values, 2):
                (start, middle), (resume, end) = span(one), span(other)
                text = (encoded[resume:end] + encoded[middle:resume] + encoded[start:middle]).decode()
                found.append(Edit(CHANGE, one.lineno, "the order of the values", start, end, text))
    least_bold = {edit[3:]: edit for edit in sorted(found, key=lambda edit: -edit.boldness)}.values()
    return sorted(least_bold, key=lambda edit: (edit.boldness, len(edit.text) - edit.end + edit.start))
