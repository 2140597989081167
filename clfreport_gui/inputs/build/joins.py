"""Pairs the rows of another file with those of the truth: by id, or else by position."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from clfreport_gui.core.predictions import Array
from clfreport_gui.inputs.guess.facts import Column
from clfreport_gui.inputs.guess.keys import bare, id_text
from clfreport_gui.inputs.read.arrays import coded_keys, from_texts, to_numpy
from clfreport_gui.inputs.read.table import Table
from clfreport_gui.messages import Notice, Remedy, UserError, file_settings, listing, quoted, tr, trn

ABSENT = -1

Keys = Sequence[tuple[Column, Column]]  # the columns to join on, in the truth's table and in the other


def align(base: Table, other: Table, ids: Keys) -> Array | None:
    """The other table's row for each of the truth's, or ABSENT. None if they are the same."""
    if not ids:
        return _by_position(base, other)
    import pyarrow.compute as pc

    sides = [list(map(id_text, side)) for side in zip(*ids, strict=True)]
    keys = [pc.binary_join_element_wise(*side, from_texts([" + "])[0]) if len(side) > 1 else side[0] for side in sides]
    return None if keys[0].equals(keys[1]) else _by_id(base, other, keys)


def _unequal_lengths(base: Table, other: Table) -> UserError:
    return UserError(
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


def _by_position(base: Table, other: Table) -> Array | None:
    lengths = len(base), len(other)
    ranges = [(len(table.names) == 1 and table.line_range) or range(len(table)) for table in (base, other)]
    if tuple(map(len, ranges)) == lengths:
        if lengths[0] != lengths[1]:
            raise _unequal_lengths(base, other)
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
        raise _unequal_lengths(base, other)
    return None


def _by_id(base: Table, other: Table, keys: list[pa.ChunkedArray], *, is_bare: bool = False) -> Array:
    import pyarrow.compute as pc

    both = pa.chunked_array([*keys[0].chunks, *keys[1].chunks])
    codes, distinct = coded_keys((bare(both) if is_bare else both).combine_chunks())
    sides = np.split(codes, [len(base)])
    blank = np.flatnonzero(to_numpy(pc.binary_length(distinct).combine_chunks()) == 0)
    by_position = Remedy(tr("Pair by position"), {"id": ("",)})
    for table, side in zip((base, other), sides, strict=True):
        times = np.bincount(side, minlength=len(distinct))
        times[blank] = 0
        if times.max() > 1:
            code = int(side[np.argmax(times[side] > 1)])
            raise UserError(
                tr(
                    "The id “{id}” is in {file} more than once (lines {lines}), so its rows cannot be paired. "
                    "Remove the repeats, or pair the files by position.",
                    id=distinct[code].as_py(),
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
        if not is_bare:
            return _by_id(base, other, keys, is_bare=True)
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
