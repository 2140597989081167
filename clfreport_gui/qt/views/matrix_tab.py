"""The heatmap with its controls."""

from functools import partial

from PySide6.QtCore import QPoint, QStringListModel, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QCheckBox, QCompleter, QLabel, QMenu, QWidget

from clfreport_gui.core.highlight import highlight
from clfreport_gui.core.metrics import METRICS
from clfreport_gui.core.selection import Selection
from clfreport_gui.messages import tr
from clfreport_gui.qt.kit.widgets import Choice, button, column, row, search_box, tooltip
from clfreport_gui.qt.shell.menus import Menus
from clfreport_gui.qt.shell.session import Session
from clfreport_gui.qt.views.heatmap_view import HeatmapView
from clfreport_gui.request import CELL_TITLES, ORDER_TITLES

_MANY_CLASSES = 12
_CLASSES_AROUND_A_FIND = 16


class _Aside(QLabel):
    """A hint that is shown whole, or not at all."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("faint", True)
        self.setMinimumWidth(1)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.width() >= self.fontMetrics().horizontalAdvance(self.text()):
            super().paintEvent(event)


class MatrixTab(QWidget):
    def __init__(self, session: Session, menus: Menus) -> None:
        super().__init__()
        self._session, self._menus = session, menus
        self._dataset: object = None
        self.heatmap = HeatmapView(tr("Confusion matrix"))
        orders = ((key, tr(title)) for key, title in ORDER_TITLES.items())
        self.cells = Choice(tr("Values in the cells"), lambda key: session.change(cells=key))
        self.order = Choice(tr("Order of the classes"), lambda key: session.change(order=key), orders)
        self.search = search_box(tr("Find a class"))
        self.search.setMaximumWidth(160)
        self._names = QStringListModel(self)
        completer = QCompleter(self._names, self)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        completer.activated.connect(self._find)
        self.search.setCompleter(completer)
        self.search.textEdited.connect(self._list_names)
        self.search.returnPressed.connect(self._find)
        self.reset = button(tr("Reset zoom"), self.heatmap.reset, link=True)
        self._key = _Aside()
        self.margins = QCheckBox(tr("Totals"))
        self.margins.setToolTip(tooltip(tr("Totals and rates in the margins")))
        self.margins.clicked.connect(lambda: session.change(margins=self.margins.isChecked()))
        self.heatmap.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.heatmap.customContextMenuRequested.connect(self._show_menu)
        controls = row(self.cells, self.order, self.margins, self.search, self.reset, None, self._key, margin=4)
        self.setLayout(column(controls, self.heatmap, spacing=0))
        self.setMinimumWidth(240)
        self.heatmap.chosen.connect(session.select)
        self.heatmap.moved.connect(self._follow)
        session.changed.connect(self._refresh)
        session.selected.connect(self._follow)

    def _refresh(self) -> None:
        analysis, view = self._session.shown, self._session.request.view
        afresh = analysis.title != self._dataset
        self._dataset = analysis.title
        self.cells.offer((key, analysis.terms.say(title)) for key, title in CELL_TITLES.items())
        self.cells.show_value(view.cells)
        self.margins.setChecked(self._session.request.figure.margins)
        self.margins.setVisible(not analysis.matrix.multilabel)
        self.order.show_value(view.order)
        self.order.setVisible(analysis.matrix.shape[0] > 2)
        self.search.setVisible(analysis.matrix.shape[0] > _MANY_CLASSES)
        self.heatmap.show_matrix(
            analysis.matrix.compact,
            analysis.request.view.cells,
            analysis.numbers,
            margins=analysis.request.figure.margins,
            afresh=afresh,
        )
        self._follow()

    def _follow(self) -> None:
        selection, matrix = self._session.selection, self._session.shown.matrix.compact
        self.heatmap.show_selection(selection)
        self.reset.setVisible(not self.heatmap.viewport.is_whole)
        lit = highlight(matrix, selection)
        if lit.denominator and (lit.numerator or lit.diagonal) and METRICS[selection.metric or "f1"].is_share:
            is_plain = selection.summary or not (selection.metric or "f1").startswith("f")  # F weighs its cells
            self._key.setText(tr("━ numerator   ┅ denominator") if is_plain else tr("━ hits   ┅ with the mistakes"))
        else:
            self._key.setText(tr("Scroll to zoom") if matrix.shape[0] > 30 and self.reset.isHidden() else "")

    def _show_menu(self, point: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions(self._menus.of_heatmap)
        menu.addSeparator()
        for choice in (self.cells, self.order):
            inner = menu.addMenu(choice.accessibleName())
            for place in range(choice.count()):
                action = inner.addAction(choice.itemText(place), partial(choice.activated.emit, place))
                action.setCheckable(True)
                action.setChecked(place == choice.currentIndex())
        totals = menu.addAction(tr("Totals and rates in the margins"), self.margins.click)
        totals.setCheckable(True)
        totals.setChecked(self.margins.isChecked())
        menu.addAction(self.reset.text(), self.heatmap.reset).setVisible(not self.heatmap.viewport.is_whole)
        menu.popup(self.heatmap.mapToGlobal(point))

    def _matches(self) -> list[int]:
        """The places of the classes whose names hold the typed text, an exact match first."""
        wanted, names = self.search.text().strip().casefold(), self._session.shown.result.report.names
        found = [place for place, name in enumerate(names) if wanted and wanted in name.casefold()]
        return sorted(found, key=lambda place: (names[place] != self.search.text(), len(names[place]) != len(wanted)))

    def _list_names(self) -> None:
        names = self._session.shown.result.report.names
        self._names.setStringList([names[place] for place in self._matches()[:200]])

    def _find(self) -> None:
        analysis = self._session.shown
        for place in self._matches()[:1]:
            code = int(analysis.result.report.codes[place])
            at = analysis.matrix.compact.row_of(code) or 0
            self.heatmap.look_at(self.heatmap.viewport.showing(at, at, _CLASSES_AROUND_A_FIND))
            self._session.select(Selection(code=code))
