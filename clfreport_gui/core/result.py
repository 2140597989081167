"""One model's report, with its intervals or its spread over the runs."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from clfreport_gui.core import significance
from clfreport_gui.core.bootstrap import Interval
from clfreport_gui.core.breakdown import Breakdown
from clfreport_gui.core.evaluation import Evaluation
from clfreport_gui.core.intervals import (
    Intervals,
    accuracy_interval,
    auc_interval,
    build_intervals,
    class_intervals,
    has_intervals,
)
from clfreport_gui.core.measures import OF_SCORES, Basis, class_values, highest, lowest, mean_and_sd, measured
from clfreport_gui.core.metrics import METRICS, OPTIONAL, STANDARD
from clfreport_gui.core.predictions import Array
from clfreport_gui.core.report import Report
from clfreport_gui.core.scoring import Measures
from clfreport_gui.core.tallies import Tallies
from clfreport_gui.core.terms import MEDICINE
from clfreport_gui.request import ORDINAL


@dataclass(frozen=True, eq=False)
class Spreads:
    """The mean and sd of a report's ratios over the runs."""

    classes: Mapping[str, tuple[Array, Array]]  # by metric, then code
    summaries: Mapping[tuple[str, str], tuple[Array, Array]]  # by summary row and the column that holds the value


def _summary_measures(report: Report) -> dict[tuple[str, str], str]:
    """The measure in each cell of the summary rows."""
    ratios = [key for key in report.columns if METRICS[key].is_share]
    keys = {(row, "f1"): row for row in report.summaries if row not in report.averages}
    return keys | {(row, key): f"{row}_{key}" for row in report.averages if row != "samples" for key in ratios}


def _jackknifed(left_out: Array, value: float, key: str) -> Interval | None:
    variance = significance.jackknife_variance(left_out)
    if not variance[0] > 1e-24:
        return None
    half = significance.margin([variance])
    return max(value - half, lowest(key)), min(value + half, highest(key))


def report_intervals(breakdown: Breakdown, basis: Basis, report: Report) -> Intervals:
    """From the counts where they suffice. Sentences, and the distances between classes, take the jackknife."""
    counts, codes = report.counts, report.codes
    found = build_intervals(counts, tuple(codes.tolist()), basis.zero_division, report.columns + report.summaries)
    if counts.weighted:
        return found
    classes, summaries = dict(found.classes), dict(found.summaries)
    for place, key in _summary_measures(report).items():
        if (counts.is_clustered or key in ORDINAL) and (value := report.summary_value(*place)) is not None:
            summaries |= {place: own} if (own := _jackknifed(breakdown.jackknifed(key, basis), value, key)) else {}
    for key in (key for key in report.columns if counts.is_clustered and METRICS[key].is_share):
        tallies = breakdown.without_each_bundle
        left_out = class_values(key, replace(tallies, sums=tallies.sums.sum(axis=1)), basis, breakdown.predictions)
        ends = [
            _jackknifed(left_out[:, code], value, key) for code, value in zip(codes, report.values[key], strict=True)
        ]
        lows, highs = np.transpose([own or (np.nan, np.nan) for own in ends])
        classes[key] = lows, highs
    return Intervals(classes, summaries)


def build_spreads(breakdown: Breakdown, basis: Basis, report: Report) -> Spreads:
    ratios = [key for key in report.columns if METRICS[key].is_ratio]
    classes = {key: mean_and_sd(class_values(key, breakdown.by_run, basis, breakdown.predictions)) for key in ratios}
    keys = _summary_measures(report)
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

    @property
    def is_diagnostic(self) -> bool:
        """Whether the report is one summary for the positive class."""
        return self.report.terms is MEDICINE and self.positive in self.report.position

    def measures(self) -> Measures | None:
        """Slow the first time: it sorts the scores."""
        scoring = self.evaluation.scoring
        return scoring.measures(self.report.codes) if scoring else None

    @property
    def invalid_rate(self) -> float:
        counts = self.report.counts
        return float(1 - counts.margins.predicted.sum() / counts.total)

    def by_run(self, key: str) -> Array:
        return self.breakdown.values(key, self.basis)

    def value_of(self, key: str) -> float:
        """Of a measure over all of the rows; NaN where it is undefined. Slow the first time for those of scores."""
        report = self.report
        if key in OF_SCORES:
            return measures.overall.get(key, np.nan) if (measures := self.measures()) else np.nan
        if key in METRICS:
            return float(METRICS[key].compute(report.counts.outcomes.of(self.positive or 0)))
        if key in report.overall:
            return report.overall[key]
        average, _, metric = key.partition("_")
        if metric in report.averages.get(average, ()):
            return report.averages[average][metric]
        return float(measured(key, Tallies.of(report.counts), self.basis, self.evaluation.predictions)[0])

    def delong(self) -> tuple[float, float, float] | None:
        """The AUC, its variance and the size of the smaller class, where DeLong's method applies."""
        sample, counts = self.evaluation.sample or self.evaluation, self.report.counts
        if not (sample.scoring and sample.scoring.scores.is_binary and has_intervals(counts)) or counts.by_area:
            return None
        auc, variance, fewest = sample.scoring.delong()
        return auc, variance * sample.counts.repeats, fewest / sample.counts.repeats

    def interval_of(self, key: str) -> Interval | None:
        """Of a measure over all of the rows. Where the report has an interval, it is that one."""
        counts = self.report.counts
        if key == "roc_auc" and (delong := self.delong()):
            return auc_interval(*delong)
        if counts.of_samples.weighted or (key == "accuracy" and not counts.is_clustered):
            return accuracy_interval(counts)
        if key in METRICS and not counts.is_clustered:
            low, high = (end[self.positive or 0] for end in class_intervals(counts, key) or np.full((2, 2), np.nan))
            return None if np.isnan(low) else (float(low), float(high))
        if key in (*OF_SCORES, *ORDINAL, "invalid_rate") or counts.is_clustered or counts.sets:
            if counts.sample:
                return None
            return _jackknifed(self.breakdown.jackknifed(key, self.basis), float(self.by_run(key)[0]), key)
        average, _, metric = key.partition("_")
        return self._every_interval.summaries.get((average, metric) if metric in METRICS else (key, "f1"))

    @cached_property
    def _every_interval(self) -> Intervals:
        shown = (*STANDARD, *(key for key in OPTIONAL if key not in METRICS))
        return build_intervals(self.report.counts, tuple(self.report.codes.tolist()), self.basis.zero_division, shown)
