"""What can be claimed of the data, with the measures by which the evidence judges each claim.

Every measure runs from 0 to 1, or from -1 where it can speak against.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clfreport_gui.inputs.guess.facts import Column, Kind, columns_of
from clfreport_gui.inputs.lexicon import SCORE_WORDS, hints
from clfreport_gui.inputs.read.table import Table


@dataclass(frozen=True, eq=False)
class Layout:
    """The cells are to be laid out as this table."""

    table: Table

    @property
    def named_columns(self) -> float:
        named = sum(hints(cell).names_a_role for cell in (self.table.header or ())[:200])
        return min(named / min(len(self.table.names), 2), 1)


@dataclass(frozen=True, eq=False)
class Sheet:
    """This, of a file's sheets, is the one wanted."""

    table: Table

    @property
    def is_final(self) -> float:
        origin = self.table.origin
        words = hints(" ".join(hints(origin.title).words[-4:]) + " " + (origin.reading.sheet or ""))
        return words.says("held out") - words.says("training") or origin.is_last * 0.75


@dataclass(frozen=True, eq=False)
class Crosstab:
    """The table is a confusion matrix, this way round."""

    table: Table

    @property
    def axes_agree(self) -> float:
        truth, other = (np.sign(sum(hints(word).side for word in hints(own).words)) for own in self.table.origin.axes)
        return float(truth - other) / 2


@dataclass(frozen=True, eq=False)
class Lengths:
    """These two tables have the same samples."""

    first: Table
    second: Table

    @property
    def are_equal(self) -> bool:
        """A blank line in a list of labels may be a sample."""
        sides = self.first, self.second
        first, second = ({len(own), len(own.line_range or own) if len(own.names) == 1 else len(own)} for own in sides)
        return not first.isdisjoint(second)

    @property
    def header_is_a_label(self) -> bool:
        sides = (self.first, self.second), (self.second, self.first)
        return any(own.header and not other.header and own.header[-1] in other.samples[-1] for own, other in sides)


@dataclass(frozen=True, eq=False)
class Counting:
    """`column` says how many samples each row stands for."""

    column: Column
    labels: Sequence[Column]  # the truth's, then the outputs'

    @cached_property
    def _spare(self) -> list[Column]:
        return [c for c in columns_of(self.column.table) if c not in (self.column, *self.labels) and not c.is_index]

    @property
    def word(self) -> float:
        words = self.column.hints
        is_last = not self.column.header and self.column.place == len(self.column.table.names) - 1
        is_tally = words.says("tally") and (len(words.words) == 1 or "0" not in words.words)
        return 1.0 if words.only("count") else 0.5 * (is_tally or (is_last and self.is_large))

    @property
    def is_grouped(self) -> bool:
        """No two rows are alike. A measurement would make any rows differ."""
        keys = [
            *self.labels,
            *(c for c in self._spare if 3 * len(c.vocabulary) <= max(len(c.cells), 6) and c.kind != Kind.FRACTION),
        ]
        rows = list(zip(*(column.cells for column in keys), strict=True))
        is_whole = self.column.kind != Kind.FRACTION or "," in "".join(self.column.cells)
        return is_whole and len(set(rows)) == len(rows) and (np.nan_to_num(self.column.numbers, nan=2) > 1).any().item()

    @property
    def is_large(self) -> bool:
        """With many classes for its rows, no table repeats a pair. Row numbers go up by one."""
        numbers, rows = self.column.numbers, len(self.column.cells)
        is_serial = (np.diff(np.sort(numbers)) == 1).all()
        return bool(numbers.max() > rows > 1.4 * len(self.labels[0].vocabulary) and not is_serial)

    @property
    def is_of_samples(self) -> bool:
        """Other columns tell of single samples: an id, a score, a measurement, or simply many features."""
        if len(self._spare) > 6 or any(column.kind == Kind.FRACTION for column in self.labels[1:]):
            return True
        whole = [c for c in self._spare if c.kind != Kind.FRACTION]
        is_measured = any(c.is_unique and (len(c.cells) > 20 or not self.word) for c in whole) or any(
            c.is_numeric and len(c.vocabulary) > max(20, len(c.cells) / 3) for c in whole
        )
        return is_measured or any(column.is_id or column.hints.says(*SCORE_WORDS) for column in self._spare)


@dataclass(frozen=True, eq=False)
class Splitting:
    """The cells hold several labels, with `separator` between them."""

    separator: str
    cells: Collection[str]

    @cached_property
    def _lists(self) -> set[tuple[str, ...]]:
        pieces = (tuple(filter(None, map(str.strip, cell.split(self.separator)))) for cell in self.cells)
        return {own for own in pieces if len(own) > 1}

    @property
    def has_other_orders(self) -> bool:
        return len(set(map(frozenset, self._lists))) < len(self._lists)

    @property
    def has_other_combinations(self) -> bool:
        times = Counter(piece for own in set(map(frozenset, self._lists)) for piece in own)
        return len(self._lists) > 2 and 2 * sum(n > 1 for n in times.values()) > len(times)

    @property
    def has_moving_pieces(self) -> bool:
        """Among thousands of labels, a sample shows few of them alone."""
        firsts, later = {own[0] for own in self._lists}, {piece for own in self._lists for piece in own[1:]}
        return len(firsts & later) > max(100, len(firsts) / 4)

    @property
    def has_lone_pieces(self) -> bool:
        pieces = {piece for own in self._lists for piece in own}
        return 3 * len(pieces.intersection(self.cells)) > 2 * len(pieces)
