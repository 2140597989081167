"""Starts the real app and plays a scenario in it: window.py SCENARIO [FILE ...]. Readings are printed as JSON."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt, QTimer

from clfreport_gui import __main__ as app
from clfreport_gui.qt.shell.main_window import MainWindow
from clfreport_gui.qt.shell.tasks import Task
from clfreport_gui.request import Source

Steps = Iterator[Callable[[], bool]]  # each step yields what it waits for
scenario, paths = sys.argv[1], sys.argv[2:]
readings: dict[str, float] = {}


def after(seconds: float) -> Callable[[], bool]:
    end = time.perf_counter() + seconds
    return lambda: time.perf_counter() > end


class Player(QObject):
    """Plays steps from the event loop, and notes the longest time that the loop is kept waiting."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window, self.pause, self._tick = window, 0.0, time.perf_counter()
        self._steps, self._ready = SCENARIOS[scenario](self), lambda: True
        self._timer = QTimer(self, interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._advance)
        self._timer.start()

    def _advance(self) -> None:
        self.pause, self._tick = max(self.pause, time.perf_counter() - self._tick), time.perf_counter()
        if self._ready():
            self._ready = next(self._steps, None)
            if self._ready is None:
                print(json.dumps(readings), flush=True)
                os._exit(0)

    def idle(self) -> bool:
        space = self.window.workspace
        drawn = space is None or not space.matrix.isVisible() or space.matrix.heatmap.is_up_to_date
        return (
            drawn
            and not self.window.builder.isActive()
            and not any(task.running for task in self.window.findChildren(Task))
        )

    def settle(self, seconds: float = 0.03) -> Steps:
        for _ in range(2):
            yield after(seconds)
            yield self.idle

    def timed(self, name: str, action: Callable[[], object], done: Callable[[], bool] | None = None) -> Steps:
        self.pause, start = 0.0, time.perf_counter()
        action()
        yield done or self.idle
        readings[name] = time.perf_counter() - start
        yield from self.settle()
        readings[f"pause {name}"] = self.pause

    def open(self, name: str, path: str) -> Steps:
        window, source = self.window, Source.at(path)
        start = time.perf_counter()

        def is_painted() -> bool:
            if window.workspace and window.session.is_current and f"{name} the report" not in readings:
                window.workspace.report.repaint()
                readings[f"{name} the report"] = time.perf_counter() - start
            return source.name in window.windowTitle()

        yield from self.timed(name, lambda: window.session.open([source]), is_painted)


def warmed_up(player: Player) -> Steps:
    yield from player.settle()
    yield from player.open("first", str(Path(app.__file__).parent / "assets" / "examples" / "dogs.csv"))


def painted(player: Player) -> Steps:
    yield lambda: Path(paths[0]).name in player.window.windowTitle()
    readings["pause"] = player.pause


def laid_out(player: Player) -> Steps:
    yield lambda: player.window.workspace is not None
    player.window.workspace.report.repaint()


def opened(player: Player) -> Steps:
    yield from warmed_up(player)
    yield from player.open("loading", paths[0])


def last_row(player: Player) -> Steps:
    yield from opened(player)
    rows = player.window.workspace.rows

    def turn() -> None:
        rows.pages.activated.emit(rows.pages.count() - 1)
        rows.table.scrollToBottom()

    yield from player.timed("last row", turn, lambda: rows.model.text(rows.model.rows - 1, 0) != "")
    readings["last line"] = int(rows.model.text(rows.model.rows - 1, 0))


def change_options(player: Player) -> Steps:
    session = player.window.session
    labels = session.shown.result.report.labels
    choices = {"digits": 4, "names": ((labels[0], "x"),), "labels": tuple(labels[1:]), "cells": "true", "order": "f1"}
    for key, value in choices.items():
        yield from player.timed(key, lambda k=key, v=value: session.change(**{k: v}), lambda: session.is_current)
    readings["options"] = max(readings[key] for key in choices)


def zoom(player: Player) -> Steps:
    from PySide6.QtGui import QWheelEvent

    heatmap, player.pause = player.window.workspace.matrix.heatmap, 0.0
    for step in [120] * 22 + [-120] * 22:
        at = heatmap.frames[""].box.center()
        wheel = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
        heatmap.wheelEvent(QWheelEvent(at, QPointF(), QPoint(), QPoint(0, step), *wheel))
        yield after(0.04)
    yield from player.settle()
    readings["pause zooming"] = player.pause


def many_classes(player: Player) -> Steps:
    yield from opened(player)
    yield from zoom(player)
    yield from player.timed("ordering", lambda: player.window.session.change(order="confusion"))


def options(player: Player) -> Steps:
    yield from opened(player)
    yield from change_options(player)


def explore(player: Player) -> Steps:
    from PySide6.QtWidgets import QFileDialog

    yield from opened(player)
    window, rows = player.window, player.window.workspace.rows
    header = rows.table.horizontalHeader()
    yield from player.timed("Ctrl+A", rows.table.selectAll)
    yield from player.timed("sorting", lambda: header.setSortIndicator(4, Qt.SortOrder.DescendingOrder))
    yield from player.timed("unsorting", lambda: header.setSortIndicator(-1, Qt.SortOrder.DescendingOrder))
    rows.export.click()
    dialog = window.findChild(QFileDialog)
    yield from player.settle(0.2)
    yield from player.timed("exporting", lambda: dialog.fileSelected.emit(f"{paths[0]}.out.csv"))
    dialog.close()
    yield from player.timed("filtering", rows.mistakes.click)
    yield from zoom(player)
    yield from change_options(player)


def threshold(player: Player) -> Steps:
    yield from opened(player)
    slider, player.pause = player.window.workspace.threshold.slider, 0.0
    for value in range(100, 900, 10):
        slider.setValue(value)
        yield after(0.016)
    yield from player.settle()
    readings["pause dragging"] = player.pause


def gallery(player: Player) -> Steps:
    yield from opened(player)
    view = player.window.workspace.rows.samples.gallery
    yield lambda: view.tile(0) is not None
    bar, player.pause = view.verticalScrollBar(), 0.0
    for place in [*range(0, 6000, 40), *range(0, bar.maximum(), bar.maximum() // 100)]:
        bar.setValue(place)
        yield after(0.016)
    yield from player.settle()
    readings["pause scrolling"] = player.pause


def fifty_files(player: Player) -> Steps:
    for turn in range(1, 51):
        yield from player.open("", paths[turn % 2])
        readings[str(turn)] = int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20


def quit_early(player: Player) -> Steps:
    yield after(float(paths[1]))
    player.window.close()
    yield lambda: False


class ExitWhenPainted(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:
            os._exit(0)
        return False


SCENARIOS = {
    steps.__name__: steps
    for steps in (
        painted,
        laid_out,
        opened,
        last_row,
        many_classes,
        options,
        explore,
        threshold,
        gallery,
        fifty_files,
        quit_early,
    )
}


def show(window: MainWindow) -> None:
    if scenario == "visible":
        window.installEventFilter(ExitWhenPainted(window))
    else:
        sys.excepthook = lambda *error: (sys.__excepthook__(*error), os._exit(1))
        Player(window)
    window.setVisible(True)


if __name__ == "__main__":
    MainWindow.show = show
    sys.argv[1:] = paths[:1] if scenario in ("painted", "laid_out", "quit_early") else []
    sys.exit(app.main())
