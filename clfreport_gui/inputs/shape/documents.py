"""The tables in a JSON document. Each place that holds one is a sheet, named by its path."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from clfreport_gui.core.predictions import Array
from clfreport_gui.inputs.lexicon import hints
from clfreport_gui.inputs.read.cells import cell_text
from clfreport_gui.inputs.read.memory import MemoryTable, column_of
from clfreport_gui.inputs.read.table import Origin, Table
from clfreport_gui.inputs.shape.counted import matrix_tables
from clfreport_gui.inputs.shape.lists import as_matrix, tables_of_columns, tables_of_list
from clfreport_gui.inputs.shape.matrices import matrices_in
from clfreport_gui.inputs.shape.records import Columns, are_records, flattened, from_records

_MOST_PARTS = 50
_DEEPEST = 4


def tables_of_document(origin: Origin, document: Any, lines: Array | None, paired: bool) -> Iterator[Table]:
    if isinstance(document, dict):
        yield from _tables_of_object(origin, document, (), [], paired)
    elif are_records(document):
        yield _table(origin, from_records(document), lines)
    elif isinstance(document, list):
        yield from tables_of_list(origin, document, paired)


def _tables_of_object(
    origin: Origin, node: dict[str, Any], path: tuple[str, ...], names: Sequence[Any], paired: bool
) -> Iterator[Table]:
    """`names` are the lists further out, any of which could name the classes of a matrix."""

    def at(*keys: str) -> Origin:
        return origin.with_reading(sheet=".".join([*path, *keys]).encode(errors="replace").decode() or None)

    if isinstance(node.get("columns"), list) and isinstance(node.get("data"), list):  # as pandas splits a frame
        yield from tables_of_list(at(), [node["columns"], *node["data"]], False)
        return
    lists = {key: value for key, value in node.items() if isinstance(value, list) and value}
    objects = {key: value for key, value in node.items() if isinstance(value, dict) and value}
    names = [*lists.values(), *names]
    if not lists and not objects and node:
        yield _table(at(), {"id": list(node), "value": list(node.values())})
        if not path and len(node) <= _MOST_PARTS:
            yield _table(replace(at(), fit=0.3), from_records([node]))
    elif len(objects) == len(node) > 1 and not _are_parts(objects):
        yield from _tables_by_key(at(), objects)
    if len(lists) > _MOST_PARTS and paired:  # each sample's labels, under its id
        yield _table(at(), {"id": list(lists), "value": list(lists.values())})
    elif not all(map(are_records, lists.values())):  # with any list for each model under a key such as "predictions"
        inner = {f"{outer}.{key}": own for outer, part in objects.items() for key, own in part.items()}
        lengths = set(map(len, lists.values()))
        inner = {key: own for key, own in inner.items() if isinstance(own, list) and len(own) in lengths}
        yield from tables_of_columns(at(), flattened(origin.name, lists | inner))
    for key, value in list((lists | objects).items()) if len(node) <= 4 * _MOST_PARTS and len(path) < _DEEPEST else ():
        if isinstance(value, dict):
            yield from _tables_of_object(origin, value, (*path, key), names, paired)
        elif are_records(value):
            yield _table(at(key), from_records(value))
        elif matrix := as_matrix(origin.name, value, names):
            fit = 1.0 if hints(" ".join([*path, key])).says("matrix") or matrix.down[0] != "0" else 0.5
            yield from matrix_tables(at(key), [replace(matrix, fit=fit)])


def _are_parts(objects: dict[str, dict[str, Any]]) -> bool:
    """Whether each holds whole columns. Lists of uneven length, or short ones, are the labels of one sample."""

    def is_part(name: str, part: dict[str, Any]) -> bool:
        lengths = {len(value) for value in part.values() if isinstance(value, list)}
        return bool(lengths) and (max(lengths) >= 10 or hints(name).says("training", "held out", "validation"))

    return len(objects) <= _MOST_PARTS and all(is_part(name, part) for name, part in objects.items())


def _tables_by_key(origin: Origin, objects: dict[str, dict[str, Any]]) -> Iterator[Table]:
    """A record for each key, or a column for each."""
    inner = list(dict.fromkeys(chain.from_iterable(objects.values())))
    if len(inner) <= max(len(objects), 4 * _MOST_PARTS):
        yield _table(origin, {"id": list(objects)} | from_records(list(objects.values())))
    if len(objects) <= 4 * _MOST_PARTS:
        yield _table(origin, {"": inner} | {key: list(map(part.get, inner)) for key, part in objects.items()})
    if len(objects) <= 4 * _MOST_PARTS >= len(inner):
        rows = ([key, *(cell_text(part.get(name, 0)) for name in inner)] for key, part in objects.items())
        yield from matrix_tables(origin, list(matrices_in(origin.name, list(enumerate([["", *inner], *rows])))))


def _table(origin: Origin, columns: Columns, lines: Array | None = None) -> Table:
    flat = flattened(origin.name, columns)
    return MemoryTable(origin, list(flat), [column_of(values) for values in flat.values()], lines)
