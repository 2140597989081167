"""A notice or an error with its remedies. It never blocks the window."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from clfreport_gui.messages import Remedy, tr
from clfreport_gui.qt.kit.widgets import Line, button, row


class Strip(QFrame):
    """An error is shown whole. Anything else takes one line, with the rest a click away."""

    def __init__(
        self,
        texts: tuple[str, str],
        tone: str,
        remedies: Sequence[Remedy],
        apply: Callable[[Remedy], object],
        dismiss: Callable[[], None],
        *more: QWidget,
    ) -> None:
        """`texts` are the whole one, and a brief one if there is."""
        super().__init__()
        self.setProperty("tone", tone)
        self._text, self._words = texts[0], Line(texts[1] or texts[0])
        self._words.setWordWrap(tone == "error")
        self._words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._details = button(tr("Details"), self._unfold, link=True)
        close = button("×", dismiss, link=True, tip=tr("Dismiss"))
        close.setAccessibleName(tr("Dismiss"))
        buttons = [button(remedy.title, partial(apply, remedy), link=True) for remedy in remedies]
        parts = self._words, self._details, *buttons, *more, close
        self.setLayout(row(6, *parts, margin=7 if tone == "error" else 2, spacing=4, grow=self._words))
        self._details.hide()

    def _unfold(self) -> None:
        self._words.setText(self._text)
        self._words.setWordWrap(True)
        self._details.hide()

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_partial = self._words.is_cut or self._words.text() != self._text
        self._details.setVisible(is_partial and not self._words.wordWrap())
