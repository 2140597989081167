"""Thumbnails of a list of rows. Only those in sight are read, and few are kept."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from clfreport_gui.core.formatting import Numbers
from clfreport_gui.messages import tr
from clfreport_gui.outputs.text import printable
from clfreport_gui.pipeline.browsing.images import Finder
from clfreport_gui.pipeline.browsing.rows import RowList
from clfreport_gui.pipeline.browsing.samples import Tile, tiles_of
from clfreport_gui.qt.kit.pictures import paint_thumbnail
from clfreport_gui.qt.kit.theme import colours, tinted
from clfreport_gui.qt.shell.tasks import Task

MOST_SHOWN = 5_000_000  # a scroll bar counts its pixels in 31 bits
_BATCH, _MOST_BATCHES = 6, 80
_PAD = 6


class Gallery(QAbstractScrollArea):
    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Samples"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.listing: RowList | None = None
        self.current = -1
        self._finder, self._numbers = Finder(None), Numbers()
        self._batches: dict[int, list[Tile]] = {}
        self.task = Task(self, "images")
        self.task.done.connect(self._keep)

    def show_listing(self, listing: RowList | None, finder: Finder) -> None:
        self.task.cancel()
        self.listing, self._finder, self._batches, self.current = listing, finder, {}, -1
        self._numbers = listing.analysis.numbers if listing is not None else Numbers()
        self.verticalScrollBar().setValue(0)
        self._measure()

    @property
    def count(self) -> int:
        return 0 if self.listing is None else min(len(self.listing), MOST_SHOWN)

    @property
    def _across(self) -> int:
        return max(self.viewport().width() // (140 if self.viewport().height() > 400 else 116), 1)

    @property
    def _pitch(self) -> tuple[int, int]:
        width = self.viewport().width() // self._across
        return width, min(width, 180) + self.fontMetrics().height() - 2

    def tile(self, position: int) -> Tile | None:
        batch = self._batches.get(position // _BATCH)
        return batch[position % _BATCH] if batch else None

    def area_of(self, position: int) -> QRectF:
        (width, height), (line, place) = self._pitch, divmod(position, self._across)
        return QRectF(place * width, line * height - self.verticalScrollBar().value(), width, height)

    def _in_sight(self) -> range:
        height, top = self._pitch[1], self.verticalScrollBar().value()
        return range(
            top // height * self._across,
            min(((top + self.viewport().height()) // height + 1) * self._across, self.count),
        )

    def _measure(self) -> None:
        bar, height = self.verticalScrollBar(), self._pitch[1]
        bar.setRange(0, max(-(-self.count // self._across) * height - self.viewport().height(), 0))
        bar.setPageStep(self.viewport().height())
        bar.setSingleStep(height // 4)
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._measure()

    def _fetch(self) -> None:
        lacking = next((place // _BATCH for place in self._in_sight() if self.tile(place) is None), None)
        if lacking is not None and self.listing is not None and not self.task.running:
            part, side = slice(lacking * _BATCH, (lacking + 1) * _BATCH), round(170 * self.devicePixelRatioF())
            read = partial(tiles_of, self.listing, self._finder, part, side)
            self.task.start(lambda: {lacking: read()})

    def _keep(self, batches: dict[int, list[Tile]]) -> None:
        self._batches = dict(list(self._batches.items())[-_MOST_BATCHES:]) | batches
        self._fetch()
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        self._fetch()
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), QColor(colours().paper))
            font = painter.font()
            font.setPointSizeF(0.9 * font.pointSizeF())
            painter.setFont(font)
            for position in self._in_sight():
                self._paint_tile(painter, position)

    def _paint_tile(self, painter: QPainter, position: int) -> None:
        area, tile, palette, metrics = self.area_of(position), self.tile(position), colours(), painter.fontMetrics()
        if position == self.current:
            painter.fillRect(area, QColor(palette.selected))
        picture = area.adjusted(_PAD, _PAD, -_PAD, -metrics.height() - _PAD)
        paint_thumbnail(painter, picture, tile.image if tile else None)
        if tile is None:
            return
        painter.setPen(QPen(QColor(palette.faint_ink if tile.is_right else palette.error)))
        caption = printable(tile.true if tile.is_right else f"{tile.true} → {tile.predicted}")
        below = QRectF(area.left(), picture.bottom() + 2, area.width(), metrics.height())
        painter.drawText(
            below,
            Qt.AlignmentFlag.AlignCenter,
            metrics.elidedText(caption, Qt.TextElideMode.ElideMiddle, int(area.width()) - 4),
        )
        if tile.confidence == tile.confidence:
            text = self._numbers.text(tile.confidence)
            corner = QRectF(
                picture.topLeft(), picture.topLeft() + QPointF(metrics.horizontalAdvance(text) + 6, metrics.height())
            )
            painter.fillRect(corner, tinted(palette.paper, 0.8))
            painter.setPen(QColor(palette.ink))
            painter.drawText(corner, Qt.AlignmentFlag.AlignCenter, text)

    def _choose(self, position: int) -> None:
        if 0 <= position < self.count:
            self.current, area, bar = position, self.area_of(position), self.verticalScrollBar()
            bar.setValue(bar.value() + int(min(area.top(), max(area.bottom() - self.viewport().height(), 0))))
            self.viewport().update()
            self.chosen.emit(position)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._choose(next((own for own in self._in_sight() if self.area_of(own).contains(event.position())), -1))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: -self._across, Qt.Key.Key_Down: self._across}
        if (step := steps.get(Qt.Key(event.key()))) is None:
            super().keyPressEvent(event)
        else:
            self._choose(self.current + step if self.current >= 0 else self._in_sight().start)
