"""Remembers the stages of the latest analysis, so that a change redoes only what depends on it."""

from collections.abc import Callable, Hashable
from typing import Any, ParamSpec, TypeVar

from clfreport_gui.messages import language

_P = ParamSpec("_P")
_T = TypeVar("_T")


class Cache:
    """A stage is known by its function and arguments, which leaves no way for it to go stale."""

    def __init__(self) -> None:
        self._values: dict[Hashable, Any] = {}
        self._used: set[Hashable] = set()

    def __call__(self, stage: Callable[_P, _T], /, *args: _P.args, **kwargs: _P.kwargs) -> _T:
        key = stage, args, tuple(kwargs.items())
        if key not in self._values:
            self._values[key] = stage(*args, **kwargs)
        self._used.add(key)
        value: _T = self._values[key]
        return value

    def worded(self, stage: Callable[..., _T], /, *args: Hashable) -> _T:
        """For a stage that writes notices. It, and all that follows from it, is redone in another language."""
        return self(_in_language, language(), stage, *args)

    def begin(self) -> None:
        self._used.clear()

    def forget_unused(self) -> None:
        self._values = {key: self._values[key] for key in self._used}


def _in_language(code: str, stage: Callable[..., _T], *args: Hashable) -> _T:
    return stage(*args)
