"""The notices of the report on show."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from clfreport_gui.messages import Notice, Remedy, tr, trn
from clfreport_gui.pipeline.notices import ROUTINE
from clfreport_gui.pipeline.offers import offers
from clfreport_gui.qt.kit.strip import Strip
from clfreport_gui.qt.kit.widgets import button, clear, column, holding
from clfreport_gui.qt.shell.session import Session
from clfreport_gui.qt.views.threshold_bar import SAID_HERE

_MOST_UNSCROLLED = 5


class NoticeList(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._all = session, False
        self._dismissed: set[str] = set()
        self._shown: tuple[object, ...] = ()
        self._sources: object = None
        self._dataset: object = None
        self._later = QTimer(self, singleShot=True, interval=100)
        self._later.timeout.connect(self._refresh)
        self._strips = column(spacing=3)
        self.setLayout(self._strips)
        session.changed.connect(self._refresh)

    def _refresh(self) -> None:
        analysis = self._session.shown
        if analysis.request.sources != self._sources:
            self._sources, self._all, self._dismissed = analysis.request.sources, False, set()
        if QGuiApplication.mouseButtons() != Qt.MouseButton.NoButton and analysis.dataset is self._dataset:
            self._later.start()  # or what is being dragged would move
            return
        self._dataset = analysis.dataset
        obvious = ("population", *(SAID_HERE if analysis.with_thresholds else ()))  # from the chips and the bar
        notices = [
            n for n in (*analysis.notices, *offers(analysis)) if n.text not in self._dismissed and n.kind not in obvious
        ]
        notices.sort(key=lambda notice: notice.kind in ROUTINE)
        self.setVisible(bool(notices))
        if (*notices, self._all) == self._shown:
            return
        self._shown = (*notices, self._all)
        clear(self._strips)
        more = trn("{count} more notice", "{count} more notices", len(notices) - 1)
        toggles = [button(tr("Show fewer") if self._all else more, self._toggle, link=True)] if len(notices) > 1 else []
        shown = notices if self._all else notices[:1]
        strips: list[QWidget] = [self._strip(notice, *(() if place else toggles)) for place, notice in enumerate(shown)]
        if len(strips) > _MOST_UNSCROLLED:  # so that they never stretch the window
            area = QScrollArea(widgetResizable=True)
            area.setFixedHeight(_MOST_UNSCROLLED * (strips[0].sizeHint().height() + 3))
            area.setWidget(holding(column(*strips, spacing=3)))
            strips = [area]
        for each in strips:
            self._strips.addWidget(each)

    def _strip(self, notice: Notice, *more: QWidget) -> QFrame:
        tone, dismiss = "aside" if notice.kind in (*ROUTINE, "offer") else "notice", partial(self._dismiss, notice)
        return Strip((notice.text, notice.brief), tone, notice.remedies, self._apply, dismiss, *more)

    def _apply(self, remedy: Remedy) -> None:
        self._session.apply(remedy, self._session.request)

    def _dismiss(self, notice: Notice) -> None:
        self._dismissed.add(notice.text)
        self._refresh()

    def _toggle(self) -> None:
        self._all = not self._all
        self._refresh()


class AsideView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._holder = session, column()
        self.setLayout(self._holder)
        session.aside_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        clear(self._holder)
        aside = self._session.aside
        if aside is None or self.parent():  # without a parent, it would open as a window
            self.setVisible(aside is not None)
        if aside:
            links = dict(aside.links)
            dismiss = partial(self._session.set_aside, None)
            self._holder.addWidget(
                Strip((aside.text, ""), "aside", list(map(Remedy, links)), lambda own: links[own.title](), dismiss)
            )
