"""Pairs the rows of another file with those of the truth: by id, or else by position."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from clfreport_gui.core.predictions import Array
from clfreport_gui.inputs.profile import Column, Kind, profile
from clfreport_gui.inputs.roles import Roles, require
from clfreport_gui.inputs.table import Table
from clfreport_gui.messages import Notice, Remedy, UserError, file_settings, listing, quoted, tr, trn

ABSENT = -1


@dataclass(frozen=True, eq=False)
class Alignment:
    rows: Array | None = None  # the other table's row for each of the truth's, or ABSENT; None if the same
    notices: tuple[Notice, ...] = ()
    ids: tuple[Column, Column] | None = None


class UnequalLengths(UserError):
    def __init__(self, base: Table, other: Table) -> None:
        super().__init__(
            tr(
                "{first} has {first_rows} rows, but {second} has {second_rows}. "
                "Give both a row for every sample, or an id column to join them on.",
                first=base.name,
                first_rows=f"{len(base):,}",
                second=other.name,
                second_rows=f"{len(other):,}",
            ),
            file_settings(),
        )
        self.tables = base, other


def id_columns(base: Table, other: Table, roles: Roles, chosen: str | None) -> tuple[Column, Column] | None:
    if chosen == "":
        return None
    used = {column for field in roles.fields for column in field.columns}
    first, second = profile(base), profile(other)
    if chosen is not None:
        return require(chosen, [first]).first, require(chosen, [second]).first

    def could_be_id(column: Column) -> bool:
        if column in used or column.kind not in (Kind.WHOLE, Kind.TEXT):
            return False
        return column.is_unique or column.hints.id

    def rating(pair: tuple[Column, Column]) -> int:
        a, b = pair
        shared = not a.vocabulary.keys().isdisjoint(b.vocabulary)
        if _spelling(a.header) == _spelling(b.header) and (a.header or a.place == b.place == 0):
            return 3 + a.hints.id + 2 * (a.is_unique and b.is_unique) - 2 * _is_index(a)
        named = a.hints.id or b.hints.id or not (a.header and b.header)
        return int(shared and named and a.is_unique and b.is_unique)

    ids = [[column for column in columns if could_be_id(column)][:20] for columns in (first, second)]
    best = max(((a, b) for a in ids[0] for b in ids[1]), key=rating, default=None)
    return best if best and rating(best) else None


def _spelling(header: str) -> str:
    return re.sub(r"[\W_]+", "", header).casefold()


def _is_index(column: Column) -> bool:
    """Whether it is the column that pandas or R adds on saving."""
    return column.table.header is not None and _spelling(column.header) in ("", "unnamed0", "index", "rownames")


def align(base: Table, other: Table, ids: tuple[Column, Column] | None) -> Alignment:
    if ids is None:
        return Alignment(_by_position(base, other))
    texts = [column.table.text(column.place) for column in ids]
    if texts[0].equals(texts[1]):
        return Alignment(ids=ids)
    keys = [_id_keys(text) for text in texts]
    numbering = [_is_index(column) and _counts_up(key) for column, key in zip(ids, keys, strict=True)]
    if any(numbering):
        rows = _by_position(base, other)
        if all(numbering):
            return Alignment(rows)
        text = tr(
            "The first column of {file} only numbers its rows, so the files are paired by position.",
            file=ids[numbering.index(True)].table.name,
        )
        return Alignment(rows, (Notice("paired-by-position", text),))
    return _by_id(ids, keys)


def _id_keys(text: pa.ChunkedArray) -> pa.ChunkedArray:
    import pyarrow.compute as pc

    keys = pc.utf8_trim_whitespace(text)
    if pc.any(pc.ends_with(keys, ".0")).as_py():
        keys = pc.replace_substring_regex(keys, r"^(\d+)\.0$", r"\1")
    return keys


def _counts_up(keys: pa.ChunkedArray) -> bool:
    try:
        numbers = keys.cast(pa.int64()).to_numpy()
    except pa.ArrowInvalid:
        return False
    return bool(numbers[0] in (0, 1) and (np.diff(numbers) == 1).all())


def _by_position(base: Table, other: Table) -> Array | None:
    lengths = len(base), len(other)
    ranges = [
        table.line_range if table.line_range and len(table.names) == 1 else range(len(table)) for table in (base, other)
    ]
    if tuple(map(len, ranges)) == lengths:
        if lengths[0] != lengths[1]:
            raise UnequalLengths(base, other)
        return None
    # A blank line in a list of labels is a missing label, where that makes the lengths agree.
    places = [
        table.lines(np.arange(len(table))) - lines.start if len(lines) > len(table) else np.arange(len(table))
        for table, lines in zip((base, other), ranges, strict=True)
    ]
    needed = max(int(place[-1]) for place in places) + 1
    if needed <= min(map(len, ranges)):
        row_at = np.full(needed, ABSENT, np.int32)
        row_at[places[1]] = np.arange(lengths[1])
        rows: Array = row_at[places[0]]
        return rows
    if lengths[0] != lengths[1]:
        raise UnequalLengths(base, other)
    return None


def _by_id(ids: tuple[Column, Column], keys: list[pa.ChunkedArray]) -> Alignment:
    import pandas as pd

    base, other = (column.table for column in ids)
    both = pa.chunked_array([*keys[0].chunks, *keys[1].chunks])
    codes, distinct = pd.Series(both, dtype=pd.ArrowDtype(both.type)).factorize()
    sides = np.split(codes, [len(base)])
    blank = np.flatnonzero(np.asarray(distinct == "", bool))
    by_position = Remedy(tr("Pair by position"), {"id": ""})
    for column, side in zip(ids, sides, strict=True):
        times = np.bincount(side, minlength=len(distinct))
        times[blank] = 0
        if times.max() > 1:
            code = int(np.argmax(times > 1))
            raise UserError(
                tr(
                    "The id “{id}” is in {file} more than once (lines {lines}), so its rows cannot be paired. "
                    "Remove the repeats, or pair the files by position.",
                    id=distinct[code],
                    file=column.table.name,
                    lines=listing(column.table.lines(np.flatnonzero(side == code)[:6])),
                ),
                by_position,
            )
    row_of = np.full(len(distinct), ABSENT, np.int32)
    row_of[sides[1]] = np.arange(len(other))
    row_of[blank] = ABSENT
    rows = row_of[sides[0]]
    if (rows == ABSENT).all():
        raise UserError(
            tr(
                "{first} and {second} have no id in common ({first_ids} against {second_ids}). "
                "Write the ids alike, or pair the files by position.",
                first=base.name,
                second=other.name,
                first_ids=quoted(keys[0][:3].to_pylist()),
                second_ids=quoted(keys[1][:3].to_pylist()),
            ),
            by_position,
        )
    return Alignment(rows, ids=ids)


def unpaired_notices(base: Table, other: Table, rows: Array | None) -> list[Notice]:
    """For the rows of `other` that have no truth."""
    if rows is None:
        return []
    spare = np.ones(len(other) + 1, bool)
    spare[rows] = False
    spare_rows = np.flatnonzero(spare[:-1])
    if not len(spare_rows):
        return []
    text = trn(
        "{count} row of {file} has no true label in {truth} and is left out (line {lines}).",
        "{count} rows of {file} have no true label in {truth} and are left out (lines {lines}).",
        len(spare_rows),
        file=other.name,
        truth=base.name,
        lines=listing(other.lines(spare_rows[:6])),
    )
    return [Notice("no-truth", text)]
