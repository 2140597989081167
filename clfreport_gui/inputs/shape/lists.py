"""The tables that lists and arrays could be, whether they come from JSON, NumPy, Python source or a printout."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from clfreport_gui.core.predictions import Array
from clfreport_gui.inputs.lexicon import hints
from clfreport_gui.inputs.read import limits
from clfreport_gui.inputs.read.arrays import from_values
from clfreport_gui.inputs.read.cells import cell_text
from clfreport_gui.inputs.read.grid import MemoryGrid
from clfreport_gui.inputs.read.memory import MemoryTable, column_from_array, column_of
from clfreport_gui.inputs.read.table import Origin, Table
from clfreport_gui.inputs.shape.counted import matrix_tables
from clfreport_gui.inputs.shape.frames import tables_in
from clfreport_gui.inputs.shape.matrices import MOST_CLASSES, Matrix, matrices_in
from clfreport_gui.messages import Notice, UserError, listing, tr

_MOST_LENGTHS = 4


def tables_of_columns(origin: Origin, lists: Mapping[str, Any]) -> Iterator[Table]:
    """Lists of one length are a table. The others describe the run, or else one of them was cut short."""
    lists = {name: values for name, values in lists.items() if len(values)}
    lengths = Counter(map(len, lists.values()))

    def table(origin: Origin, names: Sequence[str], length: int) -> Table:
        parts = (lists[name] if len(lists[name]) == length else lists[name][:length] for name in names)
        columns = [column_from_array(part) if isinstance(part, np.ndarray) else column_of(part) for part in parts]
        return MemoryTable(origin, names if any(name.strip() for name in names) else None, columns)

    for length in sorted(lengths, key=lambda length: (lengths[length] == 1, -length))[:_MOST_LENGTHS]:
        own = replace(origin, fit=origin.fit * (1 if length == max(lengths) else 0.3))
        yield table(own, [name for name in lists if len(lists[name]) == length], length)
    named = [name for name in lists if not name.strip() or hints(name).says("truth", "prediction", "outcome")]
    if len(uneven := {len(lists[name]) for name in named}) > 1:
        text = tr(
            "The lists in {file} differ in length ({lengths}). Each needs one entry for every sample.",
            file=origin.name,
            lengths=listing(f"{name.strip() or place}: {len(lists[name]):,}" for place, name in enumerate(named, 1)),
        )
        yield table(replace(origin, fit=0.0, problem=UserError(text)), named, min(uneven))


def as_matrix(file: str, rows: Any, names: Sequence[Any] = (), line: int = 1) -> Matrix | None:
    """A square array of counts, under the first of `names` that is a name for each class."""
    is_square = 1 < len(rows) <= MOST_CLASSES and all(
        isinstance(r, list | np.ndarray) and len(r) == len(rows) for r in rows
    )
    if not is_square or isinstance(rows[0][0], list | dict | np.ndarray):
        return None
    fitting = (own for own in names if len(own) == len(rows) == len({*map(str, own)}) and isinstance(own[0], str))
    header = [str(name) for name in next(fitting, range(len(rows)))]
    cells = ([name, *map(cell_text, list(row))] for name, row in zip(header, rows, strict=True))
    return next(matrices_in(file, list(enumerate([["", *header], *cells], line - 1))), None)


def tables_of_list(origin: Origin, items: list[Any], paired: bool) -> Iterator[Table]:
    """A list of labels, or of rows. `paired` says that there are other files."""
    nested = bool(items) and all(isinstance(item, list) for item in items)
    if not nested or len(set(map(len, items))) > 1 or not items[0]:
        yield MemoryTable(origin, None, [from_values(items)])
        return
    with suppress(ValueError, TypeError, OverflowError):
        if (array := np.array(items, float)).ndim > 2 or paired:
            yield from tables_of_array(origin, array, paired)
            return
    if paired:
        yield MemoryTable(origin, None, [from_values(items)])
        return
    grid = MemoryGrid(origin, items)
    found = [matrix] if (matrix := as_matrix(origin.name, items)) else []
    yield from matrix_tables(origin, found or list(matrices_in(origin.name, grid.all_rows(len(items[0]) + 8) or [])))
    grid.origin = replace(origin, fit=0.0 if found else 1.0)
    yield from tables_in(grid)


def tables_of_array(origin: Origin, array: Array, paired: bool) -> Iterator[Table]:
    """Beside another file, a matrix holds scores, indicators or a mask. Alone, its columns have the roles."""
    array = array.ravel() if sum(size > 1 for size in array.shape) <= 1 else array.squeeze()
    if array.ndim == 1:
        yield MemoryTable(origin, None, [column_from_array(array)])
        return
    start = array[:100]
    is_whole = start.dtype.kind != "f" or (start == start.round()).all()
    if paired and is_whole:
        flattened = replace(origin, fit=0.3, notices=[partial(_flattened, origin.name, array.shape)])
        yield MemoryTable(flattened, None, [column_from_array(array.ravel())])
    if array.ndim > 2:
        if not (paired and is_whole):
            raise _too_deep(origin.name, start, array.shape)
        return
    if paired:
        yield MemoryTable(origin, None, [column_from_array(array)])
    elif matrix := as_matrix(origin.name, array):
        yield from matrix_tables(origin, [matrix])
    columns = array if len(array) == 2 < array.shape[1] else array.T
    if not paired or len(columns) <= 3:
        limits.check_shape(origin.name, columns=len(columns))
        fit = 0.0 if paired or len(array) == len(array.T) else 1.0
        yield MemoryTable(replace(origin, fit=fit), None, [column_from_array(column) for column in columns])


def _flattened(file: str, shape: tuple[int, ...]) -> list[Notice]:
    text = tr("Each element of the {shape} array in {file} is one sample.", shape=shape, file=file)
    return [Notice("flattened", text)]


def _too_deep(file: str, start: Array, shape: tuple[int, ...]) -> UserError:
    # Each of multilabel_confusion_matrix's tables counts all the samples.
    if shape[1:] == (2, 2) and start.dtype.kind in "iuf" and np.ptp(start.sum(axis=(1, 2))) == 0:
        text = tr("{file} holds a 2 × 2 matrix for each label. Open the predictions that they count.", file=file)
    else:
        text = tr(
            "{file} holds an array of shape {shape}. Reshape it to one row for each sample.", file=file, shape=shape
        )
    return UserError(text)
