"""Exports and copies. The pipeline makes the bytes; this asks where they go."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QFileDialog, QWidget

from clfreport_gui.messages import UserError, tr
from clfreport_gui.outputs.command import arguments_for, command_line
from clfreport_gui.pipeline.exporting.formats import FORMATS, IMAGES, SUBJECTS, Export, format_of
from clfreport_gui.qt.shell.opener import Opener, file_dialog
from clfreport_gui.qt.shell.session import Session
from clfreport_gui.qt.shell.status import StatusBar
from clfreport_gui.qt.shell.tasks import Task

if TYPE_CHECKING:
    from clfreport_gui.pipeline.analysis import Analysis


def copy_table(text: str, html: str | None = None) -> None:
    """Spreadsheets and plain editors take the text; word processors take the HTML."""
    data = QMimeData()
    data.setText(text)
    if html:
        data.setHtml(f'<meta charset="utf-8">{html}')
    QGuiApplication.clipboard().setMimeData(data)


class Exporter(QObject):
    finished = Signal(str)

    def __init__(self, window: QWidget, session: Session, opener: Opener) -> None:
        super().__init__(window)
        self._window, self._session, self._opener = window, session, opener
        self._folder: Path | None = None
        self.figure_subject = "matrix"  # of the figure on show

    def report_to(self, status: StatusBar) -> None:
        self._status = status
        self.finished.connect(status.announce)

    def ask(self, subject: str, figure: bool) -> None:
        analysis, code = self._session.shown, self._session.selection.code
        formats = [key for key in SUBJECTS[subject] if (key in IMAGES) == figure]

        def ask_for_file(size: tuple[float, float] | None = None, dpi: int = Export.dpi) -> None:
            def write(path: Path, file_format: str) -> None:
                from clfreport_gui.pipeline.exporting.exports import export

                export(analysis, Export(subject, file_format, size, dpi, code), path)

            self._ask_for_file(
                analysis, "heatmap" if (subject, figure) == ("matrix", True) else subject, formats, write
            )

        if figure:
            from clfreport_gui.pipeline.exporting.subjects import default_size
            from clfreport_gui.qt.dialogs.figure_dialog import FigureDialog

            FigureDialog(self._window, default_size(analysis, subject), ask_for_file).open()
        else:
            ask_for_file()

    def ask_for_rows(self, analysis: "Analysis", pieces: Callable[[], Iterable[bytes]]) -> None:
        from clfreport_gui.pipeline.exporting.exports import save

        self._ask_for_file(analysis, "rows", ["csv"], lambda path, _: save(analysis, pieces(), path, is_csv=True))

    def _ask_for_file(
        self, analysis: "Analysis", noun: str, formats: list[str], write: Callable[[Path, str], None]
    ) -> None:
        filters = {f"{tr(FORMATS[key][1])} (*{FORMATS[key][0]})": key for key in formats}
        start = (self._folder or self._opener.folder()) / f"{Path(analysis.title).stem}-{noun}"
        dialog = file_dialog(self._window, tr("Export"), str(start), list(filters))
        dialog.setFileMode(QFileDialog.FileMode.AnyFile)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(FORMATS[formats[0]][0])
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(FORMATS[filters[chosen]][0]))
        dialog.fileSelected.connect(partial(self._write, formats, write))
        dialog.open()

    def _write(self, formats: list[str], write: Callable[[Path, str], None], name: str) -> None:
        path = Path(name)
        file_format, self._folder = format_of(path.suffix), path.parent
        if file_format is None or file_format not in formats:
            suffixes = ", ".join(FORMATS[key][0] for key in formats)
            text = tr("{file} was not written. End its name with one of {suffixes}.", file=path.name, suffixes=suffixes)
            self._session.failed.emit(UserError(text))
            return
        saved = tr("Saved {file}", file=path)
        self._run(
            partial(write, path, file_format), lambda _: self.finished.emit(saved), file_format in (*IMAGES, "html")
        )

    def _run(self, work: Callable[[], object], done: Callable[..., object], draws: bool = False) -> None:
        """Each export has its own task, so that a second one doesn't cancel the first."""
        task = Task(self, "figures" if draws else "export")
        task.done.connect(done)
        task.failed.connect(self._session.failed)
        self._status.watch(task)
        task.start(work)
        task.running_changed.connect(task.deleteLater)

    def copy_later(self, work: Callable[[], tuple[str, str | None]]) -> None:
        self._run(work, self._copied)

    def _copied(self, table: tuple[str, str | None]) -> None:
        copy_table(*table)
        self.finished.emit(tr("Copied"))

    def copy_report(self) -> None:
        from clfreport_gui.pipeline.exporting.exports import report_for_clipboard

        self.copy_later(partial(report_for_clipboard, self._session.shown))

    def copy_figure(self) -> None:
        from clfreport_gui.pipeline.exporting.subjects import figure_of

        def copied(png: bytes) -> None:
            QGuiApplication.clipboard().setImage(QImage.fromData(png))
            self.finished.emit(tr("Copied"))

        what = Export(self.figure_subject, "png", None, 200, self._session.selection.code)
        self._run(partial(figure_of, self._session.shown, what), copied, draws=True)

    def copy_command(self) -> None:
        request = self._session.shown.request
        copy_table(command_line(["clfreport", *arguments_for(request)]))
        from_files = all(source.path for source in request.sources)
        self.finished.emit(tr("Copied") if from_files else tr("Copied. In the command, - stands for your pasted data."))
