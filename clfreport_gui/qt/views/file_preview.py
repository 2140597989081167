"""The first rows of a file, with the role of each column under its name."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableView

from clfreport_gui.messages import shorten, tr
from clfreport_gui.pipeline.sources import Cells
from clfreport_gui.qt.kit.tables import BACKGROUND, TableModel, TableView
from clfreport_gui.qt.kit.theme import colours, tinted


class _Model(TableModel):
    def __init__(self) -> None:
        super().__init__()
        self.cells = Cells((), ())
        self.marked: Mapping[int, str] = {}

    def text(self, row: int, column: int) -> str:
        return self.cells.columns[column][row]

    def style(self, row: int, column: int, role: int) -> Any:
        return tinted(colours().accent, 0.09) if role == BACKGROUND and column in self.marked else None


class FilePreview(TableView):
    def __init__(self) -> None:
        self._model = _Model()
        super().__init__(self._model, tr("Preview"), sortable=False)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideNone)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectColumns)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)

    def show_cells(self, cells: Cells, roles: Mapping[int, str], no_role: str = "") -> None:
        """`roles` are the second lines of the headers, by place."""
        self._model.cells, self._model.marked = cells, roles
        lines = ([shorten(name), roles.get(place, no_role)] for place, name in enumerate(cells.names))
        titles = ["\n".join(own if roles or no_role else own[:1]) for own in lines]
        self._model.reshape(len(cells.columns[0]) if cells.columns else 0, titles, [False] * len(titles))
        self.fit_columns()
