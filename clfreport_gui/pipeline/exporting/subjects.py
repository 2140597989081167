"""The tables of each thing that can be exported."""

from dataclasses import replace

from clfreport_gui.core.curves import build_curves
from clfreport_gui.core.formatting import amount_text, percent_text
from clfreport_gui.core.groups import OF_EVERY_GROUP
from clfreport_gui.core.result import Result
from clfreport_gui.messages import UserError, tr
from clfreport_gui.outputs import comparison_sheets, report_sheets
from clfreport_gui.outputs.sheet import Sheet
from clfreport_gui.pipeline import plots
from clfreport_gui.pipeline.analysis import Analysis
from clfreport_gui.pipeline.exporting import methods
from clfreport_gui.pipeline.exporting.formats import Export

OF_EVERY_MODEL = ("models", "runs", "comparison")
_EXPORTED_POINTS = 100_000


def sheets_of(analysis: Analysis, what: Export) -> list[Sheet]:
    if what.subject == "report" and analysis.result.is_diagnostic:
        return [diagnostic_table(analysis)]
    if what.subject == "report":
        sheets = []
        for result in analysis.results:
            notes = methods.report_sentences(analysis, result)
            notes += methods.caveats(analysis, result) if what.format in ("markdown", "latex") else []
            sheet = replace(report_sheets.report_sheet(result), notes=notes)
            sheets.append(replace(sheet, title=result.name) if methods.names_its_model(analysis) else sheet)
        return sheets
    if what.subject in OF_EVERY_MODEL:
        first, *rest = _of_every_model(analysis, what)
        return [replace(first, notes=[*first.notes, *methods.comparison_sentences(analysis)]), *rest]
    if what.subject in ("scores", "curves", "reliability"):
        analysis = replace(analysis, result=plots.plotted(analysis))
    if not (sheets := _of_one_model(analysis, what)):
        raise nothing_to_export(what)
    notes = methods.scope_sentences(analysis)
    if what.subject == "groups":
        notes = methods.model_sentences(analysis, analysis.pooled) + methods.row_sentences(
            analysis, with_run=False, with_group=False
        )
    return [replace(sheet, notes=[*methods.naming_sentences(analysis), *notes]) for sheet in sheets]


def diagnostic_table(analysis: Analysis) -> Sheet:
    counts, notes = analysis.result.report.counts.of_samples, []
    positives = float(counts.margins.true[analysis.result.positive or 0])
    values = {
        "part": amount_text(positives),
        "count": amount_text(counts.total),
        "share": percent_text(positives / counts.total),
    }
    notes.append(tr("{part} of {count} cases are positive by the reference standard ({share}).", **values))
    if any(own.invalid_rate > 1e-9 for own in analysis.results):
        notes.append(tr("A case with no result counts as not positive, and against the accuracy."))
    for result in analysis.results:
        notes += [f"{result.name}: {own}" for own in methods.model_sentences(analysis, result)]
    notes += [*methods.row_sentences(analysis), methods.interval_sentence(analysis.result)]
    return replace(report_sheets.diagnostic_sheet(analysis.results), notes=notes)


def _of_every_model(analysis: Analysis, what: Export) -> list[Sheet]:
    comparison, result = analysis.comparison, analysis.result
    if what.subject == "runs" and comparison and comparison.has_runs:
        return [comparison_sheets.runs_sheet(analysis.models, analysis.measures)]
    if what.subject == "models":
        return [comparison_sheets.models_sheet(analysis.models, analysis.measures)]
    if what.subject == "comparison" and comparison and comparison.pairs:
        return [
            comparison_sheets.models_sheet(analysis.models, analysis.measures),
            comparison_sheets.differences_sheet(
                comparison, analysis.verdicts_on, result, analysis.numbers, for_programs=what.format == "csv"
            ),
            comparison_sheets.class_differences_sheet(comparison, result.report),
        ]
    raise nothing_to_export(what)


def _of_one_model(analysis: Analysis, what: Export) -> list[Sheet]:
    result, matrix = analysis.result, analysis.matrix
    if what.subject == "matrix":
        return [report_sheets.matrix_sheet(matrix, analysis.request.view.cells)]
    if what.subject == "confusions":
        return [report_sheets.confusions_sheet(matrix, report_sheets.ranked_confusions(matrix))]
    if what.subject == "groups":
        more = OF_EVERY_GROUP if what.format == "csv" else ()
        return [report_sheets.groups_sheet(analysis.groups, result, more)] if analysis.groups else []
    if what.subject == "scores" or not result.evaluation.scoring:
        return report_sheets.scores_sheets(
            result, with_interval=analysis.request.report.intervals or result.is_diagnostic
        )
    curves = build_curves(result, plots.curve_class(result, what.code), _EXPORTED_POINTS)
    sheets = [report_sheets.points_sheet(curves, analysis.terms)] if curves.rates and what.subject == "curves" else []
    return sheets + ([report_sheets.reliability_sheet(curves)] if curves.reliability else [])


def nothing_to_export(what: Export) -> UserError:
    reasons = {
        "groups": tr("There are no groups to export. Choose a column to group by."),
        "runs": tr("There are no runs to export. They need a column of folds or seeds."),
        "comparison": tr("A comparison needs several models. Open several columns or files of predictions."),
    }
    return UserError(
        reasons.get(what.subject) or tr("That needs scores or probabilities, and this model has none that fit.")
    )


def rival(analysis: Analysis) -> Result:
    """The model that is set against the baseline: the one on show or, if that is the baseline, the next."""
    return next(result for result in (analysis.pooled, *analysis.models) if result is not analysis.baseline)
