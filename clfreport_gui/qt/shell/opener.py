"""The ways that data gets in: dialogs, the clipboard, a drop, recent files and examples."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QWidget

from clfreport_gui.examples import Example
from clfreport_gui.inputs.read.formats import ANALYSIS, FORMATS, patterns
from clfreport_gui.messages import ASSETS, UserError, shorten, tr
from clfreport_gui.qt.shell.session import Session
from clfreport_gui.qt.shell.settings import Settings
from clfreport_gui.request import Request, Source
from clfreport_gui.typed_matrix import TypedMatrix


def recent_title(paths: Sequence[str]) -> str:
    """With its folder, since so many are called predictions.csv."""
    folder = "/".join(Path(paths[0]).parent.parts[-2:]).replace("\\", "").replace("//", "/")
    return f"{shorten(' + '.join(Path(path).name for path in paths), 30)}  —  {'…' * (len(folder) > 24)}{folder[-24:]}"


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
        self._pending: Request | None = None
        self._soon = QTimer(self, singleShot=True, interval=1000)
        self._soon.timeout.connect(self.remember)
        session.changed.connect(self._note)

    def recent(self) -> list[list[str]]:
        return self._settings.recent()

    def folder(self) -> Path:
        recent = self.recent()
        return Path(recent[0][0]).parent if recent else Path.home()

    def _note(self) -> None:
        """A drag changes the choices many times a second, so they are written once it rests."""
        request = self._session.shown.request
        if self._pending and self._pending.sources != request.sources:
            self.remember()
        self._pending, is_new = request, request.sources != self._remembered
        (self.remember if is_new else self._soon.start)()

    def remember(self) -> None:
        request, self._pending, saved_as = self._pending, None, self._session.saved_as
        if request is None:
            return
        self._remembered, sources = request.sources, request.sources
        paths = [path for source in sources for path in source.paths if ASSETS not in path.parents]
        if (
            saved_as
            and [own.paths for own in saved_as[1]] == [own.paths for own in sources]
            and saved_as[1][0].name == sources[0].name
        ):
            self._settings.remember([str(saved_as[0])], {})
        elif len(paths) == sum(len(source.paths) or 1 for source in sources):
            plain = request.afresh()
            choices = {name: own for name, own in request.choices().items() if own != plain.choices()[name]}
            is_chosen = choices or request.readings != plain.readings
            readings = [asdict(own) for own in request.readings]
            self._settings.remember(
                [str(path) for path in paths], choices | {"readings": readings} if is_chosen else {}
            )

    def open_paths(self, paths: Sequence[str]) -> None:
        if paths:
            self._session.open([Source.at(path) for path in paths])

    def open_recent(self, paths: Sequence[str]) -> None:
        self.remember()
        if choices := self._settings.choices_for(paths):
            self._session.reopen([Source.at(path) for path in paths], choices)
        else:
            self.open_paths(paths)

    def locate(self, request: Request) -> None:
        """Asks where the missing data of a saved analysis is."""
        from clfreport_gui.pipeline.saved import relocated

        missing = next((own for own in request.sources if own.path and not own.path.exists()), request.sources[0])
        is_folder = missing.members or not Path(missing.name).suffix
        self._ask(
            tr("Where is {file}?", file=missing.name),
            lambda paths: self._session.submit(relocated(request, [Path(paths[0])])),
            QFileDialog.FileMode.Directory if is_folder else QFileDialog.FileMode.ExistingFile,
        )

    def open_example(self, example: Example) -> None:
        self._session.open([example.source()], **example.in_this_language())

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
        filters = [
            f"{tr('Prediction files')} ({patterns()})",
            *(f"{tr(f.title)} ({patterns(f)})" for f in (*FORMATS, ANALYSIS)),
        ]
        dialog = file_dialog(self._window, title, str(self.folder()), [*filters, f"{tr('All files')} (*)"])
        dialog.setFileMode(mode)
        dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
        dialog.filesSelected.connect(chosen)
        dialog.open()
