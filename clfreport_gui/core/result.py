"""One model's report, with its intervals or its spread over the runs."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clfreport_gui.core import significance
from clfreport_gui.core.bootstrap import Interval
from clfreport_gui.core.breakdown import Breakdown
from clfreport_gui.core.evaluation import Evaluation
from clfreport_gui.core.intervals import Intervals, accuracy_interval, build_intervals
from clfreport_gui.core.measures import LOWER_IS_BETTER, OF_SCORES, Basis, class_values, lowest, mean_and_sd
from clfreport_gui.core.metrics import METRICS, OPTIONAL, STANDARD
from clfreport_gui.core.predictions import Array
from clfreport_gui.core.report import Report
from clfreport_gui.core.scoring import Measures


@dataclass(frozen=True, eq=False)
class Spreads:
    """The mean and sd of a report's ratios over the runs."""

    classes: Mapping[str, tuple[Array, Array]]  # by metric, then code
    summaries: Mapping[tuple[str, str], tuple[Array, Array]]  # by summary row and the column that holds the value


def build_spreads(breakdown: Breakdown, basis: Basis, report: Report) -> Spreads:
    ratios = [key for key in report.columns if METRICS[key].is_ratio]
    classes = {key: mean_and_sd(class_values(key, breakdown.by_run, basis, breakdown.predictions)) for key in ratios}
    keys = {(row, "f1"): row for row in report.summaries if row not in report.averages}
    keys |= {(row, key): f"{row}_{key}" for row in report.averages if row != "samples" for key in ratios}
    return Spreads(classes, {place: mean_and_sd(breakdown.values(key, basis)) for place, key in keys.items()})


@dataclass(frozen=True, eq=False)
class Result:
    breakdown: Breakdown
    basis: Basis
    report: Report
    intervals: Intervals | None = None
    spreads: Spreads | None = None  # shown in place of the pooled values

    @property
    def evaluation(self) -> Evaluation:
        return self.breakdown.evaluation

    @property
    def name(self) -> str:
        return self.evaluation.model.name

    @property
    def positive(self) -> int | None:
        return self.evaluation.predictions.positive

    def measures(self) -> Measures | None:
        """Slow the first time: it sorts the scores."""
        scoring = self.evaluation.scoring
        return scoring.measures(self.report.codes) if scoring else None

    def by_run(self, key: str) -> Array:
        return self.breakdown.values(key, self.basis)

    def interval_of(self, key: str) -> Interval | None:
        """Of a measure over all of the rows. Where the report has an interval, it is that one."""
        counts = self.report.counts
        if key == "accuracy" or counts.weighted:
            return accuracy_interval(counts)
        if key in METRICS:
            place = self.report.position.get(self.positive or 0)
            return None if place is None else self._every_interval.of_class(key, place)
        if key not in OF_SCORES and counts.pairs:
            average, _, metric = key.partition("_")
            return self._every_interval.summaries.get((average, metric) if metric in METRICS else (key, "f1"))
        variance = significance.jackknife_variance(self.breakdown.jackknifed(key, self.basis))
        if not variance[0] > 0:
            return None
        value, half = float(self.by_run(key)[0]), significance.margin([variance])
        return max(value - half, lowest(key)), min(value + half, np.inf if key in LOWER_IS_BETTER else 1.0)

    @cached_property
    def _every_interval(self) -> Intervals:
        shown = (*STANDARD, *(key for key in OPTIONAL if key != "npv"))
        return build_intervals(self.report.counts, tuple(self.report.codes.tolist()), self.basis.zero_division, shown)
