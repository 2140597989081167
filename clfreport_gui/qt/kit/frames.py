"""What passes between a figure's widget and the worker that draws it. Only the widget makes Qt objects of it."""

from dataclasses import dataclass
from functools import cached_property

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage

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

    bounds: tuple[float, float, float, float]  # left, top, width and height
    across: tuple[float, float]
    up: tuple[float, float]

    @cached_property
    def box(self) -> QRectF:
        return QRectF(*self.bounds)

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


@dataclass(frozen=True)
class Picture:
    pixels: bytes  # RGBA
    width: int
    height: int
    scale: float
    frames: dict[str, Frame]
    subject: object  # what it is a picture of

    def image(self) -> QImage:
        image = QImage(self.pixels, self.width, self.height, QImage.Format.Format_RGBX8888)
        image = image.convertToFormat(QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(self.scale)
        return image
