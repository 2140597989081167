"""Delimited text of any size. It is cut into blocks of whole records, which Arrow parses side by side."""

import codecs
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.csv

from clfreport_gui.core.predictions import Array
from clfreport_gui.inputs.read import limits
from clfreport_gui.inputs.read.arrays import TEXT_CODES, from_texts
from clfreport_gui.inputs.read.cells import is_number
from clfreport_gui.inputs.read.dialect import Quotes, Record, delimiter_of, with_bare_missing
from clfreport_gui.inputs.read.encoding import is_utf8, wrong_encoding
from clfreport_gui.inputs.read.grid import TAIL_ROWS, Frame, Grid
from clfreport_gui.inputs.read.quoting import choose_quotes, unclosed_quote
from clfreport_gui.inputs.read.store import Store
from clfreport_gui.inputs.read.table import HEAD_ROWS, Block, Origin, Table, left_out, sample_size
from clfreport_gui.messages import Notice, UserError, file_settings, listing, tr, trn

BLOCK_BYTES = 2 << 20
_WINDOWS = 16  # places from which rows are sampled
_WINDOW_BYTES = 1 << 13
_FAR = 1 << 40  # added to the lines of rows whose true line is not known


class TextGrid(Grid):
    def __init__(self, store: Store, origin: Origin) -> None:
        self.store, reading = store, origin.reading
        start = store.after_lines(len(codecs.BOM_UTF8) * (store.read(0, 3) == codecs.BOM_UTF8), reading.skip_lines or 0)
        head = self._head(start)
        delimiter = delimiter_of(head) if reading.delimiter is None else reading.delimiter
        step = min(max(store.size // _WINDOWS, _WINDOW_BYTES), max(BLOCK_BYTES, 4096 * head.find(b"\n") // 8))
        survey = choose_quotes(store, start, step, delimiter, reading.quotes)
        self.dialect, self.cuts = with_bare_missing(survey.dialect, head), survey.cuts
        self._tail_start = survey.tail if survey.has_quotes else self._near_the_end(survey.tail)
        quotes = self.dialect.quotes is not Quotes.PLAIN
        self.origin = replace(origin, reading=replace(reading, delimiter=delimiter, quotes=quotes))
        if survey.fault is not None:
            self.origin.problem = unclosed_quote(store, survey.fault)
        self.rows, self._is_whole = self._sample()

    def _head(self, start: int) -> bytes:
        """Enough whole lines to tell the delimiter from, however long they are."""
        least = 1 << 14
        while True:
            head = next(self.store.pieces(start, least), b"")
            limits.check_line(self.store.name, len(head) - least)
            if head.count(b"\n") >= 100 or start + len(head) >= self.store.size or len(head) > 1 << 20:
                return head
            least *= 4

    def _near_the_end(self, start: int) -> int:
        """The start of the last few lines that hold something."""
        before, *last = (
            self.store.read(start, self.store.size - start).rstrip(b" \t\r\n,;").rsplit(b"\n", 4 * TAIL_ROWS)
        )
        return start + len(before) + 1 if len(last) == 4 * TAIL_ROWS else start

    def _records(self, start: int, stop: int, first_line: int) -> Iterator[Record]:
        records = self.dialect.records(self.store.read(start, stop - start))
        return ((first_line + line - 1, cells) for line, cells in records if "".join(cells).strip())

    def _sample(self) -> tuple[list[Record], bool]:
        """Rows from all over the file, because files are often sorted by class, and whether they are all its rows."""
        cuts, first_line = self.cuts, (self.origin.reading.skip_lines or 0) + 1
        head: list[Record] = []
        for taken in range(1, len(cuts)):
            head = list(islice(self._records(cuts[0], cuts[taken], first_line), HEAD_ROWS + 1))
            if len(head) > HEAD_ROWS or cuts[taken] - cuts[0] > 8 << 20:
                break
        wanted = sample_size(len(head[-1][1])) if head else 0
        wanted = min(wanted, self.origin.most_sampled) if self.store.size > _WINDOW_BYTES else wanted
        if cuts[-1] - cuts[0] <= _WINDOWS * _WINDOW_BYTES or taken == len(cuts) - 1 > 1 or len(head) <= HEAD_ROWS:
            rows = list(islice(self._records(cuts[0], cuts[-1], first_line), 2 * wanted + HEAD_ROWS + 1))
            if len(rows) <= 2 * wanted + HEAD_ROWS:
                return rows, True
        starts = cuts[:-1][:: -(-(len(cuts) - 1) // _WINDOWS)]
        quota, rows = max(wanted // len(starts), 1), head[:HEAD_ROWS]
        window = 2 * quota * sum(len("".join(cells).encode()) + 2 * len(cells) for _, cells in rows) // len(rows)
        for start, stop in pairwise([*starts, cuts[-1]]):
            skip = len(rows) * (start == cuts[0])
            found = self._records(start, min(start + window * (1 + skip // quota), stop), _FAR)
            rows += list(islice(found, skip, skip + quota + 1))[:-1] if start >= cuts[taken] or skip else []
        return rows + list(self._records(self._tail_start, cuts[-1], 2 * _FAR))[-TAIL_ROWS:], False

    def all_rows(self, most: int) -> list[Record] | None:
        if self._is_whole:
            return self.rows if len(self.rows) <= most else None
        if self.store.size > 12 * most**2 or sum(piece.count(b"\n") for piece in self.store.pieces()) > most:
            return None
        return list(self._records(self.cuts[0], self.cuts[-1], (self.origin.reading.skip_lines or 0) + 1))

    def _footer_start(self, count: int) -> int:
        if not count:
            return self.store.size
        line = self.rows[-count][0]
        if self._is_whole:
            return self.store.after_lines(0, line - 1)
        return self.store.after_lines(self._tail_start, line - 2 * _FAR)

    def footer_lines(self, count: int) -> list[int]:
        lines = [line for line, _ in self.rows[len(self.rows) - count :]]
        first = self.store.line_at(self._footer_start(count)) if count else 0
        return [first + line - lines[0] for line in lines]

    def table(self, origin: Origin, frame: Frame) -> Table:
        start = max(self.store.after_lines(0, self.first_line(frame) - 1), self.cuts[0])
        end = self._footer_start(frame.footers)
        every = max(BLOCK_BYTES * (len(self.cuts) - 1) // max(self.store.size, 1), 1)  # small files need no threads
        cuts = [start, *(cut for cut in self.cuts[::every] if start < cut < end), end]
        return _TextTable(origin, frame.header, self.samples(frame), self, cuts)


class _TextTable(Table):
    def __init__(
        self,
        origin: Origin,
        header: Sequence[str] | None,
        samples: list[Sequence[str]],
        grid: TextGrid,
        cuts: list[int],
    ) -> None:
        super().__init__(origin, header, samples)
        self.store, self.dialect, self._cuts = grid.store, grid.dialect, cuts
        self._parts = [_TextBlock(self, start, stop) for start, stop in pairwise(cuts)]

    def blocks(self) -> Iterator[tuple[Block, float]]:
        return ((block, (place + 1) / len(self._parts)) for place, block in enumerate(self._parts))

    @property
    def line_range(self) -> range:
        is_open = self.store.read(self._cuts[-1] - 1, 1) != b"\n"
        return range(self.store.line_at(self._cuts[0]), self.store.line_at(self._cuts[-1]) + is_open)

    def notices(self) -> list[Notice]:
        notices = super().notices() + left_out(self.name, [line for block in self._parts for line in block.notes])
        if short := [line for block in self._parts for line in block.short]:
            text = trn(
                "Line {lines} of {file} has too few cells; the last ones are taken as blank.",
                "{count} lines of {file} have too few cells; the last ones are taken as blank (lines {lines}).",
                len(short),
                file=self.name,
                lines=listing(short),
            )
            notices.append(Notice("short-rows", text, (file_settings(),)))
        return notices


class _TextBlock(Block):
    def __init__(self, table: _TextTable, start: int, stop: int) -> None:
        self._store, self._dialect, self._start, self._stop = table.store, table.dialect, start, stop
        self._width, self._first_cells = len(table.names), table.samples[0]
        self._length = -1
        self.notes: list[int] = []
        self.short: list[int] = []

    def _bytes(self) -> bytes:
        return self._store.read(self._start, self._stop - self._start)

    def read(self, columns: Sequence[int], coded: Collection[int] = ()) -> list[pa.Array]:
        data = self._bytes()
        arrays = self._parse(self._dialect.normalised(data), columns, coded)
        if arrays is None:
            rows = self._rows(data)
            for line, cells in () if is_utf8(data) else rows:
                if any("\ufffd" in cells[column] for column in coded):
                    raise wrong_encoding(self._store.name, line, "utf-8")
            arrays = [from_texts([cells[column] for _, cells in rows]) for column in columns]
        self._length = len(arrays[0])
        return arrays

    def lines(self) -> Array:
        data = self._bytes()
        if self._length == data.count(b"\n") + (not data.endswith(b"\n")):
            return np.arange(self._length) + self._store.line_at(self._start)
        return np.array([line for line, _ in self._rows(data)], np.int64)

    def _parse(self, data: bytes, columns: Sequence[int], coded: Collection[int]) -> list[pa.Array] | None:
        """None unless every record is a full row of valid text."""
        dialect, names = self._dialect, [str(place) for place in range(self._width)]
        is_quoted = dialect.quotes is not Quotes.PLAIN and b'"' in data
        try:
            table = pa.csv.read_csv(
                pa.py_buffer(data),
                pa.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
                pa.csv.ParseOptions(delimiter=dialect.separator, quote_char=is_quoted and '"'),
                pa.csv.ConvertOptions(
                    include_columns=[names[column] for column in columns],
                    column_types={names[c]: TEXT_CODES if c in coded else pa.large_string() for c in columns},
                    null_values=list(dialect.bare_missing),
                    strings_can_be_null=bool(dialect.bare_missing),
                    quoted_strings_can_be_null=False,
                    check_utf8=False,
                ),
            )
            arrays = [part.chunk(0) if part.num_chunks == 1 else part.combine_chunks() for part in table.columns]
            for array in arrays:
                (array.dictionary if array.type == TEXT_CODES else array).validate(full=True)
        except pa.ArrowInvalid:
            return None
        return arrays

    def _rows(self, data: bytes) -> list[Record]:
        rows, notes, short, width = [], [], [], self._width
        above, known = self._store.line_at(self._start) - 1, set(self._first_cells)
        open_line = 0 if data.endswith((b"\n", b"\r")) else above + data.count(b"\n") + 1
        for line, cells in self._dialect.records(data):
            line += above
            is_long = len(cells) > width and bool("".join(cells[width:]).strip())
            is_alone = len(cells) == 1 < width and not is_number(cells[0]) and cells[0] not in known
            if len(cells) < width and line + "".join(cells).count("\n") == open_line:
                raise self._cut_short(line)
            if is_alone or ((is_long or len(cells) < width) and cells[0].startswith("#")):
                notes.append(line)
                continue
            if is_long:
                raise self._too_long(line, len(cells))
            if len(cells) < width:
                short.append(line)
            rows.append((line, cells + [""] * (width - len(cells))))
        self.notes, self.short = notes, short
        return rows

    def _too_long(self, line: int, cells: int) -> UserError:
        return UserError(
            tr(
                "Line {line} of {file} has {cells} cells where the others have {width}. "
                "Put quotes around text that holds the delimiter, or choose another delimiter.",
                line=line,
                file=self._store.name,
                cells=cells,
                width=self._width,
            ),
            file_settings(),
        )

    def _cut_short(self, line: int) -> UserError:
        return UserError(
            tr(
                "{file} ends in the middle of line {line}, so it looks cut short. "
                "Save or copy it again, or remove that line.",
                file=self._store.name,
                line=line,
            )
        )
