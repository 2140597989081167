"""Shares a picture's room between the cells and their names. Lengths are in points at the usual size of text."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, radians, sin

from clfreport_gui.outputs.figures import FONT_SIZE, fitted, widest, wrapped
from clfreport_gui.outputs.heatmap_grid import Grid

Span = tuple[float, float]  # in cells; cell i runs from i to i + 1
Labels = dict[int, str]

EDGE, TITLE, GAP, LINE = 5.0, 16.0, 5.0, FONT_SIZE + 2.5
_TIGHTEST_LINE = {True: 7.5, False: 4.0}  # on a screen, and in print, which has finer dots
_LARGEST_CELL = 170.0
_MOST_LINES = 4
_LONGEST_NAME = 300  # characters; more make a text


@dataclass(frozen=True)
class Names:
    labels: Labels
    size: float
    depth: float  # away from the cells
    rotation: float = 0.0


@dataclass(frozen=True)
class Layout:
    box: tuple[float, float, float, float]  # of the cells: left, bottom, width, height
    rows: Names
    columns: Names


def _labelled(names: Sequence[str], span: Span, length: float, *, may_cut: bool) -> Labels:
    """Every name that fits or, failing that, every so many."""
    pitch = length / (span[1] - span[0])
    step = 1 if pitch >= _TIGHTEST_LINE[may_cut] else ceil((LINE - 1) / pitch)
    if step > 1:  # a sparse, round sample reads as a scale; a crowded one would pass for the full list
        step = next(base * 10**power for power in range(7) for base in (1, 2, 5) if base * 10**power > 1.3 * step)
    first = ceil(ceil(span[0] - 0.5) / step) * step
    return {place: names[place][:_LONGEST_NAME] for place in range(first, floor(span[1] - 0.5) + 1, step)}


def _stacked(labels: Labels, pitch: float, room: float, most: float, *, may_cut: bool) -> Names:
    """Names that lie `pitch` apart. They wrap at `room`, then take up to `most`, then shrink or are cut."""
    size = min(FONT_SIZE, 0.87 * pitch) if pitch >= _TIGHTEST_LINE[may_cut] else FONT_SIZE
    lines = min(max(int(pitch / (1.2 * size)), 1), _MOST_LINES)
    for width in (room, (room + most) / 2, most, *(() if may_cut else (1.5 * most, 2.5 * most, 1e9))):
        texts = {place: wrapped(name, width * FONT_SIZE / size) for place, name in labels.items()}
        if all(text.count("\n") < lines for text in texts.values()):
            break
    else:
        texts = {place: text if text.count("\n") < lines else labels[place] for place, text in texts.items()}
    if may_cut:
        limit = most * FONT_SIZE / size
        texts = {place: "\n".join(fitted(line, limit) for line in text.split("\n")) for place, text in texts.items()}
    longest = widest(texts.values())
    size = min(size, most * FONT_SIZE / max(longest, 1))
    return Names(texts, size, longest * size / FONT_SIZE)


def _column_names(labels: Labels, pitch: float, most: float, *, may_cut: bool) -> Names:
    """Level where the words fit under their cells, else slanted or upright."""
    if widest(labels.values()) < 3.5 * pitch + 20:
        level = {place: wrapped(name, pitch - 4) for place, name in labels.items()}
        lines = max((text.count("\n") + 1 for text in level.values()), default=1)
        size = min(FONT_SIZE, FONT_SIZE * (pitch - 3) / max(widest(level.values()), 1))
        if size >= FONT_SIZE - 2 and lines <= _MOST_LINES:
            return Names(level, size, lines * LINE)
    rotation = 45.0 if pitch > 1.5 * LINE else 90.0
    slope = sin(radians(rotation))
    names = _stacked(labels, pitch * slope, 0.7 * most / slope, most / slope, may_cut=may_cut)
    return Names(names.labels, names.size, names.depth * slope + (LINE / 2 if rotation < 90 else 0), rotation)


def _numbered(grid: Grid) -> tuple[list[str], list[str]]:
    """Each row has a number before its name, and the columns only that."""
    numbers = {name: str(place) for place, name in enumerate(grid.down.names, 1)}
    return [f"{place}  {name}" for place, name in enumerate(grid.down.names, 1)], [
        numbers.get(name, name) for name in grid.across.names
    ]


def lay_out(
    grid: Grid, window: tuple[Span, Span], width: float, height: float, under: float, *, may_cut: bool
) -> Layout:
    """`under` is kept free between the cells and the columns' names."""
    usual = _laid_out(grid, (grid.down.names, grid.across.names), window, (width, height, under), may_cut)
    columns = usual.columns
    is_cramped = columns.size < 6.5 or any("…" in text for text in columns.labels.values())
    is_cramped |= may_cut and columns.depth > 0.16 * height
    row_count, column_count = (int(stop - start) - 1 for start, stop in window)
    is_cramped |= len(columns.labels) < column_count
    if columns.rotation and is_cramped and column_count > 3 and not grid.matrix.multilabel:
        numbered = _laid_out(grid, _numbered(grid), window, (width, height, under), may_cut)
        if len(numbered.rows.labels) >= row_count:
            return numbered
    return usual


def _laid_out(
    grid: Grid,
    names: tuple[Sequence[str], Sequence[str]],
    window: tuple[Span, Span],
    room: tuple[float, float, float],
    may_cut: bool,
) -> Layout:
    (width, height, under), (row_count, column_count) = room, (stop - start for start, stop in window)
    beside, below = (EDGE + GAP + TITLE * bool(side.title) for side in (grid.down, grid.across))
    down = max(height - below - under - 2 * LINE, 20)
    for _ in range(2):  # the names take room from the cells, whose size decides how the names wrap
        rows = _stacked(
            _labelled(names[0], window[0], down, may_cut=may_cut),
            down / row_count,
            0.22 * width,
            (0.36 if may_cut else 0.5) * width,
            may_cut=may_cut,
        )
        across = max(min(width - beside - rows.depth - EDGE, 1.5 * _LARGEST_CELL * column_count), 20)
        if not grid.matrix.multilabel:
            across = min(across, (2.4 if may_cut else 1.5) * column_count * down / row_count)
        columns = _column_names(
            _labelled(names[1], window[1], across, may_cut=may_cut),
            across / column_count,
            (0.26 if may_cut else 0.34) * height,
            may_cut=may_cut,
        )
        down = max(min(height - below - under - columns.depth - EDGE, _LARGEST_CELL * row_count), 20)
        if not grid.matrix.multilabel:
            down = min(down, row_count * max(1.15 * across / column_count, LINE * (row_count <= 50)))
    # A slanted name reaches to the left of its column, and must not leave the picture.
    pitch, left = across / column_count, beside + rows.depth
    reaches = (
        widest([text]) * columns.size / FONT_SIZE * 0.71 - pitch * (place - window[1][0] + 0.5)
        for place, text in columns.labels.items()
    )
    left = max([left, *(reach + EDGE for reach in reaches)]) if columns.rotation == 45 else left
    across = max(min(across, width - left - EDGE), 20)
    bottom = below + under + columns.depth
    spare = width - left - across - EDGE, height - bottom - down - EDGE
    return Layout((left + spare[0] / 2, bottom + spare[1] / 2, across, down), rows, columns)


def natural_size(grid: Grid) -> tuple[float, float]:
    """One at which the cells can be read, and the names are whole."""
    count = max(grid.shape)
    digits = len(grid.amount_text(float(abs(grid.matrix.amounts).max(initial=0))))
    cell = min(max(190 / count, 22, 5.2 * digits + 5, 28 * grid.is_shares), 800 / count)
    longest = widest(name[:_LONGEST_NAME] for name in sorted(grid.down.names, key=len)[-5:])
    names = longest if longest < 90 or cell < 2.4 * FONT_SIZE else 0.6 * longest
    if grid.matrix.multilabel:
        cells = 200.0, min(max(20.0 * grid.matrix.shape[0], 90), 800)
        return (
            (names + cells[0] + 45, cells[1] + 45)
            if not grid.style.transpose
            else (cells[1] + 70, cells[0] + names + 45)
        )
    slanted = 0 if longest < cell - 4 else 0.72 * names
    return max(names + cell * count + 40, 2.1 * names), cell * count + slanted + 48
