"""A question about a file: its cause, the likely readings as answers, and the file itself."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from clfreport_gui.messages import Question, Remedy, shorten, tr
from clfreport_gui.pipeline.sources import Cells, Preview, preview
from clfreport_gui.qt.kit.widgets import button, card, column, holding, label, row
from clfreport_gui.qt.shell.session import Session
from clfreport_gui.qt.shell.tasks import Task
from clfreport_gui.qt.views.file_preview import FilePreview
from clfreport_gui.request import Request


class _Answer(QPushButton):
    """A reading, with what speaks for it."""

    def __init__(self, remedy: Remedy, chosen: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("answer", True)
        self.setAccessibleName(remedy.title)
        self.setAutoDefault(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        lines = [label(remedy.title, bold=True, wrap=True)]
        if remedy.reason:
            lines.append(label(remedy.reason[:1].upper() + remedy.reason[1:], faint=True, wrap=True, scale=0.92))
        self.setLayout(column(*lines, margin=10, spacing=2))
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Minimum)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.clicked.connect(lambda: chosen())

    def sizeHint(self) -> QSize:
        return QWidget.sizeHint(self)

    def minimumSizeHint(self) -> QSize:
        return QWidget.minimumSizeHint(self)


class QuestionPage(QWidget):
    def __init__(self, session: Session, request: Request, question: Question, leave: Callable[[], None]) -> None:
        super().__init__()
        apply = partial(session.apply, request=request)
        self.text = label(str(question), wrap=True, scale=1.25)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.answers = [_Answer(own, partial(apply, own)) for own in question.remedies if not own.opens]
        others = [button(own.title, partial(apply, own)) for own in question.remedies if own.opens]
        back = tr("Back to {file}", file=shorten(session.shown.title)) if session.analysis else tr("Cancel")
        self.file, self._name = FilePreview(), label(faint=True)
        body = card(self.file)
        lines = [row(*self.answers[start : start + 3], spacing=8) for start in range(0, len(self.answers), 3)]
        page = holding(
            column(
                self.text,
                2,
                *lines,
                row(*others, None, button(back, leave, link=True)),
                4,
                self._name,
                body,
                spacing=8,
                grow=body,
            )
        )
        page.setMaximumWidth(1000)
        self.setLayout(row(page, margin=20))
        self.task = Task(self, "analysis")
        self.task.done.connect(self._show)
        self.task.start(partial(preview, request, session.cache))
        self.setFocusProxy([*self.answers, *others, self.file][0])

    def _show(self, found: Preview) -> None:
        for table in found.tables[:1]:
            self._name.setText(" · ".join(filter(None, [table.name, table.origin.reading.sheet])))
            self.file.show_cells(Cells.of(table), {})
