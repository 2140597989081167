"""What every reader produces: named columns that are read in blocks, and only when asked for."""

import re
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

import numpy as np
import pyarrow as pa

from clfreport_gui.core.predictions import Array
from clfreport_gui.inputs.read import limits
from clfreport_gui.inputs.read.arrays import (
    GROUPED,
    Coded,
    as_codes,
    as_matrix,
    as_measurements,
    as_numbers,
    as_text,
    from_numpy,
    merged,
    to_numpy,
    to_texts,
)
from clfreport_gui.inputs.read.cells import is_list, list_items
from clfreport_gui.messages import Notice, UserError, choose_columns, file_settings, listing, tr, trn
from clfreport_gui.progress import advance, side_by_side
from clfreport_gui.schema import ReadOptions

HEAD_ROWS = 48  # every sample starts with these
SAMPLE_ROWS = 2000
_SAMPLE_CELLS = 200_000
_T = TypeVar("_T")


class Block(ABC):
    """A run of rows."""

    @abstractmethod
    def read(self, columns: Sequence[int], coded: Collection[int] = ()) -> list[pa.Array]:
        """An array for each column. Those in `coded` hold labels, and are best given as dictionaries."""

    @abstractmethod
    def lines(self) -> Array:
        """The line, sheet row or record of the file that each row comes from."""


@dataclass(eq=False)
class Origin:
    """How a table was read, for the user to see and overrule."""

    name: str
    format: str
    reading: ReadOptions = field(default_factory=ReadOptions)
    sheets: tuple[str, ...] = ()
    # Worded when asked for, because a table outlasts a change of language.
    notices: list[Callable[[], list[Notice]]] = field(default_factory=list)
    is_encoding_given: bool = False
    fit: float = 1.0  # from 0 to 1: how well the cells suit this way of laying them out
    problem: UserError | None = None  # why there is no report, if this is the way to read them
    axes: tuple[str, str] = ("", "")  # of a matrix: the words that describe what is taken as truth, and the other
    truth_across: bool = False  # of a matrix
    grid: Sequence[Sequence[str]] = ()  # of a matrix: its top left corner, as the file has it
    areas: tuple[tuple[str, float], ...] = ()  # of a matrix: the sizes that stand beside its predicted classes
    title: str = ""  # what stands above a matrix
    is_last: bool = False  # of several matrices in a log
    class_names: tuple[str, ...] = ()
    most_sampled: int = SAMPLE_ROWS  # fewer will do for one of many files
    path_columns: int = 0  # how many of the last columns come from the paths of its files

    def with_reading(self, **changes: Any) -> Self:
        return replace(self, reading=replace(self.reading, **changes), notices=list(self.notices))


class Table(ABC):
    def __init__(
        self,
        origin: Origin,
        header: Sequence[str] | None,
        samples: Sequence[Sequence[str]],
        vectors: Mapping[int, Any] | None = None,
    ) -> None:
        """`samples` has some rows' text for each column. `vectors` are columns that are rows x k arrays."""
        limits.check_shape(origin.name, columns=len(samples))
        if not samples or not samples[0]:
            raise NoRows(origin.name)
        self.origin = origin
        self.header = header
        self.names = _column_names(header or [""] * len(samples))
        self.samples = samples
        self.vectors = vectors or {}
        self.facts: dict[str, Any] = {}  # kept here by `guess`, so that each column is looked at once
        self._labels: dict[int, Coded] = {}
        self._numbers: dict[tuple[int, ...], Array] = {}
        self._texts: dict[int, pa.ChunkedArray] = {}
        self._distinct: dict[int, tuple[Array, pa.Array]] = {}
        self._blocks: list[Block] = []
        self._starts = np.zeros(1, np.int64)
        self._lock = threading.Lock()

    @property
    def name(self) -> str:
        return self.origin.name

    @property
    def line_range(self) -> range | None:
        """The lines that rows, blank ones too, take up."""
        return None

    @abstractmethod
    def blocks(self) -> Iterator[tuple[Block, float]]:
        """Each block in turn, with the share of the table that ends with it."""

    def notices(self) -> list[Notice]:
        return [notice for worded in self.origin.notices for notice in worded()]

    def __len__(self) -> int:
        self._find_blocks()
        return int(self._starts[-1])

    def _find_blocks(self) -> None:
        if not self._blocks:
            self._scan([0], (), lambda arrays: None)

    def load(
        self,
        labels: Collection[int] = (),
        numbers: Collection[tuple[int, ...]] = (),
        texts: Collection[int] = (),
        distinct: Collection[int] = (),
    ) -> None:
        """Read, in one pass, those of these columns that have not been read yet."""
        coders = {column: _Coder(self, column) for column in labels if column not in self._labels}
        groups = [group for group in numbers if group not in self._numbers]
        plain = [column for column in texts if column not in self._texts]
        uncoded = {column for group in groups for column in group}.union(plain)
        keys = [column for column in distinct if column not in self._distinct]
        wanted = sorted(uncoded.union(coders, keys))
        if not wanted:
            return
        readers = {group: self._number_reader(group) for group in groups}

        def convert(arrays: dict[int, pa.Array]) -> tuple[list[Any], ...]:
            return (
                [coder.add(arrays[column]) for column, coder in coders.items()],
                [readers[group]([arrays[column] for column in group]) for group in groups],
                [as_text(arrays[column]) for column in plain],
                [as_codes(arrays[column]) for column in keys],
            )

        coded, numeric, text, keyed = zip(*self._scan(wanted, {*coders, *keys} - uncoded, convert), strict=True)
        for place, (column, coder) in enumerate(coders.items()):
            values, parts = _merged([block[place] for block in coded])
            coder.check(values)
            self._labels[column] = Coded(values.to_pylist(), parts)
        for place, group in enumerate(groups):
            self._numbers[group] = np.concatenate([block[place] for block in numeric])
        for place, column in enumerate(plain):
            self._texts[column] = pa.chunked_array([block[place] for block in text])
        for place, column in enumerate(keys):
            values, parts = _merged([block[place] for block in keyed])
            self._distinct[column] = np.concatenate([places[codes] for codes, places in parts]), values

    def distinct(self, column: int) -> tuple[Array, pa.Array]:
        """Each row's code, and the text of each code, however many there are."""
        self.load(distinct=[column])
        return self._distinct[column]

    def containing(self, text: str) -> Array:
        """Whether each row has this text in any cell, in either case."""
        import pyarrow.compute as pc

        def search(arrays: dict[int, pa.Array]) -> Array:
            cells = (as_text(array) for column, array in arrays.items() if column not in self.vectors)
            found = [to_numpy(pc.match_substring(own, text, ignore_case=True).cast(pa.int8())) for own in cells]
            return np.asarray(np.any([np.zeros(len(arrays[0]), bool), *found], axis=0))

        return np.concatenate(self._scan(list(range(len(self.names))), (), search))

    def labels(self, column: int) -> Coded:
        self.load(labels=[column])
        return self._labels[column]

    def numbers(self, columns: tuple[int, ...]) -> Array:
        """Rows x columns, with NaN for whatever is not a number."""
        self.load(numbers=[columns])
        return self._numbers[columns]

    def text(self, column: int) -> pa.ChunkedArray:
        self.load(texts=[column])
        return self._texts[column]

    def take(self, rows: Array, columns: Sequence[int]) -> list[pa.Array]:
        """The text of some rows, in the order given. Only their blocks are read."""
        places, pieces = [], []
        for block, chosen, local in self._by_block(rows):
            places.append(chosen)
            pieces.append([as_text(array.take(from_numpy(local))) for array in block.read(columns)])
        order = from_numpy(np.argsort(np.concatenate(places)))
        return [pa.concat_arrays(column).take(order) for column in zip(*pieces, strict=True)]

    def lines(self, rows: Array) -> Array:
        found = np.zeros(len(rows), np.int64)
        for block, chosen, local in self._by_block(rows):
            found[chosen] = block.lines()[local]
        return found

    def cell(self, row: int, column: int) -> str:
        return to_texts(self.take(np.array([row]), [column])[0])[0]

    def _by_block(self, rows: Array) -> Iterator[tuple[Block, Array, Array]]:
        self._find_blocks()
        owners = np.searchsorted(self._starts, rows, side="right") - 1
        order = np.argsort(owners, kind="stable")
        for chosen in np.split(order, np.flatnonzero(np.diff(owners[order])) + 1):
            advance()
            if len(chosen):
                owner = owners[chosen[0]]
                yield self._blocks[owner], chosen, rows[chosen] - self._starts[owner]

    def _scan(
        self, columns: list[int], coded: Collection[int], convert: Callable[[dict[int, pa.Array]], _T]
    ) -> list[_T]:
        def work(part: tuple[Block, float]) -> tuple[Block, float, int, _T]:
            arrays = part[0].read(columns, coded)
            return *part, len(arrays[0]), convert(dict(zip(columns, arrays, strict=True)))

        blocks, starts, results = [], [0], []
        for block, done, rows, result in side_by_side(work, self.blocks()):
            blocks.append(block)
            starts.append(starts[-1] + rows)
            results.append(result)
            limits.check_shape(self.name, rows=starts[-1])
            advance(done)
        if not starts[-1]:
            raise NoRows(self.name)
        with self._lock:
            self._starts, self._blocks = np.array(starts), blocks
        return results

    def _number_reader(self, columns: tuple[int, ...]) -> Callable[[list[pa.Array]], Array]:
        first = next((cell.strip() for cell in self.samples[columns[0]] if cell.strip()), "")
        if len(columns) == 1 and is_list(first):
            return lambda arrays: as_matrix(arrays[0], len(list_items(first)))
        decimal_comma = self._has_decimal_commas(columns)
        return lambda arrays: _stacked(arrays, decimal_comma)

    def _has_decimal_commas(self, columns: tuple[int, ...]) -> bool:
        """Whether a comma in these numbers is the decimal point, and not between thousands."""
        if self.origin.reading.delimiter == ";":
            return True
        cells = [cell.strip() for column in columns for cell in self.samples[column] if "," in cell]
        return not all(re.match(GROUPED[False], cell) and re.search(r",\d{3}(\D|$)", cell) for cell in cells)


def _stacked(arrays: list[pa.Array], decimal_comma: bool) -> Array:
    if len(arrays) == 1:
        return as_measurements(arrays[0], decimal_comma=decimal_comma)[:, None]
    if len({array.type for array in arrays}) == 1:
        return as_numbers(pa.concat_arrays(arrays), decimal_comma=decimal_comma).reshape(len(arrays), -1).T
    return np.column_stack([as_numbers(array, decimal_comma=decimal_comma) for array in arrays])


def _merged(blocks: Sequence[tuple[Array, pa.Array]]) -> tuple[pa.Array, list[tuple[Array, Array]]]:
    values, places = merged([own for _, own in blocks])
    return values, [(codes, own) for (codes, _), own in zip(blocks, places, strict=True)]


class _Coder:
    """Codes the blocks of a column of labels side by side, and stops early if they are plainly too many."""

    def __init__(self, table: Table, column: int) -> None:
        self._seen: list[pa.Array] = []
        self._unchecked = 0
        self._lock = threading.Lock()
        self._table, self._column = table, column
        # Sets of labels come in far more combinations than there are classes.
        self._limited = not any(is_list(cell.strip()) or "|" in cell for cell in table.samples[column][:20] if cell)

    def add(self, array: pa.Array) -> tuple[Array, pa.Array]:
        codes, values = as_codes(array)
        with self._lock:
            self._seen.append(values)
            self._unchecked += len(values)
            if self._limited and self._unchecked > 10 * limits.MAX_CLASSES:
                self._seen, self._unchecked = [merged(self._seen)[0]], 0
                self.check(self._seen[0])
        return codes, values

    def check(self, values: pa.Array) -> None:
        if self._limited and len(values) > 10 * limits.MAX_CLASSES:
            raise too_many_classes(self._table.name, self._table.names[self._column])


def _column_names(header: Sequence[str]) -> tuple[str, ...]:
    """Unique names. A column that has none goes by its position."""
    names: dict[str, None] = {}
    given = set(map(str.strip, header))
    for position, cell in enumerate(header, 1):
        name = cell.strip().encode(errors="replace").decode() or (
            f"({position})" if str(position) in given else str(position)
        )
        while name in names:
            name = f"{name} ({position})"
        names[name] = None
    return tuple(names)


class NoRows(UserError):
    def __init__(self, name: str) -> None:
        super().__init__(tr("{file} has no rows of data. Open a file with a row for each sample.", file=name))


def too_many_classes(file: str, column: str) -> UserError:
    return UserError(
        tr(
            "Column “{column}” of {file} has more than {limit} different values, too many for classes. "
            "It looks like ids, free text or regression. Choose another column.",
            column=column,
            file=file,
            limit=f"{limits.MAX_CLASSES:,}",
        ),
        choose_columns(),
    )


def left_out(name: str, lines: Sequence[int]) -> list[Notice]:
    if not lines:
        return []
    text = trn(
        "Line {lines} of {file} is a title or note, not a sample, and is left out.",
        "{count} lines of {file} are titles or notes, not samples, and are left out (lines {lines}).",
        len(lines),
        file=name,
        lines=listing(lines),
    )
    return [Notice("skipped-lines", text, (file_settings(),))]


def sample_size(width: int) -> int:
    return max(20, min(SAMPLE_ROWS, _SAMPLE_CELLS // max(width, 1)))


def sample_rows(length: int, width: int) -> Array:
    """Rows from all over a table, because files are often sorted by class. Uneven steps see through a cycle."""
    count = sample_size(width)
    if length <= 2 * count:
        return np.arange(length)
    spread = ((np.arange(count) + np.arange(count) * 0.618 % 1) * (length / count)).astype(np.int64)
    head = min(HEAD_ROWS, count)
    return np.concatenate([np.arange(head), spread[spread >= head]])
