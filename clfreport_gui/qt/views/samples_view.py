"""The selection's images or, where they are not found, a way to point at their folder."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QWidget

from clfreport_gui.messages import shorten, tr
from clfreport_gui.pipeline.browsing.images import Finder, finder_for, image_column
from clfreport_gui.pipeline.browsing.rows import WORST_FIRST, RowList
from clfreport_gui.qt.kit.widgets import button, column, holding, label, row
from clfreport_gui.qt.shell.opener import file_dialog
from clfreport_gui.qt.shell.session import Session
from clfreport_gui.qt.shell.tasks import Task
from clfreport_gui.qt.views.gallery import Gallery


def _worst_first(listing: RowList) -> tuple[RowList, Finder | None]:
    analysis, paths = listing.analysis, image_column(listing.analysis)
    return RowList(analysis, replace(listing.query, sort_by=WORST_FIRST, descending=False)), finder_for(
        analysis, paths
    ) if paths else None


class SamplesView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._wanted: RowList | None = None
        self.gallery, self._missing = Gallery(), label(faint=True, wrap=True)
        self._missing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._asking = holding(
            column(None, self._missing, row(None, button(tr("Choose their folder…"), self._ask), None), None)
        )
        self._asking.hide()
        self.setLayout(column(self.gallery, self._asking, spacing=0))
        self._task = Task(self, "rows")
        self._task.done.connect(self._show)
        self.gallery.chosen.connect(lambda position: session.row_chosen.emit(self.gallery.listing, position))
        self.gallery.task.failed.connect(self._fail)

    def follow(self, listing: RowList | None) -> None:
        """The rows that the table lists."""
        self._wanted = listing
        if listing is None or not self.isVisible():
            self._task.cancel()
            self.gallery.show_listing(None, Finder(None))
        elif image_column(listing.analysis):
            self._task.start(partial(_worst_first, listing))

    def showEvent(self, event: QShowEvent) -> None:
        if self.gallery.listing is None:
            self.follow(self._wanted)

    def _show(self, found: tuple[RowList, Finder | None]) -> None:
        listing, finder = found
        paths = image_column(listing.analysis)
        example = shorten(next((cell for cell in paths.cells if cell.strip()), ""), 60) if paths else ""
        self._missing.setText(tr("The images, such as {path}, are not beside the predictions.", path=example))
        self.gallery.show_listing(listing, finder or Finder(None))
        self.gallery.setVisible(finder is not None)
        self._asking.setVisible(finder is None)

    def _fail(self, error: Exception) -> None:
        self.gallery.show_listing(None, Finder(None))
        self._session.failed.emit(error)

    def _ask(self) -> None:
        first = self._session.shown.request.sources[0].path
        dialog = file_dialog(self, tr("The folder of the images"), str(first.parent) if first else "")
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.fileSelected.connect(lambda folder: self._session.change(images=folder))
        dialog.open()
