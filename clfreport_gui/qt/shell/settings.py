"""What is remembered between runs: how the window looks, and the recent files with the choices made for each."""

import json
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any

from PySide6.QtCore import QByteArray, QSettings

from clfreport_gui.request import FigureStyle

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

    def mapping(self, key: str) -> dict[str, Any]:
        with suppress(ValueError, TypeError):
            return dict(json.loads(str(self._store.value(key))))
        return {}

    def figure_style(self) -> dict[str, Any]:
        """That of the last figure exported, without its titles."""
        from clfreport_gui.pipeline.decoding import decoded

        with suppress(ValueError):
            return vars(decoded(FigureStyle, stored, "figure")) if (stored := self.mapping("figure")) else {}
        return {}

    def store_figure_style(self, style: FigureStyle) -> None:
        self.store("figure", json.dumps({key: own for key, own in vars(style).items() if not key.endswith("title")}))

    def choices_for(self, paths: Sequence[str]) -> dict[str, Any]:
        found = self.mapping("choices").get("\n".join(paths))
        return found if isinstance(found, dict) else {}

    def remember(self, paths: Sequence[str], choices: dict[str, Any]) -> None:
        recent = [list(paths), *(entry for entry in self.recent() if entry != list(paths))][:_MOST_RECENT]
        kept = {"\n".join(entry): self.choices_for(entry) for entry in recent} | {"\n".join(paths): choices}
        self._store.setValue("choices", json.dumps({key: own for key, own in kept.items() if own}))
        self.store("recent", json.dumps(recent))
