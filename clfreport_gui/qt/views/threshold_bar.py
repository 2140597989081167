"""Moves the threshold that turns scores into predictions."""

from functools import partial
from math import floor, log10

from PySide6.QtCore import QLocale, QSignalBlocker, Qt
from PySide6.QtWidgets import QDoubleSpinBox, QSlider, QWidget

from clfreport_gui.messages import UserError, tr
from clfreport_gui.qt.kit.widgets import Choice, button, column, label, row
from clfreport_gui.qt.shell.session import Session
from clfreport_gui.qt.shell.tasks import Task
from clfreport_gui.request import SCORE_KINDS

_STEPS = 1000
_FAR = 1e15


class NumberBox(QDoubleSpinBox):
    """Shows as many decimals as its value has."""

    def __init__(self, name: str) -> None:
        super().__init__(decimals=17, minimum=-_FAR, maximum=_FAR)
        self.setKeyboardTracking(False)
        self.setLocale(QLocale.c())
        self.setAccessibleName(name)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 12))

    def textFromValue(self, value: float) -> str:
        return f"{value:.12f}".rstrip("0").rstrip(".")


class ThresholdBar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._range, self._warned = session, (0.0, 1.0), False
        self._title = label(faint=True)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(_STEPS)
        self.slider.setSingleStep(5)
        self.slider.setPageStep(50)
        self.slider.setAccessibleName(tr("Threshold"))
        self.slider.valueChanged.connect(self._slide)
        self.number = NumberBox(tr("Threshold"))
        self.number.valueChanged.connect(lambda value: session.change(threshold=round(value, 12)))
        self._goal = "precision"
        goals = [("precision", tr("precision ≥")), ("recall", tr("recall ≥"))]
        self.goal = Choice(tr("Goal"), partial(setattr, self, "_goal"), goals)
        self.required = QDoubleSpinBox(maximum=1, singleStep=0.05, value=0.9, decimals=3)
        self.required.setAccessibleName(tr("Required value"))
        self.best = button(tr("Best F1"), lambda: self._tune("f1"))
        self.reach = button(tr("Go to"), lambda: self._tune(self._goal))
        self.reset = button(tr("Reset"), lambda: session.change(threshold=None), link=True)
        self.note = label(faint=True, wrap=True)
        self.note.hide()
        controls = self.best, 6, self.reach, self.goal, self.required
        self.setLayout(
            column(
                row(4, self._title, self.slider, self.number, self.reset, 6, *controls, grow=self.slider),
                row(4, self.note),
                spacing=2,
            )
        )
        self._task = Task(self, "details")
        self._task.done.connect(self._go_to)
        session.changed.connect(self._refresh)

    def _refresh(self) -> None:
        evaluation, wanted = self._session.shown.result.evaluation, self._session.request.scope.threshold
        scoring = evaluation.scoring
        self.setVisible(bool(scoring and scoring.takes_threshold))
        if wanted is None:
            self._task.cancel()
            self.note.hide()
        if not scoring or self.isHidden():
            return
        kind = scoring.scores.kind
        low, high = (min(max(end, -_FAR), _FAR) for end in scoring.range)
        self._range = (0.0, 1.0) if kind in ("probability", "confidence") else (low, high if high > low else low + 1)
        scale = tr(SCORE_KINDS[{"confidence": "probability", "margin": "other"}.get(kind, kind)])
        self._title.setText(tr("Threshold ({kind})", kind=scale.lower()))
        in_force = next(
            (x for x in (wanted, evaluation.threshold, scoring.scores.natural_threshold) if x is not None), low
        )
        with QSignalBlocker(self.slider), QSignalBlocker(self.number):
            self.number.setSingleStep(10.0 ** floor(log10((self._range[1] - self._range[0]) / 50)))
            self.number.setValue(in_force)
            share = (in_force - self._range[0]) / (self._range[1] - self._range[0])
            if not self.slider.isSliderDown():
                self.slider.setValue(round(_STEPS * min(max(share, 0), 1)))
        given = evaluation.model.predicted is not None
        self.reset.setEnabled(wanted is not None and (given or scoring.scores.natural_threshold is not None))
        own = tr("The file's predictions stand") if wanted is None else tr("Use the file's predictions")
        self.reset.setText(own if given else tr("Reset"))

    def _slide(self, step: int) -> None:
        low, high = self._range
        self._session.change(threshold=round(low + (high - low) * step / _STEPS, 3 - floor(log10(high - low))))

    def _tune(self, goal: str) -> None:
        if scoring := self._session.shown.result.evaluation.scoring:
            self._task.start(partial(scoring.tuned, goal, self.required.value()))

    def _go_to(self, threshold: float | None) -> None:
        if threshold is None:
            self._session.failed.emit(UserError(tr("No threshold reaches that. Ask for a lower value.")))
            return
        self.note.setText(
            tr("A threshold tuned on the test set flatters the result. Tune it on other data if you can.")
        )
        self.note.setVisible(not self._warned)
        self._warned = True
        self._session.change(threshold=threshold)
