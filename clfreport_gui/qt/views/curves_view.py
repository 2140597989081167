"""Curves in the window. The current point is painted over them, so it follows a drag at once."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from clfreport_gui.core.curves import Curves, Rates
from clfreport_gui.core.predictions import Array
from clfreport_gui.qt.kit.figure_view import FigureView
from clfreport_gui.qt.kit.frames import Canvas, Picture
from clfreport_gui.qt.kit.theme import colours


def _coordinates(rates: Rates) -> dict[str, tuple[Array, Array]]:
    return {"pr": (rates.recall, rates.precision), "roc": (rates.false_positive_rate, rates.recall)}


class CurvesView(FigureView):
    dragged = Signal(float)  # to this threshold

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._curves: Sequence[Curves] = ()
        self._point: tuple[Rates, float | None] | None = None
        self._draggable = False
        self._dragging: str | None = None

    def show_curves(self, curves: Sequence[Curves]) -> None:
        self._curves = curves
        self.redraw(afresh=not curves)

    def show_point(self, point: tuple[Rates, float | None] | None, *, draggable: bool) -> None:
        self._point, self._draggable = point, draggable
        self.update()

    def drawing(self, canvas: Canvas) -> Callable[[], Picture] | None:
        curves = self._curves

        def work() -> Picture:
            from clfreport_gui.qt.kit.rendering import draw_curves, render

            return render(canvas, curves, lambda figure: draw_curves(figure, curves, canvas.palette))

        return work if curves else None

    def mark(self, painter: QPainter) -> None:
        if self._point is None:
            return
        (rates, threshold), palette = self._point, colours()
        if threshold is not None and (frame := self.frames.get("threshold")):
            x = min(max(threshold, frame.across[0]), frame.across[1])
            painter.setPen(QPen(QColor(palette.ink), 1.5))
            painter.drawLine(frame.point(x, frame.up[0]), frame.point(x, frame.up[1]))
        painter.setPen(QPen(QColor(palette.paper), 1.5))
        painter.setBrush(QColor(palette.ink))
        for key, (across, up) in _coordinates(rates).items():
            if key in self.frames and np.isfinite([across, up]).all():
                painter.drawEllipse(self.frames[key].point(float(across), float(up)), 5.5, 5.5)

    def _plot_at(self, point: QPointF) -> str | None:
        near = (key for key, frame in self.frames.items() if frame.box.adjusted(-6, -6, 6, 6).contains(point))
        return next((key for key in near if self._draggable and key != "reliability"), None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dragging = self._plot_at(event.position())
        self.mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragging = None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        over = self._dragging or self._plot_at(event.position())
        self.setCursor(Qt.CursorShape.CrossCursor if over else Qt.CursorShape.ArrowCursor)
        if self._dragging not in self.frames or self._dragging is None:
            return
        curves, (x, y) = self.drawn[0], self.frames[self._dragging].values(event.position())
        if self._dragging == "threshold":
            self.dragged.emit(float(f"{x:.3g}"))
        else:
            across, up = _coordinates(curves.rates)[self._dragging]
            distances = np.nan_to_num(across - x) ** 2 + np.nan_to_num(up - y) ** 2
            self.dragged.emit(float(str(curves.thresholds[distances.argmin()])))
