"""The few numbers that sum a report up, and what they are about."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from clfreport_gui.core.formatting import percent_text, ratio_text
from clfreport_gui.core.intervals import accuracy_interval
from clfreport_gui.core.scoring import Measures
from clfreport_gui.messages import tr, trn
from clfreport_gui.qt.kit.widgets import Choice, give_way, holding, label, row, tooltip
from clfreport_gui.qt.shell.session import Session
from clfreport_gui.qt.shell.tasks import Task
from clfreport_gui.request import UNITS


class _Figure(QWidget):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.title, self.value, self.aside = label(title, faint=True), label(scale=1.45, bold=True), label(faint=True)
        self.setLayout(row(self.title, self.value, self.aside, 10))


class Headline(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._measured: object = None
        self.accuracy, self.macro, self.weighted, self.auc = (
            _Figure(title) for title in (tr("Accuracy"), tr("Macro F1"), tr("Weighted F1"), tr("ROC AUC"))
        )
        self.accuracy.aside.setToolTip(
            tooltip(tr("The 95% interval. Select the accuracy in the report to learn more."))
        )
        self.pooled = label(tr("Pooled:"), faint=True)
        self.size_text = label(faint=True)
        self.invalid = _Figure(tr("Invalid"))
        self.unit = Choice(
            tr("What is scored"), lambda unit: session.change(unit=unit, labels=None, measures=(), verdict_on=None)
        )
        self.unit.offer((key, tr(title)) for key, title in UNITS.items())
        self.positive = Choice(tr("Positive class"), lambda name: session.change(positive=name, threshold=None))
        self._binary = holding(row(8, label(tr("Positive class"), faint=True), self.positive))
        figures = self.accuracy, self.macro, self.weighted, self.invalid, self.auc
        self.setLayout(row(4, self.pooled, *figures, None, self.size_text, self.unit, self._binary, spacing=10))
        self.setMinimumWidth(300)
        self.setFixedHeight(self.sizeHint().height())  # whichever of its parts are hidden later
        self._task = Task(self, "details")
        self._task.done.connect(self._show_auc)
        session.changed.connect(self._refresh)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._make_room()

    def _make_room(self) -> None:
        """In a narrow window, what can be read elsewhere gives way, so that no number is cut."""
        give_way(self, [self.size_text, self.weighted, self.macro])

    def _text(self, value: float) -> str:
        return ratio_text(value, max(self._session.shown.request.view.digits, 3))

    def _refresh(self) -> None:
        analysis = self._session.shown
        result, report = analysis.result, analysis.result.report
        self.accuracy.title.setText(tr("Exact match") if report.multilabel else tr("Accuracy"))
        self.accuracy.value.setText(self._text(report.overall["accuracy"]))
        interval = accuracy_interval(report.counts)
        self.accuracy.aside.setText(
            tr("95%: {low}–{high}", low=self._text(interval[0]), high=self._text(interval[1])) if interval else ""
        )
        self.macro.value.setText(self._text(report.averages["macro"]["f1"]))
        self.weighted.value.setText(self._text(report.averages["weighted"]["f1"]))
        self.weighted.title.setText(tr("Token accuracy") if result.evaluation.entities else tr("Weighted F1"))
        if result.evaluation.entities:
            self.accuracy.title.setText(tr("Entity F1"))
            self.accuracy.value.setText(self._text(report.averages["micro"]["f1"]))
            self.weighted.value.setText(self._text(report.overall["accuracy"]))
        self.invalid.setVisible(result.evaluation.model.has_answers)
        self.invalid.value.setText(percent_text(result.invalid_rate))
        self.unit.setVisible(analysis.dataset.tagging is not None)
        self.unit.show_value(analysis.request.scope.unit or "entity")
        runs = len(result.breakdown.run_codes)
        self.pooled.setVisible(runs > 1)
        sizes = (
            tr("{rows} rows in {count} runs", rows=f"{report.counts.samples:,}", count=runs)
            if runs > 1
            else trn("{count} token", "{count} tokens", report.counts.samples)
            if report.counts.is_clustered
            else trn("{count} sample", "{count} samples", report.counts.samples),
            trn("{count} class", "{count} classes", len(report.codes)),
        )
        self.size_text.setText(" · ".join(sizes[: 1 if result.positive is not None else 2]))
        self._binary.setVisible(result.positive is not None)
        if result.positive is not None:
            self.positive.offer(zip(report.all_labels[:2], report.all_names[:2], strict=True))
            self.positive.show_value(report.all_labels[result.positive])
        measured = result.evaluation.scoring, analysis.request.report.labels, analysis.request.view.digits
        if measured != self._measured:
            self._measured = measured
            self.auc.hide()
            self._task.start(result.measures)
        self._make_room()

    def _show_auc(self, measures: Measures | None) -> None:
        if measures and "roc_auc" in measures.overall:
            self.auc.value.setText(self._text(measures.overall["roc_auc"]))
            self.auc.show()
            self._make_room()
