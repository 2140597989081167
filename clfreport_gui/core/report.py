"""The classification report, built from counts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clfreport_gui.core.counts import Counts
from clfreport_gui.core.metrics import METRICS, STANDARD, SUMMARIES, Outcomes, averages, filled, mean
from clfreport_gui.core.ordinal import distance_sums, ordinal_value, places_of
from clfreport_gui.core.predictions import Array
from clfreport_gui.messages import Notice, quoted, tr
from clfreport_gui.request import ORDINAL


@dataclass(frozen=True, eq=False)
class Report:
    """Per-class arrays follow `codes`. Codes after "no prediction" are labels that the data lacks."""

    counts: Counts
    codes: Array
    all_labels: Sequence[str]  # by code
    all_names: Sequence[str]  # by code
    outcomes: Outcomes
    values: Mapping[str, Array]
    undefined: Mapping[str, Array]
    averages: Mapping[str, Mapping[str, float]]
    overall: Mapping[str, float]  # NaN where undefined
    zero_division: float
    columns: tuple[str, ...]  # the metrics shown
    summaries: tuple[str, ...]  # the rows shown below the classes

    @cached_property
    def labels(self) -> list[str]:
        return [self.all_labels[code] for code in self.codes.tolist()]

    @cached_property
    def names(self) -> list[str]:
        return [self.all_names[code] for code in self.codes.tolist()]

    @cached_property
    def position(self) -> dict[int, int]:
        """Each listed class's place in the report, by code."""
        return {code: place for place, code in enumerate(self.codes.tolist())}

    @property
    def multilabel(self) -> bool:
        return self.counts.sets is not None

    def summary_value(self, summary: str, metric: str) -> float | None:
        """What a summary row shows in a metric's column. Single numbers stand under F1, as accuracy does."""
        if summary in self.averages:
            return self.averages[summary].get(metric)
        if metric == "f1":
            return float(filled(np.asarray(self.overall[summary]), SUMMARIES[summary].undefined))
        return self.counts.total if metric == "support" else None


def build_report(
    counts: Counts,
    labels: Sequence[str],
    *,
    codes: Sequence[int] | None = None,
    names: Sequence[str] | None = None,
    zero_division: float = 0.0,
    extra: Sequence[str] = (),
) -> Report:
    """The report on the classes `codes`, by default those present. `labels` and `names` go by code."""
    chosen = np.flatnonzero(counts.present) if codes is None else np.asarray(codes, np.intp)
    outcomes = with_absent_classes(counts.outcomes, len(labels), counts.total).of(chosen)
    raw = {key: metric.compute(outcomes) for key, metric in METRICS.items()}
    overall = {"accuracy": counts.correct / counts.total if counts.total else np.nan}
    if counts.sets:
        summaries = ["micro", "macro", "weighted", "samples"]
    elif counts.background:
        summaries = ["micro", "macro", "weighted"]
    else:
        margins = counts.margins
        overall |= {key: float(row.formula(margins)) for key, row in SUMMARIES.items() if row.formula}
        if counts.pairs and (keys := [key for key in ORDINAL if key in extra]):
            sums, places = ordinal_sums(counts, labels, codes)
            overall |= {key: float(ordinal_value(key, sums, places)) for key in keys}
        complete = np.isin(np.flatnonzero(counts.present), chosen).all()
        summaries = ["accuracy" if complete else "micro", "macro", "weighted"]
        summaries += [key for key in overall if key in extra]
    return Report(
        counts=counts,
        codes=chosen,
        all_labels=labels,
        all_names=names or labels,
        outcomes=outcomes,
        values={key: filled(values, zero_division) for key, values in raw.items()},
        undefined={key: np.isnan(values) for key, values in raw.items()},
        averages=_averages(counts, chosen, outcomes, zero_division),
        overall=overall,
        zero_division=zero_division,
        columns=tuple(key for key in METRICS if key in STANDARD or (key in extra and counts.can_give(key))),
        summaries=tuple(summaries),
    )


def ordinal_sums(counts: Counts, labels: Sequence[str], codes: Sequence[int] | None) -> tuple[Array, Array]:
    """What the measures of ordered classes are made of, and the place of each class."""
    pairs, places = counts.pairs, places_of(labels[: len(counts.present)], codes or ())
    assert pairs
    return distance_sums([np.zeros_like(pairs.true), pairs.true, pairs.predicted], pairs.amount, 1, places)[0], places


def with_absent_classes(outcomes: Outcomes, size: int, total: Array | float) -> Outcomes:
    """Outcomes for `size` classes, where those added are neither true nor predicted."""
    added = size - outcomes.tp.shape[-1]
    if not added:
        return outcomes
    widths = [(0, 0)] * (outcomes.tp.ndim - 1) + [(0, added)]
    padded = outcomes.each(lambda amounts: np.pad(amounts, widths))
    padded.tn[..., -added:] = total
    return padded


def _averages(counts: Counts, codes: Array, outcomes: Outcomes, zero_division: float) -> dict[str, dict[str, float]]:
    table: dict[str, dict[str, float]] = {}
    for key, metric in METRICS.items():
        if not metric.is_ratio:
            continue
        found = averages(metric, outcomes, zero_division)
        if counts.sets:
            rows, weights = counts.sets.per_sample(codes[codes < len(counts.present)])
            found["samples"] = mean(filled(metric.compute(rows), zero_division), weights)
        for average, value in found.items():
            table.setdefault(average, {})[key] = float(value)
    for row in table.values():
        row["support"] = float(METRICS["support"].compute(outcomes).sum())
    return table


def undefined_notices(report: Report) -> list[Notice]:
    def classes(metric: str) -> str:
        return quoted(report.names[place] for place in np.flatnonzero(report.undefined[metric]))

    value, texts = f"{report.zero_division:g}", []
    if never_predicted := classes("precision"):
        texts.append(
            tr(
                "Nothing was predicted as {classes}, so precision is undefined there and taken as {value}.",
                classes=never_predicted,
                value=value,
            )
        )
    if never_true := classes("recall"):
        texts.append(
            tr(
                "No sample really is {classes}, so recall is undefined there and taken as {value}.",
                classes=never_true,
                value=value,
            )
        )
    return [Notice("undefined-metric", text) for text in texts]
