"""Starts Qt, and keeps the app alive through unexpected errors."""

import logging
import os
import sys
from collections.abc import Callable
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, NoReturn

from PySide6.QtCore import QEvent, QObject, QStandardPaths, Qt, QTimer
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication, QMessageBox

from clfreport_gui import APP_NAME, __version__
from clfreport_gui.messages import ASSETS, UserError, tr
from clfreport_gui.outputs.files import leave_no_drafts
from clfreport_gui.qt.shell import tasks
from clfreport_gui.qt.shell.garbage import GarbageCollector
from clfreport_gui.request import Source

if TYPE_CHECKING:
    from clfreport_gui.qt.shell.main_window import MainWindow


def run(begin: Callable[["MainWindow"], object], language: str | None = None) -> NoReturn:
    # Painting calls into Python many times, and each call waits this long if a worker is busy in Python.
    sys.setswitchinterval(0.0005)
    app = QApplication(sys.argv[:1])
    app.setApplicationName(APP_NAME)
    app.setApplicationVersion(__version__)
    app.setDesktopFileName("clfreport-gui")
    app.setWindowIcon(QIcon(str(ASSETS / "icon.svg")))
    # Until there is a window, a double click would otherwise seem to do nothing.
    sys.excepthook = reporter = ErrorReporter(_show_alone, log_path())
    from clfreport_gui.qt.shell.main_window import MainWindow

    window = MainWindow(language)
    GarbageCollector(window.session)
    reporter.show = window.show_error
    if place := os.environ.get("CLFREPORT_TITLE_FILE"):  # for the bundle's smoke test, on any system
        window.windowTitleChanged.connect(lambda title: Path(place).write_text(title, "utf-8"))
    leave_no_drafts()
    if sys.platform == "darwin":
        app.installEventFilter(FileOpenFilter(window))
    window.show()
    QTimer.singleShot(0, window.start)
    QTimer.singleShot(0, lambda: begin(window))
    status = app.exec()
    tasks.finish_exports()
    logging.shutdown()
    # A cancelled load may still be inside a library call. It holds nothing that needs saving.
    os._exit(status)


def log_path() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation), "errors.log")


def _show_alone(error: UserError) -> None:
    box = QMessageBox(QMessageBox.Icon.Critical, APP_NAME, str(error))
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.exec()


class ErrorReporter:
    """Logs an unexpected exception and shows it."""

    def __init__(self, show: Callable[[UserError], object], path: Path) -> None:
        self.show, self._path = show, path

    def __call__(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        logger = logging.Logger(APP_NAME)
        if sys.stderr:  # a windowed program on Windows has none
            logger.addHandler(logging.StreamHandler())
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            logger.addHandler(logging.FileHandler(self._path, encoding="utf-8"))
        except OSError:
            pass  # standard error has it
        logger.error("Unexpected error in version %s", __version__, exc_info=(kind, error, trace))
        for handler in logger.handlers:
            handler.close()
        text = tr(
            "Something went wrong in the app ({cause}). Your files are untouched. The details are in {log}.",
            cause=f"{kind.__name__}: {error}"[:200],
            log=self._path,
        )
        self.show(UserError(text))


class FileOpenFilter(QObject):
    """macOS hands over double-clicked files as events, one at a time, and not as arguments."""

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self._sources: list[Source] = []

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent):
            return False
        self._sources.append(Source.at(event.file()))
        QTimer.singleShot(50, self, self._open)
        return True

    def _open(self) -> None:
        sources, self._sources = self._sources, []
        if sources:
            self._window.session.open(sources)
