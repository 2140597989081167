"""The status bar: what is open, and the progress of long work."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar
from shiboken6 import isValid

from clfreport_gui.messages import tr
from clfreport_gui.qt.kit.widgets import button, holding, label, row
from clfreport_gui.qt.shell.session import Session
from clfreport_gui.qt.shell.tasks import Task
from clfreport_gui.typed_matrix import typed_in

_PATIENCE_MS = 200


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setSizeGripEnabled(False)
        self._session = session
        self._tasks: list[Task] = []
        self._files = label(faint=True)
        self._files.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedSize(180, 10)
        self._bar.setAccessibleName(tr("Progress"))
        self._cancel = button(tr("Cancel"), self.cancel, link=True)
        self._progress = holding(row(label(tr("Working…"), faint=True), self._bar, self._cancel))
        self._progress.hide()
        self.addWidget(holding(row(4, self._files, grow=self._files)), 1)
        self.addPermanentWidget(self._progress)
        self.setFixedHeight(self._cancel.sizeHint().height() + 4)
        # Work that is over in a moment shows no progress, which would only flicker.
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self._progress.show)
        self.watch(session.task)
        session.changed.connect(self._describe)

    def watch(self, task: Task) -> None:
        self._tasks.append(task)
        task.running_changed.connect(self._refresh)
        task.progressed.connect(self._advance)

    def _running(self) -> list[Task]:
        self._tasks = [task for task in self._tasks if isValid(task)]
        return [task for task in self._tasks if task.running]

    def cancel(self) -> bool:
        """Returns whether there was anything to cancel."""
        running = self._running()
        for task in running:
            (self._session if task is self._session.task else task).cancel()
        return bool(running)

    def announce(self, text: str) -> None:
        self.showMessage(text, 6000)

    def _refresh(self) -> None:
        if not self._running():
            self._patience.stop()
            self._progress.hide()
        elif self._progress.isHidden() and not self._patience.isActive():
            self._bar.setRange(0, 0)
            self._patience.start()

    def _advance(self, fraction: float) -> None:
        self._bar.setRange(0, 1000)
        self._bar.setValue(round(1000 * fraction))

    def _describe(self) -> None:
        shown = self._session.shown
        self._files.setText(shown.title if typed_in(shown.request) else shown.columns.summary)
