"""Cells as a person or a program laid them out, before anything is known of titles, header or footers."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from clfreport_gui.core.predictions import Array
from clfreport_gui.inputs.read.arrays import from_values
from clfreport_gui.inputs.read.cells import cell_text
from clfreport_gui.inputs.read.dialect import Record
from clfreport_gui.inputs.read.table import HEAD_ROWS, Block, Origin, Table, sample_rows

TAIL_ROWS = 12
_BLOCK_ROWS = 1 << 14


@dataclass(frozen=True)
class Frame:
    """The part of a grid that is a table. It counts among the grid's `rows`."""

    width: int
    header: Sequence[str] | None
    first_row: int
    footers: int


class Grid(ABC):
    origin: Origin
    # Those that are not blank: the first, some from all over, and the last. Only the first have their true lines.
    rows: list[Record]

    @abstractmethod
    def all_rows(self, most: int) -> list[Record] | None:
        """None if there are more."""

    @abstractmethod
    def table(self, origin: Origin, frame: Frame) -> Table: ...

    @abstractmethod
    def footer_lines(self, count: int) -> list[int]: ...

    def samples(self, frame: Frame) -> list[Sequence[str]]:
        rows = [cells for _, cells in self.rows[frame.first_row : len(self.rows) - frame.footers]]
        rows = [row if len(row) == frame.width else [*row, *[""] * frame.width][: frame.width] for row in rows]
        return list(zip(*(row for row in rows if row != frame.header), strict=True))

    def first_line(self, frame: Frame) -> int:
        """The line after the titles and the header."""
        if not frame.first_row:
            return (self.origin.reading.skip_lines or 0) + 1
        line, cells = self.rows[frame.first_row - 1]
        return line + 1 + sum(cell.count("\n") for cell in cells)


class MemoryGrid(Grid):
    """Rows of typed values, as from a sheet."""

    def __init__(self, origin: Origin, rows: Sequence[Sequence[Any]]) -> None:
        self.origin = origin
        numbered = list(enumerate(rows, 1))[origin.reading.skip_lines or 0 :]
        self._all = [(line, row) for line, row in numbered if row.count("") < len(row)]
        length = len(self._all)
        spread = sample_rows(length, len(self._all[-1][1])).tolist() if length else []
        ends = [*range(min(HEAD_ROWS, length)), *range(max(length - TAIL_ROWS, 0), length)]
        self.rows = [self._texts(place) for place in sorted({*spread, *ends})]

    def _texts(self, place: int) -> Record:
        line, row = self._all[place]
        return line, [cell_text(value) for value in row]

    def all_rows(self, most: int) -> list[Record] | None:
        if len(self._all) > most:
            return None
        return self.rows if len(self.rows) == len(self._all) else list(map(self._texts, range(len(self._all))))

    def footer_lines(self, count: int) -> list[int]:
        return [line for line, _ in self._all[len(self._all) - count :]]

    def table(self, origin: Origin, frame: Frame) -> Table:
        table = _RowsTable(origin, frame.header, self.samples(frame))
        table.rows = self._all[frame.first_row : len(self._all) - frame.footers]
        table.first_line = self.first_line(frame)
        return table


class _RowsTable(Table):
    rows: Sequence[tuple[int, Sequence[Any]]]
    first_line: int

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def line_range(self) -> range:
        return range(self.first_line, self.rows[-1][0] + 1)

    def blocks(self) -> Iterator[tuple[Block, float]]:
        for start in range(0, len(self.rows), _BLOCK_ROWS):
            yield _Rows(self.rows[start : start + _BLOCK_ROWS]), min((start + _BLOCK_ROWS) / len(self.rows), 1)


@dataclass(frozen=True, eq=False)
class _Rows(Block):
    rows: Sequence[tuple[int, Sequence[Any]]]

    def read(self, columns: Sequence[int], coded: Collection[int] = ()) -> list[pa.Array]:
        return [from_values([row[place] if place < len(row) else "" for _, row in self.rows]) for place in columns]

    def lines(self) -> Array:
        return np.array([line for line, _ in self.rows], np.int64)
