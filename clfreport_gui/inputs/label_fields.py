"""Reads a field of labels: one a row, or a set of them as lists or indicators."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from clfreport_gui.core.predictions import one_per_row, sparse_rows
from clfreport_gui.inputs.cells import is_list, is_missing, list_items, loose_key, tidy
from clfreport_gui.inputs.columns import Coded
from clfreport_gui.inputs.headers import class_namings
from clfreport_gui.inputs.profile import Kind
from clfreport_gui.inputs.roles import Field
from clfreport_gui.messages import UserError, choose_columns, shorten, tr
from clfreport_gui.progress import chunks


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


def class_names(field: Field) -> list[str]:
    """The class of each of several columns, as far as the headers tell."""
    if not field.first.header:
        return [str(place) for place in range(len(field.columns))]
    return class_namings([column.name for column in field.columns])[1]


def read_labels(field: Field, separator: str | None) -> Coded | Sets:
    table = field.table
    if len(field.columns) > 1:
        return _indicator_columns(field)
    if (matrix := table.vectors.get(field.first.place)) is not None:
        members = sparse_rows(matrix.astype(np.float32) if matrix.dtype == np.float16 else matrix)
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
    if len(widths) != 1 or widths == {1} or len(cells.values) < 2 or items <= {"0", "1"}:
        return None
    firsts = [next(iter(items), "") for items in lists]
    places = {label: place for place, label in enumerate(dict.fromkeys(firsts))}
    return Coded.of(list(places), cells.recode(np.array([places[label] for label in firsts])))


def _indicator_columns(field: Field) -> Sets:
    import scipy.sparse

    rows = []
    for column in field.columns:
        cells = field.table.labels(column.place)
        meaning = [{"0": 0, "1": 1}.get(loose_key(tidy(value)), -1) for value in cells.values]
        flags = cells.recode(np.array(meaning, np.int8))
        if -1 in meaning:
            row = int(np.argmin(flags))
            raise _not_an_indicator(field, row, column.name, field.table.cell(row, column.place))
        rows.append(np.flatnonzero(flags))
    starts = np.cumsum([0, *map(len, rows)])
    shape = len(field.table), len(rows)
    members = scipy.sparse.csc_array((np.ones(starts[-1], np.int32), np.concatenate(rows), starts), shape=shape)
    return Sets(class_names(field), members.tocsr(), unnamed=not field.first.header)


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


def _lists(field: Field, cells: Coded, separator: str | None) -> Sets:
    lists: list[list[str]] = []
    for part in chunks(len(cells.values), 10_000):
        for text in map(tidy, cells.values[part]):
            if separator and not is_list(text):
                lists.append([item.strip() for item in text.split(separator) if item.strip()])
            else:
                lists.append([] if is_missing(text) else list_items(text))
    widths = {len(items) for items in lists if items}
    flags = {item: loose_key(item) for items in lists for item in items}
    repeating = sum(len(set(items)) < len(items) for items in lists)
    indicators = len(widths) == 1 and widths != {1} and set(flags.values()) <= {"0", "1"}
    if indicators:
        places = {str(place): place for place in range(widths.pop())}
        lists = [[str(place) for place, item in enumerate(items) if flags[item] == "1"] for items in lists]
    elif 4 * repeating > len(lists):
        raise UserError(
            tr(
                "Column “{column}” of {file} holds sequences in which labels repeat, not sets of labels. "
                "Save it with one token a row.",
                column=field.title,
                file=field.table.name,
            ),
            choose_columns(),
        )
    else:
        places = {item: place for place, item in enumerate(flags)}
    entries = [sorted({places[item] for item in items}) for items in lists]
    starts = np.cumsum([0, *map(len, entries)])
    columns = np.array([place for row in entries for place in row], np.int32)
    distinct = sparse_rows((np.ones(len(columns), np.int32), columns, starts), shape=(len(lists), len(places)))
    return Sets(list(places), distinct[cells.recode()], unnamed=indicators)
