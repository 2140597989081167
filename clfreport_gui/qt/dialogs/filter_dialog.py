"""Makes a filter from a column's values, its range, or a text that it contains."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QStackedWidget, QWidget

from clfreport_gui.filters import Filter
from clfreport_gui.messages import shorten, tr
from clfreport_gui.pipeline.browsing.filter_choices import Offer, adding, filterable, offer_for
from clfreport_gui.qt.kit.dialog import Button, Dialog
from clfreport_gui.qt.kit.widgets import Choice, column, holding, label, row
from clfreport_gui.qt.shell.session import Session
from clfreport_gui.qt.shell.tasks import Task


class FilterDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, tr("Filter"), Button.Ok | Button.Cancel)
        self._session, self._analysis, self._offer = session, session.shown, Offer("")
        columns = filterable(self._analysis)
        self.column = Choice(tr("Column"), self._ask, columns)
        self.values = QListWidget()
        self.values.setAccessibleName(tr("Values to keep"))
        self.values.itemChanged.connect(self._allow)
        self.low, self.high, self.text = (self._line(name) for name in (tr("From"), tr("To"), tr("Contains")))
        self._status, self._pages = label(faint=True, wrap=True), QStackedWidget()
        self._pages.addWidget(self.values)
        self._pages.addWidget(holding(column(row(label(tr("From")), self.low, label(tr("To")), self.high), None)))
        self._pages.addWidget(holding(column(row(label(tr("Contains")), self.text), None)))
        self.fill(row(label(tr("Keep rows by")), self.column, None), self._status, self._pages, grow=self._pages)
        self.resize(380, 280)
        self.task = Task(self, "rows")
        self.task.done.connect(self._show)
        self.task.failed.connect(lambda error: self._status.setText(str(error)))
        self.accepted.connect(lambda: session.change(**adding(self._analysis, self._filters())))
        self._ask(columns[0][0])

    def _line(self, name: str) -> QLineEdit:
        line = QLineEdit()
        line.setAccessibleName(name)
        line.textChanged.connect(self._allow)
        return line

    def _ask(self, name: str) -> None:
        self._pages.setEnabled(False)
        self._allow()
        self.task.start(partial(offer_for, self._analysis, name))

    def _show(self, offer: Offer) -> None:
        self._offer = offer
        self.values.clear()
        for value in offer.values:
            item = QListWidgetItem(shorten(value, 80) or tr("(blank)"))
            item.setCheckState(Qt.CheckState.Unchecked)
            self.values.addItem(item)
        for line, end in zip((self.low, self.high, self.text), (*(offer.ends or ("", "")), ""), strict=True):
            line.clear()
            line.setPlaceholderText(end)
        page = 0 if offer.values else 1 if offer.ends else 2
        self._pages.setCurrentIndex(page)
        self._pages.setEnabled(True)
        self._status.setText(
            [tr("Tick the values to keep."), tr("Both ends are included. Either may stay empty."), ""][page]
        )
        self._allow()

    def _filters(self) -> list[Filter]:
        offer = self._offer
        items = map(self.values.item, range(self.values.count()))
        ticked = [
            value
            for value, item in zip(offer.values, items, strict=False)
            if item.checkState() == Qt.CheckState.Checked
        ]
        typed = {">=": self.low.text().strip(), "<=": self.high.text().strip(), "~": self.text.text().strip()}
        if ticked:
            return [Filter(offer.column, "=", tuple(ticked))]
        return [Filter(offer.column, operator, (value,)) for operator, value in typed.items() if value]

    def _allow(self) -> None:
        self.buttons.button(Button.Ok).setEnabled(self._pages.isEnabled() and bool(self._filters()))
