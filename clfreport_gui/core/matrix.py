"""The confusion matrix as it is shown: sparse, in a chosen order, with the margins that shares need."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from clfreport_gui.core.counts import Pairs, tally
from clfreport_gui.core.metrics import METRICS, OUTCOMES, divide
from clfreport_gui.core.predictions import Array
from clfreport_gui.core.report import Report
from clfreport_gui.core.selection import OTHER, Selection
from clfreport_gui.core.terms import USUAL, Terms
from clfreport_gui.messages import tr


@dataclass(frozen=True, eq=False)
class Matrix:
    """Entries are sorted by row, then column. Multilabel data has a column for each of TP, FP, FN and TN."""

    row_codes: Array
    column_codes: Array
    row_names: Sequence[str]
    column_names: Sequence[str]
    rows: Array
    columns: Array
    amounts: Array
    multilabel: bool = False
    positive: int | None = None
    is_difference: bool = False
    unpredicted: int | None = None  # the code of "no prediction"
    outside: int | None = None  # the code of the tag O, whose hits would drown all others
    terms: Terms = USUAL
    background: int = 0  # the last rows and columns that are no classes
    is_shares: bool = False  # the counts are not known

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.row_codes), len(self.column_codes)

    @cached_property
    def good(self) -> Array:
        """For each entry: whether it is of hits or, in a difference, a change for the better."""
        if self.multilabel:
            hits = np.isin(self.columns, (OUTCOMES.index("tp"), OUTCOMES.index("tn")))
        else:
            true = self.row_codes[self.rows]
            hits = (true == self.column_codes[self.columns]) & (true != OTHER)
        return np.asarray(hits == (self.amounts > 0)) if self.is_difference else hits

    @cached_property
    def neutral(self) -> Array:
        """For each entry: whether it is O against O, or "other" against "other", which holds hits and errors."""
        true, predicted = self.row_codes[self.rows], self.column_codes[self.columns]
        return np.asarray((true == predicted) & ((true == OTHER) | (true == self.outside)))

    @cached_property
    def compact(self) -> "Matrix":
        """For a picture: without the rows of classes that are never true, where they would crowd out the rest."""
        kept, rows = np.unique(self.rows, return_inverse=True)
        if self.multilabel or self.shape[0] - len(kept) <= max(len(kept), 5):
            return self
        return replace(self, row_codes=self.row_codes[kept], row_names=[self.row_names[row] for row in kept], rows=rows)

    def values(self, cells: str) -> Array:
        """Each entry as its amount, or as a share of its true class, its predicted class or all."""
        if cells == "count" or self.is_difference or self.is_shares:
            return self.amounts
        if cells not in self._shares:
            self._shares[cells] = np.nan_to_num(divide(self.amounts, self._totals(cells)))
        return self._shares[cells]

    @cached_property
    def _shares(self) -> dict[str, Array]:
        return {}

    def _totals(self, cells: str) -> Array:
        groups = {"all": np.zeros_like(self.rows), "predicted": self.columns}.get(cells, self.rows)
        if self.multilabel:  # each label has its own two-by-two matrix
            sides = {"all": 0, "predicted": self.columns // 2}.get(cells, self.columns % 2)
            groups = 2 * self.rows + sides
        return np.asarray(np.bincount(groups, self.amounts)[groups])

    def entry(self, row: int, column: int) -> int | None:
        start, stop = np.searchsorted(self.rows, [row, row + 1])
        place = int(start + np.searchsorted(self.columns[start:stop], column))
        return place if place < stop and self.columns[place] == column else None

    def outcome_at(self, row: int, column: int) -> str | None:
        """TP, FP, FN or TN, where a cell is always that."""
        if self.multilabel:
            return OUTCOMES[column]
        if self.positive is None or OTHER in self.row_codes or not self.terms.has_truth:
            return None
        return OUTCOMES[2 * int(self.column_codes[column] != self.positive) + int(self.row_codes[row] != self.positive)]

    def selection_at(self, row: int, column: int) -> Selection:
        if self.multilabel:
            return Selection(code=int(self.row_codes[row]), metric=OUTCOMES[column])
        return Selection(cell=(int(self.row_codes[row]), int(self.column_codes[column])))

    def row_of(self, code: int | None) -> int | None:
        return next(iter(np.flatnonzero(self.row_codes == code).tolist()), None)

    def column_of(self, code: int) -> int | None:
        return next(iter(np.flatnonzero(self.column_codes == code).tolist()), None)

    def dense(self, values: Array) -> Array:
        grid = np.zeros(self.shape)
        grid[self.rows, self.columns] = values
        return grid


def build_matrix(
    report: Report, order: str = "report", positive: int | None = None, outside: int | None = None
) -> Matrix:
    codes = report.codes[_arrangement(report, order)]
    if report.counts.pairs is not None:
        return replace(_from_pairs(report.counts.pairs, codes, report), positive=positive, outside=outside)
    places = [report.position[code] for code in codes.tolist()]
    return _from_outcomes(np.column_stack([report.values[key][places] for key in OUTCOMES]), codes, report)


def difference_matrix(first: Report, second: Report) -> Matrix:
    """The second's counts minus the first's."""
    codes = np.array(list(dict.fromkeys([*first.codes.tolist(), *second.codes.tolist()])))
    before, after = first.counts.pairs, second.counts.pairs
    if before is None or after is None:
        amounts = np.column_stack([second.values[key] - first.values[key] for key in OUTCOMES])
        return replace(_from_outcomes(amounts, first.codes, first), is_difference=True)
    both = Pairs(
        np.append(after.true, before.true),
        np.append(after.predicted, before.predicted),
        np.append(after.amount, -before.amount),
    )
    return replace(_from_pairs(both, codes, first), is_difference=True)


def _from_outcomes(amounts: Array, codes: Array, report: Report) -> Matrix:
    rows, columns = np.nonzero(amounts)
    names = [report.all_names[code] for code in codes.tolist()]
    titles = [tr(METRICS[key].title) for key in OUTCOMES]
    return Matrix(
        codes, np.arange(4), names, titles, rows, columns, amounts[rows, columns], multilabel=True, terms=report.terms
    )


def _from_pairs(pairs: Pairs, codes: Array, report: Report) -> Matrix:
    unpredicted = len(report.counts.present)
    codes = np.append(codes, np.arange(unpredicted - report.counts.background, unpredicted))
    place_of = np.full(len(report.all_labels), len(codes))
    place_of[codes] = np.arange(len(codes))
    place_of[unpredicted] = -1
    rows, columns = place_of[pairs.true], place_of[pairs.predicted]
    row_codes = np.append(codes, OTHER) if len(codes) in (rows.max(), columns.max()) else codes
    column_codes = np.append(row_codes, unpredicted) if columns.min() < 0 else row_codes
    sizes = [len(row_codes), len(column_codes)]
    columns[columns < 0] = sizes[1] - 1
    amounts = pairs.amount
    if (np.diff(rows * sizes[1] + columns) <= 0).any():  # classes were merged or moved
        (rows, columns), amounts = tally([rows, columns], sizes, amounts)
    filled = np.abs(amounts) > 1e-12 * np.abs(pairs.amount).max()
    names = [tr("(other)") if code == OTHER else report.all_names[code] for code in column_codes.tolist()]
    row_names = names[: sizes[0]]
    if report.counts.background:
        ends = slice(len(codes) - 2, len(codes))
        row_names[ends], names[ends] = ([tr("(wrong boundary)"), own] for own in (tr("(spurious)"), tr("(missed)")))
    return Matrix(
        row_codes,
        column_codes,
        row_names,
        names,
        rows[filled],
        columns[filled],
        amounts[filled],
        unpredicted=unpredicted,
        background=report.counts.background,
        terms=report.terms,
    )


def _arrangement(report: Report, order: str) -> Array:
    if order == "support":
        return np.argsort(-report.values["support"], kind="stable")
    if order == "f1":
        return np.argsort(report.values["f1"], kind="stable")
    if order == "confusion" and report.counts.pairs is not None:
        return _by_confusion(_from_pairs(report.counts.pairs, report.codes, report), len(report.codes))
    return np.arange(len(report.codes))


def _by_confusion(matrix: Matrix, size: int) -> Array:
    """Joins classes into chains, the most confused pair first, so that rivals end up as neighbours."""
    errors = np.flatnonzero(~matrix.good & (matrix.rows < size) & (matrix.columns < size))
    strongest = errors[np.argsort(-matrix.values("true")[errors], kind="stable")[: 8 * size]]
    chain_of = [deque([place]) for place in range(size)]
    for a, b in zip(matrix.rows[strongest].tolist(), matrix.columns[strongest].tolist(), strict=True):
        if len(chain_of[a]) < len(chain_of[b]):
            a, b = b, a
        longer, shorter = chain_of[a], chain_of[b]
        if longer is shorter:
            continue
        if shorter[-1] == b:
            shorter.reverse()
        (longer.extendleft if longer[0] == a and len(longer) > 1 else longer.extend)(shorter)
        for place in shorter:
            chain_of[place] = longer
    chains = {id(chain): chain for chain in chain_of}
    return np.array([place for chain in chains.values() for place in chain])
