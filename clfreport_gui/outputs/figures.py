"""What all figures share: fonts, literal text, and saving."""

import io
import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from clfreport_gui.outputs.palette import Palette
from clfreport_gui.outputs.text import printable

FONT_SIZE = 9.0
_CHINESE_FONTS = (
    "Microsoft YaHei",
    "PingFang SC",
    "Hiragino Sans GB",
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "Noto Sans SC",
    "Source Han Sans SC",
    "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei",
    "SimHei",
    "Arial Unicode MS",
    "Droid Sans Fallback",
)


@cache
def _chinese_font() -> tuple[str, ...]:
    def installed() -> tuple[str, ...]:
        names = {font.name for font in font_manager.fontManager.ttflist}
        return tuple(name for name in _CHINESE_FONTS if name in names)[:1]

    if not installed():  # matplotlib's list of fonts may be older than the font
        for path in font_manager.findSystemFonts():
            if re.search(r"SansCJK-Regular|wqy|DroidSansFallback", path):
                font_manager.fontManager.addfont(path)
    return installed()


def _families(text: str) -> list[str]:
    return ["DejaVu Sans", *(_chinese_font() if max(text, default="") > "\u2e7f" else ())]


def literal(text: str, colour: str, size: float = FONT_SIZE) -> dict[str, Any]:
    """The properties that draw `text` as it is: Chinese in a font that has it, and $ as a dollar."""
    return {"fontfamily": _families(text), "fontsize": size, "color": colour, "parse_math": False}


@lru_cache(maxsize=4096)
def text_width(text: str) -> float:
    """In points, at the usual size."""
    font = FontProperties(family=_families(text), size=FONT_SIZE)
    return 1.04 * float(text_to_path.get_text_width_height_descent(text, font, ismath=False)[0])


def widest(texts: Iterable[str]) -> float:
    return max(map(text_width, texts), default=0.0)


def fitted(text: str, room: float) -> str:
    """Cut in the middle if too long: long names often differ only at their ends."""
    text = printable(text)
    keep = min(len(text), int(room / 2))
    shown = text if keep == len(text) else text[:keep]
    while keep > 2 and (width := text_width(shown)) > room:
        keep = max(2, min(keep - 1, int(keep * room / width)))
        shown = f"{text[: keep - keep // 3]}…{text[len(text) - keep // 3 :]}"
    return shown


def new_figure(width: float, height: float, dpi: float, palette: Palette) -> Figure:
    """The size is in inches."""
    return Figure((width, height), dpi, facecolor=palette.paper)


def figure_bytes(figure: Figure, file_format: str) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format=file_format, dpi=figure.dpi)
    return file.getvalue()
