"""What one model's scores say: predictions at a threshold, and the measures that need no threshold."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clfreport_gui.core.counts import Counts, Pairs, count, counts_from_pairs
from clfreport_gui.core.metrics import mean
from clfreport_gui.core.predictions import Array, Labels, Model, Predictions, has_class, one_per_row, sparse_rows
from clfreport_gui.core.ranking import Areas, Ranking, Reliability
from clfreport_gui.messages import mark
from clfreport_gui.progress import advance, chunks, side_by_side

MEASURES = {
    "roc_auc": mark("ROC AUC"),
    "average_precision": mark("Average precision"),
    "weighted_roc_auc": mark("Weighted ROC AUC"),
    "weighted_average_precision": mark("Weighted average precision"),
    "top_2_accuracy": mark("Top-2 accuracy"),
    "top_3_accuracy": mark("Top-3 accuracy"),
    "top_5_accuracy": mark("Top-5 accuracy"),
    "log_loss": mark("Log loss"),
    "brier_score": mark("Brier score"),
    "calibration_error": mark("Calibration error (10 equal bins)"),
}
AREAS = ("roc_auc", "average_precision")
_CELLS_AT_ONCE = 1 << 20
_MOST_STEPS = 1000
Threshold = float | tuple[float, ...]  # on the file's scale; multilabel data can have one for each column


@dataclass(frozen=True, eq=False)
class Measures:
    areas: Mapping[str, Array]  # by class code; NaN where undefined
    overall: Mapping[str, float]


class Scoring:
    def __init__(self, predictions: Predictions, model: Model) -> None:
        assert model.scores
        self._predictions, self._model, self.scores = predictions, model, model.scores
        self._values, self._codes = model.scores.values, np.array(model.scores.classes, np.intp)
        self._truth = self._of_scored(predictions.truth)
        self._weights = None if predictions.weights is None else self._of_scored(predictions.weights)
        self.name, self.classes = model.name, predictions.classes
        self._latest: tuple[int, Ranking] | None = None

    @cached_property
    def steps(self) -> Array:
        """Scores from all over their range, rising, on the file's scale."""
        ends = self._values.min(), self._values.max()
        some = self._values[:: max(len(self._values) // _MOST_STEPS, 1)].ravel()
        some = np.unique(np.append(some[:: max(len(some) // _MOST_STEPS, 1)], ends))
        return np.sort(self.scores.turned(some[np.isfinite(some)] if np.isfinite(some).any() else np.zeros(1)))

    def _of_scored(self, rows: Labels) -> Labels:
        return rows if self.scores.scored is None else rows[self.scores.scored]

    def _for_all_rows(self, values: Array, absent: float) -> Array:
        if self.scores.scored is None:
            return values
        spread = np.full(len(self._predictions), absent, values.dtype)
        spread[self.scores.scored] = values
        return spread

    @property
    def takes_threshold(self) -> bool:
        return self.scores.is_binary or self._predictions.multilabel

    @property
    def is_probability(self) -> bool:
        return self.scores.kind in ("probability", "confidence", "logit")

    @property
    def ranked_classes(self) -> tuple[int, ...]:
        """The classes that have curves."""
        return self.scores.classes[1:] if self.scores.is_binary else self.scores.classes

    def decide(self, threshold: Threshold | None) -> Labels:
        """The predicted labels: by `threshold`, or else the class with the highest score."""
        size, code_type = len(self._predictions.classes), self._predictions.truth.dtype
        if threshold is None:
            # Argmax along rows copies an array that is stored by columns, so it gets a piece at a time.
            best = [self._values[rows].argmax(axis=1) for rows in self._row_chunks()]
            return self._for_all_rows(self._codes.astype(code_type)[np.concatenate(best)], size)
        chosen = self._values >= self.scores.turned(np.asarray(threshold, self._values.dtype))
        if not self._predictions.multilabel:
            return self._for_all_rows((chosen if self._codes[1] else ~chosen).astype(code_type), size)
        members = sparse_rows(chosen).astype(np.int32) @ one_per_row(self._codes, size)
        if self.scores.scored is not None:
            members = one_per_row(self._places, len(chosen)) @ members
        return members

    def counts_at(self, threshold: Threshold | None) -> Counts:
        if threshold is None or not self.scores.is_binary:
            return count(self._predictions, self.decide(threshold))
        negative, positive = self.scores.classes
        found = self.ranking(positive).at(self.scores.turned(np.asarray(threshold)))
        true = np.array([positive, negative, positive, negative, 0, 1])
        predicted = np.array([positive, positive, negative, negative, 2, 2])
        amount = np.array([found.tp, found.fp, found.fn, found.tn, *self._unscored])
        filled = amount > 0
        return counts_from_pairs(self._predictions, Pairs(true[filled], predicted[filled], amount[filled]))

    @cached_property
    def _unscored(self) -> Array:
        if self.scores.scored is None:
            return np.zeros(2)
        weights, lacking = self._predictions.weights, ~self.scores.scored
        return np.bincount(self._predictions.truth[lacking], None if weights is None else weights[lacking], 2)

    def _row_chunks(self, length: int | None = None) -> Iterator[slice]:
        step = max(1, _CELLS_AT_ONCE // 16 // self._values[0].size)
        return chunks(len(self._values) if length is None else length, step)

    @cached_property
    def _normalisers(self) -> Array:
        """For softmax: the log of each row's sum of exponentials."""
        sums = []
        for rows in self._row_chunks():
            part = self._values[rows]
            top = part.max(axis=1, keepdims=True)
            sums.append(np.log(np.exp(part - top).sum(axis=1, keepdims=True)) + top)
        return np.concatenate(sums)

    @property
    def _is_softmax(self) -> bool:
        return self.scores.kind == "logit" and not self.takes_threshold and self._values.ndim == 2

    def _comparable(self, rows: slice | Array, columns: slice = slice(None)) -> Array:
        """Scores that can be ranked down a column. Logits of rival classes can't, until normalised."""
        part = self._values[rows] if self._values.ndim == 1 else self._values[rows, columns]
        return np.exp(part - self._normalisers[rows]) if self._is_softmax else part

    def _probabilities(self, comparable: Array) -> Array:
        if self.scores.kind == "logit" and not self._is_softmax:
            return np.asarray(np.exp(-np.logaddexp(0, -comparable)))
        return comparable

    def _column(self, code: int) -> Array:
        place = self.scores.classes.index(code)
        return self._comparable(slice(None), slice(place, place + 1)).ravel()

    def ranking(self, code: int) -> Ranking:
        latest = self._latest
        if latest is None or latest[0] != code:
            latest = self._latest = code, Ranking.of(self._column(code), has_class(self._truth, code), self._weights)
        return latest[1]

    def overall_ranking(self) -> Ranking:
        """Of the positive class or, in multilabel data, of every label's scores together."""
        if self.scores.is_binary:
            return self.ranking(self.scores.classes[1])
        members = self._truth[:, self._codes].astype(bool).toarray().ravel()
        weights = None if self._weights is None else np.repeat(self._weights, len(self._codes))
        return Ranking.of(self._values.ravel(), members, weights)

    def reliability(self, code: int | None) -> Reliability | None:
        """Of one class's probability or, for None, of the confidence in the predicted class."""
        if not self.is_probability or (not self.scores.classes and self.scores.kind != "confidence"):
            return None
        if code is not None:
            return Reliability.of(self._probabilities(self._column(code)), has_class(self._truth, code), self._weights)
        predicted = self.decide(None) if self.scores.classes else self._model.predicted
        rows = self._of_scored(np.arange(len(self._predictions)))
        return Reliability.of(self.confidence(predicted, rows), predicted[rows] == self._truth, self._weights)

    def confidence(self, predicted: Labels, rows: Array) -> Array:
        """How strongly the scores back the prediction in each of `rows`; a probability where they allow it."""
        own = rows if self.scores.scored is None else self._places[rows]
        column_of = np.full(len(self._predictions.classes) + 1, -1)
        column_of[self._codes] = np.arange(len(self._codes))
        found = np.empty(len(rows))
        for piece in self._row_chunks(len(rows)):
            part, chosen = self._probabilities(self._comparable(own[piece])), predicted[rows[piece]]
            against = 1 - part if self.is_probability else -part
            if self._predictions.multilabel:
                wrong = (chosen != self._predictions.truth[rows[piece]]).toarray()[:, self._codes]
                backing = np.where(chosen.toarray()[:, self._codes], part, against)
                # The most confident mistake in the row or, with none, the least confident decision.
                part = np.where(wrong.any(axis=1), np.where(wrong, backing, -np.inf).max(axis=1), backing.min(axis=1))
            elif self.scores.is_binary:
                part = np.where(chosen == self._codes[1], part, against)
            elif part.ndim == 2:
                part = np.where(column_of[chosen] >= 0, part[np.arange(len(part)), column_of[chosen]], np.nan)
            found[piece] = np.where(own[piece] >= 0, part, np.nan)
        return found

    def of_row(self, row: int) -> dict[int, float]:
        """Each class's score; a probability where the scores allow it. A measurement is no class's."""
        place = row if self.scores.scored is None else int(self._places[row])
        if place < 0 or not self.scores.classes or self.scores.is_measurement:
            return {}
        values = self._probabilities(self._comparable(slice(place, place + 1))).ravel().tolist()
        values = [1 - values[0] if self.is_probability else -values[0], values[0]] if self.scores.is_binary else values
        return dict(zip(self.scores.classes, values, strict=True))

    @cached_property
    def _places(self) -> Array:
        """Each row's place among the scores, or -1."""
        return self._for_all_rows(np.arange(len(self._values)), -1)

    def measures(self, codes: Array) -> Measures:
        """Averages are over those of the classes `codes` that have a value."""
        overall: dict[str, float] = {}
        areas = dict(zip(AREAS, self._areas, strict=True)) if self.scores.classes else {}
        codes = codes[codes < len(self._predictions.classes)]
        for key, values in areas.items():
            if self.scores.is_binary:
                overall[key] = float(values[self._codes[1]])
            else:
                overall[key] = float(mean(values[codes]))
                overall[f"weighted_{key}"] = float(mean(values[codes], self._support[codes]))
        overall |= self._row_measures
        return Measures(areas, {key: overall[key] for key in MEASURES if key in overall})

    @cached_property
    def _support(self) -> Array:
        weights = np.ones(len(self._values)) if self._weights is None else self._weights
        size = len(self._predictions.classes)
        return weights @ self._truth if self._predictions.multilabel else np.bincount(self._truth, weights, size)

    @cached_property
    def _binary_areas(self) -> list[Areas]:
        """Of the negative class, then the positive."""
        ranking = self.ranking(self.scores.classes[1])
        return list(side_by_side(lambda flip: (ranking.flipped() if flip else ranking).areas, (True, False)))

    def delong(self) -> tuple[float, float, float]:
        """The AUC of two classes, its variance, and the size of the smaller class."""
        ranking, (negative, positive) = self.ranking(self.scores.classes[1]), self._binary_areas
        return positive.roc_auc, positive.variance + negative.variance, min(ranking.members.total, ranking.others.total)

    @cached_property
    def placements(self) -> Array:
        """Each row's share in the AUC of two classes; NaN where it has no score."""
        positive = self.scores.classes[1]
        return self._for_all_rows(self.ranking(positive).placements(self._values, self._truth == positive), np.nan)

    @cached_property
    def _areas(self) -> Array:
        areas = np.full((len(self._predictions.classes), 2), np.nan)
        if self.scores.is_binary:
            areas[self._codes] = [own[:2] for own in self._binary_areas]
            return areas.T
        truth = self._truth.tocsc() if self._predictions.multilabel else self._truth
        for columns in chunks(len(self._codes), max(8, _CELLS_AT_ONCE // len(self._values))):
            advance(columns.start / len(self._codes))
            for code, scores in zip(self._codes[columns], self._comparable(slice(None), columns).T.copy(), strict=True):
                members = truth[:, [code]].toarray().ravel() > 0 if truth.ndim == 2 else truth == code
                areas[code] = Ranking.of(scores, members, self._weights).areas[:2]
        return areas.T

    @cached_property
    def _row_measures(self) -> dict[str, float]:
        found: dict[str, float] = {}
        if self._predictions.multilabel:
            return found
        if self.scores.classes:
            sums: dict[str, float] = {}
            for rows in self._row_chunks():
                for key, values in self._losses(rows).items():
                    total = values.sum(dtype=float) if self._weights is None else values @ self._weights[rows]
                    sums[key] = sums.get(key, 0.0) + float(total)
            weight = len(self._values) if self._weights is None else self._weights.sum()
            found = {key: total / weight if weight else np.nan for key, total in sums.items()}
        if reliability := self.reliability(self.scores.classes[1] if self.scores.is_binary else None):
            found["calibration_error"] = reliability.error
        return found

    def _losses(self, rows: slice) -> dict[str, Array]:
        """For each row, the terms of the measures that are means over rows."""
        part, truth, losses = self._probabilities(self._comparable(rows)), self._truth[rows], {}
        if self.scores.is_binary:
            own = np.abs(part - (truth != self._codes[1]))
            squares = (1 - own) ** 2
        else:
            is_true = self._codes == truth[:, None]
            own = (part * is_true).sum(axis=1)
            squares = (part * part).sum(axis=1) - 2 * own + 1
            # Among equal scores the later class ranks first, as in scikit-learn.
            ahead = (part > own[:, None]) | ((part == own[:, None]) & (self._codes > truth[:, None]))
            rank = np.where(is_true.any(axis=1), ahead.sum(axis=1), len(self._codes))
            losses = {f"top_{k}_accuracy": rank < k for k in (2, 3, 5) if k < len(self._codes)}
        if self.is_probability:
            tiny = np.finfo(part.dtype).eps
            losses |= {"log_loss": -np.log(own.clip(tiny, 1 - tiny)), "brier_score": squares}
        return losses
