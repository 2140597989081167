"""The tables and the figure of each thing that can be exported."""

from dataclasses import replace

import numpy as np

from clfreport_gui.core.curves import Curves, Rates, build_curves
from clfreport_gui.core.matrix import difference_matrix
from clfreport_gui.core.result import Result
from clfreport_gui.messages import UserError, shorten, tr
from clfreport_gui.outputs import comparison_sheets, report_sheets
from clfreport_gui.outputs.palette import LIGHT
from clfreport_gui.outputs.sheet import Sheet
from clfreport_gui.pipeline.analysis import Analysis
from clfreport_gui.pipeline.exporting.formats import MOST_PIXELS, Export
from clfreport_gui.pipeline.exporting.methods import caveats, comparison_sentences, decision_sentences, scope_sentences
from clfreport_gui.request import CELL_TITLES

DRAWN_POINTS = 2000
_EXPORTED_POINTS = 100_000


def sheets_of(analysis: Analysis, what: Export) -> list[Sheet]:
    result, matrix, sheets = analysis.result, analysis.matrix, []
    if what.subject == "report":
        for result in analysis.results:
            notes = scope_sentences(analysis, result) + caveats(analysis, result) * (
                what.format in ("markdown", "latex")
            )
            sheet = replace(report_sheets.report_sheet(result), notes=notes)
            sheets.append(replace(sheet, title=result.name) if analysis.comparison else sheet)
        return sheets
    if what.subject == "matrix":
        sheets = [report_sheets.matrix_sheet(matrix, analysis.request.view.cells)]
    elif what.subject == "confusions":
        sheets = [report_sheets.confusions_sheet(matrix, report_sheets.ranked_confusions(matrix))]
    elif what.subject == "groups" and analysis.groups:
        sheet = report_sheets.groups_sheet(analysis.request.scope.group_by or "", analysis.groups)
        return [replace(sheet, notes=decision_sentences(result))]
    elif what.subject == "comparison" and (comparison := analysis.comparison):
        models = comparison_sheets.models_sheet(comparison)
        return [
            replace(models, notes=[*models.notes, *comparison_sentences(analysis)]),
            comparison_sheets.differences_sheet(comparison),
            comparison_sheets.class_differences_sheet(comparison, result.report.all_names),
        ]
    elif what.subject == "scores" and (sheets := report_sheets.scores_sheets(result)):
        return sheets
    elif what.subject in ("curves", "reliability") and result.evaluation.scoring:
        curves = curves_of(result, curve_class(result, what.code), _EXPORTED_POINTS)
        sheets = [report_sheets.points_sheet(curves)] if curves.rates and what.subject == "curves" else []
        sheets += [report_sheets.reliability_sheet(curves)] if curves.reliability else []
    if not sheets:
        raise _nothing_to_export(what)
    return [replace(sheet, notes=scope_sentences(analysis)) for sheet in sheets]


def _nothing_to_export(what: Export) -> UserError:
    reasons = {
        "groups": tr("There are no groups to export. Choose a column to group by."),
        "comparison": tr("A comparison needs several models. Open several columns or files of predictions."),
    }
    return UserError(
        reasons.get(what.subject) or tr("That needs scores or probabilities, and this model has none that fit.")
    )


def curve_class(result: Result, wanted: int | None) -> int | None:
    """The class whose curves are shown: the one wanted if it has any, else the first that has."""
    ranked = result.evaluation.scoring.ranked_classes if result.evaluation.scoring else ()
    if wanted in ranked:
        return wanted
    return next((code for code in result.report.codes.tolist() if code in ranked), ranked[0] if ranked else None)


def curves_of(result: Result, code: int | None, most_points: int = DRAWN_POINTS) -> Curves:
    assert result.evaluation.scoring
    return build_curves(result.name, result.evaluation.scoring, code, most_points)


def current_point(result: Result, code: int | None) -> tuple[Rates, float | None] | None:
    if code is None:
        return None
    return Rates.of(result.report.counts.outcomes.of(code)), result.evaluation.threshold


def rival(analysis: Analysis) -> Result:
    """The model that is set against the baseline: the one on show or, if that is the baseline, the next."""
    return next(result for result in (analysis.result, *analysis.results) if result is not analysis.baseline)


def overlaid(analysis: Analysis) -> list[Result]:
    """The models whose curves are drawn together: no more than there are colours, the two compared among them."""
    scored = [result for result in analysis.results if result.evaluation.scoring]
    compared = (analysis.baseline, rival(analysis)) if analysis.comparison else ()
    chosen = sorted(scored, key=lambda result: result not in compared)[: len(LIGHT.series)]
    return [result for result in scored if result in chosen]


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
    threshold = result.evaluation.threshold
    captions = [result.name] * bool(analysis.comparison) + [analysis.request.scope.group or ""]
    captions += [] if threshold is None else [tr("Threshold {threshold}", threshold=threshold)]
    if what.subject == "curves":
        code = curve_class(result, what.code)
        shown = overlaid(analysis)
        curves = [curves_of(other, code) for other in shown]
        if not any(item.rates or item.reliability for item in curves):
            raise _nothing_to_export(what)
        captions += [] if code is None else [tr("{name} against the rest", name=shorten(result.report.all_names[code]))]
        draw_curves(figure, curves, LIGHT, current_point(result, code), " · ".join(filter(None, captions)))
        return figure_bytes(figure, what.format)
    if what.subject == "comparison":
        if not analysis.comparison:
            raise _nothing_to_export(what)
        matrix = difference_matrix(analysis.baseline.report, rival(analysis).report)
        captions[0] = f"{rival(analysis).name} − {analysis.baseline.name}"
    elif analysis.request.view.cells != "count":
        captions.append(tr(CELL_TITLES[analysis.request.view.cells]))
    draw_heatmap(figure, matrix, LIGHT, analysis.request.view.cells, caption=" · ".join(filter(None, captions)))
    return figure_bytes(figure, what.format)


def default_size(analysis: Analysis, subject: str) -> tuple[float, float]:
    if subject == "curves":
        return 7.0, 6.0
    height = float(np.clip(3.2 + 0.22 * analysis.matrix.shape[0], 3.6, 12))
    return (6.0 if analysis.matrix.multilabel else round(height + 1.2, 1)), round(height, 1)
