"""Each distinct answer with the label that it became, to check and to overrule."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QLineEdit, QWidget

from clfreport_gui.inputs.build.answers import RULES
from clfreport_gui.messages import UserError, tr
from clfreport_gui.pipeline.analysis import Analysis
from clfreport_gui.pipeline.browsing.answers import Answer, Answers, listed_answers
from clfreport_gui.qt.kit.tables import EDIT, FOREGROUND, SELECTABLE, Index, Picker, TableModel, TableView
from clfreport_gui.qt.kit.theme import colours
from clfreport_gui.qt.kit.widgets import card, column, label, row
from clfreport_gui.qt.shell.tasks import Task

ANSWER, ROWS, LABEL, RULE = range(4)


class _Model(TableModel):
    def __init__(self, chosen: dict[str, str]) -> None:
        super().__init__()
        self.answers: Sequence[Answer] = ()
        self.labels: Sequence[str] = ()
        self.chosen = chosen

    def text(self, row: int, column: int) -> str:
        own = self.answers[row]
        given = self.chosen.get(own.text)
        rule = own.found.rule if given is None else "chosen"
        return (own.text, f"{own.rows:,}", (own.found.label or "") if given is None else given, tr(RULES[rule]))[column]

    def style(self, row: int, column: int, role: int) -> Any:
        if role == FOREGROUND and column == RULE:
            return QColor(colours().faint_ink if self.text(row, LABEL) else colours().error)
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return SELECTABLE | Qt.ItemFlag.ItemIsEditable if index.column() == LABEL else SELECTABLE

    def setData(self, index: Index, value: Any, role: int = EDIT) -> bool:
        if value != self.text(index.row(), LABEL):
            self.chosen[self.answers[index.row()].text] = str(value)
            self.dataChanged.emit(self.index(index.row(), LABEL), self.index(index.row(), RULE))
        return True


class AnswersPage(QWidget):
    def __init__(self, analysis: Analysis) -> None:
        super().__init__()
        options = analysis.request.labelling
        self._analysis, self._model = analysis, _Model(dict(options.map_pred))
        self.table = TableView(self._model, tr("Answers"), sortable=False)
        self.table.setItemDelegateForColumn(LABEL, Picker(self, lambda: self._model.labels, editable=False))
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.pattern = QLineEdit(
            options.answer_pattern or "", placeholderText=tr("Optional, such as {example}", example=r"Answer: (\w+)")
        )
        self.pattern.setAccessibleName(tr("Pattern"))
        self.status, body = label(faint=True, wrap=True), card(self.table)
        self.setLayout(column(row(label(tr("Pattern")), self.pattern), body, self.status, margin=6, grow=body))
        self.task = Task(self, "rows")
        self.task.done.connect(self._show)
        self.task.failed.connect(self._fail)
        self.pattern.textChanged.connect(self._ask)
        self._ask()

    def changes(self) -> dict[str, Any]:
        return {"answer_pattern": self.pattern.text() or None, "map_pred": tuple(self._model.chosen.items())}

    def reset(self) -> None:
        self._model.chosen.clear()
        self.pattern.clear()
        self._ask()

    def _ask(self) -> None:
        self.task.start(partial(listed_answers, self._analysis, self.pattern.text()))

    def _show(self, found: Answers) -> None:
        self._model.answers, self._model.labels = found.listed, found.labels
        if self._model.reshape(
            len(found.listed), [tr("Answer"), tr("Rows"), tr("Label"), tr("Found")], [False, True, False, False]
        ):
            self.table.fit_columns()
            self.table.setColumnWidth(LABEL, max(self.table.columnWidth(LABEL), 110))
            self.table.horizontalHeader().setSectionResizeMode(ANSWER, QHeaderView.ResizeMode.Stretch)
        invalid = sum(own.rows for own in found.listed if own.found.label is None)
        self.status.setText(tr("Invalid rows: {count}. Double-click a label to change it.", count=f"{invalid:,}"))

    def _fail(self, error: UserError) -> None:
        self.status.setText(str(error))
