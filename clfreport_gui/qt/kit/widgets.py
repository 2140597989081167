"""Small builders for widgets. They are also where the user's text is kept from being read as markup."""

from collections.abc import Callable, Iterable
from html import escape
from typing import Any

from PySide6.QtCore import QLocale, QSignalBlocker, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QDoubleSpinBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from clfreport_gui.core.formatting import threshold_text
from clfreport_gui.messages import shorten

Item = QWidget | QBoxLayout | int | None  # a number is a gap, and None takes up the spare room


def label(text: str = "", *, faint: bool = False, wrap: bool = False, scale: float = 1.0, bold: bool = False) -> QLabel:
    widget = QLabel(text)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setWordWrap(wrap)
    widget.setProperty("faint", faint)
    if bold or scale != 1:
        font = widget.font()
        font.setPointSizeF(font.pointSizeF() * scale)
        font.setBold(bold)
        widget.setFont(font)
    return widget


class Line(QLabel):
    """One line of plain text, cut short where there is no room. It never widens its layout."""

    def __init__(self, text: str = "", *, bold: bool = False) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        font = self.font()
        font.setBold(bold)
        self.setFont(font)

    @property
    def is_cut(self) -> bool:
        return self.fontMetrics().horizontalAdvance(self.text()) > self.contentsRect().width()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.wordWrap() or not self.is_cut:
            super().paintEvent(event)
            return
        with QPainter(self) as painter:
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.contentsRect().width())
            painter.drawText(self.contentsRect(), Qt.AlignmentFlag.AlignVCenter, text)


def tooltip(*lines: str) -> str:
    start = "<qt>" if max(map(len, lines), default=0) > 80 else "<qt><p style='white-space: pre'>"
    return start + "<br>".join(escape(line) for line in lines if line)


def without_shortcut(text: str) -> str:
    return text.replace("&", "&&")


def button(text: str, pressed: Callable[[], object], *, link: bool = False, tip: str = "") -> QPushButton:
    widget = QPushButton(without_shortcut(text))
    widget.setAutoDefault(False)
    widget.clicked.connect(lambda: pressed())
    widget.setProperty("link", link)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if link:
        widget.setCursor(Qt.CursorShape.PointingHandCursor)
    if tip:
        widget.setToolTip(tooltip(tip))
    return widget


class Choice(QComboBox):
    """Tells of the user's choices only, never of the program's."""

    def __init__(self, name: str, chosen: Callable[[Any], object], items: Iterable[tuple[Any, str]] = ()) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMaximumWidth(260)
        self.setMinimumWidth(70)
        self.setMaxVisibleItems(20)
        self._items: list[tuple[Any, str]] = []
        self.offer(items)
        self.activated.connect(lambda index: chosen(self._items[index][0]))

    def offer(self, items: Iterable[tuple[Any, str]]) -> None:
        items = list(items)
        if items != self._items:
            self._items = items
            with QSignalBlocker(self):
                self.clear()
                self.addItems([shorten(text, 60) for _, text in items])

    def show_value(self, value: Any) -> None:
        self.setCurrentIndex(next((place for place, item in enumerate(self._items) if item[0] == value), -1))


class NumberBox(QDoubleSpinBox):
    """Shows as many decimals as its value has."""

    def __init__(self, name: str, value: float = 0.0, least: float = -1e15, most: float = 1e15) -> None:
        super().__init__(decimals=17, minimum=least, maximum=most)
        self.setKeyboardTracking(False)
        self.setLocale(QLocale.c())
        self.setAccessibleName(name)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 12))
        self.setValue(value)

    def textFromValue(self, value: float) -> str:
        return threshold_text(value)


def _filled(layout: QBoxLayout, items: Iterable[Item], margin: int, spacing: int, grow: Item) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, int):
            layout.addSpacing(item)
        elif isinstance(item, QWidget):
            layout.addWidget(item, int(item is grow))
        else:
            layout.addLayout(item, int(item is grow))
    return layout


def row(*items: Item, margin: int = 0, spacing: int = 6, grow: Item = None) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, margin, spacing, grow)


def column(*items: Item, margin: int = 0, spacing: int = 6, grow: Item = None) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, margin, spacing, grow)


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def card(content: QWidget, parent: QWidget | None = None) -> QFrame:
    frame = QFrame(parent)
    frame.setProperty("card", True)
    frame.setLayout(column(content, margin=4))
    return frame


def search_box(name: str) -> QLineEdit:
    """Its button comes with the first text, because loading that icon is slow."""
    box = QLineEdit(placeholderText=name)
    box.setAccessibleName(name)
    box.textChanged.connect(lambda: box.setClearButtonEnabled(True))
    return box


def give_way(bar: QWidget, parts: list[QWidget]) -> None:
    """Hides as many of these, first to last, as it takes for the rest of the bar to fit."""
    for part in parts:
        part.show()
    for part in parts:
        if (layout := bar.layout()) and layout.sizeHint().width() > bar.width():
            part.hide()


def clear(layout: QBoxLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
