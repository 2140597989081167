"""The report's grid. It is two views that act as one, so that the summary rows stay in sight."""

from PySide6.QtCore import QItemSelectionModel, QModelIndex, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from clfreport_gui.core.metrics import METRICS
from clfreport_gui.messages import tr
from clfreport_gui.qt.kit.tables import Index, TableView, copy_cells
from clfreport_gui.qt.kit.theme import colours
from clfreport_gui.qt.kit.widgets import column
from clfreport_gui.qt.shell.session import Session
from clfreport_gui.qt.views.report_models import ClassModel, ReportModel, SummaryModel

_LEAST_FOR_NAMES = 120
_PADDING_TO_SPARE = 6


class _Half(TableView):
    def __init__(self, model: ReportModel, name: str, grid: "ReportView") -> None:
        super().__init__(model, name)
        self.report, self._grid = model, grid
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setEditTriggers(self.EditTrigger.DoubleClicked | self.EditTrigger.EditKeyPressed)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        grid, here = self._grid, self.currentIndex()
        if self is grid.classes and event.key() == Qt.Key.Key_Down and here.row() == self.report.rows - 1:
            grid.summaries.enter(0, here.column())
        elif self is grid.summaries and event.key() == Qt.Key.Key_Up and here.row() == 0:
            grid.classes.enter(grid.classes.report.rows - 1, here.column())
        else:
            super().keyPressEvent(event)

    def enter(self, row: int, column: int) -> None:
        self.setCurrentIndex(self.report.index(row, column))
        self.setFocus()

    def selectAll(self) -> None:
        for half in (self._grid.classes, self._grid.summaries):
            TableView.selectAll(half)

    def copy(self) -> None:
        halves = self._grid.classes, self._grid.summaries
        if not any(half.selectionModel().hasSelection() for half in halves):
            self.selectAll()
        copy_cells([(half.report, *half.selected_area()) for half in halves])


class _Spanning(QStyledItemDelegate):
    def __init__(self, view: TableView, model: SummaryModel) -> None:
        super().__init__(view)
        self._view, self._model = view, model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, model, row, span = self._view, self._model, index.row(), self._model.band(index.row())
        if index.column() not in span:
            super().paint(painter, option, index)
            return
        cells, palette = [model.index(row, place) for place in span], colours()
        band = QRectF(view.visualRect(cells[0]) | view.visualRect(cells[-1])).adjusted(6, 2, -2, -2)
        painter.save()
        painter.setClipRect(view.visualRect(index))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(
            QColor(palette.selected if any(map(view.selectionModel().isSelected, cells)) else palette.window)
        )
        painter.drawRoundedRect(band, 4, 4)
        painter.setPen(QColor(palette.ink))
        painter.drawText(band, Qt.AlignmentFlag.AlignCenter, "".join(cell.data() for cell in cells))
        painter.restore()


class ReportView(QWidget):
    reshaped = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._following, self._widths = session, False, [0]
        self._least, self._bar_height = [0], 0
        self._class_model = ClassModel()
        self.classes = _Half(self._class_model, tr("Report: classes"), self)
        self.summaries = _Half(summaries := SummaryModel(), tr("Report: averages"), self)
        self.summaries.setItemDelegate(_Spanning(self.summaries, summaries))
        self.summaries.selectionModel().selectionChanged.connect(lambda: self.summaries.viewport().update())
        self.summaries.setObjectName("summaries")
        self.summaries.horizontalHeader().hide()
        self.summaries.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.classes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.classes.setMinimumHeight(2 * self.classes.row_height)
        self.setLayout(column(self.classes, self.summaries, spacing=0, grow=self.classes))
        if layout := self.layout():
            layout.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setFocusProxy(self.classes)
        for half, other in ((self.classes, self.summaries), (self.summaries, self.classes)):
            half.horizontalScrollBar().valueChanged.connect(other.horizontalScrollBar().setValue)
            half.selectionModel().selectionChanged.connect(self._pick)
        self.classes.sort_changed.connect(self._sort)
        self._class_model.renamed.connect(self._rename)
        session.changed.connect(self._refresh)
        session.selected.connect(self._follow)

    def _refresh(self) -> None:
        analysis, before = self._session.shown, self.sizeHint()
        halves = self.classes, self.summaries
        reset = [half.report.show_result(analysis.result, analysis.numbers) for half in halves]
        widths = [max(pair) for pair in zip(*(half.wanted_widths(260) for half in halves), strict=True)]
        self._least = [min(widths[0], _LEAST_FOR_NAMES), *(width - _PADDING_TO_SPARE for width in widths[1:])]
        ratios = [place for place, key in enumerate(analysis.result.report.shown_columns, 1) if METRICS[key].is_share]
        widths = [
            max(widths[own] for own in ratios[:3]) if place in ratios[:3] else w for place, w in enumerate(widths)
        ]
        # While a threshold moves, columns only grow, so that they don't jitter.
        steady = not any(reset) and len(widths) == len(self._widths) and bool(self._session.request.scope.threshold)
        self._widths = list(map(max, widths, self._widths)) if steady else widths
        self._arrange()
        self._follow()
        if self.sizeHint() != before:
            self.reshaped.emit()

    def sizeHint(self) -> QSize:
        rows = self.classes.report.rows + self.summaries.report.rows
        header = self.classes.horizontalHeader().sizeHint().height()
        return QSize(sum(self._widths) + 20, rows * self.classes.row_height + header + 2 + self._bar_height)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        """Spare width is shared out. If there is too little, padding and long names give way, but no digit."""
        classes, summaries, before = self.classes, self.summaries, self.sizeHint()
        bar = classes.verticalScrollBar().sizeHint().width()
        spare = self.width() - sum(self._widths) - bar * (before.height() - self._bar_height > self.height())
        slack = [width - least for width, least in zip(self._widths, self._least, strict=True)]
        scrolls, squeeze = -spare > sum(slack), min(max(-spare, 0) / max(sum(slack), 1), 1)
        for half in (classes, summaries):
            for place, width in enumerate(self._widths):
                half.setColumnWidth(place, int(width - squeeze * slack[place]) + max(spare, 0) // len(slack))
        self._bar_height = bar * scrolls
        policy = Qt.ScrollBarPolicy
        summaries.setHorizontalScrollBarPolicy(policy.ScrollBarAlwaysOn if scrolls else policy.ScrollBarAlwaysOff)
        summaries.setViewportMargins(0, 0, bar * (self.sizeHint().height() > self.height()), 0)
        summaries.setFixedHeight(summaries.report.rows * summaries.row_height + 2 + bar * scrolls)
        classes.setMaximumHeight(
            self.sizeHint().height() - summaries.report.rows * summaries.row_height - 2 - self._bar_height
        )
        if self.sizeHint() != before:
            self.reshaped.emit()

    def _sort(self, column: int, descending: bool) -> None:
        self._class_model.sort_by(column, descending)
        self._follow()
        self.classes.scrollToTop()

    def _rename(self, label: str, name: str) -> None:
        others = [pair for pair in self._session.request.report.names if pair[0] != label]
        self._session.change(names=(*others, (label, name or label)))

    def _pick(self) -> None:
        for half in (self.classes, self.summaries):
            chosen = half.selectionModel().selection()
            if self.sender() is half.selectionModel() and not self._following and chosen.count() == 1:
                area = chosen.at(0)
                if area.width() == area.height() == 1:
                    self._session.select(half.report.selection_at(area.top(), area.left()))

    def _follow(self) -> None:
        selection, self._following = self._session.selection, True
        for half in (self.classes, self.summaries):
            row = half.report.row_of(selection)
            index = QModelIndex() if row is None else half.report.index(row, half.report.column_of(selection))
            if row is None:
                half.clearSelection()
            else:
                half.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._following = False
