"""Reads the columns that split the rows into groups."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from clfreport_gui.core.groups import Grouping
from clfreport_gui.core.predictions import Array, Predictions, code_type
from clfreport_gui.inputs.build.labels import find_label, ordered
from clfreport_gui.inputs.build.loaded import RANGES, Loaded
from clfreport_gui.inputs.guess.facts import Column, Kind
from clfreport_gui.inputs.guess.fields import look_up, require
from clfreport_gui.inputs.read import limits
from clfreport_gui.inputs.read.cells import is_number, tidy, to_number
from clfreport_gui.messages import Remedy, UserError, quoted, tr

BLANK = "(blank)"
_MOST_FRACTIONS = 20  # with more values, a column of decimals is cut into ranges


def read_grouping(loaded: Loaded, wanted: tuple[str, ...]) -> Grouping:
    """Each is a column, `COL:ranges`, or `COL:40,60` with the ends of the ranges."""
    parts, columns = [], []
    for text in wanted:
        column, cuts = grouped_column(loaded, text)
        is_measured = column.kind == Kind.FRACTION and len(column.vocabulary) > _MOST_FRACTIONS
        parts.append(_ranges(loaded, column, cuts or RANGES) if cuts or is_measured else grouping_of(loaded, column))
        columns.append(column.name)
    grouping = crossed(parts)
    if len(grouping.names) > limits.MAX_GROUPS:
        raise _too_many(grouping.column)
    return replace(grouping, is_runs=set(columns) <= set(loaded.roles.design.runs))


def grouped_column(loaded: Loaded, text: str) -> tuple[Column, str]:
    name, _, cuts = text.rpartition(":")
    is_cut = name and (cuts == RANGES or all(map(is_number, cuts.split(","))))
    if is_cut and not any(look_up(text, table) for table in loaded.tables):
        return require(name, loaded.tables).first, cuts
    return require(text, loaded.tables).first, ""


def grouping_of(loaded: Loaded, column: Column) -> Grouping:
    cells = None if column.place in column.table.vectors else column.table.labels(column.place)
    if cells is None or len(cells.values) > limits.MAX_GROUPS:
        raise _too_many(column.name)
    values = [tidy(value) or BLANK for value in cells.values]
    names = list(ordered(set(values) - {BLANK}))
    names += [BLANK] if BLANK in values or loaded.joins[column.table] is not None else []
    code_of = {name: code for code, name in enumerate(names)}
    lookup = np.array([code_of[value] for value in values], code_type(len(names)))
    return Grouping(column.name, names, loaded.aligned(column.table, cells.recode(lookup), len(names) - 1))


def _too_many(column: str) -> UserError:
    text = tr(
        "Column “{column}” has more than {limit} different values, too many for groups. Choose another.",
        column=column,
        limit=f"{limits.MAX_GROUPS:,}",
    )
    return UserError(text)


def _ranges(loaded: Loaded, column: Column, cuts: str) -> Grouping:
    if not column.is_numeric:
        raise UserError(tr("Column “{column}” does not hold numbers, so it has no ranges.", column=column.name))
    values = loaded.aligned(column.table, column.table.numbers((column.place,))[:, 0], np.nan)
    ends = np.unique(_round_quartiles(values) if cuts == RANGES else [to_number(cut) for cut in cuts.split(",")])
    texts = [np.format_float_positional(end, 12, trim="-") for end in ends]
    names = [f"< {texts[0]}", *(f"{low} – <{high}" for low, high in pairwise(texts)), f"≥ {texts[-1]}", BLANK]
    codes = np.where(np.isnan(values), len(names) - 1, np.searchsorted(ends, values, side="right"))
    return Grouping(column.name, names, codes.astype(code_type(len(names))), is_ordered=True)


def _round_quartiles(values: Array) -> list[float]:
    known = values[np.isfinite(values)]
    quartiles = np.quantile(known if len(known) else [0.0], [0.25, 0.5, 0.75])
    step = min((gap for gap in np.diff(quartiles) if gap > 0), default=1.0)
    return [round(float(quartile), -int(np.floor(np.log10(step)))) + 0.0 for quartile in quartiles]


def crossed(parts: Sequence[Grouping]) -> Grouping:
    """A group for each combination that occurs."""
    whole = parts[0]
    for part in parts[1:]:
        width = len(part.names)
        if len(whole.names) * width > limits.MAX_GROUPS**2 // 10:
            raise _too_many(f"{whole.column} × {part.column}")
        keys = whole.codes.astype(code_type(len(whole.names) * width)) * width + part.codes
        occurs = np.zeros(len(whole.names) * width, bool)
        occurs[keys] = True
        names = [f"{whole.names[key // width]}, {part.names[key % width]}" for key in np.flatnonzero(occurs).tolist()]
        codes = (np.cumsum(occurs) - 1).astype(code_type(len(names)))[keys]
        whole = Grouping(f"{whole.column} × {part.column}", names, codes, whole.is_ordered or part.is_ordered)
    return whole


def rows_of_group(parts: tuple[Predictions, ...], grouping: Grouping, name: str) -> tuple[Predictions, ...]:
    """Models that have no samples in the group drop out."""
    found, kept = find_label(name, grouping.names), []
    for part in parts:
        keep = grouping.of(part) == (-1 if found is None else grouping.names.index(found))
        if (keep if part.weights is None else part.weights[keep]).any():
            kept.append(part.subset(keep))
    if not kept:
        raise UserError(
            tr(
                "Column “{column}” has no samples in the group “{name}”. Choose one of {names}.",
                column=grouping.column,
                name=name,
                names=quoted((name for name in grouping.names if name != BLANK), 12),
            ),
            Remedy(tr("Show all groups"), {"group": None}),
        )
    return tuple(kept)
