"""Reads a field of labels: one a row, or a set of them as lists or indicators."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from clfreport_gui.core.predictions import Array, one_per_row, sparse_rows
from clfreport_gui.inputs.guess.facts import Kind
from clfreport_gui.inputs.guess.fields import Field
from clfreport_gui.inputs.read.arrays import Coded, as_codes, from_numpy, from_texts, to_numpy
from clfreport_gui.inputs.read.cells import is_list, is_missing, list_items, loose_key, plain_item, tidy
from clfreport_gui.messages import UserError, choose_columns, shorten, tr


@dataclass(frozen=True, eq=False)
class Sets:
    values: Sequence[str]
    members: Any  # sparse rows x values
    unnamed: bool = False  # indicators whose columns have only positions

    def single(self) -> Coded | None:
        """The same as plain labels, if every row has exactly one."""
        if not (np.diff(self.members.indptr) == 1).all():
            return None
        used, codes = np.unique(self.members.indices, return_inverse=True)
        return Coded.of([self.values[place] for place in used], codes)


def as_sets(labels: Coded | Sets) -> Sets:
    if isinstance(labels, Sets):
        return labels
    return Sets(labels.values, one_per_row(labels.recode(), len(labels.values)))


def coded_columns(field: Field) -> list[int]:
    """The columns to load as labels before `read_labels`."""
    return [place for place in field.places if place not in field.table.vectors]


def read_labels(field: Field, separator: str | None) -> Coded | Sets:
    table = field.table
    if len(field.columns) > 1:
        return _indicator_columns(field)
    if (matrix := table.vectors.get(field.first.place)) is not None:
        members = sparse_rows(matrix.astype(np.float32) if matrix.dtype == np.float16 else matrix)
        members = members.copy()  # a file's own memory is read-only
        members.eliminate_zeros()
        if (members.data != 1).any():
            entry = int(np.argmax(members.data != 1))
            row = int(np.searchsorted(members.indptr, entry, side="right")) - 1
            raise _not_an_indicator(field, row, field.title, f"{members.data[entry]:g}")
        return Sets([str(place) for place in range(matrix.shape[1])], members.astype(np.int32), unnamed=True)
    cells = table.labels(field.first.place)
    return _lists(field, cells, separator) if separator or field.first.kind == Kind.SETS else cells


def first_of_ranked(field: Field) -> Coded | None:
    """The first label of each list, if all are equally long: a model's best guesses, in order."""
    if field.first.kind != Kind.SETS or coded_columns(field) != [field.first.place]:
        return None
    cells = field.table.labels(field.first.place)
    lists = [[] if is_missing(text) else list_items(text) for text in map(tidy, cells.values)]
    widths = {len(items) for items in lists if items}
    items = {loose_key(item) for items in lists[:200] for item in items}
    if (
        len(widths) != 1
        or widths == {1}
        or len(cells.values) < 2
        or items <= {"0", "1", "-1"}
        or "{" in cells.values[0]
    ):
        return None
    firsts = [next(iter(items), "") for items in lists]
    places = {label: place for place, label in enumerate(dict.fromkeys(firsts))}
    return Coded.of(list(places), cells.recode(np.array([places[label] for label in firsts])))


def _meanings(keys: set[str]) -> dict[str, int]:
    """Absence is 0, or else -1, or else a blank. Beside 0, the others mean "not known", which cannot be counted."""
    return {"1": 1, next((key for key in ("0", "-1", "") if key in keys), "0"): 0}


def _indicator_columns(field: Field) -> Sets:
    import scipy.sparse

    rows = []
    meanings = _meanings(
        {loose_key(tidy(value)) for place in field.places for value in field.table.labels(place).values}
    )
    for column in field.columns:
        cells = field.table.labels(column.place)
        meaning = [meanings.get(loose_key(tidy(value)), -1) for value in cells.values]
        flags = cells.recode(np.array(meaning, np.int8))
        if -1 in meaning:
            row = int(np.argmin(flags))
            raise _not_an_indicator(field, row, column.name, field.table.cell(row, column.place))
        rows.append(np.flatnonzero(flags))
    starts = np.cumsum([0, *map(len, rows)])
    shape = len(field.table), len(rows)
    members = scipy.sparse.csc_array((np.ones(starts[-1], np.int32), np.concatenate(rows), starts), shape=shape)
    return Sets(field.classes, members.tocsr(), unnamed=not field.first.header)


def _not_an_indicator(field: Field, row: int, column: str, cell: str) -> UserError:
    return UserError(
        tr(
            "Line {line} of {file} has “{cell}” in column “{column}”, where 0 or 1 is needed.",
            line=field.table.lines(np.array([row]))[0],
            file=field.table.name,
            cell=shorten(cell),
            column=column,
        ),
        choose_columns(),
    )


def _holds_objects(field: Field, cell: str) -> UserError:
    return UserError(
        tr(
            "Column “{column}” of {file} holds lists of objects, such as {cell}, and not labels. "
            "Save the label of each sample in a column of its own.",
            column=field.title,
            file=field.table.name,
            cell=shorten(cell, 60),
        ),
        choose_columns(),
    )


def _items(field: Field, cell: str, separator: str | None) -> list[str]:
    if is_list(text := tidy(cell)) and re.search(r"\{\s*['\"][^{}]*['\"]\s*:", text):
        raise _holds_objects(field, text)
    if separator and not (is_list(text) or is_missing(text)):
        return [item.strip() for item in text.split(separator) if item.strip()]
    return [] if is_missing(text) else list_items(text)


def _split(field: Field, cells: Sequence[str], separator: str | None) -> tuple[list[str], Array, Array]:
    """The distinct items; and for each item of each cell, in order, its cell and its code.

    Most cells are cut by Arrow, and each distinct piece is looked at once. The others are parsed one by one.
    """
    import pyarrow.compute as pc

    texts = from_texts(cells)
    is_usual = pc.match_substring(texts, separator) if separator else pc.match_substring_regex(texts, r"^\[.*,.*\]$")
    usual = np.flatnonzero(to_numpy(is_usual.cast(pa.int8())))
    texts = texts.take(from_numpy(usual))
    lists = pc.split_pattern(texts if separator else pc.utf8_slice_codeunits(texts, 1, -1), separator or ",")
    (codes, pieces), owners = as_codes(lists.flatten()), usual[to_numpy(pc.list_parent_indices(lists))]
    labels = [_piece_label(piece) if separator else plain_item(tidy(piece)) for piece in pieces.to_pylist()]
    is_odd = np.ones(len(cells), bool)
    is_odd[usual] = False
    is_odd[owners[np.array([label is None for label in labels], bool)[codes]]] = True
    odd = [
        (place, item) for place in np.flatnonzero(is_odd).tolist() for item in _items(field, cells[place], separator)
    ]
    is_kept = ~is_odd[owners]
    owners = np.concatenate([owners[is_kept], np.array([place for place, _ in odd], int)])
    codes = np.concatenate([codes[is_kept], len(labels) + np.arange(len(odd))])
    order, every = np.argsort(owners, kind="stable"), [*(label or "" for label in labels), *(item for _, item in odd)]
    codes, items = as_codes(from_texts(every).take(from_numpy(codes[order])))
    return items.to_pylist(), owners[order], codes


def _piece_label(piece: str) -> str | None:
    """None where the whole cell has to be looked at: it may be a list."""
    return None if not (label := tidy(piece)) or label[-1] in "])}" else label


def _lists(field: Field, cells: Coded, separator: str | None) -> Sets:
    items, owners, codes = _split(field, cells.values, separator)
    lengths, flags = np.bincount(owners, minlength=len(cells.values)), np.array([loose_key(item) for item in items])
    widths = set(np.flatnonzero(np.bincount(lengths)).tolist()) - {0}
    indicators = len(widths) == 1 and widths != {1} and set(flags) <= {"0", "1", "-1"}
    if indicators:
        if {"0", "-1"} <= set(flags):
            unknown = np.bincount(owners, (flags == "-1")[codes], len(lengths)) > 0
            raise _not_an_indicator(field, int(np.argmax(cells.recode(unknown))), field.title, "-1")
        ones, width = np.flatnonzero((flags == "1")[codes]), widths.pop()
        items, owners, codes = list(map(str, range(width))), owners[ones], ones % width
    distinct = sparse_rows((np.ones(len(codes), np.int32), (owners, codes)), shape=(len(lengths), len(items)))
    if not indicators and 4 * np.count_nonzero(np.diff(distinct.indptr) < lengths) > len(lengths):
        raise UserError(
            tr(
                "Column “{column}” of {file} holds sequences in which labels repeat, not sets of labels. "
                "Save it with one token a row.",
                column=field.title,
                file=field.table.name,
            ),
            choose_columns(),
        )
    distinct.data[:] = 1
    return Sets(items, distinct[cells.recode()], unnamed=indicators)
