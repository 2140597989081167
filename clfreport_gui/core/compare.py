"""Models against a baseline, on the same rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import sqrt

import numpy as np

from clfreport_gui.core.bootstrap import Interval, Resampler
from clfreport_gui.core.counts import tally
from clfreport_gui.core.intervals import Z
from clfreport_gui.core.metrics import METRICS, Outcomes, averages, filled
from clfreport_gui.core.predictions import Array, is_right
from clfreport_gui.core.result import Evaluation

SIGNIFICANCE = 0.05


@dataclass(frozen=True, eq=False)
class Difference:
    """The second model minus the first. With sample weights there are no intervals and no test."""

    first: Evaluation
    second: Evaluation
    fixed: float
    broken: float
    accuracy: float
    macro_f1: float
    accuracy_interval: Interval | None
    macro_f1_interval: Interval | None
    p: float | None
    adjusted_p: float | None

    @property
    def is_clear(self) -> bool:
        return self.adjusted_p is not None and self.adjusted_p < SIGNIFICANCE


class Comparison:
    """Averages are over the true classes, so that both models are held to the same ones."""

    def __init__(
        self, models: Sequence[Evaluation], baseline: int, codes: tuple[int, ...] | None, zero_division: str
    ) -> None:
        self.models, self.baseline, self.zero_division = models, models[baseline], float(zero_division)
        outcomes = self.baseline.counts.outcomes
        true = np.flatnonzero(outcomes.tp + outcomes.fn > 0)
        self.codes = true if codes is None else np.array([code for code in codes if code in true], np.intp)

    def macro(self, metric: str, outcomes: Outcomes) -> Array:
        return averages(METRICS[metric], outcomes.of(self.codes), self.zero_division)["macro"]

    def per_class(self, metric: str, model: Evaluation) -> Array:
        return filled(METRICS[metric].compute(model.counts.outcomes.of(self.codes)), self.zero_division)

    @cached_property
    def differences(self) -> list[Difference]:
        """Slow the first time: it goes through the rows."""
        others = [model for model in self.models if model is not self.baseline]
        changes = [self._changes(model) for model in others]
        if self.baseline.counts.weighted:
            return [self._difference(model, change, None, None) for model, change in zip(others, changes, strict=True)]
        p_values = [mcnemar(fixed, broken) for fixed, broken in changes]
        return [self._difference(*row) for row in zip(others, changes, p_values, holm(p_values), strict=True)]

    def _changes(self, model: Evaluation) -> tuple[float, float]:
        predictions = model.predictions
        before, after = (is_right(predictions.truth, side.predicted) for side in (self.baseline, model))
        fixed, broken = (
            np.count_nonzero(rows) if predictions.weights is None else predictions.weights[rows].sum()
            for rows in (after & ~before, before & ~after)
        )
        return float(fixed), float(broken)

    def _difference(
        self, model: Evaluation, change: tuple[float, float], p: float | None, adjusted_p: float | None
    ) -> Difference:
        (fixed, broken), counts = change, self.baseline.counts
        return Difference(
            first=self.baseline,
            second=model,
            fixed=fixed,
            broken=broken,
            accuracy=(fixed - broken) / counts.total,
            macro_f1=float(self.macro("f1", model.counts.outcomes) - self.macro("f1", counts.outcomes)),
            accuracy_interval=None if counts.weighted else paired_interval(fixed, broken, counts.total),
            macro_f1_interval=None if counts.weighted or counts.sets else self._macro_f1_interval(model),
            p=p,
            adjusted_p=adjusted_p,
        )

    def _macro_f1_interval(self, model: Evaluation) -> Interval | None:
        predictions, size = model.predictions, len(model.predictions.classes)
        columns = [predictions.truth, self.baseline.predicted, model.predicted]
        (true, *predicted), amount = tally(columns, [size, size + 1, size + 1], predictions.weights)
        found = Resampler(true, predicted, amount, size).intervals(
            lambda draws: {("macro", "f1"): self.macro("f1", draws[1]) - self.macro("f1", draws[0])},
            lambda key: -1.0,
        )
        return found.get(("macro", "f1"))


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


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.asarray(p_values)[order] * np.arange(len(order), 0, -1))
    return [float(p) for p in adjusted.clip(max=1)]
