"""Weighs the rows to stand for a population, and gives the intervals that hold for a sample drawn class by class."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from clfreport_gui.core.bootstrap import DRAWS, Interval, Statistics
from clfreport_gui.core.counts import Counts
from clfreport_gui.core.evaluation import Evaluation
from clfreport_gui.core.metrics import Outcomes, divide
from clfreport_gui.core.predictions import Array, Predictions

UNMOVED_BY_PREVALENCE = ("recall", "specificity", "lr_positive", "lr_negative", "roc_auc", "balanced_accuracy")
FEW_OMISSIONS = 10
_Z = 1.96  # as Olofsson et al. (2014) have it


def weighed(predictions: Predictions, strata: Array, sizes: Array) -> Predictions:
    """So that the rows of each stratum add up to its size."""
    weights = np.nan_to_num(divide(sizes, np.bincount(strata, predictions.weights, len(sizes))))[strata]
    return replace(
        predictions, weights=weights if predictions.weights is None else weights * predictions.weights, counted=False
    )


def at_prevalence(predictions: Predictions, share: float, parts: Array | None = None) -> Predictions:
    """The total stays. With a code for each row in `parts`, every part comes to that prevalence."""
    codes = np.zeros(len(predictions), np.int32) if parts is None else parts.astype(np.int32)
    shares = [1 - share, share] if predictions.positive else [share, 1 - share]
    sizes = np.outer(np.bincount(codes, predictions.weights), shares).ravel()
    return weighed(predictions, 2 * codes + predictions.truth, sizes)


def standing_for(population: Evaluation, sample: Evaluation, *, by_area: bool) -> Evaluation:
    counts = replace(population.counts, sample=sample.counts, samples=sample.counts.samples, by_area=by_area)
    return replace(population, counts=counts, sample=sample)


def prevalence_intervals(counts: Counts, statistics: Statistics) -> dict[tuple[str, str], Interval]:
    """From draws of each true class's rates, by Jeffreys' rule, which also holds where no mistake was seen."""
    pairs, random, seen = counts.of_samples.pairs, np.random.default_rng(0), np.zeros((2, 3))
    assert pairs
    seen[pairs.true, pairs.predicted] = pairs.amount / counts.of_samples.repeats
    rates = random.gamma(seen + np.array([0.5, 0.5, 0]), size=(DRAWS, 2, 3))
    true = counts.margins.true
    cells = np.concatenate([seen[None], rates])
    cells *= true[:, None] / cells.sum(axis=2, keepdims=True)
    tp, predicted = cells[:, [0, 1], [0, 1]], cells.sum(axis=1)[:, :2]
    found = {}
    for key, values in statistics(Outcomes.from_sums(tp, true + 0 * tp, predicted, counts.total)).items():
        if np.isfinite(values).all():
            low, high = np.percentile(values[1:], [2.5, 97.5])
            found[key] = float(min(low, values[0])), float(max(high, values[0]))
    return found


def area_intervals(counts: Counts) -> tuple[dict[str, tuple[Array, Array]], Interval | None]:
    """Those of Olofsson et al. (2014): by metric and class code, and that of the overall accuracy."""
    pairs, margins, size = counts.of_samples.pairs, counts.margins, len(counts.present)
    assert pairs
    drawn, areas = counts.of_samples.margins.predicted[pairs.predicted], margins.predicted
    shares, is_hit = pairs.amount / drawn, pairs.true == pairs.predicted
    variances = divide(areas[pairs.predicted] ** 2 * shares * (1 - shares), drawn - 1)
    of_hits, of_omissions = (np.bincount(pairs.true[own], variances[own], size) for own in (is_hit, ~is_hit))
    user, producer = divide(margins.tp, areas), divide(margins.tp, margins.true)

    def about(values: Array, variance: Array, most: float = 1.0) -> tuple[Array, Array]:
        half = _Z * np.sqrt(variance)
        return (values - half).clip(0, most), (values + half).clip(0, most)

    classes = {
        "precision": about(user, divide(of_hits, areas**2)),
        "recall": about(producer, divide((1 - producer) ** 2 * of_hits + producer**2 * of_omissions, margins.true**2)),
        "area": about(margins.true, of_hits + of_omissions, counts.total),
    }
    low, high = map(float, about(margins.accuracy, of_hits.sum() / counts.total**2))
    return classes, None if np.isnan(low) else (low, high)


def with_few_omissions(counts: Counts, codes: Sequence[int]) -> list[int]:
    """The classes whose area and producer's accuracy rest on so few errors that their intervals run narrow."""
    missed = counts.of_samples.outcomes.fn
    return [code for code in codes if code < len(missed) and missed[code] < FEW_OMISSIONS]
