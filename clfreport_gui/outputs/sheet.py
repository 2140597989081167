"""A table of typed values. Every tabular view and export is one of these, so they cannot differ."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isnan
from typing import Literal

from clfreport_gui.core.bootstrap import Interval
from clfreport_gui.core.formatting import amount_text, interval_text, p_value_text, ratio_text
from clfreport_gui.messages import tr


@dataclass(frozen=True)
class Estimate:
    value: float
    interval: Interval


Cell = str | float | Estimate | None
Kind = Literal["text", "ratio", "amount", "difference", "p"]


@dataclass(frozen=True)
class Heading:
    key: str  # for programs: never translated
    title: str
    kind: Kind = "ratio"


@dataclass(frozen=True)
class Sheet:
    title: str
    headings: Sequence[Heading]
    rows: Sequence[Sequence[Cell]]
    summary_rows: int = 0  # the last rows sum up the others
    notes: Sequence[str] = ()

    def texts(self, digits: int) -> list[list[str]]:
        kinds = [heading.kind for heading in self.headings]
        return [[cell_text(cell, kind, digits) for cell, kind in zip(row, kinds, strict=True)] for row in self.rows]

    def without(self, key: str) -> "Sheet":
        kept = [place for place, heading in enumerate(self.headings) if heading.key != key]
        rows = [[row[place] for place in kept] for row in self.rows]
        return replace(self, headings=[self.headings[place] for place in kept], rows=rows)

    def flat(self) -> "Sheet":
        """With the ends of each interval in columns of their own, for spreadsheets."""
        wide = [any(isinstance(row[place], Estimate) for row in self.rows) for place in range(len(self.headings))]
        headings: list[Heading] = []
        for heading, has_intervals in zip(self.headings, wide, strict=True):
            low = Heading(f"{heading.key}_low", tr("{title}, 95% low", title=heading.title), heading.kind)
            high = Heading(f"{heading.key}_high", tr("{title}, 95% high", title=heading.title), heading.kind)
            headings += [heading, low, high] if has_intervals else [heading]

        def spread(cell: Cell, has_intervals: bool) -> list[Cell]:
            if isinstance(cell, Estimate):
                return [cell.value, *cell.interval]
            return [cell, None, None] if has_intervals else [cell]

        rows = [[part for pair in zip(row, wide, strict=True) for part in spread(*pair)] for row in self.rows]
        return replace(self, headings=headings, rows=rows)


def estimate(value: float | None, interval: Interval | None) -> Cell:
    return value if value is None or interval is None else Estimate(value, interval)


def cell_text(cell: Cell, kind: Kind, digits: int) -> str:
    if cell is None or isinstance(cell, str):
        return cell or ""
    if isinstance(cell, Estimate):
        return f"{cell_text(cell.value, kind, digits)} {interval_text(*cell.interval, digits)}"
    if isnan(cell):
        return "nan"
    if kind == "difference":
        return f"{cell:+.{digits}f}" if cell else ratio_text(0, digits)
    if kind == "p":
        return p_value_text(cell)
    return amount_text(cell, digits) if kind == "amount" else ratio_text(cell, digits)
