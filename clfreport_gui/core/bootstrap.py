"""A seeded bootstrap that is drawn on counts, not on rows."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from clfreport_gui.core.metrics import Outcomes
from clfreport_gui.core.predictions import Array, one_per_row, sparse_rows
from clfreport_gui.progress import advance

DRAWS = 2000
_SEED = 0
_NUMBERS_AT_ONCE = 1 << 20
_MOST_CELLS = 4000
_BUNDLES = 200, 1000  # the fewest and the most

Interval = tuple[float, float]
Statistics = Callable[[Outcomes], dict[tuple[str, str], Array]]


class Resampler:
    """Resampling rows with replacement is one multinomial draw over the cells that the rows fall in.

    With very many cells the samples are dealt at random into bundles, and those are resampled instead.
    Bundles of independent samples are independent too, so the spread comes out the same.
    Where samples are scored again, a draw has only as many rows as there are samples.
    """

    def __init__(self, true: Array, predicted: Array, amount: Array, size: int, repeats: float = 1.0) -> None:
        import scipy.sparse

        self._random, self._repeats, self._size = np.random.default_rng(_SEED), repeats, size
        sides = true, predicted, np.where(predicted == true, true, -1)
        # For each cell: what one of its samples adds to the true, predicted and hit sums.
        self._sums = scipy.sparse.hstack([one_per_row(codes, size) for codes in sides], "csr", float)
        self._amount = amount.astype(np.int64)
        if len(amount) > _MOST_CELLS:
            bundles = int(np.clip(10 * _NUMBERS_AT_ONCE // self._sums.shape[1], *_BUNDLES))
            self._sums, self._amount = self._bundled(bundles), np.ones(bundles, np.int64)

    def _bundled(self, bundles: int) -> Array:
        sums = np.zeros((bundles, self._sums.shape[1]))
        work = np.cumsum(np.minimum(self._amount, bundles)) // _NUMBERS_AT_ONCE
        for cells in np.split(np.arange(len(work)), np.flatnonzero(np.diff(work)) + 1):
            advance()
            is_large = self._amount[cells] > bundles
            small, large = cells[~is_large], cells[is_large]
            samples = np.repeat(small, self._amount[small])
            dealt = one_per_row(self._random.integers(bundles, size=len(samples)), bundles).T @ self._sums[samples]
            spread = self._random.multinomial(self._amount[large], np.full(bundles, 1 / bundles))
            added = (dealt + sparse_rows(spread.T) @ self._sums[large]).tocoo()
            sums[added.row, added.col] += added.data
        return sums

    def _outcomes(self, amounts: Any) -> Outcomes:
        true, predicted, tp = np.split(np.ascontiguousarray(amounts @ self._sums), 3, axis=1)
        return Outcomes.from_sums(tp, true, predicted, true.sum(axis=1, keepdims=True))

    def _draws(self) -> Iterator[Outcomes]:
        step, total = max(8, _NUMBERS_AT_ONCE // max(len(self._amount), 8 * self._size)), self._amount.sum()
        drawn = max(round(total / self._repeats), 1)
        for done in range(0, DRAWS, step):
            advance(done / DRAWS)
            yield self._outcomes(self._random.multinomial(drawn, self._amount / total, min(step, DRAWS - done)))

    def intervals(self, statistics: Statistics, lowest: Callable[[str], float]) -> dict[tuple[str, str], Interval]:
        """`statistics` gets outcomes as draws x classes. `lowest` bounds a summary from below."""
        observed = statistics(self._outcomes(self._amount[None]))
        batches = [statistics(draws) for draws in self._draws()]
        found = {}
        for key, (estimate,) in observed.items():
            values = np.concatenate([batch[key] for batch in batches])
            values = values[~np.isnan(values)]
            # Draws that never vary show only that the sample is too small or too clean to resample.
            if len(values) and np.ptp(values) > 1e-12 and not np.isnan(estimate):
                # With small classes the estimate is biased, and the draws are biased again about the estimate.
                ends = np.percentile(values, [2.5, 97.5]) - 2 * (values.mean() - estimate)
                low, high = ends.clip(lowest(key[0]), 1)
                found[key] = float(min(low, estimate)), float(max(high, estimate))
        return found
