"""What the window shows before any file is open."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from clfreport_gui.examples import EXAMPLES
from clfreport_gui.messages import ASSETS, tr
from clfreport_gui.qt.kit.widgets import button, column, holding, label, row
from clfreport_gui.qt.shell.opener import Opener, recent_title


class Welcome(QWidget):
    def __init__(self, opener: Opener) -> None:
        super().__init__()
        icon = QLabel()
        icon.setPixmap(QIcon(str(ASSETS / "icon.svg")).pixmap(64))
        texts = [
            icon,
            label(tr("Drop a file of predictions here"), scale=1.7),
            label(tr("True and predicted labels or scores, in one file or two."), faint=True),
            label(tr("CSV, text, Excel, JSON, Parquet or NumPy, just as it is."), faint=True),
        ]
        for text in texts:
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = [
            button(tr("Open…"), opener.choose_files),
            button(tr("Paste"), opener.paste),
            button(tr("Type a matrix"), opener.type_matrix),
        ]
        buttons[0].setDefault(True)
        for each in buttons:
            each.setMinimumSize(120, 32)
        drop = QFrame()
        drop.setObjectName("drop")
        drop.setLayout(column(*texts, 10, row(None, *buttons, None), margin=28))
        examples = [button(tr(e.title), partial(opener.open_example, e), link=True) for e in EXAMPLES]
        recent = [
            button(recent_title(paths), partial(opener.open_recent, paths), link=True, tip=", ".join(paths))
            for paths in opener.recent()[: len(EXAMPLES)]
        ]
        lists = [
            column(row(7, label(title, bold=True), spacing=0), 4, *buttons, None, spacing=1)
            for title, buttons in ((tr("Examples"), examples), (tr("Recent files"), recent))
            if buttons
        ]
        page = holding(column(drop, 12, row(*lists)))
        page.setFixedWidth(680)
        self.setLayout(column(None, row(None, page, None), None, margin=8))
