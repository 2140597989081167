"""The few numbers that sum a report up, and what they are about."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from clfreport_gui.core.bootstrap import Interval
from clfreport_gui.core.measures import is_share
from clfreport_gui.core.metrics import METRICS, SUMMARIES
from clfreport_gui.core.result import Result
from clfreport_gui.core.selection import Selection
from clfreport_gui.messages import tr, trn
from clfreport_gui.outputs.comparison_sheets import measure_title
from clfreport_gui.outputs.sheet import cell_text, measure_cell
from clfreport_gui.pipeline.analysis import Analysis
from clfreport_gui.qt.kit.widgets import Choice, give_way, holding, label, row, tooltip
from clfreport_gui.qt.shell.session import Session
from clfreport_gui.qt.shell.tasks import Task
from clfreport_gui.request import MEASURE_TITLES, UNITS

_MOST_FIGURES = 6


class _Figure(QWidget):
    clicked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.title, self.value, self.aside = label(faint=True), label(scale=1.45, bold=True), label(faint=True)
        self.aside.setToolTip(tooltip(tr("The 95% interval. Select the number to learn more.")))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setLayout(row(self.title, self.value, self.aside, 6))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()


def _selection(key: str, result: Result) -> Selection:
    average, _, metric = key.partition("_")
    if key in METRICS:
        return Selection(code=result.positive, metric=key)
    if key == "invalid_rate":
        return Selection(cell=(None, len(result.report.counts.present)))
    return (
        Selection(summary=average, metric=metric)
        if average in SUMMARIES and metric in METRICS
        else Selection(summary=key)
    )


def _slow_part(result: Result, keys: list[str]) -> tuple[float, Interval | None]:
    """The AUC needs the scores sorted, and some intervals a bootstrap."""
    has_interval = not (result.report.counts.is_clustered or result.breakdown.has_runs) or _is_quick(keys[0], result)
    auc = result.value_of("roc_auc") if "roc_auc" in keys else 0.0
    return auc, result.interval_of(keys[0]) if has_interval else None


def _is_quick(key: str, result: Result) -> bool:
    return (key == "accuracy" or key in METRICS) and not result.report.counts.is_clustered


class Headline(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._keys = session, list[str]()
        self._ranked: object = None
        self._figures = [_Figure() for _ in range(_MOST_FIGURES)]
        for place, figure in enumerate(self._figures):
            figure.clicked.connect(partial(self._explain, place))
        self.pooled = label(tr("Pooled:"), faint=True)
        self.size_text = label(faint=True)
        self.unit = Choice(
            tr("What is scored"), lambda unit: session.change(unit=unit, labels=None, measures=(), verdict_on=None)
        )
        self.unit.offer((key, tr(title)) for key, title in UNITS.items())
        self.positive = Choice(tr("Positive class"), self._choose_positive)
        self._binary = holding(row(8, label(tr("Positive class"), faint=True), self.positive))
        self.setLayout(row(4, self.pooled, *self._figures, None, self.size_text, self.unit, self._binary, spacing=8))
        self.setMinimumWidth(300)
        self.setFixedHeight(self.sizeHint().height())  # whichever of its parts are hidden later
        self._task = Task(self, "details")
        self._task.done.connect(self._show_slow_part)
        session.changed.connect(self._refresh)

    @property
    def figures(self) -> dict[str, _Figure]:
        return dict(zip(self._keys, self._figures, strict=False))

    def _explain(self, place: int) -> None:
        if self._figures[place].value.text():
            self._session.select(_selection(self._keys[place], self._session.shown.result))

    def _choose_positive(self, label: str) -> None:
        """A threshold or prevalence that was meant for the other class would mislead."""
        result = self._session.shown.result
        is_other = label != result.report.all_labels[result.positive or 0]
        self._session.change(
            positive=label, **({"threshold": (), "prevalence": None, "score_direction": ()} if is_other else {})
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._make_room()

    def _make_room(self) -> None:
        """In a narrow window, what can be read elsewhere gives way, so that no number is cut."""
        give_way(self, [self.size_text, *reversed(self._figures[1 : len(self._keys)])])

    def _refresh(self) -> None:
        analysis = self._session.shown
        result, scoring = analysis.result, analysis.result.evaluation.scoring
        auc = ["roc_auc"] if scoring and scoring.scores.classes and analysis.terms.of_positive else []
        keys = [key for key in dict.fromkeys([*analysis.headline, *auc]) if key != "roc_auc" or auc]
        ranked, self._keys = (scoring, analysis.request.report.labels, keys), keys
        for figure in self._figures[len(keys) :]:
            figure.hide()
        for key, figure in self.figures.items():
            figure.show()
            figure.aside.hide()
            figure.title.setText(
                analysis.terms.say(MEASURE_TITLES[key]) if key in METRICS else measure_title(key, result)
            )
            if key != "roc_auc":
                self._write(key, result.value_of(key))
            elif ranked != self._ranked:
                figure.value.clear()
        self._ranked = ranked
        if _is_quick(keys[0], result):
            self._write_interval(result.interval_of(keys[0]))
        self._task.start(partial(_slow_part, result, keys))
        self._describe(analysis)
        self._make_room()

    def _write(self, key: str, value: float) -> None:
        self.figures[key].value.setText(cell_text(measure_cell(key, value), "ratio", self._session.shown.numbers))

    def _write_interval(self, interval: Interval | None) -> None:
        numbers, aside = self._session.shown.numbers, self._figures[0].aside
        numbers = numbers if is_share(self._keys[0]) else numbers.plain
        aside.setText(tr("(95% CI {span})", span=numbers.span(*interval)) if interval else "")
        aside.setVisible(interval is not None)

    def _show_slow_part(self, found: tuple[float, Interval | None]) -> None:
        auc, interval = found
        if "roc_auc" in self._keys:
            self._write("roc_auc", auc)
        self._write_interval(interval)
        self._make_room()

    def _describe(self, analysis: Analysis) -> None:
        result, report = analysis.result, analysis.result.report
        self.unit.setVisible(analysis.dataset.tagging is not None)
        self.unit.show_value(analysis.request.scope.unit or "entity")
        runs, samples = len(result.breakdown.run_codes), report.counts.samples
        self.pooled.setVisible(runs > 1)
        if runs > 1:
            sizes = [tr("{rows} rows in {count} runs", rows=f"{samples:,}", count=runs)]
        elif report.counts.is_clustered:
            sizes = [trn("{count} token", "{count} tokens", samples)]
        else:
            sizes = [trn("{count} sample", "{count} samples", samples)]
        if result.positive is None:
            sizes.append(trn("{count} class", "{count} classes", len(report.codes)))
        else:
            self.positive.offer(zip(report.all_labels[:2], report.all_names[:2], strict=True))
            self.positive.show_value(report.all_labels[result.positive])
        self.size_text.setText(" · ".join(sizes))
        self._binary.setVisible(result.positive is not None and bool(analysis.terms.of_positive))
