"""Finds what the user names in an analysis."""

from clfreport_gui.core.explain import explain
from clfreport_gui.core.selection import Selection
from clfreport_gui.inputs.build.labels import find_label
from clfreport_gui.messages import UserError, quoted, tr
from clfreport_gui.outputs.text import printable
from clfreport_gui.pipeline.analysis import Analysis


def class_code(analysis: Analysis, wanted: str) -> int:
    """By label or by name."""
    report = analysis.result.report
    for texts in (report.labels, report.names):
        if (found := find_label(wanted, texts)) is not None:
            return int(report.codes[texts.index(found)])
    raise UserError(
        tr(
            "The report has no class “{label}”. Choose one of {classes}.",
            label=wanted,
            classes=quoted(report.names, 12),
        )
    )


def explanation_text(analysis: Analysis, wanted: str) -> str:
    """The worked calculation of each value in a class's row, or in a summary row such as "macro"."""
    report, summary = analysis.result.report, wanted.removesuffix(" avg")
    if wanted == "roc_auc" and wanted in analysis.possible_measures:
        selections = [Selection(summary=wanted)]
    elif summary in report.summaries and wanted not in report.labels:
        columns = [key for key in report.columns if report.summary_value(summary, key) is not None and key != "support"]
        selections = [Selection(summary=summary, metric=key) for key in columns]
    else:
        selections = [Selection(code=class_code(analysis, wanted), metric=key) for key in report.shown_columns]
    found = (explain(analysis.result, analysis.matrix, item, analysis.numbers) for item in selections)
    return "\n\n".join("\n".join(map(printable, item.lines())) for item in found if item)
