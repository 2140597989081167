"""The rows that a selection stands for."""

import numpy as np

from clfreport_gui.core.metrics import METRICS, OUTCOMES
from clfreport_gui.core.predictions import Array, Labels, has_class
from clfreport_gui.core.selection import OTHER, Selection


def outcomes_of(selection: Selection) -> tuple[str, ...]:
    """The kinds of sample that the selected class's number is made of."""
    return tuple(key for key in OUTCOMES if key in METRICS[selection.metric or "f1"].involves)


def outcome_places(truth: Labels, predicted: Labels, code: int) -> Array:
    """Each row's place in OUTCOMES, for one class."""
    return np.asarray(2 * (~has_class(predicted, code)).view(np.int8) + ~has_class(truth, code), np.int8)


def rows_of(selection: Selection, truth: Labels, predicted: Labels, listed: Array, size: int) -> Array | None:
    """A mask, or None if the selection doesn't narrow the rows. `listed` are the report's classes."""
    if selection.code is not None:
        places, mask = outcome_places(truth, predicted, selection.code), np.zeros(truth.shape[0], bool)
        for key in outcomes_of(selection):
            mask |= places == OUTCOMES.index(key)
        return mask
    if selection.cell is None:
        return None
    is_other = ~np.isin(np.arange(size + 1), [*listed, size])

    def matching(labels: Array, code: int) -> Array:
        return np.asarray(is_other[labels] if code == OTHER else labels == code)

    true, guessed = selection.cell
    return matching(predicted, guessed) if true is None else matching(predicted, guessed) & matching(truth, true)
