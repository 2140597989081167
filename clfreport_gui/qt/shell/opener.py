"""The ways that data gets in: dialogs, the clipboard, a drop, recent files and examples."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QWidget

from clfreport_gui.examples import Example
from clfreport_gui.inputs.read.formats import FORMATS, patterns
from clfreport_gui.messages import ASSETS, UserError, shorten, tr
from clfreport_gui.qt.shell.session import Session
from clfreport_gui.qt.shell.settings import Settings
from clfreport_gui.request import Request, Source
from clfreport_gui.typed_matrix import TypedMatrix


def recent_title(paths: Sequence[str]) -> str:
    return shorten(" + ".join(Path(path).name for path in paths), 44)


def sources_in(data: QMimeData) -> list[Source]:
    if files := [url.toLocalFile() for url in data.urls() if url.isLocalFile()]:
        return [Source.at(file) for file in files]
    text = "" if data.hasUrls() else data.text()
    return [Source(tr("Pasted data"), data=text.encode(errors="replace"))] if text.strip() else []


def file_dialog(parent: QWidget, title: str, start: str, filters: Sequence[str] = ()) -> QFileDialog:
    dialog = QFileDialog(parent, title, start, ";;".join(filters))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    # Qt's own Chinese catalogue lacks these two.
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, tr("Look in:"))
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, tr("File type:"))
    return dialog


class Opener(QObject):
    def __init__(self, window: QWidget, session: Session, settings: Settings) -> None:
        super().__init__(window)
        self._window, self._session, self._settings = window, session, settings
        self._remembered: object = None
        session.changed.connect(self._remember)

    def recent(self) -> list[list[str]]:
        return self._settings.recent()

    def folder(self) -> Path:
        recent = self.recent()
        return Path(recent[0][0]).parent if recent else Path.home()

    def _remember(self) -> None:
        sources = self._session.shown.request.sources
        paths = [path for source in sources for path in source.paths if ASSETS not in path.parents]
        if sources != self._remembered and len(paths) == sum(len(source.paths) or 1 for source in sources):
            self._remembered = sources
            self._settings.remember([str(path) for path in paths])

    def open_paths(self, paths: Sequence[str]) -> None:
        self._session.open([Source.at(path) for path in paths])

    def open_example(self, example: Example) -> None:
        self._session.open([example.source()], **example.choices)

    def type_matrix(self) -> None:
        self._session.submit(TypedMatrix.starter().request(self._session.request))

    def paste(self) -> None:
        if sources := sources_in(QGuiApplication.clipboard().mimeData() or QMimeData()):
            self._session.open(sources)
        else:
            text = tr("The clipboard has no text. Copy two columns of labels, two lists or a matrix first.")
            self._session.failed.emit(UserError(text))

    def choose_files(self) -> None:
        self._ask(tr("Open predictions"), self.open_paths)

    def choose_folder(self) -> None:
        self._ask(tr("Open a folder of runs or parts"), self.open_paths, QFileDialog.FileMode.Directory)

    def choose_more(self, base: Request) -> None:
        self._ask(tr("Add a file"), lambda paths: self._session.add(base, [Source.at(path) for path in paths]))

    def _ask(
        self,
        title: str,
        chosen: Callable[[Sequence[str]], None],
        mode: QFileDialog.FileMode = QFileDialog.FileMode.ExistingFiles,
    ) -> None:
        filters = [f"{tr('Prediction files')} ({patterns()})", *(f"{tr(f.title)} ({patterns(f)})" for f in FORMATS)]
        dialog = file_dialog(self._window, title, str(self.folder()), [*filters, f"{tr('All files')} (*)"])
        dialog.setFileMode(mode)
        dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
        dialog.filesSelected.connect(chosen)
        dialog.open()
