"""The totals and rates around a matrix: where they start, and what they tell of its axes."""

from collections.abc import Sequence

import numpy as np

from clfreport_gui.core.predictions import Array
from clfreport_gui.inputs.lexicon import hints

_MOST_MARGINS = 6


def is_margin_name(name: str) -> bool:
    words = hints(name)
    return (
        words.says("total", "measure")
        or (words.says("area") and words.only("area"))
        or (words.says("true axis", "predicted axis") and len(words.words) == 1)
    )


def count_classes(names: Sequence[str], others: Sequence[str], amounts: Array) -> int:
    """How many of these rows are classes, and not totals or rates after them."""
    start = len(names)
    while start > 2 and is_margin_name(names[start - 1]):
        start -= 1
    for place in range(max(2, len(names) - _MOST_MARGINS), start):
        if is_margin(amounts, place, on_both_axes=names[place] in others):
            return place
    for place, name in enumerate(names[start:], start):
        adds_up = np.allclose(np.nansum(amounts[:place], axis=0)[:2], amounts[place, :2])
        if name not in others or (hints(name).says("total") and adds_up):
            return place
    return len(names)


def is_margin(amounts: Array, place: int, *, on_both_axes: bool) -> bool:
    """Whether a row, whatever it is called, holds the sums of the classes above it, or their hit rates."""
    if amounts.shape[1] < place + on_both_axes:
        return False
    classes, row = np.nan_to_num(amounts[:place, :place]), amounts[place, :place]
    sums = classes.sum(axis=0)
    if on_both_axes:
        return bool(sums.all() and np.allclose(row, sums) and np.allclose(amounts[:place, place], classes.sum(axis=1)))
    return bool(row.any() and (_are_hit_rates(row, classes) or (np.allclose(row, sums) and sums.sum() > 10)))


def _are_hit_rates(row: Array, classes: Array) -> bool:
    """Whether `row` is the diagonal's share of each column."""
    rates = np.diagonal(classes) / np.maximum(classes.sum(axis=0), 1)
    return bool(np.allclose(row, 100 * rates, atol=0.51) or (np.allclose(row, rates, atol=0.006) and (row % 1).any()))


def has_stale_totals(last_row: str, last_column: str, amounts: Array) -> bool:
    """Whether the last row and column have the name and the size of totals, though they don't add up."""
    if min(amounts.shape) < 3 or not all(hints(name).only("total", "filler") for name in (last_row, last_column)):
        return False
    inner = np.nan_to_num(amounts[:-1, :-1])
    return bool(2 * amounts[-1, :-1].sum() > inner.sum() < 2 * amounts[:-1, -1].sum() and amounts[-1, -1] > inner.max())


def areas_in(names: Sequence[str], margins: Array, labels: Sequence[str]) -> tuple[tuple[str, float], ...]:
    """The size of each class on the map, if one of these margins gives it."""
    for name, margin in zip(names, margins[:, : len(labels)], strict=True):
        if hints(name).says("area") and not hints(name).says("estimated") and (margin >= 0).all():
            return tuple(zip(labels, margin.tolist(), strict=True))
    return ()


def axis_words(names: Sequence[str], margins: Array, classes: Array) -> tuple[str, str]:
    """The names of those margins that are worked out from each row of `classes`, and from each column.

    Recall is worked out for each true class, so a margin called that shows which axis they are on.
    """
    size = min(classes.shape)
    square, words = classes[:size, :size], ["", ""]
    for name, margin in zip(names, margins[:, :size], strict=True):
        fits = [
            _are_hit_rates(margin, own) or _are_hit_rates(1 - margin, own) or np.allclose(margin, own.sum(axis=0))
            for own in (square.T, square)
        ]
        if sum(fits) == 1:
            words[fits.index(True)] += f" {name}"
    return words[0], words[1]
