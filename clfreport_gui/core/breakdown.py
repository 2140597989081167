"""One model's measures run by run, and with some of its samples left out."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from math import prod

import numpy as np

from clfreport_gui.core.evaluation import Evaluation
from clfreport_gui.core.measures import OF_SCORES, Basis, measured
from clfreport_gui.core.metrics import mean
from clfreport_gui.core.ordinal import distance_sums, ordinal_value, places_of
from clfreport_gui.core.predictions import Array, Predictions, is_right, positions, rows_by_code
from clfreport_gui.core.scoring import Scoring
from clfreport_gui.core.tallies import Tallies, count_parts
from clfreport_gui.progress import advance
from clfreport_gui.request import ORDINAL

_FEWEST_BUNDLES, _MOST_BUNDLES = 20, 100
_NUMBERS_KEPT = 100_000  # bundles x runs x classes
_MOST_DEALT_ROWS = 20_000
_STRETCH = 25  # tokens that stand for a sentence, where a file marks none
_PERIOD = 100_003  # of the shuffle; a prime, so that no cycle in the rows keeps step with it


class Breakdown:
    """The rows are counted once for the runs and once for the bundles, whatever is asked afterwards."""

    def __init__(self, evaluation: Evaluation) -> None:
        self.evaluation, self.predictions, self.name = evaluation, evaluation.predictions, evaluation.model.name
        self.tokens = Breakdown(evaluation.entities.tokens) if evaluation.entities else None
        self.sample = Breakdown(evaluation.sample) if evaluation.sample else None
        self._distances: dict[tuple[str, Basis], Array] = {}
        self._known: dict[tuple[str, str, Basis], Array] = {}
        self._of_scores: dict[tuple[str, Basis], list[dict[str, float]]] = {}

    @cached_property
    def run_codes(self) -> Array:
        runs = self.of_rows.predictions.runs
        return runs.present if runs else np.zeros(1, np.intp)

    @property
    def of_rows(self) -> "Breakdown":
        """That of the file's own rows, which for entities are the tokens."""
        return self.tokens or self

    @property
    def run_names(self) -> list[str]:
        runs = self.predictions.runs
        return [runs.names[code] for code in self.run_codes] if runs else [""]

    @property
    def has_runs(self) -> bool:
        return len(self.run_codes) > 1

    @cached_property
    def by_run(self) -> Tallies:
        if not (self.has_runs and (runs := self.predictions.runs)):
            return Tallies.of(self.evaluation.counts)
        evaluation = self.evaluation
        found = count_parts(self.predictions, evaluation.predicted, evaluation.strays, runs.codes, len(runs.names))
        return replace(found, sums=found.sums[self.run_codes])

    @cached_property
    def right(self) -> Array:
        return is_right(self.predictions.truth, self.evaluation.predicted)

    def values(self, key: str, basis: Basis) -> Array:
        """For each run."""
        if self.tokens and key == "accuracy":
            return self.tokens.values(key, basis)
        if ("runs", key, basis) not in self._known:
            if key in OF_SCORES:
                found = np.array([own.get(key, np.nan) for own in self._score_measures("runs", basis)])
            elif key in ORDINAL:
                found = self._ordinal(key, "runs", basis)
            else:
                found = measured(key, self.by_run, basis, self.predictions)
            self._known["runs", key, basis] = found
        return self._known["runs", key, basis]

    def jackknifed(self, key: str, basis: Basis) -> Array:
        """The mean over the runs, with each bundle of samples left out in turn.

        Models that have the same samples have the same bundles.
        """
        if self.tokens and key == "accuracy":
            return self.tokens.jackknifed(key, basis)
        if ("bundles", key, basis) not in self._known:
            if key in OF_SCORES:
                flat = [own.get(key, np.nan) for own in self._score_measures("bundles", basis)]
                found = np.reshape(flat, (-1, len(self.run_codes)))
            elif key in ORDINAL:
                found = self._ordinal(key, "bundles", basis)
            else:
                found = measured(key, self.without_each_bundle, basis, self.predictions)
            self._known["bundles", key, basis] = mean(found)
        return self._known["bundles", key, basis]

    def run_scorings(self) -> Iterator[Scoring | None]:
        if not self.has_runs:
            return iter([self.evaluation.scoring])
        return (_scoring(self._alone.take(rows)) for rows in self._run_rows)

    @property
    def _alone(self) -> Predictions:
        return replace(self.predictions, models=(self.evaluation.model,))

    @cached_property
    def _run_rows(self) -> list[Array | slice]:
        runs = self.predictions.runs
        return list(rows_by_code(runs.codes, len(runs.names)).values()) if runs else [slice(0, len(self.predictions))]

    def _score_measures(self, parts: str, basis: Basis) -> list[dict[str, float]]:
        if (parts, basis) not in self._of_scores:
            codes = np.flatnonzero(self.evaluation.counts.present) if basis.codes is None else np.array(basis.codes)
            scorings = self.run_scorings() if parts == "runs" else self._bundle_scorings()
            self._of_scores[parts, basis] = [dict(own.measures(codes).overall) if own else {} for own in scorings]
        return self._of_scores[parts, basis]

    def _bundle_scorings(self) -> Iterator[Scoring | None]:
        whole, bundles, size = _bundled(self._alone, _FEWEST_BUNDLES)
        runs = rows_by_code(whole.runs.codes, len(whole.runs.names)).values() if whole.runs else [slice(0, len(whole))]
        parts = [(whole.take(rows), bundles[rows]) for rows in runs]
        for bundle in range(size):
            advance(bundle / size)
            yield from (_scoring(part.take(positions(own != bundle))) for part, own in parts)

    def _by_bundle_and_run(self) -> tuple[Predictions, Array, tuple[int, int]]:
        """The rows with their decided labels, a code for the bundle and run of each, and how many there are."""
        evaluation, runs = self.evaluation, self.predictions.runs
        width = len(runs.names) if runs else 1
        wanted = int(np.clip(_NUMBERS_KEPT // (width * len(self.predictions.classes)), _FEWEST_BUNDLES, _MOST_BUNDLES))
        decided = replace(evaluation.model, predicted=evaluation.predicted, scores=None, strays=evaluation.strays)
        whole = replace(self.predictions, models=(decided,))
        if entities := evaluation.entities:  # all models have the same tokens, and each its own entities
            tokens = entities.tokens.predictions
            sentences = np.arange(len(tokens)) // _STRETCH if tokens.sentences is None else tokens.sentences
            _, bundles, size = _bundled(replace(tokens, sentences=sentences), wanted)
            bundles = bundles[entities.anchors]
        else:
            whole, bundles, size = _bundled(whole, wanted)
        return whole, bundles * width + whole.runs.codes if whole.runs else bundles, (size, width)

    def _left_out(self, sums: Array, shape: tuple[int, int]) -> Array:
        own = sums.reshape(*shape, -1)[:, self.run_codes]
        return np.asarray(own.sum(axis=0) - own)

    @cached_property
    def without_each_bundle(self) -> Tallies:
        whole, parts, shape = self._by_bundle_and_run()
        found = count_parts(whole, whole.models[0].predicted, whole.models[0].strays, parts, prod(shape))
        return replace(found, sums=self._left_out(found.sums, shape))

    def _ordinal(self, key: str, parts: str, basis: Basis) -> Array:
        places = places_of(self.predictions.classes, basis.codes or ())
        if (parts, basis) not in self._distances:
            whole, codes, shape = self._by_bundle_and_run()
            sums = distance_sums([codes, whole.truth, whole.models[0].predicted], whole.weights, prod(shape), places)
            self._distances["bundles", basis] = self._left_out(sums, shape)
            self._distances["runs", basis] = sums.reshape(*shape, -1).sum(axis=0)[self.run_codes]
        return ordinal_value(key, self._distances[parts, basis], places)


def _scoring(predictions: Predictions) -> Scoring | None:
    return Scoring(predictions, predictions.models[0]) if predictions.models[0].scores else None


def _bundled(predictions: Predictions, most: int) -> tuple[Predictions, Array, int]:
    """Deals the samples into bundles at random: the rows, the bundle of each, and how many there are."""
    random, rows = np.random.default_rng(0), len(predictions)
    if predictions.counted and predictions.weights is not None and rows <= _MOST_DEALT_ROWS:
        dealt = random.multinomial(predictions.weights.astype(np.int64), np.full(most, 1 / most))
        source, bundles = np.nonzero(dealt)
        return replace(predictions.take(source), weights=dealt[source, bundles].astype(float)), bundles, most
    units = predictions.samples if predictions.sentences is None else predictions.sentences
    is_used = np.ones(rows, bool) if units is None else np.bincount(units) > 0
    count = int(np.count_nonzero(is_used))
    size = min(most, count)
    of_sample = np.zeros(len(is_used), np.int32)
    of_sample[is_used] = np.resize(random.permutation(min(count, _PERIOD)) % size, count)
    return predictions, of_sample if units is None else of_sample[units], size
