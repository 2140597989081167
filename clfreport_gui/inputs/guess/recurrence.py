"""Which rows of a long table are of one sample. Unlike most facts, this takes every row."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from clfreport_gui.core.predictions import Array, code_type
from clfreport_gui.inputs.guess.facts import Column, columns_of
from clfreport_gui.inputs.read.cells import loose_key, tidy
from clfreport_gui.inputs.read.table import Table
from clfreport_gui.schema import Design

_LONGEST_CYCLE = 20
_FEWEST_CHANGES = 4  # in a sequence of labels that is to tell samples apart


@dataclass(frozen=True, eq=False)
class Keys:
    """A code below `size` for each row."""

    codes: Array
    size: int

    @classmethod
    def of(cls, column: Column, *, loosely: bool = False) -> Self:
        cells, code_of = column.table.labels(column.place), dict[str, int]()
        texts = (loose_key(tidy(value)) if loosely else tidy(value) for value in cells.values)
        lookup = [code_of.setdefault(text, len(code_of)) for text in texts]
        return cls(cells.recode(np.array(lookup, code_type(len(code_of)))), len(code_of))

    @property
    def count(self) -> int:
        """Of the codes that occur."""
        seen = np.zeros(self.size, bool)
        seen[self.codes] = True
        return int(np.count_nonzero(seen))

    def agreeing(self, values: Array) -> Array:
        """Whether each row has the value of the last row that has its code."""
        last = np.zeros(self.size, values.dtype)
        last[self.codes] = values
        return np.asarray(last[self.codes] == values)

    def places(self) -> "Keys":
        """Each row's position among those that have its code."""
        order, sizes = np.argsort(self.codes, kind="stable"), np.bincount(self.codes)
        places = np.empty(len(order), np.int32)
        places[order] = np.arange(len(order)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        return Keys(places, int(sizes.max()))


def combined(parts: Sequence[Keys], rows: int) -> Keys:
    whole = parts[0] if parts else Keys(np.zeros(rows, np.int8), 1)
    for part in parts[1:]:
        size = whole.size * part.size
        codes = whole.codes.astype(code_type(size)) * part.size + part.codes
        if size > 4 * rows:
            distinct, codes = np.unique(codes, return_inverse=True)
            size = len(distinct)
        whole = Keys(codes, size)
    return whole


@dataclass(frozen=True, eq=False)
class Samples:
    keys: Keys
    by_id: bool
    is_traced: bool  # from one repeat to the next
    is_shared: bool  # between the models
    is_sure: bool  # known by more than labels that are merely sorted or cyclic

    def recur_under(self, column: Keys) -> bool:
        """Whether, under each of the column's values, most samples also stand under another."""
        is_shared = np.zeros(self.keys.size, bool)
        is_shared[self.keys.codes[~self.keys.agreeing(column.codes)]] = True
        if is_shared.all():
            return True
        rows = np.bincount(column.codes, minlength=column.size)
        recurs = 2 * np.bincount(column.codes[is_shared[self.keys.codes]], minlength=column.size) >= rows
        return bool(rows[recurs].sum() > 0.85 * rows.sum())  # blank rows between the models are a value too


def named(table: Table, names: Sequence[str]) -> list[Column]:
    return [columns_of(table)[table.names.index(name)] for name in names]


def keys_of(table: Table, names: Sequence[str]) -> Keys:
    if (known := f"keys {names!r}") not in table.facts:
        table.facts[known] = combined([Keys.of(column) for column in named(table, names)], len(table))
    keys: Keys = table.facts[known]
    return keys


def samples_of(truth: Column, design: Design) -> Samples:
    known = f"samples {truth.place} {design.models, design.folds, design.repeats, design.parts, design.id!r}"
    if known not in truth.table.facts:
        truth.table.facts[known] = _samples(truth, design)
    samples: Samples = truth.table.facts[known]
    return samples


def _samples(truth: Column, design: Design) -> Samples:
    """Ids are believed if they tell a run's rows apart, and recur. Otherwise a sample is known by its position."""
    table = truth.table
    labels = Keys.of(truth, loosely=True).codes if truth.place not in table.vectors else np.zeros(len(table), np.int8)
    blocks = keys_of(table, (*design.models, *design.parts, *design.folds, *design.repeats))
    first = np.flatnonzero(blocks.codes == blocks.codes[0])
    is_patterned, by_id = _is_sorted_or_cyclic(labels[first]), None
    if design.id:
        codes, values = table.distinct(table.names.index(design.id))
        if len(np.unique(codes[first])) >= 0.9 * len(first):
            # Ids that start afresh in each run only number its rows.
            only_number = is_patterned and len(values) <= np.bincount(blocks.codes).max()
            by_id = _traced(Keys(codes, len(values)), labels, table, design, by_id=True, is_patterned=only_number)
            if len(values) < 0.9 * len(codes) or is_patterned:
                return by_id
    by_place = _traced(blocks.places(), labels, table, design, by_id=False, is_patterned=is_patterned)
    recurs = by_place.is_shared and by_place.keys.count < 0.9 * len(labels)
    return by_id if by_id and not recurs else by_place


def _traced(ids: Keys, labels: Array, table: Table, design: Design, *, by_id: bool, is_patterned: bool) -> Samples:
    """The widest scope within which the rows of an id have one truth. Stratified folds can look alike, and are not."""
    levels = design.parts, design.folds, design.repeats, design.models
    for level in range(2 if is_patterned else 1, len(levels) + 1):
        scope = tuple(name for names in levels[:level] for name in names)
        keys = combined([keys_of(table, scope), ids], len(labels)) if scope else ids
        conflicts = len(labels) - np.count_nonzero(keys.agreeing(labels))
        if not conflicts or (by_id and conflicts < 0.02 * (len(labels) - np.bincount(labels).max())):
            break
    return Samples(
        keys, by_id, level < 3 or not design.repeats, level < 4 or not design.models, by_id or not is_patterned
    )


def _is_sorted_or_cyclic(labels: Array) -> bool:
    if np.count_nonzero(np.diff(labels)) < max(len(np.unique(labels)), _FEWEST_CHANGES):
        return True
    steps = range(2, min(_LONGEST_CYCLE, len(labels) // 2) + 1)
    return any(np.array_equal(labels[step : step + 1000], labels[:-step][:1000]) for step in steps)
