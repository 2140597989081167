"""Paints a thumbnail, or says why there is none."""

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from clfreport_gui.messages import tr
from clfreport_gui.pipeline.browsing.images import Thumbnail
from clfreport_gui.qt.kit.theme import colours


def paint_thumbnail(painter: QPainter, area: QRectF, thumbnail: Thumbnail | None) -> None:
    """None is one that is still being read."""
    if thumbnail is None or thumbnail.problem:
        painter.fillRect(area, QColor(colours().empty))
        painter.setPen(QColor(colours().faint_ink))
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        painter.drawText(area.adjusted(4, 4, -4, -4), flags, tr(thumbnail.problem) if thumbnail else "")
        return
    image = QImage(thumbnail.pixels, thumbnail.width, thumbnail.height, QImage.Format.Format_RGBA8888)
    target = QRectF(area.topLeft(), QSizeF(image.size()).scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio))
    target.moveCenter(area.center())
    # A tiny image keeps its pixels, which is what the model saw.
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, target.width() < 3 * image.width())
    painter.drawImage(target, image)
