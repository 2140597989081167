"""One large plot of the scores, beside their measures."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent

from clfreport_gui.core.curves import Plot, point_of
from clfreport_gui.core.selection import Selection
from clfreport_gui.messages import tr
from clfreport_gui.outputs.report_sheets import plot_sheet
from clfreport_gui.outputs.sheet import Sheet
from clfreport_gui.pipeline import plots
from clfreport_gui.pipeline.analysis import Analysis
from clfreport_gui.qt.kit.tables import SheetView
from clfreport_gui.qt.kit.widgets import Choice, column, holding, label, row
from clfreport_gui.qt.shell.session import Session
from clfreport_gui.qt.shell.tasks import Task
from clfreport_gui.qt.views.curves_view import CurvesView
from clfreport_gui.qt.views.tab import Tab
from clfreport_gui.request import PLOTS

_MOST_OFFERED = 2000
_LEAST_PLOT_WIDTH = 300


def _worked_out(analysis: Analysis, kind: str, code: int | None) -> tuple[Plot, Sheet]:
    plot, result = plots.build_plot(analysis, kind, code), plots.plotted(analysis)
    return plot, plot_sheet(result, plot)


class CurvesTab(Tab):
    figure_subject = "curves"
    class_chosen = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.code: int | None = None
        self._asked: object = None
        self.plot = Choice(tr("Plot"), lambda kind: session.change(plot=kind))
        self.choice = Choice(tr("Class of the curves"), lambda code: session.select(Selection(code=code)))
        self._picker = holding(row(self.choice, label(tr("against the rest"), faint=True)))
        self.measures = SheetView(tr("Measures of the scores"), sortable=False)
        self.view = CurvesView(tr("Curves"))
        self.view.dragged.connect(session.move_threshold)
        self._task = Task(self, "details")
        self._task.done.connect(self._show)
        body = row(self.view, self.measures, grow=self.view)
        self.setLayout(column(row(self.plot, self._picker, None), body, margin=4, spacing=2, grow=body))
        session.selected.connect(self._catch_up)

    def applies_to(self, analysis: Analysis) -> bool:
        return bool(plots.possible_plots(analysis))

    def forget(self) -> None:
        self._asked = self.code = None
        self.measures.show_sheet(Sheet("", [], []), self.session.shown.numbers)
        self.view.show_plot(None)

    def refresh(self, analysis: Analysis, before: Analysis | None) -> None:
        if before is None:
            self.forget()
        result, selection, kind = plots.plotted(analysis), self.session.selection, plots.chosen_plot(analysis)
        scoring, report = result.evaluation.scoring, result.report
        assert scoring and kind
        self.plot.offer((key, analysis.terms.say(PLOTS[key])) for key in plots.possible_plots(analysis))
        self.plot.show_value(kind)
        wanted = selection.cell[0] if selection.cell else selection.code
        code = self.code = plots.curve_class(result, self.code if wanted is None else wanted)
        self.class_chosen.emit(code)
        ranked = set(scoring.ranked_classes)
        offered = [own for own in report.codes[:_MOST_OFFERED].tolist() if own in ranked]
        self.choice.offer(
            (own, report.all_names[own]) for own in dict.fromkeys([*offered, *([] if code is None else [code])])
        )
        self.choice.show_value(code)
        self._picker.setVisible(len(ranked) > 1)
        shown = plots.overlaid(analysis, kind)
        is_movable = (
            result is analysis.result
            and scoring.takes_threshold
            and not (result.evaluation.cut and result.evaluation.threshold is None)
        )
        points = {own.name: point_of(own, code) for own in shown}
        self.view.show_marks(points, result.evaluation.threshold_of(code), result.name if is_movable else None)
        drawn = [own.evaluation.scoring or own.evaluation for own in shown]
        asked = drawn, scoring, kind, code, analysis.request.report, analysis.numbers
        if asked != self._asked:
            self._asked = asked
            self._task.start(partial(_worked_out, analysis, kind, code))

    def _show(self, found: tuple[Plot, Sheet]) -> None:
        self.view.show_plot(found[0])
        self.measures.show_sheet(found[1], self.session.shown.numbers.at_least(3))
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        width = self.measures.horizontalHeader().length() + 4
        self.measures.setFixedWidth(width)
        self.measures.setVisible(self.width() - width >= _LEAST_PLOT_WIDTH)
