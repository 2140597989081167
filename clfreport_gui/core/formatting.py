"""Numbers as people read them: never in scientific notation."""

from math import isnan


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


def interval_text(low: float, high: float, digits: int) -> str:
    return f"[{low:.{digits}f}, {high:.{digits}f}]"


def p_value_text(p: float) -> str:
    return "< 0.0001" if p < 0.0001 else f"{p:.4f}"
