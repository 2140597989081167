"""What a sample of a column's cells says about its role."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

import numpy as np

from clfreport_gui.core.predictions import Array
from clfreport_gui.inputs.cells import is_list, is_missing, is_number, list_items, loose_key, tidy, to_number
from clfreport_gui.inputs.headers import Hints, hints
from clfreport_gui.inputs.table import Table

BEYOND_CHANCE = 0.2  # the agreement from which a column with no telling header is taken seriously
_FLAG = re.compile(r"correct(?![\W_]?(?:label|class))|match|error|wrong|^is.?true$|true.?(?:pos|neg)", re.IGNORECASE)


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
    is_decision: bool = False  # it is its namesake's scores cut at a threshold

    @property
    def name(self) -> str:
        return self.table.names[self.place]

    @property
    def header(self) -> str:
        return self.table.header[self.place].strip() if self.table.header else ""

    @cached_property
    def hints(self) -> Hints:
        """What the header says, as far as the cells bear it out."""
        found = hints(self.header or self._caption)
        if self.is_index or found.id:  # plot_id is one; a class_idx that keeps repeating is not
            return replace(found, id=self.is_index or len(self._distinct) > min(20, len(self.table.samples[0]) // 2))
        if self.is_decision:
            return replace(found, truth=0.0, prediction=2.0)
        if found.model and found.prediction == 1 and len(found.words) == 1 and self._names_models:
            return replace(found, prediction=0.0, model=False)
        if _FLAG.search(self.header) and (found.truth or found.prediction) and self._is_flag:
            return replace(found, truth=min(found.truth, 0.5), prediction=0.0, words=found.words | {"flag"})
        if 1 < found.truth < 4 and not found.rest and self._has_confidence_beside:
            return replace(found, truth=0.0, prediction=2.0)
        return found

    @property
    def _caption(self) -> str:
        """In a log, "pred: cat true: dog" names each value on every line."""
        before = set(self.table.samples[self.place - 1]) if self.place and self.table.header is None else set()
        return before.pop() if len(before) == 1 and next(iter(before)).endswith((":", "=", "：")) else ""

    @property
    def is_index(self) -> bool:
        """Whether it is the column that pandas or R adds on saving."""
        unnamed = self.table.header is not None and not self.header and self.place == 0 and len(self.table.names) > 1
        return unnamed or self.header.lower() in ("unnamed: 0", "index", "rownames", "system:index")

    @property
    def _names_models(self) -> bool:
        """A column called "model" may hold its predictions, but then another column has those labels too."""
        others = (set(sample) for place, sample in enumerate(self.table.samples[:200]) if place != self.place)
        return len(self.table.names) > 2 and all(other.isdisjoint(self._distinct) for other in others)

    @property
    def _is_flag(self) -> bool:
        return {loose_key(text) for text in self._distinct.values()} <= {"0", "1"}

    @property
    def _has_confidence_beside(self) -> bool:
        """A bare "label" before a score that is never below a half is the winner, with its confidence."""
        headers = [hints(header) for header in self.table.header or ()]
        after = self.place + 1
        if after >= len(headers) or not headers[after].score or headers[after].rest:
            return False
        numbers = [to_number(cell.strip()) for cell in self.table.samples[after]]
        alone = not any(other.prediction > 1 for other in headers)
        return alone and len(numbers) > 10 and all(0.5 <= number <= 1 for number in numbers) and min(numbers) < 1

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
        """A few stray words don't make it anything else; reading it will name their lines."""
        if len(self._distinct) >= 20 or self.kind not in (Kind.WHOLE, Kind.TEXT):
            return False
        strays = {key: times for key, times in self.vocabulary.items() if key not in ("0", "1")}
        return not any(map(is_number, strays)) and 10 * sum(strays.values()) <= self.vocabulary.total()

    @cached_property
    def in_unit_range(self) -> bool:
        return self.is_numeric and not ((self.numbers < -1e-6) | (self.numbers > 1 + 1e-6)).any()

    @property
    def is_unique(self) -> bool:
        """Nearly: a sample may hold a row twice, and a repeated id is still an id."""
        return len(self.vocabulary) > max(1, 0.7 * self.vocabulary.total())


Profile = Sequence[Column]


def profile(table: Table) -> Profile:
    """The same columns every time, so that each is looked at once and can be told by identity."""
    if not table.profile:
        columns = [Column(table, place) for place in range(len(table.names))]
        for column in _decisions(columns):
            columns[column.place] = Column(table, column.place, is_decision=True)
        table.profile = columns
    return table.profile


def _decisions(columns: Profile) -> list[Column]:
    """svm_class, svm_prob, knn_class and knn_prob look like multilabel data, but each score decides its class."""
    scores = {column.hints.rest: column for column in columns if column.hints.score and column.hints.rest}
    paired = [c for c in columns if c.hints.rest in scores and c.hints.truth < 4 and not c.hints.is_output]
    varying = [column for column in paired if len(column.vocabulary) > 1]
    if len(paired) < 2 or not varying or any(association(c, scores[c.hints.rest]) < 1 for c in varying):
        return []
    others = (column for column in columns if column not in paired and not column.hints.is_output)
    return paired if any(column.vocabulary.keys() == varying[0].vocabulary.keys() for column in others) else []


def overlap(first: Column, second: Column) -> float:
    """From 0 to 1: how many cells of each column hold a value that the other has too."""

    def covered(own: Counter[str], other: Counter[str]) -> float:
        return sum(times for key, times in own.items() if key in other) / max(own.total(), 1)

    return (covered(first.vocabulary, second.vocabulary) + covered(second.vocabulary, first.vocabulary)) / 2


def association(column: Column, output: Column) -> float:
    """From 0 to 1: how closely a column goes with predicted labels or, if it has two classes, with a score."""
    if output.kind != Kind.FRACTION:
        return agreement(column, output)
    if column.table is not output.table or len(column.vocabulary) != 2:
        return 0.0
    known = np.isfinite(output.numbers)
    first, scores = np.array(column.keys)[known] == next(iter(column.vocabulary)), output.numbers[known].clip(-1e9, 1e9)
    if first.all() or not first.any() or np.ptp(scores) == 0:
        return 0.0
    apart = scores[first].min() > scores[~first].max() or scores[first].max() < scores[~first].min()
    return 1.0 if apart else abs(float(np.corrcoef(first, scores)[0, 1]))


def agreement(first: Column, second: Column) -> float:
    """From 0 to 1: how far beyond chance two columns of one table agree."""
    if first.table is not second.table:
        return 0.0
    rows = len(first.keys)
    same = sum(a == b != "" for a, b in zip(first.keys, second.keys, strict=True)) / rows
    chance = sum(times * second.vocabulary[key] for key, times in first.vocabulary.items()) / rows**2
    return max(0.0, (same - chance) / (1 - chance)) if chance < 1 else 0.0


def is_named_after(output: Column, outcome: Column) -> bool:
    """As predicted_churn is after churn, and churn_probability too, unless churn is that score cut at a threshold."""
    if outcome.hints.is_output or not outcome.hints.subject or outcome.hints.subject != output.hints.subject:
        return False
    if output.kind == Kind.FRACTION:
        is_cut = len(outcome.keys) > 30 and association(outcome, output) == 1
        return output.hints.is_output and len(outcome.vocabulary) == 2 and not is_cut
    return output.hints.prediction > 1
