"""Precision-recall and ROC curves, metrics against the threshold, and the reliability diagram."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter, MaxNLocator

from clfreport_gui.core.curves import Curves, Rates
from clfreport_gui.messages import tr
from clfreport_gui.outputs.figures import FONT_SIZE, fitted, literal
from clfreport_gui.outputs.palette import Palette

_SMALL = FONT_SIZE - 1.5


def draw_curves(
    figure: Figure,
    models: Sequence[Curves],
    palette: Palette,
    point: tuple[Rates, float | None] | None = None,
    caption: str = "",
) -> dict[str, Axes]:
    """Several models are overlaid. `point` marks the report's own rates and threshold."""
    ranked = [curves for curves in models if curves.rates]
    keys = ["pr", "roc"] * bool(ranked) + ["threshold"] * (len(ranked) == 1 == len(models))
    keys += ["reliability"] * any(curves.reliability for curves in models)
    plots = dict(zip(keys, _grid(figure, len(keys), bool(caption)), strict=True))
    colours = [palette.series[place % len(palette.series)] for place in range(len(models))]
    for key, axes in plots.items():
        entries = [
            entry
            for curves, colour in zip(models, colours, strict=True)
            for entry in _DRAW[key](axes, curves, colour, palette, f"{fitted(curves.model, 80)}: " * (len(models) > 1))
        ]
        _decorate(axes, key, entries, palette)
    if point and ranked:
        rates, threshold = point
        style: dict[str, Any] = {
            "marker": "o",
            "color": palette.ink,
            "markeredgecolor": palette.paper,
            "clip_on": False,
        }
        plots["pr"].plot(rates.recall, rates.precision, **style)
        plots["roc"].plot(rates.false_positive_rate, rates.recall, **style)
        if threshold is not None and "threshold" in plots:
            plots["threshold"].axvline(threshold, color=palette.ink, linewidth=1)
    if caption:
        figure.text(0.5, 0.99, caption, ha="center", va="top", **literal(caption, palette.faint_ink))
    return plots


def _grid(figure: Figure, count: int, captioned: bool) -> list[Axes]:
    width, height = figure.get_size_inches() * 72
    across = count if count < 2 or width > 2.4 * height else 2
    down = -(-count // max(across, 1))
    left, right, below, above = 38, 10, 29, 17  # points around each plot
    pitch = width / max(across, 1), (height - 14 * captioned) / max(down, 1)
    size = max(pitch[0] - left - right, 10), max(pitch[1] - below - above, 10)
    corners = [
        (place % across * pitch[0] + left, (down - 1 - place // across) * pitch[1] + below) for place in range(count)
    ]
    return [figure.add_axes((x / width, y / height, size[0] / width, size[1] / height)) for x, y in corners]


Entries = list[tuple[Artist, str]]


def _style(rates: Rates, curves: Curves) -> dict[str, Any]:
    return {} if rates is curves.rates else {"alpha": 0.22, "linewidth": 0.8}


def _precision_recall(axes: Axes, curves: Curves, colour: str, palette: Palette, name: str) -> Entries:
    if not curves.rates:
        return []
    for rates in (*curves.runs, curves.rates):
        recall, precision = np.append(rates.recall, 0), np.append(rates.precision, 1)
        (line,) = axes.plot(recall, precision, color=colour, drawstyle="steps-post", **_style(rates, curves))
    return [(line, f"{name}AP {curves.average_precision:.3f}")]


def _roc(axes: Axes, curves: Curves, colour: str, palette: Palette, name: str) -> Entries:
    if not curves.rates:
        return []
    for rates in (*curves.runs, curves.rates):
        points = np.append(rates.false_positive_rate, 0), np.append(rates.recall, 0)
        (line,) = axes.plot(*points, color=colour, **_style(rates, curves))
    return [(line, f"{name}AUC {curves.roc_auc:.3f}")]


def _against_threshold(axes: Axes, curves: Curves, colour: str, palette: Palette, name: str) -> Entries:
    assert curves.rates
    named = {tr("Precision"): curves.rates.precision, tr("Recall"): curves.rates.recall, tr("F1"): curves.rates.f1}
    return [
        (axes.plot(curves.thresholds, values, color=own, linestyle=dashes, drawstyle="steps-pre")[0], title)
        for (title, values), own, dashes in zip(named.items(), palette.series, ("--", ":", "-"), strict=False)
    ]


def _reliability(axes: Axes, curves: Curves, colour: str, palette: Palette, name: str) -> Entries:
    if not (bins := curves.reliability):
        return []
    (line,) = axes.plot(bins.predicted, bins.observed, color=colour, marker="o", markersize=3.5)
    return [(line, f"{name}ECE {bins.error:.3f}")]


_DRAW = {"pr": _precision_recall, "roc": _roc, "threshold": _against_threshold, "reliability": _reliability}


def _decorate(axes: Axes, key: str, entries: Entries, palette: Palette) -> None:
    corner: Any
    title, across, down, corner = {
        "pr": (tr("Precision and recall"), tr("Recall"), tr("Precision"), "lower left"),
        "roc": (tr("ROC"), tr("False positive rate"), tr("Recall"), "lower right"),
        "threshold": (tr("Against the threshold"), tr("Threshold"), tr("Value"), "lower left"),
        "reliability": (tr("Reliability, 10 bins"), tr("Predicted probability"), tr("Observed share"), "upper left"),
    }[key]
    if key in ("roc", "reliability"):
        axes.plot([0, 1], [0, 1], color=palette.faint_ink, linewidth=0.7, linestyle=(0, (3, 3)), zorder=1)
    axes.set(ylim=(-0.02, 1.02), yticks=[0, 0.5, 1], facecolor=palette.paper)
    if key == "threshold":
        axes.xaxis.set_major_locator(MaxNLocator(4))
        axes.margins(x=0.02)
    else:
        axes.set(xlim=(-0.02, 1.02), xticks=[0, 0.5, 1])
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(FormatStrFormatter("%g"))
    axes.set_title(title, loc="left", y=1, pad=4, **literal(title, palette.ink))
    axes.set_xlabel(across, labelpad=1, **literal(across, palette.faint_ink, _SMALL))
    axes.set_ylabel(down, labelpad=1, **literal(down, palette.faint_ink, _SMALL))
    axes.tick_params(length=0, labelsize=_SMALL, labelcolor=palette.faint_ink)
    axes.grid(color=palette.line, linewidth=0.6)
    axes.spines[:].set_visible(False)
    # Matplotlib leaves out names that start with an underscore, so the names go in afterwards.
    legend = axes.legend(
        [line for line, _ in entries],
        ["-"] * len(entries),
        loc=corner,
        facecolor=palette.paper,
        edgecolor="none",
        framealpha=0.8,
        borderpad=0.2,
        fontsize=_SMALL,
        labelspacing=0.2,
    )
    for text, (_, name) in zip(legend.get_texts(), entries, strict=True):
        text.set(text=name, **literal(name, palette.ink, _SMALL))
