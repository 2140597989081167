"""Makes the icons that Windows and macOS want from the app's one SVG."""

from pathlib import Path

from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader


def write(svg: Path, folder: Path) -> dict[str, str]:
    """The icon file for each `sys.platform` that puts one into its executables."""
    reader = QImageReader(str(svg))
    reader.setScaledSize(QSize(1024, 1024))
    if not reader.read().save(str(folder / "icon.png")):
        raise OSError(f"Could not draw {svg}: {reader.errorString()}")
    icons = {"win32": str(folder / "icon.ico"), "darwin": str(folder / "icon.icns")}
    with Image.open(folder / "icon.png") as image:
        for path in icons.values():
            image.save(path)
    return icons
