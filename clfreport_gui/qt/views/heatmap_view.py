"""The heatmap in the window: hover, click, zoom and drag."""

from collections.abc import Callable
from math import floor
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPen, QWheelEvent
from PySide6.QtWidgets import QToolTip

from clfreport_gui.core.explain import cell_shares
from clfreport_gui.core.formatting import Numbers, amount_text
from clfreport_gui.core.highlight import Region, highlight
from clfreport_gui.core.matrix import Matrix
from clfreport_gui.core.selection import Selection
from clfreport_gui.messages import shorten
from clfreport_gui.qt.kit.figure_view import FigureView
from clfreport_gui.qt.kit.frames import Canvas, Picture
from clfreport_gui.qt.kit.theme import colours, tinted
from clfreport_gui.qt.kit.widgets import tooltip
from clfreport_gui.qt.views.viewport import Viewport
from clfreport_gui.request import FigureStyle

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_REACH = 3  # pixels within which a tiny cell answers to the pointer
_STEPS = {Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0), Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1)}
_ZOOMS = {Qt.Key.Key_Plus: 1.5, Qt.Key.Key_Equal: 1.5, Qt.Key.Key_Minus: 1 / 1.5}


class HeatmapView(FigureView):
    chosen = Signal(Selection)
    moved = Signal()

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport = Viewport.whole((1, 1))
        self._matrix: Matrix | None = None
        self._look, self._selection = ("count", Numbers(), FigureStyle()), Selection()
        self._hovered: tuple[int, int] | None = None
        self._press: tuple[QPointF, Viewport] | None = None
        self._dragged = False

    def show_matrix(self, matrix: Matrix, cells: str, numbers: Numbers, *, margins: bool = False, afresh: bool) -> None:
        look = cells, numbers, FigureStyle(margins=margins)
        if (matrix, look) != (self._matrix, self._look):
            self._matrix, self._look = matrix, look
            if afresh or matrix.shape != self.viewport.shape:
                self.look_at(Viewport.whole(matrix.shape))
            self.redraw(afresh=afresh)

    def show_selection(self, selection: Selection) -> None:
        if selection != self._selection:
            self._selection = selection
            if cell := self._selected_cell():
                self.look_at(self.viewport.showing(*cell))
        self.update()

    def _selected_cell(self) -> tuple[int, int] | None:
        matrix, selection = self._matrix, self._selection
        if matrix is None:
            return None
        if selection.cell:
            row, column = matrix.row_of(selection.cell[0]), matrix.column_of(selection.cell[1])
            return None if row is None or column is None else (row, column)
        regions = highlight(matrix, selection).numerator if selection.code is not None else []
        row = matrix.row_of(selection.code)
        if row is None:
            return None
        return row, (regions[0][1].start if regions else 0) if matrix.multilabel else row

    def look_at(self, viewport: Viewport) -> None:
        if viewport != self.viewport:
            self.viewport = viewport
            self.redraw()
            self.moved.emit()

    def reset(self) -> None:
        self.look_at(Viewport.whole(self.viewport.shape))

    def drawing(self, canvas: Canvas) -> Callable[[], Picture] | None:
        matrix, look, spans = self._matrix, self._look, self.viewport.spans
        if matrix is None:
            return None

        def work() -> Picture:
            from clfreport_gui.qt.kit.rendering import Grid, draw_heatmap, render

            def draw(figure: "Figure") -> dict[str, "Axes"]:
                axes = figure.add_axes((0, 0, 1, 1))
                draw_heatmap(axes, Grid(matrix, *look), canvas.palette, window=spans)
                return {"": axes}

            return render(canvas, matrix, draw)

        return work

    def area_of(self, region: Region, least: float = 0) -> QRectF:
        frame, (rows, columns) = self.frames[""], region
        area = QRectF(frame.point(columns.start, rows.start), frame.point(columns.stop, rows.stop))
        wider, taller = (max(least - side, 0) / 2 for side in (area.width(), area.height()))
        return area.adjusted(-wider, -taller, wider, taller)

    def mark(self, painter: QPainter) -> None:
        frame, palette, lit = self.frames[""], colours(), highlight(self.drawn, self._selection)
        painter.setClipRect(frame.box.adjusted(-3, -3, 3, 3))
        rows = range(floor(frame.up[1]), min(floor(frame.up[0]) + 1, lit.diagonal))
        diagonal = [(range(row, row + 1),) * 2 for row in rows] if 4 * len(rows) < frame.box.height() else []
        numerator, denominator = (self._outline(regions) for regions in (lit.numerator + diagonal, lit.denominator))
        if not (numerator.isEmpty() and denominator.isEmpty()) and not self._selection.cell:
            veil = QPainterPath()
            veil.addRect(frame.box)
            painter.fillPath(veil - (denominator if lit.denominator else numerator), tinted(palette.paper, 0.4))
        painter.strokePath(denominator, QPen(QColor(palette.ink), 1.3, Qt.PenStyle.DashLine))
        painter.strokePath(numerator, QPen(QColor(palette.ink), 2.2 if len(diagonal) < 30 else 1))
        if self._hovered:
            painter.setPen(QPen(QColor(palette.faint_ink), 1.5))
            row, column = self._hovered
            painter.drawRect(self.area_of((range(row, row + 1), range(column, column + 1)), 7))
        if self.hasFocus() and numerator.isEmpty() and not self.underMouse():
            painter.setPen(QPen(QColor(palette.accent), 1.5))
            painter.drawRect(frame.box)

    def _outline(self, regions: list[Region]) -> QPainterPath:
        path = QPainterPath()
        path.setFillRule(Qt.FillRule.WindingFill)
        for region in regions:
            path.addRect(self.area_of(region, 7) & self.frames[""].box.adjusted(-5, -5, 5, 5))
        return path.simplified() if len(regions) < 8 else path

    def cell_at(self, point: QPointF) -> tuple[int, int] | None:
        frame, matrix = self.frames.get(""), self.drawn
        if frame is None or not frame.box.contains(point):
            return None
        (column, row), (far_column, far_row) = frame.values(point), frame.values(point + QPointF(_REACH, _REACH))
        if far_row - row > 0.5:  # cells are too small to aim at, so the largest mistake nearby answers
            start, stop = np.searchsorted(matrix.rows, [floor(2 * row - far_row), floor(far_row) + 1])
            near = start + np.flatnonzero(
                np.abs(matrix.columns[start:stop] + 0.5 - column) <= far_column - column + 0.5
            )
            if len(near):
                entry = near[np.lexsort((np.abs(matrix.amounts[near]), ~matrix.good[near]))[-1]]
                return int(matrix.rows[entry]), int(matrix.columns[entry])
        return min(floor(row), matrix.shape[0] - 1), min(floor(column), matrix.shape[1] - 1)

    def describe(self, row: int, column: int) -> str:
        matrix: Matrix = self.drawn
        entry = matrix.entry(row, column)
        names = shorten(matrix.row_names[row], 80), shorten(matrix.column_names[column], 80)
        amount = amount_text(0 if entry is None else float(matrix.amounts[entry]), 3)
        if matrix.multilabel:
            return tooltip(f"{names[0]}, {names[1]}: {amount}")
        shares = "" if entry is None or matrix.is_difference else cell_shares(matrix, entry)
        return tooltip(
            matrix.terms.say(
                "True {true}, predicted {predicted}: {amount}", true=names[0], predicted=names[1], amount=amount
            ),
            shares,
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        self._press, self._dragged = (event.position(), self.viewport), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._press and self.frames and not self.viewport.is_whole:
            start, viewport = self._press
            shift, box = event.position() - start, self.frames[""].box
            self._dragged = self._dragged or shift.manhattanLength() > 4
            if self._dragged:
                self.look_at(viewport.panned(-shift.y() / box.height(), -shift.x() / box.width()))
                return
        cell = self.cell_at(event.position())
        if cell != self._hovered:
            self._hovered = cell
            self.update()
            QToolTip.showText(event.globalPosition().toPoint(), self.describe(*cell) if cell else "", self)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_pressed, self._press = self._press is not None, None
        if was_pressed and not self._dragged and self.drawn:
            cell = self.cell_at(event.position())
            self.chosen.emit(self.drawn.selection_at(*cell) if cell else self._class_named_at(event.position()))

    def _class_named_at(self, point: QPointF) -> Selection:
        """A name beside the heatmap selects its class. Anywhere else clears the selection."""
        frame, matrix = self.frames[""], self.drawn
        column, row = frame.values(point)
        code = -1
        if point.x() < frame.box.left() and frame.up[1] <= row < frame.up[0]:
            code = matrix.row_codes[floor(row)]
        elif point.y() > frame.box.bottom() and frame.across[0] <= column < min(frame.across[1], matrix.shape[0]):
            code = -1 if matrix.multilabel else matrix.column_codes[floor(column)]
        return Selection(code=int(code)) if code >= 0 else Selection()

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = None
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if frame := self.frames.get(""):
            inside = event.position() - frame.box.topLeft()
            pivot = inside.y() / frame.box.height(), inside.x() / frame.box.width()
            self._hovered = None
            QToolTip.hideText()
            self.look_at(self.viewport.zoomed(1.4 ** (event.angleDelta().y() / 120), pivot))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, cell = Qt.Key(event.key()), self._selected_cell()
        if key in _STEPS and self._matrix:
            start, step = cell or (floor(self.viewport.spans[0][0]), floor(self.viewport.spans[1][0])), _STEPS[key]
            moved = np.clip(np.add(start, step if cell else 0), 0, np.subtract(self._matrix.shape, 1))
            self.chosen.emit(self._matrix.selection_at(*moved.tolist()))
        elif key in _ZOOMS:
            zoomed = self.viewport.zoomed(_ZOOMS[key], (0.5, 0.5))
            self.look_at(zoomed.showing(*cell) if cell else zoomed)
        elif key == Qt.Key.Key_0:
            self.reset()
        else:
            super().keyPressEvent(event)
