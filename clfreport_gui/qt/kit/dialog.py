"""What the app's dialogs share."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from clfreport_gui.qt.kit.widgets import Item, column

Button = QDialogButtonBox.StandardButton


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str, buttons: Button = Button.Ok | Button.Cancel) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.buttons = QDialogButtonBox(buttons)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def fill(self, *items: Item, grow: Item = None) -> None:
        self.setLayout(column(*items, self.buttons, margin=12, spacing=8, grow=grow))
