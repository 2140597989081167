"""One class's scores, sorted once. Curves come from running counts, and a threshold is a binary search."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, Self

import numpy as np

from clfreport_gui.core.metrics import METRICS, Outcomes, divide
from clfreport_gui.core.predictions import Array
from clfreport_gui.goals import Goal
from clfreport_gui.progress import advance, chunks

_RUN = 1 << 14
_ENDS: tuple[Literal["left"], Literal["right"]] = ("left", "right")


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


class Areas(NamedTuple):
    """NaN where a side has no samples."""

    roc_auc: float
    average_precision: float
    variance: float  # the members' part of DeLong's variance of the AUC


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

    def _steps(self) -> Iterator[Array]:
        """Where each distinct score of the members starts, and where the last ends. In runs that fit the cache."""
        scores, start = self.members.scores, 0
        while start < len(scores):
            stop = int(scores.searchsorted(scores[min(start + _RUN, len(scores)) - 1], side="right"))
            changes = np.flatnonzero(scores[start + 1 : stop] != scores[start : stop - 1])
            yield np.concatenate([[start], changes + (start + 1), [stop]])
            start = stop

    @cached_property
    def areas(self) -> Areas:
        members, others = self.members.total, self.others.total
        if not members or not others:
            return Areas(np.nan, 1.0 if members else np.nan, np.nan)
        losses = squares = precisions = 0.0
        for starts in self._steps():
            cuts, tails = self.members.scores[starts[:-1]], self.members.from_place(starts)
            tp, gained = tails[:-1], tails[:-1] - tails[1:]
            low, high = self.others.scores.searchsorted(cuts[[0, -1]]).tolist()
            places = low + self.others.scores[low:high].searchsorted(cuts)
            fp = self.others.from_place(places)
            tied = np.flatnonzero(self.others.scores.take(places, mode="clip") == cuts)
            above = self.others.from_place(self.others.scores.searchsorted(cuts[tied], side="right"))
            precisions += gained @ (tp / np.maximum(tp + fp, np.finfo(float).tiny))
            fp[tied] -= (fp[tied] - above) / 2
            losses += gained @ fp
            squares += (gained * fp) @ fp
        variance = divide(max(squares - losses**2 / members, 0) / others**2, members * (members - 1))
        return Areas(float(1 - losses / (members * others)), float(precisions / members), float(variance))

    def placements(self, scores: Array, is_member: Array) -> Array:
        """For each sample, the share of the other side that it is ranked rightly against. A tie is half right."""
        found = np.empty(len(scores))
        for own, side in ((is_member, self.others), (~is_member, self.members)):
            rows = np.flatnonzero(own)
            advance()
            rows = rows[np.argsort(scores[rows])]  # searches in order stay in the cache
            ends = (side.from_place(side.scores.searchsorted(scores[rows], end)) for end in _ENDS)
            above = sum(ends) / (2 * side.total)
            found[rows] = 1 - above if own is is_member else above
        return found

    def thresholds(self, most: int | None = None) -> Array:
        """The distinct scores, rising; thinned evenly along the curves to about `most`."""
        sides = [side.scores for side in (self.members, self.others)]
        if most is not None:
            sides = [
                scores if len(scores) <= most // 2 else scores[np.linspace(0, len(scores) - 1, most // 2).astype(int)]
                for scores in sides
            ]
        return np.unique(np.concatenate(sides))

    def tuned(self, goal: Goal) -> float | None:
        """The lowest score that is positive, or None if the goal is out of reach. Of equals, the highest."""
        starts = np.concatenate([np.zeros(0, int), *(run[:-1] for run in self._steps())])
        cuts = self.members.scores[starts]
        if goal.kind == "cost":  # it may be cheapest to call nothing positive
            top = np.concatenate([cuts[-1:], self.others.scores[-1:]]).max()
            cuts = np.append(cuts, np.array(top + max(abs(top), 1) / 1000, cuts.dtype))
        found = self.at(cuts)
        if goal.kind == "cost":
            merits = -(goal.numbers[0] * found.fp + goal.numbers[1] * found.fn) / sum(goal.numbers)
        elif goal.kind == "youden":
            merits = METRICS["recall"].compute(found) + METRICS["specificity"].compute(found)
        else:
            merits = METRICS[goal.kind].compute(found)
        merits = np.nan_to_num(merits, nan=-np.inf)
        least = goal.numbers[0] if len(goal.numbers) == 1 else merits.max(initial=-1e300)
        enough = np.flatnonzero(merits >= least - 1e-12 * max(abs(least), 1))
        return float(str(cuts[enough[0] if goal.kind == "precision" else enough[-1]])) if len(enough) else None

    def shortest(self, threshold: float) -> float:
        """The threshold with the fewest decimals that splits these samples as this one does."""
        cut = np.array(threshold, self.members.scores.dtype)
        below = [side.scores[: np.searchsorted(side.scores, cut)][-1:] for side in (self.members, self.others)]
        floor = np.concatenate(below).max(initial=-np.inf)
        for decimals in range(1, 13):
            short = round(float(np.floor(float(cut) * 10.0**decimals + 1e-6)) / 10.0**decimals, decimals)
            if floor < cut.dtype.type(short) <= cut:
                return short
        return threshold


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
