"""Parquet and Feather."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clfreport_gui.core.predictions import Array, sparse_rows
from clfreport_gui.inputs.read import limits
from clfreport_gui.inputs.read.arrays import from_numpy, to_numpy, to_texts, without_unused
from clfreport_gui.inputs.read.memory import MemoryTable
from clfreport_gui.inputs.read.store import Store
from clfreport_gui.inputs.read.table import SAMPLE_ROWS, Block, NoRows, Origin, Table, sample_rows

_INDICATORS = b"clfreport.indicators"


def read_feather(store: Store, origin: Origin) -> Table:
    batches, size = [], 0
    with store.open() as file:
        if store.read(0, 6) == b"ARROW1":
            reader = pa.ipc.open_file(file)
            stream = (reader.get_batch(place) for place in range(reader.num_record_batches))
        else:
            stream = reader = pa.ipc.open_stream(file)
        for batch in stream:
            batch.validate(full=True)
            size += batch.nbytes
            limits.check_size(store.name, size, limits.MAX_EXPANDED_BYTES)
            batches.append(batch)
    table = _flat(pa.Table.from_batches(batches, reader.schema))
    table = table.cast(pa.schema(field.with_type(_without_views(field.type)) for field in table.schema))
    pairs = zip(table.schema, table.columns, strict=True)
    columns = [
        _stored(field, column.chunk(0) if column.num_chunks == 1 else column.combine_chunks())
        for field, column in pairs
    ]
    return MemoryTable(origin, _header(table), columns)


def feather_bytes(columns: Mapping[str, Any]) -> bytes:
    """Each column is an Arrow array, or a dense or sparse rows x k array."""
    fields, arrays = [], []
    for name, column in columns.items():
        metadata = None
        if isinstance(column, np.ndarray):
            values = column.ravel() if column.dtype in (np.float32, np.float64) else column.astype(np.float32).ravel()
            column = pa.FixedSizeListArray.from_arrays(from_numpy(values), column.shape[1])
        elif not isinstance(column, pa.Array | pa.ChunkedArray):
            metadata, parts = {_INDICATORS: str(column.shape[1])}, (column.indptr.astype(np.int64), column.indices)
            column = pa.LargeListArray.from_arrays(*map(from_numpy, parts))
        fields.append(pa.field(name, column.type, metadata=metadata))
        arrays.append(column)
    sink, table = pa.BufferOutputStream(), pa.Table.from_arrays(arrays, schema=pa.schema(fields))
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return bytes(sink.getvalue())


def _stored(field: pa.Field, array: pa.Array) -> Any:
    """Sparse indicators are stored as the positions of their ones."""
    width = (field.metadata or {}).get(_INDICATORS, b"")
    if not (width.isdigit() and pa.types.is_large_list(field.type) and pa.types.is_integer(field.type.value_type)):
        return _matrix_or_same(array)
    places = to_numpy(array.values)
    if len(places) and not 0 <= places.min() <= places.max() < int(width):
        return array
    return sparse_rows(
        (np.ones(len(places), np.int32), places, to_numpy(array.offsets)), shape=(len(array), int(width))
    )


def _without_views(kind: pa.DataType) -> pa.DataType:
    """polars writes text as views, from which Arrow cannot take rows."""
    if pa.types.is_dictionary(kind):
        return pa.dictionary(kind.index_type, _without_views(kind.value_type))
    if pa.types.is_large_list(kind):
        return pa.large_list(_without_views(kind.value_type))
    return {pa.string_view(): pa.large_string(), pa.binary_view(): pa.large_binary()}.get(kind, kind)


def _flat(table: pa.Table) -> pa.Table:
    """Structs become columns such as `prediction.label`. Spark's vectors keep only their values."""
    while any(pa.types.is_struct(field.type) for field in table.schema):
        table = table.flatten()
    names = table.column_names
    vectors = {name.removesuffix("values") for name in names if name.endswith(".values")}
    parts = {stem + part for stem in vectors if stem + "indices" in names for part in ("type", "size", "indices")}
    return table.select([place for place, name in enumerate(names) if name not in parts])


def _header(table: pa.Table) -> list[str]:
    return ["" if name.startswith("__index_level_") else name for name in table.column_names]


def _holds_floats(kind: pa.DataType) -> bool:
    listed = pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind)
    return bool(listed and pa.types.is_floating(kind.value_type))


def _matrix_or_same(array: pa.Array) -> Any:
    if _holds_floats(array.type) and len(array) and not array.null_count:
        lengths = to_numpy(pc.list_value_length(array))
        if lengths.min() == lengths.max() > 0:
            return to_numpy(array.flatten(), np.nan).reshape(len(array), -1)
    return array


class ParquetTable(Table):
    def __init__(self, store: Store, origin: Origin) -> None:
        from pyarrow.parquet import ParquetFile

        self._store = store
        with store.open() as file:
            parquet = ParquetFile(file)
            self._metadata = parquet.metadata
            limits.check_shape(origin.name, self._metadata.num_rows, self._metadata.num_columns)
            self._groups = [self._metadata.row_group(place).num_rows for place in range(self._metadata.num_row_groups)]
            filled = [place for place, rows in enumerate(self._groups) if rows]
            if not filled:
                raise NoRows(origin.name)
            spread = filled[:: -(-len(filled) // 4)]
            heads = [next(parquet.iter_batches(SAMPLE_ROWS, [place], use_threads=False)) for place in spread]
        whole = pa.Table.from_batches(heads)
        head = _flat(whole)
        self._flat_names = head.column_names
        self._roots = [max(filter(name.startswith, whole.column_names), key=len) for name in head.column_names]
        texts = (field.name for field in whole.schema if field.type in (pa.string(), pa.large_string()))
        self._texts_stored = {name for name in texts if whole.schema.get_field_index(name) >= 0}
        rows = from_numpy(sample_rows(len(head), head.num_columns))
        samples = [to_texts(column.combine_chunks().take(rows)) for column in head.columns]
        super().__init__(origin, _header(head), samples)

    def blocks(self) -> Iterator[tuple[Block, float]]:
        start = 0
        for place, rows in enumerate(self._groups):
            if rows:
                yield _RowGroup(self, place, start, rows), (place + 1) / len(self._groups)
            start += rows

    def read_group(self, group: int, columns: Sequence[int], coded: Collection[int]) -> list[pa.Array]:
        from pyarrow.parquet import ParquetFile

        roots = list(dict.fromkeys(self._roots[column] for column in columns))
        dictionaries = [self._roots[column] for column in coded if self._roots[column] in self._texts_stored]
        limits.check_size(self.name, self._metadata.row_group(group).total_byte_size, limits.MAX_EXPANDED_BYTES)
        with self._store.open() as file:
            parquet = ParquetFile(
                file, metadata=self._metadata, read_dictionary=dictionaries, page_checksum_verification=True
            )
            table = _flat(parquet.read_row_group(group, roots, use_threads=False))
        # Names can repeat, so a column is known by its name and by how many namesakes stand before it.
        names = self._flat_names
        places = [table.schema.get_all_field_indices(names[c])[names[:c].count(names[c])] for c in columns]
        return [without_unused(table.column(place).combine_chunks()) for place in places]


@dataclass(frozen=True, eq=False)
class _RowGroup(Block):
    table: ParquetTable
    place: int
    start: int
    rows: int

    def read(self, columns: Sequence[int], coded: Collection[int] = ()) -> list[pa.Array]:
        return self.table.read_group(self.place, columns, coded)

    def lines(self) -> Array:
        return np.arange(self.start + 1, self.start + self.rows + 1)
