"""The single numbers by which models and runs are compared. Each equals the one in the report."""

from dataclasses import dataclass

import numpy as np

from clfreport_gui.core.metrics import METRICS, SUMMARIES, averages, divide, filled, mean
from clfreport_gui.core.predictions import Array, Predictions
from clfreport_gui.core.report import with_absent_classes
from clfreport_gui.core.tallies import Tallies
from clfreport_gui.request import MEASURE_TITLES, ORDINAL

OF_SCORES = ("roc_auc", "average_precision", "log_loss", "brier_score")
LOWER_IS_BETTER = ("log_loss", "brier_score", "mae", "invalid_rate", "lr_negative")
_UNBOUNDED = ("log_loss", "brier_score", "mae", "lr_positive", "lr_negative")


@dataclass(frozen=True)
class Basis:
    """The user's choices that bear on a measure."""

    codes: tuple[int, ...] | None = None  # the classes to report
    zero_division: str = "0"


def measures_for(predictions: Predictions, *, scored: bool, ordinal: bool = True, answers: bool = False) -> list[str]:
    """Those that have a meaning for this kind of data."""

    def applies(key: str) -> bool:
        if key in OF_SCORES:
            return scored and not (predictions.multilabel and key in LOWER_IS_BETTER)
        if key in METRICS:
            return predictions.positive is not None
        if key == "invalid_rate":
            return answers
        if key in ORDINAL and not (ordinal and len(predictions.classes) > 2):
            return False
        is_pooled = predictions.multilabel or predictions.background > 0
        if key.startswith("micro"):
            return is_pooled
        return not (is_pooled and key in SUMMARIES and key != "accuracy")

    return list(filter(applies, MEASURE_TITLES))


def highest(key: str) -> float:
    return np.inf if key in _UNBOUNDED else 1.0


def is_share(key: str) -> bool:
    """Whether a measure can be written as a percentage."""
    return lowest(key) == 0 and key not in (*_UNBOUNDED, *OF_SCORES)


def lowest(key: str) -> float:
    return -1.0 if key == "mcc" or key.startswith("kappa") else 0.0


def class_values(metric: str, tallies: Tallies, basis: Basis, predictions: Predictions) -> Array:
    """By code, with NaN for a class that a part neither has nor predicts, which its own report would not list."""
    outcomes = tallies.outcomes
    if basis.codes is not None:
        outcomes = with_absent_classes(outcomes, max(tallies.classes, max(basis.codes) + 1), tallies.total[..., None])
    values = METRICS[metric].filled(METRICS[metric].compute(outcomes), float(basis.zero_division))
    if basis.codes is not None or predictions.multilabel:
        return values
    return np.where(outcomes.tp + outcomes.fp + outcomes.fn > 1e-13 * tallies.total[..., None], values, np.nan)


def measured(key: str, tallies: Tallies, basis: Basis, predictions: Predictions) -> Array:
    """A value for each part. `key` is a summary row, an average and a metric, or a metric of the positive class."""
    zero_division = float(basis.zero_division)
    if key == "accuracy":
        return divide(tallies.correct, tallies.total)
    if key == "invalid_rate":
        return 1 - divide(tallies.margins.predicted.sum(axis=-1), tallies.total)
    if (summary := SUMMARIES.get(key)) and summary.formula:
        return filled(summary.formula(tallies.margins), summary.undefined)
    if key in METRICS:
        return METRICS[key].filled(METRICS[key].compute(tallies.outcomes.of(predictions.positive or 0)), zero_division)
    average, metric = key.split("_")
    if average == "macro" and basis.codes is None:
        return mean(class_values(metric, tallies, basis, predictions))
    outcomes = tallies.outcomes
    if basis.codes is not None:
        size = max(tallies.classes, max(basis.codes) + 1)
        outcomes = with_absent_classes(outcomes, size, tallies.total[..., None]).of(np.array(basis.codes))
    return averages(METRICS[metric], outcomes, zero_division)[average]


def mean_and_sd(values: Array) -> tuple[Array, Array]:
    """Along the first axis, without NaNs. The sample standard deviation."""
    centre, known = mean(np.moveaxis(values, 0, -1)), (~np.isnan(values)).sum(axis=0)
    return centre, np.sqrt(divide(np.nansum((values - centre) ** 2, axis=0), np.maximum(known - 1, 0)))
