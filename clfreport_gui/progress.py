"""Lets long work report its progress and be cancelled, without a parameter on every function."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

_THREADS = min(os.cpu_count() or 1, 8)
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


def side_by_side(work: Callable[[_Item], _T], items: Iterable[_Item]) -> Iterator[_T]:
    """The results in order, from a thread for each core. A few items are in hand, so that no thread waits."""
    from concurrent.futures import Future, ThreadPoolExecutor

    running: deque[Future[_T]] = deque()
    with ThreadPoolExecutor(_THREADS) as pool:
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > _THREADS + 3:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def chunks(length: int, size: int = 1 << 18) -> Iterator[slice]:
    """Slices that keep temporary arrays in the cache, with a chance to cancel before each."""
    for start in range(0, length, size):
        advance()
        yield slice(start, min(start + size, length))
