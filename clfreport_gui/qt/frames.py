"""What passes between a figure's widget and the worker that draws it."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF

from clfreport_gui.outputs.palette import Palette


@dataclass(frozen=True)
class Canvas:
    width: int
    height: int
    dpi: float
    scale: float
    palette: Palette


@dataclass(frozen=True)
class Frame:
    """Where a plot is in its widget, and the values at its left and right, and bottom and top."""

    box: QRectF
    across: tuple[float, float]
    up: tuple[float, float]

    def point(self, x: float, y: float) -> QPointF:
        return QPointF(
            self.box.left() + self.box.width() * (x - self.across[0]) / (self.across[1] - self.across[0]),
            self.box.bottom() - self.box.height() * (y - self.up[0]) / (self.up[1] - self.up[0]),
        )

    def values(self, point: QPointF) -> tuple[float, float]:
        return (
            self.across[0] + (point.x() - self.box.left()) / self.box.width() * (self.across[1] - self.across[0]),
            self.up[0] + (self.box.bottom() - point.y()) / self.box.height() * (self.up[1] - self.up[0]),
        )
