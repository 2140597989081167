"""The tables that compare models and runs."""

from collections.abc import Sequence

import numpy as np

from clfreport_gui.core.compare import Comparison, Method
from clfreport_gui.core.formatting import Numbers
from clfreport_gui.core.measures import LOWER_IS_BETTER, OF_SCORES, mean_and_sd
from clfreport_gui.core.metrics import METRICS
from clfreport_gui.core.report import Report
from clfreport_gui.core.result import Result
from clfreport_gui.messages import paragraph, shorten, tr
from clfreport_gui.outputs.sheet import Cell, Heading, Sheet, Spread, measure_cell, typed, value_of
from clfreport_gui.outputs.verdicts import verdicts
from clfreport_gui.request import MEASURE_TITLES

_RATIOS = ("precision", "recall", "f1")


def measure_title(key: str, result: Result) -> str:
    title = result.report.terms.say(MEASURE_TITLES[key])
    if key in METRICS and not result.is_diagnostic:
        return f"{title} ({shorten(result.report.all_names[result.positive or 0], 16)})"
    if key in ("accuracy", "micro_f1") and result.evaluation.entities:
        return tr("Token accuracy") if key == "accuracy" else tr("Entity F1")
    return tr("Exact match") if key == "accuracy" and result.report.multilabel else title


def _measure_cell(result: Result, key: str) -> Cell:
    values = result.by_run(key)
    if np.isnan(values).all() and key not in METRICS:
        return None
    if result.breakdown.has_runs:
        return Spread(*(typed(key, float(own)) for own in mean_and_sd(values)))
    return measure_cell(key, result.value_of(key) if key in METRICS else float(values[0]), result.interval_of(key))


def models_sheet(results: Sequence[Result], measures: Sequence[str]) -> Sheet:
    """The numbers of runs and samples have columns only where the models differ in them."""
    runs = [len(result.breakdown.run_codes) for result in results]
    say = results[0].report.terms.say
    sizes = [result.report.counts.samples for result in results]
    columns: dict[Heading, Sequence[Cell]] = {Heading("model", say("Model"), "text"): [own.name for own in results]}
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
        title = say("Models") if results[0].report.counts.of_samples.weighted else say("Models, with 95% intervals")
    elif len(set(runs)) == 1:
        title = tr("Mean ± standard deviation over {count} runs", count=runs[0])
    else:
        title = tr("Mean ± standard deviation over each model's runs")
    return Sheet(title, list(columns), list(zip(*columns.values(), strict=True)), bold=frozenset(bold))


def runs_sheet(results: Sequence[Result], measures: Sequence[str]) -> Sheet:
    headings = [Heading("model", tr("Model"), "text"), Heading("run", tr("Run"), "text")]
    headings += [Heading(key, measure_title(key, results[0])) for key in measures]
    rows: list[list[Cell]] = [
        [result.name, run, *map(typed, measures, row)]
        for result in results
        for run, *row in zip(
            result.breakdown.run_names, *(result.by_run(key).tolist() for key in measures), strict=True
        )
    ]
    return Sheet(tr("Runs"), headings, rows)


def verdict_sentences(comparison: Comparison, measures: Sequence[str], result: Result, numbers: Numbers) -> list[str]:
    """For each pair, on all of these measures."""
    each = (verdicts(comparison.differences(key), measure_title(key, result), numbers) for key in measures)
    return [paragraph(dict.fromkeys(sentences)) for sentences in zip(*each, strict=True)]


def differences_sheet(
    comparison: Comparison, measures: Sequence[str], result: Result, numbers: Numbers, *, for_programs: bool = False
) -> Sheet:
    """`measures` are those that are tested. `result` names the classes. Programs always get accuracy's test too."""
    pairs = comparison.pairs
    columns: dict[Heading, Sequence[Cell]] = {
        Heading("model", result.report.terms.say("Model"), "text"): [pair.second.name for pair in pairs],
        Heading("baseline", tr("Baseline"), "text"): [pair.first.name for pair in pairs],
    }
    more = ["accuracy", "macro_f1"] if for_programs or measures[0] == "accuracy" else []
    for key in dict.fromkeys([*measures, *more]):
        columns[Heading(f"{key}_difference", f"Δ {measure_title(key, result)}", "difference")] = [
            None if np.isnan(test.difference) else measure_cell(key, test.difference, test.interval)
            for test in (pair.test(key) for pair in pairs)
        ]
    if not comparison.has_runs and (more or measures[0] not in OF_SCORES):
        changes = [pair.changes or (None, None) for pair in pairs]
        columns[Heading("fixed", tr("Fixed"), "amount")] = [fixed for fixed, _ in changes]
        columns[Heading("broken", tr("Broken"), "amount")] = [broken for _, broken in changes]
    for key in dict.fromkeys([*measures, *(["accuracy"] if for_programs and not comparison.has_runs else [])]):
        items, title = comparison.differences(key), measure_title(key, result)
        methods = {item.test.method for item in items if item.test.p is not None}
        if key == "accuracy" and methods <= {Method.MCNEMAR} and not comparison.has_runs:
            p, holm = Heading("mcnemar_p", tr("McNemar p"), "p"), Heading("holm_p", tr("Holm p"), "p")
        elif len(measures) == 1 and key in measures:
            p = Heading("p", tr("DeLong p") if methods == {Method.DELONG} else "p", "p")
            holm = Heading("adjusted_p", tr("Holm p"), "p")
        else:
            p, holm = (
                Heading(f"{key}_p", f"p ({title})", "p"),
                Heading(f"{key}_adjusted_p", f"{tr('Holm p')} ({title})", "p"),
            )
        columns[p] = [item.test.p for item in items]
        if len(items) > 1:
            columns[holm] = [item.adjusted_p for item in items]
    rows, notes = list(zip(*columns.values(), strict=True)), verdict_sentences(comparison, measures, result, numbers)
    return Sheet(tr("Differences, with paired 95% intervals"), list(columns), rows, 0, notes)


def class_differences_sheet(comparison: Comparison, report: Report, only: str | None = None) -> Sheet:
    """`report` names the classes. `only` names the one model to set against the baseline."""
    baseline = comparison.baseline
    before = {key: comparison.per_class(key, baseline) for key in _RATIOS}
    headings = [Heading("name", tr("Class"), "text"), Heading("baseline_f1", tr("F1 of {name}", name=baseline.name))]
    columns = [before["f1"].tolist()]
    others = [pair.second for pair in comparison.pairs if only in (None, pair.second.name)]
    for model in others:
        for key in _RATIOS:
            title = f"Δ {report.terms.say(METRICS[key].title)}" + (f" {model.name}" if len(others) > 1 else "")
            headings.append(Heading(f"{model.name}_{key}_difference", title, "difference"))
            columns.append((comparison.per_class(key, model) - before[key]).tolist())
    rows = [
        [report.all_names[code], *values] for code, *values in zip(comparison.codes.tolist(), *columns, strict=True)
    ]
    title = tr("Differences by class, with the runs pooled") if comparison.has_runs else tr("Differences by class")
    return Sheet(title, headings, rows)
