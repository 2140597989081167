"""A tab that works out its contents only while it is in sight."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from clfreport_gui.pipeline.analysis import Analysis
from clfreport_gui.qt.shell.session import Session


class Tab(QWidget):
    figure_subject = "matrix"  # what "Copy figure" copies while it is in front

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._shown: Analysis | None = None
        session.changed.connect(self._catch_up)

    def applies_to(self, analysis: Analysis) -> bool:
        """Whether the data gives the tab a meaning."""
        raise NotImplementedError

    def refresh(self, analysis: Analysis, before: Analysis | None) -> None:
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def _catch_up(self) -> None:
        analysis, before = self.session.shown, self._shown
        if self.isVisible() and self.applies_to(analysis):
            self._shown = analysis
            self.refresh(analysis, before if before and before.dataset is analysis.dataset else None)
        elif before and before.dataset is not analysis.dataset:
            self._shown = None
            self.forget()

    def forget(self) -> None:
        """Lets go of data that is no longer open."""
