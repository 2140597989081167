"""A grid for typing a confusion matrix, which the report follows."""

from typing import Any

from PySide6.QtCore import QModelIndex, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QSpinBox, QWidget

from clfreport_gui.messages import tr
from clfreport_gui.qt.kit.tables import BACKGROUND, EDIT, SELECTABLE, Index, TableModel, TableView
from clfreport_gui.qt.kit.theme import colours
from clfreport_gui.qt.kit.widgets import Line, button, column, holding, label, row
from clfreport_gui.qt.shell.session import Session
from clfreport_gui.typed_matrix import MOST_CLASSES, TypedMatrix, typed_in


class _Model(TableModel):
    edited = Signal(TypedMatrix)
    refused = Signal()
    matrix = TypedMatrix((), ())

    def show_matrix(self, matrix: TypedMatrix) -> None:
        self.matrix = matrix
        self.reshape(len(matrix.names), [tr("True \\ Predicted"), *matrix.names], [False] + [True] * len(matrix.names))

    def text(self, row: int, column: int) -> str:
        return str(self.matrix.counts[row][column - 1]) if column else self.matrix.names[row]

    def style(self, row: int, column: int, role: int) -> Any:
        palette = colours()
        return (
            QColor((palette.hits if row == column - 1 else palette.errors)[0])
            if role == BACKGROUND and column
            else None
        )

    def flags(self, index: Index) -> Qt.ItemFlag:
        return SELECTABLE | Qt.ItemFlag.ItemIsEditable

    def setData(self, index: Index, value: Any, role: int = EDIT) -> bool:
        text = str(value).strip()
        if index.column() and (count := _count(text)) is not None:
            self.edited.emit(self.matrix.with_block(index.row(), index.column() - 1, [[count]]))
        elif text and not index.column():
            self.edited.emit(self.matrix.with_name(index.row(), text))
        else:
            self.refused.emit()
        return True


def _count(text: str) -> int | None:
    digits = text.strip().replace(",", "") or "0"
    return int(digits) if digits.isdecimal() and len(digits) < 13 else None


class _Grid(TableView):
    def __init__(self, model: _Model) -> None:
        super().__init__(model, tr("Typed matrix"), sortable=False)
        self._model = model
        self.setShowGrid(True)
        self.horizontalHeader().setMinimumSectionSize(80)

    def moveCursor(self, action: TableView.CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        """Tab goes from count to count."""
        here, size = self.currentIndex(), self._model.rows
        step = {self.CursorAction.MoveNext: 1, self.CursorAction.MovePrevious: -1}.get(action)
        if step is None or here.column() < 1:
            return super().moveCursor(action, modifiers)
        row, column = divmod((here.row() * size + here.column() - 1 + step) % size**2, size)
        return self._model.index(row, column + 1)

    def take_paste(self, text: str) -> bool:
        """Counts copied from a spreadsheet go into the cells, from the current one on."""
        cells = [line.split("\t" if "\t" in line else None) for line in text.splitlines() if line.strip()]
        block = [[count for cell in line if (count := _count(cell)) is not None] for line in cells]
        row, column = max(self.currentIndex().row(), 0), max(self.currentIndex().column() - 1, 0)
        if not cells or list(map(len, cells)) != list(map(len, block)):
            return False
        if max(row + len(block), column + max(map(len, block))) > MOST_CLASSES:
            return False
        self._model.edited.emit(self._model.matrix.with_block(row, column, block))
        return True

    def sizeHint(self) -> QSize:
        bars = self.horizontalHeader().sizeHint().height() + self.horizontalScrollBar().sizeHint().height()
        return QSize(200, self.row_height * self._model.rows + bars)


class MatrixEditor(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._model = session, _Model()
        self._shown: object = None
        self.table = _Grid(self._model)
        self.classes = QSpinBox(minimum=2, maximum=MOST_CLASSES)
        self.classes.setKeyboardTracking(False)
        self.classes.setAccessibleName(tr("Number of classes"))
        self._hint = Line()
        self._hint.setProperty("faint", True)
        self.transpose = button(tr("Transpose"), self._transpose, link=True, tip=tr("If your rows are the predictions"))
        self.top = holding(row(8, self._hint, self.transpose, label(tr("Classes")), self.classes, 4, grow=self._hint))
        self.setLayout(column(self.table))
        self.classes.valueChanged.connect(lambda size: self._edit(self._model.matrix.resized(size)))
        self._model.edited.connect(self._edit)
        self._model.refused.connect(lambda: self._hint.setText(tr("Counts are whole numbers, 0 or more.")))
        session.changed.connect(self._refresh)

    def start_typing(self) -> None:
        self.table.setCurrentIndex(self._model.index(0, 1))
        self.table.setFocus()

    def _transpose(self) -> None:
        matrix = self._model.matrix
        self._edit(TypedMatrix(matrix.names, tuple(zip(*matrix.counts, strict=True))))

    def _refresh(self) -> None:
        # After a refusal, such as of a matrix of zeros, what was typed stays.
        if (matrix := typed_in(self._session.request)) and self._session.analysis is not self._shown:
            self._shown = self._session.analysis
            if matrix != self._model.matrix:
                self._show(matrix)

    def _show(self, matrix: TypedMatrix) -> None:
        self._model.show_matrix(matrix)
        self.table.fit_columns()
        self.table.updateGeometry()
        self._hint.setText(tr("Type over any count or name. The report follows."))
        with QSignalBlocker(self.classes):
            self.classes.setValue(len(matrix.names))

    def _edit(self, matrix: TypedMatrix) -> None:
        self._show(matrix)
        self._session.submit(matrix.request(self._session.request))
