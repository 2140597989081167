"""The figure of each thing that can be exported, in print colours and the request's style."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from clfreport_gui.core.formatting import Numbers
from clfreport_gui.core.matrix import Matrix, difference_matrix
from clfreport_gui.core.terms import TERMS
from clfreport_gui.inputs.shape.counted import OnlyShares
from clfreport_gui.messages import UserError, shorten, tr
from clfreport_gui.outputs.comparison_sheets import measure_title
from clfreport_gui.outputs.curve_plots import draw_curves
from clfreport_gui.outputs.decisions import cut_text, prevalence_text
from clfreport_gui.outputs.dot_plot import Dots, draw_dots
from clfreport_gui.outputs.figures import figure_bytes, new_figure, scale, typeface
from clfreport_gui.outputs.heatmap import draw_heatmap, heatmap_size
from clfreport_gui.outputs.heatmap_grid import Grid
from clfreport_gui.outputs.palette import FOR_PRINT
from clfreport_gui.pipeline import plots
from clfreport_gui.pipeline.analysis import Analysis
from clfreport_gui.pipeline.exporting import methods
from clfreport_gui.pipeline.exporting.formats import MOST_PIXELS, Export
from clfreport_gui.pipeline.exporting.subjects import OF_EVERY_MODEL, nothing_to_export, rival
from clfreport_gui.request import CELL_TITLES, FigureStyle, Request


def image_of(analysis: Analysis, what: Export) -> bytes:
    return figure_bytes(figure_of(analysis, what), what.format)


def figure_of(analysis: Analysis, what: Export) -> Figure:
    style = analysis.request.figure
    with typeface(style.font, style.font_size):
        if what.subject == "curves":
            return _curves(analysis, what)
        if what.subject != "models":
            return _heatmap(*_grid(analysis, what))
        figure = _blank(style, (6.0 * scale(), float(np.clip(0.9 + 0.45 * len(analysis.models), 2, 10)) * scale()))
        dots = [Dots.of(own, analysis.verdict_on) for own in analysis.models]
        title, caption = measure_title(analysis.verdict_on, analysis.result), _caption(analysis, what, None)
        draw_dots(figure, dots, title, FOR_PRINT[style.palette], style, caption)
        return figure


def heatmap_on(analysis: Analysis, axes: Axes | Callable[..., Figure]) -> Axes:
    """On these axes, or on all of a figure that this makes."""
    style = analysis.request.figure
    with typeface(style.font, style.font_size):
        (grid, caption), palette = _grid(analysis, Export("matrix", "png")), FOR_PRINT[style.palette]
        if not isinstance(axes, Axes):
            axes = axes(figsize=style.figure_size or heatmap_size(grid, palette, caption)).add_axes((0, 0, 1, 1))
        draw_heatmap(axes, grid, palette, caption)
    return axes


def figure_of_shares(shares: OnlyShares, request: Request) -> Figure:
    """A matrix of shares has no report, but can be drawn."""
    amounts, (down, across), terms = shares.amounts, shares.names, TERMS[request.report.terms]
    if request.roles.swap:
        amounts, down, across = amounts.T, across, down
    code_of = {name: code for code, name in enumerate(dict.fromkeys([*down, *across]))}
    codes, cells = [np.array([code_of[name] for name in own]) for own in (down, across)], np.nonzero(amounts)
    is_percent = bool(amounts.max() > 1)
    values = amounts[cells] / (100 if is_percent else 1)
    matrix = Matrix(codes[0], codes[1], down, across, cells[0], cells[1], values, terms=terms, is_shares=True)
    numbers = Numbers(request.view.digits, is_percent if request.view.percent is None else request.view.percent)
    with typeface(request.figure.font, request.figure.font_size):
        return _heatmap(Grid(matrix, "count", numbers, request.figure), "")


def _blank(style: FigureStyle, usual_size: tuple[float, float]) -> Figure:
    width, height = style.figure_size or usual_size
    if width * height * style.dpi**2 > MOST_PIXELS:
        raise UserError(tr("That figure would have too many pixels. Choose a smaller size or resolution."))
    return new_figure(width, height, style.dpi, FOR_PRINT[style.palette])


def _caption(analysis: Analysis, what: Export, name: str | None, *more: str) -> str:
    """`name` is that of the model, if the figure is of one."""
    scope = methods.scope_of(analysis, with_run=what.subject not in OF_EVERY_MODEL)
    parts = [name if methods.names_its_model(analysis) else None, *(own.shown for own in analysis.filters)]
    parts += [scope.get("group"), scope.get("run"), tr("Weighed by area") if "areas" in scope else None]
    parts += [tr("Prevalence {share}", share=prevalence_text(scope["prevalence"]))] if "prevalence" in scope else []
    return " · ".join(filter(None, [*parts, *more]))


def _grid(analysis: Analysis, what: Export) -> tuple[Grid, str]:
    matrix, cells, say = analysis.matrix, analysis.request.view.cells, analysis.terms.say
    if what.subject == "comparison":
        if len(analysis.models) == 1:
            raise nothing_to_export(what)
        matrix = difference_matrix(analysis.baseline.report, rival(analysis).report)
        caption = _caption(analysis, what, f"{rival(analysis).name} − {analysis.baseline.name}")
    else:
        cut = cut_text(analysis.result.evaluation)
        more = cut and say("Threshold {threshold}", threshold=cut), "" if cells == "count" else say(CELL_TITLES[cells])
        caption = _caption(analysis, what, analysis.result.name, *more)
    return Grid(matrix.compact, cells, analysis.numbers, analysis.request.figure), caption


def _heatmap(grid: Grid, caption: str) -> Figure:
    # A difference needs two colours, for better and worse.
    palette = FOR_PRINT[
        "standard" if grid.matrix.is_difference and grid.style.palette == "blues" else grid.style.palette
    ]
    figure = _blank(grid.style, heatmap_size(grid, palette, caption))
    draw_heatmap(figure.add_axes((0, 0, 1, 1)), grid, palette, caption)
    return figure


def _curves(analysis: Analysis, what: Export) -> Figure:
    style, possible, result = analysis.request.figure, plots.possible_plots(analysis), plots.plotted(analysis)
    if not possible:
        raise nothing_to_export(what)
    if (kind := analysis.request.view.plot or possible[0]) not in possible:
        raise UserError(
            tr("These scores have no plot “{plot}”. Choose one of {plots}.", plot=kind, plots=", ".join(possible))
        )
    plot, more = plots.build_plot(analysis, kind, what.code), []
    if len(plot.models) == 1 and kind in ("roc", "pr") and (cut := cut_text(result.evaluation)):
        more.append(analysis.terms.say("Threshold {threshold}", threshold=cut))
    if result.positive is None and any(own.rates for own in plot.models):
        more.append(tr("{name} against the rest", name=shorten(plot.classes[0], 200)))
    size = (6.0, 4.0) if kind in ("threshold", "distribution") else (4.5, 4.6 + 0.2 * len(plot.models))
    figure = _blank(style, (round(size[0] * scale(), 1), round(size[1] * scale(), 1)))
    caption = _caption(analysis, what, result.name if len(plot.models) == 1 else None, *more)
    draw_curves(figure, plot, FOR_PRINT[style.palette], style, caption)
    return figure
