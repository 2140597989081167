"""A table whose columns are already in memory."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from clfreport_gui.core.predictions import Array
from clfreport_gui.inputs import limits
from clfreport_gui.inputs.cells import cell_text
from clfreport_gui.inputs.columns import from_numpy, from_texts, from_values, to_texts, without_unused
from clfreport_gui.inputs.layout import HEAD_ROWS, TAIL_ROWS, Numbered, find_layout, footer_length, left_out, sideways
from clfreport_gui.inputs.table import Block, NoRows, Origin, Table, sample_rows
from clfreport_gui.messages import Notice, UserError, listing, tr
from clfreport_gui.progress import advance
from clfreport_gui.request import ReadOptions

_BLOCK_ROWS = 1 << 19


class MemoryTable(Table):
    def __init__(
        self, origin: Origin, header: Sequence[str] | None, columns: Sequence[Any], lines: Array | None = None
    ) -> None:
        """Each column is an Arrow array, or a dense or sparse rows x k array."""
        vectors = {place: column for place, column in enumerate(columns) if not isinstance(column, pa.Array)}
        lengths = [column.shape[0] if place in vectors else len(column) for place, column in enumerate(columns)]
        if len(set(lengths)) > 1:
            names = header or range(1, len(columns) + 1)
            raise UserError(
                tr(
                    "The lists in {file} differ in length ({lengths}). Each needs one entry for every sample.",
                    file=origin.name,
                    lengths=listing(f"{name}: {n:,}" for name, n in zip(names, lengths, strict=True)),
                )
            )
        self.laid_out: Numbered | None = None  # all the cells of a small sheet
        self._columns, self._lines, self._length = columns, lines, lengths[0] if lengths else 0
        limits.check_shape(origin.name, self._length, max((v.shape[1] for v in vectors.values()), default=0))
        rows = sample_rows(self._length, len(columns))
        samples = [
            to_texts((_Printed(column) if place in vectors else column).take(from_numpy(rows)))
            for place, column in enumerate(columns)
        ]
        super().__init__(origin, header, samples, vectors)

    def __len__(self) -> int:
        return self._length

    def grids(self, most_rows: int) -> Iterator[Numbered]:
        yield from super().grids(most_rows) if self.laid_out is None else [self.laid_out]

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


def _flattened(file: str, shape: tuple[int, ...]) -> list[Notice]:
    return [
        Notice("flattened", tr("Each element of the {shape} array in {file} is one sample.", shape=shape, file=file))
    ]


def table_from_array(origin: Origin, array: Array, paired: bool) -> MemoryTable:
    """Beside another file, a matrix holds scores or indicators. Alone, its columns have the roles."""
    array = array.ravel() if array.ndim == 0 or sum(size > 1 for size in array.shape) <= 1 else array.squeeze()
    start = array[:1000]
    whole = start.dtype.kind not in "biuf" or (start.max(initial=0) > 1 and (start == start.round()).all())
    if paired and (array.ndim > 2 or (whole and array.ndim == 2 and array.shape[1] > 2)) and start.dtype.kind != "f":
        origin.notices.append(partial(_flattened, origin.name, array.shape))
        array = array.ravel()
    if array.ndim > 2:
        raise UserError(
            tr(
                "{file} holds an array of shape {shape}. Reshape it to one row for each sample.",
                file=origin.name,
                shape=array.shape,
            )
        )
    if array.ndim == 1 or (paired and not whole):
        return MemoryTable(origin, None, [column_from_array(array)])
    columns = array if len(array) == 2 < array.shape[1] else array.T
    limits.check_shape(origin.name, columns=len(columns))
    return MemoryTable(origin, None, [column_from_array(column) for column in columns])


def table_from_list(origin: Origin, items: list[Any], options: ReadOptions, paired: bool) -> MemoryTable:
    """A list of labels, or of rows, as JSON or Python prints it."""
    nested = bool(items) and all(isinstance(item, list) for item in items)
    if not nested or len(set(map(len, items))) > 1 or not items[0]:
        return MemoryTable(origin, None, [from_values(items)])
    if paired:
        try:
            return table_from_array(origin, np.array(items, float), paired)
        except (ValueError, TypeError, OverflowError):
            return MemoryTable(origin, None, [from_values(items)])
    if _are_matrices_of_labels(items):
        raise UserError(
            tr("{file} holds a 2 × 2 matrix for each label. Open the predictions that they count.", file=origin.name)
        )
    return table_from_rows(origin, items, options)


def _are_matrices_of_labels(items: list[Any]) -> bool:
    """As multilabel_confusion_matrix gives them: each counts all the samples."""
    try:
        start = np.array(items[:100], float)
    except (ValueError, TypeError, OverflowError):
        return False
    return start.shape[1:] == (2, 2) and np.ptp(start.sum(axis=(1, 2))) == 0 and start.max() > 1


def table_from_rows(origin: Origin, rows: Sequence[Sequence[Any]], options: ReadOptions) -> MemoryTable:
    """A grid of cells as a person lays it out, with its titles, header and footers."""
    numbered = [
        (line, row) for line, row in enumerate(rows, 1) if line > (options.skip_lines or 0) and row.count("") < len(row)
    ]
    if not numbered:
        raise NoRows(origin.name)

    def texts(part: Sequence[tuple[int, Sequence[Any]]]) -> list[tuple[int, list[str]]]:
        return [(line, [cell_text(value) for value in row]) for line, row in part]

    head = texts(numbered[:HEAD_ROWS])
    if turned := sideways([row for _, row in head]):
        return table_from_rows(origin, turned, ReadOptions(header=options.header))
    layout = find_layout(head, options)
    body = numbered[layout.first_row :]
    footers = footer_length(texts(body[-TAIL_ROWS:]), layout, head)
    origin.notices.append(
        partial(left_out, origin.name, layout.titles, [line for line, _ in body[len(body) - footers :]])
    )
    body = body[: len(body) - footers]
    origin.reading = replace(origin.reading, skip_lines=layout.skip_lines, header=layout.header is not None)
    origin.header_in_doubt = layout.in_doubt
    columns = []
    for place in range(layout.width):
        advance(place / layout.width)
        columns.append(from_values([row[place] if place < len(row) else "" for _, row in body]))
    table = MemoryTable(origin, layout.header, columns, np.array([line for line, _ in body], np.int64))
    table.laid_out = texts(numbered) if len(numbered) <= 2 * layout.width + 60 else []
    table.line_range = range(layout.first_line, body[-1][0] + 1)
    return table
