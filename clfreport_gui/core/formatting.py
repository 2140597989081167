"""Numbers as people read them: never in scientific notation."""

from dataclasses import dataclass, replace
from math import isnan
from typing import Self


@dataclass(frozen=True)
class Numbers:
    """How shares are written. A percentage has one decimal fewer: 0.91, or 91.3%."""

    digits: int = 2
    percent: bool = False

    def at_least(self, digits: int) -> Self:
        return self if self.percent else replace(self, digits=max(self.digits, digits))

    @property
    def plain(self) -> Self:
        """For what is no share, such as an AUC: as many figures as a percentage has."""
        return replace(self, digits=self.digits + self.percent, percent=False)

    @property
    def decimals(self) -> int:
        return max(self.digits - self.percent, 0)

    def bare(self, value: float) -> str:
        return ratio_text(100 * value if self.percent else value, self.decimals)

    def text(self, value: float) -> str:
        return self.bare(value) + ("%" if self.percent and not isnan(value) else "")

    def span(self, low: float, high: float) -> str:
        return f"{self.bare(low)}–{self.text(high)}"


def ratio_text(value: float, digits: int) -> str:
    return f"{value:.{digits}f}"


def amount_text(value: float, digits: int = 2) -> str:
    """A count, or a sum of weights."""
    return f"{value:,.0f}" if value == round(value) else f"{value:,.{digits}f}"


def percent_text(share: float, digits: int = 1) -> str:
    """A share that is not quite nothing or everything never reads as 0% or 100%."""
    if isnan(share):
        return "–"
    step = 10.0**-digits
    if 0 < share * 100 < step / 2:
        return f"<{step:.{digits}f}%"
    if 100 - step / 2 <= share * 100 < 100 - 1e-9:
        return f">{100 - step:.{digits}f}%"
    return f"{share * 100:.{digits}f}%"


def threshold_text(value: float) -> str:
    return f"{value:.12f}".rstrip("0").rstrip(".") if abs(value) > 1e-7 else f"{value + 0.0:g}"


def p_value_text(p: float) -> str:
    return "< 0.0001" if p < 0.0001 else f"{p:.4f}"
