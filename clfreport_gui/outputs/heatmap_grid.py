"""What a heatmap shows, either way round: its cells, their texts, and the names and margins of its two sides."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from clfreport_gui.core.formatting import Numbers, amount_text
from clfreport_gui.core.matrix import Matrix
from clfreport_gui.core.metrics import divide
from clfreport_gui.core.predictions import Array
from clfreport_gui.messages import tr
from clfreport_gui.request import FigureStyle


@dataclass(frozen=True, eq=False)
class Side:
    title: str
    names: Sequence[str]
    places: Array  # of each entry
    rate_title: str  # of the share of each total that is hits
    codes: Array


class Grid:
    def __init__(self, matrix: Matrix, cells: str, numbers: Numbers, style: FigureStyle) -> None:
        self.matrix, self.cells, self.numbers, self.style = matrix, cells, numbers, style
        say = matrix.terms.say
        titles = (tr("Label"), tr("Outcome")) if matrix.multilabel else (say("True class"), say("Predicted class"))
        # In medicine, each of the four rates has a name of its own, so no title would fit a whole margin.
        is_named = matrix.terms.has_truth and "specificity" not in matrix.terms.columns
        rates = (say("Recall"), say("Precision")) if is_named else (say("Right"),) * 2
        sides = [
            Side(titles[0], matrix.row_names, matrix.rows, rates[0], matrix.row_codes),
            Side(titles[1], matrix.column_names, matrix.columns, rates[1], matrix.column_codes),
        ][:: -1 if style.transpose else 1]
        self.down, self.across = (
            side if title is None else replace(side, title=title)
            for title, side in zip((style.y_title, style.x_title), sides, strict=True)
        )
        self.values = matrix.values("true" if cells == "both" else cells)
        self.is_shares = matrix.is_shares or self.values is not matrix.amounts
        self.has_margins = style.margins and not (matrix.multilabel or matrix.is_difference or matrix.is_shares)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.down.names), len(self.across.names)

    def entries(self, rows: range, columns: range) -> Array:
        """Those in a part of the picture. The matrix is sorted by its own rows."""
        own, other = (columns, rows) if self.style.transpose else (rows, columns)
        start, stop = np.searchsorted(self.matrix.rows, [own.start, own.stop])
        inside = self.matrix.columns[start:stop]
        return np.asarray(start + np.flatnonzero((inside >= other.start) & (inside < other.stop)))

    def outcome_at(self, row: int, column: int) -> str | None:
        if self.matrix.multilabel or self.matrix.is_difference:
            return None
        return self.matrix.outcome_at(*((column, row) if self.style.transpose else (row, column)))

    def _numbers(self, *, short: bool) -> Numbers:
        return Numbers(1, percent=True) if short and self.numbers.percent else self.numbers

    def _step(self, *, short: bool) -> float:
        numbers = self._numbers(short=short)
        return 10.0 ** -(numbers.decimals + 2 * numbers.percent)

    def share_text(self, share: float, *, short: bool = False) -> str:
        """A share that is not nothing never reads as 0."""
        numbers, step = self._numbers(short=short), self._step(short=short)
        text = "–" if np.isnan(share) else f"<{numbers.text(step)}" if 0 < share < step / 2 else numbers.text(share)
        return text.replace("0.", ".", 1) if short and not numbers.percent else text

    def amount_text(self, amount: float, *, short: bool = False) -> str:
        sign = "+" if self.matrix.is_difference and amount > 0 else ""
        return sign + amount_text(amount, 0 if abs(amount) >= 100 else 1 if short or abs(amount) >= 10 else 2)

    def lines(self, entry: int, *, short: bool) -> list[str]:
        count = self.amount_text(float(self.matrix.amounts[entry]), short=short)
        if not self.is_shares:
            return [count]
        share = self.share_text(self.values[entry], short=short)
        if self.values[entry] < 1 and share == self.share_text(1.0, short=short):  # its errors are in sight
            share = ">" + self.share_text(1 - self._step(short=short), short=short)
        return [count, share] if self.cells == "both" and not self.matrix.is_shares else [share]

    @cached_property
    def margins(self) -> list[tuple[Array, Array]]:
        """The total and the rate of each row, then of each column. What is no class has no rate."""
        amounts, found = self.matrix.amounts, []
        for side, other in ((self.down, self.across), (self.across, self.down)):
            totals, hits = (
                np.bincount(side.places, own, len(side.names)) for own in (amounts, amounts * self.matrix.good)
            )
            is_class = np.isin(side.codes, other.codes) & (side.codes >= 0) & np.isin(side.names, other.names)
            found.append((totals, np.where(is_class, divide(hits, totals), np.nan)))
        return found
