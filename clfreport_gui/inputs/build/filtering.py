"""Chooses the rows that count: those that meet the filters, and each repeated row once if that is asked for."""

import operator
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from clfreport_gui.core.predictions import Array
from clfreport_gui.filters import Filter
from clfreport_gui.inputs.build.grouping import grouped_column
from clfreport_gui.inputs.build.loaded import Loaded
from clfreport_gui.inputs.guess.facts import Column
from clfreport_gui.inputs.guess.fields import look_up, no_such_column
from clfreport_gui.inputs.guess.recurrence import Keys, combined, keys_of, named
from clfreport_gui.inputs.read.arrays import from_texts, to_numpy
from clfreport_gui.inputs.read.cells import is_number, to_number
from clfreport_gui.messages import Notice, Remedy, UserError, quoted, tr, trn

_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_MOST_ROWS_SEARCHED = 200_000  # for repeats, unless the sample shows some: ids are slow to read
_MOST_COLUMNS_COMPARED = 30


@dataclass(frozen=True, eq=False)
class ChosenRows:
    mask: Array | None  # over the truth's table; None keeps all
    notices: tuple[Notice, ...] = ()


def default_split(loaded: Loaded, where: tuple[str, ...], group_by: tuple[str, ...]) -> Filter | None:
    """The filter that leaves training rows out, unless the user's choices lift or replace it."""
    if loaded.roles.design.split is None or "" in where:
        return None
    split = Filter.parse(loaded.roles.design.split)
    columns = [
        *(_column(loaded, Filter.parse(text)) for text in where),
        *(grouped_column(loaded, t)[0] for t in group_by),
    ]
    return None if any(column.name == split.column for column in columns) else split


def choose_rows(loaded: Loaded, filters: tuple[Filter, ...], distinct: bool) -> ChosenRows:
    mask: Array | None = None
    for own in filters:
        column = _column(loaded, own)
        met = loaded.aligned(column.table, _meeting(column, own), own.operator == "!=")
        mask = met if mask is None else mask & met
        if not mask.any():
            raise _no_rows(column, own, filters, is_alone=not met.any())
    repeated = _repeated(loaded, is_asked=distinct)
    if repeated is None or not (count := int(np.count_nonzero(repeated if mask is None else repeated & mask))):
        return ChosenRows(mask)
    if distinct:
        return ChosenRows(~repeated if mask is None else mask & ~repeated)
    text = trn(
        "{count} row repeats an earlier one, id and all, and is counted again.",
        "{count} rows repeat earlier ones, id and all, and are counted again.",
        count,
    )
    return ChosenRows(mask, (Notice("repeated-rows", text, (Remedy(tr("Count each once"), {"distinct": True}),)),))


def _column(loaded: Loaded, own: Filter) -> Column:
    for table in (loaded.roles.truth.table, *loaded.tables):
        if (field := look_up(own.column, table)) and field.first.place not in table.vectors:
            return field.first
    raise UserError(str(no_such_column(own.column, loaded.tables)))


def _meeting(column: Column, own: Filter) -> Array:
    import pyarrow.compute as pc

    def flags(found: pa.Array) -> Array:
        return to_numpy(found.cast(pa.int8())).view(bool)

    table, first = column.table, own.values[0]
    if column.is_numeric and own.operator != "~" and all(map(is_number, own.values)):
        numbers = table.numbers((column.place,))[:, 0]
        if own.operator in _COMPARISONS:
            return np.asarray(_COMPARISONS[own.operator](numbers, to_number(first)))
        return np.isin(numbers, [to_number(value) for value in own.values], invert=own.operator == "!=")
    if own.operator in _COMPARISONS and column.is_numeric:
        raise UserError(
            tr("Column “{column}” holds numbers, and “{value}” is not one.", column=column.name, value=first)
        )
    codes, values = table.distinct(column.place)
    values = pc.utf8_trim_whitespace(values)
    if own.operator == "~":
        return flags(pc.match_substring(values, first, ignore_case=True))[codes]
    if own.operator in _COMPARISONS:
        return _compared(values.to_pylist(), own)[codes]
    met = np.zeros(len(values), bool)
    for wanted in own.values:
        exact = flags(pc.equal(values, from_texts([wanted])[0]))
        found = exact if exact.any() else flags(pc.equal(pc.utf8_lower(values), from_texts([wanted.lower()])[0]))
        if own.operator == "=" and wanted and not found.any():
            raise _no_rows(column, replace(own, values=(wanted,)), (), is_alone=True)
        met |= found
    return (met if own.operator == "=" else ~met)[codes]


def _compared(values: list[str], own: Filter) -> Array:
    """Against a number, only numbers count. Other text goes by its order, which suits ISO dates."""
    holds, bound = _COMPARISONS[own.operator], own.values[0]
    if is_number(bound):
        return np.array([is_number(value) and holds(to_number(value), to_number(bound)) for value in values])
    return np.array([bool(value) and holds(value, bound) for value in values])


def _no_rows(column: Column, own: Filter, filters: tuple[Filter, ...], *, is_alone: bool) -> UserError:
    if not is_alone:
        return UserError(tr("No row meets all of these filters: {filters}.", filters=quoted(f.shown for f in filters)))
    values = quoted(dict.fromkeys(filter(None, column.cells)), 8)
    return UserError(tr("No row has {filter}. The column holds {values}.", filter=own.shown, values=values))


def _repeated(loaded: Loaded, *, is_asked: bool) -> Array | None:
    """Rows that equal an earlier one, under an id that is otherwise unique within its model and run."""
    design, table = loaded.roles.design, loaded.roles.truth.table
    if design.id is None or len(loaded.tables) > 1:
        return None
    column, within = named(table, [design.id])[0], (*design.models, *design.runs, *design.parts)
    if not (is_asked or len(table) <= _MOST_ROWS_SEARCHED or (column.uniqueness < 1 and not within)):
        return None
    codes, values = table.distinct(column.place)
    keys = combined([keys_of(table, within), Keys(codes, len(values))], len(table))
    if keys.count == len(table):
        return None
    backwards = Keys(keys.codes[::-1], keys.size)
    others = [own for own in loaded.columns if not own.is_index and own.place not in table.vectors]
    used = {own for field in loaded.roles.fields for own in field.columns}
    for own in sorted(others, key=lambda own: own not in used)[:_MOST_COLUMNS_COMPARED]:
        if not backwards.agreeing(table.distinct(own.place)[0][::-1]).all():
            return None
    return ~backwards.agreeing(np.arange(len(table), dtype=np.int32))[::-1]
