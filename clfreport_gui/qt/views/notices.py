"""Notices and errors, as strips with their remedies. They never block the window."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from clfreport_gui.messages import Notice, Remedy, tr, trn
from clfreport_gui.qt.kit.widgets import button, clear, column, holding, label, row
from clfreport_gui.qt.shell.session import Session

_SHOWN_AT_FIRST = 2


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


class NoticeList(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._all = session, False
        self._dismissed: set[str] = set()
        self._shown: tuple[object, ...] = ()
        self._sources: object = None
        self._strips = column(spacing=3)
        self.setLayout(self._strips)
        session.changed.connect(self._refresh)

    def _refresh(self) -> None:
        analysis = self._session.shown
        if analysis.request.sources != self._sources:
            self._sources, self._all, self._dismissed = analysis.request.sources, False, set()
        # The threshold bar already says how the predictions are made.
        obvious = "derived-predictions" if analysis.result.evaluation.threshold is not None else None
        notices = [n for n in analysis.notices if n.text not in self._dismissed and n.kind != obvious]
        self.setVisible(bool(notices))
        if (*notices, self._all) == self._shown:
            return
        self._shown = (*notices, self._all)
        clear(self._strips)
        strips = [self._strip(notice) for notice in (notices if self._all else notices[:_SHOWN_AT_FIRST])]
        if len(strips) > _SHOWN_AT_FIRST:  # they scroll, so that they never stretch the window
            area = QScrollArea(widgetResizable=True)
            area.setWidget(holding(column(*strips, spacing=3)))
            wanted = sum(each.heightForWidth(self.width() - 20) + 3 for each in strips)
            area.setMaximumHeight(min(wanted, self.window().height() // 4))
            area.setMinimumHeight(min(wanted, 2 * self.fontMetrics().height()))
            strips = [area]
        for each in strips:
            self._strips.addWidget(each)
        if len(notices) > _SHOWN_AT_FIRST:
            more = trn("Show {count} more notice", "Show {count} more notices", len(notices) - _SHOWN_AT_FIRST)
            self._strips.addWidget(button(tr("Show fewer") if self._all else more, self._toggle, link=True))

    def _strip(self, notice: Notice) -> QFrame:
        return strip(notice.text, "notice", notice.remedies, self._apply, partial(self._dismiss, notice))

    def _apply(self, remedy: Remedy) -> None:
        self._session.apply(remedy, self._session.request)

    def _dismiss(self, notice: Notice) -> None:
        self._dismissed.add(notice.text)
        self._refresh()

    def _toggle(self) -> None:
        self._all = not self._all
        self._refresh()
