"""Lays out the views of an open report."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QSplitter, QStackedWidget, QTabWidget, QWidget

from clfreport_gui.messages import tr
from clfreport_gui.qt.kit.widgets import card, column
from clfreport_gui.qt.shell.exporter import Exporter
from clfreport_gui.qt.shell.menus import Menus
from clfreport_gui.qt.shell.session import Session
from clfreport_gui.qt.shell.settings import Settings
from clfreport_gui.qt.shell.status import StatusBar
from clfreport_gui.qt.shell.toolbar import Toolbar
from clfreport_gui.qt.views.chips import Chips
from clfreport_gui.qt.views.compare_tab import CompareTab
from clfreport_gui.qt.views.confusions_tab import ConfusionsTab
from clfreport_gui.qt.views.curves_tab import CurvesTab
from clfreport_gui.qt.views.diagnostic_view import DiagnosticView
from clfreport_gui.qt.views.explanation_view import ExplanationView
from clfreport_gui.qt.views.groups_tab import GroupsTab
from clfreport_gui.qt.views.headline import Headline
from clfreport_gui.qt.views.matrix_editor import MatrixEditor
from clfreport_gui.qt.views.matrix_tab import MatrixTab
from clfreport_gui.qt.views.notices import NoticeList
from clfreport_gui.qt.views.report_view import ReportView
from clfreport_gui.qt.views.rows_view import RowsView
from clfreport_gui.qt.views.tab import Tab
from clfreport_gui.qt.views.threshold_bar import ThresholdBar
from clfreport_gui.typed_matrix import typed_in

_EXPLANATION_HEIGHT, _LEAST_EXPLANATION_HEIGHT = 250, 180
_CARD_EDGES = 10


class Workspace(QWidget):
    painted = Signal()

    def __init__(
        self,
        page: QBoxLayout,
        session: Session,
        menus: Menus,
        exporter: Exporter,
        settings: Settings,
        status: StatusBar,
    ) -> None:
        super().__init__()
        # From the outside in: whenever a widget gets another parent, all that it holds is styled again.
        page.addWidget(self)
        self._session, self._settings, self._exporter = session, settings, exporter
        self._title = session.shown.title
        self._opened: object = None
        self.toolbar, self.headline = Toolbar(session, menus), Headline(session)
        self.chips = Chips(session)
        self.threshold, self.notices = ThresholdBar(session), NoticeList(session)
        self.report, self.explanation = ReportView(session), ExplanationView(session)
        self.matrix, self.confusions, self.curves = MatrixTab(session), ConfusionsTab(session), CurvesTab(session)
        self.compare, self.groups = CompareTab(session), GroupsTab(session)
        self.rows, self.editor = RowsView(session, exporter), MatrixEditor(session)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName(tr("Views"))
        self._optional: dict[Tab, str] = {
            self.confusions: tr("Confusions"),
            self.curves: tr("Curves"),
            self.compare: tr("Compare"),
            self.groups: tr("Groups"),
        }
        self._below, self._grids = QStackedWidget(), QStackedWidget()
        self.diagnostic = DiagnosticView(session)
        body = _splitter(Qt.Orientation.Horizontal, self)
        left, right = (_splitter(Qt.Orientation.Vertical, body) for _ in range(2))
        for side, part in ((left, self._grids), (left, self.explanation), (right, self.tabs), (right, self._below)):
            card(part, side)
        self.tabs.addTab(self.matrix, tr("Matrix"))
        for tab, title in self._optional.items():
            self.tabs.addTab(tab, title)
        self._grids.addWidget(self.report)
        self._grids.addWidget(self.diagnostic)
        self.diagnostic.reshaped.connect(self._fit)
        self._below.addWidget(self.rows)
        self._below.addWidget(self.editor)
        self._splitters = {"left": left, "right": right, "columns": body}
        # A divider that the user has placed stays there. The others follow the size of the report.
        self._placed = {key for key, splitter in self._splitters.items() if splitter.restoreState(settings.state(key))}
        for key, splitter in self._splitters.items():
            splitter.splitterMoved.connect(lambda *_, key=key: self._placed.add(key))
        layout = column(self.toolbar, self.chips, self.headline, self.threshold, self.notices, body, grow=body)
        layout.setContentsMargins(8, 6, 8, 0)
        self.setLayout(layout)
        status.watch(self.rows.task)
        body.installEventFilter(self)
        self.report.reshaped.connect(self._fit)
        self.matrix.heatmap.painted.connect(self.painted)
        self.tabs.currentChanged.connect(self._note_figure)
        self.compare.page_turned.connect(self._note_figure)
        session.changed.connect(self._refresh)
        session.task.running_changed.connect(self._wait_for_files)

    def _refresh(self) -> None:
        analysis = self._session.shown
        if analysis.title != self._title and self.tabs.currentWidget() is self.groups and not analysis.groups:
            self.tabs.setCurrentWidget(self.matrix)  # for another file it would be empty
        self._title = analysis.title
        for tab in self._optional:
            applies = tab.applies_to(analysis)
            if not applies and self.tabs.currentWidget() is tab:
                self.tabs.setCurrentWidget(self.matrix)
            if self.tabs.isTabVisible(self.tabs.indexOf(tab)) != applies:
                self.tabs.setTabVisible(self.tabs.indexOf(tab), applies)
        several = len(analysis.models) > 1
        self.tabs.setTabText(self.tabs.indexOf(self.compare), tr("Compare") if several else tr("Runs"))
        opened = [source.paths or source.name for source in analysis.request.sources], several
        if several and opened != self._opened:
            # The diagnostic table has the tests side by side already.
            is_roc = analysis.result.is_diagnostic and self.curves.applies_to(analysis)
            self.tabs.setCurrentWidget(self.curves if is_roc else self.compare)
        self._opened = opened
        self.tabs.setTabText(self.tabs.indexOf(self.confusions), analysis.terms.say("Confusions"))
        self._grids.setCurrentWidget(self.diagnostic if analysis.result.is_diagnostic else self.report)
        self._below.setCurrentWidget(self.editor if typed_in(analysis.request) else self.rows)
        self._fit()
        if self.tabs.currentWidget() is not self.matrix:
            self.painted.emit()

    def _wait_for_files(self) -> None:
        """While other files load, the report on show is greyed, so that it isn't taken for theirs."""
        stale = self._session.is_opening and not typed_in(self._session.request)
        if stale == self.isEnabled():
            self.setEnabled(not stale)
            if not stale and not self.window().focusWidget():
                self.report.setFocus()

    def _note_figure(self) -> None:
        self._exporter.figure_subject = getattr(self.tabs.currentWidget(), "figure_subject", "matrix")

    def find_class(self) -> None:
        self.tabs.setCurrentWidget(self.matrix)
        self.matrix.search.show()
        self.matrix.search.setFocus()
        self.matrix.search.selectAll()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The room for the views changes with the window, and with the bars and notices above them."""
        if isinstance(event, QResizeEvent):
            self._fit()
        return False

    def _fit(self) -> None:
        wanted, (columns, left) = (
            (self._grids.currentWidget() or self.report).sizeHint(),
            (self._splitters[key] for key in ("columns", "left")),
        )
        if "columns" not in self._placed:
            width = min(max(wanted.width() + _CARD_EDGES, columns.width() * 2 // 5), columns.width() // 2)
            columns.setSizes([width, columns.width() - width])
        if "left" not in self._placed:
            height = wanted.height() + _CARD_EDGES
            if height > columns.height() - _LEAST_EXPLANATION_HEIGHT:  # it has to scroll anyway
                height = min(height, max(columns.height() - _EXPLANATION_HEIGHT, columns.height() // 2))
            left.setSizes([height, columns.height() - height - left.handleWidth()])
        if "right" not in self._placed:
            typed = self.editor.sizeHint().height() + _CARD_EDGES if self._below.currentWidget() is self.editor else 0
            height = max(columns.height() * 5 // 19, min(typed, columns.height() // 2))
            self._splitters["right"].setSizes([columns.height() - height - left.handleWidth(), height])

    def save_layout(self) -> None:
        for key in self._placed:
            self._settings.store(key, self._splitters[key].saveState())


def _splitter(orientation: Qt.Orientation, parent: QWidget) -> QSplitter:
    return QSplitter(orientation, parent, handleWidth=6, childrenCollapsible=False)
