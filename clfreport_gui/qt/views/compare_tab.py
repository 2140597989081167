"""Models side by side, against a baseline."""

from dataclasses import dataclass

from PySide6.QtWidgets import QScrollArea, QStackedWidget

from clfreport_gui.core.compare import Difference
from clfreport_gui.core.formatting import amount_text
from clfreport_gui.core.matrix import Matrix, difference_matrix
from clfreport_gui.core.selection import Selection
from clfreport_gui.messages import tr
from clfreport_gui.outputs import comparison_sheets as sheets
from clfreport_gui.outputs.sheet import Sheet
from clfreport_gui.pipeline.analysis import Analysis
from clfreport_gui.pipeline.exporting.methods import comparison_sentences
from clfreport_gui.pipeline.exporting.subjects import curve_class, curves_of, overlaid, rival
from clfreport_gui.qt.kit.tables import SheetView
from clfreport_gui.qt.kit.widgets import Choice, button, column, holding, label, row
from clfreport_gui.qt.shell.session import Session
from clfreport_gui.qt.shell.tasks import Task
from clfreport_gui.qt.views.curves_view import CurvesView
from clfreport_gui.qt.views.heatmap_view import HeatmapView
from clfreport_gui.qt.views.tab import Tab


@dataclass(frozen=True)
class _Contents:
    difference: Difference
    verdict: str
    note: str
    models: Sheet
    differences: Sheet
    classes: Sheet
    matrix: Matrix


def _work_out(analysis: Analysis) -> _Contents:
    comparison, second = analysis.comparison, rival(analysis)
    assert comparison
    difference = next(item for item in comparison.differences if item.second is second.evaluation)
    return _Contents(
        difference,
        sheets.verdict(difference, len(analysis.results) > 2),
        " ".join([*comparison_sentences(analysis), sheets.scope_note(), *sheets.small_class_notes(comparison)]),
        sheets.models_sheet(comparison),
        sheets.differences_sheet(comparison).without("baseline"),
        sheets.class_differences_sheet(comparison, second.report.all_names, second.name),
        difference_matrix(analysis.baseline.report, second.report),
    )


class CompareTab(Tab):
    figure_subject = "comparison"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._curves_of: object = None
        self.second = Choice(tr("Model"), lambda name: session.change(model=name))
        self.baseline = Choice(tr("Baseline"), lambda name: session.change(baseline=name))
        self.page = Choice(tr("What to compare"), self._turn_to)
        self.verdict = label(wrap=True, bold=True)
        self.fixed = button("", lambda: self._show_rows("fixed"), link=True)
        self.broken = button("", lambda: self._show_rows("broken"), link=True)
        self.models = SheetView(tr("Models"), fixed_height=True)
        self.differences = SheetView(tr("Differences, with paired 95% intervals"), fixed_height=True)
        self.classes = SheetView(tr("Differences by class"))
        self.classes.row_chosen.connect(self._choose_class)
        self.heatmap = HeatmapView(tr("Difference between the matrices"))
        self.heatmap.chosen.connect(self._choose)
        self.curves = CurvesView(tr("Curves"))
        overview = QScrollArea(widgetResizable=True)
        self._note = label(faint=True, wrap=True)
        overview.setWidget(holding(column(self.models, self.differences, self._note, None, spacing=0)))
        self._pages = QStackedWidget()
        for page in (overview, self.classes, self.heatmap, self.curves):
            self._pages.addWidget(page)
        top = row(self.second, label(tr("against")), self.baseline, None, self.page)
        links = column(self.fixed, self.broken, spacing=0)
        self.setLayout(
            column(top, row(self.verdict, links, grow=self.verdict), self._pages, margin=6, grow=self._pages)
        )
        self._task, self._curves_task = Task(self, "details"), Task(self, "details")
        self._task.done.connect(self._show)
        self._curves_task.done.connect(self.curves.show_curves)
        session.selected.connect(self._follow)

    def applies_to(self, analysis: Analysis) -> bool:
        return analysis.comparison is not None

    def forget(self) -> None:
        self._curves_of = None
        self.verdict.setText(tr("Working…"))
        self.curves.show_curves([])
        for view in (self.models, self.differences, self.classes):
            view.show_sheet(Sheet("", [], []), 0)

    def refresh(self, analysis: Analysis, before: Analysis | None) -> None:
        if before is None:
            self.forget()
        names = [(result.name, result.name) for result in analysis.results]
        self.baseline.offer(names)
        self.baseline.show_value(analysis.baseline.name)
        self.second.offer(item for item in names if item[0] != analysis.baseline.name)
        self.second.show_value(rival(analysis).name)
        titles = [tr("Overview"), tr("By class"), tr("Matrix difference")]
        titles += [tr("Curves")] * any(
            r.evaluation.scoring and r.evaluation.scoring.scores.classes for r in analysis.results
        )
        self.page.offer(enumerate(titles))
        self._turn_to(min(self._pages.currentIndex(), len(titles) - 1))
        self._task.start(lambda: (analysis, _work_out(analysis)), interrupt=before is None)

    def _turn_to(self, page: int) -> None:
        self.page.show_value(page)
        self._pages.setCurrentIndex(page)
        self._follow()

    def _follow(self) -> None:
        self.heatmap.show_selection(self.session.selection)
        scored = overlaid(self.session.shown)
        if self._pages.currentWidget() is self.curves and self.isVisible() and scored:
            code = curve_class(scored[0], self.session.selection.code)
            wanted = [result.evaluation.scoring for result in scored], code
            if wanted != self._curves_of:
                self._curves_of = wanted
                self._curves_task.start(lambda: [curves_of(result, code) for result in scored])

    def _show(self, found: tuple[Analysis, _Contents]) -> None:
        analysis, contents = found
        digits, difference = max(analysis.request.view.digits, 3), contents.difference
        self.verdict.setText(contents.verdict)
        self._note.setText(contents.note)
        self.fixed.setText(tr("Rows it fixed: {count}", count=amount_text(difference.fixed)))
        self.broken.setText(tr("Rows it broke: {count}", count=amount_text(difference.broken)))
        self.models.show_sheet(contents.models, digits)
        self.differences.show_sheet(contents.differences, digits)
        self.classes.show_sheet(contents.classes, digits)
        self.heatmap.show_matrix(contents.matrix, "count", afresh=False)

    def _choose(self, selection: Selection) -> None:
        """Rows are those of the model on show, which has to be the one compared."""
        self.session.change(model=rival(self.session.shown).name)
        self.session.select(selection)

    def _show_rows(self, change: str) -> None:
        self._choose(Selection(change=change))

    def _choose_class(self, place: int) -> None:
        if comparison := self.session.shown.comparison:
            self._choose(Selection(code=int(comparison.codes[place])))
