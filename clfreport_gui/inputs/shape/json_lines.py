"""JSON Lines of any size, in blocks that Arrow parses side by side. The keys are those of records from all over."""

import codecs
import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.json

from clfreport_gui.core.predictions import Array
from clfreport_gui.inputs.read.arrays import from_values, to_texts
from clfreport_gui.inputs.read.delimited import BLOCK_BYTES
from clfreport_gui.inputs.read.json_files import invalid_json
from clfreport_gui.inputs.read.store import Store
from clfreport_gui.inputs.read.table import HEAD_ROWS, Block, Origin, Table, sample_size
from clfreport_gui.inputs.shape.records import Keys, are_records, from_records, leaves, value_at

LEAST_BYTES = 2 << 20  # a smaller file is parsed whole
_WINDOWS, _MOST_WINDOW_BYTES = 32, 1 << 17
_TYPES = {
    frozenset(kinds): kind
    for kinds, kind in (
        ((), pa.large_string()),
        ((str,), pa.large_string()),
        ((bool,), pa.bool_()),
        ((int,), pa.int64()),
        ((float,), pa.float64()),
        ((int, float), pa.float64()),
    )
}


def lines_table(store: Store, origin: Origin) -> Table | None:
    """None unless the file is large, and its lines are records."""
    if store.size < LEAST_BYTES or store.read(0, 64).lstrip(codecs.BOM_UTF8 + b" \r\n")[:1] != b"{":
        return None
    start = len(codecs.BOM_UTF8) * (store.read(0, 3) == codecs.BOM_UTF8)
    try:
        if store.after_lines(start, 1) >= store.size - 2:
            return None
        records = _records_after(store, start, HEAD_ROWS)
        quota = sample_size(len(records[0])) // _WINDOWS + 1
        seen = store.after_lines(start, len(records))
        places = np.linspace(seen, max(store.size - 2 * (seen - start) * quota // len(records), seen), _WINDOWS)
        for offset in sorted({store.after_lines(int(place), 1) for place in places}):
            records += _records_after(store, offset, quota)
    except (ValueError, TypeError, IndexError):
        return None
    return _LinesTable(store, origin, start, records) if are_records(records) and any(records) else None


def _records_after(store: Store, offset: int, count: int) -> list[Any]:
    records: list[Any] = []
    with store.open() as file:
        file.seek(offset)
        while len(records) < count and file.tell() - offset < _MOST_WINDOW_BYTES and (line := file.readline()):
            records += [json.loads(line)] if line.strip() else []
    return records


def _type_of(values: Sequence[Any]) -> pa.DataType | None:
    kinds = frozenset(type(value) for value in values if value is not None)
    if kinds == {list}:
        inner = _type_of(list(chain.from_iterable(filter(None, values))))
        return inner and pa.list_(inner)
    return _TYPES.get(kinds)


def _fields(types: dict[Keys, pa.DataType]) -> list[tuple[str, pa.DataType]]:
    def inside(outer: str) -> pa.DataType:
        return pa.struct(_fields({keys[1:]: kind for keys, kind in types.items() if keys[0] == outer}))

    return [(key, types.get((key,)) or inside(key)) for key in dict.fromkeys(keys[0] for keys in types)]


class _LinesTable(Table):
    def __init__(self, store: Store, origin: Origin, start: int, records: list[dict[str, Any]]) -> None:
        columns = dict(leaves(store.name, from_records(records)))
        self.store, self._start = store, start
        self.keys, self.types = list(columns), list(map(_type_of, columns.values()))
        samples = [to_texts(from_values(values)) for values in columns.values()]
        super().__init__(origin, [".".join(keys) for keys in columns], samples)

    def blocks(self) -> Iterator[tuple[Block, float]]:
        for start, length in self.store.spans(self._start, BLOCK_BYTES):
            yield _Lines(self, start, length), (start + length) / self.store.size


@dataclass(frozen=True, eq=False)
class _Lines(Block):
    table: _LinesTable
    start: int
    length: int

    def read(self, columns: Sequence[int], coded: Collection[int] = ()) -> list[pa.Array]:
        data, table = self.table.store.read(self.start, self.length), self.table
        if all(table.types[column] for column in columns):
            with suppress(pa.ArrowInvalid, UnicodeError):  # a value of another type than in the sample, or a mistake
                return self._parse(data, columns)
        records = [self._record(line, place) for place, line in enumerate(data.split(b"\n")) if line.strip()]
        return [from_values([value_at(record, table.keys[column]) for record in records]) for column in columns]

    def _parse(self, data: bytes, columns: Sequence[int]) -> list[pa.Array]:
        keys = self.table.keys
        schema = pa.schema(_fields({keys[column]: self.table.types[column] for column in columns}))
        parsed = pa.json.read_json(
            pa.py_buffer(data),
            pa.json.ReadOptions(use_threads=False, block_size=len(data) + 1),
            pa.json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="ignore"),
        )
        ends = np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")) + (not data.endswith(b"\n"))
        if parsed.num_rows != ends and parsed.num_rows != len(self.lines()):
            raise pa.ArrowInvalid
        arrays = []
        for outer, *inner in (keys[column] for column in columns):
            array = parsed.column(outer).combine_chunks()
            for key in inner:
                array = array.flatten()[array.type.get_field_index(key)]
            array.validate(full=True)
            arrays.append(array)
        return arrays

    def _record(self, line: bytes, place: int) -> Any:
        try:
            if not isinstance(record := json.loads(line), dict):
                raise json.JSONDecodeError("Expecting an object", "", 0)
        except ValueError as error:
            store, where = self.table.store, getattr(error, "colno", 1)
            cause = getattr(error, "msg", error)
            raise invalid_json(store.name, store.line_at(self.start) + place, where, cause) from error
        return record

    def lines(self) -> Array:
        store = self.table.store
        lines = store.read(self.start, self.length).split(b"\n")
        return np.flatnonzero([bool(line.strip()) for line in lines]) + store.line_at(self.start)
