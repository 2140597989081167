"""The options that drop down from the toolbar. Each takes effect at once."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QFormLayout, QFrame, QGridLayout, QSpinBox, QWidget

from clfreport_gui.core.metrics import METRICS, OPTIONAL, SUMMARIES
from clfreport_gui.messages import tr
from clfreport_gui.qt.kit.widgets import Choice, button, holding, label, row, tooltip
from clfreport_gui.qt.shell.session import Session
from clfreport_gui.request import DIRECTIONS, EVERY_MODEL, MAX_DIGITS, SCORE_KINDS, TERM_TITLES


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
        self.score_kind = Choice(
            tr("Kind of score"), lambda kind: session.change(score_kind=kind, score_direction=(), threshold=())
        )
        directions = [(None, tr("Found from the data")), *((key, tr(title)) for key, title in DIRECTIONS.items())]
        self.direction = Choice(tr("Direction"), self._choose_direction, directions)
        terms = ((key, tr(title)) for key, title in TERM_TITLES.items())
        self.terms = Choice(tr("Terms"), lambda key: session.change(terms=key, percent=None), terms)
        self.percent = QCheckBox(tr("As percentages"))
        self.percent.clicked.connect(lambda on: session.change(percent=on))
        self.population = button(tr("Prevalence or areas…"), self._edit_population)
        self.intervals = QCheckBox(tr("Show 95% intervals"))
        self.intervals.clicked.connect(lambda on: session.change(intervals=on))
        self.mean_sd = QCheckBox(tr("Show mean ± sd over runs"))
        self.mean_sd.clicked.connect(lambda on: session.change(mean_sd=on))
        self._form, decimals = QFormLayout(self), holding(row(self.digits, self.percent))
        decimals.setFocusProxy(self.digits)
        self._form.addRow(tr("&Terms"), self.terms)
        self._form.addRow(tr("&Decimals"), decimals)
        self._form.addRow(tr("&Undefined values"), self.zero_division)
        self._form.addRow(tr("Sample &weights"), self.weight)
        self._form.addRow(tr("&Kind of score"), self.score_kind)
        self._form.addRow(tr("Di&rection"), self.direction)
        self._form.addRow(tr("&Population"), self.population)
        self._form.addRow(self.intervals)
        self._form.addRow(self.mean_sd)
        self.metrics: dict[str, QCheckBox] = {}
        for title, table, across in ((tr("More columns"), METRICS, 4), (tr("More rows"), SUMMARIES, 2)):
            grid = QGridLayout()
            grid.addWidget(label(title, bold=True), 0, 0, 1, 2)
            for place, key in enumerate(key for key in OPTIONAL if key in table):
                box = self.metrics[key] = QCheckBox(tr(table[key].title))
                box.setToolTip(tooltip(tr(table[key].description)))
                box.clicked.connect(lambda _=False, key=key: self._choose_metric(key))
                grid.addWidget(box, 1 + place // across, place % across)
            grid.setContentsMargins(0, 6, 0, 0)
            for place in range(across):
                grid.setColumnStretch(place, 1)
            self._form.addRow(grid)
        session.changed.connect(self._refresh)
        self._refresh()

    def _choose_direction(self, direction: str | None) -> None:
        name = self._session.shown.result.name
        others = [own for own in self._session.request.labelling.score_direction if own[0] not in (name, EVERY_MODEL)]
        self._session.change(score_direction=(*others, (name, direction)) if direction else tuple(others))

    def _edit_population(self) -> None:
        self.hide()
        self._session.editor_wanted.emit("population", self._session.request)

    def _choose_metric(self, key: str) -> None:
        others = [own for own in self._session.request.report.metrics if own != key]
        self._session.change(metrics=(*others, key) if self.metrics[key].isChecked() else tuple(others))

    def _refresh(self) -> None:
        request, analysis = self._session.request, self._session.shown
        columns, scoring = analysis.columns, analysis.result.evaluation.scoring
        is_pooled = analysis.predictions.multilabel or analysis.predictions.background
        with QSignalBlocker(self.digits):
            self.digits.setValue(request.view.digits)
        self.zero_division.show_value(request.report.zero_division)
        self.intervals.setChecked(request.report.intervals)
        self.mean_sd.setChecked(request.report.mean_sd)
        self._form.setRowVisible(self.mean_sd, analysis.pooled.breakdown.has_runs)
        for key, box in self.metrics.items():
            is_usual = key in (*analysis.terms.columns, *analysis.terms.summaries)
            box.setChecked(is_usual or key in request.report.metrics)
            box.setEnabled(not is_usual and (key in METRICS or not is_pooled))
        self.terms.show_value(request.report.terms)
        self.percent.setChecked(analysis.numbers.percent)
        directions = dict(request.labelling.score_direction)
        self.direction.show_value(directions.get(analysis.result.name, directions.get(EVERY_MODEL)))
        self._form.setRowVisible(self.direction, bool(scoring and scoring.scores.is_measurement))
        self._form.setRowVisible(self.population, not (is_pooled or analysis.dataset.tagging))
        self.weight.offer([("", tr("None")), *columns.weights])
        self.weight.show_value(columns.weight)
        self._form.setRowVisible(self.weight, bool(columns.weights) and columns.truth_across is None)
        self._form.setRowVisible(self.score_kind, bool(scoring or request.labelling.score_kind))
        self.score_kind.offer((key, tr(title)) for key, title in SCORE_KINDS.items())
        kind = request.labelling.score_kind or (scoring and scoring.scores.kind)
        self.score_kind.show_value(kind if kind in SCORE_KINDS else "other")
