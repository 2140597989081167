"""A plot of the scores in the window. The threshold is painted over it, so it follows a drag at once."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from clfreport_gui.core.curves import Plot, Rates
from clfreport_gui.qt.kit.figure_view import FigureView
from clfreport_gui.qt.kit.frames import Canvas, Picture
from clfreport_gui.qt.kit.theme import colours
from clfreport_gui.request import FigureStyle

_REACH = 10  # pixels


class CurvesView(FigureView):
    dragged = Signal(float)  # to this threshold

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._plot: Plot | None = None
        self._points: dict[str, Rates | None] = {}
        self._threshold: float | None = None
        self._movable: str | None = None
        self._is_dragging = False

    def show_plot(self, plot: Plot | None) -> None:
        self._plot = plot
        self.redraw(afresh=plot is None)

    def show_marks(self, points: dict[str, Rates | None], threshold: float | None, movable: str | None) -> None:
        """`points` go by model, and `movable` names the one whose threshold can be dragged."""
        self._points, self._threshold, self._movable = points, threshold, movable
        self.update()

    def drawing(self, canvas: Canvas) -> Callable[[], Picture] | None:
        if (plot := self._plot) is None:
            return None

        def work() -> Picture:
            from clfreport_gui.qt.kit.rendering import draw_curves, render

            return render(
                canvas, plot, lambda figure: {"": draw_curves(figure, plot, canvas.palette, FigureStyle(), live=True)}
            )

        return work

    def point_of(self, model: str | None) -> QPointF | None:
        plot, frame, rates = self.drawn, self.frames.get(""), self._points.get(model or "")
        if frame and plot.kind in ("threshold", "distribution") and self._threshold is not None:
            return frame.point(min(max(self._threshold, frame.across[0]), frame.across[1]), frame.up[1])
        if frame and rates and plot.kind in ("roc", "pr") and np.isfinite(place := rates.coordinates(plot.kind)).all():
            return frame.point(*map(float, place))
        return None

    def mark(self, painter: QPainter) -> None:
        plot, palette = self.drawn, colours()
        for place, curves in enumerate(plot.models):
            if curves.rates and (point := self.point_of(curves.model)):
                is_own = curves.model == self._movable
                if plot.kind in ("threshold", "distribution"):
                    painter.setPen(QPen(QColor(palette.ink), 1.5))
                    painter.drawLine(point, QPointF(point.x(), self.frames[""].box.bottom()))
                painter.setPen(QPen(QColor(palette.paper), 1.5))
                painter.setBrush(QColor(palette.ink if is_own else palette.series[place % len(palette.series)]))
                painter.drawEllipse(point, 6 if is_own else 4.5, 6 if is_own else 4.5)

    def _is_on_handle(self, position: QPointF) -> bool:
        """Only the mark itself can be dragged, so that a stray click moves nothing."""
        if self._movable is None or (point := self.point_of(self._movable)) is None:
            return False
        is_line = self.drawn.kind in ("threshold", "distribution") and position.y() < self.frames[""].box.bottom()
        return abs(position.x() - point.x()) <= _REACH and (is_line or abs(position.y() - point.y()) <= _REACH)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._is_dragging = self._is_on_handle(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._is_dragging = False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_held = self._is_dragging or self._is_on_handle(event.position())
        self.setCursor(Qt.CursorShape.OpenHandCursor if is_held else Qt.CursorShape.ArrowCursor)
        curves = next((own for own in self.drawn.models if own.model == self._movable), None) if self.drawn else None
        if not (self._is_dragging and curves and curves.rates):
            return
        x, y = self.frames[""].values(event.position())
        if self.drawn.kind in ("roc", "pr"):
            across, up = curves.rates.coordinates(self.drawn.kind)
            distances = np.nan_to_num(across - x) ** 2 + np.nan_to_num(up - y) ** 2
        else:
            distances = np.abs(curves.thresholds - x)
        self.dragged.emit(float(str(curves.thresholds[distances.argmin()])))
