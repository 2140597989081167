"""The points of one class's curves."""

from dataclasses import dataclass

import numpy as np

from clfreport_gui.core.metrics import METRICS, Outcomes
from clfreport_gui.core.predictions import Array
from clfreport_gui.core.ranking import Reliability
from clfreport_gui.core.scoring import Scoring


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


@dataclass(frozen=True, eq=False)
class Curves:
    """One class against the rest. A confidence alone has only a reliability diagram, and no thresholds."""

    model: str
    thresholds: Array
    rates: Rates | None
    roc_auc: float
    average_precision: float
    reliability: Reliability | None
    runs: tuple[Rates, ...] = ()


def build_curves(model: str, scoring: Scoring, code: int | None, most_points: int | None) -> Curves:
    if code is None or code not in scoring.ranked_classes:
        reliability = None if scoring.scores.classes else scoring.reliability(None)
        return Curves(model, np.zeros(0), None, np.nan, np.nan, reliability)
    ranking = scoring.ranking(code)
    thresholds = ranking.thresholds(most_points)
    return Curves(model, thresholds, Rates.of(ranking.at(thresholds)), *ranking.areas, scoring.reliability(code))
