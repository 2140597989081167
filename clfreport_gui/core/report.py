"""The classification report, built from counts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clfreport_gui.core.counts import Counts
from clfreport_gui.core.metrics import METRICS, STANDARD, SUMMARIES, Outcomes, averages, filled, mean
from clfreport_gui.core.ordinal import distance_sums, ordinal_value, places_of
from clfreport_gui.core.predictions import Array
from clfreport_gui.core.terms import USUAL, Terms
from clfreport_gui.messages import Notice, quoted, tr
from clfreport_gui.request import ORDINAL

_PLACES = {key: place for place, key in enumerate(METRICS)}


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
    columns: tuple[str, ...]  # the metrics that programs are given
    summaries: tuple[str, ...]  # and the rows below the classes
    terms: Terms
    shown_columns: tuple[str, ...]  # those of them that people are shown, in these terms
    shown_summaries: tuple[str, ...]

    @property
    def column_of_singles(self) -> str:
        """The one shown in which single numbers, such as accuracy, stand."""
        shares = [key for key in self.shown_columns if METRICS[key].is_share]
        return "f1" if "f1" in shares else shares[-1]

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
        return self.counts.of_samples.total if metric == "support" else None


def build_report(
    counts: Counts,
    labels: Sequence[str],
    *,
    codes: Sequence[int] | None = None,
    names: Sequence[str] | None = None,
    zero_division: float = 0.0,
    extra: Sequence[str] = (),
    terms: Terms = USUAL,
) -> Report:
    """The report on the classes `codes`, by default those present. `labels` and `names` go by code."""
    chosen = np.flatnonzero(counts.present) if codes is None else np.asarray(codes, np.intp)
    outcomes = with_absent_classes(counts.outcomes, len(labels), counts.total).of(chosen)
    asked, extra = extra, (*extra, *terms.columns, *terms.summaries, "area")
    raw = {key: METRICS[key].compute(outcomes) for key in (*METRICS, *extra) if key in METRICS}
    if sample := counts.sample:
        raw["support"] = METRICS["support"].compute(with_absent_classes(sample.outcomes, len(labels), 0).of(chosen))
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
        complete = set(np.flatnonzero(counts.present).tolist()) <= set(chosen.tolist())
        summaries = ["accuracy" if complete else "micro", "macro", "weighted"]
        summaries += [key for key in overall if key in extra and key != "accuracy"]
    keys = sorted(raw, key=lambda key: _PLACES.get(key, _PLACES["f2"]))
    columns = tuple(key for key in keys if key in STANDARD or (key in extra and counts.can_give(key)))
    first = [key for key in terms.columns if key in columns and key != "support"] if terms is not USUAL else []
    wanted = (*terms.columns, *terms.summaries, *asked, "area", summaries[0])
    return Report(
        counts=counts,
        codes=chosen,
        all_labels=labels,
        all_names=names or labels,
        outcomes=outcomes,
        values={key: METRICS[key].filled(values, zero_division) for key, values in raw.items()},
        undefined={key: np.isnan(values) for key, values in raw.items()},
        averages=_averages(counts, chosen, outcomes, zero_division, raw),
        overall=overall,
        zero_division=zero_division,
        columns=columns,
        summaries=tuple(summaries),
        terms=terms,
        shown_columns=tuple(dict.fromkeys([*first, *(key for key in columns if key in wanted)])),
        shown_summaries=tuple(key for key in summaries if key in wanted),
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
    shape = (*outcomes.tp.shape[:-1], added)
    padded = outcomes.each(lambda amounts: np.concatenate([amounts, np.zeros(shape, amounts.dtype)], axis=-1))
    padded.tn[..., -added:] = total
    return padded


def _averages(
    counts: Counts, codes: Array, outcomes: Outcomes, zero_division: float, values: Mapping[str, Array]
) -> dict[str, dict[str, float]]:
    table: dict[str, dict[str, float]] = {}
    for key in values:
        if not (metric := METRICS[key]).is_share:
            continue
        found = averages(metric, outcomes, zero_division)
        if counts.sets:
            rows, weights = counts.sets.per_sample(codes[codes < len(counts.present)])
            found["samples"] = mean(filled(metric.compute(rows), zero_division), weights)
        for average, value in found.items():
            table.setdefault(average, {})[key] = float(value)
    for row in table.values():
        row["support"] = float(values["support"].sum())
    return table


def undefined_notices(report: Report) -> list[Notice]:
    def classes(metric: str) -> str:
        return quoted(report.names[place] for place in np.flatnonzero(report.undefined[metric]))

    value, texts = f"{report.zero_division:g}", list[str]()
    if report.terms is not USUAL:  # their tables mark such values themselves
        return []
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
