"""One measure of each model: a dot for each run about the mean, or the value with its interval."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from clfreport_gui.core.bootstrap import Interval
from clfreport_gui.core.predictions import Array
from clfreport_gui.core.result import Result
from clfreport_gui.outputs.palette import Palette
from clfreport_gui.request import FigureStyle

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_TALLEST_ROW = 42  # points
_SCATTER = 0.44  # of a row's height


@dataclass(frozen=True, eq=False)
class Dots:
    model: str
    runs: Sequence[str]
    values: Array
    interval: Interval | None

    @classmethod
    def of(cls, result: Result, key: str) -> "Dots":
        values, breakdown = result.by_run(key), result.breakdown
        is_single = not (breakdown.has_runs or np.isnan(values).all())
        return cls(result.name, breakdown.run_names, values, result.interval_of(key) if is_single else None)

    @property
    def offsets(self) -> Array:
        """Across the row, so that equal values don't hide each other."""
        ranks = np.argsort(np.argsort(self.values))
        return np.asarray(((0.5 + 0.618 * ranks) % 1 - 0.5) * _SCATTER)


def draw_dots(
    figure: "Figure", models: Sequence[Dots], title: str, palette: Palette, style: FigureStyle, caption: str = ""
) -> dict[str, "Axes"]:
    from matplotlib.ticker import MaxNLocator, ScalarFormatter

    from clfreport_gui.outputs.figures import FONT_SIZE, Titles, fitted, literal, size_of, style_ticks, widest

    width, height = size_of(figure)
    titles, title = Titles(style.title, caption), title if style.x_title is None else style.x_title
    below, above = 32, 8 + titles.height(width)
    tall = max(min(height - below - above, _TALLEST_ROW * len(models)), 10)
    size = min(FONT_SIZE, 0.95 * tall / len(models))
    names = [fitted(own.model, width * 0.45) for own in models] if size >= 4.5 else []
    left = widest(names) * size / FONT_SIZE + 14
    axes = figure.add_axes((left / width, (height - above - tall) / height, (width - left - 14) / width, tall / height))
    dot = float(np.clip(tall / len(models) / 3, 2, 5.5))
    points = [(x, row + y) for row, own in enumerate(models) for x, y in zip(own.values, own.offsets, strict=True)]
    has_runs = len(points) > len(models)
    axes.plot(
        *zip(*points, strict=True), "o", color=palette.accent, markersize=dot, alpha=0.6 if has_runs else 1, mew=0
    )
    for row, own in enumerate(models):
        if own.interval:
            axes.plot(own.interval, [row, row], color=palette.accent, linewidth=1.5)
        elif len(own.values) > 1 and not np.isnan(own.values).all():
            axes.plot([np.nanmean(own.values)] * 2, [row - 0.34, row + 0.34], color=palette.ink, linewidth=1.8)
    axes.set(ylim=(len(models) - 0.5, -0.5), facecolor=palette.paper)
    style_ticks(axes, palette.faint_ink, FONT_SIZE - 1.5)
    axes.set_yticks(range(len(names)))
    for text, name in zip(axes.set_yticklabels(names), names, strict=True):
        text.set(**literal(name, palette.ink, size))
    axes.xaxis.set_major_locator(MaxNLocator(max(int(width / 60), 3), steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(ScalarFormatter(useOffset=False))
    axes.set_xlabel(title, labelpad=2, **literal(title, palette.faint_ink))
    axes.grid(axis="x", color=palette.line, linewidth=0.6)
    axes.spines[:].set_visible(False)
    titles.draw(axes, palette, width, 7 - left / 2, 4)
    return {"dots": axes}
