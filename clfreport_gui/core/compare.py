"""Models side by side, and each against a baseline by the paired test that suits the experiment."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property

import numpy as np

from clfreport_gui.core import significance
from clfreport_gui.core.bootstrap import Interval
from clfreport_gui.core.breakdown import Breakdown
from clfreport_gui.core.intervals import FEWEST_FOR_AUC, Z
from clfreport_gui.core.measures import LOWER_IS_BETTER, OF_SCORES, Basis
from clfreport_gui.core.metrics import METRICS, filled, mean
from clfreport_gui.core.population import UNMOVED_BY_PREVALENCE
from clfreport_gui.core.predictions import Array, Predictions, is_right
from clfreport_gui.progress import advance

_FEWEST_FOLDS = 1.5  # runs that overlap more than this says are of one test set


class Method(Enum):
    MCNEMAR = "mcnemar"
    DELONG = "delong"
    JACKKNIFE = "jackknife"
    FOLDS = "folds"
    SEEDS = "seeds"


class Obstacle(Enum):
    OTHER_RUNS = "other-runs"
    OTHER_SAMPLES = "other-samples"
    UNTRACED = "untraced-samples"
    WEIGHTS = "weights"
    NO_VALUE = "no-value"
    TOO_LITTLE = "too-little"
    TUNED = "tuned-on-these-rows"
    POPULATION = "population"
    RATIO = "likelihood-ratio"


@dataclass(frozen=True)
class Test:
    """Of the second model's measure minus the first's; over runs, of their means."""

    difference: float
    method: Method | Obstacle
    interval: Interval | None = None
    p: float | None = None


class Pair:
    def __init__(self, first: Breakdown, second: Breakdown, basis: Basis) -> None:
        self.first, self.second, self._basis = first, second, basis
        self._tests: dict[str, Test] = {}
        self._of_samples = Pair(first.sample, second.sample, basis) if first.sample and second.sample else None

    @property
    def is_flattered(self) -> bool:
        return any(side.evaluation.cut and side.evaluation.cut.is_flattering for side in (self.first, self.second))

    @cached_property
    def _partners(self) -> Array | slice | None:
        """The first model's row for each of the second's, if they have the same samples in the same runs."""
        sides = first, second = self.first.of_rows.predictions, self.second.of_rows.predictions
        if first is second:
            return slice(None)
        if len(first) != len(second) or first.samples is None or second.samples is None:
            return None
        partners: Array | slice = slice(None)
        if not all(map(np.array_equal, *map(_row_keys, sides))):
            orders = [np.lexsort(_row_keys(side)) for side in sides]
            partners = orders[0][np.argsort(orders[1])]
            if not all(np.array_equal(a[partners], b) for a, b in zip(*map(_row_keys, sides), strict=True)):
                return None
        return partners if is_right(first.truth[partners], second.truth).all() else None

    def changed_rows(self, change: str) -> Array:
        """A mask of the second model's rows that it "fixed", or else broke."""
        if self._partners is None or self.first.tokens:
            return np.zeros(len(self.second.predictions), bool)
        before, after = self.first.right[self._partners], self.second.right
        return np.asarray(after > before if change == "fixed" else before > after)

    @cached_property
    def changes(self) -> tuple[float, float] | None:
        """How many rows the second model fixes and breaks."""
        if self._partners is None or self.first.tokens:
            return None
        return self._of_samples.changes if self._of_samples else self._changes_among(True)

    def _changes_among(self, rows: Array | bool) -> tuple[float, float]:
        weights = self.second.predictions.weights
        fixed, broken = (
            float(np.count_nonzero(own & rows) if weights is None else weights[own & rows].sum())
            for own in map(self.changed_rows, ("fixed", "broken"))
        )
        return fixed, broken

    @cached_property
    def mcnemar_p(self) -> float | None:
        counts = self.first.evaluation.counts
        if counts.is_clustered or self.is_flattered:
            return None
        return (
            significance.mcnemar(*self.changes)
            if self.changes and counts.repeats == 1 and not counts.weighted
            else None
        )

    @cached_property
    def folds(self) -> float:
        """How many runs it takes to test each sample once."""
        predictions, runs = self.first.of_rows.predictions, self.first.predictions.runs
        if runs is None:
            return 1.0
        if not runs.is_traced or predictions.samples is None:
            return float(len(np.unique(runs.folds[runs.present])))
        return float(np.count_nonzero(predictions.times_scored) * len(runs.present) / len(predictions))

    @cached_property
    def _design(self) -> Method | Obstacle:
        first, second = self.first, self.second
        if not np.array_equal(first.run_codes, second.run_codes):
            return Obstacle.OTHER_RUNS
        is_by_fold = first.has_runs and self.folds >= _FEWEST_FOLDS
        if self._partners is None:
            if first.of_rows.predictions.samples is not None:
                return Obstacle.OTHER_SAMPLES
            if not (is_by_fold and np.array_equal(first.by_run.margins.true, second.by_run.margins.true)):
                return Obstacle.UNTRACED
        if is_by_fold:
            return Method.FOLDS
        if first.evaluation.counts.weighted:
            return Obstacle.POPULATION if first.sample else Obstacle.WEIGHTS
        if first.has_runs:
            return Method.SEEDS if first.predictions.runs and first.predictions.runs.is_traced else Obstacle.UNTRACED
        return Method.JACKKNIFE

    def test(self, key: str) -> Test:
        if key not in self._tests:
            self._tests[key] = self._test(key)
        return self._tests[key]

    def _test(self, key: str) -> Test:
        advance()
        if self._of_samples and key in UNMOVED_BY_PREVALENCE:
            return self._of_samples.test(key)
        before, after = (side.values(key, self._basis) for side in (self.first, self.second))
        difference, method, variances = float(mean(after) - mean(before)), self._design, []
        if isinstance(method, Obstacle) or np.isnan(difference):
            return Test(difference, method if isinstance(method, Obstacle) else Obstacle.NO_VALUE)
        if self.is_flattered and key not in OF_SCORES:
            return Test(difference, Obstacle.TUNED)
        if key in METRICS and not METRICS[key].is_share:
            return Test(difference, Obstacle.RATIO)
        if method == Method.JACKKNIFE and (exact := self._delong() if key == "roc_auc" else self._mcnemar(key)):
            return replace(exact, difference=difference)
        if method != Method.JACKKNIFE:
            folds = max(self.folds, 2) if method == Method.FOLDS else None
            variances.append(significance.variance_of_mean(after - before, folds))
        if method != Method.FOLDS:
            left_out = self.second.jackknifed(key, self._basis) - self.first.jackknifed(key, self._basis)
            variances.append(significance.jackknife_variance(left_out))
        spread = sum(variance for variance, _ in variances)
        if spread < 1e-24 and abs(difference) < 1e-12:
            return Test(0.0, method, None, 1.0)
        if np.isnan(spread) or spread < 1e-24:
            return Test(difference, Obstacle.TOO_LITTLE)
        half = significance.margin(variances)
        return Test(
            difference, method, (difference - half, difference + half), significance.p_value(difference, variances)
        )

    def _mcnemar(self, key: str) -> Test | None:
        """Recall is the accuracy among the positive samples, and specificity that among the others."""
        predictions, counts = self.second.predictions, self.second.evaluation.counts
        if not (self.changes and self.mcnemar_p is not None):
            return None
        changes, total = self.changes, counts.total
        if key in ("recall", "specificity"):
            code = (predictions.positive or 0) ^ (key == "specificity")
            has_gaps = any(own.evaluation.counts.margins.predicted.sum() < total for own in (self.first, self.second))
            if has_gaps and key == "specificity":  # a row with no prediction is wrong, but no false positive
                return None
            changes, total = self._changes_among(predictions.truth == code), float(counts.margins.true[code])
        elif key != "accuracy":
            return None
        return Test(0.0, Method.MCNEMAR, significance.paired_interval(*changes, total), significance.mcnemar(*changes))

    def _delong(self) -> Test | None:
        first, second, predictions = (
            self.first.evaluation.scoring,
            self.second.evaluation.scoring,
            self.second.predictions,
        )
        counts = self.second.evaluation.counts
        if not (first and second and first.scores.is_binary) or counts.repeats > 1 or counts.is_clustered:
            return None
        before, after = first.placements[self._partners], second.placements
        known = ~np.isnan(after)
        if (known == np.isnan(before)).any():
            return Test(0.0, Obstacle.OTHER_SAMPLES)
        weights = None if predictions.weights is None else predictions.weights[known]
        gap, variance, fewest = significance.delong((after - before)[known], predictions.truth[known] == 0, weights)
        if variance < 1e-24 and abs(gap) < 1e-12:
            return Test(0.0, Method.DELONG, None, 1.0)
        if variance < 1e-24 or fewest < FEWEST_FOR_AUC:
            return Test(gap, Obstacle.TOO_LITTLE)
        half = Z * variance**0.5
        return Test(gap, Method.DELONG, (gap - half, gap + half), significance.normal_p(gap, variance))


def _row_keys(predictions: Predictions) -> list[Array]:
    return [
        keys for keys in (predictions.samples, predictions.runs.codes if predictions.runs else None) if keys is not None
    ]


@dataclass(frozen=True, eq=False)
class Difference:
    pair: Pair
    measure: str
    adjusted_p: float | None
    adjusted_mcnemar_p: float | None

    @property
    def test(self) -> Test:
        return self.pair.test(self.measure)

    @property
    def is_clear(self) -> bool:
        return self.adjusted_p is not None and self.adjusted_p < significance.SIGNIFICANCE

    @property
    def is_better(self) -> bool:
        return (self.test.difference > 0) != (self.measure in LOWER_IS_BETTER)


class Comparison:
    """Of several models, or of one model's runs."""

    def __init__(self, models: Sequence[Breakdown], baseline: int, basis: Basis) -> None:
        self.models, self.baseline, self.basis = models, models[baseline], basis
        self.pairs = [Pair(self.baseline, model, basis) for model in models if model is not self.baseline]
        outcomes = self.baseline.evaluation.counts.outcomes
        true = np.flatnonzero(outcomes.tp + outcomes.fn > 0)
        self.codes = true if basis.codes is None else np.array([code for code in basis.codes if code in true], np.intp)

    @property
    def has_runs(self) -> bool:
        return any(model.has_runs for model in self.models)

    def per_class(self, metric: str, model: Breakdown) -> Array:
        values = METRICS[metric].compute(model.evaluation.counts.outcomes.of(self.codes))
        return filled(values, float(self.basis.zero_division))

    def pair_of(self, name: str) -> Pair | None:
        return next((pair for pair in self.pairs if pair.second.name == name), None)

    def differences(self, measure: str) -> list[Difference]:
        """Slow the first time."""
        adjusted = significance.holm([pair.test(measure).p for pair in self.pairs])
        of_mcnemar = significance.holm([pair.mcnemar_p for pair in self.pairs])
        return [Difference(pair, measure, *own) for pair, *own in zip(self.pairs, adjusted, of_mcnemar, strict=True)]
