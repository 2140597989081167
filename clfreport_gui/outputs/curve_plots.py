"""One plot of the scores: ROC, precision-recall, the rates against the threshold, calibration or the distributions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from clfreport_gui.core.curves import Curves, Plot
from clfreport_gui.core.formatting import threshold_text
from clfreport_gui.messages import tr
from clfreport_gui.outputs.figures import FONT_SIZE, Titles, fitted, literal, scale, size_of, style_ticks, widest
from clfreport_gui.outputs.palette import Palette
from clfreport_gui.outputs.text import printable
from clfreport_gui.request import FigureStyle

Entries = list[tuple[Artist, str]]
_LEFT, _RIGHT, _BELOW, _ABOVE, _LINE, _KEY = 44.0, 14.0, 34.0, 10.0, 14.0, 38.0
_SMALL = FONT_SIZE - 1


@dataclass(frozen=True)
class _Pen:
    axes: Axes
    plot: Plot
    palette: Palette
    colour: str
    dashes: str
    name: str  # before the numbers in the key
    is_live: bool


def draw_curves(
    figure: Figure, plot: Plot, palette: Palette, style: FigureStyle, caption: str = "", *, live: bool = False
) -> Axes:
    """In a `live` plot the window marks the threshold itself, and a table beside it has a lone model's numbers."""
    axes, entries = figure.add_axes((0, 0, 1, 1)), []
    for place, curves in enumerate(plot.models):
        name = fitted(curves.model, 110 if live else 600) if len(plot.models) > 1 else ""
        # With few inks, the strongest go to the curves, before the models that are only a point.
        turn = (
            sum(bool(own.rates) for own in plot.models[:place]) if curves.rates and len(palette.dashes) > 1 else place
        )
        colour, dashes = (own[turn % len(own)] for own in (palette.series, palette.dashes))
        pen = _Pen(axes, plot, palette, colour, dashes, name, live)
        entries += _DRAW[plot.kind](pen, curves)
        is_marked = curves.point and plot.kind in ("roc", "pr") and not (live and curves.rates)
        if is_marked and curves.point:
            look: dict[str, Any] = {"color": pen.colour, "markeredgecolor": palette.paper, "clip_on": False}
            (mark,) = axes.plot(
                *curves.point.coordinates(plot.kind), "o" if curves.rates else "Ds^vP*"[place % 6], markersize=7, **look
            )
            entries += [] if curves.rates else [(mark, name)]
    if plot.kind in ("threshold", "distribution") and plot.threshold is not None and not live:
        line = axes.axvline(plot.threshold, color=palette.ink, linewidth=1)
        entries.append((line, plot.terms.say("Threshold {threshold}", threshold=threshold_text(plot.threshold))))
    _decorate(axes, plot, palette, style)
    is_square = plot.kind in ("roc", "pr", "calibration")
    _place(
        figure,
        axes,
        [] if live and is_square and len(entries) == 1 else entries,
        palette,
        Titles(style.title, caption),
        is_square=is_square,
    )
    return axes


def _entry(pen: _Pen, line: Artist, text: str) -> Entries:
    return [(line, f"{pen.name}: {text}" if pen.name else text)]


def _line(pen: _Pen, curves: Curves, last: tuple[float, float], **style: Any) -> Artist:
    """Each run's curve, faintly, under that of them all."""
    for rates in (*curves.runs, curves.rates):
        assert rates
        points = [np.append(own, end) for own, end in zip(rates.coordinates(pen.plot.kind), last, strict=True)]
        look: dict[str, Any] = {"linewidth": 1.8} if rates is curves.rates else {"alpha": 0.22, "linewidth": 0.8}
        (line,) = pen.axes.plot(*points, color=pen.colour, linestyle=pen.dashes, **style, **look)
    return line


def _precision_recall(pen: _Pen, curves: Curves) -> Entries:
    if not curves.rates:
        return []
    return _entry(pen, _line(pen, curves, (0, 1), drawstyle="steps-post"), f"AP {curves.average_precision:.3f}")


def _roc(pen: _Pen, curves: Curves) -> Entries:
    if not curves.rates:
        return []
    text = f"AUC {curves.roc_auc:.3f}"
    if (ends := curves.auc_interval) and not pen.is_live:
        text += " " + tr("(95% CI {span})", span=f"{ends[0]:.3f}–{ends[1]:.3f}")
    return _entry(pen, _line(pen, curves, (0, 0)), text)


def _against_threshold(pen: _Pen, curves: Curves) -> Entries:
    rates, thresholds, say = curves.rates, curves.thresholds, pen.plot.terms.say
    assert rates and thresholds is not None and curves.distribution
    named = {say("Precision"): rates.precision, say("Recall"): rates.recall, say("F1"): rates.f1}
    if "specificity" in pen.plot.terms.columns:
        named = {say("Recall"): rates.recall, say("Specificity"): 1 - rates.false_positive_rate}
    pen.axes.set_xlim(*curves.distribution.edges[[0, -1]])
    return [
        (pen.axes.plot(thresholds, values, color=own, linestyle=dashes, drawstyle="steps-pre")[0], title)
        for (title, values), own, dashes in zip(named.items(), pen.palette.series, ("-", "--", ":"), strict=False)
    ]


def _calibration(pen: _Pen, curves: Curves) -> Entries:
    if not (bins := curves.reliability):
        return []
    (line,) = pen.axes.plot(bins.predicted, bins.observed, color=pen.colour, marker="o", markersize=4)
    return _entry(pen, line, f"ECE {bins.error:.3f}")


def _distribution(pen: _Pen, curves: Curves) -> Entries:
    spread = curves.distribution
    assert spread
    entries: Entries = []
    sides = (spread.members, pen.palette.series[1]), (spread.others, pen.palette.series[0])
    for (shares, colour), name in zip(sides, pen.plot.classes, strict=True):
        area = pen.axes.stairs(np.nan_to_num(shares), spread.edges, fill=True, facecolor=(colour, 0.35))
        area.set(edgecolor=colour, linewidth=1.2)
        entries.append((area, fitted(name, 150 if pen.is_live else 600)))
    pen.axes.set_xlim(*spread.edges[[0, -1]])
    return entries


_DRAW: dict[str, Callable[[_Pen, Curves], Entries]] = {
    "pr": _precision_recall,
    "roc": _roc,
    "threshold": _against_threshold,
    "calibration": _calibration,
    "distribution": _distribution,
}


def _decorate(axes: Axes, plot: Plot, palette: Palette, style: FigureStyle) -> None:
    say = plot.terms.say
    across, up = {
        "pr": (say("Recall"), say("Precision")),
        "roc": (say("False positive rate"), say("Recall")),
        "threshold": (f"{say('Threshold')} ({plot.scale})", tr("Value")),
        "calibration": (tr("Predicted probability"), tr("Observed share")),
        "distribution": (plot.scale, tr("Share of the class")),
    }[plot.kind]
    if plot.kind == "distribution" and any(own.distribution and own.distribution.is_clipped for own in plot.models):
        across = tr("{scale} (the outer bars hold all that lies beyond)", scale=across)
    if plot.kind in ("roc", "calibration"):
        axes.plot([0, 1], [0, 1], color=palette.faint_ink, linewidth=0.7, linestyle=(0, (3, 3)), zorder=1)
    shares = FuncFormatter(lambda value, _: f"{100 * value:.4g}%" if plot.percent else f"{value:.4g}")
    axes.yaxis.set_major_formatter(shares)
    if plot.kind != "distribution":
        axes.set(ylim=(-0.02, 1.02), yticks=np.linspace(0, 1, 6))
    if plot.kind in ("threshold", "distribution"):
        axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{round(value, 12) + 0.0:g}"))
    else:
        axes.set(xlim=(-0.02, 1.02), xticks=np.linspace(0, 1, 6))
        axes.xaxis.set_major_formatter(shares)
    across, up = (
        printable(usual if own is None else own) for own, usual in ((style.x_title, across), (style.y_title, up))
    )
    axes.set_xlabel(across, labelpad=3, **literal(across, palette.ink))
    axes.set_ylabel(up, labelpad=3, **literal(up, palette.ink))
    style_ticks(axes, palette.faint_ink, _SMALL)
    axes.grid(color=palette.line, linewidth=0.6)
    axes.set(facecolor=palette.paper, axisbelow=True)
    axes.spines[:].set_visible(False)


def _place(figure: Figure, axes: Axes, entries: Entries, palette: Palette, titles: Titles, *, is_square: bool) -> None:
    """The key never lies over a line. It stands beside the plot or below it, whichever leaves the plot larger."""
    width, height = size_of(figure)
    room = width - _LEFT - _RIGHT, height - _BELOW - _ABOVE - titles.height(width)
    key_width = widest(text for _, text in entries) * _SMALL / FONT_SIZE + _KEY if entries else 0
    columns = int(np.clip((width - 10) // max(key_width, 1), 1, max(len(entries), 1)))
    key_height = _LINE * -(-len(entries) // columns) + 4 * bool(entries)
    is_beside = is_square and min(room[0] - key_width, room[1]) > min(room[0], room[1] - key_height)
    across, up = (room[0] - key_width, room[1]) if is_beside else (room[0], room[1] - key_height)
    spare = (across - min(across, up), up - min(across, up)) if is_square else (0, 0)
    left, bottom = _LEFT + spare[0] / 2, _BELOW + spare[1] / 2 + (0 if is_beside else key_height)
    across, up = max(across - spare[0], 10), max(up - spare[1], 10)
    axes.set_position((left / width, bottom / height, across / width, up / height))
    titles.draw(axes, palette, width, width / 2 - left - across / 2, 5)
    if not entries:
        return
    corner = ((left + across + 14) / width, bottom / height) if is_beside else (0.5, (bottom - _BELOW) / height)
    # Matplotlib leaves out names that start with an underscore, so the names go in afterwards.
    legend = figure.legend(
        [line for line, _ in entries],
        ["-"] * len(entries),
        loc="lower left" if is_beside else "upper center",
        bbox_to_anchor=corner,
        ncols=1 if is_beside else columns,
        frameon=False,
        borderpad=0.1,
        borderaxespad=0,
        handlelength=1.6,
        columnspacing=1.2,
        fontsize=_SMALL * scale(),
    )
    for text, (_, name) in zip(legend.get_texts(), entries, strict=True):
        text.set(text=name, **literal(name, palette.ink, _SMALL))
