"""Asks for the size and resolution of an exported figure."""

from collections.abc import Callable

from PySide6.QtWidgets import QDoubleSpinBox, QFormLayout, QSpinBox, QWidget

from clfreport_gui.messages import tr
from clfreport_gui.pipeline.exporting.formats import FIGURE_DPI, FIGURE_INCHES, Export
from clfreport_gui.qt.kit.dialog import Dialog
from clfreport_gui.qt.kit.widgets import holding, label


class FigureDialog(Dialog):
    def __init__(
        self, parent: QWidget, size: tuple[float, float], chosen: Callable[[tuple[float, float], int], None]
    ) -> None:
        super().__init__(parent, tr("Figure size"))
        width, height = (
            QDoubleSpinBox(minimum=FIGURE_INCHES[0], maximum=FIGURE_INCHES[1], decimals=1, singleStep=0.5, value=side)
            for side in size
        )
        dpi = QSpinBox(minimum=FIGURE_DPI[0], maximum=FIGURE_DPI[1], singleStep=50, value=Export.dpi)
        form = QFormLayout()
        form.addRow(tr("&Width in inches"), width)
        form.addRow(tr("&Height in inches"), height)
        form.addRow(tr("&Dots per inch"), dpi)
        self.fill(holding(form), label(tr("Figures are always exported in print colours."), faint=True))
        self.accepted.connect(lambda: chosen((width.value(), height.value()), dpi.value()))
