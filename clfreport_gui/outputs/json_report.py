"""The report as JSON: unrounded, with null for NaN, and keys that are never translated."""

import json
from collections.abc import Mapping, Sequence
from math import isfinite
from typing import Any

import numpy as np

from clfreport_gui.core.compare import Difference, Method
from clfreport_gui.core.formatting import Numbers
from clfreport_gui.core.groups import OF_EVERY_GROUP, Groups
from clfreport_gui.core.measures import mean_and_sd, measures_for
from clfreport_gui.core.metrics import METRICS, OUTCOMES
from clfreport_gui.core.result import Result
from clfreport_gui.messages import Notice
from clfreport_gui.outputs.comparison_sheets import measure_title
from clfreport_gui.outputs.report_sheets import group_spread
from clfreport_gui.outputs.verdicts import verdicts


def report_json(
    results: Sequence[Result],
    notices: Sequence[Notice],
    differences: Sequence[Difference],
    groups: Groups | None,
    scope: Mapping[str, Any],
    measures: Sequence[str],
    tested: Sequence[str],
) -> str:
    """`scope` names what narrows the rows. The runs are given in `measures`, and in all that need no scores."""
    document: dict[str, Any] = {"models": [_model(result) | _runs(result, measures) for result in results], **scope}
    if differences:
        document["comparisons"] = _comparisons(differences, measure_title(differences[0].measure, results[0]), tested)
    if groups:
        document["groups"] = _groups(groups)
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
    keys = list(dict.fromkeys([*report.columns, *filter(report.counts.can_give, OUTCOMES)]))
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
    if evaluation.entities:
        model["unit"] = "strict-entity" if evaluation.entities.scheme else "entity"
    elif report.counts.is_clustered:
        model["unit"] = "token"
    if evaluation.model.has_answers:
        model["invalid_rate"] = result.invalid_rate
    if result.positive is not None:
        model["positive"] = report.all_labels[result.positive]
    if evaluation.threshold is not None:
        model["threshold"] = evaluation.threshold
    if (cut := evaluation.cut) and cut.goal:
        model["tuned"] = {"goal": str(cut.goal), "on_these_rows": cut.is_flattering}
    if cut and isinstance(cut.at, tuple) and evaluation.scoring:
        thresholds = dict(zip(evaluation.scoring.scores.classes, cut.at, strict=True))
        for entry, code in zip(classes, report.codes.tolist(), strict=True):
            entry["threshold"] = thresholds.get(code)
    if intervals:
        for place, entry in enumerate(classes):
            entry["intervals"] = {key: intervals.of_class(key, place) for key in intervals.classes}
        for average, entry in averages.items():
            entry["intervals"] = {
                key: intervals.summaries.get((average, key)) for key in intervals.classes if key in entry
            }
        model["intervals"] = {key: intervals.summaries.get((key, "f1")) for key in overall}
    if evaluation.scoring and (measures := result.measures()):
        model["scores"] = {"kind": evaluation.scoring.scores.kind, **measures.overall}
        if evaluation.scoring.scores.is_measurement:
            model["scores"]["direction"] = "low" if evaluation.scoring.scores.is_falling else "high"
        if intervals and evaluation.scoring.scores.is_binary:
            model["scores"]["intervals"] = {"roc_auc": result.interval_of("roc_auc")}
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


def _runs(result: Result, measures: Sequence[str]) -> dict[str, Any]:
    if not result.breakdown.has_runs:
        return {}
    keys = list(dict.fromkeys([*measures_for(result.evaluation.predictions, scored=False, ordinal=False), *measures]))
    values, names = np.column_stack([result.by_run(key) for key in keys]), result.breakdown.run_names
    means, deviations = (dict(zip(keys, own.tolist(), strict=True)) for own in mean_and_sd(values))
    each = [
        {"name": name, **dict(zip(keys, row, strict=True))} for name, row in zip(names, values.tolist(), strict=True)
    ]
    return {"runs": {"count": len(names), "mean": means, "sd": deviations, "each": each}}


def _comparisons(differences: Sequence[Difference], title: str, measures: Sequence[str]) -> list[dict[str, Any]]:
    found = []
    for item, verdict in zip(differences, verdicts(differences, title, Numbers()), strict=True):
        pair = item.pair
        tests = {f"{key}_difference": pair.test(key) for key in ("accuracy", "macro_f1", *measures)}
        is_ranked = all((own := side.evaluation.scoring) and own.scores.is_binary for side in (pair.first, pair.second))
        tests |= {"auc_difference": pair.test("roc_auc")} if is_ranked else {}
        delong = (
            {"delong_p": auc.p if auc.method == Method.DELONG else None} if (auc := tests.get("auc_difference")) else {}
        )
        fixed, broken = map(_amount, pair.changes) if pair.changes else (None, None)
        found.append(
            {
                "first": pair.first.name,
                "second": pair.second.name,
                "fixed": fixed,
                "broken": broken,
                **{key: test.difference for key, test in tests.items()},
                "intervals": {key: test.interval for key, test in tests.items()},
                **{f"{key}_p": pair.test(key).p for key in measures if len(measures) > 1},
                "mcnemar_p": pair.mcnemar_p,
                "holm_p": item.adjusted_mcnemar_p,
                **delong,
                "test": {
                    "measure": item.measure,
                    "method": item.test.method.value,
                    "p": item.test.p,
                    "adjusted_p": item.adjusted_p,
                },
                "verdict": verdict,
            }
        )
    return found


def _groups(groups: Groups) -> dict[str, Any]:
    keys = list(dict.fromkeys([*OF_EVERY_GROUP, *groups.measures]))
    means, deviations = (dict(zip(keys, values, strict=True)) for values in group_spread(groups.listed, keys))
    listed = [
        {
            "name": own.name,
            "rows": own.samples,
            **{key: own.values[key] for key in keys},
            "intervals": {"accuracy": None, **own.intervals},
        }
        for own in groups.listed
    ]
    return {"column": groups.grouping.column, "groups": listed, "mean": means, "standard_deviation": deviations}
