"""A notice or an error with its remedies. It never blocks the window."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from clfreport_gui.messages import Remedy, tr
from clfreport_gui.qt.kit.widgets import button, label, row


def strip(
    text: str, tone: str, remedies: Sequence[Remedy], apply: Callable[[Remedy], None], dismiss: Callable[[], None]
) -> QFrame:
    frame, words = QFrame(), label(text, wrap=True)
    frame.setProperty("tone", tone)
    words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    close = button("×", dismiss, link=True, tip=tr("Dismiss"))
    close.setAccessibleName(tr("Dismiss"))
    buttons = [button(remedy.title, partial(apply, remedy), link=True) for remedy in remedies]
    frame.setLayout(row(6, words, *buttons, close, margin=3 if tone == "notice" else 7, spacing=4, grow=words))
    return frame
