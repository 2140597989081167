"""A card that can fill the window, or fold down to its first line."""

from typing import Any

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QFrame, QWidget

from clfreport_gui.messages import tr
from clfreport_gui.qt.kit.theme import colours
from clfreport_gui.qt.kit.widgets import column, holding, row, tooltip

_UNLIMITED = (1 << 24) - 1
# Strokes in a square from -1 to 1, for each button when off and when on.
_FOLD = [(-1, -0.5, 0, 0.5), (0, 0.5, 1, -0.5)], [(-0.5, -1, 0.5, 0), (0.5, 0, -0.5, 1)]
_MAXIMISE = (
    [(0.2, -1, 1, -1), (1, -1, 1, -0.2), (-0.2, 1, -1, 1), (-1, 1, -1, 0.2), (1, -1, -1, 1)],
    [
        (0.2, -1, 0.2, -0.2),
        (0.2, -0.2, 1, -0.2),
        (-0.2, 1, -0.2, 0.2),
        (-0.2, 0.2, -1, 0.2),
        (1, -1, 0.2, -0.2),
        (-1, 1, -0.2, 0.2),
    ],
)


class _Switch(QAbstractButton):
    def __init__(self, strokes: tuple[list[Any], list[Any]], names: tuple[str, str]) -> None:
        super().__init__()
        self._strokes, self._names = strokes, names
        self.setCheckable(True)
        self.setFixedSize(22, 22)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the View menu has their keys
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.toggled.connect(self._rename)
        self._rename(False)

    def _rename(self, is_on: bool) -> None:
        self.setAccessibleName(self._names[is_on])
        self.setToolTip(tooltip(self._names[is_on]))

    def paintEvent(self, event: QPaintEvent) -> None:
        palette = colours()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.underMouse():
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(palette.selected))
                painter.drawRoundedRect(QRectF(self.rect()), 4, 4)
            painter.setPen(QPen(QColor(palette.faint_ink), 1.2, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
            painter.translate(QPointF(11, 11))
            painter.drawLines([QLineF(*(4.2 * end for end in stroke)) for stroke in self._strokes[self.isChecked()]])


class Pane(QFrame):
    rearranged = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setProperty("card", True)
        self.fold = _Switch(_FOLD, (tr("Fold"), tr("Unfold")))
        self.maximise = _Switch(_MAXIMISE, (tr("Maximise"), tr("Restore")))
        self.fold.toggled.connect(self._follow)
        self.maximise.toggled.connect(self._follow)

    def fill(self, title: QWidget, body: QWidget) -> None:
        self.head, self.body = holding(row(title, self.fold, self.maximise, spacing=0, grow=title)), body
        layout = column(self.head, body, margin=4, spacing=0, grow=body)
        layout.setContentsMargins(4, 2, 4, 3)
        self.setLayout(layout)

    @property
    def is_folded(self) -> bool:
        return self.fold.isChecked() and not self.maximise.isChecked()

    @property
    def edges(self) -> int:
        """The height of all but its body."""
        return self.head.sizeHint().height() + 7

    def _follow(self) -> None:
        self.body.setHidden(self.is_folded)
        self.fold.setHidden(self.maximise.isChecked())
        self.setMaximumHeight(self.edges if self.is_folded else _UNLIMITED)
        self.rearranged.emit()
