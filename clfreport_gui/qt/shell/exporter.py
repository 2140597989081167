"""Exports and copies. The pipeline makes the bytes; this asks where they go."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QFileDialog, QWidget

from clfreport_gui.messages import ASSETS, UserError, tr
from clfreport_gui.outputs.command import arguments_for, command_line
from clfreport_gui.pipeline.exporting.formats import FORMATS, IMAGES, SUBJECTS, Export, format_of
from clfreport_gui.qt.shell.opener import Opener, file_dialog
from clfreport_gui.qt.shell.session import Session
from clfreport_gui.qt.shell.settings import Settings
from clfreport_gui.qt.shell.status import StatusBar
from clfreport_gui.qt.shell.tasks import Task
from clfreport_gui.request import Request

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from clfreport_gui.pipeline.analysis import Analysis

_EXAMPLES = 48


def copy_table(text: str, html: str | None = None) -> None:
    """Spreadsheets and plain editors take the text; word processors take the HTML."""
    data = QMimeData()
    data.setText(text)
    if html:
        data.setHtml(f'<meta charset="utf-8">{html}')
    QGuiApplication.clipboard().setMimeData(data)


class Exporter(QObject):
    finished = Signal(str)

    def __init__(self, window: QWidget, session: Session, opener: Opener, settings: Settings) -> None:
        super().__init__(window)
        self._settings = settings
        self.curve_class: int | None = None  # of the curves on show
        self._window, self._session, self._opener = window, session, opener
        self._folder: Path | None = None
        self.figure_subject = "matrix"  # of the figure on show
        self.tab: str | None = None  # the name of the one in front

    def report_to(self, status: StatusBar) -> None:
        self._status = status
        self.finished.connect(status.announce)

    def ask(self, subject: str, figure: bool) -> None:
        analysis, code = self._session.shown, self._code
        formats = [key for key in SUBJECTS[subject] if (key in IMAGES) == figure and key != "analysis"]

        def ask_for_file(request: Request) -> None:
            def write(path: Path, file_format: str) -> None:
                from clfreport_gui.pipeline.exporting.exports import export

                export(replace(analysis, request=request), Export(subject, file_format, code), path)

            self._ask_for_file(
                analysis.title, "heatmap" if (subject, figure) == ("matrix", True) else subject, formats, write
            )

        def draw(request: Request) -> "Figure":
            from clfreport_gui.pipeline.exporting.figures import figure_of

            return figure_of(replace(analysis, request=request), Export(subject, "png", code))

        if figure:
            self._style(analysis.request, subject, draw, ask_for_file)
        else:
            ask_for_file(analysis.request)

    def ask_for_shares(self, request: Request, shares: UserError) -> None:
        """A matrix of shares has no report, but can be drawn."""
        from clfreport_gui.inputs.shape.counted import OnlyShares
        from clfreport_gui.pipeline.exporting.exports import export_shares

        assert isinstance(shares, OnlyShares)

        def draw(styled: Request) -> "Figure":
            from clfreport_gui.pipeline.exporting.figures import figure_of_shares

            return figure_of_shares(shares, styled)

        def ask_for_file(styled: Request) -> None:
            title = request.sources[0].name
            self._ask_for_file(
                title, "heatmap", list(IMAGES), lambda path, kind: export_shares(shares, styled, kind, path)
            )

        self._style(request, "shares", draw, ask_for_file)

    def _style(
        self, request: Request, subject: str, draw: Callable[[Request], "Figure"], then: Callable[[Request], None]
    ) -> None:
        from clfreport_gui.qt.dialogs.figure_dialog import FigureDialog

        def chosen(styled: Request) -> None:
            self._settings.store_figure_style(styled.figure)
            if subject != "shares":
                self._session.change(**vars(styled.figure), cells=styled.view.cells, percent=styled.view.percent)
            then(styled)

        FigureDialog(self._window, request, subject, draw, chosen).open()

    def ask_for_examples(self) -> None:
        analysis = self._session.shown

        def write(path: Path, file_format: str) -> None:
            from clfreport_gui.pipeline.exporting.exports import export

            export(analysis, Export("report", file_format, examples=_EXAMPLES), path)

        self._ask_for_file(analysis.title, "mistakes", ["html"], write)

    @property
    def _code(self) -> int | None:
        return self.curve_class if self.tab == "curves" else self._session.selection.code

    def save_analysis(self) -> None:
        analysis, tab, saved_as = self._session.shown, self.tab, self._session.saved_as

        def write(path: Path, file_format: str) -> None:
            from clfreport_gui.pipeline.exporting.exports import export

            export(analysis, Export("report", file_format, tab=tab), path)
            self._session.saved_as = path, analysis.request.sources

        first = analysis.request.sources[0].path
        beside = first.parent if first and ASSETS not in first.parents else self._opener.folder()
        start = saved_as[0] if saved_as else beside / Path(analysis.title).stem
        self._ask_for_file(analysis.title, "", ["analysis"], write, start)

    def ask_for_rows(self, analysis: "Analysis", pieces: Callable[[], Iterable[bytes]]) -> None:
        from clfreport_gui.pipeline.exporting.exports import save

        self._ask_for_file(analysis.title, "rows", ["csv"], lambda path, _: save(analysis, pieces(), path, is_csv=True))

    def _ask_for_file(
        self,
        title: str,
        noun: str,
        formats: list[str],
        write: Callable[[Path, str], None],
        start: Path | None = None,
    ) -> None:
        filters = {f"{tr(FORMATS[key][1])} (*{FORMATS[key][0]})": key for key in formats}
        start = start or (self._folder or self._opener.folder()) / f"{Path(title).stem}-{noun}"
        dialog = file_dialog(self._window, tr("Export") if noun else tr("Save analysis"), str(start), list(filters))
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
            partial(write, path, file_format),
            lambda _: self.finished.emit(saved),
            file_format in (*IMAGES, "html", "docx"),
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

    def copy_as(self, file_format: str) -> None:
        from clfreport_gui.pipeline.exporting.exports import report_as

        self.copy_later(partial(report_as, self._session.shown, file_format))

    def copy_figure(self) -> None:
        shown, what = self._session.shown, Export(self.figure_subject, "png", self._code)

        def draw() -> bytes:
            from clfreport_gui.pipeline.exporting.figures import image_of

            return image_of(replace(shown, request=shown.request.changed(dpi=200)), what)

        def copied(png: bytes) -> None:
            QGuiApplication.clipboard().setImage(QImage.fromData(png))
            self.finished.emit(tr("Copied"))

        self._run(draw, copied, draws=True)

    def copy_command(self) -> None:
        request = self._session.shown.request
        copy_table(command_line(["clfreport", *arguments_for(request)]))
        from_files = all(source.path for source in request.sources)
        self.finished.emit(tr("Copied") if from_files else tr("Copied. In the command, - stands for your pasted data."))
