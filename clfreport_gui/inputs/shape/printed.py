"""Lists as Python, NumPy or R print them, or as Python source writes them. Nothing is run."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from textwrap import dedent
from typing import Any

from clfreport_gui.inputs.lexicon import hints
from clfreport_gui.inputs.read.cells import cell_text, parse_list
from clfreport_gui.inputs.read.store import damaged
from clfreport_gui.inputs.read.table import Origin, Table
from clfreport_gui.inputs.shape.counted import matrix_tables
from clfreport_gui.inputs.shape.lists import as_matrix, tables_of_columns, tables_of_list
from clfreport_gui.inputs.shape.matrices import with_captions
from clfreport_gui.messages import Notice, UserError, tr

OPENING = re.compile(
    r"^[ \t]*(?:([^\W\d][^\n=:：<\"'[]{0,60}?)\s*(?:=|:|：|<-)[ \t]*)?((?:[\w.]+\(\s*)?\[|c\()", re.MULTILINE
)
_LIST_END = re.compile(r"[])][ \t\r]*$", re.MULTILINE)
_MOST_LISTS = 400
_MOST_SOURCE = 1 << 20  # characters, and items that a list is repeated to
_WRAPPERS = {"array", "asarray", "tensor", "Tensor", "constant", "Series", "list", "matrix"}
_CHANGING = {"append", "extend", "insert", "pop", "remove", "reverse", "sort", "clear"}
_STATEMENT = re.compile(r"^\s*(?:>>> )?[\w.]+(?: *\(|(?:, *\w+)* *=)", re.MULTILINE)


@dataclass(frozen=True)
class Printed:
    name: str
    items: list[Any]
    line: int
    above: tuple[str, ...] = ()  # the lines before it
    length: int = 0  # of its text
    computed_on: int = 0  # a line of source that makes or changes it


def python_lists(text: str) -> list[Printed]:
    """The literals that a program gives names to, or passes to a call. None if the text is no such program."""
    if len(text) > _MOST_SOURCE or "[" not in text or not _STATEMENT.search(text):
        return []
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(dedent(re.sub(r"(?m)^(?:>>>|\.\.\.) ?|^[%!].*", "", text)))
    except (SyntaxError, ValueError, MemoryError):
        return []
    literals = list(_literals(tree, ""))
    assigned = {value: name for node in ast.walk(tree) for name, value in _assignments(node)}
    last = {assigned[node]: node for _, node, _ in literals if node in assigned}
    changes, roles = sorted(_changes(tree)), dict(_roles(tree))
    found = []
    for name, node, items in literals:
        if node not in assigned or last[name] is node:
            later = (line for line, changed in changes if changed == name and line >= node.lineno and node in assigned)
            found.append(Printed(roles.get(name, name), items, node.lineno, computed_on=next(later, 0)))
    unknown = {name: line for line, name in changes if name not in last and hints(name).says("prediction")}
    return found and found + [Printed(name, [], line, computed_on=line) for name, line in unknown.items()]


def _assignments(node: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    match node:
        case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=values)):
            yield from zip(map(ast.unparse, names), values, strict=False)
        case ast.Assign(targets=[target, *_], value=value) | ast.AnnAssign(target=target, value=ast.expr() as value):
            yield ast.unparse(target), value


def _changes(tree: ast.Module) -> Iterator[tuple[int, str]]:
    """The lines on which a name gets a value that only running them would tell."""
    for node in ast.walk(tree):
        match node:
            case ast.AugAssign(target=target) | ast.Subscript(value=target, ctx=ast.Store() | ast.Del()):
                yield target.lineno, ast.unparse(target)
            case ast.Call(func=ast.Attribute(value=target, attr=method)) if method in _CHANGING:
                yield target.lineno, ast.unparse(target)
        for name, value in _assignments(node):
            if _value(value) is ... and _variable(value) != name:
                yield value.lineno, name


def _roles(tree: ast.Module) -> Iterator[tuple[str, str]]:
    """A list whose name tells nothing is called after the parameter that it is passed as."""
    for node in ast.walk(tree):
        if isinstance(node, ast.keyword) and node.arg and (name := _variable(node.value)):
            if hints(node.arg).says("truth") and not hints(name).side:
                yield name, node.arg
            elif hints(node.arg).says("prediction") and not hints(name).side:
                yield name, f"{name} ({node.arg})"


def _variable(node: ast.expr) -> str | None:
    match node:
        case ast.Name(id=name):
            return name
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=[first, *_]) if name in _WRAPPERS:
            return _variable(first)
    return None


def _literals(node: ast.AST, name: str) -> Iterator[tuple[str, ast.expr, list[Any]]]:
    if isinstance(node, ast.expr) and isinstance(items := _value(node), list):
        yield name, node, items
    elif isinstance(node, ast.Assign | ast.AnnAssign):
        for target, value in _assignments(node):
            yield from _literals(value, target)
    elif isinstance(node, ast.keyword):
        yield from _literals(node.value, node.arg or "")
    elif isinstance(node, ast.Dict):
        for key, value in zip(node.keys, node.values, strict=True):
            yield from _literals(value, str(key.value) if isinstance(key, ast.Constant) else "")
    elif isinstance(node, ast.Module | ast.stmt | ast.Call):  # within any other expression, a list is not the value
        for child in ast.iter_child_nodes(node):
            yield from _literals(child, "")


def _value(node: ast.expr) -> Any:
    """`...` for anything that would have to be run. Lists can be added and repeated."""
    match node:
        case ast.Constant(value=value):
            return value
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as number)):
            return -number
        case ast.List(elts=elements) | ast.Tuple(elts=elements):
            items = list(map(_value, elements))
            return ... if ... in items else items
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=[first, *_]) if name in _WRAPPERS:
            return _value(first)
        case ast.BinOp(left=left, op=op, right=right) if not isinstance(left, ast.Call):  # arrays add by element
            sides = sorted((_value(left), _value(right)), key=lambda side: not isinstance(side, list))
            if isinstance(op, ast.Add) and isinstance(sides[1], list):
                return sides[0] + sides[1]
            is_repeat = isinstance(op, ast.Mult) and isinstance(sides[0], list) and isinstance(sides[1], int)
            if is_repeat and len(str(sides[0])) * sides[1] <= 8 * _MOST_SOURCE:
                return sides[0] * sides[1]
    return ...


def printed_lists(file: str, text: str) -> list[Printed]:
    """Those that start a line, or follow its caption, and end one."""
    found: list[Printed] = []
    offset, line = 0, 1
    while (opening := OPENING.search(text, offset)) and len(found) < _MOST_LISTS:
        line += text.count("\n", offset, opening.start())
        start, depth, stop = opening.start(2), 0, opening.start(2)
        for closing in _LIST_END.finditer(text, start):
            depth += sum(
                text.count(a, stop, closing.end()) - text.count(b, stop, closing.end()) for a, b in ("[]", "()")
            )
            stop = closing.end()
            if depth <= 0:
                break
        if not opening.start() and text.count("[") > text.count("]"):
            raise damaged(file, tr("a list is not closed"))
        try:
            items = parse_list(text[start:stop])
        except ValueError:
            stop = opening.end()
        else:
            above = [own.strip() for own in text[max(offset, start - 200) : start].splitlines() if own.strip()][-2:]
            name = opening[1] or (above[-1].rstrip(":：") if above and above[-1].endswith((":", "：")) else "")
            found.append(Printed(name, items, line, tuple(above), stop - opening.start()))
        line += text.count("\n", opening.start(), stop)
        offset = stop
    return found


def tables_of_printed(origin: Origin, lists: list[Printed], paired: bool) -> Iterator[Table]:
    if any("..." in own.items for own in lists):
        raise UserError(
            tr(
                "{file} holds an array that was printed with “...” for most of its values. "
                "Save it with numpy.savetxt instead.",
                file=origin.name,
            )
        )
    computed = [own for own in lists if own.computed_on]
    longest = max(len(own.items) for own in lists)
    for own in computed:
        words = hints(own.name)
        if words.says("truth") or (own.items and (len(own.items) == longest or words.says("prediction"))):
            text = tr(
                "Line {line} of {file} changes “{name}”, and source is never run. "
                "Print the finished lists, and open those.",
                line=own.computed_on,
                file=origin.name,
                name=own.name,
            )
            raise UserError(text)
    unread = [own for own in computed if hints(own.name).says("prediction")]
    origin = replace(origin, notices=[*origin.notices, lambda: [_not_computed(origin.name, own) for own in unread]])
    named = [own for own in lists if hints(own.name).says("class names") and len(lists) > 1]
    lists = [own for own in lists if own not in named and own.items]
    names = [own.items for own in (*named, *lists)]
    squares = [] if paired else [(own, as_matrix(origin.name, own.items, names, own.line)) for own in lists]
    matrices = [with_captions(matrix, own.above) for own, matrix in squares if matrix]
    yield from matrix_tables(replace(origin, format="log"), matrices)
    origin = replace(origin, class_names=tuple(map(cell_text, named[0].items)) if named else ())
    if len(lists) == 1 and not matrices:
        yield from tables_of_list(origin, lists[0].items, paired)
    elif len(lists) > len(matrices) or any(hints(own.name).says("truth", "prediction") for own in lists):
        columns: dict[str, list[Any]] = {}
        for own in lists:
            name = own.name
            while name in columns:
                name += " "
            columns[name] = own.items
        yield from tables_of_columns(origin, columns)


def _not_computed(file: str, variable: Printed) -> Notice:
    text = tr(
        "Line {line} of {file} computes “{name}”. Source is never run, so the report is made without it.",
        line=variable.computed_on,
        file=file,
        name=variable.name,
    )
    return Notice("not-run", text)
