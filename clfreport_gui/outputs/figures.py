"""What all figures share: fonts, literal text, and saving."""

import difflib
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Transform, offset_copy

from clfreport_gui.messages import UserError, quoted, tr
from clfreport_gui.outputs.palette import Palette
from clfreport_gui.outputs.text import printable

FONT_SIZE = 9.0
_USUAL_FONT = "DejaVu Sans"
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


_face: ContextVar[tuple[str | None, float]] = ContextVar("face", default=(None, 1.0))


@contextmanager
def typeface(font: str | None, size: float) -> Iterator[None]:
    """Figures are laid out for the usual size. At another, every length is scaled with the text."""
    if font and font not in installed_fonts():
        close = difflib.get_close_matches(font, installed_fonts(), 5, 0.3)
        raise UserError(
            tr(
                "There is no font “{font}”. Among those here are {fonts}.",
                font=font,
                fonts=quoted(close or installed_fonts()),
            )
        )
    token = _face.set((font, size / FONT_SIZE))
    try:
        yield
    finally:
        _face.reset(token)


def scale() -> float:
    """How many points a unit of length is."""
    return _face.get()[1]


def size_of(figure: Figure) -> tuple[float, float]:
    width, height = figure.get_size_inches() * 72 / scale()
    return width, height


@cache
def installed_fonts() -> tuple[str, ...]:
    known = {font.fname for font in font_manager.fontManager.ttflist}
    for path in set(font_manager.findSystemFonts()) - known:  # matplotlib's list may be older than a font
        with suppress(OSError, RuntimeError):
            font_manager.fontManager.addfont(path)
    names = {font.name for font in font_manager.fontManager.ttflist}
    return tuple(
        sorted(
            name
            for name in names
            if not name.startswith(("cm", "STIX", ".", "Last Resort", "DejaVu Sans Display", "DejaVu Serif Display"))
        )
    )


@cache
def _has(family: str, character: str) -> bool:
    with suppress(OSError, RuntimeError, ValueError):
        path = font_manager.findfont(FontProperties(family=[family]), fallback_to_default=False)
        return bool(font_manager.get_font(path).get_char_index(ord(character)))
    return False


@cache
def _font_with(character: str) -> str | None:
    """The first that has it, whatever its script."""
    names = {font.name for font in font_manager.fontManager.ttflist}
    usual = [name for name in (_USUAL_FONT, *_CHINESE_FONTS) if name in names]
    if found := next((name for name in usual if _has(name, character)), None):
        return found
    others = sorted(
        installed_fonts(), key=lambda name: (name not in _CHINESE_FONTS, "Sans" not in name and "UI" not in name)
    )
    regular = {
        font.name
        for font in font_manager.fontManager.ttflist
        if font.style == "normal" and font.weight in (400, "normal")
    }
    return next((name for name in others if name in regular and _has(name, character)), None)


def _families(text: str, font: str | None) -> list[str]:
    fallbacks = (_font_with(character) for character in dict.fromkeys(text) if character > "\u024f")
    return list(dict.fromkeys(filter(None, [font, _USUAL_FONT, *fallbacks])))


def literal(text: str, colour: str, size: float = FONT_SIZE) -> dict[str, Any]:
    """The properties that draw `text` as it is: each script in a font that has it, and $ as a dollar."""
    return {
        "fontfamily": _families(text, _face.get()[0]),
        "fontsize": size * scale(),
        "color": colour,
        "parse_math": False,
    }


def style_ticks(axes: Axes, colour: str, size: float) -> None:
    axes.tick_params(
        length=0, labelsize=size * scale(), labelcolor=colour, labelfontfamily=_face.get()[0] or _USUAL_FONT
    )


@lru_cache(maxsize=8192)
def _line_width(line: str, font: str | None) -> float:
    properties = FontProperties(family=_families(line, font), size=FONT_SIZE)
    return 1.04 * float(text_to_path.get_text_width_height_descent(line, properties, ismath=False)[0]) if line else 0.0


def text_width(text: str) -> float:
    """At the usual size."""
    return max(_line_width(line, _face.get()[0]) for line in map(printable, text.split("\n")))


def wrapped(text: str, room: float) -> str:
    """Broken after spaces, hyphens and the like, or between Chinese characters. A word stays whole."""
    if text_width(text := printable(text)) <= room:
        return text
    lines = [""]
    for piece in re.findall(r"[⺀-鿿][，。、）]?\s*|[^\s⺀-鿿_/-]+[\s_/-]*|[\s_/-]+", text):
        if lines[-1] and text_width((lines[-1] + piece).rstrip()) > room:
            lines.append("")
        lines[-1] += piece
    return "\n".join(line.rstrip() for line in lines)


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


@dataclass(frozen=True)
class Titles:
    """What stands above a figure."""

    title: str = ""
    caption: str = ""  # what narrows or reinterprets the data

    def _lines(self, width: float) -> list[tuple[str, float]]:
        parts = (self.caption, FONT_SIZE), (self.title, FONT_SIZE + 2)
        return [(wrapped(text, (width - 12) * FONT_SIZE / size), size) for text, size in parts if text]

    def height(self, width: float) -> float:
        return sum(1.3 * size * (text.count("\n") + 1) + 3 for text, size in self._lines(width))

    def draw(self, axes: Axes, palette: Palette, width: float, shift: float, above: float) -> None:
        """Centred `shift` to the right of the axes' middle, from `above` their top upwards."""
        for text, size in self._lines(width):
            style = literal(text, palette.faint_ink if size == FONT_SIZE else palette.ink, size)
            axes.text(
                0.5, 1, text, transform=moved(axes, axes.transAxes, shift, above), ha="center", va="bottom", **style
            )
            above += 1.3 * size * (text.count("\n") + 1) + 3


def moved(axes: Axes, transform: Transform, x: float = 0, y: float = 0) -> Transform:
    return offset_copy(transform, axes.get_figure(root=True), x * scale(), y * scale(), "points")


def new_figure(width: float, height: float, dpi: float, palette: Palette) -> Figure:
    """The size is in inches."""
    return Figure((width, height), dpi, facecolor=palette.paper)


def figure_bytes(figure: Figure, file_format: str) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format=file_format, dpi=figure.dpi)
    return file.getvalue()
