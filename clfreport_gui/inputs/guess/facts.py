"""What a sample of a column's cells shows. Each fact is worked out once."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import numpy as np

from clfreport_gui.core.predictions import Array
from clfreport_gui.inputs.lexicon import SCORE_WORDS, Hints, hints
from clfreport_gui.inputs.read.cells import (
    LIMIT_SIGNS,
    is_list,
    is_missing,
    is_number,
    list_items,
    loose_key,
    tidy,
    to_number,
)
from clfreport_gui.inputs.read.table import Table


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

    @property
    def cells(self) -> Sequence[str]:
        return self.table.samples[self.place]

    @cached_property
    def _distinct(self) -> dict[str, str]:
        """The tidy text of each distinct cell that isn't missing."""
        return {cell: text for cell in dict.fromkeys(self.cells) if not is_missing(text := tidy(cell))}

    @cached_property
    def numbers(self) -> Array:
        """NaN for whatever is not a number."""
        try:
            return np.array(self.cells, float)
        except ValueError:
            values = {cell: to_number(text) for cell, text in self._distinct.items()}
            if sum(value == value for value in values.values()) > max(len(values) / 2, 5):  # and not classes like <30
                values = {cell: to_number(text.lstrip(LIMIT_SIGNS)) for cell, text in self._distinct.items()}
            return np.array([values.get(cell, np.nan) for cell in self.cells])

    @cached_property
    def kind(self) -> Kind:
        """A few strays don't change it, since a sample may or may not have them."""
        if (matrix := self.table.vectors.get(self.place)) is not None:
            start = matrix[:200] if isinstance(matrix, np.ndarray) else matrix.data[:10_000]
            return Kind.SETS if np.isin(start, (0, 1)).all() else Kind.VECTOR
        known = self.numbers[~np.isnan(self.numbers)]
        if len(known) < len(self.cells):
            texts = list(self._distinct.values())
            if not texts:
                return Kind.EMPTY
            if 2 * sum(map(is_list, texts[:50])) > len(texts[:50]):
                items = [item for text in texts[:20] for item in list_items(text)]
                scores = all(is_number(item) or is_missing(item) for item in items)
                return Kind.VECTOR if scores and any(to_number(item) % 1 for item in items) else Kind.SETS
            filled = sum(cell in self._distinct for cell in self.cells)
            if len(known) < 0.95 * filled - (filled > 3 and self.hints.says(*SCORE_WORDS)) or self._has_comma_lists:
                return Kind.TEXT
        fractions = np.count_nonzero(known != known.round())
        return Kind.FRACTION if fractions > (0 if self.hints.says(*SCORE_WORDS) else 0.05 * len(known)) else Kind.WHOLE

    @property
    def _has_comma_lists(self) -> bool:
        """Under a header of labels, 2,5 is two of them and no decimal."""
        if self.table.origin.reading.delimiter == ";" or self.hints.says(*SCORE_WORDS):
            return False
        is_decimal = all(text.startswith(("0,", "1,0")) for text in self._distinct.values() if "," in text)
        return self.hints.says("truth", "outcome", "prediction") and not is_decimal

    @property
    def is_numeric(self) -> bool:
        return self.kind in (Kind.WHOLE, Kind.FRACTION)

    @cached_property
    def keys(self) -> list[str]:
        """For each sample row, a text that equals another column's where the two could be one label."""
        keys = {cell: loose_key(text) for cell, text in self._distinct.items()}
        return [keys.get(cell, "") for cell in self.cells]

    @cached_property
    def codes(self) -> Array:
        """The keys as numbers; 0 where there is none."""
        return np.fromiter(map(hash, self.keys), np.int64, len(self.keys))

    @cached_property
    def vocabulary(self) -> Counter[str]:
        if self.kind == Kind.SETS:
            texts = list(self._distinct.values())[:200]
            return Counter(loose_key(item) for text in texts for item in list_items(text))
        return Counter(filter(None, self.keys))

    @cached_property
    def is_indicator(self) -> bool:
        """A few stray words don't make it anything else; reading it will name their lines."""
        if self.kind not in (Kind.WHOLE, Kind.TEXT, Kind.EMPTY) or len(self._distinct) >= 20:
            return False
        strays = {key: times for key, times in self.vocabulary.items() if key not in ("0", "1", "-1")}
        return not any(map(is_number, strays)) and 10 * sum(strays.values()) <= self.vocabulary.total()

    @cached_property
    def in_unit_range(self) -> bool:
        return self.is_numeric and not ((self.numbers < -0.01) | (self.numbers > 1.01)).any()

    @cached_property
    def uniqueness(self) -> float:
        """The share of cells whose value occurs once."""
        return sum(times == 1 for times in self.vocabulary.values()) / max(self.vocabulary.total(), 1)

    @property
    def is_unique(self) -> bool:
        """Nearly: a repeated id is still an id."""
        return len(self.vocabulary) > max(1, 0.7 * self.vocabulary.total())

    @property
    def is_from_path(self) -> bool:
        return self.place >= len(self.table.names) - self.table.origin.path_columns

    @property
    def is_index(self) -> bool:
        """Whether it is the column that pandas or R adds on saving."""
        is_headed = self.table.header is not None and self.table.origin.reading.header is not False
        unnamed = is_headed and not self.header and self.place == 0 and len(self.table.names) > 1
        return unnamed or self.header.lower() in ("unnamed: 0", "index", "rownames", "system:index")

    @cached_property
    def is_id(self) -> bool:
        """plot_id is one, and class_idx is not. With no header, it is a first column that nothing else resembles."""
        if self.is_index or self.header:
            is_role = self.hints.says("truth", "outcome", "prediction", "count", "tally", "sample weight", *SCORE_WORDS)
            is_serial = (
                len(self.cells) > 3 and self.kind == Kind.WHOLE and bool((np.diff(self.numbers[:40]) == 1).all())
            )
            return self.is_index or ((self.hints.says("id") or (is_serial and self.uniqueness == 1)) and not is_role)
        others = columns_of(self.table)[1:4]
        is_apart = self.place == 0 and bool(others) and all(overlap(self, other) < 0.7 for other in others)
        return is_apart and self.kind != Kind.FRACTION and self.uniqueness == 1 and len(self.cells) > 2


def columns_of(table: Table) -> Sequence[Column]:
    """The same columns every time, so that they can be told by identity."""
    if "columns" not in table.facts:
        table.facts["columns"] = [Column(table, place) for place in range(len(table.names))]
    columns: Sequence[Column] = table.facts["columns"]
    return columns


def overlap(first: Column, second: Column) -> float:
    """From 0 to 1: how many cells of each column hold a value that the other has too."""
    sides = first.vocabulary, second.vocabulary
    shared = sides[0].keys() & sides[1].keys()
    return sum(sum(own[key] for key in shared) / max(own.total(), 1) for own in sides) / 2


def kappa(first: Array, second: Array) -> float:
    """How far two rows of codes agree beyond chance, less what so few rows can show by luck."""
    known = (first != 0) & (second != 0)
    first, second, rows = first[known], second[known], int(known.sum())
    if not rows:
        return 0.0
    values, places = np.unique(np.concatenate([first, second]), return_inverse=True)
    chance = (
        np.bincount(places[:rows], minlength=len(values)) @ np.bincount(places[rows:], minlength=len(values)) / rows**2
    )
    return float((np.mean(first == second) - chance) / (1 - chance) - rows**-0.5) if chance < 1 else 0.0


def separation(labels: Column, scores: Array) -> tuple[float, int]:
    """How well scores tell a column's commonest class from the rest, from 0 to 1, and the size of the smaller side."""
    known = ~np.isnan(scores) & (labels.codes != 0)
    if not known.any():
        return 0.0, 0
    is_first, scores = labels.codes[known] == hash(labels.vocabulary.most_common(1)[0][0]), scores[known]
    first, rest = scores[is_first], np.sort(scores[~is_first])
    if not len(first) or not len(rest):
        return 0.0, 0
    lead = rest.searchsorted(first, "left").sum() + rest.searchsorted(first, "right").sum()
    return abs(float(lead) / (len(first) * len(rest)) - 1), min(len(first), len(rest))


def renames(first: Sequence[object], second: Sequence[object]) -> bool:
    """Whether two rows of labels are the same but for their names."""
    if len(first) != len(second):
        return False
    # Most pairs of columns already differ in their first rows.
    parts = ((first[:stop], second[:stop]) for stop in (40, None))
    return all(len(set(zip(a, b, strict=True))) == len(set(a)) == len(set(b)) for a, b in parts)
