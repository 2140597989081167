"""The report as JSON: unrounded, with null for NaN, and keys that are never translated."""

import json
from collections.abc import Sequence
from math import isfinite
from typing import Any

from clfreport_gui.core.compare import Comparison
from clfreport_gui.core.groups import Group
from clfreport_gui.core.metrics import METRICS, OUTCOMES
from clfreport_gui.core.result import Result
from clfreport_gui.messages import Notice
from clfreport_gui.outputs.comparison_sheets import verdicts
from clfreport_gui.outputs.report_sheets import group_spread


def report_json(
    results: Sequence[Result],
    notices: Sequence[Notice],
    comparison: Comparison | None,
    groups: tuple[str, Sequence[Group]] | None,
) -> str:
    document: dict[str, Any] = {"models": [_model(result) for result in results]}
    if comparison:
        document["comparisons"] = _comparisons(comparison)
    if groups:
        document["groups"] = _groups(*groups)
    document["notices"] = [{"kind": notice.kind, "text": notice.text} for notice in notices]
    return json.dumps(_finite(document), ensure_ascii=False, allow_nan=False) + "\n"


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not isfinite(value) else value


def _amount(value: float) -> float:
    return int(value) if value.is_integer() else value


def _numbers(values: dict[str, float]) -> dict[str, float]:
    return {key: value if METRICS[key].is_ratio else _amount(value) for key, value in values.items()}


def _model(result: Result) -> dict[str, Any]:
    report, evaluation, intervals = result.report, result.evaluation, result.intervals
    keys = list(dict.fromkeys([*report.columns, *OUTCOMES]))
    columns = [report.values[key].tolist() for key in keys]
    classes: list[dict[str, Any]] = [
        {"label": label, "name": name, **_numbers(dict(zip(keys, values, strict=True)))}
        for label, name, *values in zip(report.labels, report.names, *columns, strict=True)
    ]
    averages: dict[str, dict[str, Any]] = {
        average: _numbers({key: values[key] for key in report.columns if key in values})
        for average, values in report.averages.items()
    }
    overall = [key for key in report.overall if key in report.summaries or key == "accuracy"]
    model: dict[str, Any] = {"name": result.name, "rows": report.counts.samples}
    model |= {key: report.summary_value(key, "f1") for key in overall}
    if result.positive is not None:
        model["positive"] = report.all_labels[result.positive]
    if evaluation.threshold is not None:
        model["threshold"] = evaluation.threshold
    if intervals:
        for place, entry in enumerate(classes):
            entry["intervals"] = {key: intervals.of_class(key, place) for key in intervals.classes}
        for average, entry in averages.items():
            entry["intervals"] = {key: intervals.summaries.get((average, key)) for key in intervals.classes}
        model["intervals"] = {key: intervals.summaries.get((key, "f1")) for key in overall}
    if evaluation.scoring and (measures := result.measures()):
        model["scores"] = {"kind": evaluation.scoring.scores.kind, **measures.overall}
        for entry, code in zip(classes, report.codes.tolist(), strict=True):
            entry |= {key: float(values[code]) for key, values in measures.areas.items() if code < len(values)}
    model |= {"classes": classes, "averages": averages}
    if pairs := report.counts.pairs:
        labels = report.all_labels
        model["confusion"] = [
            {"true": labels[true], "predicted": labels[predicted] or None, "count": _amount(amount)}
            for true, predicted, amount in zip(*(values.tolist() for values in vars(pairs).values()), strict=True)
        ]
    return model


def _comparisons(comparison: Comparison) -> list[dict[str, Any]]:
    return [
        {
            "first": item.first.model.name,
            "second": item.second.model.name,
            "fixed": _amount(item.fixed),
            "broken": _amount(item.broken),
            "accuracy_difference": item.accuracy,
            "macro_f1_difference": item.macro_f1,
            "intervals": {"accuracy_difference": item.accuracy_interval, "macro_f1_difference": item.macro_f1_interval},
            "mcnemar_p": item.p,
            "holm_p": item.adjusted_p,
            "verdict": verdict,
        }
        for item, verdict in zip(comparison.differences, verdicts(comparison), strict=True)
    ]


def _groups(column: str, groups: Sequence[Group]) -> dict[str, Any]:
    keys = "accuracy", "macro_f1", "weighted_f1"
    means, deviations = (dict(zip(keys, values, strict=True)) for values in group_spread(groups))
    listed = [{"name": g.name, "rows": g.samples} | {key: getattr(g, key) for key in keys} for g in groups]
    return {"column": column, "groups": listed, "mean": means, "standard_deviation": deviations}
