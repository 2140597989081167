"""Opens the dialog that a remedy or a menu asks for."""

from PySide6.QtWidgets import QWidget

from clfreport_gui.qt.dialogs.data_dialog import DataDialog
from clfreport_gui.qt.dialogs.labels_dialog import LabelsDialog
from clfreport_gui.qt.dialogs.population_dialog import PopulationDialog
from clfreport_gui.qt.kit.dialog import Dialog
from clfreport_gui.qt.shell.session import Session
from clfreport_gui.request import Request


def open_editor(editor: str, parent: QWidget, session: Session, request: Request) -> None:
    dialog: Dialog
    if editor in ("labels", "answers", "order"):
        dialog = LabelsDialog(parent, session, request)
    elif editor == "population":
        dialog = PopulationDialog(parent, session)
    else:
        dialog = DataDialog(parent, session, request)
    dialog.open()
