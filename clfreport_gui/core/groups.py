"""Headline metrics for each value of another column."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from clfreport_gui.core.counts import Counts, count
from clfreport_gui.core.predictions import Array
from clfreport_gui.core.report import Report
from clfreport_gui.core.result import Evaluation
from clfreport_gui.progress import advance


@dataclass(frozen=True, eq=False)
class Grouping:
    column: str
    names: Sequence[str]
    codes: Array  # for each row


@dataclass(frozen=True)
class Group:
    name: str
    samples: int
    accuracy: float
    macro_f1: float
    weighted_f1: float

    @classmethod
    def of(cls, name: str, report: Report) -> "Group":
        macro, weighted = (report.averages[average]["f1"] for average in ("macro", "weighted"))
        return cls(name, report.counts.samples, report.overall["accuracy"], macro, weighted)


def count_groups(evaluation: Evaluation, grouping: Grouping) -> Iterator[tuple[str, Counts]]:
    predictions, order = evaluation.predictions, np.argsort(grouping.codes, kind="stable")
    ends = np.cumsum(np.bincount(grouping.codes, minlength=len(grouping.names)))
    for name, rows, end in zip(grouping.names, np.split(order, ends[:-1]), ends, strict=True):
        advance(end / len(order))
        if len(rows):
            weights = None if predictions.weights is None else predictions.weights[rows]
            own = replace(predictions, truth=predictions.truth[rows], weights=weights)
            yield name, count(own, evaluation.predicted[rows])
