"""Work off the window's thread, where the latest request wins."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from PySide6.QtCore import QObject, Signal

from clfreport_gui.messages import UserError
from clfreport_gui.progress import Cancelled, advance, observed

# Each is one thread. Matplotlib is not thread-safe, so all that it does is on "figures".
Lane = Literal["analysis", "figures", "details", "rows", "cells", "export"]


@cache
def _executor(lane: Lane) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(1, lane)


def finish_exports() -> None:
    """A file that is being written is finished before the app quits."""
    lanes: tuple[Lane, ...] = ("export", "figures")
    for lane in lanes:
        _executor(lane).submit(int).result()


@dataclass(eq=False)
class _Job:
    work: Callable[[], Any]
    cancelled: bool = False
    reported: float = 0.0
    result: Any = None
    error: Exception | None = None


class Task(QObject):
    """One kind of work, of which only the latest matters. Signals arrive on the window's thread."""

    done = Signal(object)
    failed = Signal(UserError)
    progressed = Signal(float)
    running_changed = Signal()
    _ended = Signal(_Job)

    def __init__(self, parent: QObject, lane: Lane) -> None:
        super().__init__(parent)
        self._lane = lane
        self._job: _Job | None = None
        self._next: Callable[[], Any] | None = None
        self._ended.connect(self._deliver)

    @property
    def running(self) -> bool:
        return self._job is not None

    def start(self, work: Callable[[], Any], *, interrupt: bool = True) -> None:
        """Without `interrupt`, running work is finished and delivered first, as a drag needs to show anything."""
        if self._job and not interrupt:
            self._next = work
            return
        self._drop()
        self._job = _Job(work)
        _executor(self._lane).submit(self._run, self._job)
        self.running_changed.emit()

    def cancel(self) -> None:
        self._drop()
        self.running_changed.emit()

    def _drop(self) -> None:
        if self._job:
            self._job.cancelled = True
        self._job = self._next = None

    def _run(self, job: _Job) -> None:
        def observe(fraction: float | None) -> None:
            if job.cancelled:
                raise Cancelled
            if fraction is not None and time.monotonic() > job.reported + 0.05:
                job.reported = time.monotonic()
                self.progressed.emit(fraction)

        try:
            with observed(observe):
                advance()
                job.result = job.work()
        except Cancelled:
            return
        except Exception as error:
            job.error = error
        with suppress(RuntimeError):  # the window may be gone
            self._ended.emit(job)

    def _deliver(self, job: _Job) -> None:
        if job is not self._job:
            return
        following, self._job, self._next = self._next, None, None
        if following:
            self.start(following)
        if job.error is None:
            self.done.emit(job.result)
        elif isinstance(job.error, UserError) and not following:
            self.failed.emit(job.error)
        self.running_changed.emit()
        if job.error and not isinstance(job.error, UserError):
            raise job.error
