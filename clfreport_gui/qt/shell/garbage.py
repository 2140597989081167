"""Collects Python's cyclic garbage on the window's thread. Left to itself, it could delete a widget on a worker."""

import gc
from importlib import import_module

from PySide6.QtCore import QTimer

from clfreport_gui.qt.shell.session import Session

_MOST_NEW_OBJECTS = 50_000


def import_for_good(module: str) -> None:
    """Before any file is open, all objects are there to stay. No later collection has to visit them."""
    import_module(module)
    gc.freeze()


class GarbageCollector(QTimer):
    def __init__(self, session: Session) -> None:
        super().__init__(session, interval=2000)  # at first, so that it does not hold up the launch
        self._session, self._collected_for = session, session.request
        gc.disable()
        self.timeout.connect(self._collect)
        self.start()

    def _collect(self) -> None:
        """Never during a load, whose objects would take long to visit. Other files or columns leave large arrays."""
        self.setInterval(500)
        before, request = self._collected_for, self._session.request
        other_data = (before.sources, before.roles) != (request.sources, request.roles)
        if not self._session.task.running and (other_data or gc.get_count()[0] > _MOST_NEW_OBJECTS):
            self._collected_for = request
            gc.collect()
