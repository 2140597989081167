"""What the input comes down to: true and predicted classes as codes, with optional scores and weights."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
# A code for each row or, for multilabel data, a sparse rows x classes array of indicators.
Labels = Any
_Values = TypeVar("_Values", float, Array)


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
    is_falling: bool = False  # a measurement whose low values are positive; `values` are then its negatives

    @property
    def is_measurement(self) -> bool:
        return self.is_binary and self.kind == "other"

    def turned(self, values: _Values) -> _Values:
        """From the file's scale to that of `values`, or back."""
        return -values if self.is_falling else values

    @property
    def is_binary(self) -> bool:
        return self.values.ndim == 1 and len(self.classes) == 2

    @property
    def natural_threshold(self) -> float | None:
        return {"probability": 0.5, "confidence": 0.5, "logit": 0.0, "margin": 0.0}.get(self.kind)

    def take(self, rows: Array | slice) -> Self:
        if self.scored is None:
            return replace(self, values=self.values[rows])
        own = self.scored[rows]
        values = self.values[(np.cumsum(self.scored) - 1)[rows][own]]
        return replace(self, values=values, scored=None if own.all() else own)


@dataclass(frozen=True, eq=False)
class Model:
    name: str
    predicted: Labels  # None when only a threshold can tell
    scores: Scores | None = None
    strays: Array | None = None  # for each row, from 1, the label that it gave if that one is left out
    has_answers: bool = False  # its labels were found in free-form text, and the rest is invalid
    place: int = 0  # of its columns, among the schema's models


@dataclass(frozen=True, eq=False)
class Runs:
    """A run is one combination of fold, seed and repeat."""

    names: tuple[str, ...]
    folds: Array  # a code for each run
    repeats: Array  # a code for each run: all but its fold
    is_traced: bool  # whether a sample can be recognised in another repeat
    codes: Array  # for each row

    @cached_property
    def present(self) -> Array:
        seen = np.zeros(len(self.names), bool)
        seen[self.codes] = True
        return np.flatnonzero(seen)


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
    runs: Runs | None = None
    samples: Array | None = None  # a code for each row, the same for the rows of one sample
    sentences: Array | None = None  # of tokens: a code for each row, the same in every run of that sentence
    is_positive_meant: bool = False  # and not merely the last of two classes
    background: int = 0  # the last classes only stand for the lack of an entity

    def __len__(self) -> int:
        return int(self.truth.shape[0])

    @property
    def multilabel(self) -> bool:
        return bool(self.truth.ndim == 2)

    def source_rows(self, rows: Array) -> Array:
        return rows if self.rows is None else self.rows[rows]

    @cached_property
    def times_scored(self) -> Array:
        """For each code in `samples`."""
        assert self.samples is not None
        return np.bincount(self.samples)

    @cached_property
    def repeats(self) -> float:
        """How many rows are worth one sample, if a sample's rows all go the same way: Kish's design effect."""
        seen = 1.0 if self.samples is None else float(self.times_scored @ self.times_scored / len(self))
        if self.runs is None or self.runs.is_traced:
            return seen
        return seen * len(np.unique(self.runs.repeats[self.runs.present]))

    def subset(self, keep: Array) -> Self:
        """The rows where the mask `keep` is true."""
        return self.take(positions(keep))

    def take(self, rows: Array | slice) -> Self:
        def part(values: Any) -> Any:
            return None if values is None else values[rows]

        truth, models = self.truth[rows], []
        for model in self.models:
            predicted, scores = part(model.predicted), model.scores and model.scores.take(rows)
            if scores and not len(scores.values):
                scores = None
            if predicted is None and scores is None:
                predicted = sparse_rows(truth.shape) if self.multilabel else np.full_like(truth, len(self.classes))
            models.append(replace(model, predicted=predicted, scores=scores, strays=part(model.strays)))
        places = np.arange(rows.start, rows.stop, dtype=np.int32) if isinstance(rows, slice) else rows
        return replace(
            self,
            truth=truth,
            models=tuple(models),
            weights=part(self.weights),
            rows=self.source_rows(places),
            runs=self.runs and replace(self.runs, codes=self.runs.codes[rows]),
            samples=part(self.samples),
            sentences=part(self.sentences),
        )


def rows_by_code(codes: Array, size: int) -> dict[int, Array | slice]:
    """The rows of each code that occurs. Rows that already stand together are not copied."""
    is_start = np.append(True, codes[1:] != codes[:-1])
    if np.count_nonzero(is_start) <= size:
        starts = np.flatnonzero(is_start).tolist()
        found: dict[int, Array | slice] = {int(codes[a]): slice(a, b) for a, b in pairwise([*starts, len(codes)])}
        if len(found) == len(starts):
            return dict(sorted(found.items()))
    order, ends = np.argsort(codes, kind="stable").astype(np.int32), np.cumsum(np.bincount(codes, minlength=size))
    return {code: rows for code, rows in enumerate(np.split(order, ends[:-1])) if len(rows)}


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
