"""What is remembered between runs: how the window looks, never a choice about data."""

import json
from collections.abc import Collection, Sequence
from contextlib import suppress

from PySide6.QtCore import QByteArray, QSettings

_MOST_RECENT = 8


class Settings:
    """Anything missing or damaged reads as the default."""

    def __init__(self) -> None:
        self._store = QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "clfreport", "settings")

    def choice(self, key: str, allowed: Collection[str]) -> str:
        value = self._store.value(key)
        return value if isinstance(value, str) and value in allowed else "system"

    def state(self, key: str) -> QByteArray:
        value = self._store.value(key)
        return value if isinstance(value, QByteArray) else QByteArray()

    def store(self, key: str, value: str | QByteArray) -> None:
        self._store.setValue(key, value)
        self._store.sync()

    def recent(self) -> list[list[str]]:
        """Each entry is the files that were open together."""
        with suppress(ValueError, TypeError):
            entries = json.loads(str(self._store.value("recent")))
            return [e for e in entries if isinstance(e, list) and e and all(isinstance(path, str) for path in e)]
        return []

    def remember(self, paths: Sequence[str]) -> None:
        others = [entry for entry in self.recent() if entry != list(paths)]
        self.store("recent", json.dumps([list(paths), *others][:_MOST_RECENT]))
