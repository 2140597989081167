"""A table whose columns are already in memory."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from clfreport_gui.core.predictions import Array
from clfreport_gui.inputs.read import limits
from clfreport_gui.inputs.read.arrays import from_numpy, from_texts, from_values, to_texts, without_unused
from clfreport_gui.inputs.read.table import Block, Origin, Table, sample_rows

_BLOCK_ROWS = 1 << 19


class MemoryTable(Table):
    def __init__(
        self, origin: Origin, header: Sequence[str] | None, columns: Sequence[Any], lines: Array | None = None
    ) -> None:
        """Each column is an Arrow array, or a dense or sparse rows x k array."""
        vectors = {place: column for place, column in enumerate(columns) if not isinstance(column, pa.Array)}
        length = 0 if not columns else columns[0].shape[0] if 0 in vectors else len(columns[0])
        self._columns, self._lines, self._length = columns, lines, length
        limits.check_shape(origin.name, self._length, max((v.shape[1] for v in vectors.values()), default=0))
        rows = sample_rows(self._length, len(columns))
        samples = [
            to_texts((_Printed(column) if place in vectors else column).take(from_numpy(rows)))
            for place, column in enumerate(columns)
        ]
        super().__init__(origin, header, samples, vectors)

    def __len__(self) -> int:
        return self._length

    def blocks(self) -> Iterator[tuple[Block, float]]:
        for start in range(0, self._length, _BLOCK_ROWS):
            stop = min(start + _BLOCK_ROWS, self._length)
            yield _Slice(self._columns, self._lines, start, stop), stop / self._length


@dataclass(frozen=True, eq=False)
class _Slice(Block):
    columns: Sequence[Any]
    all_lines: Array | None
    start: int
    stop: int

    def read(self, columns: Sequence[int], coded: Collection[int] = ()) -> list[pa.Array]:
        parts = [self.columns[column][self.start : self.stop] for column in columns]
        return [without_unused(part) if isinstance(part, pa.Array) else _Printed(part) for part in parts]

    def lines(self) -> Array:
        if self.all_lines is None:
            return np.arange(self.start + 1, self.stop + 1)
        return self.all_lines[self.start : self.stop]


class _Printed:
    """Stands in for an Arrow array, and prints only the rows of a matrix that are taken."""

    _MOST_ITEMS = 12

    def __init__(self, matrix: Any) -> None:
        self._matrix = matrix

    def __len__(self) -> int:
        return int(self._matrix.shape[0])

    def take(self, rows: pa.Array) -> pa.Array:
        start = self._matrix[:, : self._MOST_ITEMS][np.from_dlpack(rows)]
        end = ", …]" if self._matrix.shape[1] > self._MOST_ITEMS else "]"
        items = (start if isinstance(start, np.ndarray) else start.toarray()).tolist()
        return from_texts(["[" + ", ".join(f"{item:.4g}" for item in row) + end for row in items])


def column_of(values: Sequence[Any]) -> Any:
    """A column from Python values. Equally long lists of numbers become one matrix."""
    first = values[0] if values else None
    if isinstance(first, list) and first and any(isinstance(item, float) for item in first):
        try:
            return np.array(values, float)
        except (ValueError, TypeError, OverflowError):
            pass  # ragged or mixed: they are read as text, cell by cell
    return from_values(values)


def column_from_array(array: Array) -> Any:
    """A column from a numpy array of one or two dimensions."""
    if array.ndim == 2 and array.dtype.kind in "biuf":
        return array
    if array.dtype.kind in "iuf":
        wanted = np.float32 if array.dtype.itemsize == 2 and array.dtype.kind == "f" else array.dtype.type
        return from_numpy(array.astype(wanted, copy=False))
    return from_values(array.tolist())
