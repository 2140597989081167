"""What the window offers for making a filter."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from clfreport_gui.filters import Filter
from clfreport_gui.inputs.build.labels import ordered
from clfreport_gui.inputs.guess.facts import Kind
from clfreport_gui.inputs.guess.fields import Field, reference, require
from clfreport_gui.inputs.read.cells import tidy
from clfreport_gui.inputs.read.errors import plain_errors
from clfreport_gui.pipeline.analysis import Analysis
from clfreport_gui.request import OF_MODELS

_MOST_COLUMNS = 300
_MOST_VALUES, _MOST_NUMBERS = 300, 12


@dataclass(frozen=True)
class Offer:
    """Values to tick or, where there are too many, a range of numbers or else a text to look for."""

    column: str
    values: Sequence[str] = ()
    ends: tuple[str, str] | None = None


def filterable(analysis: Analysis) -> list[tuple[str, str]]:
    """The columns without a role come first."""
    loaded = analysis.dataset.loaded
    columns = dict.fromkeys(
        [
            *sorted(loaded.spare_columns, key=lambda column: (column.is_id, column.is_unique)),
            *loaded.columns[:_MOST_COLUMNS],
        ]
    )
    fields = [Field.of(column) for column in columns if column.kind not in (Kind.VECTOR, Kind.SETS)]
    return [(reference(field, loaded.tables), field.shown(loaded.tables)) for field in fields]


def offer_for(analysis: Analysis, name: str) -> Offer:
    """It may read the column through."""
    import numpy as np

    column = require(name, analysis.dataset.loaded.tables).first
    with plain_errors(analysis.title):
        if column.is_numeric and len(column.vocabulary) > _MOST_NUMBERS:
            numbers = column.table.numbers((column.place,))
            low, high = (np.format_float_positional(end(numbers), trim="-") for end in (np.nanmin, np.nanmax))
            return Offer(name, ends=(low, high))
        if (
            len(column.vocabulary) > _MOST_VALUES
            or len(values := column.table.distinct(column.place)[1]) > _MOST_VALUES
        ):
            return Offer(name)
    return Offer(name, list(ordered({tidy(value) for value in values.to_pylist()})))


def adding(analysis: Analysis, filters: Sequence[Filter]) -> dict[str, Any]:
    """The changes to a request. A new filter takes the place of one of its kind on the same column."""
    kinds = {(own.column, own.operator) for own in filters if own.operator not in ("!=", "~")}
    old = [text for text in analysis.request.scope.where if not text or _kind(text) not in kinds]
    split = analysis.split
    if split and any(own.column == split.column and own.operator != "=" for own in filters):
        old.append(str(split))
    changes: dict[str, Any] = {"where": tuple(dict.fromkeys([*old, *map(str, filters)])), "run": None, "group": None}
    if any(own.column in analysis.dataset.loaded.roles.design.models for own in filters):
        changes |= OF_MODELS
    return changes


def removing(analysis: Analysis, own: Filter) -> dict[str, Any]:
    where = analysis.request.scope.where
    return {
        "where": (*where, "") if own is analysis.split else tuple(t for t in where if not t or Filter.parse(t) != own)
    }


def _kind(text: str) -> tuple[str, str]:
    own = Filter.parse(text)
    return own.column, own.operator
