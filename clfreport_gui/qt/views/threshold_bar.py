"""Moves the threshold of the model on show: by hand, or to a goal. Nothing in it changes its size or place."""

from functools import partial
from math import floor, log10

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy, QSlider, QWidget

from clfreport_gui.core.evaluation import Evaluation
from clfreport_gui.core.scoring import Scoring
from clfreport_gui.goals import Goal
from clfreport_gui.messages import shorten, tr
from clfreport_gui.outputs.decisions import goal_title
from clfreport_gui.pipeline.offers import tuning_splits
from clfreport_gui.pipeline.plots import scale_of
from clfreport_gui.qt.dialogs.goal_dialog import GoalDialog
from clfreport_gui.qt.kit.widgets import NumberBox, label, row, tooltip, without_shortcut
from clfreport_gui.qt.shell.session import Session

_STEPS = 1000
SAID_HERE = ("derived-predictions", "flattering-threshold", "unused-tuning")  # notices that the bar stands in for


def _slider_values(scoring: Scoring) -> list[float]:
    """A measurement is often skewed, so its slider goes from one observed value to the next."""
    if scoring.scores.kind in ("probability", "confidence"):
        return [step / _STEPS for step in range(_STEPS + 1)]
    steps = [float(str(value)) for value in scoring.steps]
    if scoring.scores.is_measurement or len(steps) < 2:
        return steps
    decimals = 3 - floor(log10(steps[-1] - steps[0]))
    return [round(value, decimals) for value in np.linspace(steps[0], steps[-1], _STEPS + 1).tolist()]


class ThresholdBar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._values = session, [0.0]
        self._scoring: Scoring | None = None
        self._title, self._scale = label(faint=True), label(faint=True)
        self._scale.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._scale.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 14))
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName(tr("Threshold"))
        self.slider.valueChanged.connect(lambda step: session.move_threshold(self._values[step]))
        self.number = NumberBox(tr("Threshold"))
        self.number.valueChanged.connect(lambda value: session.move_threshold(round(value, 12)))
        self.ways = QPushButton(tr("Choose"))
        self.ways.setMenu(QMenu(self.ways))
        self.ways.menu().aboutToShow.connect(self._list_ways)
        self.note = label(faint=True)
        self.note.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        layout = row(4, self._title, self.slider, self._scale, self.number, self.ways, 4, self.note, grow=self.slider)
        layout.setStretchFactor(self.note, 1)
        self.setLayout(layout)
        session.changed.connect(self._refresh)

    def _refresh(self) -> None:
        analysis = self._session.shown
        evaluation, scoring = analysis.result.evaluation, analysis.result.evaluation.scoring
        self._title.setText(analysis.terms.say("Threshold"))
        self.setVisible(bool(analysis.with_thresholds))
        self.setEnabled(can_move := analysis.result.name in analysis.with_thresholds)
        if not (scoring and can_move):
            self._scoring = None
            self._scale.clear()
            self.number.clear()
            self.note.setText(tr("{model} has no scores to cut", model=shorten(analysis.result.name, 24)))
            return
        if scoring is not self._scoring:
            self._scoring, self._values = scoring, _slider_values(scoring)
        scale = self.fontMetrics().elidedText(
            scale_of(analysis.result), Qt.TextElideMode.ElideRight, self._scale.width() - 20
        )
        self._scale.setText(f"{scale} {'≤' if scoring.scores.is_falling else '≥'}")
        self.note.setText(self._note(evaluation))
        self.note.setToolTip(tooltip(*(own.text for own in analysis.notices if own.kind in SAID_HERE)))
        if not self._session.task.running:  # else it is behind the hand that moves it
            self._show_value(evaluation, scoring)

    def _show_value(self, evaluation: Evaluation, scoring: Scoring) -> None:
        values, known = self._values, (evaluation.threshold, scoring.scores.natural_threshold, self._values[0])
        in_force = next(own for own in known if own is not None)
        with QSignalBlocker(self.slider), QSignalBlocker(self.number):
            self.number.setSingleStep(10.0 ** floor(log10((values[-1] - values[0] or 1) / 50)))
            self.number.setValue(in_force)
            if evaluation.cut and evaluation.threshold is None:
                self.number.clear()
            if not self.slider.isSliderDown():
                self.slider.setMaximum(len(values) - 1)
                self.slider.setSingleStep(max(len(values) // 200, 1))
                self.slider.setPageStep(max(len(values) // 20, 1))
                self.slider.setValue(int(np.abs(np.subtract(values, in_force)).argmin()))

    def _note(self, evaluation: Evaluation) -> str:
        cut, analysis = evaluation.cut, self._session.shown
        if cut is None:
            return tr("The file's predictions stand")
        if cut.goal is None:
            return ""
        goal = goal_title(cut.goal, analysis.terms)
        goal = tr("{goal}, for each label", goal=goal) if evaluation.threshold is None else goal
        if cut.is_flattering:
            return tr("{goal}, on these rows, which flatters", goal=goal)
        return tr("{goal}, where {rows}", goal=goal, rows=" ".join(analysis.request.scope.tune_where))

    def _list_ways(self) -> None:
        session, menu = self._session, self.ways.menu()
        analysis, scope = session.shown, session.shown.request.scope
        evaluation, say = analysis.result.evaluation, analysis.terms.say
        goal = evaluation.cut.goal if evaluation.cut else None
        menu.clear()

        def add(title: str, do: "partial[None]", is_checked: bool, group: QActionGroup | None = None) -> None:
            action = menu.addAction(without_shortcut(title), do)
            action.setCheckable(True)
            action.setChecked(is_checked)
            if group:
                group.addAction(action)

        titles = {
            "f1": tr("Best F1"),
            "youden": tr("Youden's index"),
            "precision": tr("{measure} of at least…", measure=say("Precision")),
            "recall": tr("{measure} of at least…", measure=say("Recall")),
            "cost": tr("Least cost of the mistakes…"),
        }
        goals, places = QActionGroup(menu), QActionGroup(menu)
        for kind, title in titles.items():
            add(title, partial(self._tune, kind, goal), goal is not None and goal.kind == kind, goals)
        menu.addSeparator()
        if splits := tuning_splits(analysis):
            add(tr("Tune on these rows"), partial(session.change, tune_where=()), not scope.tune_where, places)
        for title, changes in splits:
            add(
                tr("Tune where {rows}", rows=title),
                partial(session.change, **changes),
                changes["tune_where"] == scope.tune_where,
                places,
            )
        if analysis.predictions.multilabel:
            add(
                tr("Tune each label on its own"),
                partial(self._tune_each, not scope.tune_each_label, goal),
                scope.tune_each_label,
            )
        menu.addSeparator()
        menu.addAction(
            tr("Reset") if evaluation.model.predicted is None else tr("Use the file's predictions"),
            partial(session.move_threshold, None),
        )

    def _tune(self, kind: str, before: Goal | None) -> None:
        if kind in ("f1", "youden"):
            self._session.move_threshold(Goal(kind))
        else:
            GoalDialog(self, kind, before, self._session.shown.terms, self._session.move_threshold).open()

    def _tune_each(self, is_on: bool, goal: Goal | None) -> None:
        self._session.change(tune_each_label=is_on)
        self._session.move_threshold(goal or Goal("f1"))
