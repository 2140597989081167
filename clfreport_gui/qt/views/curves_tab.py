"""The curves and measures of one model's scores."""

from clfreport_gui.core.curves import Curves
from clfreport_gui.core.formatting import ratio_text
from clfreport_gui.core.scoring import MEASURES, Measures
from clfreport_gui.core.selection import Selection
from clfreport_gui.messages import tr
from clfreport_gui.pipeline.analysis import Analysis
from clfreport_gui.pipeline.exporting.subjects import current_point, curve_class, curves_of
from clfreport_gui.qt.kit.widgets import Choice, column, holding, label, row
from clfreport_gui.qt.shell.session import Session
from clfreport_gui.qt.shell.tasks import Task
from clfreport_gui.qt.views.curves_view import CurvesView
from clfreport_gui.qt.views.tab import Tab

_MOST_OFFERED = 2000


class CurvesTab(Tab):
    figure_subject = "curves"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._code: int | None = None
        self._asked: object = None
        self.choice = Choice(tr("Class of the curves"), lambda code: session.select(Selection(code=code)))
        self._picker = holding(row(self.choice, label(tr("against the rest"), faint=True), None))
        self.measures = label(faint=True, wrap=True, scale=0.92)
        self.view = CurvesView(tr("Curves"))
        self.view.dragged.connect(lambda threshold: session.change(threshold=threshold))
        self._task = Task(self, "details")
        self._task.done.connect(self._show)
        self.setLayout(column(self._picker, self.view, self.measures, margin=4, spacing=2, grow=self.view))
        session.selected.connect(self._catch_up)

    def applies_to(self, analysis: Analysis) -> bool:
        scoring = analysis.result.evaluation.scoring
        return bool(scoring and (scoring.scores.classes or scoring.scores.kind == "confidence"))

    def forget(self) -> None:
        self._asked = self._code = None
        self.measures.clear()
        self.view.show_curves([])

    def refresh(self, analysis: Analysis, before: Analysis | None) -> None:
        if before is None:
            self.forget()
        result, selection = analysis.result, self.session.selection
        scoring, report = result.evaluation.scoring, result.report
        assert scoring
        wanted = selection.cell[0] if selection.cell else selection.code
        code = self._code = curve_class(result, self._code if wanted is None else wanted)
        ranked = set(scoring.ranked_classes)
        offered = [own for own in report.codes[:_MOST_OFFERED].tolist() if own in ranked]
        self.choice.offer(
            (own, report.all_names[own]) for own in dict.fromkeys([*offered, *([] if code is None else [code])])
        )
        self.choice.show_value(code)
        self._picker.setVisible(len(ranked) > 1)
        self.view.show_point(current_point(result, code), draggable=scoring.takes_threshold)
        asked = scoring, code, analysis.request.report.labels, analysis.request.view.digits
        if asked != self._asked:
            self._asked = asked
            self._task.start(lambda: (curves_of(result, code), result.measures()))

    def _show(self, found: tuple[Curves, Measures]) -> None:
        curves, measures = found
        digits = max(self.session.shown.request.view.digits, 3)
        macro = {} if self._picker.isHidden() else {"roc_auc": tr("Macro ROC AUC"), "average_precision": tr("Macro AP")}
        texts = [
            f"{macro.get(key) or tr(MEASURES[key])} {ratio_text(value, digits)}".replace(" ", "\xa0")
            for key, value in measures.overall.items()
            if not key.startswith("weighted")
        ]
        self.measures.setText("     ".join(texts))
        self.view.show_curves([curves])
