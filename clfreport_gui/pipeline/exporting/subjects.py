"""The tables and the figure of each thing that can be exported."""

from dataclasses import replace
from itertools import islice

import numpy as np

from clfreport_gui.core.curves import Curves, Rates, build_curves
from clfreport_gui.core.matrix import difference_matrix
from clfreport_gui.core.result import Result
from clfreport_gui.messages import UserError, shorten, tr
from clfreport_gui.outputs import comparison_sheets, report_sheets
from clfreport_gui.outputs.dot_plot import Dots, draw_dots
from clfreport_gui.outputs.palette import LIGHT
from clfreport_gui.outputs.sheet import Sheet
from clfreport_gui.pipeline.analysis import Analysis
from clfreport_gui.pipeline.exporting import methods
from clfreport_gui.pipeline.exporting.formats import MOST_PIXELS, Export
from clfreport_gui.request import CELL_TITLES

OF_EVERY_MODEL = ("models", "runs", "comparison")
DRAWN_POINTS = 2000
_MOST_RUNS_DRAWN = 100
_EXPORTED_POINTS = 100_000


def sheets_of(analysis: Analysis, what: Export) -> list[Sheet]:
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
        notes = methods.model_sentences(analysis.pooled) + methods.row_sentences(
            analysis, with_run=False, with_group=False
        )
    return [replace(sheet, notes=[*methods.naming_sentences(analysis), *notes]) for sheet in sheets]


def _of_every_model(analysis: Analysis, what: Export) -> list[Sheet]:
    comparison, result = analysis.comparison, analysis.result
    if what.subject == "runs" and comparison and comparison.has_runs:
        return [comparison_sheets.runs_sheet(analysis.models, analysis.measures)]
    if what.subject == "models":
        return [comparison_sheets.models_sheet(analysis.models, analysis.measures)]
    if what.subject == "comparison" and comparison and comparison.pairs:
        return [
            comparison_sheets.models_sheet(analysis.models, analysis.measures),
            comparison_sheets.differences_sheet(comparison, analysis.verdict_on, result),
            comparison_sheets.class_differences_sheet(comparison, result.report.all_names),
        ]
    raise _nothing_to_export(what)


def _of_one_model(analysis: Analysis, what: Export) -> list[Sheet]:
    result, matrix = analysis.result, analysis.matrix
    if what.subject == "matrix":
        return [report_sheets.matrix_sheet(matrix, analysis.request.view.cells)]
    if what.subject == "confusions":
        return [report_sheets.confusions_sheet(matrix, report_sheets.ranked_confusions(matrix))]
    if what.subject == "groups":
        return [report_sheets.groups_sheet(analysis.groups)] if analysis.groups else []
    if what.subject == "scores" or not result.evaluation.scoring:
        return report_sheets.scores_sheets(result)
    curves = build_curves(result.name, result.evaluation.scoring, curve_class(result, what.code), _EXPORTED_POINTS)
    sheets = [report_sheets.points_sheet(curves)] if curves.rates and what.subject == "curves" else []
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


def curve_class(result: Result, wanted: int | None) -> int | None:
    """The class whose curves are shown: the one wanted if it has any, else the first that has."""
    ranked = result.evaluation.scoring.ranked_classes if result.evaluation.scoring else ()
    if wanted in ranked:
        return wanted
    return next((code for code in result.report.codes.tolist() if code in ranked), ranked[0] if ranked else None)


def curves_of(result: Result, code: int | None, *, with_runs: bool = True) -> Curves:
    assert result.evaluation.scoring
    curves = build_curves(result.name, result.evaluation.scoring, code, DRAWN_POINTS)
    if not (with_runs and result.breakdown.has_runs and code is not None and curves.rates):
        return curves
    scorings = islice(filter(None, result.breakdown.run_scorings()), _MOST_RUNS_DRAWN)
    rankings = (scoring.ranking(code) for scoring in scorings)
    return replace(curves, runs=tuple(Rates.of(own.at(own.thresholds(DRAWN_POINTS // 10))) for own in rankings))


def current_point(result: Result, code: int | None) -> tuple[Rates, float | None] | None:
    if code is None:
        return None
    return Rates.of(result.report.counts.outcomes.of(code)), result.evaluation.threshold


def rival(analysis: Analysis) -> Result:
    """The model that is set against the baseline: the one on show or, if that is the baseline, the next."""
    return next(result for result in (analysis.pooled, *analysis.models) if result is not analysis.baseline)


def overlaid(analysis: Analysis) -> list[Result]:
    """The models whose curves are drawn together: no more than there are colours, the two compared among them."""
    scored = [result for result in analysis.models if result.evaluation.scoring]
    compared = (analysis.baseline, rival(analysis)) if len(analysis.models) > 1 else ()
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
    is_of_all = what.subject in OF_EVERY_MODEL or (what.subject == "curves" and len(overlaid(analysis)) > 1)
    scope = methods.scope_of(analysis, with_run=not is_of_all)
    captions = [result.name if methods.names_its_model(analysis) and not is_of_all else ""]
    captions += [*(own.shown for own in analysis.filters), scope.get("group", ""), scope.get("run", "")]
    captions += [] if threshold is None else [tr("Threshold {threshold}", threshold=threshold)]
    if what.subject == "models":
        dots = [Dots.of(own, analysis.verdict_on) for own in analysis.models]
        title = comparison_sheets.measure_title(analysis.verdict_on, result)
        draw_dots(figure, dots, title, LIGHT, " · ".join(filter(None, captions)))
        return figure_bytes(figure, what.format)
    if what.subject == "curves":
        code = curve_class(result, what.code)
        shown = overlaid(analysis) if is_of_all else [own for own in analysis.results if own.evaluation.scoring]
        curves = [curves_of(other, code, with_runs=not is_of_all) for other in shown]
        if not any(item.rates or item.reliability for item in curves):
            raise _nothing_to_export(what)
        captions += [] if code is None else [tr("{name} against the rest", name=shorten(result.report.all_names[code]))]
        draw_curves(figure, curves, LIGHT, current_point(result, code), " · ".join(filter(None, captions)))
        return figure_bytes(figure, what.format)
    if what.subject == "comparison":
        if len(analysis.models) == 1:
            raise _nothing_to_export(what)
        matrix = difference_matrix(analysis.baseline.report, rival(analysis).report)
        captions[0] = f"{rival(analysis).name} − {analysis.baseline.name}"
    elif analysis.request.view.cells != "count":
        captions.append(tr(CELL_TITLES[analysis.request.view.cells]))
    draw_heatmap(figure, matrix.compact, LIGHT, analysis.request.view.cells, caption=" · ".join(filter(None, captions)))
    return figure_bytes(figure, what.format)


def default_size(analysis: Analysis, subject: str) -> tuple[float, float]:
    if subject == "curves":
        return 7.0, 6.0
    if subject == "models":
        return 6.0, round(float(np.clip(0.8 + 0.45 * len(analysis.models), 2, 10)), 1)
    height = float(np.clip(3.2 + 0.22 * analysis.matrix.shape[0], 3.6, 12))
    return (6.0 if analysis.matrix.multilabel else round(height + 1.2, 1)), round(height, 1)
