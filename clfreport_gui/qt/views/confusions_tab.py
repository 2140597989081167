"""The most frequent mistakes, each leading to its rows."""

from clfreport_gui.messages import tr
from clfreport_gui.outputs.report_sheets import confusions_sheet, ranked_confusions
from clfreport_gui.pipeline.analysis import Analysis
from clfreport_gui.qt.kit.tables import SheetView
from clfreport_gui.qt.kit.widgets import column, label
from clfreport_gui.qt.shell.session import Session
from clfreport_gui.qt.views.tab import Tab

_MOST_LISTED = 1000


class ConfusionsTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._cells: list[tuple[int, int]] = []
        self._note = label(faint=True, wrap=True)
        self.table = SheetView(tr("Confusions"))
        self.table.row_chosen.connect(self._choose)
        self.setLayout(column(self._note, self.table, margin=6))

    def applies_to(self, analysis: Analysis) -> bool:
        counts = analysis.result.report.counts
        return analysis.matrix.shape[1] > 2 and counts.correct < counts.total

    def refresh(self, analysis: Analysis, before: Analysis | None) -> None:
        matrix = analysis.matrix
        entries = ranked_confusions(matrix, _MOST_LISTED)
        self._cells = list(zip(matrix.rows[entries].tolist(), matrix.columns[entries].tolist(), strict=True))
        if not before or before.matrix is not matrix:
            self.table.clearSelection()
        self.table.show_sheet(confusions_sheet(matrix, entries), analysis.numbers)
        if len(entries) < _MOST_LISTED:
            self._note.setText(tr("Mistakes, the most frequent first. Select one to see its rows."))
        else:
            self._note.setText(tr("The 1,000 most frequent mistakes; the export has all. Select one to see its rows."))

    def _choose(self, place: int) -> None:
        self.session.select(self.session.shown.matrix.selection_at(*self._cells[place]))
