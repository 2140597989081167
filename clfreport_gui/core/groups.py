"""Headline metrics for each value of other columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from clfreport_gui.core.bootstrap import Interval
from clfreport_gui.core.counts import count
from clfreport_gui.core.evaluation import Evaluation
from clfreport_gui.core.intervals import accuracy_interval
from clfreport_gui.core.measures import Basis
from clfreport_gui.core.predictions import Array, Model, Predictions, rows_by_code
from clfreport_gui.core.report import build_report
from clfreport_gui.progress import advance


@dataclass(frozen=True, eq=False)
class Grouping:
    column: str
    names: Sequence[str]
    codes: Array  # for each row of the truth's table, whether or not it is scored
    is_ordered: bool = False  # as ranges are
    is_runs: bool = False

    def of(self, predictions: Predictions) -> Array:
        return self.codes if predictions.rows is None else self.codes[predictions.rows]


@dataclass(frozen=True)
class Group:
    name: str
    samples: int
    accuracy: float
    macro_f1: float
    weighted_f1: float
    accuracy_interval: Interval | None


@dataclass(frozen=True, eq=False)
class Groups:
    grouping: Grouping
    listed: Sequence[Group]  # weakest first, unless they have an order of their own


def count_groups(evaluation: Evaluation, grouping: Grouping, labels: Sequence[str], basis: Basis) -> Groups:
    if entities := evaluation.entities:  # sizes and accuracies are of the tokens, as in the report
        plain = count_groups(replace(evaluation, entities=None), grouping, labels, basis)
        tokens = count_groups(entities.tokens, grouping, (*entities.tokens.predictions.classes, ""), Basis())
        of = {own.name: own for own in tokens.listed}
        return Groups(
            grouping,
            [replace(own, samples=of[own.name].samples, accuracy=of[own.name].accuracy) for own in plain.listed],
        )
    decided = replace(evaluation.predictions, models=(Model("", evaluation.predicted),))
    parts, groups = rows_by_code(grouping.of(decided), len(grouping.names)), []
    for done, (code, rows) in enumerate(parts.items()):
        advance(done / len(parts))
        own = decided.take(rows)
        counts = count(own, own.models[0].predicted)
        report = build_report(counts, labels, codes=basis.codes, zero_division=float(basis.zero_division))
        macro, weighted = (report.averages[average]["f1"] for average in ("macro", "weighted"))
        accuracy = report.overall["accuracy"]
        groups.append(Group(grouping.names[code], counts.samples, accuracy, macro, weighted, accuracy_interval(counts)))
    if not grouping.is_ordered:
        groups.sort(key=lambda group: (group.macro_f1 == group.macro_f1, group.macro_f1))
    return Groups(grouping, groups)
