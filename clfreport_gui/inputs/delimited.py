"""Delimited text of any size. It is cut into blocks of whole records, which Arrow parses side by side."""

import codecs
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.csv

from clfreport_gui.core.predictions import Array
from clfreport_gui.inputs import limits
from clfreport_gui.inputs.cells import is_number
from clfreport_gui.inputs.columns import TEXT_CODES, from_texts
from clfreport_gui.inputs.layout import (
    HEAD_ROWS,
    TAIL_ROWS,
    Layout,
    find_layout,
    footer_length,
    left_out,
    sideways,
)
from clfreport_gui.inputs.memory import table_from_rows
from clfreport_gui.inputs.records import (
    SPACES,
    WHOLE_LINE,
    Dialect,
    Record,
    guess_dialect,
    head_records,
    last_record_end,
)
from clfreport_gui.inputs.store import Store, wrong_encoding
from clfreport_gui.inputs.table import SAMPLE_CELLS, SAMPLE_ROWS, Block, NoRows, Origin, Table
from clfreport_gui.messages import Notice, UserError, file_settings, listing, tr, trn
from clfreport_gui.request import ReadOptions

BLOCK_BYTES = 1 << 20
_HEAD_BYTES = 1 << 17
_SPREAD_SAMPLES = 16
_PIECE_BYTES = 1 << 12


def read_delimited(store: Store, origin: Origin, options: ReadOptions, paired: bool) -> Table:
    start = len(codecs.BOM_UTF8) if store.read(0, 3) == codecs.BOM_UTF8 else 0
    skipped = options.skip_lines or 0
    start = _after_lines(store, start, skipped)
    head = _head(store, start)
    dialect = guess_dialect(head, options.delimiter, paired=paired)
    origin.reading = replace(origin.reading, delimiter=dialect.delimiter)
    records = [(line + skipped, cells) for line, cells in head_records(dialect, head, SAMPLE_ROWS)]
    if not records:
        raise NoRows(store.name)
    if not dialect.captions and (turned := sideways([cells for _, cells in records[:3]])):
        return table_from_rows(origin, turned, ReadOptions(header=options.header))
    limits.check_shape(store.name, columns=len(records[-1][1]))
    layout = find_layout(records[:HEAD_ROWS], options)
    origin.reading = replace(origin.reading, skip_lines=layout.skip_lines, header=layout.header is not None)
    origin.header_in_doubt = layout.in_doubt
    body = _after_lines(store, start, layout.first_line - 1 - skipped)
    return DelimitedTable(store, origin, dialect, layout, body, records)


def _after_lines(store: Store, offset: int, lines: int) -> int:
    with store.open() as file:
        file.seek(offset)
        for _ in range(lines):
            if not file.readline():
                break
        return file.tell()


def _head(store: Store, start: int) -> bytes:
    """Enough whole records to guess from, however long they are."""
    size = _HEAD_BYTES
    while True:
        head = store.read(start, size)
        if start + size >= store.size:
            return head
        if head.count(b"\n") >= (20 if size < 8 << 20 else 3):
            return head[: last_record_end(head)]
        limits.check_line(store.name, size // 3)
        size *= 4


class DelimitedTable(Table):
    def __init__(
        self, store: Store, origin: Origin, dialect: Dialect, layout: Layout, start: int, head: list[Record]
    ) -> None:
        self._text = _Text(store, dialect, layout.width, origin.reading.encoding or "utf-8")
        self._layout, self._start = layout, start
        self._found: list[_TextBlock] = []
        self._end, self._footers = self._find_footers(head)
        rows = [cells for _, cells in head[layout.first_row :]]
        if self._footers and len(head) < SAMPLE_ROWS and store.size <= _HEAD_BYTES:
            del rows[-self._footers :]
        most = max(20, SAMPLE_CELLS // layout.width)
        spread = self._spread_rows(most) if len(head) >= min(most, SAMPLE_ROWS) or store.size > _HEAD_BYTES else []
        rows = [row for row in rows[:most] if row != layout.header]
        seen = set(map(tuple, rows)) if len(set(map(tuple, rows))) == len(rows) else set()
        rows += [row for row in spread if tuple(row) not in seen and row != layout.header]
        samples = [[row[place] if place < len(row) else "" for row in rows] for place in range(layout.width)]
        self._text.first_cells = set(samples[0])
        super().__init__(origin, layout.header, samples)

    def _find_footers(self, head: list[Record]) -> tuple[int, int]:
        """Where the rows end, and how many lines with text come after them."""
        store, dialect = self._text.store, self._text.dialect
        offset = max(self._start, store.size - _HEAD_BYTES)
        lines = store.read(offset, _HEAD_BYTES).split(b"\n")
        whole = offset == self._start
        first_line = self._layout.first_line if whole else 1 << 40  # any number past the head will do
        tail: list[Record] = []
        for place in range(len(lines) - 1, -1 if whole else 0, -1):
            if len(tail) == TAIL_ROWS or lines[place].count(b'"') % 2:
                break
            tail[:0] = [(first_line + place, cells) for _, cells in head_records(dialect, lines[place], 1)]
        footers = footer_length(tail, self._layout, head[:HEAD_ROWS])
        if not footers:
            return store.size, 0
        kept = tail[-footers - 1][0] - first_line + 1
        self._footer_offsets = [line - first_line - kept for line, _ in tail[-footers:]]
        return offset + sum(len(line) + 1 for line in lines[:kept]), footers

    def _spread_rows(self, most: int) -> list[list[str]]:
        """Rows from all over the file, because files are often sorted by class."""
        size, rows = self._end - self._start, []
        length = min(_PIECE_BYTES, size // _SPREAD_SAMPLES)
        for part in range(1, _SPREAD_SAMPLES + 1):
            piece = self._text.store.read(self._start + size * part // _SPREAD_SAMPLES - length, length)
            piece = piece[piece.find(b"\n") + 1 : piece.rfind(b"\n") + 1]
            if self._text.dialect.quotes_are_plain(piece):
                found = head_records(self._text.dialect, piece, length)[-(most // _SPREAD_SAMPLES) :]
                rows += [cells for _, cells in found if len(cells) == self._layout.width]
        return rows

    def grids(self, most_rows: int) -> Iterator[Sequence[Record]]:
        store, dialect = self._text.store, self._text.dialect
        if store.size > 12 * most_rows**2 + _HEAD_BYTES:
            return
        data = store.whole().removeprefix(codecs.BOM_UTF8)
        if data.count(b"\n") > 2 * most_rows:
            return
        if dialect.delimiter not in (SPACES, WHOLE_LINE):
            yield head_records(dialect, data, len(data))
        if dialect.delimiter in (SPACES, WHOLE_LINE) or b"[[" in data:
            lines = list(enumerate(re.sub(r"[][]|,(?=\s)", " ", data.decode(errors="replace")).splitlines(), 1))
            yield [(number, re.split(r"\s{2,}", line.strip())) for number, line in lines]  # names with spaces
            yield [(number, line.split()) for number, line in lines]

    def blocks(self) -> Iterator[tuple[Block, float]]:
        if self._found:
            yield from ((block, (place + 1) / len(self._found)) for place, block in enumerate(self._found))
            return
        found, offset, line = [], self._start, self._layout.first_line
        size = max(BLOCK_BYTES, 4096 * self._layout.width)
        while offset < self._end:
            data = self._text.store.read_lines(offset, size, self._end)
            length = len(data) if offset + len(data) >= self._end else last_record_end(data)
            ends = int(np.count_nonzero(np.frombuffer(data, np.uint8, length) == ord("\n")))
            line_count = ends + (data[length - 1] != ord("\n"))
            found.append(_TextBlock(self._text, offset, length, line, line_count, data))
            offset, line = offset + length, line + line_count
            yield found[-1], offset / self._end
        self._found, self.line_range = found, range(self._layout.first_line, line)

    def notices(self) -> list[Notice]:
        notes = [line for block in self._found for line in block.notes]
        if self._footers and self.line_range:
            notes += [self.line_range.stop + offset for offset in self._footer_offsets]
        notices = left_out(self.name, self._layout.titles, notes)
        if short := [line for block in self._found for line in block.short]:
            text = trn(
                "Line {lines} of {file} has too few cells; the last ones are taken as blank.",
                "{count} lines of {file} have too few cells; the last ones are taken as blank (lines {lines}).",
                len(short),
                file=self.name,
                lines=listing(short),
            )
            notices.append(Notice("short-rows", text, (file_settings(),)))
        return notices


class _Text:
    """What all blocks of one file share."""

    def __init__(self, store: Store, dialect: Dialect, width: int, encoding: str) -> None:
        self.store, self.dialect, self.width, self.encoding = store, dialect, width, encoding
        self.first_cells: set[str] = set()
        self.column_names = [str(place) for place in range(width)]


class _TextBlock(Block):
    def __init__(self, text: _Text, offset: int, length: int, line: int, line_count: int, data: bytes) -> None:
        self._text, self._offset, self._length = text, offset, length
        self._line, self._line_count = line, line_count
        self._unread: bytes | None = data  # kept from cutting the block until it is first parsed
        self._one_row_a_line = False
        self.notes: list[int] = []
        self.short: list[int] = []

    def _bytes(self) -> bytes:
        data, self._unread = self._unread, None
        data = self._text.store.read(self._offset, self._length) if data is None else data[: self._length]
        return self._text.dialect.normalised(data)

    def read(self, columns: Sequence[int], coded: Collection[int] = ()) -> list[pa.Array]:
        data = self._bytes()
        arrays = self._parse(data, columns, coded)
        if arrays is None:
            arrays = self._parse_untidy(data, columns, coded)
        self._one_row_a_line = len(arrays[0]) == self._line_count
        return arrays

    def lines(self) -> Array:
        if self._one_row_a_line:
            return np.arange(self._line, self._line + self._line_count)
        data = self._bytes()
        if self._is_tidy(data):
            lines = data.split(b"\n")
            return np.array([n for n, line in enumerate(lines, self._line) if line.strip(b"\r")], np.int64)
        return np.array([line for line, _ in self._rows(data.decode(errors="replace"))], np.int64)

    def _is_tidy(self, data: bytes) -> bool:
        return self._parse(data, [], ()) is not None

    def _parse(self, data: bytes, columns: Sequence[int], coded: Collection[int]) -> list[pa.Array] | None:
        """None unless every line is a full row. Arrow would drop or merge the others without a word."""
        dialect, names = self._text.dialect, self._text.column_names
        if not dialect.quotes_are_plain(data):
            return None
        wanted = [names[column] for column in columns] or names[:1]
        types = dict.fromkeys(wanted, pa.binary()) | {
            names[column]: TEXT_CODES if column in coded else pa.large_string() for column in columns
        }
        try:
            table = pa.csv.read_csv(
                pa.py_buffer(data),
                pa.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
                pa.csv.ParseOptions(delimiter=dialect.separator, quote_char=b'"' in data and '"'),
                pa.csv.ConvertOptions(
                    include_columns=wanted,
                    column_types=types,
                    null_values=list(dialect.bare_missing),
                    strings_can_be_null=bool(dialect.bare_missing),
                    quoted_strings_can_be_null=False,
                    check_utf8=False,
                ),
            )
            arrays = [part.chunk(0) if part.num_chunks == 1 else part.combine_chunks() for part in table.columns]
            for array in () if data.isascii() else arrays:
                (array.dictionary if array.type == TEXT_CODES else array).validate(full=True)
        except pa.ArrowInvalid:
            return None
        return arrays

    def _parse_untidy(self, data: bytes, columns: Sequence[int], coded: Collection[int]) -> list[pa.Array]:
        text = data.decode(errors="replace")
        rows = self._rows(text)
        if text.count("\ufffd") > data.count("\ufffd".encode()):
            for line, cells in rows:
                if any("\ufffd" in cells[column] for column in coded):
                    raise wrong_encoding(self._text.store.name, line, self._text.encoding)
        return [from_texts([cells[column] for _, cells in rows]) for column in columns]

    def _rows(self, text: str) -> list[Record]:
        rows, notes, short, width = [], [], [], self._text.width
        for line, cells in self._text.dialect.records(text):
            line += self._line - 1
            if len(cells) > width and "".join(cells[width:]).strip():
                if not cells[0].startswith("#"):
                    raise self._too_long(line, len(cells))
                notes.append(line)
                continue
            if len(cells) < width:
                if line == self._line + self._line_count - 1 and not text.endswith(("\n", "\r")):
                    raise self._cut_short(line)
                first = cells[0]
                alone = len(cells) == 1 and not is_number(first) and first not in self._text.first_cells
                if alone or first.startswith("#"):
                    notes.append(line)
                    continue
                short.append(line)
                cells += [""] * (width - len(cells))
            rows.append((line, cells))
        self.notes, self.short = notes, short
        return rows

    def _too_long(self, line: int, cells: int) -> UserError:
        return UserError(
            tr(
                "Line {line} of {file} has {cells} cells where the others have {width}. "
                "Put quotes around text that holds the delimiter, or choose another delimiter.",
                line=line,
                file=self._text.store.name,
                cells=cells,
                width=self._text.width,
            ),
            file_settings(),
        )

    def _cut_short(self, line: int) -> UserError:
        return UserError(
            tr(
                "{file} ends in the middle of line {line}, so it looks cut short. "
                "Save or copy it again, or remove that line.",
                file=self._text.store.name,
                line=line,
            )
        )
