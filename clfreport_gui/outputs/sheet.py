"""A table of typed values. Every tabular view and export is one of these, so they cannot differ."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isnan, nan
from typing import Literal

from clfreport_gui.core.bootstrap import Interval
from clfreport_gui.core.formatting import amount_text, interval_text, p_value_text, ratio_text
from clfreport_gui.messages import tr


@dataclass(frozen=True)
class Estimate:
    value: float
    interval: Interval


@dataclass(frozen=True)
class Spread:
    """A mean and a standard deviation."""

    value: float
    sd: float


Cell = str | float | Estimate | Spread | None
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
    bold: frozenset[tuple[int, int]] = frozenset()  # rows and columns

    def texts(self, digits: int) -> list[list[str]]:
        kinds = [heading.kind for heading in self.headings]
        return [[cell_text(cell, kind, digits) for cell, kind in zip(row, kinds, strict=True)] for row in self.rows]

    def without(self, key: str) -> "Sheet":
        kept = [place for place, heading in enumerate(self.headings) if heading.key != key]
        rows = [[row[place] for place in kept] for row in self.rows]
        bold = frozenset((row, kept.index(place)) for row, place in self.bold if place in kept)
        return replace(self, headings=[self.headings[place] for place in kept], rows=rows, bold=bold)

    def flat(self) -> "Sheet":
        """With each sd, and the ends of each interval, in columns of their own, for spreadsheets."""
        headings: list[Heading] = []
        rows: list[list[Cell]] = [[] for _ in self.rows]
        starts = []
        for place, heading in enumerate(self.headings):
            cells = [row[place] for row in self.rows]
            kinds, titles = set(map(type, cells)), {}
            if Spread in kinds:
                titles["sd"] = tr("{title}, sd", title=heading.title)
            if Estimate in kinds:
                titles["low"] = tr("{title}, 95% low", title=heading.title)
                titles["high"] = tr("{title}, 95% high", title=heading.title)
            starts.append(len(headings))
            headings += [heading, *(Heading(f"{heading.key}_{key}", own, heading.kind) for key, own in titles.items())]
            for row, cell in zip(rows, cells, strict=True):
                row.append(cell.value if isinstance(cell, Estimate | Spread) else cell)
                if Spread in kinds:
                    row.append(cell.sd if isinstance(cell, Spread) else None)
                if Estimate in kinds:
                    row += cell.interval if isinstance(cell, Estimate) else (None, None)
        return replace(self, headings=headings, rows=rows, bold=frozenset((row, starts[own]) for row, own in self.bold))


def value_of(cell: Cell) -> float:
    """NaN for what is no number."""
    return cell.value if isinstance(cell, Estimate | Spread) else nan if cell is None or isinstance(cell, str) else cell


def estimate(value: float | None, interval: Interval | None) -> Cell:
    return value if value is None or interval is None else Estimate(value, interval)


def cell_text(cell: Cell, kind: Kind, digits: int) -> str:
    if cell is None or isinstance(cell, str):
        return cell or ""
    if isinstance(cell, Estimate):
        return f"{cell_text(cell.value, kind, digits)} {interval_text(*cell.interval, digits)}"
    if isinstance(cell, Spread):
        return cell_text(cell.value, kind, digits) + ("" if isnan(cell.sd) else f" ± {ratio_text(cell.sd, digits)}")
    if isnan(cell):
        return "nan"
    if kind == "difference":
        return f"{cell:+.{digits}f}" if cell else ratio_text(0, digits)
    if kind == "p":
        return p_value_text(cell)
    return amount_text(cell, digits) if kind == "amount" else ratio_text(cell, digits)
