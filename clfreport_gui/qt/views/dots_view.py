"""The plot of each model's runs. A click on a dot chooses that run, and one beside it the model."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from clfreport_gui.outputs.dot_plot import Dots, draw_dots
from clfreport_gui.qt.kit.figure_view import FigureView
from clfreport_gui.qt.kit.frames import Canvas, Picture
from clfreport_gui.qt.kit.theme import colours
from clfreport_gui.qt.kit.widgets import tooltip
from clfreport_gui.request import FigureStyle

_REACH = 7  # pixels


class DotsView(FigureView):
    chosen = Signal(str, object)  # the model, and its run or None

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setMinimumSize(170, 40)
        self._models: Sequence[Dots] = ()
        self._title = ""
        self._marked: tuple[str, str | None] = ("", None)

    def show_dots(self, models: Sequence[Dots], title: str) -> None:
        self._models, self._title = models, title
        self.redraw(afresh=not models)

    def show_choice(self, model: str, run: str | None) -> None:
        self._marked = model, run
        self.update()

    def drawing(self, canvas: Canvas) -> Callable[[], Picture] | None:
        models, title = self._models, self._title

        def work() -> Picture:
            from clfreport_gui.qt.kit.rendering import render

            return render(
                canvas, models, lambda figure: draw_dots(figure, models, title, canvas.palette, FigureStyle())
            )

        return work if models else None

    def point_of(self, model: str, run: str) -> QPointF | None:
        for row, own in enumerate(self.drawn or ()):
            if own.model == model and run in own.runs and np.isfinite(own.values[place := own.runs.index(run)]):
                return self.frames["dots"].point(own.values[place], row + own.offsets[place])
        return None

    def mark(self, painter: QPainter) -> None:
        model, run = self._marked
        names = [own.model for own in self.drawn or ()]
        if len(names) > 1 and model in names:
            frame, row = self.frames["dots"], names.index(model)
            band = QColor(colours().accent)
            band.setAlphaF(0.1 if len(names) < 12 else 0.3)
            painter.fillRect(
                QRectF(frame.point(frame.across[0], row - 0.5), frame.point(frame.across[1], row + 0.5)), band
            )
        if run is not None and (point := self.point_of(model, run)):
            painter.setPen(QPen(QColor(colours().ink), 1.6))
            painter.drawEllipse(point, 6, 6)

    def _at(self, position: QPointF) -> tuple[Dots, int | None] | None:
        if not self.drawn:
            return None
        frame = self.frames["dots"]
        if not 0 <= (row := round(frame.values(position)[1])) < len(self.drawn):
            return None
        own: Dots = self.drawn[row]
        gaps = [frame.point(x, row + y) - position for x, y in zip(own.values, own.offsets, strict=True)]
        distances = np.nan_to_num([np.hypot(gap.x(), gap.y()) for gap in gaps], nan=np.inf)
        return own, int(distances.argmin()) if len(gaps) > 1 and distances.min() <= _REACH else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        own, run = self._at(event.position()) or (None, None)
        self.setCursor(Qt.CursorShape.PointingHandCursor if own else Qt.CursorShape.ArrowCursor)
        self.setToolTip(
            tooltip(own.model, "" if run is None else f"{own.runs[run]}: {own.values[run]:.3f}") if own else ""
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if found := self._at(event.position()):
            own, run = found
            self.chosen.emit(own.model, None if run is None else own.runs[run])
