"""The report's two tables: its classes, and the summary rows pinned below them."""

from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QFont

from clfreport_gui.core.formatting import Numbers
from clfreport_gui.core.metrics import METRICS, SUMMARIES
from clfreport_gui.core.result import Result
from clfreport_gui.core.selection import Selection
from clfreport_gui.messages import tr
from clfreport_gui.outputs.report_sheets import class_cell, metric_heading, summary_cell
from clfreport_gui.outputs.sheet import cell_text
from clfreport_gui.qt.kit.tables import BACKGROUND, DISPLAY, EDIT, FONT, FOREGROUND, SELECTABLE, Index, TableModel, bold
from clfreport_gui.qt.kit.theme import colours, tinted
from clfreport_gui.qt.kit.widgets import tooltip

UNDEFINED_MARK = "* "
_NOTABLE_GAP = 0.35  # how far below the best class a value is shaded in full, at the least


class ReportModel(TableModel):
    result: Result

    def show_result(self, result: Result, numbers: Numbers) -> bool:
        self.result, self._numbers = result, numbers
        self._headings = [metric_heading(key, result.report.terms) for key in result.report.shown_columns]
        titles = [tr("Class"), *(heading.title for heading in self._headings)]
        return self.reshape(self._prepare(), titles, [False] + [True] * len(self._headings))

    def _prepare(self) -> int:
        """Returns the number of rows."""
        raise NotImplementedError

    def is_undefined(self, row: int, column: int) -> bool:
        raise NotImplementedError

    def selection_at(self, row: int, column: int) -> Selection:
        raise NotImplementedError

    def row_of(self, selection: Selection) -> int | None:
        raise NotImplementedError

    def metric(self, column: int) -> str | None:
        return self._headings[column - 1].key if column else None

    def column_of(self, selection: Selection) -> int:
        keys = [heading.key for heading in self._headings]
        return keys.index(selection.metric) + 1 if selection.metric in keys else 0

    def header_tip(self, column: int) -> str:
        metric = self.metric(column)
        return tooltip(tr(METRICS[metric].description) if metric else tr("Double-click a class to rename it."))

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        value = super().data(index, role)
        if role in (DISPLAY, FONT, FOREGROUND) and index.column() and self.is_undefined(index.row(), index.column()):
            if role == DISPLAY:
                return value if value == tr("undefined") else UNDEFINED_MARK + value
            return QColor(colours().faint_ink) if role == FOREGROUND else QFont([], italic=True)
        return value


class ClassModel(ReportModel):
    renamed = Signal(str, str)  # label and name

    def __init__(self) -> None:
        super().__init__()
        self._sort = -1, False

    def sort_by(self, column: int, descending: bool) -> None:
        self._sort = column, descending
        self.show_result(self.result, self._numbers)

    def _prepare(self) -> int:
        report, (column, descending) = self.result.report, self._sort
        keys = np.arange(len(report.codes), dtype=float)
        if 0 < column <= len(self._headings):
            keys = report.values[self._headings[column - 1].key]
        elif column == 0:
            keys = np.argsort(
                np.argsort(report.codes if report.names == report.labels else np.array(report.names, object))
            )
        self._places = np.argsort(-keys if descending and column >= 0 else keys, kind="stable")
        self._weakness = {}
        for key in report.shown_columns:
            values = report.values[key]
            if METRICS[key].is_share and not report.undefined[key].all():
                defined = values[~report.undefined[key]]
                weakness = (defined.max() - values) / max(np.ptp(defined), _NOTABLE_GAP)
                self._weakness[key] = np.where(report.undefined[key], 0, weakness)
        return len(keys)

    def is_undefined(self, row: int, column: int) -> bool:
        return bool(self.result.report.undefined[self._headings[column - 1].key][self._places[row]])

    def selection_at(self, row: int, column: int) -> Selection:
        return Selection(code=int(self.result.report.codes[self._places[row]]), metric=self.metric(column))

    def row_of(self, selection: Selection) -> int | None:
        place = None if selection.code is None else self.result.report.position.get(selection.code)
        return None if place is None else int(np.argmax(self._places == place))

    def text(self, row: int, column: int) -> str:
        if not column:
            return self.result.report.names[int(self._places[row])]
        heading = self._headings[column - 1]
        return cell_text(class_cell(self.result, self._places[row], heading.key), heading.kind, self._numbers)

    def style(self, row: int, column: int, role: int) -> Any:
        if role == BACKGROUND and (weakness := self._weakness.get(self.metric(column) or "")) is not None:
            return tinted(colours().errors[-1], 0.26 * float(weakness[self._places[row]]) ** 1.5)
        return None

    def tip(self, row: int, column: int) -> str | None:
        if column:
            return (
                tooltip(tr("Undefined: it would be 0 / 0. Select it to see why."))
                if self.is_undefined(row, column)
                else None
            )
        name, label = self.text(row, 0), self.result.report.labels[int(self._places[row])]
        return tooltip(name, tr("Label in the file: {label}", label=label) if label != name else "")

    def flags(self, index: Index) -> Qt.ItemFlag:
        return SELECTABLE if index.column() else SELECTABLE | Qt.ItemFlag.ItemIsEditable

    def setData(self, index: Index, value: Any, role: int = EDIT) -> bool:
        if value != self.text(index.row(), 0):
            self.renamed.emit(self.result.report.labels[int(self._places[index.row()])], str(value).strip())
        return True


class SummaryModel(ReportModel):
    def _prepare(self) -> int:
        self._keys = self.result.report.shown_summaries
        return len(self._keys)

    def is_undefined(self, row: int, column: int) -> bool:
        return self.metric(column) == self.result.report.column_of_singles and bool(
            np.isnan(self.result.report.overall.get(self._keys[row], 0))
        )

    def selection_at(self, row: int, column: int) -> Selection:
        return Selection(summary=self._keys[row], metric=self.metric(column))

    def row_of(self, selection: Selection) -> int | None:
        return self._keys.index(selection.summary) if selection.summary in self._keys else None

    def text(self, row: int, column: int) -> str:
        if not column:
            return self.result.report.terms.say(SUMMARIES[self._keys[row]].title)
        heading = self._headings[column - 1]
        return cell_text(summary_cell(self.result, self._keys[row], heading.key), heading.kind, self._numbers)

    def band(self, row: int) -> range:
        """A number about the whole matrix belongs under no one heading, so it lies across those of the shares."""
        report = self.result.report
        shares = [place for place, key in enumerate(report.shown_columns, 1) if METRICS[key].is_share]
        return range(0) if self._keys[row] in report.averages else range(shares[0], shares[-1] + 1)

    def style(self, row: int, column: int, role: int) -> Any:
        return bold() if role == FONT and not column else None

    def tip(self, row: int, column: int) -> str | None:
        return tooltip(tr(SUMMARIES[self._keys[row]].description))
