"""Watches the open files. Once a change has come to rest, they are read again with the same choices."""

import time
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication

from clfreport_gui.core.selection import Selection
from clfreport_gui.inputs.read.versions import Version, ends_a_line, versions_of
from clfreport_gui.messages import UserError, tr
from clfreport_gui.qt.shell.session import Aside, Session
from clfreport_gui.qt.shell.tasks import Task

if TYPE_CHECKING:
    from clfreport_gui.pipeline.analysis import Analysis
    from clfreport_gui.pipeline.revisions import Revision

POLL_MS, QUIET_SECONDS = 500, 1.5
LARGE_BYTES = 200 << 20
Versions = frozenset[Version]


def _look(analysis: "Analysis") -> tuple["Analysis", Versions, bool | None]:
    """The files now and, while they are as they were read, whether they end with a line break."""
    versions = Versions().union(*map(versions_of, analysis.request.sources))
    return analysis, versions, all(map(ends_a_line, list(versions)[:20])) if versions == analysis.versions else None


class Live(QObject):
    """It asks the disk now and then, which also works for a file that is replaced, and on a shared drive."""

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self._session, self._ended_lines = session, False
        self._seen, self._handled, self._since = Versions(), Versions(), 0.0
        self._asked_at = 0.0
        self._looking, self._reading = Task(self, "watch"), Task(self, "analysis")
        self._looking.done.connect(self._consider)
        self._reading.done.connect(self._take)
        self._reading.failed.connect(self._cannot_read)
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self._poll)
        session.task.running_changed.connect(self._give_way)

    def set_on(self, is_on: bool) -> None:
        (self._timer.start if is_on else self._timer.stop)()
        self._reading.cancel()

    def _give_way(self) -> None:
        """To the user's own change. The files are looked at again afterwards."""
        if self._session.task.running and self._reading.running:
            self._reading.cancel()
            self._handled = Versions()

    def _poll(self) -> None:
        is_idle = self._session.is_current and not (self._looking.running or self._reading.running)
        if is_idle and self._session.shown.versions and not QApplication.activeModalWidget():
            self._asked_at = time.monotonic()
            self._looking.start(partial(_look, self._session.shown))

    def _consider(self, found: tuple["Analysis", Versions, bool | None]) -> None:
        analysis, versions, ends_lines = found
        self._timer.setInterval(
            max(POLL_MS, round(10_000 * (time.monotonic() - self._asked_at)))
        )  # a tenth of the time
        if versions != self._seen:
            self._seen, self._since = versions, time.monotonic()
        if ends_lines is not None:
            self._ended_lines = ends_lines
        is_at_rest = time.monotonic() - self._since >= QUIET_SECONDS
        is_new = versions and versions not in (analysis.versions, self._handled)
        if is_at_rest and is_new and analysis is self._session.analysis and self._session.is_current:
            self._handled = versions
            if sum(own.size for own in versions) > LARGE_BYTES:
                self._offer(tr("{file} has changed. It is large, so it waits for you.", file=analysis.title))
            else:
                self._read()

    def _offer(self, text: str) -> None:
        self._session.set_aside(Aside(text, ((tr("Read it now"), partial(self._read, is_asked=True)),)))

    def _read(self, *, is_asked: bool = False) -> None:
        from clfreport_gui.pipeline.revisions import revise

        before, ended_lines = self._session.shown, self._ended_lines

        def work() -> tuple["Revision", bool, bool]:
            revision = revise(before, ended_lines)
            return revision, _look(revision.analysis)[2] is not None, is_asked

        self._reading.start(work)

    @property
    def task(self) -> Task:
        return self._reading

    def _cannot_read(self, error: UserError) -> None:
        text = tr(
            "{file} has changed, but cannot be read yet, so this is the earlier report.", file=self._session.shown.title
        )
        self._session.set_aside(
            Aside(text, ((tr("Why not?"), partial(self._session.failed.emit, UserError(str(error)))),))
        )

    def _take(self, found: tuple["Revision", bool, bool]) -> None:
        revision, is_at_rest, is_asked = found
        if not is_at_rest and not is_asked:  # the writing went on while it was read
            return
        if revision.may_be_partial and not is_asked:
            text = tr(
                "{file} has changed, and may be only half written, so this is the earlier report.",
                file=revision.analysis.title,
            )
            self._offer(text)
            return
        self._session.adopt(revision.analysis, revision.cache)
        clock = time.strftime("%H:%M:%S")
        text = tr(
            "Read again at {time}: {moved}.", time=clock, moved=revision.moved or tr("the headline has not moved")
        )
        titles = tr("Rows fixed: {count}", count="{:,}"), tr("Rows broken: {count}", count="{:,}")
        links = tuple(
            (title.format(int(rows.mask.sum())), partial(self._session.select, Selection(rows=rows)))
            for title, rows in zip(titles, revision.changes, strict=False)
        )
        self._session.set_aside(Aside(text, links, lasts=False))
