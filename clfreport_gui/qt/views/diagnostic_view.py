"""Medicine's report: one summary for the positive class, with a column for each test."""

from functools import partial

from PySide6.QtCore import QItemSelectionModel, QSignalBlocker, QSize, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QTableView

from clfreport_gui.core.metrics import METRICS
from clfreport_gui.core.result import Result
from clfreport_gui.core.selection import Selection
from clfreport_gui.messages import tr
from clfreport_gui.outputs.report_sheets import diagnostic_keys, diagnostic_sheet
from clfreport_gui.outputs.sheet import Sheet
from clfreport_gui.qt.kit.tables import SheetView
from clfreport_gui.qt.shell.session import Session
from clfreport_gui.qt.shell.tasks import Task

_MOST_TESTS = 4  # side by side; of more, the one on show


def _tabled(results: list[Result]) -> tuple[list[Result], Sheet]:
    return results, diagnostic_sheet(results)


class DiagnosticView(SheetView):
    reshaped = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(tr("Diagnostic accuracy"), sortable=False)
        self._session, self._widths = session, list[int]()
        self._results: list[Result] = []
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectItems)
        self._task = Task(self, "details")
        self._task.done.connect(self._show)
        self.selectionModel().selectionChanged.connect(self._pick)
        session.changed.connect(self._refresh)
        session.selected.connect(self._follow)

    def _refresh(self) -> None:
        analysis = self._session.shown
        results = list(analysis.results) if len(analysis.results) <= _MOST_TESTS else [analysis.result]
        is_same_data = bool(self._results) and self._results[0].report.all_labels == results[0].report.all_labels
        if not (analysis.result.is_diagnostic and is_same_data):
            self._task.cancel()
            self._show(([], Sheet("", [], [])))
        if analysis.result.is_diagnostic:
            self._task.start(partial(_tabled, results), interrupt=False)

    def _show(self, found: tuple[list[Result], Sheet]) -> None:
        before, (self._results, sheet) = self.sizeHint(), found
        is_reset = self.sheet.show_sheet(sheet, self._session.shown.numbers)
        wanted = self.wanted_widths(200)
        self._widths = wanted if is_reset else list(map(max, wanted, self._widths))  # steady while a cut-off moves
        self._spread()
        self._follow()
        if self.sizeHint() != before:
            self.reshaped.emit()

    def sizeHint(self) -> QSize:
        return QSize(sum(self._widths) + 14, self.contents_size().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._spread()

    def _spread(self) -> None:
        spare = max((self.viewport().width() - sum(self._widths)) // max(len(self._widths), 1), -8)
        for place, width in enumerate(self._widths):
            self.setColumnWidth(place, width + (spare if place else max(spare, 0)))

    def _selections(self) -> list[Selection]:
        keys, positive = (diagnostic_keys(self._results), self._results[0].positive) if self._results else ([], None)
        return [Selection(code=positive, metric=key) if key in METRICS else Selection(summary=key) for key in keys]

    def _pick(self) -> None:
        (rows, columns), selections = self.selected_area(), self._selections()
        if len(rows) == len(columns) == 1 and rows[0] < len(selections):
            self._session.select(selections[rows[0]])
            if columns[0] and len(self._results) > 1:
                self._session.change(model=self._results[columns[0] - 1].name)

    def _follow(self) -> None:
        selections, names = self._selections(), [own.name for own in self._results]
        chosen, name = self._session.selection, self._session.shown.result.name
        with QSignalBlocker(self.selectionModel()):
            self.clearSelection()
            if chosen in selections and name in names:
                index = self.sheet.index(selections.index(chosen), names.index(name) + 1)
                self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self.viewport().update()
