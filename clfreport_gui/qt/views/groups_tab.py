"""Headline metrics for each value of another column."""

from clfreport_gui.messages import tr
from clfreport_gui.outputs.report_sheets import groups_sheet
from clfreport_gui.outputs.sheet import Sheet
from clfreport_gui.pipeline.analysis import Analysis
from clfreport_gui.qt.kit.tables import SheetView
from clfreport_gui.qt.kit.widgets import Choice, column, label, row
from clfreport_gui.qt.shell.session import Session
from clfreport_gui.qt.views.tab import Tab


class GroupsTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.by = Choice(tr("Group by"), lambda name: session.change(group_by=name, group=None))
        self._note = label(faint=True, wrap=True)
        self.table = SheetView(tr("Groups"))
        self.table.row_chosen.connect(self._choose)
        self.table.sort_changed.connect(self._mark)
        self.setLayout(
            column(row(label(tr("Group by")), self.by, 6, self._note, grow=self._note), self.table, margin=6)
        )

    def applies_to(self, analysis: Analysis) -> bool:
        return bool(analysis.groups or analysis.dataset.loaded.groupable)

    def refresh(self, analysis: Analysis, before: Analysis | None) -> None:
        scope = self.session.request.scope
        names = dict.fromkeys([*analysis.dataset.loaded.groupable, *filter(None, [scope.group_by])])
        self.by.offer([(None, tr("Choose a column")), *((name, name) for name in names)])
        self.by.show_value(scope.group_by)
        sheet = groups_sheet(scope.group_by or "", analysis.groups) if analysis.groups else Sheet("", [], [])
        self.table.show_sheet(sheet, analysis.request.view.digits)
        self._mark()
        chosen = tr("Weakest first. Select a group to see its report.")
        self._note.setText(
            chosen if analysis.groups else tr("See where the model is weakest: by fold, site or language.")
        )

    def _mark(self) -> None:
        """The order of the groups changes with the model and the threshold."""
        names, chosen = [group.name for group in self.session.shown.groups or ()], self.session.request.scope.group
        self.table.mark(names.index(chosen) if chosen in names else None)

    def _choose(self, place: int) -> None:
        groups = self.session.shown.groups or []
        self.session.change(group=groups[place].name if place < len(groups) else None)
