"""The images that a column's paths name: where they are, and small copies of them. No path leads to the network."""

import io
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from clfreport_gui.inputs.guess.facts import Column, Kind
from clfreport_gui.inputs.read.formats import IMAGE_SUFFIXES
from clfreport_gui.messages import mark
from clfreport_gui.pipeline.analysis import Analysis

MAX_IMAGE_PIXELS = 40_000_000
_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "WEBP", "TIFF", "PPM")  # not EPS, which starts another program
_REMOTE = re.compile(r"[A-Za-z][\w+.-]+://|[/\\]{2}|[/\\]\?\?")
_TRIED_CELLS, _TRIED_FOLDERS = 12, 30


@dataclass(frozen=True)
class Thumbnail:
    pixels: bytes = b""  # RGBA
    width: int = 0
    height: int = 0
    problem: str = ""  # untranslated

    def png(self) -> bytes:
        from PIL import Image

        file = io.BytesIO()
        Image.frombytes("RGBA", (self.width, self.height), self.pixels).save(file, "PNG")
        return file.getvalue()


@dataclass(frozen=True)
class Finder:
    """One rule for all the paths, so that no namesake in another folder is taken for a missing image."""

    root: Path | None  # None takes each path as it stands
    dropped: int = 0  # of its first parts

    def path_of(self, cell: str) -> Path | None:
        if _REMOTE.match(cell := cell.strip()) or "\0" in cell:
            return None
        if self.root is None:
            return Path(cell) if Path(cell).is_absolute() else None
        parts = _parts(cell)
        return self.root.joinpath(*parts[min(self.dropped, len(parts) - 1) :])

    def finds(self, cell: str) -> bool:
        with suppress(OSError):
            return bool((path := self.path_of(cell)) and path.is_file())
        return False

    def thumbnail(self, cell: str, side: int) -> Thumbnail:
        if _REMOTE.match(cell.strip()):
            return Thumbnail(problem=mark("On the network, so not opened"))
        path = self.path_of(cell)
        return _shrunk(path, side) if path and self.finds(cell) else Thumbnail(problem=mark("Not found"))


def _parts(cell: str) -> list[str]:
    return [part for part in re.split(r"[/\\]", cell) if part not in ("", ".") and ":" not in part]


def _shrunk(path: Path, side: int) -> Thumbnail:
    from PIL import Image, ImageOps

    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as image:
            image.draft(None, (side, side))  # a JPEG is then decoded small
            if image.width * image.height > MAX_IMAGE_PIXELS:
                return Thumbnail(problem=mark("Too large"))
            small: Image.Image = ImageOps.exif_transpose(image)
            if small.mode.startswith(("I", "F")):  # as scans are: more than 8 bits, of which few are used
                values = np.nan_to_num(np.asarray(small, np.float32))
                small = Image.fromarray((255 * (values - values.min()) / (np.ptp(values) or 1)).astype(np.uint8))
            small = small if small.mode in ("RGB", "RGBA", "L") else small.convert("RGBA")
            small.thumbnail((side, side))
            return Thumbnail(small.convert("RGBA").tobytes(), small.width, small.height)
    except (Image.DecompressionBombError, MemoryError):
        return Thumbnail(problem=mark("Too large"))
    except (OSError, ValueError, SyntaxError, EOFError):
        return Thumbnail(problem=mark("Cannot be read"))


def image_column(analysis: Analysis) -> Column | None:
    def holds_images(column: Column) -> bool:
        cells = [cell.strip().lower() for cell in column.cells[:40] if cell.strip()]
        return 2 * sum(cell.endswith(IMAGE_SUFFIXES) for cell in cells) > len(cells) and column.kind == Kind.TEXT

    return next(filter(holds_images, analysis.dataset.loaded.spare_columns), None)


def finder_for(analysis: Analysis, column: Column) -> Finder | None:
    """The rule that finds the most of some paths, from the chosen folder or from beside the predictions."""
    cells = list(dict.fromkeys(cell for cell in column.cells if cell.strip()))
    cells, chosen = cells[:: max(len(cells) // _TRIED_CELLS, 1)], analysis.request.view.images
    homes = [Path(chosen)] if chosen else sorted({own.path.parent for own in analysis.versions})[:3]
    homes += [] if chosen else [own.path for own in analysis.request.sources if own.path and own.path.is_dir()]
    depths = range(min(max(len(_parts(cell)) for cell in cells), 12))
    direct = [*([] if chosen else [Finder(None)]), *(Finder(home, depth) for depth in depths for home in homes)]
    for rules, may_tie in (
        (direct, True),
        ([Finder(own, depth) for own in _around(homes) for depth in {0, depths[-1]}], False),
    ):
        found = [sum(map(rule.finds, cells)) for rule in rules]
        best = [rule for rule, count in zip(rules, found, strict=True) if count == max(found) > 0]
        if best and (may_tie or len({rule.root for rule in best}) == 1):
            return best[0]
    return None


def _around(homes: Sequence[Path]) -> Iterator[Path]:
    for home in dict.fromkeys(homes):
        yield home.parent
        with suppress(OSError):
            yield from islice(
                (own for own in islice(home.iterdir(), 2000) if not own.suffix and own.is_dir()), _TRIED_FOLDERS
            )
