"""The row of buttons, and the columns that have the main roles."""

from PySide6.QtCore import QPoint
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPushButton, QWidget

from clfreport_gui.messages import tr
from clfreport_gui.qt.kit.widgets import Choice, button, give_way, holding, label, row
from clfreport_gui.qt.shell.menus import Menus
from clfreport_gui.qt.shell.session import Session
from clfreport_gui.qt.views.options import OptionsPanel
from clfreport_gui.qt.views.orientation import Orientation
from clfreport_gui.typed_matrix import typed_in


class Toolbar(QWidget):
    def __init__(self, session: Session, menus: Menus) -> None:
        super().__init__()
        self._session, self._can_filter = session, False
        self.setMinimumWidth(700)
        self.export = QPushButton(tr("Export"))
        self.export.setMenu(menus.export)
        self.truth = Choice(tr("True"), self._choose_truth)
        self.predicted = Choice(tr("Predicted"), self._choose_predicted)
        self.model = Choice(tr("Model"), lambda name: session.change(model=name))
        self.run = Choice(tr("Run"), lambda name: session.change(run=name))
        self.filter = button(tr("Filter…"), menus.filter.trigger)
        self._true_role, self._role = label(faint=True), label(faint=True)
        self.swap = button("⇄", menus.swap.trigger, tip=tr("Swap truth and prediction"))
        self.swap.setAccessibleName(tr("Swap truth and prediction"))
        self.swap.setFixedWidth(34)
        self._roles = holding(
            row(self._true_role, self.truth, self.swap, self._role, self.predicted, self.model, self.run)
        )
        self.orientation = Orientation(menus.swap.trigger)
        self.options = button(tr("Options"), self._show_options)
        self.panel: OptionsPanel | None = None
        start = button(tr("Open…"), menus.open.trigger), self.export
        self._columns = button(tr("Data…"), menus.columns.trigger)
        self._labels = button(tr("Labels…"), menus.labels.trigger)
        end = self.filter, self._columns, self._labels, self.options
        self.setLayout(row(*start, 12, self._roles, self.orientation, None, *end))
        session.changed.connect(self._refresh)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._make_room()

    def _make_room(self) -> None:
        """In a narrow window, the buttons that the menus also have give way to the names of columns and models."""
        give_way(self, [self._labels, self.filter] if self._can_filter else [self._labels])

    def _references(self) -> tuple[str, str]:
        columns = self._session.shown.columns
        return columns.truth, columns.predicted

    def _refresh(self) -> None:
        analysis = self._session.shown
        columns, several = analysis.columns, len(analysis.models) > 1
        for choice, current in zip((self.truth, self.predicted), self._references(), strict=True):
            choice.offer(columns.every)
            choice.show_value(current)
        self.model.offer((result.name, result.name) for result in analysis.models)
        self.model.show_value(analysis.result.name)
        self.model.setVisible(several)
        self.predicted.setVisible(not several)
        runs = analysis.pooled.breakdown.run_names
        self.run.offer([(None, tr("All {count} runs", count=len(runs))), *zip(runs, runs, strict=True)])
        self.run.show_value(analysis.request.scope.run)
        self.run.setVisible(len(runs) > 1)
        self._can_filter = columns.can_filter
        self.filter.setVisible(columns.can_filter)
        self.swap.setEnabled(columns.can_swap)
        self._true_role.setText(analysis.terms.say("True"))
        self._role.setText(analysis.terms.say("Model" if several else "Predicted"))
        is_typed = bool(typed_in(analysis.request))
        self.orientation.show_across(None if is_typed or not analysis.terms.has_truth else columns.truth_across)
        self._roles.setVisible(not is_typed and columns.truth_across is None)
        self._columns.setVisible(not is_typed)
        self._make_room()

    def _choose_truth(self, chosen: str) -> None:
        truth, predicted = self._references()
        if chosen != truth:
            keep = (
                ()
                if len(self._session.shown.dataset.predictions.models) > 1
                else (truth if chosen == predicted else predicted,)
            )
            self._session.change_columns(true=chosen, pred=keep, score=(), swap=False)

    def _choose_predicted(self, chosen: str) -> None:
        truth, predicted = self._references()
        if chosen != predicted:
            self._session.change_columns(
                true=predicted if chosen == truth else truth, pred=(chosen,), score=(), swap=False
            )

    def _show_options(self) -> None:
        self.panel = self.panel or OptionsPanel(self, self._session)
        self.panel.adjustSize()
        self.panel.move(
            self.options.mapToGlobal(QPoint(self.options.width() - self.panel.width(), self.options.height() + 2))
        )
        self.panel.show()
        self.panel.digits.setFocus()
