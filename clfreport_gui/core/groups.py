"""Headline measures for each value of other columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from clfreport_gui.core.bootstrap import Interval
from clfreport_gui.core.evaluation import Evaluation
from clfreport_gui.core.intervals import class_interval, has_intervals, wilson
from clfreport_gui.core.measures import Basis, measured
from clfreport_gui.core.metrics import METRICS
from clfreport_gui.core.population import UNMOVED_BY_PREVALENCE, at_prevalence
from clfreport_gui.core.predictions import Array, Model, Predictions, rows_by_code
from clfreport_gui.core.ranking import Ranking
from clfreport_gui.core.tallies import Tallies, count_parts
from clfreport_gui.progress import advance, chunks

OF_EVERY_GROUP = ("accuracy", "macro_f1", "weighted_f1")  # programs get these whatever the headline is
_NUMBERS_AT_ONCE = 1 << 20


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
    values: Mapping[str, float]  # by measure; NaN where undefined
    intervals: Mapping[str, Interval]


@dataclass(frozen=True, eq=False)
class Groups:
    grouping: Grouping
    listed: Sequence[Group]  # weakest first, unless they have an order of their own
    measures: tuple[str, ...]  # those shown


def count_groups(
    evaluation: Evaluation, grouping: Grouping, basis: Basis, shown: tuple[str, ...], prevalence: float | None
) -> Groups:
    """With a `prevalence`, each group is weighed to it."""
    sample = evaluation.sample or evaluation
    keys = [key for key in dict.fromkeys([*shown, *OF_EVERY_GROUP]) if key != "roc_auc"]
    values, ends = _measured(sample, grouping, basis, keys, prevalence)
    if entities := sample.entities:  # sizes and accuracies are of the tokens, as in the report
        sample = entities.tokens
        values |= _measured(sample, grouping, Basis(), ["accuracy"], None)[0]
    predictions = sample.predictions
    if "roc_auc" in shown:
        values["roc_auc"] = _aucs(sample, grouping)
    codes = grouping.of(predictions)
    sizes = np.bincount(codes, predictions.weights if predictions.counted else None)
    columns = {key: own.tolist() for key, own in values.items()}
    bounds = {key: list(zip(low.tolist(), high.tolist(), strict=True)) for key, (low, high) in ends.items()}
    occurring = np.flatnonzero(np.bincount(codes))
    if not grouping.is_ordered:
        lead = next((key for key in ("f1", "macro_f1") if key in shown), shown[0])
        last = np.inf if lead in METRICS else -np.inf  # a group without the positive class is not weak at it
        occurring = occurring[np.argsort(np.nan_to_num(values[lead][occurring], nan=last), kind="stable")]
    groups = [
        Group(
            grouping.names[code],
            round(sizes[code]),
            {key: own[code] for key, own in columns.items()},
            {key: own[code] for key, own in bounds.items() if own[code][0] >= 0},
        )
        for code in occurring.tolist()
    ]
    return Groups(grouping, groups, shown)


def _measured(
    sample: Evaluation, grouping: Grouping, basis: Basis, keys: Sequence[str], prevalence: float | None
) -> tuple[dict[str, Array], dict[str, tuple[Array, Array]]]:
    """Values and intervals, by measure and then group. Many groups of many classes are counted some at a time."""
    whole = replace(sample.predictions, models=(Model("", sample.predicted),))
    codes, size = grouping.of(whole), len(grouping.names)
    values, repeats = {key: np.full(size, np.nan) for key in keys}, np.ones(size)
    exact = [key for key in keys if key in METRICS or key == "accuracy"] if has_intervals(sample.counts) else []
    ends = {key: np.full((2, size), np.nan) for key in exact if prevalence is None or key in UNMOVED_BY_PREVALENCE}
    for code, rows in rows_by_code(codes, size).items() if whole.repeats > 1 else ():
        repeats[code] = whole.take(rows).repeats
    for part in chunks(size, max(_NUMBERS_AT_ONCE // len(whole.classes), 1)):
        advance(part.start / size)
        inside, count = (codes >= part.start) & (codes < part.stop), part.stop - part.start
        if not inside.any():
            continue
        own, places = (whole, codes) if count == size else (whole.subset(inside), codes[inside] - part.start)
        tallies = seen = count_parts(own, own.models[0].predicted, None, places, count)
        is_known: Any = True
        if prevalence is not None:
            tallies = count_parts(at_prevalence(own, prevalence, places), own.models[0].predicted, None, places, count)
            is_known = seen.margins.true.all(axis=-1)
        for key in keys:
            found = measured(key, tallies, replace(basis, zero_division="nan") if key in METRICS else basis, own)
            values[key][part] = np.where(is_known | (key in UNMOVED_BY_PREVALENCE), found, np.nan)
        independent = Tallies(seen.sums / repeats[part, None], seen.classes)
        for key, found in ends.items():
            found[:, part] = (
                class_interval(METRICS[key], independent.outcomes.of(own.positive or 0))
                if key in METRICS
                else wilson(independent.correct, independent.total)
            )
    return values, {key: (low, high) for key, (low, high) in ends.items()}


def _aucs(sample: Evaluation, grouping: Grouping) -> Array:
    found, scores = np.full(len(grouping.names), np.nan), sample.model.scores
    if scores and scores.is_binary:
        whole = sample.predictions if scores.scored is None else sample.predictions.subset(scores.scored)
        for code, rows in rows_by_code(grouping.of(whole), len(found)).items():
            weights = None if whole.weights is None else whole.weights[rows]
            found[code] = Ranking.of(scores.values[rows], whole.truth[rows] == whole.positive, weights).areas.roc_auc
    return found
