"""A table of typed values. Every tabular view and export is one of these, so they cannot differ."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isnan, nan
from typing import Literal

from clfreport_gui.core.bootstrap import Interval
from clfreport_gui.core.formatting import Numbers, amount_text, p_value_text, threshold_text
from clfreport_gui.core.measures import is_share
from clfreport_gui.messages import tr


class Coefficient(float):
    """A number that is no share, such as kappa, and so is never written as a percentage."""


class Count(float):
    """An amount in a column of ratios."""


class Undefined(float):
    """A ratio that would divide by zero."""


UNDEFINED = Undefined(nan)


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
Kind = Literal["text", "ratio", "amount", "difference", "p", "threshold"]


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

    def texts(self, numbers: Numbers) -> list[list[str]]:
        kinds = [heading.kind for heading in self.headings]
        return [[cell_text(cell, kind, numbers) for cell, kind in zip(row, kinds, strict=True)] for row in self.rows]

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
                    row.append(type(cell.value)(cell.sd) if isinstance(cell, Spread) else None)
                if Estimate in kinds:
                    row += map(type(cell.value), cell.interval) if isinstance(cell, Estimate) else (None, None)
        return replace(self, headings=headings, rows=rows, bold=frozenset((row, starts[own]) for row, own in self.bold))


@dataclass(frozen=True)
class Picture:
    title: str
    png: bytes
    inches: float  # across


@dataclass(frozen=True)
class Example:
    """One sample, for a web page."""

    caption: str
    png: bytes | None
    texts: Sequence[str]


def value_of(cell: Cell) -> float:
    """NaN for what is no number."""
    return cell.value if isinstance(cell, Estimate | Spread) else nan if cell is None or isinstance(cell, str) else cell


def estimate(value: float | None, interval: Interval | None) -> Cell:
    return value if value is None or interval is None else Estimate(value, interval)


def measure_cell(key: str, value: float, interval: Interval | None = None) -> Cell:
    return UNDEFINED if isnan(value) else estimate(typed(key, value), interval)


def typed(key: str, value: float) -> float:
    return float(value) if is_share(key) else Coefficient(value)


def cell_text(cell: Cell, kind: Kind, numbers: Numbers) -> str:
    if cell is None or isinstance(cell, str):
        return cell or ""
    if isinstance(getattr(cell, "value", cell), Coefficient):
        numbers = numbers.plain if abs(value_of(cell)) <= 1 else Numbers(numbers.digits)
    if isinstance(cell, Estimate):
        ends = (cell_text(end, kind, numbers) if kind == "amount" else numbers.bare(end) for end in cell.interval)
        return f"{cell_text(cell.value, kind, numbers)} [{', '.join(ends)}]"
    if isinstance(cell, Spread):
        return cell_text(cell.value, kind, numbers) + ("" if isnan(cell.sd) else f" ± {numbers.bare(cell.sd)}")
    if isnan(cell):
        return tr("undefined") if isinstance(cell, Undefined) else "nan"
    if kind == "amount" or isinstance(cell, Count):
        return amount_text(cell, 0 if cell >= 1000 and numbers.percent else numbers.decimals)
    if kind in ("p", "threshold"):
        return p_value_text(cell) if kind == "p" else threshold_text(cell)
    return ("+" if kind == "difference" and cell > 0 else "") + numbers.text(cell + 0.0)
