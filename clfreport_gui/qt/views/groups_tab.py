"""Headline metrics for each value of one or two other columns."""

from functools import partial

from clfreport_gui.core.groups import Group
from clfreport_gui.messages import tr
from clfreport_gui.outputs.report_sheets import groups_sheet
from clfreport_gui.outputs.sheet import Sheet
from clfreport_gui.pipeline.analysis import Analysis
from clfreport_gui.qt.kit.tables import SheetView
from clfreport_gui.qt.kit.widgets import Choice, column, holding, label, row
from clfreport_gui.qt.shell.session import Session
from clfreport_gui.qt.views.tab import Tab


class GroupsTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.by = Choice(tr("Group by"), partial(self._choose_column, 0))
        self.then = Choice(tr("Second column to group by"), partial(self._choose_column, 1))
        self._second = holding(row(label(tr("and")), self.then))
        self._note = label(faint=True, wrap=True)
        self.table = SheetView(tr("Groups"))
        self.table.row_chosen.connect(self._choose)
        self.table.sort_changed.connect(self._mark)
        self.setLayout(
            column(row(label(tr("Group by")), self.by, self._second, None), self.table, self._note, margin=6)
        )

    def applies_to(self, analysis: Analysis) -> bool:
        return bool(analysis.groups or analysis.dataset.loaded.groupable)

    def refresh(self, analysis: Analysis, before: Analysis | None) -> None:
        chosen = self.session.request.scope.group_by
        titles = dict(analysis.dataset.loaded.groupable)
        titles |= {name: name for name in chosen if name not in titles}
        first, second, *_ = *chosen, None, None
        self.by.offer([(None, tr("Choose a column")), *titles.items()])
        self.by.show_value(first)
        self.then.offer([(None, tr("None")), *(item for item in titles.items() if item[0] != first)])
        self.then.show_value(second)
        self._second.setVisible(bool(chosen) and len(titles) > 1)
        sheet = groups_sheet(analysis.groups, analysis.result) if analysis.groups else Sheet("", [], [])
        self.table.show_sheet(sheet, analysis.numbers)
        self._mark()
        self._note.setText(
            tr("Select a group to see its report. A wide 95% interval means too few samples to tell.")
            if analysis.groups
            else tr("See where the model is weakest: by fold, site or language.")
        )

    def _choose_column(self, place: int, name: str | None) -> None:
        chosen: list[str | None] = list(self.session.request.scope.group_by)
        chosen[place : place + 1] = [name]
        self.session.change(group_by=tuple(dict.fromkeys(filter(None, chosen))) if chosen[0] else (), group=None)

    def _groups(self) -> list[Group]:
        return list(groups.listed) if (groups := self.session.shown.groups) else []

    def _mark(self) -> None:
        """The order of the groups changes with the model and the threshold."""
        names, chosen = [group.name for group in self._groups()], self.session.request.scope.group
        self.table.mark(names.index(chosen) if chosen in names else None)

    def _choose(self, place: int) -> None:
        groups = self._groups()
        self.session.change(group=groups[place].name if place < len(groups) else None, run=None)
