"""The points of one class's curves."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from clfreport_gui.core.bootstrap import Interval
from clfreport_gui.core.metrics import METRICS, Outcomes, divide
from clfreport_gui.core.predictions import Array
from clfreport_gui.core.ranking import Ranking, Reliability
from clfreport_gui.core.result import Result
from clfreport_gui.core.terms import Terms

_BINS = 30
_MOST_RUNS_DRAWN, _POINTS_OF_A_RUN = 100, 200


@dataclass(frozen=True, eq=False)
class Rates:
    precision: Array
    recall: Array
    f1: Array
    false_positive_rate: Array

    @classmethod
    def of(cls, outcomes: Outcomes) -> "Rates":
        precision, recall, f1, specificity = (
            METRICS[key].compute(outcomes) for key in ("precision", "recall", "f1", "specificity")
        )
        return cls(precision, recall, f1, 1 - specificity)

    def coordinates(self, plot: str) -> tuple[Array, Array]:
        return (self.recall, self.precision) if plot == "pr" else (self.false_positive_rate, self.recall)


@dataclass(frozen=True, eq=False)
class Distribution:
    """The share of the class, and of the rest, in each bin. The outer bins also hold what lies beyond them."""

    edges: Array
    members: Array
    others: Array
    is_clipped: bool

    @classmethod
    def of(cls, ranking: Ranking, *, is_probability: bool) -> "Distribution":
        some = ranking.thresholds(2000)
        some = some[np.isfinite(some)].astype(float) if np.isfinite(some).any() else np.zeros(1)
        quartiles = np.quantile(some, [0.25, 0.75])
        reach = 4 * np.ptp(quartiles)  # a few far values would squeeze all others into one bin
        low, high = (
            (0, 1) if is_probability else (max(some[0], quartiles[0] - reach), min(some[-1], quartiles[1] + reach))
        )
        is_graded = not is_probability and high - low <= _BINS and not (some % 1).any()
        edges = (
            np.arange(round(low) - 0.5, high + 1) if is_graded else np.linspace(low, high + (high == low), _BINS + 1)
        )
        inner = edges[1:-1].astype(ranking.members.scores.dtype)
        members, others = (
            divide(-np.diff([side.total, *side.at_least(inner), 0]), side.total)
            for side in (ranking.members, ranking.others)
        )
        return cls(edges, members, others, bool(some[0] < low or some[-1] > high))


@dataclass(frozen=True, eq=False)
class Curves:
    """One class against the rest. A confidence alone has only its calibration, and labels only their point."""

    model: str
    point: Rates | None = None  # at the report's own predictions
    reliability: Reliability | None = None
    rates: Rates | None = None
    thresholds: Array | None = None  # on the file's scale, from the one that makes the most samples positive
    distribution: Distribution | None = None
    roc_auc: float = np.nan
    auc_interval: Interval | None = None
    average_precision: float = np.nan
    runs: tuple[Rates, ...] = ()


@dataclass(frozen=True, eq=False)
class Plot:
    """All that one picture of the scores shows."""

    kind: str  # one of PLOTS
    models: Sequence[Curves]
    terms: Terms
    percent: bool
    classes: tuple[str, str]  # the names of the class and of the rest
    scale: str  # what the scores are
    threshold: float | None


def point_of(result: Result, code: int | None) -> Rates | None:
    return None if code is None else Rates.of(result.report.counts.outcomes.of(code))


def build_curves(result: Result, code: int | None, most_points: int, *, with_runs: bool = False) -> Curves:
    scoring, curves = result.evaluation.scoring, Curves(result.name, point_of(result, code))
    if scoring is None or code is None or code not in scoring.ranked_classes:
        return replace(
            curves, reliability=scoring.reliability(None) if scoring and not scoring.scores.classes else None
        )
    ranking, scores = scoring.ranking(code), scoring.scores
    thresholds = ranking.thresholds(most_points)
    spread = Distribution.of(ranking, is_probability=scores.kind in ("probability", "confidence"))
    if scores.is_falling:
        spread = Distribution(-spread.edges[::-1], spread.members[::-1], spread.others[::-1], spread.is_clipped)
    scorings = result.breakdown.run_scorings() if with_runs and result.breakdown.has_runs else iter(())
    runs = (own.ranking(code) for own in islice(filter(None, scorings), _MOST_RUNS_DRAWN))
    return replace(
        curves,
        reliability=scoring.reliability(code),
        rates=Rates.of(ranking.at(thresholds)),
        thresholds=scores.turned(thresholds),
        distribution=spread,
        roc_auc=ranking.areas.roc_auc,
        auc_interval=result.interval_of("roc_auc") if result.delong() else None,
        average_precision=ranking.areas.average_precision,
        runs=tuple(Rates.of(own.at(own.thresholds(_POINTS_OF_A_RUN))) for own in runs),
    )
