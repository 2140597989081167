"""95% intervals: Wilson's for shares, and a bootstrap on the counts for the rest."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from clfreport_gui.core.bootstrap import Interval, Resampler
from clfreport_gui.core.counts import Counts
from clfreport_gui.core.measures import lowest
from clfreport_gui.core.metrics import METRICS, SUMMARIES, Margins, Metric, Outcomes, averages, divide, filled
from clfreport_gui.core.predictions import Array
from clfreport_gui.core.report import with_absent_classes
from clfreport_gui.messages import tr

Z = 1.959963984540054
SMALL_SUPPORT = 20  # below this, the bootstrap's intervals for averages fall short of 95%


def wilson(hits: Array | float, trials: Array | float) -> tuple[Array, Array]:
    """NaN where there are no trials."""
    spread = Z * np.sqrt(divide(np.multiply(hits, np.subtract(trials, hits)), trials) + Z**2 / 4)
    centre, scale = np.add(hits, Z**2 / 2), np.add(trials, Z**2)
    low, high = (centre - spread) / scale, (centre + spread) / scale
    return np.where(np.equal(hits, 0), 0 * low, low), np.where(np.equal(hits, trials), 1 + 0 * high, high)


def class_interval(metric: Metric, outcomes: Outcomes) -> tuple[Array, Array]:
    if metric.key != "f1":
        return wilson(outcomes.sum_of(metric.top), outcomes.sum_of(*metric.bottom))
    # F1 is no share, but it rises with J = TP / (TP + FP + FN), which is one.
    low, high = wilson(outcomes.tp, outcomes.tp + outcomes.fp + outcomes.fn)
    return 2 * low / (1 + low), 2 * high / (1 + high)


def accuracy_interval(counts: Counts) -> Interval | None:
    if counts.weighted or counts.is_clustered or not counts.total:
        return None
    low, high = wilson(counts.correct / counts.repeats, counts.total / counts.repeats)
    return float(low), float(high)


def why_none(counts: Counts) -> str | None:
    if counts.weighted:
        return tr("No intervals are given: sample weights are not numbers of independent samples.")
    if counts.sets:
        return tr(
            "The averages have no intervals: the labels of one row are not independent, "
            "and counts for each label don't show how they go together."
        )
    return None


@dataclass(frozen=True, eq=False)
class Intervals:
    classes: Mapping[str, tuple[Array, Array]]  # by metric, in the report's order
    summaries: Mapping[tuple[str, str], Interval]  # by summary row and the column that holds the value

    def of_class(self, metric: str, place: int) -> Interval | None:
        if metric not in self.classes or np.isnan(self.classes[metric][0][place]):
            return None
        return float(self.classes[metric][0][place]), float(self.classes[metric][1][place])


def build_intervals(counts: Counts, codes: tuple[int, ...], zero_division: str, shown: tuple[str, ...]) -> Intervals:
    """For the classes `codes`, and the columns and summary rows whose keys are in `shown`."""
    if counts.weighted or counts.is_clustered:
        return Intervals({}, {})
    chosen, size = np.array(codes), max(len(counts.present), max(codes) + 1)
    outcomes = with_absent_classes(counts.outcomes, size, counts.total).of(chosen)
    ratios = [metric for key, metric in METRICS.items() if key in shown and metric.is_ratio]
    summaries = {}
    if pairs := counts.pairs:
        resampler = Resampler(pairs.true, pairs.predicted, pairs.amount, len(counts.present), counts.repeats)

        def statistics(draws: Outcomes) -> dict[tuple[str, str], Array]:
            listed = with_absent_classes(draws, size, counts.total / counts.repeats).of(chosen)
            found = {
                (average, metric.key): values
                for metric in ratios
                for average, values in averages(metric, listed, float(zero_division)).items()
            }
            for key, summary in SUMMARIES.items():
                if summary.formula and key in shown and key != "majority":
                    found[key, "f1"] = filled(summary.formula(Margins.of(draws)), summary.undefined)
            return found

        summaries = resampler.intervals(statistics, lowest)
    if interval := accuracy_interval(counts):
        summaries["accuracy", "f1"] = interval
    independent = outcomes.each(lambda amounts: amounts / counts.repeats)
    return Intervals({metric.key: class_interval(metric, independent) for metric in ratios}, summaries)
