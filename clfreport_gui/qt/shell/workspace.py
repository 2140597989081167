"""The views of an open report, in their panes."""

from collections.abc import Iterator

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QStackedWidget, QWidget

from clfreport_gui.messages import tr
from clfreport_gui.pipeline.analysis import Analysis
from clfreport_gui.qt.kit.pages import Pages
from clfreport_gui.qt.kit.widgets import Line, column, holding, row
from clfreport_gui.qt.shell.exporter import Exporter
from clfreport_gui.qt.shell.menus import Menus
from clfreport_gui.qt.shell.panes import Needs, Panes
from clfreport_gui.qt.shell.session import Session
from clfreport_gui.qt.shell.settings import Settings
from clfreport_gui.qt.shell.status import StatusBar
from clfreport_gui.qt.shell.toolbar import Toolbar
from clfreport_gui.qt.views.chips import Chips
from clfreport_gui.qt.views.compare_tab import CompareTab
from clfreport_gui.qt.views.confusions_tab import ConfusionsTab
from clfreport_gui.qt.views.curves_tab import CurvesTab
from clfreport_gui.qt.views.diagnostic_view import DiagnosticView
from clfreport_gui.qt.views.groups_tab import GroupsTab
from clfreport_gui.qt.views.headline import Headline
from clfreport_gui.qt.views.inspector import Inspector
from clfreport_gui.qt.views.matrix_editor import MatrixEditor
from clfreport_gui.qt.views.matrix_tab import MatrixTab
from clfreport_gui.qt.views.notices import AsideView, NoticeList
from clfreport_gui.qt.views.report_view import ReportView
from clfreport_gui.qt.views.rows_view import RowsView
from clfreport_gui.qt.views.threshold_bar import ThresholdBar
from clfreport_gui.typed_matrix import typed_in

# Heights, in pixels.
_LEAST_MATRIX, _OF_A_CLASS, _AROUND_A_MATRIX, _OF_A_PLOT = 320, 24, 150, 430
_LEAST_ROWS = 180


class Workspace(QWidget):
    painted = Signal()

    def __init__(self, page: QBoxLayout, session: Session, exporter: Exporter) -> None:
        super().__init__()
        # From the outside in: whenever a widget gets another parent, all that it holds is styled again.
        page.addWidget(self)
        self.hide()
        self._session, self._exporter = session, exporter
        self._title = ""
        self._opened: object = None

    def build(self, menus: Menus, settings: Settings, status: StatusBar) -> Iterator[None]:
        """In steps, between which the window can answer."""
        session = self._session
        self.toolbar, self.chips, self.headline = Toolbar(session, menus), Chips(session), Headline(session)
        self.threshold, self.aside, self.notices = ThresholdBar(session), AsideView(session), NoticeList(session)
        self.panes = Panes(self, settings)
        bars = self.toolbar, self.chips, self.headline, self.threshold, self.aside, self.notices
        layout = column(*bars, self.panes, spacing=5, grow=self.panes)
        layout.setContentsMargins(8, 6, 8, 0)
        self.setLayout(layout)
        yield
        self._fill_left()
        yield from self._fill_right(menus)
        status.watch(self.rows.task)
        for part in (self.headline, *self.panes.every):
            yield
            part.ensurePolished()
        self.matrix.heatmap.painted.connect(self.painted)
        self.tabs.currentChanged.connect(self._turned)
        self.curves.class_chosen.connect(lambda code: setattr(self._exporter, "curve_class", code))
        self.compare.page_turned.connect(self._turned)
        for signal in (self.report.reshaped, self.diagnostic.reshaped, self.rows.currentChanged):
            signal.connect(self._fit)
        session.changed.connect(self._refresh)
        session.selected.connect(self._show_rows_asked_for)
        session.task.running_changed.connect(self._wait_for_files)

    def _fill_left(self) -> None:
        self._grids, self._grid_title = QStackedWidget(), Line(bold=True)
        self._grid_title.setContentsMargins(8, 0, 0, 0)
        self.panes.grid.fill(self._grid_title, self._grids)
        self.report, self.diagnostic = ReportView(self._session), DiagnosticView(self._session)
        for grid in (self.report, self.diagnostic):
            self._grids.addWidget(grid)
        self.inspector = Inspector(self._session)
        self.panes.inspector.fill(self.inspector.title, self.inspector)

    def _fill_right(self, menus: Menus) -> Iterator[None]:
        session, self.tabs = self._session, Pages(tr("Views"))
        self.panes.picture.fill(holding(row(self.tabs.bar, None)), self.tabs)
        yield
        self.matrix = MatrixTab(session, menus)
        yield
        self.confusions, self.curves = ConfusionsTab(session), CurvesTab(session)
        self.curves.view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.curves.view.addActions(menus.of_curves)
        self.compare, self.groups = CompareTab(session), GroupsTab(session)
        yield
        self._named = {name: getattr(self, name) for name in ("matrix", "confusions", "curves", "compare", "groups")}
        titles = tr("Matrix"), tr("Confusions"), tr("Curves"), tr("Compare"), tr("Groups")
        for tab, title in zip(self._named.values(), titles, strict=True):
            self.tabs.add(tab, title)
        yield
        self.rows, self.editor = RowsView(session, self._exporter), MatrixEditor(session)
        self._below, self._below_titles = QStackedWidget(), QStackedWidget()
        self._below_titles.setFixedHeight(self.rows.top.height())
        self.panes.below.fill(self._below_titles, self._below)
        for view in (self.rows, self.editor):
            self._below.addWidget(view)
            self._below_titles.addWidget(view.top)

    def _refresh(self) -> None:
        analysis = self._session.shown
        is_other, self._title = analysis.title != self._title, analysis.title
        if is_other and self.tabs.currentWidget() is self.groups and not analysis.groups:
            self.tabs.setCurrentWidget(self.matrix)  # for another file it would be empty
        several, result = len(analysis.models) > 1, analysis.result
        titles = {
            self.confusions: analysis.terms.say("Confusions"),
            self.compare: tr("Compare") if several else tr("Runs"),
        }
        for tab in (self.confusions, self.curves, self.compare, self.groups):
            self.tabs.offer(tab, tab.applies_to(analysis), titles.get(tab))
        self._choose_tab(analysis)
        self._grids.setCurrentWidget(self.diagnostic if result.is_diagnostic else self.report)
        title = tr("Diagnostic accuracy") if result.is_diagnostic else tr("Report")
        self._grid_title.setText(f"{title} · {result.name}" if several and not result.is_diagnostic else title)
        for stack in (self._below, self._below_titles):
            stack.setCurrentIndex(int(typed_in(analysis.request) is not None))
        self._fit()
        if is_other and typed_in(analysis.request):
            self.focus_first()
        if self.tabs.currentWidget() is not self.matrix or not self.matrix.isVisibleTo(self):
            self.painted.emit()

    def _choose_tab(self, analysis: Analysis) -> None:
        several = len(analysis.models) > 1
        opened = [source.paths or source.name for source in analysis.request.sources], several
        if several and opened != self._opened:
            # The diagnostic table has the tests side by side already.
            is_roc = analysis.result.is_diagnostic and self.tabs.has(self.curves)
            self.tabs.setCurrentWidget(self.curves if is_roc else self.compare)
        wanted, self._session.tab, self._opened = self._named.get(self._session.tab or ""), None, opened
        if wanted and self.tabs.has(wanted):
            self.tabs.setCurrentWidget(wanted)

    def _show_rows_asked_for(self) -> None:
        if (self._session.selection.change or self._session.selection.rows) and self.panes.below.is_folded:
            self.panes.below.fold.click()

    def focus_first(self) -> None:
        if typed_in(self._session.shown.request):
            self.editor.start_typing()
        else:
            (self._grids.currentWidget() or self.report).setFocus()

    def _wait_for_files(self) -> None:
        """While other files load, the report on show is greyed, so that it isn't taken for theirs."""
        stale = self._session.is_opening and not typed_in(self._session.request)
        if stale == self.isEnabled():
            self.setEnabled(not stale)
            if not stale and not self.window().focusWidget():
                self.focus_first()

    def _turned(self) -> None:
        self._exporter.figure_subject = getattr(self.tabs.currentWidget(), "figure_subject", "matrix")
        self._exporter.tab = list(self._named)[self.tabs.currentIndex()]
        self._fit()

    def find_class(self) -> None:
        self.tabs.setCurrentWidget(self.matrix)
        self.matrix.search.show()
        self.matrix.search.setFocus()
        self.matrix.search.selectAll()

    def _fit(self) -> None:
        analysis, tab = self._session.shown, self.tabs.currentWidget()
        picture = max(_LEAST_MATRIX, _AROUND_A_MATRIX + _OF_A_CLASS * analysis.matrix.compact.shape[0])
        picture = picture if tab is self.matrix else _OF_A_PLOT if tab in (self.curves, self.compare) else _LEAST_MATRIX
        below, is_typed = _LEAST_ROWS, typed_in(analysis.request) is not None
        if is_typed:
            picture, below = 1 << 16, self.editor.sizeHint().height() + self.panes.below.edges
        may_fold = not (is_typed or self.rows.has(self.rows.samples))
        needs = Needs((self._grids.currentWidget() or self.report).sizeHint(), picture, below, may_fold)
        # A matrix has no rows of its own to list.
        self.panes.suit(needs, has_below=is_typed or analysis.columns.truth_across is None)
