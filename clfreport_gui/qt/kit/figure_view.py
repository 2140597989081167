"""A widget that shows a matplotlib figure, with quick marks painted over it."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from clfreport_gui.qt.kit.frames import Canvas, Frame, Picture
from clfreport_gui.qt.kit.theme import colours
from clfreport_gui.qt.shell.tasks import Task


class FigureView(QWidget):
    painted = Signal()  # the latest request is on the screen

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumSize(200, 130)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.frames: dict[str, Frame] = {}
        self.drawn: Any = None
        self._image: QImage | None = None
        self._canvas: Canvas | None = None  # of the latest request; None when another is due
        self.task = Task(self, "figures")
        self.task.done.connect(self._show)

    def drawing(self, canvas: Canvas) -> Callable[[], Picture] | None:
        """The work that draws the figure. It runs on a worker, so it must not touch the widget."""
        raise NotImplementedError

    def mark(self, painter: QPainter) -> None:
        """Paints what changes too often to draw the figure again."""

    @property
    def is_up_to_date(self) -> bool:
        return self._image is not None and self._canvas is not None and not self.task.running

    def redraw(self, *, afresh: bool = False) -> None:
        """`afresh` takes the old picture away at once, as it is of other data."""
        if afresh:
            self.task.cancel()
            self._image, self.frames, self.drawn = None, {}, None
        self._canvas = None
        self.update()

    def _show(self, picture: Picture) -> None:
        self._image, self.frames, self.drawn = picture.image(), picture.frames, picture.subject
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        # Figures are drawn when they are painted, so hidden ones cost nothing.
        dpi = self.logicalDpiY() * self.font().pointSizeF() / 9.5
        canvas = Canvas(self.width(), self.height(), max(dpi, 88), self.devicePixelRatioF(), colours())
        if canvas != self._canvas and (work := self.drawing(canvas)):
            self._canvas = canvas
            self.task.start(work, interrupt=False)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours().paper))
            if self._image:
                painter.drawImage(0, 0, self._image)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self.mark(painter)
        if self.is_up_to_date:
            self.painted.emit()
