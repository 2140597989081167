"""One class's scores, sorted once. Curves come from running counts, and a threshold is a binary search."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from clfreport_gui.core.metrics import METRICS, Outcomes, divide
from clfreport_gui.core.predictions import Array
from clfreport_gui.progress import advance, chunks


@dataclass(frozen=True, eq=False)
class Sorted:
    """Scores in rising order. With weights, `tails[i]` is the weight from place i to the end."""

    scores: Array
    tails: Array | None

    @classmethod
    def of(cls, scores: Array, chosen: Array, weights: Array | None) -> Self:
        advance()
        own = scores.compress(chosen)
        if weights is None:
            own.sort()
            return cls(own, None)
        order = np.argsort(own)
        return cls(own[order], np.append(np.cumsum(weights[chosen][order][::-1])[::-1], 0.0))

    def from_place(self, places: Array) -> Array:
        return (len(self.scores) - places).astype(float) if self.tails is None else self.tails[places]

    def at_least(self, thresholds: Array) -> Array:
        return self.from_place(np.searchsorted(self.scores, thresholds))

    @property
    def total(self) -> float:
        return float(len(self.scores) if self.tails is None else self.tails[0])

    def negated(self) -> Self:
        return type(self)(-self.scores[::-1], None if self.tails is None else self.total - self.tails[::-1])


@dataclass(frozen=True, eq=False)
class Ranking:
    members: Sorted
    others: Sorted

    @classmethod
    def of(cls, scores: Array, is_member: Array, weights: Array | None) -> Self:
        return cls(Sorted.of(scores, is_member, weights), Sorted.of(scores, ~is_member, weights))

    def flipped(self) -> Self:
        """The other class's view of a binary problem."""
        return type(self)(self.others.negated(), self.members.negated())

    def at(self, thresholds: Array | float) -> Outcomes:
        """A score equal to the threshold is positive."""
        cuts = np.asarray(thresholds, self.members.scores.dtype)  # or numpy would convert every score
        tp, fp = self.members.at_least(cuts), self.others.at_least(cuts)
        return Outcomes(tp, fp, self.members.total - tp, self.others.total - fp)

    def _steps(self) -> tuple[Array, Array]:
        """The distinct scores of the members, where recall changes, and the TP at each."""
        scores = self.members.scores
        is_first = np.append(True, scores[1:] != scores[:-1])[: len(scores)]
        places = np.flatnonzero(is_first)
        return scores if len(places) == len(scores) else scores[places], self.members.from_place(places)

    @cached_property
    def areas(self) -> tuple[float, float]:
        """ROC AUC and average precision; NaN where a side has no samples."""
        members, others = self.members.total, self.others.total
        if not members or not others:
            return np.nan, 1.0 if members else np.nan
        cuts, tp = self._steps()
        gained = tp - np.append(tp[1:], 0.0)
        places = np.searchsorted(self.others.scores, cuts)
        fp = self.others.from_place(places)
        wins = members * others - gained @ fp
        tied = np.flatnonzero(self.others.scores.take(places, mode="clip") == cuts)
        above = self.others.from_place(np.searchsorted(self.others.scores, cuts[tied], side="right"))
        wins += gained[tied] @ (fp[tied] - above) / 2
        precision = tp / np.maximum(tp + fp, np.finfo(float).tiny)
        return float(wins / (members * others)), float(gained @ precision / members)

    def thresholds(self, most: int | None = None) -> Array:
        """The distinct scores, rising; thinned evenly along the curves to about `most`."""
        sides = [side.scores for side in (self.members, self.others)]
        if most is not None:
            sides = [
                scores if len(scores) <= most // 2 else scores[np.linspace(0, len(scores) - 1, most // 2).astype(int)]
                for scores in sides
            ]
        return np.unique(np.concatenate(sides))

    def tuned(self, goal: str, required: float = 0.0) -> float | None:
        """The threshold with the best F1, or the best that has the required precision or recall."""
        cuts, _ = self._steps()
        values = np.nan_to_num(METRICS[goal].compute(self.at(cuts)), nan=-1)
        enough = np.flatnonzero(values >= (values.max(initial=0) if goal == "f1" else required - 1e-12))
        if not len(enough):
            return None
        return self._shortest(cuts[enough[0] if goal == "precision" else enough[-1]])

    def _shortest(self, cut: Array) -> float:
        """The threshold with the fewest decimals that splits the samples as `cut` does."""
        below = [side.scores[: np.searchsorted(side.scores, cut)][-1:] for side in (self.members, self.others)]
        floor = np.concatenate(below).max(initial=-np.inf)
        for decimals in range(1, 13):
            short = round(float(np.floor(float(cut) * 10.0**decimals + 1e-6)) / 10.0**decimals, decimals)
            if floor < cut.dtype.type(short) <= cut:
                return short
        return float(cut)


CALIBRATION_BINS = 10


@dataclass(frozen=True, eq=False)
class Reliability:
    """For each bin of equal width that has samples: their weight, mean probability and share of hits."""

    amount: Array
    predicted: Array
    observed: Array

    @classmethod
    def of(cls, probabilities: Array, happened: Array, weights: Array | None) -> Self:
        edges = np.linspace(0, 1, CALIBRATION_BINS + 1)[1:-1]
        sums = np.zeros((3, CALIBRATION_BINS))
        for rows in chunks(len(probabilities), 1 << 16):
            part, weight = probabilities[rows], None if weights is None else weights[rows]
            bins = sum(((part > edge).view(np.int8) for edge in edges), np.zeros(len(part), np.int8))
            amounts = np.bincount(2 * bins + happened[rows], weight, 2 * CALIBRATION_BINS)
            sums[0] += amounts[::2] + amounts[1::2]
            sums[1] += np.bincount(bins, part if weight is None else part * weight, CALIBRATION_BINS)
            sums[2] += amounts[1::2]
        amount, stated, hits = sums[:, sums[0] > 0]
        return cls(amount, stated / amount, hits / amount)

    @property
    def error(self) -> float:
        """The expected calibration error."""
        return float(divide(self.amount @ np.abs(self.observed - self.predicted), self.amount.sum()))
