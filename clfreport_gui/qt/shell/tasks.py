"""Work off the window's thread, where the latest request wins.

Workers never call into Qt, not even to emit a signal: Qt's locks and Python's can deadlock. The window polls them.
"""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any, Literal, get_args

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from clfreport_gui.messages import UserError
from clfreport_gui.progress import Cancelled, advance, observed, start_threads

# Each is one thread. Matplotlib is not thread-safe, so all that it does is on "figures".
Lane = Literal["analysis", "figures", "details", "rows", "cells", "export", "watch", "images"]

_POLL_MS = 4


@cache
def _executor(lane: Lane) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(1, lane)


def start_lanes() -> None:
    """Before any library is loaded on one of them, for the reason that `start_threads` gives."""
    start_threads()
    for lane in get_args(Lane):
        _executor(lane).submit(int)


def finish_exports() -> None:
    """A file that is being written is finished before the app quits."""
    lanes: tuple[Lane, ...] = ("export", "figures")
    for lane in lanes:
        _executor(lane).submit(int).result()


class _Job:
    def __init__(self, work: Callable[[], Any], lane: Lane) -> None:
        self.cancelled = False
        self.fraction: float | None = None  # until the window has shown it
        self.future: Future[Any] = _executor(lane).submit(self._run, work)

    def _run(self, work: Callable[[], Any]) -> Any:
        try:
            with observed(self._observe):
                advance()
                return work()
        except Cancelled:  # its traceback would keep the half-read data alive
            return None

    def _observe(self, fraction: float | None) -> None:
        if self.cancelled:
            raise Cancelled
        if fraction is not None:
            self.fraction = fraction


class Task(QObject):
    """One kind of work, of which only the latest matters. Signals arrive on the window's thread."""

    done = Signal(object)
    failed = Signal(UserError)
    progressed = Signal(float)
    running_changed = Signal()

    def __init__(self, parent: QObject, lane: Lane) -> None:
        super().__init__(parent)
        self._lane = lane
        self._job: _Job | None = None
        self._next: Callable[[], Any] | None = None
        self._timer = QTimer(self, interval=_POLL_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._poll)

    @property
    def running(self) -> bool:
        return self._job is not None

    def start(self, work: Callable[[], Any], *, interrupt: bool = True) -> None:
        """Without `interrupt`, running work is finished and delivered first, as a drag needs to show anything."""
        if self._job and not interrupt:
            self._next = work
            return
        self._drop()
        self._job = _Job(work, self._lane)
        self._timer.start()
        self.running_changed.emit()

    def cancel(self) -> None:
        self._drop()
        self.running_changed.emit()

    def _drop(self) -> None:
        if self._job:
            self._job.cancelled = True
        self._job = self._next = None
        self._timer.stop()

    def _poll(self) -> None:
        job = self._job
        assert job
        if job.future.done():
            self._deliver(job.future)
        elif (fraction := job.fraction) is not None:
            job.fraction = None
            self.progressed.emit(fraction)

    def _deliver(self, future: Future[Any]) -> None:
        following, error = self._next, future.exception()
        self._drop()
        if following:
            self.start(following)
        if error is None:
            self.done.emit(future.result())
        elif isinstance(error, UserError) and not following:
            self.failed.emit(error)
        self.running_changed.emit()
        if error and not isinstance(error, UserError):
            raise error
