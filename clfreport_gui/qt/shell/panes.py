"""Four panes in two columns. Each takes the room that its content needs, unless the user has placed its divider."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QSplitter, QWidget

from clfreport_gui.qt.kit.pane import Pane
from clfreport_gui.qt.shell.settings import Settings

_HANDLE = 6
_LEAST_LEFT, _LEAST_RIGHT = 370, 400
_INSPECTOR, _LEAST_INSPECTOR = 185, 150


@dataclass(frozen=True)
class Needs:
    grid: QSize
    picture: int  # the height at which it is comfortable
    below: int  # the least that the pane under it is of use with
    may_fold: bool = False


class Panes(QSplitter):
    def __init__(self, parent: QWidget, settings: Settings) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent, handleWidth=_HANDLE, childrenCollapsible=False)
        self._settings, self._needs = settings, Needs(QSize(), 0, 0)
        self._left, self._right = (
            QSplitter(Qt.Orientation.Vertical, self, handleWidth=_HANDLE, childrenCollapsible=False) for _ in range(2)
        )
        self.every = [Pane(side) for side in (self._left, self._left, self._right, self._right)]
        self.grid, self.inspector, self.picture, self.below = self.every
        self._has_below, self._is_below_chosen = True, False
        self._splitters: dict[str, QSplitter] = {"left": self._left, "right": self._right, "columns": self}
        self._placed = {key for key, splitter in self._splitters.items() if splitter.restoreState(settings.state(key))}
        for key, splitter in self._splitters.items():
            splitter.splitterMoved.connect(lambda *_, key=key: self._placed.add(key))
        for place, pane in enumerate(self.every):
            pane.rearranged.connect(partial(self._rearrange, pane, self.every[place ^ 1]))
        self.below.fold.pressed.connect(lambda: setattr(self, "_is_below_chosen", True))

    @property
    def maximised(self) -> Pane | None:
        return next((pane for pane in self.every if pane.maximise.isChecked()), None)

    @property
    def focused(self) -> Pane:
        focus = QApplication.focusWidget()
        return self.maximised or next((pane for pane in self.every if focus and pane.isAncestorOf(focus)), self.picture)

    def suit(self, needs: Needs, *, has_below: bool) -> None:
        self._needs, self._has_below = needs, has_below
        if not has_below:
            self.below.maximise.setChecked(False)
        self._rearrange(self.below, self.picture)

    def _rearrange(self, changed: Pane, neighbour: Pane) -> None:
        if changed.is_folded and neighbour.is_folded:
            neighbour.fold.setChecked(False)
        alone = self.maximised
        for pane in self.every:
            pane.setVisible(alone in (None, pane) and (pane is not self.below or self._has_below))
        for side in (self._left, self._right):
            side.setVisible(alone is None or alone.parent() is side)
        self.picture.fold.setEnabled(self._has_below)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        needs, height = self._needs, self.height() - _HANDLE
        if self.maximised or not needs.picture:
            return
        if "columns" not in self._placed:
            most = max(self.width() - _LEAST_RIGHT, self.width() // 2)
            width = min(max(needs.grid.width() + 10, min(_LEAST_LEFT, self.width() * 2 // 5)), most)
            self.setSizes([width, self.width() - _HANDLE - width])
        if "left" not in self._placed or self.inspector.is_folded:
            top = needs.grid.height() + self.grid.edges
            if top > height - _LEAST_INSPECTOR:  # it has to scroll anyway
                top = min(top, max(height - _INSPECTOR, height // 2))
            top = height - self.inspector.edges if self.inspector.is_folded else top
            self._left.setSizes([top, height - top])
        if "right" not in self._placed:
            # A matrix of many classes needs all the height, so the rows wait to be unfolded.
            is_crowded = needs.may_fold and height - needs.picture < needs.below
            if not self._is_below_chosen and not self.picture.is_folded:
                self.below.fold.setChecked(is_crowded)
            below = (
                self.below.edges if self.below.is_folded else min(max(height - needs.picture, needs.below), height // 2)
            )
            self._right.setSizes([height - below, below])

    def reset(self) -> None:
        self._placed, self._is_below_chosen = set(), False
        for key in self._splitters:
            self._settings.store(key, "")
        for pane in self.every:
            pane.maximise.setChecked(False)
            pane.fold.setChecked(False)
        self._fit()

    def save(self) -> None:
        for key in () if self.maximised else self._placed:
            self._settings.store(key, self._splitters[key].saveState())
