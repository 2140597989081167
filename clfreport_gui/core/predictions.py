"""What the input comes down to: true and predicted classes as codes, with optional scores and weights."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
# A code for each row or, for multilabel data, a sparse rows x classes array of indicators.
Labels = Any


@dataclass(frozen=True, eq=False)
class Scores:
    """A model's scores, in one of three shapes.

    Binary: `values` is (rows,), for the second of the two `classes`.
    Per class: `values` is (rows, k), a column for each of the k `classes`.
    Confidence in the predicted class: `values` is (rows,), and `classes` is empty.
    """

    values: Array
    classes: tuple[int, ...]
    kind: str  # probability, logit, confidence, margin (between two columns) or other
    scored: Array | None = None  # the rows that `values` covers, when some have no score

    @property
    def is_binary(self) -> bool:
        return self.values.ndim == 1 and len(self.classes) == 2

    @property
    def natural_threshold(self) -> float | None:
        return {"probability": 0.5, "confidence": 0.5, "logit": 0.0, "margin": 0.0}.get(self.kind)

    def subset(self, keep: Array) -> Self:
        if self.scored is None:
            return replace(self, values=self.values[keep])
        return replace(self, values=self.values[keep[self.scored]], scored=self.scored[keep])


@dataclass(frozen=True, eq=False)
class Model:
    name: str
    predicted: Labels  # None when only a threshold can tell
    scores: Scores | None = None


@dataclass(frozen=True, eq=False)
class Predictions:
    """Codes index `classes`. The code after the last stands for "no prediction"."""

    classes: tuple[str, ...]
    truth: Labels
    models: tuple[Model, ...]
    weights: Array | None = None
    counted: bool = False  # the weights are numbers of identical samples
    positive: int | None = None
    rows: Array | None = None  # each row's place in the truth's table; None when none was left out

    def __len__(self) -> int:
        return int(self.truth.shape[0])

    @property
    def multilabel(self) -> bool:
        return bool(self.truth.ndim == 2)

    def source_rows(self, rows: Array) -> Array:
        return rows if self.rows is None else self.rows[rows]

    def subset(self, keep: Array) -> Self:
        """The rows where the mask `keep` is true."""
        truth, models = self.truth[keep], []
        for model in self.models:
            predicted = None if model.predicted is None else model.predicted[keep]
            scores = model.scores and model.scores.subset(keep)
            if scores and not len(scores.values):  # none of these rows has a prediction
                scores = None
                predicted = sparse_rows(truth.shape) if self.multilabel else np.full_like(truth, len(self.classes))
            models.append(Model(model.name, predicted, scores))
        return replace(
            self,
            truth=truth,
            models=tuple(models),
            weights=None if self.weights is None else self.weights[keep],
            rows=self.source_rows(positions(keep)),
        )


def code_type(count: int) -> np.dtype[Any]:
    """The smallest signed type that holds the codes of `count` classes and "no prediction"."""
    return np.min_scalar_type(-count - 2)


def positions(mask: Array) -> Array:
    """Where `mask` is true, in half the memory that numpy's own answer takes."""
    step = 1 << 20
    found = np.empty(np.count_nonzero(mask), np.int32)
    filled = 0
    for start in range(0, len(mask), step):
        part = np.flatnonzero(mask[start : start + step]) + start
        found[filled : filled + len(part)] = part
        filled += len(part)
    return found


def sparse_rows(*parts: Any, **options: Any) -> Any:
    """A SciPy CSR array. SciPy is slow to import, and most reports don't need it."""
    import scipy.sparse

    return scipy.sparse.csr_array(*parts, **options)


def one_per_row(codes: Array, width: int) -> Any:
    """A sparse array with a 1 in each row at its code, and none where the code is out of range."""
    known = (codes >= 0) & (codes < width)
    starts = np.concatenate([[0], np.cumsum(known)])
    return sparse_rows((np.ones(starts[-1], np.int32), codes[known], starts), shape=(len(codes), width))


def has_class(labels: Labels, code: int) -> Array:
    """For each row, whether its label is `code` or its set of labels holds it."""
    found: Array = labels == code if labels.ndim == 1 else labels @ (np.arange(labels.shape[1]) == code) > 0
    return found


def is_right(truth: Labels, predicted: Labels) -> Array:
    right: Array = truth == predicted if truth.ndim == 1 else np.diff((truth != predicted).indptr) == 0
    return right
