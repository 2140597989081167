"""Columns that belong together: one for each class, of scores or of indicators."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from clfreport_gui.core.predictions import Array
from clfreport_gui.inputs.guess.facts import Column, Kind, columns_of, renames, separation
from clfreport_gui.inputs.guess.fields import Field
from clfreport_gui.inputs.lexicon import SCORE_WORDS, hints
from clfreport_gui.inputs.read.table import Table
from clfreport_gui.inputs.shape.namings import class_key, ends_of, starts_of

OUTPUT_WORDS = ("prediction", "output", "model", *SCORE_WORDS)
_ROUNDING = 0.035  # probabilities are often saved with two decimals
_ENOUGH_ROWS = 30  # among fewer, a model is often right every time
_MOST_TRIED = 60


def families_of(table: Table) -> "Families":
    if "families" not in table.facts:
        table.facts["families"] = Families(columns_of(table))
    families: Families = table.facts["families"]
    return families


def stacked(columns: Sequence[Column]) -> Array:
    return np.column_stack([column.numbers for column in columns])


def adds_up(columns: Sequence[Column]) -> bool:
    """To 1, in nearly every row."""
    if len(columns) < 2 or not all(column.in_unit_range for column in columns):
        return False
    sums = stacked(columns).sum(axis=1)
    sums = sums[~np.isnan(sums)]
    return bool(len(sums) and np.mean(np.abs(sums - 1) <= _ROUNDING + 0.001 * len(columns)) >= 0.9)


def named_share(field: Field, keys: set[str]) -> float:
    """The share of a field's columns, or of these classes if they are fewer, that its headers name."""
    named = max((len(keys.intersection(map(class_key, names))) for names in field.namings), default=0)
    return named / max(min(len(field.columns), len(keys)), 2)


def is_numbered(field: Field) -> bool:
    names = field.namings[-1] if field.namings else field.classes
    return all(map(str.isdecimal, names)) and sorted(map(int, names)) in (
        list(range(first, first + len(names))) for first in (0, 1)
    )


class Families:
    def __init__(self, columns: Sequence[Column]) -> None:
        self._columns = columns
        self._decided: dict[Column, list[Field]] = {}

    @cached_property
    def _by_affix(self) -> dict[str, dict[str, Column]]:
        """The columns of numbers that begin or end alike, by the rest of their headers."""
        groups: dict[str, dict[str, Column]] = defaultdict(dict)
        for column in self._columns:
            if column.header and not column.is_id and (column.is_numeric or column.is_indicator):
                groups[""][column.name] = column
                for start in starts_of(column.name)[:6]:
                    groups[f"{start} "][column.name.removeprefix(start)] = column
                for end in ends_of(column.name)[:6]:
                    groups[f" {end}"][column.name.removesuffix(end)] = column
        return {affix: group for affix, group in groups.items() if len(group) > 1}

    @cached_property
    def scores(self) -> list[Field]:
        """Those with a score for each class. They add up to 1, or are named or numbered as the classes are."""
        labels = [c for c in self._columns if c.kind in (Kind.WHOLE, Kind.TEXT) and not c.is_id]
        labels = sorted(labels, key=lambda column: not column.hints.names_a_role)[:_MOST_TRIED]
        fractions = [column for column in self._columns if column.kind == Kind.FRACTION]
        vocabularies = [set(map(class_key, c.vocabulary)) for c in labels if fractions and len(c.vocabulary) < 2000]
        found: list[list[Column]] = []
        for affix, group in sorted(self._by_affix.items(), key=lambda item: -len(item[0])):
            inexact = [column for column in group.values() if column.kind == Kind.FRACTION]
            is_output = hints(affix).says(*OUTPUT_WORDS)
            named = ([c for name, c in group.items() if class_key(name) in keys] for keys in vocabularies)
            best = max(named, key=len, default=[])
            tries = [list(group.values()), inexact, best] if inexact or is_output else []
            if whole := next(filter(adds_up, tries), None):
                found.append(whole)
            elif (
                len(inexact) > 1
                and affix
                and is_output
                and (2 * len(best) > len(inexact) or is_numbered(Field.of(*inexact)))
            ):
                found.append(inexact)
            elif len(best) > 2 and set(best) <= set(inexact):
                found.append(best)
        found += self._runs_that_add_up()
        if len(unnamed := [column for column in fractions if not column.header]) > 1:
            found.append(unnamed)
        fields, taken = [], set[Column]()
        for columns in sorted(found, key=lambda columns: (not adds_up(columns), -len(columns))):
            if taken.isdisjoint(columns):
                taken.update(columns)
                fields.append(Field(tuple(columns)))
        return fields

    def _runs_that_add_up(self) -> Iterator[list[Column]]:
        start = 0
        while start < len(self._columns):
            total, run = np.zeros(len(self._columns[0].cells)), list[Column]()
            for column in self._columns[start : start + 2000]:
                is_label = column.kind == Kind.WHOLE and (column.hints.names_a_role or (run and adds_up(run)))
                if not column.in_unit_range or is_label or np.mean(total + column.numbers > 1 + _ROUNDING) > 0.1:
                    break
                total, run = total + column.numbers, [*run, column]
            is_found = any(column.kind == Kind.FRACTION for column in run) and adds_up(run)
            if is_found:
                yield run
            start += len(run) if is_found or len(run) > 50 else 1

    @cached_property
    def score_fields(self) -> list[Field]:
        """The families, and each other column that could be a score."""
        members = {column for field in self.scores for column in field.columns}
        singles = (c for c in self._columns if c not in members and not c.is_index)
        return self.scores + [
            Field.of(column)
            for column in singles
            if column.kind in (Kind.FRACTION, Kind.VECTOR)
            or (column.kind == Kind.WHOLE and column.hints.says(*SCORE_WORDS))
        ]

    def deciders(self, column: Column) -> list[Field]:
        """The scores of which a column is nothing but the outcome."""
        if column not in self._decided:
            fields = [own for own in self.score_fields if len(own.columns) > 1 or own.hints.says(*OUTPUT_WORDS)]
            is_plain = column.kind in (Kind.WHOLE, Kind.TEXT) and len(column.cells) >= _ENOUGH_ROWS
            self._decided[column] = [own for own in fields[:_MOST_TRIED] if is_plain and self._decides(own, column)]
        return self._decided[column]

    def _decides(self, scores: Field, column: Column) -> bool:
        if column in scores.columns or len(column.vocabulary) < 2:
            return False
        if len(scores.columns) > 1:
            return renames(stacked(scores.columns).argmax(axis=1).tolist(), column.keys)
        # As Hugging Face and PyCaret write a winner: a bare "label", then a score that is never below a half.
        is_pair = scores.first.place == column.place + 1 and column.hints.words == ("label",)
        if is_pair and scores.first.in_unit_range and np.nanmin(scores.first.numbers) >= 0.5:
            return not any(other.hints.says("prediction") for other in self._columns)
        apart, fewest = separation(column, scores.first.numbers) if len(column.vocabulary) == 2 else (0, 0)
        return apart == 1 and fewest > 2

    def indicator_truths(self, others: Sequence[Table]) -> list[Field]:
        """A 0/1 column for each label: with outputs that are named alike, one-hot, or beside another file."""
        outputs = [group for affix, group in self._by_affix.items() if hints(affix).says(*OUTPUT_WORDS)]
        found = []
        for affix, group in self._by_affix.items():
            if hints(affix).says(*OUTPUT_WORDS) or (affix and not hints(affix).says("truth", "outcome")):
                continue
            for output in outputs[:_MOST_TRIED]:
                shared = [c for name, c in group.items() if name in output and not c.hints.only("outcome", "truth")]
                shared = shared if len(shared) < 2 else [c for name, c in group.items() if name in output]
                if all(column.is_indicator for column in shared):  # else each is a task of its own
                    found.append(shared)
            if affix and all(column.is_indicator for column in group.values()) and adds_up(list(group.values())):
                found.append(list(group.values()))
        indicators = [column for column in self._columns if others and column.is_indicator and not column.is_id]
        for other in others:
            named = [column for column in indicators if column.header and column.name in other.names]
            found.append(named if len(named) > 1 else [c for c in indicators if not c.hints.says("prediction")])
        return list(dict.fromkeys(Field(tuple(columns)) for columns in found if len(columns) > 1))

    def counterparts(self, truth: Field) -> list[Field]:
        """The sets of columns here with one for each of the truth's."""
        found = [
            [group[name] for name in names]
            for group in self._by_affix.values()
            for names in truth.namings
            if all(name in group for name in names)
        ]
        rest = [c for c in self._columns if not c.is_id and (c.is_numeric or c.is_indicator)]
        width = (
            truth.table.vectors[truth.first.place].shape[1]
            if truth.first.place in truth.table.vectors
            else len(truth.columns)
        )
        if not found and truth.table is not self._columns[0].table and len(rest) == width:
            found = [rest]
        return list(dict.fromkeys(Field(tuple(own)) for own in found if set(own).isdisjoint(truth.columns)))
