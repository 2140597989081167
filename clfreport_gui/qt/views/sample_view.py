"""One sample, whole."""

import re
from collections.abc import Iterable
from html import escape

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from clfreport_gui.core.formatting import Numbers
from clfreport_gui.messages import tr
from clfreport_gui.outputs.text import printable
from clfreport_gui.pipeline.browsing.samples import Sample
from clfreport_gui.qt.kit.pictures import paint_thumbnail
from clfreport_gui.qt.kit.theme import colours, tinted
from clfreport_gui.qt.kit.widgets import column, row


class _Image(QWidget):
    sample: Sample

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_thumbnail(painter, QRectF(self.rect()), self.sample.image)


class _Bars(QWidget):
    """The true class's is blue."""

    sample: Sample
    numbers: Numbers

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, metrics, middle = colours(), self.fontMetrics(), Qt.AlignmentFlag.AlignVCenter
        with QPainter(self) as painter:
            for place, (name, score, length, is_true) in enumerate(self.sample.scores):
                line = QRectF(0, place * (metrics.height() + 6), self.width(), metrics.height() + 3)
                bar = QRectF(line.left(), line.top(), max(length * line.width(), 1.5), line.height())
                painter.fillRect(line, QColor(palette.empty))
                painter.fillRect(bar, tinted(palette.hit if is_true else palette.errors[-1], 0.38))
                painter.setPen(QColor(palette.ink))
                value = self.numbers.text(score) if score == length else f"{score:.4g}"
                room = self.width() - metrics.horizontalAdvance(value) - 16
                text = metrics.elidedText(printable(name) + " ✓" * is_true, Qt.TextElideMode.ElideMiddle, room)
                painter.drawText(line.adjusted(4, 0, -4, 0), middle, text)
                painter.drawText(line.adjusted(4, 0, -4, 0), middle | Qt.AlignmentFlag.AlignRight, value)


class SampleView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.sample: Sample | None = None
        self._image, self._bars = _Image(), _Bars()
        self.texts, self.details = (QLabel(wordWrap=True, textFormat=Qt.TextFormat.RichText) for _ in range(2))
        for words in (self.texts, self.details):
            words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            policy.setHeightForWidth(True)
            words.setSizePolicy(policy)
        top = row(self._image, self._bars, spacing=10, grow=self._bars)
        top.setAlignment(self._bars, Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(self.texts, top, self.details))
        self.hide()

    def show_sample(self, sample: Sample, numbers: Numbers, room: QSize) -> None:
        self.sample = self._image.sample = self._bars.sample = sample
        self._bars.numbers, palette = numbers, colours()
        side = max(min((room.width() - 26) // (2 if sample.scores else 1), room.height() - 40), 80)
        self._image.setFixedSize(side, side)
        self._image.setVisible(sample.image is not None)
        self._bars.setFixedHeight(len(sample.scores) * (self.fontMetrics().height() + 6))
        self._bars.setVisible(bool(sample.scores))
        self.texts.setText(
            "".join(f"<p style='margin: 2px 0'>{_faint(name)}&emsp;{_lines(text)}</p>" for name, text in sample.texts)
        )
        self.texts.setVisible(bool(sample.texts))
        marks = {True: (palette.hit, "✓"), False: (palette.error, "✗")}
        said = [
            (name, f"<span style='color: {marks[is_right][0]}'>{_lines(label)} {marks[is_right][1]}</span>")
            for name, label, is_right in sample.said
        ]
        heading = f"<p style='margin: 2px 0'><b>{escape(tr('What each model said'))}</b></p>" if said else ""
        self.details.setText(heading + _table(said) + _table((name, _lines(cell)) for name, cell in sample.fields))
        self.show()
        self.update()


def _lines(text: str) -> str:
    """With a chance to break inside a very long word."""
    lines = (re.sub(r"(\S{24})(?=\S)", "\\1\u200b", printable(line)) for line in text.splitlines())
    return "<br>".join(map(escape, lines))


def _faint(text: str) -> str:
    return f"<span style='color: {colours().faint_ink}'>{_lines(text)}</span>"


def _table(rows: Iterable[tuple[str, str]]) -> str:
    cells = "".join(f"<tr><td style='padding-right: 10px'>{_faint(name)}<td>{value}" for name, value in rows)
    return f"<table style='margin-bottom: 6px'>{cells}</table>" if cells else ""
