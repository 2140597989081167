"""The table view that all tables are shown in, and the model of a `Sheet`."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPaintEvent
from PySide6.QtWidgets import QComboBox, QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from clfreport_gui.core.formatting import Numbers
from clfreport_gui.outputs.delimited import delimited
from clfreport_gui.outputs.markup import html_table
from clfreport_gui.outputs.sheet import Sheet, cell_text, value_of
from clfreport_gui.outputs.text import printable
from clfreport_gui.qt.kit.theme import colours
from clfreport_gui.qt.kit.widgets import tooltip
from clfreport_gui.qt.shell.exporter import copy_table

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
# Plain numbers: a model is asked about every role of every visible cell, and Qt's enums are slow to look up.
DISPLAY, EDIT, TOOLTIP, FONT, ALIGNMENT, BACKGROUND, FOREGROUND, CHECK = (
    Qt.ItemDataRole[f"{name}Role"].value
    for name in ("Display", "Edit", "ToolTip", "Font", "TextAlignment", "Background", "Foreground", "CheckState")
)
LEFT = (Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter).value
RIGHT = (Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter).value
ACROSS = Qt.Orientation.Horizontal
SELECTABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable


class TableModel(QAbstractTableModel):
    """Subclasses say what the cells hold; Qt's roles are answered here."""

    def __init__(self) -> None:
        super().__init__()
        self.rows = 0
        self.titles: Sequence[str] = ()
        self.numeric: Sequence[bool] = ()

    def text(self, row: int, column: int) -> str:
        raise NotImplementedError

    def style(self, row: int, column: int, role: int) -> Any:
        return None

    def tip(self, row: int, column: int) -> str | None:
        text = self.text(row, column)
        return tooltip(*text[:2000].splitlines()) if len(text) > 16 else None

    def header_tip(self, column: int) -> str:
        return tooltip(self.titles[column])

    def reshape(self, rows: int, titles: Sequence[str], numeric: Sequence[bool]) -> bool:
        """Announces new contents, and returns whether the shape changed. The same shape keeps the view's place."""
        if (rows, titles) == (self.rows, self.titles):
            if rows:
                self.dataChanged.emit(self.index(0, 0), self.index(rows - 1, len(titles) - 1))
            return False
        self.beginResetModel()
        self.rows, self.titles, self.numeric = rows, titles, numeric
        self.endResetModel()
        return True

    def rowCount(self, parent: Index = ROOT) -> int:
        return self.rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.titles)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return SELECTABLE

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == DISPLAY:
            return printable(self.text(index.row(), index.column())[:300])
        if role == ALIGNMENT:
            return RIGHT if self.numeric[index.column()] else LEFT
        if role in (FONT, BACKGROUND, FOREGROUND, CHECK):
            return self.style(index.row(), index.column(), role)
        if role == EDIT:
            return self.text(index.row(), index.column())
        return self.tip(index.row(), index.column()) if role == TOOLTIP else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation != ACROSS or section >= len(self.titles):
            return None
        if role == ALIGNMENT:
            return RIGHT if self.numeric[section] else LEFT
        return self.titles[section] if role == DISPLAY else self.header_tip(section) if role == TOOLTIP else None


def bold() -> QFont:
    font = QFont()
    font.setBold(True)
    return font


class TableView(QTableView):
    sort_changed = Signal(int, bool)  # the column, or -1 for none, and whether descending

    def __init__(self, model: TableModel, name: str, *, sortable: bool = True) -> None:
        super().__init__()
        self.table = model
        model.setParent(self)
        self.setModel(model)
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.row_height = self.fontMetrics().height() + 8
        across, down = self.horizontalHeader(), self.verticalHeader()
        down.hide()
        down.setMinimumSectionSize(1)
        down.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        down.setDefaultSectionSize(self.row_height)
        across.setHighlightSections(False)
        across.setTextElideMode(Qt.TextElideMode.ElideRight)
        # With the view's own selection model, a header asks every selected row whether its column is selected.
        self._header_selection = QItemSelectionModel(model, self)
        across.setSelectionModel(self._header_selection)
        down.setSelectionModel(self._header_selection)
        if sortable:
            across.sectionPressed.disconnect()
            across.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
            across.setSortIndicatorShown(True)
            across.setSortIndicatorClearable(True)
            across.sortIndicatorChanged.connect(self._announce_sort)

    def _announce_sort(self, column: int, order: Qt.SortOrder) -> None:
        self.sort_changed.emit(column, order == Qt.SortOrder.DescendingOrder)

    def keyboardSearch(self, search: str) -> None:
        """Qt's would read every row. Space sorts by the current column instead, for those without a mouse."""
        header, column = self.horizontalHeader(), self.currentIndex().column()
        if search == " " and header.isSortIndicatorShown() and column >= 0:
            rising = (
                header.sortIndicatorSection() == column and header.sortIndicatorOrder() == Qt.SortOrder.AscendingOrder
            )
            header.setSortIndicator(column, Qt.SortOrder.DescendingOrder if rising else Qt.SortOrder.AscendingOrder)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Entering Python once for the whole paint spares each cell the wait for a busy worker."""
        super().paintEvent(event)

    def wanted_widths(self, most: int = 320) -> list[int]:
        """From the titles, and the rows at the start and the end."""
        model, measure = self.table, self.fontMetrics().horizontalAdvance
        rows = {*range(min(model.rows, 30)), *range(max(model.rows - 4, 0), model.rows)}
        widths = []
        measure_bold = QFontMetrics(bold()).horizontalAdvance
        for column, title in enumerate(model.titles[:60]):
            texts = (model.text(row, column)[:80] for row in rows)
            longest = max(texts, key=lambda text: len(text.encode()), default="")
            widths.append(
                min(max(max(map(measure, title.splitlines() or [""])) + 32, measure_bold(longest) + 22), most)
            )
        return widths

    def fit_columns(self) -> None:
        for column, width in enumerate(self.wanted_widths()):
            self.setColumnWidth(column, width)

    def selected_area(self) -> tuple[list[int], list[int]]:
        chosen = self.selectionModel().selection()
        ranges = [chosen.at(place) for place in range(chosen.count())]
        rows = {row for part in ranges for row in range(part.top(), part.bottom() + 1)}
        return sorted(rows), sorted({column for part in ranges for column in range(part.left(), part.right() + 1)})

    def copy(self) -> None:
        copy_cells([(self.table, *self.selected_area())])


class Picker(QStyledItemDelegate):
    """Edits a cell with a list of choices, after a blank one."""

    def __init__(self, parent: QWidget, choices: Callable[[], Sequence[str]], *, editable: bool) -> None:
        super().__init__(parent)
        self._choices, self._editable = choices, editable

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = QComboBox(parent, editable=self._editable)
        if self._editable:
            editor.setCompleter(None)  # type: ignore[arg-type]
        editor.addItems(["", *self._choices()])
        return editor


def copy_cells(areas: Sequence[tuple[TableModel, list[int], list[int]]]) -> None:
    """Several columns of several rows come with their titles."""
    columns = sorted({column for _, _, own in areas for column in own})
    cells = [[model.text(row, column) for column in columns] for model, rows, _ in areas for row in rows]
    if cells:
        model, titled = areas[0][0], len(cells) > 1 and len(columns) > 1
        cells = [[model.titles[column] for column in columns]] * titled + cells
        html = html_table(cells, [not model.numeric[column] for column in columns], header=titled)
        copy_table(delimited(cells, "\t").removesuffix("\r\n"), html)


class SheetModel(TableModel):
    def __init__(self) -> None:
        super().__init__()
        self._sheet, self._numbers, self._sort = Sheet("", [], []), Numbers(), (-1, False)
        self.order: list[int] = []  # the sheet's row in each place

    @property
    def title(self) -> str:
        return self._sheet.title

    def show_sheet(self, sheet: Sheet, numbers: Numbers) -> bool:
        self._sheet, self._numbers = sheet, numbers
        return self.sort_by(*self._sort)

    def sort_by(self, column: int, descending: bool) -> bool:
        sheet, self._sort = self._sheet, (column, descending)
        order = list(range(len(sheet.rows) - sheet.summary_rows))
        if 0 <= column < len(sheet.headings):
            cells = [row[column] for row in sheet.rows]
            keys: list[Any] = [cell if isinstance(cell, str) else value_of(cell) for cell in cells]
            keys = [key if key == key else 0 for key in keys]
            order.sort(key=lambda row: (isinstance(keys[row], str), keys[row]), reverse=descending)
        self.order = order + list(range(len(order), len(sheet.rows)))
        headings = sheet.headings
        return self.reshape(len(sheet.rows), [h.title for h in headings], [h.kind != "text" for h in headings])

    def text(self, row: int, column: int) -> str:
        return cell_text(self._sheet.rows[self.order[row]][column], self._sheet.headings[column].kind, self._numbers)

    def style(self, row: int, column: int, role: int) -> Any:
        if role == FONT and (
            row >= self.rows - self._sheet.summary_rows or (self.order[row], column) in self._sheet.bold
        ):
            return bold()
        cell = self._sheet.rows[self.order[row]][column]
        is_difference = self._sheet.headings[column].kind == "difference"
        if role == FOREGROUND and is_difference and isinstance(cell, float) and cell:
            return QColor(colours().hit if cell > 0 else colours().error)
        return None


class SheetView(TableView):
    row_chosen = Signal(int)  # of the sheet

    def __init__(self, name: str, *, sortable: bool = True) -> None:
        self.sheet = SheetModel()
        super().__init__(self.sheet, name, sortable=sortable)
        self._marking = False
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.sort_changed.connect(self._sort)
        self.selectionModel().selectionChanged.connect(self._announce)

    def show_sheet(self, sheet: Sheet, numbers: Numbers) -> None:
        self.sheet.show_sheet(sheet, numbers)
        self.fit_columns()

    def contents_size(self) -> QSize:
        """With room for scroll bars."""
        header, bar = self.horizontalHeader(), self.verticalScrollBar().sizeHint().width()
        return QSize(header.length() + bar, self.row_height * self.sheet.rows + header.sizeHint().height() + bar)

    def sizeHint(self) -> QSize:
        return QSize(200, min(self.contents_size().height(), 10 * self.row_height))

    def _sort(self, column: int, descending: bool) -> None:
        self.clearSelection()
        self.sheet.sort_by(column, descending)

    def mark(self, row: int | None) -> None:
        """Selects a row of the sheet without announcing it."""
        self._marking = True
        if row is None:
            self.clearSelection()
        else:
            self.selectRow(self.sheet.order.index(row))
        self._marking = False

    def _announce(self) -> None:
        rows, _ = self.selected_area()
        if len(rows) == 1 and not self._marking:
            self.row_chosen.emit(self.sheet.order[rows[0]])
