"""The confusion matrix as a heatmap. Its cost follows the size of the picture, not the number of classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.figure import Figure
from matplotlib.transforms import offset_copy

from clfreport_gui.core.formatting import amount_text, percent_text
from clfreport_gui.core.matrix import Matrix
from clfreport_gui.core.predictions import Array
from clfreport_gui.messages import tr
from clfreport_gui.outputs.figures import FONT_SIZE, fitted, literal, widest
from clfreport_gui.outputs.palette import Palette

Span = tuple[float, float]  # in cells; cell i runs from i to i + 1

# Lengths are in points.
_MARGIN, _TITLE, _GAP, _LINE = 6.0, 18.0, 5.0, FONT_SIZE + 3
_TIGHTEST_LINE = 7.5
_LARGEST_CELL = 96.0
_SMALLEST_MARK = 1.9
_DIGIT = 0.66  # the width of a digit, as a share of the font size


@dataclass(frozen=True)
class _Layout:
    box: tuple[float, float, float, float]  # left, bottom, width, height
    row_labels: dict[int, str]
    column_labels: dict[int, str]
    rotation: float
    label_width: float
    label_height: float


def draw_heatmap(
    figure: Figure,
    matrix: Matrix,
    palette: Palette,
    cells: str = "count",
    window: tuple[Span, Span] | None = None,
    caption: str = "",
) -> Axes:
    """`window` is the rows and columns on show; by default all."""
    rows, columns = window or ((0, matrix.shape[0]), (0, matrix.shape[1]))
    values = matrix.values("true" if cells == "both" else cells)
    scales = [float(np.abs(values[(matrix.good == good) & ~matrix.neutral]).max(initial=0)) for good in (True, False)]
    legend = _legend_texts(matrix, scales, shares=values is not matrix.amounts)
    width, height = figure.get_size_inches() * 72
    legend_width = 14 + max(widest(texts) for texts in legend)
    layout = _layout(matrix, rows, columns, width - legend_width, height - _LINE * bool(caption))
    left, bottom, across, down = layout.box
    axes = figure.add_axes((left / width, bottom / height, across / width, down / height))
    cell = across / (columns[1] - columns[0]), down / (rows[1] - rows[0])
    visible = [range(floor(span[0]), ceil(span[1])) for span in (rows, columns)]
    colours = _draw_cells(axes, matrix, values, scales, visible, cell, palette)
    axes.set(xlim=columns, ylim=rows[::-1], xticks=[], yticks=[], frame_on=False)
    if colours is not None:
        _draw_numbers(axes, matrix, cells, colours, visible, cell, (rows, columns))
    _draw_names(axes, matrix, layout, cell, palette)
    _draw_legend(figure, layout, legend, legend_width, palette)
    if caption:
        figure.text(
            0.5,
            1 - _MARGIN / height,
            fitted(caption, width - 12),
            ha="center",
            va="top",
            **literal(caption, palette.faint_ink),
        )
    return axes


def _labelled(names: Sequence[str], span: Span, length: float, room: float) -> dict[int, str]:
    """Every name that fits or, failing that, every so many."""
    step = 1 if length / (span[1] - span[0]) >= _TIGHTEST_LINE else ceil((_LINE - 1) * (span[1] - span[0]) / length)
    if step > 1:  # a sparse, round sample reads as a scale; a crowded one would pass for the full list
        step = next(base * 10**power for power in range(7) for base in (1, 2, 5) if base * 10**power > 1.3 * step)
    first = ceil(ceil(span[0] - 0.5) / step) * step
    return {place: fitted(names[place], room) for place in range(first, floor(span[1] - 0.5) + 1, step)}


def _name_size(pitch: float) -> float:
    """Names shrink a little before any is left out."""
    return min(FONT_SIZE, 0.87 * pitch) if pitch >= _TIGHTEST_LINE else FONT_SIZE


def _layout(matrix: Matrix, rows: Span, columns: Span, width: float, height: float) -> _Layout:
    row_count, column_count = rows[1] - rows[0], columns[1] - columns[0]
    row_room, column_room = max(0.27 * width, 30), max(0.26 * height, 30)
    label_width = widest(_labelled(matrix.row_names, rows, height, row_room).values())
    left = _MARGIN + _TITLE + label_width + _GAP
    across = max(min(width - left - _MARGIN, 1.4 * _LARGEST_CELL * column_count), 20)
    rotation, label_height, pitch = 0.0, _LINE, across / column_count
    longest = widest(_labelled(matrix.column_names, columns, across, row_room).values())
    down = across
    for _ in range(2):  # the cells' width decides the names' angle, which takes height, which narrows the cells
        if longest + 5 > pitch:
            rotation = 40.0 if pitch > 1.8 * _LINE else 90.0
            label_height = min(longest * np.sin(np.radians(rotation)) + _LINE * (rotation < 90) / 2, column_room)
        down = max(min(height - 2 * _MARGIN - _TITLE - label_height - _GAP, _LARGEST_CELL * row_count), 20)
        if not matrix.multilabel:
            across = min(across, (1.8 if row_count < 40 else 1.25) * column_count * down / row_count)
            down = min(down, 1.15 * row_count * across / column_count)
        pitch = across / column_count
    if rotation:
        column_room = min(row_room, column_room / np.sin(np.radians(rotation)))
    spare_width = width - left - across - _MARGIN
    spare_height = height - 2 * _MARGIN - _TITLE - label_height - _GAP - down
    return _Layout(
        (left + spare_width / 2, _MARGIN + _TITLE + label_height + _GAP + spare_height / 2, across, down),
        _labelled(matrix.row_names, rows, down, min(row_room, label_width + 1)),
        _labelled(matrix.column_names, columns, across, column_room if rotation else pitch),
        rotation,
        label_width,
        label_height,
    )


def _ramp(colours: Sequence[str], strength: Array) -> Array:
    return np.asarray(LinearSegmentedColormap.from_list("", colours)(strength))


def _draw_cells(
    axes: Axes,
    matrix: Matrix,
    values: Array,
    scales: list[float],
    visible: list[range],
    cell: tuple[float, float],
    palette: Palette,
) -> Array | None:
    """Returns each visible cell's colour, or None if they are so small that several share one mark."""
    rows, columns = visible
    pool = ceil(_SMALLEST_MARK / cell[1]), ceil(_SMALLEST_MARK / cell[0])
    shape = ceil(len(rows) / pool[0]), ceil(len(columns) / pool[1])
    start, stop = np.searchsorted(matrix.rows, [rows.start, rows.stop])
    inside = matrix.columns[start:stop]
    entries = start + np.flatnonzero((inside >= columns.start) & (inside < columns.stop))
    marks = (matrix.rows[entries] - rows.start) // pool[0] * shape[1]
    marks += (matrix.columns[entries] - columns.start) // pool[1]
    good, neutral = matrix.good[entries], matrix.neutral[entries]
    # A small or lone mark needs more colour to be seen.
    faintest = 0.1 if min(cell) > 12 else 0.3 if len(entries) > 300 else 0.6
    image = np.tile(to_rgba(palette.empty), (shape[0] * shape[1], 4, 1))  # each mark has four quarters
    image[marks[neutral]] = to_rgba(palette.line)
    taken = np.zeros(len(image), bool)
    for chosen, scale, ramp in ((good, scales[0], palette.hits), (~good & ~neutral, scales[1], palette.errors)):
        strongest = np.zeros(len(image))
        np.maximum.at(strongest, marks[chosen], np.abs(values[entries[chosen]]))
        filled = np.flatnonzero(strongest)
        colours = _ramp(ramp, faintest + (1 - faintest) * strongest[filled] / (scale or 1))[:, None]
        # Where hits and errors share a mark, each keeps two quarters, so that neither hides the other.
        shared = taken[filled]
        image[filled[~shared]], image[filled[shared], 1:3] = colours[~shared], colours[shared]
        taken[filled] = True
    picture = image.reshape(*shape, 2, 2, 4).swapaxes(1, 2).reshape(2 * shape[0], 2 * shape[1], 4)
    extent = columns.start, columns.start + shape[1] * pool[1], rows.start + shape[0] * pool[0], rows.start
    if pool != (1, 1):
        extent = columns.start, columns.stop, rows.stop, rows.start  # or the last marks would be cut off
    axes.imshow((picture * 255).round().astype(np.uint8), extent=extent, aspect="auto", interpolation="nearest")
    if min(cell) > 7:
        lines = [[(columns.start, row), (columns.stop, row)] for row in rows[1:]]
        lines += [[(column, rows.start), (column, rows.stop)] for column in columns[1:]]
        axes.add_collection(LineCollection(lines, colors=palette.paper, linewidths=1.5 if min(cell) > 20 else 0.75))
    return picture[::2, ::2] if pool == (1, 1) else None


def _readable_on(colour: Array) -> str:
    luminance = colour[:3] ** 2.2 @ (0.2126, 0.7152, 0.0722)
    return "#ffffff" if luminance < 0.19 else "#10151d"


def _cell_lines(matrix: Matrix, cells: str, entry: int, decimals: int) -> list[str]:
    amount = float(matrix.amounts[entry])
    count = ("+" if matrix.is_difference and amount > 0 else "") + amount_text(amount, decimals + 1)
    if cells == "count" or matrix.is_difference:
        return [count]
    share = percent_text(matrix.values("true" if cells == "both" else cells)[entry], decimals)
    return [count, share] if cells == "both" else [share]


def _draw_numbers(
    axes: Axes,
    matrix: Matrix,
    cells: str,
    colours: Array,
    visible: list[range],
    cell: tuple[float, float],
    window: tuple[Span, Span],
) -> None:
    if min(cell) < 11:
        return
    whole = [range(ceil(span[0] - 0.1), floor(span[1] + 0.1)) for span in window]
    inside = (matrix.rows >= whole[0].start) & (matrix.rows < whole[0].stop)
    inside &= (matrix.columns >= whole[1].start) & (matrix.columns < whole[1].stop)
    texts = {
        (int(matrix.rows[entry]), int(matrix.columns[entry])): _cell_lines(matrix, cells, entry, int(cell[0] > 40))
        for entry in np.flatnonzero(inside).tolist()
    }
    if matrix.shape[0] * matrix.shape[1] <= 20:  # in a larger matrix, zeros would bury the errors
        texts = {(row, column): ["0"] for row in whole[0] for column in whole[1]} | texts
    longest = max((len(line) for lines in texts.values() for line in lines), default=1)
    line_count = max(map(len, texts.values()), default=1)
    fitting = min((cell[0] - 4) / (_DIGIT * longest), cell[1] / (1.5 * line_count))
    size = float(np.clip(fitting, 6.5, FONT_SIZE + 5 * (min(cell) > 60)))
    for (row, column), lines in texts.items():
        ink = _readable_on(colours[row - visible[0].start, column - visible[1].start])
        if max(map(len, lines)) * _DIGIT * size <= cell[0] - 1 and 1.25 * size * len(lines) <= cell[1]:
            axes.text(column + 0.5, row + 0.5, "\n".join(lines), ha="center", va="center", **literal("", ink, size))
        outcome = None if matrix.multilabel or matrix.is_difference else matrix.outcome_at(row, column)
        if outcome and cell[1] > 1.25 * size * len(lines) + 2 * _LINE:
            corner = column + 5 / cell[0], row + 5 / cell[1]
            axes.text(*corner, outcome.upper(), ha="left", va="top", weight="bold", **literal("", ink, FONT_SIZE - 1))


def _draw_names(axes: Axes, matrix: Matrix, layout: _Layout, cell: tuple[float, float], palette: Palette) -> None:
    # Plain texts draw several times faster than ticks with labels.
    figure = axes.get_figure(root=True)
    beside = offset_copy(axes.get_yaxis_transform(), figure, x=-_GAP, units="points")
    below = offset_copy(axes.get_xaxis_transform(), figure, y=-_GAP, units="points")
    for row, name in layout.row_labels.items():
        style = literal(name, palette.ink, _name_size(cell[1]))
        axes.text(0, row + 0.5, name, transform=beside, ha="right", va="center_baseline", **style)
    turned = {"rotation": layout.rotation, "rotation_mode": "anchor", "ha": "right", "va": "center_baseline"}
    for column, name in layout.column_labels.items():
        placing = turned if layout.rotation else {"ha": "center", "va": "top"}
        axes.text(column + 0.5, 0, name, transform=below, **(placing | literal(name, palette.ink, _name_size(cell[0]))))
    say = matrix.terms.say
    down, across = (tr("Label"), tr("Outcome")) if matrix.multilabel else (say("True class"), say("Predicted class"))
    axes.set_ylabel(down, **literal(down, palette.faint_ink))
    axes.set_xlabel(across, **literal(across, palette.faint_ink))
    axes.yaxis.set_label_coords(-(layout.label_width + 2 * _GAP) / layout.box[2], 0.5)
    axes.xaxis.set_label_coords(0.5, -(layout.label_height + 2 * _GAP) / layout.box[3])


def _legend_texts(matrix: Matrix, scales: list[float], *, shares: bool) -> list[tuple[str, str]]:
    titles = (
        (tr("Better"), tr("Worse")) if matrix.is_difference else (matrix.terms.say("Right"), matrix.terms.say("Wrong"))
    )
    return [
        (title, percent_text(scale, 0 if scale > 0.1 else 1) if shares else amount_text(scale, 1))
        for title, scale in zip(titles, scales, strict=True)
    ]


def _draw_legend(figure: Figure, layout: _Layout, texts: list[tuple[str, str]], room: float, palette: Palette) -> None:
    """A colour bar for hits above one for errors."""
    left, bottom, across, down = layout.box
    inches, middle = figure.dpi_scale_trans, (left + across + 6 + room / 2) / 72
    length = min(down / 2 - 3.6 * _LINE, 90) / 72
    if length < 0.15:
        return
    tops = (bottom + down) / 72, (bottom + down) / 72 - length - 4 * _LINE / 72
    for (title, most), top, ramp in zip(texts, tops, (palette.hits, palette.errors), strict=True):
        high = top - 2 * _LINE / 72
        edges = np.linspace(high - length, high, 33)
        bands = [
            [(middle - 0.05, y), (middle + 0.05, y), (middle + 0.05, high), (middle - 0.05, high)] for y in edges[:-1]
        ]
        colours = _ramp(ramp, np.linspace(0.1, 1, len(bands)))
        figure.add_artist(PolyCollection(bands, facecolors=colours, linewidths=0, transform=inches))
        for text, y, colour in (
            (title, top, palette.ink),
            (most, top - _LINE / 72, palette.faint_ink),
            ("0", edges[0] - 0.03, palette.faint_ink),
        ):
            figure.text(
                middle, y, text, transform=inches, ha="center", va="top", **literal(text, colour, FONT_SIZE - 1)
            )
