"""The classic picture of precision and recall: true members on the left, and a ring round those predicted."""

from collections.abc import Collection, Mapping
from math import ceil

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QLinearGradient, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from clfreport_gui.core.formatting import amount_text
from clfreport_gui.core.terms import USUAL, Terms
from clfreport_gui.messages import tr
from clfreport_gui.qt.kit.theme import colours, tinted

_BANDS = ("fn", "tp", "fp", "tn")  # from left to right
_MOST_DOTS = 250
_LOWEST_BAND, _HIGHEST_BAND = 48, 110
_PAD = 5
_CENTRE = Qt.AlignmentFlag.AlignCenter


class OutcomePicture(QWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._name, self._terms = "", USUAL
        self._amounts: Mapping[str, float] = dict.fromkeys(_BANDS, 0.0)
        self._lit: Collection[str] = ()
        self._line = self.fontMetrics().height() + 2
        self._captions = 3 * self._line + 10
        self.setMinimumHeight(_LOWEST_BAND + self._captions)
        self.setMaximumHeight(_HIGHEST_BAND + self._captions)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(tr("Picture of TP, FP, FN and TN"))

    def show_class(self, name: str, amounts: Mapping[str, float], lit: Collection[str], terms: Terms) -> None:
        self._terms = terms
        self._name, self._amounts, self._lit = name, amounts, lit or _BANDS
        self.setAccessibleDescription(", ".join(map(self._caption, _BANDS)))
        self.update()

    def _caption(self, key: str) -> str:
        return f"{key.upper()} {amount_text(self._amounts[key])}"

    @property
    def has_dots(self) -> bool:
        amounts = self._amounts.values()
        return sum(amounts) <= _MOST_DOTS and all(amount.is_integer() for amount in amounts)

    def bands(self) -> dict[str, QRectF]:
        """Each is wide enough for its caption. The rest of the width goes by the number of samples."""
        least = {key: self.fontMetrics().horizontalAdvance(self._caption(key)) + 14 for key in _BANDS}
        sizes = {key: self._amounts[key] for key in _BANDS}
        sizes["tn"] = min(sizes["tn"], 1.5 * (sizes["fn"] + sizes["tp"] + sizes["fp"]) or sizes["tn"])
        height = self.height() - self._captions + self._line
        spare, left, bands = max(self.width() - 2 - sum(least.values()), 0), 1.0, {}
        for key in _BANDS:
            width = least[key] + spare * (sizes[key] / sum(sizes.values()) if any(sizes.values()) else 0.25)
            bands[key], left = QRectF(left, self._line + 4, width, height), left + width
        return bands

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for key, band in self.bands().items():
            if band.contains(event.position()):
                self.chosen.emit(key)

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, bands = colours(), self.bands()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            sides = (
                (
                    bands["fn"] | bands["tp"],
                    self._terms.say("really {name}", name=self._name),
                    tinted(palette.faint_ink, 0.17),
                ),
                (bands["fp"] | bands["tn"], tr("not {name}", name=self._name), tinted(palette.faint_ink, 0.06)),
            )
            for area, title, shade in sides:
                painter.fillRect(area.adjusted(0, -self._line - 4, 0, 4), shade)
                self._write(painter, QRectF(area.left(), 1, area.width(), self._line), title, palette.ink)
            areas = {key: band.adjusted(_PAD, _PAD, -_PAD, -self._line - 2) for key, band in bands.items()}
            (self._draw_dots if self.has_dots else self._draw_areas)(painter, areas)
            for key, band in bands.items():
                ink = palette.ink if key in self._lit else palette.faint_ink
                self._write(painter, band.adjusted(0, band.height() - self._line - 2, 0, -2), self._caption(key), ink)
            ring = bands["tp"] | bands["fp"]
            painter.setPen(QPen(QColor(palette.ink), 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(ring, 12, 12)
            room = 2 * min(ring.center().x(), self.width() - ring.center().x())
            below = QRectF(ring.center().x() - room / 2, ring.bottom() + 5, room, self._line)
            self._write(
                painter, below, self._terms.say("in the ring: predicted as {name}", name=self._name), palette.faint_ink
            )

    def _write(self, painter: QPainter, area: QRectF, text: str, colour: str) -> None:
        painter.setPen(QColor(colour))
        painter.drawText(
            area, _CENTRE, self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
        )

    def _colour(self, key: str) -> QColor:
        palette = colours()
        return tinted(palette.hit if key in ("tp", "tn") else palette.errors[-1], 1 if key in self._lit else 0.35)

    def _draw_dots(self, painter: QPainter, areas: dict[str, QRectF]) -> None:
        def columns(key: str, pitch: float) -> int:
            return ceil(self._amounts[key] / int(areas[key].height() / pitch))

        pitches = (areas["tp"].height() / rows - 0.01 for rows in range(3 + int(areas["tp"].height() > 70), 60))
        pitch = next((p for p in pitches if all(columns(key, p) * p <= areas[key].width() for key in areas)), 1.5)
        for key, area in areas.items():
            rows, colour = int(area.height() / pitch), self._colour(key)
            painter.setPen(QPen(colour, pitch / 9))
            painter.setBrush(colour if key in ("fn", "tp") else Qt.BrushStyle.NoBrush)  # true members are solid
            left = area.center().x() - columns(key, pitch) * pitch / 2
            for dot in range(int(self._amounts[key])):
                centre = QPointF(left + (dot // rows + 0.5) * pitch, area.top() + (dot % rows + 0.5) * pitch)
                painter.drawEllipse(centre, 0.31 * pitch, 0.31 * pitch)

    def _draw_areas(self, painter: QPainter, areas: dict[str, QRectF]) -> None:
        """Areas are to scale. Where TN would dwarf the others, it runs out of the picture."""
        known = [key for key in ("fn", "tp", "fp") if self._amounts[key]] or ["tn"]
        scale = min(areas[key].width() / (self._amounts[key] or 1) for key in known)
        for key, area in areas.items():
            width, height = self._amounts[key] * scale, area.height() - 2
            if width > area.width() + 1:
                fade = QLinearGradient(area.topLeft(), area.topRight())
                fade.setStops([(0.6, self._colour(key)), (1.0, tinted(self._colour(key).name(), 0))])
                painter.fillRect(area.adjusted(0, 0, _PAD, -2), fade)
            elif width:
                width = max(width, 1.5)
                painter.fillRect(QRectF(area.center().x() - width / 2, area.top(), width, height), self._colour(key))
