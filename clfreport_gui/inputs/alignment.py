"""Pairs the rows of another file with those of the truth: by id, or else by position."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from clfreport_gui.core.predictions import Array
from clfreport_gui.inputs.columns import from_texts
from clfreport_gui.inputs.profile import Column, Kind, overlap, profile
from clfreport_gui.inputs.roles import Roles, require
from clfreport_gui.inputs.table import Table
from clfreport_gui.messages import Notice, Remedy, UserError, file_settings, listing, quoted, tr, trn

ABSENT = -1
_FOLDER_OR_SUFFIX = r"^.*[/\\]|\.[A-Za-z]\w{1,3}$"


Keys = Sequence[tuple[Column, Column]]  # the columns to join on, in the truth's table and in the other


@dataclass(frozen=True, eq=False)
class Alignment:
    rows: Array | None = None  # the other table's row for each of the truth's, or ABSENT; None if the same
    notices: tuple[Notice, ...] = ()
    joined_on: str | None = None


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


def id_columns(base: Table, other: Table, roles: Roles, chosen: str | None) -> Keys:
    if chosen is not None:
        return [(require(chosen, [profile(base)]).first, require(chosen, [profile(other)]).first)] if chosen else []
    used = {column for field in roles.fields for column in field.columns}
    first, second = (
        [column for column in profile(table)[:60] if column not in used and column.kind in (Kind.WHOLE, Kind.TEXT)]
        for table in (base, other)
    )

    def namesakes(a: Column, b: Column) -> bool:
        return _spelling(a.header) == _spelling(b.header) and bool(a.header or a.place == b.place == 0)

    def rating(pair: tuple[Column, Column]) -> int:
        a, b = pair
        if not (a.is_unique and b.is_unique):
            return 0
        if namesakes(a, b):
            return 4 + a.hints.id - 3 * a.is_index
        shared = not {_bare(key) for key in a.vocabulary}.isdisjoint(map(_bare, b.vocabulary))
        if not (a.hints.id or b.hints.id or not (a.header and b.header)):
            # Two measurements can share a few numbers by chance; a table of nothing but key and label has none.
            keyed = a.kind == Kind.TEXT or overlap(a, b) > 0.5 or min(len(first), len(second)) == 1
            return int(shared and keyed and all(_never_repeats(c) and not c.hints.names_a_role for c in pair))
        return (3 - 2 * (a.is_index or b.is_index)) * (shared or (a.hints.id and b.hints.id and len(a.keys) >= 1000))

    best = max(((a, b) for a in first for b in second), key=rating, default=None)
    if best and rating(best):
        return [best]
    # No one column tells the rows apart, but those that the files share may do so together.
    shared = [(a, b) for a in first for b in second if namesakes(a, b) and (a.hints.id or overlap(a, b) > 0.5)]
    return shared[:6]


def _never_repeats(column: Column) -> bool:
    return len(column.vocabulary) == len(column.keys)


def _spelling(header: str) -> str:
    return re.sub(r"[\W_]+", "", header).casefold()


def _bare(key: str) -> str:
    return re.sub(_FOLDER_OR_SUFFIX, "", key)


def align(base: Table, other: Table, ids: Keys) -> Alignment:
    if not ids:
        return Alignment(_by_position(base, other))
    title = " + ".join(column.name for column, _ in ids)
    if all(base.text(a.place).equals(other.text(b.place)) for a, b in ids):
        return Alignment(joined_on=title)
    sides = list(zip(*ids, strict=True))
    keys = [_joined([_id_keys(column.table.text(column.place)) for column in side]) for side in sides]
    numbering = [side[0].is_index and _counts_up(key) for side, key in zip(sides, keys, strict=True)]
    named = all(side[0].header and not side[0].header.startswith("Unnamed") for side in sides)
    if any(numbering) and not (named and _lies_within(*(keys if numbering[1] else keys[::-1]))):
        rows = _by_position(base, other)
        if all(numbering):
            return Alignment(rows)
        text = tr(
            "The first column of {file} only numbers its rows, so the files are paired by position.",
            file=(base, other)[numbering.index(True)].name,
        )
        return Alignment(rows, (Notice("paired-by-position", text),))
    return Alignment(_by_id(base, other, keys), joined_on=title)


def _joined(parts: list[pa.ChunkedArray]) -> pa.ChunkedArray:
    import pyarrow.compute as pc

    return parts[0] if len(parts) == 1 else pc.binary_join_element_wise(*parts, from_texts([" + "])[0])


def _id_keys(text: pa.ChunkedArray) -> pa.ChunkedArray:
    import pyarrow.compute as pc

    keys = pc.utf8_trim_whitespace(text)
    if pc.any(pc.ends_with(keys, ".0")).as_py():
        keys = pc.replace_substring_regex(keys, r"^(\d+)\.0$", r"\1")
    return keys


def _lies_within(keys: pa.ChunkedArray, others: pa.ChunkedArray) -> bool:
    import pyarrow.compute as pc

    return bool(pc.all(pc.is_in(keys, others)).as_py())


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


def _by_id(base: Table, other: Table, keys: list[pa.ChunkedArray], *, bare: bool = False) -> Array:
    import pandas as pd
    import pyarrow.compute as pc

    both = pa.chunked_array([*keys[0].chunks, *keys[1].chunks])
    both = pc.replace_substring_regex(both, _FOLDER_OR_SUFFIX, "") if bare else both
    codes, distinct = pd.Series(both, dtype=pd.ArrowDtype(both.type)).factorize()
    sides = np.split(codes, [len(base)])
    blank = np.flatnonzero(np.asarray(distinct == "", bool))
    by_position = Remedy(tr("Pair by position"), {"id": ""})
    for table, side in zip((base, other), sides, strict=True):
        times = np.bincount(side, minlength=len(distinct))
        times[blank] = 0
        if times.max() > 1:
            code = int(np.argmax(times > 1))
            raise UserError(
                tr(
                    "The id “{id}” is in {file} more than once (lines {lines}), so its rows cannot be paired. "
                    "Remove the repeats, or pair the files by position.",
                    id=distinct[code],
                    file=table.name,
                    lines=listing(table.lines(np.flatnonzero(side == code)[:6])),
                ),
                by_position,
            )
    row_of = np.full(len(distinct), ABSENT, np.int32)
    row_of[sides[1]] = np.arange(len(other))
    row_of[blank] = ABSENT
    rows: Array = row_of[sides[0]]
    if (rows == ABSENT).all():
        if not bare:  # test/7.jpg may be the sample that the other file calls 7
            return _by_id(base, other, keys, bare=True)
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
    return rows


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
