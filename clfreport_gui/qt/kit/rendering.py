"""Matplotlib's side of an embedded figure. It runs on a worker, so drawing never holds up the window."""

from collections.abc import Callable, Mapping

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from clfreport_gui.outputs.curve_plots import draw_curves
from clfreport_gui.outputs.figures import new_figure
from clfreport_gui.outputs.heatmap import draw_heatmap
from clfreport_gui.outputs.heatmap_grid import Grid
from clfreport_gui.qt.kit.frames import Canvas, Frame, Picture

__all__ = ["Grid", "draw_curves", "draw_heatmap", "render"]


def render(canvas: Canvas, subject: object, draw: Callable[[Figure], Mapping[str, Axes]]) -> Picture:
    figure = new_figure(
        canvas.width / canvas.dpi, canvas.height / canvas.dpi, canvas.dpi * canvas.scale, canvas.palette
    )
    agg = FigureCanvasAgg(figure)
    plots = draw(figure)
    pixels, (width, height) = agg.print_to_buffer()  # type: ignore[no-untyped-call]
    frames = {}
    for key, axes in plots.items():
        left, bottom, across, down = (side / canvas.scale for side in axes.bbox.bounds)
        bounds = left, height / canvas.scale - bottom - down, across, down
        frames[key] = Frame(bounds, axes.get_xlim(), axes.get_ylim())
    return Picture(pixels, width, height, canvas.scale, frames, subject)
