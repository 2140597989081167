"""The rows behind the selection, with all of their columns."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QMenu, QTableView, QWidget

from clfreport_gui.core.drill import outcomes_of
from clfreport_gui.core.metrics import OUTCOMES
from clfreport_gui.core.selection import OTHER, Selection
from clfreport_gui.filters import Filter
from clfreport_gui.messages import UserError, shorten, tr, trn
from clfreport_gui.pipeline.browsing.filter_choices import adding
from clfreport_gui.pipeline.browsing.images import image_column
from clfreport_gui.pipeline.browsing.rows import RowList, RowQuery
from clfreport_gui.qt.kit.pages import Pages
from clfreport_gui.qt.kit.tables import TableView
from clfreport_gui.qt.kit.widgets import Choice, Line, button, give_way, row, search_box, tooltip, without_shortcut
from clfreport_gui.qt.shell.exporter import Exporter
from clfreport_gui.qt.shell.session import Session
from clfreport_gui.qt.shell.tasks import Task
from clfreport_gui.qt.views.rows_model import PAGE_ROWS, RowsModel
from clfreport_gui.qt.views.samples_view import SamplesView


class _RowsTable(TableView):
    def __init__(self, model: RowsModel, exporter: Exporter) -> None:
        super().__init__(model, tr("Rows"))
        self._rows, self._exporter = model, exporter
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)

    def copy(self) -> None:
        listing, start, chosen = self._rows.listing, self._rows.start, self.selectionModel().selection()
        if listing is not None and chosen.count():
            areas = [chosen.at(place) for place in range(chosen.count())]
            part = slice(start + min(a.top() for a in areas), start + max(a.bottom() for a in areas) + 1)
            columns = listing.columns[min(a.left() for a in areas) : max(a.right() for a in areas) + 1]
            self._exporter.copy_later(lambda: (listing.copied(part, columns), None))


class _Top(QWidget):
    def __init__(self, spare: list[QWidget]) -> None:
        super().__init__()
        self._spare = spare

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.make_room()

    def make_room(self) -> None:
        give_way(self, self._spare)


class RowsView(Pages):
    """Its `top` is the title of its pane."""

    def __init__(self, session: Session, exporter: Exporter) -> None:
        super().__init__(tr("Rows or samples"))
        self.samples = SamplesView(session)
        self._session, self._exporter = session, exporter
        self._query, self._fitted = RowQuery(), False
        self._asked: tuple[object, ...] = (None,)
        self.model = RowsModel()
        self.table = _RowsTable(self.model, exporter)
        self.summary = Line()
        self.add(self.table, tr("Rows"))
        self.add(self.samples, tr("Samples"))
        self.table.selectionModel().selectionChanged.connect(self._choose_row)
        self.outcome = Choice(tr("Kind of row"), lambda key: session.select(replace(session.selection, metric=key)))
        self.show_all = button(tr("Show all"), session.clear_selection, link=True)
        self.mistakes = QCheckBox(tr("Mistakes only"))
        self.search = search_box(tr("Search rows"))
        self.search.setFixedWidth(130)
        self._pause = QTimer(self, singleShot=True, interval=200)
        self.export = button(tr("Export…"), self._export, link=True)
        self.pages = Choice(tr("Page of rows"), self._turn_to)
        bar = row(
            self.bar,
            8,
            self.summary,
            self.show_all,
            self.outcome,
            self.pages,
            self.search,
            self.mistakes,
            self.export,
            grow=self.summary,
        )
        self.top = _Top([self.export, self.search, self.mistakes])
        self.top.setLayout(bar)
        self.top.setFixedHeight(max(self.outcome.sizeHint().height() + 2, self.bar.sizeHint().height()))
        self.top.setMinimumWidth(200)
        self.summary.setMinimumWidth(130)
        self.task = Task(self, "rows")
        self.task.done.connect(self._show)
        self.task.running_changed.connect(self._allow_export)
        session.task.running_changed.connect(self._allow_export)
        for task in (self.task, self.model.task):
            task.failed.connect(self._fail)
        self.model.filled.connect(self._repaint)
        self.table.sort_changed.connect(self._sort)
        self.search.textChanged.connect(lambda: self._pause.start())
        self._pause.timeout.connect(self._refresh)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.table.customContextMenuRequested.connect(self._offer_filters)
        self.mistakes.toggled.connect(self._refresh)
        session.changed.connect(self._refresh)
        session.selected.connect(self._refresh)

    def _refresh(self) -> None:
        analysis, selection = self._session.shown, self._session.selection
        if analysis.dataset.loaded is not self._asked[0]:
            self.model.show_page(None)
            self.samples.follow(None)
            self.offer(self.samples, has_images := image_column(analysis) is not None)
            self.bar.setVisible(has_images)
            self.setCurrentWidget(self.samples if has_images else self.table)
            self._query, self._fitted = RowQuery(), False
            with QSignalBlocker(self.table), QSignalBlocker(self.mistakes), QSignalBlocker(self.search):
                self.table.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
                self.mistakes.setChecked(False)
                self.search.clear()
        self.mistakes.setText(analysis.terms.say("Mistakes only"))
        narrowing = Selection() if selection.summary else selection
        query = self._query = replace(
            self._query, selection=narrowing, mistakes_only=self.mistakes.isChecked(), search=self.search.text().strip()
        )
        self.show_all.setVisible(narrowing != Selection())
        self.outcome.setVisible(selection.code is not None and analysis.terms.has_truth)
        together = [(selection.metric, " + ".join(outcomes_of(selection)).upper())] * (selection.metric not in OUTCOMES)
        self.outcome.offer([*together, *((key, key.upper()) for key in OUTCOMES)])
        self.outcome.show_value(selection.metric)
        self.top.make_room()
        asked = (
            analysis.dataset.loaded,
            analysis.result,
            analysis.baseline,
            analysis.request.view.images,
            analysis.numbers,
            query,
        )
        if asked != self._asked:
            dragging = asked[0] is self._asked[0] and query == self._asked[-1]
            self._asked = asked
            self.task.start(partial(RowList, analysis, query), interrupt=not dragging)

    def _choose_row(self) -> None:
        chosen = self.table.selectionModel().selection()
        if chosen.count() == 1 and chosen.at(0).height() == 1:
            self._session.row_chosen.emit(self.model.listing, self.model.start + chosen.at(0).top())

    def _offer_filters(self, point: QPoint) -> None:
        index, listing = self.table.indexAt(point), self.model.listing
        value = self.model.loaded_text(index.row(), index.column()) if index.isValid() else None
        if listing is None or value is None:
            return
        menu, own = QMenu(self), listing.columns[index.column()]
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(tr("&Copy"), self.table.copy)
        if own.filter_name:
            menu.addSeparator()
            for operator in ("=", "!=", "<=", ">=") if own.numeric and value.strip() else ("=", "!="):
                chosen = Filter(own.filter_name, operator, (value.strip(),))
                text = without_shortcut(tr("Keep rows where {filter}", filter=shorten(chosen.shown, 50)))
                menu.addAction(text, partial(self._session.change, **adding(listing.analysis, [chosen])))
        menu.popup(self.table.viewport().mapToGlobal(point))

    def _sort(self, place: int, descending: bool) -> None:
        if (listing := self.model.listing) is not None:
            key = listing.columns[place].key if 0 <= place < len(listing.columns) else None
            self._query = replace(self._query, sort_by=key, descending=descending)
            self._refresh()

    def _show(self, listing: RowList) -> None:
        before = self.model.listing
        self._fitted &= before is not None and [c.key for c in before.columns] == [c.key for c in listing.columns]
        starts = range(0, len(listing), PAGE_ROWS)
        self.pages.offer((start, f"{start + 1:,} – {min(start + PAGE_ROWS, len(listing)):,}") for start in starts)
        self.pages.setVisible(len(starts) > 1)
        widths = [self.table.columnWidth(place) for place in range(min(len(listing.columns), 60))]
        self.model.listing = listing
        self._turn_to(0)
        for place, width in enumerate(widths if self._fitted else ()):
            self.table.setColumnWidth(place, width)
        self.samples.follow(listing)
        self.summary.setText(_described(listing))
        self.summary.setToolTip(tooltip(self.summary.text()))

    def _turn_to(self, start: int) -> None:
        self.pages.show_value(start)
        self.table.clearSelection()
        self.model.show_page(self.model.listing, start)
        self.table.scrollToTop()

    def _repaint(self) -> None:
        if not self._fitted:
            self._fitted = True
            self.table.fit_columns()
            lines = f"{self._session.shown.columns.rows}00"
            self.table.setColumnWidth(
                0, max(self.table.columnWidth(0), self.fontMetrics().horizontalAdvance(lines) + 8)
            )
        self.table.viewport().update()

    def _fail(self, error: UserError) -> None:
        self.model.show_page(None)
        self.summary.setText(str(error))

    def _allow_export(self) -> None:
        self.export.setEnabled(self._session.is_current and not self.task.running)

    def _export(self) -> None:
        if (listing := self.model.listing) is not None:
            self._exporter.ask_for_rows(listing.analysis, listing.csv)


def _described(listing: RowList) -> str:
    analysis, selection = listing.analysis, listing.query.selection
    count, total = len(listing), len(analysis.predictions)

    def name(code: int | None, *, is_predicted: bool = False) -> str:
        matrix = analysis.matrix
        if code is not None and (place := matrix.column_of(code) if is_predicted else matrix.row_of(code)) is not None:
            return shorten((matrix.column_names if is_predicted else matrix.row_names)[place], 24)
        if code is None:
            return tr("any")
        return tr("(other)") if code == OTHER else shorten(analysis.result.report.all_names[code], 24)

    rows = trn("{count} row", "{count} rows", total)
    if count != total:
        rows = trn("{part} of {count} row", "{part} of {count} rows", total, part=f"{count:,}")
    if selection.cell:
        return analysis.terms.say(
            "{rows}: true {true}, predicted {predicted}",
            rows=rows,
            true=name(selection.cell[0]),
            predicted=name(selection.cell[1], is_predicted=True),
        )
    if selection.rows:
        return tr("{rows}: {kind}", rows=rows, kind=selection.rows.title)
    if selection.change:
        names = {"rows": rows, "model": shorten(analysis.result.name, 24)}
        return (
            tr("{rows}: fixed by {model}", **names)
            if selection.change == "fixed"
            else tr("{rows}: broken by {model}", **names)
        )
    return rows if selection.code is None else tr("{rows}, for {name}", rows=rows, name=name(selection.code))
