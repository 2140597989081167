"""Lets long work report its progress and be cancelled, without a parameter on every function."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

_THREADS, _NAME = min(os.cpu_count() or 1, 8), "clfreport-block"
_Item = TypeVar("_Item")
_T = TypeVar("_T")

Observer = Callable[[float | None], None]

_observer: ContextVar[Observer | None] = ContextVar("observer", default=None)


class Cancelled(BaseException):
    """Raised by an observer to stop the work. Not an Exception, so that no reader takes it for damage."""


@contextmanager
def observed(observer: Observer) -> Iterator[None]:
    token = _observer.set(observer)
    try:
        yield
    finally:
        _observer.reset(token)


def advance(fraction: float | None = None) -> None:
    """Say how much of the current step is done. Work may be cancelled at any such call."""
    if observer := _observer.get():
        observer(fraction)


@cache
def start_threads() -> "ThreadPoolExecutor":
    """All at once, and for good: under Wine, starting one while another loads a library can deadlock."""
    from concurrent.futures import ThreadPoolExecutor

    pool, together = ThreadPoolExecutor(_THREADS, _NAME), threading.Barrier(_THREADS)
    list(pool.map(lambda _: together.wait(), range(_THREADS)))
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=start_threads.cache_clear)
    return pool


def side_by_side(work: Callable[[_Item], _T], items: Iterable[_Item]) -> Iterator[_T]:
    """The results in order, from a thread for each core. A few items are in hand, so that no thread waits."""
    if threading.current_thread().name.startswith(_NAME):  # it would wait for itself
        yield from map(work, items)
        return
    running: deque[Future[_T]] = deque()
    try:
        for item in items:
            running.append(start_threads().submit(work, item))
            if len(running) > _THREADS + 3:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        for future in running:
            future.cancel()


def chunks(length: int, size: int = 1 << 18) -> Iterator[slice]:
    """Slices that keep temporary arrays in the cache, with a chance to cancel before each."""
    for start in range(0, length, size):
        advance()
        yield slice(start, min(start + size, length))
