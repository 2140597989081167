"""Which way round a file's confusion matrix is read."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from clfreport_gui.messages import tr
from clfreport_gui.qt.kit.widgets import button, label, row


class Orientation(QWidget):
    def __init__(self, swap: Callable[[], object]) -> None:
        super().__init__()
        self.rows_are = label(bold=True)
        self.swap = button("⇄", swap, tip=tr("Swap truth and prediction"))
        self.swap.setAccessibleName(tr("Swap truth and prediction"))
        self.swap.setFixedWidth(34)
        self.setLayout(row(label(tr("The file's rows are"), faint=True), self.rows_are, self.swap))

    def show_across(self, truth_across: bool | None) -> None:
        """None is for data that is no matrix."""
        self.setVisible(truth_across is not None)
        self.rows_are.setText(tr("predictions") if truth_across else tr("the truth"))
