"""The confusion matrix as a heatmap. Its cost follows the size of the picture, not the number of classes.

Everything hangs on the axes, so that it moves with them in someone else's figure.
"""

from collections.abc import Sequence
from math import ceil, floor
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.transforms import Affine2D, ScaledTranslation

from clfreport_gui.core.predictions import Array
from clfreport_gui.messages import tr
from clfreport_gui.outputs.figures import FONT_SIZE, Titles, literal, moved, scale, size_of, widest
from clfreport_gui.outputs.heatmap_grid import Grid
from clfreport_gui.outputs.heatmap_layout import GAP, LINE, Layout, Span, lay_out, natural_size
from clfreport_gui.outputs.palette import DARK, Palette
from clfreport_gui.outputs.text import printable

_SMALLEST_MARK = 1.9
_DIGIT = 0.66  # the width of a digit, as a share of the font size
_SMALL = FONT_SIZE - 1
Bar = tuple[str, str, Sequence[str]]  # a title, the value at the top, and the colours


def heatmap_size(grid: Grid, palette: Palette, caption: str) -> tuple[float, float]:
    """In inches."""
    width, height = natural_size(grid)
    width += _bars_width(_bars(grid, palette)) + sum(_margin_widths(grid))
    height += Titles(grid.style.title, caption).height(width) + 3.5 * LINE * grid.has_margins
    return round(min(width * scale() / 72, 40), 1), round(min(height * scale() / 72, 40), 1)


def draw_heatmap(
    axes: Axes, grid: Grid, palette: Palette, caption: str = "", window: tuple[Span, Span] | None = None
) -> None:
    """Within the room that `axes` have. A `window` is the rows and columns on the screen, where names may be cut."""
    rows, columns = spans = window or ((0, grid.shape[0]), (0, grid.shape[1]))
    figure, slot, bars = axes.get_figure(root=True), axes.get_position(), _bars(grid, palette)
    assert figure
    width, height = np.multiply(size_of(figure), slot.size)
    titles, margins = Titles(grid.style.title, caption), _margin_widths(grid)
    over, under = (LINE * 1.2, 2 * LINE + 3) if grid.has_margins else (0, 0)
    room = width - _bars_width(bars) - sum(margins), height - titles.height(width) - over
    layout = lay_out(grid, spans, *room, under, may_cut=window is not None)
    left, _, across, down = layout.box
    shares = np.divide(layout.box, (width, height) * 2) * np.tile(slot.size, 2)
    axes.set_position((slot.x0 + shares[0], slot.y0 + shares[1], shares[2], shares[3]))
    axes.set_in_layout(True)
    cell = across / (columns[1] - columns[0]), down / (rows[1] - rows[0])
    visible = [range(floor(span[0]), ceil(span[1])) for span in spans]
    colours = _draw_cells(axes, grid, visible, cell, palette)
    axes.set(xlim=columns, ylim=rows[::-1], xticks=[], yticks=[], frame_on=False)
    whole = [range(ceil(span[0] - 0.1), floor(span[1] + 0.1)) for span in spans]
    if colours is not None and min(cell) >= 10:
        _draw_numbers(
            axes, grid, colours[whole[0].start - visible[0].start :, whole[1].start - visible[1].start :], whole, cell
        )
    if grid.has_margins:
        _draw_margins(axes, grid, whole, cell, palette)
    _draw_names(axes, grid, layout, under, palette)
    _draw_bars(axes, bars, sum(margins), down, palette)
    titles.draw(axes, palette, width, width / 2 - left - across / 2, over + 4)


def _ramp(colours: Sequence[str], strength: Array) -> Array:
    return np.asarray(LinearSegmentedColormap.from_list("", colours)(strength))


def _scales(grid: Grid, palette: Palette) -> list[float]:
    """The largest hit and the largest error."""
    matrix = grid.matrix
    found = [
        float(np.abs(grid.values[(matrix.good == good) & ~matrix.neutral]).max(initial=0)) for good in (True, False)
    ]
    return [max(found)] * 2 if palette.hits == palette.errors else found


def _draw_cells(
    axes: Axes, grid: Grid, visible: list[range], cell: tuple[float, float], palette: Palette
) -> Array | None:
    """Returns each visible cell's colour, or None if they are so small that several share one mark."""
    rows, columns = visible
    pool = ceil(_SMALLEST_MARK / cell[1]), ceil(_SMALLEST_MARK / cell[0])
    shape = ceil(len(rows) / pool[0]), ceil(len(columns) / pool[1])
    entries = grid.entries(rows, columns)
    marks = (grid.down.places[entries] - rows.start) // pool[0] * shape[1]
    marks += (grid.across.places[entries] - columns.start) // pool[1]
    good, neutral = grid.matrix.good[entries], grid.matrix.neutral[entries]
    # A small or lone mark needs more colour to be seen.
    faintest = 0.1 if min(cell) > 12 else 0.3 if len(entries) > 300 else 0.6
    image = np.tile(to_rgba(palette.empty), (shape[0] * shape[1], 4, 1))  # each mark has four quarters
    image[marks[neutral]] = to_rgba(palette.line)
    taken, kinds = np.zeros(len(image), bool), ((good, palette.hits), (~good & ~neutral, palette.errors))
    for (chosen, ramp), most in zip(kinds, _scales(grid, palette), strict=True):
        strongest = np.zeros(len(image))
        np.maximum.at(strongest, marks[chosen], np.abs(grid.values[entries[chosen]]))
        filled = np.flatnonzero(strongest)
        colours = _ramp(ramp, faintest + (1 - faintest) * strongest[filled] / (most or 1))[:, None]
        # Where hits and errors share a mark, each keeps two quarters, so that neither hides the other.
        shared = taken[filled]
        image[filled[~shared]], image[filled[shared], 1:3] = colours[~shared], colours[shared]
        taken[filled] = True
    picture = image.reshape(*shape, 2, 2, 4).swapaxes(1, 2).reshape(2 * shape[0], 2 * shape[1], 4)
    extent = columns.start, columns.stop, rows.stop, rows.start
    axes.imshow((picture * 255).round().astype(np.uint8), extent=extent, aspect="auto", interpolation="nearest")
    if min(cell) > 7:
        lines = [[(columns.start, row), (columns.stop, row)] for row in rows[1:]]
        lines += [[(column, rows.start), (column, rows.stop)] for column in columns[1:]]
        axes.add_collection(LineCollection(lines, colors=palette.paper, linewidths=1.5 if min(cell) > 20 else 0.75))
    return picture[::2, ::2] if pool == (1, 1) else None


def _readable_on(colour: Array) -> str:
    luminance = colour[:3] ** 2.2 @ (0.2126, 0.7152, 0.0722)
    return "#ffffff" if luminance < 0.19 else "#10151d"


def _draw_numbers(axes: Axes, grid: Grid, colours: Array, whole: list[range], cell: tuple[float, float]) -> None:
    texts = {
        (int(grid.down.places[entry]), int(grid.across.places[entry])): grid.lines(entry, short=cell[0] < 30)
        for entry in grid.entries(*whole).tolist()
    }
    if grid.shape[0] * grid.shape[1] <= 20:  # in a larger matrix, zeros would bury the errors
        texts = {(row, column): ["0"] for row in whole[0] for column in whole[1]} | texts
    longest = max((len(line) for lines in texts.values() for line in lines), default=1)
    line_count = max(map(len, texts.values()), default=1)
    fitting = min((cell[0] - 3) / (_DIGIT * longest), cell[1] / (1.35 * line_count))
    size = float(np.clip(fitting, 6.5, FONT_SIZE + (5 if min(cell) > 60 else 0)))
    for (row, column), lines in texts.items():
        ink = _readable_on(colours[row - whole[0].start, column - whole[1].start])
        if max(map(len, lines)) * _DIGIT * size <= cell[0] - 1 and 1.25 * size * len(lines) <= cell[1]:
            axes.text(
                column + 0.5,
                row + 0.5,
                "\n".join(lines),
                ha="center",
                va="center_baseline" if len(lines) == 1 else "center",
                **literal("", ink, size),
            )
        if (outcome := grid.outcome_at(row, column)) and cell[1] > 1.25 * size * len(lines) + 2 * LINE:
            corner = column + 5 / cell[0], row + 5 / cell[1]
            axes.text(*corner, outcome.upper(), ha="left", va="top", **literal("", ink, _SMALL))


def _name_style(name: str, palette: Palette, size: float) -> dict[str, Any]:
    return literal(name, palette.ink, size) | ({"linespacing": 1.0} if "\n" in name else {})


def _draw_names(axes: Axes, grid: Grid, layout: Layout, under: float, palette: Palette) -> None:
    # Plain texts draw several times faster than ticks with labels.
    rows, columns = layout.rows, layout.columns
    beside = moved(axes, axes.get_yaxis_transform(), x=-GAP)
    below = moved(axes, axes.get_xaxis_transform(), y=-GAP - under)
    for row, name in rows.labels.items():
        axes.text(
            0,
            row + 0.5,
            name,
            transform=beside,
            ha="right",
            va="center",
            **_name_style(name, palette, rows.size),
        )
    turned = {"rotation": columns.rotation, "rotation_mode": "anchor", "ha": "right", "va": "center"}
    for column, name in columns.labels.items():
        placing = turned if columns.rotation else {"ha": "center", "va": "top"}
        axes.text(
            column + 0.5,
            0,
            name,
            transform=below,
            **(placing | _name_style(name, palette, columns.size)),
        )
    down, across = printable(grid.down.title), printable(grid.across.title)
    axes.set_ylabel(down, **literal(down, palette.faint_ink))
    axes.set_xlabel(across, **literal(across, palette.faint_ink))
    axes.yaxis.set_label_coords(0, 0.5, moved(axes, axes.transAxes, x=-rows.depth - 2 * GAP))
    axes.xaxis.set_label_coords(0.5, 0, moved(axes, axes.transAxes, y=-columns.depth - 1.6 * GAP - under))


def _margin_widths(grid: Grid) -> list[float]:
    """Of the totals and of the rates. The titles of the rows below stand under them."""
    if not grid.has_margins:
        return []
    total = widest([tr("Total"), grid.amount_text(float(grid.margins[0][0].max()))]) + 8
    rate = widest([grid.down.rate_title, grid.share_text(1.0)]) * _SMALL / FONT_SIZE + 10
    return [total, max(rate, widest([grid.across.rate_title]) + 6 - total)]


def _draw_margins(axes: Axes, grid: Grid, whole: list[range], cell: tuple[float, float], palette: Palette) -> None:
    def write(
        text: str, place: tuple[float, float], shift: tuple[float, float], colour: str, size: float, **more: str
    ) -> None:
        base = more.pop("along", "")
        transform = {"rows": axes.get_yaxis_transform(), "columns": axes.get_xaxis_transform()}.get(
            base, axes.transAxes
        )
        style: dict[str, Any] = {"ha": "right", "va": "center"} | more | literal(text, colour, size)
        axes.text(*place, text, transform=moved(axes, transform, *shift), **style)

    ends, drops = np.cumsum(_margin_widths(grid)).tolist(), (-0.5 * LINE - 3, -1.5 * LINE - 3)
    (row_totals, row_rates), (column_totals, column_rates) = grid.margins
    for title, end in zip((tr("Total"), grid.down.rate_title), ends, strict=True):
        write(title, (1, 1), (end, 0.6 * LINE), palette.faint_ink, _SMALL)
    for title, drop in zip((tr("Total"), grid.across.rate_title), drops, strict=True):
        write(title, (1, 0), (8, drop), palette.faint_ink, _SMALL, ha="left")
    for row in whole[0] if cell[1] >= 8 else ():
        for text, end in zip((grid.amount_text(row_totals[row]), grid.share_text(row_rates[row])), ends, strict=True):
            write(text, (1, row + 0.5), (end, 0), palette.ink, min(_SMALL, 0.85 * cell[1]), along="rows")
    for column in whole[1] if cell[0] >= 14 else ():
        texts = grid.amount_text(column_totals[column]), grid.share_text(column_rates[column], short=cell[0] < 30)
        for text, drop in zip(texts, drops, strict=True):
            if (size := min(_SMALL, (cell[0] - 1) / (_DIGIT * len(text)))) >= 5:
                write(text, (column + 0.5, 0), (0, drop), palette.ink, size, along="columns", ha="center")


def _bars(grid: Grid, palette: Palette) -> list[Bar]:
    if not grid.style.colour_bar:
        return []
    say = grid.matrix.terms.say
    tops = [grid.share_text(most) if grid.is_shares else grid.amount_text(most) for most in _scales(grid, palette)]
    titles = (tr("Better"), tr("Worse")) if grid.matrix.is_difference else (say("Right"), say("Wrong"))
    if palette.hits == palette.errors:
        return [("", tops[0], palette.hits)]
    return list(zip(titles, tops, (palette.hits, palette.errors), strict=True))


def _bars_width(bars: Sequence[Bar]) -> float:
    return 14 + widest(text for bar in bars for text in bar[:2]) if bars else 0


def _draw_bars(axes: Axes, bars: Sequence[Bar], beside: float, height: float, palette: Palette) -> None:
    """One for hits above one for errors."""
    figure = axes.get_figure(root=True)
    length = min(height / max(len(bars), 1) - 3.6 * LINE, 180 / max(len(bars), 1))
    if length < 10 or not figure:
        return
    corner = Affine2D().scale(scale() / 72) + figure.dpi_scale_trans + ScaledTranslation(1, 1, axes.transAxes)  # type: ignore[arg-type]
    middle = beside + 6 + _bars_width(bars) / 2
    for place, (title, most, ramp) in enumerate(bars):
        top = -place * (length + 4 * LINE) + (0 if title else LINE)
        high = top - 2 * LINE
        edges = np.linspace(high - length, high, 33)
        bands = [[(middle - 3.6, y), (middle + 3.6, y), (middle + 3.6, high), (middle - 3.6, high)] for y in edges[:-1]]
        colours = _ramp(ramp, np.linspace(0.1, 1, len(bands)))
        axes.add_artist(PolyCollection(bands, facecolors=colours, linewidths=0, transform=corner, clip_on=False))
        for text, y, colour in (
            (title, top, palette.ink),
            (most, top - LINE, palette.faint_ink),
            ("0" if to_rgba(ramp[0])[0] > 0.5 or palette is DARK else ">0", edges[0] - 2, palette.faint_ink),
        ):
            axes.text(middle, y, text, transform=corner, ha="center", va="top", **literal(text, colour, _SMALL))
