"""The table of metrics that drives the grid, the exports, the explanations and the help.

Arrays have classes along the last axis, so the same formulas serve a report and its bootstrap draws.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import reduce
from itertools import groupby
from operator import add
from typing import Self

import numpy as np

from clfreport_gui.core.predictions import Array
from clfreport_gui.messages import mark
from clfreport_gui.request import ORDINAL

OUTCOMES = ("tp", "fp", "fn", "tn")


@dataclass(frozen=True, eq=False)
class Outcomes:
    tp: Array
    fp: Array
    fn: Array
    tn: Array

    @classmethod
    def from_sums(cls, tp: Array, true: Array, predicted: Array, total: Array | float) -> Self:
        fp, fn = predicted - tp, true - tp
        tn = total - tp - fp - fn
        # Fractional weights leave dust where there should be nothing.
        return cls(tp, fp, fn, np.where(tn < 1e-13 * total, 0.0, tn))

    def each(self, change: Callable[[Array], Array]) -> Self:
        return type(self)(change(self.tp), change(self.fp), change(self.fn), change(self.tn))

    def of(self, codes: Array | int) -> Self:
        return self.each(lambda amounts: amounts[..., codes])

    def pooled(self) -> Self:
        return self.each(lambda amounts: amounts.sum(axis=-1))

    def sum_of(self, *groups: tuple[str, ...]) -> Array:
        return np.array(reduce(add, [reduce(add, [getattr(self, name) for name in group]) for group in groups]), float)


def divide(top: Array | float, bottom: Array | float) -> Array:
    """NaN where `bottom` is zero."""
    result: Array = np.divide(top, np.where(np.equal(bottom, 0), np.nan, bottom))
    return result


@dataclass(frozen=True)
class Metric:
    """A per-class count, or a ratio of counts. Denominators are grouped as scikit-learn adds them."""

    key: str
    title: str
    description: str
    top: tuple[str, ...]
    bottom: tuple[tuple[str, ...], ...] = ()

    @property
    def is_ratio(self) -> bool:
        return bool(self.bottom)

    @property
    def is_share(self) -> bool:
        """Whether it runs from 0 to 1, and so has averages and can be a percentage."""
        return self.is_ratio

    @property
    def involves(self) -> frozenset[str]:
        return frozenset(self.top).union(*self.bottom)

    def compute(self, outcomes: Outcomes) -> Array:
        """NaN where it is undefined."""
        top = outcomes.sum_of(self.top)
        return divide(top, outcomes.sum_of(*self.bottom)) if self.bottom else top

    def filled(self, values: Array, zero_division: float) -> Array:
        return filled(values, zero_division) if self.is_share else values

    def micro(self, outcomes: Outcomes) -> Array:
        bottom = sum(outcomes.sum_of(group).sum(axis=-1) for group in self.bottom)
        return divide(outcomes.sum_of(self.top).sum(axis=-1), bottom)

    def formula(self, terms: Mapping[str, str]) -> str:
        """With this text for each outcome."""

        def summed(keys: list[str]) -> str:
            runs = ((key, len(list(run))) for key, run in groupby(sorted(keys, key=[*self.top, *terms].index)))
            return " + ".join(terms[key] if times == 1 else f"{times} × {terms[key]}" for key, times in runs)

        top, bottom = summed(list(self.top)), summed([key for group in self.bottom for key in group])
        return f"{top} / ({bottom})" if bottom else top


@dataclass(frozen=True)
class FBeta(Metric):
    beta: float = 1.0

    @classmethod
    def of(cls, key: str) -> Self:
        about = mark("F-beta: like F1, but recall counts beta times as much as precision. F2 suits costly misses.")
        return cls(key, key.upper(), about, ("tp",), (("tp", "fn", "fp"),), float(key[1:]))

    def compute(self, outcomes: Outcomes) -> Array:
        hits = (1 + self.beta**2) * outcomes.tp
        return divide(hits, hits + self.beta**2 * outcomes.fn + outcomes.fp)

    def micro(self, outcomes: Outcomes) -> Array:
        return self.compute(outcomes.pooled())

    def formula(self, terms: Mapping[str, str]) -> str:
        hits = f"{1 + self.beta**2:g} × {terms['tp']}"
        return f"{hits} / ({hits} + {self.beta**2:g} × {terms['fn']} + {terms['fp']})"


@dataclass(frozen=True)
class LikelihoodRatio(Metric):
    """How often a result comes for the class, over how often for the rest. `top` has that result's two outcomes."""

    @property
    def is_share(self) -> bool:
        return False

    def compute(self, outcomes: Outcomes) -> Array:
        return divide(*(divide(getattr(outcomes, own), outcomes.sum_of(side)) for own, side in self.sides))

    @property
    def sides(self) -> list[tuple[str, tuple[str, ...]]]:
        return list(zip(self.top, self.bottom, strict=True))

    def formula(self, terms: Mapping[str, str]) -> str:
        return " / ".join(f"({terms[own]} / ({terms[a]} + {terms[b]}))" for own, (a, b) in self.sides)


class _Metrics(dict[str, Metric]):
    """It also answers for F-beta at any beta, such as f3."""

    def __contains__(self, key: object) -> bool:
        return super().__contains__(key) or bool(re.fullmatch(r"f(?=.*[1-9])\d{1,3}(\.\d{1,3})?", str(key)))

    def __missing__(self, key: str) -> Metric:
        if key not in self:
            raise KeyError(key)
        return FBeta.of(key)


METRICS = _Metrics(
    (metric.key, metric)
    for metric in (
        Metric(
            "precision",
            mark("Precision"),
            mark(
                "Of the samples predicted as a class, the share that really are. "
                "Also called positive predictive value (PPV) or user's accuracy."
            ),
            ("tp",),
            (("tp", "fp"),),
        ),
        Metric(
            "recall",
            mark("Recall"),
            mark(
                "Of the samples that really are a class, the share that were found. "
                "Also called sensitivity, true positive rate or producer's accuracy."
            ),
            ("tp",),
            (("tp", "fn"),),
        ),
        Metric(
            "f1",
            mark("F1"),
            mark(
                "The harmonic mean of precision and recall, high only when both are. "
                "Also called F-measure or Dice coefficient."
            ),
            ("tp", "tp"),
            (("tp", "fn"), ("tp", "fp")),
        ),
        FBeta.of("f2"),
        FBeta.of("f0.5"),
        Metric(
            "specificity",
            mark("Specificity"),
            mark(
                "Of the samples that are not a class, the share that were not predicted as it. "
                "Also called true negative rate."
            ),
            ("tn",),
            (("tn", "fp"),),
        ),
        Metric(
            "npv",
            mark("NPV"),
            mark("Negative predictive value: of the samples not predicted as a class, the share that really are not."),
            ("tn",),
            (("tn", "fn"),),
        ),
        LikelihoodRatio(
            "lr_positive",
            mark("LR+"),
            mark("Positive likelihood ratio: by how much a positive result multiplies the odds of the class."),
            ("tp", "fp"),
            (("tp", "fn"), ("fp", "tn")),
        ),
        LikelihoodRatio(
            "lr_negative",
            mark("LR−"),
            mark("Negative likelihood ratio: by how much a negative result multiplies the odds of the class."),
            ("fn", "tn"),
            (("tp", "fn"), ("fp", "tn")),
        ),
        Metric("area", mark("Area"), mark("The class's true area, as estimated from the samples."), ("tp", "fn")),
        Metric("support", mark("Support"), mark("How many samples really are of the class."), ("tp", "fn")),
        Metric("tp", mark("TP"), mark("True positives: of the class, and predicted as it."), ("tp",)),
        Metric("fp", mark("FP"), mark("False positives: predicted as the class, but not of it."), ("fp",)),
        Metric("fn", mark("FN"), mark("False negatives: of the class, but not predicted as it."), ("fn",)),
        Metric("tn", mark("TN"), mark("True negatives: not of the class, nor predicted as it."), ("tn",)),
    )
)
STANDARD = ("precision", "recall", "f1", "support")


@dataclass(frozen=True, eq=False)
class Margins:
    """The diagonal and the sums of a whole confusion matrix."""

    tp: Array
    true: Array
    predicted: Array
    strays: Array | None = None  # of the rows with no prediction, those that gave each label that is left out

    @classmethod
    def of(cls, outcomes: Outcomes, strays: Array | None = None) -> Self:
        return cls(outcomes.tp, outcomes.tp + outcomes.fn, outcomes.tp + outcomes.fp, strays)

    @property
    def total(self) -> Array:
        return np.asarray(self.true.sum(axis=-1))

    @property
    def accuracy(self) -> Array:
        return divide(self.tp.sum(axis=-1), self.total)

    @property
    def chance(self) -> Array:
        """The accuracy expected if truth and prediction were unrelated."""
        return divide((self.true * self.predicted).sum(axis=-1), self.total**2)

    @property
    def spreads(self) -> tuple[Array, Array]:
        """One minus the sum of squared shares, for truth and prediction. "No prediction" is a share too."""
        given = self.predicted if self.strays is None else np.concatenate([self.predicted, self.strays], axis=-1)
        squares = (self.true**2).sum(axis=-1), (given**2).sum(axis=-1) + (self.total - given.sum(axis=-1)) ** 2
        true, predicted = (_complement(divide(square, self.total**2)) for square in squares)
        return true, predicted

    def balanced_accuracy(self) -> Array:
        return divide(np.nansum(divide(self.tp, self.true), axis=-1), (self.true > 0).sum(axis=-1))

    def mcc(self) -> Array:
        return divide(self.accuracy - self.chance, np.sqrt(np.multiply(*self.spreads)))

    def kappa(self) -> Array:
        return divide(self.accuracy - self.chance, _complement(self.chance))

    def majority(self) -> Array:
        return divide(self.true.max(axis=-1), self.total)


def _complement(share: Array) -> Array:
    return np.where(share > 1 - 1e-14, 0.0, 1 - share)


@dataclass(frozen=True)
class Summary:
    """A row below the classes: an average of each column, or one number for the whole matrix."""

    key: str
    title: str
    description: str
    formula: Callable[[Margins], Array] | None = None
    undefined: float = np.nan  # what scikit-learn gives for 0 / 0; zero_division is not about these


SUMMARIES = {
    summary.key: summary
    for summary in (
        Summary(
            "accuracy",
            mark("accuracy"),
            mark("The share of samples whose prediction is exactly right. Also called overall accuracy."),
        ),
        Summary(
            "micro",
            mark("micro avg"),
            mark("Adds up TP, FP and FN over the classes first, so every decision counts the same."),
        ),
        Summary("macro", mark("macro avg"), mark("The plain mean: every class counts the same.")),
        Summary(
            "weighted",
            mark("weighted avg"),
            mark("The mean weighted by support. Older scikit-learn printed it as “avg / total”."),
        ),
        Summary("samples", mark("samples avg"), mark("Scores each row's set of labels, then takes the mean.")),
        Summary(
            "balanced_accuracy",
            mark("balanced accuracy"),
            mark("The mean recall of the true classes, so a large class cannot hide a small one."),
            Margins.balanced_accuracy,
        ),
        Summary(
            "mcc",
            mark("MCC"),
            mark("Matthews correlation coefficient, or phi: 1 is perfect, 0 is no better than chance."),
            Margins.mcc,
            undefined=0.0,
        ),
        Summary(
            "kappa",
            mark("Cohen's kappa"),
            mark("Agreement beyond chance: 1 is perfect, 0 is no better than chance."),
            Margins.kappa,
        ),
        Summary(
            "majority",
            mark("largest-class accuracy"),
            mark("The accuracy of always guessing the largest class. Also called the no-information rate."),
            Margins.majority,
        ),
        Summary(
            "kappa_linear",
            mark("linear kappa"),
            mark("Cohen's kappa for ordered classes: a mistake counts by its distance."),
        ),
        Summary(
            "kappa_quadratic",
            mark("quadratic kappa"),
            mark("Cohen's kappa for ordered classes: a mistake counts by its distance squared. Also called QWK."),
        ),
        Summary("mae", mark("mean absolute error"), mark("How far a prediction is from the truth, on average.")),
        Summary("within_one", mark("within one"), mark("The share of predictions that are at most one step off.")),
    )
}
OPTIONAL = (
    *(key for key in METRICS if key not in (*STANDARD, "area")),
    *(key for key, summary in SUMMARIES.items() if summary.formula),
    *ORDINAL,
)
SPECIALISED = (*ORDINAL, "f2", "f0.5", "lr_positive", "lr_negative")  # "all" of the optional ones leaves these out


def mean(values: Array, weights: Array | None = None) -> Array:
    """The mean along the last axis without NaNs. Weights that are all zero are ignored, as in scikit-learn."""
    known = ~np.isnan(values)
    if weights is None:
        return divide(np.where(known, values, 0).sum(axis=-1), known.sum(axis=-1))
    if values.ndim == 1:  # dropped, not zeroed: numpy's pairwise sum then rounds as scikit-learn's does
        values, weights, known = values[known], weights[known], known[known]
    weighted = divide(np.where(known, values * weights, 0).sum(axis=-1), (weights * known).sum(axis=-1))
    return np.where(lacking, mean(values), weighted) if (lacking := np.isnan(weighted)).any() else weighted


def filled(values: Array, zero_division: float) -> Array:
    return np.where(np.isnan(values), zero_division, values)


def averages(metric: Metric, outcomes: Outcomes, zero_division: float) -> dict[str, Array]:
    values = filled(metric.compute(outcomes), zero_division)
    return {
        "micro": filled(metric.micro(outcomes), zero_division),
        "macro": mean(values),
        "weighted": mean(values, outcomes.tp + outcomes.fn),
    }
