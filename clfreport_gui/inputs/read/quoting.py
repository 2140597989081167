"""Decides once, for a whole file, what its quotes mean, and finds places where its records start."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from clfreport_gui.core.predictions import Array
from clfreport_gui.inputs.read import limits
from clfreport_gui.inputs.read.dialect import SPACES, WHOLE_LINE, Dialect, Quotes
from clfreport_gui.inputs.read.store import Store
from clfreport_gui.messages import UserError, file_settings, tr

_TAIL_BYTES = 1 << 13
_QUOTE, _LINE_END = ord('"'), ord("\n")


@dataclass
class Survey:
    """A file's quotes, read by the standard."""

    dialect: Dialect
    cuts: list[int] = field(default_factory=list)  # offsets between records, from the start to the end
    tail: int = 0  # the start of a record some way before the end
    has_quotes: bool = False
    is_strict: bool = True  # every closing quote ends its cell
    fault: int | None = None  # the offset of a quote that takes in other lines, and never ends its cell


def choose_quotes(store: Store, start: int, step: int, delimiter: str, wanted: bool | None) -> Survey:
    """`step` is the distance between cuts. Only a standard reading can have a fault."""

    def survey(quotes: Quotes) -> Survey:
        return _survey(store, start, step, Dialect(delimiter, quotes))

    if wanted is False:
        return survey(Quotes.PLAIN)
    head, mark = store.read(start, 1 << 16), re.escape(delimiter.encode())
    is_typed = delimiter.strip() and len(re.findall(mark + rb' +"\w', head)) > head.count(delimiter.encode() + b'"')
    standard = survey(Quotes.PADDED if is_typed else Quotes.STANDARD)
    if not standard.has_quotes:
        return standard
    if not standard.is_strict and (escaped := survey(Quotes.BACKSLASHED)).is_strict:
        return escaped
    return survey(Quotes.PLAIN) if wanted is None and _are_plain(store, start, standard) else standard


def _are_plain(store: Store, start: int, standard: Survey) -> bool:
    plain, width = Dialect(standard.dialect.delimiter, Quotes.PLAIN), None
    for piece in store.pieces(start, 1 << 19):
        widths = _widths(plain, piece)
        if width is None:  # titles, and R's header, stand above the first full row
            width = int(np.bincount(widths, minlength=1).argmax())
            widths = widths[np.argmax(widths == width) :] if len(widths) else widths
        is_note = (widths == 1) & (not standard.is_strict)
        if not ((widths == width) | is_note).all() or (width == 1 and plain.delimiter != WHOLE_LINE):
            return False
    if not standard.is_strict:
        return True
    # Either way the file has a shape. The standard stands, unless it makes rows that differ in width.
    may_join, usual = plain.delimiter not in ("\t", SPACES, WHOLE_LINE), None
    for begin, end in pairwise(standard.cuts):
        piece = store.read(begin, end - begin)
        as_lines, as_records = _widths(plain, piece), _widths(standard.dialect, piece)
        usual = usual or int(np.bincount(as_records, minlength=1).argmax())
        if np.count_nonzero(as_records != usual) > np.count_nonzero(as_lines != width):
            return True
        if len(as_records) < len(as_lines) and not may_join and usual == width:
            return True
    return False


def _widths(dialect: Dialect, piece: bytes) -> Array:
    """The cells in each record that is not blank."""
    text = dialect.normalised(piece) + b"\n"
    data = np.frombuffer(text, np.uint8)
    marks = np.flatnonzero((data == ord(dialect.separator)) | (data == _LINE_END))
    if dialect.quotes is not Quotes.PLAIN:
        marks = marks[np.searchsorted(_Runs.of(text, _edges(dialect.separator)).turns(inside=False)[0], marks) % 2 == 0]
    ends = np.flatnonzero(data[marks] == _LINE_END)
    widths, lengths = np.diff(ends, prepend=-1), np.diff(marks[ends], prepend=-1)
    is_blank = (lengths == 1) | ((lengths <= 3) & (widths == 1) & (data[marks[ends] - lengths + 1] == ord("\r")))
    return np.asarray(widths[~is_blank])


def _edges(delimiter: str) -> Array:
    """For each byte, whether a cell can start after it or end before it."""
    edges = np.zeros(256, bool)
    edges[list(b"\r\n" + delimiter.encode() + (b"\t" if delimiter == SPACES else b""))] = True
    return edges


@dataclass(frozen=True)
class _Runs:
    """The runs of quotes in some whole lines. Even ones change nothing, and are left out."""

    ends: Array
    can_open: Array
    can_close: Array

    @classmethod
    def of(cls, text: bytes, edges: Array) -> "_Runs":
        data = np.frombuffer(text, np.uint8)
        first = last = np.flatnonzero(data == _QUOTE)
        is_apart = np.diff(first) > 1
        if not is_apart.all():
            first, last = first[np.append(True, is_apart)], last[np.append(is_apart, True)]
            is_odd = (last - first) & 1 == 0
            first, last = first[is_odd], last[is_odd]
        can_close = edges.take(data.take(last + 1, mode="clip")) | (last + 1 == len(data))
        return cls(last, edges.take(data.take(first - 1)) | (first == 0), can_close)

    def turns(self, inside: bool) -> tuple[Array, Array]:
        """Where quoted cells open and close, in turn, and those of the closing quotes that don't end their cell.

        A run closes an open cell, opens one at the start of a cell, and is otherwise text.
        """
        ends, can_close = self.ends, self.can_close
        if not self.can_open[int(inside) :: 2].all():
            toggles = np.cumsum(self.can_open) + inside
            is_open = (toggles - np.maximum.accumulate(np.where(self.can_open, 0, toggles))) & 1
            is_turn = np.diff(is_open, prepend=int(inside)) != 0
            ends, can_close = ends[is_turn], can_close[is_turn]
        closing = slice(int(not inside), None, 2)
        return ends, ends[closing][~can_close[closing]]


def _survey(store: Store, start: int, step: int, dialect: Dialect) -> Survey:
    found, edges, offset = Survey(dialect, [start]), _edges(dialect.delimiter), start
    opened: int | None = None  # the offset of the quote that is open

    def look(piece: bytes) -> tuple[bytes, _Runs | None]:
        has_quotes = dialect.quotes is not Quotes.PLAIN and b'"' in piece
        return piece, _Runs.of(dialect.requoted(piece), edges) if has_quotes else None

    for piece, runs in store.scanned(look, start):
        limits.check_line(store.name, len(piece) - piece.rfind(b"\n", 0, -1))
        inside = opened is not None
        turns, loose = runs.turns(inside) if runs else (np.zeros(0, int),) * 2
        found.has_quotes |= runs is not None
        found.is_strict &= not len(loose)
        for close, place in zip(loose.tolist(), np.searchsorted(turns, loose).tolist(), strict=True):
            if found.fault is None and (not place or piece.find(b"\n", turns[place - 1], close) >= 0):
                found.fault = offset + int(turns[place - 1]) if place else opened
        if len(turns):
            opened = offset + int(turns[-1]) if (len(turns) + inside) % 2 else None
        due = found.cuts[-1] + step - offset
        found.cuts += [offset + end for end in _record_ends(piece, turns, inside, due, step)]
        if not found.tail:
            ends = _record_ends(piece, turns, inside, store.size - _TAIL_BYTES - offset, step)
            found.tail = next((offset + end for end in ends), 0)
        offset += len(piece)
    if opened is not None:
        found.is_strict, found.fault = False, opened if found.fault is None else found.fault
    # The last block is never a sliver, so that it holds any footers whole.
    found.cuts = [start, *(cut for cut in found.cuts[1:] if cut + step // 2 < store.size), store.size]
    if not found.cuts[-2] < found.tail < store.size - _TAIL_BYTES // 2:
        found.tail = found.cuts[-2]
    return found


def _record_ends(piece: bytes, turns: Array, inside: bool, due: int, step: int) -> Iterator[int]:
    while end := piece.find(b"\n", max(due, 0)) + 1:
        place = int(turns.searchsorted(end - 1))
        if (place + inside) % 2 == 0:
            yield end
            due = end + step
        else:
            due = int(turns[place]) if place < len(turns) else len(piece)


def unclosed_quote(store: Store, offset: int) -> UserError:
    return UserError(
        tr(
            "A quote on line {line} of {file} never closes its cell. The file may be cut short: "
            "save it again, or remove the quote.",
            line=store.line_at(offset),
            file=store.name,
        ),
        file_settings(),
    )
