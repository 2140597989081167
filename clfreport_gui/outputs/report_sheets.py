"""The tables about one model: its report, matrix, confusions, groups and scores."""

from collections.abc import Sequence

import numpy as np

from clfreport_gui.core.curves import Curves
from clfreport_gui.core.groups import Group, Groups
from clfreport_gui.core.matrix import Matrix
from clfreport_gui.core.measures import mean_and_sd
from clfreport_gui.core.metrics import METRICS, SUMMARIES
from clfreport_gui.core.predictions import Array
from clfreport_gui.core.result import Result
from clfreport_gui.core.scoring import AREAS, MEASURES
from clfreport_gui.core.selection import OTHER
from clfreport_gui.messages import tr
from clfreport_gui.outputs.sheet import Cell, Heading, Sheet, Spread, estimate

MOST_MATRIX_CLASSES = 2000


def metric_heading(key: str) -> Heading:
    metric = METRICS[key]
    return Heading(key, tr(metric.title), "ratio" if metric.is_ratio else "amount")


def class_cell(result: Result, place: int, metric: str) -> Cell:
    if result.spreads and metric in result.spreads.classes:
        return Spread(*(float(own[result.report.codes[place]]) for own in result.spreads.classes[metric]))
    interval = result.intervals.of_class(metric, place) if result.intervals else None
    return estimate(float(result.report.values[metric][place]), interval)


def summary_cell(result: Result, summary: str, metric: str) -> Cell:
    if result.spreads and (summary, metric) in result.spreads.summaries:
        return Spread(*map(float, result.spreads.summaries[summary, metric]))
    interval = result.intervals.summaries.get((summary, metric)) if result.intervals else None
    return estimate(result.report.summary_value(summary, metric), interval)


def report_sheet(result: Result, *, translated: bool = True) -> Sheet:
    report = result.report
    rows: list[list[Cell]] = [
        [name, *(class_cell(result, place, key) for key in report.columns)] for place, name in enumerate(report.names)
    ]
    for summary in report.summaries:
        title = tr(SUMMARIES[summary].title) if translated else SUMMARIES[summary].title
        rows.append([title, *(summary_cell(result, summary, key) for key in report.columns)])
    headings = [Heading("name", tr("Class"), "text"), *map(metric_heading, report.columns)]
    return Sheet(tr("Classification report"), headings, rows, len(report.summaries))


def combined_report_sheet(results: Sequence[Result]) -> Sheet:
    """Every model in one table for programs, where columns tell classes from summaries."""
    headings, rows = [], []
    for result in results:
        sheet, report = report_sheet(result, translated=False), result.report
        headings = [Heading("kind", "", "text"), Heading("label", "", "text"), *sheet.headings]
        starts = [("class", label) for label in report.labels] + [("summary", key) for key in report.summaries]
        rows += [[*start, *row] for start, row in zip(starts, sheet.rows, strict=True)]
    sizes = [len(result.report.codes) + len(result.report.summaries) for result in results]
    if len(results) > 1:
        headings.append(Heading("model", "", "text"))
        for row, place in zip(rows, np.repeat(range(len(results)), sizes), strict=True):
            row.append(results[place].name)
    if any(result.evaluation.threshold is not None for result in results):
        headings.append(Heading("threshold", ""))
        for row, place in zip(rows, np.repeat(range(len(results)), sizes), strict=True):
            row.append(results[place].evaluation.threshold)
    return Sheet("", headings, rows)


def matrix_sheet(matrix: Matrix, cells: str) -> Sheet:
    """A square of very many classes would be mostly zeros, so those are listed as pairs."""
    title, values = tr("Confusion matrix"), matrix.values("count" if cells == "both" else cells)
    amount = Heading("count", tr("Count"), "amount") if values is matrix.amounts else Heading("share", tr("Share"))
    fixed = {OTHER: "(other)", matrix.unpredicted: "(no prediction)"}
    keys = [fixed.get(code, name) for code, name in zip(matrix.column_codes.tolist(), matrix.column_names, strict=True)]
    if matrix.shape[1] > MOST_MATRIX_CLASSES:
        entries = zip(matrix.rows.tolist(), matrix.columns.tolist(), values.tolist(), strict=True)
        listed = [[matrix.row_names[r], keys[c].replace("(no prediction)", ""), value] for r, c, value in entries]
        return Sheet(title, [*_pair_headings(), amount], listed)
    corner = Heading("true \\ predicted", tr("True \\ Predicted"), "text")
    headings = [Heading("label", tr("Label"), "text") if matrix.multilabel else corner]
    headings += [Heading(key, name, amount.kind) for key, name in zip(keys, matrix.column_names, strict=True)]
    rows = [[name, *row] for name, row in zip(matrix.row_names, matrix.dense(values).tolist(), strict=True)]
    return Sheet(title, headings, rows)


def _pair_headings() -> list[Heading]:
    return [Heading("true", tr("True"), "text"), Heading("predicted", tr("Predicted"), "text")]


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
        *(sides if matrix.multilabel else _pair_headings()),
        Heading("count", tr("Count"), "amount"),
        Heading("share_of_true", tr("Of true class")),
        Heading("share_of_mistakes", tr("Of all mistakes")),
    ]
    return Sheet(tr("Confusions"), headings, rows)


def group_spread(groups: Sequence[Group]) -> tuple[list[float], list[float]]:
    """The mean and sample standard deviation of each headline metric, over the groups that have it."""
    means, deviations = mean_and_sd(np.array([(own.accuracy, own.macro_f1, own.weighted_f1) for own in groups]))
    return means.tolist(), deviations.tolist()


def groups_sheet(groups: Groups) -> Sheet:
    """A mean over groups of any size would pass for the overall figure, so only runs get one."""
    grouping = groups.grouping
    rows: list[list[Cell]] = [
        [g.name, g.samples, estimate(g.accuracy, g.accuracy_interval), g.macro_f1, g.weighted_f1] for g in groups.listed
    ]
    if grouping.is_runs:
        means, deviations = group_spread(groups.listed)
        rows += [[tr("mean"), None, *means], [tr("standard deviation"), None, *deviations]]
    headings = [
        Heading("group", grouping.column, "text"),
        Heading("rows", tr("Samples"), "amount"),
        Heading("accuracy", tr("Accuracy")),
        Heading("macro_f1", tr("Macro F1")),
        Heading("weighted_f1", tr("Weighted F1")),
    ]
    title = tr("Groups by {column}, weakest first", column=grouping.column)
    title = tr("Groups by {column}", column=grouping.column) if grouping.is_ordered else title
    return Sheet(title, headings, rows, len(rows) - len(groups.listed))


def scores_sheets(result: Result) -> list[Sheet]:
    measures, report = result.measures(), result.report
    if measures is None or not measures.overall:
        return []
    headings = [Heading("measure", tr("Measure"), "text"), Heading("value", tr("Value"))]
    sheets = [Sheet(tr("Scores"), headings, [[tr(MEASURES[key]), value] for key, value in measures.overall.items()])]
    if measures.areas:
        rows: list[list[Cell]] = [
            [name, *(float(measures.areas[key][code]) for key in AREAS)]
            for name, code in zip(report.names, report.codes.tolist(), strict=True)
            if code < len(report.counts.present)
        ]
        headings = [Heading("name", tr("Class"), "text"), *(Heading(key, tr(MEASURES[key])) for key in AREAS)]
        sheets.append(Sheet(tr("Scores by class"), headings, rows))
    return sheets


def points_sheet(curves: Curves) -> Sheet:
    assert curves.rates
    titles = tr("Threshold"), tr("Precision"), tr("Recall"), tr("F1"), tr("False positive rate")
    columns = {"threshold": curves.thresholds, **vars(curves.rates)}
    headings = [Heading(key, title) for key, title in zip(columns, titles, strict=True)]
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
