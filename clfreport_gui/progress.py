"""Lets long work report its progress and be cancelled, without a parameter on every function."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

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


def chunks(length: int, size: int = 1 << 18) -> Iterator[slice]:
    """Slices that keep temporary arrays in the cache, with a chance to cancel before each."""
    for start in range(0, length, size):
        advance()
        yield slice(start, min(start + size, length))
