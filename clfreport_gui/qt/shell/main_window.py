"""The window's frame: menus, the error strip, and either the welcome page or the workspace."""

from collections.abc import Iterator
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QWidget

from clfreport_gui import APP_NAME
from clfreport_gui.messages import LANGUAGES, Question, UserError
from clfreport_gui.qt.kit import theme
from clfreport_gui.qt.kit.strip import Strip
from clfreport_gui.qt.kit.widgets import clear, column, holding
from clfreport_gui.qt.shell.exporter import Exporter
from clfreport_gui.qt.shell.garbage import import_for_good
from clfreport_gui.qt.shell.live import Live
from clfreport_gui.qt.shell.menus import Menus
from clfreport_gui.qt.shell.opener import Opener, sources_in
from clfreport_gui.qt.shell.session import Session
from clfreport_gui.qt.shell.settings import Settings
from clfreport_gui.qt.shell.status import StatusBar
from clfreport_gui.qt.shell.tasks import Task, start_lanes
from clfreport_gui.qt.views.welcome import Welcome
from clfreport_gui.request import Request

if TYPE_CHECKING:
    from clfreport_gui.qt.shell.workspace import Workspace
    from clfreport_gui.qt.views.question_page import QuestionPage

_WAIT = object()  # for a report to show
_LARGEST_VIEWS = ("report_view", "inspector", "matrix_tab", "compare_tab", "rows_view")


class MainWindow(QMainWindow):
    def __init__(self, language: str | None = None) -> None:
        super().__init__()
        self._language = language  # for this run alone
        self.settings, self.session = Settings(), Session(self)
        self.session.first = Request().changed(**self.settings.figure_style())
        self.opener = Opener(self, self.session, self.settings)
        self.exporter = Exporter(self, self.session, self.opener, self.settings)
        self.live = Live(self, self.session)
        self.live.set_on(self.is_live)
        self.workspace: Workspace | None = None
        self.question: QuestionPage | None = None
        self.builder = QTimer(self, interval=0)
        self.builder.timeout.connect(self._build_a_step)
        self.setWindowTitle(APP_NAME)
        self.setAcceptDrops(True)
        self.session.changed.connect(self._show_analysis)
        self.session.failed.connect(self.show_error)
        self.session.editor_wanted.connect(self.open_editor)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        self._build()
        if not self.restoreGeometry(self.settings.state("geometry")):
            room = self.screen().availableSize()
            self.resize(min(1280, room.width() - 4), min(820, room.height() - 32))

    @property
    def is_live(self) -> bool:
        return self.settings.choice("live", ["off"]) != "off"

    def start(self) -> None:
        """The heavy libraries load now that the window is there, one after the other."""
        start_lanes()
        libraries, drawing = Task(self, "analysis"), Task(self, "figures")
        libraries.done.connect(lambda: drawing.start(partial(import_module, "clfreport_gui.qt.kit.rendering")))
        libraries.done.connect(lambda: self.builder.start())
        libraries.start(partial(import_for_good, "clfreport_gui.pipeline.analysis"))

    def _build(self) -> None:
        theme.apply_language(self._language or self.settings.choice("language", LANGUAGES))
        theme.apply_theme(self.settings.choice("theme", theme.THEMES))
        self.status = StatusBar(self.session)
        self.setStatusBar(self.status)
        self.exporter.report_to(self.status)
        self.status.watch(self.live.task)
        self.menus = Menus(self)
        self.setMenuBar(self.menus)
        self._welcome = Welcome(self.opener)
        self._errors, self._page, self._asking = column(), column(self._welcome), column()
        self._main = holding(self._page)
        self.setCentralWidget(holding(column(self._errors, self._main, self._asking, spacing=0, grow=self._main)))
        self.workspace = self.question = None
        self._steps = self._workspace_steps()

    def _workspace_steps(self) -> Iterator[object]:
        """Between them the window can answer."""
        for name in _LARGEST_VIEWS:
            import_module(f"clfreport_gui.qt.views.{name}")
            yield None
        from clfreport_gui.qt.shell.workspace import Workspace

        workspace = Workspace(self._page, self.session, self.exporter)
        yield None
        yield from workspace.build(self.menus, self.settings, self.status)
        while not self.session.analysis:
            yield _WAIT
        self.workspace = workspace
        workspace.painted.connect(self._show_title)
        self.session.changed.emit()  # for the views that were not there to hear it
        yield None
        self._welcome.deleteLater()
        self._welcome.hide()
        workspace.show()
        workspace.focus_first()

    def _build_a_step(self) -> None:
        self.builder.stop()  # so that an error is not repeated
        if next(self._steps, _WAIT) is not _WAIT:
            self.builder.start()

    def set_preference(self, key: str, value: str) -> None:
        """Theme and language are in every widget, so the window's contents are built anew."""
        self.settings.store(key, value)
        self._language = None if key == "language" else self._language
        self._rebuild()
        if key == "language" and self.session.analysis and not self.session.task.running:
            self.session.submit(self.session.request)  # for the notices

    def _follow_system(self, scheme: Qt.ColorScheme) -> None:
        if self.settings.choice("theme", theme.THEMES) == "system":
            self._rebuild()

    def _rebuild(self) -> None:
        self._save_layout()
        tab = self.workspace.tabs.currentIndex() if self.workspace else 0
        is_asking = self.question is not None
        _stop_work_of(self.centralWidget() or self)
        self._build()
        while next(self._steps, _WAIT) is not _WAIT:
            pass
        if is_asking and self.session.refusal:
            self.session.submit(self.session.refusal[0])
        if self.workspace:
            self.workspace.tabs.setCurrentIndex(tab)

    def _show_analysis(self) -> None:
        self._dismiss_error()
        if self.workspace is None:
            self.builder.start()

    def _show_title(self) -> None:
        asked = self.session.refusal[0] if self.question and self.session.refusal else None
        names = [asked.sources[0].name] if asked else [self.session.shown.title] if self.session.analysis else []
        self.setWindowTitle(" - ".join([*names, APP_NAME]).replace("[*]", "[*][*]"))

    def show_error(self, error: UserError) -> None:
        refusal = self.session.refusal
        request = refusal[0] if refusal and refusal[1] is error else self.session.request
        if isinstance(error, Question):
            self._ask(request, error)
            return
        clear(self._errors)
        apply = partial(self.session.apply, request=request)
        self._errors.setContentsMargins(8, 6, 8, 0)
        self._errors.addWidget(Strip((str(error), ""), "error", error.remedies, apply, self._forget_error))

    def _ask(self, request: Request, question: Question) -> None:
        """A question is no error, and doesn't stand over another file's numbers."""
        from clfreport_gui.qt.views.question_page import QuestionPage

        self._dismiss_error()
        self.question = QuestionPage(self.session, request, question, self._forget_error)
        self._asking.addWidget(self.question)
        self._main.hide()
        self.question.setFocus()
        self._show_title()

    def _forget_error(self) -> None:
        self.session.forget_refusal()
        self._dismiss_error()

    def _dismiss_error(self) -> None:
        clear(self._errors)
        self._errors.setContentsMargins(0, 0, 0, 0)
        if self.question:
            _stop_work_of(self.question)
            clear(self._asking)
            self.question = None
            self._main.show()
            self._show_title()

    def open_editor(self, editor: str, request: Request) -> None:
        if editor == "file":
            self.opener.choose_more(request)
        elif editor == "figure" and self.session.refusal:
            self.exporter.ask_for_shares(request, self.session.refusal[1])
        elif editor == "locate":
            self.opener.locate(request)
        else:
            from clfreport_gui.qt.dialogs.editors import open_editor

            open_editor(editor, self, self.session, request)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.source() is None and sources_in(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)  # never a move, which would have the file deleted
        event.accept()
        self.session.drop(sources_in(event.mimeData()))

    def _save_layout(self) -> None:
        self.settings.store("geometry", self.saveGeometry())
        if self.workspace:
            self.workspace.panes.save()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._save_layout()
        self.opener.remember()
        self.live.set_on(False)
        _stop_work_of(self, but=self.exporter)
        super().closeEvent(event)


def _stop_work_of(widget: QWidget, but: QObject | None = None) -> None:
    for task in widget.findChildren(Task):
        if task.parent() is not but:
            task.cancel()
