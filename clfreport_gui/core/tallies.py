"""Counts for many parts of the rows at once, such as each run. They add and subtract."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from clfreport_gui.core.counts import Counts, tally
from clfreport_gui.core.metrics import Margins, Outcomes
from clfreport_gui.core.predictions import Array, Labels, Predictions, is_right, one_per_row


@dataclass(frozen=True, eq=False)
class Tallies:
    """The last axis holds each class's hits, true and predicted amounts, then right rows, all rows and strays."""

    sums: Array
    classes: int

    @classmethod
    def of(cls, counts: Counts) -> Self:
        margins = counts.margins
        parts = margins.tp, margins.true, margins.predicted, [counts.correct, counts.total], counts.strays
        return cls(np.concatenate([part for part in parts if part is not None])[None], len(margins.tp))

    @property
    def correct(self) -> Array:
        return self.sums[..., 3 * self.classes]

    @property
    def total(self) -> Array:
        return self.sums[..., 3 * self.classes + 1]

    @property
    def margins(self) -> Margins:
        size = self.classes
        strays = self.sums[..., 3 * size + 2 :]
        tp, true, predicted = (self.sums[..., start : start + size] for start in (0, size, 2 * size))
        return Margins(tp, true, predicted, strays if strays.shape[-1] else None)

    @property
    def outcomes(self) -> Outcomes:
        margins = self.margins
        return Outcomes.from_sums(margins.tp, margins.true, margins.predicted, self.total[..., None])


def count_parts(predictions: Predictions, predicted: Labels, strays: Array | None, parts: Array, size: int) -> Tallies:
    """`parts` has a code below `size` for each row."""
    classes, truth, weights = len(predictions.classes), predictions.truth, predictions.weights
    if predictions.multilabel:
        members = one_per_row(parts, size).T * (1.0 if weights is None else weights)
        sums = [(members @ rows).toarray() for rows in (truth * predicted, truth, predicted)]
        rows = np.column_stack([is_right(truth, predicted), np.ones(len(parts))])
        return Tallies(np.hstack([*sums, members @ rows]), classes)
    (part, true, guess), amount = tally([parts, truth, predicted], [size, classes, classes + 1], weights)

    def summed(owners: Array, codes: Array, amounts: Array | None, width: int) -> Array:
        return np.bincount(owners * np.int64(width) + codes, amounts, size * width).reshape(size, width)

    tp, support = summed(part, true, amount * (true == guess), classes), summed(part, true, amount, classes)
    sums = [tp, support, summed(part, guess, amount, classes + 1)[:, :classes]]
    for values in sums:
        values[:, classes - predictions.background :] = 0
    sums += [tp.sum(axis=1, keepdims=True), support.sum(axis=1, keepdims=True)]
    if strays is not None:
        sums.append(summed(parts, strays, weights, int(strays.max()) + 1)[:, 1:])
    return Tallies(np.hstack(sums), classes)
