"""Tests of a difference between two models."""

from collections.abc import Sequence
from math import erfc, sqrt

import numpy as np

from clfreport_gui.core.bootstrap import Interval
from clfreport_gui.core.intervals import Z
from clfreport_gui.core.predictions import Array

SIGNIFICANCE = 0.05

Variance = tuple[float, int]  # and its degrees of freedom


def paired_interval(fixed: float, broken: float, total: float) -> Interval:
    """Agresti and Min's interval for a difference in accuracy. It holds up when few rows differ."""
    fixed, broken, total = fixed + 0.5, broken + 0.5, total + 2
    centre = (fixed - broken) / total
    spread = Z * sqrt(fixed + broken - (fixed - broken) ** 2 / total) / total
    return max(centre - spread, -1.0), min(centre + spread, 1.0)


def mcnemar(fixed: float, broken: float) -> float:
    """The exact two-sided p-value: how often a fair coin splits the rows that differ this unevenly."""
    from scipy.special import betainc

    fewer, more = sorted((fixed, broken))
    return min(1.0, 2 * float(betainc(more, fewer + 1, 0.5))) if more else 1.0


def delong(gains: Array, is_member: Array, counts: Array | None) -> tuple[float, float, float]:
    """The difference in AUC, its variance and the size of the smaller class, from each sample's gain in placement."""
    difference, variance, sizes = 0.0, 0.0, []
    for side in (is_member, ~is_member):
        own, weights = gains[side], None if counts is None else counts[side]
        sizes.append(float(len(own) if weights is None else weights.sum()))
        if sizes[-1] > 1:
            difference = float(np.average(own, weights=weights))
            variance += float(np.average((own - difference) ** 2, weights=weights)) / (sizes[-1] - 1)
    return difference, variance, min(sizes)


def normal_p(difference: float, variance: float) -> float:
    return erfc(abs(difference) / sqrt(2 * variance))


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Adjusted for the number of tests that were made."""
    tested = sorted((p, place) for place, p in enumerate(p_values) if p is not None)
    adjusted = np.maximum.accumulate([p * (len(tested) - rank) for rank, (p, _) in enumerate(tested)] or [1.0])
    found = {place: min(float(own), 1.0) for (_, place), own in zip(tested, adjusted, strict=False)}
    return [found.get(place) for place in range(len(p_values))]


def jackknife_variance(left_out: Array) -> Variance:
    return float(np.var(left_out) * (len(left_out) - 1)), len(left_out) - 1


def variance_of_mean(values: Array, folds: float | None = None) -> Variance:
    """Folds share training rows, which Nadeau and Bengio's factor allows for."""
    runs = len(values)
    return float(np.var(values, ddof=1) / runs * (1 if folds is None else 1 + runs / (folds - 1))), runs - 1


def margin(variances: Sequence[Variance], level: float = SIGNIFICANCE) -> float:
    """Half of the interval. Each variance has its own t, as in Banerjee's interval, which is safe with few seeds."""
    from scipy.special import stdtrit

    return sqrt(sum(variance * float(stdtrit(freedom, level / 2)) ** 2 for variance, freedom in variances))


def p_value(difference: float, variances: Sequence[Variance]) -> float:
    """The level at which the interval just reaches zero."""
    low, high = -16.0, 0.0  # powers of ten
    for _ in range(45):
        middle = (low + high) / 2
        low, high = (middle, high) if margin(variances, 10**middle) > abs(difference) else (low, middle)
    return float(10**high)
