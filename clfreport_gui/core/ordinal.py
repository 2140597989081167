"""Measures for classes that have an order."""

import re
from collections.abc import Sequence

import numpy as np

from clfreport_gui.core.counts import tally
from clfreport_gui.core.metrics import divide
from clfreport_gui.core.predictions import Array


def are_whole_numbers(labels: Sequence[str]) -> bool:
    return all(re.fullmatch(r"-?\d{1,15}", label) for label in labels)


def places_of(labels: Sequence[str], order: Sequence[int]) -> Array:
    """By code. Whole numbers stand at their values, and other classes at steps in this `order`, then the rest."""
    if are_whole_numbers(labels):
        return np.array(labels, float)
    listed = list(dict.fromkeys([*(code for code in order if code < len(labels)), *range(len(labels))]))
    return np.argsort(listed).astype(float)


def distance_sums(columns: Sequence[Array], weights: Array | None, size: int, places: Array) -> Array:
    """`columns` are the part, truth and prediction of each row. Sums of parts add and subtract.

    A row with no prediction is as far off as it could be.
    """
    classes = len(places)
    (part, true, guess), amount = tally(columns, [size, classes, classes + 1], weights)
    used = np.unique(np.concatenate([true, guess[guess < classes]]))
    low, high = used[places[used].argmin()], used[places[used].argmax()]
    guess = np.where(guess < classes, guess, np.where(2 * places[true] > places[low] + places[high], low, high))
    gaps = np.abs(places[true] - places[guess])
    sums = [np.bincount(part, amount * term, size)[:, None] for term in (gaps, gaps**2, gaps <= 1)]
    sides = [np.bincount(part * classes + codes, amount, size * classes).reshape(size, -1) for codes in (true, guess)]
    return np.hstack([*sums, *sides])


def distances(key: str, sums: Array, places: Array) -> tuple[Array, Array]:
    """The mean distance that was observed, and the one expected by chance; squared for the quadratic kappa."""
    true, predicted = np.split(sums[..., 3:], 2, axis=-1)
    total = true.sum(axis=-1)
    true, predicted = divide(true, total[..., None]), divide(predicted, total[..., None])
    if key == "kappa_quadratic":
        centred = places - places.mean()
        expected = (true + predicted) @ centred**2 - 2 * (true @ centred) * (predicted @ centred)
        return divide(sums[..., 1], total), expected
    order = np.argsort(places)
    below, others = (np.cumsum(shares[..., order], axis=-1)[..., :-1] for shares in (true, predicted))
    return divide(sums[..., 0], total), (below + others - 2 * below * others) @ np.diff(places[order])


def ordinal_value(key: str, sums: Array, places: Array) -> Array:
    if key == "within_one":
        return divide(sums[..., 2], sums[..., 3:].sum(axis=-1) / 2)
    observed, expected = distances(key, sums, places)
    return observed if key == "mae" else 1 - divide(observed, np.where(expected < 1e-12, 0, expected))
