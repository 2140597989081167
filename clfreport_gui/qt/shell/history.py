"""Undo and redo, as the requests that were on show. How a report looks is no step."""

import time
from dataclasses import replace

from clfreport_gui.request import Request

_ONE_GESTURE = 0.8  # seconds between the steps of a drag


def _about_data(request: Request) -> object:
    files = [(source.path, source.members, source.data, source.options) for source in request.sources]
    return files, request.roles, request.labelling, request.scope, request.report


class History:
    def __init__(self) -> None:
        self.past: list[Request] = []
        self.future: list[Request] = []
        self._moved_at = 0.0

    def note(self, before: Request, after: Request, *, is_held: bool) -> None:
        """`is_held` says that a mouse button is down."""
        if (before.sources[0].path, before.sources[0].name) != (after.sources[0].path, after.sources[0].name):
            self.past, self.future = [], []
        elif _about_data(before) != _about_data(after):
            is_move = _about_data(
                before.changed(threshold=after.scope.threshold, tune=after.scope.tune)
            ) == _about_data(after)
            is_move = is_move and len(after.scope.threshold) >= max(len(before.scope.threshold), 1)
            goes_on = is_move and self._moved_at and (is_held or time.monotonic() - self._moved_at < _ONE_GESTURE)
            self.past += [] if goes_on else [before]
            self.future, self._moved_at = [], time.monotonic() if is_move else 0.0

    def step(self, now: Request, *, back: bool) -> Request | None:
        """The request to go to: with the files as they were last read, and today's look."""
        source, target = (self.past, self.future) if back else (self.future, self.past)
        if not source:
            return None
        target.append(now)
        self._moved_at, wanted = 0.0, source.pop()
        latest = {own.path: own for own in now.sources if own.path}
        sources = tuple(
            replace(latest[own.path], options=own.options) if own.path in latest else own for own in wanted.sources
        )
        return wanted.changed(sources=sources, order=now.view.order, plot=now.view.plot, **now.look)
