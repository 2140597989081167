"""What a sample of a column's cells says about its role."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import numpy as np

from clfreport_gui.core.predictions import Array
from clfreport_gui.inputs.cells import is_list, is_missing, is_number, list_items, loose_key, tidy, to_number
from clfreport_gui.inputs.headers import Hints, hints
from clfreport_gui.inputs.table import Table


class Kind(Enum):
    EMPTY = auto()
    WHOLE = auto()
    FRACTION = auto()
    TEXT = auto()
    SETS = auto()  # a list of labels, or of indicators, in each row
    VECTOR = auto()  # a list of scores in each row


@dataclass(frozen=True, eq=False)
class Column:
    table: Table
    place: int

    @property
    def name(self) -> str:
        return self.table.names[self.place]

    @property
    def header(self) -> str:
        return self.table.header[self.place].strip() if self.table.header else ""

    @cached_property
    def hints(self) -> Hints:
        return hints(self.header)

    @cached_property
    def _distinct(self) -> dict[str, str]:
        """The tidy text of each distinct cell that isn't missing."""
        cells = {cell: tidy(cell) for cell in self.table.samples[self.place]}
        return {cell: text for cell, text in cells.items() if not is_missing(text)}

    @cached_property
    def kind(self) -> Kind:
        if (matrix := self.table.vectors.get(self.place)) is not None:
            start = matrix[:200] if isinstance(matrix, np.ndarray) else matrix.data[:10_000]
            return Kind.SETS if np.isin(start, (0, 1)).all() else Kind.VECTOR
        texts = list(self._distinct.values())
        if not texts:
            return Kind.EMPTY
        if 2 * sum(map(is_list, texts[:50])) > len(texts[:50]):
            items = [item for text in texts[:20] for item in list_items(text)]
            scores = all(is_number(item) or is_missing(item) for item in items)
            return Kind.VECTOR if scores and any(to_number(item) % 1 for item in items) else Kind.SETS
        named = self.hints.truth or (self.hints.prediction and not self.hints.score)
        comma_lists = named and self.table.origin.reading.delimiter != ";" and not self._has_leading_zero_comma
        numbers = [to_number(text) for text in texts if is_number(text) and not (comma_lists and "," in text)]
        if len(numbers) < 0.95 * len(texts) - (len(texts) > 3 and self.hints.score):
            return Kind.TEXT
        return Kind.WHOLE if all(number.is_integer() for number in numbers) else Kind.FRACTION

    @property
    def _has_leading_zero_comma(self) -> bool:
        return all(text.startswith(("0,", "1,0")) for text in self._distinct.values() if "," in text)

    @property
    def is_numeric(self) -> bool:
        return self.kind in (Kind.WHOLE, Kind.FRACTION)

    @cached_property
    def keys(self) -> list[str]:
        """For each sample row, a text that equals another column's where the two could be one label."""
        keys = {cell: loose_key(text) for cell, text in self._distinct.items()}
        return [keys.get(cell, "") for cell in self.table.samples[self.place]]

    @cached_property
    def vocabulary(self) -> Counter[str]:
        if self.kind == Kind.SETS:
            texts = list(self._distinct.values())[:200]
            return Counter(loose_key(item) for text in texts for item in list_items(text))
        return Counter(key for key in self.keys if key)

    @cached_property
    def numbers(self) -> Array:
        values = {cell: to_number(text) for cell, text in self._distinct.items()}
        return np.array([values.get(cell, np.nan) for cell in self.table.samples[self.place]])

    @property
    def is_indicator(self) -> bool:
        return self.kind in (Kind.WHOLE, Kind.TEXT) and set(self.vocabulary) <= {"0", "1"}

    @cached_property
    def in_unit_range(self) -> bool:
        return self.is_numeric and not ((self.numbers < -1e-6) | (self.numbers > 1 + 1e-6)).any()

    @property
    def is_unique(self) -> bool:
        """Nearly: a sample may hold a row twice, and a repeated id is still an id."""
        return len(self.vocabulary) > max(1, 0.7 * self.vocabulary.total())


def profile(table: Table) -> Sequence[Column]:
    """The same columns every time, so that each is looked at once and can be told by identity."""
    if not table.profile:
        table.profile = [Column(table, place) for place in range(len(table.names))]
    return table.profile


def overlap(first: Column, second: Column) -> float:
    """From 0 to 1: how many cells of each column hold a value that the other has too."""

    def covered(own: Counter[str], other: Counter[str]) -> float:
        return sum(times for key, times in own.items() if key in other) / max(own.total(), 1)

    return (covered(first.vocabulary, second.vocabulary) + covered(second.vocabulary, first.vocabulary)) / 2


def agreement(first: Column, second: Column) -> float:
    """From 0 to 1: how far beyond chance two columns of one table agree."""
    if first.table is not second.table:
        return 0.0
    rows = len(first.keys)
    same = sum(a == b != "" for a, b in zip(first.keys, second.keys, strict=True)) / rows
    chance = sum(times * second.vocabulary[key] for key, times in first.vocabulary.items()) / rows**2
    return max(0.0, (same - chance) / (1 - chance)) if chance < 1 else 0.0
