"""The rows table's model. It shows one page of a `RowList`, and fetches cells as they come into sight."""

from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QColor

from clfreport_gui.pipeline.browsing.rows import RowList, short_number
from clfreport_gui.qt.kit.tables import FOREGROUND, TableModel
from clfreport_gui.qt.kit.theme import colours
from clfreport_gui.qt.kit.widgets import tooltip
from clfreport_gui.qt.shell.tasks import Task

# Qt's table view hangs when its rows are more than 2**31 pixels high, and slows down long before.
PAGE_ROWS = 1_000_000
_TILE_ROWS, _TILE_COLUMNS = 50, 30
_MOST_TILES = 200

Tile = tuple[int, int]


class RowsModel(TableModel):
    filled = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.listing: RowList | None = None
        self.start = 0  # of the page
        self._tiles: dict[Tile, list[list[str]]] = {}
        self._wanted: dict[Tile, None] = {}
        self._good: dict[str, bool] = {}
        self.task = Task(self, "cells")
        self.task.done.connect(self._fill)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._fetch)

    def show_page(self, listing: RowList | None, start: int = 0) -> None:
        self.task.cancel()
        self.listing, self.start, self._tiles, self._wanted = listing, start, {}, {}
        columns = [] if listing is None else listing.columns
        self._good = {} if listing is None else listing.result_texts()
        rows = 0 if listing is None else min(len(listing) - start, PAGE_ROWS)
        self.reshape(rows, [column.title for column in columns], [column.numeric for column in columns])

    def loaded_text(self, row: int, column: int) -> str | None:
        cells = self._tiles.get((row // _TILE_ROWS, column // _TILE_COLUMNS))
        return None if cells is None else cells[column % _TILE_COLUMNS][row % _TILE_ROWS]

    def text(self, row: int, column: int) -> str:
        text = self.loaded_text(row, column)
        if text is None:
            self._wanted[row // _TILE_ROWS, column // _TILE_COLUMNS] = None
            self._soon.start()
        return short_number(text) if text and self.numeric[column] else text or ""

    def tip(self, row: int, column: int) -> str | None:
        text = self.loaded_text(row, column) or ""
        return tooltip(*text[:2000].splitlines()) if len(text) > 16 else None

    def style(self, row: int, column: int, role: int) -> Any:
        if role == FOREGROUND and column < 2:
            good = self._good.get(self.text(row, column))
            return QColor(colours().faint_ink if good is None else colours().hit if good else colours().error)
        return None

    def _fetch(self) -> None:
        listing, start, end = self.listing, self.start, self.start + self.rows
        tiles = [tile for tile in self._wanted if tile not in self._tiles][-4:]
        if self.task.running or listing is None or not tiles:
            return
        self._wanted = {}

        def cells(down: int, across: int) -> list[list[str]]:
            rows = slice(start + down * _TILE_ROWS, min(start + (down + 1) * _TILE_ROWS, end))
            columns = listing.columns[across * _TILE_COLUMNS : (across + 1) * _TILE_COLUMNS]
            return [array.to_pylist() for array in listing.cells(rows, columns)]

        self.task.start(lambda: {tile: cells(*tile) for tile in tiles})

    def _fill(self, tiles: dict[Tile, list[list[str]]]) -> None:
        self._tiles = dict(list(self._tiles.items())[-_MOST_TILES:]) | tiles
        self.filled.emit()
