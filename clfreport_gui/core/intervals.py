"""95% intervals: Wilson's for shares, and a bootstrap on the counts for the rest."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from clfreport_gui.core.bootstrap import Interval, Resampler
from clfreport_gui.core.counts import Counts
from clfreport_gui.core.measures import lowest
from clfreport_gui.core.metrics import (
    METRICS,
    SUMMARIES,
    FBeta,
    LikelihoodRatio,
    Margins,
    Metric,
    Outcomes,
    averages,
    divide,
    filled,
)
from clfreport_gui.core.population import UNMOVED_BY_PREVALENCE, area_intervals, prevalence_intervals
from clfreport_gui.core.predictions import Array
from clfreport_gui.core.report import with_absent_classes
from clfreport_gui.messages import tr

Z = 1.959963984540054
SMALL_SUPPORT = 20  # below this, the bootstrap's intervals for averages fall short of 95%
FEWEST_FOR_AUC = 10  # samples of each class


def wilson(hits: Array | float, trials: Array | float) -> tuple[Array, Array]:
    """NaN where there are no trials."""
    spread = Z * np.sqrt(divide(np.multiply(hits, np.subtract(trials, hits)), trials) + Z**2 / 4)
    centre, scale = np.add(hits, Z**2 / 2), np.add(trials, Z**2)
    low, high = (centre - spread) / scale, (centre + spread) / scale
    return np.where(np.equal(hits, 0), 0 * low, low), np.where(np.equal(hits, trials), 1 + 0 * high, high)


def class_interval(metric: Metric, outcomes: Outcomes) -> tuple[Array, Array]:
    if isinstance(metric, LikelihoodRatio):
        ends = _of_likelihood_ratio(metric, outcomes)
        return ends[0] + 0 * metric.compute(outcomes), ends[1] + 0 * metric.compute(outcomes)
    if metric.key == "f1" or isinstance(metric, FBeta):
        return _of_f_score(metric.beta if isinstance(metric, FBeta) else 1.0, outcomes)
    return wilson(outcomes.sum_of(metric.top), outcomes.sum_of(*metric.bottom))


def _of_f_score(beta: float, outcomes: Outcomes) -> tuple[Array, Array]:
    """F1 is no share, but it rises with TP / (TP + FP + FN), which is one.

    At another beta the two mistakes weigh differently, so they count as fewer of one weight, by Kish's rule.
    """
    miss, alarm = beta**2 / (1 + beta**2), 1 / (1 + beta**2)
    fn, fp = outcomes.fn + 0.5, outcomes.fp + 0.5
    weight = (miss**2 * fn + alarm**2 * fp) / (miss * fn + alarm * fp)
    low, high = wilson(outcomes.tp, outcomes.tp + (miss * outcomes.fn + alarm * outcomes.fp) / weight)
    return low / (low + weight * (1 - low)), high / (high + weight * (1 - high))


def _of_likelihood_ratio(metric: LikelihoodRatio, outcomes: Outcomes) -> tuple[Array, Array]:
    """Simel's, on the log scale. If a cell is empty, each gets half a sample more, and an end may be open."""
    is_empty = np.min(list(vars(outcomes).values()), axis=0) == 0
    padded = outcomes.each(lambda amounts: amounts + 0.5 * is_empty)
    half = Z * np.sqrt(sum(1 / getattr(padded, own) - 1 / padded.sum_of(side) for own, side in metric.sides))
    ratio, (top, bottom) = metric.compute(padded), (getattr(outcomes, key) for key in metric.top)
    return np.where(top, ratio * np.exp(-half), 0), np.where(bottom, ratio * np.exp(half), np.inf)


def _of_predictive_value(key: str, sample: Outcomes, population: Outcomes) -> tuple[Array, Array]:
    """At a given prevalence it follows from a likelihood ratio, and so does its interval (Mercaldo's)."""
    ratio = METRICS["lr_positive" if key == "precision" else "lr_negative"]
    assert isinstance(ratio, LikelihoodRatio)
    odds = divide(population.tp + population.fn, population.fp + population.tn)
    low, high = (1 / (1 + odds * end) for end in _of_likelihood_ratio(ratio, sample))
    known = 0 * METRICS[key].compute(population)
    return (1 - low + known, 1 - high + known) if key == "precision" else (high + known, low + known)


def has_intervals(counts: Counts) -> bool:
    """Whether the counts alone give any."""
    return not (counts.of_samples.weighted or counts.is_clustered)


def class_intervals(counts: Counts, key: str) -> tuple[Array, Array] | None:
    """By code. Where an interval rests on draws, or is not known, there is None."""
    sample = counts.of_samples
    if not has_intervals(counts):
        return None
    if counts.by_area:
        return area_intervals(counts)[0].get(key)
    independent = sample.outcomes.each(lambda amounts: amounts / sample.repeats)
    if not METRICS[key].is_ratio:
        return None
    if not counts.sample or key in UNMOVED_BY_PREVALENCE:
        return class_interval(METRICS[key], independent)
    if key in ("precision", "npv"):
        return _of_predictive_value(key, independent, counts.outcomes)
    drawn = prevalence_intervals(counts, lambda own: {(key, str(n)): METRICS[key].compute(own.of(n)) for n in (0, 1)})
    lows, highs = np.transpose([drawn.get((key, code), (np.nan, np.nan)) for code in "01"])
    return lows, highs


def accuracy_interval(counts: Counts) -> Interval | None:
    if not (has_intervals(counts) and counts.total):
        return None
    if counts.by_area:
        return area_intervals(counts)[1]
    if counts.sample:
        return prevalence_intervals(counts, lambda own: {("", ""): Margins.of(own).accuracy})["", ""]
    low, high = wilson(counts.correct / counts.repeats, counts.total / counts.repeats)
    return float(low), float(high)


def is_auc_symmetric(auc: float, fewest: float) -> bool:
    """Whether DeLong's interval holds as published. With few samples out of order, it needs the logit scale."""
    return fewest >= 30 and fewest * min(auc, 1 - auc) >= 6


def auc_interval(auc: float, variance: float, fewest: float) -> Interval | None:
    """`fewest` is the size of the smaller class."""
    if not (fewest >= FEWEST_FOR_AUC and variance > 0 and 0 < auc < 1):
        return None
    if is_auc_symmetric(auc, fewest):
        return max(auc - Z * variance**0.5, 0.0), min(auc + Z * variance**0.5, 1.0)
    from scipy.special import stdtrit

    # The variance then rests on those few, which Student's t allows for.
    half = float(stdtrit(4 + 4 * fewest * min(auc, 1 - auc), 0.975)) * variance**0.5
    odds, factor = (1 - auc) / auc, float(np.exp(half / (auc * (1 - auc))))
    return 1 / (1 + odds * factor), 1 / (1 + odds / factor)


def why_none(counts: Counts) -> str | None:
    if counts.of_samples.weighted:
        return tr("No intervals are given: sample weights are not numbers of independent samples.")
    if counts.by_area:
        return tr("With areas, only the user's, producer's and overall accuracy and the area have intervals.")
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
    if not has_intervals(counts):
        return Intervals({}, {})
    chosen, size = np.array(codes), max(len(counts.present), max(codes) + 1)
    metrics, summaries = [METRICS[key] for key in shown if key in METRICS], {}

    def statistics(draws: Outcomes) -> dict[tuple[str, str], Array]:
        listed = with_absent_classes(draws, size, counts.total / counts.repeats).of(chosen)
        found = {
            (average, metric.key): values
            for metric in metrics
            if metric.is_share
            for average, values in averages(metric, listed, float(zero_division)).items()
        }
        for key, summary in SUMMARIES.items():
            if summary.formula and key in shown and key != "majority":
                found[key, "f1"] = filled(summary.formula(Margins.of(draws)), summary.undefined)
        return found

    if counts.sample:
        summaries = {} if counts.by_area else prevalence_intervals(counts, statistics)
    elif pairs := counts.pairs:
        resampler = Resampler(pairs.true, pairs.predicted, pairs.amount, len(counts.present), counts.repeats)
        summaries = resampler.intervals(statistics, lowest)
    if interval := accuracy_interval(counts):
        summaries["accuracy", "f1"] = interval
    absent = np.full(size - len(counts.present), np.nan)
    classes = {
        metric.key: (np.append(ends[0], absent)[chosen], np.append(ends[1], absent)[chosen])
        for metric in metrics
        if (ends := class_intervals(counts, metric.key))
    }
    return Intervals(classes, summaries)
