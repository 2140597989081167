"""Which plots an analysis's scores allow, and what each shows."""

from clfreport_gui.core.curves import Plot, build_curves
from clfreport_gui.core.result import Result
from clfreport_gui.messages import tr
from clfreport_gui.outputs.palette import LIGHT
from clfreport_gui.pipeline.analysis import Analysis
from clfreport_gui.request import PLOTS, SCORE_KINDS

_DRAWN_POINTS = 2000


def plotted(analysis: Analysis) -> Result:
    """The model on show or, if that has no scores, the first that has."""
    return next((own for own in (analysis.result, *analysis.results) if own.evaluation.scoring), analysis.result)


def possible_plots(analysis: Analysis) -> list[str]:
    if not (scoring := plotted(analysis).evaluation.scoring):
        return []
    if not scoring.scores.classes:
        return ["calibration"] if scoring.scores.kind == "confidence" else []
    return [kind for kind in PLOTS if kind != "calibration" or scoring.is_probability]


def chosen_plot(analysis: Analysis) -> str | None:
    possible = possible_plots(analysis)
    return analysis.request.view.plot if analysis.request.view.plot in possible else next(iter(possible), None)


def curve_class(result: Result, wanted: int | None) -> int | None:
    """The class whose curves are shown: the one wanted if it has any, else the first that has."""
    ranked = result.evaluation.scoring.ranked_classes if result.evaluation.scoring else ()
    if wanted in ranked:
        return wanted
    return next((code for code in result.report.codes.tolist() if code in ranked), ranked[0] if ranked else None)


def overlaid(analysis: Analysis, kind: str) -> list[Result]:
    """No more than there are colours, with the one on show and the baseline among them. Labels alone are a point."""
    shown = plotted(analysis)
    if kind in ("threshold", "distribution"):
        return [shown]
    is_point = kind != "calibration" and shown.positive is not None
    eligible = [own for own in analysis.results if own.evaluation.scoring or is_point]
    first = shown.name, analysis.result.name, analysis.baseline.name
    chosen = sorted(eligible, key=lambda own: own.name not in first)[: len(LIGHT.series)]
    return [own for own in eligible if own in chosen]


def scale_of(result: Result) -> str:
    """A measurement goes by its own name."""
    assert result.evaluation.scoring
    kind = result.evaluation.scoring.scores.kind
    if kind in ("other", "margin"):
        return result.name if result.evaluation.model.predicted is None else tr("Score")
    is_softmax = kind == "logit" and not result.evaluation.scoring.takes_threshold
    return tr(SCORE_KINDS["logit" if kind == "logit" and not is_softmax else "probability"])


def build_plot(analysis: Analysis, kind: str, wanted: int | None) -> Plot:
    shown, results = plotted(analysis), overlaid(analysis, kind)
    code, names = curve_class(shown, wanted), shown.report.all_names
    models = [build_curves(own, code, _DRAWN_POINTS, with_runs=len(results) == 1) for own in results]
    classes = names[code or 0], tr("The rest") if shown.positive is None else names[1 - shown.positive]
    threshold = shown.evaluation.threshold_of(code)
    return Plot(kind, models, analysis.terms, analysis.numbers.percent, classes, scale_of(shown), threshold)
