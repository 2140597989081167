"""The tables and the figure of each thing that can be exported."""

from dataclasses import replace

import numpy as np

from clfreport_gui.core.curves import build_curves
from clfreport_gui.core.formatting import amount_text, percent_text
from clfreport_gui.core.groups import OF_EVERY_GROUP
from clfreport_gui.core.matrix import difference_matrix
from clfreport_gui.core.result import Result
from clfreport_gui.messages import UserError, shorten, tr
from clfreport_gui.outputs import comparison_sheets, report_sheets
from clfreport_gui.outputs.decisions import cut_text, prevalence_text
from clfreport_gui.outputs.dot_plot import Dots, draw_dots
from clfreport_gui.outputs.palette import LIGHT
from clfreport_gui.outputs.sheet import Sheet
from clfreport_gui.pipeline import plots
from clfreport_gui.pipeline.analysis import Analysis
from clfreport_gui.pipeline.exporting import methods
from clfreport_gui.pipeline.exporting.formats import MOST_PIXELS, Export
from clfreport_gui.request import CELL_TITLES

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
    if not (sheets := _of_one_model(analysis, what)):
        raise _nothing_to_export(what)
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
    raise _nothing_to_export(what)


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


def _nothing_to_export(what: Export) -> UserError:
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


def figure_of(analysis: Analysis, what: Export) -> bytes:
    """Always in print colours."""
    from clfreport_gui.outputs.curve_plots import draw_curves
    from clfreport_gui.outputs.figures import figure_bytes, new_figure
    from clfreport_gui.outputs.heatmap import draw_heatmap

    result, matrix = analysis.result, analysis.matrix
    width, height = what.size or default_size(analysis, what.subject)
    if width * height * what.dpi**2 > MOST_PIXELS:
        raise UserError(tr("That figure would have too many pixels. Choose a smaller size or resolution."))
    figure = new_figure(width, height, what.dpi, LIGHT)
    kind = analysis.request.view.plot or plots.chosen_plot(analysis) or ""
    if what.subject == "curves":
        if kind not in plots.possible_plots(analysis):
            raise _nothing_to_export(what)
        result = plots.plotted(analysis)
    is_of_all = what.subject in OF_EVERY_MODEL or (what.subject == "curves" and len(plots.overlaid(analysis, kind)) > 1)
    scope = methods.scope_of(analysis, with_run=what.subject not in OF_EVERY_MODEL)
    captions = [result.name if methods.names_its_model(analysis) and not is_of_all else ""]
    captions += [*(own.shown for own in analysis.filters), scope.get("group", ""), scope.get("run", "")]
    if (
        (cut := cut_text(result.evaluation))
        and not is_of_all
        and not (what.subject == "curves" and kind not in ("roc", "pr"))
    ):
        captions.append(analysis.terms.say("Threshold {threshold}", threshold=cut))
    if (prevalence := analysis.request.scope.prevalence) is not None:
        captions.append(tr("Prevalence {share}", share=prevalence_text(prevalence)))
    captions += [tr("Weighed by area")] if analysis.request.scope.area else []
    if what.subject == "models":
        dots = [Dots.of(own, analysis.verdict_on) for own in analysis.models]
        title = comparison_sheets.measure_title(analysis.verdict_on, result)
        draw_dots(figure, dots, title, LIGHT, " · ".join(filter(None, captions)))
        return figure_bytes(figure, what.format)
    if what.subject == "curves":
        plot = plots.build_plot(analysis, kind, what.code)
        if result.positive is None and any(own.rates for own in plot.models):
            captions.append(tr("{name} against the rest", name=shorten(plot.classes[0])))
        draw_curves(figure, plot, LIGHT, " · ".join(filter(None, captions)))
        return figure_bytes(figure, what.format)
    if what.subject == "comparison":
        if len(analysis.models) == 1:
            raise _nothing_to_export(what)
        matrix = difference_matrix(analysis.baseline.report, rival(analysis).report)
        captions[0] = f"{rival(analysis).name} − {analysis.baseline.name}"
    elif analysis.request.view.cells != "count":
        captions.append(analysis.terms.say(CELL_TITLES[analysis.request.view.cells]))
    draw_heatmap(figure, matrix.compact, LIGHT, analysis.request.view.cells, caption=" · ".join(filter(None, captions)))
    return figure_bytes(figure, what.format)


def default_size(analysis: Analysis, subject: str) -> tuple[float, float]:
    if subject == "curves":
        kind = plots.chosen_plot(analysis) or "roc"
        is_wide = kind in ("threshold", "distribution")
        return (6.0, 4.0) if is_wide else (4.5, round(4.6 + 0.2 * len(plots.overlaid(analysis, kind)), 1))
    if subject == "models":
        return 6.0, round(float(np.clip(0.8 + 0.45 * len(analysis.models), 2, 10)), 1)
    height = float(np.clip(3.2 + 0.22 * analysis.matrix.shape[0], 3.6, 12))
    return (6.0 if analysis.matrix.multilabel else round(height + 1.2, 1)), round(height, 1)
