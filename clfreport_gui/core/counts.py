"""The one pass over the rows. Everything after it works on counts."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import prod

import numpy as np

from clfreport_gui.core.metrics import METRICS, Margins, Outcomes
from clfreport_gui.core.predictions import Array, Labels, Predictions, is_right
from clfreport_gui.progress import chunks

_MOST_DENSE_CELLS = 1 << 22


@dataclass(frozen=True, eq=False)
class Pairs:
    """The cells of a confusion matrix that have rows."""

    true: Array
    predicted: Array
    amount: Array


@dataclass(frozen=True, eq=False)
class LabelSets:
    """Multilabel rows. The samples average is the one number that per-class counts cannot give."""

    truth: Labels
    predicted: Labels
    weights: Array | None
    _latest: dict[bytes, tuple[Outcomes, Array]] = field(default_factory=dict)

    def per_sample(self, codes: Array) -> tuple[Outcomes, Array]:
        """The distinct outcomes of single rows among the classes `codes`, and the weight of each."""
        chosen = np.zeros(self.truth.shape[1], np.int32)
        chosen[codes] = 1
        key = chosen.tobytes()
        found = self._latest.get(key)
        if found is None:
            sums = [rows @ chosen for rows in (self.truth * self.predicted, self.truth, self.predicted)]
            (tp, true, predicted), amount = tally(sums, [int(s.max()) + 1 for s in sums], self.weights)
            found = Outcomes.from_sums(tp, true, predicted, len(codes)), amount
            self._latest.clear()
            self._latest[key] = found
        return found


@dataclass(frozen=True, eq=False)
class Counts:
    outcomes: Outcomes  # for each class
    present: Array  # whether each class belongs in this model's report
    total: float
    correct: float
    samples: int
    weighted: bool  # amounts are sums of weights, not numbers of samples
    pairs: Pairs | None = None
    sets: LabelSets | None = None
    repeats: float = 1.0  # how many rows are worth one independent sample
    strays: Array | None = None
    is_clustered: bool = False  # the rows come in sentences, so the counts alone give no interval
    background: int = 0  # as in `Predictions`. With any, `correct`, `total` and `samples` are of the tokens.

    sample: "Counts | None" = None  # where these stand for a population: the counts of the samples themselves
    by_area: bool = False  # the population is a map, and the amounts are areas

    @property
    def of_samples(self) -> "Counts":
        return self.sample or self

    def can_give(self, metric: str) -> bool:
        """Entities have no true negatives."""
        if metric == "area":
            return self.by_area
        return not (self.background and "tn" in METRICS[metric].involves)

    @property
    def margins(self) -> Margins:
        return Margins.of(self.outcomes, self.strays)


def tally(columns: Sequence[Array], sizes: Sequence[int], weights: Array | None) -> tuple[list[Array], Array]:
    """The combinations of codes that occur in `columns`, in order, and the rows or weight of each."""
    cells, length = prod(sizes), len(columns[0])

    def keys_of(rows: slice) -> Array:
        keys = columns[0][rows].astype(np.int64)
        for column, size in zip(columns[1:], sizes[1:], strict=True):
            keys *= size
            keys += column[rows]
        return keys

    if cells <= min(_MOST_DENSE_CELLS, 16 * length + 4096):
        seen, sums = np.zeros(cells, np.int64), np.zeros(cells if weights is not None else 0)
        for rows in chunks(length, 1 << 16):
            keys = keys_of(rows)
            np.add.at(seen, keys, 1)
            if weights is not None:
                np.add.at(sums, keys, weights[rows].astype(float, copy=False))
        found = np.flatnonzero(seen)
        amount = (seen if weights is None else sums)[found]
    else:
        parts = [
            _sum_by_key(keys_of(rows), None if weights is None else weights[rows]) for rows in chunks(length, 1 << 22)
        ]
        found, amount = parts[0] if len(parts) == 1 else _sum_by_key(*map(np.hstack, zip(*parts, strict=True)))
    return list(np.unravel_index(found, sizes)), amount.astype(float)


def _sum_by_key(keys: Array, weights: Array | None) -> tuple[Array, Array]:
    if weights is None:
        return np.unique(keys, return_counts=True)
    distinct, inverse = np.unique(keys, return_inverse=True)
    return distinct, np.bincount(inverse, weights)


def count(predictions: Predictions, predicted: Labels, strays: Array | None = None) -> Counts:
    if predictions.multilabel:
        return _count_sets(predictions, predicted)
    size, truth, weights = len(predictions.classes), predictions.truth, predictions.weights
    (true_codes, predicted_codes), amount = tally([truth, predicted], [size, size + 1], weights)
    pairs = Pairs(true_codes, predicted_codes, amount)
    # Weights are added in row order, as scikit-learn adds them, so that ties round the same way.
    addends = None if weights is None or predictions.counted else Pairs(truth, predicted, weights)
    counts = counts_from_pairs(predictions, pairs, addends)
    return counts if strays is None else replace(counts, strays=np.bincount(strays, weights)[1:])


def counts_from_pairs(predictions: Predictions, pairs: Pairs, addends: Pairs | None = None) -> Counts:
    size, addends = len(predictions.classes), addends or pairs
    hits = addends.true == addends.predicted
    tp = np.bincount(addends.true[hits], addends.amount[hits], size).astype(float)
    true = np.bincount(addends.true, addends.amount, size)
    predicted = np.bincount(addends.predicted, addends.amount, size + 1)[:size]
    present = np.zeros(size + 1, bool)
    present[pairs.true] = present[pairs.predicted] = True
    return _counts(predictions, (tp, true, predicted), present[:size], true.sum(), tp.sum(), pairs, None)


def _count_sets(predictions: Predictions, predicted: Labels) -> Counts:
    truth = predictions.truth
    weights = np.ones(len(predictions)) if predictions.weights is None else predictions.weights
    sums = weights @ (truth * predicted), weights @ truth, weights @ predicted
    correct = weights[is_right(truth, predicted)].sum()
    sets = LabelSets(truth, predicted, predictions.weights)
    return _counts(predictions, sums, np.ones(truth.shape[1], bool), weights.sum(), correct, None, sets)


def _counts(
    predictions: Predictions,
    sums: tuple[Array, Array, Array],
    present: Array,
    total: float,
    correct: float,
    pairs: Pairs | None,
    sets: LabelSets | None,
) -> Counts:
    samples = round(total) if predictions.counted else len(predictions)
    weighted = predictions.weights is not None and not predictions.counted
    for values in (*sums, present) if predictions.background else ():
        values[-predictions.background :] = 0
    outcomes = Outcomes.from_sums(*sums, total)
    counts = Counts(
        outcomes, present, float(total), float(correct), samples, weighted, pairs, sets, predictions.repeats
    )
    is_clustered = predictions.sentences is not None or predictions.background > 0
    return replace(counts, is_clustered=is_clustered, background=predictions.background)
