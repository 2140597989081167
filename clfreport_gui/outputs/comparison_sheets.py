"""The tables that compare models and runs."""

from collections.abc import Sequence

import numpy as np

from clfreport_gui.core.compare import Comparison, Method
from clfreport_gui.core.measures import LOWER_IS_BETTER, mean_and_sd
from clfreport_gui.core.metrics import METRICS
from clfreport_gui.core.result import Result
from clfreport_gui.messages import shorten, tr
from clfreport_gui.outputs.sheet import Cell, Heading, Sheet, Spread, estimate, value_of
from clfreport_gui.outputs.verdicts import verdicts
from clfreport_gui.request import MEASURE_TITLES

_RATIOS = ("precision", "recall", "f1")


def measure_title(key: str, result: Result) -> str:
    title = tr(MEASURE_TITLES[key])
    if key in METRICS:
        return f"{title} ({shorten(result.report.all_names[result.positive or 0], 16)})"
    if key in ("accuracy", "micro_f1") and result.evaluation.entities:
        return tr("Token accuracy") if key == "accuracy" else tr("Entity F1")
    return tr("Exact match") if key == "accuracy" and result.report.multilabel else title


def _measure_cell(result: Result, key: str) -> Cell:
    values = result.by_run(key)
    if np.isnan(values).all():
        return None
    if result.breakdown.has_runs:
        return Spread(*map(float, mean_and_sd(values)))
    return estimate(float(values[0]), result.interval_of(key))


def models_sheet(results: Sequence[Result], measures: Sequence[str]) -> Sheet:
    """The numbers of runs and samples have columns only where the models differ in them."""
    runs = [len(result.breakdown.run_codes) for result in results]
    sizes = [result.report.counts.samples for result in results]
    columns: dict[Heading, Sequence[Cell]] = {Heading("model", tr("Model"), "text"): [own.name for own in results]}
    bold: set[tuple[int, int]] = set()
    for key in measures:
        cells = columns[Heading(key, measure_title(key, results[0]))] = [_measure_cell(own, key) for own in results]
        merits = np.array([value_of(cell) for cell in cells]) * (-1 if key in LOWER_IS_BETTER else 1)
        if len(results) > 1 and not np.isnan(merits).all():
            bold |= {(int(row), len(columns) - 1) for row in np.flatnonzero(merits > np.nanmax(merits) - 1e-12)}
    if len(set(runs)) > 1:
        columns[Heading("runs", tr("Runs"), "amount")] = runs
    if len(set(sizes)) > 1:
        columns[Heading("rows", tr("Rows"), "amount")] = sizes
    if max(runs) == 1:
        title = tr("Models") if results[0].report.counts.weighted else tr("Models, with 95% intervals")
    elif len(set(runs)) == 1:
        title = tr("Mean ± standard deviation over {count} runs", count=runs[0])
    else:
        title = tr("Mean ± standard deviation over each model's runs")
    return Sheet(title, list(columns), list(zip(*columns.values(), strict=True)), bold=frozenset(bold))


def runs_sheet(results: Sequence[Result], measures: Sequence[str]) -> Sheet:
    headings = [Heading("model", tr("Model"), "text"), Heading("run", tr("Run"), "text")]
    headings += [Heading(key, measure_title(key, results[0])) for key in measures]
    rows: list[list[Cell]] = [
        [result.name, *row]
        for result in results
        for row in zip(result.breakdown.run_names, *(result.by_run(key).tolist() for key in measures), strict=True)
    ]
    return Sheet(tr("Runs"), headings, rows)


def differences_sheet(comparison: Comparison, measure: str, result: Result) -> Sheet:
    """`measure` is the one that is tested. `result` names the classes."""
    items = comparison.differences(measure)
    columns: dict[Heading, Sequence[Cell]] = {
        Heading("model", tr("Model"), "text"): [item.pair.second.name for item in items],
        Heading("baseline", tr("Baseline"), "text"): [item.pair.first.name for item in items],
    }
    for key in dict.fromkeys([measure, *(["macro_f1"] if measure == "accuracy" else [])]):
        tests = [item.pair.test(key) for item in items]
        heading = Heading(f"{key}_difference", f"Δ {measure_title(key, result)}", "difference")
        columns[heading] = [
            None if np.isnan(test.difference) else estimate(test.difference, test.interval) for test in tests
        ]
    if not comparison.has_runs:
        changes = [item.pair.changes or (None, None) for item in items]
        columns[Heading("fixed", tr("Fixed"), "amount")] = [fixed for fixed, _ in changes]
        columns[Heading("broken", tr("Broken"), "amount")] = [broken for _, broken in changes]
    others = {item.test.method for item in items if item.test.p is not None} - {Method.MCNEMAR}
    is_mcnemar = measure == "accuracy" and not (others or comparison.has_runs)
    columns[Heading("mcnemar_p", tr("McNemar p"), "p") if is_mcnemar else Heading("p", "p", "p")] = [
        item.test.p for item in items
    ]
    if len(items) > 1:
        columns[Heading("holm_p", tr("Holm p"), "p")] = [item.adjusted_p for item in items]
    rows = list(zip(*columns.values(), strict=True))
    notes = verdicts(items, measure_title(measure, result))
    return Sheet(tr("Differences, with paired 95% intervals"), list(columns), rows, 0, notes)


def class_differences_sheet(comparison: Comparison, names: Sequence[str], only: str | None = None) -> Sheet:
    """`names` go by code. `only` names the one model to set against the baseline."""
    baseline = comparison.baseline
    before = {key: comparison.per_class(key, baseline) for key in _RATIOS}
    headings = [Heading("name", tr("Class"), "text"), Heading("baseline_f1", tr("F1 of {name}", name=baseline.name))]
    columns = [before["f1"].tolist()]
    others = [pair.second for pair in comparison.pairs if only in (None, pair.second.name)]
    for model in others:
        for key in _RATIOS:
            title = f"Δ {tr(METRICS[key].title)}" + (f" {model.name}" if len(others) > 1 else "")
            headings.append(Heading(f"{model.name}_{key}_difference", title, "difference"))
            columns.append((comparison.per_class(key, model) - before[key]).tolist())
    rows = [[names[code], *values] for code, *values in zip(comparison.codes.tolist(), *columns, strict=True)]
    title = tr("Differences by class, with the runs pooled") if comparison.has_runs else tr("Differences by class")
    return Sheet(title, headings, rows)
