"""Tabs whose bar and pages stand apart, so that the bar can be a pane's title."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget


class Pages(QStackedWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.bar = QTabBar(
            drawBase=False, expanding=False, usesScrollButtons=False, elideMode=Qt.TextElideMode.ElideNone
        )
        self.bar.setAccessibleName(name)
        self.bar.currentChanged.connect(self.setCurrentIndex)
        self.currentChanged.connect(self.bar.setCurrentIndex)

    def add(self, page: QWidget, title: str) -> None:
        self.addWidget(page)
        self.bar.addTab(title)

    def has(self, page: QWidget) -> bool:
        return self.bar.isTabVisible(self.indexOf(page))

    def offer(self, page: QWidget, is_offered: bool, title: str | None = None) -> None:
        if not is_offered and self.currentWidget() is page:
            self.setCurrentIndex(0)
        if self.has(page) != is_offered:
            self.bar.setTabVisible(self.indexOf(page), is_offered)
        if title:
            self.bar.setTabText(self.indexOf(page), title)
