"""The options that drop down from the toolbar. Each takes effect at once."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QFormLayout, QFrame, QGridLayout, QSpinBox, QWidget

from clfreport_gui.core.metrics import METRICS, OPTIONAL, SUMMARIES
from clfreport_gui.messages import tr
from clfreport_gui.qt.kit.widgets import Choice, label, tooltip
from clfreport_gui.qt.shell.session import Session
from clfreport_gui.request import MAX_DIGITS, SCORE_KINDS


class OptionsPanel(QFrame):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("options")
        self._session = session
        self.digits = QSpinBox(maximum=MAX_DIGITS)
        self.digits.valueChanged.connect(lambda digits: session.change(digits=digits))
        undefined = [("0", "0"), ("1", "1"), ("nan", tr("NaN, left out of averages"))]
        self.zero_division = Choice(tr("Undefined values"), lambda key: session.change(zero_division=key), undefined)
        self.zero_division.setToolTip(tooltip(tr("What 0 / 0 counts as: scikit-learn's zero_division.")))
        self.weight = Choice(tr("Sample weights"), lambda name: session.change(weight=name, count=None))
        self.score_kind = Choice(tr("Kind of score"), lambda kind: session.change(score_kind=kind, threshold=None))
        self.intervals = QCheckBox(tr("Show 95% intervals"))
        self.intervals.clicked.connect(lambda on: session.change(intervals=on))
        self.mean_sd = QCheckBox(tr("Show mean ± sd over runs"))
        self.mean_sd.clicked.connect(lambda on: session.change(mean_sd=on))
        self._form = QFormLayout(self)
        self._form.addRow(tr("&Decimals"), self.digits)
        self._form.addRow(tr("&Undefined values"), self.zero_division)
        self._form.addRow(tr("Sample &weights"), self.weight)
        self._form.addRow(tr("&Kind of score"), self.score_kind)
        self._form.addRow(self.intervals)
        self._form.addRow(self.mean_sd)
        self.metrics: dict[str, QCheckBox] = {}
        for title, table in ((tr("More columns"), METRICS), (tr("More rows"), SUMMARIES)):
            grid = QGridLayout()
            grid.addWidget(label(title, bold=True), 0, 0, 1, 2)
            for place, key in enumerate(key for key in OPTIONAL if key in table):
                box = self.metrics[key] = QCheckBox(tr(table[key].title))
                box.setToolTip(tooltip(tr(table[key].description)))
                box.clicked.connect(self._choose_metrics)
                grid.addWidget(box, 1 + place // 2, place % 2)
            grid.setContentsMargins(0, 6, 0, 0)
            grid.setColumnStretch(0, 1)
            grid.setColumnStretch(1, 1)
            self._form.addRow(grid)
        session.changed.connect(self._refresh)
        self._refresh()

    def _choose_metrics(self) -> None:
        self._session.change(metrics=tuple(key for key, box in self.metrics.items() if box.isChecked()))

    def _refresh(self) -> None:
        request, analysis = self._session.request, self._session.shown
        columns, scoring = analysis.columns, analysis.result.evaluation.scoring
        with QSignalBlocker(self.digits):
            self.digits.setValue(request.view.digits)
        self.zero_division.show_value(request.report.zero_division)
        self.intervals.setChecked(request.report.intervals)
        self.mean_sd.setChecked(request.report.mean_sd)
        self._form.setRowVisible(self.mean_sd, analysis.pooled.breakdown.has_runs)
        for key, box in self.metrics.items():
            box.setChecked(key in request.report.metrics)
            box.setEnabled(key in METRICS or not (analysis.predictions.multilabel or analysis.predictions.background))
        self.weight.offer([("", tr("None")), *columns.weights])
        self.weight.show_value(columns.weight)
        self._form.setRowVisible(self.weight, bool(columns.weights) and columns.truth_across is None)
        self._form.setRowVisible(self.score_kind, bool(scoring or request.labelling.score_kind))
        self.score_kind.offer((key, tr(title)) for key, title in SCORE_KINDS.items())
        kind = request.labelling.score_kind or (scoring and scoring.scores.kind)
        self.score_kind.show_value(kind if kind in SCORE_KINDS else "other")
