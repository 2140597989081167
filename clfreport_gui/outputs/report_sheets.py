"""The tables about one model: its report, matrix, confusions, groups and scores."""

from collections.abc import Sequence

import numpy as np

from clfreport_gui.core.curves import Curves, Plot
from clfreport_gui.core.formatting import Numbers
from clfreport_gui.core.groups import Group, Groups
from clfreport_gui.core.intervals import has_intervals
from clfreport_gui.core.matrix import Matrix
from clfreport_gui.core.measures import mean_and_sd
from clfreport_gui.core.metrics import METRICS, OUTCOMES, SUMMARIES
from clfreport_gui.core.predictions import Array
from clfreport_gui.core.result import Result
from clfreport_gui.core.scoring import AREAS, MEASURES
from clfreport_gui.core.selection import OTHER
from clfreport_gui.core.terms import USUAL, Terms
from clfreport_gui.messages import shorten, tr
from clfreport_gui.outputs.comparison_sheets import measure_title
from clfreport_gui.outputs.decisions import cut_text
from clfreport_gui.outputs.sheet import (
    UNDEFINED,
    Cell,
    Coefficient,
    Count,
    Heading,
    Sheet,
    Spread,
    estimate,
    measure_cell,
    typed,
)
from clfreport_gui.request import MEASURE_TITLES

MOST_MATRIX_CLASSES = 2000


def metric_heading(key: str, terms: Terms) -> Heading:
    metric = METRICS[key]
    return Heading(key, terms.say(metric.title), "ratio" if metric.is_ratio else "amount")


def class_cell(result: Result, place: int, metric: str) -> Cell:
    """scikit-learn's report has a stand-in for what is undefined. No other field's has."""
    report = result.report
    if result.spreads and metric in result.spreads.classes:
        return Spread(*(typed(metric, own[report.codes[place]]) for own in result.spreads.classes[metric]))
    if report.undefined[metric][place] and (report.terms is not USUAL or not METRICS[metric].is_share):
        return UNDEFINED
    interval = result.intervals.of_class(metric, place) if result.intervals else None
    return estimate(typed(metric, report.values[metric][place]), interval)


def summary_cell(result: Result, summary: str, metric: str) -> Cell:
    report = result.report
    if summary not in report.averages and metric == report.column_of_singles:
        metric = "f1"
    key = summary if metric == "f1" else metric
    if result.spreads and (summary, metric) in result.spreads.summaries:
        return Spread(*(typed(key, float(own)) for own in result.spreads.summaries[summary, metric]))
    value = report.summary_value(summary, metric)
    interval = result.intervals.summaries.get((summary, metric)) if result.intervals else None
    return None if value is None else estimate(typed(key, value), interval)


def report_sheet(result: Result, *, translated: bool = True) -> Sheet:
    report, terms, columns = result.report, result.report.terms, result.report.shown_columns
    rows: list[list[Cell]] = [
        [name, *(class_cell(result, place, key) for key in columns)] for place, name in enumerate(report.names)
    ]
    for summary in report.shown_summaries:
        title = terms.say(SUMMARIES[summary].title) if translated else SUMMARIES[summary].title
        rows.append([title, *(summary_cell(result, summary, key) for key in columns)])
    headings = [Heading("name", tr("Class"), "text"), *(metric_heading(key, terms) for key in columns)]
    return Sheet(terms.say("Classification report"), headings, rows, len(report.shown_summaries))


def diagnostic_keys(results: Sequence[Result]) -> list[str]:
    """The measure in each row of the diagnostic table."""
    report, is_ranked = results[0].report, any(own.evaluation.scoring for own in results)
    ratios = [key for key in report.shown_columns if METRICS[key].is_ratio]
    singles = [key for key in dict.fromkeys(["accuracy", *report.shown_summaries]) if key in report.overall]
    return [*ratios, *singles, *(["roc_auc"] if is_ranked else []), *OUTCOMES]


def diagnostic_sheet(results: Sequence[Result]) -> Sheet:
    """One summary of the positive class, with a column for each test. Slow the first time, with scores."""
    report, rows = results[0].report, list[list[Cell]]()

    def cell(result: Result, key: str) -> Cell:
        if key in OUTCOMES:
            return Count(result.value_of(key))
        if key == "roc_auc" and not result.evaluation.scoring:
            return None
        if result.spreads:
            return Spread(*(typed(key, float(own)) for own in mean_and_sd(result.by_run(key))))
        return measure_cell(key, result.value_of(key), result.interval_of(key))

    for key in diagnostic_keys(results):
        title = MEASURE_TITLES.get(key) or (METRICS[key] if key in METRICS else SUMMARIES[key]).title
        rows.append([report.terms.say(title), *(cell(result, key) for result in results)])
    if any(cuts := [cut_text(result.evaluation) for result in results]):
        rows.append([report.terms.say("Threshold"), *cuts])
    headings = [Heading("measure", tr("Measure"), "text"), *(Heading(own.name, own.name) for own in results)]
    title = tr("Diagnostic accuracy for {name}", name=report.all_names[results[0].positive or 0])
    if has_intervals(report.counts) and not results[0].spreads:
        title = tr("{title}, with 95% intervals", title=title)
    return Sheet(title, headings, rows)


def combined_report_sheet(results: Sequence[Result]) -> Sheet:
    """Every model in one table for programs, where columns tell classes from summaries."""
    headings, rows = [], []
    for result in results:
        sheet, report = report_sheet(result, translated=False), result.report
        headings = [Heading("kind", "", "text"), Heading("label", "", "text"), *sheet.headings]
        starts = [("class", label) for label in report.labels] + [("summary", key) for key in report.shown_summaries]
        rows += [[*start, *row] for start, row in zip(starts, sheet.rows, strict=True)]
    sizes = [len(result.report.codes) + len(result.report.shown_summaries) for result in results]
    if len(results) > 1:
        headings.append(Heading("model", "", "text"))
        for row, place in zip(rows, np.repeat(range(len(results)), sizes), strict=True):
            row.append(results[place].name)
    if any(result.evaluation.threshold is not None for result in results):
        headings.append(Heading("threshold", "", "threshold"))
        for row, place in zip(rows, np.repeat(range(len(results)), sizes), strict=True):
            row.append(results[place].evaluation.threshold)
    if any((scores := own.evaluation.model.scores) and scores.is_falling for own in results):
        headings.append(Heading("positive_if", "", "text"))
        for row, place in zip(rows, np.repeat(range(len(results)), sizes), strict=True):
            row.append(cut_text(results[place].evaluation))
    return Sheet("", headings, rows)


def matrix_sheet(matrix: Matrix, cells: str) -> Sheet:
    """A square of very many classes would be mostly zeros, so those are listed as pairs."""
    title, values = matrix.terms.say("Confusion matrix"), matrix.values("count" if cells == "both" else cells)
    amount = Heading("count", tr("Count"), "amount") if values is matrix.amounts else Heading("share", tr("Share"))
    fixed = {OTHER: "(other)", matrix.unpredicted: "(no prediction)"}
    keys = [fixed.get(code, name) for code, name in zip(matrix.column_codes.tolist(), matrix.column_names, strict=True)]
    if matrix.shape[1] > MOST_MATRIX_CLASSES:
        entries = zip(matrix.rows.tolist(), matrix.columns.tolist(), values.tolist(), strict=True)
        listed = [[matrix.row_names[r], keys[c].replace("(no prediction)", ""), value] for r, c, value in entries]
        return Sheet(title, [*_pair_headings(matrix.terms), amount], listed)
    corner = Heading("true \\ predicted", matrix.terms.say("True \\ Predicted"), "text")
    headings = [Heading("label", tr("Label"), "text") if matrix.multilabel else corner]
    headings += [Heading(key, name, amount.kind) for key, name in zip(keys, matrix.column_names, strict=True)]
    rows = [[name, *row] for name, row in zip(matrix.row_names, matrix.dense(values).tolist(), strict=True)]
    return Sheet(title, headings, rows)


def _pair_headings(terms: Terms) -> list[Heading]:
    return [Heading("true", terms.say("True"), "text"), Heading("predicted", terms.say("Predicted"), "text")]


def ranked_confusions(matrix: Matrix, most: int | None = None) -> Array:
    """The matrix's entries that are mistakes, the most frequent first."""
    errors = np.flatnonzero(~matrix.good & ~matrix.neutral)
    return errors[np.argsort(-matrix.amounts[errors], kind="stable")[:most]]


def confusions_sheet(matrix: Matrix, entries: Array) -> Sheet:
    mistakes = matrix.amounts[~matrix.good & ~matrix.neutral].sum()
    columns = matrix.rows, matrix.columns, matrix.amounts, matrix.values("true")
    rows = [
        [matrix.row_names[row], matrix.column_names[column], amount, share, amount / mistakes]
        for row, column, amount, share in zip(*(values[entries].tolist() for values in columns), strict=True)
    ]
    sides = [Heading("label", tr("Label"), "text"), Heading("mistake", tr("Mistake"), "text")]
    headings = [
        *(sides if matrix.multilabel else _pair_headings(matrix.terms)),
        Heading("count", tr("Count"), "amount"),
        Heading("share_of_true", matrix.terms.say("Of true class")),
        Heading("share_of_mistakes", matrix.terms.say("Of all mistakes")),
    ]
    return Sheet(matrix.terms.say("Confusions"), headings, rows)


def group_spread(groups: Sequence[Group], keys: Sequence[str]) -> tuple[list[float], list[float]]:
    """The mean and sample standard deviation of each measure, over the groups that have it."""
    means, deviations = mean_and_sd(np.array([[own.values[key] for key in keys] for own in groups]))
    return means.tolist(), deviations.tolist()


def groups_sheet(groups: Groups, result: Result, more: Sequence[str] = ()) -> Sheet:
    """A mean over groups of any size would pass for the overall figure, so only runs get one."""
    grouping, keys = groups.grouping, list(dict.fromkeys([*groups.measures, *more]))
    # One interval shows how little a small group tells, and more would crowd the table. Medicine reads two together.
    with_interval = [*keys[: 2 if result.is_diagnostic else 1], *more]
    rows: list[list[Cell]] = [
        [
            own.name,
            own.samples,
            *(
                measure_cell(key, own.values[key], own.intervals.get(key) if key in with_interval else None)
                for key in keys
            ),
        ]
        for own in groups.listed
    ]
    if grouping.is_runs:
        for title, values in zip(
            (tr("mean"), tr("standard deviation")), group_spread(groups.listed, keys), strict=True
        ):
            rows.append([title, None, *map(typed, keys, values)])
    headings = [Heading("group", grouping.column, "text"), Heading("rows", tr("Samples"), "amount")]
    headings += [Heading(key, measure_title(key, result)) for key in keys]
    title = tr("Groups by {column}, weakest first", column=grouping.column)
    title = tr("Groups by {column}", column=grouping.column) if grouping.is_ordered else title
    return Sheet(title, headings, rows, len(rows) - len(groups.listed))


def scores_sheets(result: Result, *, with_interval: bool) -> list[Sheet]:
    measures, report = result.measures(), result.report
    if measures is None or not measures.overall:
        return []
    headings = [Heading("measure", tr("Measure"), "text"), Heading("value", tr("Value"))]
    interval = result.interval_of("roc_auc") if result.delong() and with_interval else None
    overall: list[list[Cell]] = [
        [
            tr(MEASURES[key]),
            estimate(value if key.startswith("top") else Coefficient(value), interval if key == "roc_auc" else None),
        ]
        for key, value in measures.overall.items()
    ]
    sheets = [Sheet(tr("Scores"), headings, overall)]
    if measures.areas:
        rows: list[list[Cell]] = [
            [name, *(Coefficient(measures.areas[key][code]) for key in AREAS)]
            for name, code in zip(report.names, report.codes.tolist(), strict=True)
            if code < len(report.counts.present)
        ]
        headings = [Heading("name", tr("Class"), "text"), *(Heading(key, tr(MEASURES[key])) for key in AREAS)]
        sheets.append(Sheet(tr("Scores by class"), headings, rows))
    return sheets


def plot_sheet(result: Result, plot: Plot) -> Sheet:
    """The few measures that go with a plot."""
    measures, curves = result.measures(), next(own for own in plot.models if own.model == result.name)
    overall, rows = dict(measures.overall) if measures else {}, list[list[Cell]]()
    if plot.kind == "calibration":
        titles = {
            "calibration_error": tr("Calibration error"),
            "brier_score": tr("Brier score"),
            "log_loss": tr("Log loss"),
        }
    else:
        rows.append([tr("ROC AUC"), measure_cell("roc_auc", curves.roc_auc)])
        if curves.auc_interval:
            rows.append([tr("95% CI"), Numbers(3).span(*curves.auc_interval)])
        rows.append([tr("AP"), measure_cell("average_precision", curves.average_precision)])
        titles = (
            {"roc_auc": tr("Macro ROC AUC"), "average_precision": tr("Macro AP")} if result.positive is None else {}
        )
        titles |= {key: tr(title) for key, title in MEASURES.items() if key.startswith("top")}
    rows += [
        [title, overall[key] if key.startswith("top") else Coefficient(overall[key])]
        for key, title in titles.items()
        if key in overall
    ]
    return Sheet(tr("Scores"), [Heading("measure", shorten(result.name, 16), "text"), Heading("value", "")], rows)


def points_sheet(curves: Curves, terms: Terms) -> Sheet:
    assert curves.rates and curves.thresholds is not None
    titles = map(terms.say, ("Threshold", "Precision", "Recall", "F1", "False positive rate"))
    columns = {"threshold": curves.thresholds, **vars(curves.rates)}
    headings = [
        Heading(key, title, "threshold" if key == "threshold" else "ratio")
        for key, title in zip(columns, titles, strict=True)
    ]
    return Sheet(tr("Curves"), headings, np.column_stack(list(columns.values())).tolist())


def reliability_sheet(curves: Curves) -> Sheet:
    assert curves.reliability
    headings = [
        Heading("mean_probability", tr("Predicted probability")),
        Heading("observed_share", tr("Observed share")),
        Heading("count", tr("Samples"), "amount"),
    ]
    bins = curves.reliability
    return Sheet(tr("Reliability"), headings, np.column_stack([bins.predicted, bins.observed, bins.amount]).tolist())
