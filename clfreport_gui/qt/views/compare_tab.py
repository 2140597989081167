"""Models side by side, and each against a baseline."""

import re
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QMenu, QPushButton, QStackedWidget

from clfreport_gui.core.formatting import Numbers, amount_text
from clfreport_gui.core.matrix import Matrix, difference_matrix
from clfreport_gui.core.selection import Selection
from clfreport_gui.messages import tr
from clfreport_gui.outputs import comparison_sheets as sheets
from clfreport_gui.outputs.dot_plot import Dots
from clfreport_gui.outputs.sheet import Sheet
from clfreport_gui.pipeline.analysis import Analysis
from clfreport_gui.pipeline.exporting.subjects import rival
from clfreport_gui.qt.kit.tables import SheetView
from clfreport_gui.qt.kit.widgets import Choice, button, column, holding, label, row, without_shortcut
from clfreport_gui.qt.shell.session import Session
from clfreport_gui.qt.shell.tasks import Task
from clfreport_gui.qt.views.dots_view import DotsView
from clfreport_gui.qt.views.heatmap_view import HeatmapView
from clfreport_gui.qt.views.tab import Tab

_NOTHING = Sheet("", [], [])
_LEAST_PLOT_WIDTH, _LEAST_PLOT_HEIGHT, _LEAST_TABLE_HEIGHT = 260, 96, 150


@dataclass(frozen=True)
class _Against:
    """The model on show, against the baseline."""

    verdict: str
    changes: tuple[float, float] | None
    differences: Sheet
    classes: Sheet
    matrix: Matrix


def _overview(analysis: Analysis) -> tuple[Analysis, Sheet, Sheet, list[Dots]]:
    models, measures = analysis.models, analysis.measures
    dots = [Dots.of(result, analysis.verdict_on) for result in models]
    return analysis, sheets.models_sheet(models, measures), sheets.runs_sheet(models, measures), dots


def _against(analysis: Analysis) -> _Against:
    comparison, second = analysis.comparison, rival(analysis)
    assert comparison
    place = next(place for place, pair in enumerate(comparison.pairs) if pair.second is second.breakdown)
    differences = sheets.differences_sheet(comparison, analysis.verdicts_on, second, analysis.numbers)
    return _Against(
        differences.notes[place],
        comparison.pairs[place].changes,
        differences.without("baseline"),
        sheets.class_differences_sheet(comparison, second.report, second.name),
        difference_matrix(analysis.baseline.report, second.report),
    )


class CompareTab(Tab):
    page_turned = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._runs: list[tuple[str, str]] = []
        self._dots: tuple[list[Dots], str] = [], ""
        self.page = Choice(tr("What to compare"), self._turn_to)
        self.measures = QPushButton(tr("Measures"))
        self.measures.setMenu(QMenu(self.measures))
        self._title = label(faint=True)
        self._title.setMinimumWidth(40)
        self.second = Choice(tr("Model"), lambda name: session.change(model=name))
        self.baseline = Choice(tr("Baseline"), lambda name: session.change(baseline=name))
        self.measure = Choice(tr("Measure to test and plot"), lambda key: session.change(verdict_on=key))
        self.verdict = label(wrap=True, bold=True)
        self.fixed = button("", lambda: self._choose(Selection(change="fixed")), link=True)
        self.broken = button("", lambda: self._choose(Selection(change="broken")), link=True)
        self.models, self.runs = SheetView(tr("Models")), SheetView(tr("Runs"))
        self.differences = SheetView(tr("Differences, with paired 95% intervals"))
        self.classes = SheetView(tr("Differences by class"))
        self.dots = DotsView(tr("Each model's runs"))
        self.heatmap = HeatmapView(tr("Difference between the matrices"))
        self._lay_out()
        self.models.row_chosen.connect(lambda place: self._choose_run(session.shown.models[place].name, None))
        self.models.sort_changed.connect(self._mark)
        self.runs.row_chosen.connect(lambda place: self._choose_run(*self._runs[place]))
        self.dots.chosen.connect(self._choose_run)
        self.classes.row_chosen.connect(self._choose_class)
        self.heatmap.chosen.connect(self._choose)
        self._task, self._against_task = Task(self, "details"), Task(self, "details")
        self._task.done.connect(self._show_overview)
        self._against_task.done.connect(self._show_against)
        session.selected.connect(self._follow)

    def _lay_out(self) -> None:
        self._overview = row(self.models, self.dots, grow=self.dots)
        self._pages = QStackedWidget()
        for page in (holding(self._overview), self.runs, self.differences, self.classes, self.heatmap):
            self._pages.addWidget(page)
        self._pair = holding(row(self.second, label(tr("against")), self.baseline, label(tr("on"))))
        self._links = holding(column(self.fixed, self.broken, spacing=0))
        self._outcome = holding(row(self.verdict, self._links, grow=self.verdict))
        top = row(self.page, self._title, self.measures, grow=self._title)
        test = row(self._pair, self.measure, None)
        self.setLayout(column(top, self._pages, test, self._outcome, margin=6, grow=self._pages))

    def applies_to(self, analysis: Analysis) -> bool:
        return analysis.comparison is not None

    def forget(self) -> None:
        self.verdict.setText(tr("Working…"))
        self.dots.show_dots([], "")
        for view in (self.models, self.runs, self.differences, self.classes):
            view.show_sheet(_NOTHING, Numbers())

    def refresh(self, analysis: Analysis, before: Analysis | None) -> None:
        assert analysis.comparison
        if before is None:
            self.forget()
        several, has_runs = len(analysis.models) > 1, analysis.comparison.has_runs
        titles = tr("Overview"), tr("Runs"), tr("Differences"), tr("By class"), tr("Matrix difference")
        applies = True, has_runs, several, several, several
        self.page.offer((page, title) for page, title in enumerate(titles) if applies[page])
        self._turn_to(self._pages.currentIndex() if applies[self._pages.currentIndex()] else 0)
        self._offer_measures(analysis)
        self._pair.setVisible(several)
        self._outcome.setVisible(several)
        self._task.start(partial(_overview, analysis), interrupt=before is None)
        if several:
            names = [(result.name, result.name) for result in analysis.models]
            self.baseline.offer(names)
            self.baseline.show_value(analysis.baseline.name)
            self.second.offer(item for item in names if item[0] != analysis.baseline.name)
            self.second.show_value(rival(analysis).name)
            self._against_task.start(partial(_against, analysis), interrupt=before is None)
        else:
            self._against_task.cancel()

    def _offer_measures(self, analysis: Analysis) -> None:
        titles = {key: sheets.measure_title(key, analysis.result) for key in analysis.possible_measures}
        self.measure.offer(titles.items())
        self.measure.show_value(analysis.verdict_on)
        menu, shown = self.measures.menu(), analysis.measures
        menu.clear()
        for key, title in titles.items():
            chosen = tuple(own for own in shown if own != key) if key in shown else (*shown, key)
            action = menu.addAction(without_shortcut(title), partial(self.session.change, measures=chosen))
            action.setCheckable(True)
            action.setChecked(key in shown)
            action.setEnabled(bool(chosen))

    def _turn_to(self, page: int) -> None:
        self._pages.setCurrentIndex(page)
        self.figure_subject = "comparison" if self._pages.currentWidget() is self.heatmap else "models"
        self.page.show_value(page)
        self.page_turned.emit()
        self.measures.setVisible(page <= 1)
        self._title.setText(self.models.sheet.title if page == 0 else "")
        self._follow()

    def _follow(self) -> None:
        self.heatmap.show_selection(self.session.selection)

    def _numbers(self) -> Numbers:
        return self.session.shown.numbers.at_least(3)

    def _show_overview(self, found: tuple[Analysis, Sheet, Sheet, list[Dots]]) -> None:
        analysis, models, runs, dots = found
        self.models.show_sheet(models, self._numbers())
        self.runs.show_sheet(runs, self._numbers())
        self._runs = [(str(model), str(run)) for model, run, *_ in runs.rows]
        self._dots = dots, sheets.measure_title(analysis.verdict_on, analysis.result)
        self._title.setText(models.title if self._pages.currentIndex() == 0 else "")
        self._mark()
        self._fit()

    def _mark(self) -> None:
        """The plot follows the table's order, and both show what the report is of."""
        analysis, (dots, title) = self.session.shown, self._dots
        names = [own.model for own in dots]
        if len(self.models.sheet.order) == len(dots):
            self.dots.show_dots([dots[place] for place in self.models.sheet.order], title)
            self.models.mark(names.index(analysis.result.name) if analysis.result.name in names else None)
        self.dots.show_choice(analysis.result.name, analysis.request.scope.run)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """The plot stands beside a long table if there is room, else below it. The table comes first."""
        wanted = self.models.contents_size()
        is_long = 5 * wanted.height() > 3 * self._pages.height()
        is_beside = is_long and self.width() - wanted.width() >= _LEAST_PLOT_WIDTH
        self._overview.setDirection(QBoxLayout.Direction.LeftToRight if is_beside else QBoxLayout.Direction.TopToBottom)
        self._overview.setStretch(0, 1)
        self.dots.setVisible(
            is_beside or self._pages.height() - min(wanted.height(), _LEAST_TABLE_HEIGHT) >= _LEAST_PLOT_HEIGHT
        )
        self.models.setMinimumWidth(wanted.width() if is_beside else 0)
        self.models.setMaximumSize(wanted.width() if is_beside else 1 << 20, 1 << 20 if is_beside else wanted.height())

    def _show_against(self, found: _Against) -> None:
        fixed, broken = found.changes or (0, 0)
        self.verdict.setText(re.sub(r"\bp ([=<]) ", "p\u00a0\\1\u00a0", found.verdict))
        self.fixed.setText(tr("Rows it fixed: {count}", count=amount_text(fixed)))
        self.broken.setText(tr("Rows it broke: {count}", count=amount_text(broken)))
        self._links.setVisible(found.changes is not None)
        self.differences.show_sheet(found.differences, self._numbers())
        self.classes.show_sheet(found.classes, self._numbers())
        self.heatmap.show_matrix(found.matrix, "count", Numbers(), afresh=False)

    def _choose_run(self, model: str, run: str | None) -> None:
        self.session.change(model=model, run=run or None)

    def _choose(self, selection: Selection) -> None:
        """Rows are those of the model on show, which has to be the one compared."""
        self._choose_run(rival(self.session.shown).name, None)
        self.session.select(selection)

    def _choose_class(self, place: int) -> None:
        if comparison := self.session.shown.comparison:
            self._choose(Selection(code=int(comparison.codes[place])))
